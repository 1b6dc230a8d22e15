//! A JSON number, exactly.

use std::cmp::Ordering;
use std::fmt::{self, Display, Formatter};
use std::io::Write;
use std::ops::{Deref, Range};
use std::sync::Arc;

/// A number's exact value, and how it was written. Two are equal if their values are.
///
/// Nothing that is done with a `Decimal<&str>` allocates.
#[derive(Clone, Debug)]
pub struct Decimal<S = Arc<str>> {
    text: S,
    negative: bool,
    /// From the first to the last digit that is not zero. The point may stand among them.
    span: Range<usize>,
    /// The power of ten of the last of them.
    power: i64,
    /// How many of them, and of the zeros after them, stand before the point.
    magnitude: i64,
}

impl Decimal {
    /// `text` is a JSON number.
    pub fn new(text: &str) -> Self {
        Self::of(text.into())
    }
}

impl<S: Deref<Target = str>> Decimal<S> {
    pub fn of(text: S) -> Self {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, ""));
        // Held within a range that no text's length comes near.
        let size = (exponent.bytes().filter(u8::is_ascii_digit)).fold(0, |sum, digit| {
            (sum * 10 + i64::from(digit - b'0')).min(1 << 56)
        });
        let exponent = if exponent.starts_with('-') {
            -size
        } else {
            size
        };
        let point = mantissa.find('.').unwrap_or(mantissa.len());
        let power_at = |at: usize| exponent + point as i64 - at as i64 - i64::from(at < point);
        let counts = |c: char| matches!(c, '1'..='9');
        let (span, power, magnitude) = match mantissa.find(counts).zip(mantissa.rfind(counts)) {
            Some((first, last)) => (first..last + 1, power_at(last), power_at(first) + 1),
            None => (0..0, 0, 0),
        };
        let negative = text.starts_with('-') && !span.is_empty();
        Self {
            text,
            negative,
            span,
            power,
            magnitude,
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    fn digits(&self) -> impl Iterator<Item = u8> {
        self.text[self.span.clone()]
            .bytes()
            .filter(|&it| it != b'.')
    }

    /// Adds the one spelling that all equal numbers have.
    pub fn write_canonical(&self, out: &mut Vec<u8>) {
        out.extend(
            self.negative
                .then_some(b'-')
                .into_iter()
                .chain(self.digits()),
        );
        let _ = write!(out, "0e{}", self.power - 1);
    }

    pub fn is_whole(&self) -> bool {
        self.power >= 0
    }

    /// Whether it is written with a point or an exponent.
    pub fn is_float(&self) -> bool {
        self.text.contains(['.', 'e', 'E'])
    }

    /// The nearest float, or an infinity.
    pub fn to_f64(&self) -> f64 {
        /// Past this many digits, it only matters that there are more.
        const DECIDING: usize = 800;

        // The standard parser caps exponents, which is wrong where as many zeros offset them.
        if self.text.len() < 100 && !self.span.is_empty() {
            return self.text.parse().expect("it is a valid float");
        }
        let mut text = [b'0'; DECIDING + 32];
        (text[0], text[1]) = (if self.negative { b'-' } else { b'+' }, b'.');
        for (index, digit) in self.digits().enumerate() {
            text[2 + index.min(DECIDING)] = digit;
        }
        let _ = write!(&mut text[DECIDING + 3..], "e{:028}", self.magnitude);
        String::from_utf8_lossy(&text)
            .parse()
            .expect("it is a valid float")
    }

    /// Its value, if that is whole and fits.
    pub fn to_i128(&self) -> Option<i128> {
        let scale = 10_u128.checked_pow(self.power.try_into().ok()?)?;
        let size = i128::try_from(self.significand()?.checked_mul(scale)?).ok()?;
        Some(if self.negative { -size } else { size })
    }

    /// How many digits it needs after the point.
    pub fn scale(&self) -> u32 {
        u32::try_from(-self.power.min(0)).unwrap_or(u32::MAX)
    }

    /// Its size in whole units of the `scale`th digit after the point, or the most that fits. It is 0 unless its sign is as asked.
    pub fn units(&self, negative: bool, scale: u32) -> u128 {
        let is_counted = negative == self.negative && !self.span.is_empty();
        let count = if is_counted {
            (self.magnitude + i64::from(scale)).clamp(0, 40)
        } else {
            0
        };
        let digits = self
            .digits()
            .chain(std::iter::repeat(b'0'))
            .take(count as usize);
        digits.fold(0, |sum: u128, digit| {
            sum.saturating_mul(10).saturating_add((digit - b'0').into())
        })
    }

    fn significand(&self) -> Option<u128> {
        let append = |sum: u128, digit: u8| sum.checked_mul(10)?.checked_add((digit - b'0').into());
        self.digits().try_fold(0, append)
    }

    /// Whether [`Self::is_multiple_of`] takes this as a factor.
    pub fn is_factor(&self) -> bool {
        !self.negative && self.significand() > Some(0)
    }

    pub fn is_multiple_of(&self, factor: &Decimal<impl Deref<Target = str>>) -> bool {
        let modulus = factor.significand().expect("it is a factor");
        let add = |a: u128, b: u128| a.checked_sub(modulus - b).unwrap_or_else(|| a + b);
        let append = |rest: u128, digit: u8| {
            let digit = u128::from(digit - b'0') % modulus;
            (0..10).fold(digit, |sum, _| add(sum, rest))
        };
        // Zeros past these add no two or five that the modulus could need.
        let zeros = usize::try_from((self.power - factor.power).min(128));
        self.span.is_empty()
            || zeros.is_ok_and(|zeros| {
                let digits = self.digits().chain(std::iter::repeat_n(b'0', zeros));
                digits.fold(0, append) == 0
            })
    }

    pub fn compare(&self, other: &Decimal<impl Deref<Target = str>>) -> Ordering {
        let by_size =
            (!self.span.is_empty(), self.magnitude).cmp(&(!other.span.is_empty(), other.magnitude));
        let unsigned = by_size.then_with(|| self.digits().cmp(other.digits()));
        match (self.negative, other.negative) {
            (false, false) => unsigned,
            (true, true) => unsigned.reverse(),
            (this, that) => that.cmp(&this),
        }
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        self.compare(other)
    }
}

impl PartialOrd for Decimal {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal {}

impl Display for Decimal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
