//! Makes up values that a form admits, of the sizes that models write.

use std::ops::RangeInclusive;

use fastrand::Rng;
use serde_json::Value;

/// Four letters on average, like running English.
#[rustfmt::skip]
const PLAIN_WORDS: &[&str] = &[
    "am", "go", "he", "me", "my", "no", "so", "us", "ok", "id", "hi", "ad", "ax", "ox", "pi", "up",
    "add", "any", "day", "get", "key", "new", "now", "old", "row", "run", "see", "use",
    "also", "back", "code", "date", "file", "give", "into", "just", "line", "list", "make", "more",
    "only", "page", "time", "work",
    "after", "could", "first", "index", "order", "right", "table", "under",
    "before", "change", "result",
    "because", "between", "example", "summary",
    "available", "following", "information", "documentation",
];
#[rustfmt::skip]
const FOREIGN_WORDS: &[&str] = &[
    "señor", "déjà", "groß", "–", "東京都", "データ", "письмо", "🚀", "≈", "你好",
];
const WORDS_WITH_ESCAPES: &[&str] = &["\"indeed\"", "next\npoint", "temp\\cache", "col\tnext"];

/// Of a thousand words.
const FOREIGN_SHARE: u32 = 30;
const ESCAPED_SHARE: u32 = 15;

fn usual_words(member: &str) -> RangeInclusive<usize> {
    match member {
        "log" => 20..=160,
        "text" => 1..=19,
        "note" => 3..=16,
        "query" | "title" | "steps" => 3..=14,
        "description" => 8..=24,
        "selector" | "value" => 1..=4,
        "name" => 1..=3,
        _ => 2..=3,
    }
}

fn usual_items(member: &str, in_root: bool) -> RangeInclusive<usize> {
    match member {
        "records" => 390..=430,
        "edits" => 48..=84,
        "spans" => 6..=18,
        "samples" => 0..=16,
        "content" if in_root => 3..=9,
        "content" => 1..=3,
        "labels" => 2..=8,
        "window" => 2..=2,
        "classes" | "steps" => 1..=4,
        "tags" => 0..=4,
        _ => 0..=3,
    }
}

/// The member that a value is written for.
#[derive(Clone, Copy)]
struct Place<'a> {
    member: &'a str,
    depth: usize,
}

#[derive(Clone)]
pub struct Author<'a> {
    form: &'a Value,
    rng: Rng,
    root_items: Option<usize>,
    /// How many strings and numbers have been written, and which of them is to be out of bounds.
    scalars: usize,
    fault: Option<usize>,
}

impl<'a> Author<'a> {
    pub fn new(form: &'a Value, seed: u64) -> Self {
        Self {
            form,
            rng: Rng::with_seed(seed),
            root_items: None,
            scalars: 0,
            fault: None,
        }
    }

    pub fn with_root_list_of(mut self, items: usize) -> Self {
        self.root_items = Some(items);
        self
    }

    pub fn document(&mut self) -> Value {
        let (member, depth) = ("", 0);
        self.value(self.form, Place { member, depth })
    }

    pub fn document_with_fault(mut self) -> Value {
        let mut rehearsal = self.clone();
        rehearsal.document();
        self.fault = Some(rehearsal.rng.usize(self.scalars..rehearsal.scalars));
        self.document()
    }

    fn value(&mut self, schema: &Value, place: Place) -> Value {
        match schema.get("type").and_then(Value::as_str) {
            None => self.indirect(schema, place),
            Some("object") if schema.get("properties").is_some() => self.object(schema, place),
            Some("object") => self.map(schema, place),
            Some("array") => self.list(schema, place),
            Some("string") => match schema["enum"].as_array() {
                Some(choices) => self.pick(choices).clone(),
                None => self.string(schema, place).into(),
            },
            Some("integer") => self.integer(schema).into(),
            Some("number") => self.float(schema).into(),
            Some("boolean") => self.rng.bool().into(),
            Some(_) => Value::Null,
        }
    }

    fn indirect(&mut self, schema: &Value, place: Place) -> Value {
        let target = match schema["anyOf"].as_array() {
            // Rich text is mostly plain text, which is the first branch.
            Some(branches) if place.member == "content" && self.rng.f64() < 0.45 => &branches[0],
            Some(branches) => self.pick(branches),
            None => {
                let name = schema["$ref"].as_str().and_then(|to| to.rsplit('/').next());
                &self.form["$defs"][name.expect("a schema has `type`, `anyOf` or `$ref`")]
            }
        };
        self.value(target, place)
    }

    fn object(&mut self, schema: &Value, place: Place) -> Value {
        let required = schema["required"].as_array().expect("a list of names");
        let mut object = serde_json::Map::new();
        for (member, schema) in schema["properties"].as_object().expect("a map of schemas") {
            if required.iter().any(|name| name == member) || self.rng.bool() {
                let depth = place.depth + 1;
                object.insert(member.clone(), self.value(schema, Place { member, depth }));
            }
        }
        object.into()
    }

    fn map(&mut self, schema: &Value, place: Place) -> Value {
        let entries = self.rng.usize(usual_items(place.member, false));
        let mut map = serde_json::Map::new();
        while map.len() < entries {
            let key = self.string(&schema["propertyNames"], place);
            map.entry(key)
                .or_insert_with(|| self.value(&schema["additionalProperties"], place));
        }
        map.into()
    }

    fn list(&mut self, schema: &Value, place: Place) -> Value {
        let in_root = place.depth == 1;
        let items = match self.root_items {
            Some(items) if in_root => items,
            _ => self.rng.usize(usual_items(place.member, in_root)),
        };
        (0..items)
            .map(|_| self.value(&schema["items"], place))
            .collect()
    }

    fn string(&mut self, schema: &Value, place: Place) -> String {
        let limit = |keyword: &str| schema[keyword].as_u64().unwrap_or(0) as usize;
        let (shortest, longest) = (limit("minLength"), limit("maxLength"));
        if self.fault_is_due() {
            let too_short = shortest > 0 && self.rng.bool();
            return "é".repeat(if too_short { shortest - 1 } else { longest + 1 });
        }
        let mut text = self.word().to_owned();
        for _ in 1..self.rng.usize(usual_words(place.member)) {
            text.extend([" ", self.word()]);
        }
        if let Some((end, _)) = text.char_indices().nth(longest) {
            text.truncate(end);
        }
        let missing = shortest.saturating_sub(text.chars().count());
        text + &"z".repeat(missing)
    }

    pub fn word(&mut self) -> &'static str {
        let words = match self.rng.u32(..1000) {
            roll if roll < FOREIGN_SHARE => FOREIGN_WORDS,
            roll if roll < FOREIGN_SHARE + ESCAPED_SHARE => WORDS_WITH_ESCAPES,
            _ => PLAIN_WORDS,
        };
        self.pick::<&str>(words)
    }

    /// The number of digits is drawn first, so that short integers are as common as long ones.
    fn integer(&mut self, schema: &Value) -> i64 {
        let limit = |keyword: &str| schema[keyword].as_i64().expect("an integer's bound");
        let (least, most) = (limit("minimum"), limit("maximum"));
        if self.fault_is_due() {
            return *self.pick(&[least - 1, most + 1]);
        }
        let ceiling = 10_i64.pow(self.rng.u32(1..=12));
        self.rng.i64(least..=ceiling.clamp(least, most))
    }

    /// A quarter have two decimals, a half six, and a quarter all that an `f64` holds.
    fn float(&mut self, schema: &Value) -> f64 {
        let limit = |keyword: &str| schema[keyword].as_f64().expect("a number's bound");
        let (least, most) = (limit("minimum"), limit("maximum"));
        if self.fault_is_due() {
            return *self.pick(&[least - 0.01, most + 0.01]);
        }
        let exact = least + self.rng.f64() * (most - least);
        match self.pick(&[Some(1e2), Some(1e6), Some(1e6), None]) {
            Some(scale) => (exact * scale).round() / scale,
            None => exact,
        }
    }

    fn fault_is_due(&mut self) -> bool {
        self.scalars += 1;
        self.fault == Some(self.scalars - 1)
    }

    fn pick<'c, T>(&mut self, choices: &'c [T]) -> &'c T {
        &choices[self.rng.usize(..choices.len())]
    }
}
