//! A text and its machine, on which a next piece can be tried.

use std::sync::Arc;

use gpt_form::machine::{Checkpoint, Endings, Machine, Refusal};
use gpt_form::plan::Plan;

use super::Vocabulary;

/// The longest run of whitespace, and the longest number.
const MAX_RUN: usize = 80;

pub(super) struct Track {
    pub plan: Arc<Plan>,
    pub machine: Machine,
    pub body: Vec<u8>,
    pub endings: Endings,
    here: Checkpoint,
}

impl Drop for Track {
    fn drop(&mut self) {
        self.endings.leave_to(&self.plan);
    }
}

impl Track {
    pub fn new(plan: Arc<Plan>, vocabulary: &Vocabulary) -> Self {
        let mut track = Self {
            machine: Machine::new(plan.root, 0, MAX_RUN, false, ()),
            endings: Endings::new(&plan, |it| vocabulary.has_byte(it)),
            plan,
            body: Vec::new(),
            here: Checkpoint::default(),
        };
        track.machine.finds_place = false;
        track.machine.save(&mut track.here);
        track
    }

    /// Takes `bytes` for good. They have been tried.
    pub fn push(&mut self, bytes: &[u8]) {
        self.read(bytes).expect("they were tried");
        self.machine.save(&mut self.here);
    }

    fn read(&mut self, bytes: &[u8]) -> Result<(), Refusal> {
        self.body.extend_from_slice(bytes);
        self.machine.advance(&self.plan, &self.body)
    }

    /// What `then` makes of the track after `bytes`, which are taken back.
    #[inline]
    pub fn trying<R>(
        &mut self,
        bytes: &[u8],
        then: impl FnOnce(&mut Self, Result<(), Refusal>) -> R,
    ) -> R {
        let (len, verdict) = (self.body.len(), self.read(bytes));
        let result = then(self, verdict);
        self.body.truncate(len);
        self.machine.undo(&self.plan, &self.body, &self.here);
        result
    }

    fn ending(&mut self) -> Option<Vec<u8>> {
        self.endings.of(&self.plan, &self.machine, &self.body)
    }

    /// An ending of the text with `bytes`, which the machine has read to the end.
    pub fn ending_after(&mut self, bytes: &[u8]) -> Option<Vec<u8>> {
        self.trying(bytes, |track, verdict| {
            let ending = verdict.ok().and_then(|()| track.ending())?;
            (track.read(&ending).is_ok() && track.machine.is_complete()).then_some(ending)
        })
    }

    /// Whether the text with `bytes` seems to have an ending; or why the machine refuses it.
    pub fn goes_on(&mut self, bytes: &[u8]) -> Result<bool, Refusal> {
        self.trying(bytes, |track, verdict| {
            verdict.map(|()| track.ending().is_some())
        })
    }

    /// Tokens among which are all that may come next. Two bytes of each are tried, once for all that share them.
    pub fn candidates(&mut self, vocabulary: &Vocabulary) -> Vec<u32> {
        /// It is cheaper to try this few tokens when their turn comes.
        const FEW: usize = 8;

        let (mut found, is_in_string) = (vec![vocabulary.end], self.machine.is_in_string());
        for (first, node) in vocabulary.children(vocabulary.root()) {
            // The machine itself knows of a quote or a repeated name only at its end.
            let is_alive = match is_in_string {
                true => self.goes_on(&[first]).unwrap_or_else(is_of_bounds),
                false => self.may_read(&[first]),
            };
            if !is_alive {
                continue;
            }
            found.extend(vocabulary.tokens(node).0);
            for (second, node) in vocabulary.children(node) {
                let (exact, longer) = vocabulary.tokens(node);
                if longer.len() < FEW && is_in_string || self.may_read(&[first, second]) {
                    found.extend(exact.iter().chain(longer));
                }
            }
        }
        found
    }

    fn may_read(&mut self, bytes: &[u8]) -> bool {
        self.trying(bytes, |_, verdict| {
            verdict.map_or_else(is_of_bounds, |()| true)
        })
    }

    /// The text that must come next, with a space after each colon and comma, and whether it ends the value.
    pub fn only_way(&mut self) -> (Vec<u8>, bool) {
        let mut text = Vec::new();
        loop {
            let state = |track: &mut Self, _| {
                let machine = &track.machine;
                let is_open =
                    machine.is_in_last_number() || machine.room(&track.plan, &track.body).is_some();
                (
                    machine.is_complete(),
                    is_open,
                    machine.is_in_string(),
                    track.body.last().copied(),
                )
            };
            let (is_complete, is_open, is_in_string, last) = self.trying(&text, state);
            if is_complete || is_open {
                return (text, is_complete);
            }
            // The machine may put off reading the start of a name.
            let is_in_string = is_in_string
                || self.trying(&text, |track, _| track.machine.offset() < track.body.len());
            text.extend((!is_in_string && matches!(last, Some(b':' | b','))).then_some(b' '));
            let len = text.len();
            let mut ways = (if is_in_string { b' ' } else { b'!' }..=u8::MAX).filter(|&byte| {
                text.push(byte);
                // An escape is only another spelling, unless it is needed.
                let goes_on = self.trying(&text, |track, verdict| {
                    let ending = verdict.ok().and_then(|()| track.ending());
                    ending.is_some_and(|it| {
                        byte != b'\\'
                            || !it.starts_with(b"u")
                            || it.starts_with(b"u000")
                            || it.starts_with(b"u001")
                    })
                });
                text.truncate(len);
                goes_on
            });
            match (ways.next(), ways.next()) {
                (Some(only), None) => text.push(only),
                _ => return (text, false),
            }
        }
    }
}

/// Whether a refusal is for a bound that the machine keeps under any form.
pub(super) fn is_of_bounds(refusal: Refusal) -> bool {
    matches!(refusal, Refusal::LongNumber | Refusal::RepeatedName)
}
