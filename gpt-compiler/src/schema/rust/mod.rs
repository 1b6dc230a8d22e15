//! The model as Rust types with `#[form]` attributes, such as a person would write.

mod cycles;
mod lower;
mod names;
mod size;
mod syntax;
mod unions;

use gpt_schema::tighten::bounded::{Leaf, Size};
use gpt_schema::tighten::scalar::Scalar;

pub(super) use cycles::break_cycles;
pub(super) use lower::lower;
pub(crate) use names::Names;
pub(super) use size::check_sizes;
pub(super) use syntax::to_syntax;

/// An index into the list of items. The roots come first.
pub type ItemId = usize;

pub struct Item {
    pub name: String,
    pub doc: Option<String>,
    /// Where in the schema the type comes from.
    pub pointer: String,
    pub depth: Option<u32>,
    pub body: Body,
}

pub enum Body {
    Struct(Fields),
    Enum(Tagging, Vec<Variant>),
}

#[derive(PartialEq, Eq)]
pub enum Tagging {
    External,
    Internal(String),
    Untagged,
}

pub struct Variant {
    pub name: String,
    /// What stands for the variant in JSON, unless it is untagged.
    pub value: Option<Scalar>,
    pub doc: Option<String>,
    pub fields: Fields,
}

/// No fields make a unit variant, or an empty object.
pub type Fields = Vec<Field>;

pub struct Field {
    /// The name in Rust and the name in JSON, unless this is a field of a newtype or a tuple.
    pub names: Option<(String, String)>,
    pub doc: Option<String>,
    pub ty: Ty,
    pub presence: Presence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    /// May be absent, and is never `null`.
    Optional,
    /// May be absent or `null`.
    Default,
}

pub enum Ty {
    Null,
    Bool,
    Leaf(Leaf),
    FreeForm,
    Option(Box<Ty>),
    List {
        item: Box<Ty>,
        size: Size,
        unique: bool,
    },
    Map {
        key: Box<Ty>,
        value: Box<Ty>,
        size: Size,
    },
    Item {
        id: ItemId,
        boxed: bool,
    },
}

impl Field {
    fn unnamed(ty: Ty) -> Self {
        Self {
            names: None,
            doc: None,
            ty,
            presence: Presence::Required,
        }
    }
}

impl Item {
    fn fields(&self) -> Vec<&Field> {
        match &self.body {
            Body::Struct(fields) => fields.iter().collect(),
            Body::Enum(_, variants) => variants.iter().flat_map(|it| &it.fields).collect(),
        }
    }
}

impl Ty {
    /// The items that are the keys of the maps in this type.
    fn keys(&self) -> Vec<ItemId> {
        match self {
            Self::Option(inner) | Self::List { item: inner, .. } => inner.keys(),
            Self::Map { key, value, .. } => key.item().into_iter().chain(value.keys()).collect(),
            _ => Vec::new(),
        }
    }

    /// The item whose values this type holds, through any collection. Keys never lead to a cycle.
    fn item(&self) -> Option<ItemId> {
        match self {
            Self::Option(inner)
            | Self::List { item: inner, .. }
            | Self::Map { value: inner, .. } => inner.item(),
            Self::Item { id, .. } => Some(*id),
            _ => None,
        }
    }
}
