//! Descriptions, as the linker copies them: escaped JSON without quotes.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

use crate::ir::{Doc, Item, Layout, Piece, Style, Variant};
use crate::json;

pub(super) fn escaped(doc: &Doc) -> TokenStream {
    let known = doc.iter().map(|piece| match piece {
        Piece::Text(text) => Some(text.as_str()),
        Piece::Code(_) => None,
    });
    if let Some(text) = known.collect::<Option<String>>() {
        return json::escape(&text).into_token_stream();
    }
    let pieces = doc.iter().map(|piece| match piece {
        Piece::Text(text) => quote!(#text),
        Piece::Code(code) => quote!(__gpt::str::trim_ascii(#code)),
    });
    quote!({
        const __PIECES: &[&__gpt::str] = &[#(#pieces),*];
        __gpt::text(&const { __gpt::escape::<{ __gpt::escape::<0>(__PIECES).1 }>(__PIECES).0 })
    })
}

/// Unit variants that share one `enum` share one description too, which the first of them holds.
pub(super) fn of_variant(item: &Item, variant: &Variant) -> Doc {
    if !matches!(
        (&item.layout, variant.style),
        (Layout::Choice | Layout::External, Style::Unit)
    ) {
        return variant.doc.clone();
    }
    let mut units = item
        .variants
        .iter()
        .filter(|unit| unit.style == Style::Unit)
        .peekable();
    let mut doc = Doc::new();
    if units
        .peek()
        .is_some_and(|first| std::ptr::eq(*first, variant))
    {
        for unit in units.filter(|unit| !unit.doc.is_empty()) {
            let newline = if doc.is_empty() { "" } else { "\n" };
            doc.push(Piece::Text(format!(
                "{newline}{}: ",
                unit.written().plain()
            )));
            doc.extend_from_slice(&unit.doc);
        }
    }
    doc
}

/// What a description says of an enum whose `#[default]` is a unit variant.
pub(super) fn default(item: &Item) -> String {
    let default = item.variants.iter().find(|variant| variant.is_default);
    let default = default.filter(|_| matches!(item.layout, Layout::Choice | Layout::External));
    default.map_or_else(String::new, |variant| {
        json::escape(&format!("Default: {}", variant.written().json()))
    })
}
