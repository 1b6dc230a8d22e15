//! Classifies bytes sixteen at a time. Bit `i` of each result speaks of byte `i`.

#![allow(unsafe_code)]

#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
use self::neon::Lanes;
#[cfg(not(any(
    target_arch = "x86_64",
    all(
        target_arch = "aarch64",
        target_feature = "neon",
        target_endian = "little"
    )
)))]
use self::scalar::Lanes;
#[cfg(target_arch = "x86_64")]
use self::sse2::Lanes;

/// Sixteen bytes, or sixteen verdicts on them.
trait Vector: Copy {
    fn load(bytes: &[u8; 16]) -> Self;
    fn equal(self, byte: u8) -> Self;
    fn within(self, low: u8, high: u8) -> Self;
    fn or(self, other: Self) -> Self;
    fn bits(self) -> u16;
}

macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident = |$v:ident| $verdict:expr;)*) => {
        $(
            $(#[$doc])*
            #[inline]
            pub(super) fn $name<const N: usize>(bytes: &[u8; N]) -> u64 {
                classify(bytes, |$v: Lanes| $verdict)
            }
        )*

        #[test]
        fn vectors_agree_with_the_scalar_fallback() {
            for byte in 0..=u8::MAX {
                for (position, filler) in (0..32).zip(b"a0 \"{".iter().cycle()) {
                    let mut bytes = [*filler; 32];
                    bytes[position] = byte;
                    $(assert_eq!($name(&bytes), classify(&bytes, |$v: scalar::Lanes| $verdict));)*
                }
            }
        }
    };
}

classes! {
    /// What ends a plain run in a string: a quote, a backslash or a control character.
    string_stops = |v| v.equal(b'"').or(v.equal(b'\\')).or(v.within(0, 0x1f));
    digits = |v| v.within(b'0', b'9');
    whitespace = |v| v.equal(b' ').or(v.within(b'\t', b'\n')).or(v.equal(b'\r'));
}

#[inline]
fn classify<V: Vector, const N: usize>(bytes: &[u8; N], verdict: impl Fn(V) -> V) -> u64 {
    const { assert!(N.is_multiple_of(16) && N <= 64) };
    let mut bits = 0;
    for (index, chunk) in bytes.as_chunks().0.iter().enumerate() {
        bits |= u64::from(verdict(V::load(chunk)).bits()) << (16 * index);
    }
    bits
}

#[cfg(target_arch = "x86_64")]
mod sse2 {
    use std::arch::x86_64::{
        __m128i, _mm_cmpeq_epi8, _mm_loadu_si128, _mm_min_epu8, _mm_movemask_epi8, _mm_or_si128,
        _mm_set1_epi8, _mm_sub_epi8,
    };

    #[derive(Clone, Copy)]
    pub struct Lanes(__m128i);

    impl super::Vector for Lanes {
        #[inline]
        fn load(bytes: &[u8; 16]) -> Self {
            // SAFETY: every x86-64 has SSE2, and this unaligned load reads just the array.
            Self(unsafe { _mm_loadu_si128(bytes.as_ptr().cast()) })
        }

        #[inline]
        fn equal(self, byte: u8) -> Self {
            // SAFETY: every x86-64 has SSE2.
            Self(unsafe { _mm_cmpeq_epi8(self.0, _mm_set1_epi8(byte.cast_signed())) })
        }

        #[inline]
        fn within(self, low: u8, high: u8) -> Self {
            // SAFETY: every x86-64 has SSE2.
            Self(unsafe {
                let above = _mm_sub_epi8(self.0, _mm_set1_epi8(low.cast_signed()));
                _mm_cmpeq_epi8(
                    above,
                    _mm_min_epu8(above, _mm_set1_epi8((high - low).cast_signed())),
                )
            })
        }

        #[inline]
        fn or(self, other: Self) -> Self {
            // SAFETY: every x86-64 has SSE2.
            Self(unsafe { _mm_or_si128(self.0, other.0) })
        }

        #[inline]
        fn bits(self) -> u16 {
            // SAFETY: every x86-64 has SSE2.
            unsafe { _mm_movemask_epi8(self.0) as u16 }
        }
    }
}

#[cfg(all(
    target_arch = "aarch64",
    target_feature = "neon",
    target_endian = "little"
))]
mod neon {
    use std::arch::aarch64::{
        uint8x16_t, vaddv_u8, vandq_u8, vceqq_u8, vcleq_u8, vdupq_n_u8, vget_high_u8, vget_low_u8,
        vld1q_u8, vorrq_u8, vsubq_u8,
    };

    #[derive(Clone, Copy)]
    pub struct Lanes(uint8x16_t);

    impl super::Vector for Lanes {
        #[inline]
        fn load(bytes: &[u8; 16]) -> Self {
            // SAFETY: NEON is enabled, and the load reads just the array.
            Self(unsafe { vld1q_u8(bytes.as_ptr()) })
        }

        #[inline]
        fn equal(self, byte: u8) -> Self {
            // SAFETY: NEON is enabled.
            Self(unsafe { vceqq_u8(self.0, vdupq_n_u8(byte)) })
        }

        #[inline]
        fn within(self, low: u8, high: u8) -> Self {
            // SAFETY: NEON is enabled.
            Self(unsafe { vcleq_u8(vsubq_u8(self.0, vdupq_n_u8(low)), vdupq_n_u8(high - low)) })
        }

        #[inline]
        fn or(self, other: Self) -> Self {
            // SAFETY: NEON is enabled.
            Self(unsafe { vorrq_u8(self.0, other.0) })
        }

        #[inline]
        fn bits(self) -> u16 {
            let weights = Self::load(&[1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
            // SAFETY: NEON is enabled.
            unsafe {
                let weighted = vandq_u8(self.0, weights.0);
                u16::from_le_bytes([
                    vaddv_u8(vget_low_u8(weighted)),
                    vaddv_u8(vget_high_u8(weighted)),
                ])
            }
        }
    }
}

#[allow(dead_code, reason = "where there is SIMD, only the test uses it")]
mod scalar {
    #[derive(Clone, Copy)]
    pub struct Lanes([u8; 16]);

    impl super::Vector for Lanes {
        fn load(bytes: &[u8; 16]) -> Self {
            Self(*bytes)
        }

        fn equal(self, byte: u8) -> Self {
            self.within(byte, byte)
        }

        fn within(self, low: u8, high: u8) -> Self {
            Self(self.0.map(|byte| u8::from((low..=high).contains(&byte))))
        }

        fn or(self, other: Self) -> Self {
            Self(std::array::from_fn(|lane| self.0[lane] | other.0[lane]))
        }

        fn bits(self) -> u16 {
            self.0
                .iter()
                .rev()
                .fold(0, |bits, &verdict| bits << 1 | u16::from(verdict))
        }
    }
}
