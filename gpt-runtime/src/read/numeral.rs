//! A number in any spelling, and its exact value.

use std::io::Write;

use super::{Reader, Step};
use crate::Types;
use crate::int::Int;

/// A number as it is written.
#[derive(Clone, Copy)]
pub(crate) struct Numeral<'de> {
    pub text: &'de str,
    pub negative: bool,
    whole: &'de str,
    fraction: &'de str,
    /// Held within a range that no body's length comes near.
    exponent: i64,
}

pub(crate) enum Exact {
    Integer(Int),
    /// An integer beyond 128 bits.
    Huge,
    Fraction,
}

impl Numeral<'_> {
    /// The digits from the first to the last that is not zero, and the power of ten of the last.
    fn significant(&self) -> (impl Iterator<Item = u8> + Clone, i64) {
        let fraction = self.fraction.trim_end_matches('0');
        let whole = if fraction.is_empty() {
            self.whole.trim_end_matches('0')
        } else {
            self.whole
        };
        let power = self.exponent + (self.whole.len() - whole.len()) as i64 - fraction.len() as i64;
        (
            whole
                .bytes()
                .chain(fraction.bytes())
                .skip_while(|&digit| digit == b'0'),
            power,
        )
    }

    pub fn exact(&self) -> Exact {
        let (mut digits, power) = self.significant();
        if digits.clone().next().is_none() {
            return Exact::Integer(Int::ZERO);
        }
        if power < 0 {
            return Exact::Fraction;
        }
        let scale = u32::try_from(power)
            .ok()
            .and_then(|power| 10_u128.checked_pow(power));
        let digits = digits.try_fold(0_u128, |sum, digit| {
            sum.checked_mul(10)?.checked_add(u128::from(digit - b'0'))
        });
        match digits
            .zip(scale)
            .and_then(|(digits, scale)| digits.checked_mul(scale))
        {
            Some(magnitude) => Exact::Integer(Int::new(self.negative, magnitude)),
            None => Exact::Huge,
        }
    }

    /// Whether it is a multiple of the number with these digits, of which `places` follow the point.
    pub fn is_multiple(&self, factor: u128, places: u32) -> bool {
        let (digits, power) = self.significant();
        let Ok(zeros) = usize::try_from(power + i64::from(places)) else {
            return digits.count() == 0;
        };
        // No factor has more twos or fives in it than it has bits, so further zeros change nothing.
        let digits = digits.chain(std::iter::repeat_n(b'0', zeros.min(128)));
        digits.fold(0, |rest, digit| {
            (rest * 10 + u128::from(digit - b'0')) % factor
        }) == 0
    }

    /// The nearest float, or an infinity.
    pub fn nearest<F: std::str::FromStr<Err: std::fmt::Debug>>(&self) -> F {
        /// Digits past these only matter by not all being zero.
        const DECISIVE: usize = 800;
        const VALID: &str = "a JSON number is a valid float";

        if self.text.len() <= DECISIVE {
            return self.text.parse().expect(VALID);
        }
        // The standard parser caps exponents, which is wrong where as many digits offset them.
        let (digits, power) = self.significant();
        let count = digits.clone().count();
        let mut buffer = [0; DECISIVE + 32];
        let mut out = &mut buffer[..];
        let written = (|| {
            out.write_all(if self.negative { b"-0." } else { b"0." })?;
            digits
                .take(DECISIVE)
                .try_for_each(|digit| out.write_all(&[digit]))?;
            write!(
                out,
                "{}e{}",
                u8::from(count > DECISIVE),
                power + count as i64
            )
        })();
        written.expect("the buffer has room for the sign and the exponent");
        let unused = out.len();
        str::from_utf8(&buffer[..buffer.len() - unused])
            .expect(VALID)
            .parse()
            .expect(VALID)
    }
}

impl<'de> Reader<'de, '_> {
    /// Reads any number. Anything else is not the `expected` type.
    pub(crate) fn numeral(&mut self, expected: Types) -> Step<Numeral<'de>> {
        let negative = match self.peek() {
            b'-' => true,
            b'0'..=b'9' => false,
            _ => return Err(self.mismatch(expected)),
        };
        let whole = self.digit_run(usize::from(negative))?;
        if whole.len() > 1 && whole.starts_with('0') {
            return Err(
                self.malformed(usize::from(negative) + 1, "a number without a leading zero")
            );
        }
        let mut end = usize::from(negative) + whole.len();
        let (mut fraction, mut exponent) = ("", 0);
        if self.byte(end) == b'.' {
            fraction = self.digit_run(end + 1)?;
            end += 1 + fraction.len();
        }
        if matches!(self.byte(end), b'e' | b'E') {
            let sign = self.byte(end + 1);
            end += 1 + usize::from(matches!(sign, b'+' | b'-'));
            let digits = self.digit_run(end)?;
            end += digits.len();
            exponent = digits.bytes().fold(0, |sum, digit| {
                (sum * 10 + i64::from(digit - b'0')).min(1 << 56)
            });
            if sign == b'-' {
                exponent = -exponent;
            }
        }
        let text = self.slice(0, end);
        self.advance(end);
        Ok(Numeral {
            text,
            negative,
            whole,
            fraction,
            exponent,
        })
    }

    fn digit_run(&mut self, ahead: usize) -> Step<&'de str> {
        match self.rest()[ahead..]
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count()
        {
            0 => Err(self.malformed(ahead, "a digit")),
            len => Ok(self.slice(ahead, ahead + len)),
        }
    }
}
