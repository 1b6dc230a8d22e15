//! What the example asks a model for. The doc comments are sent too, as descriptions.

#![expect(missing_docs, reason = "a model needs no description of most of these")]

use gpt_runtime::Form;

/// A trip that someone wants to book.
#[derive(Debug, Form)]
#[form(root)]
pub struct Trip {
    #[form(len = 1..=30)]
    pub traveller: String,
    #[form(len = 1..=30)]
    pub city: String,
    #[form(range = 1..=30)]
    pub nights: u8,
    pub by: Transport,
    /// What they want to do there.
    #[form(items = 1..=4, len = 1..=40)]
    pub plans: Vec<String>,
}

#[derive(Debug, Form)]
#[form(rename_all = "snake_case")]
pub enum Transport {
    Train,
    Plane,
    Car,
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/asking.md")]
struct AskingGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/models.md")]
struct ClientGuide;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
