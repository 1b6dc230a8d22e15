//! The rules that a definition must keep, as far as they show in that one definition.
//! Those that depend on other types are the linker's.

use quote::ToTokens;
use syn::{Error, GenericParam, PathArguments, Type};

use crate::errors::Errors;
use crate::ir::{Conversion, Item, Layout, Made, Name, Presence, Style, Variant};
use crate::types;

pub(crate) fn item(item: &Item, errors: &mut Errors) {
    check_generic_root(item, errors);
    check_impls_without_root(item, errors);
    check_borrowing_deserialize(item, errors);
    check_circular_deserialize(item, errors);
    check_rules_on_merged_fields(item, errors);
    check_empty_enum(item, errors);
    check_tagged_tuples(item, errors);
    check_stray_values(item, errors);
    check_repeated_variants(item, errors);
    check_repeated_members(item, errors);
    check_references(item, errors);
    check_static_borrows(item, errors);
    check_growing_recursion(item, errors);
}

fn check_generic_root(item: &Item, errors: &mut Errors) {
    if let (Some(root), true) = (item.root, item.is_generic()) {
        let fix = format!(
            "remove `root`, and wrap one instance: `#[form(root)] struct Name({}<...>);`",
            item.ident
        );
        errors.at(
            root,
            format!("a root has one form, so it has no type or const parameters; {fix}"),
        );
    }
}

fn check_impls_without_root(item: &Item, errors: &mut Errors) {
    for (word, library) in [(item.schemars, "schemars"), (item.deserialize, "serde")] {
        if let (Some(word), None) = (word, item.root) {
            errors.at(
                word,
                format!("only a root has a form to hand to {library}; add `root`"),
            );
        }
    }
}

fn check_borrowing_deserialize(item: &Item, errors: &mut Errors) {
    if let (Some(word), Some(_)) = (item.deserialize, item.generics.lifetimes().next()) {
        errors.at(
            word,
            "serde may have no JSON text to borrow from; use owned fields, or call `decode`",
        );
    }
}

fn check_circular_deserialize(item: &Item, errors: &mut Errors) {
    if let (Some(word), Layout::Converted) = (item.deserialize, &item.layout)
        && item.fields().any(|field| {
            matches!(
                field.made,
                Some(Made {
                    by: Conversion::Serde(_),
                    ..
                })
            )
        })
    {
        errors.at(word, "`as` builds the value with the type's own `Deserialize`; remove `deserialize`, and use `Checked`");
    }
}

fn check_rules_on_merged_fields(item: &Item, errors: &mut Errors) {
    for field in item.fields() {
        if matches!(field.presence, Presence::Merged) && !field.is_plain() {
            errors.at(field.span, "this field is merged into the object around it; move its conversion or `validate` to its type");
        }
    }
}

fn check_empty_enum(item: &Item, errors: &mut Errors) {
    if item.variants.is_empty() {
        errors.at(
            item.ident.span(),
            "this enum admits no value; give it a variant that is not skipped",
        );
    }
}

fn check_tagged_tuples(item: &Item, errors: &mut Errors) {
    for variant in &item.variants {
        if let (Layout::Internal { .. }, Style::Tuple, Some(ident)) =
            (&item.layout, variant.style, &variant.ident)
        {
            errors.at(ident.span(), "a tuple has no place for a tag; name the fields, or add `content = \"...\"` beside `tag`");
        }
    }
}

fn check_stray_values(item: &Item, errors: &mut Errors) {
    for value in item
        .variants
        .iter()
        .filter_map(|variant| variant.value.as_ref())
    {
        if !matches!(item.layout, Layout::Choice) {
            errors.at(value.span, "`value` is for an enum that has only unit variants, and no `tag` or `untagged`; use `rename`");
        }
    }
}

fn check_repeated_variants(item: &Item, errors: &mut Errors) {
    if let Layout::Untagged = item.layout {
        return;
    }
    let span = |variant: &Variant| {
        variant
            .value
            .as_ref()
            .map_or(variant.name.span, |value| value.span)
    };
    let written: Vec<_> = item
        .variants
        .iter()
        .map(|variant| (variant.written(), span(variant)))
        .collect();
    for (index, (value, span)) in written.iter().enumerate() {
        if let Some(earlier) = written[..index]
            .iter()
            .position(|(earlier, _)| earlier == value)
        {
            let earlier = item.variants[earlier].ident.to_token_stream();
            errors.at(
                *span,
                format!(
                    "`{earlier}` is written as {} too; rename one of them",
                    value.json()
                ),
            );
        }
    }
}

fn check_repeated_members(item: &Item, errors: &mut Errors) {
    let mut repeated = |name: &Name, owner: &str| {
        errors.at(
            name.span,
            format!("{owner} is named {:?} too; rename one of them", name.value),
        );
    };
    if let Layout::Adjacent { tag, content } = &item.layout
        && tag.value == content.value
    {
        repeated(content, "the tag");
    }
    for variant in item
        .variants
        .iter()
        .filter(|variant| variant.style == Style::Object)
    {
        let fields: Vec<_> = variant
            .fields
            .iter()
            .filter(|field| !matches!(field.presence, Presence::Merged))
            .collect();
        for (index, field) in fields.iter().enumerate() {
            if let Layout::Internal { tag } | Layout::TaggedStruct { tag } = &item.layout
                && tag.value == field.name.value
            {
                repeated(&field.name, "the tag");
            } else if let Some(earlier) = fields[..index]
                .iter()
                .find(|earlier| earlier.name.value == field.name.value)
            {
                repeated(
                    &field.name,
                    &format!("the field `{}`", earlier.member.to_token_stream()),
                );
            }
        }
    }
}

fn check_references(item: &Item, errors: &mut Errors) {
    for reference in item
        .fields()
        .flat_map(|field| types::find(&field.ty, |ty| matches!(ty, Type::Reference(_))))
    {
        let message = "a reference cannot hold a string that has escapes; use `Cow<'a, str>`, which borrows when it can, or an owned type";
        errors.push(Error::new_spanned(reference, message));
    }
}

fn check_static_borrows(item: &Item, errors: &mut Errors) {
    for ty in item
        .fields()
        .flat_map(|field| types::find(&field.ty, types::is_static_cow))
    {
        let message = "this could only borrow from a body that lives for ever; use `String`, or give the type a lifetime";
        errors.push(Error::new_spanned(ty, message));
    }
}

/// `Tree<T>` may hold `Tree<T>`, but `Tree<Vec<T>>` would be a new type at each level.
fn check_growing_recursion(item: &Item, errors: &mut Errors) {
    let parameters = item
        .generics
        .params
        .iter()
        .filter_map(|parameter| match parameter {
            GenericParam::Type(parameter) => Some(parameter.ident.to_string()),
            GenericParam::Const(parameter) => Some(parameter.ident.to_string()),
            GenericParam::Lifetime(_) => None,
        });
    let parameters: Vec<_> = parameters.collect();
    for mention in item
        .fields()
        .flat_map(|field| types::find(&field.ty, |ty| types::is_itself(ty, &item.ident)))
    {
        let Type::Path(path) = &mention else { continue };
        let Some(PathArguments::AngleBracketed(arguments)) =
            path.path.segments.last().map(|last| &last.arguments)
        else {
            continue;
        };
        let arguments = arguments
            .args
            .iter()
            .map(|argument| argument.to_token_stream().to_string());
        if !arguments
            .filter(|argument| !argument.starts_with('\''))
            .eq(parameters.iter().cloned())
        {
            errors.push(Error::new_spanned(
                mention,
                "a generic type can only hold itself with the same arguments; write `Self`",
            ));
        }
    }
}
