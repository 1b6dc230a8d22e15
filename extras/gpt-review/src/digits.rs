//! Numbers as they were written, since an `f64` takes `7.0000000000000000001` for 7.

use std::collections::HashMap;

use gpt_form::decimal::Decimal;
use gpt_form::pointer::child;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Error;

/// serde_json itself reads no deeper.
const MAX_DEPTH: usize = 128;

/// A body, and the digits of each number that its value does not keep.
pub struct Written {
    pub value: Value,
    rounded: Vec<(String, Decimal)>,
}

impl Written {
    pub fn parse(json: &str) -> Result<Self, Error> {
        let raw = serde_json::from_str(json).map_err(|error| Error::at("", error))?;
        let mut rounded = Vec::new();
        let value = read(raw, "", 0, &mut rounded)?;
        Ok(Self { value, rounded })
    }

    /// The digits, by the addresses of their values.
    pub fn digits(&self) -> HashMap<*const Value, Decimal> {
        let entry = |(pointer, digits): &(String, Decimal)| {
            Some((
                std::ptr::from_ref(self.value.pointer(pointer)?),
                digits.clone(),
            ))
        };
        self.rounded.iter().filter_map(entry).collect()
    }
}

fn read(
    raw: &RawValue,
    pointer: &str,
    depth: usize,
    rounded: &mut Vec<(String, Decimal)>,
) -> Result<Value, Error> {
    let (json, error) = (raw.get(), |error| Error::at(pointer, error));
    let mut inner = |step: &str, raw| read(raw, &child(pointer, step), depth + 1, rounded);
    match json.as_bytes()[0] {
        b'[' | b'{' if depth == MAX_DEPTH => Err(Error::at(
            pointer,
            format!("the body nests over {MAX_DEPTH} deep"),
        )),
        b'[' => {
            let items: Vec<&RawValue> = serde_json::from_str(json).map_err(error)?;
            items
                .into_iter()
                .enumerate()
                .map(|(index, it)| inner(&index.to_string(), it))
                .collect()
        }
        b'{' => {
            let members: std::collections::BTreeMap<String, &RawValue> =
                serde_json::from_str(json).map_err(error)?;
            let mut members = Vec::from_iter(members);
            members.sort_by_key(|it| it.1.get().as_ptr());
            members
                .into_iter()
                .map(|(name, it)| inner(&name, it).map(|it| (name, it)))
                .collect()
        }
        _ => {
            let value: Value = serde_json::from_str(json).map_err(error)?;
            if !value.is_f64() {
                return Ok(value);
            }
            let digits = Decimal::new(json);
            let integer = digits.to_i128().and_then(serde_json::Number::from_i128);
            if let Some(integer) = integer {
                return Ok(integer.into());
            }
            if digits != Decimal::new(&value.to_string()) {
                rounded.push((pointer.to_owned(), digits));
            }
            Ok(value)
        }
    }
}
