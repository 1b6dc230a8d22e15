//! Why a form cannot be made.

use std::fmt::{self, Display, Formatter};

/// Why a form cannot be read, or cannot be narrowed as asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pointer: String,
    reason: String,
}

impl Error {
    #[doc(hidden)]
    pub fn at(pointer: impl Into<String>, reason: impl Into<String>) -> Self {
        Self {
            pointer: pointer.into(),
            reason: reason.into(),
        }
    }

    /// For `gptform`, whose form may be a copy: the same error, at the place that `origin` gives for its own.
    #[doc(hidden)]
    #[must_use]
    pub fn moved(self, origin: impl FnOnce(&str) -> String) -> Self {
        Self::at(origin(&self.pointer), self.reason)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !self.pointer.is_empty() {
            write!(f, "at {}: ", self.pointer.escape_debug())?;
        }
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Error {}
