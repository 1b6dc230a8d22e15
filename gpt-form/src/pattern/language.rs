//! The set of strings that a pattern matches, for reasoning about patterns at compile time.

use std::cell::OnceCell;
use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::Automaton;
use crate::format::Format;

/// How many transitions a comparison may try before it gives up.
const MAX_TRANSITIONS: usize = 30_000;

pub struct Language {
    pattern: String,
    translated: String,
    automaton: OnceCell<Option<Arc<Automaton>>>,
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
        Ok(Self::translated(pattern, super::translate(pattern)?))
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
        let mut walker = self.automaton()?.walker();
        let start = walker.start();
        let end = walker.feed(start, text.as_bytes());
        Some(walker.accepts(end))
    }

    /// The length in code points of the longest string, if there is one.
    pub fn max_len(&self) -> Option<u64> {
        Some(super::lengths(&self.pattern).1).filter(|&it| it < u64::MAX)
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
        let class = |byte| [a, b].map(|it| it.class(byte));
        let bytes: Vec<u8> = (0..=u8::MAX)
            .filter(|&it| classes.insert(class(it)))
            .collect();

        let (mut a, mut b) = (a.walker(), b.walker());
        let mut queue = VecDeque::from([(a.start(), b.start())]);
        let eras = (a.era(), b.era());
        let mut seen = HashSet::new();
        while let Some((in_a, in_b)) = queue.pop_front() {
            match (a.accepts(in_a), b.accepts(in_b)) {
                _ if (a.era(), b.era()) != eras => return None,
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
                let next = (a.feed(in_a, &[byte]), b.feed(in_b, &[byte]));
                if (a.era(), b.era()) != eras {
                    return None;
                } else if seen.insert(next) {
                    queue.push_back(next);
                }
            }
        }
        Some(())
    }

    fn automaton(&self) -> Option<&Arc<Automaton>> {
        self.automaton
            .get_or_init(|| Automaton::new(&self.translated).ok())
            .as_ref()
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
