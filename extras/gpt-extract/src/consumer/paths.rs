//! From a path in the type's JSON to the paths in what the model writes.

use std::collections::BTreeSet;

use gpt_schema::pointer::{child, steps};

use super::members::Blank;
use super::reshape::{Reshaped, Undo, VALUE, Whole};
use crate::model::{Id, Kind};

/// A written node, and the path to it.
type Spot = (Id, String);

impl Reshaped {
    /// Where the lists at `path` are written. In both, `*` is any index or name.
    pub fn lists(&self, path: &str) -> Vec<String> {
        let mut spots = self.unwrapped([(self.written.root, String::new())]);
        for step in steps(path) {
            spots = self.unwrapped(spots.into_iter().flat_map(|it| self.step(it, &step)));
        }
        spots.retain(|(id, _)| !matches!(self.undo[id.0], Undo::Pairs));
        spots.into_iter().map(|(_, path)| path).collect()
    }

    /// What stands at `spots`, through unions and wrappers.
    fn unwrapped(&self, spots: impl IntoIterator<Item = Spot>) -> BTreeSet<Spot> {
        let mut found = BTreeSet::new();
        for (id, path) in spots {
            for id in self.written.branches(id) {
                match self.undo[id.0] {
                    Undo::Members(_, Whole::Unwrapped) => {
                        found.extend(self.unwrapped(self.step((id, path.clone()), "*")));
                    }
                    _ => drop(found.insert((id, path.clone()))),
                }
            }
        }
        found
    }

    fn step(&self, (id, path): Spot, step: &str) -> Vec<Spot> {
        let is_meant = |name: &str| step == "*" || step == name;
        match (&self.written[id].kind, &self.undo[id.0]) {
            // A pair's place does not tell its key.
            (Kind::List(_), Undo::Pairs) if step != "*" => Vec::new(),
            (Kind::List(pairs), Undo::Pairs) => self.step((pairs.item, child(&path, "*")), VALUE),
            (Kind::List(list), _) => vec![(list.item, child(&path, step))],
            (Kind::Map(map), _) => vec![(map.value, child(&path, step))],
            (Kind::Tuple(parts), _) => {
                let parts = parts
                    .iter()
                    .enumerate()
                    .filter(|it| is_meant(&it.0.to_string()));
                parts
                    .map(|(index, &part)| (part, child(&path, index)))
                    .collect()
            }
            (Kind::Struct(members), undo) => {
                let inner = members.iter().enumerate().filter_map(|(index, member)| {
                    let (name, blank) = match undo {
                        Undo::Members(sources, _) => (&sources[index].name, sources[index].blank),
                        _ => (&member.name, None),
                    };
                    let spot =
                        is_meant(name).then(|| (member.value, child(&path, &member.name)))?;
                    match blank {
                        Some((Blank::EmptyList, _)) => self.step(spot, "0").pop(),
                        _ => Some(spot),
                    }
                });
                inner.collect()
            }
            _ => Vec::new(),
        }
    }
}
