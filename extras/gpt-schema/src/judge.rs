//! The `jsonschema` crate, as every part of the product configures it.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use jsonschema::{Draft, Keyword, ValidationError, ValidationOptions};
use regex_automata::meta::Regex;
use serde_json::{Value, json};

use gpt_form::format::Format;
use gpt_form::pattern;

/// Draft 2020-12, in which patterns and formats mean what they do to a generated validator. Nothing is
/// fetched, whatever features another crate in the build has turned on.
///
/// The options and their clones build each pattern once.
pub fn options<'a>() -> ValidationOptions<'a> {
    let known = Mutex::new(HashMap::new());
    let options = plain().with_keyword("pattern", move |_, source, _| {
        let source = source.as_str().unwrap_or_default();
        let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
        let pattern = known
            .entry(source.to_owned())
            .or_insert_with(|| Pattern::new(source));
        match pattern.clone() {
            Some(pattern) => Ok(Box::new(pattern)),
            None => Err(ValidationError::schema(format!(
                "{source:?} is not a regular expression"
            ))),
        }
    });
    Format::all().fold(options, |options, format| {
        let regex = LazyLock::new(move || {
            Regex::new(&format.pattern()).expect("a format's pattern is valid")
        });
        let fits = move |text: &str| format.max_len().is_none_or(|max| text.len() as u64 <= max);
        options.with_format(format.name(), move |text: &str| {
            fits(text) && regex.is_match(text)
        })
    })
}

/// Another spelling of a pattern that `jsonschema` would misread. A key of `patternProperties` needs it,
/// since [`options`] cannot reach those.
pub fn respelled(source: &str) -> Option<String> {
    let as_read = jsonschema_regex::to_rust_regex(source).ok();
    let as_read = as_read.and_then(|it| regex_syntax::parse(&it).ok());
    let boundaries = [
        r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))",
        r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))",
    ];
    pattern::respell(source, boundaries)
        .filter(|_| as_read.is_none() || as_read != pattern::parse(source))
}

fn plain<'a>() -> ValidationOptions<'a> {
    let options = jsonschema::options().with_draft(Draft::Draft202012);
    options.should_validate_formats(true).offline()
}

/// Whether a string, given both as a value and as text, matches.
type Test = Arc<dyn Fn(&Value, &str) -> bool + Send + Sync>;

#[derive(Clone)]
struct Pattern {
    source: String,
    matches: Test,
}

impl Pattern {
    /// What no generated validator could run, such as lookaround, is left to `jsonschema`'s own engine.
    fn new(source: &str) -> Option<Self> {
        let matches: Test = match pattern::translate(source) {
            Ok(translated) => {
                let regex = Regex::new(&translated).ok()?;
                Arc::new(move |_, text| regex.is_match(text))
            }
            Err(_) => {
                let schema = json!({"pattern": respelled(source).as_deref().unwrap_or(source)});
                let validator = plain().build(&schema).ok()?;
                Arc::new(move |value, _| validator.is_valid(value))
            }
        };
        let source = source.to_owned();
        Some(Self { source, matches })
    }
}

impl<'i> Keyword<'i> for Pattern {
    fn validate(&self, value: &'i Value) -> Result<(), ValidationError<'i>> {
        let error = || ValidationError::custom(format!("does not match \"{}\"", self.source));
        self.is_valid(value).then_some(()).ok_or_else(error)
    }

    fn is_valid(&self, value: &'i Value) -> bool {
        value
            .as_str()
            .is_none_or(|text| (self.matches)(value, text))
    }
}
