//! How large a form's bodies can be, and where nothing limits them.

use std::collections::{HashMap, HashSet, VecDeque};

use serde_json::Value;

use super::{
    Path,
    graph::{
        ANY, Case, Graph, Id, List, NEVER, Numbers, Object, Span, Strings, Values, float, is_huge,
    },
    path::without_level,
    pattern,
};

/// The size in bytes of the largest compact body that a form admits.
///
/// Numbers count in their shortest spelling. It is an upper bound where items must be unique or
/// strings match a pattern, and it stops at [`u128::MAX`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BodySize {
    /// With one byte for each character of a string.
    pub plain: u128,
    /// With six bytes, as in `\u0000`, for each character that may need an escape.
    pub escaped: u128,
}

/// A place where a form is unbounded or open, or says something that was not analysed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exposure {
    /// Where it is, in a body.
    pub path: Path,
    /// What sort of thing it is.
    pub kind: ExposureKind,
    /// What it is, in words.
    pub what: String,
}

/// The sorts of [`Exposure`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExposureKind {
    /// A string, number, list or object with no limit on its size or its members.
    Unbounded,
    /// A cycle of references.
    Recursion,
    /// A keyword or format that JSON Schema does not define.
    Unknown,
    /// A keyword such as `not`, whose effect the measures leave out.
    Unanalysed,
}

/// The longest spelling of an `f64`: `-2.2250738585072014e-308`.
const FLOAT_BYTES: u128 = 24;

/// How deep objects and lists nest, or `None` if without end.
pub fn depth(graph: &Graph) -> Option<usize> {
    let depth = maximise(graph, graph.root, &mut HashMap::new(), &|case, of| {
        let mut deepest = 0;
        for (_, id) in children(graph, case) {
            deepest = deepest.max(of(id)?);
        }
        Some(match &case.shape {
            Values::List(_) | Values::Object(_) => deepest + 1,
            Values::Const(value) => nesting(value),
            _ => 0,
        })
    });
    depth.map(|depth| depth as usize)
}

fn nesting(value: &Value) -> u128 {
    match value {
        Value::Array(items) => 1 + items.iter().map(nesting).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(nesting).max().unwrap_or(0),
        _ => 0,
    }
}

pub fn largest_body(graph: &Graph) -> Option<BodySize> {
    let largest = |width| {
        maximise(
            graph,
            graph.root,
            &mut HashMap::new(),
            &|case, of| match &case.shape {
                Values::Const(value) => Some(value.to_string().len() as u128),
                Values::Numbers(numbers) => number_bytes(numbers),
                Values::Strings(text) => text_bytes(text, width),
                Values::List(list) => list_bytes(list, of),
                Values::Object(object) => object_bytes(graph, object, width, of),
            },
        )
    };
    Some(BodySize {
        plain: largest(1)?,
        escaped: largest(6)?,
    })
}

type Of<'a> = &'a mut dyn FnMut(Id) -> Option<u128>;

/// The greatest `measure` of a node's cases. A cycle has none.
fn maximise(
    graph: &Graph,
    id: Id,
    known: &mut HashMap<Id, Option<u128>>,
    measure: &dyn Fn(&Case, Of<'_>) -> Option<u128>,
) -> Option<u128> {
    if let Some(&answer) = known.get(&id) {
        return answer;
    }
    known.insert(id, None);
    let mut greatest = 0;
    for case in graph.cases(id) {
        greatest = greatest.max(measure(case, &mut |id| {
            maximise(graph, id, known, measure)
        })?);
    }
    known.insert(id, Some(greatest));
    Some(greatest)
}

fn number_bytes(numbers: &Numbers) -> Option<u128> {
    let (Some(low), Some(high)) = numbers.whole_range() else {
        return None;
    };
    let digits = match numbers.ends().find(|end| is_huge(end)) {
        _ if numbers.step.is_none() => return Some(FLOAT_BYTES),
        Some(_) => numbers
            .ends()
            .map(|end| format!("{:.0}", float(end)).len())
            .max()?,
        None => low.to_string().len().max(high.to_string().len()),
    };
    Some(digits as u128)
}

fn text_bytes(text: &Strings, width: u128) -> Option<u128> {
    let is_plain = text.patterns.iter().any(|it| pattern::is_plain(it));
    let width = if is_plain { 1 } else { width };
    text.len
        .is_bounded()
        .then(|| u128::from(text.len.max) * width + 2)
}

/// Brackets around `parts`, each of which is counted with a comma.
fn enclosed(parts: u128) -> u128 {
    parts.max(1).saturating_add(1)
}

fn list_bytes(list: &List, of: Of<'_>) -> Option<u128> {
    let most = list.count.is_bounded().then_some(list.count.max)?;
    let mut parts = 0u128;
    for &id in list.prefix.iter().take(most as usize) {
        parts = parts.saturating_add(of(id)?).saturating_add(1);
    }
    if let rest @ 1.. = most.saturating_sub(list.prefix.len() as u64) {
        let each = of(list.items)?.saturating_add(1);
        parts = parts.saturating_add(each.saturating_mul(rest.into()));
    }
    Some(enclosed(parts))
}

fn object_bytes(graph: &Graph, object: &Object, width: u128, of: Of<'_>) -> Option<u128> {
    let mut room = object.count.is_bounded().then_some(object.count.max)?;
    // Whether it must be there, its size with a colon and a comma, and how many there can be.
    let mut kinds = Vec::new();
    for member in object.members.iter().filter(|it| !graph.is_empty(it.node)) {
        let name = Value::from(member.name.as_str()).to_string().len() as u128;
        kinds.push((
            member.required,
            of(member.node)?.saturating_add(name + 2),
            1,
        ));
    }
    if has_others(graph, object) {
        let mut name = 0;
        for text in name_texts(graph, object) {
            name = name.max(text_bytes(text, width)?);
        }
        kinds.push((false, of(object.others)?.saturating_add(name + 2), room));
    }
    kinds.sort_unstable();
    let mut parts = 0u128;
    for (_, bytes, count) in kinds.into_iter().rev() {
        let count = count.min(room);
        room -= count;
        parts = parts.saturating_add(bytes.saturating_mul(count.into()));
    }
    Some(enclosed(parts))
}

fn has_others(graph: &Graph, object: &Object) -> bool {
    !graph.is_empty(object.others) && object.count.max > object.required().count() as u64
}

fn name_texts<'g>(graph: &'g Graph, object: &Object) -> impl Iterator<Item = &'g Strings> {
    graph
        .cases(object.names)
        .iter()
        .filter_map(|case| match &case.shape {
            Values::Strings(text) => Some(text),
            _ => None,
        })
}

/// The nodes that a value of `case` can hold, each with its step in a path.
fn children(graph: &Graph, case: &Case) -> Vec<(String, Id)> {
    let mut found = Vec::new();
    match &case.shape {
        Values::List(list) => {
            let prefix = list.prefix.iter().enumerate();
            found.extend(prefix.map(|(index, &id)| (index.to_string(), id)));
            found.push(("*".to_owned(), list.items));
            found.truncate(list.count.max.try_into().unwrap_or(usize::MAX));
        }
        Values::Object(object) => {
            found.extend(object.members.iter().map(|it| (it.name.clone(), it.node)));
            found.extend(has_others(graph, object).then(|| ("*".to_owned(), object.others)));
        }
        _ => {}
    }
    found.retain(|&(_, id)| id != NEVER);
    found
}

pub fn exposures(graph: &Graph) -> Vec<Exposure> {
    let mut found = Vec::new();
    let mut said = HashSet::new();
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(graph.root, Path::default())]);
    while let Some((id, path)) = queue.pop_front() {
        let mut faults = Vec::new();
        if id == ANY {
            faults.push((ExposureKind::Unbounded, "any value at all".to_owned()));
        } else if seen.insert(id) {
            for case in graph.cases(id) {
                faults.extend(faults_of(graph, case));
                let mut below = children(graph, case);
                // An open object has been reported, and that says it all.
                below.retain(|it| {
                    !matches!(case.shape, Values::Object(_)) || *it != ("*".into(), ANY)
                });
                queue.extend(below.into_iter().map(|(step, id)| (id, path.then(&step))));
            }
        }
        let origin = graph.nodes[id].places.first();
        let origin = origin.map_or_else(|| path.to_string(), |it| without_level(it));
        for (kind, what) in faults {
            if said.insert((origin.clone(), what.clone())) {
                let path = path.clone();
                found.push(Exposure { path, kind, what });
            }
        }
    }
    found
}

fn faults_of(graph: &Graph, case: &Case) -> Vec<(ExposureKind, String)> {
    let unless_bounded = |span: Span, what| (!span.is_bounded()).then_some(what);
    let mut faults = Vec::new();
    match &case.shape {
        Values::Const(_) => {}
        Values::Numbers(numbers) => faults.extend(match (&numbers.low, &numbers.high) {
            (None, None) => Some("a number with no range"),
            (None, _) => Some("a number with no minimum"),
            (_, None) => Some("a number with no maximum"),
            _ => None,
        }),
        Values::Strings(text) => faults.extend(unless_bounded(text.len, "a string of any length")),
        Values::List(list) => faults.extend(unless_bounded(list.count, "a list of any length")),
        Values::Object(object) if !has_others(graph, object) => {}
        Values::Object(object) if object.others == ANY => {
            faults.push("an open object, which takes fields that it does not list");
        }
        Values::Object(object) => {
            faults.extend(unless_bounded(object.count, "a map of any size"));
            let names = name_texts(graph, object);
            faults.extend(names.filter_map(|it| unless_bounded(it.len, "keys of any length")));
        }
    }
    let opaque = case
        .opaque
        .iter()
        .filter(|it| !matches!(&*it.keyword, "oneOf" | "multipleOf"));
    let opaque = opaque.map(|it| format!("`{}` was not analysed, and may limit more", it.keyword));
    let faults = faults
        .into_iter()
        .map(|it| (ExposureKind::Unbounded, it.to_owned()));
    faults
        .chain(opaque.map(|it| (ExposureKind::Unanalysed, it)))
        .collect()
}
