//! The ways by which serde hands a body to a `Deserialize`.

use gpt_runtime::{Checked, DecodeOwned, Root};
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One such way.
#[derive(Clone, Copy, Debug)]
pub enum Route<'a> {
    /// serde_json reads the text.
    Text(&'a [u8]),
    /// It was parsed before.
    Value(&'a Value),
    /// serde holds it in a buffer of its own, as under `untagged` and `flatten`.
    Buffered(&'a [u8]),
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Buffered<T> {
    Only(T),
}

impl Route<'_> {
    /// Deserializes a `T` by its form, and serializes that.
    ///
    /// # Errors
    ///
    /// serde's.
    pub fn take<T: Root + DecodeOwned + Serialize>(self) -> serde_json::Result<Vec<u8>> {
        let value: Checked<T> = match self {
            Self::Text(body) => serde_json::from_slice(body)?,
            Self::Value(value) => Checked::deserialize(value)?,
            Self::Buffered(body) => {
                serde_json::from_slice(body).map(|Buffered::Only(value)| value)?
            }
        };
        serde_json::to_vec(&value)
    }
}
