//! Tells when a bound or the budget has changed what a model wanted to write, and where.

use gpt_form::machine::Refusal;

use super::track::is_of_bounds;
use super::{Guide, Refused};
use crate::{Fault, FaultKind, Faults, explain};

impl<T> Guide<'_, T> {
    /// Keeps a refused token in mind, if it is the first that would have been taken but for a bound or the budget.
    pub(super) fn note_refusal(&mut self, token: u32, why: Refused) {
        let bytes = self.bytes(token);
        let is_overruled = match why {
            _ if self.wanted.is_some()
                || self.extractor.cuts
                || bytes.is_empty()
                || self.is_done() =>
            {
                false
            }
            Refused::ByBudget => true,
            Refused::ByForm => self.shape().goes_on(bytes).unwrap_or_else(is_of_bounds),
        };
        if is_overruled {
            self.wanted = Some((token, why));
        }
    }

    /// Records the place, if the model wanted something other than the token that is `taken`.
    pub(super) fn record(&mut self, taken: u32) {
        let fault = match self.wanted.take() {
            None => return,
            Some((wanted, Refused::ByBudget)) if self.decides_nothing(taken, wanted) => return,
            Some((_, Refused::ByBudget)) => {
                let reason = format!(
                    "the budget of {} tokens has no room for the rest of this",
                    self.budget
                );
                self.fault_here(FaultKind::CutOff, reason)
            }
            Some((wanted, Refused::ByForm)) => self.bound_against(wanted),
        };
        match &mut self.overruled {
            faults if faults.iter().any(|it| it.pointer() == fault.pointer()) => {}
            faults if faults.len() == Faults::CAP => faults.omitted += 1,
            faults => faults.listed.push(fault),
        }
    }

    pub(super) fn fault_here(&self, kind: FaultKind, reason: String) -> Fault {
        let (machine, body) = (&self.track.machine, &self.track.body);
        Fault::new(
            kind,
            body.len(),
            machine.pointer(body, Refusal::CutOff),
            reason,
        )
    }

    fn bound_against(&mut self, token: u32) -> Fault {
        // The machine judges a number, and some strings, only at their end.
        let bytes = self.bytes(token);
        self.track.machine.finds_place = true;
        let refused = [&b""[..], b"\""].into_iter().find_map(|end| {
            self.track.trying(&[bytes, end].concat(), |track, verdict| {
                let is_telling = |it: &Refusal| {
                    !matches!(
                        it,
                        Refusal::Syntax(_)
                            | Refusal::Type
                            | Refusal::InvalidUtf8
                            | Refusal::LoneSurrogate
                    )
                };
                let refusal = verdict
                    .err()
                    .filter(|it| end.is_empty() || is_telling(it))?;
                Some(explain::fault(
                    &track.machine,
                    &track.plan,
                    &track.body,
                    refusal,
                ))
            })
        });
        self.track.machine.finds_place = false;
        let reason = "what was begun here cannot be ended within its bounds";
        refused.unwrap_or_else(|| self.fault_here(FaultKind::Limit, reason.to_owned()))
    }

    /// Whether `taken` is the start of what was `wanted`, or of the only text that can follow, but for whitespace between values.
    fn decides_nothing(&mut self, taken: u32, wanted: u32) -> bool {
        let starts_in_string = self.track.machine.is_in_string();
        let squeezed = |text: &[u8]| {
            let mut is_in_string = starts_in_string;
            Vec::from_iter(text.iter().copied().filter(|&byte| {
                is_in_string ^= byte == b'"';
                is_in_string || !byte.is_ascii_whitespace()
            }))
        };
        let ends_number =
            self.track.machine.is_in_last_number() && !squeezed(self.bytes(wanted)).is_empty();
        let taken = squeezed(self.bytes(taken));
        !ends_number
            && (squeezed(self.bytes(wanted)).starts_with(&taken)
                || squeezed(&self.shape().only_way().0).starts_with(&taken))
    }
}
