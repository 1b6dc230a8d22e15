//! The caller's policy, and the client's settings.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::policy::{Handler, Policy};
use super::{Client, Error, Prompt};
use crate::wire::{Challenge, Kind, Receipt};

/// Says what a [`Client`] may answer. A handler declines by returning `None`.
#[must_use]
pub struct ClientBuilder {
    http: reqwest::ClientBuilder,
    policy: Policy,
    max_rounds: u32,
}

impl Client {
    /// Starts a client that declines everything.
    pub fn builder() -> ClientBuilder {
        ClientBuilder {
            http: reqwest::Client::builder(),
            policy: Policy::default(),
            max_rounds: 3,
        }
    }
}

impl ClientBuilder {
    /// Sets up the HTTP client: timeouts, TLS, default headers. Its redirect policy is replaced,
    /// since answers must never follow a redirect.
    pub fn http(mut self, http: reqwest::ClientBuilder) -> Self {
        self.http = http;
        self
    }

    /// Sees each sound challenge before anything is answered, and walks away from it by returning
    /// `false`. This is the place to say which issuers may have answers at all.
    pub fn review(mut self, review: impl Fn(&Challenge) -> bool + Send + Sync + 'static) -> Self {
        self.policy.review = Some(Box::new(review));
        self
    }

    /// Has `value` ready for any input request named `id`, of any kind, from any issuer that
    /// passes [`review`](Self::review). It takes precedence over the handlers, and as it costs no
    /// work it needs no task budget. It is checked like any other answer.
    pub fn answer(mut self, id: impl Into<String>, value: impl Into<Value>) -> Self {
        self.policy.ready.insert(id.into(), value.into());
        self
    }

    /// Answers declarations with `handler`.
    pub fn declarations<F, Fut>(mut self, handler: F) -> Self
    where
        F: FnOnce(Prompt) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Option<Value>> + Send + 'static,
    {
        self.policy
            .handlers
            .insert(Kind::Declaration, boxed(handler, |value| value));
        self
    }

    /// Answers requests for evidence with `handler`. If one has a `url`, show that to the actor
    /// without fetching it.
    pub fn evidence<F, Fut>(mut self, handler: F) -> Self
    where
        F: FnOnce(Prompt) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Option<Receipt>> + Send + 'static,
    {
        self.policy
            .handlers
            .insert(Kind::Evidence, boxed(handler, receipt));
        self
    }

    /// Raises approvals with `handler`, which must put them to a person or a body, never to a
    /// model. No other handler ever sees one.
    pub fn approvals<F, Fut>(mut self, handler: F) -> Self
    where
        F: FnOnce(Prompt) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Option<Receipt>> + Send + 'static,
    {
        self.policy
            .handlers
            .insert(Kind::Approval, boxed(handler, receipt));
        self
    }

    /// Does the tasks whose type is `uri` with `handler`, within the
    /// [`task_budget`](Self::task_budget). Its future is dropped at the task's time limit.
    pub fn task<F, Fut>(mut self, uri: impl Into<String>, handler: F) -> Self
    where
        F: FnOnce(Prompt) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Option<Value>> + Send + 'static,
    {
        self.policy
            .tasks
            .insert(uri.into(), boxed(handler, |value| value));
        self
    }

    /// Sets how long the tasks of one challenge may take together. If their limits add up to
    /// more, all are declined. The default is zero.
    pub fn task_budget(mut self, budget: Duration) -> Self {
        self.policy.task_budget = budget;
        self
    }

    /// Declines to give any answer that contains `secret`. The credentials and cookies among a
    /// request's own headers are kept back without being named here.
    pub fn never_disclose(mut self, secret: impl Into<String>) -> Self {
        self.policy
            .secrets
            .extend(Some(secret.into()).filter(|secret| !secret.is_empty()));
        self
    }

    /// Sets how many challenges of one request are answered, whatever the server says: 3 by
    /// default.
    pub fn max_rounds(mut self, rounds: u32) -> Self {
        self.max_rounds = rounds;
        self
    }

    /// Makes the client.
    ///
    /// # Errors
    ///
    /// [`Error::Http`], if reqwest cannot build its client.
    pub fn build(self) -> Result<Client, Error> {
        let http = self
            .http
            .redirect(reqwest::redirect::Policy::none())
            .build()?;
        Ok(Client {
            http,
            policy: Arc::new(self.policy),
            max_rounds: self.max_rounds,
        })
    }
}

fn boxed<F, Fut, T: 'static>(handler: F, to_json: fn(T) -> Value) -> Handler
where
    F: FnOnce(Prompt) -> Fut + Clone + Send + Sync + 'static,
    Fut: Future<Output = Option<T>> + Send + 'static,
{
    Box::new(move |prompt| {
        let answer = handler.clone()(prompt);
        Box::pin(async move { answer.await.map(to_json) })
    })
}

fn receipt(receipt: Receipt) -> Value {
    json!(receipt)
}

impl fmt::Debug for ClientBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ClientBuilder")
            .field("max_rounds", &self.max_rounds)
            .finish_non_exhaustive()
    }
}
