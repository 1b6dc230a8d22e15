//! A JSON number, exactly.

use std::cmp::Ordering;
use std::fmt::{self, Display, Formatter};

/// A number's exact value, and how it was written. Two are equal if their values are.
#[derive(Clone, Debug)]
pub(crate) struct Decimal {
    text: Box<str>,
    negative: bool,
    /// From the first to the last digit that is not zero.
    digits: Box<str>,
    /// The power of ten of the last digit.
    power: i64,
}

impl Decimal {
    /// `text` is a JSON number.
    pub fn new(text: &str) -> Self {
        let unsigned = text.trim_start_matches('-');
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, ""));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        // Held within a range that no text's length comes near.
        let size = (exponent.bytes().filter(u8::is_ascii_digit)).fold(0, |sum, digit| {
            (sum * 10 + i64::from(digit - b'0')).min(1 << 56)
        });
        let exponent = if exponent.starts_with('-') {
            -size
        } else {
            size
        };
        let all = [whole, fraction].concat();
        let zeros = all.len() - all.trim_end_matches('0').len();
        let digits = all.trim_matches('0');
        Self {
            text: text.into(),
            negative: text.starts_with('-') && !digits.is_empty(),
            digits: digits.into(),
            power: match digits {
                "" => 0,
                _ => exponent + zeros as i64 - fraction.len() as i64,
            },
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The one spelling that all equal numbers have.
    pub fn canonical(&self) -> String {
        let sign = if self.negative { "-" } else { "" };
        format!("{sign}0.{}0e{}", self.digits, self.magnitude())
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
        // The standard parser caps exponents, which is wrong where as many zeros offset them.
        self.canonical().parse().expect("it is a valid float")
    }

    /// Whether [`Self::is_multiple_of`] takes this as a factor.
    pub fn is_factor(&self) -> bool {
        !self.negative && self.digits.parse::<u128>().is_ok()
    }

    pub fn is_multiple_of(&self, factor: &Self) -> bool {
        let modulus: u128 = factor.digits.parse().expect("it is a factor");
        let add = |a: u128, b: u128| a.checked_sub(modulus - b).unwrap_or_else(|| a + b);
        let append = |rest: u128, digit: u8| {
            let digit = u128::from(digit - b'0') % modulus;
            (0..10).fold(digit, |sum, _| add(sum, rest))
        };
        // Zeros past these add no two or five that the modulus could need.
        let zeros = usize::try_from((self.power - factor.power).min(128));
        self.digits.is_empty()
            || zeros.is_ok_and(|zeros| {
                let digits = self.digits.bytes().chain(std::iter::repeat_n(b'0', zeros));
                digits.fold(0, append) == 0
            })
    }

    /// How many digits stand before the point.
    fn magnitude(&self) -> i64 {
        self.power + self.digits.len() as i64
    }
}

impl Ord for Decimal {
    fn cmp(&self, other: &Self) -> Ordering {
        let size = |it: &Self| (!it.digits.is_empty(), it.magnitude());
        let unsigned = (size(self), &self.digits).cmp(&(size(other), &other.digits));
        match (self.negative, other.negative) {
            (false, false) => unsigned,
            (true, true) => unsigned.reverse(),
            (this, that) => that.cmp(&this),
        }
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
