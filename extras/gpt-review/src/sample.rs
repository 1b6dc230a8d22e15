//! Values of a graph's nodes: varied ones for samples, and plain ones to build witnesses from.

use std::collections::{BTreeMap, HashMap, HashSet};

use fastrand::Rng;
use regex_syntax::hir::Hir;
use serde_json::{Map, Number, Value};

use super::{
    graph::{Case, Graph, Id, List, Numbers, Object, Strings, Values, float, is_huge},
    lower::MAX_DEPTH,
    pattern,
};

/// The most values and code points that go into one body, tries included.
pub const MAX_EFFORT: u64 = 4 << 20;
/// How many free choices a varied body makes before it settles for the least.
const VARIETY: u64 = 40;
const TRIES: u64 = 64;
const WORDS: &[&str] = &[
    "amber", "brook", "cedar", "dune", "ember", "fern", "grove", "heron", "iris", "lark", "moss",
    "north", "otter", "pine", "reed", "slate", "tide", "wren",
];

pub struct Sampler<'g> {
    graph: &'g Graph,
    rng: Rng,
    patterns: HashMap<&'g str, Option<Hir>>,
    variety: u64,
    effort: u64,
    depth: usize,
}

impl<'g> Sampler<'g> {
    pub fn new(graph: &'g Graph, seed: u64) -> Self {
        Self {
            graph,
            rng: Rng::with_seed(seed),
            patterns: HashMap::new(),
            variety: 0,
            effort: 0,
            depth: 0,
        }
    }

    /// Starts a body that is as small as its form allows.
    pub fn plain(&mut self) -> &mut Self {
        (self.variety, self.effort) = (0, 0);
        self
    }

    /// Starts a body that uses the freedom that its form gives.
    pub fn varied(&mut self) -> &mut Self {
        (self.variety, self.effort) = (VARIETY, 0);
        self
    }

    /// A varied value that the validator accepts.
    pub fn accepted(&mut self, id: Id) -> Option<Value> {
        let graph = self.graph;
        self.effort = 0;
        (0..TRIES).find_map(|_| {
            self.variety = VARIETY;
            self.value(id).filter(|value| graph.accepts(id, value))
        })
    }

    fn spend(&mut self, effort: u64) -> Option<()> {
        self.effort = self.effort.saturating_add(effort);
        (self.effort <= MAX_EFFORT).then_some(())
    }

    /// Whether to choose freely here.
    fn is_free(&mut self) -> bool {
        self.variety
            .checked_sub(1)
            .map(|left| self.variety = left)
            .is_some()
    }

    /// The least count, or a few more: never far from the least, whatever the bound.
    fn count(&mut self, min: u64, max: u64, spread: u64) -> u64 {
        match self.is_free() {
            true => self.rng.u64(min..=max.min(min.saturating_add(spread))),
            false => min,
        }
    }

    pub fn value(&mut self, id: Id) -> Option<Value> {
        let graph = self.graph;
        let mut cases: Vec<_> = graph.cases(id).iter().collect();
        match self.is_free() {
            true => self.rng.shuffle(&mut cases),
            false => cases.sort_by_key(|case| case.rank),
        }
        cases.into_iter().find_map(|case| self.of_case(id, case))
    }

    /// A value of one case of the node `id`.
    pub fn of_case(&mut self, id: Id, case: &'g Case) -> Option<Value> {
        let is_exact = case.opaque.is_empty()
            && match &case.shape {
                Values::Strings(text) => text.patterns.is_empty() && text.formats.is_empty(),
                Values::Numbers(_) => false,
                _ => true,
            };
        if is_exact {
            return self.of_shape(&case.shape);
        }
        let variety = self.variety;
        let found = (0..TRIES).find_map(|attempt| {
            self.spend(100)?;
            self.variety = variety.max(attempt.min(8));
            let value = self.of_shape(&case.shape)?;
            self.graph.accepts(id, &value).then_some(value)
        });
        self.variety = self.variety.min(variety);
        found
    }

    fn of_shape(&mut self, shape: &'g Values) -> Option<Value> {
        self.spend(4).filter(|()| self.depth <= MAX_DEPTH)?;
        self.depth += 1;
        let value = match shape {
            Values::Const(value) => Some(value.clone()),
            Values::Numbers(numbers) => self.number(numbers).map(Value::Number),
            Values::Strings(text) => {
                let len = self.count(text.len.min, text.len.max, 24);
                self.text(text, len).map(Value::String)
            }
            Values::List(list) => {
                let len = self.count(list.count.min, list.count.max, 3);
                self.list(list, len, BTreeMap::new())
            }
            Values::Object(object) => {
                let spread = object.members.len() as u64 + 2;
                let count = self.count(object.count.min, object.count.max, spread);
                self.object(object, count, Map::new(), &[])
            }
        };
        self.depth -= 1;
        value
    }

    fn number(&mut self, numbers: &Numbers) -> Option<Number> {
        let is_free = self.is_free();
        let (low, high) = numbers.whole_range();
        let (low, high) = (low.unwrap_or(i128::MIN), high.unwrap_or(i128::MAX));
        let has_whole = low <= high;
        if has_whole && (numbers.step.is_some() || !is_free || self.rng.bool()) {
            let step = i128::from(numbers.step.unwrap_or(1));
            let nearest = 0.clamp(low, high);
            let reach = match self.rng.u8(..8) {
                _ if !is_free => 0,
                0 => 100_000,
                _ => 100,
            };
            let steps = (low.saturating_sub(nearest) / step).max(-reach)
                ..=(high.saturating_sub(nearest) / step).min(reach);
            let whole = nearest + step * self.rng.i128(steps);
            let far_end = numbers.ends().find(|end| is_huge(end)).cloned();
            return Number::from_i128(whole)
                .or(far_end)
                .or(Number::from_f64(whole as f64));
        }
        let end = |end: &Option<super::graph::End>| end.as_ref().map(|end| float(&end.value));
        let low = end(&numbers.low).unwrap_or(f64::MIN);
        let high = end(&numbers.high).unwrap_or(f64::MAX);
        let nearest = 0f64.clamp(low, high);
        let (low, high) = (low.max(nearest - 100.0), high.min(nearest + 100.0));
        let exact = low + (high - low) * self.rng.f64();
        let rounded = (exact * 100.0).round() / 100.0;
        Number::from_f64(if low < rounded && rounded < high {
            rounded
        } else {
            exact
        })
    }

    /// A string that probably fits `text`, of about `len` code points.
    pub fn text(&mut self, text: &'g Strings, len: u64) -> Option<String> {
        self.spend(len)?;
        let format = text.formats.first();
        if let Some(format) = format.filter(|_| text.patterns.is_empty() || self.rng.u8(..4) > 0) {
            return Some(pattern::format_example(format, len, &mut self.rng));
        }
        if let Some(source) = self.rng.choice(&text.patterns) {
            let entry = self.patterns.entry(source);
            return match entry.or_insert_with(|| pattern::parse(source)) {
                Some(hir) => Some(pattern::generate(hir, len, &mut self.rng)),
                None => jsonschema_regex::pattern_witness(source)
                    .map(|start| format!("{start:x<len$}", len = len.min(9999) as usize)),
            };
        }
        if self.variety == 0 {
            return Some("x".repeat(len as usize));
        }
        let mut words = String::new();
        while words.len() < len as usize {
            words += self.rng.choice(WORDS)?;
            words.push(if words.len() + 1 == len as usize {
                's'
            } else {
                ' '
            });
        }
        words.truncate(len as usize);
        // Short strings have too few words to fill a set.
        if (1..=2).contains(&len) {
            words = (0..len).map(|_| self.rng.alphanumeric()).collect();
        }
        Some(words)
    }

    /// A list of `len` items, with `fixed` ones at their positions.
    pub fn list(
        &mut self,
        list: &List,
        len: u64,
        mut fixed: BTreeMap<usize, Value>,
    ) -> Option<Value> {
        self.spend(len)?;
        let mut seen: HashSet<_> = fixed.values().map(Value::to_string).collect();
        let item = |index| match fixed.remove(&index) {
            Some(item) => Some(item),
            None if list.unique => {
                self.fresh(list.item(index), len, |it| seen.insert(it.to_string()))
            }
            None => self.value(list.item(index)),
        };
        (0..len as usize).map(item).collect()
    }

    /// An object of at least `count` members, with the `fixed` ones and none of the `absent`.
    pub fn object(
        &mut self,
        object: &Object,
        count: u64,
        mut fixed: Map<String, Value>,
        absent: &[&str],
    ) -> Option<Value> {
        self.spend(count)?;
        for member in object.required() {
            if !fixed.contains_key(&member.name) {
                fixed.insert(member.name.clone(), self.value(member.node)?);
            }
        }
        let mut optional: Vec<_> = object.members.iter().collect();
        optional.retain(|it| !fixed.contains_key(&it.name) && !absent.contains(&it.name.as_str()));
        if self.is_free() {
            self.rng.shuffle(&mut optional);
        }
        for member in optional {
            if (fixed.len() as u64) < count {
                fixed.extend(self.value(member.node).map(|it| (member.name.clone(), it)));
            }
        }
        while (fixed.len() as u64) < count {
            let value = self.value(object.others)?;
            let taken = |name: &str| fixed.contains_key(name) || absent.contains(&name);
            let name = self.name(object, count, taken)?;
            fixed.insert(name, value);
        }
        // A model writes the members in the form's order.
        let mut ordered = Vec::from_iter(fixed);
        ordered.sort_by_key(|it| object.positions.get(&it.0).copied().unwrap_or(usize::MAX));
        Some(Value::from_iter(ordered))
    }

    /// A name for one of `count` members that `object` does not list.
    pub fn name(
        &mut self,
        object: &Object,
        count: u64,
        taken: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let is_new = |name: &str| object.find(name).is_none() && !taken(name);
        let graph = self.graph;
        let word = Value::from(*self.rng.choice(WORDS)?);
        let is_new = |value: &Value| value.as_str().is_some_and(is_new);
        let name = match is_new(&word) && graph.accepts(object.names, &word) {
            true => word,
            false => self.fresh(object.names, count, is_new)?,
        };
        name.as_str().map(str::to_owned)
    }

    /// One of `count` distinct values of a node, which `is_new` tells apart.
    fn fresh(
        &mut self,
        id: Id,
        count: u64,
        mut is_new: impl FnMut(&Value) -> bool,
    ) -> Option<Value> {
        let variety = self.variety;
        let found = (0..TRIES + 16 * count)
            .map_while(|attempt| {
                self.variety = variety.max(attempt.min(1) * 4);
                self.value(id)
            })
            .find(|value| is_new(value));
        self.variety = self.variety.min(variety);
        found
    }
}
