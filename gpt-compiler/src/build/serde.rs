//! Makes serde's derives read and write the JSON that the form describes.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Attribute, DeriveInput, Path, parse_quote};

use super::words::{inner_attrs, trait_name, words};

/// The words of `#[form]` that serde has too.
const SHARED: [&str; 12] = [
    "tag",
    "content",
    "untagged",
    "transparent",
    "rename",
    "rename_all",
    "rename_all_fields",
    "default",
    "from",
    "try_from",
    "flatten",
    "skip",
];

pub fn is_serde(derive: &Path) -> bool {
    matches!(&*trait_name(derive), "Serialize" | "Deserialize")
}

/// Says under `#[serde]` what the definition says only under `#[form]`.
pub fn add_attributes(input: &mut DeriveInput) {
    translate(&mut input.attrs, &[]);
    for (attrs, _) in inner_attrs(&mut input.data) {
        translate(attrs, &["from", "try_from"]);
    }
}

/// serde has the words `elsewhere` too, but not in this place.
fn translate(attrs: &mut Vec<Attribute>, elsewhere: &[&str]) {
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
    for word in form
        .iter()
        .filter(|it| SHARED.contains(&&*it.name) && !elsewhere.contains(&&*it.name))
    {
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
