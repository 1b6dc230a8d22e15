//! An extractor for anyone's JSON Schema.

use gpt_schema::load::Document;

use crate::prepared::Prepared;
use crate::{Body, Error, Extractor, Note};

impl Extractor<Body> {
    /// An extractor for any JSON Schema, or for a tool or a request that holds one.
    ///
    /// The schema is narrowed until it is a form, and [`report`](Self::report) says how. Whatever is then accepted, the
    /// schema admits. Where it has no bound, a string may have 2²⁴ characters, a list or a map 2²⁰ entries, and what holds
    /// itself 16 levels. An object that lists its fields may have no others. No reference is fetched.
    ///
    /// ```
    /// let schema = r#"{"type": "object", "properties": {"total": {"type": "number"}}, "required": ["total"]}"#;
    /// let invoices = gpt_extract::Extractor::from_schema(schema)?;
    /// assert_eq!(invoices.repair("{total: '12.5'}")?.json, r#"{"total":12.5}"#);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is no schema, if the schema admits no value, or if no form can say any part of it.
    pub fn from_schema(schema: &str) -> Result<Self, Error> {
        let document = Document::parse(schema.as_bytes(), None, None);
        Self::from_document(document.map_err(|why| Error::at("", why.to_string()))?)
    }

    /// For `gptform`, whose schemas may be YAML and may span files.
    #[doc(hidden)]
    pub fn from_document(document: Document) -> Result<Self, Error> {
        let (form, report) = gpt_schema::tighten::form(document).map_err(|errors| {
            let others = errors
                .iter()
                .skip(1)
                .take(19)
                .map(|it| format!("\n{}", error(it)));
            let reason = errors[0].message().to_owned() + &String::from_iter(others);
            Error::at(errors[0].pointer(), reason)
        })?;
        let schema = form.to_string();
        Ok(Self {
            report: report.into(),
            ..Self::of_bodies(Prepared::of(form, schema.into())?)
        })
    }
}

fn error(note: &Note) -> Error {
    Error::at(note.pointer(), note.message())
}

impl<T> Extractor<T> {
    /// Where [`from_schema`](Extractor::from_schema) narrowed its schema, and which unknown keywords and formats it left out.
    #[must_use]
    pub fn report(&self) -> &[Note] {
        &self.report
    }
}
