//! The responses that an address is made of.

use std::convert::Infallible;
use std::mem;
use std::pin::Pin;
use std::task::{Context, Poll};

use bytes::Bytes;
use http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderValue, Response, StatusCode};
use http_body::{Frame, SizeHint};

use super::Failure;

pub(super) const JSON: HeaderValue = HeaderValue::from_static("application/json");
pub(super) const PROBLEM: HeaderValue = HeaderValue::from_static("application/problem+json");
pub(super) const HTML: HeaderValue = HeaderValue::from_static("text/html; charset=utf-8");
pub(super) const REVALIDATE: HeaderValue = HeaderValue::from_static("no-cache");

/// The body of a reply from an [`Address`](super::Address): bytes that are already in memory.
#[derive(Clone, Debug, Default)]
pub struct Body(Bytes);

impl From<Bytes> for Body {
    fn from(bytes: Bytes) -> Self {
        Self(bytes)
    }
}

impl http_body::Body for Body {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        _: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let bytes = mem::take(&mut self.0);
        Poll::Ready((!bytes.is_empty()).then(|| Ok(Frame::data(bytes))))
    }

    fn is_end_stream(&self) -> bool {
        self.0.is_empty()
    }

    fn size_hint(&self) -> SizeHint {
        SizeHint::with_exact(self.0.len() as u64)
    }
}

pub(super) fn ok(content_type: HeaderValue, body: Bytes) -> Response<Body> {
    let mut response = Response::new(Body(body));
    response.headers_mut().insert(CONTENT_TYPE, content_type);
    response
}

pub(super) fn bare(status: StatusCode) -> Response<Body> {
    let mut response = Response::default();
    *response.status_mut() = status;
    response
}

/// Logs the failure, and tells the client nothing of it.
pub(super) fn failed(failure: &Failure) -> Response<Body> {
    tracing::error!(error = failure.to_string(), "a handler failed");
    bare(StatusCode::INTERNAL_SERVER_ERROR)
}

/// Turns the reply to a `GET` into the reply to a `HEAD`.
pub(super) fn head(mut response: Response<Body>) -> Response<Body> {
    let Body(body) = mem::take(response.body_mut());
    if !body.is_empty() {
        let length = body.len().into();
        response.headers_mut().insert(CONTENT_LENGTH, length);
    }
    response
}
