//! Takes attributes apart into their words.

use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::{Attribute, Fields, Path, Token};

/// One entry of a list such as `#[form(...)]`: its first identifier, and all its tokens.
pub struct Word {
    pub name: String,
    pub tokens: TokenStream,
}

/// The words of all attributes with this name.
pub fn words(attrs: &[Attribute], attribute: &str) -> Vec<Word> {
    let named = attrs.iter().filter(|attr| attr.path().is_ident(attribute));
    let mut words = Vec::new();
    for list in named.filter_map(|attr| attr.meta.require_list().ok()) {
        let tokens: Vec<_> = list.tokens.clone().into_iter().collect();
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(it) if it.as_char() == ',');
        words.extend(tokens.split(is_comma).filter_map(|tokens| {
            Some(Word {
                name: tokens.first()?.to_string(),
                tokens: tokens.iter().cloned().collect(),
            })
        }));
    }
    words
}

/// The paths in all `#[derive(...)]` attributes.
pub fn derived(attrs: &[Attribute]) -> syn::Result<Vec<Path>> {
    let mut paths = Vec::new();
    for attr in attrs.iter().filter(|attr| attr.path().is_ident("derive")) {
        paths.extend(attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)?);
    }
    Ok(paths)
}

/// What a derive is called, however it is reached.
pub fn trait_name(path: &Path) -> String {
    path.segments
        .last()
        .map(|it| it.ident.to_string())
        .unwrap_or_default()
}

/// The attributes of every variant and field, with the type if they are a field's.
pub fn inner_attrs(data: &mut syn::Data) -> Vec<(&mut Vec<Attribute>, Option<&syn::Type>)> {
    fn of_fields(
        fields: &mut Fields,
    ) -> impl Iterator<Item = (&mut Vec<Attribute>, Option<&syn::Type>)> {
        fields
            .iter_mut()
            .map(|field| (&mut field.attrs, Some(&field.ty)))
    }
    let mut all = Vec::new();
    match data {
        syn::Data::Struct(data) => all.extend(of_fields(&mut data.fields)),
        syn::Data::Enum(data) => {
            for variant in &mut data.variants {
                all.push((&mut variant.attrs, None));
                all.extend(of_fields(&mut variant.fields));
            }
        }
        syn::Data::Union(_) => {}
    }
    all
}
