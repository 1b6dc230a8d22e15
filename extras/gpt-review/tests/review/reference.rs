//! A validator for the keywords of the random forms, which shares no code with the product.
//!
//! The product asks the `jsonschema` crate before it offers a sample or a witness, so that crate could
//! never refuse one here.

use serde_json::Value;

pub fn accepts(form: &Value, body: &Value) -> bool {
    holds(form, form, body)
}

fn holds(root: &Value, schema: &Value, body: &Value) -> bool {
    let Some(keywords) = schema.as_object() else {
        return schema == true;
    };
    let holds = |schema: &Value, body: &Value| holds(root, schema, body);
    keywords.iter().all(|(keyword, value)| {
        let list = value
            .as_array()
            .map_or(std::slice::from_ref(value), |it| it);
        let passing = || list.iter().filter(|it| holds(it, body)).count();
        let limit = value.as_f64().unwrap_or(f64::NAN);
        let number = || body.as_f64().unwrap();
        let size = |count: usize| match keyword.starts_with("min") {
            true => count as f64 >= limit,
            false => count as f64 <= limit,
        };
        match (keyword.as_str(), body) {
            ("$ref", _) => holds(root.pointer(&value.as_str().unwrap()[1..]).unwrap(), body),
            ("allOf", _) => passing() == list.len(),
            ("anyOf", _) => passing() > 0,
            ("oneOf", _) => passing() == 1,
            ("not", _) => passing() == 0,
            ("type", _) => list.iter().any(|name| has_type(body, name)),
            ("const", _) => equal(value, body),
            ("enum", _) => list.iter().any(|it| equal(it, body)),
            ("minimum", Value::Number(_)) => number() >= limit,
            ("maximum", Value::Number(_)) => number() <= limit,
            ("exclusiveMinimum", Value::Number(_)) => number() > limit,
            ("exclusiveMaximum", Value::Number(_)) => number() < limit,
            ("multipleOf", Value::Number(_)) => number() % limit == 0.0,
            ("minLength" | "maxLength", Value::String(text)) => size(text.chars().count()),
            ("pattern", Value::String(text)) => matches(value.as_str().unwrap(), text),
            ("minItems" | "maxItems", Value::Array(items)) => size(items.len()),
            ("prefixItems", Value::Array(items)) => {
                list.iter().zip(items).all(|it| holds(it.0, it.1))
            }
            ("items", Value::Array(items)) => {
                let prefix = schema["prefixItems"].as_array().map_or(0, Vec::len);
                items.iter().skip(prefix).all(|it| holds(value, it))
            }
            ("uniqueItems", Value::Array(items)) => {
                let is_first = |i| !items[..i].iter().any(|it| equal(it, &items[i]));
                value == false || (0..items.len()).all(is_first)
            }
            ("minProperties" | "maxProperties", Value::Object(members)) => size(members.len()),
            ("required", Value::Object(members)) => list
                .iter()
                .all(|it| members.contains_key(it.as_str().unwrap())),
            ("propertyNames", Value::Object(members)) => {
                members.keys().all(|it| holds(value, &it.as_str().into()))
            }
            ("properties", Value::Object(members)) => members
                .iter()
                .all(|(name, member)| value.get(name).is_none_or(|it| holds(it, member))),
            ("additionalProperties", Value::Object(members)) => {
                members.iter().all(|(name, member)| {
                    schema["properties"].get(name).is_some() || holds(value, member)
                })
            }
            // A keyword says nothing of a value of another type.
            _ => true,
        }
    })
}

fn has_type(body: &Value, name: &Value) -> bool {
    match body {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => {
            name == "number" || name == "integer" && number.as_f64().unwrap().fract() == 0.0
        }
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

fn equal(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|it| equal(it.0, it.1))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter()
                    .all(|(name, a)| b.get(name).is_some_and(|b| equal(a, b)))
        }
        _ => a == b,
    }
}

fn matches(pattern: &str, text: &str) -> bool {
    let within = |last| !text.is_empty() && text.chars().all(|c| ('a'..=last).contains(&c));
    match pattern {
        "^a" => text.starts_with('a'),
        "^[a-d]+$" => within('d'),
        "^[a-z]{1,2}$" => within('z') && text.len() <= 2,
        "[0-9]" => text.contains(|c: char| c.is_ascii_digit()),
        _ => panic!("{pattern} is not implemented here"),
    }
}
