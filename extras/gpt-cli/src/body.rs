//! Judges a body's bytes as an address would.

use std::fmt;

use gpt_review::PublishedForm;

use crate::source::Source;

/// serde_json reads no deeper.
const MAX_DEPTH: usize = 127;

/// Why a form rejects a body.
pub struct Fault {
    pub message: String,
    pub pointer: String,
    /// Known only for a fault in the JSON itself.
    offset: Option<usize>,
}

/// The runtime's strict parse, and then an independent validator.
pub fn check(form: &PublishedForm, body: &[u8]) -> Result<(), Fault> {
    gpt_runtime::check_json(body, MAX_DEPTH).map_err(|rejection| Fault {
        message: rejection.to_string(),
        pointer: rejection.pointer().to_owned(),
        offset: Some(rejection.offset()),
    })?;
    let fault = |error: &dyn fmt::Display, pointer: &str| Fault {
        message: error.to_string(),
        pointer: pointer.to_owned(),
        offset: None,
    };
    // What strict JSON can still fail on is a number past the range of an `f64`.
    let value = serde_json::from_slice(body).map_err(|error| fault(&error, ""))?;
    form.check(&value)
        .map_err(|error| fault(&error, error.pointer()))
}

impl Fault {
    /// The fault, and its place in the body.
    pub fn shown_in(&self, body: &Source) -> String {
        let message = format_args!("rejected: {}", self.message);
        match self.offset {
            Some(offset) => body.at_offset(offset, message),
            None => body.at_pointer(&self.pointer, message),
        }
    }
}
