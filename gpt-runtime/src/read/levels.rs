//! Counts how often each type with a `depth` encloses the cursor.

use super::fault::Stop;
use super::{Reader, Step};
use crate::Rule;
use crate::shape::Id;

/// The enclosing values whose types have a `depth`, innermost first.
#[derive(Clone, Copy)]
pub struct Levels<'a>(Option<&'a Level<'a>>);

/// How a type's levels are counted.
#[derive(Clone, Copy)]
pub struct Nesting {
    /// The type whose count it adds to.
    pub counter: Id,
    /// Zero for a type that needs no count.
    pub depth: u32,
}

/// One such value. It lives on the stack while the value is read.
pub struct Level<'a> {
    counter: Id,
    depth: u32,
    /// How many more times its type may nest.
    left: u32,
    outer: Levels<'a>,
}

impl<'a> Levels<'a> {
    pub(super) const TOP: Self = Self(None);

    /// How many more times the type `id` may nest, if it encloses the cursor.
    #[inline]
    pub(super) fn left(self, id: Id) -> Option<u32> {
        let mut levels = std::iter::successors(self.0, |level| level.outer.0);
        Some(levels.find(|level| level.counter == id)?.left)
    }

    /// Enters a value. The cursor is before it, or `within` it if it is an object.
    #[inline]
    pub fn enter(
        self,
        reader: &mut Reader<'_, '_>,
        Nesting { counter, depth }: Nesting,
        within: bool,
    ) -> Step<Level<'a>> {
        let mut left = u32::MAX;
        if depth > 0 {
            reader.retries.consult(counter);
            left = self
                .left(counter)
                .unwrap_or(depth)
                .checked_sub(1)
                .ok_or_else(|| reader.too_deep(depth, within))?;
        }
        Ok(Level {
            counter,
            depth,
            left,
            outer: self,
        })
    }
}

impl Level<'_> {
    #[inline]
    pub fn inside(&self) -> Levels<'_> {
        if self.depth > 0 {
            Levels(Some(self))
        } else {
            self.outer
        }
    }

    /// Admits a variant, unless this is the last level and the variant is `dropped` there.
    #[inline]
    pub fn admit(&self, reader: &mut Reader<'_, '_>, dropped: bool, within: bool) -> Step<()> {
        // An untagged union enters its level before it begins, so it has yet to note that.
        if dropped && !within {
            reader.retries.consult(self.counter);
        }
        if dropped && self.left == 0 {
            return Err(reader.too_deep(self.depth, within));
        }
        Ok(())
    }
}

impl Reader<'_, '_> {
    #[cold]
    pub(crate) fn too_deep(&mut self, depth: u32, within: bool) -> Stop {
        let rule = Rule::Depth {
            limit: depth as usize,
        };
        if within {
            return self.fail_enclosing(rule);
        }
        match self.next_type() {
            Ok(_) => self.fail(rule),
            Err(stop) => stop,
        }
    }
}
