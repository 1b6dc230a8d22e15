//! The harness that holds a derived validator to its published form.
//!
//! Nothing here shares code with the validator. A body is parsed by [`Json::parse`] and judged by
//! the `jsonschema` crate ([`Oracle`]); [`Trial`] compares that verdict with `check` and `decode`.

// For the macros that generated programs use too.
extern crate self as conformance;

pub mod composed;
mod decimal;
pub mod guided;
mod json;
mod layout;
mod lossless;
mod matching;
mod mutate;
mod oracle;
mod routes;
mod rules;
mod sample;
mod text;
mod trial;
pub mod views;
pub mod zoo;

pub use json::Json;
pub use layout::Layout;
pub use matching::Matching;
pub use oracle::Oracle;
pub use routes::Route;
pub use trial::{Subject, Tally, Trial, judge_strictness};

/// The crates that generated programs use, so that `rustc` needs only this one named.
pub mod deps {
    pub use {
        chrono, compact_str, fastrand, gpt_runtime, indexmap, jiff, serde, serde_json, smallvec,
        uuid,
    };
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/reference.md")]
struct Reference;
