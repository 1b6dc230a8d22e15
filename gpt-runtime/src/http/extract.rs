//! Strict decoding for ordinary axum routes.

use std::fmt;

use axum_core::extract::{FromRequest, Request};
use axum_core::response::{IntoResponse, Response};
use bytes::Bytes;
use http::header::CONTENT_TYPE;
use http::{HeaderMap, StatusCode};

use super::headers;
use super::refusal::Refusal;
use crate::{DecodeOwned, Rejection, Root};

/// An axum extractor that decodes the body under `T`'s form, where you would use `Json<T>`.
///
/// ```
/// use axum::{Router, routing::post};
/// use gpt_runtime::{Form, http::Strict};
///
/// #[derive(Form)]
/// #[form(root)]
/// struct Name(#[form(len = 1..=40)] String);
///
/// async fn greet(Strict(Name(name)): Strict<Name>) -> String {
///     format!("Hello, {name}!")
/// }
///
/// let app: Router = Router::new().route("/greet", post(greet));
/// ```
///
/// An ordinary route's clients take any 2xx for success, so a [`StrictRejection`] is a 4xx. The
/// body's size is capped by axum's `DefaultBodyLimit`. Any `Content-Type` will do, except that a
/// browser's cross-site request must say `application/json`, which it may only after a CORS
/// preflight.
#[derive(Clone, Copy, Debug)]
pub struct Strict<T>(pub T);

/// Why [`Strict`] gave no value.
///
/// As a response it is `application/problem+json`: 422 for a body that does not fit the form, 413
/// for one that is too large, 400 for one that could not be read, and 403 for a cross-site post.
#[derive(Debug)]
pub struct StrictRejection {
    status: StatusCode,
    refusal: Refusal,
}

impl StrictRejection {
    /// The form's verdict, if the body got as far as the form.
    pub fn rejection(&self) -> Option<&Rejection> {
        match &self.refusal {
            Refusal::Form(rejection) => Some(rejection),
            _ => None,
        }
    }

    fn new(status: StatusCode, refusal: Refusal) -> Self {
        Self { status, refusal }
    }
}

impl<T: Root + DecodeOwned, S: Send + Sync> FromRequest<S> for Strict<T> {
    type Rejection = StrictRejection;

    async fn from_request(request: Request, state: &S) -> Result<Self, StrictRejection> {
        if headers::is_cross_site(request.headers()) && !is_labelled_json(request.headers()) {
            return Err(StrictRejection::new(
                StatusCode::FORBIDDEN,
                Refusal::CrossSite,
            ));
        }
        let body = Bytes::from_request(request, state).await;
        let body =
            body.map_err(|why| StrictRejection::new(why.status(), Refusal::Broken(why.into())))?;
        let status = StatusCode::UNPROCESSABLE_ENTITY;
        let value =
            T::decode(&body).map_err(|why| StrictRejection::new(status, Refusal::Form(why)));
        value.map(Self)
    }
}

fn is_labelled_json(headers: &HeaderMap) -> bool {
    let label = headers
        .get(CONTENT_TYPE)
        .and_then(|label| label.to_str().ok());
    let essence = label.and_then(|label| label.split(';').next());
    essence.is_some_and(|essence| essence.trim().eq_ignore_ascii_case("application/json"))
}

impl IntoResponse for StrictRejection {
    fn into_response(self) -> Response {
        self.refusal.problem(self.status).into_response()
    }
}

impl fmt::Display for StrictRejection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.refusal.fmt(f)
    }
}

impl std::error::Error for StrictRejection {}
