//! Finds the enum representation that says a union: tagged if it can be, and otherwise untagged.

use std::collections::{BTreeMap, BTreeSet};

use super::lower::{Hint, Lowering};
use super::names::{self, Names};
use super::{Body, Field, Tagging, Variant};
use gpt_schema::tighten::bounded::{BranchId, BranchKind, Leaf, Member};
use gpt_schema::tighten::scalar::Scalar;
use gpt_schema::tighten::source::NodeId;

impl<'a> Lowering<'a> {
    pub(super) fn union(&mut self, branches: &[BranchId], name: &str) -> Body {
        let (tagging, mut variants) = if let Some(tag) = self.common_tag(branches) {
            let variants = branches.iter().map(|&id| self.tagged_variant(id, tag));
            (Tagging::Internal(tag.to_owned()), variants.collect())
        } else if self.is_external(branches) {
            let variants = branches
                .iter()
                .map(|&id| self.external_variant(id, branches, name));
            (Tagging::External, variants.collect())
        } else {
            (Tagging::Untagged, self.untagged_variants(branches, name))
        };
        let mut names = Names::default();
        for variant in &mut variants {
            variant.name = names.variant(&variant.name);
        }
        Body::Enum(tagging, variants)
    }

    fn members(&self, id: BranchId) -> Option<&'a [Member]> {
        match &self.model[id].shape {
            BranchKind::Struct(members) => Some(members),
            _ => None,
        }
    }

    fn value(&self, id: BranchId) -> Option<&'a Scalar> {
        match &self.model[id].shape {
            BranchKind::Value(value) => Some(value),
            _ => None,
        }
    }

    /// The one string that a branch requires its member to be.
    fn tag_value(&self, id: BranchId, tag: &str) -> Option<&'a Scalar> {
        let member = self.members(id)?.iter().find(|it| *it.name == *tag)?;
        match self.model.sole_shape(member.slot)? {
            BranchKind::Value(value @ Scalar::Text(_))
                if member.required && !member.slot.nullable =>
            {
                Some(value)
            }
            _ => None,
        }
    }

    /// The member that tells all the branches apart.
    fn common_tag(&self, branches: &[BranchId]) -> Option<&'a str> {
        let mut names = self.members(*branches.first()?)?.iter().map(|it| &*it.name);
        names.find(|tag| {
            let mut seen = BTreeSet::new();
            branches
                .iter()
                .all(|&id| self.tag_value(id, tag).is_some_and(|it| seen.insert(it)))
        })
    }

    fn tagged_variant(&mut self, id: BranchId, tag: &str) -> Variant {
        let value = self.tag_value(id, tag).cloned();
        let name = value.as_ref().map(names::from_value).unwrap_or_default();
        let members = self.members(id).unwrap_or_default();
        Variant {
            fields: self.fields(members.iter().filter(|it| *it.name != *tag), &name),
            doc: self.source[self.model[id].origin].description.clone(),
            name,
            value,
        }
    }

    /// Whether the branches are all values, or else strings and objects of one member, all named apart.
    fn is_external(&self, branches: &[BranchId]) -> bool {
        let mut seen = BTreeSet::new();
        branches.iter().all(|&id| self.value(id).is_some())
            || branches
                .iter()
                .all(|&id| match (self.value(id), self.members(id)) {
                    (Some(Scalar::Text(name)), _) => seen.insert(name.as_str()),
                    (_, Some([only])) => only.required && seen.insert(&only.name),
                    _ => false,
                })
    }

    fn external_variant(&mut self, id: BranchId, all: &[BranchId], parent: &str) -> Variant {
        // The values of one `enum` have one origin, whose description is about none of them.
        let origin = self.model[id].origin;
        let mut alike = all.iter().filter(|&&it| self.model[it].origin == origin);
        let is_alone = all.len() > 1 && alike.nth(1).is_none();
        let mut doc = self.source[origin].description.clone().filter(|_| is_alone);
        let (value, fields) = match self.members(id) {
            Some([member]) => {
                let (ty, own) = self.member(member, parent);
                doc = doc.or(own);
                (
                    Some(Scalar::Text(member.name.to_string())),
                    vec![Field::unnamed(ty)],
                )
            }
            _ => (self.value(id).cloned(), Vec::new()),
        };
        let name = value.as_ref().map(names::from_value).unwrap_or_default();
        Variant {
            name,
            value,
            doc,
            fields,
        }
    }

    fn untagged_variants(&mut self, branches: &[BranchId], parent: &str) -> Vec<Variant> {
        let mut uses = BTreeMap::new();
        for member in branches.iter().filter_map(|&id| self.members(id)).flatten() {
            *uses.entry(&*member.name).or_insert(0) += usize::from(member.required);
        }
        let groups = self.groups(branches);
        let origin = |group: &[BranchId]| {
            let first = self.model[group[0]].origin;
            group
                .iter()
                .all(|&id| self.model[id].origin == first)
                .then_some(first)
        };
        let mut sharers = BTreeMap::new();
        for group in &groups {
            *sharers.entry(origin(group)).or_insert(0) += 1;
        }
        // A subschema that gave several variants, as a `type` array does, names none of them.
        let subjects: Vec<_> = (groups.iter().map(|group| origin(group)))
            .map(|it| it.filter(|_| sharers[&it] == 1).unwrap_or(NodeId::ANYTHING))
            .collect();

        let variant = |(group, subject): (&Vec<BranchId>, NodeId)| {
            let node = &self.source[subject];
            let defined = node
                .name
                .as_deref()
                .and_then(|it| names::from_definition(it).into_iter().next());
            let titled = || node.title.as_deref().and_then(names::from_title);
            let name = defined
                .or_else(titled)
                .unwrap_or_else(|| self.describe(group, &uses));
            let hint = match self.model[group[0]].shape {
                BranchKind::List { .. } | BranchKind::Map { .. } => {
                    Hint::new(parent.to_owned(), "")
                }
                _ => Hint::new(format!("{parent}{name}"), ""),
            };
            let fields = vec![Field::unnamed(self.ty(subject, group, &hint, 0))];
            Variant {
                name,
                value: None,
                doc: None,
                fields,
            }
        };
        groups.iter().zip(subjects).map(variant).collect()
    }

    /// The branches that share a variant. The first match wins, so the more specific go first.
    fn groups(&self, branches: &[BranchId]) -> Vec<Vec<BranchId>> {
        let (values, rest): (Vec<_>, Vec<_>) =
            branches.iter().partition(|&&id| self.value(id).is_some());
        let is_bool = |&id: &BranchId| matches!(self.value(id), Some(Scalar::Bool(_)));
        let (bools, values): (Vec<_>, Vec<_>) = values.into_iter().partition(is_bool);
        let (structs, mut rest): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|&id| self.members(id).is_some());
        rest.sort_by_key(|&id| {
            !matches!(self.model[id].shape, BranchKind::Leaf(Leaf::Integer { .. }))
        });

        let mut groups = vec![bools, values];
        groups.extend(rest.into_iter().map(|id| vec![id]));
        if self.common_tag(&structs).is_some() || self.is_external(&structs) {
            groups.push(structs);
        } else {
            groups.extend(structs.into_iter().map(|id| vec![id]));
        }
        groups.retain(|group| !group.is_empty());
        groups
    }

    /// Names a variant for what it holds; a struct for the required member that fewest others have.
    fn describe(&self, group: &[BranchId], uses: &BTreeMap<&str, usize>) -> String {
        let name = match &self.model[group[0]].shape {
            BranchKind::Value(Scalar::Bool(_)) => "Boolean",
            BranchKind::Value(_) => "Known",
            BranchKind::Leaf(Leaf::Integer { .. }) => "Integer",
            BranchKind::Leaf(Leaf::Float { .. }) => "Number",
            BranchKind::Leaf(Leaf::Text { format, .. }) => {
                let name = format.and_then(|it| names::camel(it.name()));
                return name.unwrap_or_else(|| "String".to_owned());
            }
            BranchKind::List { size, .. } if size.max == 0 => "Empty",
            BranchKind::List { .. } => "List",
            BranchKind::Tuple(_) => "Tuple",
            BranchKind::Map { .. } => "Map",
            BranchKind::FreeForm => "Any",
            BranchKind::Struct(members) => {
                let required = members.iter().filter(|it| it.required);
                let telling = required.min_by_key(|it| uses.get(&*it.name));
                let is_one_of_several = group.len() == 1 && uses.len() > members.len().min(1);
                let name = telling
                    .filter(|_| is_one_of_several)
                    .and_then(|it| names::camel(&it.name));
                return name.unwrap_or_else(|| "Object".to_owned());
            }
        };
        name.to_owned()
    }
}
