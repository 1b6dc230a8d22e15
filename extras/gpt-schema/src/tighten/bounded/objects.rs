//! Turns objects into structs, if they list members, and otherwise into maps.

use std::collections::BTreeSet;

use super::{BranchKind, Builder, Member, written};
use crate::tighten::scalar::{Count, Scalar};
use crate::tighten::solve::{Literal, Objects, Set, Term};
use crate::tighten::source::{Members, NodeId};

/// Among how many optional members a choice is spelled out, as one struct for each.
const MAX_CHOICES: usize = 16;

impl Builder<'_, '_> {
    pub(super) fn objects(&mut self, mut objects: Objects, at: NodeId) -> Vec<BranchKind> {
        self.solver.close(&mut objects, at);
        if objects.closed.is_some() {
            let members = self.members(&objects, at);
            return members.map_or_else(Vec::new, |it| self.structs(it, objects.count, at));
        }
        if !objects.extra.is_empty() {
            let fault = "a map cannot treat one name apart from the others";
            self.solver.narrow(at, fault, "it must be empty");
            objects.count.restrict(Count::at_most(0));
        }
        let maps = match objects.count.max {
            Some(0) => Vec::new(),
            _ => self.maps(&objects, at),
        };
        match maps.is_empty() {
            true => self.structs(Vec::new(), objects.count, at),
            false => maps,
        }
    }

    /// The members that may be present, unless one that must be cannot.
    fn members(&mut self, objects: &Objects, at: NodeId) -> Option<Vec<Member>> {
        let required: BTreeSet<_> = objects.required.iter().collect();
        let mut members = Vec::new();
        for name in objects.listed().iter() {
            let required = required.contains(name);
            let literals = self.solver.member(objects, name);
            if self.solver.is_void(&literals) || !self.is_well_named(objects, name) {
                (!required).then_some(())?;
                continue;
            }
            members.push(Member {
                name: name.clone(),
                slot: self.slot(&literals, at),
                required,
                described_by: written(&literals).find_map(|id| self.own_description(id)),
            });
        }
        Some(members)
    }

    fn is_well_named(&mut self, objects: &Objects, name: &str) -> bool {
        objects.names.iter().all(|&names| {
            let verdict = self.solver.holds(names, &Scalar::Text(name.to_owned()));
            if verdict.is_none() {
                let fault = format!("validators differ on the name {name:?}");
                self.solver.narrow(names, &fault, "that field is left out");
            }
            verdict == Some(true)
        })
    }

    /// The description of a definition belongs to its type, not to the members that refer to it.
    fn own_description(&self, id: NodeId) -> Option<NodeId> {
        let node = &self.solver.source[id];
        (node.description.is_some() && node.name.is_none()).then_some(id)
    }

    /// Structs that keep the number of members within `count` by which members they have.
    fn structs(&mut self, members: Vec<Member>, count: Count, at: NodeId) -> Vec<BranchKind> {
        let optional: Vec<_> = (0..members.len())
            .filter(|&i| !members[i].required)
            .collect();
        let fixed = (members.len() - optional.len()) as u64;
        if count.is_empty()
            || count.min > members.len() as u64
            || count.max.is_some_and(|it| it < fixed)
        {
            return Vec::new();
        }
        let needed = count.min.saturating_sub(fixed) as usize;
        let room = count
            .max
            .map_or(u64::MAX, |max| max - fixed)
            .min(optional.len() as u64) as usize;
        let variant = |kept: &[usize], promoted: &[usize]| {
            let members = members.iter().enumerate();
            let members = members.filter(|(i, it)| it.required || kept.binary_search(i).is_ok());
            let member = |(i, member): (usize, &Member)| Member {
                required: member.required || promoted.binary_search(&i).is_ok(),
                ..member.clone()
            };
            BranchKind::Struct(members.map(member).collect())
        };

        let all_fit = room == optional.len();
        if room == 0 || (all_fit && (needed == 0 || needed == room)) {
            return vec![variant(&optional[..room], &optional[..needed])];
        }
        let choices = optional.chunks(1);
        if room == 1 && self.solver.spend(optional.len() * members.len()) {
            let none = (needed == 0).then(|| variant(&[], &[]));
            return choices.map(|one| variant(one, one)).chain(none).collect();
        }
        if all_fit && needed == 1 && optional.len() <= MAX_CHOICES {
            return choices.map(|one| variant(&optional, one)).collect();
        }
        let remedy =
            format!("of the optional fields the first {room} are kept, {needed} as required");
        self.solver
            .narrow(at, "a struct cannot count its fields", remedy);
        vec![variant(&optional[..room], &optional[..needed])]
    }

    /// One map for each pattern of names, or one for all names.
    fn maps(&mut self, objects: &Objects, at: NodeId) -> Vec<BranchKind> {
        let patterns = || objects.rules.iter().flat_map(|rule| &rule.patterns);
        if patterns().next().is_none() {
            return Vec::from_iter(self.map(objects, None, at));
        }
        let source = self.solver.source;
        let shuts_out = |others| source.is_nothing(others);
        let is_exact = patterns().count() == 1
            && objects
                .rules
                .iter()
                .any(|it| it.others.is_some_and(shuts_out));
        if !is_exact {
            let remedy = "all names must match the same one of the patterns";
            self.solver.narrow(
                at,
                "a map has one kind of name and one kind of value",
                remedy,
            );
        }
        patterns()
            .filter_map(|&(key, _)| self.map(objects, Some(key), at))
            .collect()
    }

    fn map(
        &mut self,
        objects: &Objects,
        pattern: Option<NodeId>,
        at: NodeId,
    ) -> Option<BranchKind> {
        let mut value = Vec::new();
        for rule in &objects.rules {
            value.extend(
                self.demands_on_all(rule, pattern)
                    .into_iter()
                    .map(Literal::Is),
            );
        }
        let names = objects
            .names
            .iter()
            .copied()
            .chain(pattern)
            .chain([NodeId::STRING]);
        let key: Vec<_> = names.map(Literal::Is).collect();
        if self.solver.is_void(&value) || self.solver.is_void(&key) {
            return None;
        }

        let solution = self.solver.solve(&Term::new(self.solver.source, &key));
        let mut count = objects.count;
        let key = match solution.cases.as_slice() {
            cases if cases.iter().all(|case| matches!(case.set, Set::Value(_))) => {
                count.restrict(Count::at_most(cases.len() as u64));
                self.slot(&key, at)
            }
            [only] if let Set::Text(texts) = &only.set => {
                // The note on a missing length belongs to the map, unless the names have a schema.
                let (bound, at) = match objects.names.first() {
                    Some(&names) => ("\"maxLength\"", names),
                    None => ("\"propertyNames\" with a \"maxLength\" for the keys", at),
                };
                self.solver.spend(16);
                let leaf = self.text(texts, bound, at);
                self.unnamed_slot(leaf, at)
            }
            _ => {
                let reason = "names must be one kind of string, or an \"enum\" of strings";
                self.solver
                    .refuse(objects.names.first().copied().unwrap_or(at), reason);
                return None;
            }
        };
        Some(BranchKind::Map {
            key,
            size: self.size(count, self.limits.max_items, "\"maxProperties\"", at)?,
            value: self.slot(&value, at),
        })
    }

    /// All that a rule may ask of a member whose name matches the pattern.
    fn demands_on_all(&mut self, rule: &Members, pattern: Option<NodeId>) -> Vec<NodeId> {
        let mut demands = Vec::new();
        let mut is_covered = false;
        for &(key, value) in &rule.patterns {
            let overlap = pattern.map(|pattern| self.solver.overlap(pattern, key));
            demands.extend(overlap.is_none_or(|it| it.both).then_some(value));
            is_covered |= overlap.is_some_and(|it| !it.first_only);
        }
        demands.extend(rule.others.filter(|_| !is_covered));
        demands
    }
}
