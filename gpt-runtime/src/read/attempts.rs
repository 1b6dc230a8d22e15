//! Tries the branches of an untagged union in turn.
//!
//! Where unions nest, their retries multiply. So the reader counts how often it may have read a byte, and
//! past a limit remembers how each union came out. Other bodies pay only for the count.

use std::collections::HashMap;
use std::mem::replace;
use std::ops::Range;

use super::fault::{Fault, Hint};
use super::{Levels, Mode, Reader, Step};
use crate::Rule;
use crate::shape::Id;

const MAX_READS: usize = 64;

#[derive(Default)]
pub(super) struct Retries {
    /// The most reads of any byte, by the unions within the branch that is being tried.
    reads: usize,
    memory: Option<Box<Memory>>,
}

#[derive(Default)]
struct Memory {
    /// By union and offset.
    outcomes: HashMap<(Id, usize), Vec<Outcome>>,
    /// The types whose levels were looked at.
    consulted: Vec<Id>,
}

struct Outcome {
    /// It holds wherever these types have as many levels left.
    levels: Vec<(Id, Option<u32>)>,
    /// The branch that fits, and where its value ends.
    result: Result<(usize, usize), Fault>,
}

impl Retries {
    /// From now on, each union's outcome is kept.
    pub fn remember(&mut self) {
        self.memory.get_or_insert_default();
    }

    /// Notes that what is being read depends on how deeply the type `id` has nested.
    #[inline]
    pub fn consult(&mut self, id: Id) {
        if let Some(memory) = &mut self.memory {
            memory.consult(id);
        }
    }
}

impl Memory {
    #[cold]
    fn consult(&mut self, id: Id) {
        self.consulted.push(id);
    }

    #[cold]
    fn recall(
        &mut self,
        key: (Id, usize),
        levels: Levels<'_>,
    ) -> Option<Result<(usize, usize), Fault>> {
        let holds = |known: &&Outcome| {
            known
                .levels
                .iter()
                .all(|&(id, left)| levels.left(id) == left)
        };
        let known = self.outcomes.get(&key)?.iter().find(holds)?;
        self.consulted.extend(known.levels.iter().map(|(id, _)| id));
        Some(known.result)
    }

    /// The union began when `since` types had been consulted.
    #[cold]
    fn keep(
        &mut self,
        key: (Id, usize),
        levels: Levels<'_>,
        since: usize,
        result: Result<(usize, usize), &Fault>,
    ) {
        let mut consulted = self.consulted.split_off(since);
        consulted.sort_unstable();
        consulted.dedup();
        let levels = consulted.iter().map(|&id| (id, levels.left(id))).collect();
        self.outcomes.entry(key).or_default().push(Outcome {
            levels,
            result: result.map_err(|fault| *fault),
        });
        self.consulted.append(&mut consulted);
    }
}

/// One union's progress.
struct Attempts {
    start: usize,
    /// The branch being tried, and those after it.
    branches: Range<usize>,
    /// The fault of the branch that got furthest.
    best: Option<Fault>,
    /// The most reads of any byte, by the branches that failed.
    reads: usize,
}

impl Reader<'_> {
    /// Reads the first that fits of the union `id`'s `branches`, each with `read`.
    #[inline]
    pub fn union<M: Mode, T>(
        &mut self,
        id: Id,
        levels: Levels<'_>,
        branches: usize,
        mut read: impl FnMut(&mut Self, usize) -> Step<M::Out<T>>,
    ) -> Step<M::Out<T>> {
        self.peek();
        let (start, mut branches, mut since) = (self.offset(), 0..branches, None);
        if let Some(memory) = &mut self.retries.memory {
            match memory.recall((id, start), levels) {
                None => since = Some(memory.consulted.len()),
                Some(Err(fault)) => return Err(self.record(fault)),
                Some(Ok((branch, _))) if M::BUILDS => branches = branch..branch + 1,
                Some(Ok((_, end))) => {
                    self.seek(end);
                    return Ok(M::make(|_| unreachable!("nothing is built")));
                }
            }
        }
        let outer = replace(&mut self.retries.reads, 1);
        let mut attempts = Attempts {
            start,
            branches,
            best: None,
            reads: 0,
        };
        let value = loop {
            let value = read(self, attempts.branches.start);
            if value.is_ok() || !attempts.retreat(self) {
                break value;
            }
        };
        self.retries.reads = outer.max(self.retries.reads.saturating_add(attempts.reads));
        let end = self.offset();
        if let (Some(since), Some(memory)) = (since, &mut self.retries.memory) {
            let result = match (&value, &self.fault) {
                (Err(_), Some(fault)) => Err(fault),
                _ => Ok((attempts.branches.start, end)),
            };
            memory.keep((id, start), levels, since, result);
        }
        value
    }
}

impl Attempts {
    /// Goes back for the next branch, and says whether there is one.
    fn retreat(&mut self, reader: &mut Reader<'_>) -> bool {
        reader.seek(self.start);
        reader.lost.take_if(|offset| *offset >= self.start);
        self.reads = self
            .reads
            .saturating_add(replace(&mut reader.retries.reads, 1));
        if self.reads > MAX_READS {
            reader.retries.remember();
        }
        let fault = reader.fault.take().expect("a reader that stops says why");
        let best = self.best.get_or_insert(fault);
        if fault.offset > best.offset {
            *best = fault;
        } else if fault.offset == best.offset {
            // A branch that took the value's type says more than one that did not, and one that
            // could go on says most.
            match (&mut best.rule, fault.rule) {
                (
                    Rule::WrongType { expected, .. },
                    Rule::WrongType {
                        expected: other, ..
                    },
                ) => {
                    *expected = expected.or(other);
                    if let Hint::Nullable = fault.hint {
                        best.hint = fault.hint;
                    }
                }
                (Rule::WrongType { .. }, _) | (_, Rule::CutOff) => *best = fault,
                _ => {}
            }
        }
        self.branches.start += 1;
        if self.branches.is_empty() {
            reader.fault = self.best;
        }
        !self.branches.is_empty()
    }
}
