//! What can go wrong: once at start-up, and now and then in service.

use std::error::Error;
use std::fmt;

use http::StatusCode;

use super::BoxError;

/// A mistake in a server's configuration or questions, found at start-up.
#[derive(Clone, PartialEq, Eq)]
pub struct SetupError(String);

impl SetupError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

// `?` in `main` prints this form.
impl fmt::Debug for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl Error for SetupError {}

/// Something that a decision needs cannot be reached. The reply is 503, and never access.
#[derive(Debug)]
pub struct Unavailable(BoxError);

impl Unavailable {
    /// Wraps the cause, which is logged and never sent to the client.
    pub fn new(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(cause.into())
    }

    /// Whether the store answered, but no longer has the answers that a proof stands for.
    pub(super) fn is_forgotten(&self) -> bool {
        self.0.is::<Forgotten>()
    }
}

impl fmt::Display for Unavailable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Error for Unavailable {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        self.0.source()
    }
}

impl From<Unavailable> for StatusCode {
    fn from(_: Unavailable) -> Self {
        Self::SERVICE_UNAVAILABLE
    }
}

#[derive(Debug)]
pub(super) struct Forgotten;

impl fmt::Display for Forgotten {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the answers behind this proof are no longer stored")
    }
}

impl Error for Forgotten {}
