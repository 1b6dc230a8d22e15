//! From what the model wrote to the type's JSON. Each value keeps its place in the model's text.

use super::members::{Blank, Source};
use super::reshape::{KEY, Reshaped, Undo, VALUE, Whole};
use super::unions::looks_like;
use crate::json::{Entry, Json, Value};
use gpt_form::{Id, Kind, Member};

impl Reshaped {
    /// Undoes a value of `id` that is valid as far as it goes. If it breaks off, this leaves out
    /// whatever the rest could still change, which may be all of it.
    pub fn back(&self, id: Id, json: &Json) -> Option<Json> {
        let value = match (&self.undo[id.0], &self.written[id].kind, &json.value) {
            (Undo::LeftOut, ..) => return None,
            (Undo::Branches(branches), _, Value::Array(_) | Value::Object(_)) => {
                return self.branch(branches, json);
            }
            (Undo::Within, Kind::List(list), Value::Array(items)) => Value::Array(
                items
                    .iter()
                    .map_while(|it| self.back(list.item, it))
                    .collect(),
            ),
            (Undo::Within, Kind::Tuple(parts), Value::Array(items)) => {
                let items = parts.iter().zip(items.iter());
                Value::Array(items.map_while(|(&part, it)| self.back(part, it)).collect())
            }
            (Undo::Within, Kind::Map(map), Value::Object(entries)) => {
                let undone = |it: &Entry| {
                    Some(Entry {
                        value: self.back(map.value, &it.value)?,
                        ..it.clone()
                    })
                };
                Value::Object(entries.iter().map_while(undone).collect())
            }
            (Undo::Pairs, Kind::List(list), Value::Array(pairs)) => Value::Object(
                pairs
                    .iter()
                    .map_while(|it| entry(&self.back(list.item, it)?))
                    .collect(),
            ),
            (Undo::Members(sources, whole), Kind::Struct(members), Value::Object(_)) => {
                let entries = self.entries(members, sources, json);
                let named = |source: &Source| entries.iter().find(|it| *it.name == source.name);
                let mut values = sources
                    .iter()
                    .map_while(|it| Some(named(it)?.value.clone()));
                match whole {
                    Whole::Unwrapped => return values.next(),
                    Whole::Tuple => Value::Array(values.collect()),
                    Whole::Object => Value::Object(entries.into()),
                }
            }
            (_, _, value) => value.clone(),
        };
        Some(json.with(value))
    }

    fn branch(&self, branches: &[Id], json: &Json) -> Option<Json> {
        let mut fitting = branches
            .iter()
            .filter(|&&it| looks_like(&self.written, it, json));
        let first = *fitting.next()?;
        let is_plain = |id: &Id| matches!(self.undo[id.0], Undo::Nothing);
        let is_decided =
            json.last().is_some() || fitting.all(|other| is_plain(&first) && is_plain(other));
        is_decided.then(|| self.back(first, json))?
    }

    /// The type's members for those of an object.
    fn entries(&self, members: &[Member], sources: &[Source], json: &Json) -> Vec<Entry> {
        let mut entries = Vec::new();
        for written in json.entries().unwrap_or_default() {
            let mut all = members.iter().zip(sources);
            if let Some((member, source)) = all.find(|(it, _)| *it.name == *written.name) {
                let value = self.member(member, source, &written.value);
                entries.extend(value.map(|value| Entry {
                    at: written.at,
                    name: source.name.as_str().into(),
                    value,
                }));
            }
        }
        for (member, source) in members.iter().zip(sources) {
            if source.blank == Some((Blank::Absent, Blank::Null))
                && json.last().is_some()
                && json.get(&member.name).is_none()
            {
                let name = source.name.as_str().into();
                entries.push(Entry {
                    at: json.at,
                    name,
                    value: json.with(Value::Null),
                });
            }
        }
        entries
    }

    fn member(&self, member: &Member, source: &Source, json: &Json) -> Option<Json> {
        match (source.blank, &json.value) {
            (Some((Blank::Null, _)), Value::Null) => None,
            (Some((Blank::EmptyList, meant)), Value::Array(items)) if items.is_empty() => {
                (meant == Blank::Null && json.last().is_some()).then(|| json.with(Value::Null))
            }
            (Some((Blank::EmptyList, _)), _) => {
                self.back(member.value, json)?.items()?.first().cloned()
            }
            _ => self.back(member.value, json),
        }
    }
}

/// A pair as a member, once its key is whole and its value has begun.
fn entry(pair: &Json) -> Option<Entry> {
    let is_last = |it: &Entry| *it.name == *KEY && pair.last().is_none();
    let key = pair
        .get(KEY)
        .filter(|_| !pair.entries().and_then(<[_]>::last).is_some_and(is_last))?;
    Some(Entry {
        at: key.at,
        name: key.as_str()?.into(),
        value: pair.get(VALUE)?.clone(),
    })
}
