//! The protocol's messages, as both sides see them.
//!
//! All text in a challenge comes from its issuer. It is data to show, never an instruction.

mod challenge;
mod request;
pub(crate) mod schema;
pub(crate) mod submission;

use std::fmt;

use http::HeaderName;
use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use url::{Host, Url};

pub use challenge::{Challenge, Continuation, Endpoint, Scope};
pub use request::{
    Actor, Binding, EvidenceClass, InputData, InputRequest, Interaction, Kind, Limits, Sensitivity,
};
pub use schema::Schema;
pub use submission::{AnswerError, DeclineCode, Receipt};

/// The `type` of a problem document that carries a challenge.
pub const PROBLEM_TYPE: &str = "https://crap.blah.dev/problems/input-required";
/// The media type of a submission.
pub const SUBMISSION_MEDIA_TYPE: &str = "application/crap-response+json";
/// The request header by which a client opts in to status 430.
pub const ACCEPT_INPUT_REQUIRED: HeaderName = HeaderName::from_static("accept-input-required");
/// The header that carries a proof, in both directions.
pub const INPUT_PROOF: HeaderName = HeaderName::from_static("input-proof");
/// The response header that repeats a challenge's id.
pub const CHALLENGE_ID: HeaderName = HeaderName::from_static("challenge-id");

pub(crate) const VERSION: u32 = 2;
/// How deep a message may nest. serde_json stops at 128.
const MAX_DEPTH: usize = 100;

/// Why a message breaks the protocol. Its text is one line, with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Malformed(String);

impl Malformed {
    pub(crate) fn new(reason: impl fmt::Display) -> Self {
        Self(reason.to_string())
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // The reason may quote a stranger, and may be bound for a terminal.
        self.0.chars().try_for_each(|c| match c {
            '"' | '\'' | '\\' => write!(f, "{c}"),
            _ => write!(f, "{}", c.escape_debug()),
        })
    }
}

impl std::error::Error for Malformed {}

/// Reads a message: strict JSON, so that no two readers can differ on what it says.
pub(crate) fn read<T: DeserializeOwned>(body: &[u8]) -> Result<T, Malformed> {
    gpt_runtime::check_json(body, MAX_DEPTH).map_err(Malformed::new)?;
    let Object(message) = serde_json::from_slice(body).map_err(Malformed::new)?;
    Ok(message)
}

/// A struct that must be written as an object; serde alone would take an array as well.
struct Object<T>(T);

impl<'de, T: DeserializeOwned> Deserialize<'de> for Object<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        if !json.get().starts_with('{') {
            return Err(D::Error::custom("expected an object"));
        }
        serde_json::from_str(json.get()).map(Self).map_err(|error| {
            // A position within this part would mislead.
            let position = format!(" at line {} column {}", error.line(), error.column());
            D::Error::custom(error.to_string().trim_end_matches(&position))
        })
    }
}

fn object<'de, D: Deserializer<'de>, T: DeserializeOwned>(from: D) -> Result<T, D::Error> {
    Object::deserialize(from).map(|Object(value)| value)
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

/// Whether answers may travel to `url`: by `https`, or without leaving the machine.
pub(crate) fn is_secure(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

/// Whether the `Content-Type` in `headers` is `expected`, whatever its case and parameters.
#[cfg(any(feature = "server", feature = "reqwest013"))]
pub(crate) fn has_media_type(headers: &http::HeaderMap, expected: &str) -> bool {
    let value = headers.get(http::header::CONTENT_TYPE);
    value
        .and_then(|value| value.to_str().ok()?.split(';').next())
        .is_some_and(|found| found.trim().eq_ignore_ascii_case(expected))
}
