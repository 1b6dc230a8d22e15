//! Finds the one object of a union that a tag names.

use super::{Names, Plan};
use crate::{Kind, Literal};

/// A field that all the objects of a place have, each with a value of its own.
pub struct Tag {
    /// With its quotes.
    pub name: Box<[u8]>,
    /// In the order of the objects.
    pub values: Names,
}

impl Tag {
    /// The tag of the containers at the positions `objects`, if there are several and they have one.
    pub(super) fn of(plan: &Plan, objects: &[usize]) -> Option<Self> {
        let [first, _, ..] = *objects else {
            return None;
        };
        let first = plan.containers[first].members()?;
        first.tags.iter().find_map(|&tag| {
            let value = |&object: &usize| {
                // A machine reads the names of a wider struct in another way, and all its rivals' too.
                let container = &plan.containers[object];
                let members = container.members().filter(|_| container.max <= 64)?;
                let index = members.names.find(first.names.get(tag).as_bytes())?;
                match &plan.form[members.fields[index].value].kind {
                    Kind::Enum(values) if let [Literal::String(value)] = &values[..] => {
                        Some(value.as_str())
                    }
                    _ => None,
                }
            };
            let values = Names::new(objects.iter().map(value).collect::<Option<Vec<_>>>()?);
            let name = first.names.quoted(tag);
            (values.from(b"").count() == objects.len() && !name.is_empty()).then(|| Self {
                name: name.into(),
                values,
            })
        })
    }
}
