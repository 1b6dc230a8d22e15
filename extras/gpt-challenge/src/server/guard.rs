//! The tower layer: runs a policy, and challenges, refuses or passes a request.

use std::fmt;
use std::future::{poll_fn, ready};
use std::sync::Arc;
use std::task::{Context, Poll};

use bytes::Bytes;
use gpt_runtime::{Rejection, Root};
use http::{Method, Request, Response, StatusCode};
use http_body::Body;
use http_body_util::Full;
use jiff::Timestamp;
use tower_layer::Layer;
use tower_service::Service;

use super::policy::Buffered;
use super::record::{self, Pending};
use super::reply::{self, Refusal, Reply};
use super::{Answers, Ask, BoxError, BoxFuture, Issuer, Record, Unavailable, Verdict, Visit};
use super::{incoming, submit};
use crate::crypto;
use crate::wire::Scope;

/// A target is stored with its challenge, so it needs a bound. RFC 9110 asks for 8,000 octets.
const MAX_TARGET: usize = 16 << 10;

type Policy = dyn Fn(Visit) -> BoxFuture<'static, Result<Verdict, Unavailable>> + Send + Sync;
type Check = fn(&[u8]) -> Result<(), Rejection>;

/// A tower layer that puts a policy before a service. [`Issuer::guard`] makes one.
///
/// It buffers each body, since a proof is bound to its digest. It also takes any submission that
/// reaches it, so a guard around a whole application needs no route for those.
#[derive(Clone)]
#[must_use]
pub struct Guard(Arc<Rules>);

#[derive(Clone)]
struct Rules {
    issuer: Issuer,
    policy: Arc<Policy>,
    /// The form of the GPT address behind the guard, if that is what it is.
    act: Option<Check>,
}

/// A service behind a [`Guard`].
#[derive(Clone, Debug)]
pub struct Guarded<S> {
    guard: Guard,
    inner: S,
}

impl Issuer {
    /// A layer that lets a request through only when `policy` allows it.
    ///
    /// The policy runs for every request, whether or not it has a proof; a bad proof counts as
    /// none. If the policy fails, the reply is 503.
    pub fn guard<F, Fut>(&self, policy: F) -> Guard
    where
        F: FnOnce(Visit) -> Fut + Clone + Send + Sync + 'static,
        Fut: Future<Output = Result<Verdict, Unavailable>> + Send + 'static,
    {
        let policy: Arc<Policy> = Arc::new(move |visit| Box::pin(policy.clone()(visit)));
        Guard(Arc::new(Rules {
            issuer: self.clone(),
            policy,
            act: None,
        }))
    }

    /// A layer that asks `questions` once, and then allows the request whatever the answers.
    pub fn require(&self, questions: impl Into<Ask>) -> Guard {
        let ask = Arc::new(questions.into());
        self.guard(move |visit: Visit| {
            let marked = |key, answered| visit.answers.is_marked((key, answered));
            let settled = ask
                .asked
                .iter()
                .all(|one| marked(one.key, true) || marked(one.key, false));
            ready(Ok(if settled {
                Verdict::Allow
            } else {
                Verdict::Ask(Ask::clone(&ask))
            }))
        })
    }
}

impl Guard {
    /// Fits the guard to a GPT address whose form is `T`.
    ///
    /// GET, HEAD and OPTIONS pass unasked, since arrival may require nothing. A body that is too
    /// large or outside the form gets the protocol's bare 204 and no challenge, since no answer
    /// could help it. So the policy sees only acts that the form admits.
    pub fn acts<T: Root>(self) -> Self {
        Self(Arc::new(Rules {
            act: Some(|body| T::check(body)),
            ..Arc::unwrap_or_clone(self.0)
        }))
    }
}

enum Admission {
    Pass {
        request: Request<Full<Bytes>>,
        by_proof: bool,
    },
    Stop(Reply),
}

impl Rules {
    async fn admit<B>(&self, request: Request<B>) -> Result<Admission, Refusal>
    where
        B: Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
    {
        let (parts, body) = request.into_parts();
        if submit::challenge_id(&parts).is_some() {
            return self.issuer.submit(parts, body).await.map(Admission::Stop);
        }
        if self.act.is_some() && parts.method != Method::POST {
            return Ok(match parts.method {
                Method::GET | Method::HEAD | Method::OPTIONS => {
                    let request = Request::from_parts(parts, Full::default());
                    Admission::Pass {
                        request,
                        by_proof: false,
                    }
                }
                _ => Admission::Stop(reply::not_an_act()),
            });
        }

        let settings = self.issuer.settings();
        let body = if body.is_end_stream() {
            Ok(Bytes::new())
        } else {
            // Boxed, to keep the future of a request with no body small.
            Box::pin(incoming::body(
                body,
                settings.max_body,
                settings.read_timeout,
            ))
            .await
        };
        if let Some(check) = self.act {
            let verdict = body.as_ref().ok().map(|body| check(body));
            if !matches!(verdict, Some(Ok(()))) {
                let rule = verdict
                    .and_then(Result::err)
                    .map(|rejection| rejection.rule().name());
                tracing::info!(rule = rule.unwrap_or("unread"), "refused an act");
                return Ok(Admission::Stop(reply::bare(StatusCode::NO_CONTENT)));
            }
        }
        let body = body?;

        let content_digest = crypto::content_digest(&body);
        let scope = Scope {
            method: parts.method.as_str().to_owned(),
            target: [&settings.origin, incoming::path_and_query(&parts)].concat(),
            has_content: content_digest.is_some(),
            content_digest,
            principal: (settings.principal)(&parts),
        };
        let mut answers = None;
        if let Some(proof) = incoming::proof(&parts.headers) {
            let scope = record::scope_hash(&scope);
            answers = settings
                .profile
                .verify(proof, &scope, &settings.store)
                .await?;
        }
        let request = Arc::new(Buffered { parts, body, scope });
        let mut visit = Visit {
            request,
            answers: answers.unwrap_or_default(),
        };

        let stop = match self.decide(&visit).await {
            // A proof whose answers are gone is a bad proof, which counts as none.
            Err(error) if error.is_forgotten() => {
                visit.answers = Answers::default();
                self.decide(&visit).await?
            }
            decided => decided?,
        };
        if let Some(reply) = stop {
            return Ok(Admission::Stop(reply));
        }
        let Buffered {
            mut parts, body, ..
        } = Arc::unwrap_or_clone(visit.request);
        let by_proof = visit.answers.rounds() > 0;
        parts.extensions.insert(visit.answers);
        Ok(Admission::Pass {
            request: Request::from_parts(parts, Full::new(body)),
            by_proof,
        })
    }

    /// The reply that stops the request, or `None` to let it pass.
    async fn decide(&self, visit: &Visit) -> Result<Option<Reply>, Unavailable> {
        Ok(Some(match (self.policy)(visit.clone()).await? {
            Verdict::Allow => return Ok(None),
            Verdict::Refuse => Refusal::forbidden("the request is refused").into_reply(),
            // Boxed, to keep the future of a request that passes small.
            Verdict::Ask(ask) => Box::pin(self.challenge(visit, ask)).await?,
            Verdict::Reply(mut reply) => {
                reply::forbid_caching(reply.headers_mut());
                reply
            }
        }))
    }

    async fn challenge(&self, visit: &Visit, ask: Ask) -> Result<Reply, Unavailable> {
        let settings = self.issuer.settings();
        let Buffered { parts, scope, .. } = &*visit.request;
        if visit.answers.rounds() >= settings.max_rounds {
            return Ok(Refusal::forbidden("no rounds of input are left").into_reply());
        }
        if scope.target.len() > MAX_TARGET {
            return Ok(Refusal::new(StatusCode::URI_TOO_LONG, "the URI is too long").into_reply());
        }

        let id = crypto::random_name("ch_");
        let now = Timestamp::now();
        // Milliseconds are as fine as other languages' parsers reliably go.
        let issued_at = Timestamp::from_millisecond(now.as_millisecond()).unwrap_or(now);
        let pending = Pending {
            issuer: settings.origin.clone(),
            issued_at,
            expires_at: issued_at + settings.challenge_lifetime,
            request_state: crypto::random_name(""),
            scope: scope.clone(),
            round: visit.answers.rounds() + 1,
            asked: ask.asked,
            earlier: visit.answers.outcomes().await?.to_vec(),
        };
        let Some(open) = self.issuer.describe(&id, pending) else {
            return Ok(Refusal::bug("a policy asked another issuer's question").into_reply());
        };
        let requests = &open.challenge.input_requests;
        if (1..requests.len()).any(|n| requests[..n].iter().any(|one| one.id == requests[n].id)) {
            return Ok(Refusal::bug("a policy asked two questions with one id").into_reply());
        }

        let bytes = record::encode(&open.pending);
        settings
            .store
            .put(Record::new(&id, &bytes, settings.challenge_lifetime))
            .await?;
        let provisional = settings.status_430 && incoming::opted_in(&parts.headers);
        Ok(reply::challenge(
            &open.challenge,
            ask.detail.as_deref(),
            provisional,
        ))
    }
}

impl<S> Layer<S> for Guard {
    type Service = Guarded<S>;

    fn layer(&self, inner: S) -> Guarded<S> {
        Guarded {
            guard: self.clone(),
            inner,
        }
    }
}

impl<S, B, R> Service<Request<B>> for Guarded<S>
where
    S: Service<Request<Full<Bytes>>, Response = Response<R>, Future: Send> + Clone + Send + 'static,
    B: Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
    R: From<Bytes>,
{
    type Response = Response<R>;
    type Error = S::Error;
    type Future = BoxFuture<'static, Result<Response<R>, S::Error>>;

    /// The inner service is readied only for a request that passes, so that those which are being
    /// challenged take none of its capacity.
    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let Self { guard, mut inner } = self.clone();
        Box::pin(async move {
            let (request, by_proof) = match guard.0.admit(request).await {
                Ok(Admission::Pass { request, by_proof }) => (request, by_proof),
                Ok(Admission::Stop(reply)) => return Ok(reply.map(R::from)),
                Err(refusal) => return Ok(refusal.into_reply().map(R::from)),
            };
            poll_fn(|context| inner.poll_ready(context)).await?;
            let mut response = inner.call(request).await?;
            if by_proof {
                reply::forbid_caching(response.headers_mut());
            }
            Ok(response)
        })
    }
}

impl fmt::Debug for Guard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guard")
            .field("issuer", &self.0.issuer)
            .finish_non_exhaustive()
    }
}
