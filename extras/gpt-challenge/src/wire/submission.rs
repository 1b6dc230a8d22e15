//! Answers, and the server's word on them.

use serde::{Deserialize, Serialize};

/// The answer to a request for evidence or an approval.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Receipt {
    /// The mechanism that checks it.
    pub proof_type: String,
    /// What that mechanism checks.
    pub proof: String,
}

impl Receipt {
    /// A receipt for the mechanism `proof_type`.
    pub fn new(proof_type: impl Into<String>, proof: impl Into<String>) -> Self {
        Self {
            proof_type: proof_type.into(),
            proof: proof.into(),
        }
    }
}

/// Why an answer breaks its schema.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct AnswerError {
    /// A JSON Pointer that starts with the input request's id, such as `/tags/0`.
    pub path: String,
    /// What is wrong there.
    pub message: String,
}

/// Why a client declined an input request. Access never depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DeclineCode {
    /// The client's policy does not allow this task.
    TaskNotAuthorized,
    /// No handler is installed for the task's type.
    UnknownTaskType,
    /// The tasks would take longer than the client's budget.
    OverBudget,
    /// The client's policy gives no such answer, or it is a secret.
    DisclosureRefused,
    /// What is offered is not worth the work.
    InsufficientOffer,
    /// Nobody approved, or there is nobody to ask.
    ApprovalUnavailable,
    /// The client cannot produce such an answer.
    Unsupported,
    /// Some other reason.
    Other,
}
