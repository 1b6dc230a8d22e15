//! Each schema in a form as it is spelled, which is what a consumer trips over.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::{Consumer, spelling::Spelling};
use crate::keyword::{self, Subschema, elements, entries, subschemas};
use gpt_form::pointer::child;

/// One schema in a form.
pub struct Site<'a> {
    /// The schema.
    pub schema: &'a Value,
    /// Where it is in the form.
    pub pointer: String,
    /// The shortest way to it in a body, as a JSON Pointer in which `*` is any item or key.
    pub path: String,
    /// Whether it refers to a schema that leads back to it.
    pub closes_cycle: bool,
    /// The same, by way of no member that may be absent.
    pub(super) closes_required_cycle: bool,
    /// The same, by way of no list or object at all.
    pub(super) closes_empty_cycle: bool,
    pub(super) root: &'a Value,
    pub(super) reach: Reach,
    pub(super) is_optional: bool,
    /// Whether it is an `additionalProperties`, where `true` and `false` are at home.
    pub(super) is_closure: bool,
    pub(super) spelling: Spelling,
}

/// How far a consumer must go to read a schema.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    /// Through members, items, branches and references.
    #[default]
    Structure,
    /// Through other keywords too, such as `not` and `propertyNames`.
    Constraints,
    /// Into a definition that nothing refers to.
    Unused,
}

impl Reach {
    pub fn of(consumer: Consumer) -> Self {
        match consumer {
            Consumer::LlamaCpp | Consumer::Ollama => Self::Structure,
            Consumer::Llguidance | Consumer::Xgrammar => Self::Constraints,
            _ => Self::Unused,
        }
    }
}

/// The way to a schema.
#[derive(Clone, Default)]
struct Way {
    pointer: String,
    path: String,
    reach: Reach,
    is_optional: bool,
    is_closure: bool,
}

impl Way {
    /// The way on to `sub`, which stands in `schema`.
    fn then(&self, schema: &Value, sub: Subschema<'_>) -> Self {
        let key = sub.key.as_deref().unwrap_or("*");
        let (path, reach) = match sub.keyword {
            "$defs" | "definitions" => (child(&child(&self.path, sub.keyword), key), Reach::Unused),
            "properties" | "additionalProperties" | "items" | "prefixItems" => {
                (child(&self.path, key), Reach::Structure)
            }
            "contains" | "patternProperties" => (child(&self.path, key), Reach::Constraints),
            "allOf" | "anyOf" | "oneOf" => (self.path.clone(), Reach::Structure),
            _ => (self.path.clone(), Reach::Constraints),
        };
        Self {
            path,
            reach: reach.max(self.reach),
            is_optional: is_optional(schema, &sub),
            is_closure: sub.keyword == "additionalProperties",
            pointer: sub.pointer,
        }
    }
}

fn is_optional(schema: &Value, sub: &Subschema<'_>) -> bool {
    let mut required = elements(&schema["required"]).iter();
    sub.keyword == "properties" && !required.any(|it| it.as_str() == sub.key.as_deref())
}

pub fn sites(root: &Value) -> Vec<Site<'_>> {
    let any_cycles = cycles(root, |_, _| true);
    let narrower = |follows| match any_cycles.is_empty() {
        true => HashSet::new(),
        false => cycles(root, follows),
    };
    let required_cycles = narrower(|schema, sub| !is_optional(schema, sub));
    let empty_cycles = narrower(|_, sub| sub.keyword.ends_with("Of"));

    let mut sites = Vec::new();
    let mut seen = HashSet::new();
    // One queue for each reach, so that a schema is found by the nearest.
    let mut queues = [[Way::default()].into(), VecDeque::new(), VecDeque::new()];
    while let Some(way) = queues.iter_mut().find_map(VecDeque::pop_front) {
        if !seen.insert(way.pointer.clone()) {
            continue;
        }
        let schema = keyword::resolve(root, &way.pointer);
        let target = keyword::target(schema).map(|pointer| Way {
            pointer,
            is_optional: false,
            is_closure: false,
            ..way.clone()
        });
        let below = subschemas(schema, &way.pointer).into_iter();
        let next = target
            .into_iter()
            .chain(below.map(|sub| way.then(schema, sub)));
        let (here, deeper): (Vec<_>, Vec<_>) = next.partition(|it| it.path == way.path);
        for way in deeper {
            queues[way.reach as usize].push_back(way);
        }
        for way in here.into_iter().rev() {
            queues[way.reach as usize].push_front(way);
        }
        sites.push(Site {
            schema,
            root,
            closes_cycle: any_cycles.contains(&way.pointer),
            closes_required_cycle: required_cycles.contains(&way.pointer),
            closes_empty_cycle: empty_cycles.contains(&way.pointer),
            pointer: way.pointer,
            path: way.path,
            reach: way.reach,
            is_optional: way.is_optional,
            is_closure: way.is_closure,
            spelling: schema["pattern"]
                .as_str()
                .map(Spelling::of)
                .unwrap_or_default(),
        });
    }
    sites
}

/// The pointers of the references that close a cycle, of those whose steps all pass `follows`.
fn cycles(root: &Value, follows: fn(&Value, &Subschema<'_>) -> bool) -> HashSet<String> {
    let mut closing = HashSet::new();
    let mut is_open = HashMap::new();
    // The schemas past a step that is not followed can start a cycle of their own.
    let mut starts = vec![String::new()];
    let mut stack = Vec::new();
    while let Some((pointer, is_leaving)) = stack.pop().or_else(|| Some((starts.pop()?, false))) {
        if is_leaving {
            is_open.insert(pointer, false);
        } else if !is_open.contains_key(&pointer) {
            is_open.insert(pointer.clone(), true);
            stack.push((pointer.clone(), true));
            let schema = keyword::resolve(root, &pointer);
            let mut inner = subschemas(schema, &pointer);
            inner.retain(|sub| !matches!(sub.keyword, "$defs" | "definitions"));
            let (inner, others): (Vec<_>, Vec<_>) =
                inner.into_iter().partition(|it| follows(schema, it));
            starts.extend(others.into_iter().map(|sub| sub.pointer));
            for next in inner
                .into_iter()
                .map(|sub| sub.pointer)
                .chain(keyword::target(schema))
            {
                match is_open.get(&next) {
                    Some(true) => drop(closing.insert(pointer.clone())),
                    _ => stack.push((next, false)),
                }
            }
        }
    }
    closing
}

/// What consumers count over a whole form.
#[derive(Default)]
pub struct Totals {
    pub bytes: usize,
    pub members: usize,
    pub optional_members: usize,
    pub union_members: usize,
    pub enum_values: usize,
    /// In the names of members and definitions, and in listed values.
    pub characters: usize,
    /// About how many bytes of llama.cpp's grammar the ranges of integers take.
    pub range_bytes: usize,
    /// The least `maxItems` that, with the smaller ones, sums past what Gemini takes.
    pub too_many_items: Option<u64>,
    /// Objects within objects, with references not followed.
    pub inline_depth: usize,
    /// Objects and lists, with references followed.
    pub depth: usize,
    pub admits_nothing: bool,
    /// The references to which llama.cpp gives the name of an earlier one.
    pub lookalikes: HashSet<Value>,
}

impl Totals {
    pub fn of(root: &Value, sites: &[Site<'_>]) -> Self {
        let mut totals = Self {
            bytes: root.to_string().len(),
            inline_depth: inline_depth(root),
            ..Self::default()
        };
        let mut max_items = Vec::new();
        let mut rule_names = HashMap::new();
        for site in sites {
            for (name, member) in entries(&site.schema["properties"]) {
                totals.members += 1;
                totals.characters += name.chars().count();
                let is_union = member.get("anyOf").is_some() || member["type"].is_array();
                totals.union_members += usize::from(is_union);
            }
            let definitions = entries(&site.schema["$defs"]).map(|(name, _)| name.chars().count());
            totals.characters += definitions.sum::<usize>() + site.listed_characters();
            totals.optional_members += usize::from(site.is_optional);
            totals.enum_values += elements(&site.schema["enum"]).len();
            totals.range_bytes += range_bytes(site.schema);
            max_items.extend(keyword::count(&site.schema["maxItems"]));
            if let Some(reference) = site.schema["$ref"].as_str()
                && *rule_names.entry(rule_name(reference)).or_insert(reference) != reference
            {
                totals.lookalikes.insert(reference.into());
            }
        }
        max_items.sort_unstable();
        let mut sum = 0u64;
        totals.too_many_items = max_items.into_iter().find(|&count| {
            sum = sum.saturating_add(count);
            sum > 960
        });
        totals
    }
}

/// The grammar of each end grows with the square of its digits.
fn range_bytes(schema: &Value) -> usize {
    let ends = (super::words::ENDS
        .iter()
        .filter(|_| schema["type"] == "integer"))
    .filter_map(|it| schema[it].as_f64());
    let digits = ends.map(|it| it.abs().log10().min(18.0) as usize + 1);
    digits.map(|it| 13 * it * it).sum()
}

/// Each run of other characters than `[A-Za-z0-9-]` becomes one `-`.
fn rule_name(reference: &str) -> String {
    let is_kept = |c: char| c.is_ascii_alphanumeric() || c == '-';
    let mut name: Vec<_> = reference.chars().map(|c| is_kept(c).then_some(c)).collect();
    name.dedup_by(|a, b| a.is_none() && b.is_none());
    name.into_iter().map(|c| c.unwrap_or('-')).collect()
}

fn inline_depth(schema: &Value) -> usize {
    let below = subschemas(schema, "").into_iter().map(|sub| {
        let is_definition = matches!(sub.keyword, "$defs" | "definitions");
        inline_depth(sub.schema) + usize::from(schema["type"] == "object" && !is_definition)
    });
    below.max().unwrap_or(0)
}
