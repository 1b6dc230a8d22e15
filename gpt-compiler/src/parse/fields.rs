//! Reads the fields of a struct or a variant.

use std::cell::RefCell;

use proc_macro2::Span;
use syn::spanned::Spanned as _;
use syn::{Fields, Member, Type};

use super::attr::Attrs;
use super::case::Case;
use super::catalogue::Place;
use super::checks::Unheld;
use super::{name_of, refuse, span_of};
use crate::errors::Errors;
use crate::ir::{Fallback, Field, Made, Maker, Presence, Skipped, Spanned, Style, Variant};

/// What the type says about its fields.
pub(super) struct Context<'a> {
    pub outer: &'a Attrs,
    pub case: Option<Case>,
    pub has_default: bool,
    pub transparent: Option<Span>,
    /// Collects what only garde or validator can check.
    pub unheld: &'a RefCell<Vec<Unheld>>,
}

/// Gives `variant` its style and its fields.
pub(super) fn read(
    fields: &Fields,
    context: &Context<'_>,
    variant: &mut Variant,
    errors: &mut Errors,
) {
    variant.style = match fields {
        _ if context.transparent.is_some() => Style::Newtype,
        Fields::Named(_) => Style::Object,
        Fields::Unnamed(_) if fields.len() == 1 => Style::Newtype,
        Fields::Unnamed(_) => Style::Tuple,
        Fields::Unit => Style::Unit,
    };
    for (input, member) in fields.iter().zip(fields.members()) {
        let mut attrs = Attrs::parse(
            &input.attrs,
            Place::Field,
            Some(&input.ty),
            context.outer,
            errors,
        );
        let has_own_default = matches!(
            fallback(&attrs, context),
            Some(Fallback::Container | Fallback::Made(Maker::Function(_)))
        );
        let unheld = attrs.read_checks(&input.attrs, &input.ty, has_own_default, errors);
        context.unheld.borrow_mut().extend(unheld);
        let beside_transparent = context.transparent.is_some()
            && fields.len() > 1
            && (attrs.default.is_some() || is_phantom(&input.ty));
        if attrs.skip || beside_transparent {
            refuse(
                attrs
                    .first_limit
                    .or(attrs.validate.as_ref().map(syn::spanned::Spanned::span)),
                "a skipped field is never read, so nothing enforces this; remove it",
                errors,
            );
            let fallback = fallback(&attrs, context).unwrap_or(Fallback::Made(Maker::Default));
            variant.skipped.push(Skipped {
                member,
                ty: input.ty.clone(),
                fallback,
            });
        } else {
            let presence = presence(&input.ty, &attrs, context, variant.style, errors);
            variant
                .fields
                .push(field(input, member, attrs, context, presence));
        }
    }
    if variant.style == Style::Newtype && variant.fields.len() != 1 {
        refuse(
            context.transparent,
            "`transparent` needs exactly one field that is not skipped",
            errors,
        );
        variant.style = Style::Unit;
    }
}

fn field(
    input: &syn::Field,
    member: Member,
    attrs: Attrs,
    context: &Context<'_>,
    presence: Presence,
) -> Field {
    let span = input
        .ident
        .as_ref()
        .map_or_else(|| input.ty.span(), syn::Ident::span);
    let rename = |name: &str| {
        context
            .case
            .map_or_else(|| name.to_owned(), |case| case.field(name))
    };
    let name = attrs.rename.unwrap_or_else(|| match &member {
        Member::Named(ident) => name_of(ident, rename),
        Member::Unnamed(index) => Spanned {
            value: index.index.to_string(),
            span,
        },
    });
    let is_named = input.ident.is_some() && context.transparent.is_none();
    let (ty, made) = match attrs.from {
        Some(Spanned {
            value: (from, by),
            span,
        }) => (
            from,
            Some(Made {
                ty: input.ty.clone(),
                by,
                span,
            }),
        ),
        None => (input.ty.clone(), None),
    };
    Field {
        member,
        name,
        doc: attrs.doc,
        span,
        ty,
        made,
        validate: attrs.validate,
        limits: attrs.first_limit.map(|_| attrs.limits),
        limited: 0,
        never_null: attrs.optional.is_some() || attrs.required.is_some() && is_named,
        presence,
    }
}

fn fallback(attrs: &Attrs, context: &Context<'_>) -> Option<Fallback> {
    match &attrs.default {
        Some(default) => Some(Fallback::Made(default.value.clone())),
        None => context.has_default.then_some(Fallback::Container),
    }
}

fn presence(
    ty: &Type,
    attrs: &Attrs,
    context: &Context<'_>,
    style: Style,
    errors: &mut Errors,
) -> Presence {
    let absence = attrs
        .optional
        .or(attrs.skip_serializing_if)
        .or(span_of(attrs.default.as_ref()));
    if style != Style::Object {
        // serde passes over these on a newtype's one field.
        let absence = if style == Style::Newtype {
            attrs.optional
        } else {
            absence
        };
        refuse(
            absence,
            "only a named field can be absent; remove this, or name the fields",
            errors,
        );
        refuse(
            attrs.flatten,
            "only a named field can be flattened; remove `flatten`, or name the fields",
            errors,
        );
        return Presence::Required;
    }
    if attrs.flatten.is_some() && is_map(ty) {
        let message = "a form's objects are closed, so a map cannot take the other fields; remove `flatten`, or add #[form(skip)] to leave the map empty";
        refuse(attrs.flatten, message, errors);
        return Presence::Merged;
    }
    if attrs.flatten.is_some() {
        let own = absence
            .or(attrs.first_limit)
            .or(span_of(attrs.rename.as_ref()));
        refuse(
            own,
            "a flattened field does not stand in the JSON itself; move this to the fields of its type",
            errors,
        );
        return Presence::Merged;
    }
    match fallback(attrs, context) {
        Some(fallback) => Presence::Optional(fallback),
        None if attrs.required.is_some() => Presence::Required,
        None if absence.is_some() => Presence::Optional(Fallback::None),
        None if attrs.auto.is_some() => Presence::Auto,
        None => Presence::Required,
    }
}

fn is_phantom(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "PhantomData"))
}

/// Under an alias, the `Members` trait says the same.
fn is_map(ty: &Type) -> bool {
    let is_map = |last: &syn::PathSegment| {
        ["HashMap", "BTreeMap", "IndexMap"]
            .iter()
            .any(|map| last.ident == map)
            && !last.arguments.is_none()
    };
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(is_map))
}
