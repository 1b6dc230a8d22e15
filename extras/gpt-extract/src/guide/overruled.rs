//! Tells when a bound or the budget has changed what a model wanted to write, and where.

use gpt_form::machine::Refusal;

use super::track::is_of_bounds;
use super::{Guide, Refused};
use crate::{Fault, FaultKind, Faults, explain};

impl<T> Guide<'_, T> {
    /// Whether a refused token would have been taken but for a bound or the budget.
    pub(super) fn is_overruled(&mut self, token: u32, why: Refused) -> bool {
        let bytes = self.bytes(token);
        match why {
            _ if self.extractor.cuts || bytes.is_empty() => false,
            Refused::ByBudget => {
                self.track.machine.is_in_string() || !bytes.trim_ascii().is_empty()
            }
            Refused::ByForm => self.shape().goes_on(bytes).unwrap_or_else(is_of_bounds),
        }
    }

    /// Notes that the model `wanted` one token, and gets the one that is `taken` or must choose again.
    pub(super) fn record(&mut self, wanted: u32, why: Refused, taken: Option<u32>) {
        let fault = match why {
            // Only the layout or the split into tokens has changed.
            Refused::ByBudget
                if self.follows_ending(wanted)
                    && taken.is_some_and(|it| self.follows_ending(it)) =>
            {
                return;
            }
            Refused::ByBudget => {
                let reason = format!(
                    "the budget of {} tokens has no room for the rest of this",
                    self.budget
                );
                self.fault_here(FaultKind::CutOff, reason)
            }
            Refused::ByForm => self.bound_against(wanted),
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
                let refusal = verdict.err().filter(is_telling)?;
                Some(explain::fault(
                    &track.machine,
                    &track.plan,
                    &track.body,
                    refusal,
                ))
            })
        });
        let reason = "what was begun here cannot be ended within its bounds";
        refused.unwrap_or_else(|| self.fault_here(FaultKind::Limit, reason.to_owned()))
    }

    /// Whether `token` is the start of the ending, but for whitespace between values.
    fn follows_ending(&self, token: u32) -> bool {
        let (mut is_in_string, mut ending) = (
            self.track.machine.is_in_string(),
            self.ending.iter().peekable(),
        );
        self.bytes(token).iter().all(|&byte| {
            is_in_string ^= byte == b'"';
            ending.next_if(|it| **it == byte).is_some()
                || !is_in_string && byte.is_ascii_whitespace()
        })
    }
}
