//! Forms that `build.rs` compiled: [`Poll`] from Rust definitions, [`Order`] from a JSON Schema,
//! [`SetPrice`] and [`ListPrices`] from a list of tools, and [`Reading`] from a type that implements `JsonSchema`.

include!(concat!(env!("OUT_DIR"), "/forms.rs"));

#[cfg(doctest)]
#[doc = include_str!("../../../docs/schemas.md")]
struct Manual;
