//! What a form cannot say: conversions and a user's own rules.
//!
//! A form that has any is read twice. The first pass checks the form and remembers each union's branch. The
//! second builds the value along those branches, so a rule only sees a body that fits, and picks nothing.

use std::fmt::Display;

use super::fault::Stop;
use super::{Check, Levels, Mode, Reader, Step};
use crate::limits::Limits;
use crate::{Decode, Rule};

/// The first of the two passes.
pub type FirstPass = fn(&mut Reader<'_, '_>) -> Step<()>;

/// The [`FirstPass`] of a `T`.
#[inline]
pub fn first_pass<'de, T: Decode<'de>>(reader: &mut Reader<'de, '_>) -> Step<()> {
    reader.retries.remember();
    T::__read::<Check>(reader, &Limits::NONE, Levels::TOP)?;
    reader.end()?;
    reader.seek(0);
    Ok(())
}

impl<'de> Reader<'de, '_> {
    /// Reads a value, and gives what `convert` makes of it and its JSON. If the cursor is `within` an object,
    /// that is what a failure blames, and the value's JSON is `null`.
    #[inline]
    pub fn convert<M: Mode, T, U, E: Display>(
        &mut self,
        within: bool,
        read: impl FnOnce(&mut Self) -> Step<M::Out<T>>,
        convert: impl FnOnce(T, &'de str) -> Result<U, E>,
    ) -> Step<M::Out<U>> {
        let start = (!within).then(|| {
            self.peek();
            self.offset()
        });
        let value = read(self)?;
        let json = || start.map_or("null", |start| &self.body()[start..self.offset()]);
        M::try_map(value, |value| convert(value, json()))
            .map_err(|error| self.refuse(start, &error))
    }

    /// The same, for a `rule` that only looks at the value.
    #[inline]
    pub fn validate<M: Mode, T, E: Display>(
        &mut self,
        within: bool,
        read: impl FnOnce(&mut Self) -> Step<M::Out<T>>,
        rule: impl FnOnce(&T) -> Result<(), E>,
    ) -> Step<M::Out<T>> {
        self.convert::<M, T, T, E>(within, read, |value, _| rule(&value).map(|()| value))
    }

    #[cold]
    fn refuse(&mut self, start: Option<usize>, error: &dyn Display) -> Stop {
        self.message = Some(error.to_string().trim_end().into());
        match start {
            Some(start) => self.fail_at(start, Rule::Custom),
            None => self.fail_closed(Rule::Custom),
        }
    }

    /// Notes that a map or a set took the key at `offset` for an earlier one. The value can still be built,
    /// so this needs no second pass: it counts only once the rest of the body has fitted the form.
    #[cold]
    pub(crate) fn lose(&mut self, offset: usize) {
        self.lost.get_or_insert(offset);
    }

    #[inline]
    pub(super) fn nothing_lost(&mut self) -> Step<()> {
        match self.lost {
            Some(offset) => Err(self.refuse(
                Some(offset),
                &"it counts as equal to an earlier one; all must differ",
            )),
            None => Ok(()),
        }
    }
}
