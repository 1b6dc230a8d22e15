//! Patterns as lazy DFAs, which take a string in pieces and know when it is lost.

use std::sync::{Arc, Mutex, PoisonError};

use gpt_schema::format::Format;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

use crate::Error;

pub(crate) struct Pattern {
    /// As the form has it. A format has none.
    pub source: String,
    pub format: Option<Format>,
    automaton: Arc<Automaton>,
}

struct Automaton {
    dfa: DFA,
    /// The states that earlier bodies worked out.
    spare: Mutex<Vec<Cache>>,
}

/// Nothing is set that would let a lazy DFA quit, or give up on its cache.
const NEVER_GIVES_UP: &str = "the DFA never gives up";

impl Pattern {
    pub fn new(source: &str) -> Result<Self, Error> {
        let refused = |why| Error::at("", format!("{source:?}: {why}"));
        Self::build(
            source,
            None,
            &gpt_schema::pattern::translate(source).map_err(refused)?,
        )
    }

    pub fn of_format(format: Format) -> Result<Self, Error> {
        Self::build("", Some(format), &format.pattern())
    }

    fn build(source: &str, format: Option<Format>, regex: &str) -> Result<Self, Error> {
        let config = DFA::config().match_kind(MatchKind::All);
        let dfa = (DFA::builder().configure(config.skip_cache_capacity_check(true)))
            .build(regex)
            .map_err(|why| Error::at("", format!("{source:?}: {why}")))?;
        let spare = Mutex::default();
        Ok(Self {
            source: source.to_owned(),
            format,
            automaton: Arc::new(Automaton { dfa, spare }),
        })
    }
}

/// The patterns that are running over one string.
#[derive(Default)]
pub(crate) struct Runs {
    /// By the pattern's position in the plan.
    runs: Vec<Option<Box<Run>>>,
    active: Vec<usize>,
}

struct Run {
    automaton: Arc<Automaton>,
    /// It is taken only to be given back.
    cache: Option<Cache>,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    At(LazyStateID),
    Matched,
    Lost,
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
            let automaton = Arc::clone(&patterns[position].automaton);
            let spare = automaton
                .spare
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .pop();
            Box::new(Run {
                cache: Some(spare.unwrap_or_else(|| automaton.dfa.create_cache())),
                automaton,
                progress: Progress::Lost,
            })
        });
        let (dfa, cache) = run.parts();
        let state = dfa.start_state(cache, &start::Config::new().anchored(Anchored::No));
        run.progress = Progress::At(state.expect(NEVER_GIVES_UP));
    }

    /// Goes on with whole characters.
    #[inline]
    pub fn feed(&mut self, text: &[u8]) {
        for &position in &self.active {
            self.runs[position]
                .as_mut()
                .expect("it is active")
                .feed(text);
        }
    }

    /// The string has ended, so each pattern has matched or is lost.
    #[inline]
    pub fn end(&mut self) {
        for &position in &self.active {
            let run = self.runs[position].as_mut().expect("it is active");
            if let Progress::At(state) = run.progress {
                let (dfa, cache) = run.parts();
                let last = dfa.next_eoi_state(cache, state).expect(NEVER_GIVES_UP);
                run.progress = if last.is_match() {
                    Progress::Matched
                } else {
                    Progress::Lost
                };
            }
        }
    }

    /// The first of `positions` that can no longer match.
    #[inline]
    pub fn lost(&self, positions: &[usize]) -> Option<usize> {
        let is_lost = |&it: &usize| {
            self.runs[it]
                .as_ref()
                .is_some_and(|it| it.progress == Progress::Lost)
        };
        positions.iter().copied().find(is_lost)
    }
}

impl Run {
    fn parts(&mut self) -> (&DFA, &mut Cache) {
        let cache = self
            .cache
            .as_mut()
            .expect("a run has its cache until it is dropped");
        (&self.automaton.dfa, cache)
    }

    fn feed(&mut self, text: &[u8]) {
        let Progress::At(mut state) = self.progress else {
            return;
        };
        let (dfa, cache) = self.parts();
        for &byte in text {
            state = dfa.next_state(cache, state, byte).expect(NEVER_GIVES_UP);
            if !state.is_tagged() {
                continue;
            }
            // A match shows one byte late. `\B` can match within a character, which does not count.
            if state.is_match() && !(0x80..0xc0).contains(&byte) {
                return self.progress = Progress::Matched;
            } else if state.is_dead() {
                return self.progress = Progress::Lost;
            }
        }
        self.progress = Progress::At(state);
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        let mut spare = self
            .automaton
            .spare
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        spare.extend(self.cache.take());
    }
}
