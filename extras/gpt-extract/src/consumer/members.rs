//! Members that may have no value, and names that a consumer refuses.
//!
//! "No value" can be written as `null`, as absence, or as an empty list. A consumer has only so
//! much room for the first two. Where `null` means something else than absence, and absence cannot be
//! written, an object says that the member is left out.

use gpt_schema::consumer::{Reshape, takes_name};

use super::reshape::{Builder, Undo, Whole, described, free_name, required};
use gpt_form::{Count, Id, Kind, List, Literal, Member, Unique};

/// What a written member stands for.
#[derive(Clone)]
pub(super) struct Source {
    /// Its name in the type.
    pub name: String,
    /// How "no value" is written and what the type has for it, where the two differ.
    pub blank: Option<(Blank, Blank)>,
}

/// A way to have no value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Blank {
    Null,
    Absent,
    /// A value is the one item of a list.
    EmptyList,
    /// [`Form::left_out`](gpt_form::Form::left_out)
    LeftOut,
}

impl Builder<'_> {
    /// Adds a struct, whose members' values have been added.
    pub fn structure(
        &mut self,
        description: Option<String>,
        mut members: Vec<Member>,
        whole: Whole,
    ) -> Id {
        let mut sources = Vec::new();
        for index in 0..members.len() {
            let name = members[index].name.clone();
            if self.plan.has(Reshape::Name) && !takes_name(self.plan.consumer, &name) {
                let stem = name.replace(|c: char| !c.is_alphanumeric(), "_");
                members[index].name =
                    free_name(&stem, |new| members.iter().any(|it| it.name == new));
            }
            let blank = self.fit(&mut members[index], whole);
            sources.push(Source { name, blank });
        }
        let is_same = |(member, source): (&Member, &Source)| {
            member.name == source.name && source.blank.is_none() && !self.is_changed(member.value)
        };
        let undo = match whole == Whole::Object && members.iter().zip(&sources).all(is_same) {
            true => Undo::Nothing,
            false => Undo::Members(sources, whole),
        };
        self.add_undone(description, Kind::Struct(members), undo)
    }

    /// Fits a member into the room that is left, and gives its [`Source::blank`].
    fn fit(&mut self, member: &mut Member, whole: Whole) -> Option<(Blank, Blank)> {
        let (values, has_null) = self.without_null(member.value);
        // Null cannot be taken out of a definition or an enum.
        let keeps_null = values.is_empty() || values.iter().any(|&it| self.admits_null(it));
        let is_firm_union = values.len() > 1
            || has_null && !values.is_empty() && (keeps_null || whole == Whole::Unwrapped);
        self.built.firm_unions += usize::from(is_firm_union);
        let needs_no_room = is_firm_union || keeps_null;
        if !self.plan.has(Reshape::Members) || member.required && (needs_no_room || !has_null) {
            return None;
        }
        if !member.required && !member.is_nullish && self.admits_null(member.value) {
            return self.fit_three_ways(member, needs_no_room);
        }
        // Of a member that may be both absent and null, the type gets null.
        let meant = if has_null { Blank::Null } else { Blank::Absent };
        let written = match () {
            () if needs_no_room => Blank::Null,
            () => self.take_room(meant),
        };
        member.required = written != Blank::Absent;
        if written == meant {
            return None;
        }
        member.value = self.rewrite(member.value, values, written);
        Some((written, meant))
    }

    /// The same, for a member whose `null` is a value like any other.
    fn fit_three_ways(
        &mut self,
        member: &mut Member,
        needs_no_room: bool,
    ) -> Option<(Blank, Blank)> {
        let is_reference = matches!(self.kind(member.value), Kind::Ref { .. });
        let room = &mut self.room;
        let written = match () {
            () if room.optional > 0 && (needs_no_room || room.unions > 0) => {
                room.optional -= 1;
                room.unions -= usize::from(!needs_no_room);
                return None;
            }
            () if room.unions > 0 && !is_reference => {
                room.unions -= 1;
                Blank::LeftOut
            }
            () => Blank::EmptyList,
        };
        member.required = true;
        member.value = self.rewrite(member.value, vec![member.value], written);
        Some((written, Blank::Absent))
    }

    /// A reference to the object that stands for an absent member, and what a model is told of it.
    fn left_out(&mut self) -> (Id, String) {
        if let Some(made) = &self.left_out {
            return made.clone();
        }
        let kinds = || self.form.nodes.iter().map(|it| &it.kind);
        let member = free_name("left_out", |name| {
            kinds()
                .any(|it| matches!(it, Kind::Struct(all) if all.iter().any(|it| it.name == name)))
        });
        let name = free_name("LeftOut", |name| {
            kinds().any(|it| matches!(it, Kind::Ref { name: other, .. } if other == name))
        });
        let yes = self.add(None, Kind::Enum(vec![Literal::Bool(true)]));
        let target = self.add_undone(
            None,
            Kind::Struct(vec![required(&member, yes)]),
            Undo::LeftOut,
        );
        self.built.written.left_out = Some(target);
        let note = format!(
            r#"Write {{"{member}":true}} to leave this out, which is not the same as null."#
        );
        let made = (self.add(None, Kind::Ref { name, target }), note);
        self.left_out.insert(made).clone()
    }

    fn take_room(&mut self, preferred: Blank) -> Blank {
        let room = &mut self.room;
        let may_be_null = room.unions > 0;
        if room.optional > 0 && (preferred == Blank::Absent || !may_be_null) {
            room.optional -= 1;
            Blank::Absent
        } else if may_be_null {
            room.unions -= 1;
            Blank::Null
        } else {
            Blank::EmptyList
        }
    }

    /// A node for `values`, which `id` has besides null, and for no value written as `blank`.
    fn rewrite(&mut self, id: Id, mut values: Vec<Id>, blank: Blank) -> Id {
        let description = self.built.written[id].description.clone();
        if values == [id] {
            // The description is the member's, so it goes on the outside.
            values = vec![self.redescribe(id, None)];
        }
        match (blank, &values[..]) {
            (Blank::Null, _) => {
                values.push(self.add(None, Kind::Null));
                self.add(description, Kind::Union(values))
            }
            (Blank::LeftOut, _) => {
                let (marker, note) = self.left_out();
                let mut values = match self.kind(id) {
                    Kind::Union(branches) => branches.clone(),
                    _ => values,
                };
                values.push(marker);
                self.add(described(description, &note), Kind::Union(values))
            }
            (Blank::Absent, &[only]) if !matches!(self.kind(only), Kind::Ref { .. }) => {
                let inner = self.built.written[only].description.clone();
                let both =
                    inner.map_or(description.clone(), |inner| described(description, &inner));
                self.redescribe(only, both)
            }
            (Blank::Absent, &[only]) if description.is_none() => only,
            (Blank::Absent, _) => self.add(description, Kind::Union(values)),
            (Blank::EmptyList, _) => {
                let item = match values[..] {
                    [only] => only,
                    _ => self.add(None, Kind::Union(values)),
                };
                let count = Count {
                    min: 0,
                    max: Some(1),
                };
                let list = List {
                    item,
                    count,
                    unique: Unique::Nothing,
                };
                self.add(
                    described(description, "Empty if there is none."),
                    Kind::List(list),
                )
            }
        }
    }

    fn redescribe(&mut self, id: Id, description: Option<String>) -> Id {
        let (kind, undo) = (self.kind(id).clone(), self.built.undo[id.0].clone());
        let copy = self.add_undone(description, kind, undo);
        let origins = &mut self.built.origins;
        origins.extend(origins.get(&id).map(|&origin| (copy, origin)));
        copy
    }

    /// What `id` may be besides null, through the unions that are written in it, and whether
    /// null is among them.
    fn without_null(&self, id: Id) -> (Vec<Id>, bool) {
        let (mut values, mut has_null) = (Vec::new(), false);
        let mut pending = vec![id];
        while let Some(next) = pending.pop() {
            match self.kind(next) {
                Kind::Null => has_null = true,
                Kind::Union(branches) => pending.extend(branches.iter().rev()),
                _ => values.push(next),
            }
        }
        (values, has_null)
    }

    fn admits_null(&self, id: Id) -> bool {
        let branches = self.built.written.branches(id);
        branches.into_iter().any(|it| match self.kind(it) {
            Kind::Enum(values) => values.contains(&Literal::Null),
            kind => matches!(kind, Kind::Null),
        })
    }
}
