//! Reads the fields of a struct or a variant.

use proc_macro2::Span;
use syn::spanned::Spanned as _;
use syn::{Fields, Member, Type};

use super::attr::Attrs;
use super::case::Case;
use super::words::Place;
use super::{docs, name_of, refuse, span_of};
use crate::errors::Errors;
use crate::ir::{Fallback, Field, Maker, Presence, Skipped, Spanned, Style, Variant};

/// What the type says about its fields.
pub(super) struct Context {
    pub case: Option<Case>,
    pub has_default: bool,
    pub transparent: Option<Span>,
}

/// Gives `variant` its style and its fields.
pub(super) fn read(fields: &Fields, context: &Context, variant: &mut Variant, errors: &mut Errors) {
    variant.style = match fields {
        _ if context.transparent.is_some() => Style::Newtype,
        Fields::Named(_) => Style::Object,
        Fields::Unnamed(_) if fields.len() == 1 => Style::Newtype,
        Fields::Unnamed(_) => Style::Tuple,
        Fields::Unit => Style::Unit,
    };
    for (input, member) in fields.iter().zip(fields.members()) {
        let attrs = Attrs::parse(&input.attrs, Place::Field, errors);
        let beside_transparent = context.transparent.is_some()
            && fields.len() > 1
            && (attrs.default.is_some() || is_phantom(&input.ty));
        if attrs.skip || beside_transparent {
            refuse(
                attrs.first_limit,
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
            let presence = presence(&attrs, context, variant.style, errors);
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
    context: &Context,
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
    Field {
        member,
        name,
        doc: docs::text(&input.attrs),
        span,
        ty: input.ty.clone(),
        limits: attrs.first_limit.map(|_| attrs.limits),
        presence,
        never_null: attrs.optional.is_some(),
    }
}

fn fallback(attrs: &Attrs, context: &Context) -> Option<Fallback> {
    match &attrs.default {
        Some(default) => Some(Fallback::Made(default.value.clone())),
        None => context.has_default.then_some(Fallback::Container),
    }
}

fn presence(attrs: &Attrs, context: &Context, style: Style, errors: &mut Errors) -> Presence {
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
            "only a named member can be absent; remove this, or name the fields",
            errors,
        );
        refuse(
            attrs.flatten,
            "only a named field can be flattened; remove `flatten`, or name the fields",
            errors,
        );
        return Presence::Required;
    }
    if attrs.flatten.is_some() {
        let own = absence
            .or(attrs.first_limit)
            .or(span_of(attrs.rename.as_ref()));
        refuse(
            own,
            "a flattened field is no member of its own; move this to the fields of its type",
            errors,
        );
        return Presence::Merged;
    }
    match fallback(attrs, context) {
        Some(fallback) => Presence::Optional(fallback),
        None if absence.is_some() => Presence::Optional(Fallback::None),
        None => Presence::Required,
    }
}

fn is_phantom(ty: &Type) -> bool {
    matches!(ty, Type::Path(ty) if ty.path.segments.last().is_some_and(|last| last.ident == "PhantomData"))
}
