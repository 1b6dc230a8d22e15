//! The rules that a body can break.

use std::fmt::{self, Display, Formatter};

use crate::int::Int;

/// The rule that a body broke, with its limit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant explains its fields")]
pub enum Rule {
    /// The body has nothing but whitespace.
    Empty,
    /// The body does not even begin as JSON.
    NotJson,
    /// The body ends in the middle of its value.
    CutOff,
    /// The body stops being JSON where `expected` should stand.
    Syntax { expected: &'static str },
    /// Something follows the value.
    TrailingBytes,
    /// The body begins with a byte-order mark.
    ByteOrderMark,
    /// The body is not UTF-8.
    InvalidUtf8,
    /// A `\u` escape is half of a surrogate pair.
    LoneSurrogate,
    /// An object has two fields of one name.
    RepeatedName,
    /// The form has no such field. `nearest` is a name like it that the form has.
    UnknownMember { nearest: Option<&'static str> },
    /// A required field is absent.
    MissingMember { name: &'static str },
    /// An object must have exactly one of the fields `allowed`.
    OneMember { allowed: &'static [&'static str] },
    /// The value is of another JSON type.
    WrongType { expected: Types, found: Types },
    /// An object or an array was sent as a string of JSON.
    Stringified { expected: Types },
    /// The value is none of those `allowed`.
    UnknownValue { allowed: &'static [&'static str] },
    /// A string has fewer code points than `limit`.
    MinLength { limit: usize },
    /// A string has more code points than `limit`.
    MaxLength { limit: usize },
    /// An array or a map has fewer entries than `limit`.
    MinItems { limit: usize },
    /// An array or a map has more entries than `limit`.
    MaxItems { limit: usize },
    /// A set has an element twice.
    UniqueItems,
    /// A number is below `limit`, or equals an `exclusive` one.
    Minimum { limit: Number, exclusive: bool },
    /// A number is above `limit`, or equals an `exclusive` one.
    Maximum { limit: Number, exclusive: bool },
    /// An integer is no multiple of `factor`.
    MultipleOf { factor: Number },
    /// An integer is zero, and its type has no zero.
    NonZero,
    /// A string does not match `pattern`.
    Pattern { pattern: &'static str },
    /// A string is not the address, date or the like that is `expected`.
    Format { expected: &'static str },
    /// Values nest more than `limit` times.
    Depth { limit: usize },
    /// The body fits the form, but a conversion or a rule of the program's own refused a value. Only `decode`
    /// gives this. The message is the rejection's [`reason`](crate::Rejection::reason).
    Custom,
}

impl Rule {
    /// A stable name in snake case, for logs and metrics: `max_length`, `cut_off`.
    #[must_use]
    pub fn name(&self) -> &'static str {
        match self {
            Self::Empty => "empty",
            Self::NotJson => "not_json",
            Self::CutOff => "cut_off",
            Self::Syntax { .. } => "syntax",
            Self::TrailingBytes => "trailing_bytes",
            Self::ByteOrderMark => "byte_order_mark",
            Self::InvalidUtf8 => "invalid_utf8",
            Self::LoneSurrogate => "lone_surrogate",
            Self::RepeatedName => "repeated_name",
            Self::UnknownMember { .. } => "unknown_member",
            Self::MissingMember { .. } => "missing_member",
            Self::OneMember { .. } => "one_member",
            Self::WrongType { .. } => "wrong_type",
            Self::Stringified { .. } => "stringified",
            Self::UnknownValue { .. } => "unknown_value",
            Self::MinLength { .. } => "min_length",
            Self::MaxLength { .. } => "max_length",
            Self::MinItems { .. } => "min_items",
            Self::MaxItems { .. } => "max_items",
            Self::UniqueItems => "unique_items",
            Self::Minimum { .. } => "minimum",
            Self::Maximum { .. } => "maximum",
            Self::MultipleOf { .. } => "multiple_of",
            Self::NonZero => "non_zero",
            Self::Pattern { .. } => "pattern",
            Self::Format { .. } => "format",
            Self::Depth { .. } => "depth",
            Self::Custom => "custom",
        }
    }
}

/// Says what is wrong in words that come from the form alone, never from the body.
impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Empty => f.write_str("the body is empty"),
            Self::NotJson => f.write_str(
                "the body is not JSON; send one JSON value, with no text or code fence around it",
            ),
            Self::CutOff => f.write_str("the body is cut off before its JSON value ends"),
            Self::Syntax { expected } => write!(f, "invalid JSON: expected {expected}"),
            Self::TrailingBytes => f.write_str("trailing bytes follow the JSON value"),
            Self::ByteOrderMark => {
                f.write_str("the body begins with a byte-order mark; send UTF-8 without one")
            }
            Self::InvalidUtf8 => f.write_str("the body is not valid UTF-8"),
            Self::LoneSurrogate => f.write_str("a \\u escape is a lone surrogate"),
            Self::RepeatedName => f.write_str("repeated field name"),
            Self::UnknownMember { nearest: None } => f.write_str("unknown field"),
            Self::UnknownMember {
                nearest: Some(name),
            } => write!(f, "unknown field; did you mean {name:?}?"),
            Self::MissingMember { name } => write!(f, "missing field {name:?}"),
            Self::OneMember { allowed } => write!(
                f,
                "expected exactly one of the fields {}",
                Listed(allowed, "\"")
            ),
            Self::WrongType { expected, found } => {
                write!(f, "wrong type: expected {expected}, found {found}")
            }
            Self::Stringified { expected } => {
                write!(
                    f,
                    "wrong type: expected {expected}, found JSON in a string; send the value itself, unquoted"
                )
            }
            Self::UnknownValue { allowed } => {
                write!(f, "unknown value; expected one of {}", Listed(allowed, "`"))
            }
            Self::MinLength { limit } => write!(
                f,
                "too short: the minimum is {}",
                Counted(limit, "character")
            ),
            Self::MaxLength { limit } => write!(
                f,
                "too long: the maximum is {}",
                Counted(limit, "character")
            ),
            Self::MinItems { limit } => write!(f, "too few items: the minimum is {limit}"),
            Self::MaxItems { limit } => write!(f, "too many items: the maximum is {limit}"),
            Self::UniqueItems => f.write_str("repeated item; all must be unique"),
            Self::Minimum {
                limit,
                exclusive: false,
            } => write!(f, "too small: the minimum is {limit}"),
            Self::Minimum {
                limit,
                exclusive: true,
            } => write!(f, "too small: it must be above {limit}"),
            Self::Maximum {
                limit,
                exclusive: false,
            } => write!(f, "too large: the maximum is {limit}"),
            Self::Maximum {
                limit,
                exclusive: true,
            } => write!(f, "too large: it must be below {limit}"),
            Self::MultipleOf { factor } => write!(f, "not a multiple of {factor}"),
            Self::NonZero => f.write_str("zero is not allowed"),
            Self::Pattern { pattern } => write!(f, "does not match the pattern {pattern:?}"),
            Self::Format { expected } => write!(f, "wrong format: expected {expected}"),
            Self::Depth { limit } => write!(f, "nested too deeply: the maximum depth is {limit}"),
            Self::Custom => f.write_str("refused by a rule beyond the form"),
        }
    }
}

/// The first of some names, each between a pair of marks.
pub(crate) struct Listed<'a>(pub &'a [&'static str], pub &'static str);

impl Display for Listed<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 20;
        let Self(names, mark) = self;
        for (index, name) in names.iter().take(SHOWN).enumerate() {
            let comma = if index == 0 { "" } else { ", " };
            write!(f, "{comma}{mark}{}{mark}", name.escape_debug())?;
        }
        match names.len().saturating_sub(SHOWN) {
            0 => Ok(()),
            more => write!(f, " and {more} more"),
        }
    }
}

struct Counted(usize, &'static str);

impl Display for Counted {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {}{}",
            self.0,
            self.1,
            if self.0 == 1 { "" } else { "s" }
        )
    }
}

/// A set of JSON types. It prints as a phrase: "a string or null".
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Types(u8);

impl Types {
    /// An object.
    pub const OBJECT: Self = Self(1 << 0);
    /// An array.
    pub const ARRAY: Self = Self(1 << 1);
    /// A string.
    pub const STRING: Self = Self(1 << 2);
    /// A number whose value is whole.
    pub const INTEGER: Self = Self(1 << 3);
    /// Any number.
    pub const NUMBER: Self = Self(1 << 4);
    /// `true` or `false`.
    pub const BOOLEAN: Self = Self(1 << 5);
    /// `null`.
    pub const NULL: Self = Self(1 << 6);

    /// Whether all of `other` is in this set.
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub(crate) const ANY: Self = Self(u8::MAX);

    /// The type of a value that begins with `byte`, if there is such a value.
    #[inline]
    pub(crate) fn opened_by(byte: u8) -> Self {
        match byte {
            b'{' => Self::OBJECT,
            b'[' => Self::ARRAY,
            b'"' => Self::STRING,
            b't' | b'f' => Self::BOOLEAN,
            b'n' => Self::NULL,
            _ => Self::NUMBER,
        }
    }

    pub(crate) const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Display for Types {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        const PHRASES: [&str; 7] = [
            "an object",
            "an array",
            "a string",
            "an integer",
            "a number",
            "a boolean",
            "null",
        ];
        let mut separator = "";
        for (bit, phrase) in PHRASES.iter().enumerate() {
            if self.0 & (1 << bit) != 0 {
                write!(f, "{separator}{phrase}")?;
                separator = " or ";
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Types {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// A limit on a number. It prints exactly, whatever its size.
#[derive(Clone, Copy, PartialEq)]
pub struct Number(Amount);

#[derive(Clone, Copy, PartialEq)]
enum Amount {
    Whole(Int),
    Float(f64),
}

impl Number {
    pub(crate) const fn whole(int: Int) -> Self {
        Self(Amount::Whole(int))
    }

    pub(crate) const fn float(float: f64) -> Self {
        Self(Amount::Float(float))
    }

    /// The nearest `f64`.
    #[must_use]
    pub fn to_f64(self) -> f64 {
        match self.0 {
            Amount::Whole(Int {
                negative: true,
                magnitude,
            }) => -(magnitude as f64),
            Amount::Whole(Int {
                negative: false,
                magnitude,
            }) => magnitude as f64,
            Amount::Float(float) => float,
        }
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Amount::Whole(int) => int.fmt(f),
            Amount::Float(float) if float.fract() == 0.0 && float.abs() < 1e16 => {
                write!(f, "{float}")
            }
            Amount::Float(float) => write!(f, "{float:?}"),
        }
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
