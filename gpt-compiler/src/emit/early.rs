//! The members of an internally tagged enum that can be read before its tag is known.

use std::collections::BTreeMap;

use proc_macro2::{Literal, TokenStream};
use quote::quote;
use syn::Index;

use super::reader::select;
use super::{limits, object, rules, shape};
use crate::ir::{Field, Item, Layout, Presence, Variant};

/// The reader keeps one bit for each.
const MOST: usize = 64;

/// One field for each name that has the same type and bounds in every variant that has it.
#[derive(Default)]
pub(super) struct Early<'a>(Vec<&'a Field>);

impl<'a> Early<'a> {
    pub fn of(item: &'a Item) -> Self {
        // A merged type could have any name, with any type.
        let merges = item
            .fields()
            .any(|field| matches!(field.presence, Presence::Merged));
        if merges
            || !matches!(
                item.layout,
                Layout::Internal { .. } | Layout::TaggedStruct { .. }
            )
        {
            return Self::default();
        }
        // For each name, how it is read, unless that differs between variants.
        let mut readings = BTreeMap::new();
        for field in item.fields() {
            let reading = Some(reading(item, field));
            let known = readings
                .entry(&field.name.value)
                .or_insert_with(|| reading.clone());
            known.take_if(|known| Some(&*known) != reading.as_ref());
        }
        let early = item
            .fields()
            .filter(|field| readings.remove(&field.name.value).flatten().is_some());
        Self(early.take(MOST).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|field| field.name.value.as_str())
    }

    /// Their slots, which only come to be if the tag is late.
    pub fn slots(&self) -> Option<TokenStream> {
        let types = self.0.iter().map(|field| object::slot_type(field));
        (!self.0.is_empty()).then(|| quote!(let mut __early: __gpt::Option<(#(__gpt::Option<__M::Out<#types>>,)*)> = __gpt::None;))
    }

    /// A closure that reads the one at a position into its slot.
    pub fn reader(&self, item: &Item) -> TokenStream {
        if self.0.is_empty() {
            return quote!(|_, _| __gpt::Ok(()));
        }
        let reads = self.0.iter().enumerate().map(|(index, field)| {
            let (index, read) = (Index::from(index), object::read(item, field));
            quote!(__slots.#index = __gpt::Some(#read))
        });
        let (empty, read) = (
            self.0.iter().map(|_| quote!(__gpt::None)),
            select(&quote!(__key), reads),
        );
        quote!(#[cfg_attr(not(debug_assertions), inline(always))] |__reader, __key| {
            let __slots = __early.get_or_insert_with(|| (#(#empty,)*));
            #read
            __gpt::Ok(())
        })
    }

    /// The bits of those that `variant` has.
    pub fn owned_by(&self, variant: &Variant) -> Literal {
        let positions = variant
            .fields
            .iter()
            .filter_map(|field| self.position(field));
        Literal::u64_unsuffixed(positions.map(|position| 1 << position).sum())
    }

    pub fn has(&self, field: &Field) -> bool {
        self.position(field).is_some()
    }

    /// Those that `variant` has: each one's index there, its field, and what has been read of it by the time that the
    /// variant is known.
    pub fn of_variant<'v>(
        &self,
        variant: &'v Variant,
    ) -> impl Iterator<Item = (usize, &'v Field, TokenStream)> {
        variant.fields.iter().enumerate().filter_map(|(index, field)| {
            let position = Index::from(self.position(field)?);
            let so_far = quote!(match &mut __early { __gpt::Some(__slots) => __slots.#position.take(), __gpt::None => __gpt::None });
            Some((index, field, so_far))
        })
    }

    fn position(&self, field: &Field) -> Option<usize> {
        self.names().position(|name| name == field.name.value)
    }
}

/// Equal for fields that are read alike. One type under two spellings only misses the short cut.
fn reading(item: &Item, field: &Field) -> String {
    let (ty, limits) = (
        shape::written_type(field, &field.ty),
        limits::of_field(item, field),
    );
    rules::of_field(field, false, quote!(#ty; #limits)).to_string()
}
