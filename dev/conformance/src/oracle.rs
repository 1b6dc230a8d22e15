//! The independent verdict: the `jsonschema` crate, with formats asserted.
//!
//! `serde_json` rounds numbers, so it would call `7.0000000000000000001` whole. A body with such a
//! number goes to a second validator, in which each number stands for its index in a table and a
//! custom keyword judges the spelling found there. Every other keyword is still `jsonschema`'s.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex},
};

use jsonschema::{Draft, Keyword, ValidationError, Validator};
use serde_json::{Value, json};

use crate::{Json, decimal::Decimal};

/// Judges values under one published form.
pub struct Oracle {
    plain: Validator,
    exact: Validator,
    spellings: Spellings,
    /// A fraction's multiples are only known by their digits.
    has_factor: bool,
}

type Spellings = Arc<Mutex<Vec<String>>>;

impl Oracle {
    /// # Panics
    ///
    /// If `form` is not a valid draft 2020-12 schema.
    pub fn new(form: &str) -> Self {
        let options = || {
            jsonschema::options()
                .with_draft(Draft::Draft202012)
                .should_validate_formats(true)
                .should_ignore_unknown_formats(false)
        };
        let spellings = Spellings::default();
        let table = spellings.clone();
        let plain = options().build(&serde_json::from_str(form).expect("the form is JSON"));
        let tree = Json::parse(form.as_bytes()).expect("the form is strict JSON");
        let exact = options()
            .with_keyword("exactly", move |_, schema, _| {
                let schema = Json::parse(schema.as_str().unwrap().as_bytes()).unwrap();
                Ok(Box::new(Exactly {
                    schema,
                    spellings: table.clone(),
                }))
            })
            .build(&with_exact_numbers(&tree));
        Self {
            plain: plain.unwrap_or_else(|error| panic!("{error}: {form}")),
            exact: exact.unwrap_or_else(|error| panic!("{error}: {form}")),
            spellings,
            has_factor: form.contains(r#""multipleOf":"#),
        }
    }

    /// Whether the form admits `value`.
    pub fn admits(&self, value: &Json) -> bool {
        if let Some(value) = to_value(value, &mut unrounded).filter(|_| !self.has_factor) {
            return self.plain.is_valid(&value);
        }
        // Equal numbers share an index, for `uniqueItems`.
        let mut indexes = HashMap::new();
        let mut spellings = Vec::new();
        let indexed = to_value(value, &mut |spelling| {
            let index = indexes.entry(Decimal::new(spelling)).or_insert_with(|| {
                spellings.push(spelling.to_owned());
                spellings.len() - 1
            });
            Some(json!(*index))
        });
        *self.spellings.lock().unwrap() = spellings;
        self.exact.is_valid(&indexed.unwrap())
    }
}

/// The number as `serde_json` can hold it, unless that would change a verdict.
fn unrounded(spelling: &str) -> Option<Value> {
    let float: f64 = spelling.parse().unwrap();
    let faithful =
        float.abs() < 2f64.powi(53) && (float.fract() == 0.0) == Decimal::new(spelling).is_whole();
    faithful.then(|| {
        if float.fract() == 0.0 {
            json!(float as i64)
        } else {
            json!(float)
        }
    })
}

fn to_value(value: &Json, number: &mut dyn FnMut(&str) -> Option<Value>) -> Option<Value> {
    Some(match value {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(spelling) => number(spelling)?,
        Json::String(text) => Value::String(text.clone()),
        Json::Array(elements) => elements
            .iter()
            .map(|element| to_value(element, number))
            .collect::<Option<_>>()?,
        Json::Object(members) => members
            .iter()
            .map(|(name, value)| Some((name.clone(), to_value(value, number)?)))
            .collect::<Option<_>>()?,
    })
}

/// Hands each schema that judges numbers to the `exactly` keyword.
fn with_exact_numbers(schema: &Json) -> Value {
    let lists_numbers = |values: &Json| {
        values
            .elements()
            .iter()
            .any(|value| matches!(value, Json::Number(_)))
    };
    if matches!(schema.text("type"), Some("integer" | "number"))
        || schema.get("enum").is_some_and(lists_numbers)
    {
        return json!({ "exactly": schema.to_string() });
    }
    match schema {
        Json::Array(elements) => elements.iter().map(with_exact_numbers).collect(),
        Json::Object(members) => members
            .iter()
            .map(|(name, value)| (name.clone(), with_exact_numbers(value)))
            .collect(),
        scalar => serde_json::from_str(&scalar.to_string()).unwrap(),
    }
}

struct Exactly {
    schema: Json,
    spellings: Spellings,
}

impl Exactly {
    fn admits_number(&self, spelling: &str) -> bool {
        let integer = self.schema.text("type") == Some("integer");
        let whole = |spelling: &str| Decimal::new(spelling).whole();
        if integer && whole(spelling).is_none() {
            return false;
        }
        // An integer is judged by its exact value, and a float after rounding to `f64`.
        let compare = |limit: &str| match integer
            || self.schema.text("type").is_none() && whole(limit).is_some()
        {
            true => whole(spelling).map(|value| value.cmp(&whole(limit).unwrap())),
            false => spelling
                .parse::<f64>()
                .unwrap()
                .partial_cmp(&limit.parse().unwrap()),
        };
        let holds = |keyword, test: fn(std::cmp::Ordering) -> bool| {
            self.schema
                .spelling(keyword)
                .is_none_or(|limit| compare(limit).is_some_and(test))
        };
        let listed = |values: &Json| {
            values.elements().iter().any(|value| {
                matches!(value, Json::Number(listed) if compare(listed).is_some_and(|order| order.is_eq()))
            })
        };
        let divides = |factor| Decimal::new(spelling).is_multiple_of(&Decimal::new(factor));
        holds("minimum", |order| order.is_ge())
            && holds("maximum", |order| order.is_le())
            && holds("exclusiveMinimum", |order| order.is_gt())
            && holds("exclusiveMaximum", |order| order.is_lt())
            && self.schema.spelling("multipleOf").is_none_or(divides)
            && self.schema.get("enum").is_none_or(listed)
    }
}

impl<'i> Keyword<'i> for Exactly {
    fn validate(&self, instance: &'i Value) -> Result<(), ValidationError<'i>> {
        self.is_valid(instance)
            .then_some(())
            .ok_or_else(|| ValidationError::custom("not admitted"))
    }

    fn is_valid(&self, instance: &'i Value) -> bool {
        if let Some(index) = instance.as_u64() {
            return self.admits_number(&self.spellings.lock().unwrap()[index as usize]);
        }
        let values = self.schema.get("enum").map_or(&[][..], Json::elements);
        values
            .iter()
            .any(|value| to_value(value, &mut |_| None).as_ref() == Some(instance))
    }
}
