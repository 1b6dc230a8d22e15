//! The set of strings that a pattern matches, for reasoning about patterns at compile time.

use std::cell::{OnceCell, RefCell};
use std::collections::{HashSet, VecDeque};

use gpt_schema::pattern;
use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::util::{start, syntax};
use regex_automata::{Anchored, MatchKind};

use crate::format::Format;

/// How many transitions a comparison may try before it gives up.
const MAX_TRANSITIONS: usize = 30_000;

pub struct Language {
    pattern: String,
    translated: String,
    automaton: OnceCell<Option<Automaton>>,
}

/// Which of the three parts of two sets may hold a string. `false` is certain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overlap {
    pub first_only: bool,
    pub both: bool,
    pub second_only: bool,
}

impl Overlap {
    pub const UNKNOWN: Self = Self {
        first_only: true,
        both: true,
        second_only: true,
    };
}

impl Language {
    /// Fails if the runtime could not match the ECMA-262 pattern.
    pub fn new(pattern: &str) -> Result<Self, String> {
        Ok(Self::translated(pattern, pattern::translate(pattern)?))
    }

    pub fn of(format: Format) -> Self {
        Self::translated(&format.pattern(), format.pattern())
    }

    pub fn translated(pattern: &str, translated: String) -> Self {
        Self {
            pattern: pattern.to_owned(),
            translated,
            automaton: OnceCell::new(),
        }
    }

    pub fn pattern(&self) -> &str {
        &self.pattern
    }

    /// Whether the pattern matches the text, unless finding out takes too much memory.
    pub fn contains(&self, text: &str) -> Option<bool> {
        let automaton = self.automaton()?;
        let mut state = automaton.start()?;
        for byte in text.bytes() {
            state = automaton.next(state, byte)?;
        }
        automaton.accepts(state)
    }

    /// The length in code points of the longest string, if there is one.
    pub fn max_len(&self) -> Option<u64> {
        Some(pattern::lengths(&self.pattern).1).filter(|&it| it < u64::MAX)
    }

    /// Compares two languages by walking their automata in step. Also counts the transitions tried.
    pub fn overlap(&self, other: &Self) -> (Overlap, usize) {
        let mut overlap = Overlap::default();
        let mut transitions = 0;
        if self.pattern == other.pattern {
            overlap.both = true;
        } else if self.walk(other, &mut overlap, &mut transitions).is_none() {
            overlap = Overlap::UNKNOWN;
        }
        (overlap, transitions)
    }

    fn walk(&self, other: &Self, overlap: &mut Overlap, transitions: &mut usize) -> Option<()> {
        let (a, b) = (self.automaton()?, other.automaton()?);
        let mut classes = HashSet::new();
        let class = |byte| [a, b].map(|it| it.dfa.byte_classes().get(byte));
        let bytes: Vec<u8> = (0..=u8::MAX)
            .filter(|&it| classes.insert(class(it)))
            .collect();

        let mut queue = VecDeque::from([(a.start()?, b.start()?)]);
        let mut seen = HashSet::new();
        while let Some((in_a, in_b)) = queue.pop_front() {
            match (a.accepts(in_a)?, b.accepts(in_b)?) {
                (true, false) => overlap.first_only = true,
                (true, true) => overlap.both = true,
                (false, true) => overlap.second_only = true,
                (false, false) => {}
            }
            // Once one side is dead, only the other's own part is left to find from here.
            if (in_a.is_dead() && overlap.second_only) || (in_b.is_dead() && overlap.first_only) {
                continue;
            }
            *transitions += bytes.len();
            if *overlap == Overlap::UNKNOWN || *transitions > MAX_TRANSITIONS {
                return None;
            }
            for &byte in &bytes {
                let next = (a.next(in_a, byte)?, b.next(in_b, byte)?);
                if seen.insert(next) {
                    queue.push_back(next);
                }
            }
        }
        Some(())
    }

    fn automaton(&self) -> Option<&Automaton> {
        self.automaton
            .get_or_init(|| Automaton::new(&self.translated))
            .as_ref()
    }
}

/// A lazy DFA that reads a whole string, and accepts it if the pattern matches anywhere in it.
struct Automaton {
    dfa: DFA,
    cache: RefCell<Cache>,
}

impl Automaton {
    fn new(regex: &str) -> Option<Self> {
        // Clearing the cache would void the states that a walk holds, so a full cache is an error.
        let config = DFA::config()
            .match_kind(MatchKind::All)
            .minimum_cache_clear_count(Some(0));
        // Without a needless prefix the automaton dies at the first mismatch, which ends a walk.
        let (anchored, _) = pattern::anchors(&syntax::parse(regex).ok()?);
        let before = if anchored { "" } else { "(?s:.)*" };
        let whole = format!("{before}(?:{regex})(?s:.)*");
        let dfa = DFA::builder().configure(config).build(&whole).ok()?;
        let cache = RefCell::new(dfa.create_cache());
        Some(Self { dfa, cache })
    }

    fn start(&self) -> Option<LazyStateID> {
        let config = start::Config::new().anchored(Anchored::Yes);
        self.dfa
            .start_state(&mut self.cache.borrow_mut(), &config)
            .ok()
    }

    fn next(&self, state: LazyStateID, byte: u8) -> Option<LazyStateID> {
        self.dfa
            .next_state(&mut self.cache.borrow_mut(), state, byte)
            .ok()
    }

    fn accepts(&self, state: LazyStateID) -> Option<bool> {
        let end = self.dfa.next_eoi_state(&mut self.cache.borrow_mut(), state);
        Some(end.ok()?.is_match())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn language(pattern: &str) -> Language {
        Language::new(pattern).unwrap()
    }

    #[test]
    fn overlaps_follow_the_search_meaning_of_patterns() {
        for (a, b, expected) in [
            ("^a", "^b", [true, false, true]),
            ("a", "b", [true, true, true]),
            ("^[0-9]{2}$", r"\d", [false, true, true]),
            (".*", "^é", [true, true, false]),
            ("^a*$", "^(aa)*a?$", [false, true, false]),
        ] {
            let (found, _) = language(a).overlap(&language(b));
            assert_eq!(
                [found.first_only, found.both, found.second_only],
                expected,
                "{a} {b}"
            );
        }
    }
}
