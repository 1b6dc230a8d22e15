//! Edits to one schema, each of which leaves it accepting all that it did.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{
    spelling::Spelling,
    words::{bounds_in_words, in_words, tell},
};
use crate::keyword::{self, descendants, elements, entries};

const TYPES: [&str; 6] = ["null", "boolean", "number", "string", "array", "object"];

/// Says `keyword` in others where they can, and else in words.
pub fn loosen(schema: &mut Map<String, Value>, keyword: &str) {
    let Some(value) = schema.get(keyword).cloned() else {
        return;
    };
    let plain = value.as_str().filter(|_| keyword == "pattern");
    if let Some(plain) = plain
        .map(|it| Spelling::of(it).plain)
        .filter(|it| value != **it)
    {
        return drop(schema.insert(keyword.into(), plain.into()));
    }
    let stands_alone = !schema
        .keys()
        .any(|it| it != keyword && keyword::is_constraint(it));
    match keyword {
        "oneOf" if !schema.contains_key("anyOf") => replace(schema, keyword, "anyOf", value),
        "allOf" if stands_alone => {
            if elements(&value).len() > 1 {
                tell(schema, "all that the choices have, at once");
            }
            replace(schema, keyword, "anyOf", value);
        }
        "const" if !schema.contains_key("enum") => replace(schema, keyword, "enum", json!([value])),
        "prefixItems" => flatten_tuple(schema, &value),
        _ if !keyword::is_constraint(keyword) => drop(schema.shift_remove(keyword)),
        _ => describe(schema, keyword),
    }
}

/// Says in one phrase those of `keywords` that are still there. They are all of one kin.
pub fn loosen_bounds<'a>(schema: &mut Map<String, Value>, keywords: impl Iterator<Item = &'a str>) {
    let bounds = keywords.filter_map(|it| schema.shift_remove_entry(it));
    if let Some(words) = bounds_in_words(&bounds.collect()) {
        tell(schema, &words);
    }
}

fn replace(schema: &mut Map<String, Value>, old: &str, new: &str, value: Value) {
    let place = schema.keys().position(|it| it == old).unwrap_or(0);
    schema.shift_remove(old);
    schema.shift_insert(place.min(schema.len()), new.into(), value);
}

fn describe(schema: &mut Map<String, Value>, keyword: &str) {
    let Some(value) = schema.shift_remove(keyword) else {
        return;
    };
    // A format says in a word what the pattern beside it says at length.
    let is_implied =
        keyword == "pattern" && schema.contains_key("format") && value.to_string().len() > 200;
    if let Some(words) = in_words(keyword, &value).filter(|_| !is_implied) {
        tell(schema, &words);
    }
    // Without these, the others would hold for more members and items than they did.
    match keyword {
        "patternProperties" | "properties" => describe(schema, "additionalProperties"),
        "prefixItems" => describe(schema, "items"),
        _ => {}
    }
}

/// Lets each item be any of the tuple's.
fn flatten_tuple(schema: &mut Map<String, Value>, prefix: &Value) {
    let prefix = elements(prefix);
    schema.shift_remove("prefixItems");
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
    tell(
        schema,
        &format!("items that start with, in this order, {}", json!(prefix)),
    );
}

/// Takes the innermost member on the way to `pointer` out of `required`.
pub fn make_optional(root: &mut Value, pointer: &str) {
    let member = pointer.rsplit_once("/properties/");
    let name = member.and_then(|(_, rest)| gpt_form::pointer::steps(&format!("/{rest}")).next());
    let required = member.and_then(|(object, _)| root.pointer_mut(&format!("{object}/required")));
    match (required, name) {
        (Some(Value::Array(required)), Some(name)) => required.retain(|it| *it != name),
        _ => edit(root.pointer_mut(pointer), |schema| describe(schema, "$ref")),
    }
}

fn edit(schema: Option<&mut Value>, edit: impl FnOnce(&mut Map<String, Value>)) {
    schema.and_then(Value::as_object_mut).map(edit);
}

pub fn any_type(schema: &mut Value) {
    match schema {
        Value::Object(schema) => drop(schema.entry("type").or_insert(json!(TYPES))),
        _ => *schema = json!({}),
    }
}

/// Whether a branch says nothing of its type, or no more than [`any_type`] does.
pub fn lacks_type(branch: &Value) -> bool {
    branch.is_object()
        && branch.get("$ref").is_none()
        && branch.get("type").is_none_or(|it| *it == json!(TYPES))
}

/// Gives the schema's type to those of its branches that lack one.
pub fn type_branches(schema: &mut Value) {
    let kind = schema["type"].clone();
    let branches = schema["anyOf"].as_array_mut().into_iter().flatten();
    branches
        .filter(|it| lacks_type(it))
        .for_each(|it| it["type"] = kind.clone());
}

pub fn no_members(schema: &mut Value) {
    schema["properties"] = json!({});
    schema["required"] = json!([]);
}

pub fn require_listed(schema: &mut Value) {
    let is_listed = |it: &&Value| {
        it.as_str()
            .is_some_and(|it| schema["properties"].get(it).is_some())
    };
    let (listed, others): (Vec<_>, Vec<_>) =
        elements(&schema["required"]).iter().partition(is_listed);
    let (listed, words) = (json!(listed), format!("the fields {}", json!(others)));
    schema["required"] = listed;
    edit(Some(schema), |schema| tell(schema, &words));
}

pub fn describe_unions(schema: &mut Value) {
    edit(Some(schema), |schema| {
        ["anyOf", "oneOf", "allOf"]
            .iter()
            .for_each(|it| describe(schema, it));
    });
}

/// Keeps either the union or what stands beside it, whichever has the types.
pub fn isolate_union(schema: &mut Value) {
    let is_typed = |it: &Value| {
        ["type", "$ref", "anyOf"]
            .iter()
            .any(|key| it.get(key).is_some())
    };
    let unwanted: Vec<String> = match elements(&schema["anyOf"]) {
        [_, ..] if schema.get("properties").is_some() => vec!["anyOf".into()],
        branches @ [_, ..] if branches.iter().all(is_typed) => {
            let beside = keyword::constraints(schema).filter(|it| *it != "anyOf");
            beside.map(str::to_owned).collect()
        }
        _ => vec!["anyOf".into()],
    };
    edit(Some(schema), |schema| {
        unwanted.iter().for_each(|it| describe(schema, it))
    });
}

pub fn isolate_reference(schema: &mut Value) {
    edit(Some(schema), |schema| {
        if let Some(reference) = schema.shift_remove("$ref") {
            schema
                .entry("anyOf")
                .or_insert(json!([{ "$ref": reference }]));
        }
    });
}

/// Undoes [`isolate_reference`] in every member, so that it is not counted as a union.
pub fn unwrap_lone_references(root: &mut Value) {
    let lone = descendants(root, "")
        .into_iter()
        .filter_map(|(pointer, schema)| {
            let [only] = elements(&schema["anyOf"]) else {
                return None;
            };
            let is_alone = keyword::constraints(schema).count() == 1 && entries(only).count() == 1;
            Some((pointer, only.get("$ref").filter(|_| is_alone)?.clone()))
        });
    for (pointer, reference) in lone.collect::<Vec<_>>() {
        edit(root.pointer_mut(&pointer), |schema| {
            replace(schema, "anyOf", "$ref", reference)
        });
    }
}

pub fn type_of(value: &Value) -> &'static str {
    match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.as_f64().is_some_and(|it| it.fract() == 0.0) => "integer",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    }
}

/// Gives the listed values a typed branch for each of their types.
pub fn split_values(schema: &mut Value) {
    split(schema, |_| true);
}

/// The same, and lists only strings and numbers.
pub fn split_unlisted(schema: &mut Value) {
    split(schema, |it| it.is_string() || it.is_number());
}

/// The same, and lists no string.
pub fn describe_values(schema: &mut Value) {
    split(schema, |it| !it.is_string());
}

fn split(schema: &mut Value, is_listed: fn(&Value) -> bool) {
    edit(Some(schema), |schema| {
        let (one, several) = (schema.shift_remove("const"), schema.shift_remove("enum"));
        let Some(values) = one.map(|it| json!([it])).or(several) else {
            return;
        };
        match branches(elements(&values), is_listed) {
            Value::Object(branches) if !schema.contains_key("anyOf") => {
                schema.shift_remove("type");
                for (keyword, value) in branches {
                    match value.as_str().filter(|_| keyword == "description") {
                        Some(_) => tell(schema, &in_words("enum", &values).unwrap_or_default()),
                        None => drop(schema.insert(keyword, value)),
                    }
                }
            }
            _ => tell(schema, &in_words("enum", &values).unwrap_or_default()),
        }
    });
}

/// A schema that admits `values`, has a type wherever it can, and lists no list or object.
fn branches(values: &[Value], is_listed: fn(&Value) -> bool) -> Value {
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    let mut branches = Vec::new();
    for value in values {
        match value {
            Value::Object(members) => {
                let names: Vec<_> = members.keys().collect();
                let each = |it| self::branches(std::slice::from_ref(it), is_listed);
                let members: Map<_, _> = members
                    .iter()
                    .map(|(name, it)| (name.clone(), each(it)))
                    .collect();
                branches.push(json!({
                    "type": "object", "properties": members, "required": names, "additionalProperties": false,
                }));
            }
            Value::Array(items) => {
                let items = if items.is_empty() {
                    &[Value::Null]
                } else {
                    &items[..]
                };
                branches.push(json!({
                    "type": "array",
                    "items": self::branches(items, is_listed),
                    "description": format!("Must have the value {value}."),
                }));
            }
            _ => by_type.entry(type_of(value)).or_default().push(value),
        }
    }
    branches.extend(by_type.into_iter().map(|(name, values)| match name {
        "null" => json!({"type": name}),
        _ if is_listed(values[0]) => json!({"type": name, "enum": values}),
        _ => json!({"type": name, "description": format!("Must have one of the values {}.", json!(values))}),
    }));
    match <[Value; 1]>::try_from(branches) {
        Ok([only]) => only,
        Err(branches) if branches.is_empty() => json!({"type": "null"}),
        Err(branches) => json!({ "anyOf": branches }),
    }
}
