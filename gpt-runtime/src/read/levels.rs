//! Counts how often each type with a `depth` encloses the cursor.

use super::fault::Stop;
use super::{Reader, Step};
use crate::Rule;
use crate::shape::Id;

/// The enclosing values whose types have a `depth`, innermost first.
#[derive(Clone, Copy)]
pub struct Levels<'a>(Option<&'a Level<'a>>);

/// One such value. It lives on the stack while the value is read.
pub struct Level<'a> {
    id: Id,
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
        Some(levels.find(|level| level.id == id)?.left)
    }

    /// Enters a value of the type `id`. The cursor is before it, or `within` it if it is an object.
    #[inline]
    pub fn enter(
        self,
        reader: &mut Reader<'_>,
        id: Id,
        depth: u32,
        within: bool,
    ) -> Step<Level<'a>> {
        reader.retries.consult(id);
        match self.left(id).unwrap_or(depth).checked_sub(1) {
            Some(left) => Ok(Level {
                id,
                left,
                outer: self,
            }),
            None => Err(reader.too_deep(depth, within)),
        }
    }
}

impl Level<'_> {
    #[inline]
    pub fn inside(&self) -> Levels<'_> {
        Levels(Some(self))
    }

    /// Admits a variant, unless this is the last level and the variant is `dropped` there.
    #[inline]
    pub fn admit(
        &self,
        reader: &mut Reader<'_>,
        dropped: bool,
        depth: u32,
        within: bool,
    ) -> Step<()> {
        if dropped {
            reader.retries.consult(self.id);
        }
        if dropped && self.left == 0 {
            Err(reader.too_deep(depth, within))
        } else {
            Ok(())
        }
    }
}

impl Reader<'_> {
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
