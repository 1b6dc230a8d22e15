//! From Rust syntax to the IR. A mistake is noted and passed over, so that the rest is still read.

mod attr;
pub(crate) mod case;
mod catalogue;
mod checks;
mod docs;
mod fields;
mod number;
mod schemars;
mod word;

use std::cell::RefCell;

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::spanned::Spanned as _;
use syn::{Attribute, Data, DataEnum, DeriveInput, Fields, Ident, Member, Type, parse_quote};

use self::attr::Attrs;
use self::catalogue::Place;
use self::checks::Unheld;
use self::fields::Context;
use crate::errors::Errors;
use crate::ir::{
    Conversion, Doc, Field, Item, Layout, Made, Name, Presence, Spanned, Style, Variant,
};

pub(crate) fn item(input: &DeriveInput, errors: &mut Errors) -> Item {
    let mut attrs = Attrs::parse(&input.attrs, Place::Type, None, &Attrs::default(), errors);
    let depth = attrs.limits.depth.take();
    let name = attrs
        .rename
        .clone()
        .unwrap_or_else(|| name_of(&input.ident, str::to_owned));
    if let (Some(limit), None) = (attrs.first_limit, &attrs.from) {
        errors.at(limit, "a bound goes on a field; move it there");
    }
    let is_read = |it: &&Attribute| it.path().is_ident("schemars") || checks::is_check(it);
    if let (Some(word), None) = (attrs.schemars, &attrs.auto)
        && let Some(attr) = all_attrs(input).flatten().find(is_read)
    {
        let name = &attr.path().segments[0].ident;
        errors.at(word, format!("this form would lose what `#[{name}(...)]` says in the type; add `auto`, which reads it"));
    }
    let unheld = RefCell::new(match attrs.from {
        Some(_) => all_attrs(input).flat_map(checks::unheld).collect(),
        None => checks::unheld(&input.attrs).collect(),
    });
    let (layout, mut variants) = match (&attrs.from, &input.data) {
        (Some(from), _) => (
            Layout::Converted,
            vec![converted(from, &attrs, name.clone())],
        ),
        (_, Data::Struct(data)) => a_struct(&data.fields, &attrs, name.clone(), &unheld, errors),
        (_, Data::Enum(data)) => an_enum(data, &attrs, &unheld, errors),
        (_, Data::Union(data)) => {
            errors.at(
                data.union_token.span,
                "a union cannot be a form; use an enum",
            );
            (Layout::Struct, vec![variant(None, name.clone())])
        }
    };
    count(&mut variants);
    let mut rules = match attrs.auto {
        Some(_) => checks::rules(unheld.take(), &input.attrs, &attrs.ignored, errors),
        None => Vec::new(),
    };
    rules.extend(attrs.validate);
    Item {
        ident: input.ident.clone(),
        generics: input.generics.clone(),
        name: definition_name(&name.value),
        namesakes: 0,
        doc: attrs.doc,
        deserialize: attrs.deserialize,
        auto: attrs.auto,
        rules,
        unenforced: attrs.unenforced,
        root: attrs.root,
        schemars: attrs.schemars,
        depth,
        runtime: attrs.runtime.unwrap_or_else(|| parse_quote!(::gpt_runtime)),
        default: attrs
            .default
            .filter(|_| attrs.from.is_none())
            .map(|default| default.value),
        layout,
        variants,
    }
}

/// Gives each variant and field its place.
fn count(variants: &mut [Variant]) {
    let mut limited = 0;
    for (position, variant) in variants.iter_mut().enumerate() {
        variant.position = position;
        for field in &mut variant.fields {
            field.limited = limited;
            limited += usize::from(field.limits.is_some());
        }
    }
}

/// Those of the type, of each variant and of each field.
fn all_attrs(input: &DeriveInput) -> impl Iterator<Item = &[Attribute]> {
    let (variants, fields): (Vec<_>, Vec<_>) = match &input.data {
        Data::Struct(data) => (Vec::new(), vec![&data.fields]),
        Data::Enum(data) => data
            .variants
            .iter()
            .map(|variant| (&variant.attrs, &variant.fields))
            .unzip(),
        Data::Union(_) => Default::default(),
    };
    let fields = fields.into_iter().flatten().map(|field| &field.attrs);
    fields
        .chain(variants)
        .chain([&input.attrs])
        .map(Vec::as_slice)
}

fn name_of(ident: &Ident, rename: impl FnOnce(&str) -> String) -> Name {
    Spanned {
        value: rename(&ident.unraw().to_string()),
        span: ident.span(),
    }
}

/// A name that needs no escaping in a `$ref`.
fn definition_name(name: &str) -> String {
    let plain = name.chars().map(|c| {
        if c.is_ascii_alphanumeric() || "-.".contains(c) {
            c
        } else {
            '_'
        }
    });
    if name.is_empty() {
        "_".to_owned()
    } else {
        plain.collect()
    }
}

/// A unit variant, to be filled in.
fn variant(ident: Option<Ident>, name: Name) -> Variant {
    Variant {
        ident,
        position: 0,
        name,
        value: None,
        doc: Doc::new(),
        is_default: false,
        style: Style::Unit,
        fields: Vec::new(),
        skipped: Vec::new(),
    }
}

fn converted(from: &Spanned<(Type, Conversion)>, attrs: &Attrs, name: Name) -> Variant {
    let (span, (from, by)) = (from.span, from.value.clone());
    let field = Field {
        member: Member::Unnamed(0.into()),
        name: name.clone(),
        doc: Doc::new(),
        span: from.span(),
        ty: from,
        made: Some(Made {
            ty: parse_quote!(Self),
            by,
            span,
        }),
        validate: None,
        limits: attrs.first_limit.map(|_| attrs.limits.clone()),
        limited: 0,
        presence: Presence::Required,
        never_null: false,
    };
    Variant {
        style: Style::Newtype,
        fields: vec![field],
        ..variant(None, name)
    }
}

fn refuse(span: Option<Span>, message: &str, errors: &mut Errors) {
    if let Some(span) = span {
        errors.at(span, message);
    }
}

fn span_of<T>(word: Option<&Spanned<T>>) -> Option<Span> {
    word.map(|word| word.span)
}

fn a_struct(
    fields: &Fields,
    attrs: &Attrs,
    name: Name,
    unheld: &RefCell<Vec<Unheld>>,
    errors: &mut Errors,
) -> (Layout, Vec<Variant>) {
    refuse(attrs.untagged, "`untagged` is for enums; remove it", errors);
    refuse(
        span_of(attrs.content.as_ref()),
        "`content` is for enums; remove it",
        errors,
    );
    refuse(
        span_of(attrs.rename_all_fields.as_ref()),
        "`rename_all_fields` is for enums; write `rename_all`",
        errors,
    );

    let context = Context {
        outer: attrs,
        case: attrs.rename_all,
        has_default: attrs.default.is_some(),
        transparent: attrs.transparent,
        unheld,
    };
    let mut variant = variant(None, name);
    fields::read(fields, &context, &mut variant, errors);
    if variant.style == Style::Tuple {
        refuse(
            span_of(attrs.default.as_ref()),
            "`default` makes fields optional, and a tuple has none; remove it",
            errors,
        );
    }
    let layout = match attrs.tag.clone() {
        Some(tag) if variant.style == Style::Object => Layout::TaggedStruct { tag },
        tag => {
            refuse(
                span_of(tag.as_ref()),
                "a tag needs an object to stand in; name the fields, or remove `tag`",
                errors,
            );
            Layout::Struct
        }
    };
    (layout, vec![variant])
}

fn an_enum(
    data: &DataEnum,
    attrs: &Attrs,
    unheld: &RefCell<Vec<Unheld>>,
    errors: &mut Errors,
) -> (Layout, Vec<Variant>) {
    refuse(
        attrs.transparent,
        "`transparent` is for structs; write `untagged`",
        errors,
    );
    refuse(
        span_of(attrs.default.as_ref()),
        "`default` is for structs and fields; move it to the field that holds this enum",
        errors,
    );

    let mut variants: Vec<_> = data
        .variants
        .iter()
        .filter_map(|variant| a_variant(variant, attrs, unheld, errors))
        .collect();
    let layout = match (attrs.tag.clone(), attrs.content.clone(), attrs.untagged) {
        (None, None, None) if variants.iter().all(|variant| variant.style == Style::Unit) => {
            Layout::Choice
        }
        (None, None, None) => Layout::External,
        (None, None, Some(_)) => Layout::Untagged,
        (Some(tag), None, None) => Layout::Internal { tag },
        (Some(tag), Some(content), None) => Layout::Adjacent { tag, content },
        (_, content, untagged) => {
            refuse(
                untagged,
                "an enum is `untagged` or has a `tag` and `content`, not both; remove one",
                errors,
            );
            refuse(
                span_of(content.as_ref()).filter(|_| untagged.is_none()),
                "`content` needs a tag; add `tag = \"...\"`",
                errors,
            );
            Layout::Untagged
        }
    };
    if let Layout::Internal { .. } = layout {
        // The tag joins the members of what a newtype variant holds.
        for variant in variants
            .iter_mut()
            .filter(|variant| variant.style == Style::Newtype)
        {
            (variant.style, variant.fields[0].presence) = (Style::Object, Presence::Merged);
        }
    }
    (layout, variants)
}

fn a_variant(
    input: &syn::Variant,
    of: &Attrs,
    unheld: &RefCell<Vec<Unheld>>,
    errors: &mut Errors,
) -> Option<Variant> {
    let attrs = Attrs::parse(&input.attrs, Place::Variant, None, of, errors);
    if attrs.skip {
        return None;
    }
    unheld.borrow_mut().extend(checks::unheld(&input.attrs));
    let rename = |name: &str| {
        of.rename_all
            .map_or_else(|| name.to_owned(), |case| case.variant(name))
    };
    let name = attrs
        .rename
        .clone()
        .unwrap_or_else(|| name_of(&input.ident, rename));
    let mut variant = Variant {
        value: attrs.value.clone(),
        doc: attrs.doc.clone(),
        is_default: input
            .attrs
            .iter()
            .any(|attr| attr.path().is_ident("default")),
        ..variant(Some(input.ident.clone()), name)
    };
    let case = attrs
        .rename_all
        .or(of.rename_all_fields.as_ref().map(|case| case.value));
    fields::read(
        &input.fields,
        &Context {
            outer: &attrs,
            case,
            has_default: false,
            transparent: None,
            unheld,
        },
        &mut variant,
        errors,
    );
    Some(variant)
}
