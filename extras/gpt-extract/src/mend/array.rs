//! Inspects lists and tuples.

use std::collections::HashSet;

use gpt_runtime::Rule;

use super::{Findings, Inspector, Reading, Wrap};
use crate::ChangeKind;
use crate::json::{Json, Value};
use crate::problem::Problem;
use gpt_form::Unique;
use gpt_form::plan::{Container, Entries, Slot};

impl Inspector<'_> {
    pub(super) fn array(
        &mut self,
        json: &Json,
        items: &[Json],
        slot: &Slot,
        out: &mut Findings,
    ) -> Json {
        let shapes = &self.plan.containers;
        if let [only] = slot.arrays[..] {
            return self.items(json, items, &shapes[only], out);
        }
        let read = |this: &mut Self, shape| Reading::of(|out| this.items(json, items, shape, out));
        let mut readings: Vec<_> = self.trying(|this| {
            slot.arrays
                .iter()
                .map(|&it| read(this, &shapes[it]))
                .collect()
        });
        readings.sort_by_key(|reading| (reading.found.faults, reading.found.mends.len()));
        Reading::choose(&readings, json, out)
    }

    fn items(
        &mut self,
        json: &Json,
        items: &[Json],
        shape: &Container,
        out: &mut Findings,
    ) -> Json {
        let (mut read, mut seen) = (
            Vec::with_capacity(items.len().min(shape.max)),
            HashSet::new(),
        );
        for (index, item) in items.iter().enumerate() {
            if index == shape.max {
                out.fault_of(json.at, item.at, too_many(shape, json, items.len()));
                break;
            }
            let Some(id) = shape.item(index) else { break };
            let faults = out.faults;
            let item = self.value(item, id, out);
            let compared = match shape.unique() {
                Unique::Items if out.faults == faults => Some((&item, Rule::UniqueItems)),
                Unique::Nothing | Unique::Items => None,
                Unique::Member(name) => item.get(name).map(|key| (key, Rule::RepeatedName)),
            };
            if let Some((value, rule)) = compared
                && !seen.insert(canonical(value))
            {
                out.fault(value.at, Problem::Rule(rule));
            }
            read.push(item);
        }
        check_too_few(shape, json, items.len(), out);
        json.with(Value::Array(read.into()))
    }

    /// Each valid list of `slot` that has `json` as its one item.
    pub(super) fn wrapped(&mut self, json: &Json, slot: &Slot) -> Vec<Reading> {
        let plan = self.plan;
        let lists = slot
            .arrays
            .iter()
            .filter_map(|&position| match &plan.containers[position] {
                Container {
                    entries: Entries::Items(item, _),
                    min: ..=1,
                    max: 1..,
                    ..
                } => Some(*item),
                _ => None,
            });
        let readings = lists.map(|item| {
            Reading::of(|out| {
                out.mend(json.at, ChangeKind::Wrapped);
                json.with(Value::Array(
                    [self.recall(json, item, Wrap::Barred, out)].into(),
                ))
            })
        });
        readings
            .filter(|reading| reading.found.faults == 0)
            .collect()
    }
}

pub(super) fn too_many(shape: &Container, json: &Json, count: usize) -> Problem {
    Problem::Size {
        rule: Rule::MaxItems { limit: shape.max },
        found: json.last().map(|_| count),
    }
}

pub(super) fn check_too_few(shape: &Container, json: &Json, count: usize, out: &mut Findings) {
    if let Some(last) = json.last().filter(|_| count < shape.min) {
        let (rule, found) = (Rule::MinItems { limit: shape.min }, Some(count));
        out.fault_of(json.at, last, Problem::Size { rule, found });
    }
}

/// One text for all scalars that are equal.
fn canonical(json: &Json) -> Vec<u8> {
    let mut text = Vec::new();
    match &json.value {
        Value::Number(number) => number.write_canonical(&mut text),
        _ => text.extend(json.to_string().bytes()),
    }
    text
}
