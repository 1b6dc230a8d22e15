//! The constants that describe a type to the linker.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Member, Type, parse_quote};

use super::generics::{self, Header};
use super::{doc, limits};
use crate::ir::{Fallback, Field, Item, Layout, Maker, Presence, Scalar, Style, Variant};
use crate::json;
use crate::types::{self, Walk};

pub(super) fn impls(item: &Item) -> TokenStream {
    let header = Header::describing(item);
    let (id, limits, definition) = (id(item), limits::table(item), definition(item));
    let fallbacks = limits::fallbacks(item);
    let named = header.implement(
        quote!(Named),
        quote! {
            const ID: __gpt::Id = #id;
            #fallbacks
            const LIMITS: &'static [&'static __gpt::Limits] = #limits;
            const DEFINITION: __gpt::Definition = #definition;
        },
    );
    let form = |definition: TokenStream| {
        let link = quote!(__gpt::Link::new(<Self as __gpt::Named>::ID, &#definition));
        header.implement(
            quote!(Form),
            quote!(const SHAPE: &'static __gpt::Shape = &__gpt::Shape::Named(#link);),
        )
    };
    if item.is_generic() {
        let form = form(quote!(<Self as __gpt::Named>::DEFINITION));
        return quote!(#named #form);
    }
    // Only through a static can shapes mention each other in a cycle.
    let (form, ty) = (
        form(quote!(__DEFINITION)),
        generics::concrete(item, &quote!('static)),
    );
    let checks = item.variants.iter().enumerate().flat_map(|(variant, Variant { fields, .. })| {
        fields.iter().enumerate().map(move |(index, field)| {
            let [variant, index] = [variant, index].map(Literal::usize_unsuffixed);
            let check = quote_spanned!(field.span=> __gpt::check_field(&__DEFINITION, #variant, #index));
            quote!(const _: () = #check;)
        })
    });
    quote! {
        static __DEFINITION: __gpt::Definition = <#ty as __gpt::Named>::DEFINITION.sealed();
        #named
        #form
        #(#checks)*
    }
}

fn id(item: &Item) -> TokenStream {
    let name = format!("::{}#{}@", item.ident, item.namesakes);
    let place =
        quote!(__gpt::concat!(__gpt::module_path!(), #name, __gpt::line!(), ":", __gpt::column!()));
    let mut id = quote!(__gpt::Id::new(#place, __gpt::option_env!("CARGO_PKG_VERSION")));
    if item.is_generic() {
        for field in item.fields() {
            let (shape, limits) = (outline(item, field), limits::of(item, field));
            id.extend(quote!(.field(#shape, #limits)));
        }
        id.extend(
            item.depth
                .as_ref()
                .map(limits::depth)
                .map(|depth| quote!(.depth(#depth))),
        );
    }
    id
}

fn definition(item: &Item) -> TokenStream {
    let (label, name, doc, generic) = (
        item.ident.unraw().to_string(),
        &item.name,
        doc::escaped(&item.doc),
        item.is_generic(),
    );
    let depth = match (item.depth.as_ref().map(limits::depth), &item.auto) {
        (Some(depth), _) => quote!(Own(#depth)),
        (None, Some(_)) => quote!(Fallback(<Self as __gpt::Named>::FALLBACKS.levels())),
        (None, None) => quote!(None),
    };
    let (default, ruled) = (
        doc::default(item),
        !item.rules.is_empty() || item.fields().any(Field::is_ruled),
    );
    let layout = layout(item);
    let variants = item.variants.iter().map(|each| variant(item, each));
    quote! {
        __gpt::Definition {
            label: #label,
            name: #name,
            doc: #doc,
            default: #default,
            depth: __gpt::Depth::#depth,
            ruled: #ruled,
            generic: #generic,
            layout: __gpt::Layout::#layout,
            variants: &[#(#variants),*],
            digest: <Self as __gpt::Named>::ID,
        }
    }
}

fn layout(item: &Item) -> TokenStream {
    let json = |name: &crate::ir::Name| json::string(&name.value);
    match &item.layout {
        Layout::Struct => quote!(Struct),
        Layout::Converted => quote!(Converted),
        Layout::External => quote!(External),
        Layout::Untagged => quote!(Untagged),
        Layout::TaggedStruct { tag } => {
            let tag = json(tag);
            quote!(TaggedStruct { tag: #tag })
        }
        Layout::Internal { tag } => {
            let tag = json(tag);
            quote!(Internal { tag: #tag })
        }
        Layout::Adjacent { tag, content } => {
            let (tag, content) = (json(tag), json(content));
            quote!(Adjacent { tag: #tag, content: #content })
        }
        Layout::Choice => {
            let all = |wanted: fn(&Scalar) -> bool| {
                item.variants
                    .iter()
                    .all(|variant| wanted(&variant.written()))
            };
            match () {
                () if all(|value| matches!(value, Scalar::Text(_))) => {
                    quote!(Choice(__gpt::Values::Strings))
                }
                () if all(|value| matches!(value, Scalar::Integer(_))) => {
                    quote!(Choice(__gpt::Values::Integers))
                }
                () if all(|value| !matches!(value, Scalar::Float(_))) => {
                    quote!(Choice(__gpt::Values::Mixed))
                }
                () => quote!(Choice(__gpt::Values::Rounded)),
            }
        }
    }
}

fn variant(item: &Item, variant: &Variant) -> TokenStream {
    let path = [Some(&item.ident), variant.ident.as_ref()]
        .into_iter()
        .flatten()
        .map(|ident| ident.unraw().to_string());
    let label = path.collect::<Vec<_>>().join("::");
    let (name, doc) = (
        variant.written().json(),
        doc::escaped(&doc::of_variant(item, variant)),
    );
    let style = match variant.style {
        Style::Unit => quote!(Unit),
        Style::Newtype => quote!(Newtype),
        Style::Tuple => quote!(Tuple),
        Style::Object => quote!(Object),
    };
    let fields = variant.fields.iter().map(|each| field(item, each));
    quote!(__gpt::Variant { label: #label, name: #name, doc: #doc, style: __gpt::Style::#style, fields: &[#(#fields),*] })
}

fn field(item: &Item, field: &Field) -> TokenStream {
    let label = match (&item.layout, &field.member) {
        (Layout::Converted, _) => String::new(),
        (_, Member::Named(ident)) => ident.unraw().to_string(),
        (_, Member::Unnamed(index)) => index.index.to_string(),
    };
    let (name, doc) = (json::string(&field.name.value), doc::escaped(&field.doc));
    let (shape, limits) = (
        shape(item, field, &parse_quote!(__gpt::Itself<Self>)),
        limits::of(item, field),
    );
    let key = &field.name.value;
    let presence = match field.presence {
        Presence::Required => quote!(Required),
        Presence::Auto => quote!(auto(#shape)),
        Presence::Optional(_) if field.made.is_some() || field.never_null => quote!(Optional),
        Presence::Optional(Fallback::Made(Maker::Default)) => {
            quote!(Defaulted.unless_option(#shape))
        }
        Presence::Optional(Fallback::None) => {
            quote!(Optional.unless_option(#shape))
        }
        Presence::Optional(_) => quote!(Optional),
        Presence::Merged => quote!(Merged),
    };
    quote! {
        __gpt::Field { label: #label, key: #key, name: #name, doc: #doc, presence: __gpt::Presence::#presence, shape: #shape, limits: #limits }
    }
}

/// A field's shape, for what a generic type's id rests on, and so cannot mention that type.
pub(super) fn outline(item: &Item, field: &Field) -> TokenStream {
    shape(item, field, &parse_quote!(()))
}

/// A field's shape. Where a generic type mentions itself, `stand_in` takes its place.
fn shape(item: &Item, field: &Field, stand_in: &Type) -> TokenStream {
    if !item.is_generic() {
        let ty = written_type(field, &field.ty);
        return quote!(<#ty as __gpt::Decode<'_>>::__SHAPE);
    }
    let mut ty = field.ty.clone();
    types::walk(&mut ty, &mut |ty| {
        if !types::is_itself(ty, &item.ident) {
            return Walk::Enter;
        }
        *ty = stand_in.clone();
        Walk::Skip
    });
    let ty = written_type(field, &ty);
    quote!(<#ty as __gpt::Form>::SHAPE)
}

/// The type that the body has for a field of type `ty`.
pub(super) fn written_type(field: &Field, ty: &Type) -> TokenStream {
    if field.never_null {
        types::in_place_of(ty, quote!(<#ty as __gpt::Optional>::Inner))
    } else {
        ty.to_token_stream()
    }
}
