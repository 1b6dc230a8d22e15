//! The address: its settings, and the route that each request takes through it.

use std::convert::Infallible;
use std::future::ready;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;
use std::{fmt, io};

use bytes::Bytes;
use http::header::{ALLOW, VARY};
use http::request::Parts;
use http::{HeaderValue, Method, Request, Response, StatusCode};
use serde::Serialize;
use tokio::net::ToSocketAddrs;
use tower_service::Service;

use super::act::{self, Cause, Handler, Outcome};
use super::arrival::Arrival;
use super::intake::{Budget, Intake};
use super::page::{self, Renderer};
use super::refusal::Refusal;
use super::{
    Act, Body, BoxError, BoxFuture, Failure, Message, Page, Server, headers, largest, reply,
};
use crate::{DecodeOwned, Rejection, Root};

/// The most that [`Address::max_body`] is by default.
const BODY_CAP: usize = 64 << 20;

/// One URI that publishes a form and accepts only the bodies that satisfy it.
///
/// | Request | Reply |
/// | --- | --- |
/// | `GET`, `HEAD` | 200 with the prompt `p`, the messages `m` and the form `s`; 304 if the `ETag` still holds |
/// | `GET` with `Accept: text/html` | The [page](Self::page), if there is one |
/// | `POST`, accepted | 200 with what the handler returned, as JSON |
/// | `POST`, refused | 204, the same for every reason |
/// | `POST` with a stale [`GPT-Form`](super::GPT_FORM) or `If-Match` | 412 |
/// | `POST` whose handler fails or panics | 500, with no body |
/// | `POST` while large bodies fill [`max_in_flight`](Self::max_in_flight) | 503 |
/// | Any other method | 405 |
///
/// An `Address` is a cheap handle: its clones share one prompt and one list of messages. It does
/// not look at the request's path.
#[derive(Clone)]
pub struct Address(Arc<Inner>);

#[derive(Clone)]
struct Inner {
    arrival: Arc<Arrival>,
    handler: Handler,
    page: Option<Renderer>,
    max_body: usize,
    budget: Budget,
    read_timeout: Duration,
    allow_cross_site: bool,
    explain: bool,
}

impl Address {
    /// The least that [`max_body`](Self::max_body) is by default: 1 MiB.
    pub const DEFAULT_MAX_BODY: usize = 1 << 20;

    /// Makes an address whose form and check both come from `T`, the type in the handler's [`Act`].
    ///
    /// The prompt tells an actor what the address is for. The handler runs once for each accepted
    /// body, and returns the consequence as anything that serializes to JSON. It is cloned for
    /// each act, so it may be an `async move` closure that owns a pool or an `Arc`.
    pub fn new<T, F, Fut, R>(prompt: impl Into<String>, handler: F) -> Self
    where
        T: Root + DecodeOwned + 'static,
        F: FnOnce(Act<T>) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Result<R, Failure>> + Send + 'static,
        R: Serialize,
    {
        Self::with(T::SCHEMA, prompt.into(), act::handler(handler))
    }

    /// For gpt-tools, whose handler judges the body itself, once it knows the caller.
    #[doc(hidden)]
    pub fn __judged_by<F, Fut, R>(form: &'static str, prompt: &str, handler: F) -> Self
    where
        F: FnOnce(Parts, Bytes) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Result<Result<R, Rejection>, Failure>> + Send + 'static,
        R: Serialize,
    {
        let handler: Handler = Arc::new(move |parts, body, _| {
            let judging = handler.clone()(parts, body);
            Box::pin(async move {
                let consequence = judging
                    .await?
                    .map_err(|why| Refusal::Form(why).into_failure())?;
                Ok(reply::ok(
                    reply::JSON,
                    serde_json::to_vec(&consequence)?.into(),
                ))
            })
        });
        Self::with(form, prompt.to_owned(), handler)
    }

    fn with(form: &'static str, prompt: String, handler: Handler) -> Self {
        Self(Arc::new(Inner {
            arrival: Arc::new(Arrival::new(form, prompt)),
            handler,
            page: page::fallback(),
            max_body: Self::DEFAULT_MAX_BODY.max(largest::body(form).min(BODY_CAP)),
            budget: Budget::new(256 << 20),
            read_timeout: Duration::from_secs(10),
            allow_cross_site: false,
            explain: false,
        }))
    }

    /// Refuses a body of more than this many bytes, counted as they arrive.
    ///
    /// The default takes every compact body that the form admits, but is at least 1 MiB and at most 64 MiB.
    #[must_use]
    pub fn max_body(mut self, bytes: usize) -> Self {
        self.settings().max_body = bytes;
        self
    }

    /// Answers 503 to a body that would take those being read and handled past this many bytes. The default is 256 MiB.
    ///
    /// The first 64 KiB of each body are not counted, and a body that is alone is never turned away.
    #[must_use]
    pub fn max_in_flight(mut self, bytes: usize) -> Self {
        self.settings().budget = Budget::new(bytes);
        self
    }

    /// Refuses a body that has not arrived in full after this long. The default is 10 seconds.
    #[must_use]
    pub fn read_timeout(mut self, time: Duration) -> Self {
        self.settings().read_timeout = time;
        self
    }

    /// Takes acts that a browser marks `Sec-Fetch-Site: cross-site`.
    ///
    /// They are refused by default, since any web page can make its visitors post to an address.
    #[must_use]
    pub fn allow_cross_site(mut self, allow: bool) -> Self {
        self.settings().allow_cross_site = allow;
        self
    }

    /// Answers a refusal with 422 and its reason as `application/problem+json`, in place of 204.
    ///
    /// This is for development: the protocol asks that a refusal reveal nothing.
    #[must_use]
    pub fn explain(mut self, explain: bool) -> Self {
        self.settings().explain = explain;
        self
    }

    /// Renders a page for each `GET` whose `Accept` header names `text/html`, with no less weight than JSON.
    ///
    /// If `render` returns a failure of either kind, or panics, the reply is a bare 500.
    #[must_use]
    pub fn page<F, Fut>(mut self, render: F) -> Self
    where
        F: FnOnce(Parts) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Result<Page, Failure>> + Send + 'static,
    {
        self.settings().page = Some(page::renderer(render));
        self
    }

    /// The form that this address publishes and enforces.
    pub fn form(&self) -> &'static str {
        self.0.arrival.form()
    }

    /// Replaces the prompt, `p`, for every later arrival.
    pub fn set_prompt(&self, prompt: impl Into<String>) {
        let prompt = prompt.into();
        self.0.arrival.edit(|context| context.prompt = prompt);
    }

    /// Replaces the messages, `m`, for every later arrival. The oldest comes first.
    pub fn set_messages(&self, messages: impl IntoIterator<Item = Message>) {
        let messages = messages.into_iter().collect();
        self.0.arrival.edit(|context| context.messages = messages);
    }

    /// Appends a message to `m` and drops all but the latest `keep`, in one step.
    pub fn push_message(&self, message: Message, keep: usize) {
        self.0.arrival.edit(|context| {
            context.messages.push(message);
            let excess = context.messages.len().saturating_sub(keep);
            context.messages.drain(..excess);
        });
    }

    /// Serves this address, at every path, until Ctrl-C or `SIGTERM`. [`Server`] has the settings.
    ///
    /// # Errors
    ///
    /// If the socket cannot be bound, or the signals cannot be watched.
    pub async fn serve(self, listen: impl ToSocketAddrs) -> io::Result<()> {
        let server = Server::bind(listen).await?;
        server.serve(self).await
    }

    fn settings(&mut self) -> &mut Inner {
        Arc::make_mut(&mut self.0)
    }

    fn arrive(&self, parts: Parts) -> BoxFuture<Result<Response<Body>, Infallible>> {
        let head = parts.method == Method::HEAD;
        let varies = self.0.page.is_some();
        let finish = move |mut response: Response<Body>| {
            if varies {
                let accept = HeaderValue::from_static("Accept");
                response.headers_mut().insert(VARY, accept);
            }
            Ok(if head {
                reply::head(response)
            } else {
                response
            })
        };
        match &self.0.page {
            Some(render) if headers::prefers_html(&parts.headers) => {
                if headers::expects_another(&parts.headers, None) {
                    return Box::pin(ready(finish(reply::bare(StatusCode::PRECONDITION_FAILED))));
                }
                let page = act::contain(render(parts));
                Box::pin(
                    async move { finish(page.await.unwrap_or_else(|why| reply::failed(&why))) },
                )
            }
            _ => Box::pin(ready(finish(self.0.arrival.reply(&parts.headers)))),
        }
    }

    async fn act<B>(&self, parts: Parts, body: B) -> Outcome
    where
        B: http_body::Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
    {
        let inner = &*self.0;
        let body = Intake::new(body, inner.read_timeout);
        if !inner.allow_cross_site && headers::is_cross_site(&parts.headers) {
            body.discard();
            return Err(Refusal::CrossSite.into_failure());
        }
        if let Some(stale) = inner.arrival.reply_if_stale(&parts.headers) {
            body.discard();
            return Ok(stale);
        }
        let mut share = inner.budget.share();
        let body = body.read(inner.max_body, &mut share).await;
        let body = body.map_err(Refusal::into_failure)?;
        // As late as can be, since the arrival may change while the body comes.
        if let Some(unmet) = inner.arrival.reply_if_unmet(&parts.headers) {
            return Ok(unmet);
        }
        act::contain((inner.handler)(parts, body, self.clone())).await
    }
}

impl<B> Service<Request<B>> for Address
where
    B: http_body::Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
{
    type Response = Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Result<Response<Body>, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let (parts, body) = request.into_parts();
        match parts.method {
            Method::GET | Method::HEAD => self.arrive(parts),
            Method::POST => {
                let address = self.clone();
                Box::pin(async move {
                    Ok(match address.act(parts, body).await {
                        Ok(response) => response,
                        Err(Failure(Cause::Refused(why))) => why.reply(address.0.explain),
                        Err(failure) => reply::failed(&failure),
                    })
                })
            }
            _ => {
                let mut response = reply::bare(StatusCode::METHOD_NOT_ALLOWED);
                let allowed = HeaderValue::from_static("GET, HEAD, POST");
                response.headers_mut().insert(ALLOW, allowed);
                Box::pin(ready(Ok(response)))
            }
        }
    }
}

impl fmt::Debug for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Address")
            .field("max_body", &self.0.max_body)
            .field("read_timeout", &self.0.read_timeout)
            .field("allow_cross_site", &self.0.allow_cross_site)
            .field("explain", &self.0.explain)
            .finish_non_exhaustive()
    }
}
