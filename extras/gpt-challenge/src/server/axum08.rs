//! What axum handlers need.

use axum::extract::FromRequestParts;
use axum::response::{IntoResponse, Response};
use http::request::Parts;

use super::reply::Refusal;
use super::{Answers, Unavailable};

/// On a route that has no guard, the reply is 500.
impl<S: Sync> FromRequestParts<S> for Answers {
    type Rejection = Response;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Response> {
        let answers = request.extensions.get().cloned();
        answers.ok_or_else(|| respond(Refusal::bug("a handler takes `Answers`, but has no guard")))
    }
}

impl IntoResponse for Unavailable {
    fn into_response(self) -> Response {
        respond(self.into())
    }
}

fn respond(refusal: Refusal) -> Response {
    refusal.into_reply().map(Into::into)
}
