//! A looser copy of a form, without the keywords that a consumer cannot take.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{
    Consumer,
    keyword::{self, descendants, elements},
    rules::{self, Outcome},
    site::{self, Totals},
};

/// Under these, loosening a schema could tighten the whole. They are loosened away with it.
const NOT_MONOTONE: &[&str] = &[
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "maxContains",
    "unevaluatedItems",
    "unevaluatedProperties",
];

pub fn loosen(schema: &Value, consumer: Consumer) -> Value {
    if unwanted(schema, consumer).is_empty() {
        return schema.clone();
    }
    let mut view = schema.clone();
    hoist_targets(&mut view);
    let mut edits = unwanted(&view, consumer);
    for (pointer, schema) in descendants(&view, "") {
        let present = NOT_MONOTONE.iter().filter(|it| schema.get(it).is_some());
        edits
            .entry(pointer)
            .or_default()
            .extend(present.map(|it| it.to_string()));
    }
    // In reverse, a schema comes before those that it stands in.
    for (pointer, keywords) in edits.iter().rev().filter(|(_, it)| !it.is_empty()) {
        if let Some(Value::Object(schema)) = view.pointer_mut(pointer) {
            remove(schema, keywords);
        }
    }
    view
}

/// The keywords to remove, by the pointer of their schema.
fn unwanted(schema: &Value, consumer: Consumer) -> BTreeMap<String, Vec<String>> {
    let sites = site::sites(schema);
    let mut edits = BTreeMap::<_, Vec<_>>::new();
    for hit in rules::hits(consumer, &sites, &Totals::of(schema, &sites, 0)) {
        if hit.outcome != Outcome::Warns && !hit.keywords.is_empty() {
            let keywords = hit.keywords.into_iter().map(str::to_owned);
            edits
                .entry(hit.site.pointer.clone())
                .or_default()
                .extend(keywords);
        }
    }
    edits
}

/// Makes a definition of each schema that is referred to in a place that an edit might remove.
fn hoist_targets(root: &mut Value) {
    let targets = |root: &Value| -> Vec<(String, String)> {
        let all = descendants(root, "").into_iter();
        all.filter_map(|(pointer, schema)| Some((pointer, keyword::target(schema)?)))
            .collect()
    };
    let is_stable = |target: &str| {
        let steps: Vec<_> = target.split('/').collect();
        matches!(steps[..], [""] | ["", "$defs" | "definitions", _])
    };
    let mut names = BTreeMap::new();
    for (_, target) in targets(root) {
        if !is_stable(&target) && !names.contains_key(&target) {
            let mut name = format!("Part{}", names.len() + 1);
            while root["$defs"].get(&name).is_some() {
                name.push('_');
            }
            root["$defs"][&name] = keyword::resolve(root, &target).clone();
            names.insert(target, name);
        }
    }
    for (pointer, target) in targets(root) {
        if let (Some(name), Some(schema)) = (names.get(&target), root.pointer_mut(&pointer)) {
            schema["$ref"] = format!("#/$defs/{name}").into();
        }
    }
}

fn remove(schema: &mut Map<String, Value>, keywords: &[String]) {
    let mut notes = Vec::new();
    let mut present: Vec<_> = schema
        .keys()
        .filter(|it| keywords.contains(it))
        .cloned()
        .collect();
    // A tuple is flattened while its `maxItems` can still be read.
    present.sort_by_key(|keyword| keyword != "prefixItems");
    for keyword in present.iter().filter(|it| *it != "$ref") {
        let Some(value) = schema.shift_remove(keyword) else {
            continue;
        };
        match keyword.as_str() {
            "oneOf" if !schema.contains_key("anyOf") => drop(schema.insert("anyOf".into(), value)),
            "const" => drop(schema.insert("enum".into(), json!([value]))),
            "prefixItems" => notes.push(flatten_tuple(schema, &value)),
            _ => notes.extend(in_words(keyword, &value)),
        }
    }
    if !notes.is_empty() {
        let before = schema.get("description").and_then(Value::as_str);
        let notes = format!("Must have {}.", notes.join(", "));
        let text = before.map_or(notes.clone(), |before| format!("{before}\n\n{notes}"));
        schema.insert("description".into(), text.into());
    }
    if let Some(reference) = (schema.len() > 1)
        .then(|| schema.shift_remove("$ref"))
        .flatten()
    {
        schema
            .entry("anyOf")
            .or_insert(json!([{ "$ref": reference }]));
    }
}

/// Lets each item be any of the tuple's.
fn flatten_tuple(schema: &mut Map<String, Value>, prefix: &Value) -> String {
    let prefix = elements(prefix);
    let most = schema.get("maxItems").and_then(keyword::count);
    let rest = schema.shift_remove("items").unwrap_or(true.into());
    let has_rest = rest != false && most.is_none_or(|most| most > prefix.len() as u64);
    let mut choices = Vec::new();
    for choice in prefix.iter().chain(has_rest.then_some(&rest)) {
        if !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    if !choices.contains(&&Value::Bool(true)) {
        schema.insert("items".into(), json!({ "anyOf": choices }));
    }
    format!("items that start with, in this order, {}", json!(prefix))
}

fn in_words(keyword: &str, value: &Value) -> Option<String> {
    let plural = if value == 1 { "" } else { "s" };
    Some(match keyword {
        "minLength" | "minItems" if value == 0 => return None,
        "uniqueItems" if value == false => return None,
        "minLength" => format!("at least {value} character{plural}"),
        "maxLength" => format!("at most {value} character{plural}"),
        "minItems" => format!("at least {value} item{plural}"),
        "maxItems" => format!("at most {value} item{plural}"),
        "minimum" => format!("a value of at least {value}"),
        "maximum" => format!("a value of at most {value}"),
        "exclusiveMinimum" => format!("a value above {value}"),
        "exclusiveMaximum" => format!("a value below {value}"),
        "multipleOf" => format!("a multiple of {value}"),
        "uniqueItems" => "no repeated item".to_owned(),
        "pattern" => format!("a match of {}", value.as_str()?),
        "format" => format!("the format {}", value.as_str()?),
        _ if keyword::is_constraint(keyword) => format!("{keyword} {value}"),
        _ => return None,
    })
}
