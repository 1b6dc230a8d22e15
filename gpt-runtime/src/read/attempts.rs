//! Tries the branches of an untagged union in turn.
//!
//! Where unions nest, their retries multiply. So the reader counts how often it may have read a byte, and
//! past a limit remembers how each union came out. Other bodies pay only for the count.

use std::collections::HashMap;
use std::mem::replace;

use super::fault::{Fault, Hint};
use super::{Levels, Mode, Reader, Step};
use crate::shape::Id;
use crate::{Rule, Types};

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
    result: Result<(usize, usize), Box<Fault>>,
}

impl Retries {
    /// From now on, the outcome of each union that needs a second branch is kept.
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
        Some(known.result.as_ref().copied().map_err(|fault| **fault))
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
        let outcomes = self.outcomes.entry(key).or_default();
        outcomes.reserve_exact(1);
        outcomes.push(Outcome {
            levels,
            result: result.map_err(|fault| Box::new(*fault)),
        });
        self.consulted.append(&mut consulted);
    }
}

/// One union's progress.
struct Attempts {
    start: usize,
    /// The fault of the branch that got furthest.
    best: Option<Fault>,
    /// The most reads of any byte, by the branches that failed.
    reads: usize,
}

/// The order in which branches are tried: those that take the value's type, and then the others for their faults.
struct Order {
    openings: &'static [Types],
    found: Types,
    /// Counts the branches twice.
    next: usize,
}

impl Iterator for Order {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let count = self.openings.len();
        while self.next < 2 * count {
            let (first_round, branch) = (self.next < count, self.next % count);
            self.next += 1;
            if self.openings[branch].contains(self.found) == first_round {
                return Some(branch);
            }
        }
        None
    }
}

impl Reader<'_, '_> {
    /// Reads, with `read`, the first branch that fits of the union `id`. Each has its `openings`: the types that
    /// it may take.
    #[inline]
    pub fn union<M: Mode, T>(
        &mut self,
        id: Id,
        levels: Levels<'_>,
        openings: &'static [Types],
        mut read: impl FnMut(&mut Self, usize) -> Step<M::Out<T>>,
    ) -> Step<M::Out<T>> {
        let mut order = Order {
            openings,
            found: Types::opened_by(self.peek()),
            next: 0,
        };
        let (start, mut since) = (self.offset(), None);
        let mut branch = order.next().expect("a union has a branch");
        if let Some(memory) = &mut self.retries.memory {
            match memory.recall((id, start), levels) {
                None => since = Some(memory.consulted.len()),
                Some(Err(fault)) => return Err(self.record(fault)),
                Some(Ok((known, _))) if M::BUILDS => (branch, order.next) = (known, usize::MAX),
                Some(Ok((_, end))) => {
                    self.seek(end);
                    return Ok(M::make(|_| unreachable!("nothing is built")));
                }
            }
        }
        let outer = replace(&mut self.retries.reads, 1);
        let mut attempts = Attempts {
            start,
            best: None,
            reads: 0,
        };
        let value = loop {
            let value = read(self, branch);
            // A user's rule picks no branch.
            if value.is_ok() || M::BUILDS && self.is_custom() {
                break value;
            }
            attempts.retreat(self);
            match order.next() {
                Some(next) => branch = next,
                None => break Err(self.record(attempts.best.expect("a branch failed"))),
            }
        };
        self.retries.reads = outer.max(self.retries.reads.saturating_add(attempts.reads));
        let end = self.offset();
        if let (Some(since), Some(memory), Some(_)) =
            (since, &mut self.retries.memory, &attempts.best)
        {
            let result = match (&value, &self.fault) {
                (Err(_), Some(fault)) => Err(fault),
                _ => Ok((branch, end)),
            };
            memory.keep((id, start), levels, since, result);
        }
        value
    }
}

impl Attempts {
    fn retreat(&mut self, reader: &mut Reader<'_, '_>) {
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
    }
}
