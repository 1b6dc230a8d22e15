//! Each reason to refuse an act, and who gets to hear it.

use std::borrow::Cow;
use std::fmt;
use std::time::Duration;

use http::header::RETRY_AFTER;
use http::{Response, StatusCode};
use serde_json::json;

use super::act::Cause;
use super::{Body, BoxError, Failure, reply};
use crate::Rejection;

#[derive(Debug)]
pub(super) enum Refusal {
    CrossSite,
    TooLarge(usize),
    TooSlow(Duration),
    /// No fault of the body's.
    Busy,
    Broken(BoxError),
    Form(Rejection),
    Handler(Cow<'static, str>),
}

impl Refusal {
    pub(super) fn into_failure(self) -> Failure {
        Failure(Cause::Refused(self))
    }

    pub(super) fn reply(&self, explain: bool) -> Response<Body> {
        self.log();
        if let Self::Busy = self {
            let mut response = reply::bare(StatusCode::SERVICE_UNAVAILABLE);
            response.headers_mut().insert(RETRY_AFTER, 1.into());
            response
        } else if explain {
            self.problem(StatusCode::UNPROCESSABLE_ENTITY)
        } else {
            reply::bare(StatusCode::NO_CONTENT)
        }
    }

    /// An RFC 9457 problem document.
    pub(super) fn problem(&self, status: StatusCode) -> Response<Body> {
        let mut problem = json!({
            "title": status.canonical_reason(),
            "status": status.as_u16(),
            "detail": self.to_string(),
            "rule": self.name(),
        });
        if let Self::Form(rejection) = self {
            problem["offset"] = rejection.offset().into();
            problem["pointer"] = rejection.pointer().into();
        }
        let mut response = reply::ok(reply::PROBLEM, problem.to_string().into());
        *response.status_mut() = status;
        response
    }

    fn log(&self) {
        let reason = self.name();
        match self {
            // A rejection's message and pointer can quote names from the body.
            Self::Form(why) => tracing::info!(reason, offset = why.offset(), "refused an act"),
            // The form may admit these, so whoever runs the address should know.
            Self::TooLarge(_) | Self::Busy => {
                tracing::warn!(reason, detail = self.to_string(), "refused an act")
            }
            _ => tracing::info!(reason, detail = self.to_string(), "refused an act"),
        }
    }

    fn name(&self) -> &'static str {
        match self {
            Self::CrossSite => "cross_site",
            Self::TooLarge(_) => "body_too_large",
            Self::TooSlow(_) => "body_too_slow",
            Self::Busy => "busy",
            Self::Broken(_) => "body_unreadable",
            Self::Form(rejection) => rejection.rule().name(),
            Self::Handler(_) => "handler",
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::CrossSite => f.write_str("a browser sent this from another site's page"),
            Self::TooLarge(limit) => write!(f, "the body is over the limit of {limit} bytes"),
            Self::TooSlow(time) => write!(f, "the body did not arrive within {time:?}"),
            Self::Busy => f.write_str("the bodies in flight are at their limit"),
            Self::Broken(error) => write!(f, "the body could not be read: {error}"),
            Self::Form(rejection) => rejection.fmt(f),
            Self::Handler(reason) => f.write_str(reason),
        }
    }
}
