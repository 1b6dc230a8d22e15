//! The constants that link a root's form.

use proc_macro2::TokenStream;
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
    let plan = quote_spanned!(root=> __gpt::Plan::new(<#linked as __gpt::Form>::SHAPE));
    let outline = quote_spanned!(root=> __gpt::Outline::new(&__PLAN));
    let check = quote!(__gpt::run::<__gpt::Check, #checked>(__body));
    let implementation = implement(&Header::unbounded(item), &quote!(__SCHEMA), &check);
    Some(quote! {
        #[allow(long_running_const_eval)]
        const _: () = {
            const __PLAN: __gpt::Plan = #plan;
            const __OUTLINE: __gpt::Outline = #outline;
            const __BYTES: &[__gpt::u8] = &__OUTLINE.render::<{ __OUTLINE.size }>(&__PLAN);
            const __SCHEMA: &__gpt::str = __gpt::text(__BYTES);

            #implementation
        };
    })
}

pub(super) fn implement(
    header: &Header<'_>,
    schema: &TokenStream,
    check: &TokenStream,
) -> TokenStream {
    header.implement(
        quote!(Root),
        quote! {
            const SCHEMA: &'static __gpt::str = #schema;

            #[inline]
            fn __check(__body: &[__gpt::u8]) -> __gpt::Result<(), __gpt::Rejection> { #check }
        },
    )
}
