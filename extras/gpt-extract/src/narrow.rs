//! Narrows the places at the end of a path.
//!
//! Every branch of a union is narrowed alike. So whichever branch a type's `decode` then takes, the
//! value in that place is within the narrower bounds.

use std::collections::HashMap;

use gpt_form::{Count, Form, Id, Kind, Leg, List, Literal, Map, Route};

/// What becomes of a node at the end of the path.
pub(crate) enum End {
    Kept,
    Lost,
    Becomes(Kind),
}

impl End {
    pub fn listing(values: Vec<Literal>) -> Self {
        match values.is_empty() {
            true => Self::Lost,
            false => Self::Becomes(Kind::Enum(values)),
        }
    }
}

/// `old` with each end of `route` narrowed, unless no body is left.
pub(crate) fn narrow(
    old: &Form,
    route: &Route,
    at_end: &mut dyn FnMut(Id) -> Result<End, String>,
) -> Result<Option<Form>, String> {
    let mut narrower = Narrower {
        old,
        form: old.clone(),
        legs: &route.legs,
        at_end,
        done: HashMap::new(),
    };
    let root = narrower.narrow(old.root, 0)?;
    let mut own_roots =
        (0..=route.legs.len()).filter_map(|depth| *narrower.done.get(&(old.own_root, depth))?);
    let own_root = own_roots.next().unwrap_or(old.own_root);
    Ok(root.map(|root| Form {
        root,
        own_root,
        ..narrower.form
    }))
}

struct Narrower<'a> {
    old: &'a Form,
    form: Form,
    legs: &'a [Leg],
    at_end: &'a mut dyn FnMut(Id) -> Result<End, String>,
    done: HashMap<(Id, usize), Option<Id>>,
}

impl Narrower<'_> {
    /// What stands in for `id`, which is `depth` steps along the path; `None` if no value is left.
    fn narrow(&mut self, id: Id, depth: usize) -> Result<Option<Id>, String> {
        if let Some(&done) = self.done.get(&(id, depth)) {
            return Ok(done);
        }
        let node = &self.old[id];
        let kind = match &node.kind {
            Kind::Union(branches) => {
                let narrowed = branches.iter().map(|&branch| self.narrow(branch, depth));
                let left: Vec<_> = narrowed
                    .collect::<Result<Vec<_>, _>>()?
                    .into_iter()
                    .flatten()
                    .collect();
                (!left.is_empty()).then_some(Kind::Union(left))
            }
            Kind::Ref { name, target } => self.narrow(*target, depth)?.map(|narrowed| Kind::Ref {
                name: if narrowed == *target {
                    name.clone()
                } else {
                    self.new_name(name, narrowed)
                },
                target: narrowed,
            }),
            _ if depth == self.legs.len() => {
                let narrowed = match (self.at_end)(id)? {
                    End::Kept => Some(id),
                    End::Lost => None,
                    End::Becomes(kind) => Some(self.form.add(node.description.clone(), kind)),
                };
                self.done.insert((id, depth), narrowed);
                return Ok(narrowed);
            }
            _ => self.within(id, depth)?,
        };
        let narrowed = kind.map(|kind| {
            match kind.children() == node.kind.children() && !emptied(&kind, &node.kind) {
                true => id,
                false => self.form.add(node.description.clone(), kind),
            }
        });
        self.done.insert((id, depth), narrowed);
        Ok(narrowed)
    }

    /// Takes one step into an array or an object.
    fn within(&mut self, id: Id, depth: usize) -> Result<Option<Kind>, String> {
        let leg = &self.legs[depth];
        let (step, positions) = (&leg.step, leg.positions(id));
        let mut kind = self.old[id].kind.clone();
        match &mut kind {
            _ if positions.is_empty() => {}
            Kind::Struct(members) => {
                for &index in positions.iter().rev() {
                    match self.narrow(members[index].value, depth + 1)? {
                        Some(value) => members[index].value = value,
                        None if members[index].required => return Ok(None),
                        None => drop(members.remove(index)),
                    }
                }
            }
            Kind::Tuple(parts) => {
                for &index in positions {
                    let Some(narrowed) = self.narrow(parts[index], depth + 1)? else {
                        return Ok(None);
                    };
                    parts[index] = narrowed;
                }
            }
            Kind::List(_) if step != "*" => {
                return Err(format!(
                    "one item of a list cannot be narrowed; write `*` for `{step}`"
                ));
            }
            Kind::Map(_) if step != "*" => {
                return Err(format!(
                    "one key of a map cannot be narrowed; write `*` for {step:?}"
                ));
            }
            Kind::List(List {
                item: entry, count, ..
            })
            | Kind::Map(Map {
                value: entry,
                count,
                ..
            }) => match self.narrow(*entry, depth + 1)? {
                Some(narrowed) => *entry = narrowed,
                None if count.min > 0 => return Ok(None),
                None => {
                    *count = Count {
                        min: 0,
                        max: Some(0),
                    }
                }
            },
            _ => {}
        }
        Ok(Some(kind))
    }

    /// The name for `target`, which is a narrower copy of the definition `name`.
    fn new_name(&self, name: &str, target: Id) -> String {
        let is_taken = |name: &str| {
            let mut nodes = self.form.nodes.iter();
            nodes.any(|node| matches!(&node.kind, Kind::Ref { name: other, target: id } if other == name && *id != target))
        };
        let mut names = (2..).map(|number| format!("{name}_{number}"));
        names
            .find(|name| !is_taken(name))
            .expect("the numbers do not end")
    }
}

/// Whether a list or a map has lost all its entries.
fn emptied(new: &Kind, old: &Kind) -> bool {
    match (new, old) {
        (Kind::List(new), Kind::List(old)) => new.count != old.count,
        (Kind::Map(new), Kind::Map(old)) => new.count != old.count,
        _ => false,
    }
}
