//! Narrows a place in a form to values that are known only at run time.
//!
//! Every branch of a union is narrowed alike. So whichever branch a type's `decode` then takes, the
//! value in that place is one of the choices.

use std::collections::{HashMap, HashSet};

use crate::Error;
use gpt_form::Leg;
use gpt_form::decimal::Decimal;
use gpt_form::machine::Machine;
use gpt_form::plan::Plan;
use gpt_form::{Count, Form, Id, Kind, List, Literal, Map};

/// A value for [`Extractor::choices`](crate::Extractor::choices): any string or integer converts to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice(Literal);

macro_rules! choices {
    ($literal:expr; $($ty:ty),*) => {$(
        impl From<$ty> for Choice {
            fn from(value: $ty) -> Self {
                Self($literal(value.to_string()))
            }
        }

        impl From<&$ty> for Choice {
            fn from(value: &$ty) -> Self {
                Self($literal(value.to_string()))
            }
        }
    )*};
}

choices!(Literal::String; &str, String, std::borrow::Cow<'_, str>);
choices!(
    |text: String| Literal::Number(Decimal::new(&text));
    u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize
);

/// The form of `plan`, with only `choices` at `path`.
pub(crate) fn narrow(plan: &Plan, path: &str, choices: Vec<Choice>) -> Result<Form, Error> {
    let refused = |why: String| Error::at(path, why);
    let mut seen = HashSet::new();
    let values = choices.into_iter().map(|choice| choice.0);
    let values = Vec::from_iter(values.filter(|value| seen.insert(value.to_string())));
    if values.is_empty() {
        return Err(refused("there must be at least one choice".into()));
    }
    let route = crate::route::route(&plan.form, path)
        .map_err(|advice| refused(format!("the form has no such place; {advice}")))?;
    let mut narrower = Narrower {
        plan,
        form: plan.form.clone(),
        legs: &route.legs,
        used: vec![false; values.len()],
        values,
        done: HashMap::new(),
    };
    let root = narrower.narrow(plan.form.root, 0).map_err(refused)?;
    let Narrower {
        mut form,
        values,
        used,
        ..
    } = narrower;
    if let Some((value, _)) = values.iter().zip(used).find(|(_, used)| !used) {
        let due = crate::phrase::expected(&plan.form, &Vec::from_iter(route.ends));
        return Err(refused(format!(
            "the form does not admit {value} here, but only {due}"
        )));
    }
    form.root = root.ok_or_else(|| refused("no body could have these choices".into()))?;
    Ok(form)
}

struct Narrower<'a> {
    plan: &'a Plan,
    form: Form,
    legs: &'a [Leg],
    values: Vec<Literal>,
    /// Which of the values some place admits.
    used: Vec<bool>,
    done: HashMap<(Id, usize), Option<Id>>,
}

impl Narrower<'_> {
    /// What stands in for `id`, which is `depth` steps along the path; `None` if no value is left.
    fn narrow(&mut self, id: Id, depth: usize) -> Result<Option<Id>, String> {
        if let Some(&done) = self.done.get(&(id, depth)) {
            return Ok(done);
        }
        let node = &self.plan.form[id];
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
                let listed = self.list(id);
                self.done.insert((id, depth), listed);
                return Ok(listed);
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
        let mut kind = self.plan.form[id].kind.clone();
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

    /// Replaces a node at the end of the path with the choices that it admits.
    fn list(&mut self, id: Id) -> Option<Id> {
        let node = &self.plan.form[id];
        // `null` stays, and so does a value of a type that there are no choices for.
        let same_type =
            |a: &Literal, b: &Literal| std::mem::discriminant(a) == std::mem::discriminant(b);
        let is_chosen = |like: &Literal| self.values.iter().any(|value| same_type(value, like));
        let mut left = match &node.kind {
            Kind::String(_) if is_chosen(&Literal::String(String::new())) => Vec::new(),
            Kind::Number(_) if is_chosen(&Literal::Number(Decimal::new("0"))) => Vec::new(),
            Kind::Enum(values) => values.iter().filter(|it| !is_chosen(it)).cloned().collect(),
            _ => return Some(id),
        };
        for (value, used) in self.values.iter().zip(&mut self.used) {
            if Machine::admits(self.plan, id, value.to_string().as_bytes()) {
                left.push(value.clone());
                *used = true;
            }
        }
        (!left.is_empty()).then(|| self.form.add(node.description.clone(), Kind::Enum(left)))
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
