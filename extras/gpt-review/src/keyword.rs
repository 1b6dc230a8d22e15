//! JSON Schema's vocabulary: which keywords exist, and where subschemas stand.

use std::fmt;

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::{Error, judge, path::child};

/// Keywords that change no verdict.
pub const ANNOTATIONS: &[&str] = &[
    "$anchor",
    "$comment",
    "$defs",
    "$id",
    "$schema",
    "contentEncoding",
    "contentMediaType",
    "default",
    "definitions",
    "deprecated",
    "description",
    "examples",
    "readOnly",
    "title",
    "writeOnly",
];

/// Keywords that the graph models.
const MODELLED: &[&str] = &[
    "$ref",
    "additionalProperties",
    "allOf",
    "anyOf",
    "const",
    "enum",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "format",
    "items",
    "maxItems",
    "maxLength",
    "maxProperties",
    "maximum",
    "minItems",
    "minLength",
    "minProperties",
    "minimum",
    "multipleOf",
    "oneOf",
    "pattern",
    "prefixItems",
    "properties",
    "propertyNames",
    "required",
    "type",
    "uniqueItems",
];

/// Keywords that the validator enforces, and that the graph can only compare by their spelling.
pub const OPAQUE: &[&str] = &[
    "contains",
    "dependentRequired",
    "dependentSchemas",
    "else",
    "if",
    "maxContains",
    "minContains",
    "not",
    "patternProperties",
    "then",
    "unevaluatedItems",
    "unevaluatedProperties",
];

pub fn is_known(keyword: &str) -> bool {
    is_constraint(keyword) || ANNOTATIONS.contains(&keyword)
}

pub fn is_constraint(keyword: &str) -> bool {
    MODELLED.contains(&keyword) || OPAQUE.contains(&keyword)
}

/// A schema's keywords with their values. A boolean schema has none.
pub fn entries(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let members = schema.as_object().into_iter().flatten();
    members.map(|(name, value)| (name.as_str(), value))
}

pub fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A count such as `maxLength`, which may be spelled `40.0`.
pub fn count(value: &Value) -> Option<u64> {
    value.as_u64().or(value.as_f64().map(|count| count as u64))
}

/// A schema that stands directly in another.
pub struct Subschema<'a> {
    pub keyword: &'a str,
    /// The name or index under the keyword, if it holds several schemas.
    pub key: Option<String>,
    pub pointer: String,
    pub schema: &'a Value,
}

pub fn subschemas<'a>(schema: &'a Value, pointer: &str) -> Vec<Subschema<'a>> {
    let mut found = Vec::new();
    for (keyword, value) in entries(schema) {
        let mut add = |key: Option<String>, schema| {
            let base = child(pointer, keyword);
            let pointer = key.as_ref().map_or(base.clone(), |key| child(&base, key));
            found.push(Subschema {
                keyword,
                key,
                pointer,
                schema,
            });
        };
        match keyword {
            "$defs" | "definitions" | "dependentSchemas" | "patternProperties" | "properties" => {
                entries(value).for_each(|(name, schema)| add(Some(name.to_owned()), schema));
            }
            "allOf" | "anyOf" | "oneOf" | "prefixItems" => {
                for (index, schema) in elements(value).iter().enumerate() {
                    add(Some(index.to_string()), schema);
                }
            }
            "additionalProperties" | "contains" | "else" | "if" | "items" | "not" => {
                add(None, value);
            }
            "propertyNames" | "then" | "unevaluatedItems" | "unevaluatedProperties" => {
                add(None, value);
            }
            _ => {}
        }
    }
    found
}

/// `schema` and all that stand in it, with their pointers. References are not followed.
pub fn descendants<'a>(schema: &'a Value, pointer: &str) -> Vec<(String, &'a Value)> {
    let mut found = vec![(pointer.to_owned(), schema)];
    for sub in subschemas(schema, pointer) {
        found.extend(descendants(sub.schema, &sub.pointer));
    }
    found
}

/// The pointer that a schema's `$ref` names, if it is one into the same document.
pub fn target(schema: &Value) -> Option<String> {
    let fragment = schema["$ref"].as_str()?.strip_prefix('#')?;
    Some(percent_decode_str(fragment).decode_utf8().ok()?.into())
}

/// The schema at `pointer`. One that is absent allows everything.
pub fn resolve<'a>(root: &'a Value, pointer: &str) -> &'a Value {
    root.pointer(pointer).unwrap_or(&Value::Bool(true))
}

/// A keyword or format that no validator here implements.
#[derive(PartialEq)]
pub struct Unknown {
    pub pointer: String,
    keyword: String,
    value: Value,
}

impl fmt::Display for Unknown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.keyword.as_str() {
            "format" => write!(f, "the unknown format {}", self.value),
            keyword => write!(f, "the unknown keyword {keyword:?}"),
        }
    }
}

/// Refuses what could be misread, and lists what is unknown.
pub fn survey(root: &Value) -> Result<Vec<Unknown>, Error> {
    if !root.is_object() && !root.is_boolean() {
        return Err(Error::at("", "a form is a JSON object"));
    }
    let schemas = descendants(root, "");
    let pointers: std::collections::HashSet<_> = schemas.iter().map(|(at, _)| at).collect();
    let older = (root["$schema"].as_str()).is_some_and(|uri| uri.contains("/draft-0"));
    let mut unknown = Vec::new();
    for (pointer, schema) in &schemas {
        for (keyword, value) in entries(schema) {
            let pointer = child(pointer, keyword);
            let refusal = match keyword {
                "$ref" if target(schema).is_none() => {
                    Some("a reference must start with `#`: nothing is fetched")
                }
                "$ref" if !target(schema).is_some_and(|to| pointers.contains(&to)) => {
                    Some("this reference is not a JSON Pointer to a schema in the form")
                }
                "$ref" if older && constraints(schema).count() > 1 => Some(
                    "older drafts ignore what stands beside `$ref` and 2020-12 does not: use `allOf`",
                ),
                "$id" if pointer != "/$id" && has_reference(schema) => {
                    Some("an inner `$id` changes what the references below it mean: remove it")
                }
                _ => None,
            };
            if let Some(refusal) = refusal {
                return Err(Error::at(&pointer, refusal));
            }
            let odd_format = keyword == "format" && !value.as_str().is_some_and(judge::has_format);
            if odd_format || !is_known(keyword) {
                unknown.push(Unknown {
                    pointer,
                    keyword: keyword.to_owned(),
                    value: value.clone(),
                });
            }
        }
    }
    Ok(unknown)
}

/// The keywords of `schema` that can change a verdict.
pub fn constraints(schema: &Value) -> impl Iterator<Item = &str> {
    entries(schema)
        .map(|(keyword, _)| keyword)
        .filter(|keyword| is_constraint(keyword))
}

fn has_reference(schema: &Value) -> bool {
    let all = descendants(schema, "");
    all.iter().any(|(_, schema)| schema.get("$ref").is_some())
}
