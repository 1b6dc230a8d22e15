//! Why a request did not get past its challenge.

use std::fmt;

use http::StatusCode;

use crate::wire::{AnswerError, Challenge, DeclineCode, Malformed};

/// Why a request got no ordinary reply. Where its text quotes the server, that is escaped.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A request could not be made, or its reply not read.
    Http(reqwest::Error),
    /// The challenge breaks the protocol, has expired, or is not for the request that was sent.
    /// Nothing was submitted.
    BadChallenge(Malformed),
    /// The policy walked away, or declined something that is required. Nothing was submitted.
    #[non_exhaustive]
    Declined {
        /// What was asked.
        challenge: Box<Challenge>,
        /// The ids of the required inputs that stood in the way, and why; none if it walked away.
        inputs: Vec<(String, DeclineCode)>,
    },
    /// The policy's own answers do not fit what was asked. Nothing was submitted.
    #[non_exhaustive]
    BadAnswer {
        /// What was asked.
        challenge: Box<Challenge>,
        /// What does not fit.
        errors: Vec<AnswerError>,
    },
    /// The server refused the submission, with any 4xx status.
    #[non_exhaustive]
    Refused {
        /// The reply's status.
        status: StatusCode,
        /// The server's explanation. Untrusted.
        detail: Option<String>,
        /// The answers that it found fault with. Untrusted.
        errors: Vec<AnswerError>,
    },
    /// The submission was not refused, yet brought no proof: a redirect, say, or a 503.
    NoProof(StatusCode),
    /// The server asked for more rounds than this client's cap.
    TooManyRounds(u32),
    /// The request was challenged, but its body is a stream, which cannot be sent again.
    Unrepeatable,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |f: &mut fmt::Formatter<'_>, errors: &[AnswerError]| {
            errors
                .iter()
                .try_for_each(|error| write!(f, "; at {:?}: {:?}", error.path, error.message))
        };
        match self {
            Self::Http(error) => error.fmt(f),
            Self::BadChallenge(fault) => write!(f, "rejected the server's challenge: {fault}"),
            Self::Declined { inputs, .. } => {
                f.write_str("declined the server's challenge")?;
                inputs
                    .iter()
                    .try_for_each(|(id, code)| write!(f, "; {id:?}: {}", explain(*code)))
            }
            Self::BadAnswer { errors, .. } => {
                f.write_str("an answer does not fit its question, so none was sent")?;
                list(f, errors)
            }
            Self::Refused {
                status,
                detail,
                errors,
            } => {
                write!(f, "the server refused the answers ({status})")?;
                detail
                    .iter()
                    .try_for_each(|detail| write!(f, ": {detail:?}"))?;
                list(f, errors)
            }
            Self::NoProof(status) => {
                write!(f, "the server gave no proof for the answers ({status})")
            }
            Self::TooManyRounds(cap) => {
                write!(f, "the server asked for over {cap} rounds of input")
            }
            Self::Unrepeatable => {
                f.write_str("the request was challenged, but a streamed body cannot be sent again")
            }
        }
    }
}

fn explain(code: DeclineCode) -> &'static str {
    match code {
        DeclineCode::TaskNotAuthorized => "the task is not allowed",
        DeclineCode::UnknownTaskType => "there is no handler for this type of task",
        DeclineCode::OverBudget => "the task is over the budget",
        DeclineCode::DisclosureRefused => "there is no answer that may be disclosed",
        DeclineCode::InsufficientOffer => "the offer is not enough",
        DeclineCode::ApprovalUnavailable => "nobody approved",
        DeclineCode::Unsupported => "there is no such evidence",
        DeclineCode::Other => "declined",
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Http(error) => error.source(),
            _ => None,
        }
    }
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        Self::Http(error)
    }
}

impl From<Malformed> for Error {
    fn from(fault: Malformed) -> Self {
        Self::BadChallenge(fault)
    }
}
