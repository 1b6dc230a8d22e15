//! What happens to a value after the form has read it: its conversion, and its `validate`.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned as _;
use syn::{ExprPath, Type};

use crate::ir::{Conversion, Field, Made};

/// `step` reads what the body has for a field. This is a step that gives the field's own value.
/// The cursor may be `within` an object, which is then the value's place.
pub(super) fn of_field(field: &Field, within: bool, mut step: TokenStream) -> TokenStream {
    let read = &field.ty;
    if field.never_null && !field.is_plain() {
        step = quote!(#step.map(|__value| __M::map(__value, <#read as __gpt::Optional>::some)));
    }
    if let Some(made) = &field.made {
        step = converted(read, made, within, &step);
    }
    validated(field.validate.as_ref(), field.declared(), within, step)
}

fn converted(
    read: &Type,
    Made { ty, by, span }: &Made,
    within: bool,
    step: &TokenStream,
) -> TokenStream {
    let conversion = match by {
        Conversion::From => {
            return quote!(#step.map(|__value| __M::map::<#read, #ty>(__value, <#ty as __gpt::From<#read>>::from)));
        }
        Conversion::TryFrom => {
            quote!(|__value, _| <#ty as __gpt::TryFrom<#read>>::try_from(__value))
        }
        Conversion::Serde(function) => {
            // Without the runtime's feature, the error lands on the word.
            let import = quote_spanned!(*span=> use __gpt::serde as __serde;);
            let function = function.as_ref().map_or_else(
                || quote!(<#ty as __serde::Deserialize>::deserialize),
                |function| quote!(#function),
            );
            quote!(|_, __json| { #import __serde::reread(__json, |__deserializer| #function(__deserializer)) })
        }
    };
    let convert = quote_spanned!(*span=> convert);
    quote!(__reader.#convert::<__M, #read, #ty, _>(#within, |__reader| #step, #conversion))
}

/// A step that gives what `step` does, if `rule` takes it.
pub(super) fn validated(
    rule: Option<&ExprPath>,
    ty: &Type,
    within: bool,
    step: TokenStream,
) -> TokenStream {
    let Some(rule) = rule else {
        return step;
    };
    // In a closure, a rule may take `&str` for a `String`.
    let (validate, call) = (
        quote_spanned!(rule.span()=> validate),
        quote_spanned!(rule.span()=> |__value| #rule(__value)),
    );
    quote!(__reader.#validate::<__M, #ty, _>(#within, |__reader| #step, #call))
}
