//! Numbers as they were written, since an `f64` takes `7.0000000000000000001` for 7.

use std::collections::HashMap;

use gpt_schema::pointer::child;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Error;

/// serde_json itself reads no deeper.
const MAX_DEPTH: usize = 128;

/// A body, and the digits of each number that its value does not keep.
pub struct Written {
    pub value: Value,
    rounded: Vec<(String, Digits)>,
}

impl Written {
    pub fn parse(json: &str) -> Result<Self, Error> {
        let raw = serde_json::from_str(json).map_err(|error| Error::at("", error))?;
        let mut rounded = Vec::new();
        let value = read(raw, "", 0, &mut rounded)?;
        Ok(Self { value, rounded })
    }

    /// The digits, by the addresses of their values.
    pub fn digits(&self) -> HashMap<*const Value, Digits> {
        let entry = |(pointer, digits): &(String, Digits)| {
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
    rounded: &mut Vec<(String, Digits)>,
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
            let digits = Digits::new(json);
            if let Some(integer) = digits.integer(json.starts_with('-')) {
                return Ok(integer);
            }
            if digits != Digits::new(&value.to_string()) {
                rounded.push((pointer.to_owned(), digits));
            }
            Ok(value)
        }
    }
}

/// A number without its sign: its significant digits, times a power of ten.
#[derive(Clone, PartialEq)]
pub struct Digits {
    significant: String,
    exponent: i64,
}

impl Digits {
    pub fn new(number: &str) -> Self {
        let (mantissa, exponent) = number.split_once(['e', 'E']).unwrap_or((number, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = format!("{whole}{fraction}");
        let trimmed = all.trim_end_matches('0');
        let significant = trimmed.trim_start_matches(['-', '0']).to_owned();
        // An exponent that no `i32` holds leaves a number too small to be whole; a larger one has been refused.
        let exponent = i64::from(exponent.parse().unwrap_or(i32::MIN))
            + (all.len() - trimmed.len()) as i64
            - fraction.len() as i64;
        let exponent = if significant.is_empty() { 0 } else { exponent };
        Self {
            significant,
            exponent,
        }
    }

    /// The number as an integer, if it is one that a value holds exactly.
    fn integer(&self, is_negative: bool) -> Option<Value> {
        let scale = 10_i128.checked_pow(self.exponent.try_into().ok()?)?;
        let size = format!("0{}", self.significant)
            .parse::<i128>()
            .ok()?
            .checked_mul(scale)?;
        let integer = if is_negative { -size } else { size };
        u64::try_from(integer)
            .map(Value::from)
            .or(i64::try_from(integer).map(Value::from))
            .ok()
    }

    pub fn is_multiple_of(&self, factor: &Self) -> bool {
        let Ok(divisor @ 1..) = factor.significant.parse::<u64>().map(u128::from) else {
            return false;
        };
        // More zeros than the divisor has twos or fives change nothing.
        let Ok(zeros) = usize::try_from((self.exponent - factor.exponent).min(64)) else {
            return self.significant.is_empty();
        };
        let digits = self
            .significant
            .bytes()
            .map(|it| it - b'0')
            .chain(std::iter::repeat_n(0, zeros));
        digits.fold(0, |rest, digit| (10 * rest + u128::from(digit)) % divisor) == 0
    }
}
