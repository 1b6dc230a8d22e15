//! Makes Rust names from whatever a schema calls things.

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToSnakeCase, ToUpperCamelCase};

use gpt_schema::tighten::scalar::{Number, Scalar};

/// How much of a long name is kept, in bytes.
const MAX_LEN: usize = 48;

/// Types that generated code, or the code around it, expects to mean what they usually do.
const PRELUDE: [&str; 28] = [
    "Self",
    "Box",
    "Option",
    "String",
    "Vec",
    "Some",
    "None",
    "Ok",
    "Err",
    "Result",
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Drop",
    "Eq",
    "Ord",
    "From",
    "Into",
    "Iterator",
    "Send",
    "Sync",
    "Sized",
    "Form",
    "Root",
    "Decode",
    "Rejection",
    "Rule",
];

/// How many of those, from the first, not even the user may give to a root.
const USED_IN_FIELDS: usize = 9;

/// The names taken in one scope.
#[derive(Clone, Default)]
pub struct Names {
    taken: BTreeSet<String>,
    /// The last number given to each stem, so that many clashes stay cheap.
    numbers: BTreeMap<String, usize>,
}

impl Names {
    /// Takes a name as it is. False if it was taken before.
    pub fn take(&mut self, name: &str) -> bool {
        self.taken.insert(name.to_owned())
    }

    /// Takes the name that the user gave a root.
    pub fn take_root(&mut self, name: &str) -> Result<(), String> {
        let is_camel = name.starts_with(|c: char| c.is_ascii_uppercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric());
        if !is_camel {
            Err(format!(
                "{name:?} is not a type's name; write it in UpperCamelCase, such as `Order`"
            ))
        } else if PRELUDE[..USED_IN_FIELDS].contains(&name) {
            Err(format!(
                "a type called `{name}` would hide Rust's own; choose another name"
            ))
        } else if !self.take(name) {
            Err(format!(
                "two types would be called `{name}`; choose another name"
            ))
        } else {
            Ok(())
        }
    }

    /// Takes a name for the root of a tool or a component.
    pub fn root_for(&mut self, name: &str) -> String {
        let name = camel(name).unwrap_or("Unnamed".to_owned());
        let suffix = if PRELUDE.contains(&&*name) {
            "Value"
        } else {
            ""
        };
        self.numbered(&(name + suffix), "")
    }

    pub(super) fn is_free_type(&self, name: &str) -> bool {
        !self.taken.contains(name) && !PRELUDE.contains(&name)
    }

    /// Takes the stem, or else the stem with the next free number.
    pub(super) fn numbered(&mut self, stem: &str, separator: &str) -> String {
        let mut name = stem.to_owned();
        while !self.take(&name) {
            let number = self.numbers.entry(stem.to_owned()).or_insert(1);
            *number += 1;
            name = format!("{}{separator}{number}", stem.trim_end_matches('_'));
        }
        name
    }

    pub(super) fn field(&mut self, member: &str) -> String {
        let mut name = ascii_words(member).to_snake_case();
        if !name.starts_with(|c: char| c.is_ascii_alphabetic()) {
            name = format!("field_{name}").trim_end_matches('_').to_owned();
        }
        if matches!(&*name, "self" | "super" | "crate") {
            name.push('_');
        }
        self.numbered(&name, "_")
    }

    pub(super) fn variant(&mut self, stem: &str) -> String {
        self.numbered(if stem == "Self" { "Self_" } else { stem }, "")
    }
}

/// A name in `UpperCamelCase`, if the text has anything to make one of.
pub fn camel(text: &str) -> Option<String> {
    let name = ascii_words(text).to_upper_camel_case();
    match name.chars().next()? {
        '0'..='9' => Some(format!("V{name}")),
        _ => Some(name),
    }
}

/// A title, if it is a name rather than a sentence.
pub fn from_title(title: &str) -> Option<String> {
    camel(title).filter(|_| title.split_whitespace().count() <= 4)
}

/// The names for a definition, shortest first: `io.k8s.v1.Pod` is a `Pod` if it can be.
pub fn from_definition(name: &str) -> Vec<String> {
    if matches!(name, "items" | "additionalProperties") || name.parse::<usize>().is_ok() {
        return Vec::new();
    }
    let name = name.trim_end_matches(".json");
    let last = name
        .rsplit(['.', '/', ':'])
        .next()
        .filter(|it| it.starts_with(char::is_alphabetic));
    last.into_iter().chain([name]).filter_map(camel).collect()
}

pub fn from_value(value: &Scalar) -> String {
    let number = |digits: String| match digits.strip_prefix('-') {
        Some(digits) => format!("Minus{}", digits.replace('.', "_").replace('-', "Minus")),
        None => format!("V{}", digits.replace('.', "_").replace('-', "Minus")),
    };
    match value {
        Scalar::Null => "Null".to_owned(),
        Scalar::Bool(true) => "True".to_owned(),
        Scalar::Bool(false) => "False".to_owned(),
        Scalar::Number(Number::Integer(integer)) => number(integer.to_string()),
        Scalar::Number(Number::Float(float)) => number(format!("{float:?}")),
        Scalar::Text(text) if text.is_empty() => "Empty".to_owned(),
        Scalar::Text(text) if is_version(text) => number(text.clone()),
        Scalar::Text(text) => camel(text).unwrap_or_else(|| spell_symbols(text)),
    }
}

/// What one element of a collection is called.
pub fn singular(plural: &str) -> String {
    let stem = |suffix| plural.strip_suffix(suffix).filter(|it: &&str| it.len() > 1);
    let ends_with_any = |suffixes: &[&str]| suffixes.iter().any(|it| plural.ends_with(it));
    match (stem("ies"), stem("es"), stem("s")) {
        _ if ends_with_any(&["ss", "us", "is", "Series", "Species"]) => format!("{plural}Item"),
        (Some(stem), ..) => format!("{stem}y"),
        (_, Some(stem), _) if ends_with_any(&["sses", "xes", "ches", "shes", "tuses"]) => {
            stem.into()
        }
        (.., Some(stem)) => stem.to_owned(),
        _ => format!("{plural}Item"),
    }
}

fn is_version(text: &str) -> bool {
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_digit());
    text.len() <= MAX_LEN
        && text
            .strip_prefix('-')
            .unwrap_or(text)
            .split('.')
            .all(is_digits)
}

/// Other scripts would bring rustc's lints on confusable names, so only ASCII is kept.
fn ascii_words(text: &str) -> String {
    let kept = text
        .chars()
        .map(|c| if c.is_ascii_alphanumeric() { c } else { ' ' });
    let mut words = kept.collect::<String>().trim_start().to_owned();
    words.truncate(MAX_LEN);
    words
}

fn spell_symbols(text: &str) -> String {
    let word = |symbol| match symbol {
        '<' => "Less",
        '>' => "Greater",
        '=' => "Equal",
        '!' => "Not",
        '+' => "Plus",
        '-' => "Minus",
        '*' => "Star",
        '/' => "Slash",
        '%' => "Percent",
        '$' => "Dollar",
        '&' => "And",
        '|' => "Or",
        '.' => "Dot",
        ',' => "Comma",
        _ => "",
    };
    let name: String = text.chars().take(6).map(word).collect();
    if name.is_empty() {
        "Value".to_owned()
    } else {
        name
    }
}
