//! serde's impls for an enum whose variants stand for values other than names.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{DeriveInput, Path};

use super::words::trait_name;
use crate::errors::Errors;
use crate::ir::{Item, Scalar};

/// An enum with `#[form(value = ..)]`. serde's derives know only names, so it gets impls instead.
pub struct ValueEnum(Item);

impl ValueEnum {
    pub fn new(input: &DeriveInput) -> Option<Self> {
        let item = crate::parse::item(input, &mut Errors::default());
        item.variants
            .iter()
            .any(|it| it.value.is_some())
            .then_some(Self(item))
    }

    /// The impls that stand for these derives of serde's.
    pub fn impls(&self, derives: &[Path]) -> TokenStream {
        let name = &self.0.ident;
        let pairs = self
            .0
            .variants
            .iter()
            .map(|it| (&it.ident, scalar(&it.written())));
        let (variants, values): (Vec<_>, Vec<_>) = pairs.unzip();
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

fn scalar(scalar: &Scalar) -> TokenStream {
    let value: TokenStream = scalar.json().parse().unwrap_or_default();
    match scalar {
        Scalar::Null => quote!(__Scalar::Null),
        Scalar::Bool(_) => quote!(__Scalar::Bool(#value)),
        Scalar::Integer(it) if it.negative => quote!(__Scalar::Signed(#value)),
        Scalar::Integer(_) => quote!(__Scalar::Unsigned(#value)),
        Scalar::Float(float) => quote!(__Scalar::Float(#float)),
        Scalar::Text(text) => quote!(__Scalar::Text(#text.into())),
    }
}
