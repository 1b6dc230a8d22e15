//! Strings that must occur in a text.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;

use gpt_form::passages::{Passages, plain};
use gpt_form::{Form, Kind, Literal, Text, pointer};

use crate::json::{Json, Value};
use crate::narrow::{End, narrow};
use crate::{Error, Extractor, phrase, route};

/// Where a value that [must be quoted](Extractor::quotes) stands in its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Quote {
    /// The JSON Pointer of the value.
    pub pointer: String,
    /// Its bytes in the text. Of several places this is the first that cuts no word, if one does not.
    pub range: Range<usize>,
}

impl<T> Extractor<T> {
    /// Demands that the string at `path` occurs in `text`, so that a model cannot make it up.
    ///
    /// Runs of whitespace count as equal, and so do Unicode's equivalent spellings. Case matters. `path` is as for
    /// [`choices`](Self::choices), and where `null` was allowed, it still is. A result's `quotes` tell where each value stands.
    ///
    /// ```
    /// # #[derive(gpt_runtime::Form)]
    /// # #[form(root)]
    /// # struct Trip { #[form(len = 1..=40)] city: String }
    /// let text = "Two nights in New\nYork, please.";
    /// let trips = gpt_extract::Extractor::<Trip>::new().quotes("/city", text)?;
    /// assert_eq!(trips.repair(r#"{"city": "New York"}"#)?.quotes[0].range, 14..22);
    /// assert!(trips.repair(r#"{"city": "Boston"}"#).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the form has no string at `path`, if that must occur in another text already, or if the form lists values there of which the text has none, and needs one.
    /// Also if the schema then passes a size limit of the [`consumer`](Self::consumer).
    pub fn quotes(mut self, path: &str, text: impl AsRef<str>) -> Result<Self, Error> {
        let (text, mut known) = (text.as_ref(), self.quoted.iter().map(|it| &it.1));
        let known = known.find(|it| it.source() == text).cloned();
        let passages = known.unwrap_or_else(|| Arc::new(Passages::new(text)));
        let form = with_quotes(&self.prepared.form.form, path, &passages);
        let form = form.map_err(|why| Error::at(path, why))?;
        self.quoted.push((pointer::steps(path).collect(), passages));
        self.narrowed(form)
    }

    /// The quotes of valid `json` in the type's own shape, in its order. An empty string has no place.
    pub(crate) fn locate(&self, json: &str) -> Vec<Quote> {
        let tree = (!self.quoted.is_empty()).then(|| self.prepared.tree(json).ok());
        let (Some(tree), mut found) = (tree.flatten(), Vec::new()) else {
            return Vec::new();
        };
        for (steps, passages) in &self.quoted {
            strings(&tree, steps, String::new(), &mut |at, pointer, text| {
                let range = passages.locate(text).filter(|it| !it.is_empty());
                found.extend(range.map(|range| (at, Quote { pointer, range })));
            });
        }
        found.sort_by_key(|it| it.0);
        found.dedup_by_key(|it| it.0);
        found.into_iter().map(|it| it.1).collect()
    }
}

fn with_quotes(form: &Form, path: &str, passages: &Arc<Passages>) -> Result<Form, String> {
    let (route, mut has_string) = (route::to_place(form, path)?, false);
    let narrowed = narrow(form, &route, &mut |id| match &form[id].kind {
        Kind::String(text) if text.passages.iter().any(|it| !Arc::ptr_eq(it, passages)) => {
            Err("this string must occur in another text already".to_owned())
        }
        Kind::String(text) => {
            has_string = true;
            Ok(End::Becomes(Kind::String(Text {
                passages: Some(Arc::clone(passages)),
                ..text.clone()
            })))
        }
        Kind::Enum(values) => {
            has_string |= values.iter().any(|it| matches!(it, Literal::String(_)));
            let lacks =
                |it: &&Literal| matches!(it, Literal::String(word) if !passages.contains(word));
            Ok(End::listing(
                values.iter().filter(|it| !lacks(it)).cloned().collect(),
            ))
        }
        _ => Ok(End::Kept),
    })?;
    if !has_string {
        let ends = Vec::from_iter(route.ends);
        let is_list = |&id: &gpt_form::Id| matches!(form[id].kind, Kind::List(_) | Kind::Map(_));
        let hint = if ends.iter().any(is_list) {
            "; `/*` leads to its items"
        } else {
            ""
        };
        let due = phrase::expected(form, &ends);
        return Err(format!(
            "only a string can be quoted, and this is {due}{hint}"
        ));
    }
    narrowed.ok_or_else(|| "the text has none of the values that may stand here".into())
}

/// Calls `found` with the offset, the pointer and the text of each string at the end of `steps`.
fn strings(
    json: &Json,
    steps: &[String],
    path: String,
    found: &mut dyn FnMut(usize, String, &str),
) {
    let Some((step, rest)) = steps.split_first() else {
        return json.as_str().map_or((), |text| found(json.at, path, text));
    };
    let mut enter = |name: &str, inner| {
        if step == "*" || step == name {
            strings(inner, rest, pointer::child(&path, name), found);
        }
    };
    match &json.value {
        Value::Object(entries) => entries.iter().for_each(|it| enter(&it.name, &it.value)),
        Value::Array(items) => (0..items.len()).for_each(|it| enter(&it.to_string(), &items[it])),
        _ => {}
    }
}

/// The passage that `written` most likely stands for, if any is at least half like it.
pub(crate) fn nearest<'a>(passages: &'a Passages, written: &str) -> Option<&'a str> {
    /// Only this many bytes of a value are compared.
    const COMPARED: usize = 200;
    /// How many words the best window's ends may move.
    const SLACK: usize = 3;

    let (text, written) = (passages.plain(), plain(written));
    let written = &written[..written.floor_char_boundary(COMPARED)];
    let window = densest(text.as_bytes(), written.as_bytes())?;
    // A passage begins and ends beside a space, a mark, or a letter of a script that has no spaces.
    let is_edge = |&at: &usize| {
        let is_within = |c: char| c.is_alphanumeric() && c < '\u{e00}';
        passages.is_boundary(at)
            && !(text[..at].ends_with(|c| is_within(c) || ('\u{300}'..'\u{370}').contains(&c))
                && text[at..].starts_with(is_within))
    };
    let around = |at: usize| {
        let before = (at.saturating_sub(COMPARED)..at)
            .rev()
            .filter(is_edge)
            .take(2 * SLACK);
        let after = (at..=text.len().min(at + COMPARED))
            .filter(is_edge)
            .take(2 * SLACK);
        before.chain(after)
    };
    let written = written.to_lowercase();
    let spans =
        around(window.start).flat_map(|start| around(window.end).map(move |end| start..end));
    let likeness = |span: Range<usize>| {
        let passage = text[span.clone()].to_lowercase();
        (strsim::normalized_levenshtein(&passage, &written), span)
    };
    let scored = spans.filter(|it| !it.is_empty()).map(likeness);
    let best = scored
        .filter(|it| it.0 >= 0.5)
        .max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(&passages.source()[passages.in_source(best.1)])
}

/// The window of `text`, as long as `written`, that has the most of its runs of three bytes.
fn densest(text: &[u8], written: &[u8]) -> Option<Range<usize>> {
    let gram = |bytes: &[u8]| [0, 1, 2].map(|it| bytes[it].to_ascii_lowercase());
    let (grams, mut firsts) = (
        HashSet::<_>::from_iter(written.windows(3).map(gram)),
        [false; 256],
    );
    grams
        .iter()
        .for_each(|it| firsts[usize::from(it[0])] = true);
    let (width, mut hits) = (
        written.len().checked_sub(2)?,
        std::collections::VecDeque::new(),
    );
    let mut best = (0, 0);
    for (at, bytes) in text.windows(3).enumerate() {
        if firsts[usize::from(bytes[0].to_ascii_lowercase())] && grams.contains(&gram(bytes)) {
            hits.push_back(at);
            while hits.pop_front_if(|first| at - *first >= width).is_some() {}
            if hits.len() > best.0 {
                best = (hits.len(), hits[0]);
            }
        }
    }
    (best.0 > 0).then(|| best.1..text.len().min(best.1 + written.len()))
}
