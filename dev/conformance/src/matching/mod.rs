//! Holds gpt-extract's matcher, which knows only the published form, to the generated reader.

mod earliest;
mod sloppy;
mod streaming;

use std::fmt::Arguments;

use fastrand::Rng;
use gpt_extract::{Body, Extractor, FaultKind, Faults};

use crate::{Json, Layout, Subject, sample};

/// A subject and an extractor for its form. Every method panics at a disagreement, and shows the body.
pub struct Matching {
    subject: Subject,
    form: Json,
    extractor: Extractor<Body>,
}

impl Matching {
    /// Reads the subject's form.
    pub fn new(subject: Subject) -> Self {
        let Subject { name, form, .. } = subject;
        let extractor =
            Extractor::from_form(form).unwrap_or_else(|why| panic!("{name}: {why}\n{form}"));
        Self {
            subject,
            form: Json::parse(form.as_bytes()).expect("a form is JSON"),
            extractor: extractor.max_run(usize::MAX),
        }
    }

    /// Compares the verdicts on one body, and for one seed in seven tries it in every other way too.
    /// `seed` also picks the cuts, and the faults that are put into a valid body.
    pub fn judge(&self, body: &[u8], seed: u64) {
        let rng = &mut Rng::with_seed(seed);
        self.faults(body);
        if !seed.is_multiple_of(7) {
            return;
        }
        self.repair(body);
        self.stream(body, seed);
        if let Some(value) = Json::parse(body).filter(|_| self.accepts(body)) {
            self.refuses_at_once(&value, rng);
            self.mends_sloppy(&value, rng);
        }
    }

    /// There are faults just if the reader rejects the body, and they are in order.
    pub fn faults(&self, body: &[u8]) {
        let (faults, checked) = (self.extractor.faults(body), (self.subject.check)(body));
        let require =
            |holds, what| self.require(holds, body, format_args!("{what}: {checked:?}\n{faults}"));
        require(faults.is_empty() == checked.is_ok(), "the verdicts differ");
        require(is_sound(&faults, body), "the faults are malformed");
        // Where there are branches, each judge may blame its own.
        if let Err(rejection) = &checked
            && !self.subject.form.contains("anyOf")
            && Json::parse(body).is_some()
        {
            let (place, mut all) = (rejection.pointer(), faults.iter());
            let listed = all.any(|fault| match fault.kind() {
                // At a type's last level the form has no entry or only `null`, where the reader
                // looks further.
                FaultKind::MaxItems | FaultKind::UnknownMember | FaultKind::WrongType => {
                    place.starts_with(fault.pointer()) || fault.pointer().starts_with(place)
                }
                _ => fault.pointer() == place,
            });
            require(
                listed || faults.omitted() > 0,
                "the reader's fault is not listed",
            );
        }
    }

    /// A valid body is unchanged, and whatever else comes back is valid and has its changes listed.
    pub fn repair(&self, text: &[u8]) {
        for extractor in [
            self.extractor.clone(),
            self.extractor.clone().drop_unknown(),
        ] {
            let repaired = extractor.repair(text);
            let holds = match &repaired {
                Ok(it) if self.accepts(text) => it.json.as_bytes() == text && it.changes.is_empty(),
                Ok(it) => self.accepts(it.json.as_bytes()) && !it.changes.is_empty(),
                Err(faults) => !self.accepts(text) && !faults.is_empty() && is_sound(faults, text),
            };
            self.require(holds, text, format_args!("repair gives {repaired:?}"));
        }
    }

    /// A body that the form is likely to admit, written strictly or as a careless model would.
    pub fn sample(&self, rng: &mut Rng) -> String {
        let value = sample::valid(&self.form, rng);
        match rng.bool() {
            true => sloppy::reply(&value, rng),
            false => rng.choice(Layout::ALL).unwrap().write(&value, rng),
        }
    }

    fn accepts(&self, body: &[u8]) -> bool {
        (self.subject.check)(body).is_ok()
    }

    #[track_caller]
    fn require(&self, holds: bool, body: &[u8], fault: Arguments) {
        let Subject { name, form, .. } = self.subject;
        assert!(
            holds,
            "{name}: {fault}\nbody: {}\nform: {form}",
            body.escape_ascii()
        );
    }
}

/// Whether faults are in order, point into the body, and are one line each.
fn is_sound(faults: &Faults, body: &[u8]) -> bool {
    faults.len() <= Faults::CAP
        && faults.is_sorted_by_key(|fault| fault.offset())
        && faults.iter().all(|fault| {
            fault.offset() <= body.len() && !fault.to_string().contains(char::is_control)
        })
}

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/streaming.md")]
struct Streaming;
