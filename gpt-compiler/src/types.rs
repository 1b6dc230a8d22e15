//! Looks into the types of fields, as they are spelled.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{GenericArgument, Ident, PathArguments, Type};

/// Calls `visit` on a type and then on each type within it.
pub(crate) fn walk(ty: &mut Type, visit: &mut dyn FnMut(&mut Type) -> Walk) {
    if let Walk::Skip = visit(ty) {
        return;
    }
    match ty {
        Type::Array(array) => walk(&mut array.elem, visit),
        Type::Group(group) => walk(&mut group.elem, visit),
        Type::Paren(paren) => walk(&mut paren.elem, visit),
        Type::Reference(reference) => walk(&mut reference.elem, visit),
        Type::Slice(slice) => walk(&mut slice.elem, visit),
        Type::Tuple(tuple) => tuple
            .elems
            .iter_mut()
            .for_each(|element| walk(element, visit)),
        Type::Path(path) => {
            for segment in &mut path.path.segments {
                if let PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                    for argument in &mut arguments.args {
                        if let GenericArgument::Type(argument) = argument {
                            walk(argument, visit);
                        }
                    }
                }
            }
        }
        _ => {}
    }
}

pub(crate) enum Walk {
    Enter,
    Skip,
}

/// The outermost types within `ty` that are `wanted`.
pub(crate) fn find(ty: &Type, wanted: impl Fn(&Type) -> bool) -> Vec<Type> {
    let mut found = Vec::new();
    walk(&mut ty.clone(), &mut |ty| {
        if wanted(ty) {
            found.push(ty.clone());
            Walk::Skip
        } else {
            Walk::Enter
        }
    });
    found
}

/// Whether `ty` is `Self`, or the type `name` with any arguments.
pub(crate) fn is_itself(ty: &Type, name: &Ident) -> bool {
    let Type::Path(ty) = ty else { return false };
    let mut segments = ty
        .path
        .segments
        .iter()
        .map(|segment| &segment.ident)
        .skip_while(|ident| *ident == "self");
    ty.qself.is_none()
        && segments
            .next()
            .is_some_and(|ident| ident == name || ident == "Self")
        && segments.next().is_none()
}

/// Whether `ty` is spelled `Cow<'static, ...>`.
pub(crate) fn is_static_cow(ty: &Type) -> bool {
    let Type::Path(ty) = ty else { return false };
    ty.path.segments.last().is_some_and(|last| {
        let PathArguments::AngleBracketed(arguments) = &last.arguments else {
            return false;
        };
        last.ident == "Cow"
            && matches!(arguments.args.first(), Some(GenericArgument::Lifetime(lifetime)) if lifetime.ident == "static")
    })
}

/// Whether `ty` is one of `parameters`, or an associated type of one.
pub(crate) fn is_parameter(ty: &Type, parameters: &[&Ident]) -> bool {
    match ty {
        Type::Path(syn::TypePath {
            qself: Some(qself), ..
        }) => is_parameter(&qself.ty, parameters),
        Type::Path(ty) => {
            ty.path.leading_colon.is_none() && parameters.contains(&&ty.path.segments[0].ident)
        }
        Type::Group(group) => is_parameter(&group.elem, parameters),
        _ => false,
    }
}

/// `tokens`, made to cover just what `ty` does in the source. All that rustc finds wrong with them is
/// then at one place, and it says so once.
pub(crate) fn in_place_of(ty: &Type, tokens: TokenStream) -> TokenStream {
    let mut spans = ty.to_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    let last = spans.last().unwrap_or(first);
    let mut tokens: Vec<_> = tokens.into_iter().collect();
    if let [start, .., end] = &mut tokens[..] {
        start.set_span(first);
        end.set_span(last);
    }
    tokens.into_iter().collect()
}
