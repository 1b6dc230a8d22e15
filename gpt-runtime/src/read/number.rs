//! Integers and floats within their bounds: the usual spellings quickly, and all others exactly.

use super::numeral::{Exact, Numeral};
use super::{Reader, Step, scan};
use crate::int::Int;
use crate::limits::{Limits, word};
use crate::shape::Whole;
use crate::{Number, Rule, Types};

const POWERS: [u64; 19] = {
    let mut powers = [1; 19];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

/// The value of the first `len` of eight bytes, which are digits. `len` is 1 to 8.
#[inline]
fn eight_digits(bytes: &[u8; 8], len: usize) -> u64 {
    let digits = (u64::from_le_bytes(*bytes) & 0x0f0f_0f0f_0f0f_0f0f) << (64 - 8 * len);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// Where the parts of a short number with no exponent are.
struct Plain {
    negative: bool,
    /// The number of digits before the point, and after it.
    whole: usize,
    fraction: usize,
    len: usize,
}

impl<'de> Reader<'de> {
    /// The value of the 1 to 18 digits that begin `ahead` of the cursor.
    #[inline]
    fn digits(&self, mut ahead: usize, mut len: usize) -> u64 {
        let mut value = 0;
        while len > 8 {
            value = value * POWERS[8] + eight_digits(self.window(ahead), 8);
            (ahead, len) = (ahead + 8, len - 8);
        }
        value * POWERS[len] + eight_digits(self.window(ahead), len)
    }

    #[inline]
    fn plain(&self) -> Option<Plain> {
        let window = self.window::<32>(0);
        let negative = window[0] == b'-';
        let start = usize::from(negative);
        let digits = scan::digits(window);
        let whole = (digits >> start).trailing_ones() as usize;
        if whole == 0 || whole > 18 || (whole > 1) & (window[start] == b'0') {
            return None;
        }
        let (mut len, mut fraction) = (start + whole, 0);
        if window[len] == b'.' {
            fraction = (digits >> (len + 1)).trailing_ones() as usize;
            len += 1 + fraction;
            if fraction == 0 {
                return None;
            }
        }
        (window.get(len)? | 0x20 != b'e').then_some(Plain {
            negative,
            whole,
            fraction,
            len,
        })
    }

    /// Reads an integer that is plainly written, surely within `limits`, and a `T`. Leaves any other.
    #[inline]
    pub(crate) fn quick_integer<T: TryFrom<i64>>(
        &mut self,
        limits: &Limits,
        has_zero: bool,
    ) -> Option<T> {
        let Plain {
            negative,
            whole,
            fraction: 0,
            len,
        } = self.plain()?
        else {
            return None;
        };
        let magnitude = self.digits(usize::from(negative), whole).cast_signed();
        let value = if negative { -magnitude } else { magnitude };
        if value < limits.sure.0 || value > limits.sure.1 || (!has_zero && value == 0) {
            return None;
        }
        let value = T::try_from(value).ok()?;
        self.advance(len);
        Some(value)
    }

    /// Reads an integer in any spelling.
    pub(crate) fn integer(&mut self, whole: &Whole, limits: &Limits) -> Step<Int> {
        let numeral = self.numeral(Types::INTEGER)?;
        let (low, high) = limits.of_integer(whole);
        let too_small = Rule::Minimum {
            limit: Number::whole(low),
            exclusive: false,
        };
        let too_large = Rule::Maximum {
            limit: Number::whole(high),
            exclusive: false,
        };
        let rule = match numeral.exact() {
            Exact::Fraction => Rule::WrongType {
                expected: Types::INTEGER,
                found: Types::NUMBER,
            },
            Exact::Huge if numeral.negative => too_small,
            Exact::Huge => too_large,
            Exact::Integer(int) if int.less(low) => too_small,
            Exact::Integer(int) if high.less(int) => too_large,
            Exact::Integer(Int::ZERO) if !whole.has_zero => Rule::NonZero,
            Exact::Integer(int) if int.magnitude % limits.multiple_of != 0 => Rule::MultipleOf {
                factor: Number::whole(Int::of(limits.multiple_of)),
            },
            Exact::Integer(int) => return Ok(int),
        };
        Err(self.fail_at(self.offset() - numeral.text.len(), rule))
    }

    /// Moves past a float whose whole part alone shows that it is within `limits`. Leaves any other.
    #[inline]
    pub(crate) fn skip_sure_float(&mut self, limits: &Limits) -> bool {
        let Some(Plain {
            negative,
            whole: whole @ ..=15,
            len,
            ..
        }) = self.plain()
        else {
            return false;
        };
        let magnitude = self.digits(usize::from(negative), whole).cast_signed();
        let floor = if negative { -magnitude - 1 } else { magnitude };
        let sure = limits.sure.0 <= floor && floor < limits.sure.1;
        if sure {
            self.advance(len);
        }
        sure
    }

    /// Reads a float within `limits` that one exact division gives. Leaves any other.
    #[inline]
    pub(crate) fn quick_float<T>(
        &mut self,
        limits: &Limits,
        narrow: impl FnOnce(f64) -> Option<T>,
    ) -> Option<T> {
        let Plain {
            negative,
            whole,
            fraction,
            len,
        } = self.plain()?;
        if whole + fraction > 18 {
            return None;
        }
        let mut mantissa = self.digits(usize::from(negative), whole);
        if fraction > 0 {
            mantissa = mantissa * POWERS[fraction] + self.digits(len - fraction, fraction);
        }
        if mantissa > 1 << 53 {
            return None;
        }
        let magnitude = mantissa.cast_signed() as f64 / POWERS[fraction].cast_signed() as f64;
        let value = f64::from_bits(magnitude.to_bits() | u64::from(negative) << 63);
        if value < limits.floats.0 || value > limits.floats.1 {
            return None;
        }
        let value = narrow(value)?;
        self.advance(len);
        Some(value)
    }

    /// Reads a float in any spelling.
    pub(crate) fn float(&mut self, limits: &Limits) -> Step<(f64, Numeral<'de>)> {
        let numeral = self.numeral(Types::NUMBER)?;
        let (low, high) = limits.floats;
        let rule = match numeral.nearest::<f64>() {
            value if value < low => {
                let exclusive = limits.has(word::EXCLUSIVE_MIN);
                Rule::Minimum {
                    limit: Number::float(if exclusive { low.next_down() } else { low }),
                    exclusive,
                }
            }
            value if value > high => {
                let exclusive = limits.has(word::EXCLUSIVE_MAX);
                Rule::Maximum {
                    limit: Number::float(if exclusive {
                        high.next_up() + 0.0
                    } else {
                        high
                    }),
                    exclusive,
                }
            }
            value => return Ok((value, numeral)),
        };
        Err(self.fail_at(self.offset() - numeral.text.len(), rule))
    }
}
