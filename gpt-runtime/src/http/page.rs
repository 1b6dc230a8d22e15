//! The page that an address shows to people.

use std::sync::Arc;

use bytes::Bytes;
use http::header::{CACHE_CONTROL, CONTENT_SECURITY_POLICY, X_CONTENT_TYPE_OPTIONS};
use http::request::Parts;
use http::{HeaderValue, Response};

use super::act::Outcome;
use super::{Body, BoxFuture, Failure, reply};

pub(super) const NO_SCRIPT: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; \
     base-uri 'none'; form-action 'self'; frame-ancestors 'none'";

/// An HTML document for [`Address::page`](super::Address::page).
///
/// Escape whatever actors wrote. As a second guard, a page is sent with a content security policy
/// that allows inline styles and `data:` images, and no script.
#[derive(Clone, Debug)]
pub struct Page {
    html: Bytes,
    policy: HeaderValue,
}

impl Page {
    /// Makes a page from UTF-8 HTML.
    pub fn new(html: impl Into<Bytes>) -> Self {
        Self {
            html: html.into(),
            policy: HeaderValue::from_static(NO_SCRIPT),
        }
    }

    /// Replaces the `Content-Security-Policy`, for a page that needs scripts or other files.
    #[must_use]
    pub fn policy(self, policy: HeaderValue) -> Self {
        Self { policy, ..self }
    }

    fn into_reply(self) -> Response<Body> {
        let mut response = reply::ok(reply::HTML, self.html);
        let headers = response.headers_mut();
        headers.insert(CONTENT_SECURITY_POLICY, self.policy);
        headers.insert(X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
        // A browser's Back button shows what it has stored without asking, however stale.
        headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        response
    }
}

/// The application's page function, with its types erased.
pub(super) type Renderer = Arc<dyn Fn(Parts) -> BoxFuture<Outcome> + Send + Sync>;

pub(super) fn renderer<F, Fut>(render: F) -> Renderer
where
    F: FnOnce(Parts) -> Fut + Clone + Send + Sync + 'static,
    Fut: Future<Output = Result<Page, Failure>> + Send + 'static,
{
    Arc::new(move |parts| {
        let render = render.clone();
        Box::pin(async move { render(parts).await.map(Page::into_reply) })
    })
}

/// The page of an address that was given none.
pub(super) fn fallback() -> Option<Renderer> {
    #[cfg(feature = "page")]
    return Some(renderer(async |_| Ok(Page::form())));
    #[cfg(not(feature = "page"))]
    None
}
