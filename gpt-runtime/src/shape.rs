//! What a type looks like as JSON: the constants that the derive emits and the linker walks.
//!
//! Names are JSON literals with their quotes, and docs are escaped JSON without quotes, so that the
//! linker only copies them.

use std::collections::BTreeSet;
use std::marker::PhantomData;

use crate::Form;
use crate::int::{Int, MAX_SAFE};
use crate::limits::{Count, Limits};

/// The JSON of one Rust type, without its bounds.
pub enum Shape {
    Null,
    Bool,
    Integer(Whole),
    /// A float, with its greatest finite value.
    Float(f64),
    String,
    Char,
    Format(Format),
    /// A string that must also parse as a URL.
    Url,
    /// A number, or unless it has bounds, a string in this format.
    Decimal(&'static Shape),
    /// Any JSON value.
    Free,
    Option(&'static Shape),
    List(&'static Shape),
    Set(&'static Shape),
    Array(&'static Shape, usize),
    Tuple(&'static [&'static Shape]),
    Map(&'static Shape, &'static Shape),
    /// A string in one of two formats.
    Either(&'static Shape, &'static Shape),
    Named(Link),
    /// A type whose derive failed. It fits everywhere, so that one mistake is one error.
    Broken,
}

impl Shape {
    /// This shape, or what it holds if it is an `Option`.
    pub(crate) const fn present(&self) -> &Shape {
        match self {
            Shape::Option(inner) => inner.present(),
            _ => self,
        }
    }

    /// The shape of its elements, or of a map's values.
    pub const fn element(&self) -> &Shape {
        match self.present().child(&Limits::NONE, 0) {
            Some((element, _)) => element,
            None => self,
        }
    }

    pub(crate) const fn is_option(&self) -> bool {
        matches!(self, Shape::Option(_))
    }

    /// The id of the definition that this shape stands for, if it is one.
    pub(crate) const fn target(&self, limits: &Limits) -> Option<Id> {
        match self {
            Shape::Named(link) => Some(link.id),
            Shape::Free if limits.auto => Some(limits.identify_sizes(Id::START).number(1)),
            Shape::Free => Some(limits.identify(Id::START.number(2))),
            _ => None,
        }
    }

    /// The shapes directly within this one, by position, each with its limits.
    pub(crate) const fn child<'a>(
        &self,
        limits: &'a Limits,
        index: usize,
    ) -> Option<(&'static Shape, &'a Limits)> {
        match (self, index) {
            (Shape::Option(inner) | Shape::Either(inner, _), 0) | (Shape::Either(_, inner), 1) => {
                Some((inner, limits))
            }
            (Shape::List(inner) | Shape::Set(inner) | Shape::Map(_, inner), 0) => {
                Some((inner, limits.of_elements()))
            }
            (Shape::Map(key, _), 1) => Some((key, limits.of_keys())),
            (Shape::Array(inner, _), 0) => Some((inner, limits.of_array_elements())),
            (Shape::Tuple(parts), _) if index < parts.len() => Some((parts[index], limits)),
            _ => None,
        }
    }

    /// The names of the members, at any depth, for which absence and `null` may give different values.
    pub(crate) fn three_way_members(&'static self) -> BTreeSet<&'static str> {
        let (mut names, mut seen, mut pending) = (BTreeSet::new(), BTreeSet::new(), vec![self]);
        while let Some(shape) = pending.pop() {
            let children = (0..).map_while(|index| shape.child(&Limits::NONE, index));
            pending.extend(children.map(|(child, _)| child));
            if let Shape::Named(link) = shape
                && let Some(definition) = link.definition().filter(|_| seen.insert(link.id))
            {
                for field in definition.variants.iter().flat_map(|it| it.fields) {
                    pending.push(field.shape);
                    if let Presence::Optional | Presence::Defaulted = field.presence
                        && let Shape::Option(_) | Shape::Named(_) | Shape::Free = field.shape
                    {
                        names.insert(field.key);
                    }
                }
            }
        }
        names
    }

    /// Whether this shape reaches the type `id` without passing another named type.
    const fn reaches(&self, id: Id) -> bool {
        if let Shape::Named(link) = self {
            return link.id.0 == id.0;
        }
        let mut index = 0;
        while let Some((child, _)) = self.child(&Limits::NONE, index) {
            if child.reaches(id) {
                return true;
            }
            index += 1;
        }
        false
    }

    const fn identify(&self, id: Id) -> Id {
        let mut id = match self {
            Shape::Null => id.number(0),
            Shape::Bool => id.number(1),
            Shape::Integer(whole) => id
                .number(2 + whole.has_zero as u128)
                .int(whole.min)
                .int(whole.max),
            Shape::Float(max) => id.number(4).number(max.to_bits() as u128),
            Shape::String => id.number(5),
            Shape::Char => id.number(6),
            Shape::Format(format) => id.number(7).text(format.keywords),
            Shape::Free => id.number(8),
            Shape::Option(_) => id.number(9),
            Shape::List(_) => id.number(10),
            Shape::Set(_) => id.number(11),
            Shape::Array(_, len) => id.number(12).number(*len as u128),
            Shape::Tuple(parts) => id.number(13).number(parts.len() as u128),
            Shape::Map(..) => id.number(14),
            Shape::Either(..) => id.number(15),
            Shape::Named(link) => id.number(16).number(link.id.0 as u128),
            Shape::Broken => id.number(17),
            Shape::Url => id.number(18),
            Shape::Decimal(_) => id.number(19),
        };
        let mut index = 0;
        while let Some((child, _)) = self.child(&Limits::NONE, index) {
            id = child.identify(id);
            index += 1;
        }
        id
    }
}

/// What an integer type holds.
pub struct Whole {
    pub(crate) min: Int,
    pub(crate) max: Int,
    /// The same, cut to ±(2^53−1).
    pub(crate) safe: (Int, Int),
    pub(crate) has_zero: bool,
}

impl Whole {
    pub(crate) const fn new(min: Int, max: Int, has_zero: bool) -> Self {
        let (low, high) = (Int::of(-MAX_SAFE), Int::of(MAX_SAFE));
        let safe = (
            if min.less(low) { low } else { min },
            if high.less(max) { high } else { max },
        );
        Self {
            min,
            max,
            safe,
            has_zero,
        }
    }
}

/// A string with a grammar of its own.
pub struct Format {
    /// Its `format`, its `pattern` or both, as JSON members.
    pub(crate) keywords: &'static str,
    pub(crate) len: Count,
    /// What a rejection says was expected.
    pub(crate) expected: &'static str,
}

/// Tells types apart. It never affects a name or an order in a form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(pub(crate) u64);

impl Id {
    pub(crate) const START: Self = Self(0xcbf2_9ce4_8422_2325);

    /// The id of the type defined at `place`, in this version of its crate. One macro can define many
    /// types at one place, so that also says how many of its name came before.
    pub const fn new(place: &str, version: Option<&str>) -> Self {
        match version {
            Some(version) => Self::START.text(place).text(version),
            None => Self::START.text(place),
        }
    }

    /// Adds a field of a generic type, so that instances share an id only if they share a form.
    pub const fn field(self, shape: &Shape, limits: &Limits) -> Self {
        limits.identify(shape.identify(self))
    }

    pub const fn depth(self, depth: u32) -> Self {
        self.mix(depth as u64)
    }

    pub(crate) const fn text(mut self, text: &str) -> Self {
        let mut rest = text.as_bytes();
        while let [byte, tail @ ..] = rest {
            self.0 = ((self.0 ^ *byte as u64) as u128 * 0x0100_0000_01b3) as u64;
            rest = tail;
        }
        self
    }

    pub(crate) const fn number(self, number: u128) -> Self {
        self.mix(number as u64).mix((number >> 64) as u64)
    }

    pub(crate) const fn end(self, end: Option<Int>) -> Self {
        match end {
            Some(end) => self.int(end),
            None => self.mix(2),
        }
    }

    pub(crate) const fn int(self, int: Int) -> Self {
        self.mix(int.negative as u64).number(int.magnitude)
    }

    const fn mix(self, word: u64) -> Self {
        let product = (self.0 ^ word) as u128 * 0x9e37_79b9_7f4a_7c15;
        Self((product >> 64) as u64 ^ product as u64)
    }
}

/// Points at a definition. Constants may form a cycle only through a raw pointer to a static.
pub struct Link {
    pub(crate) id: Id,
    definition: Option<*const Definition>,
}

#[allow(unsafe_code)]
// SAFETY: the pointer comes from a `&'static Definition`, which is immutable.
unsafe impl Sync for Link {}

impl Link {
    pub const fn new(id: Id, definition: &'static Definition) -> Self {
        Self {
            id,
            definition: Some(definition),
        }
    }

    /// `None` for a generic type's mention of itself.
    #[allow(unsafe_code)]
    pub(crate) const fn definition(&self) -> Option<&'static Definition> {
        match self.definition {
            // SAFETY: the pointer comes from a `&'static Definition`.
            Some(definition) => Some(unsafe { &*definition }),
            None => None,
        }
    }
}

/// A derived type.
pub trait Named {
    const ID: Id;
    /// The limits of the other fields, in a type with `auto`.
    const FALLBACKS: Limits = Limits::AUTO;
    /// The limits of those fields that have any.
    const LIMITS: &'static [&'static Limits];
    const DEFINITION: Definition;
}

/// Stands for a generic type within its own definition, where its shape would be a cycle of constants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Itself<T>(PhantomData<T>);

#[diagnostic::do_not_recommend]
impl<T: Named> Form for Itself<T> {
    const SHAPE: &'static Shape = &Shape::Named(Link {
        id: T::ID,
        definition: None,
    });
}

/// A struct or an enum. A struct has one variant.
pub struct Definition {
    /// The name in Rust, for messages.
    pub label: &'static str,
    /// The name in `$defs`.
    pub name: &'static str,
    pub doc: &'static str,
    /// What a description says of its `Default`, if that is known.
    pub default: &'static str,
    pub depth: Depth,
    /// Whether `decode` runs a user's rule on it, or on one of its fields.
    pub ruled: bool,
    /// A generic type's fields can only be checked at the root.
    pub generic: bool,
    pub layout: Layout,
    pub variants: &'static [Variant],
    /// A digest of all that it accepts, by which the linker makes sure that one id is one type.
    /// It starts as the id, which is such a digest for a generic type.
    pub digest: Id,
}

impl Definition {
    /// Completes the digest. An id cannot hold it, since types that hold each other would wait on each other.
    pub const fn sealed(self) -> Self {
        let mut digest = match self.depth {
            Depth::Own(depth) | Depth::Fallback(depth) => self.digest.depth(depth),
            Depth::None => self.digest,
        };
        if let Some(tag) = self.layout.tag() {
            digest = digest.text(tag);
        }
        let mut variants = self.variants;
        while let [variant, rest @ ..] = variants {
            digest = digest.text(variant.name).mix(variant.style as u64);
            let mut fields = variant.fields;
            while let [field, rest @ ..] = fields {
                digest = digest.text(field.name).mix(field.presence as u64);
                (digest, fields) = (digest.field(field.shape, field.limits), rest);
            }
            variants = rest;
        }
        Self { digest, ..self }
    }

    /// Whether the last level of the type `id`, which this defines, goes without a variant.
    pub const fn drops(&self, id: Id, variant: usize) -> bool {
        if self.layout.is_struct() {
            return false;
        }
        let mut fields = self.variants[variant].fields;
        while let [field, rest @ ..] = fields {
            if field.shape.reaches(id) {
                return true;
            }
            fields = rest;
        }
        false
    }

    /// The one field that this type is written as, if it is a wrapper.
    pub(crate) const fn wrapped(&self) -> Option<&'static Field> {
        match (&self.layout, self.variants) {
            (
                Layout::Struct | Layout::Converted,
                [
                    Variant {
                        style: Style::Newtype,
                        fields: [field],
                        ..
                    },
                ],
            ) => Some(field),
            _ => None,
        }
    }
}

/// How many times a type may nest.
#[derive(Clone, Copy)]
pub enum Depth {
    None,
    Own(u32),
    /// From `auto`, in case it turns out to hold itself.
    Fallback(u32),
}

/// How a definition's variants are told apart.
pub enum Layout {
    Struct,
    /// A struct with a tag, whose value is its one variant's name.
    TaggedStruct {
        tag: &'static str,
    },
    /// `from`: a wrapper of the type that it is made from.
    Converted,
    /// A unit-only enum. The first variant holds the docs of all.
    Choice(Values),
    /// The first unit variant holds the docs of all unit variants.
    External,
    Internal {
        tag: &'static str,
    },
    Adjacent {
        tag: &'static str,
        content: &'static str,
    },
    Untagged,
    /// The stand-in definition of [`Shape::Free`].
    Free,
}

impl Layout {
    pub(crate) const fn is_struct(&self) -> bool {
        matches!(
            self,
            Layout::Struct | Layout::TaggedStruct { .. } | Layout::Converted
        )
    }

    pub(crate) const fn tag(&self) -> Option<&'static str> {
        match self {
            Layout::TaggedStruct { tag }
            | Layout::Internal { tag }
            | Layout::Adjacent { tag, .. } => Some(tag),
            _ => None,
        }
    }

    /// Whether a variant's fields are members of the type's own object.
    pub(crate) const fn spreads_fields(&self) -> bool {
        self.is_struct() || matches!(self, Layout::Internal { .. })
    }
}

/// What a unit-only enum's variants are written as.
pub enum Values {
    Strings,
    Integers,
    /// Strings, integers, booleans and null.
    Mixed,
    /// Floats among them, so that unequal JSON can be one variant.
    Rounded,
}

pub struct Variant {
    /// `Type::Variant` or `Type`, for messages.
    pub label: &'static str,
    pub name: &'static str,
    pub doc: &'static str,
    pub style: Style,
    pub fields: &'static [Field],
}

#[derive(Clone, Copy)]
pub enum Style {
    Unit,
    Newtype,
    Tuple,
    Object,
}

pub struct Field {
    pub label: &'static str,
    /// Its `name`, as plain text.
    pub key: &'static str,
    pub name: &'static str,
    pub doc: &'static str,
    pub presence: Presence,
    pub shape: &'static Shape,
    pub limits: &'static Limits,
}

#[derive(Clone, Copy)]
pub enum Presence {
    Required,
    Optional,
    /// Optional, and its type's `Default` if it is absent.
    Defaulted,
    /// The field's members stand in its place.
    Merged,
    /// Optional, and the field is `None` both when it is absent and when it is `null`.
    Nullish,
}

impl Presence {
    /// As serde has it.
    pub const fn auto(shape: &Shape) -> Self {
        Self::Required.unless_option(shape)
    }

    /// This, unless the field is an `Option`. It is for a field that is `None` by default if it is one.
    pub const fn unless_option(self, shape: &Shape) -> Self {
        if shape.is_option() {
            Self::Nullish
        } else {
            self
        }
    }
}
