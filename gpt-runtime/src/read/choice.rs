//! Values from a fixed list: null, booleans, and the variants of unit-only enums.

use super::cursor::part;
use super::fault::Stop;
use super::numeral::Exact;
use super::{Names, Reader, Step};
use crate::int::Int;
use crate::{Rule, Types};

/// What a variant with `#[form(value = ...)]` is written as.
pub enum Scalar {
    Null,
    Bool(bool),
    Integer(Int),
    Float(f64),
    Text(&'static str),
}

impl Reader<'_, '_> {
    #[inline]
    pub fn null(&mut self) -> Step<()> {
        if self.take_null() {
            Ok(())
        } else {
            Err(self.mismatch(Types::NULL))
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_null(&mut self) -> bool {
        self.peek() == b'n' && self.eat("null")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn boolean(&mut self) -> Step<bool> {
        // Which of the two it is cannot be predicted, so nothing branches on it.
        let value = self.peek() == b't';
        let word = u64::from_le_bytes(*part(self.window(), 0));
        let (mask, spelling) = std::hint::select_unpredictable(
            value,
            (0xffff_ffff, u64::from_le_bytes(*b"true\0\0\0\0")),
            (0xff_ffff_ffff, u64::from_le_bytes(*b"false\0\0\0")),
        );
        if word & mask == spelling {
            self.advance(5 - usize::from(value));
            Ok(value)
        } else {
            Err(self.mismatch(Types::BOOLEAN))
        }
    }

    /// Whether the next value is a string. If not, it is an object.
    #[inline]
    pub fn string_or_object(&mut self) -> Step<bool> {
        match self.peek() {
            first @ (b'"' | b'{') => Ok(first == b'"'),
            _ => Err(self.mismatch(Types::STRING.or(Types::OBJECT))),
        }
    }

    /// Reads one of `names`, and gives its position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn choice(&mut self, names: &'static Names) -> Step<usize> {
        if self.byte(0) == b'"'
            && let Some(index) = self.plain_name(names)
        {
            return Ok(index);
        }
        self.any_choice(names)
    }

    #[cold]
    pub(super) fn any_choice(&mut self, names: &'static Names) -> Step<usize> {
        let start = self.offset();
        self.any_name(names)
            .map_err(|stop| self.unless_unknown(stop, names.texts))?
            .ok_or_else(|| self.unknown_value(start, names.texts))
    }

    /// Reads one of `values`, which are spelled as `allowed`, and gives its position.
    pub fn scalar(&mut self, values: &[Scalar], allowed: &'static [&'static str]) -> Step<usize> {
        let start = self.offset();
        let mut values = values.iter();
        let found = match self.next_type()? {
            Types::NULL => self
                .null()
                .map(|()| values.position(|value| matches!(value, Scalar::Null)))?,
            Types::BOOLEAN => {
                let read = self.boolean()?;
                values.position(|value| matches!(value, Scalar::Bool(value) if *value == read))
            }
            Types::STRING => {
                let read = self
                    .text()
                    .map_err(|stop| self.unless_unknown(stop, allowed))?;
                values.position(|value| matches!(value, Scalar::Text(value) if read.equals(value)))
            }
            Types::NUMBER => {
                let read = self.numeral(Types::NUMBER)?;
                let (exact, nearest) = (read.exact(), read.nearest::<f64>());
                values.position(|value| match (value, &exact) {
                    (Scalar::Integer(value), Exact::Integer(read)) => value == read,
                    (Scalar::Float(value), _) => *value == nearest,
                    _ => false,
                })
            }
            _ => None,
        };
        found.ok_or_else(|| self.unknown_value(start, allowed))
    }

    fn unless_unknown(&mut self, stop: Stop, allowed: &'static [&'static str]) -> Stop {
        self.unless_hopeless(stop, Rule::UnknownValue { allowed }, |text| {
            !allowed.iter().any(|value| text.begins(value))
        })
    }

    #[cold]
    fn unknown_value(&mut self, start: usize, allowed: &'static [&'static str]) -> Stop {
        self.seek(start);
        self.peek();
        self.fail(Rule::UnknownValue { allowed })
    }
}
