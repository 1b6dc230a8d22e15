//! Questions that change nothing: does a scalar pass, and is a set certainly empty?

use super::case::{Case, Literal, Objects, Set};
use super::{Solver, Term};
use crate::tighten::scalar::{Number, Scalar};
use crate::tighten::source::{Condition, Members, NodeId};
use gpt_form::pattern::Overlap;

const STEPS_PER_TRANSITION: usize = 4;

impl Solver<'_> {
    /// Whether a scalar satisfies a node, if every validator would say the same.
    pub fn holds(&mut self, id: NodeId, value: &Scalar) -> Option<bool> {
        self.spend(1).then_some(())?;
        Some(match (&self.source[id].condition, value) {
            (Condition::All(parts), _) => !self.any_is(false, parts, value)?,
            (Condition::Any(parts), _) => self.any_is(true, parts, value)?,
            (Condition::One(parts), _) => {
                let passed = parts
                    .iter()
                    .map(|&it| self.holds(it, value).map(usize::from));
                passed.sum::<Option<usize>>()? == 1
            }
            (Condition::Not(inner), _) => !self.holds(*inner, value)?,
            (Condition::Unevaluated { inner, .. }, _) => self.holds(*inner, value)?,
            (Condition::Types(types), _) => Set::Value(value.clone()).is_within(types),
            (Condition::Values(_, values), _) => values.contains(value),
            (Condition::Minimum(floor), Scalar::Number(number)) => floor.admits(*number),
            (Condition::Maximum(floor), Scalar::Number(number)) => floor.admits(number.negated()),
            (Condition::MultipleOf { step, fraction }, Scalar::Number(number)) => match number {
                Number::Integer(integer) => integer % i128::from(*step) == 0,
                Number::Float(_) if fraction.is_none() && !number.is_whole() => false,
                Number::Float(_) => return None,
            },
            (Condition::Length(len), Scalar::Text(text)) => len.admits(text.chars().count()),
            (Condition::Pattern(language), Scalar::Text(text)) => {
                self.spend(STEPS_PER_TRANSITION * text.len())
                    .then_some(())?;
                language.contains(text)?
            }
            (Condition::Unsayable { .. }, Scalar::Text(_)) => return None,
            // A validator need not assert formats, so only a pass is certain.
            (Condition::Format(format, language), Scalar::Text(text)) => {
                self.spend(STEPS_PER_TRANSITION * text.len())
                    .then_some(())?;
                let fits = format.max_len().is_none_or(|max| text.len() as u64 <= max);
                (fits && language.contains(text)?).then_some(true)?
            }
            _ => true,
        })
    }

    fn any_is(&mut self, verdict: bool, parts: &[NodeId], value: &Scalar) -> Option<bool> {
        let mut certain = true;
        for &part in parts {
            match self.holds(part, value) {
                Some(found) if found == verdict => return Some(true),
                Some(_) => {}
                None => certain = false,
            }
        }
        certain.then_some(false)
    }

    /// How the strings of two patterns or formats relate.
    pub fn overlap(&mut self, a: NodeId, b: NodeId) -> Overlap {
        let (Some(a), Some(b)) = (self.source.language(a), self.source.language(b)) else {
            return Overlap::UNKNOWN;
        };
        let key = (a.pattern(), b.pattern());
        if !self.spend(1) {
            return Overlap::UNKNOWN;
        }
        if let Some(&overlap) = self.overlaps.get(&key) {
            return overlap;
        }
        let (overlap, transitions) = a.overlap(b);
        self.spend(STEPS_PER_TRANSITION * transitions);
        self.overlaps.insert(key, overlap);
        overlap
    }

    /// What one rule asks of the member with this name.
    pub(super) fn demands(&mut self, rule: &Members, name: &str) -> Vec<NodeId> {
        self.spend(1);
        let mut demands: Vec<_> = rule.named.get(name).copied().into_iter().collect();
        for &(key, value) in &rule.patterns {
            match self.holds(key, &Scalar::Text(name.to_owned())) {
                Some(true) => demands.push(value),
                Some(false) => {}
                None => self.refuse(key, "the pattern is too large to match names against"),
            }
        }
        if demands.is_empty() {
            demands.extend(rule.others);
        }
        demands
    }

    /// What the member with this name must satisfy, if it is present.
    pub fn member(&mut self, objects: &Objects, name: &str) -> Vec<Literal> {
        let mut literals = Vec::new();
        for rule in &objects.rules {
            literals.extend(self.demands(rule, name).into_iter().map(Literal::Is));
        }
        self.spend(objects.extra.len() / 8);
        let extra = objects.extra.iter().filter(|it| *it.0 == *name);
        literals.extend(extra.map(|it| it.1));
        let misnamed = |&names| self.holds(names, &Scalar::Text(name.to_owned())) == Some(false);
        if objects.names.iter().any(misnamed) {
            literals.push(Literal::Is(NodeId::NOTHING));
        }
        literals
    }

    /// True only if the case certainly holds no value.
    pub(super) fn is_empty(&mut self, case: &Case) -> bool {
        if !self.spend(1) {
            return true;
        }
        match &case.set {
            _ if case.too_strict.is_some() => false,
            Set::Value(value) => case.pending.iter().any(|pending| match pending.literal {
                Literal::Is(id) => self.holds(id, value) == Some(false),
                Literal::Not(id) => self.holds(id, value) == Some(true),
            }),
            Set::Number(numbers) => numbers.is_empty(),
            Set::Text(texts) => {
                let mut pairs = texts.patterns.windows(2);
                texts.len.is_empty() || pairs.any(|it| !self.overlap(it[0], it[1]).both)
            }
            Set::Array(arrays) => {
                let needed = arrays.count.min.min(arrays.prefix_len() as u64 + 1) as usize;
                arrays.count.is_empty() || (0..needed).any(|i| self.is_void(&arrays.item(i)))
            }
            Set::Object(objects) => {
                let needed = &objects.required;
                let listed = objects.closed.as_ref();
                self.spend(needed.len() * listed.map_or(0, |it| it.len()) / 64);
                objects.count.is_empty()
                    || objects
                        .count
                        .max
                        .is_some_and(|max| max < needed.len() as u64)
                    || listed.is_some_and(|it| needed.iter().any(|name| !it.contains(name)))
                    || needed.iter().any(|name| {
                        let literals = self.member(objects, name);
                        self.is_void(&literals)
                    })
            }
        }
    }

    /// True only if no value satisfies all the literals.
    pub fn is_void(&mut self, literals: &[Literal]) -> bool {
        if !self.spend(1 + literals.len()) {
            return true;
        }
        let term = Term::new(self.source, literals);
        if let Some(&known) = self.empty_terms.get(&term) {
            return known;
        }
        let Some(void) = self.look_ahead(|solver| solver.cover(&term).is_empty()) else {
            return false;
        };
        self.empty_terms.insert(term, void);
        void
    }

    /// True only if no value of the case satisfies the node.
    pub(super) fn is_disjoint(&mut self, case: &Case, id: NodeId) -> bool {
        self.spend(case.weight());
        let alone = Case {
            set: case.set.clone(),
            pending: Vec::new(),
            too_strict: None,
            ..*case
        };
        self.intersect(alone, id).iter().all(|it| self.is_empty(it))
    }
}
