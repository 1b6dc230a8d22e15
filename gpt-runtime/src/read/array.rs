//! Lists, tuples and maps: whatever has a count of entries.

use super::fault::Stop;
use super::space::Turn;
use super::{Reader, Seen, Step};
use crate::limits::Count;
use crate::{Rule, Types};

impl<'de> Reader<'de, '_> {
    /// Reads `[`, and says whether an element follows. If none does, it reads `]` too.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn open_array(&mut self) -> Step<bool> {
        if !self.take(b'[') {
            return Err(self.mismatch(Types::ARRAY));
        }
        let empty = self.peek_line(Turn::In) == b']';
        if empty {
            self.advance(1);
        }
        Ok(!empty)
    }

    /// Reads what follows an element, and says whether it promises another.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn another_element(&mut self) -> Step<bool> {
        if !self.eat(",") {
            match self.peek_line(Turn::Out) {
                b']' => {
                    self.advance(1);
                    return Ok(false);
                }
                b',' => self.advance(1),
                _ => return Err(self.malformed(0, "`,` or `]`")),
            }
        }
        self.peek_line(Turn::Level);
        Ok(true)
    }

    /// Reads an array of `count` elements, each with `element`, which begins at its first byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn list(
        &mut self,
        count: Count,
        mut element: impl FnMut(&mut Self) -> Step<()>,
    ) -> Step<()> {
        let (mut more, mut read) = (self.open_array()?, 0);
        while more {
            if read == count.max {
                return Err(self.too_many(count.max));
            }
            element(self)?;
            (more, read) = (self.another_element()?, read + 1);
        }
        self.at_least(read, count.min)
    }

    /// Moves to element `index` of a tuple of `len`, or past its end if the two are equal.
    #[inline]
    pub fn tuple(&mut self, index: usize, len: usize) -> Step<()> {
        match if index == 0 {
            self.open_array()?
        } else {
            self.another_element()?
        } {
            true if index == len => Err(self.too_many(len)),
            true => Ok(()),
            false => self.at_least(index, len),
        }
    }

    /// Reads an object of `count` members, each name with `key` and each value with `value`.
    #[inline]
    pub(crate) fn map<K>(
        &mut self,
        count: Count,
        mut key: impl FnMut(&mut Self) -> Step<K>,
        mut value: impl FnMut(&mut Self, K) -> Step<()>,
    ) -> Step<()> {
        self.open_object()?;
        let (mut seen, mut read) = (Seen::default(), 0);
        while !self.close_object() {
            if read == count.max {
                return Err(self.too_many(count.max));
            }
            let start = self.offset();
            let name = key(self)?;
            seen.note(self, start, Rule::RepeatedName)?;
            self.colon()?;
            value(self, name)?;
            self.separator()?;
            read += 1;
        }
        self.at_least(read, count.min)
    }

    #[inline]
    fn at_least(&mut self, read: usize, limit: usize) -> Step<()> {
        if read < limit {
            Err(self.fail_closed(Rule::MinItems { limit }))
        } else {
            Ok(())
        }
    }

    #[cold]
    fn too_many(&mut self, limit: usize) -> Stop {
        match self.next_type() {
            // After a comma, no more of a body would help.
            Err(stop) if limit == 0 || !self.is_cut_off() => stop,
            _ => self.fail_enclosing(Rule::MaxItems { limit }),
        }
    }
}
