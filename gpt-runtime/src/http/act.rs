//! What a handler receives, and how it says no.

use std::borrow::Cow;
use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::FutureExt;
use http::Response;
use http::request::Parts;
use serde::Serialize;

use super::refusal::Refusal;
use super::{Address, Body, BoxError, BoxFuture, headers, reply};
use crate::{DecodeOwned, Root};

/// A `POST` whose body the form accepted.
#[derive(Debug)]
#[non_exhaustive]
pub struct Act<T> {
    /// The decoded body.
    pub value: T,
    /// The body, byte for byte as the actor sent it.
    pub body: Bytes,
    /// The `GPT-Actor` header: an unauthenticated note on how the body was made. Record it if you
    /// like, but never let it decide access.
    pub actor: Option<String>,
    /// The request's URI, headers and extensions.
    pub parts: Parts,
    /// The address that took this act, for changing its prompt or messages.
    pub address: Address,
}

/// Why a handler has no reply: it [refuses](Failure::refuse) the act, or it failed.
///
/// Any error converts into a failure, so `?` works in a handler. The error goes to a `tracing`
/// event, and the client gets a bare 500.
#[derive(Debug)]
pub struct Failure(pub(super) Cause);

#[derive(Debug)]
pub(super) enum Cause {
    Refused(Refusal),
    Failed(BoxError),
}

impl Failure {
    /// Refuses an act, with the same 204 as for a body that does not fit the form.
    ///
    /// The reason is logged. The client sees it only under [`Address::explain`].
    pub fn refuse(reason: impl Into<Cow<'static, str>>) -> Self {
        Refusal::Handler(reason.into()).into_failure()
    }
}

impl<E: Into<BoxError>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self(Cause::Failed(error.into()))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Refused(refusal) => refusal.fmt(f),
            Cause::Failed(error) => error.fmt(f),
        }
    }
}

pub(super) type Outcome = Result<Response<Body>, Failure>;

/// A root's decoder joined to the application's handler, with their types erased.
pub(super) type Handler = Arc<dyn Fn(Parts, Bytes, Address) -> BoxFuture<Outcome> + Send + Sync>;

pub(super) fn handler<T, F, Fut, R>(handle: F) -> Handler
where
    T: Root + DecodeOwned + 'static,
    F: FnOnce(Act<T>) -> Fut + Clone + Send + Sync + 'static,
    Fut: Future<Output = Result<R, Failure>> + Send + 'static,
    R: Serialize,
{
    Arc::new(move |parts, body, address| {
        let handle = handle.clone();
        Box::pin(async move {
            // The block ends the value's life before the await, so `T` need not be `Send`.
            let handling = {
                let value = T::decode(&body).map_err(|why| Refusal::Form(why).into_failure())?;
                let actor = headers::actor(&parts.headers);
                handle(Act {
                    value,
                    body,
                    actor,
                    parts,
                    address,
                })
            };
            let consequence = serde_json::to_vec(&handling.await?)?;
            Ok(reply::ok(reply::JSON, consequence.into()))
        })
    })
}

/// Runs the application's code, and turns a panic in it into a failure.
pub(super) async fn contain(work: impl Future<Output = Outcome>) -> Outcome {
    // The panic hook has already reported the message. Nothing of the address's own is half
    // changed by an unwind: its state is swapped whole.
    let outcome = AssertUnwindSafe(work).catch_unwind().await;
    outcome.unwrap_or_else(|_| Err("the handler panicked".into()))
}
