//! JSON's scalars and the bounds on them, compared by value as JSON Schema does: `1` equals `1.0`.

use std::cmp::Ordering;

pub use gpt_form::keyword::MAX_SAFE;
use serde_json::Value;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scalar {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
}

impl Scalar {
    pub fn new(value: &Value) -> Option<Self> {
        match value {
            Value::Null => Some(Self::Null),
            Value::Bool(value) => Some(Self::Bool(*value)),
            Value::Number(_) => Number::new(value).map(Self::Number),
            Value::String(text) => Some(Self::Text(text.clone())),
            Value::Array(_) | Value::Object(_) => None,
        }
    }
}

/// A finite number. A `Float` has a fraction, or lies beyond [`MAX_SAFE`].
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

impl Number {
    pub fn new(value: &Value) -> Option<Self> {
        let signed = value.as_i64().map(i128::from);
        if let Some(integer) = signed.or(value.as_u64().map(i128::from)) {
            return Some(Self::Integer(integer));
        }
        let float = value.as_f64()?;
        Some(if float.fract() == 0.0 && float.abs() <= MAX_SAFE as f64 {
            Self::Integer(float as i128)
        } else {
            Self::Float(float)
        })
    }

    pub fn is_whole(self) -> bool {
        self.to_f64().fract() == 0.0
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Integer(integer) => Self::Integer(-integer),
            Self::Float(float) => Self::Float(-float),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (*self, *other) {
            (Self::Integer(a), Self::Integer(b)) => a.cmp(&b),
            (Self::Float(a), Self::Float(b)) => a.total_cmp(&b),
            (Self::Integer(a), Self::Float(b)) if other.is_whole() => a.cmp(&(b as i128)),
            (Self::Integer(a), Self::Float(b)) => (a as f64).total_cmp(&b),
            (Self::Float(_), Self::Integer(_)) => other.cmp(self).reverse(),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

/// A lower bound, ordered so that the greater is the tighter.
///
/// An upper bound is kept as the lower bound of the negated number, so that each rule is written once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Floor {
    pub value: Number,
    pub exclusive: bool,
}

impl Floor {
    pub fn admits(self, number: Number) -> bool {
        number > self.value || (number == self.value && !self.exclusive)
    }

    /// The bound on the other side that admits just what this one does not.
    pub fn complement(self) -> Self {
        Self {
            value: self.value.negated(),
            exclusive: !self.exclusive,
        }
    }

    /// The least integer admitted, saturating far beyond any integer type that is generated.
    pub fn least_integer(self) -> i128 {
        let least = match self.value {
            Number::Integer(integer) => integer,
            Number::Float(float) => float.ceil().clamp(-1e30, 1e30) as i128,
        };
        least + i128::from(self.exclusive && self.value.is_whole())
    }
}

/// An inclusive range of lengths or sizes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Count {
    pub min: u64,
    pub max: Option<u64>,
}

impl Count {
    pub fn at_least(min: u64) -> Self {
        Self { min, max: None }
    }

    pub fn at_most(max: u64) -> Self {
        Self {
            min: 0,
            max: Some(max),
        }
    }

    pub fn restrict(&mut self, other: Self) {
        self.min = self.min.max(other.min);
        self.max = self.max.into_iter().chain(other.max).min();
    }

    pub fn admits(self, count: usize) -> bool {
        self.min <= count as u64 && self.max.is_none_or(|max| count as u64 <= max)
    }

    pub fn is_empty(self) -> bool {
        self.max.is_some_and(|max| max < self.min)
    }

    /// The ranges below and above this one.
    pub fn complement(self) -> impl Iterator<Item = Self> {
        let below = self.min.checked_sub(1).map(Self::at_most);
        let above = self.max.and_then(|max| max.checked_add(1));
        below.into_iter().chain(above.map(Self::at_least))
    }
}

pub fn gcd(a: u128, b: u128) -> u128 {
    if b == 0 { a } else { gcd(b, a % b) }
}
