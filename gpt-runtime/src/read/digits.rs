//! Short numbers with no exponent, read a word at a time. How long a number is cannot be
//! predicted, so little here branches on it.

use super::cursor::{WINDOW, part};
use super::scan;
use crate::limits::Limits;

const ONES: u64 = u64::MAX / 0xff;

const POWERS: [u64; 20] = {
    let mut powers = [1; 20];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// The value of eight digits, of which leading ones may be zero bytes.
#[inline]
fn eight(digits: u64) -> u64 {
    let pairs = ((digits & (ONES * 0x0f)).wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The whole part of a number, and what follows it.
pub(super) struct Decimal {
    pub negative: bool,
    pub whole: u64,
    whole_digits: usize,
    fraction_digits: usize,
    pub len: usize,
}

/// The value of the `len` digits that begin `ahead` into a window: 1 to 16 if `wide`, and else 1 to 8.
#[cfg_attr(not(debug_assertions), inline(always))]
fn digits(window: &[u8; WINDOW], ahead: usize, len: usize, wide: bool) -> u64 {
    if !wide {
        return eight(u64::from_le_bytes(*part(window, ahead)) << (64 - 8 * len));
    }
    let digits = u128::from_le_bytes(*part(window, ahead)) << (128 - 8 * len);
    eight(digits as u64) * POWERS[8] + eight((digits >> 64) as u64)
}

/// The value and the length of the plain integer that a window begins with, if it is about the size of those that are `sure`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn short_integer(window: &[u8; WINDOW], sure: (i64, i64)) -> Option<(i64, usize)> {
    let negative = sure.0 < 0 && window[0] == b'-';
    let (start, wide) = (usize::from(negative), is_wide(sure));
    let first = u64::from_le_bytes(*part(window, start));
    let len = if wide {
        scan::digits(part::<16>(window, start)).trailing_ones()
    } else {
        // The high bit of each byte that is no digit. Carries only spoil the bytes after the first such.
        ((first.wrapping_add(ONES * 0x46) | first.wrapping_sub(ONES * 0x30)) & (ONES << 7))
            .trailing_zeros()
            / 8
    } as usize;
    if len == 0 || !ends_number(window[start + len]) {
        return None;
    }
    let magnitude = whole_part(window, start, len, wide)?.cast_signed();
    Some((if negative { -magnitude } else { magnitude }, start + len))
}

/// The plain number that a window begins with, if it is about the size of those within `limits`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn short_decimal(window: &[u8; WINDOW], limits: &Limits) -> Option<Decimal> {
    let negative = limits.floats.0 < 0.0 && window[0] == b'-';
    let (start, wide) = (usize::from(negative), is_wide(limits.sure));
    let others = !(scan::digits(part::<32>(window, 0)) | u64::from(negative));
    let point = others.trailing_zeros() as usize;
    let whole_digits = point - start;
    if !(1..=if wide { 16 } else { 8 }).contains(&whole_digits) {
        return None;
    }
    let (mut len, mut fraction_digits) = (point, 0);
    if window[point] == b'.' {
        len = (others & (others - 1)).trailing_zeros() as usize;
        fraction_digits = len - point - 1;
        if fraction_digits == 0 {
            return None;
        }
    }
    let whole = whole_part(window, start, whole_digits, wide)?;
    ends_number(window[len]).then_some(Decimal {
        negative,
        whole,
        whole_digits,
        fraction_digits,
        len,
    })
}

/// The float nearest to the number that a window begins with, if its digits fit a word.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn nearest(window: &[u8; WINDOW], decimal: &Decimal) -> Option<f64> {
    let Decimal {
        negative,
        whole,
        whole_digits,
        fraction_digits,
        len,
    } = *decimal;
    if whole_digits + fraction_digits >= POWERS.len() || fraction_digits > 16 {
        return None;
    }
    let fraction = if fraction_digits == 0 {
        0
    } else {
        digits(window, len - fraction_digits, fraction_digits, true)
    };
    let magnitude = quotient(
        whole * POWERS[fraction_digits] + fraction,
        POWERS[fraction_digits],
    );
    Some(f64::from_bits(
        magnitude.to_bits() | u64::from(negative) << 63,
    ))
}

/// As [`digits`], unless there is a leading zero.
#[cfg_attr(not(debug_assertions), inline(always))]
fn whole_part(window: &[u8; WINDOW], ahead: usize, len: usize, wide: bool) -> Option<u64> {
    // All powers of ten but the first are even, and a lone digit may be zero.
    Some(digits(window, ahead, len, wide)).filter(|&value| value >= POWERS[len - 1] & !1)
}

/// Whether integers within `sure` can have more than seven digits.
#[inline]
fn is_wide(sure: (i64, i64)) -> bool {
    sure.0.unsigned_abs().max(sure.1.unsigned_abs()) >= POWERS[7]
}

/// Whether `byte` is one that may follow a number.
#[inline]
fn ends_number(byte: u8) -> bool {
    const ENDS: [bool; 256] = {
        let (mut ends, mut bytes) = ([false; 256], b",]} \t\n\r".as_slice());
        while let [byte, rest @ ..] = bytes {
            (ends[*byte as usize], bytes) = (true, rest);
        }
        ends
    };
    ENDS[usize::from(byte)]
}

/// The float nearest to `numerator / power`, where `power` is a power of ten up to 10^16, and the result is below 10^18.
#[inline]
fn quotient(numerator: u64, power: u64) -> f64 {
    if numerator <= 1 << 53 {
        // Both are exact as floats, so the division rounds just once.
        return numerator.cast_signed() as f64 / power.cast_signed() as f64;
    }
    long_quotient(numerator, power)
}

#[inline(never)]
fn long_quotient(numerator: u64, power: u64) -> f64 {
    // A quotient of over 60 bits, whose last bit says whether there is a remainder, rounds as the true one does.
    let shift = 62 + numerator.leading_zeros() - power.leading_zeros();
    let (scaled, power) = (u128::from(numerator) << shift, u128::from(power));
    let quotient = scaled / power;
    let sticky = quotient as i64 | i64::from(quotient * power != scaled);
    sticky as f64 * f64::from_bits(u64::from(1023 - shift) << 52)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotients_round_as_the_standard_parser_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let (numerator, digits) = (
                random.u64(..POWERS[19]) >> random.u32(..16),
                random.usize(1..=16),
            );
            let expected: f64 = format!("{numerator}e-{digits}").parse().unwrap();
            assert_eq!(
                quotient(numerator, POWERS[digits]),
                expected,
                "{numerator}e-{digits}"
            );
        }
    }
}
