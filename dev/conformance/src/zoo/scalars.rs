//! Numbers and the other scalars. Most roots are unions, so that a body tests one type closely.

use std::num::{NonZeroI8, NonZeroI64, NonZeroU8, NonZeroU32, NonZeroU128, NonZeroUsize};

roots!(
    Byte, Integer, Ranged, Wide, NonZero, Multiple, Float, Exclusive, Other, Unit, Values
);

const LOWEST: i8 = -3;
const HIGHEST: usize = 300;

type Score = Option<u16>;

#[derive(gpt_runtime::Form, serde::Serialize)]
#[form(root)]
struct Byte(u8);

#[derive(gpt_runtime::Form, serde::Serialize)]
#[form(root)]
struct Unit;

forms! {
    #[form(root)]
    enum Integer {
        U8(u8), U16(u16), U32(u32), U64(u64), U128(u128), Usize(usize),
        I8(i8), I16(i16), I32(i32), I64(i64), I128(i128), Isize(isize),
    }

    #[form(root)]
    enum Ranged {
        Inclusive(#[form(range = 1..=100)] u8),
        HalfOpen(#[form(range = 10..1000)] u32),
        UpTo(#[form(range = ..=5)] i8),
        Below(#[form(range = ..5)] u64),
        Negative(#[form(range = -20..=-10)] i64),
        Single(#[form(range = 0..=0)] i32),
        Constants(#[form(range = LOWEST..=HIGHEST)] i16),
        Aliased(#[form(range = 7..=9)] Score),
        Boxed(#[form(range = 7..=9)] Box<u8>),
    }

    #[form(root)]
    enum Wide {
        U64(#[form(range = 0..=u64::MAX)] u64),
        I64(#[form(range = i64::MIN..=i64::MAX)] i64),
        PastU64(#[form(range = 18_446_744_073_709_551_610..=18_446_744_073_709_551_620)] u128),
        I128(#[form(range = i128::MIN..=i128::MAX)] i128),
        U128(#[form(range = 0..=u128::MAX)] u128),
    }

    #[form(root)]
    enum NonZero {
        U8(NonZeroU8), U32(NonZeroU32), U128(NonZeroU128), Usize(NonZeroUsize),
        I8(NonZeroI8), I64(NonZeroI64),
        Around(#[form(range = -1..=1)] NonZeroI8),
        Above(#[form(range = 2..=3)] NonZeroI8),
        UpTo(#[form(range = ..=3)] NonZeroU8),
    }

    #[form(root)]
    enum Multiple {
        Even(#[form(multiple_of = 2)] u8),
        Signed(#[form(range = -31..=31, multiple_of = 5)] i16),
        Large(#[form(multiple_of = 1_000_000_007)] i64),
        Listed(#[form(items = ..=2, range = ..=9, multiple_of = 3)] Vec<u8>),
    }

    #[form(root)]
    enum Float {
        Share(#[form(range = 0.0..=1.0)] f64),
        Tenths(#[form(range = 0.1..=0.3)] f64),
        Narrow(#[form(range = -0.1..=0.3)] f32),
        Whole(#[form(range = -90..=90)] f64),
        Cents(#[form(range = -5..=1000, multiple_of = 0.01)] f64),
        Steps(#[form(range = 0.0..=1e6, multiple_of = 2.5e2)] f32),
        All(#[form(range = f32::MIN..=f32::MAX)] f32),
        Tiny(#[form(range = -1e-320..=1e-320)] f64),
        Edge(#[form(range = 0.0..=9007199254740992.0)] f64),
        Vast(#[form(range = -1.7976931348623157e308..=1.7976931348623157e308)] f64),
        VastNarrow(#[form(range = -3.4e38..=3.4e38)] f32),
    }

    #[form(root)]
    enum Exclusive {
        Min(#[form(range = 0.0..=1.0, exclusive_min)] f64),
        Max(#[form(range = -1.0..=0.0, exclusive_max)] f64),
        Both(#[form(range = 0.1..=2.5, exclusive_min, exclusive_max)] f64),
        Narrow(#[form(range = 0.0..=0.5, exclusive_min, exclusive_max)] f32),
    }

    #[form(root)]
    enum Other {
        Bool(bool),
        Char(char),
        Null(()),
        Unit(Unit),
        Maybe(Option<bool>),
        Twice(Option<Option<u8>>),
        MaybeNull(Option<()>),
    }

    #[form(root)]
    struct Values {
        level: Level,
        mixed: Option<Mixed>,
    }
}

/// An enum whose variants stand for scalars, and are serialised as them.
macro_rules! valued {
    ($name:ident { $($variant:ident = $value:tt),* }) => {
        #[derive(gpt_runtime::Form)]
        enum $name { $(#[form(value = $value)] $variant),* }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                match self { $(Self::$variant => serde_json::json!($value).serialize(serializer)),* }
            }
        }
    };
}

valued!(Level { Off = 0, Low = 1, High = 10, Vast = 2_000_000_000 });
valued!(Mixed { One = 1, Half = 0.5, Yes = true, Word = "1" });
