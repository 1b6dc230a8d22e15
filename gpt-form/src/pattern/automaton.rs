//! A pattern as a lazy DFA, which takes a string in pieces and knows when it is lost.

use std::sync::{Arc, Mutex, PoisonError};

pub use regex_automata::hybrid::LazyStateID as State;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

/// Nothing is set that would let a lazy DFA quit, or give up on its cache.
const NEVER_GIVES_UP: &str = "the DFA never gives up";

/// It reads a whole string, and accepts it if the pattern matches anywhere in it.
pub struct Automaton {
    dfa: DFA,
    /// The states that earlier walkers worked out.
    spare: Mutex<Vec<Cache>>,
}

/// An automaton, and the states that have been reached in it.
pub struct Walker {
    automaton: Arc<Automaton>,
    /// It is taken only to be given back.
    cache: Option<Cache>,
}

impl Automaton {
    /// `regex` has been [translated](super::translate).
    pub fn new(regex: &str) -> Result<Arc<Self>, String> {
        // Without a needless prefix the automaton dies at the first mismatch.
        let is_anchored = regex_syntax::parse(regex).is_ok_and(|it| super::anchors(&it).0);
        let before = if is_anchored { "" } else { "(?s:.)*" };
        let config = DFA::config().match_kind(MatchKind::All);
        let dfa = (DFA::builder().configure(config.skip_cache_capacity_check(true)))
            .build(&format!("{before}(?:{regex})(?s:.)*"))
            .map_err(|why| why.to_string())?;
        Ok(Arc::new(Self {
            dfa,
            spare: Mutex::default(),
        }))
    }

    /// Bytes of one class lead from any state to the same one.
    pub fn class(&self, byte: u8) -> u8 {
        self.dfa.byte_classes().get(byte)
    }

    pub fn walker(self: &Arc<Self>) -> Walker {
        let spare = self
            .spare
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        Walker {
            cache: Some(spare.unwrap_or_else(|| self.dfa.create_cache())),
            automaton: Arc::clone(self),
        }
    }
}

impl Walker {
    #[inline]
    fn parts(&mut self) -> (&DFA, &mut Cache) {
        (
            &self.automaton.dfa,
            self.cache.as_mut().expect("a walker has its cache"),
        )
    }

    pub fn start(&mut self) -> State {
        let (dfa, cache) = self.parts();
        let config = start::Config::new().anchored(Anchored::Yes);
        dfa.start_state(cache, &config).expect(NEVER_GIVES_UP)
    }

    #[inline]
    pub fn feed(&mut self, state: State, text: &[u8]) -> State {
        let (dfa, cache) = self.parts();
        text.iter().fold(state, |state, &byte| {
            dfa.next_state(cache, state, byte).expect(NEVER_GIVES_UP)
        })
    }

    pub fn accepts(&mut self, state: State) -> bool {
        let (dfa, cache) = self.parts();
        dfa.next_eoi_state(cache, state)
            .expect(NEVER_GIVES_UP)
            .is_match()
    }

    /// When this changes, the cache has run full, and only the state that was just given is still good.
    pub fn era(&self) -> usize {
        self.cache.as_ref().map_or(0, Cache::clear_count)
    }
}

impl Drop for Walker {
    fn drop(&mut self) {
        let mut spare = self
            .automaton
            .spare
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        spare.extend(self.cache.take());
    }
}
