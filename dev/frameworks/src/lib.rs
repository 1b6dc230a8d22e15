//! One root, and a test for each framework that takes it.

use gpt_runtime::Form;

/// A stay at a hotel.
#[derive(Form, serde::Serialize, Debug, PartialEq)]
#[form(root, auto, schemars, deserialize)]
pub struct Stay {
    /// Who stays.
    pub guest: String,
    /// For how long.
    #[form(range = 1..=14)]
    pub nights: u8,
}

#[cfg(test)]
mod with_axum;
#[cfg(test)]
mod with_ollama;
#[cfg(test)]
mod with_rig;
