//! Writes the items as the derive takes them.

use proc_macro2::{Literal, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::{Ident, parse_quote};

use super::{Body, Field, Item, Presence, Tagging, Ty, Variant};
use crate::parse::case::{CASES, Case};
use crate::schema::Tighten;
use gpt_schema::tighten::bounded::{Leaf, Size};
use gpt_schema::tighten::scalar::{MAX_SAFE, Number, Scalar};

pub fn to_syntax(items: &[Item], roots: usize, limits: Tighten) -> Vec<syn::Item> {
    let writer = Writer { items, limits };
    let item = |(id, item)| writer.item(item, id < roots);
    items.iter().enumerate().map(item).collect()
}

struct Writer<'a> {
    items: &'a [Item],
    limits: Tighten,
}

impl Writer<'_> {
    fn item(&self, item: &Item, is_root: bool) -> syn::Item {
        let name = ident(&item.name);
        let mut words = Vec::from_iter(is_root.then(|| quote!(root)));
        words.extend(item.depth.map(number).map(|depth| quote!(depth = #depth)));
        let definition = match &item.body {
            Body::Struct(fields) => {
                let case = common_case(fields);
                words.extend(case.map(|(name, _)| quote!(rename_all = #name)));
                let end = is_tuple(fields).then(|| quote!(;));
                let fields = self.fields(fields, case, &quote!(pub));
                quote!(struct #name #fields #end)
            }
            Body::Enum(tagging, variants) => {
                match tagging {
                    Tagging::External => {}
                    Tagging::Internal(tag) => words.push(quote!(tag = #tag)),
                    Tagging::Untagged => words.push(quote!(untagged)),
                }
                let case = common_variant_case(variants);
                words.extend(case.map(|(name, _)| quote!(rename_all = #name)));
                let variants = variants.iter().map(|it| self.variant(it, case));
                quote!(enum #name { #(#variants,)* })
            }
        };
        let (doc, derives, form) = (doc(&item.doc), derives(item), form(&words));
        parse_quote!(#doc #[derive(#derives)] #form pub #definition)
    }

    fn variant(&self, variant: &Variant, case: Renaming) -> TokenStream {
        let mut words = Vec::new();
        match &variant.value {
            Some(Scalar::Text(text)) if *text == spelled(&variant.name, case, Case::variant) => {}
            Some(Scalar::Text(text)) => words.push(quote!(rename = #text)),
            Some(Scalar::Null) => words.push(quote!(value = null)),
            Some(Scalar::Bool(value)) => words.push(quote!(value = #value)),
            Some(Scalar::Number(value)) => {
                let value = match *value {
                    Number::Integer(integer) => number(integer),
                    Number::Float(value) => float(value),
                };
                words.push(quote!(value = #value));
            }
            None => {}
        }
        let case = common_case(&variant.fields);
        words.extend(case.map(|(name, _)| quote!(rename_all = #name)));
        let fields =
            (!variant.fields.is_empty()).then(|| self.fields(&variant.fields, case, &quote!()));
        let (doc, form, name) = (doc(&variant.doc), form(&words), ident(&variant.name));
        quote!(#doc #form #name #fields)
    }

    fn fields(&self, fields: &[Field], case: Renaming, visibility: &TokenStream) -> TokenStream {
        let written = fields.iter().map(|field| {
            let mut words = Vec::new();
            let name = field.names.as_ref().map(|(name, member)| {
                if *member != spelled(name, case, Case::field) {
                    words.push(quote!(rename = #member));
                }
                let name = ident(name);
                quote!(#name:)
            });
            match field.presence {
                Presence::Required => {}
                Presence::Optional => words.push(quote!(optional)),
                Presence::Default => words.push(quote!(default)),
            }
            let ty = self.ty(&field.ty, &mut words);
            let (doc, form) = (doc(&field.doc), form(&words));
            quote!(#doc #form #visibility #name #ty)
        });
        match is_tuple(fields) {
            true => quote!((#(#written),*)),
            false => quote!({ #(#written,)* }),
        }
    }

    /// Writes a type, and adds its bounds to `words`.
    fn ty(&self, ty: &Ty, words: &mut Vec<TokenStream>) -> TokenStream {
        match ty {
            Ty::Null => quote!(()),
            Ty::Bool => quote!(bool),
            Ty::Leaf(it) => leaf(it, words),
            Ty::FreeForm => {
                let Tighten {
                    max_len,
                    max_items,
                    depth,
                } = self.limits;
                let [len, items, depth] = [max_len, max_items, depth].map(number);
                words.push(quote!(len = ..=#len, items = ..=#items, depth = #depth));
                quote!(::gpt_runtime::serde_json::Value)
            }
            Ty::Option(inner) => {
                let inner = self.ty(inner, words);
                quote!(Option<#inner>)
            }
            Ty::List { item, size, unique } => {
                let item = self.elements(item, *size, words);
                words.extend(unique.then(|| quote!(unique)));
                quote!(Vec<#item>)
            }
            Ty::Map { key, value, size } => {
                let value = self.elements(value, *size, words);
                let mut keys = Vec::new();
                let key = self.ty(key, &mut keys);
                words.extend((!keys.is_empty()).then(|| quote!(keys(#(#keys),*))));
                quote!(::std::collections::BTreeMap<#key, #value>)
            }
            Ty::Item { id, boxed } => {
                let name = ident(&self.items[*id].name);
                if *boxed {
                    quote!(Box<#name>)
                } else {
                    quote!(#name)
                }
            }
        }
    }

    fn elements(&self, element: &Ty, size: Size, words: &mut Vec<TokenStream>) -> TokenStream {
        let mut each = Vec::new();
        let written = self.ty(element, &mut each);
        let size = range(size);
        words.push(quote!(items = #size));
        match element {
            // A scalar's bounds reach it through the collection.
            Ty::Leaf(_) => words.extend(each),
            _ => words.extend((!each.is_empty()).then(|| quote!(each(#(#each),*)))),
        }
        written
    }
}

fn leaf(leaf: &Leaf, words: &mut Vec<TokenStream>) -> TokenStream {
    match leaf {
        &Leaf::Integer { min, max, step } => {
            let (ty, own_range) = integer_type(min, max.max(step.into()));
            if (min, max) != own_range {
                let (min, max) = (number(min), number(max));
                words.push(quote!(range = #min..=#max));
            }
            words.extend(
                (step > 1)
                    .then(|| number(step))
                    .map(|it| quote!(multiple_of = #it)),
            );
            ident(ty).into_token_stream()
        }
        Leaf::Float { min, max, divisor } => {
            let (low, high) = (float(min.value()), float(max.value()));
            words.push(quote!(range = #low..=#high));
            words.extend(min.exclusive.then(|| quote!(exclusive_min)));
            words.extend(max.exclusive.then(|| quote!(exclusive_max)));
            words.extend(
                divisor
                    .map(|it| float(it.to_f64()))
                    .map(|it| quote!(multiple_of = #it)),
            );
            quote!(f64)
        }
        Leaf::Text {
            len,
            pattern,
            format,
        } => {
            let len = range(*len);
            words.push(quote!(len = #len));
            words.extend(
                format
                    .map(|it| it.name())
                    .map(|name| quote!(format = #name)),
            );
            words.extend(pattern.as_ref().map(|pattern| quote!(pattern = #pattern)));
            quote!(String)
        }
    }
}

/// The smallest type that holds a range, and the range that it publishes by itself.
fn integer_type(min: i128, max: i128) -> (&'static str, (i128, i128)) {
    const TYPES: [(&str, i128, i128); 8] = [
        ("u8", 0, u8::MAX as i128),
        ("i8", i8::MIN as i128, i8::MAX as i128),
        ("u16", 0, u16::MAX as i128),
        ("i16", i16::MIN as i128, i16::MAX as i128),
        ("u32", 0, u32::MAX as i128),
        ("i32", i32::MIN as i128, i32::MAX as i128),
        ("u64", 0, u64::MAX as i128),
        ("i64", i64::MIN as i128, i64::MAX as i128),
    ];
    let fitting = TYPES
        .into_iter()
        .find(|&(_, low, high)| low <= min && max <= high);
    let (name, low, high) = fitting.unwrap_or(("i128", i128::MIN, i128::MAX));
    (name, (low.max(-MAX_SAFE), high.min(MAX_SAFE)))
}

/// What can be a map's key also gets the traits for that.
fn derives(item: &Item) -> TokenStream {
    let is_ordered = |ty: &Ty| {
        matches!(
            ty,
            Ty::Bool | Ty::Leaf(Leaf::Text { .. } | Leaf::Integer { .. })
        )
    };
    match &item.body {
        Body::Enum(..) if item.fields().is_empty() => {
            quote!(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)
        }
        Body::Struct(fields) if is_tuple(fields) && fields.iter().all(|it| is_ordered(&it.ty)) => {
            quote!(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)
        }
        _ => quote!(Clone, Debug, PartialEq),
    }
}

/// A `rename_all`, with its name.
type Renaming = Option<(&'static str, Case)>;

type Rename = fn(Case, &str) -> String;

fn spelled(name: &str, case: Renaming, rename: Rename) -> String {
    case.map_or_else(|| name.to_owned(), |(_, case)| rename(case, name))
}

fn common_case(fields: &[Field]) -> Renaming {
    let names = fields.iter().filter_map(|field| field.names.as_ref());
    best_case(
        &names.map(|it| (&*it.0, &*it.1)).collect::<Vec<_>>(),
        Case::field,
    )
}

fn common_variant_case(variants: &[Variant]) -> Renaming {
    let names = variants.iter().filter_map(|variant| match &variant.value {
        Some(Scalar::Text(text)) => Some((&*variant.name, &**text)),
        _ => None,
    });
    best_case(&names.collect::<Vec<_>>(), Case::variant)
}

/// The first of the renamings that turn the most Rust names into their JSON names.
fn best_case(names: &[(&str, &str)], rename: Rename) -> Renaming {
    let misses = |&case: &Renaming| {
        names
            .iter()
            .filter(|it| spelled(it.0, case, rename) != it.1)
            .count()
    };
    if misses(&None) == 0 {
        return None;
    }
    [None]
        .into_iter()
        .chain(CASES.map(Some))
        .min_by_key(misses)
        .flatten()
}

fn is_tuple(fields: &[Field]) -> bool {
    fields.first().is_some_and(|field| field.names.is_none())
}

fn ident(name: &str) -> Ident {
    // `gen` is reserved from edition 2024 on, which syn does not know.
    let plain = syn::parse_str(name).ok().filter(|_| name != "gen");
    plain.unwrap_or_else(|| Ident::new_raw(name, Span::call_site()))
}

fn form(words: &[TokenStream]) -> Option<TokenStream> {
    (!words.is_empty()).then(|| quote!(#[form(#(#words),*)]))
}

fn doc(text: &Option<String>) -> TokenStream {
    let lines = text
        .iter()
        .flat_map(|it| it.lines())
        .map(|line| format!(" {line}"));
    quote!(#(#[doc = #lines])*)
}

fn range(size: Size) -> TokenStream {
    let (min, max) = ((size.min > 0).then(|| number(size.min)), number(size.max));
    quote!(#min..=#max)
}

fn number(value: impl Into<i128>) -> TokenStream {
    Literal::i128_unsuffixed(value.into()).into_token_stream()
}

fn float(value: f64) -> TokenStream {
    let sign = value.is_sign_negative().then(|| quote!(-));
    let digits = syn::LitFloat::new(&format!("{:?}", value.abs()), Span::call_site());
    quote!(#sign #digits)
}
