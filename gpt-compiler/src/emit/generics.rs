//! The parameters and bounds of each impl.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Generics, Ident, Type, WherePredicate, parse_quote};

use crate::ir::{Conversion, Fallback, Item, Made, Maker, Presence};
use crate::types;

/// All of an impl but its trait and its items.
#[derive(Clone)]
pub(super) struct Header<'a> {
    item: &'a Item,
    generics: Generics,
}

impl<'a> Header<'a> {
    pub fn unbounded(item: &'a Item) -> Self {
        Self {
            item,
            generics: item.generics.clone(),
        }
    }

    /// For the traits that describe the type. Only parameters get bounds: one on a field's whole type
    /// would never be settled where the type is recursive.
    pub fn describing(item: &'a Item) -> Self {
        Self::unbounded(item).bound_parameters(&quote!(__gpt::Form))
    }

    /// For the traits that read the type.
    pub fn decoding(item: &'a Item) -> Self {
        let mut header = Self::unbounded(item)
            .reading()
            .bound_parameters(&quote!(__gpt::Decode<'__de>));
        let mut fallbacks = Vec::new();
        for variant in &item.variants {
            fallbacks.extend(
                variant
                    .skipped
                    .iter()
                    .map(|skipped| (&skipped.ty, &skipped.fallback)),
            );
            for field in &variant.fields {
                if let (Some(Made { ty, by, .. }), read, true) =
                    (&field.made, &field.ty, item.is_generic())
                {
                    match by {
                        Conversion::From => {
                            header = header.with(parse_quote!(#ty: __gpt::From<#read>))
                        }
                        Conversion::TryFrom => {
                            header = header.with(
                                parse_quote!(#ty: __gpt::TryFrom<#read, Error: __gpt::Display>),
                            )
                        }
                        Conversion::Serde(None) => {
                            header =
                                header.with(parse_quote!(#ty: __gpt::serde::Deserialize<'__de>))
                        }
                        Conversion::Serde(Some(_)) => {}
                    }
                }
                match &field.presence {
                    Presence::Optional(fallback) => fallbacks.push((field.declared(), fallback)),
                    Presence::Merged if !parameters_in(item, &field.ty).is_empty() => {
                        let ty = &field.ty;
                        header = header.with(parse_quote!(#ty: __gpt::Members<'__de>));
                    }
                    Presence::Merged | Presence::Required | Presence::Auto => {}
                }
            }
        }
        for (ty, fallback) in fallbacks {
            if matches!(fallback, Fallback::Made(Maker::Default))
                && !parameters_in(item, ty).is_empty()
            {
                header = header.with(parse_quote!(#ty: __gpt::Default));
            }
        }
        if item.is_generic() && matches!(item.default, Some(Maker::Default)) {
            header = header.with(parse_quote!(Self: __gpt::Default));
        }
        header
    }

    /// Adds the body's lifetime, which outlives all of the type's.
    pub fn reading(mut self) -> Self {
        let lifetimes = self
            .item
            .generics
            .lifetimes()
            .map(|parameter| &parameter.lifetime);
        self.generics
            .params
            .insert(0, parse_quote!('__de: #(#lifetimes)+*));
        self
    }

    pub fn with(mut self, predicate: WherePredicate) -> Self {
        let predicates = &mut self.generics.make_where_clause().predicates;
        let text = predicate.to_token_stream().to_string();
        if !predicates
            .iter()
            .any(|other| other.to_token_stream().to_string() == text)
        {
            predicates.push(predicate);
        }
        self
    }

    fn bound_parameters(self, bound: &TokenStream) -> Self {
        let item = self.item;
        let parameters = item
            .fields()
            .flat_map(|field| parameters_in(item, &field.ty));
        parameters.fold(self, |header, ty| header.with(parse_quote!(#ty: #bound)))
    }

    /// An impl of no trait, unless it would be empty.
    pub fn inherent(&self, items: TokenStream) -> Option<TokenStream> {
        let (parameters, _, bounds) = self.generics.split_for_impl();
        let (ident, (_, arguments, _)) = (&self.item.ident, self.item.generics.split_for_impl());
        (!items.is_empty()).then(|| quote!(impl #parameters #ident #arguments #bounds { #items }))
    }

    /// Implements one of the runtime's traits.
    pub fn implement(&self, name: TokenStream, items: TokenStream) -> TokenStream {
        self.implement_foreign(quote!(__gpt::#name), items)
    }

    pub fn implement_foreign(&self, path: TokenStream, items: TokenStream) -> TokenStream {
        let (parameters, _, bounds) = self.generics.split_for_impl();
        let (ident, (_, arguments, _)) = (&self.item.ident, self.item.generics.split_for_impl());
        quote! {
            #[automatically_derived]
            impl #parameters #path for #ident #arguments #bounds { #items }
        }
    }
}

/// The type parameters that `ty` uses, and their associated types.
pub(super) fn parameters_in(item: &Item, ty: &Type) -> Vec<Type> {
    let parameters: Vec<&Ident> = item
        .generics
        .type_params()
        .map(|parameter| &parameter.ident)
        .collect();
    if parameters.is_empty() {
        return Vec::new();
    }
    let found = types::find(ty, |ty| {
        types::is_itself(ty, &item.ident) || types::is_parameter(ty, &parameters)
    });
    found
        .into_iter()
        .filter(|ty| !types::is_itself(ty, &item.ident))
        .collect()
}

/// The type of an item with no type parameters, with `lifetime` for each of its lifetimes.
pub(super) fn concrete(item: &Item, lifetime: &TokenStream) -> TokenStream {
    let ident = &item.ident;
    let lifetimes: Vec<_> = item.generics.lifetimes().map(|_| lifetime).collect();
    if lifetimes.is_empty() {
        quote!(#ident)
    } else {
        quote!(#ident<#(#lifetimes),*>)
    }
}
