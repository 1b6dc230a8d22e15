//! `rust_decimal::Decimal`, from the digits of a number or a string, with no rounding.

use std::borrow::Cow;
use std::cmp::Ordering;

use rust_decimal::Decimal;

use super::formats::DECIMAL;
use super::formatted::formatted;
use crate::Types;
use crate::limits::{Limits, word};
use crate::read::{Reader, Step};
use crate::shape::Shape;

form! { [] Decimal = Shape::Decimal(&Shape::Format(DECIMAL));
    |'de, M, reader, limits, _| reader.convert::<M, (), Self, _>(
        false,
        |reader| skip(reader, limits).map(|()| M::make(|_| ())),
        |(), json| {
            let text = json.strip_prefix('"').map_or(Cow::Borrowed(json), |rest| {
                crate::read::RawString { raw: &rest[..rest.len() - 1], escaped: true }.unescape()
            });
            let decimal = exact(&text).ok_or("too many digits: a decimal has at most 28")?;
            within(decimal, limits).ok_or("just outside its range, by less than a float can tell")
        },
    )
}

fn exact(text: &str) -> Option<Decimal> {
    Digits::of(text)?.exact()
}

/// A form judges a number as a float, so its last digits may pass an end that they are rounded to.
fn within(decimal: Decimal, limits: &Limits) -> Option<Decimal> {
    let passes = |end: f64, way| {
        limits.has(word::RANGE)
            && exact(&format!("{end:e}")).is_some_and(|end| decimal.cmp(&end) == way)
    };
    let below = !limits.has(word::EXCLUSIVE_MIN) && passes(limits.floats.0, Ordering::Less);
    let above = !limits.has(word::EXCLUSIVE_MAX) && passes(limits.floats.1, Ordering::Greater);
    (!below && !above).then_some(decimal)
}

/// Checks a number. A form can bound only that, so a string is for a field with no bounds.
fn skip(reader: &mut Reader<'_, '_>, limits: &Limits) -> Step<()> {
    match reader.next_type()? {
        found if found == Types::NUMBER || limits.has(word::RANGE | word::MULTIPLE_OF) => {
            reader.float(f64::MAX, limits).map(drop)
        }
        Types::STRING => formatted(reader, &DECIMAL, |text| Digits::of(text).map(drop)),
        _ => Err(reader.mismatch(Types::NUMBER.or(Types::STRING))),
    }
}

struct Digits<'a> {
    negative: bool,
    whole: &'a str,
    fraction: &'a str,
    exponent: &'a str,
}

impl<'a> Digits<'a> {
    /// The parts of a text that matches the pattern.
    fn of(text: &'a str) -> Option<Self> {
        let unsigned = |text: &'a str| text.strip_prefix(['+', '-']).unwrap_or(text);
        let (mantissa, exponent) = unsigned(text)
            .split_once(['e', 'E'])
            .unwrap_or((unsigned(text), "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all_digits = [whole, fraction, unsigned(exponent)]
            .iter()
            .all(|part| part.bytes().all(|byte| byte.is_ascii_digit()));
        let digits = Self {
            negative: text.starts_with('-'),
            whole,
            fraction,
            exponent,
        };
        (all_digits && whole.len() + fraction.len() > 0 && !unsigned(exponent).is_empty())
            .then_some(digits)
    }

    /// Zeros at the end are kept as far as they fit.
    fn exact(self) -> Option<Decimal> {
        let all = [self.whole, self.fraction].concat();
        let significant = all.trim_end_matches('0');
        let scale = self
            .exponent
            .parse::<i64>()
            .ok()
            .and_then(|exponent| (self.fraction.len() as i64).checked_sub(exponent));
        let mut decimal = Decimal::ZERO;
        if !significant.is_empty() {
            let least = scale?.checked_sub((all.len() - significant.len()) as i64)?;
            let zeros = 10_i128.checked_pow(least.min(0).unsigned_abs().try_into().ok()?)?;
            let mantissa = significant.parse::<i128>().ok()?.checked_mul(zeros)?;
            decimal =
                Decimal::try_from_i128_with_scale(mantissa, least.max(0).try_into().ok()?).ok()?;
            decimal.set_sign_negative(self.negative);
        }
        decimal.rescale(
            scale
                .unwrap_or(0)
                .clamp(decimal.scale().into(), Decimal::MAX_SCALE.into()) as u32,
        );
        Some(decimal)
    }
}
