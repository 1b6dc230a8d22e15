//! A field's bounds, as the one constant that both the linker and the reader use.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use super::shape;
use crate::format::Format;
use crate::ir::{Bounds, End, Factor, Field, Integer, Item, Length, Limits, Range, TextRule};
use crate::json;

/// The limits of all the fields that have any.
pub(super) fn table(item: &Item) -> TokenStream {
    let limits = item.fields().filter_map(|field| of_field(item, field));
    quote!(&[#(&#limits),*])
}

/// What a type with `auto` gives a field that has no limits.
pub(super) fn fallbacks(item: &Item) -> Option<TokenStream> {
    let limits = constant(item.auto.as_ref()?, &quote!(__gpt::Limits::AUTO), &quote!());
    Some(quote!(const FALLBACKS: __gpt::Limits = #limits.fallbacks();))
}

/// A reference to one field's limits.
pub(super) fn of(item: &Item, field: &Field) -> TokenStream {
    match field
        .limits
        .as_ref()
        .map(|_| Literal::usize_unsuffixed(field.limited))
    {
        Some(index) => quote!(<Self as __gpt::Named>::LIMITS[#index]),
        None if item.auto.is_some() => quote!(&<Self as __gpt::Named>::FALLBACKS),
        None => quote!(&__gpt::Limits::NONE),
    }
}

/// The same, for a reader. Given the table itself, rustc would lower all of it for each field.
pub(super) fn for_reader(item: &Item, field: &Field) -> TokenStream {
    let limits = of(item, field);
    match field.limits {
        Some(_) => quote!(const { #limits }),
        None => limits,
    }
}

/// The value of a field's limits, if it has any.
pub(super) fn of_field(item: &Item, field: &Field) -> Option<TokenStream> {
    let limits = field.limits.as_ref()?;
    Some(match item.auto {
        Some(_) => constant(
            limits,
            &quote!(<Self as __gpt::Named>::FALLBACKS.overridden()),
            &shape::outline(item, field),
        ),
        None => constant(limits, &quote!(__gpt::Limits::NONE), &quote!()),
    })
}

/// `limits` on top of `base`. Only `length` needs to know the value's `shape`.
fn constant(limits: &Limits, base: &TokenStream, shape: &TokenStream) -> TokenStream {
    let length = limits.length.iter().map(
        |Length {
             bounds,
             units,
             is_checked_too,
         }| {
            let span = span(bounds);
            quote!(#span, #units, #is_checked_too)
        },
    );
    let len = limits.len.iter().map(span);
    let items = limits.items.iter().map(span);
    let range = limits.range.iter().map(|range| match range {
        Range::Integers(bounds) => {
            let span = span(bounds);
            quote!(.integers(#span))
        }
        Range::Floats(low, high) => {
            let ends = [(low, quote!(float_min)), (high, quote!(float_max))];
            let ends = ends.into_iter().filter_map(|(end, method)| {
                let (value, json) = (float((*end)?), json::float((*end)?));
                Some(quote!(.#method(#value, #json)))
            });
            quote!(#(#ends)*)
        }
    });
    let flags = [
        (limits.exclusive_min, quote!(exclusive_min)),
        (limits.exclusive_max, quote!(exclusive_max)),
        (limits.unique, quote!(unique)),
    ];
    let flags = flags
        .into_iter()
        .filter_map(|(set, flag)| set.then_some(flag));
    let factor = limits.multiple_of.into_iter().map(factor);
    let depth = limits.depth.iter().map(depth);
    let text = limits.text.iter().map(text);
    let each = of_elements(limits)
        .into_iter()
        .map(|each| constant(&each, base, &quote!(#shape.element())));
    let keys = limits.keys.iter().map(|keys| constant(keys, base, shape));
    quote! {
        #base #(.length(#length, #shape))* #(.len(#len))* #(.items(#items))* #(#range)* #(.#flags())* #(.multiple_of(#factor))*
            #(.depth(#depth))* #(#text)* #(.each(&const { #each }))* #(.keys(&const { #keys }))*
    }
}

fn factor(Factor { digits, places }: Factor) -> TokenStream {
    let padded = format!("{digits:0width$}", width = places as usize + 1);
    let (whole, fraction) = padded.split_at(padded.len() - places as usize);
    let json = if places == 0 {
        padded.clone()
    } else {
        format!("{whole}.{fraction}")
    };
    let (digits, places) = (
        Literal::u128_unsuffixed(digits),
        Literal::u32_unsuffixed(places),
    );
    quote!(#digits, #places, #json)
}

/// A format is enforced by a pattern, which is published only if it admits less than the format.
fn text(TextRule { pattern, format }: &TextRule) -> TokenStream {
    let format = format.as_ref().map(|format| format.value);
    let own = pattern.as_ref().map(|pattern| pattern.source.clone());
    let source = match (format, &own) {
        (Some(format), Some(own)) => format!("{}, that matches {own}", format.expected()),
        (Some(format), None) => format.expected().to_owned(),
        (None, own) => own.clone().unwrap_or_default(),
    };
    let json = crate::pattern::published(pattern.as_ref(), format);
    let regexes = pattern
        .iter()
        .map(|pattern| pattern.translated.clone())
        .chain(format.map(Format::pattern));
    let (regexes, names): (Vec<_>, Vec<_>) = regexes.zip([quote!(REGEX), quote!(FORMAT)]).unzip();
    let needs_text = regexes.iter().any(|it| crate::pattern::needs_text(it));
    let format = format.into_iter().map(|format| {
        let max_len = Literal::u64_unsuffixed(format.max_len().unwrap_or(u32::MAX.into()));
        let name = format.name();
        quote!(.format(#name, #max_len))
    });
    quote! {
        .pattern(__gpt::Pattern {
            json: #json,
            source: #source,
            needs_text: #needs_text,
            matches: |__text| {
                #(static #names: __gpt::Regex = __gpt::Regex::new(#regexes);)*
                #(#names.matches(__text))&&*
            },
        })
        #(#format)*
    }
}

/// What `each(...)` says, with the words that reach through a collection. `None` if these limits say
/// nothing of collections, and so serve for elements as they are.
fn of_elements(outer: &Limits) -> Option<Limits> {
    if outer.items.is_none()
        && outer.length.is_none()
        && outer.each.is_none()
        && outer.keys.is_none()
        && !outer.unique
    {
        return None;
    }
    let each = outer.each.as_deref().cloned().unwrap_or_default();
    Some(Limits {
        len: each.len.or_else(|| outer.len.clone()),
        range: each.range.or_else(|| outer.range.clone()),
        exclusive_min: each.exclusive_min || outer.exclusive_min,
        exclusive_max: each.exclusive_max || outer.exclusive_max,
        multiple_of: each.multiple_of.or(outer.multiple_of),
        text: each.text.or_else(|| outer.text.clone()),
        depth: each.depth.or_else(|| outer.depth.clone()),
        ..each
    })
}

fn span(
    Bounds {
        low,
        high,
        inclusive,
    }: &Bounds,
) -> TokenStream {
    let [low, high] = [low, high].map(|it| {
        it.as_ref()
            .map(end)
            .map_or_else(|| quote!(__gpt::None), |end| quote!(__gpt::Some(#end)))
    });
    quote!(__gpt::Span { low: #low, high: #high, inclusive: #inclusive })
}

fn end(end: &End) -> TokenStream {
    match end {
        End::Literal(literal) => integer(*literal),
        End::Arithmetic(expression) => quote!(__gpt::Int::signed(#expression)),
        End::Constant(expression) => quote!(__gpt::Int::of(#expression)),
    }
}

pub(super) fn integer(
    Integer {
        negative,
        magnitude,
    }: Integer,
) -> TokenStream {
    let magnitude = Literal::u128_unsuffixed(magnitude);
    quote!(__gpt::Int::new(#negative, #magnitude))
}

pub(super) fn float(float: f64) -> TokenStream {
    let (sign, magnitude) = (
        (float < 0.0).then(|| quote!(-)),
        format!("{:?}", float.abs()),
    );
    let magnitude: Literal = magnitude
        .parse()
        .expect("a finite float prints as a literal");
    quote!(#sign #magnitude)
}

/// A `u32`.
pub(super) fn depth(depth: &End) -> TokenStream {
    match depth {
        End::Literal(literal) => {
            let depth = Literal::u128_unsuffixed(literal.magnitude);
            quote!(#depth)
        }
        _ => {
            let depth = end(depth);
            quote!(const { #depth.depth() })
        }
    }
}
