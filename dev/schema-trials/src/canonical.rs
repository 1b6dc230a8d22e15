//! Writes forms so that two which accept the same bodies for a plain reason become equal.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Value, json};

/// Whether two forms differ only in descriptions, in order, in `$defs` and in how unions nest.
pub fn are_equivalent(a: &Value, b: &Value) -> bool {
    let mut canon = Canon::default();
    let [a, b] = [a, b].map(|form| {
        canon.definitions.clear();
        canon.branches(form, form)
    });
    a == b
}

/// Numbers each distinct branch, so that a shared definition is not written out again and again.
#[derive(Default)]
struct Canon {
    numbers: HashMap<String, usize>,
    definitions: HashMap<String, BTreeSet<usize>>,
}

impl Canon {
    fn branches(&mut self, schema: &Value, form: &Value) -> BTreeSet<usize> {
        if let Some(reference) = schema["$ref"].as_str() {
            if !self.definitions.contains_key(reference) {
                let target = form.pointer(&reference[1..]).unwrap_or(&Value::Null);
                let branches = self.branches(target, form);
                self.definitions.insert(reference.to_owned(), branches);
            }
            return self.definitions[reference].clone();
        }
        if let Some(branches) = schema["anyOf"].as_array() {
            return branches
                .iter()
                .flat_map(|it| self.branches(it, form))
                .collect();
        }
        let branches = match (schema["enum"].as_array(), schema["type"].as_str()) {
            (Some(values), _) => values.clone(),
            (_, Some("null")) => vec![Value::Null],
            (_, Some("boolean")) => vec![json!(true), json!(false)],
            _ => vec![self.keywords(schema, form)],
        };
        let number = |branch: Value| {
            let next = self.numbers.len();
            *self.numbers.entry(branch.to_string()).or_insert(next)
        };
        branches.into_iter().map(number).collect()
    }

    fn keywords(&mut self, schema: &Value, form: &Value) -> Value {
        let mut canonical = json!({});
        for (keyword, value) in schema.as_object().into_iter().flatten() {
            let mut inner = |schema| json!(self.branches(schema, form));
            canonical[keyword] = match (keyword.as_str(), value) {
                ("description" | "$defs", _) => continue,
                ("properties", Value::Object(members)) => {
                    members.iter().map(|(name, it)| (name, inner(it))).collect()
                }
                ("prefixItems", Value::Array(items)) => items.iter().map(inner).collect(),
                ("required", Value::Array(names)) => {
                    json!(names.iter().map(Value::as_str).collect::<BTreeSet<_>>())
                }
                (_, Value::Object(_)) => inner(value),
                (_, Value::Number(number)) if schema["type"] == "number" => json!(number.as_f64()),
                _ => value.clone(),
            };
        }
        canonical.sort_all_objects();
        canonical
    }
}

#[test]
fn a_different_bound_is_seen_through_references() {
    let form =
        |max: u8| json!({"anyOf": [{"$ref": "#/$defs/A"}], "$defs": {"A": {"maxLength": max}}});
    assert!(are_equivalent(
        &form(1),
        &json!({"description": "x", "maxLength": 1})
    ));
    assert!(!are_equivalent(&form(1), &form(2)));
}
