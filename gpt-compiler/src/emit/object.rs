//! Reading a variant's fields into slots, and building it from them.

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Type;

use super::early::Early;
use super::{limits, rules, shape};
use crate::ir::{Fallback, Field, Item, Layout, Maker, Presence, Variant};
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

pub(super) fn read(item: &Item, field: &Field) -> TokenStream {
    let (ty, limits) = (
        shape::written_type(field, &field.ty),
        limits::of(item, field),
    );
    let step = rules::of_field(
        field,
        false,
        quote!(<#ty as __gpt::Decode<'_>>::__field::<__M>(__reader, #limits, __levels)),
    );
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
    pub read: TokenStream,
}

/// A closure that reads members for as long as they are among `members`.
///
/// Members in their declared order fall from each `if` into the next, and any other goes round the loop.
pub(super) fn fill(members: &[Member<'_>]) -> TokenStream {
    if members.is_empty() {
        return quote!(|_| __gpt::Ok(()));
    }
    let names = names(members.iter().map(|member| member.name));
    let steps = members
        .iter()
        .enumerate()
        .map(|(index, Member { slot, read, .. })| {
            let [this, next] = [index, index + 1].map(Literal::usize_unsuffixed);
            let advance = match members
                .get(index + 1)
                .map(|member| format!(",{}", compact(member.name)))
            {
                Some(compact) => {
                    quote!(if !__reader.next_is(#compact)? { continue; } __key = #next;)
                }
                None => quote!(__reader.separator()?; continue;),
            };
            quote! {
                if __key == #this {
                    __reader.vacant(&#slot)?;
                    #slot = __gpt::Some(#read);
                    #advance
                }
            }
        });
    let mutable = (members.len() > 1).then(|| quote!(mut));
    quote!(#[inline(always)] |__reader| loop {
        const __NAMES: &__gpt::Names = #names;
        let #mutable __key = __reader.key(__NAMES)?;
        #(#steps)*
        return __gpt::Ok(());
    })
}

/// Reads the rest of an open object, shared with `__join`, and builds the variant.
pub(super) fn members(item: &Item, variant: &Variant, early: &Early<'_>) -> TokenStream {
    let (mut own, mut merged, mut required) = (Vec::new(), Vec::new(), Vec::new());
    for (index, field) in variant.fields.iter().enumerate() {
        let (slot, name, ty) = (slot(index), &field.name.value, &field.ty);
        match field.presence {
            Presence::Optional(_) => {}
            Presence::Auto => {
                let absent = rules::of_field(
                    field,
                    true,
                    quote!(__reader.absent::<__M, #ty>(#name, __fields)),
                );
                required.push(quote!(let #slot = match #slot { __gpt::Some(__value) => __value, __gpt::None => #absent? };));
            }
            _ => required.push(quote!(let #slot = __reader.required(#slot, #name, __fields)?;)),
        }
        match field.presence {
            Presence::Merged => {
                let join = quote!(<#ty as __gpt::Members<'__de>>::__join::<__M, _>);
                let join = types::in_place_of(ty, join);
                let call =
                    types::in_place_of(ty, quote!(#join(__join, &mut #slot, __levels, __fields)));
                merged.push(quote!(let __join = #call;));
            }
            _ => own.push(Member {
                name,
                slot,
                read: read(item, field),
            }),
        }
    }
    let (slots, fill, build) = (
        (0..variant.fields.len()).map(slot),
        fill(&own),
        build(item, variant),
    );
    let so_far = variant.fields.iter().map(|field| early.so_far(field));
    let position = item
        .variants
        .iter()
        .position(|other| std::ptr::eq(other, variant))
        .map(Literal::usize_unsuffixed);
    let fields = (!required.is_empty()).then(|| quote!(let __fields = const { <Self as __gpt::Named>::DEFINITION.variants[#position].fields };));
    quote!({
        #fields
        #(let mut #slots = #so_far;)*
        #(#merged)*
        __gpt::Join::run(__join, __reader, #fill)?;
        #(#required)*
        #build
    })
}

/// Makes the variant from its slots, if values are being built.
pub(super) fn build(item: &Item, variant: &Variant) -> TokenStream {
    let default = item.default.as_ref().map(|maker| {
        let default = make(maker, &syn::parse_quote!(Self));
        quote!(let __default: Self = #default;)
    });
    let value = construct(item, variant);
    quote!(__M::make::<Self>(|__proof| { #default #value }))
}

pub(super) fn construct(item: &Item, variant: &Variant) -> TokenStream {
    if let Layout::Converted = item.layout {
        let slot = slot(0);
        return quote!(__M::take(__proof, #slot));
    }
    let read = variant.fields.iter().enumerate().map(|(index, field)| {
        let (slot, member, ty) = (slot(index), &field.member, field.declared());
        let Presence::Optional(fallback) = &field.presence else {
            return quote!(#member: __M::take(__proof, #slot));
        };
        let mut present = quote!(__M::take(__proof, __value));
        if field.never_null && field.is_plain() {
            present = quote!(<#ty as __gpt::Optional>::some(#present));
        }
        let absent = absent(fallback, member, ty);
        quote!(#member: match #slot { __gpt::Some(__value) => #present, __gpt::None => #absent })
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
