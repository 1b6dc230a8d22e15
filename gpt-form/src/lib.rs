//! What a form is: its formats and patterns, its typed shape, and the machine that judges bytes by it.
//!
//! This crate has no stable API of its own. Use what the other gpt crates re-export.

#![allow(missing_docs, reason = "only our own crates use it")]

#[cfg(feature = "decimal")]
pub mod decimal;
mod error;
pub mod format;
pub mod keyword;
#[cfg(feature = "machine")]
pub mod machine;
#[cfg(feature = "machine")]
pub mod passages;
#[cfg(feature = "pattern")]
pub mod pattern;
#[cfg(feature = "machine")]
pub mod plan;
#[cfg(feature = "pointer")]
pub mod pointer;
#[cfg(feature = "typed")]
mod typed;

pub use self::error::Error;
#[cfg(feature = "typed")]
pub use self::typed::*;
