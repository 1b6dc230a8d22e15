//! Every reply that this crate writes itself.

use std::borrow::Cow;

use bytes::Bytes;
use http::header::{ALLOW, CACHE_CONTROL, CONTENT_TYPE, LINK, RETRY_AFTER, VARY};
use http::{HeaderMap, HeaderName, HeaderValue, StatusCode};
use serde::Serialize;

use super::{Unavailable, record};
use crate::wire::{AnswerError, CHALLENGE_ID, Challenge, INPUT_PROOF, PROBLEM_TYPE};

pub(super) type Reply = http::Response<Bytes>;

/// A problem document (RFC 9457).
#[derive(Default, Serialize)]
struct Problem<'a> {
    r#type: &'a str,
    title: &'a str,
    status: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    instance: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    challenge: Option<&'a Challenge>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    errors: &'a [AnswerError],
}

/// A final answer: a problem document with no challenge.
pub(super) struct Refusal {
    status: StatusCode,
    detail: Cow<'static, str>,
    errors: Vec<AnswerError>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, detail: impl Into<Cow<'static, str>>) -> Self {
        Self {
            status,
            detail: detail.into(),
            errors: Vec::new(),
        }
    }

    pub(super) fn forbidden(detail: impl Into<Cow<'static, str>>) -> Self {
        Self::new(StatusCode::FORBIDDEN, detail)
    }

    pub(super) fn rejected(errors: Vec<AnswerError>) -> Self {
        Self {
            errors,
            ..Self::new(
                StatusCode::UNPROCESSABLE_ENTITY,
                "an answer breaks its schema",
            )
        }
    }

    /// A mistake in the application, which its log describes.
    pub(super) fn bug(mistake: &str) -> Self {
        tracing::error!("{mistake}");
        Self::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the server is misconfigured",
        )
    }

    pub(super) fn into_reply(self) -> Reply {
        let (fragment, title) = match self.status {
            StatusCode::UNPROCESSABLE_ENTITY => ("#rejected", "Unprocessable Content"),
            status => ("#error", status.canonical_reason().unwrap_or_default()),
        };
        let mut reply = problem(&Problem {
            r#type: &format!("{PROBLEM_TYPE}{fragment}"),
            title,
            status: self.status.as_u16(),
            detail: Some(&self.detail),
            errors: &self.errors,
            ..Problem::default()
        });
        match self.status {
            StatusCode::METHOD_NOT_ALLOWED => set(&mut reply, ALLOW, "POST"),
            StatusCode::TOO_MANY_REQUESTS | StatusCode::SERVICE_UNAVAILABLE => {
                set(&mut reply, RETRY_AFTER, "1");
            }
            _ => {}
        }
        reply
    }
}

impl From<Unavailable> for Refusal {
    fn from(cause: Unavailable) -> Self {
        tracing::error!(%cause, "no decision can be made");
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "no decision can be made now; try again",
        )
    }
}

pub(super) fn challenge(challenge: &Challenge, detail: Option<&str>, provisional: bool) -> Reply {
    let mut reply = problem(&Problem {
        r#type: PROBLEM_TYPE,
        title: "Input Required",
        status: if provisional { 430 } else { 403 },
        detail,
        instance: Some(&challenge.scope.target),
        challenge: Some(challenge),
        errors: &[],
    });
    let target = &challenge.submission.target;
    set(&mut reply, VARY, "Accept-Input-Required");
    set(&mut reply, CHALLENGE_ID, &challenge.id);
    set(
        &mut reply,
        LINK,
        &format!(r#"<{target}>; rel="https://crap.blah.dev/rels/submit-input""#),
    );
    reply
}

pub(super) fn proof(proof: &str) -> Reply {
    let mut reply = bare(StatusCode::NO_CONTENT);
    set(&mut reply, INPUT_PROOF, proof);
    forbid_caching(reply.headers_mut());
    reply
}

/// What a GPT address says to a method that it does not have.
pub(super) fn not_an_act() -> Reply {
    let mut reply = bare(StatusCode::METHOD_NOT_ALLOWED);
    set(&mut reply, ALLOW, "GET, HEAD, POST");
    reply
}

pub(super) fn bare(status: StatusCode) -> Reply {
    let mut reply = Reply::default();
    *reply.status_mut() = status;
    reply
}

pub(super) fn forbid_caching(headers: &mut HeaderMap) {
    headers.insert(
        CACHE_CONTROL,
        const { HeaderValue::from_static("no-store") },
    );
}

fn problem(problem: &Problem<'_>) -> Reply {
    let mut reply = bare(StatusCode::from_u16(problem.status).expect("a status has three digits"));
    *reply.body_mut() = record::to_json(problem).into();
    set(&mut reply, CONTENT_TYPE, "application/problem+json");
    forbid_caching(reply.headers_mut());
    reply
}

fn set(reply: &mut Reply, name: HeaderName, value: &str) {
    let value = HeaderValue::from_str(value).expect("ids, proofs and origins are plain ASCII");
    reply.headers_mut().insert(name, value);
}
