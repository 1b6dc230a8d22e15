//! Recognises the levels that a recursive type was unrolled into, such as `Node1` to `Node5`.

use std::collections::BTreeMap;

use super::{Form, Id, Kind};

/// What seems by its names to be one recursive type.
pub struct Levels<'a> {
    pub name: &'a str,
    /// Each node with its level, from the outermost. A level that was narrowed may have several.
    pub ids: Vec<(usize, Id)>,
}

impl Levels<'_> {
    pub fn first(&self) -> Id {
        self.ids[0].1
    }

    pub fn depth(&self) -> usize {
        self.ids[self.ids.len() - 1].0
    }

    /// Whether each level is the first, less what would nest too deeply.
    pub fn are_alike(&self, form: &Form) -> bool {
        self.ids[1..]
            .iter()
            .all(|it| form.is_level_of(self.first(), it.1))
    }
}

impl Form {
    pub fn levels(&self) -> Vec<Levels<'_>> {
        let mut by_stem = BTreeMap::<_, Vec<_>>::new();
        for (id, name) in self.definitions() {
            if let (stem, Some(level)) = split(name) {
                by_stem.entry(stem).or_default().push((level, id));
            }
        }
        let group = |(name, mut ids): (_, Vec<(usize, Id)>)| {
            ids.sort_unstable();
            // The root's own first level has no name.
            if ids[0].0 == 2 {
                ids.insert(0, (1, self.resolve(self.own_root)));
            }
            let lower = Vec::from_iter(ids.iter().filter(|it| it.0 > 1).map(|it| it.1));
            (ids[0].0 == 1 && self.reaches(ids[0].1, &lower)).then_some(Levels { name, ids })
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
            (Kind::Ref { name: a, .. }, Kind::Ref { name: b, .. }) => split(a).0 == split(b).0,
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

/// The stem and the level of `Node3`, or of its narrower copy `Node3_2`.
fn split(name: &str) -> (&str, Option<usize>) {
    let is_digit = |c: char| c.is_ascii_digit();
    let copied = name.trim_end_matches(is_digit).strip_suffix('_');
    let name = copied.filter(|it| it.ends_with(is_digit)).unwrap_or(name);
    let stem = name.trim_end_matches(is_digit);
    (stem, name[stem.len()..].parse().ok())
}
