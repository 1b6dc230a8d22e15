//! The value so far: the reply's own bytes, and the brackets that close them.

use std::fmt::{self, Debug, Display, Formatter, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::event::accepted;
use super::tape::Tape;
use crate::consumer::View;
use crate::json::{self, Json, MAX_DEPTH};
use gpt_form::machine::Machine;

/// The value so far. It prints as JSON, which only grows.
///
/// A string in progress is there up to its last whole character. A number, a name or an enum's value is there
/// only once it is complete. Until there is anything, it prints as `null`.
///
/// Under a [`consumer`](crate::Extractor::consumer) it has the type's own shape, as the paths of
/// [`elements`](crate::Stream::elements) do.
#[derive(Clone, Copy)]
pub struct Partial<'a> {
    pub(super) body: &'a [u8],
    pub(super) machine: &'a Machine<Tape>,
    pub(super) view: Option<&'a View>,
    pub(super) printed: &'a Mutex<String>,
}

impl Partial<'_> {
    /// Whether there is nothing yet.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.machine.observer.shown == 0
            || self.view.is_some_and(|view| self.undone(view).is_none())
    }

    /// The text so far, and the quote that its last string may lack.
    fn written(&self) -> (MutexGuard<'_, String>, &str) {
        let tape = &self.machine.observer;
        let mut text = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        let start = tape.marks.first().map_or(0, |it| it.start as usize);
        let added = self.body.get(start + text.len()..tape.shown);
        text.push_str(accepted(added.unwrap_or_default()));
        (text, if tape.in_string { "\"" } else { "" })
    }

    /// The value so far, in the type's own shape.
    fn undone(&self, view: &View) -> Option<Json> {
        let (text, quote) = self.written();
        // The space shows that a number at the end is whole.
        let written = json::parse(&format!("{text}{quote} "), 0, MAX_DEPTH).json?;
        view.back(view.written().root, &written)
    }
}

impl Display for Partial<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.view.map(|view| self.undone(view)) {
            Some(Some(json)) => Display::fmt(&json, f),
            None if !self.is_empty() => {
                let (text, quote) = self.written();
                f.write_str(&text)?;
                f.write_str(quote)?;
                self.machine.closers().try_for_each(|c| f.write_char(c))
            }
            _ => f.write_str("null"),
        }
    }
}

impl Debug for Partial<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}
