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
    fn same(self, other: Self) -> Self;
    /// Compares as signed bytes.
    fn less(self, byte: i8) -> Self;
    fn add(self, byte: u8) -> Self;
    fn xor(self, byte: u8) -> Self;
    fn or(self, other: Self) -> Self;
    fn bits(self) -> u16;
}

macro_rules! classes {
    ($($(#[$doc:meta])* $name:ident = |$v:ident| $verdict:expr;)*) => {
        $(
            $(#[$doc])*
            #[cfg_attr(not(debug_assertions), inline(always))]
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
    /// Flipping bit 1 puts the quote right after the control characters, and bit 7 makes those the least.
    string_stops = |v| v.xor(0x82).less(i8::MIN + 0x21).or(v.equal(b'\\'));
    quotes = |v| v.equal(b'"');
    backslashes = |v| v.equal(b'\\');
    commas = |v| v.equal(b',');
    brackets = |v| v.equal(b'[').or(v.equal(b']')).or(v.equal(b'{')).or(v.equal(b'}'));
    digits = |v| v.add(0x80 - b'0').less(i8::MIN + 10);
    whitespace = |v| v.equal(b' ').or(v.equal(b'\t')).or(v.equal(b'\n')).or(v.equal(b'\r'));
}

/// Whether `text` can stand between a string's quotes as it is.
#[cfg(feature = "serde")]
#[inline]
pub(crate) fn needs_no_escape(text: &[u8]) -> bool {
    // A text that is no multiple of a vector is covered by pieces that overlap.
    let twice = |a: [u8; 8], b: [u8; 8]| {
        string_stops(
            &(u128::from(u64::from_ne_bytes(a)) << 64 | u128::from(u64::from_ne_bytes(b)))
                .to_ne_bytes(),
        )
    };
    if let Some(last) = text.last_chunk::<16>() {
        text.as_chunks::<16>()
            .0
            .iter()
            .fold(string_stops(last), |stops, it| stops | string_stops(it))
            == 0
    } else if let Some((first, last)) = text.first_chunk().zip(text.last_chunk()) {
        twice(*first, *last) == 0
    } else {
        text.iter().all(|it| !matches!(it, b'"' | b'\\' | ..b' '))
    }
}

/// Where two runs have the same byte.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn same(one: &[u8; 32], other: &[u8; 32]) -> u64 {
    let half = |at: usize| {
        let load = |bytes: &[u8; 32]| Lanes::load(&bytes.as_chunks().0[at]);
        u64::from(load(one).same(load(other)).bits())
    };
    half(0) | half(1) << 16
}

#[cfg_attr(not(debug_assertions), inline(always))]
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
        __m128i, _mm_add_epi8, _mm_cmpeq_epi8, _mm_cmplt_epi8, _mm_loadu_si128, _mm_movemask_epi8,
        _mm_or_si128, _mm_set1_epi8, _mm_xor_si128,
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
        fn same(self, other: Self) -> Self {
            // SAFETY: every x86-64 has SSE2.
            Self(unsafe { _mm_cmpeq_epi8(self.0, other.0) })
        }

        #[inline]
        fn less(self, byte: i8) -> Self {
            // SAFETY: every x86-64 has SSE2.
            Self(unsafe { _mm_cmplt_epi8(self.0, _mm_set1_epi8(byte)) })
        }

        #[inline]
        fn add(self, byte: u8) -> Self {
            // SAFETY: every x86-64 has SSE2.
            Self(unsafe { _mm_add_epi8(self.0, _mm_set1_epi8(byte.cast_signed())) })
        }

        #[inline]
        fn xor(self, byte: u8) -> Self {
            // SAFETY: every x86-64 has SSE2.
            Self(unsafe { _mm_xor_si128(self.0, _mm_set1_epi8(byte.cast_signed())) })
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
        uint8x16_t, vaddq_u8, vaddv_u8, vandq_u8, vceqq_u8, vcltq_s8, vdupq_n_s8, vdupq_n_u8,
        veorq_u8, vget_high_u8, vget_low_u8, vld1q_u8, vorrq_u8, vreinterpretq_s8_u8,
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
        fn same(self, other: Self) -> Self {
            // SAFETY: NEON is enabled.
            Self(unsafe { vceqq_u8(self.0, other.0) })
        }

        #[inline]
        fn less(self, byte: i8) -> Self {
            // SAFETY: NEON is enabled.
            Self(unsafe { vcltq_s8(vreinterpretq_s8_u8(self.0), vdupq_n_s8(byte)) })
        }

        #[inline]
        fn add(self, byte: u8) -> Self {
            // SAFETY: NEON is enabled.
            Self(unsafe { vaddq_u8(self.0, vdupq_n_u8(byte)) })
        }

        #[inline]
        fn xor(self, byte: u8) -> Self {
            // SAFETY: NEON is enabled.
            Self(unsafe { veorq_u8(self.0, vdupq_n_u8(byte)) })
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
            Self(self.0.map(|lane| u8::from(lane == byte)))
        }

        fn same(self, other: Self) -> Self {
            Self(std::array::from_fn(|lane| {
                u8::from(self.0[lane] == other.0[lane])
            }))
        }

        fn less(self, byte: i8) -> Self {
            Self(self.0.map(|lane| u8::from(lane.cast_signed() < byte)))
        }

        fn add(self, byte: u8) -> Self {
            Self(self.0.map(|lane| lane.wrapping_add(byte)))
        }

        fn xor(self, byte: u8) -> Self {
            Self(self.0.map(|lane| lane ^ byte))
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

#[test]
fn classes_hold_just_their_bytes() {
    for byte in 0..=u8::MAX {
        let holds = |class: fn(&[u8; 16]) -> u64| class(&[byte; 16]) != 0;
        assert_eq!(holds(string_stops), matches!(byte, b'"' | b'\\' | ..b' '));
        assert_eq!(holds(digits), byte.is_ascii_digit());
        assert_eq!(holds(whitespace), b" \t\n\r".contains(&byte));
    }
}

#[test]
fn same_tells_each_byte_that_differs() {
    let one = std::array::from_fn(|index| index as u8 * 8);
    for position in 0..32 {
        let mut other = one;
        other[position] ^= 0x80;
        assert_eq!(same(&one, &other), u64::from(!(1_u32 << position)));
    }
}
