//! `Deserialize` by the form, and serde's readers for what the form has checked.

mod checked;
mod transcode;

use std::fmt::{self, Display, Formatter};

use serde::de::Error as _;
pub use serde::{Deserialize, Deserializer};
use serde_json::de::StrRead;

pub use self::checked::Checked;
use crate::{DecodeOwned, Root};

/// The form's verdict and the form's value, for whatever `deserializer` holds.
pub fn deserialize<'de, T: Root + DecodeOwned, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    T::decode(&transcode::json(deserializer)?).map_err(D::Error::custom)
}

/// Builds a value from its JSON, with a function that serde would call.
pub fn reread<'de, T>(
    json: &'de str,
    read: impl FnOnce(&mut serde_json::Deserializer<StrRead<'de>>) -> serde_json::Result<T>,
) -> Result<T, Unplaced> {
    read(&mut serde_json::Deserializer::from_str(json)).map_err(Unplaced)
}

/// An error without its line and column, which count from the value and not from the body.
pub struct Unplaced(serde_json::Error);

impl Display for Unplaced {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (text, place) = (
            self.0.to_string(),
            format!(" at line {} column {}", self.0.line(), self.0.column()),
        );
        f.write_str(text.strip_suffix(&place).unwrap_or(&text))
    }
}
