//! Finds repeats among a map's names or a set's elements, by their JSON values.

use std::borrow::Cow;
use std::collections::HashSet;

use super::numeral::Exact;
use super::{Reader, Step};
use crate::int::Int;
use crate::{Rule, Types};

/// Up to here, comparing with each is quicker than hashing.
const FEW: usize = 16;

#[derive(PartialEq, Eq, Hash)]
enum Value<'de> {
    Text(Cow<'de, str>),
    Integer(Int),
    /// `true`, `false` or `null`, by its first letter.
    Literal(u8),
}

#[derive(Default)]
pub(crate) struct Seen<'de> {
    few: Vec<Value<'de>>,
    many: Option<HashSet<Value<'de>>>,
}

impl<'de> Seen<'de> {
    /// Notes the string, integer or literal from `start` to the cursor. If an equal one came before,
    /// the rule `repeated` is broken.
    pub fn note(&mut self, reader: &mut Reader<'de, '_>, start: usize, repeated: Rule) -> Step<()> {
        let end = reader.offset();
        reader.seek(start);
        let value = match reader.byte(0) {
            b'"' => Value::Text(reader.text()?.unescape()),
            letter @ (b't' | b'f' | b'n') => Value::Literal(letter),
            _ => match reader.numeral(Types::INTEGER)?.exact() {
                Exact::Integer(int) => Value::Integer(int),
                Exact::Huge | Exact::Fraction => unreachable!("the linker admits no such element"),
            },
        };
        reader.seek(end);
        let fresh = if self.few.contains(&value) {
            false
        } else if self.few.len() < FEW {
            self.few.push(value);
            true
        } else {
            self.many.get_or_insert_default().insert(value)
        };
        if fresh {
            Ok(())
        } else {
            Err(reader.fail_at(start, repeated))
        }
    }
}
