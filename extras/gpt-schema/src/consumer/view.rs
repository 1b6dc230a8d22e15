//! A looser copy of a form, without what a consumer cannot take.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{
    Consumer, Outcome, Survey,
    mend::{loosen, loosen_bounds, make_optional},
    rules::Mend,
    words::kin,
};
use crate::keyword::{self, descendants, entries, subschemas};

/// Under these, loosening a schema could tighten the whole. They are loosened away first.
const NOT_MONOTONE: &[&str] = &[
    "oneOf",
    "not",
    "if",
    "then",
    "else",
    "maxContains",
    "unevaluatedItems",
    "unevaluatedProperties",
];

/// One mend can call for another, as when a length is read once the pattern beside it is gone.
/// No chain of them is this long.
const ROUNDS: usize = 24;

/// A copy of `form` that accepts all that the form does, with as little as can be of what
/// `consumer` fails on, mishandles or is not known to take.
pub fn view(form: &Value, consumer: Consumer) -> Value {
    let mut view = form.clone();
    for _ in 0..ROUNDS {
        let before = view.clone();
        let edits = edits(&before, consumer);
        if !edits.is_empty() && !redefine(&mut view, &edits) {
            apply(&mut view, edits);
        }
        if view == before {
            break;
        }
    }
    view
}

/// Takes out whatever could admit less when a schema within it admits more.
pub fn make_monotone(view: &mut Value) {
    let is_left = |view: &Value| {
        let mut schemas = descendants(view, "").into_iter();
        schemas.any(|(_, schema)| NOT_MONOTONE.iter().any(|it| schema.get(it).is_some()))
    };
    for _ in 0..ROUNDS {
        if !is_left(view) {
            break;
        } else if !redefine(view, &[]) {
            apply(view, Vec::new());
        }
    }
}

pub struct Edit {
    pub pointer: String,
    pub keyword: String,
    mend: Mend,
}

pub fn edits(form: &Value, consumer: Consumer) -> Vec<Edit> {
    let survey = Survey::of(form);
    let mut hits = survey.hits(consumer);
    hits.retain(|hit| hit.outcome != Outcome::Warns && !matches!(hit.mend, Mend::Nothing));
    let edits = hits.iter().map(|hit| Edit {
        pointer: hit.site.pointer.clone(),
        keyword: hit.keyword.unwrap_or_default().to_owned(),
        mend: hit.mend,
    });
    edits.collect()
}

fn apply(view: &mut Value, mut edits: Vec<Edit>) {
    let schemas = descendants(view, "");
    for (pointer, schema) in &schemas {
        let present = NOT_MONOTONE.iter().filter(|it| schema.get(it).is_some());
        edits.extend(present.map(|keyword| Edit {
            pointer: pointer.clone(),
            keyword: keyword.to_string(),
            mend: Mend::Describe,
        }));
    }
    // What holds schemas goes in a round of its own, to be described while they are whole.
    let holds_schemas = |edit: &Edit| {
        let schema = keyword::resolve(view, &edit.pointer);
        matches!(edit.mend, Mend::Describe)
            && subschemas(schema, "")
                .iter()
                .any(|it| it.keyword == edit.keyword)
    };
    if edits.iter().any(holds_schemas) {
        edits.retain(holds_schemas);
    }
    // In reverse, a schema comes before those that it stands in.
    edits.sort_by_cached_key(|edit| {
        let mut keywords = entries(keyword::resolve(view, &edit.pointer));
        let place = keywords.position(|(it, _)| it == edit.keyword);
        (std::cmp::Reverse(edit.pointer.clone()), place)
    });
    edits.dedup_by(|a, b| {
        let both_describe = matches!((a.mend, b.mend), (Mend::Describe, Mend::Describe));
        both_describe && (&a.pointer, &a.keyword) == (&b.pointer, &b.keyword)
    });
    for together in edits.chunk_by(|a, b| a.pointer == b.pointer) {
        let described = together
            .iter()
            .filter(|it| matches!(it.mend, Mend::Describe));
        let described = described.map(|it| it.keyword.as_str());
        for edit in together {
            match (edit.mend, view.pointer_mut(&edit.pointer)) {
                (Mend::Describe, Some(Value::Object(schema))) => match kin(&edit.keyword) {
                    Some(kin) => {
                        loosen_bounds(schema, described.clone().filter(|it| kin.contains(it)));
                    }
                    None => loosen(schema, &edit.keyword),
                },
                (Mend::Edit(edit), Some(schema)) => edit(schema),
                (Mend::Optional, _) => make_optional(view, &edit.pointer),
                _ => {}
            }
        }
    }
}

pub fn is_definition(pointer: &str) -> bool {
    let steps: Vec<_> = pointer.split('/').collect();
    matches!(steps[..], [""] | ["", "$defs" | "definitions", _])
}

/// Makes a plain definition of each schema that is referred to in a way that `edits` object to, or
/// in a place that they might remove. Tells whether there was any.
fn redefine(root: &mut Value, edits: &[Edit]) -> bool {
    let references = |root: &Value| -> Vec<(String, String)> {
        let all = descendants(root, "").into_iter();
        all.filter_map(|(pointer, schema)| Some((pointer, keyword::target(schema)?)))
            .collect()
    };
    let objected: BTreeSet<_> = (edits.iter())
        .filter(|edit| matches!(edit.mend, Mend::Redefine))
        .filter_map(|edit| keyword::target(keyword::resolve(root, &edit.pointer)))
        .collect();
    let drops_definitions = edits.iter().any(|edit| edit.keyword == "definitions");
    let mut names = BTreeMap::new();
    for (_, target) in references(root) {
        let must_move = !is_definition(&target)
            || objected.contains(&target)
            || drops_definitions && target.starts_with("/definitions/");
        if must_move && !names.contains_key(&target) {
            let last = target.rsplit('/').next().unwrap_or_default();
            let stem: String = last.chars().filter(char::is_ascii_alphanumeric).collect();
            let fresh = (0..).map(|n| match n {
                0 => stem.clone(),
                _ => format!("{stem}Part{n}"),
            });
            let mut fresh = fresh.filter(|it| !it.is_empty() && root["$defs"].get(it).is_none());
            let name = fresh.next().unwrap_or_default();
            let mut copy = keyword::resolve(root, &target).clone();
            if let Some(copy) = copy.as_object_mut() {
                copy.retain(|it, _| {
                    !["$defs", "definitions", "$id", "$schema"].contains(&it.as_str())
                });
            }
            root["$defs"][&name] = copy;
            names.insert(target, name);
        }
    }
    for (pointer, target) in references(root) {
        if let (Some(name), Some(schema)) = (names.get(&target), root.pointer_mut(&pointer)) {
            schema["$ref"] = format!("#/$defs/{name}").into();
        }
    }
    for target in names.keys().filter(|it| is_definition(it)) {
        if let [holder, name] = &gpt_form::pointer::steps(target).collect::<Vec<_>>()[..] {
            root[holder].as_object_mut().map(|it| it.shift_remove(name));
        }
    }
    !names.is_empty()
}
