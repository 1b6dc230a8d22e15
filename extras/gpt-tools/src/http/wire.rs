//! Reading a request's body, and writing a reply.

use std::{error::Error, fmt::Display, time::Duration};

use axum::{
    body::{Body, Bytes},
    response::{IntoResponse, Response},
};
use http::{
    HeaderValue, StatusCode,
    header::{CONTENT_TYPE, WWW_AUTHENTICATE},
};
use http_body_util::LengthLimitError;
use serde_json::json;

/// So that a client that stops sending does not hold its connection for ever.
const READ_TIMEOUT: Duration = Duration::from_secs(30);

/// A request that ran no tool, or whose tool broke.
pub(super) struct Refusal {
    pub(super) status: StatusCode,
    pub(super) error: String,
    /// For `WWW-Authenticate`.
    pub(super) challenge: Option<HeaderValue>,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, error: impl Display) -> Self {
        let error = error.to_string();
        Self {
            status,
            error,
            challenge: None,
        }
    }

    pub(super) fn bad_request(error: impl Display) -> Self {
        Self::new(StatusCode::BAD_REQUEST, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let body = json!({"status": self.status.as_u16(), "error": self.error});
        let mut response = json_reply(self.status, body.to_string());
        if let Some(challenge) = self.challenge {
            response.headers_mut().insert(WWW_AUTHENTICATE, challenge);
        }
        response
    }
}

pub(super) fn json_reply(status: StatusCode, json: impl Into<Body>) -> Response {
    let mut response = Response::new(json.into());
    *response.status_mut() = status;
    let label = HeaderValue::from_static("application/json");
    response.headers_mut().insert(CONTENT_TYPE, label);
    response
}

/// The whole body, or `None` as soon as it passes `limit`.
pub(super) async fn read(body: Body, limit: usize) -> Result<Option<Bytes>, Refusal> {
    match tokio::time::timeout(READ_TIMEOUT, axum::body::to_bytes(body, limit)).await {
        Ok(Ok(bytes)) => Ok(Some(bytes)),
        Ok(Err(error)) if error.source().is_some_and(|e| e.is::<LengthLimitError>()) => Ok(None),
        Ok(Err(_)) => Err(Refusal::bad_request("the body was cut off")),
        Err(_) => Err(Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            "the body took too long to arrive",
        )),
    }
}
