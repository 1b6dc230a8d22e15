//! Bodies that every address must refuse, most of them one step from a valid one.

use gpt_review::PublishedForm;
use serde_json::{Value, json};

use crate::body::Checker;

/// A body, after what it is in words.
pub type Miss = (String, Vec<u8>);

/// A change to one value, if it applies.
type Edit = fn(&Value) -> Option<Value>;

const EDITS: &[(&str, Edit)] = &[
    ("an unknown field", |it| {
        let mut members = it.as_object()?.clone();
        members.insert("gptform-probe".into(), true.into());
        Some(members.into())
    }),
    ("a missing field", |it| {
        Some(it.as_object()?.clone().into_iter().skip(1).collect())
    }),
    ("a value of another type", |it| {
        Some(if it.is_string() {
            json!(7)
        } else {
            it.to_string().into()
        })
    }),
    ("null", |_| Some(Value::Null)),
    ("an empty string", |it| it.is_string().then(|| "".into())),
    ("a long string", |it| {
        it.is_string().then(|| "x".repeat(20_000).into())
    }),
    ("a large number", |it| {
        it.is_number().then(|| json!(1u64 << 53))
    }),
    ("a small number", |it| {
        it.is_number().then(|| json!(-(1i64 << 53)))
    }),
    ("an empty list", |it| it.is_array().then(|| json!([]))),
    ("a long list", |it| {
        Some(vec![it.get(0)?.clone(); 300].into())
    }),
];

pub fn malformed() -> Vec<Miss> {
    let bodies = [
        ("a cut-off body", r#"{"a":["#),
        ("plain words", "gptform probe"),
    ];
    bodies
        .map(|(what, body)| (what.to_owned(), body.into()))
        .into()
}

pub fn trailing(valid: &Value) -> Vec<Miss> {
    let tails = [
        ("a second value", " {}"),
        ("text after the value", " [end of text]"),
    ];
    tails
        .map(|(what, tail)| (what.to_owned(), format!("{valid}{tail}").into()))
        .into()
}

/// Repeats the first member of the outermost object, and of the deepest.
pub fn repeated(valid: &Value) -> Vec<Miss> {
    let objects = parts(valid).into_iter().filter_map(|(pointer, part)| {
        let (name, value) = part.as_object()?.iter().next()?;
        let (name, whole) = (Value::from(name.as_str()), part.to_string());
        let body =
            valid
                .to_string()
                .replacen(&whole, &format!("{{{name}:{value},{}", &whole[1..]), 1);
        Some((
            format!("{name} twice at {}", place(&pointer)),
            body.into_bytes(),
        ))
    });
    let mut objects: Vec<_> = objects.collect();
    if objects.len() > 2 {
        objects.drain(1..objects.len() - 1);
    }
    objects
}

/// One body for each sort of edit that makes `valid` fail the form.
pub fn rejected(form: &PublishedForm, valid: &Value) -> Vec<Miss> {
    // Such a form fails every body here, though the address may accept some.
    let checker = Checker::of(form);
    if matches!(checker, Checker::Foreign(_)) && form.ensure_checkable().is_err() {
        return Vec::new();
    }
    let parts = parts(valid);
    let misses = EDITS.iter().filter_map(|(what, edit)| {
        parts.iter().rev().take(200).find_map(|(pointer, part)| {
            let mut body = valid.clone();
            *body.pointer_mut(pointer)? = edit(part)?;
            checker.check(body.to_string().as_bytes()).err()?;
            Some((
                format!("{what} at {}", place(pointer)),
                body.to_string().into(),
            ))
        })
    });
    misses.collect()
}

fn place(pointer: &str) -> &str {
    if pointer.is_empty() {
        "the root"
    } else {
        pointer
    }
}

/// Every value in `whole` with its pointer, the shallowest first.
fn parts(whole: &Value) -> Vec<(String, &Value)> {
    let mut found = vec![(String::new(), whole)];
    let mut next = 0;
    while let Some((pointer, value)) = found.get(next).cloned() {
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            found.push((format!("{pointer}/{index}"), item));
        }
        for (name, member) in value.as_object().into_iter().flatten() {
            found.push((gpt_form::pointer::child(&pointer, name), member));
        }
        next += 1;
    }
    found
}
