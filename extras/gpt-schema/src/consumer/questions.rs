//! The questions that the rules ask of a schema.

use serde_json::Value;

use super::{Site, mend::type_of, site::Reach, survey::Case};
use crate::keyword::{self, elements, entries};
use gpt_form::pattern;

/// The formats for which llama.cpp has a grammar, with the lengths that it writes.
const GRAMMAR_FORMATS: [(&str, u64, u64); 4] = [
    ("date", 10, 10),
    ("time", 9, 18),
    ("date-time", 20, 29),
    ("uuid", 36, 36),
];

/// Branches are compared in pairs, so only this many are.
const MAX_COMPARED: usize = 1000;

impl Site<'_> {
    /// Whether the root leads to it.
    pub fn is_used(&self) -> bool {
        self.reach != Reach::Unused
    }

    pub(super) fn is_root(&self) -> bool {
        self.pointer.is_empty()
    }

    pub(super) fn has(&self, keyword: &str) -> bool {
        self.schema.get(keyword).is_some()
    }

    fn has_any(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|it| self.has(it))
    }

    pub(super) fn has_type(&self, name: &str) -> bool {
        types(self.schema).any(|it| it == name)
    }

    pub(super) fn may_be(&self, name: &str) -> bool {
        self.has_type(name) || !self.has("type")
    }

    /// The values of `enum` and `const`.
    pub(super) fn listed(&self) -> impl Iterator<Item = &Value> {
        listed(self.schema)
    }

    pub(super) fn listed_characters(&self) -> usize {
        let strings = self.listed().filter_map(Value::as_str);
        strings.map(|it| it.chars().count()).sum()
    }
}

fn types(schema: &Value) -> impl Iterator<Item = &str> {
    let names = elements(&schema["type"]).iter().chain([&schema["type"]]);
    names.filter_map(Value::as_str)
}

fn is_untyped(schema: &Value) -> bool {
    let typing = ["type", "$ref", "anyOf", "oneOf", "allOf", "enum", "const"];
    typing.iter().all(|it| schema.get(it).is_none())
}

fn listed(schema: &Value) -> impl Iterator<Item = &Value> {
    elements(&schema["enum"]).iter().chain(schema.get("const"))
}

/// Types and unions.
impl Case<'_> {
    pub fn is_untyped(&self) -> bool {
        is_untyped(self.schema)
    }

    /// Whether the schema has keywords, but none by which llama.cpp tells what to write.
    pub fn has_no_converter(&self) -> bool {
        self.is_untyped()
            && entries(self.schema).next().is_some()
            && !self.has_any(&["properties", "items", "prefixItems", "pattern"])
            && self
                .schema
                .get("additionalProperties")
                .is_none_or(|it| it == true)
            && self.grammar_format().is_none()
    }

    pub fn lists_other_type(&self) -> bool {
        let fits = |it| self.may_be(type_of(it)) || it.is_number() && self.has_type("number");
        !self.listed().all(fits)
    }

    /// Whether a keyword for which `counts` holds stands beside `keyword`.
    pub fn has_beside(&self, keyword: &str, counts: fn(&str) -> bool) -> bool {
        entries(self.schema).any(|(it, _)| it != keyword && counts(it))
    }

    pub fn has_bound_beside(&self, keyword: &str) -> bool {
        self.has_beside(keyword, |it| it != "type" && keyword::is_constraint(it))
    }

    /// The schemas that the keyword lists, or those that they refer to.
    fn parts(&self) -> impl Iterator<Item = &Value> {
        let resolve = |it| keyword::target(it).map_or(it, |to| keyword::resolve(self.root, &to));
        elements(self.value).iter().map(resolve)
    }

    /// Whether a branch, or the target, admits a type that the schema's own `type` does not.
    pub fn has_wider_part(&self) -> bool {
        let target = keyword::target(self.schema).map(|it| keyword::resolve(self.root, &it));
        let is_wider =
            |part: &Value| part.get("type").is_none() || !types(part).all(|it| self.has_type(it));
        self.has("type") && self.parts().chain(target).any(is_wider)
    }

    pub fn has_intricate_parts(&self) -> bool {
        let is_intricate = |it: &Value| {
            ["$ref", "anyOf", "allOf"]
                .iter()
                .any(|key| it.get(key).is_some())
        };
        let parts = elements(self.value);
        parts.len() > 1 && parts.iter().any(is_intricate)
            || parts.iter().any(is_untyped)
            || self.has_parts_of_two_types()
    }

    fn has_parts_of_two_types(&self) -> bool {
        let parts: Vec<_> = self
            .parts()
            .take(MAX_COMPARED)
            .chain([self.schema])
            .collect();
        pairs(&parts).any(|(a, b)| differ_in_type(a, b))
    }

    pub fn has_disjoint_branches(&self) -> bool {
        let differ_in_tag = |a: &Value, b: &Value| {
            let required = |it: &Value, name| elements(&it["required"]).iter().any(|it| it == name);
            let mut members = entries(&a["properties"]);
            let are_objects = a["type"] == "object" && b["type"] == "object";
            are_objects
                && members.any(|(name, tag)| {
                    required(a, name)
                        && required(b, name)
                        && differ_in_value(tag, &b["properties"][name])
                })
        };
        let branches: Vec<_> = elements(self.value).iter().collect();
        branches.len() <= MAX_COMPARED
            && pairs(&branches)
                .all(|(a, b)| differ_in_type(a, b) || differ_in_value(a, b) || differ_in_tag(a, b))
    }
}

fn pairs<'a>(all: &[&'a Value]) -> impl Iterator<Item = (&'a Value, &'a Value)> {
    let later = move |index: usize| all[index + 1..].iter().map(move |&b| (all[index], b));
    (0..all.len()).flat_map(later)
}

fn differ_in_type(a: &Value, b: &Value) -> bool {
    let kind = |name| if name == "integer" { "number" } else { name };
    let are_typed = a.get("type").is_some() && b.get("type").is_some();
    are_typed && types(a).all(|one| types(b).all(|other| kind(one) != kind(other)))
}

fn differ_in_value(a: &Value, b: &Value) -> bool {
    let lists_strings = |it| listed(it).next().is_some() && listed(it).all(Value::is_string);
    lists_strings(a) && lists_strings(b) && listed(a).all(|one| listed(b).all(|other| one != other))
}

/// Objects.
impl Case<'_> {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        entries(&self.schema["properties"]).map(|(name, _)| name)
    }

    pub fn is_open_object(&self) -> bool {
        let is_object = self.has_type("object") || self.has("properties");
        is_object && self.schema["additionalProperties"] != false
    }

    pub fn requires_unlisted(&self) -> bool {
        let mut required = elements(&self.schema["required"])
            .iter()
            .filter_map(Value::as_str);
        required.any(|name| self.schema["properties"].get(name).is_none())
    }

    pub fn has_optional_member(&self) -> bool {
        let required = elements(&self.schema["required"]);
        self.names()
            .any(|name| !required.iter().any(|it| it == name))
    }

    /// Whether the object is closed, and has room for just one member besides those it requires.
    pub fn allows_one_more(&self) -> bool {
        let required = elements(&self.schema["required"]).len() as u64;
        !self.is_open_object() && self.counts(["minProperties", "maxProperties"]).1 == required + 1
    }

    pub fn has_unsure_name_patterns(&self) -> bool {
        let patterns: Vec<_> = entries(self.value).map(|(pattern, _)| pattern).collect();
        patterns.len() > 1 || patterns.iter().any(|it| pattern::parse(it).is_none())
    }
}

/// Bounds.
impl Case<'_> {
    /// The keyword's value, as a count.
    pub fn count(&self) -> u64 {
        keyword::count(self.value).unwrap_or(0)
    }

    pub fn number(&self) -> f64 {
        self.value.as_f64().unwrap_or(0.0)
    }

    fn counts(&self, [min, max]: [&str; 2]) -> (u64, u64) {
        let count = |keyword| keyword::count(&self.schema[keyword]);
        (count(min).unwrap_or(0), count(max).unwrap_or(u64::MAX))
    }

    /// Whether the keyword is one of some bounds that nothing is within.
    pub fn has_no_room(&self) -> bool {
        let counted = [
            ["minLength", "maxLength"],
            ["minItems", "maxItems"],
            ["minProperties", "maxProperties"],
        ];
        if let Some(pair) = counted.into_iter().find(|it| it.contains(&self.keyword)) {
            let (min, max) = self.counts(pair);
            return min > max;
        }
        let end = |keyword, otherwise| self.schema[keyword].as_f64().unwrap_or(otherwise);
        let (low, above) = (end("minimum", f64::MIN), end("exclusiveMinimum", f64::MIN));
        let (high, below) = (end("maximum", f64::MAX), end("exclusiveMaximum", f64::MAX));
        let step = self.schema["multipleOf"]
            .as_f64()
            .filter(|it| it.fract() == 0.0);
        match step.or((self.schema["type"] == "integer").then_some(1.0)) {
            Some(step) => {
                let first = (low / step).ceil().max((above / step).floor() + 1.0);
                first > (high / step).floor().min((below / step).ceil() - 1.0)
            }
            None => low > high || low.max(above) >= below || above >= high,
        }
    }

    pub fn has_end_twice(&self) -> bool {
        self.has("minimum") && self.has("exclusiveMinimum")
            || self.has("maximum") && self.has("exclusiveMaximum")
    }

    /// Whether this end of an integer's range is above `i64::MAX`, which an `f64` cannot tell.
    pub fn passes_i64(&self) -> bool {
        self.has_type("integer") && !self.value.is_i64() && self.number() >= i64::MAX as f64
    }

    /// Whether an integer's range runs away from zero without end, from a start of 16 digits or more.
    /// llama.cpp's converter takes a maximum of `i64::MAX` for none.
    pub fn is_endless_from_far_out(&self) -> bool {
        let end = |keywords: [&str; 2]| keywords.iter().find_map(|it| self.schema.get(it));
        let low = end(["minimum", "exclusiveMinimum"]).and_then(Value::as_f64);
        let high = end(["maximum", "exclusiveMaximum"]).filter(|high| **high != i64::MAX);
        self.has_type("integer")
            && match (low, high.and_then(Value::as_f64)) {
                (Some(low), None) => low >= 1e15,
                (None, Some(high)) => high <= -1e15,
                _ => false,
            }
    }

    fn grammar_format(&self) -> Option<(u64, u64)> {
        let known = GRAMMAR_FORMATS
            .iter()
            .find(|it| self.schema["format"] == it.0);
        known.map(|&(_, shortest, longest)| (shortest, longest))
    }

    /// Whether llama.cpp writes a string's length out as a repetition.
    pub fn reads_length(&self) -> bool {
        self.has_type("string")
            && !self.has_any(&["pattern", "enum", "const", "anyOf", "oneOf", "$ref"])
            && self.grammar_format().is_none()
    }

    /// The greatest length that is stated.
    pub fn longest(&self) -> u64 {
        let stated = ["minLength", "maxLength"].map(|it| keyword::count(&self.schema[it]));
        stated.into_iter().flatten().max().unwrap_or(0)
    }

    fn has_length_beyond(&self, (shortest, longest): (u64, u64)) -> bool {
        let (min, max) = self.counts(["minLength", "maxLength"]);
        min > shortest || max < longest
    }

    pub fn has_length_beyond_pattern(&self) -> bool {
        let implied = self.schema["pattern"].as_str().map(pattern::lengths);
        implied.is_some_and(|it| self.has_length_beyond(it))
    }

    pub fn has_length_beyond_format(&self) -> bool {
        self.grammar_format()
            .is_some_and(|it| self.has_length_beyond(it))
    }

    /// Whether llama.cpp writes a list's count out as a repetition.
    pub fn reads_count(&self) -> bool {
        self.has("items") && !self.schema["items"].is_array()
    }

    pub fn has_min_items(&self) -> bool {
        self.counts(["minItems", "maxItems"]).0 > 0
    }

    /// With no `items`, llama.cpp writes the whole of a tuple, or else any list.
    pub fn has_count_beyond_items(&self) -> bool {
        let (min, max) = self.counts(["minItems", "maxItems"]);
        !self.reads_count()
            && match self.schema["items"]
                .as_array()
                .or(self.schema["prefixItems"].as_array())
            {
                Some(tuple) => !(min..=max).contains(&(tuple.len() as u64)),
                None => min > 0 || max < u64::MAX,
            }
    }
}
