//! From checked IR to Rust. Nothing here can fail.
//!
//! The output is tables and thin calls: loops, scanning and errors are the runtime's. Every name that it
//! binds begins with two underscores, so that none hides one of the user's.

mod doc;
mod early;
mod generics;
mod limits;
mod object;
mod reader;
mod root;
mod rules;
mod shape;

use proc_macro2::TokenStream;
use quote::quote;

use self::generics::Header;
use crate::ir::Item;

pub(crate) fn item(item: &Item) -> TokenStream {
    let (shape, reader, root) = (shape::impls(item), reader::impls(item), root::impls(item));
    scope(item, quote!(#shape #reader #root))
}

/// Impls that are never run, for a definition with mistakes.
pub(crate) fn stub(item: &Item) -> TokenStream {
    let header = Header::unbounded(item);
    let unreachable = quote!(__gpt::unreachable!());
    let form = header.implement(
        quote!(Form),
        quote!(
            const SHAPE: &'static __gpt::Shape = &__gpt::Shape::Broken;
        ),
    );
    let root = item
        .root
        .map(|_| root::implement(item, &quote!(""), &quote!(__gpt::None), &unreachable));
    let header = header.reading();
    let (read, members) = (
        reader::decode(&header, &unreachable),
        reader::members(&header, &unreachable),
    );
    scope(item, quote!(#form #read #members #root))
}

fn scope(item: &Item, items: TokenStream) -> TokenStream {
    let runtime = &item.runtime;
    quote! {
        #[allow(deprecated, unused_qualifications, clippy::all, clippy::pedantic)]
        const _: () = {
            use #runtime::__private as __gpt;

            #items
        };
    }
}
