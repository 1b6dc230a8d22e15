//! Recognises the levels that a recursive type was unrolled into, such as `Node1` to `Node5`.

use std::collections::BTreeMap;

use super::{Form, Id, Kind};

/// One recursive type.
pub struct Levels<'a> {
    pub name: &'a str,
    /// The outermost comes first. Each other one is the same, less what would nest too deeply.
    pub ids: Vec<Id>,
}

impl Form {
    pub fn levels(&self) -> Vec<Levels<'_>> {
        let (names, mut by_stem) = (self.definitions(), BTreeMap::<_, Vec<_>>::new());
        for id in self.bottom_up().into_iter().rev() {
            if let Some(name) = names.get(&id) {
                by_stem.entry(stem(name)).or_default().push(id);
            }
        }
        let root = self.resolve(self.root);
        let group = |(name, mut ids): (_, Vec<Id>)| {
            let are_levels = |top: Id, others: &[Id]| {
                others.iter().all(|&it| self.is_level_of(top, it)) && self.reaches(top, others)
            };
            if !names.contains_key(&root) && are_levels(root, &ids) {
                ids.insert(0, root);
            }
            are_levels(ids[0], &ids[1..]).then_some(Levels { name, ids })
        };
        by_stem.into_iter().filter_map(group).collect()
    }

    fn reaches(&self, from: Id, targets: &[Id]) -> bool {
        let (mut pending, mut seen) = (vec![from], std::collections::BTreeSet::new());
        while let Some(id) = pending.pop() {
            if targets.contains(&id) {
                return true;
            }
            let children = self[id].kind.children().into_iter();
            pending.extend(children.filter(|&it| seen.insert(it)));
        }
        false
    }

    /// Whether `lower` is `upper`, but for the levels that it refers to and what it has lost.
    fn is_level_of(&self, upper: Id, lower: Id) -> bool {
        let like = |upper, lower| self.is_level_of(upper, lower);
        match (&self[upper].kind, &self[lower].kind) {
            (_, Kind::Union(all)) => all.iter().all(|&it| like(upper, it)),
            (Kind::Union(all), _) => all.iter().any(|&it| like(it, lower)),
            (Kind::Ref { name: a, .. }, Kind::Ref { name: b, .. }) => stem(a) == stem(b),
            (Kind::Struct(all), Kind::Struct(left)) => {
                let twin = |name: &str| left.iter().find(|it| it.name == name);
                all.iter().filter_map(|it| twin(&it.name)).count() == left.len()
                    && all.iter().all(|it| match twin(&it.name) {
                        Some(twin) => twin.required == it.required && like(it.value, twin.value),
                        None => !it.required,
                    })
            }
            (Kind::List(_), Kind::List(b)) if b.count.max == Some(0) => true,
            (Kind::List(a), Kind::List(b)) => a.count == b.count && like(a.item, b.item),
            (Kind::Map(_), Kind::Struct(none)) => none.is_empty(),
            (Kind::Map(_), Kind::Map(b)) if b.count.max == Some(0) => true,
            (Kind::Map(a), Kind::Map(b)) => like(a.key, b.key) && like(a.value, b.value),
            (Kind::Tuple(a), Kind::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| like(a, b))
            }
            (Kind::String(a), Kind::String(b)) => {
                (a.len, a.format, &a.patterns, a.is_quoted())
                    == (b.len, b.format, &b.patterns, b.is_quoted())
            }
            (Kind::Number(a), Kind::Number(b)) => a == b,
            (Kind::Enum(a), Kind::Enum(b)) => a == b,
            (Kind::Null, Kind::Null) | (Kind::Bool, Kind::Bool) => true,
            _ => false,
        }
    }
}

fn stem(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_')
}
