//! Who decides on a reply: while it is being written, and when it has ended.

use std::fmt::Display;

use crate::{Extractor, Fault, FaultKind, Faults, Partial, Repaired, Stream};

pub(super) trait Judge {
    type Value;

    fn verdict(&self, text: &str) -> Result<Repaired<Self::Value>, Faults>;

    /// Begins a reply that is streamed.
    fn begin(&mut self) {}

    /// Takes `text`, whose last `new` bytes have just come. An error stops the reply.
    fn follow(&mut self, text: &str, new: usize) -> Result<(), Stop>;

    /// The value so far, if it has grown since this was last called.
    fn grown(&mut self) -> Option<Partial<'_>> {
        None
    }
}

pub(super) enum Stop {
    /// No valid reply begins so.
    Lost(Faults),
    /// What has come is to be judged as it stands.
    Enough,
}

/// The judge that has a form.
pub(super) struct ByForm<T> {
    extractor: Extractor<T>,
    repairs: bool,
    /// It is given up at a fault that repair may mend.
    stream: Option<Stream<T>>,
    /// The value ended within this many bytes.
    end: Option<usize>,
    /// The partial value that was last given, up to the brackets that close it.
    given: String,
}

impl<T> ByForm<T> {
    pub fn new(extractor: Extractor<T>, repairs: bool) -> Self {
        Self {
            extractor,
            repairs,
            stream: None,
            end: None,
            given: String::new(),
        }
    }
}

impl<T> Judge for ByForm<T> {
    type Value = T;

    fn verdict(&self, text: &str) -> Result<Repaired<T>, Faults> {
        match self.repairs {
            true => self.extractor.repair(text),
            false => Ok(unchanged(self.extractor.decode(text)?, text)),
        }
    }

    fn begin(&mut self) {
        let stream = self.extractor.stream();
        let stream = if self.repairs {
            stream.skip_preamble()
        } else {
            stream
        };
        (self.stream, self.end) = (Some(stream), None);
        self.given.clear();
    }

    fn follow(&mut self, text: &str, new: usize) -> Result<(), Stop> {
        if let Some(stream) = &mut self.stream {
            match stream.push(&text[text.len() - new..]) {
                Ok(()) if stream.is_complete() => self.end = self.end.or(Some(text.len())),
                Ok(()) => return Ok(()),
                // Only whitespace has followed the value.
                Err(fault) if self.end.is_some() && fault.kind() == FaultKind::Limit => {
                    return Err(Stop::Enough);
                }
                Err(fault) if self.repairs && fault.is_mendable() => self.stream = None,
                Err(fault) => return Err(Stop::Lost(fault.into())),
            }
        }
        let Extractor {
            max_run, max_size, ..
        } = self.extractor;
        let most = self.end.map_or(max_size, |end| end.saturating_add(max_run));
        if text.len() > most {
            Err(Stop::Enough)
        } else {
            Ok(())
        }
    }

    fn grown(&mut self) -> Option<Partial<'_>> {
        let partial = Some(self.stream.as_ref()?.partial()).filter(|it| !it.is_empty())?;
        let mut text = partial.to_string();
        text.truncate(
            text.trim_end_matches([']', '}', ' ', '\t', '\r', '\n'])
                .len(),
        );
        (std::mem::replace(&mut self.given, text) != self.given).then_some(partial)
    }
}

/// A caller's own judge, which sees only whole replies.
pub(super) struct ByCaller<F>(pub F);

impl<T, E: Display, F: Fn(&str) -> Result<T, E>> Judge for ByCaller<F> {
    type Value = T;

    fn verdict(&self, text: &str) -> Result<Repaired<T>, Faults> {
        let fault = |why: E| Fault::new(FaultKind::Custom, 0, String::new(), why.to_string());
        Ok(unchanged(self.0(text).map_err(fault)?, text))
    }

    fn follow(&mut self, text: &str, _: usize) -> Result<(), Stop> {
        if text.len() > 4 << 20 {
            Err(Stop::Enough)
        } else {
            Ok(())
        }
    }
}

fn unchanged<T>(value: T, text: &str) -> Repaired<T> {
    let (json, changes) = (text.to_owned(), Vec::new());
    Repaired {
        value,
        json,
        changes,
    }
}
