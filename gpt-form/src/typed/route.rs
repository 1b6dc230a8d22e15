//! Where a path leads in a form. A path is a JSON Pointer in which `*` is any index or name.

use std::collections::{BTreeMap, BTreeSet};

use super::{Form, Id, Kind};

/// The ways that a path takes through a form, in all branches of its unions.
pub struct Route {
    pub legs: Vec<Leg>,
    /// What may stand at its end: no union or reference, and at least one node.
    pub ends: BTreeSet<Id>,
}

/// One step of a path.
pub struct Leg {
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
    /// Takes as many of `steps` as some body has a value for.
    pub fn new(form: &Form, steps: &[String]) -> Self {
        let (mut legs, mut ends) = (Vec::new(), BTreeSet::from_iter(form.branches(form.root)));
        for step in steps {
            let (mut ways, mut next) = (BTreeMap::<_, Vec<_>>::new(), BTreeSet::new());
            for &id in &ends {
                for (position, value) in entered(&form[id].kind, step) {
                    ways.entry(id).or_default().push(position);
                    next.extend(form.branches(value));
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
