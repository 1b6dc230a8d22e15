//! What a form says that could be misread, or that no validator here implements.

use std::fmt;

use gpt_schema::keyword::{constraints, descendants, entries, is_known, target};
use serde_json::Value;

use super::{Error, oracle, path::child};

/// A keyword or format that no validator here implements.
#[derive(PartialEq)]
pub struct Unknown {
    pub pointer: String,
    keyword: String,
    value: Value,
}

impl Unknown {
    pub fn remove_from(&self, root: &mut Value) {
        let holder = self.pointer.rsplit_once('/').unwrap_or_default().0;
        if let Some(Value::Object(keywords)) = root.pointer_mut(holder) {
            keywords.shift_remove(&self.keyword);
        }
    }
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
pub fn find(root: &Value) -> Result<Vec<Unknown>, Error> {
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
                "$ref" if !target(schema).is_some_and(|to| pointers.contains(&to)) => {
                    Some("this reference is not a JSON Pointer to a schema in the form")
                }
                "$ref" if older && constraints(schema).count() > 1 => Some(
                    "older drafts ignore what stands beside `$ref` and 2020-12 does not: use `allOf`",
                ),
                _ => None,
            };
            if let Some(refusal) = refusal {
                return Err(Error::at(&pointer, refusal));
            }
            let odd_format = keyword == "format" && !value.as_str().is_some_and(oracle::has_format);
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
