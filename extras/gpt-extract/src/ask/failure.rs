//! Why a client got no reply.

use std::error::Error;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;

use super::Cause;

/// Why a client got no reply. `?` makes one of any error, or of a string.
// A type of its own: with a bare `Box<dyn Error>` in a closure's signature, rustc cannot prove the loop `Send`.
#[derive(Debug)]
pub struct ClientError(Box<dyn Error + Send + Sync>);

impl ClientError {
    /// The [`Failure`] that it was made of, if it was.
    #[must_use]
    pub fn failure(&self) -> Option<&Failure> {
        self.0.downcast_ref()
    }
}

impl<E: Into<Box<dyn Error + Send + Sync>>> From<E> for ClientError {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

impl From<ClientError> for Cause {
    fn from(error: ClientError) -> Self {
        Self::Client(error.0)
    }
}

impl Display for ClientError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A client's error that a program can match on. Every error of `Genai` is one, and a client of your own can return one too.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Failure {
    /// What went wrong.
    pub kind: FailureKind,
    /// The HTTP status, if the server answered with an error.
    pub status: Option<u16>,
    /// How long the server asked its client to wait.
    pub retry_after: Option<Duration>,
    /// The same in words, with the server's own.
    pub message: String,
}

/// What went wrong with a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FailureKind {
    /// There is no key, or the provider does not accept it.
    Authentication,
    /// There were too many requests, or the account's quota is used up.
    RateLimit,
    /// The server was silent for too long.
    Timeout,
    /// The conversation does not fit into the model's context window.
    InputTooLong,
    /// The provider has no model of that name.
    NoSuchModel,
    /// The model does not take an attachment of this type.
    UnsupportedFile,
    /// The server could not be reached, or the reply broke off.
    Connection,
    /// The server failed.
    Server,
    /// The request was turned down for another reason, or could not be made.
    Request,
}

impl Failure {
    /// A failure with no status.
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            status: None,
            retry_after: None,
            message: message.into(),
        }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Error for Failure {}
