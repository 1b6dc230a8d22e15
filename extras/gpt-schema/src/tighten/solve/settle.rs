//! The narrowing phase: closes objects, and takes out of each case what it must not hold.

use std::rc::Rc;

use super::case::{Arrays, Case, ItemRule, Literal, Numbers, Objects, Pending, Set};
use super::{Solver, Term};
use crate::tighten::scalar::{Count, Floor, Scalar};
use crate::tighten::source::{Condition, Members, NodeId, Type};

/// How many pieces one case may be split into. More would be of no use as a Rust enum.
const MAX_PIECES: usize = 32;

/// With its 17 digits, a divisor has no more places than the derive takes.
const MIN_DIVISOR: f64 = 1e-20;

impl Solver<'_> {
    pub(super) fn settle_all(&mut self, mut cases: Vec<Case>) -> Vec<Case> {
        // `{"properties": ..}` also admits 7 and "x", which its author hardly meant.
        let source = self.source;
        let is_unsayable =
            |it: &Pending| matches!(source[it.at].condition, Condition::Unsayable { .. });
        let meant = |case: &Case| {
            case.typed || case.set.is_constrained() || case.pending.iter().any(is_unsayable)
        };
        if let Some(implied) = cases.iter().find(|it| !it.typed && meant(it))
            && !cases.iter().all(meant)
        {
            let remedy = "only the type that the keywords speak of is kept";
            self.narrow(implied.origin, "no \"type\"", remedy);
            cases.retain(meant);
        }
        cases
            .into_iter()
            .flat_map(|case| self.settle(case))
            .collect()
    }

    fn settle(&mut self, mut case: Case) -> Vec<Case> {
        if let Set::Object(objects) = &mut case.set {
            self.close(objects, case.origin);
        }
        let mut settled = Vec::new();
        let mut open = vec![case];
        while let Some(mut case) = open.pop() {
            if let Some(at) = case.too_strict.take() {
                let fault = "what is evaluated depends on which other branches match";
                self.narrow(at, fault, "each branch counts only its own");
            }
            let Some(Pending { literal, at }) = case.pending.pop() else {
                settled.push(case);
                continue;
            };
            if settled.len() == MAX_PIECES {
                self.lose(at);
                break;
            }
            let pieces = match literal {
                Literal::Is(id) => self.approximate(case, id),
                Literal::Not(id) => self.subtract(case, id, at),
            };
            open.extend(pieces.into_iter().rev());
        }
        settled
    }

    /// Closes an object that lists its members. One that lists none is left to become a map, unless it is
    /// a root with empty `properties`, as a tool that takes no arguments is.
    pub fn close(&mut self, objects: &mut Objects, at: NodeId) {
        let listed = objects.listed();
        self.spend(listed.len());
        let is_bare = |rule: &Rc<Members>| {
            rule.is_root_list && rule.others.is_none() && rule.patterns.is_empty()
        };
        let takes_none = matches!(&*objects.rules, [only] if is_bare(only))
            && objects.names.is_empty()
            && objects.count == Count::default();
        if listed.is_empty() && !takes_none || objects.closed.is_some() {
            return;
        }
        let source = self.source;
        let shuts_out = |rule: &Rc<Members>| {
            rule.others.is_some_and(|it| source.is_nothing(it))
                && rule.patterns.iter().all(|it| source.is_nothing(it.1))
        };
        let is_full = objects.count.max == Some(objects.required.len() as u64);
        if !is_full && !objects.rules.iter().any(shuts_out) {
            let mut patterns = objects.rules.iter().flat_map(|rule| &rule.patterns);
            let fault = match patterns.any(|it| !source.is_nothing(it.1)) {
                true => "the object is open, since it has \"patternProperties\"",
                false => "the object is open, since \"additionalProperties\" is not false",
            };
            self.narrow(at, fault, "closed");
        }
        objects.closed = Some(listed);
    }

    /// Records that values were dropped because no form can tell them from those to keep.
    fn lose(&mut self, at: NodeId) -> Vec<Case> {
        let fault = "no form can tell all that this admits from what it excludes";
        self.narrow(at, fault, "the values in doubt are left out");
        self.lost_to = Some(at);
        Vec::new()
    }

    /// Meets a condition that no case can hold exactly, with a stricter one.
    fn approximate(&mut self, mut case: Case, id: NodeId) -> Vec<Case> {
        match (&self.source[id].condition, &mut case.set) {
            (
                Condition::MultipleOf {
                    fraction: Some(MIN_DIVISOR..),
                    ..
                },
                Set::Number(numbers),
            ) if numbers.fraction.is_none() => {
                numbers.fraction = Some(id);
            }
            (Condition::MultipleOf { step, .. }, Set::Number(numbers)) => {
                if numbers.step.is_none() {
                    self.narrow(
                        id,
                        "a number can have only one divisor with a fraction, of at most 20 places",
                        "only whole multiples are kept",
                    );
                }
                numbers.restrict_to_multiples(*step);
            }
            (&Condition::Unsayable { reason, stricter }, _) => {
                let fault = reason.split(';').next().unwrap_or(reason);
                if let Some(stricter) = stricter {
                    self.narrow(id, fault, "a stricter pattern stands for it");
                    return self.intersect(case, stricter);
                }
                self.narrow(id, fault, "the branch that has it is dropped");
                self.lost_to = Some(id);
                return Vec::new();
            }
            (Condition::Contains(_, count), _) if *count == Count::default() => {}
            (Condition::Contains(item, count), Set::Array(arrays)) => {
                self.narrow(
                    id,
                    "a form cannot count matching items",
                    "every item must match",
                );
                arrays.count.restrict(*count);
                arrays.restrict_from(0, Literal::Is(*item));
            }
            _ => return self.lose(id),
        }
        vec![case]
    }

    /// The parts of a case whose values fail a node. They may overlap.
    fn subtract(&mut self, mut case: Case, id: NodeId, at: NodeId) -> Vec<Case> {
        if !self.spend(1) {
            return Vec::new();
        }
        if let Set::Value(value) = &case.set {
            return match self.holds(id, value) {
                Some(true) => Vec::new(),
                Some(false) => vec![case],
                None => self.lose(at),
            };
        }
        if self.is_disjoint(&case, id) {
            return vec![case];
        }
        let failing = |&id: &NodeId| Pending {
            literal: Literal::Not(id),
            at,
        };
        let mut pieces = Vec::new();
        match &self.source[id].condition {
            Condition::All(parts) => {
                for &part in parts {
                    self.spend(case.weight());
                    pieces.append(&mut self.subtract(case.clone(), part, at));
                }
                return pieces;
            }
            Condition::Any(branches) => {
                case.pending.extend(branches.iter().map(failing));
                return vec![case];
            }
            // A value fails `oneOf` by matching no branch, or two.
            Condition::One(branches) => {
                for (position, &first) in branches.iter().enumerate() {
                    let matching = self.intersect(case.clone(), first);
                    for &second in &branches[position + 1..] {
                        if !self.spend(case.weight() * matching.len().max(1)) {
                            return Vec::new();
                        }
                        pieces.append(&mut self.intersect_all(matching.clone(), second));
                    }
                }
                case.pending.extend(branches.iter().map(failing));
                pieces.insert(0, case);
            }
            Condition::Not(inner) => pieces = self.intersect(case, *inner),
            Condition::Unevaluated { inner, .. } => {
                self.lose(at);
                return self.subtract(case, *inner, at);
            }
            _ => {
                let sets = self.failing_sets(&case, id, at);
                self.spend(case.weight() * sets.len());
                let piece = |set| Case {
                    set,
                    pending: case.pending.clone(),
                    ..case
                };
                pieces.extend(sets.into_iter().map(piece));
            }
        }
        pieces.retain(|piece| !self.is_empty(piece));
        pieces
    }

    /// The parts of a case that fail one keyword, given that some of it may pass.
    fn failing_sets(&mut self, case: &Case, id: NodeId, at: NodeId) -> Vec<Set> {
        let sets = match (&self.source[id].condition, &case.set) {
            (Condition::Types(types), set) if set.is_within(types) => Some(Vec::new()),
            (Condition::Types(_), set) if set.json_type() == Type::Number => None,
            (condition, Set::Number(numbers)) => failing_numbers(numbers, condition),
            (Condition::Length(len), Set::Text(texts)) => Some(outside(*len, |len| {
                let mut texts = texts.clone();
                texts.len.restrict(len);
                Set::Text(texts)
            })),
            (Condition::Pattern(_) | Condition::Format(..), Set::Text(texts)) => {
                let mut own = texts.patterns.iter().chain(&texts.formats);
                own.any(|&it| !self.overlap(it, id).first_only)
                    .then(Vec::new)
            }
            (Condition::Values(..) | Condition::Unsayable { .. }, Set::Text(_)) => None,
            (condition, Set::Array(arrays)) => self.failing_arrays(arrays, condition, at),
            (condition, Set::Object(objects)) => self.failing_objects(objects, condition, at),
            _ => Some(Vec::new()),
        };
        sets.unwrap_or_else(|| {
            self.lose(at);
            Vec::new()
        })
    }

    fn failing_arrays(
        &mut self,
        arrays: &Arrays,
        condition: &Condition,
        at: NodeId,
    ) -> Option<Vec<Set>> {
        let with = |count, rule: Option<ItemRule>| {
            let mut arrays = arrays.clone();
            arrays.count.restrict(count);
            arrays.rules.extend(rule);
            Set::Array(arrays)
        };
        let anything = Literal::Is(NodeId::ANYTHING);
        let rule = |from: usize, last: Option<Literal>, rest| {
            let prefix = std::iter::repeat_n(anything, from).chain(last).collect();
            Some(ItemRule { prefix, rest })
        };
        match condition {
            Condition::ItemCount(count) => Some(outside(*count, |it| with(it, None))),
            Condition::Items { prefix, rest } => {
                let mut sets = Vec::new();
                for (position, &item) in prefix.iter().chain([rest]).enumerate() {
                    let (present, fails) =
                        (Count::at_least(position as u64 + 1), Literal::Not(item));
                    self.spend(position / 4).then_some(())?;
                    if position < prefix.len() {
                        if self.can_fail(arrays.item(position), item, at) {
                            sets.push(with(present, rule(position, Some(fails), anything)));
                        }
                    } else if self.source.is_nothing(item) {
                        sets.push(with(present, None));
                    } else {
                        // "Some item fails" is narrowed to "there are items, and all fail".
                        let mut later = position..=position.max(arrays.prefix_len());
                        if later.any(|i| self.can_fail(arrays.item(i), item, at)) {
                            self.lose(at);
                            sets.push(with(present, rule(position, None, fails)));
                        }
                    }
                }
                Some(sets)
            }
            Condition::Contains(item, count) if count.min > 0 => {
                if *count != Count::at_least(1) {
                    self.lose(at);
                }
                Some(vec![with(
                    Count::default(),
                    rule(0, None, Literal::Not(*item)),
                )])
            }
            Condition::Contains(..) => None,
            Condition::Unique => arrays.unique.map(|_| Vec::new()),
            _ => Some(Vec::new()),
        }
    }

    fn failing_objects(
        &mut self,
        objects: &Objects,
        condition: &Condition,
        at: NodeId,
    ) -> Option<Vec<Set>> {
        let with = |change: &dyn Fn(&mut Objects)| {
            let mut objects = objects.clone();
            change(&mut objects);
            Set::Object(objects)
        };
        let copy_cost = 1 + (objects.required.len() + objects.extra.len()) / 4;
        match condition {
            Condition::MemberCount(count) => Some(outside(*count, |count| {
                with(&|it| it.count.restrict(count))
            })),
            Condition::Required(names) => {
                self.spend(names.len() * copy_cost).then_some(())?;
                let absent = |name: &String| {
                    let entry = (Rc::from(name.as_str()), Literal::Is(NodeId::NOTHING));
                    with(&|it| it.extra.push(entry.clone()))
                };
                Some(names.iter().map(absent).collect())
            }
            Condition::Members(rule) => {
                let listed = || rule.order.iter().map(|it| Rc::from(it.as_str())).collect();
                let names = objects.closed.clone().unwrap_or_else(listed);
                let restricts_others = rule.others.is_some_and(|it| !self.source.is_anything(it));
                if objects.closed.is_none() && (restricts_others || !rule.patterns.is_empty()) {
                    self.lose(at);
                }
                let mut sets = Vec::new();
                for name in names.iter() {
                    for demand in self.demands(rule, name) {
                        let literals = self.member(objects, name);
                        if self.can_fail(literals, demand, at) && self.spend(4 * copy_cost) {
                            sets.push(with(&|it| {
                                it.require([&**name]);
                                it.extra.push((name.clone(), Literal::Not(demand)));
                            }));
                        }
                    }
                }
                Some(sets)
            }
            Condition::Names(_) => None,
            _ => Some(Vec::new()),
        }
    }

    /// Whether a member or an item that satisfies the literals is left able to fail a node.
    fn can_fail(&mut self, mut literals: Vec<Literal>, id: NodeId, at: NodeId) -> bool {
        literals.push(Literal::Not(id));
        let term = Term::new(self.source, &literals);
        let Some(solution) = self.look_ahead(|solver| solver.solve(&term)) else {
            return true;
        };
        if solution.cases.is_empty() && solution.lost_to.is_some() {
            self.lose(at);
        }
        !solution.cases.is_empty()
    }
}

fn outside(count: Count, set: impl Fn(Count) -> Set) -> Vec<Set> {
    count.complement().map(set).collect()
}

fn failing_numbers(numbers: &Numbers, condition: &Condition) -> Option<Vec<Set>> {
    let between = |min: Option<Floor>, max: Option<Floor>| {
        Set::Number(Numbers {
            min: numbers.min.max(min),
            max: numbers.max.max(max),
            ..*numbers
        })
    };
    match condition {
        Condition::Minimum(floor) => Some(vec![between(None, Some(floor.complement()))]),
        Condition::Maximum(floor) => Some(vec![between(Some(floor.complement()), None)]),
        Condition::MultipleOf { step, .. } => numbers
            .step
            .filter(|own| own % u128::from(*step) == 0)
            .map(|_| Vec::new()),
        Condition::Values(_, values) => {
            let above = |value| {
                Some(Floor {
                    value,
                    exclusive: true,
                })
            };
            let mut gaps = Vec::new();
            let mut min = None;
            for value in values {
                if let &Scalar::Number(number) = value {
                    gaps.push(between(min, above(number.negated())));
                    min = above(number);
                }
            }
            gaps.push(between(min, None));
            Some(gaps)
        }
        _ => Some(Vec::new()),
    }
}
