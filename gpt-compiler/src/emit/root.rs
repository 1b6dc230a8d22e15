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
    let plan = quote_spanned!(root=> __gpt::Plan::new(<#linked as __gpt::Form>::SHAPE));
    let outline = quote_spanned!(root=> __gpt::Outline::new(&__PLAN));
    let check = quote!(__gpt::run::<__gpt::Check, #checked>(__body));
    let implementation = implement(&Header::unbounded(item), &quote!(__SCHEMA), &check);
    let schemars = item.schemars.map(|word| schemars(item, word));
    Some(quote! {
        #[allow(long_running_const_eval)]
        const _: () = {
            const __PLAN: __gpt::Plan = #plan;
            const __OUTLINE: __gpt::Outline = #outline;
            const __BYTES: &[__gpt::u8] = &__OUTLINE.render::<{ __OUTLINE.size }>(&__PLAN);
            const __SCHEMA: &__gpt::str = __gpt::text(__BYTES);

            #implementation
            #schemars
        };
    })
}

/// Without the runtime's feature, the error lands on `word`.
fn schemars(item: &Item, word: Span) -> TokenStream {
    let name = &item.name;
    let implementation = Header::unbounded(item).implement(
        quote!(schemars::JsonSchema),
        quote! {
            fn schema_name() -> __schemars::Cow<'static, __gpt::str> {
                __schemars::Cow::Borrowed(#name)
            }

            fn schema_id() -> __schemars::Cow<'static, __gpt::str> {
                __schemars::schema_id(__SCHEMA, #name)
            }

            fn json_schema(__generator: &mut __schemars::SchemaGenerator) -> __schemars::Schema {
                __schemars::json_schema(__SCHEMA, #name, __generator)
            }
        },
    );
    let import = quote_spanned!(word=> use __gpt::schemars as __schemars;);
    quote!(#import #implementation)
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
