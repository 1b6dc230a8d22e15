//! Refuses untagged unions whose retries would multiply along a cycle.
//!
//! Two branches conflict when both reach a cycle by the same first step, since each may read all that
//! lies beyond that step. An instance's *reads* are how often its worst byte may be read.

use super::list::{List, same};
use super::message::refuse;
use super::{MAX_INSTANCES, Plan};
use crate::limits::Limits;
use crate::shape::{Field, Layout, Presence, Shape, Style};

const MAX_READS: usize = 64;

#[derive(Clone, Copy)]
enum Step {
    Element,
    Member(&'static str),
    /// A member of a map.
    AnyMember,
}

/// A first step of one branch, and the reads of the recursive types beyond it.
#[derive(Clone, Copy)]
struct Opening {
    branch: usize,
    step: Step,
    reads: usize,
}

struct Retries<'a> {
    plan: &'a Plan,
    reads: [usize; MAX_INSTANCES],
    openings: List<Opening, 4096>,
    branch: usize,
}

impl Plan {
    #[track_caller]
    pub(super) const fn check_retries(&self) {
        if !self.node(0).reaches_cycle {
            return;
        }
        let mut retries = Retries {
            plan: self,
            reads: [0; _],
            openings: List::new(),
            branch: 0,
        };
        let mut index = 0;
        while index < self.instances.len {
            let instance = self.bottom_up[index] as usize;
            if self.node(instance).reaches_cycle && self.instances.at(instance).ways > 0 {
                retries.measure(instance);
            }
            index += 1;
        }
    }
}

impl Retries<'_> {
    #[track_caller]
    const fn measure(&mut self, instance: usize) {
        let definition = self.plan.instances.at(instance).definition;
        self.openings.len = 0;
        self.open_instance(instance, 0);
        let (mut reads, mut index) = (1, 0);
        while index < self.openings.len {
            let opening = *self.openings.at(index);
            let rivals = if let Layout::Untagged = definition.layout {
                self.rivals(opening.step)
            } else {
                1
            };
            if rivals * opening.reads > MAX_READS {
                let step = match opening.step {
                    Step::Element => ["as arrays", ""],
                    Step::Member(name) => ["through the member ", name],
                    Step::AnyMember => ["as maps", ""],
                };
                refuse(&[
                    "branches of the untagged `",
                    definition.label,
                    "` recurse ",
                    step[0],
                    step[1],
                    ", so a body could be read more than 64 times; add a `tag`, make the branches begin differently, or lower the `depth`",
                ]);
            }
            if rivals * opening.reads > reads {
                reads = rivals * opening.reads;
            }
            index += 1;
        }
        // A wrapper has the reads of the union that it wraps.
        self.reads[instance] = match definition.wrapped() {
            Some(field) if self.beyond(instance, field.shape, field.limits) > reads => {
                self.beyond(instance, field.shape, field.limits)
            }
            _ => reads,
        };
    }

    /// How many branches may take `step`.
    const fn rivals(&self, step: Step) -> usize {
        let (mut rivals, mut last, mut index) = (0, None, 0);
        while index < self.openings.len {
            let other = self.openings.at(index);
            let overlaps = match (step, other.step) {
                (Step::Element, other) | (other, Step::Element) => matches!(other, Step::Element),
                (Step::Member(a), Step::Member(b)) => same(a, b),
                _ => true,
            };
            if overlaps && !matches!(last, Some(branch) if branch == other.branch) {
                (rivals, last) = (rivals + 1, Some(other.branch));
            }
            index += 1;
        }
        rivals
    }

    /// Adds the first steps of an instance's values.
    const fn open_instance(&mut self, instance: usize, nesting: usize) {
        let definition = self.plan.instances.at(instance).definition;
        let mut index = 0;
        while index < definition.variants.len() {
            let variant = &definition.variants[index];
            let mut fields = if self.plan.variant_ways(instance, index) > 0 {
                variant.fields
            } else {
                &[]
            };
            self.branch += matches!(definition.layout, Layout::Untagged) as usize;
            while let [field, rest @ ..] = fields {
                match (&definition.layout, &variant.style, &field.presence) {
                    (Layout::External, ..) => {
                        self.open_field(instance, Step::Member(variant.name), field)
                    }
                    (Layout::Adjacent { content, .. }, ..) => {
                        self.open_field(instance, Step::Member(content), field)
                    }
                    (_, Style::Newtype, _) | (_, _, Presence::Merged) => {
                        self.open_shape(instance, field.shape, field.limits, nesting)
                    }
                    (_, Style::Tuple, _) => self.open_field(instance, Step::Element, field),
                    _ => self.open_field(instance, Step::Member(field.name), field),
                }
                fields = rest;
            }
            index += 1;
        }
    }

    const fn open_shape(&mut self, outer: usize, shape: &Shape, limits: &Limits, nesting: usize) {
        match shape {
            Shape::Option(inner) => self.open_shape(outer, inner, limits, nesting),
            Shape::Named(_) => {
                if let Some(instance) = self.plan.resolve(outer, shape, limits)
                    && self.reads[instance] > 0
                {
                    assert!(
                        nesting < 32,
                        "untagged unions and wrappers nest more than 32 times with no array or object between"
                    );
                    self.open_instance(instance, nesting + 1);
                }
            }
            Shape::Map(..) => self.open(Step::AnyMember, self.beyond(outer, shape, limits)),
            Shape::Free => {}
            _ => self.open(Step::Element, self.beyond(outer, shape, limits)),
        }
    }

    const fn open_field(&mut self, outer: usize, step: Step, field: &Field) {
        self.open(step, self.beyond(outer, field.shape, field.limits));
    }

    const fn open(&mut self, step: Step, reads: usize) {
        if reads > 0 {
            self.openings.push(Opening {
                branch: self.branch,
                step,
                reads,
            });
        }
    }

    /// The most reads of any instance in `shape`. Zero if none reaches a cycle.
    const fn beyond(&self, outer: usize, shape: &Shape, limits: &Limits) -> usize {
        if let Some(instance) = self.plan.resolve(outer, shape, limits) {
            return self.reads[instance];
        }
        let (mut most, mut index) = (0, 0);
        while let Some((child, limits)) = shape.child(limits, index) {
            let reads = self.beyond(outer, child, limits);
            most = if reads > most { reads } else { most };
            index += 1;
        }
        most
    }
}
