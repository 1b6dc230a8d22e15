//! One Rust type gives a bounded JSON Schema, the *form*, and the validator that enforces just that.
//!
//! ```
//! use gpt_runtime::{Form, Root};
//!
//! /// A note for later.
//! #[derive(Form)]
//! #[form(root)]
//! struct Note {
//!     #[form(len = 1..=280)]
//!     text: String,
//!     #[form(items = ..=8, len = 1..=24)]
//!     tags: Vec<String>,
//! }
//!
//! // Give this to a model as its output schema. It is finished at compile time.
//! assert!(Note::SCHEMA.contains(r#""text":{"type":"string","minLength":1,"maxLength":280}"#));
//!
//! let note = Note::decode(r#"{"text": "Buy milk", "tags": ["home"]}"#)?;
//! assert_eq!(note.tags, ["home"]);
//!
//! let rejection = Note::check(r#"{"text": "Buy milk", "tag": []}"#).unwrap_err();
//! assert_eq!(rejection.to_string(), r#"at /tag (byte 21): unknown field; did you mean "tags"?"#);
//! # Ok::<(), gpt_runtime::Rejection>(())
//! ```
//!
//! A body is accepted exactly when it is strict JSON and the form admits it. Start at [`Root`].
//!
//! # Features
//!
//! | Feature | What it adds |
//! | --- | --- |
//! | `derive` (default) | `#[derive(Form)]` |
//! | `http` | `http::Address`, which serves a form and enforces it |
//! | `page` | A page with inputs built from the form, at each address that has none of its own |
//! | `axum08` | `http::Strict`, an axum extractor |
//! | `pattern` | `#[form(pattern = "...")]` and `#[form(format = "...")]` |
//! | `serde` | `#[form(root, deserialize)]` and `Checked`, which implement `Deserialize` by the form; and `#[form(as = "...")]` |
//! | `schemars` | `#[form(root, schemars)]`, which implements `JsonSchema`. Without `deserialize`, serde enforces none of it. Turns on serde_json's `preserve_order` |
//! | `uuid`, `jiff`, `chrono04`, `indexmap`, `compact_str010`, `smallvec`, `serde_json`, `url`, `rust_decimal` | Those crates' types as fields |

#[cfg(feature = "http")]
pub mod http;
#[doc(hidden)]
mod int;
#[doc(hidden)]
mod limits;
#[doc(hidden)]
mod link;
#[doc(hidden)]
mod part;
#[cfg(feature = "pattern")]
#[doc(hidden)]
mod pattern;
#[doc(hidden)]
mod read;
mod rejection;
mod rule;
#[cfg(feature = "schemars")]
#[doc(hidden)]
mod schemars;
#[cfg(feature = "serde")]
mod serde;
#[doc(hidden)]
mod shape;
mod traits;
#[doc(hidden)]
mod types;

#[cfg(feature = "derive")]
pub use gpt_derive::Form;

/// The crate whose `Value` is a free-form field, so that generated code needs no other dependency.
#[cfg(feature = "serde_json")]
pub use serde_json;

pub use crate::read::check_json;
pub use crate::rejection::Rejection;
pub use crate::rule::{Number, Rule, Types};
#[cfg(feature = "serde")]
pub use crate::serde::Checked;
pub use crate::traits::{Decode, DecodeOwned, Form, Root};

/// What generated code needs. None of it is public API.
#[doc(hidden)]
pub mod __private {
    pub use core::convert::{From, TryFrom};
    pub use core::default::Default;
    pub use core::fmt::Display;
    pub use core::option::Option::{self, None, Some};
    pub use core::primitive::{str, u8};
    pub use core::result::Result::{self, Err, Ok};
    pub use core::{column, concat, line, module_path, option_env, unreachable};

    pub use crate::Rejection;
    pub use crate::int::Int;
    pub use crate::limits::{Limits, Pattern, Span};
    pub use crate::link::{Outline, Unrolled, check_field, escape, nesting, text};
    #[cfg(feature = "pattern")]
    pub use crate::pattern::Regex;
    pub use crate::read::{
        Check, FirstPass, Join, Levels, Members, Mode, Names, Nesting, Reader, Scalar, Step, Table,
        Tagging, first_pass, object, run,
    };
    #[cfg(feature = "schemars")]
    pub mod schemars {
        pub use crate::schemars::*;
    }
    #[cfg(feature = "serde")]
    pub mod serde {
        pub use crate::serde::{Deserialize, Deserializer, deserialize, reread};
    }
    pub use crate::shape::{
        Definition, Depth, Field, Id, Itself, Layout, Link, Named, Presence, Shape, Style, Values,
        Variant,
    };
    pub use crate::traits::{Decode, Form, Root};
    pub use crate::types::Optional;
}

/// All that gpt-extract needs beyond the public API, so that its errors read as a rejection does.
#[doc(hidden)]
pub mod __extract {
    pub use crate::part::part;
    pub use crate::read::nearest;
    pub use crate::rejection::write_place;
    pub use crate::types::pattern_in_words;

    pub fn three_way_members<T: crate::Form>() -> std::collections::BTreeSet<&'static str> {
        T::SHAPE.three_way_members()
    }
}
