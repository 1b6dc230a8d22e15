//! serde's impls for an enum whose variants stand for values other than names.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, DeriveInput, Ident, Path};

use super::words::{trait_name, words};
use crate::parse::case::Case;

/// An enum with `#[form(value = ..)]`. serde's derives know only names, so it gets impls instead.
pub struct ValueEnum<'a> {
    name: &'a Ident,
    /// Each variant, with its value as a `__Scalar`.
    variants: Vec<(&'a Ident, TokenStream)>,
}

impl<'a> ValueEnum<'a> {
    pub fn new(input: &'a DeriveInput) -> Option<Self> {
        let syn::Data::Enum(data) = &input.data else {
            return None;
        };
        data.variants
            .iter()
            .find_map(|it| setting(&it.attrs, "value"))?;
        let case = setting(&input.attrs, "rename_all");
        let case = case.and_then(|name| Case::parse(&syn::parse2(name).ok()?).ok());
        let variant = |variant: &'a syn::Variant| {
            let name = variant.ident.unraw().to_string();
            let name = case.map_or(name.clone(), |case| case.variant(&name));
            let value = setting(&variant.attrs, "value").or(setting(&variant.attrs, "rename"));
            (&variant.ident, scalar(value.unwrap_or(quote!(#name))))
        };
        let kept = data
            .variants
            .iter()
            .filter(|it| setting(&it.attrs, "skip").is_none());
        Some(Self {
            name: &input.ident,
            variants: kept.map(variant).collect(),
        })
    }

    /// The impls that stand for these derives of serde's.
    pub fn impls(&self, derives: &[Path]) -> TokenStream {
        let name = self.name;
        let (variants, values): (Vec<_>, Vec<_>) = self.variants.iter().cloned().unzip();
        let has = |name| derives.iter().any(|it| trait_name(it) == name);
        let serialize = has("Serialize").then(|| {
            quote! {
                impl ::serde::Serialize for #name {
                    fn serialize<S: ::serde::Serializer>(&self, serializer: S) -> ::core::result::Result<S::Ok, S::Error> {
                        let scalar = match self {
                            #(Self::#variants => #values,)*
                            _ => return Err(::serde::ser::Error::custom("this variant is skipped")),
                        };
                        ::serde::Serialize::serialize(&scalar, serializer)
                    }
                }
            }
        });
        let deserialize = has("Deserialize").then(|| {
            quote! {
                impl<'de> ::serde::Deserialize<'de> for #name {
                    fn deserialize<D: ::serde::Deserializer<'de>>(deserializer: D) -> ::core::result::Result<Self, D::Error> {
                        let scalar = <__Scalar as ::serde::Deserialize>::deserialize(deserializer)?;
                        #(if scalar == #values { return Ok(Self::#variants); })*
                        Err(::serde::de::Error::custom("not one of the allowed values"))
                    }
                }
            }
        });
        quote! {
            #[allow(dead_code, unreachable_patterns, clippy::all, clippy::pedantic)]
            const _: () = {
                #[derive(PartialEq, ::serde::Serialize, ::serde::Deserialize)]
                #[serde(untagged)]
                enum __Scalar {
                    Null,
                    Bool(bool),
                    Unsigned(u64),
                    Signed(i64),
                    Float(f64),
                    Text(::std::borrow::Cow<'static, str>),
                }
                #serialize
                #deserialize
            };
        }
    }
}

/// The value of a word under `#[form]` or `#[serde]`.
fn setting(attrs: &[Attribute], name: &str) -> Option<TokenStream> {
    let mut all = words(attrs, "form")
        .into_iter()
        .chain(words(attrs, "serde"));
    all.find(|word| word.name == name).map(|word| word.value())
}

fn scalar(value: TokenStream) -> TokenStream {
    match syn::parse2(value.clone()) {
        Ok(syn::Lit::Str(_)) => quote!(__Scalar::Text(#value.into())),
        Ok(syn::Lit::Bool(_)) => quote!(__Scalar::Bool(#value)),
        Ok(syn::Lit::Float(_)) => quote!(__Scalar::Float(#value)),
        Ok(syn::Lit::Int(it)) if it.base10_digits().starts_with('-') => {
            quote!(__Scalar::Signed(#value))
        }
        Ok(syn::Lit::Int(_)) => quote!(__Scalar::Unsigned(#value)),
        _ => quote!(__Scalar::Null),
    }
}
