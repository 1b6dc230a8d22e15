//! What a policy sees, and what it can say.

use std::sync::Arc;

use bytes::Bytes;
use http::request::Parts;

use super::record::Asked;
use super::{Answers, Question};
use crate::wire::{InputData, Scope};

/// A request that awaits a policy's [`Verdict`].
#[derive(Clone, Debug)]
pub struct Visit {
    pub(super) request: Arc<Buffered>,
    pub(super) answers: Answers,
}

#[derive(Clone, Debug)]
pub(super) struct Buffered {
    pub(super) parts: Parts,
    pub(super) body: Bytes,
    pub(super) scope: Scope,
}

impl Visit {
    /// The request's method, URI, headers and extensions. A proof is not bound to headers.
    pub fn request(&self) -> &Parts {
        &self.request.parts
    }

    /// The request's whole body.
    pub fn body(&self) -> &[u8] {
        &self.request.body
    }

    /// Who sent it, as [`IssuerBuilder::principal`](super::IssuerBuilder::principal) says.
    pub fn principal(&self) -> Option<&str> {
        self.request.scope.principal.as_deref()
    }

    /// The answers so far: none, unless the request has a valid proof.
    pub fn answers(&self) -> &Answers {
        &self.answers
    }
}

/// A policy's word on one request.
#[derive(Debug)]
#[non_exhaustive]
pub enum Verdict {
    /// Pass it to the handler.
    Allow,
    /// A final 403. Say this as soon as no answer could change the result.
    Refuse,
    /// Challenge it, or refuse it if the rounds are used up.
    Ask(Ask),
    /// Send this instead, where another status fits: 401, 402, 409, 422, 429.
    Reply(http::Response<Bytes>),
}

impl Verdict {
    /// Asks one question, or several joined with [`Question::and`].
    pub fn ask(questions: impl Into<Ask>) -> Self {
        Self::Ask(questions.into())
    }
}

/// The questions of one challenge: at least one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Ask {
    pub(super) asked: Vec<Asked>,
    pub(super) detail: Option<String>,
}

impl Ask {
    /// Adds more questions. One that is already there is not asked twice.
    pub fn and(mut self, more: impl Into<Ask>) -> Self {
        let more = more.into();
        for new in more.asked {
            if self.asked.iter().all(|asked| asked.key != new.key) {
                self.asked.push(new);
            }
        }
        self.detail = self.detail.or(more.detail);
        self
    }

    /// Sets the problem document's `detail`, a sentence for people.
    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = Some(detail.into());
        self
    }
}

impl<T> From<Question<T>> for Ask {
    fn from(question: Question<T>) -> Self {
        Self {
            asked: vec![Asked {
                key: question.key,
                input: None,
            }],
            detail: None,
        }
    }
}

impl<T> Question<T> {
    /// This question and others, in one challenge.
    pub fn and(self, more: impl Into<Ask>) -> Ask {
        Ask::from(self).and(more)
    }

    /// This task, with the material to work on. It comes back as
    /// [`Answer::input`](super::Answer::input).
    pub fn with_input(self, input: InputData) -> Ask {
        Ask {
            asked: vec![Asked {
                key: self.key,
                input: Some(input),
            }],
            detail: None,
        }
    }
}
