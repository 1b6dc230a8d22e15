//! Takes a machine back to where it was.

use super::{Candidate, Frame, Machine, State};
use crate::plan::Plan;

/// Where a machine was. It keeps its buffers from one [`Machine::save`] to the next.
#[derive(Default)]
pub struct Checkpoint {
    at: usize,
    start: usize,
    /// With the innermost frame; and of a string, whether it is a name, its length and its only bound.
    state: Option<(State, Frame, bool, usize, Option<usize>)>,
    outer: Vec<Frame>,
    live: Vec<Candidate>,
    seen: usize,
}

impl Machine {
    pub fn save(&mut self, point: &mut Checkpoint) {
        self.may_undo = true;
        let string = &self.string;
        (point.at, point.start, point.seen) = (self.at, self.start, self.seen.len());
        point.state = Some((
            self.state,
            self.top,
            string.is_name,
            string.chars,
            string.only_max,
        ));
        point.outer.clone_from(&self.outer);
        point.live.clone_from(&self.live);
    }

    /// Goes back to `point`, from a refusal too. `body` begins as it did then.
    pub fn undo(&mut self, plan: &Plan, body: &[u8], point: &Checkpoint) {
        let string = &mut self.string;
        (
            self.state,
            self.top,
            string.is_name,
            string.chars,
            string.only_max,
        ) = point.state.expect("it was saved");
        (self.at, self.start) = (point.at, point.start);
        self.outer.clone_from(&point.outer);
        self.live.clone_from(&point.live);
        self.seen.truncate(point.seen);
        if self.state == State::String {
            // A lazy DFA's states cannot be kept, so the patterns run again.
            let (chars, has_only_max) = (self.string.chars, self.string.only_max.is_some());
            self.rewind(plan);
            match has_only_max {
                true => (self.at, self.string.chars) = (point.at, chars),
                false => drop(self.scan(body, point.at, false)),
            }
        }
    }
}
