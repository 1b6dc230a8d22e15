//! Compiles definitions into forms and validators.
//!
//! This is the compiler behind `gpt_runtime`'s `#[derive(Form)]`. In a build script, `Build` runs it on
//! Rust definitions, JSON Schemas and schemars types, and writes plain Rust.
//!
//! # Features
//!
//! | Feature | What it adds |
//! | --- | --- |
//! | `build` (default) | `Build`, for Rust definitions |
//! | `json-schema` (default) | `Schema`, for JSON Schemas. Turns on serde_json's `preserve_order` |
//! | `schemars` | `Schema::of`, for types that implement `JsonSchema` |

// The stages run one way: parse, IR, check, emit.
#[cfg(feature = "build")]
mod build;
mod check;
mod emit;
mod errors;
mod ir;
mod json;
mod parse;
mod pattern;
#[cfg(feature = "json-schema")]
mod schema;
mod types;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use gpt_form::format;
use proc_macro2::TokenStream;
use syn::DeriveInput;

#[cfg(feature = "build")]
pub use crate::build::{Build, BuildError, BuildErrorKind, Generated};
use crate::errors::Errors;
#[cfg(feature = "json-schema")]
pub use crate::schema::{Note, NoteKind, Schema, Tighten};

/// The whole of `#[derive(Form)]`. Bad input gives its errors and stub impls, so that no others follow.
#[doc(hidden)]
#[must_use]
pub fn derive(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let item = checked(&input).map(|item| ir::Item {
        namesakes: namesakes(&input.ident),
        ..item
    });
    item.map(|item| emit::item(&item)).unwrap_or_else(|errors| {
        let mut output = errors.into_compile_error();
        output.extend(emit::stub(&parse::item(&input, &mut Errors::default())));
        output
    })
}

/// How many types called `ident` were derived before. Those that one macro defines share their place in
/// the source, and can share their text, so only this tells them apart.
fn namesakes(ident: &syn::Ident) -> usize {
    static DERIVED: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());
    let mut derived = DERIVED.lock().unwrap_or_else(PoisonError::into_inner);
    *derived
        .entry(ident.to_string())
        .and_modify(|count| *count += 1)
        .or_default()
}

/// The impls for one definition, or all of its mistakes.
#[cfg(feature = "build")]
fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    checked(input).map(|item| emit::item(&item))
}

fn checked(input: &DeriveInput) -> syn::Result<ir::Item> {
    let mut errors = Errors::default();
    let item = parse::item(input, &mut errors);
    check::item(&item, &mut errors);
    errors.finish().map(|()| item)
}
