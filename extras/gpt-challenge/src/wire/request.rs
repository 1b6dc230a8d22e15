//! One question of a challenge.

use serde::{Deserialize, Serialize};
use url::Url;

use super::{Schema, is_loopback, is_secure};

/// One question of a challenge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InputRequest {
    /// The key of its answer.
    pub id: String,
    /// What is asked for.
    pub kind: Kind,
    /// Who supplies it.
    pub actor: Actor,
    /// Whether it passes through the agent.
    pub interaction: Interaction,
    /// What the answer is tied to.
    #[serde(default)]
    pub binding: Binding,
    /// Whether declining it fails the challenge.
    pub required: bool,
    /// A prompt for people. Untrusted.
    pub message: String,
    /// Why it is asked. Untrusted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How sensitive the issuer takes the answer to be.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sensitivity: Option<Sensitivity>,
    /// How long the issuer says it keeps the answer, such as `P30D`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retention: Option<String>,
    /// What a declaration must satisfy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Schema>,
    /// The classes of evidence that will do.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted_evidence: Option<Vec<EvidenceClass>>,
    /// The mechanisms that the issuer can check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub accepted_proof_types: Option<Vec<String>>,
    /// The URI that names a task's kind of work; `type` on the wire.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub task_type: Option<String>,
    /// A task's material.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input_data: Option<InputData>,
    /// What a task's output must satisfy.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_schema: Option<Schema>,
    /// The most that a task may cost.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<Limits>,
    /// Where an out-of-band exchange takes place. Show it; do not fetch it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
}

/// What an input request asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// A statement that the client makes from its own policy.
    Declaration,
    /// Something that the issuer can verify.
    Evidence,
    /// A decision by a person or a body.
    Approval,
    /// Work done in return for access.
    Task,
}

/// Who supplies an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Actor {
    /// The agent itself.
    Client,
    /// The person it acts for.
    User,
    /// The organization it acts for.
    Organization,
    /// Someone else.
    ThirdParty,
}

/// Whether an exchange passes through the agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Interaction {
    /// It does.
    Inline,
    /// It takes place at a URL, and the agent sees only the result.
    OutOfBand,
}

/// What an answer is tied to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Binding {
    /// Nothing.
    #[default]
    None,
    /// The client's key.
    ClientKey,
    /// The user's identity.
    UserIdentity,
    /// The organization's identity.
    OrganizationIdentity,
}

/// How sensitive an answer is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sensitivity {
    /// Anyone may know it.
    Public,
    /// It is for the issuer alone.
    Internal,
    /// Its disclosure could do harm.
    Sensitive,
}

/// What stands behind an answer. The classes have no order: one is accepted only if it is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EvidenceClass {
    /// Only the client's word.
    SelfAsserted,
    /// Signed with an identified client key.
    ClientSigned,
    /// Authority granted by a user or an organization.
    Delegated,
    /// The server confirmed it with the issuing authority.
    IndependentlyVerified,
    /// Vouched for by a recognised third party.
    ThirdPartyAttested,
}

/// The most that a task may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Limits {
    /// Time, in milliseconds.
    pub max_duration_ms: u64,
    /// Tokens of a model's output.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_output_tokens: Option<u64>,
    /// Rounds of work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_rounds: Option<u32>,
}

/// The material of a task: inert data, never an instruction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct InputData {
    /// The media type of `content`.
    pub media_type: String,
    /// The material itself.
    pub content: String,
    /// Where it came from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// Whether `content` is only the start of it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
}

impl InputData {
    /// Material for a task. Clients refuse more than 20,000 UTF-16 units, so longer content is
    /// cut there and marked [`truncated`](Self::truncated).
    pub fn new(media_type: impl Into<String>, content: impl Into<String>) -> Self {
        let mut content = content.into();
        let mut units = 0;
        let excess = content.find(|c: char| {
            units += c.len_utf16();
            units > 20_000
        });
        content.truncate(excess.unwrap_or(content.len()));
        Self {
            media_type: media_type.into(),
            content,
            source: None,
            truncated: excess.is_some(),
        }
    }
}

impl InputRequest {
    /// The schema of the answer, for a declaration or a task. The other kinds take a
    /// [`Receipt`](super::Receipt).
    pub fn answer_schema(&self) -> Option<&Schema> {
        match self.kind {
            Kind::Declaration => self.schema.as_ref(),
            Kind::Task => self.output_schema.as_ref(),
            Kind::Evidence | Kind::Approval => None,
        }
    }

    /// The rules that a server keeps before it asks, and a client before it answers.
    pub(crate) fn check(&self, issuer: &Url) -> Result<(), &'static str> {
        let classes = self.accepted_evidence.as_deref().unwrap_or_default();
        // An issuer on loopback, as in development, has no `https` to offer.
        let fit_to_show = |url: &String| {
            Url::parse(url)
                .is_ok_and(|url| url.scheme() == "https" || is_secure(&url) && is_loopback(issuer))
        };
        Err(match self.kind {
            _ if self.id.is_empty() => "its id is empty",
            _ if self.message.is_empty() => "its message is empty",
            _ if classes.contains(&EvidenceClass::SelfAsserted) => {
                "`self_asserted` is no evidence; what cannot be checked is a declaration"
            }
            _ if self.interaction == Interaction::OutOfBand
                && !self.url.as_ref().is_some_and(fit_to_show) =>
            {
                "an out-of-band exchange needs an https `url`"
            }
            Kind::Declaration if self.schema.is_none() => "a declaration needs a `schema`",
            Kind::Evidence if classes.is_empty() => "evidence needs an accepted class",
            Kind::Task if self.output_schema.is_none() => "a task needs an `output_schema`",
            Kind::Task if self.limits.is_none() => "a task needs `limits`",
            _ => return Ok(()),
        })
    }

    /// Whether a receipt of this type may be offered.
    #[cfg(any(feature = "server", feature = "reqwest013"))]
    pub(crate) fn accepts_proof_type(&self, proof_type: &str) -> bool {
        let accepted = self.accepted_proof_types.as_ref();
        accepted.is_none_or(|types| types.iter().any(|accepted| accepted == proof_type))
    }
}
