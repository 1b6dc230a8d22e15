//! Each schema in a form as it is spelled, which is what a consumer trips over.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::{
    Path,
    keyword::{self, elements, entries, subschemas},
    pattern,
};

/// One schema in a form.
pub struct Site<'a> {
    pub schema: &'a Value,
    pub pointer: String,
    /// The shortest way to it in a body.
    pub path: Path,
    pub is_used: bool,
    pub is_optional: bool,
    /// Whether it refers to a schema that leads back to it.
    pub closes_cycle: bool,
}

/// What consumers count over a whole form.
#[derive(Default)]
pub struct Totals {
    pub bytes: usize,
    pub members: usize,
    pub optional_members: usize,
    pub union_members: usize,
    pub enum_values: usize,
    /// In the names of members and definitions, and in listed values.
    pub characters: usize,
    pub max_items: u64,
    /// Objects within objects, with references not followed.
    pub inline_depth: usize,
    /// Objects and lists, with references followed.
    pub depth: usize,
}

pub fn sites(root: &Value) -> Vec<Site<'_>> {
    let cycles = cycles(root);
    let mut sites = Vec::new();
    let mut seen = HashSet::new();
    let mut unused = VecDeque::new();
    let mut queue = VecDeque::from([(String::new(), Path::default(), false)]);
    let mut is_used = true;
    loop {
        is_used &= !queue.is_empty();
        let Some((pointer, path, is_optional)) = queue.pop_front().or_else(|| unused.pop_front())
        else {
            return sites;
        };
        if !seen.insert(pointer.clone()) {
            continue;
        }
        let schema = keyword::resolve(root, &pointer);
        let mut here: Vec<_> = keyword::target(schema).into_iter().collect();
        for sub in subschemas(schema, &pointer) {
            let key = sub.key.as_deref().unwrap_or("*");
            match sub.keyword {
                "$defs" | "definitions" => {
                    unused.push_back((sub.pointer, path.then(sub.keyword).then(key), false));
                }
                "properties" => {
                    let is_required = elements(&schema["required"]).iter().any(|it| it == key);
                    queue.push_back((sub.pointer, path.then(key), !is_required));
                }
                "additionalProperties"
                | "contains"
                | "items"
                | "patternProperties"
                | "prefixItems" => {
                    queue.push_back((sub.pointer, path.then(key), false));
                }
                _ => here.push(sub.pointer),
            }
        }
        for pointer in here.into_iter().rev() {
            queue.push_front((pointer, path.clone(), false));
        }
        sites.push(Site {
            schema,
            closes_cycle: cycles.contains(&pointer),
            pointer,
            path,
            is_used,
            is_optional,
        });
    }
}

/// The pointers of the references that close a cycle.
fn cycles(root: &Value) -> HashSet<String> {
    let mut closing = HashSet::new();
    let mut is_open = HashMap::new();
    let mut stack = vec![(String::new(), false)];
    while let Some((pointer, is_leaving)) = stack.pop() {
        if is_leaving {
            is_open.insert(pointer, false);
        } else if !is_open.contains_key(&pointer) {
            is_open.insert(pointer.clone(), true);
            stack.push((pointer.clone(), true));
            let schema = keyword::resolve(root, &pointer);
            let inner = subschemas(schema, &pointer).into_iter();
            let inner = inner.filter(|sub| !matches!(sub.keyword, "$defs" | "definitions"));
            for next in inner.map(|sub| sub.pointer).chain(keyword::target(schema)) {
                match is_open.get(&next) {
                    Some(true) => drop(closing.insert(pointer.clone())),
                    _ => stack.push((next, false)),
                }
            }
        }
    }
    closing
}

impl Totals {
    pub fn of(root: &Value, sites: &[Site<'_>], depth: usize) -> Self {
        let mut totals = Self {
            bytes: root.to_string().len(),
            inline_depth: inline_depth(root),
            depth,
            ..Self::default()
        };
        for site in sites {
            let members = entries(&site.schema["properties"]);
            for (name, member) in members {
                totals.members += 1;
                totals.characters += name.chars().count();
                let is_union = member.get("anyOf").is_some() || member["type"].is_array();
                totals.union_members += usize::from(is_union);
            }
            let definitions = entries(&site.schema["$defs"]);
            totals.characters += definitions
                .map(|(name, _)| name.chars().count())
                .sum::<usize>();
            totals.characters += site.listed_characters();
            totals.optional_members += usize::from(site.is_optional);
            totals.enum_values += elements(&site.schema["enum"]).len();
            totals.max_items = totals.max_items.saturating_add(site.count("maxItems"));
        }
        totals
    }
}

fn inline_depth(schema: &Value) -> usize {
    let below = subschemas(schema, "").into_iter().map(|sub| {
        let is_definition = matches!(sub.keyword, "$defs" | "definitions");
        inline_depth(sub.schema) + usize::from(schema["type"] == "object" && !is_definition)
    });
    below.max().unwrap_or(0)
}

/// The questions that the rules ask.
impl Site<'_> {
    pub fn is_root(&self) -> bool {
        self.pointer.is_empty()
    }

    pub fn has(&self, keyword: &str) -> bool {
        self.schema.get(keyword).is_some()
    }

    pub fn has_type(&self, name: &str) -> bool {
        let types = &self.schema["type"];
        types == name || elements(types).iter().any(|it| it == name)
    }

    pub fn count(&self, keyword: &str) -> u64 {
        keyword::count(&self.schema[keyword]).unwrap_or(0)
    }

    pub fn is_bad_root(&self) -> bool {
        self.is_root()
            && (self.schema["type"] != "object" || self.has("anyOf") || self.has("oneOf"))
    }

    pub fn is_open_object(&self) -> bool {
        let is_object = self.has_type("object") || self.has("properties");
        is_object && self.schema["additionalProperties"] != false
    }

    pub fn is_empty_object(&self) -> bool {
        let has_members = entries(&self.schema["properties"]).next().is_some();
        self.has_type("object") && !self.is_open_object() && !has_members
    }

    /// Whether a keyword for which `counts` holds stands beside `keyword`.
    pub fn has_beside(&self, keyword: &str, counts: fn(&str) -> bool) -> bool {
        self.has(keyword) && entries(self.schema).any(|(it, _)| it != keyword && counts(it))
    }

    pub fn listed_characters(&self) -> usize {
        let values = elements(&self.schema["enum"])
            .iter()
            .chain(self.schema.get("const"));
        values
            .filter_map(Value::as_str)
            .map(|it| it.chars().count())
            .sum()
    }

    pub fn format_is(&self, names: &str) -> bool {
        names.split(' ').any(|name| self.schema["format"] == name)
    }

    /// Whether some end of the number range satisfies `test`.
    pub fn has_end(&self, test: fn(f64) -> bool) -> bool {
        self.ends().filter_map(Value::as_f64).any(test)
    }

    /// Whether an integer's range goes above `i64::MAX`, which an `f64` cannot tell.
    pub fn passes_i64(&self) -> bool {
        let passes = |end: &Value| !end.is_i64() && end.as_f64() >= Some(i64::MAX as f64);
        self.has_type("integer") && self.ends().any(passes)
    }

    /// Whether an integer's range goes down to `i64::MIN`, which has no negation.
    pub fn reaches_i64_min(&self) -> bool {
        let reaches = |end: &Value| match end.as_i64() {
            Some(whole) => whole == i64::MIN,
            None => end.as_f64() <= Some(i64::MIN as f64),
        };
        self.has_type("integer") && self.ends().any(reaches)
    }

    /// Whether an integer's range runs away from zero without end, from a start of 16 digits or more.
    /// llama.cpp's converter takes a maximum of `i64::MAX` for none.
    pub fn is_endless_from_far_out(&self) -> bool {
        let end = |keywords: [&str; 2]| keywords.iter().find_map(|it| self.schema.get(it));
        let low = end(["minimum", "exclusiveMinimum"]).and_then(Value::as_f64);
        let high = end(["maximum", "exclusiveMaximum"]).filter(|high| **high != i64::MAX);
        self.has_type("integer")
            && match (low, high.and_then(Value::as_f64)) {
                (Some(low), None) => low >= 1e15,
                (None, Some(high)) => high <= -1e15,
                _ => false,
            }
    }

    fn ends(&self) -> impl Iterator<Item = &Value> {
        let keywords = ["minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"];
        keywords
            .into_iter()
            .filter_map(|keyword| self.schema.get(keyword))
    }

    /// The greatest length that llama.cpp's converter writes out as a repetition. It reads no
    /// length beside a pattern, a list of values, or a format that it knows.
    pub fn repeated_length(&self) -> u64 {
        let is_overruled = ["pattern", "enum", "const"].iter().any(|it| self.has(it))
            || self.format_is("date time date-time uuid");
        match is_overruled {
            true => 0,
            false => self.count("minLength").max(self.count("maxLength")),
        }
    }

    pub fn repeated_items(&self) -> u64 {
        match self.has("items") && !self.has("prefixItems") {
            true => self.count("minItems").max(self.count("maxItems")),
            false => 0,
        }
    }

    pub fn pattern(&self) -> &str {
        self.schema["pattern"].as_str().unwrap_or_default()
    }

    pub fn is_unanchored(&self) -> bool {
        !self.pattern().starts_with('^') || !self.pattern().ends_with('$')
    }

    pub fn needs_backtracking(&self) -> bool {
        pattern::parse(self.pattern()).is_none()
    }

    /// Whether the length bounds say more than the pattern does.
    pub fn has_length_beyond_pattern(&self) -> bool {
        let implied = pattern::lengths(self.pattern());
        let stated = super::lower::span(&[self.schema], "minLength", "maxLength");
        self.has("pattern") && implied.meet(stated) != implied
    }

    /// The pattern's characters, each with whether it is escaped and whether it is in a class.
    fn pattern_characters(&self) -> Vec<(char, bool, bool)> {
        let mut found = Vec::new();
        let mut in_class = false;
        let mut characters = self.pattern().chars();
        while let Some(c) = characters.next() {
            match c {
                '\\' => found.extend(characters.next().map(|c| (c, true, in_class))),
                _ => found.push((c, false, in_class)),
            }
            in_class = c == '[' || in_class && c != ']';
        }
        found
    }

    /// Whether the pattern has an escape that a GBNF grammar lacks.
    pub fn has_foreign_escape(&self) -> bool {
        self.pattern_characters()
            .into_iter()
            .any(|(c, is_escaped, in_class)| {
                let is_unescaped_first = !in_class && "^$.()|{}*+?".contains(c);
                is_escaped && !is_unescaped_first && !r#"xuUtrn\"[]"#.contains(c)
            })
    }

    /// Whether the pattern has a group that starts with `(?`.
    pub fn has_special_group(&self) -> bool {
        let characters = self.pattern_characters();
        (characters.windows(2)).any(|pair| pair == [('(', false, false), ('?', false, false)])
    }

    /// The greatest count in the pattern's `{m,n}`.
    pub fn pattern_repeats(&self) -> u64 {
        let braces = self.pattern().split('{').skip(1);
        let counts = braces
            .filter_map(|rest| rest.split_once('}'))
            .flat_map(|it| it.0.split(','));
        counts
            .filter_map(|count| count.parse().ok())
            .max()
            .unwrap_or(0)
    }
}
