//! Room past the bounds.
//!
//! A runtime that holds a model to a bound does not report an overrun. It ends the value there, so
//! that 45 becomes 4 under a maximum of 30. With room, the overrun is written and can be refused.

use serde_json::{Map, Value, json};

use super::{
    Consumer,
    mend::{loosen, loosen_bounds},
    view::{edits, make_monotone, view},
    words::{is_vast, kin},
};
use crate::keyword::{self, descendants};

/// How much more each bound allows. A model writes whole tokens, and ends its string if the next one has no room.
const ROOM: [(&str, u64); 3] = [("maxLength", 16), ("maxItems", 1), ("maxProperties", 1)];

/// llama.cpp's grammar ends an integer after 16 digits, unless its range has more.
const WIDEST: i64 = 9_000_000_000_000_000_000;

/// Moves the bounds of `schema` into its descriptions, and allows a little more than each did.
/// If `schema` is a [`view`] for `consumers`, it still is.
pub fn let_overruns_show(schema: &mut Value, consumers: &[Consumer]) {
    make_monotone(schema);
    let counts_digits =
        consumers.contains(&Consumer::LlamaCpp) || consumers.contains(&Consumer::Ollama);
    let pointers = Vec::from_iter(descendants(schema, "").into_iter().map(|it| it.0));
    for pointer in pointers {
        if let Some(Value::Object(inner)) = schema.pointer_mut(&pointer) {
            widen(inner, counts_digits);
        }
    }
    for &consumer in consumers {
        // That can be past what the consumer takes. The description has the true bound already.
        for edit in edits(schema, consumer) {
            if let Some(Value::Object(inner)) = schema.pointer_mut(&edit.pointer)
                && ROOM.iter().any(|it| it.0 == edit.keyword)
            {
                inner.shift_remove(&edit.keyword);
            }
        }
        *schema = view(schema, consumer);
    }
}

fn widen(schema: &mut Map<String, Value>, counts_digits: bool) {
    // A tuple's size is its shape, and so are listed values.
    let is_shape = ["prefixItems", "enum", "const"]
        .iter()
        .any(|it| schema.contains_key(*it));
    if is_shape || schema.get("items").is_some_and(Value::is_array) {
        return;
    }
    let end = |keywords: [&str; 2]| keywords.iter().find_map(|it| schema.get(*it)?.as_f64());
    let ends = [
        ["minimum", "exclusiveMinimum"],
        ["maximum", "exclusiveMaximum"],
    ]
    .map(end);
    let farthest = ends
        .into_iter()
        .map(|it| it.map_or(f64::INFINITY, f64::abs))
        .fold(0.0, f64::max);
    let wider = ROOM.map(|(keyword, more)| {
        let most = schema.get(keyword).filter(|it| !is_vast(keyword, it))?;
        Some((
            keyword.to_owned(),
            Value::from(keyword::count(most)? + more),
        ))
    });
    for keyword in ROOM.iter().map(|it| it.0).chain(["maximum"]) {
        loosen_bounds(schema, kin(keyword).into_iter().flatten().copied());
    }
    // Held to this, a model that repeats an item would have to write another.
    loosen(schema, "uniqueItems");
    schema.extend(wider.into_iter().flatten());
    if counts_digits && farthest >= 1e15 && schema.get("type").is_some_and(|it| it == "integer") {
        if farthest <= WIDEST as f64 {
            schema.insert("minimum".into(), json!(-WIDEST));
            schema.insert("maximum".into(), json!(WIDEST));
        } else if !schema.contains_key("anyOf") {
            let long = json!({"type": "integer", "minimum": -WIDEST, "maximum": WIDEST});
            schema.shift_remove("type");
            schema.insert("anyOf".into(), json!([long, {"type": "integer"}]));
        }
    }
}
