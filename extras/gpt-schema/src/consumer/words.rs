//! A keyword in words, for the description of a schema that cannot keep it.

use serde_json::{Map, Value};

use crate::keyword::{self, elements, entries};

pub const SAFE_INTEGER: f64 = ((1u64 << 53) - 1) as f64;

const OPENING: &str = "Must have ";

/// Whether a bound is so far out that no model's reply comes near it.
pub fn is_vast(keyword: &str, value: &Value) -> bool {
    let value = value.as_f64().unwrap_or(0.0);
    match keyword {
        "maxLength" | "maxItems" | "maxProperties" => value >= 1e6,
        "maximum" | "exclusiveMaximum" => value >= SAFE_INTEGER,
        "minimum" | "exclusiveMinimum" => value <= -SAFE_INTEGER,
        _ => false,
    }
}

/// Adds to the sentence at the end of the schema's description.
pub fn tell(schema: &mut Map<String, Value>, words: &str) {
    let before = schema.get("description").and_then(Value::as_str);
    let before = before.unwrap_or_default();
    let last = before.rsplit("\n\n").next().unwrap_or_default();
    let text = match before.strip_suffix('.') {
        Some(unfinished) if last.starts_with(OPENING) => format!("{unfinished}, {words}."),
        _ if before.is_empty() => format!("{OPENING}{words}."),
        _ => format!("{before}\n\n{OPENING}{words}."),
    };
    schema.insert("description".into(), text.into());
}

/// What follows "Must have", unless the keyword tells a model nothing.
pub fn in_words(keyword: &str, value: &Value) -> Option<String> {
    let plural = if value == 1 { "" } else { "s" };
    Some(match keyword {
        _ if keyword::is_idle(keyword, value) || is_vast(keyword, value) => return None,
        "minLength" => format!("at least {value} character{plural}"),
        "maxLength" => format!("at most {value} character{plural}"),
        "minItems" => format!("at least {value} item{plural}"),
        "maxItems" => format!("at most {value} item{plural}"),
        "minProperties" => format!("at least {value} member{plural}"),
        "maxProperties" => format!("at most {value} member{plural}"),
        "minimum" => format!("a value of at least {value}"),
        "maximum" => format!("a value of at most {value}"),
        "exclusiveMinimum" => format!("a value above {value}"),
        "exclusiveMaximum" => format!("a value below {value}"),
        "multipleOf" => format!("a multiple of {value}"),
        "uniqueItems" => "no repeated item".to_owned(),
        "enum" => format!("one of the values {value}"),
        "const" => format!("the value {value}"),
        "pattern" => format!("a match of {}", value.as_str()?),
        "format" => format!("the format {}", value.as_str()?),
        "propertyNames" => format!("keys with {}", all_in_words([value])?),
        "allOf" => all_in_words(elements(value))?,
        _ if keyword::is_constraint(keyword) => format!("{keyword} {value}"),
        _ => return None,
    })
}

fn all_in_words<'a>(schemas: impl IntoIterator<Item = &'a Value>) -> Option<String> {
    let bounds = schemas
        .into_iter()
        .flat_map(entries)
        .filter(|it| it.0 != "type");
    let words: Vec<_> = bounds
        .filter_map(|(keyword, value)| in_words(keyword, value))
        .collect();
    (!words.is_empty()).then(|| words.join(" and "))
}
