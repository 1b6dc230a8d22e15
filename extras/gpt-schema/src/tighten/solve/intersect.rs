//! The exact phase: cuts a case down to the values that satisfy a condition.

use std::rc::Rc;

use super::case::{Case, ItemRule, Literal, Pending, Set};
use super::{Solver, Term};
use crate::tighten::scalar::{Number, Scalar};
use crate::tighten::source::{Condition, Members, NodeId, Type};

impl Solver<'_> {
    /// Cases that hold every value of the term, and no other once their pending literals are met.
    pub(super) fn cover(&mut self, term: &Term) -> Vec<Case> {
        let mut cases = Case::everything(term.subject());
        self.spend(cases.len());
        for &literal in term.literals() {
            match literal {
                Literal::Is(id) => cases = self.intersect_all(cases, id),
                Literal::Not(id) if term.literals().contains(&Literal::Is(id)) => {
                    return Vec::new();
                }
                Literal::Not(at) => {
                    for case in &mut cases {
                        case.pending.push(Pending { literal, at });
                    }
                }
            }
        }
        cases.retain(|case| !self.is_empty(case));
        cases
    }

    pub(super) fn intersect_all(&mut self, cases: Vec<Case>, id: NodeId) -> Vec<Case> {
        let mut kept = Vec::new();
        for case in cases {
            kept.append(&mut self.intersect(case, id));
        }
        kept
    }

    pub(super) fn intersect(&mut self, mut case: Case, id: NodeId) -> Vec<Case> {
        if !self.spend(1) {
            return Vec::new();
        }
        let later = |literal| Pending { literal, at: id };
        match (&self.source[id].condition, &mut case.set) {
            (Condition::All(parts), _) => {
                let mut cases = vec![case];
                for &part in parts {
                    cases = self.intersect_all(cases, part);
                    if cases.is_empty() {
                        break;
                    }
                }
                return cases;
            }
            (Condition::Any(branches), _) => return self.any_of(case, branches),
            (Condition::One(branches), _) => return self.one_of(case, branches, id),
            (Condition::Not(inner), _) => case.pending.push(later(Literal::Not(*inner))),
            (
                Condition::Unevaluated {
                    inner,
                    members,
                    items,
                },
                _,
            ) => {
                return self.unevaluated(case, id, *inner, *members, *items);
            }

            (Condition::Types(types), set) => {
                case.typed = true;
                match set {
                    set if set.is_within(types) => {}
                    Set::Number(numbers) if types.contains(&Type::Integer) => {
                        numbers.restrict_to_multiples(1);
                    }
                    _ => return Vec::new(),
                }
            }
            (Condition::Values(values, _), Set::Number(_) | Set::Text(_)) => {
                return values
                    .iter()
                    .filter_map(|it| self.single(&case, it))
                    .collect();
            }
            (Condition::Values(..), Set::Array(_) | Set::Object(_)) => return Vec::new(),
            (condition, Set::Value(value)) => {
                case.typed |= matches!(condition, Condition::Values(..));
                match self.holds(id, value) {
                    Some(true) => {}
                    Some(false) => return Vec::new(),
                    None => case.pending.push(later(Literal::Is(id))),
                }
            }

            (Condition::Minimum(floor), Set::Number(it)) => it.min = it.min.max(Some(*floor)),
            (Condition::Maximum(floor), Set::Number(it)) => it.max = it.max.max(Some(*floor)),
            (Condition::MultipleOf { step, fraction }, Set::Number(numbers)) => {
                match fraction.is_none() {
                    true => numbers.restrict_to_multiples(*step),
                    false => case.pending.push(later(Literal::Is(id))),
                }
            }

            (Condition::Length(len), Set::Text(texts)) => texts.len.restrict(*len),
            (Condition::Pattern(_), Set::Text(texts)) => texts.patterns.push(id),
            (Condition::Format(..), Set::Text(texts)) => texts.formats.push(id),
            (Condition::Unsayable { .. }, Set::Text(_)) => {
                case.pending.push(later(Literal::Is(id)))
            }

            (Condition::ItemCount(count), Set::Array(arrays)) => arrays.count.restrict(*count),
            (Condition::Items { prefix, rest }, Set::Array(arrays)) => {
                self.spend(prefix.len() / 4);
                arrays.rules.push(ItemRule {
                    prefix: prefix.iter().copied().map(Literal::Is).collect(),
                    rest: Literal::Is(*rest),
                });
            }
            (Condition::Unique, Set::Array(arrays)) => arrays.unique = Some(id),
            (Condition::Contains(..), Set::Array(_)) => {
                case.forks += 1;
                case.pending.push(later(Literal::Is(id)));
            }

            (Condition::MemberCount(count), Set::Object(objects)) => objects.count.restrict(*count),
            (Condition::Members(members), Set::Object(it)) => it.rules.push(members.clone()),
            (Condition::Required(names), Set::Object(objects)) => {
                self.spend(names.len() + objects.required.len());
                objects.require(names.iter().map(String::as_str));
            }
            (Condition::Names(names), Set::Object(objects)) => objects.names.push(*names),

            // A keyword says nothing of values of another type.
            _ => {}
        }
        vec![case]
    }

    /// The case of one scalar, if `case` may hold it.
    pub(super) fn single(&mut self, case: &Case, value: &Scalar) -> Option<Case> {
        self.spend(case.weight()).then_some(())?;
        let mut pending = case.pending.clone();
        match (&case.set, value) {
            (Set::Number(numbers), &Scalar::Number(number)) => {
                let is_multiple = |step| match number {
                    Number::Integer(integer) => integer.unsigned_abs() % step == 0,
                    Number::Float(float) => float % step as f64 == 0.0,
                };
                (numbers.bounds_admit(number) && numbers.step.is_none_or(is_multiple))
                    .then_some(())?;
                let literal = |at| Pending {
                    literal: Literal::Is(at),
                    at,
                };
                pending.extend(numbers.fraction.map(literal));
            }
            (Set::Text(texts), Scalar::Text(text)) if texts.len.admits(text.chars().count()) => {
                for &at in texts.patterns.iter().chain(&texts.formats) {
                    let literal = Literal::Is(at);
                    match self.holds(at, value) {
                        Some(holds) => holds.then_some(())?,
                        None => pending.push(Pending { literal, at }),
                    }
                }
            }
            _ => return None,
        }
        Some(Case {
            set: Set::Value(value.clone()),
            pending,
            typed: true,
            ..*case
        })
    }

    fn branch(&mut self, case: &Case, branch: NodeId) -> Vec<Case> {
        if !self.spend(case.weight()) {
            return Vec::new();
        }
        let mut case = case.clone();
        if !matches!(case.set, Set::Value(_)) || self.source[case.origin].description.is_none() {
            case.origin = self.source.target(branch);
        }
        let mut cases = self.intersect(case, branch);
        cases.retain(|case| !self.is_empty(case));
        cases
    }

    fn any_of(&mut self, mut case: Case, branches: &[NodeId]) -> Vec<Case> {
        case.forks += 1;
        let mut union = Vec::new();
        for &branch in branches {
            let mut cases = self.branch(&case, branch);
            // A branch that takes in the whole case makes the others needless.
            if let [only] = cases.as_slice()
                && (&only.set, &only.pending) == (&case.set, &case.pending)
            {
                return cases;
            }
            union.append(&mut cases);
        }
        union
    }

    /// Each branch, less all the others.
    fn one_of(&mut self, case: Case, branches: &[NodeId], at: NodeId) -> Vec<Case> {
        let mut union = Vec::new();
        for (position, &branch) in branches.iter().enumerate() {
            for mut case in self.branch(&case, branch) {
                if !self.spend(branches.len() / 4) {
                    return Vec::new();
                }
                let others = branches[..position].iter().chain(&branches[position + 1..]);
                let literals = others.copied().map(Literal::Not);
                case.pending
                    .extend(literals.map(|literal| Pending { literal, at }));
                union.push(case);
            }
        }
        union
    }

    /// Counts as evaluated what the rules that `inner` adds to the case speak of. Another branch of
    /// an `anyOf` may have evaluated more, so after a fork this can be too strict.
    fn unevaluated(
        &mut self,
        before: Case,
        at: NodeId,
        inner: NodeId,
        members: Option<NodeId>,
        items: Option<NodeId>,
    ) -> Vec<Case> {
        let (forks, known) = match &before.set {
            Set::Array(arrays) => (before.forks, arrays.rules.len()),
            Set::Object(objects) => (before.forks, objects.rules.len()),
            _ => return self.intersect(before, inner),
        };
        let mut cases = self.intersect(before, inner);
        for case in &mut cases {
            match (&mut case.set, members, items) {
                (Set::Object(objects), Some(others), _) => {
                    let rules = &objects.rules[known..];
                    if rules.iter().any(|rule| rule.others.is_some()) {
                        continue;
                    }
                    self.spend(rules.iter().map(|it| it.order.len()).sum());
                    objects.rules.push(Rc::new(beyond(rules, others)));
                }
                (Set::Array(arrays), _, Some(rest)) => {
                    let rules = &arrays.rules[known..];
                    if rules
                        .iter()
                        .any(|it| it.rest != Literal::Is(NodeId::ANYTHING))
                    {
                        continue;
                    }
                    let evaluated = rules.iter().map(|it| it.prefix.len()).max().unwrap_or(0);
                    arrays.restrict_from(evaluated, Literal::Is(rest));
                }
                _ => continue,
            }
            if case.forks > forks {
                case.too_strict = Some(at);
            }
        }
        cases
    }
}

/// The rule that holds the members which none of `rules` speaks of to `others`.
fn beyond(rules: &[Rc<Members>], others: NodeId) -> Members {
    let mut members = Members {
        others: Some(others),
        ..Members::default()
    };
    for rule in rules {
        for name in &rule.order {
            members.insert(name, NodeId::ANYTHING);
        }
        let patterns = rule.patterns.iter().map(|it| (it.0, NodeId::ANYTHING));
        members.patterns.extend(patterns);
    }
    members
}
