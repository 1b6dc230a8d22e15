//! Puts older drafts, OpenAPI 3.0 and the generators' own words into those of draft 2020-12.
//!
//! Subschemas stay where they are as far as they can, so that pointers hold in both spellings.

use gpt_schema::dialect::{self, rewrite};
use gpt_schema::draft::Draft;
use gpt_schema::index::Index;
use gpt_schema::judge::respelled;
use gpt_schema::keyword::{entries, is_constraint, reference};
use serde_json::{Map, Value, json};

use super::{Error, path::child};

/// A schema that means in draft 2020-12 what `schema` does in its own. Each reference in it is a pointer.
pub fn upgrade(schema: &Value) -> Result<Value, Error> {
    let (index, mut upgraded) = (Index::new(schema), schema.clone());
    rewrite(&mut upgraded, "", &mut |schema, pointer| {
        if let Some(Value::String(written)) = schema.get_mut("$ref") {
            let target = index.resolve(pointer, written);
            *written = reference(
                &target
                    .map_err(|why| Error::at(&child(pointer, "$ref"), why))?
                    .0,
            );
        }
        Ok(())
    })?;
    rewrite(&mut upgraded, "", &mut |schema, pointer| {
        let Value::Object(keywords) = schema else {
            return Ok(());
        };
        let own = keywords.shift_remove("$schema");
        let draft = own
            .and_then(|it| Draft::from_uri(&it))
            .unwrap_or(index.scope(pointer).draft);
        keywords.retain(|it, _| {
            !dialect::annotates(it) && !["$anchor", "$id", draft.id_keyword()].contains(&&**it)
        });
        if draft != Draft::V2020 {
            exclusive_flags(keywords);
            tuple(keywords);
            dependencies(keywords);
        }
        if draft.asserts("nullable") {
            nullable(keywords);
        }
        format(keywords);
        pattern_properties(keywords);
        Ok(())
    })?;
    // What stands beside `$ref` still depends on the draft.
    if let Some(draft) = schema["$schema"].as_str() {
        upgraded["$schema"] = draft.into();
    }
    Ok(upgraded)
}

type Keywords = Map<String, Value>;

fn rename(keywords: &mut Keywords, old: &str, new: &str) {
    if let Some(value) = keywords.shift_remove(old) {
        keywords.insert(new.to_owned(), value);
    }
}

fn conjoin(keywords: &mut Keywords, schema: Value) {
    if let Value::Array(all) = keywords.entry("allOf").or_insert(json!([])) {
        all.push(schema);
    }
}

fn exclusive_flags(keywords: &mut Keywords) {
    for (bound, flag) in [
        ("minimum", "exclusiveMinimum"),
        ("maximum", "exclusiveMaximum"),
    ] {
        if keywords.get(flag).is_some_and(Value::is_boolean)
            && keywords.shift_remove(flag) == Some(true.into())
        {
            rename(keywords, bound, flag);
        }
    }
}

fn tuple(keywords: &mut Keywords) {
    if keywords.get("items").is_some_and(Value::is_array) && !keywords.contains_key("prefixItems") {
        rename(keywords, "items", "prefixItems");
        rename(keywords, "additionalItems", "items");
    }
    keywords.shift_remove("additionalItems");
}

fn dependencies(keywords: &mut Keywords) {
    if let Some(all @ Value::Object(_)) = keywords.get("dependencies").cloned() {
        keywords.shift_remove("dependencies");
        for (name, dependent) in entries(&all) {
            let keyword = if dependent.is_array() {
                "dependentRequired"
            } else {
                "dependentSchemas"
            };
            conjoin(keywords, json!({keyword: {name: dependent}}));
        }
    }
}

/// `null` passes every keyword but these, which speak of values of any type.
fn nullable(keywords: &mut Keywords) {
    if !keywords.get("nullable").is_some_and(Value::is_boolean)
        || keywords.shift_remove("nullable") != Some(true.into())
    {
        return;
    }
    let moved = [
        "$ref", "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "const",
    ];
    let moved = Keywords::from_iter(
        moved
            .iter()
            .filter_map(|it| keywords.shift_remove_entry(*it)),
    );
    if !moved.is_empty() {
        keywords.insert("anyOf".to_owned(), json!([moved, {"type": "null"}]));
    }
    for (keyword, null) in [("type", json!("null")), ("enum", Value::Null)] {
        match keywords.get_mut(keyword) {
            Some(Value::Array(values)) if !values.contains(&null) => values.push(null),
            Some(name @ Value::String(_)) if *name != null => {
                *name = Value::Array(vec![name.take(), null])
            }
            _ => {}
        }
    }
}

fn format(keywords: &mut Keywords) {
    let name = keywords.get("format").and_then(Value::as_str);
    let Some(meaning) = name.and_then(dialect::format) else {
        return;
    };
    keywords.shift_remove("format");
    for (keyword, value) in entries(meaning).filter(|it| is_constraint(it.0)) {
        match keywords.get(keyword) {
            None => _ = keywords.insert(keyword.to_owned(), value.clone()),
            Some(own) if own != value => conjoin(keywords, json!({keyword: value})),
            Some(_) => {}
        }
    }
}

fn pattern_properties(keywords: &mut Keywords) {
    if let Some(Value::Object(schemas)) = keywords.get_mut("patternProperties") {
        for (pattern, schema) in std::mem::take(schemas) {
            let mut pattern = respelled(&pattern).unwrap_or(pattern);
            // Two spellings of one pattern must stay two keys.
            while schemas.contains_key(&pattern) {
                pattern += "(?:)";
            }
            schemas.insert(pattern, schema);
        }
    }
}
