//! Finds what admits no value, and how many branches the rest has.

use super::Unrolled;
use super::message::refuse;
use crate::limits::Limits;
use crate::shape::{Layout, Presence, Shape, Style};

impl Unrolled {
    #[track_caller]
    pub(super) const fn prune(&mut self) {
        let mut index = 0;
        while index < self.instances.len {
            let instance = self.bottom_up[index] as usize;
            let definition = self.instances.at(instance).definition;
            let (mut variant, mut ways) = (0, 0_usize);
            if let Layout::Free | Layout::Choice(_) = definition.layout {
                (variant, ways) = (definition.variants.len(), 1);
            }
            while variant < definition.variants.len() {
                ways = ways.saturating_add(self.variant_ways(instance, variant));
                variant += 1;
            }
            self.instances.at_mut(instance).ways = ways;
            index += 1;
        }
        if self.instances.at(0).ways == 0 {
            refuse(&[
                "the form of `",
                self.graph.root(),
                "` admits no value, since `",
                self.endless(),
                "` has no way to end; give it a variant that does not hold it again, or a `depth` above 1 and an `Option` or a list that may be empty",
            ]);
        }
    }

    /// The first type with a `depth` that admits no value even at its first level.
    const fn endless(&self) -> &'static str {
        let mut index = 0;
        while index < self.instances.len {
            let instance = self.instances.at(index);
            if instance.ways == 0 && self.node(index).depth.is_some() {
                return instance.definition.label;
            }
            index += 1;
        }
        self.graph.root()
    }

    /// The branches of its type that a variant makes.
    pub(super) const fn variant_ways(&self, instance: usize, variant: usize) -> usize {
        let this = self.instances.at(instance);
        if this.last && this.definition.drops(self.node(instance).id, variant) {
            return 0;
        }
        match self.payload_ways(instance, variant) {
            2.. if !this.definition.layout.spreads_fields() => 1,
            ways => ways,
        }
    }

    /// The branches of what a variant holds: one for each choice of its merged enums' variants.
    pub(super) const fn payload_ways(&self, instance: usize, variant: usize) -> usize {
        let variant = &self.instances.at(instance).definition.variants[variant];
        let (mut fields, mut ways) = (variant.fields, 1_usize);
        while let [field, rest @ ..] = fields {
            match (&field.presence, &variant.style, field.shape) {
                (Presence::Optional | Presence::Defaulted | Presence::Nullish, ..) => {}
                (Presence::Merged, _, Shape::Named(_)) | (_, Style::Newtype, Shape::Named(_)) => {
                    ways = ways.saturating_mul(self.ways(instance, field.shape, field.limits));
                }
                _ if self.admits(instance, field.shape, field.limits) => {}
                _ => return 0,
            }
            fields = rest;
        }
        ways
    }

    const fn ways(&self, outer: usize, shape: &Shape, limits: &Limits) -> usize {
        match self.resolve(outer, shape, limits) {
            Some(instance) => self.instances.at(instance).ways,
            None => 0,
        }
    }

    /// Whether `shape` admits any value, within the instance `outer`.
    pub(super) const fn admits(&self, outer: usize, shape: &Shape, limits: &Limits) -> bool {
        match shape {
            Shape::Named(_) | Shape::Free => self.ways(outer, shape, limits) > 0,
            Shape::List(_) | Shape::Set(_) | Shape::Map(..) => {
                limits.items.min == 0 || self.admits_parts(outer, shape, limits)
            }
            Shape::Array(_, 1..) | Shape::Tuple(_) => self.admits_parts(outer, shape, limits),
            _ => true,
        }
    }

    /// Whether each shape directly within `shape` admits a value.
    pub(super) const fn admits_parts(&self, outer: usize, shape: &Shape, limits: &Limits) -> bool {
        let mut index = 0;
        while let Some((child, limits)) = shape.child(limits, index) {
            if !self.admits(outer, child, limits) {
                return false;
            }
            index += 1;
        }
        true
    }
}
