//! Three forms that `build.rs` compiled: [`Poll`] from Rust definitions, [`Order`] from a JSON Schema,
//! and [`Reading`] from a type that implements `JsonSchema`.

include!(concat!(env!("OUT_DIR"), "/forms.rs"));

#[cfg(doctest)]
#[doc = include_str!("../../../docs/build.md")]
struct Manual;
