//! Decides what goes into `$defs` and under which name, and measures every part of the form.

use super::list::Index;
use super::message::{Digits, Message};
use super::render::{Stage, Writer};
use super::{MAX_INSTANCES, MAX_SIZE, MAX_TYPES, Unrolled, too_large};
use crate::shape::{Id, Layout, Shape, Style, Variant};

/// What is known of an instance, one bit for each fact. (rustc checks a constant's integers much
/// faster than its structs.)
pub(super) mod fact {
    /// It is written out wherever it is used.
    pub const SCALAR: u8 = 1 << 0;
    /// It is a schema of its own somewhere.
    pub const USED: u8 = 1 << 1;
    /// It stands in `$defs`.
    pub const SHARED: u8 = 1 << 2;
    /// It is merged into another's object somewhere.
    pub const MERGED: u8 = 1 << 3;
    /// It is its type's first level, and so has the descriptions.
    pub const DESCRIBED: u8 = 1 << 4;
}

/// Where each of a plan's instances goes in the form.
#[derive(Clone, Copy)]
pub struct Outline {
    pub(super) facts: [u8; MAX_INSTANCES],
    /// The number that sets its name apart from an earlier one's. Zero for none.
    pub(super) suffix: [u16; MAX_INSTANCES],
    /// The length of its keywords.
    pub(super) length: [u32; MAX_INSTANCES],
    /// The form's length in bytes.
    pub size: usize,
    /// Whether `decode` may refuse what the form admits.
    pub ruled: bool,
}

impl Outline {
    #[track_caller]
    pub const fn new(plan: &Unrolled) -> Self {
        let mut outline = Self {
            facts: [0; _],
            suffix: [0; _],
            length: [0; _],
            size: 0,
            ruled: plan.graph.ruled,
        };
        outline.find_scalars(plan);
        outline = Writer::new(plan, outline, Stage::Count, &mut []).count_uses();
        if outline.size <= MAX_SIZE {
            outline.inline_root(plan);
            outline.describe_first_levels(plan);
            outline.name(plan);
            outline = Writer::new(plan, outline, Stage::Measure, &mut []).measure();
        }
        if outline.size > MAX_SIZE {
            too_large(plan.graph.root(), "400 KiB");
        }
        outline
    }

    /// Writes the form. `N` is its size.
    pub const fn render<const N: usize>(&self, plan: &Unrolled) -> [u8; N] {
        let mut bytes = [0; N];
        Writer::new(plan, *self, Stage::Write, &mut bytes).write();
        bytes
    }

    pub(super) const fn is(&self, instance: usize, facts: u8) -> bool {
        self.facts[instance] & facts != 0
    }

    const fn find_scalars(&mut self, plan: &Unrolled) {
        let mut index = 0;
        while index < plan.instances.len {
            let instance = plan.bottom_up[index] as usize;
            let definition = plan.instances.at(instance).definition;
            let scalar = match (
                definition.wrapped(),
                &definition.layout,
                definition.variants,
            ) {
                (Some(field), ..) => match plan.resolve(instance, field.shape, field.limits) {
                    Some(inner) => self.is(inner, fact::SCALAR),
                    None => matches!(
                        field.shape,
                        Shape::Null
                            | Shape::Bool
                            | Shape::Integer(_)
                            | Shape::Float(_)
                            | Shape::String
                            | Shape::Char
                            | Shape::Url
                            | Shape::Decimal(_)
                            | Shape::Format(_)
                            | Shape::Either(..)
                    ),
                },
                (_, Layout::Choice(_), _)
                | (
                    _,
                    Layout::Struct,
                    [
                        Variant {
                            style: Style::Unit, ..
                        },
                    ],
                ) => true,
                _ => false,
            };
            if scalar {
                self.facts[instance] |= fact::SCALAR;
            }
            index += 1;
        }
    }

    /// The root is never a `$ref`, nor is what it wraps.
    const fn inline_root(&mut self, plan: &Unrolled) {
        let mut next = Some(0);
        while let Some(instance) = next {
            self.facts[instance] &= !fact::SHARED;
            next = match plan.instances.at(instance).definition.wrapped() {
                Some(field) => plan.resolve(instance, field.shape, field.limits),
                None => None,
            };
        }
    }

    const fn describe_first_levels(&mut self, plan: &Unrolled) {
        let mut first: [Option<usize>; MAX_TYPES] = [None; _];
        let mut instance = 0;
        while instance < plan.instances.len {
            let this = plan.instances.at(instance);
            let earlier = matches!(first[this.node], Some(other) if plan.instances.at(other).level <= this.level);
            if self.is(instance, fact::USED | fact::MERGED) && !earlier {
                if let Some(other) = first[this.node].replace(instance) {
                    self.facts[other] &= !fact::DESCRIBED;
                }
                self.facts[instance] |= fact::DESCRIBED;
            }
            instance += 1;
        }
    }

    const fn name(&mut self, plan: &Unrolled) {
        // For each name that is taken, the last suffix that was tried on it.
        let mut taken = Index::<{ 2 * MAX_INSTANCES }>::new();
        let mut instance = 0;
        while instance < plan.instances.len {
            if self.is(instance, fact::SHARED) {
                let plain = hash(plan, instance, 0);
                let mut suffix = 0;
                if let Some(last) = taken.get(plain) {
                    suffix = last + 1;
                    while taken.get(hash(plan, instance, suffix)).is_some() {
                        suffix += 1;
                    }
                    taken.set(plain, suffix);
                }
                taken.set(hash(plan, instance, suffix), 1);
                self.suffix[instance] = suffix as u16;
            }
            instance += 1;
        }
    }
}

/// What follows the type's name in `$defs`: its level, and its suffix.
pub(super) const fn ending(level: u32, suffix: usize) -> Message<24> {
    let mut ending = Message::new();
    if level > 0 {
        ending.push(Digits::of(level as usize).text());
    }
    if suffix > 0 {
        ending.push("_");
        ending.push(Digits::of(suffix).text());
    }
    ending
}

const fn hash(plan: &Unrolled, instance: usize, suffix: usize) -> u64 {
    let instance = plan.instances.at(instance);
    Id::START
        .text(instance.definition.name)
        .text(ending(instance.level, suffix).text())
        .0
}
