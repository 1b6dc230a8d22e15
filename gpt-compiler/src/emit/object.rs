//! Reading a variant's fields into slots, and building it from them.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Ident, Type};

use super::early::Early;
use super::{limits, rules, shape};
use crate::ir::{Fallback, Field, Item, Layout, Maker, Presence, Style, Variant};
use crate::{json, types};

/// The local that holds a field, by its position: a user's names never name a local.
pub(super) fn slot(index: usize) -> TokenStream {
    format_ident!("__slot{index}").into_token_stream()
}

/// A table in which the reader looks up names, as the value of a constant.
pub(super) fn names<'a>(names: impl IntoIterator<Item = &'a str>) -> TokenStream {
    let names = names.into_iter();
    quote!(&__gpt::Names::new(&__gpt::Table::new([#(#names),*])))
}

/// A member's name as a compact body has it.
pub(super) fn compact(name: &str) -> String {
    format!("{}:", json::string(name))
}

/// A step that gives a field's value.
fn step(item: &Item, field: &Field) -> TokenStream {
    let (ty, limits) = (
        shape::written_type(field, &field.ty),
        limits::for_reader(item, field),
    );
    rules::of_field(
        field,
        false,
        quote!(<#ty as __gpt::Decode<'_>>::__field::<__M>(__reader, #limits, __levels)),
    )
}

pub(super) fn read(item: &Item, field: &Field) -> TokenStream {
    let step = step(item, field);
    quote!(#step?)
}

/// The type in a field's slot.
pub(super) fn slot_type(field: &Field) -> TokenStream {
    if field.is_plain() {
        shape::written_type(field, &field.ty)
    } else {
        field.declared().to_token_stream()
    }
}

pub(super) struct Member<'a> {
    pub name: &'a str,
    pub slot: TokenStream,
    /// The function that takes it, and that function's last arguments.
    pub method: TokenStream,
    pub arguments: TokenStream,
}

impl<'a> Member<'a> {
    /// One whose value `step` gives.
    pub fn by(name: &'a str, slot: TokenStream, step: &TokenStream) -> Self {
        Self {
            name,
            slot,
            method: quote!(__gpt::Reader::member),
            arguments: quote!(|__reader| #step),
        }
    }

    fn of(item: &Item, field: &'a Field, slot: TokenStream) -> Self {
        let name = &field.name.value;
        if !field.is_plain() {
            return Self::by(name, slot, &step(item, field));
        }
        let (ty, limits) = (
            shape::written_type(field, &field.ty),
            limits::for_reader(item, field),
        );
        Self {
            name,
            slot,
            method: quote!(<#ty as __gpt::Decode<'_>>::__member::<__M>),
            arguments: quote!(#limits, __levels),
        }
    }
}

/// A closure that reads members for as long as they are among `members`.
pub(super) fn fill(members: &[Member<'_>]) -> TokenStream {
    if members.is_empty() {
        return quote!(|_| __gpt::Ok(()));
    }
    let names = names(members.iter().map(|member| member.name));
    let steps = members.iter().enumerate().map(
        |(
            index,
            Member {
                slot,
                method,
                arguments,
                ..
            },
        )| {
            let next = members
                .get(index + 1)
                .map(|next| format!(",{}", compact(next.name)));
            let (position, next) = (Literal::usize_unsuffixed(index), next.unwrap_or_default());
            quote!(__key = #method(__reader, __key, #position, &mut #slot, #next, #arguments);)
        },
    );
    let first = compact(members[0].name);
    quote!(#[cfg_attr(not(debug_assertions), inline(always))] |__reader| {
        const __NAMES: &__gpt::Names = #names;
        let mut __key = __reader.first_key(#first);
        loop {
            __key = __reader.look_up::<__M>(__key, __NAMES);
            #(#steps)*
            if let __gpt::Some(__end) = __key.end() { return __end; }
        }
    })
}

/// Whether a variant is read by a method of its own. rustc's time to check a function grows with the square of
/// its closures, so an enum's variants do not share one.
fn has_method(item: &Item, variant: &Variant) -> bool {
    let tagged = matches!(
        item.layout,
        Layout::Internal { .. } | Layout::Adjacent { .. }
    );
    variant.ident.is_some()
        && (variant.style == Style::Object || tagged && variant.style == Style::Unit)
}

fn method_name(variant: &Variant) -> Ident {
    format_ident!("__read_variant{}", variant.position)
}

/// Those methods. Each takes the slots of its early members.
pub(super) fn methods(item: &Item, early: &Early<'_>) -> impl Iterator<Item = TokenStream> {
    item.variants
        .iter()
        .filter(|variant| has_method(item, variant))
        .map(move |variant| {
            let slots = early.of_variant(variant).map(|(index, field, _)| {
                let (slot, ty) = (slot(index), slot_type(field));
                quote!(mut #slot: __gpt::Option<__M::Out<#ty>>)
            });
            let (name, body) = (method_name(variant), body(item, variant, early));
            quote! {
                #[cfg_attr(not(debug_assertions), inline(always))]
                fn #name<__M: __gpt::Mode, __J: __gpt::Join<'__de>>(
                    __reader: &mut __gpt::Reader<'__de, '_>,
                    __levels: __gpt::Levels<'_>,
                    __join: __J,
                    #(#slots),*
                ) -> __gpt::Step<__M::Out<Self>> { #body }
            }
        })
}

/// A step that reads the rest of an open object, shared with `__join`, and builds the variant.
pub(super) fn members(item: &Item, variant: &Variant, early: &Early<'_>) -> TokenStream {
    let (slots, so_far): (Vec<_>, Vec<_>) = early
        .of_variant(variant)
        .map(|(index, _, so_far)| (slot(index), so_far))
        .unzip();
    if has_method(item, variant) {
        let name = method_name(variant);
        return quote!(Self::#name::<__M, _>(__reader, __levels, __join #(, #so_far)*));
    }
    let body = body(item, variant, early);
    quote!({ #(let mut #slots = #so_far;)* #body })
}

/// The statements of such a step, which is given the slots of its `early` members.
///
/// Slots are only ever borrowed. Moving out of them would have rustc track each one's drop on every path.
fn body(item: &Item, variant: &Variant, early: &Early<'_>) -> TokenStream {
    let (mut empty, mut own, mut merged) = (Vec::new(), Vec::new(), Vec::new());
    let (mut required, mut defaulted, mut ruled) = (Vec::new(), Vec::new(), Vec::new());
    for (index, field) in variant.fields.iter().enumerate() {
        let (slot, ty) = (slot(index), &field.ty);
        empty.extend((!early.has(field)).then(|| slot.clone()));
        match &field.presence {
            Presence::Optional(fallback) if field.validate.is_some() => {
                let (default, value) = (
                    default(item).filter(|_| matches!(fallback, Fallback::Container)),
                    absent(fallback, &field.member, field.declared()),
                );
                let step = quote!(__gpt::Ok(__M::make(|_| { #default #value })));
                let step = rules::validated(field.validate.as_ref(), field.declared(), true, step);
                ruled.push(quote!(if #slot.is_none() { #slot = __gpt::Some(#step?); }));
            }
            Presence::Optional(_) => {}
            Presence::Auto if !field.is_plain() => {
                let absent =
                    rules::of_field(field, true, quote!(__reader.absent::<__M, #ty>(__fields)));
                ruled.push(quote!(if #slot.is_none() { #slot = __gpt::Some(#absent?); }));
            }
            Presence::Auto => {
                required.push(slot.clone());
                defaulted.push(quote!(<#ty as __gpt::Decode<'_>>::__or_none::<__M>(&mut #slot);));
            }
            Presence::Required | Presence::Merged => required.push(slot.clone()),
        }
        if let Presence::Merged = field.presence {
            let join =
                types::in_place_of(ty, quote!(<#ty as __gpt::Members<'__de>>::__join::<__M, _>));
            let call =
                types::in_place_of(ty, quote!(#join(__join, &mut #slot, __levels, __fields)));
            merged.push(quote!(let __join = #call;));
        } else {
            own.push(Member::of(item, field, slot));
        }
    }
    let position = Literal::usize_unsuffixed(variant.position);
    let fields = (!required.is_empty() || !ruled.is_empty())
        .then(|| quote!(let __fields = const { <Self as __gpt::Named>::DEFINITION.variants[#position].fields };));
    let filled = required.iter().map(|_| quote!(__gpt::Some(_)));
    let present = (!required.is_empty())
        .then(|| quote!(let (#(#filled,)*) = (#(&#required,)*) else { return __gpt::Err(__reader.lacks(__fields)) };));
    let (fill, build) = (
        fill(&own),
        make_from(
            item,
            variant,
            |slot| quote!(__M::empty(__proof, &mut #slot)),
        ),
    );
    quote! {
        #fields
        #(let mut #empty = __gpt::None;)*
        #(#merged)*
        if let __gpt::Err(__stop) = __gpt::Join::run(__join, __reader, #fill) { return __gpt::Err(__stop); }
        #(#defaulted)*
        #present
        #(#ruled)*
        __gpt::Ok(#build)
    }
}

/// Makes a variant that is no object from the values in its slots, if values are being built.
pub(super) fn build(item: &Item, variant: &Variant) -> TokenStream {
    make_from(item, variant, |slot| quote!(__M::take(__proof, #slot)))
}

/// The statement that makes the struct's default, if it has one.
fn default(item: &Item) -> Option<TokenStream> {
    let default = make(item.default.as_ref()?, &syn::parse_quote!(Self));
    Some(quote!(let __default: Self = #default;))
}

fn make_from(item: &Item, variant: &Variant, value: fn(TokenStream) -> TokenStream) -> TokenStream {
    let default = default(item);
    let value = construct(item, variant, value);
    quote!(__M::make::<Self>(|__proof| { #default #value }))
}

/// `value` gives what a slot holds.
pub(super) fn construct(
    item: &Item,
    variant: &Variant,
    value: fn(TokenStream) -> TokenStream,
) -> TokenStream {
    if let Layout::Converted = item.layout {
        return value(slot(0));
    }
    let read = variant.fields.iter().enumerate().map(|(index, field)| {
        let (slot, member, ty) = (slot(index), &field.member, field.declared());
        let mut present = value(slot.clone());
        if field.never_null && field.is_plain() {
            present = quote!(<#ty as __gpt::Optional>::some(#present));
        }
        let Presence::Optional(fallback) = &field.presence else {
            return quote!(#member: #present);
        };
        let absent = absent(fallback, member, ty);
        quote!(#member: if #slot.is_some() { #present } else { #absent })
    });
    let skipped = variant.skipped.iter().map(|skipped| {
        let (member, value) = (
            &skipped.member,
            absent(&skipped.fallback, &skipped.member, &skipped.ty),
        );
        quote!(#member: #value)
    });
    let ident = variant.ident.iter();
    quote!(Self #(::#ident)* { #(#read,)* #(#skipped,)* })
}

fn absent(fallback: &Fallback, member: &syn::Member, ty: &Type) -> TokenStream {
    match fallback {
        Fallback::Made(maker) => make(maker, ty),
        Fallback::Container => quote!(__default.#member),
        Fallback::None => quote!(<#ty as __gpt::Optional>::NONE),
    }
}

fn make(maker: &Maker, ty: &Type) -> TokenStream {
    match maker {
        Maker::Default => quote!(<#ty as __gpt::Default>::default()),
        Maker::Function(path) => quote!(#path()),
    }
}
