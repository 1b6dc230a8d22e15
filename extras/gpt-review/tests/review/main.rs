//! Reviews, diffs, views and samples, through the public API.

mod diff;
mod fixes;
mod loading;
mod meant;
mod oracle;
mod random;
mod reference;
mod report;
mod sweep;
mod verdicts;

use gpt_review::PublishedForm;
use serde_json::{Value, json};

fn form(schema: &Value) -> PublishedForm {
    PublishedForm::try_from(schema.clone()).unwrap_or_else(|error| panic!("{error}\n{schema}"))
}

/// A closed object that requires all of `members`.
fn object(members: Value) -> Value {
    let names: Vec<_> = members.as_object().unwrap().keys().cloned().collect();
    json!({"type": "object", "properties": members, "required": names, "additionalProperties": false})
}

fn string(max: u64) -> Value {
    json!({"type": "string", "maxLength": max})
}

fn tag(name: &str) -> Value {
    json!({"type": "string", "enum": [name]})
}

/// Text and spans, unrolled to `depth` levels.
fn message(depth: usize, max_len: u64) -> Value {
    let list = |level| json!({"type": "array", "maxItems": 8, "items": {"$ref": format!("#/$defs/Node{level}")}});
    let mut root = object(json!({"content": list(1)}));
    for level in 1..=depth {
        let mut branches = vec![object(
            json!({"type": tag("text"), "text": string(max_len)}),
        )];
        if level < depth {
            branches.push(object(
                json!({"type": tag("span"), "content": list(level + 1)}),
            ));
        }
        root["$defs"][format!("Node{level}")] = json!({"anyOf": branches});
    }
    root
}
