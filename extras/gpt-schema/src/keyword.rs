//! JSON Schema's vocabulary: which keywords exist, and where subschemas stand.

pub use gpt_form::keyword::REMARKS;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::Value;

use gpt_form::pointer::child;

/// The other annotations: a `$ref` can depend on them, or an older draft may enforce them.
const WEIGHTY: &[&str] = &[
    "$anchor",
    "$defs",
    "$id",
    "contentEncoding",
    "contentMediaType",
    "definitions",
];

/// Keywords that the review's graph models.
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

/// Every keyword that JSON Schema defines.
pub fn all() -> impl Iterator<Item = &'static str> {
    [REMARKS, WEIGHTY, MODELLED, OPAQUE]
        .into_iter()
        .flatten()
        .copied()
}

/// Whether JSON Schema defines it.
pub fn is_known(keyword: &str) -> bool {
    is_constraint(keyword) || is_annotation(keyword)
}

/// Whether JSON Schema defines it, and it changes no verdict.
pub fn is_annotation(keyword: &str) -> bool {
    REMARKS.contains(&keyword) || WEIGHTY.contains(&keyword)
}

/// Whether it can change a verdict.
pub fn is_constraint(keyword: &str) -> bool {
    MODELLED.contains(&keyword) || OPAQUE.contains(&keyword)
}

/// A schema's keywords with their values. A boolean schema has none.
pub fn entries(schema: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let members = schema.as_object().into_iter().flatten();
    members.map(|(name, value)| (name.as_str(), value))
}

/// The items of a list. Any other value has none.
pub fn elements(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// A count such as `maxLength`, which may be spelled `40.0`.
pub fn count(value: &Value) -> Option<u64> {
    value.as_u64().or(value.as_f64().map(|count| count as u64))
}

/// A schema that stands directly in another.
pub struct Subschema<'a> {
    /// The keyword that holds it.
    pub keyword: &'a str,
    /// The name or index under the keyword, if it holds several schemas.
    pub key: Option<String>,
    /// Where it is in the form.
    pub pointer: String,
    /// The schema itself.
    pub schema: &'a Value,
}

/// The schemas that stand directly in `schema`, which is at `pointer`.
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
            // Older drafts write a tuple with a list of `items`.
            "allOf" | "anyOf" | "oneOf" | "prefixItems" | "items" if value.is_array() => {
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

/// The `$ref` that names `pointer`.
pub fn reference(pointer: &str) -> String {
    const UNSAFE: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'~')
        .remove(b'$')
        .remove(b'_')
        .remove(b'-')
        .remove(b'.');
    format!("#{}", utf8_percent_encode(pointer, UNSAFE))
}

/// The schema at `pointer`. One that is absent allows everything.
pub fn resolve<'a>(root: &'a Value, pointer: &str) -> &'a Value {
    root.pointer(pointer).unwrap_or(&Value::Bool(true))
}

/// The keywords of `schema` that can change a verdict.
pub fn constraints(schema: &Value) -> impl Iterator<Item = &str> {
    entries(schema)
        .map(|(keyword, _)| keyword)
        .filter(|keyword| is_constraint(keyword))
}

/// Whether a keyword has the value at which it forbids nothing.
pub fn is_idle(keyword: &str, value: &Value) -> bool {
    match keyword {
        "minLength" | "minItems" | "minProperties" => count(value) == Some(0),
        "uniqueItems" => value == false,
        _ => false,
    }
}

/// The values of a schema's `const` or `enum`.
pub fn listed(schema: &Value) -> Option<&[Value]> {
    let single = schema.get("const").map(std::slice::from_ref);
    single.or(schema.get("enum").map(elements))
}

/// Whether a schema's `type` allows one of `names`.
pub fn has_type(schema: &Value, names: &[&str]) -> bool {
    let is_named = |value: &Value| names.iter().any(|name| value == name);
    let Some(types) = schema.get("type") else {
        return true;
    };
    is_named(types) || elements(types).iter().any(is_named)
}
