//! A form as typed data. Everything else in the crate works on this, and never on schema text.

mod read;
mod widen;
mod write;

use std::fmt::{self, Display, Formatter};
use std::ops::Index;

use gpt_schema::format::Format;

use crate::decimal::Decimal;
use crate::json::{Entry, Json, Quoted, Value};

/// A form. Its nodes have no cycle, and some may be out of the root's reach.
///
/// It prints as compact JSON Schema.
#[derive(Clone, Debug, Default)]
pub(crate) struct Model {
    pub nodes: Vec<Node>,
    pub root: Id,
    /// The name of the root's type, if that is known.
    pub title: &'static str,
    /// The struct that a consumer's members have in place of being absent, if it needs one.
    pub left_out: Option<Id>,
}

/// A node's position in its model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(pub usize);

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub description: Option<String>,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    Null,
    Bool,
    Number(Number),
    String(Text),
    Enum(Vec<Literal>),
    List(List),
    Tuple(Vec<Id>),
    /// A closed object.
    Struct(Vec<Member>),
    Map(Map),
    /// `anyOf`
    Union(Vec<Id>),
    /// A `$ref` to `target`, which stands in `$defs` as `name`.
    Ref {
        name: String,
        target: Id,
    },
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Number {
    /// An integer is judged exactly, and any other number after rounding to `f64`.
    pub integer: bool,
    pub min: Option<Bound>,
    pub max: Option<Bound>,
    pub multiple_of: Option<Decimal>,
}

#[derive(Clone, Debug)]
pub(crate) struct Bound {
    pub value: Decimal,
    pub exclusive: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Text {
    pub len: Count,
    pub format: Option<Format>,
    /// In ECMA-262's syntax. Each must match.
    pub patterns: Vec<String>,
}

/// Bounds on a length, or on a number of entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Count {
    pub min: usize,
    pub max: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Literal {
    Null,
    Bool(bool),
    Number(Decimal),
    String(String),
}

#[derive(Clone, Debug)]
pub(crate) struct List {
    pub item: Id,
    pub count: Count,
    pub unique: Unique,
}

/// What must differ between a list's items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Unique {
    Nothing,
    /// The items, which are scalars.
    Items,
    /// The scalar under this name in each item, which is a struct. JSON Schema has no word for it.
    Member(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub name: String,
    pub value: Id,
    pub required: bool,
    /// Whether it is known to mean the same when it is absent as when it is `null`.
    pub is_nullish: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Map {
    /// It admits only strings.
    pub key: Id,
    pub value: Id,
    pub count: Count,
}

impl Model {
    pub fn add(&mut self, description: Option<String>, kind: Kind) -> Id {
        self.nodes.push(Node { description, kind });
        Id(self.nodes.len() - 1)
    }

    /// Notes that absent and `null` mean the same for all members but those that `differ`.
    pub fn mark_nullish(&mut self, differ: impl Fn(&str) -> bool) {
        for node in &mut self.nodes {
            if let Kind::Struct(members) = &mut node.kind {
                members
                    .iter_mut()
                    .for_each(|it| it.is_nullish = !differ(&it.name));
            }
        }
    }

    /// What stands for an absent member in the place `id`, if that is not `null`.
    pub fn left_out(&self, id: Id, place: &Json) -> Option<Json> {
        let marker = self.left_out.filter(|it| self.branches(id).contains(it))?;
        let Kind::Struct(members) = &self[marker].kind else {
            return None;
        };
        let entry = Entry {
            at: place.at,
            name: members[0].name.as_str().into(),
            value: place.with(Value::Bool(true)),
        };
        Some(place.with(Value::Object([entry].into())))
    }

    /// What `id` may be, through all unions and references: each node once, in order.
    pub fn branches(&self, id: Id) -> Vec<Id> {
        let (mut branches, mut pending) = (Vec::new(), vec![id]);
        let mut seen = std::collections::BTreeSet::new();
        while let Some(id) = pending.pop() {
            match &self[id].kind {
                _ if !seen.insert(id) => {}
                Kind::Union(inner) => pending.extend(inner.iter().rev()),
                Kind::Ref { target, .. } => pending.push(*target),
                _ => branches.push(id),
            }
        }
        branches
    }
}

impl Index<Id> for Model {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0]
    }
}

impl Kind {
    /// The nodes that this one names.
    pub fn children(&self) -> Vec<Id> {
        match self {
            Self::List(List { item: id, .. }) | Self::Ref { target: id, .. } => vec![*id],
            Self::Tuple(ids) | Self::Union(ids) => ids.clone(),
            Self::Struct(members) => members.iter().map(|member| member.value).collect(),
            Self::Map(map) => vec![map.key, map.value],
            _ => Vec::new(),
        }
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Null => f.write_str("null"),
            Self::Bool(value) => value.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::String(text) => Quoted(text).fmt(f),
        }
    }
}
