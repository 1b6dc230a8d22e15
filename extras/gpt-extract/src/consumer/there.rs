//! From the type's JSON to what the model would write for it.

use std::rc::Rc;

use super::members::Blank;
use super::reshape::{Reshaped, Undo, VALUE};
use crate::json::{Entry, Json, Value};
use gpt_form::{Form, Id, Kind};

/// Gives the first of a node's branches that admits a value.
pub(super) type Branch<'a> = dyn FnMut(Id, &Json) -> Id + 'a;

/// One walk over a value that the form admits.
pub(super) struct There<'a, 'b> {
    pub form: &'a Form,
    pub reshaped: &'a Reshaped,
    pub branch: &'a mut Branch<'b>,
}

impl There<'_, '_> {
    pub fn root(&mut self, json: &Json) -> Json {
        let inner = self.value(self.form.root, json);
        match self.reshaped.twin(self.form.root) == self.reshaped.written.root {
            true => inner,
            false => object(json, [(VALUE, inner)]),
        }
    }

    fn value(&mut self, id: Id, json: &Json) -> Json {
        let (form, twin) = (self.form, self.reshaped.twin(id));
        let value = match (&form[id].kind, &json.value) {
            (Kind::Union(_) | Kind::Ref { .. }, _) => return self.choice(id, json),
            (Kind::List(list), Value::Array(items)) => {
                Value::Array(items.iter().map(|it| self.value(list.item, it)).collect())
            }
            (Kind::Tuple(parts), Value::Array(items)) => {
                let items: Vec<_> = parts
                    .iter()
                    .zip(&**items)
                    .map(|(&id, it)| Some(self.value(id, it)))
                    .collect();
                match self.reshaped.written[twin].kind {
                    Kind::Struct(_) => return self.members(twin, items, json),
                    _ => Value::Array(items.into_iter().flatten().collect()),
                }
            }
            (Kind::Struct(members), _) => {
                let values = members
                    .iter()
                    .map(|it| Some(self.value(it.value, json.get(&it.name)?)));
                let values = values.collect();
                return self.members(twin, values, json);
            }
            (Kind::Map(map), Value::Object(entries)) => {
                let entry = |it: &Entry| Entry {
                    value: self.value(map.value, &it.value),
                    ..it.clone()
                };
                let entries: Rc<[_]> = entries.iter().map(entry).collect();
                match &self.reshaped.written[twin].kind {
                    Kind::List(pairs) => {
                        Value::Array(entries.iter().map(|it| self.pair(pairs.item, it)).collect())
                    }
                    _ => Value::Object(entries),
                }
            }
            (_, value) => value.clone(),
        };
        json.with(value)
    }

    /// Goes down to the branch that admits `json`, and wraps the value wherever that is wrapped.
    fn choice(&mut self, mut id: Id, json: &Json) -> Json {
        let (form, written) = (self.form, &self.reshaped.written);
        let leaf = (self.branch)(id, json);
        let mut wrappers = Vec::new();
        while id != leaf {
            let children = form[id].kind.children();
            let index = children
                .iter()
                .position(|&it| form.branches(it).contains(&leaf));
            let index = index.expect("a branch leads to the leaf");
            let outer = written[self.reshaped.twin(id)].kind.children()[index];
            id = children[index];
            if let Kind::Struct(only) = &written[outer].kind
                && outer != self.reshaped.twin(id)
            {
                wrappers.push(only[0].name.as_str());
            }
        }
        let inner = self.value(leaf, json);
        wrappers
            .into_iter()
            .rfold(inner, |inner, name| object(json, [(name, inner)]))
    }

    fn pair(&self, id: Id, entry: &Entry) -> Json {
        let key = entry.value.with(Value::String(Rc::clone(&entry.name)));

        self.members(id, vec![Some(key), Some(entry.value.clone())], &entry.value)
    }

    /// The written struct `id`, given a value for each of its members that has one.
    fn members(&self, id: Id, values: Vec<Option<Json>>, place: &Json) -> Json {
        let Kind::Struct(members) = &self.reshaped.written[id].kind else {
            unreachable!("what has fields is written as a struct");
        };
        let entries =
            members
                .iter()
                .zip(values)
                .enumerate()
                .filter_map(|(index, (member, value))| {
                    let blank = match &self.reshaped.undo[id.0] {
                        Undo::Members(sources, _) => sources[index].blank,
                        _ => None,
                    };
                    let means_null = matches!(blank, Some((_, Blank::Null)));
                    let value = value.filter(|it| !(means_null && it.value == Value::Null));
                    let value = match blank {
                        Some((Blank::EmptyList, _)) => {
                            place.with(Value::Array(value.into_iter().collect()))
                        }
                        Some((Blank::LeftOut, _)) => value
                            .or_else(|| place.left_out(&self.reshaped.written, member.value))?,
                        _ => value.or(member.required.then(|| place.with(Value::Null)))?,
                    };
                    Some((member.name.as_str(), value))
                });
        object(place, entries)
    }
}

fn object<'a>(place: &Json, entries: impl IntoIterator<Item = (&'a str, Json)>) -> Json {
    let entry = |(name, value): (&str, Json)| Entry {
        at: value.at,
        name: name.into(),
        value,
    };
    place.with(Value::Object(entries.into_iter().map(entry).collect()))
}
