//! Tells when a reply goes on without end.
//!
//! Nothing else stops a reply by default. A fault may be in a draft, and a retry should be told of all
//! the others too. It depends on the text alone, so a reply that comes whole meets the same limits.

use crate::find::Scanner;
use crate::prepared::Prepared;
use crate::widen::SHORT_REPLY;
use crate::{Change, ChangeKind, Fault, FaultKind};
use gpt_form::machine::Machine;

#[derive(Clone, Copy)]
pub(super) struct Limits<'a> {
    pub max_size: usize,
    pub max_run: usize,
    /// Whose form says how large a value's parts may be.
    pub prepared: Option<&'a Prepared>,
}

/// Where a reply was found to run away, and how.
pub(super) struct Runaway {
    pub at: usize,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    /// Parts keep coming, and none has text.
    Silence,
    Whitespace,
    String,
    /// A list, a map or a number.
    Value,
    Size,
}

/// Follows one reply.
pub(super) struct Leash<'a> {
    limits: Limits<'a>,
    value: Progress,
    /// How much of the text has been looked at for whitespace, and how much of that is at its end.
    at: usize,
    blanks: usize,
    /// How many parts in a row have added nothing.
    silent: usize,
}

enum Progress {
    Before(Scanner),
    Within(Box<Machine>),
    /// It has ended, or is no JSON that the form could take.
    After,
}

impl<'a> Leash<'a> {
    pub fn new(limits: Limits<'a>) -> Self {
        let value = Progress::Before(Scanner::default());
        Self {
            limits,
            value,
            at: 0,
            blanks: 0,
            silent: 0,
        }
    }

    /// The text begins again.
    pub fn restart(&mut self) {
        *self = Self {
            silent: self.silent,
            ..Self::new(self.limits)
        };
    }

    /// Counts a part of a stream. A client may send an empty one for each token of hidden reasoning.
    pub fn count(&mut self, is_empty: bool, text: &str) -> Result<(), Runaway> {
        self.silent = if is_empty { self.silent + 1 } else { 0 };
        match self.silent > self.limits.max_run.saturating_mul(16) {
            true => Err(Runaway {
                at: text.len(),
                kind: Kind::Silence,
            }),
            false => Ok(()),
        }
    }

    /// Whether a whole reply, which was accepted with these `changes`, need not be followed.
    pub fn surely_passes(&self, text: &str, changes: &[Change]) -> bool {
        let is_slight =
            |it: &Change| matches!(it.kind(), ChangeKind::Fence | ChangeKind::TrailingComma);
        // A run that is too long would fill one of these pieces.
        let mut pieces = text
            .as_bytes()
            .chunks_exact(self.limits.max_run.div_ceil(2).max(1));
        let is_run = |piece: &[u8]| {
            piece
                .iter()
                .all(|it| it.is_ascii_whitespace() || b"0123456789.eE+-".contains(it))
        };
        text.len() <= self.limits.max_size && changes.iter().all(is_slight) && !pieces.any(is_run)
    }

    /// Takes all of the text so far.
    pub fn follow(&mut self, text: &str, ended: bool) -> Result<(), Runaway> {
        let (
            Limits {
                max_size,
                max_run,
                prepared,
            },
            text,
        ) = (self.limits, text.as_bytes());
        if text.len() <= max_run.min(max_size).min(SHORT_REPLY) {
            return Ok(());
        }
        let Some(plan) = prepared.map(Prepared::wide) else {
            return self.pass(text, max_size);
        };
        if let Progress::Before(scanner) = &mut self.value {
            let (has_begun, start) = (scanner.seek_value(plan, text), scanner.at);
            self.pass(
                if ended && !has_begun {
                    text
                } else {
                    &text[..start]
                },
                max_size,
            )?;
            if has_begun {
                self.value =
                    Progress::Within(Machine::new(plan.root, start, max_run, true, ()).into());
            }
        }
        if let Progress::Within(machine) = &mut self.value {
            let (refusal, at) = (machine.advance(plan, text).err(), machine.offset());
            let fault = refusal.map(|it| crate::explain::fault(machine, plan, text, it));
            let kind = match fault.as_ref().map(Fault::kind) {
                Some(FaultKind::MaxLength) => Some(Kind::String),
                Some(FaultKind::MaxItems | FaultKind::Limit) => Some(Kind::Value),
                None if !machine.is_complete() => return Ok(()),
                _ => None,
            };
            if let Some(kind) = kind {
                // The machine takes a run whole, so only its start is the same for all cuts.
                let run = fault.filter(|it| it.kind() == FaultKind::Limit);
                return Err(Runaway {
                    at: run.map_or(at, |it| it.offset()),
                    kind,
                });
            }
            // A valid body may be as large as its form allows.
            self.limits.max_size = if fault.is_none() {
                max_size.max(at.saturating_add(max_run))
            } else {
                max_size.max(at)
            };
            (self.value, self.at, self.blanks) = (Progress::After, at, 0);
        }
        match self.value {
            Progress::After => self.pass(text, self.limits.max_size),
            _ => Ok(()),
        }
    }

    /// Goes over text that is no part of a value.
    fn pass(&mut self, text: &[u8], max_size: usize) -> Result<(), Runaway> {
        while let Some(byte) = text.get(self.at) {
            self.blanks = if byte.is_ascii_whitespace() {
                self.blanks + 1
            } else {
                0
            };
            let kind = match () {
                () if self.blanks > self.limits.max_run => Kind::Whitespace,
                () if self.at >= max_size => Kind::Size,
                () => {
                    self.at += 1;
                    continue;
                }
            };
            return Err(Runaway { at: self.at, kind });
        }
        Ok(())
    }
}

impl Runaway {
    pub fn fault(&self) -> Fault {
        let reason = match self.kind {
            Kind::Silence => "the reply goes on without any more text",
            Kind::Whitespace => "whitespace goes on too long",
            Kind::String | Kind::Value => "the value goes on too long",
            Kind::Size => "the reply goes on too long",
        };
        Fault::new(FaultKind::Limit, self.at, String::new(), reason.to_owned())
    }
}
