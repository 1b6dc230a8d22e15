//! Makes serde's derives read and write the JSON that the form describes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, DeriveInput, Ident, Path, parse_quote};

use super::words::{inner_attrs, trait_name, words};
use crate::parse::case::Case;

/// The words of `#[form]` that serde has too.
const SHARED: [&str; 11] = [
    "tag",
    "content",
    "untagged",
    "transparent",
    "rename",
    "rename_all",
    "rename_all_fields",
    "default",
    "from",
    "flatten",
    "skip",
];

pub fn is_serde(derive: &Path) -> bool {
    matches!(&*trait_name(derive), "Serialize" | "Deserialize")
}

/// Says under `#[serde]` what the definition says only under `#[form]`.
pub fn add_attributes(input: &mut DeriveInput) {
    translate(&mut input.attrs);
    for (attrs, _) in inner_attrs(&mut input.data) {
        translate(attrs);
    }
}

fn translate(attrs: &mut Vec<Attribute>) {
    let mut said: Vec<_> = words(attrs, "serde")
        .into_iter()
        .map(|it| it.name)
        .collect();
    let mut added = Vec::new();
    let mut add = |name: &str, tokens: TokenStream| {
        if !said.iter().any(|it| it == name) {
            said.push(name.to_owned());
            added.push(tokens);
        }
    };
    let form = words(attrs, "form");
    for word in form.iter().filter(|it| SHARED.contains(&&*it.name)) {
        add(&word.name, word.tokens.clone());
    }
    if form.iter().any(|word| word.name == "optional") {
        add("default", quote!(default));
        add(
            "skip_serializing_if",
            quote!(skip_serializing_if = "Option::is_none"),
        );
    }
    if !added.is_empty() {
        attrs.push(parse_quote!(#[serde(#(#added),*)]));
    }
}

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
