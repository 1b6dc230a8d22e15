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
use crate::keyword::{self, descendants, entries};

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
    let mut long = Vec::new();
    for pointer in pointers {
        if let Some(Value::Object(inner)) = schema.pointer_mut(&pointer) {
            let farthest = farthest(inner);
            if widen(inner)
                && counts_digits
                && farthest >= 1e15
                && inner.get("type") == Some(&json!("integer"))
            {
                long.push((pointer, farthest));
            }
        }
    }
    allow_long_integers(schema, &long);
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

/// Tells whether `schema` is one whose bounds may move.
fn widen(schema: &mut Map<String, Value>) -> bool {
    // A tuple's size is its shape, and so are listed values.
    let is_shape = ["prefixItems", "enum", "const"]
        .iter()
        .any(|it| schema.contains_key(*it));
    if is_shape || schema.get("items").is_some_and(Value::is_array) {
        return false;
    }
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
    true
}

/// How far from zero a number's range goes.
fn farthest(schema: &Map<String, Value>) -> f64 {
    let end = |keywords: [&str; 2]| {
        let end = keywords.iter().find_map(|it| schema.get(*it)?.as_f64());
        end.map_or(f64::INFINITY, f64::abs)
    };
    end(["minimum", "exclusiveMinimum"]).max(end(["maximum", "exclusiveMaximum"]))
}

/// Gives the widest range to each integer of `long`, which has its pointer and how far its own range went.
///
/// Several share one definition, since Ollama crashes on a grammar with six such ranges.
fn allow_long_integers(root: &mut Value, long: &[(String, f64)]) {
    let mut widest = json!({"type": "integer", "minimum": -WIDEST, "maximum": WIDEST});
    if long.len() > 1 {
        let mut name = "LongInteger".to_owned();
        while root["$defs"].get(&name).is_some() {
            name.push('0');
        }
        let reference = json!({"$ref": format!("#/$defs/{name}")});
        root["$defs"][name] = std::mem::replace(&mut widest, reference);
    }
    for (pointer, farthest) in long {
        let Some(Value::Object(schema)) = root.pointer_mut(pointer) else {
            continue;
        };
        let range = match *farthest <= WIDEST as f64 {
            true => widest.clone(),
            false if schema.contains_key("anyOf") => continue,
            false => json!({"anyOf": [widest, {"type": "integer"}]}),
        };
        schema.shift_remove("type");
        schema.extend(entries(&range).map(|(key, value)| (key.to_owned(), value.clone())));
    }
}
