//! What the compiler, the review and the extractor share about JSON Schemas.
//!
//! This crate has no stable API of its own. Use what those crates re-export.

#[cfg(feature = "consumer")]
pub mod consumer;
#[cfg(feature = "load")]
pub mod dialect;
mod error;
#[cfg(feature = "file")]
pub mod file;
pub mod format;
#[cfg(feature = "judge")]
pub mod judge;
#[cfg(any(feature = "consumer", feature = "load"))]
pub mod keyword;
#[cfg(feature = "load")]
pub mod load;
#[cfg(feature = "pattern")]
pub mod pattern;
#[cfg(feature = "pointer")]
pub mod pointer;

pub use error::Error;
