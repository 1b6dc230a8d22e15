//! The ways in which one value is written down.

use std::io::{self, Write};

use clap::ValueEnum;
use fastrand::Rng;
use serde::Serialize;
use serde_json::ser::Formatter;
use serde_json::{Serializer, Value};

use super::{Body, compact};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Layout {
    /// Indented by two spaces
    Pretty,
    /// As Python writes: a space after each comma and colon, and ASCII only
    Spaced,
    /// No whitespace, and members in the form's order
    Compact,
    /// Compact, with each object's members in random order
    Shuffled,
    /// Compact, with each tag after the other members
    TagLast,
}

impl Layout {
    pub const ALL: [Self; 5] = [
        Self::Pretty,
        Self::Spaced,
        Self::Compact,
        Self::Shuffled,
        Self::TagLast,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Compact => "compact",
            Self::Pretty => "pretty",
            Self::Spaced => "spaced",
            Self::Shuffled => "shuffled",
            Self::TagLast => "tag-last",
        }
    }

    pub(super) fn write(self, mut value: Value, rng: &mut Rng) -> Body {
        match self {
            Self::Compact => {}
            Self::Pretty => return serde_json::to_vec_pretty(&value).expect("a value serializes"),
            Self::Spaced => return spaced(&value),
            Self::Shuffled => arrange(&mut value, &mut |members| rng.shuffle(members)),
            Self::TagLast => arrange(&mut value, &mut |members| {
                members.sort_by_key(|(name, _)| name == "type" || name == "op");
            }),
        }
        compact(&value)
    }
}

/// Puts the members of every object in another order.
fn arrange(value: &mut Value, order: &mut impl FnMut(&mut [(String, Value)])) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| arrange(item, order)),
        Value::Object(object) => {
            object.values_mut().for_each(|inner| arrange(inner, order));
            let mut members = Vec::from_iter(std::mem::take(object));
            order(&mut members);
            object.extend(members);
        }
        _ => {}
    }
}

fn spaced(value: &Value) -> Body {
    let mut serializer = Serializer::with_formatter(Vec::new(), Spaced);
    let written = value.serialize(&mut serializer);
    written.expect("a value serializes");
    serializer.into_inner()
}

struct Spaced;

impl Formatter for Spaced {
    fn begin_array_value<W: Write + ?Sized>(&mut self, to: &mut W, first: bool) -> io::Result<()> {
        to.write_all(if first { b"" } else { b", " })
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, to: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(to, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, to: &mut W) -> io::Result<()> {
        to.write_all(b": ")
    }

    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        to: &mut W,
        text: &str,
    ) -> io::Result<()> {
        text.encode_utf16().try_for_each(|unit| match unit {
            ..0x80 => to.write_all(&[unit as u8]),
            _ => write!(to, "\\u{unit:04x}"),
        })
    }
}
