//! From a path in the type's JSON to the paths in what the model writes.

use std::collections::BTreeSet;

use gpt_form::pointer::child;

use super::members::Blank;
use super::reshape::{Reshaped, Undo, Whole};
use gpt_form::Route;
use gpt_form::{Id, Kind};

/// A written node, and the path to it.
type Spot = (Id, String);

impl Reshaped {
    /// Where the lists at the end of `route` are written, as paths.
    pub fn lists(&self, route: &Route) -> Vec<String> {
        let mut spots = self.unwrapped([(self.written.root, String::new())]);
        for leg in &route.legs {
            let within = spots.iter().flat_map(|(id, path)| {
                let positions = self
                    .origins
                    .get(id)
                    .into_iter()
                    .flat_map(|&it| leg.positions(it));
                positions.filter_map(|&position| self.enter(*id, path, position, &leg.step))
            });
            spots = self.unwrapped(within);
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
                        found.extend(self.unwrapped(self.enter(id, &path, 0, "*")));
                    }
                    _ => drop(found.insert((id, path.clone()))),
                }
            }
        }
        found
    }

    /// Where the value at `position` in `id` is written. `step` is its index in a list, or its key in a map.
    fn enter(&self, id: Id, path: &str, position: usize, step: &str) -> Option<Spot> {
        match (&self.written[id].kind, &self.undo[id.0]) {
            // A pair's place does not tell its key.
            (Kind::List(_), Undo::Pairs) if step != "*" => None,
            (Kind::List(pairs), Undo::Pairs) => self.enter(pairs.item, &child(path, step), 1, step),
            (Kind::List(list), _) => Some((list.item, child(path, step))),
            (Kind::Map(map), _) => Some((map.value, child(path, step))),
            (Kind::Tuple(parts), _) => Some((parts[position], child(path, position))),
            (Kind::Struct(members), undo) => {
                let (value, path) = (
                    members[position].value,
                    child(path, &members[position].name),
                );
                match undo {
                    Undo::Members(sources, _)
                        if let Some((Blank::EmptyList, _)) = sources[position].blank =>
                    {
                        self.enter(value, &path, 0, "0")
                    }
                    _ => Some((value, path)),
                }
            }
            _ => None,
        }
    }
}
