//! The steps of a fill: one call for each field, so that generated code has few branches for rustc to check.
//!
//! A fill offers the [`Key`] of the member at the cursor to each of its fields in turn. The field that takes it
//! leaves the next field's key, if that member follows. So members in their declared order fall straight through,
//! and any other goes round the fill's loop.

use super::cursor::WINDOW;
use super::fault::{Hint, Stop};
use super::object::NO_KEY;
use super::space::{LINE, Turn};
use super::{Mode, Names, Reader, Step};
use crate::Decode;
use crate::shape::Field;

/// The position of the member whose value is at the cursor, or else why there is none.
#[derive(Clone, Copy)]
pub struct Key(usize);

impl Key {
    /// The cursor is at a name that has yet to be looked up.
    const AGAIN: Self = Self(NO_KEY - 1);
    pub(crate) const FAILED: Self = Self(NO_KEY - 2);

    /// How the fill ends, unless it goes round again.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn end(self) -> Option<Step<()>> {
        match self.0 {
            key if key == Self::AGAIN.0 => None,
            key if key == Self::FAILED.0 => Some(Err(Stop(()))),
            _ => Some(Ok(())),
        }
    }
}

impl<'de> Reader<'de, '_> {
    /// The key that a fill begins with. `first` is its first field's `"name":`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn first_key(&mut self, first: &str) -> Key {
        if self.eat_name(first) {
            Key(0)
        } else {
            Key::AGAIN
        }
    }

    /// If the cursor is at a name that is one of `names`, moves to its value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn look_up<M: Mode>(&mut self, key: Key, names: &'static Names) -> Key {
        if key.0 != Key::AGAIN.0 {
            key
        } else if M::BUILDS {
            self.any_key(names)
        } else {
            self.key(names).map_or(Key::FAILED, Key)
        }
    }

    /// One search for all types. Beside the work of building it costs little, and a copy for each would add a third
    /// to the time to compile.
    #[inline(never)]
    fn any_key(&mut self, names: &'static Names) -> Key {
        if self.byte(0) == b'}' {
            return Key(NO_KEY);
        }
        let key = match self.plain_name(names) {
            Some(key) => self.colon().map(|()| key),
            None => self.escaped_key(names),
        };
        key.map_or(Key::FAILED, Key)
    }

    /// Puts what `read` gives into `slot`, if `key` is its `position`. `next` is the following field's `,"name":`,
    /// or empty.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn member<T>(
        &mut self,
        key: Key,
        position: usize,
        slot: &mut Option<T>,
        next: &str,
        read: impl FnOnce(&mut Self) -> Step<T>,
    ) -> Key {
        if let Some(key) = self.refuses(key, position, slot.is_some()) {
            return key;
        }
        let Ok(value) = read(self) else {
            return Key::FAILED;
        };
        *slot = Some(value);
        self.follow(position + 1, next)
    }

    /// The key to pass on, unless the field at `position` is to read this member.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn refuses(&mut self, key: Key, position: usize, filled: bool) -> Option<Key> {
        if key.0 != position {
            Some(key)
        } else if filled {
            self.repeated();
            Some(Key::FAILED)
        } else {
            None
        }
    }

    /// Moves from the end of a value to the next member, and on to its value if it is the one at `position`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn follow(&mut self, position: usize, compact: &str) -> Key {
        if !compact.is_empty() && (self.eat(compact) || self.eat_spaced(&compact[1..])) {
            Key(position)
        } else if self.separator().is_err() {
            Key::FAILED
        } else if self.byte(0) == b'}' {
            Key(NO_KEY)
        } else {
            Key::AGAIN
        }
    }

    /// Moves past a comma, the whitespace that is foretold, `name` with its colon, and a space, if all are next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn eat_spaced(&mut self, name: &str) -> bool {
        let window = self.window();
        if 1 + LINE + name.len() < WINDOW
            && window[0] == b','
            && let Some((run, _)) = self.guess(1, Turn::Level)
            && window[1 + run..][..name.len()] == *name.as_bytes()
            && window[1 + run + name.len()] == b' '
        {
            self.advance(1 + run + name.len() + 1);
            return true;
        }
        false
    }

    /// Blames the object just read for lacking one of `fields`. Which ones is worked out with the rejection.
    #[cold]
    #[inline(never)]
    pub fn lacks(&mut self, fields: &'static [Field]) -> Stop {
        self.missing("", Hint::Fields(fields, None))
    }

    /// The same, for a member that is no field.
    #[cold]
    #[inline(never)]
    pub fn lacks_member(&mut self, name: &'static str) -> Stop {
        self.missing(name, Hint::None)
    }

    /// The value of one of `fields` that is absent. Under `auto`, an `Option` may be.
    #[inline]
    pub fn absent<M: Mode, T: Decode<'de>>(&mut self, fields: &'static [Field]) -> Step<M::Out<T>> {
        let mut slot = None;
        T::__or_none::<M>(&mut slot);
        slot.ok_or_else(|| self.lacks(fields))
    }
}
