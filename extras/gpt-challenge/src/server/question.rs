//! Questions: drafted by the application, checked once, then asked by handle.

use std::fmt;
use std::time::Duration;

use gpt_runtime::{DecodeOwned, Rejection, Root};
use sha2::{Digest, Sha256};
use url::Url;

use super::verifier::DynVerifier;
use super::{SetupError, Verifier, subset};
use crate::secrets;
use crate::wire::{
    Actor, Binding, EvidenceClass, InputRequest, Interaction, Kind, Limits, Receipt, Sensitivity,
};

/// A question whose answer is a `T`, before [`Issuer::question`](super::Issuer::question) has
/// checked it. It is required unless made [`optional`](Self::optional).
#[must_use]
pub struct Draft<T> {
    request: InputRequest,
    form: Option<&'static str>,
    validation: Validation,
    decode: fn(&str) -> Option<T>,
}

/// A question that an issuer can ask, and the key to its typed answer. It is `Copy`, so policies
/// and handlers can simply capture it.
pub struct Question<T> {
    pub(super) key: Key,
    pub(super) decode: fn(&str) -> Option<T>,
}

/// A hash of all that a question publishes. Replicas agree on it without talking, and an answer
/// never counts for a question that has since changed.
pub(super) type Key = u64;

/// A checked question, as its issuer keeps it.
pub(super) struct Registered {
    pub(super) request: InputRequest,
    pub(super) validation: Validation,
}

pub(super) enum Validation {
    /// The generated validator of the form that the question publishes.
    Form(fn(&str) -> Result<(), Rejection>),
    Verifier(Box<dyn DynVerifier>),
}

struct RefuseAll;

impl Verifier for RefuseAll {}

impl<T: Root + DecodeOwned> Draft<T> {
    /// Asks the client to state a `T`, on its own word.
    pub fn declaration(id: impl Into<String>, message: impl Into<String>) -> Self {
        Self::formed(blank(Kind::Declaration, id.into(), message.into()))
    }

    /// Asks the client to do up to `max_duration` of work, whose output is a `T`. `task_type` is
    /// an `http(s)` URI that names a versioned kind of work, by which clients pick a handler.
    /// Give the material when asking, with [`Question::with_input`].
    pub fn task(
        id: impl Into<String>,
        message: impl Into<String>,
        task_type: impl Into<String>,
        max_duration: Duration,
    ) -> Self {
        let max_duration_ms = max_duration.as_millis().try_into().unwrap_or(u64::MAX);
        Self::formed(InputRequest {
            task_type: Some(task_type.into()),
            limits: Some(Limits {
                max_duration_ms,
                max_output_tokens: None,
                max_rounds: None,
            }),
            ..blank(Kind::Task, id.into(), message.into())
        })
    }

    fn formed(request: InputRequest) -> Self {
        Self {
            request,
            form: Some(T::SCHEMA),
            // Decoding also runs the type's own rules, so that an accepted answer can be read later.
            validation: Validation::Form(|json| T::decode(json).map(drop)),
            decode: |json| T::decode(json).ok(),
        }
    }
}

impl Draft<Receipt> {
    /// Asks for evidence of one of the `accepted` classes. Give it a [`verifier`](Self::verifier).
    pub fn evidence(
        id: impl Into<String>,
        message: impl Into<String>,
        accepted: impl IntoIterator<Item = EvidenceClass>,
    ) -> Self {
        Self {
            request: InputRequest {
                accepted_evidence: Some(accepted.into_iter().collect()),
                ..blank(Kind::Evidence, id.into(), message.into())
            },
            form: None,
            validation: Validation::Verifier(Box::new(RefuseAll)),
            decode: |json| serde_json::from_str(json).ok(),
        }
    }

    /// Asks for the user's decision, shown by a receipt of one of the `accepted` classes. Give it
    /// a [`verifier`](Self::verifier), and usually a place [`out_of_band`](Self::out_of_band).
    pub fn approval(
        id: impl Into<String>,
        message: impl Into<String>,
        accepted: impl IntoIterator<Item = EvidenceClass>,
    ) -> Self {
        let mut draft = Self::evidence(id, message, accepted);
        draft.request.kind = Kind::Approval;
        draft.actor(Actor::User).binding(Binding::UserIdentity)
    }

    /// Sets what checks the receipts. Without one, every receipt is refused.
    pub fn verifier(mut self, verifier: impl Verifier) -> Self {
        let types = verifier.proof_types();
        self.request.accepted_proof_types = (!types.is_empty()).then_some(types);
        self.validation = Validation::Verifier(Box::new(verifier));
        self
    }

    /// Has the exchange take place at `url`, away from the agent. `{challenge_id}` in it stands
    /// for the id of each challenge.
    pub fn out_of_band(mut self, url: impl Into<String>) -> Self {
        self.request.interaction = Interaction::OutOfBand;
        self.request.url = Some(url.into());
        self
    }
}

impl<T> Draft<T> {
    /// Lets the client decline it and still get a proof.
    pub fn optional(mut self) -> Self {
        self.request.required = false;
        self
    }

    /// Says why it is asked.
    pub fn reason(mut self, reason: impl Into<String>) -> Self {
        self.request.reason = Some(reason.into());
        self
    }

    /// Says how sensitive the answer is.
    pub fn sensitivity(mut self, sensitivity: Sensitivity) -> Self {
        self.request.sensitivity = Some(sensitivity);
        self
    }

    /// Says how long the application keeps the answer, as an ISO 8601 duration such as `P30D`.
    pub fn retention(mut self, duration: impl Into<String>) -> Self {
        self.request.retention = Some(duration.into());
        self
    }

    /// Says who supplies the answer. By default the client does, or for an approval the user.
    pub fn actor(mut self, actor: Actor) -> Self {
        self.request.actor = actor;
        self
    }

    /// Says what the answer is tied to. It is for the verifier to hold it to that.
    pub fn binding(mut self, binding: Binding) -> Self {
        self.request.binding = binding;
        self
    }

    pub(super) fn check(self, issuer: &Url) -> Result<(Question<T>, Registered), SetupError> {
        let Self {
            mut request,
            form,
            validation,
            decode,
        } = self;
        complete(&mut request, form, issuer)
            .map_err(|fault| SetupError::new(format!("question `{}`: {fault}", request.id)))?;
        let digest = Sha256::digest(super::record::to_json(&request));
        let key = Key::from_be_bytes(std::array::from_fn(|index| digest[index]));
        Ok((
            Question { key, decode },
            Registered {
                request,
                validation,
            },
        ))
    }
}

/// Gives `request` its schema, and holds it to every rule that a client will.
fn complete(request: &mut InputRequest, form: Option<&str>, issuer: &Url) -> Result<(), String> {
    let schema = form.map(subset::from_form).transpose()?;
    match request.kind {
        Kind::Task => request.output_schema = schema,
        _ => request.schema = schema,
    }
    request.check(issuer)?;

    let is_web =
        |uri: &str| Url::parse(uri).is_ok_and(|uri| matches!(uri.scheme(), "http" | "https"));
    let is_duration = |text: &str| text.starts_with('P') && text.parse::<jiff::Span>().is_ok();
    if request
        .accepted_evidence
        .as_ref()
        .is_some_and(Vec::is_empty)
    {
        Err("it accepts no class of evidence".into())
    } else if !request.task_type.as_deref().is_none_or(is_web) {
        Err("a task's type must be an http(s) URI".into())
    } else if request
        .limits
        .is_some_and(|limits| limits.max_duration_ms == 0)
    {
        Err("a task needs at least a millisecond".into())
    } else if !request.retention.as_deref().is_none_or(is_duration) {
        Err("its retention must be an ISO 8601 duration, such as `P30D`".into())
    } else if let Some(secret) = secrets::asked_for(request) {
        Err(format!(
            "it mentions a secret ({secret}); reword it, or ask out of band"
        ))
    } else {
        Ok(())
    }
}

fn blank(kind: Kind, id: String, message: String) -> InputRequest {
    InputRequest {
        id,
        kind,
        actor: Actor::Client,
        interaction: Interaction::Inline,
        binding: Binding::None,
        required: true,
        message,
        reason: None,
        sensitivity: None,
        retention: None,
        schema: None,
        accepted_evidence: None,
        accepted_proof_types: None,
        task_type: None,
        input_data: None,
        output_schema: None,
        limits: None,
        url: None,
    }
}

impl<T> Clone for Question<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Question<T> {}

impl<T> fmt::Debug for Question<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Question({:016x})", self.key)
    }
}

impl<T> fmt::Debug for Draft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Draft").field(&self.request).finish()
    }
}
