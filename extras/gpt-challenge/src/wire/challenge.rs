//! The challenge object.

use std::collections::HashSet;

use jiff::Timestamp;
use serde::{Deserialize, Deserializer, Serialize};
use url::Url;

use super::{InputRequest, Malformed, Object, PROBLEM_TYPE, VERSION, object};

/// What a server asks before it will serve one request.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Challenge {
    /// Unique among the issuer's challenges.
    pub id: String,
    /// The protocol's version: 2.
    pub version: u32,
    /// The origin that sent it.
    pub issuer: String,
    /// When it was made.
    pub issued_at: Timestamp,
    /// When it can no longer be answered.
    pub expires_at: Timestamp,
    /// A nonce that the submission echoes.
    pub request_state: String,
    /// The request that it is about.
    #[serde(deserialize_with = "object")]
    pub scope: Scope,
    /// The questions: at least one.
    #[serde(deserialize_with = "objects")]
    pub input_requests: Vec<InputRequest>,
    /// Where the answers go.
    #[serde(deserialize_with = "object")]
    pub submission: Endpoint,
    /// What follows a successful submission.
    #[serde(deserialize_with = "object")]
    pub continuation: Continuation,
    /// Which challenge this is for the request, from 1.
    pub round: u32,
    /// The most rounds that the issuer will ask for.
    pub max_rounds: u32,
    /// The revision of the policy that produced it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub policy_version: Option<String>,
}

/// The one request that a challenge and its proof are good for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Scope {
    /// The request's method.
    pub method: String,
    /// Its absolute URI, with the query, character for character.
    pub target: String,
    /// Whether it had a body of at least one byte.
    pub has_content: bool,
    /// The RFC 9530 `Content-Digest` of that body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub content_digest: Option<String>,
    /// Who sent it, if it was authenticated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub principal: Option<String>,
}

/// The resource that takes a challenge's answers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Endpoint {
    /// `POST`.
    pub method: String,
    /// An absolute URL at the issuer's origin.
    pub target: String,
    /// The media type of a submission.
    pub content_type: String,
}

/// What follows a successful submission.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "mode", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Continuation {
    /// The client repeats its request, with the proof.
    RetryOriginalRequest,
    /// The submission ends the exchange. This crate's server never sends it.
    CompleteOnSubmit,
}

fn objects<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<InputRequest>, D::Error> {
    let requests = Vec::<Object<InputRequest>>::deserialize(from)?;
    Ok(requests
        .into_iter()
        .map(|Object(request)| request)
        .collect())
}

impl Challenge {
    /// Reads the challenge in a problem document. A body whose `type` is not exactly
    /// [`PROBLEM_TYPE`] is some other reply, and gives `None`.
    ///
    /// This checks the challenge by itself. Whether it fits the request that was sent, and
    /// whether it has expired, is for the caller to check, as the client does.
    ///
    /// # Errors
    ///
    /// If the document has that type, and is not strict JSON or has no well-formed challenge.
    pub fn from_problem(body: &[u8]) -> Result<Option<Self>, Malformed> {
        #[derive(Deserialize)]
        struct Label {
            r#type: String,
        }
        #[derive(Deserialize)]
        struct Problem {
            challenge: Object<Challenge>,
        }

        match serde_json::from_slice(body) {
            Ok(Object(Label { r#type })) if r#type == PROBLEM_TYPE => {}
            _ => return Ok(None),
        }
        let Object(challenge) = super::read::<Problem>(body)?.challenge;
        challenge.check()?;
        Ok(Some(challenge))
    }

    fn check(&self) -> Result<(), Malformed> {
        let require = |holds: bool, rule| holds.then_some(()).ok_or_else(|| Malformed::new(rule));
        require(self.version == VERSION, "`version` must be 2")?;
        require(!self.id.is_empty(), "`id` is empty")?;
        require(
            (1..=self.max_rounds).contains(&self.round),
            "`round` must be from 1 to `max_rounds`",
        )?;
        require(
            self.scope.has_content == self.scope.content_digest.is_some(),
            "`scope` must have a `content_digest` exactly when it has content",
        )?;
        require(
            self.submission.method == "POST",
            "`submission.method` must be POST",
        )?;
        require(
            Url::parse(&self.submission.target).is_ok(),
            "`submission.target` is not an absolute URL",
        )?;
        require(!self.input_requests.is_empty(), "`input_requests` is empty")?;
        let issuer =
            Url::parse(&self.issuer).map_err(|_| Malformed::new("`issuer` is not an origin"))?;

        let mut ids = HashSet::new();
        self.input_requests.iter().try_for_each(|request| {
            let id = &request.id;
            let unique = ids.insert(id).then_some(()).ok_or("its id is used twice");
            unique
                .and_then(|()| request.check(&issuer))
                .map_err(|fault| Malformed::new(format_args!("input request {id:?}: {fault}")))
        })
    }
}
