//! The protocol leaves rate limits to the layers around an address. This is one.

use std::net::SocketAddr;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::Request;
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::IntoResponse;
use axum::{Extension, Router};
use governor::{Quota, RateLimiter};

/// Answers 429 to an IP address that sends more than this many requests a second.
pub fn rate_limit(app: Router, per_second: NonZeroU32) -> Router {
    let limiter = Arc::new(RateLimiter::keyed(Quota::per_second(per_second)));

    // Forget clients that have gone quiet, or the table would only grow.
    let table = Arc::downgrade(&limiter);
    tokio::spawn(async move {
        while table.upgrade().map(|table| table.retain_recent()).is_some() {
            tokio::time::sleep(Duration::from_secs(10)).await;
        }
    });

    let guard = move |Extension(peer): Extension<SocketAddr>, request: Request, next: Next| {
        let verdict = limiter.check_key(&peer.ip());
        async move {
            if verdict.is_ok() {
                next.run(request).await
            } else {
                (StatusCode::TOO_MANY_REQUESTS, [(header::RETRY_AFTER, "1")]).into_response()
            }
        }
    };
    app.layer(middleware::from_fn(guard))
}
