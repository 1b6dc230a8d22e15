//! The JSON types that each branch of a union may take, so that a reader can pass over the others.

use crate::Types;
use crate::shape::{Definition, Layout, Shape, Style, Values, Variant};

/// How many types are looked into. A wrapper can wrap itself.
const REACH: usize = 8;

impl Definition {
    /// One for each of its `N` variants.
    pub const fn openings<const N: usize>(&self) -> [Types; N] {
        let (mut openings, mut index) = ([Types::ANY; N], 0);
        while index < N {
            openings[index] = of_variant(&self.variants[index], REACH);
            index += 1;
        }
        openings
    }
}

const fn of_variant(variant: &Variant, reach: usize) -> Types {
    match variant.style {
        Style::Unit => Types::NULL,
        Style::Newtype => of_shape(variant.fields[0].shape, reach),
        Style::Tuple => Types::ARRAY,
        Style::Object => Types::OBJECT,
    }
}

const fn of_shape(shape: &Shape, reach: usize) -> Types {
    match shape {
        Shape::Null => Types::NULL,
        Shape::Bool => Types::BOOLEAN,
        Shape::Integer(_) | Shape::Float(_) => Types::NUMBER,
        Shape::String | Shape::Char | Shape::Format(_) | Shape::Url | Shape::Either(..) => {
            Types::STRING
        }
        Shape::List(_) | Shape::Set(_) | Shape::Array(..) | Shape::Tuple(_) => Types::ARRAY,
        Shape::Map(..) => Types::OBJECT,
        Shape::Option(inner) => of_shape(inner, reach).or(Types::NULL),
        Shape::Named(link) => match link.definition() {
            Some(definition) if reach > 0 => match definition.layout {
                Layout::Struct | Layout::Converted => {
                    of_variant(&definition.variants[0], reach - 1)
                }
                Layout::TaggedStruct { .. } | Layout::Internal { .. } | Layout::Adjacent { .. } => {
                    Types::OBJECT
                }
                Layout::Choice(Values::Strings) => Types::STRING,
                _ => Types::ANY,
            },
            _ => Types::ANY,
        },
        Shape::Decimal(_) | Shape::Free | Shape::Broken => Types::ANY,
    }
}
