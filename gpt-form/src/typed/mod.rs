//! A form as typed data.

mod levels;
mod read;
mod route;
mod write;

use std::fmt::{self, Display, Formatter};
use std::ops::Index;

pub use self::levels::Levels;
pub use self::route::{Leg, Route};
pub use self::write::Quoted;
use crate::decimal::Decimal;
use crate::format::Format;

/// A form. Its nodes have no cycle, and some may be out of the root's reach.
///
/// It prints as compact JSON Schema.
#[derive(Clone, Debug, Default)]
pub struct Form {
    pub nodes: Vec<Node>,
    pub root: Id,
    /// The node of the root's own type, which a list or a union may have been put around.
    pub own_root: Id,
    /// The name of the root's type, if that is known.
    pub title: String,
    /// The struct that a consumer's members have in place of being absent, if it needs one.
    pub left_out: Option<Id>,
    /// Whether `1.0` is no integer, as in draft 4.
    pub has_bare_integers: bool,
}

/// A node's position in its form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub usize);

#[derive(Clone, Debug)]
pub struct Node {
    pub description: Option<String>,
    pub kind: Kind,
}

#[derive(Clone, Debug)]
pub enum Kind {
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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Number {
    /// An integer is judged exactly, and any other number after rounding to `f64`.
    pub integer: bool,
    pub min: Option<Bound>,
    pub max: Option<Bound>,
    pub multiple_of: Option<Decimal>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bound {
    pub value: Decimal,
    pub exclusive: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Text {
    pub len: Count,
    pub format: Option<Format>,
    /// In ECMA-262's syntax. Each must match.
    pub patterns: Vec<String>,
    /// The text that it must occur in. JSON Schema has no word for that.
    #[cfg(feature = "machine")]
    pub passages: Option<std::sync::Arc<crate::passages::Passages>>,
}

/// Bounds on a length, or on a number of entries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Count {
    pub min: usize,
    pub max: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Literal {
    Null,
    Bool(bool),
    Number(Decimal),
    String(String),
}

#[derive(Clone, Debug)]
pub struct List {
    pub item: Id,
    pub count: Count,
    pub unique: Unique,
}

/// What must differ between a list's items.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unique {
    Nothing,
    /// The items, which are scalars.
    Items,
    /// The scalar under this name in each item, which is a struct. JSON Schema has no word for it.
    Member(String),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub name: String,
    pub value: Id,
    pub required: bool,
    /// Whether it is known to mean the same when it is absent as when it is `null`.
    pub is_nullish: bool,
}

#[derive(Clone, Debug)]
pub struct Map {
    /// It admits only strings.
    pub key: Id,
    pub value: Id,
    pub count: Count,
}

impl Form {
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

    /// The nodes within the root's reach, each after those that it names.
    pub fn bottom_up(&self) -> Vec<Id> {
        let (mut order, mut is_done) = (Vec::new(), vec![false; self.nodes.len()]);
        // It has a stack of its own, since a form may nest a thousand times.
        let mut pending = vec![self.root];
        while let Some(&id) = pending.last() {
            let waiting = pending.len();
            pending.extend(
                self[id]
                    .kind
                    .children()
                    .into_iter()
                    .rev()
                    .filter(|it| !is_done[it.0]),
            );
            if pending.len() == waiting {
                pending.pop();
                order.extend((!std::mem::replace(&mut is_done[id.0], true)).then_some(id));
            }
        }
        order
    }

    /// What `measure` makes of the root, given what it made of each node below.
    pub fn measure<T: Copy + Default>(
        &self,
        mut measure: impl FnMut(&Kind, &dyn Fn(Id) -> T) -> T,
    ) -> T {
        let mut known = vec![T::default(); self.nodes.len()];
        for id in self.bottom_up() {
            known[id.0] = measure(&self[id].kind, &|child| known[child.0]);
        }
        known[self.root.0]
    }

    /// Follows references.
    pub fn resolve(&self, mut id: Id) -> Id {
        while let Kind::Ref { target, .. } = self[id].kind {
            id = target;
        }
        id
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

impl Index<Id> for Form {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0]
    }
}

impl Kind {
    /// A struct's members. Any other kind has none.
    pub fn members(&self) -> &[Member] {
        match self {
            Self::Struct(members) => members,
            _ => &[],
        }
    }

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

    pub fn children_mut(&mut self) -> Vec<&mut Id> {
        match self {
            Self::List(List { item: id, .. }) | Self::Ref { target: id, .. } => vec![id],
            Self::Tuple(ids) | Self::Union(ids) => ids.iter_mut().collect(),
            Self::Struct(members) => members.iter_mut().map(|it| &mut it.value).collect(),
            Self::Map(map) => vec![&mut map.key, &mut map.value],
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

impl Text {
    pub fn new(len: Count, format: Option<Format>, patterns: Vec<String>) -> Self {
        Self {
            len,
            format,
            patterns,
            #[cfg(feature = "machine")]
            passages: None,
        }
    }

    /// Whether it must occur in some text.
    pub fn is_quoted(&self) -> bool {
        #[cfg(feature = "machine")]
        return self.passages.is_some();
        #[cfg(not(feature = "machine"))]
        false
    }
}
