//! Keeps a union's branches apart, so that the top of a value shows how to undo it.
//!
//! A map as pairs looks like a list, and a tuple as an object like a struct. Where that matters,
//! the later branch is wrapped in an object whose only member says which it is.

use std::collections::HashSet;

use super::reshape::{Builder, Undo, Whole, free_name};
use crate::json::{Json, Value};
use gpt_form::{Form, Id, Kind, Literal, Member};

impl Builder<'_> {
    pub fn set_apart(&mut self, mut branches: Vec<Id>) -> Vec<Id> {
        if !branches.iter().any(|&it| self.is_changed(it)) {
            return branches;
        }
        let form = &self.built.written;
        let leaves: Vec<_> = branches.iter().map(|&it| form.branches(it)).collect();
        let clash = |&a: &Id, &b: &Id| {
            a != b && (self.is_changed(a) || self.is_changed(b)) && may_look_alike(form, a, b)
        };
        let mut bare = Vec::new();
        let mut is_wrapped = Vec::new();
        for own in &leaves {
            let clashes = own.iter().any(|a| bare.iter().any(|b| clash(a, b)));
            bare.extend(own.iter().copied().filter(|_| !clashes));
            is_wrapped.push(clashes);
        }
        if !is_wrapped.contains(&true) {
            return branches;
        }
        let mut names: HashSet<_> = (leaves.iter().flatten())
            .flat_map(|&it| self.kind(it).members())
            .map(|member| member.name.clone())
            .collect();
        for ((branch, own), is_wrapped) in branches.iter_mut().zip(&leaves).zip(is_wrapped) {
            // A map that stays a map looks like any wrapper.
            if is_wrapped || own.iter().any(|&it| matches!(self.kind(it), Kind::Map(_))) {
                let name = free_name(self.noun(own), |it| names.contains(it));
                names.insert(name.clone());
                *branch = self.wrap(name, *branch);
            }
        }
        branches
    }

    /// What the type has for a branch.
    fn noun(&self, leaves: &[Id]) -> &'static str {
        let &[id] = leaves else { return "choice" };
        match (self.kind(id), &self.built.undo[id.0]) {
            (Kind::Map(_), _) | (_, Undo::Pairs) => "map",
            (Kind::Tuple(_), _) | (_, Undo::Members(_, Whole::Tuple)) => "tuple",
            (Kind::List(_), _) => "list",
            _ => "object",
        }
    }
}

/// The values of a member that is an enum of strings.
fn tags<'a>(form: &'a Form, member: &Member) -> Option<&'a [Literal]> {
    match &form[member.value].kind {
        Kind::Enum(values) if values.iter().all(|it| matches!(it, Literal::String(_))) => {
            Some(values)
        }
        _ => None,
    }
}

/// Whether one whole value could [look like](looks_like) both.
fn may_look_alike(form: &Form, a: Id, b: Id) -> bool {
    let is_ruled_out = |mine: &Member, theirs: &[Member]| {
        let Some(other) = theirs.iter().find(|it| it.name == mine.name) else {
            return true;
        };
        let both = tags(form, mine).zip(tags(form, other));
        both.is_some_and(|(mine, theirs)| mine.iter().all(|it| !theirs.contains(it)))
    };
    let shuts_out = |mine: &[Member], theirs| {
        mine.iter()
            .any(|it| it.required && is_ruled_out(it, theirs))
    };
    match (&form[a].kind, &form[b].kind) {
        (Kind::Struct(a), Kind::Struct(b)) => !shuts_out(a, b) && !shuts_out(b, a),
        (Kind::Struct(_) | Kind::Map(_), Kind::Struct(_) | Kind::Map(_))
        | (Kind::List(_) | Kind::Tuple(_), Kind::List(_) | Kind::Tuple(_)) => true,
        _ => false,
    }
}

/// Whether a list or an object has the type, names and tags of `id`, as far as it goes.
pub(super) fn looks_like(form: &Form, id: Id, json: &Json) -> bool {
    match (&form[id].kind, &json.value) {
        (Kind::List(_) | Kind::Tuple(_), Value::Array(_)) | (Kind::Map(_), Value::Object(_)) => {
            true
        }
        (Kind::Struct(members), Value::Object(entries)) => {
            let mut required = members.iter().filter(|it| it.required).count();
            let fits = entries.iter().all(|entry| {
                let Some(member) = members.iter().find(|it| *it.name == *entry.name) else {
                    return false;
                };
                required -= usize::from(member.required);
                // In an object that breaks off, so may a string.
                let is_written = |tag: &Literal| match (tag, entry.value.as_str()) {
                    (Literal::String(tag), Some(text)) if json.last().is_none() => {
                        tag.starts_with(text)
                    }
                    (Literal::String(tag), Some(text)) => tag == text,
                    _ => false,
                };
                tags(form, member).is_none_or(|tags| tags.iter().any(is_written))
            });
            fits && (required == 0 || json.last().is_none())
        }
        _ => false,
    }
}
