//! Judges numbers: the usual spellings quickly, and all others exactly.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Deref;

use crate::decimal::Decimal;
use crate::{Bound, Number};

/// The numbers that may stand in one place.
#[derive(Default)]
pub struct Numbers {
    ranges: Vec<Range>,
    /// Listed integers, in order. They are compared exactly.
    integers: Vec<Decimal>,
    /// Listed floats, in order. They are compared after rounding.
    floats: Vec<f64>,
    /// Whether an integer must be written with no point or exponent.
    pub(super) are_bare: bool,
}

struct Range {
    rule: Number,
    /// Integers that surely lie within the bounds.
    sure: (i64, i64),
    /// The least and the greatest float within them.
    floats: (f64, f64),
    /// The factor, or 0 if no short integer can stand for it.
    factor: i64,
}

/// Why a number may not stand in a place.
#[derive(Clone)]
pub enum Outside {
    Unlisted,
    Fraction,
    /// It is whole, but not written as an integer.
    NotBare,
    Below(Bound),
    Above(Bound),
    NoMultiple(Decimal),
}

/// Integers of this many digits are exact as floats.
const SHORT: usize = 15;

impl Numbers {
    pub fn add_range(&mut self, rule: &Number) {
        let limit = 10_f64.powi(SHORT as i32);
        // The least integer and the least float within a lower bound; an upper one is mirrored.
        let inside = |bound: &Option<Bound>, sign: f64| match bound {
            None => (-limit, f64::NEG_INFINITY),
            Some(Bound { value, exclusive }) => {
                let float = sign * value.to_f64();
                let on_it = value.is_whole() && !exclusive;
                let sure = if on_it { float } else { float.floor() + 1.0 };
                let float = if *exclusive { float.next_up() } else { float };
                (sure.clamp(-limit, limit + 1.0), float)
            }
        };
        let (low, high) = (inside(&rule.min, 1.0), inside(&rule.max, -1.0));
        self.ranges.push(Range {
            rule: rule.clone(),
            sure: (low.0 as i64, -high.0 as i64),
            floats: (low.1, -high.1),
            factor: (rule.multiple_of.as_ref()).map_or(1, |it| it.text().parse().unwrap_or(0)),
        });
    }

    pub fn list(&mut self, values: &[&Decimal]) {
        for &value in values {
            match value.is_float() {
                true => self.floats.push(value.to_f64()),
                false => self.integers.push(value.clone()),
            }
        }
        self.integers.sort();
        self.floats.sort_by(f64::total_cmp);
    }

    pub fn rules(&self) -> impl Iterator<Item = &Number> {
        self.ranges.iter().map(|it| &it.rule)
    }

    /// A spelling of each listed number, and of the floats at the ends of each range.
    pub fn landmarks(&self) -> impl Iterator<Item = Cow<'_, str>> {
        let ends = self
            .ranges
            .iter()
            .flat_map(|it| <[f64; 2]>::from(it.floats));
        let floats = self
            .floats
            .iter()
            .copied()
            .chain(ends)
            .filter(|it| it.is_finite());
        let integers = self.integers.iter().map(|it| it.text().into());
        integers.chain(floats.map(|it| crate::keyword::spell(it).into()))
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.ranges.is_empty() && self.integers.is_empty() && self.floats.is_empty()
    }

    /// Whether the JSON number `text` may stand here.
    #[inline(always)]
    pub fn admit(&self, text: &[u8]) -> bool {
        self.ranges.iter().any(|range| range.surely_admits(text))
            || self
                .judge(&Decimal::of(String::from_utf8_lossy(text)))
                .is_ok()
    }

    /// # Errors
    ///
    /// With what the nearest range has against the number.
    pub fn judge(&self, number: &Decimal<impl Deref<Target = str>>) -> Result<(), Outside> {
        let listed = self
            .integers
            .binary_search_by(|it| it.compare(number))
            .is_ok()
            || {
                let float = number.to_f64();
                self.floats
                    .get(self.floats.partition_point(|&it| it < float))
                    == Some(&float)
            };
        let may_be_integer = !(self.are_bare && number.is_float() && number.is_whole());
        let mut fitting = self
            .ranges
            .iter()
            .filter(|it| it.judge(number).is_ok())
            .peekable();
        if listed || fitting.peek().is_some() {
            let is_taken = may_be_integer || fitting.any(|it| !it.rule.integer);
            return is_taken.then_some(()).ok_or(Outside::NotBare);
        }
        let distance = |range: &&Range| {
            let float = number.to_f64();
            (range.floats.0 - float).max(float - range.floats.1)
        };
        let nearest = (self.ranges.iter()).min_by(|a, b| distance(a).total_cmp(&distance(b)));
        nearest.map_or(Err(Outside::Unlisted), |range| range.judge(number))
    }
}

impl Range {
    #[inline]
    fn surely_admits(&self, text: &[u8]) -> bool {
        let (negative, digits) = match text {
            [b'-', digits @ ..] => (true, digits),
            _ => (false, text),
        };
        let (mut whole, mut len) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = digits.get(len) {
            if len == SHORT {
                return false;
            }
            whole = whole * 10 + i64::from(digit - b'0');
            len += 1;
        }
        let whole = if negative { -whole } else { whole };
        if len == digits.len() {
            let multiple = self.factor == 1 || self.factor > 1 && whole % self.factor == 0;
            return self.sure.0 <= whole && whole <= self.sure.1 && multiple;
        }
        let floor = whole - i64::from(negative);
        !self.rule.integer
            && self.rule.multiple_of.is_none()
            && (self.sure.0..self.sure.1).contains(&floor)
            && digits[len..].iter().all(|&byte| byte <= b'9')
    }

    fn judge(&self, number: &Decimal<impl Deref<Target = str>>) -> Result<(), Outside> {
        let Number {
            integer,
            min,
            max,
            multiple_of,
        } = &self.rule;
        if *integer && !number.is_whole() {
            return Err(Outside::Fraction);
        }
        let float = number.to_f64();
        let beyond =
            |bound: &Bound, side: Ordering, rounded: bool| match number.compare(&bound.value) {
                _ if !integer => rounded,
                Ordering::Equal => bound.exclusive,
                order => order == side,
            };
        match (min, max, multiple_of) {
            (Some(min), ..) if beyond(min, Ordering::Less, float < self.floats.0) => {
                Err(Outside::Below(min.clone()))
            }
            (_, Some(max), _) if beyond(max, Ordering::Greater, float > self.floats.1) => {
                Err(Outside::Above(max.clone()))
            }
            (.., Some(factor)) if !number.is_multiple_of(factor) => {
                Err(Outside::NoMultiple(factor.clone()))
            }
            _ => Ok(()),
        }
    }
}
