//! From any model's text to a typed value, by its bounded form: all errors at once, repair that never
//! guesses, values known at run time, and streams that can stop at the first wrong byte.
//!
//! ```
//! use gpt_extract::Extractor;
//! use gpt_runtime::Form;
//!
//! #[derive(Form)]
//! #[form(root)]
//! struct Trip {
//!     #[form(len = 1..=40)]
//!     city: String,
//!     #[form(range = 1..=30)]
//!     nights: u8,
//! }
//!
//! let trips = Extractor::<Trip>::new().choices("/city", ["Oslo", "Lima"])?;
//! assert!(trips.schema().contains(r#""enum":["Oslo","Lima"]"#));
//!
//! let repaired = trips.repair("Here you go: {'city': 'oslo', 'nights': 3,}")?;
//! assert_eq!(repaired.json, r#"{"city":"Oslo","nights":3}"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Start at [`Extractor`]. The module [`ask`] has the loop that asks a model until its value is valid.

pub mod ask;
mod build;
mod change;
mod choices;
mod compose;
mod consumer;
mod explain;
mod extractor;
mod fault;
mod find;
pub mod guide;
mod json;
mod mend;
mod narrow;
mod outline;
mod phrase;
mod prepared;
mod problem;
mod quotes;
mod route;
#[cfg(feature = "json-schema")]
mod schema;
mod stream;
mod widen;

pub use crate::change::{Change, ChangeKind};
pub use crate::choices::Choice;
pub use crate::consumer::Consumer;
pub use crate::extractor::{Body, Extractor, Repaired};
pub use crate::fault::{Fault, FaultKind, Faults};
pub use crate::quotes::Quote;
pub use crate::stream::{Event, Partial, Place, PullError, Stream, Written};
pub use gpt_form::Error;
#[cfg(feature = "json-schema")]
pub use gpt_schema::tighten::report::{Note, NoteKind};
