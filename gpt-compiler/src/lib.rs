//! Compiles definitions into forms and validators.
//!
//! This is the compiler behind `gpt_runtime`'s `#[derive(Form)]`.

// The stages run one way: parse, IR, check, emit.
mod check;
mod emit;
mod errors;
mod ir;
mod json;
mod parse;
mod pattern;
#[cfg(feature = "review")]
pub mod review;
#[cfg(feature = "schema-file")]
pub mod schema_file;
mod types;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::errors::Errors;

/// The whole of `#[derive(Form)]`. Bad input gives its errors and stub impls, so that no others follow.
#[doc(hidden)]
#[must_use]
pub fn derive(input: TokenStream) -> TokenStream {
    let input: DeriveInput = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    expand(&input).unwrap_or_else(|errors| {
        let mut output = errors.into_compile_error();
        output.extend(emit::stub(&parse::item(&input, &mut Errors::default())));
        output
    })
}

/// The impls for one definition, or all of its mistakes.
fn expand(input: &DeriveInput) -> syn::Result<TokenStream> {
    let mut errors = Errors::default();
    let item = parse::item(input, &mut errors);
    check::item(&item, &mut errors);
    errors.finish()?;
    Ok(emit::item(&item))
}
