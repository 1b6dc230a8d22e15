//! A keyword in words, for the description of a schema that cannot keep it.

use serde_json::{Map, Value};

use crate::keyword::{self, elements, entries};

pub const SAFE_INTEGER: f64 = gpt_form::keyword::MAX_SAFE as f64;

/// The keywords that end a number's range.
pub const ENDS: &[&str] = &["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];

const OPENING: &str = "Must have ";

const COUNTS: &[([&str; 2], &str)] = &[
    (["minLength", "maxLength"], "character"),
    (["minItems", "maxItems"], "item"),
    (["minProperties", "maxProperties"], "field"),
];
const VALUE: &[&str] = &[
    "minimum",
    "exclusiveMinimum",
    "maximum",
    "exclusiveMaximum",
    "multipleOf",
];

pub fn is_vast(keyword: &str, value: &Value) -> bool {
    gpt_form::keyword::is_vast(keyword, value.as_f64().unwrap_or(0.0))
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

/// The keywords that bound one measure, which one phrase tells of.
pub fn kin(keyword: &str) -> Option<&'static [&'static str]> {
    let counts = COUNTS.iter().map(|it| &it.0[..]);
    counts.chain([VALUE]).find(|it| it.contains(&keyword))
}

/// What follows "Must have" for `bounds`, which are all of one [`kin`].
pub fn bounds_in_words(bounds: &Map<String, Value>) -> Option<String> {
    let get = |keyword: &str| {
        let is_telling = |it: &&Value| !keyword::is_idle(keyword, it) && !is_vast(keyword, it);
        bounds.get(keyword).filter(is_telling)
    };
    for ([min, max], noun) in COUNTS {
        let (count, last) = match (get(min), get(max)) {
            (None, None) => continue,
            (Some(min), None) => (format!("at least {min}"), min),
            (None, Some(max)) => (format!("at most {max}"), max),
            (Some(min), Some(max)) if min == max => (format!("exactly {max}"), max),
            (Some(min), Some(max)) => (format!("{min} to {max}"), max),
        };
        let plural = if last == 1 { "" } else { "s" };
        return Some(format!("{count} {noun}{plural}"));
    }
    let ends = ["at least", "above", "at most", "below"]
        .into_iter()
        .zip(VALUE);
    let ends = ends.filter_map(|(words, keyword)| Some(format!("{words} {}", get(keyword)?)));
    let ends = Vec::from_iter(ends);
    let range = match (get("minimum"), get("maximum")) {
        (Some(min), Some(max)) if ends.len() == 2 => format!(" from {min} to {max}"),
        _ if ends.is_empty() => String::new(),
        _ if ends[0].starts_with("at") => format!(" of {}", ends.join(" and ")),
        _ => format!(" {}", ends.join(" and ")),
    };
    match get("multipleOf") {
        Some(factor) => Some(format!("a value{range} that is a multiple of {factor}")),
        None => (!ends.is_empty()).then(|| format!("a value{range}")),
    }
}

/// What follows "Must have", unless the keyword tells a model nothing.
pub fn in_words(keyword: &str, value: &Value) -> Option<String> {
    Some(match keyword {
        _ if kin(keyword).is_some() => {
            bounds_in_words(&Map::from_iter([(keyword.to_owned(), value.clone())]))?
        }
        _ if keyword::is_idle(keyword, value) => return None,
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
    let mut words = Vec::new();
    for schema in schemas {
        for (keyword, value) in entries(schema).filter(|it| it.0 != "type") {
            let phrase = match kin(keyword) {
                Some(kin) => {
                    let bounds = entries(schema).filter(|it| kin.contains(&it.0));
                    bounds_in_words(&bounds.map(|it| (it.0.to_owned(), it.1.clone())).collect())
                }
                None => in_words(keyword, value),
            };
            words.extend(phrase.filter(|it| !words.contains(it)));
        }
    }
    (!words.is_empty()).then(|| words.join(" and "))
}
