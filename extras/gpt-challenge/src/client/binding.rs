//! Holds a challenge to the request that was sent.

use jiff::Timestamp;
use reqwest::Request;
use url::{Position, Url};

use crate::crypto;
use crate::wire::{self, Challenge, Malformed};

/// Where to submit, if `challenge` is about `request` and can still be answered.
pub(super) fn check(challenge: &Challenge, request: &Request) -> Result<Url, Malformed> {
    let url = request.url();
    let origin = url.origin();
    // A fragment and a user name are never sent.
    let target = origin.ascii_serialization() + &url[Position::BeforePath..Position::AfterQuery];
    let body = request
        .body()
        .and_then(|body| body.as_bytes())
        .unwrap_or_default();
    let digest = crypto::content_digest(body);
    let scope = &challenge.scope;
    let submission = Url::parse(&challenge.submission.target).map_err(Malformed::new)?;

    let fault = if !Url::parse(&challenge.issuer).is_ok_and(|issuer| issuer.origin() == origin) {
        "`issuer` is not the origin that replied"
    } else if scope.method != request.method().as_str() {
        "`scope.method` is not the method that was sent"
    } else if scope.target != target {
        "`scope.target` is not the URI that was requested"
    } else if scope.has_content != digest.is_some() {
        "`scope.has_content` does not say whether there was a body"
    } else if scope.content_digest != digest {
        "`scope.content_digest` is not that of the body that was sent"
    } else if submission.origin() != origin || submission.authority() != host_and_port(&submission)
    {
        "`submission.target` is not at the issuer's origin"
    } else if !wire::is_secure(&submission) {
        "`submission.target` is neither https nor on loopback"
    } else if challenge.expires_at <= Timestamp::now() {
        "it has expired"
    } else {
        return Ok(submission);
    };
    Err(Malformed::new(fault))
}

/// The authority without a user name, by which a server could choose the client's credentials.
fn host_and_port(url: &Url) -> &str {
    &url[Position::BeforeHost..Position::AfterPort]
}
