//! The steps of a fill: one call for each field, so that generated code has few branches for rustc to check.
//!
//! A fill offers the [`Key`] of the member at the cursor to each of its fields in turn. The field that takes it
//! leaves the next field's key, if that member follows. So members in their declared order fall straight through,
//! and any other goes round the fill's loop.

use super::fault::{Hint, Stop};
use super::object::NO_KEY;
use super::{Mode, Names, Reader, Step};
use crate::Decode;
use crate::shape::Field;

/// The position of the member whose value is at the cursor, or else why there is none.
#[derive(Clone, Copy)]
pub struct Key(usize);

impl Key {
    /// The cursor is at a name that has yet to be looked up.
    const AGAIN: Self = Self(NO_KEY - 1);
    const FAILED: Self = Self(NO_KEY - 2);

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

impl<'de> Reader<'de> {
    /// If the next member is one of `names`, moves to its value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn look_up(&mut self, names: &'static Names) -> Key {
        match self.key(names) {
            Ok(key) => Key(key),
            Err(_) => Key::FAILED,
        }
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
        if key.0 != position {
            return key;
        }
        if slot.is_some() {
            self.repeated();
            return Key::FAILED;
        }
        let Ok(value) = read(self) else {
            return Key::FAILED;
        };
        // There is nothing to drop, and saying so saves code for each field.
        std::mem::forget(slot.replace(value));
        self.follow(position + 1, next)
    }

    /// Moves from the end of a value to the next member, and on to its value if it is the one at `position`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn follow(&mut self, position: usize, compact: &str) -> Key {
        if !compact.is_empty() && self.eat(compact) {
            Key(position)
        } else if self.separator().is_err() {
            Key::FAILED
        } else if !compact.is_empty() && self.eat_name(&compact[1..]) {
            Key(position)
        } else {
            Key::AGAIN
        }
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
        T::__or_none::<M>(None).ok_or_else(|| self.lacks(fields))
    }
}
