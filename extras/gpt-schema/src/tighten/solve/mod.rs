//! Turns conditions into a union of cases, one level of a value at a time.
//!
//! There are two phases. [`intersect`] loses nothing, and leaves aside as pending what a case cannot
//! hold, so its cases cover the schema and can prove a set empty. [`settle`] then works off what is
//! pending, and where it cannot be exact it only ever drops values. Negation is pushed down to single
//! keywords first, so no narrowed set is ever negated into a wider one.

mod case;
mod intersect;
mod judge;
mod settle;

use std::collections::BTreeMap;
use std::rc::Rc;

use super::limits::{MAX_STEP_SHARES, MAX_STEPS};
use super::report::Notes;
use super::source::{NodeId, Source};
use gpt_form::pattern::Overlap;

pub(super) use case::{Arrays, Case, Literal, Numbers, Objects, Set, Texts};

/// All that one value must satisfy, in a canonical order. Each distinct term becomes one type.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term(Vec<Literal>);

impl Term {
    pub fn new(source: &Source, literals: &[Literal]) -> Self {
        let canonical = |literal: &Literal| match *literal {
            Literal::Is(id) if source.is_anything(id) => None,
            Literal::Is(id) => Some(Literal::Is(source.target(id))),
            Literal::Not(id) => Some(Literal::Not(source.target(id))),
        };
        let mut literals: Vec<_> = literals.iter().filter_map(canonical).collect();
        literals.sort();
        literals.dedup();
        Self(literals)
    }

    pub fn literals(&self) -> &[Literal] {
        &self.0
    }

    /// The subschema that stands for the term in names and notes.
    pub fn subject(&self) -> NodeId {
        let node = |&(Literal::Is(id) | Literal::Not(id)): &Literal| id;
        let mut written = self.0.iter().map(node).filter(|&id| id >= NodeId::FIRST);
        written.next().unwrap_or(NodeId::ANYTHING)
    }
}

/// The cases of a term, with nothing pending.
#[derive(Default)]
pub struct Solution {
    pub cases: Vec<Case>,
    /// A keyword for whose sake values were dropped.
    pub lost_to: Option<NodeId>,
}

pub struct Solver<'a> {
    pub source: &'a Source,
    pub notes: &'a mut Notes,
    steps: usize,
    /// How many members and items deep the current question about emptiness has led.
    lookahead: usize,
    lost_to: Option<NodeId>,
    solutions: BTreeMap<Term, Rc<Solution>>,
    empty_terms: BTreeMap<Term, bool>,
    overlaps: BTreeMap<(&'a str, &'a str), Overlap>,
}

impl<'a> Solver<'a> {
    pub fn new(source: &'a Source, notes: &'a mut Notes) -> Self {
        Self {
            source,
            notes,
            steps: 0,
            lookahead: 0,
            lost_to: None,
            solutions: BTreeMap::new(),
            empty_terms: BTreeMap::new(),
            overlaps: BTreeMap::new(),
        }
    }

    pub fn solve(&mut self, term: &Term) -> Rc<Solution> {
        if let Some(solution) = self.solutions.get(term) {
            return solution.clone();
        }
        let outer = self.lost_to.take();
        let cases = self.cover(term);
        let cases = self.settle_all(cases);
        let lost_to = std::mem::replace(&mut self.lost_to, outer);
        let solution = Rc::new(Solution { cases, lost_to });
        self.solutions.insert(term.clone(), solution.clone());
        solution
    }

    /// Counts work. Once this returns false every answer is void, and the schema is refused.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps);
        !self.is_exhausted()
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps > self.max_steps()
    }

    pub fn max_steps(&self) -> usize {
        MAX_STEPS * self.source.roots.len().min(MAX_STEP_SHARES)
    }

    pub fn narrow(&mut self, at: NodeId, fault: &str, remedy: impl std::fmt::Display) {
        self.notes.narrow(&self.source[at].pointer, fault, remedy);
    }

    pub fn refuse(&mut self, at: NodeId, reason: impl Into<String>) {
        self.notes.refuse(&self.source[at].pointer, reason);
    }

    /// Asks about a member or an item, unless that is too far down to be worth knowing.
    fn look_ahead<T>(&mut self, ask: impl FnOnce(&mut Self) -> T) -> Option<T> {
        const MAX_LOOKAHEAD: usize = 3;
        if self.lookahead == MAX_LOOKAHEAD {
            return None;
        }
        self.lookahead += 1;
        let answer = ask(self);
        self.lookahead -= 1;
        Some(answer)
    }
}
