//! Who decides on a reply, and what may be taken from one that did not end by itself.

use std::borrow::Cow;
use std::fmt::Display;
use std::sync::Arc;

use super::runaway::{Kind, Limits, Runaway};
use super::{Attempt, fitted};
use crate::{
    Body, Change, ChangeKind, Consumer, Error, Extractor, Fault, FaultKind, Faults, Repaired,
    Stream,
};

pub(super) trait Judge: Sized {
    type Value;

    /// The judge of replies from `consumer`, unless that cannot take the schema.
    fn for_consumer(&self, consumer: Option<Consumer>) -> Result<Self, Error>;

    /// The schema that the model's runtime is sent.
    fn schema(&self) -> &str;

    /// What the model is told of it.
    fn instruction(&self) -> Cow<'_, str>;

    /// Judges a reply that ended by itself.
    fn verdict(&self, text: &str) -> Result<Repaired<Self::Value>, Faults>;

    fn limits(&self) -> Limits<'_>;

    /// Whether a rejected reply has a number that the form does not allow.
    fn is_out_of_range(&self, _attempt: &Attempt) -> bool {
        false
    }

    /// Where a valid `reply` has just a part of what was too long in an `earlier` one, or leaves out what broke a rule.
    fn cut_short(&self, _earlier: &[Attempt], _reply: &str) -> Option<Fault> {
        None
    }

    /// The form, with none of the rules that come after it.
    fn form(&self) -> Option<Extractor<Body>> {
        None
    }

    /// A stream that shows the value as it grows.
    fn stream(&self) -> Option<Stream<Self::Value>> {
        None
    }

    /// Judges a reply that did not end by itself. What was to follow may have taken its value back, or gone on with it, so
    /// it must be the value and nothing else.
    fn verdict_so_far(&self, text: &str) -> Result<Repaired<Self::Value>, Faults> {
        let repaired = self.verdict(text)?;
        let is_unsure = |change: &Change| match change.kind() {
            ChangeKind::Prose | ChangeKind::Fence | ChangeKind::Lines | ChangeKind::Unwrapped => {
                true
            }
            ChangeKind::Wrapped => change.pointer().is_empty(),
            _ => false,
        };
        // A number is the one value whose start is a value too.
        let reason = match () {
            () if text
                .trim_end_matches(' ')
                .ends_with(|c: char| c.is_ascii_digit()) =>
            {
                "the number may be cut off"
            }
            () if repaired.changes.iter().any(is_unsure) => {
                "the reply is cut off, so this may not be its answer; send the value alone"
            }
            () => return Ok(repaired),
        };
        Err(Fault::new(
            FaultKind::CutOff,
            text.len(),
            String::new(),
            reason.to_owned(),
        )
        .into())
    }

    /// Judges a reply that ran away, by what came before that was known.
    fn verdict_of_runaway(
        &self,
        text: &str,
        runaway: &Runaway,
    ) -> Result<Repaired<Self::Value>, Faults> {
        let (start, rest) = text.split_at(text.floor_char_boundary(runaway.at));
        let verdict = match runaway.kind {
            // With an end, the string gets a fault of its own.
            Kind::String => self.verdict(&format!("{start}\"")),
            _ => self.verdict_so_far(start),
        };
        let is_idle = matches!(runaway.kind, Kind::Silence | Kind::Whitespace)
            && rest.trim_ascii().is_empty();
        let mut faults = match verdict {
            Ok(repaired) if is_idle => return Ok(repaired),
            verdict => verdict.err().unwrap_or_default(),
        };
        faults
            .listed
            .retain(|it| !matches!(it.kind(), FaultKind::CutOff | FaultKind::Empty));
        faults.listed.truncate(Faults::CAP - 1);
        faults.listed.push(runaway.fault());
        Err(faults)
    }
}

/// The judge that has a form.
pub(super) struct ByForm<T> {
    pub extractor: Extractor<T>,
    pub repairs: bool,
}

impl<T> Judge for ByForm<T> {
    type Value = T;

    fn for_consumer(&self, consumer: Option<Consumer>) -> Result<Self, Error> {
        let extractor = match (self.extractor.clone(), consumer) {
            (extractor, Some(consumer)) if extractor.prepared.view().is_none() => {
                extractor.consumer(consumer)
            }
            (extractor, _) => extractor,
        };
        extractor.fits()?;
        if !extractor.cuts {
            extractor.prepared.roomy_schema().map_err(Error::clone)?;
        }
        Ok(Self { extractor, ..*self })
    }

    fn schema(&self) -> &str {
        let prepared = &self.extractor.prepared;
        let roomy = (!self.extractor.cuts).then(|| prepared.roomy_schema().ok());
        roomy.flatten().unwrap_or(prepared.tight_schema())
    }

    fn instruction(&self) -> Cow<'_, str> {
        self.extractor.prepared.outline().into()
    }

    fn verdict(&self, text: &str) -> Result<Repaired<T>, Faults> {
        match self.repairs {
            true => self.extractor.repair(text),
            false => {
                (self.extractor).accepted(self.extractor.decode(text)?, text.into(), Vec::new())
            }
        }
    }

    fn limits(&self) -> Limits<'_> {
        let Extractor {
            max_size, max_run, ..
        } = self.extractor;
        let prepared = Some(&*self.extractor.prepared);
        Limits {
            max_size,
            max_run,
            prepared,
        }
    }

    fn is_out_of_range(&self, attempt: &Attempt) -> bool {
        // Without repair, `"45"` is only a string.
        let hidden = (!self.repairs).then(|| self.extractor.repair(&attempt.text).err());
        (attempt
            .faults
            .iter()
            .chain(hidden.iter().flatten().flatten()))
        .any(fitted::is_out_of_range)
    }

    fn cut_short(&self, earlier: &[Attempt], reply: &str) -> Option<Fault> {
        let plan = &self.extractor.prepared.written;
        fitted::cut_short(plan, earlier, reply).or_else(|| fitted::withdrawn(plan, earlier, reply))
    }

    fn form(&self) -> Option<Extractor<Body>> {
        Some(Extractor {
            cuts: self.extractor.cuts,
            ..Extractor::of_bodies(Arc::clone(&self.extractor.prepared))
        })
    }

    fn stream(&self) -> Option<Stream<T>> {
        let stream = self.extractor.stream();
        Some(if self.repairs {
            stream.skip_preamble()
        } else {
            stream
        })
    }
}

/// A caller's own judge, which sees only whole replies.
pub(super) struct ByCaller<'a, F> {
    pub schema: &'a str,
    pub judge: &'a F,
}

impl<T, E: Display, F: Fn(&str) -> Result<T, E>> Judge for ByCaller<'_, F> {
    type Value = T;

    fn for_consumer(&self, _: Option<Consumer>) -> Result<Self, Error> {
        Ok(Self { ..*self })
    }

    fn schema(&self) -> &str {
        self.schema
    }

    fn instruction(&self) -> Cow<'_, str> {
        format!(
            "Answer with one JSON value that is valid under this JSON Schema:\n{}",
            self.schema
        )
        .into()
    }

    fn verdict(&self, text: &str) -> Result<Repaired<T>, Faults> {
        let fault = |why: E| Fault::new(FaultKind::Custom, 0, String::new(), why.to_string());
        Ok(Repaired {
            value: (self.judge)(text).map_err(fault)?,
            json: text.to_owned(),
            changes: Vec::new(),
            quotes: Vec::new(),
        })
    }

    fn limits(&self) -> Limits<'_> {
        Limits {
            max_size: Extractor::<T>::MAX_SIZE,
            max_run: Extractor::<T>::MAX_RUN,
            prepared: None,
        }
    }
}
