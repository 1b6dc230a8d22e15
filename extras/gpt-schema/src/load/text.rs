//! One file: JSON, JSON with comments or YAML, by its extension.

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;
use serde_saphyr::{Location, Options, Spanned};

use super::parts::{self, NamedSchema};
use crate::file::{self, Error, MAX_BYTES, MAX_NESTING};
use gpt_form::pointer::steps;

/// How many nodes a YAML file may have, with its aliases written out.
const MAX_YAML_NODES: usize = 500_000;

#[derive(Clone, Debug)]
pub(super) struct LoadedFile {
    pub json: Value,
    pub text: String,
    pub path: Option<PathBuf>,
    /// The same for every way of naming the file.
    pub real_path: Option<PathBuf>,
    /// The schemas in the wrappers that it has.
    pub wrapped: Vec<NamedSchema>,
}

impl LoadedFile {
    pub fn new(json: Value, text: String, path: Option<&Path>) -> Self {
        Self {
            wrapped: parts::wrapped(&json, ""),
            json,
            text,
            path: path.map(Path::to_owned),
            real_path: path.and_then(|it| it.canonicalize().ok()),
        }
    }

    pub fn parse(bytes: &[u8], path: Option<&Path>) -> Result<Self, Error> {
        let parsed = file::text(bytes).and_then(|text| {
            let json = match as_json(&text, path) {
                Some(json) => file::json(&json, &text)?,
                None => yaml(&text)?,
            };
            Ok(Self::new(json, text, path))
        });
        parsed.map_err(|error| error.in_file(path))
    }

    pub fn error(&self, cause: String) -> Error {
        Error::new(cause).in_file(self.path.as_deref())
    }

    pub fn error_at(&self, pointer: &str, cause: String) -> Error {
        self.error(cause).with_position(self.position(pointer))
    }

    /// Where the value at `pointer` is written, or else the nearest one around it.
    pub fn position(&self, mut pointer: &str) -> Option<(usize, usize)> {
        while self.json.pointer(pointer).is_none() {
            pointer = pointer.rsplit_once('/')?.0;
        }
        if let Some(json) = as_json(&self.text, self.path.as_deref()) {
            return Some(file::position(&self.text, json_at(&json, pointer)?.0));
        }
        let steps: Vec<_> = steps(pointer).collect();
        let found = serde_saphyr::with_deserializer_from_str_with_options(
            &self.text,
            yaml_options(),
            |it| Seek(&steps).deserialize(it),
        );
        found.ok()?.map(line_and_column)
    }
}

/// The offset in `json` of the value at `pointer`, and its text.
pub fn json_at<'a>(json: &'a str, pointer: &str) -> Option<(usize, &'a str)> {
    let mut value: &RawValue = serde_json::from_str(json).ok()?;
    for step in steps(pointer) {
        value = match serde_json::from_str::<Vec<&RawValue>>(value.get()) {
            Ok(items) => items.get(step.parse::<usize>().ok()?)?,
            Err(_) => serde_json::from_str::<HashMap<String, &RawValue>>(value.get())
                .ok()?
                .get(&step)?,
        };
    }
    Some((
        value.get().as_ptr().addr() - json.as_ptr().addr(),
        value.get(),
    ))
}

/// The text with blanks in place of what is not JSON, so that offsets hold. `None` for YAML.
fn as_json(text: &str, path: Option<&Path>) -> Option<String> {
    let extension = path.and_then(Path::extension).unwrap_or_default();
    match extension.to_ascii_lowercase().to_str() {
        Some("yaml" | "yml") => None,
        Some("jsonc") => {
            let mut json = text.to_owned();
            // A comment that is malformed is left for the JSON parser to point at.
            Some(json_strip_comments::strip(&mut json).map_or_else(|_| text.to_owned(), |()| json))
        }
        // insta puts a block between two `---` lines first.
        _ => match text
            .strip_prefix("---\n")
            .and_then(|it| it.split_once("\n---\n"))
        {
            Some((_, json)) => Some(" ".repeat(text.len() - json.len()) + json),
            None => Some(text.to_owned()),
        },
    }
}

fn yaml(text: &str) -> Result<Value, Error> {
    serde_saphyr::from_str_with_options(text, yaml_options()).map_err(|error| {
        let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
        let mut cause = format!(
            "this YAML cannot be read: {}",
            message.split(" at line ").next().unwrap_or_default()
        );
        if let Some((start, _)) = cause.split_once(": limits breached") {
            let limits = format!(
                "{MAX_YAML_NODES} nodes, {MAX_NESTING} levels or {} MiB",
                MAX_BYTES >> 20
            );
            cause =
                format!("{start}; with its aliases written out, it is past the limit of {limits}");
        }
        Error::new(cause).with_position(error.location().map(line_and_column))
    })
}

/// YAML 1.2, in which `no` and `1_000` are strings.
fn yaml_options() -> Options {
    serde_saphyr::options! {
        strict_booleans: true,
        allow_numeric_underscores: false,
        reject_unsupported_tags: true,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_depth: MAX_NESTING,
            max_nodes: MAX_YAML_NODES,
            max_total_scalar_bytes: MAX_BYTES,
            enforce_alias_anchor_ratio: false,
        },
    }
}

fn line_and_column(location: Location) -> (usize, usize) {
    (location.line() as usize, location.column() as usize)
}

/// Follows steps into YAML, to the location of the value at their end.
struct Seek<'a>(&'a [String]);

impl<'de> DeserializeSeed<'de> for Seek<'_> {
    type Value = Option<Location>;

    fn deserialize<D: Deserializer<'de>>(self, value: D) -> Result<Self::Value, D::Error> {
        match self.0 {
            [] => Ok(Some(Spanned::<IgnoredAny>::deserialize(value)?.defined)),
            _ => value.deserialize_any(self),
        }
    }
}

impl<'de> Visitor<'de> for Seek<'_> {
    type Value = Option<Location>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list or a mapping")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        for _ in 0..self.0[0].parse().unwrap_or(0) {
            items.next_element::<IgnoredAny>()?;
        }
        let found = items.next_element_seed(Seek(&self.0[1..]))?;
        IgnoredAny.visit_seq(items).map(|_| found.flatten())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut found = None;
        while let Some(name) = members.next_key::<String>()? {
            match name == self.0[0] {
                true => found = members.next_value_seed(Seek(&self.0[1..]))?,
                false => _ = members.next_value::<IgnoredAny>()?,
            }
        }
        Ok(found)
    }
}
