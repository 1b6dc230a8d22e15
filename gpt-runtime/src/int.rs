//! An integer wide enough for every bound, from `i128::MIN` to `u128::MAX`.

use std::fmt;

/// The largest integer that every JSON implementation holds exactly.
pub(crate) const MAX_SAFE: i64 = (1 << 53) - 1;

/// A sign and a magnitude. Zero is never negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    pub(crate) negative: bool,
    pub(crate) magnitude: u128,
}

impl Int {
    pub(crate) const ZERO: Self = Self::new(false, 0);

    pub const fn new(negative: bool, magnitude: u128) -> Self {
        Self {
            negative: negative && magnitude != 0,
            magnitude,
        }
    }

    pub const fn signed(value: i128) -> Self {
        Self::new(value < 0, value.unsigned_abs())
    }

    /// Widens a constant of any integer type, and of no other type.
    #[allow(unsafe_code, reason = "a const fn cannot call a trait's methods")]
    pub const fn of<T: Integer>(value: T) -> Self {
        use std::mem::transmute_copy;
        // SAFETY: `Integer` is sealed to the primitive integers, and each arm reads one of the same size.
        let bits = unsafe {
            match size_of::<T>() {
                1 => transmute_copy::<T, u8>(&value) as u128,
                2 => transmute_copy::<T, u16>(&value) as u128,
                4 => transmute_copy::<T, u32>(&value) as u128,
                8 => transmute_copy::<T, u64>(&value) as u128,
                _ => transmute_copy::<T, u128>(&value),
            }
        };
        let spare = 128 - 8 * size_of::<T>();
        if T::SIGNED {
            Self::signed((bits << spare).cast_signed() >> spare)
        } else {
            Self::new(false, bits)
        }
    }

    /// The value of a `depth` that is no literal.
    #[track_caller]
    pub const fn depth(self) -> u32 {
        assert!(
            !self.negative && matches!(self.magnitude, 1..=1024),
            "a `depth` is from 1 to 1024"
        );
        self.magnitude as u32
    }

    pub(crate) const fn less(self, other: Self) -> bool {
        match (self.negative, other.negative) {
            (false, false) => self.magnitude < other.magnitude,
            (true, true) => self.magnitude > other.magnitude,
            (negative, _) => negative,
        }
    }

    pub(crate) const fn minus_one(self) -> Self {
        if self.negative || self.magnitude == 0 {
            Self::new(true, self.magnitude.saturating_add(1))
        } else {
            Self::new(false, self.magnitude - 1)
        }
    }

    /// The nearest `i64`.
    #[inline]
    pub(crate) const fn saturate(self) -> i64 {
        match (self.negative, self.magnitude > i64::MAX as u128) {
            (false, true) => i64::MAX,
            (true, true) => i64::MIN,
            (false, false) => self.magnitude as i64,
            (true, false) => -(self.magnitude as i64),
        }
    }

    /// Two's complement, cut to 128 bits.
    pub(crate) const fn bits(self) -> u128 {
        if self.negative {
            self.magnitude.wrapping_neg()
        } else {
            self.magnitude
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            if self.negative { "-" } else { "" },
            self.magnitude
        )
    }
}

/// The types that a constant in a bound may have.
#[diagnostic::on_unimplemented(
    message = "a named constant can be a bound only if it is an integer, and this is `{Self}`",
    label = "not an integer",
    note = "a float is printed into the form as it is written, so each end of its range is a literal, or the `MIN` or `MAX` of `f32` or `f64`"
)]
pub trait Integer: Copy + sealed::Sealed {
    const SIGNED: bool;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        impl sealed::Sealed for $ty {}

        #[diagnostic::do_not_recommend]
        impl Integer for $ty {
            const SIGNED: bool = <$ty>::MIN != 0;
        }
    )*};
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_keep_their_value() {
        assert_eq!(Int::of(-1_i8).to_string(), "-1");
        assert_eq!(Int::of(u8::MAX).to_string(), "255");
        assert_eq!(Int::of(i64::MIN).to_string(), i64::MIN.to_string());
        assert_eq!(Int::of(i128::MIN).to_string(), i128::MIN.to_string());
        assert_eq!(Int::of(u128::MAX).to_string(), u128::MAX.to_string());
    }
}
