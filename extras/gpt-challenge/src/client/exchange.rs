//! Sends a request, submits answers, and sends it again.

use std::fmt;
use std::sync::Arc;

use http::header::{AUTHORIZATION, CONTENT_TYPE, COOKIE, PROXY_AUTHORIZATION};
use http::{HeaderMap, HeaderName, HeaderValue, Method, StatusCode};
use reqwest::{Request, Response};
use serde::Deserialize;
use serde_json::json;
use serde_json::value::RawValue;
use url::Url;

use super::peek::peek;
use super::policy::{Policy, Responses};
use super::{Error, binding};
use crate::crypto;
use crate::wire::{self, ACCEPT_INPUT_REQUIRED, Challenge, Continuation, INPUT_PROOF};

/// An HTTP client that answers challenges from its own policy. It is a cheap handle.
///
/// It follows no redirects: one comes back as an ordinary reply.
#[derive(Clone)]
pub struct Client {
    pub(super) http: reqwest::Client,
    pub(super) policy: Arc<Policy>,
    pub(super) max_rounds: u32,
}

impl Client {
    /// The client underneath, with which to build requests for [`execute`](Self::execute).
    pub fn http(&self) -> &reqwest::Client {
        &self.http
    }

    /// Sends `request`, answers its challenges, and returns the first reply that is not one,
    /// whatever its status. The request is repeated only with a new proof, and byte for byte.
    ///
    /// # Errors
    ///
    /// If a request fails, or a challenge is not passed; see [`Error`].
    pub async fn execute(&self, mut request: Request) -> Result<Response, Error> {
        request
            .headers_mut()
            .insert(ACCEPT_INPUT_REQUIRED, HeaderValue::from_static("v=2"));
        let mut rounds = 0;
        loop {
            let copy = request.try_clone();
            let response = self.http.execute(request).await?;
            if !may_be_challenge(&response) {
                return Ok(response);
            }
            let (response, body) = peek(response).await?;
            let Some(challenge) = Challenge::from_problem(&body.unwrap_or_default())? else {
                return Ok(response);
            };

            request = copy.ok_or(Error::Unrepeatable)?;
            let target = binding::check(&challenge, &request)?;
            if rounds == self.max_rounds {
                return Err(Error::TooManyRounds(rounds));
            }
            rounds += 1;
            let challenge = Arc::new(challenge);
            let credentials = credentials(request.headers());
            let responses = self.policy.respond(&challenge, &credentials).await?;
            let submission = submission(&request, target, &challenge, responses);
            let reply = self.http.execute(submission).await?;

            let status = reply.status();
            match reply
                .headers()
                .get(INPUT_PROOF)
                .filter(|proof| !proof.is_empty())
            {
                _ if status.is_client_error() => return Err(refusal(reply).await),
                _ if !status.is_success() => return Err(Error::NoProof(status)),
                Some(proof) => {
                    let mut proof = proof.clone();
                    proof.set_sensitive(true);
                    request.headers_mut().insert(INPUT_PROOF, proof);
                }
                None if challenge.continuation == Continuation::CompleteOnSubmit => {
                    return Ok(reply);
                }
                None => return Err(Error::NoProof(status)),
            }
        }
    }
}

/// Only the document's `type` tells. This merely spares other replies from being buffered.
fn may_be_challenge(response: &Response) -> bool {
    wire::has_media_type(response.headers(), "application/problem+json")
        || matches!(response.status().as_u16(), 403 | 430)
}

fn submission(original: &Request, target: Url, challenge: &Challenge, said: Responses) -> Request {
    let mut body = json!({
        "challenge_id": challenge.id,
        "request_state": challenge.request_state,
        "response_id": crypto::random_name("rsp_"),
        "input_responses": {},
    });
    body["input_responses"] = said.answers.into_iter().collect();
    if !said.declined.is_empty() {
        body["declined"] = said.declined.keys().map(String::as_str).collect();
        body["decline_codes"] = json!(said.declined);
    }

    let mut request = Request::new(Method::POST, target);
    // Any header may be a credential, and these go to the origin that has seen them already.
    for (name, value) in original
        .headers()
        .iter()
        .filter(|(name, _)| !describes_request(name))
    {
        request.headers_mut().append(name, value.clone());
    }
    let media_type = HeaderValue::from_static(wire::SUBMISSION_MEDIA_TYPE);
    request.headers_mut().insert(CONTENT_TYPE, media_type);
    *request.timeout_mut() = original.timeout().copied();
    *request.body_mut() = Some(body.to_string().into());
    request
}

/// Whether a header is about one request, rather than about its sender.
fn describes_request(name: &HeaderName) -> bool {
    const STARTS: [&str; 11] = [
        "accept",
        "content-",
        "digest",
        "expect",
        "idempotency-key",
        "if-",
        "input-proof",
        "range",
        "repr-digest",
        "signature",
        "transfer-encoding",
    ];
    STARTS.iter().any(|start| name.as_str().starts_with(start))
}

/// The secret parts of a request's headers. Short ones, such as `Bearer` or a cookie's `en`, would
/// match innocent answers.
fn credentials(headers: &HeaderMap) -> Vec<String> {
    let mut credentials = Vec::new();
    for (name, value) in headers {
        let text = String::from_utf8_lossy(value.as_bytes());
        if name == COOKIE {
            let values = text
                .split(';')
                .filter_map(|cookie| Some(cookie.split_once('=')?.1));
            credentials.extend(values.map(|value| value.trim().to_owned()));
        } else if value.is_sensitive() || name == AUTHORIZATION || name == PROXY_AUTHORIZATION {
            credentials.extend(text.split(' ').map(str::to_owned));
        }
    }
    credentials.retain(|secret| secret.len() >= 8);
    credentials
}

/// Servers differ in which 4xx they send, and in what they put in it.
async fn refusal(reply: Response) -> Error {
    #[derive(Default, Deserialize)]
    struct Problem {
        detail: Option<String>,
        errors: Option<Box<RawValue>>,
    }

    let status: StatusCode = reply.status();
    let body = peek(reply)
        .await
        .ok()
        .and_then(|(_, body)| body)
        .unwrap_or_default();
    let Problem { detail, errors } = serde_json::from_slice(&body).unwrap_or_default();
    let errors = errors.and_then(|errors| serde_json::from_str(errors.get()).ok());
    Error::Refused {
        status,
        detail,
        errors: errors.unwrap_or_default(),
    }
}

impl fmt::Debug for Client {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Client")
            .field("max_rounds", &self.max_rounds)
            .finish_non_exhaustive()
    }
}
