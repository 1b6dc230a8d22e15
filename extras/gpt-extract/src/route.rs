//! Where a path leads in a form. A path is a JSON Pointer in which `*` is any index or name.

use std::collections::{BTreeMap, BTreeSet};

use gpt_schema::pointer;

use crate::model::{Id, Kind, Model};
use crate::phrase::{expected, listed};

/// The ways that a path takes through a form, in all branches of its unions.
pub(crate) struct Route {
    pub legs: Vec<Leg>,
    /// What may stand at its end: no union or reference, and at least one node.
    pub ends: BTreeSet<Id>,
}

/// One step of a path.
pub(crate) struct Leg {
    pub step: String,
    /// For each array or object that it enters, the positions of the members or parts that it leads to.
    /// A list or a map has just the one.
    ways: BTreeMap<Id, Vec<usize>>,
}

impl Leg {
    pub fn positions(&self, id: Id) -> &[usize] {
        self.ways.get(&id).map_or(&[], Vec::as_slice)
    }
}

impl Route {
    /// Fails with what to write instead, if no body has a value at `path`.
    pub fn new(model: &Model, path: &str) -> Result<Self, String> {
        if !path.is_empty() && !path.starts_with('/') {
            return Err("a path is a JSON Pointer, so it begins with `/`".to_owned());
        }
        let steps = Vec::from_iter(pointer::steps(path));
        let route = Self::as_far_as_possible(model, &steps);
        match route.legs.len() == steps.len() {
            true => Ok(route),
            false => Err(route.advice(model, &steps)),
        }
    }

    fn as_far_as_possible(model: &Model, steps: &[String]) -> Self {
        let (mut legs, mut ends) = (Vec::new(), BTreeSet::from_iter(model.branches(model.root)));
        for step in steps {
            let (mut ways, mut next) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
            for &id in &ends {
                for (position, value) in entered(&model[id].kind, step) {
                    ways.entry(id).or_default().push(position);
                    next.extend(model.branches(value));
                }
            }
            if next.is_empty() {
                break;
            }
            let step = step.clone();
            legs.push(Leg { step, ways });
            ends = next;
        }
        Self { legs, ends }
    }

    /// What to do about the first of `steps` that this route could not take.
    fn advice(&self, model: &Model, steps: &[String]) -> String {
        let written = |steps: &[String]| {
            steps
                .iter()
                .fold(String::new(), |path, it| pointer::child(&path, it))
        };
        let (taken, left) = steps.split_at(self.legs.len());
        let members = self.ends.iter().flat_map(|&id| match &model[id].kind {
            Kind::Struct(members) => &members[..],
            _ => &[],
        });
        let names = Vec::from_iter(members.map(|it| it.name.as_str()));
        let respelled = gpt_runtime::__private::nearest(&left[0], &names)
            .map(|name| [taken, &[name.to_owned()], &left[1..]].concat());
        // The step into a list's items is the one that gets left out.
        let with_items = Some([taken, &["*".to_owned()], left].concat()).filter(|guess| {
            names.is_empty() && Self::as_far_as_possible(model, guess).legs.len() == guess.len()
        });
        let here = match taken {
            [] => "the root".to_owned(),
            _ => format!("{:?}", written(taken)),
        };
        match names[..] {
            _ if let Some(guess) = respelled.or(with_items) => {
                format!("did you mean {:?}?", written(&guess))
            }
            [] => format!(
                "{here} is {}",
                expected(model, &Vec::from_iter(self.ends.iter().copied()))
            ),
            _ => format!("the members of {here} are {}", listed(&names)),
        }
    }
}

/// The values in an array or an object that `step` leads to, each with its position.
fn entered(kind: &Kind, step: &str) -> Vec<(usize, Id)> {
    let takes = |name: &str| step == "*" || step == name;
    match kind {
        Kind::Struct(members) => {
            let members = members.iter().enumerate().filter(|it| takes(&it.1.name));
            members.map(|(index, it)| (index, it.value)).collect()
        }
        Kind::Tuple(parts) => {
            let parts = parts.iter().copied().enumerate();
            parts.filter(|it| takes(&it.0.to_string())).collect()
        }
        Kind::List(list) if step == "*" || step.parse::<usize>().is_ok() => vec![(0, list.item)],
        Kind::Map(map) => vec![(0, map.value)],
        _ => Vec::new(),
    }
}
