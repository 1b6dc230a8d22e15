//! A form as an indented list of its members and bounds.

use serde_json::Value;

use super::{
    keyword::{self, OPAQUE, constraints, elements, entries, is_known},
    lower,
    path::{child, without_level},
};

/// An enum shows this many values. A review's snapshot stays short, and the form's has them all.
const SHOWN_VALUES: usize = 12;

pub fn outline(root: &Value) -> String {
    let mut text = format!("root: {}\n", Outliner::default().schema(root, 1));
    let mut earlier: Vec<(String, &str, Outliner, String)> = Vec::new();
    for (name, schema) in entries(&root["$defs"]).chain(entries(&root["definitions"])) {
        let family = without_level(&child("/$defs", name));
        let mut blank = Outliner {
            hides_names: true,
            ..Outliner::default()
        };
        let template = blank.schema(schema, 1);
        let like = earlier.iter().find(|it| it.0 == family && it.3 == template);
        let body = match like {
            Some((_, first, before, _)) if template.contains('\n') => {
                format!(
                    "like {}{}",
                    label(first),
                    renames(&before.names, &blank.names)
                )
            }
            _ => Outliner::default().schema(schema, 1),
        };
        text += &format!("{}: {body}\n", label(name));
        earlier.push((family, name, blank, template));
    }
    text
}

pub fn descriptions(root: &Value) -> String {
    let mut text = String::new();
    let survey = gpt_schema::consumer::Survey::of(root);
    for site in survey.sites().iter().filter(|site| site.is_used()) {
        let Some(description) = site.schema["description"].as_str() else {
            continue;
        };
        // Variants share a path, and their tags tell them apart.
        let tag = entries(&site.schema["properties"]).find_map(|(name, member)| {
            match keyword::listed(member)? {
                [only] => Some(format!(" with {} {only}", label(name))),
                _ => None,
            }
        });
        let description = description.replace('\n', "\n  ");
        text += &format!(
            "{}{}: {description}\n",
            super::Path::of(site),
            tag.unwrap_or_default()
        );
    }
    text
}

fn renames(before: &[String], after: &[String]) -> String {
    let mut said = Vec::new();
    for (before, after) in before.iter().zip(after).filter(|(a, b)| a != b) {
        let rename = format!(", with {after} for {before}");
        if !said.contains(&rename) {
            said.push(rename);
        }
    }
    said.concat()
}

/// A name as it is, or quoted if it could be taken for something else.
fn label(name: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "_-.$@".contains(c);
    match !name.is_empty() && name.chars().all(is_plain) {
        true => name.to_owned(),
        false => format!("{name:?}"),
    }
}

#[derive(Default)]
struct Outliner {
    /// Leaves out what references name, so that the levels of a type come out equal.
    hides_names: bool,
    names: Vec<String>,
}

impl Outliner {
    /// A first line, and below it the lines of its parts at `indent`.
    fn schema(&mut self, schema: &Value, indent: usize) -> String {
        if schema == false {
            return "nothing".to_owned();
        }
        let mut head = self.scalars(schema);
        let mut parts: Vec<(String, &Value)> = Vec::new();
        for (index, item) in elements(&schema["prefixItems"]).iter().enumerate() {
            parts.push((format!("{index}: "), item));
        }
        for (name, member) in entries(&schema["properties"]) {
            let is_required = elements(&schema["required"]).iter().any(|it| it == name);
            parts.push((
                format!("{}{}: ", label(name), if is_required { "" } else { "?" }),
                member,
            ));
        }
        let others = schema
            .get("additionalProperties")
            .filter(|it| it.is_object());
        parts.extend(
            schema
                .get("propertyNames")
                .map(|it| ("keys: ".to_owned(), it)),
        );
        parts.extend(others.map(|it| ("*: ".to_owned(), it)));
        match schema.get("items") {
            Some(items) if parts.is_empty() && schema["maxItems"] != 0 => {
                head.push(format!("of {}", self.schema(items, indent)));
            }
            Some(items) if !parts.is_empty() => parts.push(("*: ".to_owned(), items)),
            _ => {}
        }
        for (keyword, words) in [
            ("anyOf", "any of"),
            ("oneOf", "exactly one of"),
            ("allOf", "all of"),
        ] {
            match elements(&schema[keyword]) {
                [] => {}
                [only] => head.push(self.schema(only, indent)),
                [some, null] if keyword == "anyOf" && null["type"] == "null" => {
                    head.push(format!("null or {}", self.schema(some, indent)));
                }
                branches => {
                    head.push(words.to_owned());
                    parts.extend(branches.iter().map(|it| ("- ".to_owned(), it)));
                }
            }
        }
        let mut text = if head.is_empty() {
            "any value".to_owned()
        } else {
            head.join(" ")
        };
        for (lead, part) in parts {
            text += &format!(
                "\n{}{lead}{}",
                "  ".repeat(indent),
                self.schema(part, indent + 1)
            );
        }
        text
    }

    /// What a schema says without its subschemas.
    fn scalars(&mut self, schema: &Value) -> Vec<String> {
        let mut words = Vec::new();
        if let Some(target) = keyword::target(schema) {
            let name = target.rsplit('/').next().filter(|it| !it.is_empty());
            self.names.push(label(name.unwrap_or("root")));
            words.extend(self.names.last().filter(|_| !self.hides_names).cloned());
        }
        if let Some(values) = keyword::listed(schema) {
            let mut shown: Vec<_> = values
                .iter()
                .take(SHOWN_VALUES)
                .map(Value::to_string)
                .collect();
            if values.len() > SHOWN_VALUES {
                shown.push(format!("{} more", values.len() - SHOWN_VALUES));
            }
            words.push(shown.join(" | "));
        } else {
            let types = elements(&schema["type"]).iter().chain([&schema["type"]]);
            let types: Vec<_> = types
                .filter_map(Value::as_str)
                .map(|it| typed(it, schema))
                .collect();
            match types.is_empty() {
                true => words.extend(untyped(schema)),
                false => words.push(types.join(" or ")),
            }
        }
        let odd = entries(schema).filter(|(it, _)| OPAQUE.contains(it) || !is_known(it));
        words.extend(odd.map(|(keyword, _)| format!("({})", label(keyword))));
        words
    }
}

/// Bounds with no `type` hold only for values of their own type.
fn untyped(schema: &Value) -> Vec<String> {
    let bounds = constraints(schema).filter(|it| schema[it].is_number() || *it == "pattern");
    bounds.map(|it| format!("({it} {})", schema[it])).collect()
}

fn typed(name: &str, schema: &Value) -> String {
    let span = |min, max| lower::span(&[schema], min, max);
    let members = || match ["minProperties", "maxProperties"].map(|it| schema.get(it)) {
        [None, None] => String::new(),
        _ => format!(" of {} fields", span("minProperties", "maxProperties")),
    };
    let mut text = match name {
        "string" => format!("string {}", span("minLength", "maxLength")),
        "integer" | "number" => {
            let mut fractions = Vec::new();
            let numbers = lower::numbers(&[schema], name == "integer", &mut fractions);
            match fractions.first() {
                Some(factor) => format!("{numbers} in steps of {}", factor.spelling),
                None => numbers.to_string(),
            }
        }
        "array" if schema["uniqueItems"] == true => format!("set {}", span("minItems", "maxItems")),
        "array" => format!("list {}", span("minItems", "maxItems")),
        "object" if schema["additionalProperties"] == false => format!("object{}", members()),
        "object" if schema["additionalProperties"].is_object() => {
            format!("map {}", span("minProperties", "maxProperties"))
        }
        "object" => format!("open object{}", members()),
        _ => return name.to_owned(),
    };
    if let Some(format) = schema["format"].as_str() {
        text += &format!(" in format {}", label(format));
    }
    if let Some(pattern) = schema.get("pattern") {
        text += &format!(" matching {pattern}");
    }
    text
}
