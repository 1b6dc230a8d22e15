//! Random forms and bodies over a small universe, so that they often meet at their edges.

use fastrand::Rng;
use serde_json::{Map, Value, json};

const NAMES: [&str; 4] = ["a", "b", "c", "dd"];

fn pick<T: Clone>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())].clone()
}

pub fn value(rng: &mut Rng, depth: u32) -> Value {
    match rng.u8(..if depth == 0 { 5 } else { 9 }) {
        0 => pick(rng, &[json!(null), json!(true), json!(false)]),
        1 => rng.i64(-3..=7).into(),
        2 => (f64::from(rng.i32(-12..=28)) / 4.0).into(),
        3 | 4 => pick(
            rng,
            &[
                "", "a", "b", "1", "dd", "ab", "a1", "é", "abc", "abcd", "aaaaa",
            ],
        )
        .into(),
        5 | 6 => (0..rng.usize(..5)).map(|_| value(rng, depth - 1)).collect(),
        _ => (0..rng.usize(..4))
            .map(|_| {
                (
                    pick(rng, &["a", "b", "c", "dd", "e", "fff"]),
                    value(rng, depth - 1),
                )
            })
            .collect(),
    }
}

pub fn form(rng: &mut Rng) -> Value {
    let mut root = schema(rng, 2);
    let shared = json!({"anyOf": [leaf(rng), composite(rng, 1)]});
    if !root.is_object() {
        root = json!({"anyOf": [root]});
    }
    root["$defs"] = json!({"Shared": shared});
    root
}

/// `form` with one of its schemas replaced or adjusted.
pub fn mutate(rng: &mut Rng, form: &Value) -> Value {
    let mut pointers = Vec::new();
    schemas(form, String::new(), &mut pointers);
    let mut changed = form.clone();
    let target = changed.pointer_mut(&pick(rng, &pointers)).unwrap();
    let keywords: Vec<_> = target.as_object().unwrap().keys().cloned().collect();
    let keyword = rng.choice(keywords).unwrap_or_default();
    match (&mut target[&keyword], rng.u8(..4)) {
        (Value::Number(number), 1..) => {
            let next = number.as_i64().unwrap_or(1) + pick(rng, &[-1, 1, 2]);
            *number = next.max(i64::from(keyword == "multipleOf")).into();
        }
        (Value::Array(items), 1) if items.len() > 1 => drop(items.remove(rng.usize(..items.len()))),
        (Value::Array(items), 2) => items.reverse(),
        (Value::Array(items), 3) if keyword.ends_with("Of") => {
            let twin = pick(rng, items);
            items.push(if twin.is_object() {
                mutate(rng, &twin)
            } else {
                leaf(rng)
            });
        }
        (Value::Object(_), 1..) if keyword == "items" => target["items"] = schema(rng, 1),
        _ if keyword == "$defs" => {}
        _ => drop(target.as_object_mut().unwrap().shift_remove(&keyword)),
    }
    changed
}

fn schemas(schema: &Value, pointer: String, found: &mut Vec<String>) {
    let Some(keywords) = schema.as_object() else {
        return;
    };
    for (keyword, value) in keywords {
        let at = format!("{pointer}/{keyword}");
        match (keyword.as_str(), value) {
            ("enum" | "const", _) => {}
            ("properties" | "$defs", Value::Object(members)) => {
                for (name, member) in members {
                    schemas(member, format!("{at}/{name}"), found);
                }
            }
            (_, Value::Array(items)) => {
                for (index, item) in items.iter().enumerate() {
                    schemas(item, format!("{at}/{index}"), found);
                }
            }
            _ => schemas(value, at, found),
        }
    }
    found.push(pointer);
}

fn schema(rng: &mut Rng, depth: u32) -> Value {
    if depth == 0 {
        return leaf(rng);
    }
    match rng.u8(..20) {
        0..=3 => leaf(rng),
        4..=12 => composite(rng, depth),
        13..=15 => json!({"anyOf": [composite(rng, depth), composite(rng, depth), leaf(rng)]}),
        16 => json!({"anyOf": [leaf(rng), leaf(rng), leaf(rng)]}),
        17 => json!({"oneOf": [schema(rng, depth - 1), schema(rng, depth - 1)]}),
        18 => json!({"allOf": [schema(rng, depth - 1), schema(rng, depth - 1)]}),
        _ => json!({"not": leaf(rng), "anyOf": [schema(rng, depth - 1)]}),
    }
}

/// `schema` with each of `keywords`, half of the time.
fn maybe(rng: &mut Rng, mut schema: Value, keywords: Value) -> Value {
    for (keyword, value) in keywords.as_object().unwrap() {
        if rng.bool() {
            schema[keyword] = value.clone();
        }
    }
    schema
}

fn leaf(rng: &mut Rng) -> Value {
    let (low, high) = (rng.i64(0..3), rng.i64(1..5));
    let (kind, keywords) = match rng.u8(..16) {
        0 => return rng.bool().into(),
        1 => {
            return json!({"type": pick(rng, &[json!("null"), json!("boolean"), json!(["null", "integer"])])});
        }
        2 | 3 => return json!({"enum": [value(rng, 1), value(rng, 0), rng.i64(0..4)]}),
        4 => return json!({"const": pick(rng, &NAMES)}),
        5..=7 => ("string", json!({"minLength": low, "maxLength": high})),
        8 => (
            "string",
            json!({"maxLength": high, "pattern": pick(rng, &["^a", "^[a-d]+$", "^[a-z]{1,2}$", "[0-9]"])}),
        ),
        9..=11 => ("integer", json!({"minimum": low - 1, "maximum": high})),
        12 => (
            "integer",
            json!({"exclusiveMinimum": low - 2, "maximum": high + 2, "multipleOf": rng.i64(1..4)}),
        ),
        13 => (
            "number",
            json!({"minimum": low as f64 / 2.0, "exclusiveMaximum": high}),
        ),
        14 => (
            "number",
            json!({"exclusiveMinimum": low, "maximum": high as f64 + 0.5, "multipleOf": 0.5}),
        ),
        _ => ("number", json!({"minimum": low, "maximum": high})),
    };
    maybe(rng, json!({"type": kind}), keywords)
}

fn composite(rng: &mut Rng, depth: u32) -> Value {
    let part = |rng: &mut Rng| match rng.u8(..8) {
        0 => json!({"$ref": "#/$defs/Shared"}),
        _ => schema(rng, depth - 1),
    };
    let (low, high) = (rng.u8(0..3), rng.u8(1..4));
    let (base, keywords) = match rng.u8(..8) {
        0 | 1 => (
            json!({"type": "array", "items": part(rng)}),
            json!({"minItems": low, "maxItems": high, "uniqueItems": rng.bool()}),
        ),
        2 => (
            json!({"type": "array", "prefixItems": [part(rng), part(rng)]}),
            json!({"minItems": low, "maxItems": high, "items": part(rng)}),
        ),
        3 => {
            let names = pick(
                rng,
                &[json!({"maxLength": high}), json!({"enum": ["a", "e"]})],
            );
            (
                json!({"type": "object", "additionalProperties": part(rng)}),
                json!({"minProperties": low, "maxProperties": high, "propertyNames": names}),
            )
        }
        _ => {
            let members: Map<_, _> = (0..high)
                .map(|_| (pick(rng, &NAMES).to_owned(), part(rng)))
                .collect();
            let required: Vec<_> = members.keys().filter(|_| rng.u8(..3) > 0).collect();
            let mut object = json!({"type": "object", "properties": members, "required": required});
            object["additionalProperties"] = (rng.u8(..5) == 0).into();
            return object;
        }
    };
    maybe(rng, base, keywords)
}
