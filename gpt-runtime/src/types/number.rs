//! Booleans, integers and floats.

use std::num::NonZero;

use crate::int::Int;
use crate::limits::{F32_MAX, Limits, word};
use crate::shape::{Shape, Whole};

form! { [] bool = Shape::Bool;
    |'de, M, reader, _, _| reader.boolean().map(|value| M::make(|_| value))
}

macro_rules! integers {
    ($($ty:ty)*) => {$(
        integers!($ty, $ty, <$ty>::MIN, true, std::convert::identity);
        integers!(NonZero<$ty>, $ty, NonZero::<$ty>::MIN.get(), false, |value| {
            NonZero::new(value).expect("the reader refuses zero")
        });
    )*};
    ($ty:ty, $primitive:ty, $min:expr, $has_zero:literal, $convert:expr) => {
        const _: () = {
            const WHOLE: Whole = Whole::new(Int::of($min), Int::of(<$primitive>::MAX), $has_zero);

            form! { [] $ty = Shape::Integer(WHOLE);
                |'de, M, reader, limits, _| {
                    let value = match reader.quick_integer::<$primitive>(limits, &WHOLE) {
                        Some(value) => value,
                        // The linker makes sure that the type holds its range.
                        None => reader.integer(&WHOLE, limits)?.bits() as $primitive,
                    };
                    Ok(M::make(|_| ($convert)(value)))
                }
            }
        };
    };
}

integers!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! float {
    ($ty:ty, $max:expr, $narrow:expr, $inside:expr) => {
        form! { [] $ty = Shape::Float($max);
            |'de, M, reader, limits, _| {
                if M::BUILDS {
                    if let Some(value) = reader.quick_float(limits, $narrow) {
                        return Ok(M::make(|_| $inside(value, limits)));
                    }
                } else if reader.skip_sure_float(limits) {
                    return Ok(M::make(|_| unreachable!("nothing is built")));
                }
                let (value, numeral) = reader.float($max, limits)?;
                Ok(M::make(|_| $inside($narrow(value).unwrap_or_else(|| numeral.nearest()), limits)))
            }
        }
    };
}

float!(f64, f64::MAX, Some, |value, _| value);
float!(f32, F32_MAX.0, to_f32, inside);

/// Rounding can land on an end that the range leaves out.
#[inline]
fn inside(value: f32, limits: &Limits) -> f32 {
    if !limits.has(word::EXCLUSIVE_MIN | word::EXCLUSIVE_MAX) {
        return value;
    }
    let (low, high) = limits.of_f32();
    value.clamp(low, high)
}

/// Narrows a rounded number, unless rounding it a second time could miss the nearest `f32`.
#[inline]
fn to_f32(value: f64) -> Option<f32> {
    let halfway = value.to_bits() & 0x1fff_ffff == 0x1000_0000;
    let subnormal = value != 0.0 && value.abs() < f64::from(f32::MIN_POSITIVE);
    (!halfway && !subnormal).then_some(value as f32)
}
