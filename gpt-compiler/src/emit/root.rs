//! The constants that link a root's form.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};

use super::generics::{self, Header};
use crate::ir::Item;

pub(super) fn impls(item: &Item) -> Option<TokenStream> {
    let (linked, checked) = (
        generics::concrete(item, &quote!('static)),
        generics::concrete(item, &quote!('_)),
    );
    // The linker's errors land on the word `root`.
    let root = item.root?;
    let plan = quote_spanned!(root=> __gpt::Unrolled::new(<#linked as __gpt::Form>::SHAPE));
    let outline = quote_spanned!(root=> __gpt::Outline::new(&__PLAN));
    let check = quote!(__gpt::run::<__gpt::Check, #checked>(__body, __gpt::None));
    let first_pass = quote!(if __OUTLINE.ruled { __gpt::Some(|__reader| __gpt::first_pass::<#checked>(__reader)) } else { __gpt::None });
    let implementation = implement(item, &quote!(__SCHEMA), &first_pass, &check);
    let unenforced = item
        .schemars
        .filter(|_| item.deserialize.is_none() && !item.unenforced);
    let enforced = unenforced.map(|word| {
        let check = quote_spanned!(word=> __schemars::check_enforced(<__schemars::Probe<#linked>>::HAS_DESERIALIZE));
        quote!(const _: () = { use __schemars::Unreadable as _; #check };)
    });
    Some(quote! {
        #[allow(long_running_const_eval)]
        const _: () = {
            const __PLAN: __gpt::Unrolled = #plan;
            const __OUTLINE: __gpt::Outline = #outline;
            const __BYTES: &[__gpt::u8] = &__OUTLINE.render::<{ __OUTLINE.size }>(&__PLAN);
            const __SCHEMA: &__gpt::str = __gpt::text(__BYTES);

            #implementation
            #enforced
        };
    })
}

/// `Root`, and the other libraries' traits that rest on it.
pub(super) fn implement(
    item: &Item,
    schema: &TokenStream,
    first_pass: &TokenStream,
    check: &TokenStream,
) -> TokenStream {
    let header = Header::unbounded(item);
    let root = header.implement(
        quote!(Root),
        quote! {
            const SCHEMA: &'static __gpt::str = #schema;
            const __FIRST_PASS: __gpt::Option<__gpt::FirstPass> = #first_pass;

            #[inline]
            fn __check(__body: &[__gpt::u8]) -> __gpt::Result<(), __gpt::Rejection> { #check }
        },
    );
    let schemars = item.schemars.map(|word| schemars(&header, word));
    let owned = item.generics.params.is_empty();
    let deserialize = item
        .deserialize
        .filter(|_| owned)
        .map(|word| deserialize(&header.reading(), word));
    quote!(#root #schemars #deserialize)
}

/// Without the runtime's feature, the error lands on `word`.
fn schemars(header: &Header<'_>, word: Span) -> TokenStream {
    let implementation = header.implement_foreign(
        quote!(__schemars::JsonSchema),
        quote! {
            fn schema_name() -> __schemars::Cow<'static, __gpt::str> {
                __schemars::Cow::Borrowed(__schemars::name::<Self>())
            }

            fn schema_id() -> __schemars::Cow<'static, __gpt::str> {
                __schemars::schema_id::<Self>()
            }

            fn json_schema(__generator: &mut __schemars::SchemaGenerator) -> __schemars::Schema {
                __schemars::json_schema::<Self>(__generator)
            }
        },
    );
    let import = quote_spanned!(word=> use __gpt::schemars as __schemars;);
    quote!(#import #implementation)
}

fn deserialize(header: &Header<'_>, word: Span) -> TokenStream {
    let implementation = header.implement_foreign(
        quote!(__serde::Deserialize<'__de>),
        quote! {
            fn deserialize<__D: __serde::Deserializer<'__de>>(__deserializer: __D) -> __gpt::Result<Self, __D::Error> {
                __serde::deserialize(__deserializer)
            }
        },
    );
    let import = quote_spanned!(word=> use __gpt::serde as __serde;);
    quote!(#import #implementation)
}
