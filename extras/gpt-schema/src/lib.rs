//! What the compiler, the review and the extractor share about JSON Schemas that are not forms.
//!
//! This crate has no stable API of its own. Use what those crates re-export.

#[cfg(feature = "consumer")]
pub mod consumer;
#[cfg(feature = "load")]
pub mod dialect;
#[cfg(feature = "load")]
#[allow(missing_docs, reason = "each variant is the draft of its name")]
pub mod draft;
mod error;
#[cfg(feature = "load")]
pub mod file;
#[cfg(feature = "load")]
#[allow(missing_docs, reason = "only our own crates use it")]
pub mod index;
#[cfg(feature = "judge")]
pub mod judge;
pub mod keyword;
#[cfg(feature = "load")]
pub mod load;
#[cfg(feature = "tighten")]
#[allow(missing_docs, reason = "only our own crates use it")]
pub mod tighten;

pub use error::Error;
