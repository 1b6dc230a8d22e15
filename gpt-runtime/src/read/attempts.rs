//! Tries the branches of an untagged union in turn.

use super::fault::{Fault, Stop};
use super::{Reader, Step};
use crate::Rule;

/// Where a union's value begins, and the fault of the branch that got furthest.
pub struct Attempts {
    start: usize,
    best: Option<Fault>,
}

impl Attempts {
    #[inline]
    pub fn new(reader: &mut Reader<'_>) -> Self {
        reader.peek();
        Self {
            start: reader.offset(),
            best: None,
        }
    }

    /// Tries one branch. If it fails, the cursor goes back.
    #[inline]
    pub fn branch<'de, T>(
        &mut self,
        reader: &mut Reader<'de>,
        read: impl FnOnce(&mut Reader<'de>) -> Step<T>,
    ) -> Option<T> {
        read(reader).inspect_err(|_| self.retreat(reader)).ok()
    }

    fn retreat(&mut self, reader: &mut Reader<'_>) {
        reader.seek(self.start);
        let Some(fault) = reader.fault.take() else {
            return;
        };
        let best = self.best.get_or_insert(fault);
        if fault.offset > best.offset {
            *best = fault;
        } else if fault.offset == best.offset {
            // A branch that took the value's type says more than one that did not.
            match (&mut best.rule, fault.rule) {
                (
                    Rule::WrongType { expected, .. },
                    Rule::WrongType {
                        expected: other, ..
                    },
                ) => *expected = expected.or(other),
                (Rule::WrongType { .. }, _) => *best = fault,
                _ => {}
            }
        }
    }

    #[cold]
    pub fn fail(self, reader: &mut Reader<'_>) -> Stop {
        reader.record(self.best.expect("a union has a branch"))
    }
}
