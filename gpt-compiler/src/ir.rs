//! One definition, with its attributes understood. Every front end makes this, and the emitter reads it.

use proc_macro2::{Span, TokenStream};
use syn::{ExprPath, Generics, Ident, Member, Path, Type};

use crate::format::Format;

/// A value, and where the user wrote it.
#[derive(Clone)]
pub(crate) struct Spanned<T> {
    pub value: T,
    pub span: Span,
}

/// A name in JSON.
pub(crate) type Name = Spanned<String>;

/// The text of a `description`.
pub(crate) type Doc = Vec<Piece>;

#[derive(Clone)]
pub(crate) enum Piece {
    Text(String),
    /// A constant string, such as `include_str!` gives.
    Code(TokenStream),
}

pub(crate) struct Item {
    pub ident: Ident,
    pub generics: Generics,
    /// The name in `$defs`.
    pub name: String,
    /// How many types of its identifier were derived before it, in this crate.
    pub namesakes: usize,
    pub doc: Doc,
    pub root: Option<Span>,
    /// The word that asks for an impl of `JsonSchema`.
    pub schemars: Option<Span>,
    /// `schemars(unenforced)`: it may have a `Deserialize` that is not the form's.
    pub unenforced: bool,
    /// The word that asks for an impl of `Deserialize`.
    pub deserialize: Option<Span>,
    /// What `auto(...)` puts in place of the usual fallbacks.
    pub auto: Option<Limits>,
    /// The rules that `decode` runs on it, in order.
    pub rules: Vec<ExprPath>,
    pub depth: Option<End>,
    /// The path of `gpt_runtime`.
    pub runtime: Path,
    /// Where absent members come from, for a struct with `default`.
    pub default: Option<Maker>,
    pub layout: Layout,
    /// Without the skipped ones. A struct has one.
    pub variants: Vec<Variant>,
}

impl Item {
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }

    /// Whether it has parameters other than lifetimes.
    pub fn is_generic(&self) -> bool {
        self.generics.lifetimes().count() < self.generics.params.len()
    }
}

/// How variants are told apart.
pub(crate) enum Layout {
    Struct,
    TaggedStruct {
        tag: Name,
    },
    /// One variant with one field, from which this type is made.
    Converted,
    /// A unit-only enum.
    Choice,
    External,
    Internal {
        tag: Name,
    },
    Adjacent {
        tag: Name,
        content: Name,
    },
    Untagged,
}

pub(crate) struct Variant {
    /// `None` for a struct.
    pub ident: Option<Ident>,
    /// Among its type's variants.
    pub position: usize,
    pub name: Name,
    /// What a unit variant is written as, instead of its name.
    pub value: Option<Spanned<Scalar>>,
    pub doc: Doc,
    /// It is marked `#[default]`.
    pub is_default: bool,
    pub style: Style,
    pub fields: Vec<Field>,
    pub skipped: Vec<Skipped>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Unit,
    Newtype,
    Tuple,
    Object,
}

pub(crate) struct Field {
    pub member: Member,
    pub name: Name,
    pub doc: Doc,
    /// Where to report a mistake in its bounds.
    pub span: Span,
    /// The type that the body has.
    pub ty: Type,
    /// The field's own type, if that is another.
    pub made: Option<Made>,
    pub validate: Option<ExprPath>,
    pub limits: Option<Limits>,
    /// How many of its type's fields with limits come before it.
    pub limited: usize,
    pub presence: Presence,
    /// `optional`: the member is the `Option`'s inner type.
    pub never_null: bool,
}

impl Field {
    /// The type that the definition has.
    pub fn declared(&self) -> &Type {
        self.made.as_ref().map_or(&self.ty, |made| &made.ty)
    }

    /// Whether its value is just what was read.
    pub fn is_plain(&self) -> bool {
        self.made.is_none() && self.validate.is_none()
    }

    /// Whether `decode` can refuse a value of it that fits the form.
    pub fn is_ruled(&self) -> bool {
        self.validate.is_some()
            || self
                .made
                .as_ref()
                .is_some_and(|made| !matches!(made.by, Conversion::From))
    }
}

/// A type that is made from the one that is read.
pub(crate) struct Made {
    pub ty: Type,
    pub by: Conversion,
    /// The word that asks for it.
    pub span: Span,
}

#[derive(Clone)]
pub(crate) enum Conversion {
    From,
    TryFrom,
    /// serde reads the same JSON again, with this function or else with `Deserialize`.
    Serde(Option<ExprPath>),
}

pub(crate) enum Presence {
    Required,
    /// It may be absent if its type turns out to be an `Option`.
    Auto,
    /// It may be absent.
    Optional(Fallback),
    /// Its members stand in its place.
    Merged,
}

/// A field that the body never has.
pub(crate) struct Skipped {
    pub member: Member,
    pub ty: Type,
    pub fallback: Fallback,
}

/// A field's value when the body has none.
pub(crate) enum Fallback {
    Made(Maker),
    /// The same field of the struct's default.
    Container,
    /// `Option::None`.
    None,
}

#[derive(Clone)]
pub(crate) enum Maker {
    Default,
    Function(ExprPath),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Scalar {
    Null,
    Bool(bool),
    Integer(Integer),
    Float(f64),
    Text(String),
}

/// An integer literal. Zero is never negative.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Integer {
    pub negative: bool,
    pub magnitude: u128,
}

#[derive(Clone, Default)]
pub(crate) struct Limits {
    pub len: Option<Bounds>,
    pub items: Option<Bounds>,
    pub length: Option<Length>,
    pub range: Option<Range>,
    pub exclusive_min: bool,
    pub exclusive_max: bool,
    pub multiple_of: Option<Factor>,
    pub text: Option<TextRule>,
    pub depth: Option<End>,
    pub unique: bool,
    pub each: Option<Box<Limits>>,
    pub keys: Option<Box<Limits>>,
}

/// Other crates' one word for `len` and `items`.
#[derive(Clone)]
pub(crate) struct Length {
    pub bounds: Bounds,
    /// How many of the units that it counts in a string one character may take.
    pub units: u8,
    /// Whether its own crate checks it where the form cannot.
    pub is_checked_too: bool,
}

#[derive(Clone)]
pub(crate) enum Range {
    Integers(Bounds),
    Floats(Option<f64>, Option<f64>),
}

/// A positive decimal: its digits, of which `places` follow the point.
#[derive(Clone, Copy)]
pub(crate) struct Factor {
    pub digits: u128,
    pub places: u32,
}

/// A range of integers.
#[derive(Clone)]
pub(crate) struct Bounds {
    pub low: Option<End>,
    pub high: Option<End>,
    pub inclusive: bool,
}

#[derive(Clone)]
pub(crate) enum End {
    Literal(Integer),
    /// Arithmetic on literals alone, which has no type of its own.
    Arithmetic(TokenStream),
    /// An expression that names a constant.
    Constant(TokenStream),
}

/// What a string must look like: a `pattern`, a `format` or both.
#[derive(Clone, Default)]
pub(crate) struct TextRule {
    pub pattern: Option<Pattern>,
    pub format: Option<Spanned<Format>>,
}

#[derive(Clone)]
pub(crate) struct Pattern {
    /// In ECMA-262's syntax.
    pub source: String,
    /// In the regex crate's.
    pub translated: String,
}

impl Variant {
    /// What stands for it in a body.
    pub fn written(&self) -> Scalar {
        self.value.as_ref().map_or_else(
            || Scalar::Text(self.name.value.clone()),
            |value| value.value.clone(),
        )
    }
}

impl Scalar {
    /// As JSON, but text without its quotes.
    pub fn plain(&self) -> String {
        if let Self::Text(text) = self {
            text.clone()
        } else {
            self.json()
        }
    }

    pub fn json(&self) -> String {
        match self {
            Self::Null => "null".to_owned(),
            Self::Bool(value) => value.to_string(),
            Self::Integer(Integer {
                negative,
                magnitude,
            }) => format!("{}{magnitude}", if *negative { "-" } else { "" }),
            Self::Float(value) => crate::json::float(*value),
            Self::Text(text) => crate::json::string(text),
        }
    }
}
