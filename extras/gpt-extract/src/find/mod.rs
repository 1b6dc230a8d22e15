//! Finds the answer in a reply. Only its place and its kind of JSON count, and never whether it is valid.
//!
//! 1. Reasoning is set aside (`marks`, `scan`).
//! 2. An object, or a list with text in it, is an answer wherever it stands, be it valid, faulty or broken.
//! 3. What prose has too (a scalar, `{}`, `[]`, `[1]`) is an answer only on a line of its own, or after the
//!    reply's only label. In a sentence it is never taken, but it may contradict the answer (`read`).
//! 4. There must be one answer, and nothing beside it that differs or reads as more of it (`tally`).
//! 5. A tool call or a single key around the answer is taken off (`wrapper`).

mod marks;
mod names;
mod read;
mod scan;
mod tally;
mod words;
mod wrapper;

use std::cell::OnceCell;
use std::ops::Range;

use gpt_runtime::Rule;

pub(crate) use self::scan::Scanner;
use self::scan::Stop;
use self::tally::Tally;
pub(crate) use self::words::tells_of_gap;
use crate::ChangeKind;
use crate::json::{Json, Parsed};
use crate::prepared::Prepared;
use crate::problem::Problem;
use gpt_form::plan::Plan;

/// Why a reply has no one answer, and where that shows.
pub(crate) type Doubt = (usize, Problem);

/// What a reply gives as its answer. It may be faulty or broken.
pub(crate) struct Answer {
    pub span: Range<usize>,
    /// As it was written, with any wrapper.
    pub parsed: Parsed,
    /// What is to be judged.
    pub value: Option<Json>,
    /// What was set aside to get at it.
    pub around: Vec<(usize, ChangeKind)>,
}

pub(crate) struct Finder<'a> {
    plan: &'a Plan,
    text: &'a str,
    /// Whose schemas the model may have seen. A copy of one is no answer.
    shown: Option<&'a Prepared>,
    schema_trees: OnceCell<Vec<Json>>,
    /// Whether to take wrappers off, and make a list of one object a line.
    mends: bool,
    /// Where a value begins that is known to be valid, and so is within its form's limits.
    known: Option<usize>,
    /// How many bytes false starts may still have read again.
    fuel: usize,
    scanner: Scanner,
    tally: Tally,
}

impl<'a> Finder<'a> {
    pub fn new(plan: &'a Plan, text: &'a str) -> Self {
        Self {
            plan,
            text,
            shown: None,
            schema_trees: OnceCell::new(),
            mends: false,
            known: None,
            fuel: 4 * text.len() + 1024,
            scanner: Scanner::default(),
            tally: Tally::default(),
        }
    }

    pub fn shown(self, prepared: &'a Prepared) -> Self {
        Self {
            shown: Some(prepared),
            ..self
        }
    }

    pub fn mending(self) -> Self {
        Self {
            mends: true,
            ..self
        }
    }

    pub fn knowing(self, known: Option<usize>) -> Self {
        Self { known, ..self }
    }

    pub fn find(mut self) -> Result<Answer, Doubt> {
        let mut first = None;
        while let Some(stop) = self.scanner.seek(self.text.as_bytes(), true) {
            match stop {
                Stop::Restart => (self.tally, first) = (Tally::default(), None),
                Stop::Byte(byte) => {
                    first.get_or_insert(self.scanner.at);
                    self.read(byte);
                }
            }
        }
        match first {
            _ if self.scanner.is_reasoning() => Err((self.text.len(), Problem::Rule(Rule::CutOff))),
            None => Err((self.text.len(), Problem::Rule(Rule::Empty))),
            Some(first) => (self.tally.settle(self.text, self.scanner))
                .unwrap_or(Err((first, Problem::Rule(Rule::NotJson)))),
        }
    }
}

/// Whether a reply has nothing but reasoning. Servers keep that apart from the text, or hide it, or leave it in.
pub(crate) fn is_only_reasoning(text: &str) -> bool {
    let (mut scanner, mut is_only) = (Scanner::default(), true);
    while let Some(stop) = scanner.seek(text.as_bytes(), true) {
        is_only = matches!(stop, Stop::Restart);
        if !is_only {
            scanner.pass_prose(text.as_bytes());
        }
    }
    is_only
}
