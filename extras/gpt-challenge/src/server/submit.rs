//! The transaction resource: judges answers, and gives a proof for them.

use std::collections::HashMap;
use std::convert::Infallible;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::request::Parts;
use http::{Method, Request, Response, StatusCode};
use http_body::Body;
use http_body_util::Full;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::value::RawValue;
use subtle::ConstantTimeEq;
use tower_service::Service;

use super::issuer::Open;
use super::question::Validation;
use super::record::{self, Accepted, Decision, Outcome};
use super::reply::{self, Refusal, Reply};
use super::verifier::DynVerifier;
use super::{BoxError, BoxFuture, Claim, Descriptor, Issuer, Record, incoming};
use crate::crypto;
use crate::wire::{self, AnswerError, Challenge, EvidenceClass, InputRequest, Receipt};

/// Where clients post their answers, in the syntax of axum's routes.
pub const SUBMISSION_ROUTE: &str = "/.well-known/input-challenges/{challenge_id}/responses";

/// The tower service for [`SUBMISSION_ROUTE`]. [`Issuer::submissions`] makes one.
#[derive(Clone, Debug)]
pub struct Submissions(Issuer);

#[derive(Deserialize)]
struct Submission {
    challenge_id: String,
    request_state: String,
    response_id: String,
    /// Kept as written, for each form's own validator to judge.
    input_responses: HashMap<String, Box<RawValue>>,
    declined: Option<Vec<String>>,
}

impl Submission {
    fn answer(&self, id: &str) -> Option<&str> {
        let declined = self
            .declined
            .iter()
            .flatten()
            .any(|declined| declined == id);
        self.input_responses
            .get(id)
            .filter(|_| !declined)
            .map(|json| json.get())
    }
}

/// The id in the path, if the request is for the transaction resource.
pub(super) fn challenge_id(request: &Parts) -> Option<&str> {
    let rest = incoming::path_and_query(request).strip_prefix("/.well-known/input-challenges/")?;
    rest.split('?').next()?.strip_suffix("/responses")
}

impl Issuer {
    /// The service that takes answers. Mount it at [`SUBMISSION_ROUTE`], behind the same
    /// authentication as the guarded routes.
    pub fn submissions(&self) -> Submissions {
        Submissions(self.clone())
    }

    // Boxed, so that a guard's future need not have room for it.
    pub(super) fn submit<B>(&self, parts: Parts, body: B) -> BoxFuture<'_, Result<Reply, Refusal>>
    where
        B: Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
    {
        Box::pin(async move {
            let settings = self.settings();
            let id = challenge_id(&parts).ok_or_else(|| {
                Refusal::new(StatusCode::NOT_FOUND, "the path names no challenge")
            })?;
            let principal = (settings.principal)(&parts);
            self.check_head(&parts, principal.as_deref())?;
            let body = incoming::body(body, settings.max_submission, settings.read_timeout).await?;
            let submission: Submission = wire::read(&body).map_err(|fault| {
                Refusal::new(
                    StatusCode::BAD_REQUEST,
                    format!("not a submission: {fault}"),
                )
            })?;
            self.accept(id, principal, &submission).await
        })
    }

    fn check_head(&self, request: &Parts, principal: Option<&str>) -> Result<(), Refusal> {
        let (status, detail) = if request.method != Method::POST {
            (StatusCode::METHOD_NOT_ALLOWED, "answers are posted")
        } else if self
            .rate()
            .is_some_and(|rate| !rate.admits(principal, incoming::peer(request)))
        {
            (StatusCode::TOO_MANY_REQUESTS, "too many submissions")
        } else if !wire::has_media_type(&request.headers, wire::SUBMISSION_MEDIA_TYPE) {
            (
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "a submission is application/crap-response+json",
            )
        } else {
            return Ok(());
        };
        Err(Refusal::new(status, detail))
    }

    async fn accept(
        &self,
        id: &str,
        principal: Option<String>,
        submission: &Submission,
    ) -> Result<Reply, Refusal> {
        // One refusal for all of these, so that a stranger learns nothing of others' challenges.
        let not_open = || {
            Refusal::forbidden(
                "the challenge is unknown, expired or answered, or its request_state or principal \
                 differs",
            )
        };
        if submission.challenge_id != id {
            return Err(Refusal::forbidden(
                "challenge_id differs from the id in the path",
            ));
        }
        let open = self.open(id).await?.ok_or_else(not_open)?;
        let same_state = open
            .pending
            .request_state
            .as_bytes()
            .ct_eq(submission.request_state.as_bytes());
        if !bool::from(same_state) || open.pending.scope.principal != principal {
            return Err(not_open());
        }

        let judged = judge(&open, submission).await?;
        let Open {
            pending, challenge, ..
        } = open;
        let mut outcomes = pending.earlier;
        outcomes.retain(|old| pending.asked.iter().all(|asked| asked.key != old.asked.key));
        let asked = pending.asked.into_iter().zip(judged.iter().cloned());
        outcomes.extend(asked.map(|(asked, accepted)| Outcome { asked, accepted }));

        let settings = self.settings();
        let decision = Decision {
            salt: crypto::random_name(""),
            scope: record::scope_hash(&pending.scope),
            round: pending.round,
            expires_at: Timestamp::now() + settings.proof_lifetime,
            outcomes,
        };
        let bytes = record::encode(&decision);
        let (proof, store_id) = settings.profile.issue(&decision, &bytes);
        let record = Record::new(&store_id, &bytes, settings.proof_lifetime);
        if !settings.store.swap(id, record).await? {
            return Err(not_open());
        }
        for (request, accepted) in challenge.input_requests.iter().zip(&judged) {
            tracing::info!(
                challenge = id,
                response = ?submission.response_id,
                input = request.id,
                descriptor = ?accepted.as_ref().map(|accepted| &accepted.descriptor),
                "accepted a submission",
            );
        }
        Ok(reply::proof(&proof))
    }
}

/// What becomes of each input request. The cheap checks all come before any verifier runs.
async fn judge(open: &Open, submission: &Submission) -> Result<Vec<Option<Accepted>>, Refusal> {
    let requests = &open.challenge.input_requests;
    let mut errors = Vec::new();
    for (request, question) in requests.iter().zip(&open.questions) {
        let id = &request.id;
        match (submission.answer(id), &question.validation) {
            (None, _) if request.required => {
                return Err(Refusal::forbidden(format!("the input {id:?} is required")));
            }
            (Some(json), Validation::Form(check)) => {
                errors.extend(check(json).err().map(|rejection| {
                    let path = gpt_form::pointer::child("", id) + rejection.pointer();
                    AnswerError {
                        path,
                        message: rejection.reason().to_string(),
                    }
                }))
            }
            _ => {}
        }
    }
    if !errors.is_empty() {
        return Err(Refusal::rejected(errors));
    }

    let mut judged = Vec::new();
    for (request, question) in requests.iter().zip(&open.questions) {
        judged.push(
            match (submission.answer(&request.id), &question.validation) {
                (None, _) => None,
                (Some(json), Validation::Form(_)) => Some(Accepted {
                    json: json.to_owned(),
                    descriptor: Descriptor::new(EvidenceClass::SelfAsserted),
                }),
                (Some(json), Validation::Verifier(verifier)) => {
                    Some(verify(&**verifier, &open.challenge, request, json).await?)
                }
            },
        );
    }
    Ok(judged)
}

async fn verify(
    verifier: &dyn DynVerifier,
    challenge: &Challenge,
    request: &InputRequest,
    json: &str,
) -> Result<Accepted, Refusal> {
    let refuse = |why| Refusal::forbidden(format!("the answer to {:?} {why}", request.id));
    let receipt = &wire::read::<Receipt>(json.as_bytes())
        .map_err(|_| refuse("must be an object with the strings proof_type and proof"))?;
    if !request.accepts_proof_type(&receipt.proof_type) {
        return Err(refuse("has a proof_type that is not accepted"));
    }
    let verified = verifier
        .verify_boxed(Claim {
            challenge,
            request,
            receipt,
        })
        .await?;
    let descriptor = verified.ok_or_else(|| refuse("could not be verified"))?;
    if !request
        .accepted_evidence
        .iter()
        .flatten()
        .any(|class| *class == descriptor.class)
    {
        return Err(refuse("is of a class that is not accepted"));
    }
    Ok(Accepted {
        json: json.to_owned(),
        descriptor,
    })
}

impl<B> Service<Request<B>> for Submissions
where
    B: Body<Data: Send, Error: Into<BoxError>> + Send + 'static,
{
    type Response = Response<Full<Bytes>>;
    type Error = Infallible;
    type Future = BoxFuture<'static, Result<Self::Response, Infallible>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<B>) -> Self::Future {
        let issuer = self.0.clone();
        Box::pin(async move {
            let (parts, body) = request.into_parts();
            let reply = issuer.submit(parts, body).await;
            Ok(reply.unwrap_or_else(Refusal::into_reply).map(Full::new))
        })
    }
}
