//! The subset of JSON Schema that a challenge may use.

use std::fmt;
use std::sync::Arc;

use gpt_form::pointer::child;
use indexmap::IndexMap;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::MAX_DEPTH;

const KEYWORDS: [&str; 16] = [
    "type",
    "enum",
    "const",
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "items",
    "minItems",
    "maxItems",
    "properties",
    "required",
    "additionalProperties",
    "description",
    "title",
    "default",
];

/// A JSON Schema that uses only the protocol's 16 keywords, so it has no reference to follow and
/// no pattern to run. It displays as compact JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Schema(Arc<Value>);

/// A place where a schema leaves the subset.
pub(crate) struct Outside {
    /// The member's path in the answer, with `*` for any element.
    pub(crate) member: String,
    /// The keyword at fault; `None` where there is no schema at all.
    pub(crate) keyword: Option<String>,
}

impl Schema {
    /// The schema as JSON, to hand to a validator or a constrained decoder.
    pub fn as_value(&self) -> &Value {
        &self.0
    }

    pub(crate) fn new(schema: Value) -> Result<Self, Outside> {
        check(&schema, "")?;
        Ok(Self(Arc::new(schema)))
    }
}

fn check(schema: &Value, member: &str) -> Result<(), Outside> {
    let outside = |keyword: Option<&String>| Outside {
        member: member.to_owned(),
        keyword: keyword.cloned(),
    };
    if schema.is_boolean() {
        return Ok(());
    }
    for (keyword, value) in schema.as_object().ok_or_else(|| outside(None))? {
        match keyword.as_str() {
            "items" | "additionalProperties" => check(value, &format!("{member}/*"))?,
            "properties" => {
                for (name, value) in value.as_object().ok_or_else(|| outside(None))? {
                    check(value, &child(member, name))?;
                }
            }
            other if KEYWORDS.contains(&other) => {}
            _ => return Err(outside(Some(keyword))),
        }
    }
    Ok(())
}

/// Builds a tree without `Value`'s own `Deserialize`, which gives one member name a private
/// meaning: it parses that member's string as more JSON, with a fresh depth limit.
fn tree(json: &RawValue, depth: usize) -> serde_json::Result<Value> {
    let Some(depth) = depth.checked_sub(1) else {
        return Err(serde_json::Error::custom("a schema nests too deeply"));
    };
    let json = json.get();
    if json.starts_with('{') {
        let members: IndexMap<String, &RawValue> = serde_json::from_str(json)?;
        members
            .into_iter()
            .map(|(name, value)| Ok((name, tree(value, depth)?)))
            .collect()
    } else if json.starts_with('[') {
        let items: Vec<&RawValue> = serde_json::from_str(json)?;
        items.into_iter().map(|item| tree(item, depth)).collect()
    } else {
        serde_json::from_str(json)
    }
}

impl<'de> Deserialize<'de> for Schema {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Box::<RawValue>::deserialize(deserializer)?;
        Self::new(tree(&json, MAX_DEPTH).map_err(D::Error::custom)?).map_err(D::Error::custom)
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Outside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.member.as_str() {
            "" => f.write_str("the answer")?,
            member => write!(f, "field `{member}`")?,
        }
        match &self.keyword {
            Some(keyword) => write!(f, " needs `{keyword}`, which a challenge cannot use"),
            None => f.write_str(" has a malformed schema"),
        }
    }
}
