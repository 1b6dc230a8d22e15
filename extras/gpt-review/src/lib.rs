//! What a form allows, where it will break, and what a change does to it.
//!
//! Everything here works on the published JSON Schema, so it suits any form, derived or not.
//!
//! ```
//! use gpt_review::{Consumer, PublishedForm, assert_suits};
//!
//! let old = r#"{"type":"string","maxLength":280}"#;
//! assert_suits(old, [Consumer::LlamaCpp, Consumer::Ollama]);
//!
//! let old: PublishedForm = old.parse()?;
//! let new: PublishedForm = r#"{"type":"string","maxLength":2000}"#.parse()?;
//! assert!(!new.review().suits(Consumer::LlamaCpp));
//!
//! let diff = old.diff(&new);
//! assert_eq!(diff.wider[0].witness.as_str().map(str::len), Some(281));
//! # Ok::<(), gpt_review::Error>(())
//! ```

mod diff;
mod digits;
mod graph;
mod lower;
mod meant;
mod measure;
mod oracle;
mod outline;
mod path;
mod pattern;
mod prune;
mod report;
mod sample;
mod unknown;
mod upgrade;

use std::{fmt, str::FromStr};

use serde_json::Value;

pub use diff::{Change, Diff, Relation, Undecided};
pub use gpt_schema::{
    Error,
    consumer::{Consumer, Evidence},
};
pub use measure::{BodySize, Exposure, ExposureKind};
pub use path::Path;
pub use report::{Finding, Review, Verdict};

use gpt_schema::keyword;
use graph::Graph;
use sample::Sampler;
use unknown::Unknown;

/// A form as its providers see it: a JSON Schema, read with its draft 2020-12 meaning.
///
/// Make one with [`str::parse`], or from a [`Value`] with [`TryFrom`]. Nothing is ever fetched.
pub struct PublishedForm {
    schema: Value,
    unknown: Vec<Unknown>,
    graph: Graph,
}

impl PublishedForm {
    /// The schema, as it was given.
    pub fn schema(&self) -> &Value {
        &self.schema
    }

    /// Outlines and measures the form, and judges it for each [`Consumer`].
    pub fn review(&self) -> Review {
        Review::of(self)
    }

    /// Compares the bodies that this form accepts with those that `new` accepts.
    pub fn diff(&self, new: &Self) -> Diff {
        Diff::between(self, new)
    }

    /// A copy of the schema in which what `consumer` cannot take is respelled, or is a description.
    ///
    /// The view accepts all that the form does, and perhaps more: give it to the model, and keep
    /// checking against the form. What no loosening repairs, such as a root that is not an object,
    /// stays as it is.
    pub fn view(&self, consumer: Consumer) -> Value {
        use gpt_schema::consumer::view;
        if view(&self.schema, consumer) == self.schema {
            return self.schema.clone();
        }
        // Only in the words of draft 2020-12 is it safe to leave a keyword out.
        let mut meaning = self.graph.oracle.meaning.clone();
        if let Some(keywords) = meaning.as_object_mut() {
            keywords.shift_remove("$schema");
        }
        view(&meaning, consumer)
    }

    /// The form's descriptions, each after its path, for the prompt of a model that is held to
    /// the form but never shown it.
    pub fn descriptions(&self) -> String {
        outline::descriptions(&self.schema)
    }

    /// Bodies that the form accepts, the same ones for the same seed.
    ///
    /// The iterator ends only if no body can be found: the form admits none, or only strings
    /// that cannot be derived from their pattern.
    pub fn samples(&self, seed: u64) -> impl Iterator<Item = Value> {
        let mut sampler = Sampler::new(&self.graph, seed);
        std::iter::from_fn(move || sampler.accepted(self.graph.root))
    }

    /// Validates a parsed body with the `jsonschema` crate, formats included.
    ///
    /// A [`Value`] no longer shows repeated names: put the bytes through
    /// `gpt_runtime::check_json` first.
    ///
    /// # Errors
    ///
    /// With the place in the body that the form rejects. Or, whatever the body, with the error
    /// of [`ensure_checkable`](Self::ensure_checkable).
    pub fn check(&self, body: &Value) -> Result<(), Error> {
        self.ensure_checkable()?;
        self.graph.oracle.check(body, &self.schema)
    }

    /// As [`check`](Self::check), on the text of a body. Whether a number is whole, or a multiple of
    /// another, is then judged on its written digits, as a generated validator does.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check), or if the text is not JSON.
    pub fn check_text(&self, body: &str) -> Result<(), Error> {
        self.ensure_checkable()?;
        self.graph
            .oracle
            .check_written(&digits::Written::parse(body)?, &self.schema)
    }

    /// Makes sure that a validator would skip nothing in the form.
    ///
    /// # Errors
    ///
    /// With the place in the form of an unknown keyword or format, used or not.
    pub fn ensure_checkable(&self) -> Result<(), Error> {
        match self.unknown.first() {
            None => Ok(()),
            Some(unknown) => Err(Error::at(
                &unknown.pointer,
                format!("{unknown} cannot be checked, so no body is accepted"),
            )),
        }
    }

    /// For `gptform`: the form without its unknown keywords and formats, and a note on each.
    #[doc(hidden)]
    pub fn without_unknown(self) -> Result<(Self, Vec<Error>), Error> {
        let mut meaning = self.graph.oracle.meaning.clone();
        let mut notes = Vec::new();
        for unknown in &self.unknown {
            unknown.remove_from(&mut meaning);
            notes.push(Error::at(&unknown.pointer, format!("{unknown} is ignored")));
        }
        let known = Self {
            schema: self.schema,
            unknown: Vec::new(),
            graph: lower::lower(&meaning)?,
        };
        Ok((known, notes))
    }
}

impl TryFrom<Value> for PublishedForm {
    type Error = Error;

    /// Fails if `schema` is not a JSON Schema, refers outside itself, or is too large to analyse.
    fn try_from(schema: Value) -> Result<Self, Error> {
        let meaning = upgrade::upgrade(&schema)?;
        let unknown = unknown::find(&meaning)?;
        let graph = lower::lower(&meaning)?;
        Ok(Self {
            schema,
            unknown,
            graph,
        })
    }
}

impl FromStr for PublishedForm {
    type Err = Error;

    /// Fails on text that is not JSON, and as [`PublishedForm::try_from`] does.
    fn from_str(text: &str) -> Result<Self, Error> {
        gpt_schema::file::parse(text.as_bytes())
            .map_err(|error| Error::at("", error))?
            .try_into()
    }
}

impl fmt::Debug for PublishedForm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PublishedForm({})", self.schema)
    }
}

/// Asserts that `form`, usually a root's `SCHEMA`, fails none of `consumers`.
///
/// # Panics
///
/// With each failure and its fix, or if `form` is not a JSON Schema.
#[track_caller]
pub fn assert_suits(form: &str, consumers: impl IntoIterator<Item = Consumer>) {
    let review = match form.parse::<PublishedForm>() {
        Ok(form) => form.review(),
        Err(error) => panic!("not a form: {error}"),
    };
    let failed: Vec<_> = consumers
        .into_iter()
        .filter(|&consumer| !review.suits(consumer))
        .collect();
    assert!(
        failed.is_empty(),
        "the form does not suit every consumer\n\n{}",
        review.only(failed).verdicts()
    );
}
