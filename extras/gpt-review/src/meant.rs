//! Which branch of a union a rejected value was meant for. It words a rejection, and changes no verdict.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use gpt_form::pointer::steps;
use serde_json::Value;

use super::keyword::{self, elements, entries, listed};

/// A message lists this many values.
const SHOWN: usize = 12;

/// A member of the value, or with `None` the value itself.
type Place<'a> = Option<&'a str>;

pub enum Meant<'a> {
    /// One of the branches at these positions, which are alike but for their faults. There may be none.
    Among(Vec<usize>),
    /// No branch lists what is in this place, as the words say.
    Unlisted(Place<'a>, String),
}

/// What `value` was meant for, in the union at `pointer`. `given` is `meaning` as it was written.
///
/// Of the branches that take its type, that is the one that a `discriminator` names, or else a tag; or
/// else the one that knows most of its members.
pub fn meant<'a>(
    meaning: &'a Value,
    given: &'a Value,
    pointer: &str,
    value: &'a Value,
) -> Meant<'a> {
    let branches = elements(keyword::resolve(meaning, pointer));
    let mut sketcher = Sketcher {
        root: meaning,
        value,
        known: HashMap::new(),
    };
    let sketches = branches.iter().map(|it| sketcher.of(it, value)).enumerate();
    let sketches = Vec::from_iter(sketches.filter_map(|(index, it)| Some((index, it?))));
    if let Some((place, values)) = refused_by_all(&sketches) {
        return unlisted(place, place.map_or(value, |name| &value[name]), values);
    }

    let places = |is: fn(&Fit<'_>) -> bool| -> BTreeSet<Place<'a>> {
        let fits = sketches.iter().flat_map(|it| &it.1);
        fits.filter(|it| is(it.1)).map(|it| *it.0).collect()
    };
    let admitted = places(|it| matches!(it, Fit::Listed));
    let tags = &admitted & &places(|it| matches!(it, Fit::Unlisted(_)));

    // A discriminator is not enforced, so a name that it lacks is no fault.
    let named = discriminator(given, pointer, branches)
        .and_then(|(tag, names)| *names.get(value[tag].as_str()?)?);

    let likeness = |(index, sketch): &(usize, Sketch<'_>)| {
        let refused = sketch.iter().filter(|it| matches!(it.1, Fit::Unlisted(_)));
        let wrong_tags = refused.clone().filter(|it| tags.contains(it.0)).count();
        let is_right = |tag: &&Place<'_>| matches!(sketch.get(*tag), Some(Fit::Listed));
        (
            named == Some(*index),
            Reverse(wrong_tags),
            tags.iter().filter(is_right).count(),
            sketch.keys().flatten().count(),
            Reverse(refused.count()),
        )
    };
    let best = sketches.iter().map(likeness).max();
    let likely = sketches.iter().filter(|it| Some(likeness(it)) == best);
    Meant::Among(likely.map(|it| it.0).collect())
}

/// A place for which each of several branches lists other values, and those values.
fn refused_by_all<'a>(sketches: &[(usize, Sketch<'a>)]) -> Option<(Place<'a>, Vec<Value>)> {
    let [(_, first), _, ..] = sketches else {
        return None;
    };
    first.keys().find_map(|place| {
        let mut all = Vec::new();
        for (_, sketch) in sketches {
            let Fit::Unlisted(lists) = sketch.get(place)? else {
                return None;
            };
            all.extend(lists.iter().copied().flatten().cloned());
        }
        Some((*place, all))
    })
}

fn unlisted<'a>(
    place: Place<'a>,
    value: &Value,
    values: impl IntoIterator<Item = Value>,
) -> Meant<'a> {
    let mut seen = BTreeSet::new();
    let values = values.into_iter().map(|it| it.to_string());
    let mut values = Vec::from_iter(values.filter(|it| seen.insert(it.clone())));
    let more = match values.split_off(SHOWN.min(values.len())).len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    let shown = if_short(value).unwrap_or("the value".to_owned());
    Meant::Unlisted(
        place,
        format!("{shown} is not one of {}{more}", values.join(", ")),
    )
}

/// The member that OpenAPI's `discriminator` names, and for each of its values the branch, if it can be told.
fn discriminator<'a>(
    given: &'a Value,
    union: &str,
    branches: &[Value],
) -> Option<(&'a str, BTreeMap<String, Option<usize>>)> {
    let holder = union.rsplit_once('/')?.0;
    // `nullable` puts a union into the first branch of another.
    let holder = given
        .pointer(holder)
        .or_else(|| given.pointer(holder.strip_suffix("/anyOf/0")?))?;
    let hint = holder.get("discriminator")?;
    let definitions = branches
        .iter()
        .map(|it| steps(&keyword::target(it)?).last());
    let definitions: Vec<_> = definitions.collect::<Option<_>>()?;
    let mut names = BTreeMap::new();
    for (tag, target) in entries(&hint["mapping"]) {
        let name = target.as_str()?.rsplit('/').next()?;
        names.insert(tag.to_owned(), definitions.iter().position(|it| it == name));
    }
    let mapped = BTreeSet::from_iter(names.values().flatten().copied());
    for (index, name) in definitions.into_iter().enumerate() {
        if !mapped.contains(&index) {
            names.entry(name).or_insert(Some(index));
        }
    }
    Some((hint["propertyName"].as_str()?, names))
}

/// How a schema takes each place that it speaks of.
type Sketch<'a> = BTreeMap<Place<'a>, Fit<'a>>;

#[derive(Clone)]
enum Fit<'a> {
    /// It lists no values.
    Free,
    Listed,
    /// It lists only these others.
    Unlisted(Vec<&'a [Value]>),
}

impl Fit<'_> {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            // A base lists every tag, and what extends it only its own.
            (Self::Unlisted(a), Self::Unlisted(b)) => {
                let size = |lists: &Vec<&[Value]>| lists.iter().map(|it| it.len()).sum::<usize>();
                Self::Unlisted(std::cmp::min_by_key(a, b, size))
            }
            (Self::Free, fit) | (_, fit @ Self::Unlisted(_)) | (fit, _) => fit,
        }
    }

    fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Unlisted(mut a), Self::Unlisted(b)) => {
                a.extend(b);
                Self::Unlisted(a)
            }
            (Self::Unlisted(_), fit) | (_, fit @ Self::Listed) | (fit, _) => fit,
        }
    }
}

fn merge<'a>(
    mut a: Sketch<'a>,
    b: Sketch<'a>,
    join: fn(Fit<'a>, Fit<'a>) -> Fit<'a>,
) -> Sketch<'a> {
    for (place, fit) in b {
        let joined = match a.remove(&place) {
            Some(own) => join(own, fit),
            None => fit,
        };
        a.insert(place, joined);
    }
    a
}

/// What two branches say together. Where only one lists values, the other may take any.
fn either<'a>(mut a: Sketch<'a>, mut b: Sketch<'a>) -> Sketch<'a> {
    for place in Vec::from_iter(a.keys().chain(b.keys()).copied()) {
        a.entry(place).or_insert(Fit::Free);
        b.entry(place).or_insert(Fit::Free);
    }
    merge(a, b, Fit::or)
}

struct Sketcher<'a> {
    root: &'a Value,
    value: &'a Value,
    known: HashMap<(*const Value, *const Value), Option<Sketch<'a>>>,
}

impl<'a> Sketcher<'a> {
    /// `None` if the schema takes no value of this type.
    fn of(&mut self, schema: &'a Value, value: &'a Value) -> Option<Sketch<'a>> {
        let key = (std::ptr::from_ref(schema), std::ptr::from_ref(value));
        if let Some(known) = self.known.get(&key) {
            return known.clone();
        }
        self.known.insert(key, None);
        let mut sketch = self.own(schema, value)?;
        let target = keyword::target(schema).map(|it| keyword::resolve(self.root, &it));
        for part in target.into_iter().chain(elements(&schema["allOf"])) {
            sketch = merge(sketch, self.of(part, value)?, Fit::and);
        }
        for branches in ["anyOf", "oneOf"].iter().filter_map(|it| schema.get(it)) {
            let branches = elements(branches)
                .iter()
                .filter_map(|it| self.of(it, value));
            sketch = merge(sketch, branches.reduce(either)?, Fit::and);
        }
        // Unions that share branches would double a list at each level.
        for fit in sketch.values_mut() {
            if let Fit::Unlisted(lists) = fit {
                let mut seen = BTreeSet::new();
                lists.retain(|it| seen.insert(it.as_ptr()));
            }
        }
        self.known.insert(key, Some(sketch.clone()));
        Some(sketch)
    }

    /// What a schema says without its references and combinators. Only the union's own value is looked into.
    fn own(&mut self, schema: &'a Value, value: &'a Value) -> Option<Sketch<'a>> {
        let is_whole = std::ptr::eq(value, self.value);
        if schema == false || is_whole && !takes_type(schema, value) {
            return None;
        }
        let mut sketch = Sketch::new();
        if let Some(values) = listed(schema) {
            let equals =
                |it: &Value| it == value || it.is_number() && it.as_f64() == value.as_f64();
            let fit = match values.iter().any(equals) {
                true => Fit::Listed,
                false => Fit::Unlisted(vec![values]),
            };
            sketch.insert(None, fit);
        }
        for (name, member) in entries(&schema["properties"]).filter(|_| is_whole) {
            if let Some(mut inner) = value.get(name).and_then(|it| self.of(member, it)) {
                sketch.insert(Some(name), inner.remove(&None).unwrap_or(Fit::Free));
            }
        }
        Some(sketch)
    }
}

fn takes_type(schema: &Value, value: &Value) -> bool {
    let names: &[&str] = match value {
        Value::Null => &["null"],
        Value::Bool(_) => &["boolean"],
        Value::Number(_) if value.as_f64().is_some_and(|it| it.fract() == 0.0) => {
            &["integer", "number"]
        }
        Value::Number(_) => &["number"],
        Value::String(_) => &["string"],
        Value::Array(_) => &["array"],
        Value::Object(_) => &["object"],
    };
    let is_alike = |it: &Value| std::mem::discriminant(it) == std::mem::discriminant(value);
    keyword::has_type(schema, names) && listed(schema).is_none_or(|it| it.iter().any(is_alike))
}

pub fn if_short(value: &Value) -> Option<String> {
    Some(value.to_string()).filter(|it| it.len() <= 60)
}
