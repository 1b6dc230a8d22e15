//! Inspects structs and maps, and picks among those of a union.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::rc::Rc;

use gpt_runtime::Rule;

use super::array::{check_too_few, too_many};
use super::{Findings, Inspector, Mend, Mode, Note, Reading};
use crate::ChangeKind;
use crate::json::{Entry, Json, Value};
use crate::problem::Problem;
use gpt_form::Id;
use gpt_form::plan::{Entries, Folded, Members, Names};

/// How well an object's names and tags suit a shape, whatever its other values are.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    /// Whether it has a tag of the shape's, and no wrong one.
    tagged: bool,
    /// How many of its names the shape knows.
    known: usize,
}

impl Inspector<'_> {
    pub(super) fn object(&mut self, json: &Json, union: Id, out: &mut Findings) -> Json {
        let shapes = &self.plan.slot(union).objects;
        if let [only] = shapes[..] {
            return self.entries(json, only, None, out);
        }
        let rated = Vec::from_iter(shapes.iter().map(|&shape| (shape, self.rate(json, shape))));
        let any_tagged = rated.iter().any(|(_, (likeness, _))| likeness.tagged);
        let mut readings = self.trying(|this| {
            let possible = rated
                .iter()
                .filter(|(_, (_, mistagged))| !(any_tagged && *mistagged));
            Vec::from_iter(possible.map(|&(shape, (likeness, _))| {
                (
                    likeness,
                    Reading::of(|out| this.entries(json, shape, Some(union), out)),
                )
            }))
        });
        readings.sort_by_key(|(likeness, Reading { found, .. })| {
            let drops = found
                .mends
                .iter()
                .any(|mend| mend.kind == ChangeKind::Dropped);
            let fits = found.faults == 0 && !drops;
            (
                !found.is_clean(),
                !fits,
                Reverse(*likeness),
                found.faults,
                found.mends.len(),
            )
        });
        let (likeness, best) = &readings[0];
        if best.found.is_clean() {
            return out.adopt(best);
        }
        let alike = readings
            .iter()
            .filter(|(other, _)| other == likeness)
            .count();
        let is_tag =
            |note: &&Note| matches!(note.problem, Problem::Tag { union: it, .. } if it == union);
        let is_single = |&shape: &usize| {
            let shape = &self.plan.containers[shape];
            shape.members().is_some() && (shape.min, shape.max) == (1, 1)
        };
        let several = json.entries().is_some_and(|entries| entries.len() > 1);
        let no_variant = alike > 1 && json.last().is_some() && (likeness.known == 0 || several);
        // With nothing to go by, the faults of any one branch would mislead.
        match best.found.notes.iter().find(is_tag) {
            Some(note) if alike > 1 => out.fault_of(note.place, note.offset, note.problem.clone()),
            None if no_variant && shapes.iter().all(is_single) => {
                out.fault(json.at, Problem::OneMember(union));
            }
            _ => {
                let known = likeness.known;
                let rivals = readings
                    .into_iter()
                    .filter(|(other, _)| other.known >= known);
                return Reading::choose(&Vec::from_iter(rivals.map(|it| it.1)), json, out);
            }
        }
        json.clone()
    }

    /// How like `shape` an object is, and whether it has a wrong tag.
    fn rate(&mut self, json: &Json, shape: usize) -> (Likeness, bool) {
        let (plan, entries) = (self.plan, json.entries().unwrap_or_default());
        let (mut known, mut tagged, mut mistagged) = (0, false, false);
        for Entry { name, value, .. } in entries {
            match &plan.containers[shape].entries {
                Entries::Members(members) => {
                    let Some(index) = members.names.loosely(name) else {
                        continue;
                    };
                    known += 1;
                    if members.tags.contains(&index) {
                        let tag = &plan.slot(members.fields[index].value).words;
                        let right = value.as_str().is_some_and(|it| tag.loosely(it).is_some());
                        (tagged, mistagged) = (tagged | right, mistagged | !right);
                    }
                }
                Entries::Pairs { key, .. } => {
                    let listed = plan.slot(*key).words.loosely(name).is_some();
                    known += usize::from(listed || self.judge_text(name, *key).is_none());
                }
                _ => {}
            }
        }
        let tagged = tagged && !mistagged;
        (Likeness { tagged, known }, mistagged)
    }

    /// Reads an object as one shape, which may be among those of a `union`.
    fn entries(
        &mut self,
        json: &Json,
        shape: usize,
        union: Option<Id>,
        out: &mut Findings,
    ) -> Json {
        let entries = match &self.plan.containers[shape].entries {
            Entries::Members(members) => self.members(json, (shape, members), union, out),
            &Entries::Pairs { key, value } => self.pairs(json, shape, [key, value], out),
            _ => unreachable!("an object's shape has names"),
        };
        json.with(Value::Object(entries.into()))
    }

    fn members(
        &mut self,
        json: &Json,
        (shape, members): (usize, &Members),
        union: Option<Id>,
        out: &mut Findings,
    ) -> Vec<Entry> {
        let (entries, names) = (json.entries().unwrap_or_default(), &members.names);
        let mut written = vec![false; members.fields.len()];
        for index in entries
            .iter()
            .filter_map(|it| names.find(it.name.as_bytes()))
        {
            written[index] = true;
        }
        // An object with no name that is known is not this one with members to spare.
        let drops = self.mode == Mode::Drop
            && (members.fields.is_empty()
                || entries.iter().any(|it| names.loosely(&it.name).is_some()));
        let (mut read, mut seen) = (Vec::new(), HashSet::new());
        for entry @ Entry { at, name, value } in entries {
            let repeated = !seen.insert(name);
            let index = match (
                names.find(name.as_bytes()),
                self.mends().then(|| names.fold(name)),
            ) {
                _ if repeated => Err(Problem::Rule(Rule::RepeatedName)),
                (Some(index), _) => Ok(index),
                (_, Some(Folded::One(index))) if written[index] => {
                    Err(Problem::Rule(Rule::RepeatedName))
                }
                (_, Some(Folded::One(index))) => {
                    written[index] = true;
                    out.mend(*at, ChangeKind::Respelled);
                    Ok(index)
                }
                (_, Some(Folded::None)) if drops && !may_be_meant(entry, names, &written) => {
                    out.mend(*at, ChangeKind::Dropped);
                    continue;
                }
                _ => Err(Problem::UnknownMember {
                    shapes: vec![shape],
                    written: Some(name.clone()),
                }),
            };
            let Ok(index) = index.map_err(|problem| out.fault(*at, problem)) else {
                continue;
            };
            let (field, name) = (&members.fields[index], Rc::from(names.get(index)));
            if self.mends()
                && value.value == Value::Null
                && !field.required
                && !self.plan.slot(field.value).null
            {
                out.mend(*at, ChangeKind::NullRemoved);
                continue;
            }
            let value = match union.filter(|_| members.tags.contains(&index)) {
                Some(union) => self.tag(value, field.value, (union, &name), out),
                None => self.value(value, field.value, out),
            };
            read.push(Entry {
                at: *at,
                name,
                value,
            });
        }
        let Some(at) = json.last() else { return read };
        for (member, field) in members.fields.iter().enumerate() {
            let name = || Rc::from(names.get(member));
            match union {
                _ if written[member] || !field.required => {}
                _ if self.mends() && self.plan.slot(field.value).null => {
                    let (kind, added) = (ChangeKind::NullAdded, Some(name()));
                    out.mends.push(Mend {
                        offset: json.at,
                        kind,
                        added,
                    });
                    let value = json
                        .left_out(&self.plan.form, field.value)
                        .unwrap_or(json.with(Value::Null));
                    read.push(Entry {
                        at,
                        name: name(),
                        value,
                    });
                    self.values += 1;
                }
                Some(union) if members.tags.contains(&member) => {
                    out.fault_of(
                        json.at,
                        at,
                        Problem::Tag {
                            union,
                            name: name(),
                            written: None,
                        },
                    );
                }
                _ => out.fault_of(json.at, at, Problem::Missing { shape, member }),
            }
        }
        read
    }

    /// Reads a tag. If it is wrong, the fault lists the tags of the whole union.
    fn tag(
        &mut self,
        json: &Json,
        id: Id,
        (union, name): (Id, &Rc<str>),
        out: &mut Findings,
    ) -> Json {
        let reading = Reading::of(|out| self.value(json, id, out));
        if reading.found.faults == 0 {
            return out.adopt(&reading);
        }
        let (name, written) = (name.clone(), Some(json.as_str().map(Rc::from)));
        out.fault(
            json.at,
            Problem::Tag {
                union,
                name,
                written,
            },
        );
        json.clone()
    }

    fn pairs(
        &mut self,
        json: &Json,
        shape: usize,
        [key, id]: [Id; 2],
        out: &mut Findings,
    ) -> Vec<Entry> {
        let (shape, entries) = (
            &self.plan.containers[shape],
            json.entries().unwrap_or_default(),
        );
        let (mut read, mut seen) = (Vec::new(), HashSet::new());
        for (index, Entry { at, name, value }) in entries.iter().enumerate() {
            if index == shape.max {
                out.fault_of(json.at, *at, too_many(shape, json, entries.len()));
                break;
            }
            let mut name = name.clone();
            if let Some(problem) = self.judge_text(&name, key) {
                match self
                    .respelled(&name, self.plan.slot(key))
                    .filter(|_| self.mends())
                {
                    Some(word) => {
                        name = word;
                        out.mend(*at, ChangeKind::Respelled);
                    }
                    None => out.fault(*at, problem),
                }
            }
            if !seen.insert(name.clone()) {
                out.fault(*at, Problem::Rule(Rule::RepeatedName));
            }
            let value = self.value(value, id, out);
            read.push(Entry {
                at: *at,
                name,
                value,
            });
        }
        check_too_few(shape, json, entries.len(), out);
        read
    }
}

/// Whether dropping an unknown member could lose what was meant for one that is not `written`: it is
/// nearly that one's name, or it holds a member of that name.
fn may_be_meant(unknown: &Entry, names: &Names, written: &[bool]) -> bool {
    let is_absent = |name: &str| names.loosely(name).is_some_and(|index| !written[index]);
    let absent = Vec::from_iter(names.iter().zip(written).filter(|it| !it.1).map(|it| it.0));
    let is_slip = |name: &&str| name.len() > 3 && strsim::osa_distance(name, &unknown.name) == 1;
    let within = unknown.value.entries().unwrap_or_default();
    unknown.name.len() < 100 && absent.iter().any(is_slip)
        || within.iter().any(|it| is_absent(&it.name))
}
