//! The exact value of a JSON number, and the many ways to spell it.

use fastrand::Rng;

/// `digits` × 10^`exponent`. Equal values are equal here: `digits` has no zero at either end, and
/// zero has no digits, sign or exponent.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Decimal {
    negative: bool,
    digits: String,
    exponent: i128,
}

/// A sign and a magnitude, which together hold both `i128` and `u128`, ordered by value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Whole {
    Negative(std::cmp::Reverse<u128>),
    Natural(u128),
}

impl Decimal {
    /// `spelling` must be a JSON number.
    pub(crate) fn new(spelling: &str) -> Self {
        let unsigned = spelling.trim_start_matches('-');
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        // No body is long enough for its digits to make up for an exponent beyond `i64`.
        let huge = if exponent.starts_with('-') {
            i64::MIN
        } else {
            i64::MAX
        };
        let exponent = i128::from(exponent.parse().unwrap_or(huge));
        let all = format!("{whole}{fraction}");
        let significant = all.trim_end_matches('0');
        if significant.is_empty() {
            return Self::default();
        }
        Self {
            negative: spelling.starts_with('-'),
            digits: significant.trim_start_matches('0').to_owned(),
            exponent: exponent + whole.len() as i128 - significant.len() as i128,
        }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.exponent >= 0
    }

    /// Whether dividing by `factor` gives a whole number. This is long division, on paper.
    pub(crate) fn is_multiple_of(&self, factor: &Self) -> bool {
        let (zeros, factor_digits) = (
            self.exponent - factor.exponent,
            factor.digits.parse::<u128>().unwrap(),
        );
        let digits = self.digits.clone() + &"0".repeat(zeros.clamp(0, 1000) as usize);
        let rest = digits.bytes().fold(0, |rest, digit| {
            (rest * 10 + u128::from(digit - b'0')) % factor_digits
        });
        self.digits.is_empty() || zeros >= 0 && rest == 0
    }

    /// The value, if it is whole and 128 bits hold its magnitude.
    pub(crate) fn whole(&self) -> Option<Whole> {
        let scale = 10u128.checked_pow(self.exponent.try_into().ok()?)?;
        let magnitude = format!("0{}", self.digits)
            .parse::<u128>()
            .ok()?
            .checked_mul(scale)?;
        Some(match self.negative {
            true => Whole::Negative(std::cmp::Reverse(magnitude)),
            false => Whole::Natural(magnitude),
        })
    }

    /// The same value with its point, zeros and exponent placed at random.
    pub(crate) fn respell(&self, rng: &mut Rng) -> String {
        let zero = self.digits.is_empty();
        let sign = if self.negative || (zero && rng.bool()) {
            "-"
        } else {
            ""
        };
        let padding = *rng.choice(&[0, 0, 0, 1, 1, 2, 7, 19, 45]).unwrap();
        let digits = format!("{}{}", self.digits, "0".repeat(padding));
        let point = if zero { 0 } else { rng.usize(..=digits.len()) };
        let (whole, fraction) = digits.split_at(point);
        let (whole, fraction) = match whole {
            "" => (
                "0",
                "0".repeat(*rng.choice(&[0, 0, 1, 3, 30]).unwrap()) + fraction,
            ),
            _ => (whole, fraction.to_owned()),
        };
        let exponent = match zero {
            true => *rng.choice(&[0, 0, 1, -1, 400, -400, i128::MAX]).unwrap(),
            false => self.exponent - padding as i128 + fraction.len() as i128,
        };
        let point = if fraction.is_empty() { "" } else { "." };
        let mantissa = format!("{sign}{whole}{point}{fraction}");
        if exponent == 0 && rng.u8(..4) > 0 {
            return mantissa;
        }
        let e = rng.choice(['e', 'E']).unwrap();
        let sign = if exponent < 0 {
            "-"
        } else {
            rng.choice(["", "+"]).unwrap()
        };
        let zeros = "0".repeat(*rng.choice(&[0, 0, 0, 1, 25]).unwrap());
        format!("{mantissa}{e}{sign}{zeros}{}", exponent.unsigned_abs())
    }
}
