//! The matcher behind `pattern`.

use std::sync::OnceLock;

/// A regular expression that is built when it is first used.
pub struct Regex {
    source: &'static str,
    built: OnceLock<regex_automata::meta::Regex>,
}

impl Regex {
    /// `source` is in the regex crate's syntax, into which the compiler translated it.
    pub const fn new(source: &'static str) -> Self {
        Self {
            source,
            built: OnceLock::new(),
        }
    }

    pub fn matches(&self, text: &str) -> bool {
        let build = || {
            regex_automata::meta::Regex::new(self.source).expect("the compiler built this pattern")
        };
        self.built.get_or_init(build).is_match(text)
    }
}
