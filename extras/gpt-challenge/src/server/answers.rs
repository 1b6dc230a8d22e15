//! The answers that a proof stands for.

use std::fmt;
use std::sync::Arc;

use sha2::{Digest, Sha256};
use tokio::sync::OnceCell;

use super::error::Forgotten;
use super::question::Key;
use super::record::{self, Decision, Hash, Outcome};
use super::store::DynStore;
use super::{Descriptor, Question, Unavailable};
use crate::wire::InputData;

/// What the client has answered for this very request, in all rounds so far.
///
/// A policy finds it in its [`Visit`](super::Visit), and a handler in the request's extensions.
/// With axum it is an extractor too.
#[derive(Clone, Default)]
pub struct Answers(Option<Arc<Proven>>);

/// One accepted answer. Its value is within its form, but still a stranger's text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer<T> {
    /// What the client said.
    pub value: T,
    /// What stands behind it. For a declaration or a task, only the client's word.
    pub descriptor: Descriptor,
    /// The material that a task was given, against which to check its output.
    pub input: Option<InputData>,
}

/// A question that was asked, and whether it was answered rather than declined.
pub(super) type Mark = (Key, bool);

struct Proven {
    round: u32,
    marks: Vec<Mark>,
    outcomes: OnceCell<Vec<Outcome>>,
    /// Where the outcomes are, if they were not at hand.
    stored: Option<Stored>,
}

pub(super) struct Stored {
    pub(super) store: Arc<dyn DynStore>,
    pub(super) id: [u8; 16],
    pub(super) digest: Hash,
}

impl Answers {
    /// Whether `question` has an accepted answer. This never needs the store.
    pub fn has<T>(&self, question: Question<T>) -> bool {
        self.is_marked((question.key, true))
    }

    /// Whether `question` was optional, and the client declined it or left it out. This never
    /// needs the store.
    pub fn declined<T>(&self, question: Question<T>) -> bool {
        self.is_marked((question.key, false))
    }

    /// How many rounds the client has completed: 0 if it brought no valid proof.
    pub fn rounds(&self) -> u32 {
        self.0.as_ref().map_or(0, |proven| proven.round)
    }

    /// The answer to `question`, if it has one.
    ///
    /// # Errors
    ///
    /// Only with [signed proofs](super::IssuerBuilder::signed_proofs), which hold no values: the
    /// first call for a request reads the store, and fails if that is down or has dropped them.
    /// When a policy passes on the second of these errors, the client is simply asked again.
    pub async fn get<T>(&self, question: Question<T>) -> Result<Option<Answer<T>>, Unavailable> {
        if !self.has(question) {
            return Ok(None);
        }
        let outcomes = self.outcomes().await?;
        let answer = outcomes
            .iter()
            .find(|outcome| outcome.asked.key == question.key);
        let answer = answer.and_then(|Outcome { asked, accepted }| {
            let accepted = accepted.as_ref()?;
            Some(Answer {
                value: (question.decode)(&accepted.json)?,
                descriptor: accepted.descriptor.clone(),
                input: asked.input.clone(),
            })
        });
        answer.map(Some).ok_or_else(|| Unavailable::new(Forgotten))
    }

    pub(super) fn loaded(decision: Decision) -> Self {
        Self(Some(Arc::new(Proven {
            round: decision.round,
            marks: marks(&decision.outcomes).collect(),
            outcomes: decision.outcomes.into(),
            stored: None,
        })))
    }

    pub(super) fn deferred(round: u32, marks: Vec<Mark>, stored: Stored) -> Self {
        Self(Some(Arc::new(Proven {
            round,
            marks,
            outcomes: OnceCell::new(),
            stored: Some(stored),
        })))
    }

    pub(super) fn is_marked(&self, mark: Mark) -> bool {
        self.0
            .as_ref()
            .is_some_and(|proven| proven.marks.contains(&mark))
    }

    pub(super) async fn outcomes(&self) -> Result<&[Outcome], Unavailable> {
        let Some(proven) = &self.0 else {
            return Ok(&[]);
        };
        let load = async || {
            let stored = proven
                .stored
                .as_ref()
                .ok_or_else(|| Unavailable::new(Forgotten))?;
            let bytes = stored
                .store
                .get_decision(&super::proof::store_id(&stored.id))
                .await?;
            bytes
                .filter(|bytes| Sha256::digest(bytes)[..] == stored.digest)
                .and_then(|bytes| record::decode::<Decision>(&bytes))
                .map(|decision| decision.outcomes)
                .ok_or_else(|| Unavailable::new(Forgotten))
        };
        Ok(proven.outcomes.get_or_try_init(load).await?)
    }
}

pub(super) fn marks(outcomes: &[Outcome]) -> impl Iterator<Item = Mark> {
    outcomes
        .iter()
        .map(|outcome| (outcome.asked.key, outcome.accepted.is_some()))
}

// Values stay out of logs.
impl fmt::Debug for Answers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Answers")
            .field("rounds", &self.rounds())
            .finish_non_exhaustive()
    }
}
