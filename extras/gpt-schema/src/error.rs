use std::fmt;

/// A fault in a form or in a body, and where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pointer: String,
    message: String,
}

impl Error {
    #[doc(hidden)]
    pub fn at(pointer: &str, message: impl fmt::Display) -> Self {
        Self {
            pointer: pointer.to_owned(),
            message: message.to_string(),
        }
    }

    #[doc(hidden)]
    #[must_use]
    pub fn moved(&self, pointer: &str) -> Self {
        Self::at(pointer, &self.message)
    }

    /// The JSON Pointer of the fault. It is empty for the whole document.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.pointer.is_empty() {
            write!(f, "{}: ", self.pointer.escape_debug())?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
