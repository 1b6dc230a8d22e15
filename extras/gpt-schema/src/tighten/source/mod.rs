//! A schema as a graph of conditions, with drafts and references resolved.

mod keywords;
mod parse;
mod stricter;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;
use std::rc::Rc;

use gpt_form::pointer::child;

use super::scalar::{Count, Floor, Scalar};
use gpt_form::format::Format;
use gpt_form::pattern::Language;

pub use parse::check_size;
pub(super) use parse::parse;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NodeId(usize);

impl NodeId {
    /// The schema `true`.
    pub const ANYTHING: Self = Self(0);
    /// The schema `false`.
    pub const NOTHING: Self = Self(1);
    /// The schema `{"type": "string"}`.
    pub const STRING: Self = Self(2);
    /// The first of those that stand in the document.
    pub const FIRST: Self = Self(3);
}

pub struct Source {
    nodes: Vec<Node>,
    pub roots: Vec<NodeId>,
    /// The formats that no draft defines, such as `int64`, by the pointer of their subschema.
    labels: BTreeMap<String, String>,
}

/// A subschema, or one of its keywords.
pub struct Node {
    pub pointer: String,
    pub condition: Condition,
    pub title: Option<String>,
    pub description: Option<String>,
    /// What references call it, if any refers to it.
    pub name: Option<String>,
}

pub enum Condition {
    All(Vec<NodeId>),
    Any(Vec<NodeId>),
    One(Vec<NodeId>),
    Not(NodeId),
    Types(Vec<Type>),
    /// An `enum` of scalars, in the schema's order and as a set.
    Values(Vec<Scalar>, BTreeSet<Scalar>),
    Minimum(Floor),
    Maximum(Floor),
    /// A `multipleOf`, as its least whole multiple, and as itself unless it is whole.
    MultipleOf {
        step: u64,
        fraction: Option<f64>,
    },
    Length(Count),
    Pattern(Rc<Language>),
    Format(Format, Rc<Language>),
    /// A condition on strings that no form can say, and perhaps a stricter one that it can.
    Unsayable {
        reason: &'static str,
        stricter: Option<NodeId>,
    },
    ItemCount(Count),
    Items {
        prefix: Vec<NodeId>,
        rest: NodeId,
    },
    Unique,
    Contains(NodeId, Count),
    MemberCount(Count),
    Members(Rc<Members>),
    Required(Vec<String>),
    Names(NodeId),
    /// What `inner` says, and conditions on the members and items that it does not evaluate.
    Unevaluated {
        inner: NodeId,
        members: Option<NodeId>,
        items: Option<NodeId>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Null,
    Boolean,
    Integer,
    Number,
    String,
    Array,
    Object,
}

/// `properties`, `patternProperties` and `additionalProperties`, which have meaning only together.
#[derive(Default, PartialEq, Eq)]
pub struct Members {
    pub order: Vec<String>,
    pub named: BTreeMap<String, NodeId>,
    /// A [`Condition::Pattern`] on the name, and the condition on the value.
    pub patterns: Vec<(NodeId, NodeId)>,
    pub others: Option<NodeId>,
    /// Whether a root has `properties`, so that it is meant as a struct even if they are none.
    pub is_root_list: bool,
}

impl Members {
    pub fn insert(&mut self, name: &str, value: NodeId) {
        if self.named.insert(name.to_owned(), value).is_none() {
            self.order.push(name.to_owned());
        }
    }
}

impl Source {
    /// The node that `id` only passes on, as a bare `$ref` does.
    pub fn forwarded(&self, id: NodeId) -> Option<NodeId> {
        match self.sole_condition(id) {
            Condition::All(parts) if parts.len() == 1 => Some(parts[0]),
            _ => None,
        }
    }

    /// The subschema at the end of a chain of bare references.
    pub fn target(&self, mut id: NodeId) -> NodeId {
        while let Some(next) = self.forwarded(id) {
            id = next;
        }
        id
    }

    /// The condition of a subschema's only keyword, or else the subschema's own.
    pub fn sole_condition(&self, id: NodeId) -> &Condition {
        match &self[id].condition {
            Condition::All(keywords) if keywords.len() == 1 => &self[keywords[0]].condition,
            condition => condition,
        }
    }

    pub fn is_anything(&self, id: NodeId) -> bool {
        matches!(&self[self.target(id)].condition, Condition::All(parts) if parts.is_empty())
    }

    pub fn is_nothing(&self, id: NodeId) -> bool {
        matches!(self.sole_condition(self.target(id)), Condition::Any(parts) if parts.is_empty())
    }

    /// The strings of a pattern or a format.
    pub fn language(&self, id: NodeId) -> Option<&Rc<Language>> {
        match &self[id].condition {
            Condition::Pattern(language) | Condition::Format(_, language) => Some(language),
            _ => None,
        }
    }

    /// The format of a subschema, if it is one that no draft defines.
    pub fn label(&self, id: NodeId) -> Option<&str> {
        self.labels.get(&self[id].pointer).map(String::as_str)
    }

    /// The names of the subschemas that are referred to.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.nodes.iter().filter_map(|node| node.name.as_deref())
    }
}

impl Index<NodeId> for Source {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0]
    }
}

/// What is noted of each integer in a schema of draft 4.
pub const BARE_INTEGERS: &str = "draft 4's rule that 1.0 is no integer cannot be put in a form";
