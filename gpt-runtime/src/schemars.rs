//! Hands a form to schemars, for `#[form(root, schemars)]`.

pub use std::borrow::Cow;

use gpt_form::keyword::is_vast;
pub use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value};

use crate::Root;
use crate::shape::Shape;

/// In JSON values. Levels of a recursion multiply when they are written out, so past this they stay references,
/// as schemars' own do.
const MAX_INLINED: usize = 4096;

/// Tells whether `T` implements `Deserialize`: an inherent constant comes before a trait's, if its bounds hold.
pub struct Probe<T>(std::marker::PhantomData<T>);

impl<T: serde::Deserialize<'static>> Probe<T> {
    pub const HAS_DESERIALIZE: bool = true;
}

pub trait Unreadable {
    const HAS_DESERIALIZE: bool = false;
}

impl<T> Unreadable for Probe<T> {}

/// For a root that has `schemars` and not `deserialize`.
#[track_caller]
pub const fn check_enforced(has_deserialize: bool) {
    assert!(
        !has_deserialize,
        "this publishes the form, but the type's own `Deserialize` would not enforce it; remove that derive and write \
         #[form(root, schemars, deserialize)], or write #[form(root, schemars(unenforced))] if that is meant"
    );
}

pub fn name<T: Root>() -> &'static str {
    match T::SHAPE {
        Shape::Named(link) => link.definition().map_or("", |definition| definition.name),
        _ => "",
    }
}

/// schemars takes two types of one id for one. Their forms are all that they have to differ in.
pub fn schema_id<T: Root>() -> Cow<'static, str> {
    [name::<T>(), T::SCHEMA].concat().into()
}

/// The form as a schema, with its `$defs` registered among the generator's definitions.
///
/// Each takes the root's name as a prefix. The generator cannot reserve a name, so a plain one could
/// later be taken for that of another type, whose bounds are different.
pub fn json_schema<T: Root>(generator: &mut SchemaGenerator) -> Schema {
    register(T::SCHEMA, name::<T>(), generator)
}

fn register(form: &str, root: &str, generator: &mut SchemaGenerator) -> Schema {
    let mut form: Map<String, Value> = serde_json::from_str(form).expect("a form is an object");
    drop_vast_bounds(&mut form);
    let Some(Value::Object(definitions)) = form.shift_remove("$defs") else {
        return form.into();
    };
    if generator.settings().inline_subschemas {
        let (mut whole, mut budget) = (Value::Object(form.clone()), MAX_INLINED);
        if inline(&mut whole, &definitions, &mut budget).is_some() {
            return whole.try_into().expect("a form is an object");
        }
    }
    let path = generator
        .settings()
        .definitions_path
        .trim_start_matches('#');
    let path = format!("#{}/", path.trim_end_matches('/'));

    // Roots in different modules can have one name.
    let mut prefix = format!("{root}_");
    for number in 2_u64.. {
        let moved = definitions.iter().map(|(name, definition)| {
            let mut definition = definition.clone();
            redirect(&mut definition, &format!("{path}{prefix}"));
            (format!("{prefix}{name}"), definition)
        });
        let moved: Vec<_> = moved.collect();
        let known = generator.definitions_mut();
        if moved
            .iter()
            .all(|(name, new)| known.get(name).is_none_or(|old| old == new))
        {
            known.extend(moved);
            break;
        }
        prefix = format!("{root}{number}_");
    }
    form.values_mut()
        .for_each(|value| redirect(value, &format!("{path}{prefix}")));
    form.into()
}

/// Leaves out the bounds that no reply reaches, such as `auto`'s fallbacks. A model's runtime would try to count to them.
/// A member that has such a keyword's name holds a schema and not a number, so it is never taken for one.
fn drop_vast_bounds(schema: &mut Map<String, Value>) {
    fn within(value: &mut Value) {
        match value {
            Value::Object(schema) => drop_vast_bounds(schema),
            Value::Array(items) => items.iter_mut().for_each(within),
            _ => {}
        }
    }
    let is_map = schema.get("type").is_some_and(|it| it == "object");
    schema.retain(|keyword, value| {
        within(value);
        // All that is left of it says that names are strings.
        if is_map
            && keyword == "propertyNames"
            && value
                .as_object()
                .is_some_and(|it| it.len() == 1 && it.get("type").is_some_and(|it| it == "string"))
        {
            return false;
        }
        !value.as_f64().is_some_and(|it| is_vast(keyword, it))
    });
}

/// Puts each definition in place of its references, unless that takes more than the `budget`.
fn inline(value: &mut Value, definitions: &Map<String, Value>, budget: &mut usize) -> Option<()> {
    *budget = budget.checked_sub(1)?;
    while let Some(name) = value.get("$ref").and_then(Value::as_str) {
        *value = definitions.get(name.strip_prefix("#/$defs/")?)?.clone();
    }
    match value {
        Value::Object(members) => members
            .values_mut()
            .try_for_each(|member| inline(member, definitions, budget)),
        Value::Array(items) => items
            .iter_mut()
            .try_for_each(|item| inline(item, definitions, budget)),
        _ => Some(()),
    }
}

/// Points each reference at `start`, followed by the name that it had. A member that is called `$ref`
/// holds a schema and not a string, so it is never taken for one.
fn redirect(value: &mut Value, start: &str) {
    match value {
        Value::Object(members) => match members.get_mut("$ref") {
            Some(Value::String(reference)) => *reference = reference.replacen("#/$defs/", start, 1),
            _ => members
                .values_mut()
                .for_each(|member| redirect(member, start)),
        },
        Value::Array(items) => items.iter_mut().for_each(|item| redirect(item, start)),
        _ => {}
    }
}
