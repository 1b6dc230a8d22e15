//! Judges a body's bytes as an address would.

use gpt_extract::{Body, Extractor, Faults};
use gpt_review::PublishedForm;
use serde_json::{Value, json};

use crate::source::Source;

/// serde_json reads no deeper.
const MAX_DEPTH: usize = 127;

/// Why a form rejects a body.
pub struct Fault {
    /// The place and the reason.
    pub message: String,
    pub pointer: String,
    reason: String,
    /// Unknown if a foreign schema's validator found the fault.
    offset: Option<usize>,
}

/// The first faults of a body, and how many more it has.
pub struct Verdict {
    pub faults: Vec<Fault>,
    pub omitted: usize,
}

pub enum Checker {
    /// A form in the dialect of derived ones, which is judged just as their readers do.
    Form(Extractor<Body>),
    /// Any other schema: the runtime's strict parse, and then an independent validator.
    Foreign(Box<PublishedForm>),
}

impl Checker {
    /// `foreign` gives the schema that `form` could not be made of.
    pub fn new<E>(
        form: Result<Extractor<Body>, gpt_extract::Error>,
        foreign: impl FnOnce() -> Result<PublishedForm, E>,
    ) -> Result<Self, E> {
        form.map(Self::Form)
            .or_else(|_| Ok(Self::Foreign(foreign()?.into())))
    }

    pub fn of(form: &PublishedForm) -> Self {
        let foreign = || PublishedForm::try_from(form.schema().clone());
        Self::new(Extractor::from_form(&form.schema().to_string()), foreign)
            .expect("it was read before")
    }

    /// The first fault of a body.
    pub fn check(&self, body: &[u8]) -> Result<(), Fault> {
        self.verdict(body)
            .faults
            .into_iter()
            .next()
            .map_or(Ok(()), Err)
    }

    pub fn verdict(&self, body: &[u8]) -> Verdict {
        match self {
            Self::Form(extractor) => extractor.faults(body).into(),
            Self::Foreign(form) => Verdict {
                faults: Vec::from_iter(foreign(form, body).err()),
                omitted: 0,
            },
        }
    }
}

fn foreign(form: &PublishedForm, body: &[u8]) -> Result<(), Fault> {
    gpt_runtime::check_json(body, MAX_DEPTH).map_err(gpt_extract::Fault::from)?;
    form.check_text(&String::from_utf8_lossy(body))
        .map_err(|error| Fault {
            message: error.to_string(),
            pointer: error.pointer().to_owned(),
            reason: error.to_string(),
            offset: None,
        })
}

impl Fault {
    /// The fault, and its place in the body.
    pub fn shown_in(&self, body: &Source) -> String {
        let message = format_args!("rejected: {}", self.message);
        match self.offset {
            Some(offset) => body.at_offset(offset, message),
            None => body.at_pointer(&self.pointer, message),
        }
    }
}

impl Verdict {
    /// Each fault, and its place in the body.
    pub fn shown_in(&self, body: &Source) -> String {
        let faults = self.faults.iter().map(|fault| fault.shown_in(body));
        let more = (self.omitted > 0).then(|| format!("and {} more", self.omitted));
        Vec::from_iter(faults.chain(more)).join("\n")
    }

    pub fn json(&self) -> Value {
        let json = |fault: &Fault| json!({"pointer": fault.pointer, "reason": fault.reason});
        self.faults.iter().map(json).collect()
    }
}

impl From<gpt_extract::Fault> for Fault {
    fn from(fault: gpt_extract::Fault) -> Self {
        Self {
            message: fault.to_string(),
            pointer: fault.pointer().to_owned(),
            reason: fault.reason().to_owned(),
            offset: Some(fault.offset()),
        }
    }
}

impl From<Faults> for Verdict {
    fn from(faults: Faults) -> Self {
        Self {
            omitted: faults.omitted(),
            faults: faults.into_iter().map(Fault::from).collect(),
        }
    }
}
