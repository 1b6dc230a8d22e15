//! A type's reader: one function for `check` and `decode`, generic over which of the two it does.

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::parse_quote;

use super::early::Early;
use super::generics::Header;
use super::object::{self, Member, build, names, read, slot};
use super::{limits, rules};
use crate::ir::{Conversion, Item, Layout, Made, Name, Scalar, Style, Variant};

pub(super) fn impls(item: &Item) -> TokenStream {
    let header = Header::decoding(item);
    let object = quote!(__gpt::object::<__M, Self>(__reader, __levels));
    // LLVM would inline the members into this one call, and optimize them all again.
    let as_object = || {
        inlined_decode(
            &header,
            &quote!(#[cfg_attr(not(debug_assertions), inline(always))]),
            &object,
        )
    };
    let as_value = |body: &TokenStream| decode(&header, &entered(item, false, body));
    let (first, early) = (&item.variants[0], Early::of(item));
    let (units, all): (Vec<_>, Vec<_>) = (
        item.variants
            .iter()
            .filter(|variant| variant.style == Style::Unit)
            .collect(),
        item.variants.iter().collect(),
    );
    let (value, shared) = match &item.layout {
        Layout::Struct | Layout::Converted => match first.style {
            Style::Newtype => return wrapper(item, header),
            Style::Object => (as_object(), Some(object::members(item, first, &early))),
            Style::Unit => (
                as_value(&ok(&payload(item, first))),
                Some(object::members(item, first, &early)),
            ),
            Style::Tuple => (as_value(&ok(&payload(item, first))), None),
        },
        Layout::Choice => (as_value(&choice(item, &all)), None),
        Layout::Untagged => (as_value(&untagged(item)), None),
        Layout::TaggedStruct { tag } | Layout::Internal { tag } => (
            as_object(),
            Some(tagged(item, tag, &early, |variant| {
                object::members(item, variant, &early)
            })),
        ),
        Layout::Adjacent { tag, content } => (
            as_object(),
            Some(tagged(item, tag, &early, |variant| {
                adjacent(item, variant, content)
            })),
        ),
        Layout::External if units.is_empty() => (as_object(), Some(external(item))),
        // Its unit variants are strings.
        Layout::External => {
            let unit = entered(item, false, &choice(item, &units));
            let either = quote!(if __reader.string_or_object()? { #unit } else { #object });
            (decode(&header, &either), Some(external(item)))
        }
    };
    let shared = shared.map(|shared| members(&header, &entered(item, true, &shared)));
    let methods = header.inherent(object::methods(item, &early).collect());
    quote!(#value #shared #methods)
}

pub(super) fn decode(header: &Header<'_>, body: &TokenStream) -> TokenStream {
    inlined_decode(header, &quote!(#[inline]), body)
}

fn inlined_decode(header: &Header<'_>, inline: &TokenStream, body: &TokenStream) -> TokenStream {
    header.implement(
        quote!(Decode<'__de>),
        quote! {
            #inline
            fn __read<__M: __gpt::Mode>(
                __reader: &mut __gpt::Reader<'__de, '_>,
                _: &__gpt::Limits,
                __levels: __gpt::Levels<'_>,
            ) -> __gpt::Step<__M::Out<Self>> { #body }
        },
    )
}

pub(super) fn members(header: &Header<'_>, body: &TokenStream) -> TokenStream {
    header.implement(
        quote!(Members<'__de>),
        quote! {
            #[inline]
            fn __members<__M: __gpt::Mode, __J: __gpt::Join<'__de>>(
                __reader: &mut __gpt::Reader<'__de, '_>,
                __levels: __gpt::Levels<'_>,
                __join: __J,
            ) -> __gpt::Step<__M::Out<Self>> { #body }
        },
    )
}

fn ok(value: &TokenStream) -> TokenStream {
    quote!(__gpt::Ok(#value))
}

/// Counts a level around `body` if the type may have a depth, and runs its `validate` after it. The cursor may be
/// `within` an object already.
fn entered(item: &Item, within: bool, body: &TokenStream) -> TokenStream {
    let level = nesting(item).map(|nesting| {
        quote! {
            let __level = __levels.enter(__reader, #nesting, #within)?;
            let __levels = __level.inside();
        }
    });
    let body = quote!(#level #body);
    item.rules.iter().fold(body, |body, rule| {
        rules::validated(Some(rule), &parse_quote!(Self), within, quote!({ #body }))
    })
}

fn nesting(item: &Item) -> Option<TokenStream> {
    match (item.depth.as_ref().map(limits::depth), &item.auto) {
        (Some(depth), _) => {
            Some(quote!(__gpt::Nesting { counter: <Self as __gpt::Named>::ID, depth: #depth }))
        }
        (None, Some(_)) if item.fields().next().is_some() => Some(quote!({
            #[allow(long_running_const_eval)]
            let __nesting = const { __gpt::nesting(<Self as __gpt::Form>::SHAPE) };
            __nesting
        })),
        _ => None,
    }
}

/// Refuses a variant at the last level, if the form drops it there.
fn admit(item: &Item, index: usize, within: bool) -> Option<TokenStream> {
    nesting(item).filter(|_| !item.variants[index].fields.is_empty())?;
    let index = Literal::usize_unsuffixed(index);
    let dropped = quote!(const { <Self as __gpt::Named>::DEFINITION.drops(<Self as __gpt::Named>::ID, #index) });
    Some(quote!(__level.admit(__reader, #dropped, #within)?;))
}

/// A `match` on a position, whose last arm is the rest.
pub(super) fn select(
    position: &TokenStream,
    arms: impl ExactSizeIterator<Item = TokenStream>,
) -> TokenStream {
    let last = arms.len() - 1;
    let arms = arms.enumerate().map(|(index, arm)| {
        let literal = Literal::usize_unsuffixed(index);
        if index == last {
            quote!(_ => #arm)
        } else {
            quote!(#literal => #arm)
        }
    });
    quote!(match #position { #(#arms),* })
}

/// A type that is written as its one field. It has members if that has.
fn wrapper(item: &Item, header: Header<'_>) -> TokenStream {
    let variant = &item.variants[0];
    let (field, value) = (
        &variant.fields[0],
        decode(&header, &entered(item, false, &ok(&payload(item, variant)))),
    );
    if field.limits.is_some()
        || matches!(
            field.made,
            Some(Made {
                by: Conversion::Serde(_),
                ..
            })
        )
    {
        return value;
    }
    let (ty, slot, build) = (&field.ty, slot(0), build(item, variant));
    let step = rules::of_field(
        field,
        true,
        quote!(<#ty as __gpt::Members<'__de>>::__members::<__M, __J>(__reader, __levels, __join)),
    );
    let shared = quote! {
        let #slot = #step?;
        __gpt::Ok(#build)
    };
    let shared = members(
        &header.with(parse_quote!(#ty: __gpt::Members<'__de>)),
        &entered(item, true, &shared),
    );
    quote!(#value #shared)
}

/// Reads what a variant holds, as a value of its own, and builds the variant.
fn payload(item: &Item, variant: &Variant) -> TokenStream {
    let len = Literal::usize_unsuffixed(variant.fields.len());
    let reads = variant.fields.iter().enumerate().map(|(index, field)| {
        let (slot, read, index) = (
            slot(index),
            read(item, field),
            Literal::usize_unsuffixed(index),
        );
        let advance =
            (variant.style == Style::Tuple).then(|| quote!(__reader.tuple(#index, #len)?;));
        quote!(#advance let #slot = #read;)
    });
    let build = build(item, variant);
    match variant.style {
        Style::Unit => quote!({ __reader.null()?; #build }),
        Style::Newtype => quote!({ #(#reads)* #build }),
        Style::Tuple => quote!({ #(#reads)* __reader.tuple(#len, #len)?; #build }),
        Style::Object => {
            let members = object::members(item, variant, &Early::default());
            quote!({ let __join = __reader.open_object()?; #members? })
        }
    }
}

/// Reads one of some unit variants, written as a scalar.
fn choice(item: &Item, units: &[&Variant]) -> TokenStream {
    let written: Vec<_> = units.iter().map(|unit| unit.written()).collect();
    let plain: Vec<_> = written.iter().map(Scalar::plain).collect();
    let position = if written.iter().all(|value| matches!(value, Scalar::Text(_))) {
        let names = names(plain.iter().map(String::as_str));
        quote!({ const __NAMES: &__gpt::Names = #names; __reader.choice(__NAMES)? })
    } else {
        let values = written.iter().map(|value| match value {
            Scalar::Null => quote!(Null),
            Scalar::Bool(value) => quote!(Bool(#value)),
            Scalar::Text(text) => quote!(Text(#text)),
            Scalar::Integer(integer) => {
                let integer = limits::integer(*integer);
                quote!(Integer(#integer))
            }
            Scalar::Float(float) => {
                let float = limits::float(*float);
                quote!(Float(#float))
            }
        });
        quote!(__reader.scalar(const { &[#(__gpt::Scalar::#values),*] }, &[#(#plain),*])?)
    };
    let variant = select(
        &quote!(__position),
        units
            .iter()
            .map(|unit| object::construct(item, unit, |slot| slot)),
    );
    quote! {
        let __position = #position;
        __gpt::Ok(__M::make::<Self>(|_| #variant))
    }
}

fn untagged(item: &Item) -> TokenStream {
    let branches = item.variants.iter().enumerate().map(|(index, variant)| {
        let (admit, payload) = (admit(item, index, false), payload(item, variant));
        quote!({ #admit #payload })
    });
    let count = Literal::usize_unsuffixed(item.variants.len());
    let branch = select(&quote!(__branch), branches);
    let openings = quote!(const { &<Self as __gpt::Named>::DEFINITION.openings::<#count>() });
    quote!(__reader.union::<__M, Self>(<Self as __gpt::Named>::ID, __levels, #openings, |__reader, __branch| __gpt::Ok(#branch)))
}

fn variant_names(item: &Item) -> TokenStream {
    names(
        item.variants
            .iter()
            .map(|variant| variant.name.value.as_str()),
    )
}

/// Finds the tag, and then reads the other members with the `rest` of its variant.
fn tagged(
    item: &Item,
    tag: &Name,
    early: &Early<'_>,
    rest: impl Fn(&Variant) -> TokenStream,
) -> TokenStream {
    let (name, compact, variants) = (
        names([tag.value.as_str()]),
        object::compact(&tag.value),
        variant_names(item),
    );
    let early_names = names(early.names().chain([tag.value.as_str()]));
    let owned = item.variants.iter().map(|variant| early.owned_by(variant));
    let (slots, read_early) = (early.slots(), early.reader(item));
    let arms = item.variants.iter().enumerate().map(|(index, variant)| {
        let (admit, rest) = (admit(item, index, true), rest(variant));
        quote!({ #admit #rest })
    });
    let variant = select(&quote!(__variant), arms);
    quote! {
        const __TAGGING: &__gpt::Tagging =
            &__gpt::Tagging { tag: #name, compact: #compact, early: #early_names, variants: #variants, owned: &[#(#owned),*] };
        #slots
        let (__variant, __join) = __reader.variant(|| __TAGGING, __join, #read_early)?;
        #variant
    }
}

fn adjacent(item: &Item, variant: &Variant, content: &Name) -> TokenStream {
    if variant.style == Style::Unit {
        return object::members(item, variant, &Early::default());
    }
    let name = &content.value;
    let fill = object::fill(&[Member::by(
        name,
        quote!(__content),
        &ok(&payload(item, variant)),
    )]);
    quote!({
        let mut __content = __gpt::None;
        __gpt::Join::run(__join, __reader, #fill)?;
        match __content { __gpt::Some(__value) => __gpt::Ok(__value), __gpt::None => __gpt::Err(__reader.lacks_member(#name)) }
    })
}

fn external(item: &Item) -> TokenStream {
    let arms = item.variants.iter().enumerate().map(|(index, variant)| {
        if variant.style == Style::Unit {
            let build = build(item, variant);
            return quote!({ __J::unit_variant(__reader)?; #build });
        }
        let (admit, payload) = (admit(item, index, true), payload(item, variant));
        quote!({ #admit #payload })
    });
    let (names, variant) = (variant_names(item), select(&quote!(__variant), arms));
    let with_data = item
        .variants
        .iter()
        .filter(|variant| variant.style != Style::Unit)
        .map(|variant| &variant.name.value);
    quote! {
        const __VARIANTS: &__gpt::Names = #names;
        __gpt::Join::variant(__join, __reader, __VARIANTS, &[#(#with_data),*], |__reader, __variant| __gpt::Ok(#variant))
    }
}
