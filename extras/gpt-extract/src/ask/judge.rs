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

    fn partial(&self) -> Option<Partial<'_>> {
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
    state: State<T>,
}

enum State<T> {
    Following(Box<Stream<T>>),
    /// The stream cannot go on, but repair may.
    Mending,
    /// The value ended within this many bytes.
    Complete(Box<Stream<T>>, usize),
}

impl<T> ByForm<T> {
    pub fn new(extractor: Extractor<T>, repairs: bool) -> Self {
        let state = State::Mending;
        Self {
            extractor,
            repairs,
            state,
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
        self.state = State::Following(Box::new(stream));
    }

    fn follow(&mut self, text: &str, new: usize) -> Result<(), Stop> {
        if let State::Following(stream) | State::Complete(stream, _) = &mut self.state {
            let was_complete = stream.is_complete();
            match stream.push(&text[text.len() - new..]) {
                Ok(()) => {}
                Err(fault) if was_complete && fault.kind() == FaultKind::Limit => {
                    return Err(Stop::Enough);
                }
                Err(fault) if self.repairs && fault.is_mendable() => self.state = State::Mending,
                Err(fault) => return Err(Stop::Lost(fault.into())),
            }
        }
        match std::mem::replace(&mut self.state, State::Mending) {
            State::Following(stream) if stream.is_complete() => {
                self.state = State::Complete(stream, text.len())
            }
            state => self.state = state,
        }
        match &self.state {
            State::Complete(_, end) if text.len() - *end > self.extractor.max_run => {
                Err(Stop::Enough)
            }
            State::Mending if text.len() > self.extractor.max_size => Err(Stop::Enough),
            _ => Ok(()),
        }
    }

    fn partial(&self) -> Option<Partial<'_>> {
        match &self.state {
            State::Following(stream) | State::Complete(stream, _) => {
                Some(stream.partial()).filter(|it| !it.is_empty())
            }
            State::Mending => None,
        }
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
