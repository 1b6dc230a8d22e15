//! A form's patterns, and those that are running over one string.

use std::sync::Arc;

use crate::Error;
use crate::format::Format;
use crate::pattern::{self, Automaton, State, Walker};

pub struct Pattern {
    /// As the form has it. A format has none.
    pub source: String,
    pub format: Option<Format>,
    pub automaton: Arc<Automaton>,
}

impl Pattern {
    pub(super) fn new(source: &str, format: Option<Format>) -> Result<Self, Error> {
        let regex = format.map_or_else(|| pattern::translate(source), |it| Ok(it.pattern()));
        let automaton = regex.and_then(|it| Automaton::new(&it));
        Ok(Self {
            automaton: automaton.map_err(|why| Error::at("", format!("{source:?}: {why}")))?,
            source: source.to_owned(),
            format,
        })
    }
}

#[derive(Default)]
pub struct Runs {
    /// By the pattern's position in the plan.
    runs: Vec<Option<Box<Run>>>,
    active: Vec<usize>,
}

struct Run {
    walker: Walker,
    state: State,
    is_lost: bool,
}

impl Runs {
    #[inline]
    pub fn clear(&mut self) {
        self.active.clear();
    }

    /// Starts the pattern at `position` in `patterns`, unless it has been started.
    pub fn start(&mut self, patterns: &[Pattern], position: usize) {
        if self.active.contains(&position) {
            return;
        }
        self.active.push(position);
        self.runs.resize_with(patterns.len(), || None);
        let run = self.runs[position].get_or_insert_with(|| {
            let walker = patterns[position].automaton.walker();
            Box::new(Run {
                walker,
                state: State::default(),
                is_lost: false,
            })
        });
        (run.state, run.is_lost) = (run.walker.start(), false);
    }

    #[inline]
    fn each(&mut self, mut step: impl FnMut(&mut Run)) {
        for &position in &self.active {
            step(self.runs[position].as_mut().expect("it is active"));
        }
    }

    #[inline]
    pub fn feed(&mut self, text: &[u8]) {
        self.each(|run| {
            run.state = run.walker.feed(run.state, text);
            run.is_lost = run.state.is_dead();
        });
    }

    /// The string has ended, so each pattern has matched or is lost.
    #[inline]
    pub fn end(&mut self) {
        self.each(|run| run.is_lost = !run.walker.accepts(run.state));
    }

    /// The first of `positions` that can no longer match.
    #[inline]
    pub fn lost(&self, positions: &[usize]) -> Option<usize> {
        let is_lost = |&it: &usize| self.runs[it].as_ref().is_some_and(|it| it.is_lost);
        positions.iter().copied().find(is_lost)
    }
}
