//! What serde writes is accepted and decodes to an equal value, under exactly serde's names.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    fmt::Debug,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    num::NonZeroI16,
};

use fastrand::Rng;
use gpt_runtime::{DecodeOwned, Form, Root};
use serde::{Deserialize, Serialize};

use crate::forms;

#[track_caller]
fn round_trip<T: Root + DecodeOwned + Serialize + PartialEq + Debug>(value: T) {
    for body in [
        serde_json::to_string(&value),
        serde_json::to_string_pretty(&value),
    ] {
        let body = body.unwrap();
        assert_eq!(T::decode(&body).as_ref(), Ok(&value), "{body}");
    }
}

macro_rules! renaming {
    ($($test:ident: $case:literal,)*) => {$(
        #[test]
        #[allow(non_snake_case, non_camel_case_types, clippy::upper_case_acronyms)]
        fn $test() {
            forms! {
                #[derive(Default)]
                #[form(root)]
                #[serde(rename_all = $case)]
                struct Members {
                    a: (), two_words: (), http_url: (), utf8_text: (), sha_256: (), x_1_y: (), _leading: (),
                    trailing_: (), double__bar: (), mixedCase: (), r#type: (), straße_é: (),
                }

                #[form(root)]
                #[serde(rename_all = $case, rename_all_fields = $case)]
                enum Variants {
                    A, TwoWords, HTTPServer, Utf8Text, Sha256, X1Y, IOError2B, Snake_Case, lower, r#Box, GrößeÉ,
                    Fields { two_words: () },
                }
            }
            use Variants::*;
            round_trip(Members::default());
            [A, TwoWords, HTTPServer, Utf8Text, Sha256, X1Y, IOError2B, Snake_Case, lower, r#Box, GrößeÉ, Fields { two_words: () }]
                .into_iter()
                .for_each(round_trip);
        }
    )*};
}

renaming! {
    lowercase: "lowercase",
    uppercase: "UPPERCASE",
    pascal_case: "PascalCase",
    camel_case: "camelCase",
    snake_case: "snake_case",
    screaming_snake_case: "SCREAMING_SNAKE_CASE",
    kebab_case: "kebab-case",
    screaming_kebab_case: "SCREAMING-KEBAB-CASE",
}

#[test]
fn the_deserialising_side_counts() {
    fn nine() -> u8 {
        9
    }

    #[derive(Form, Deserialize, Debug, PartialEq)]
    #[form(root)]
    #[serde(
        rename_all(serialize = "UPPERCASE", deserialize = "kebab-case"),
        deny_unknown_fields
    )]
    #[serde(expecting = "sides", bound = "")]
    struct Sides {
        #[serde(rename(serialize = "out", deserialize = "in"))]
        renamed: u8,
        #[serde(rename(serialize = "out"), serialize_with = "unused")]
        two_words: u8,
        #[serde(skip_deserializing, default = "nine")]
        computed: u8,
        #[serde(skip_serializing)]
        secret: u8,
        #[serde(default = "nine")]
        absent: u8,
    }

    let body = r#"{"in":1,"two-words":2,"secret":3}"#;
    assert_eq!(
        Sides::decode(body).unwrap(),
        serde_json::from_str(body).unwrap()
    );
    assert!(Sides::check(r#"{"in":1,"two-words":2,"secret":3,"computed":4}"#).is_err());
}

#[test]
fn a_types_default_fills_its_absent_members() {
    #[derive(Form, Deserialize, Debug, PartialEq)]
    #[form(root)]
    #[serde(default = "Settings::usual")]
    struct Settings {
        a: u8,
        b: Option<u8>,
        #[serde(default)]
        own: u8,
        #[serde(skip)]
        skipped: u8,
    }

    impl Settings {
        fn usual() -> Self {
            Self {
                a: 1,
                b: Some(2),
                own: 3,
                skipped: 4,
            }
        }
    }

    for body in ["{}", r#"{"a":7}"#, r#"{"b":null,"own":7}"#] {
        assert_eq!(
            Settings::decode(body).unwrap(),
            serde_json::from_str(body).unwrap(),
            "{body}"
        );
    }
}

macro_rules! representations {
    ($($test:ident: ($($attribute:tt)*),)*) => {$(
        #[test]
        fn $test() {
            forms! {
                struct Point { x: u8 }

                #[form(root)]
                #[serde($($attribute)*)]
                enum Shape { Unit, Newtype(Point), Tuple(u8, bool), Struct { y: Option<u8> }, Empty {} }
            }
            use Shape::*;
            [Unit, Newtype(Point { x: 1 }), Tuple(1, true), Struct { y: None }, Empty {}].into_iter().for_each(round_trip);
        }
    )*};
}

representations! {
    externally_tagged: (deny_unknown_fields),
    adjacently_tagged: (tag = "t", content = "c"),
    untagged: (untagged),
}

#[test]
fn internally_tagged_and_flattened() {
    forms! {
        struct Point { x: u8 }

        #[serde(tag = "type")]
        enum Shape { Unit, Newtype(Point), Struct { y: Option<u8> }, Empty {} }

        #[form(root)]
        struct Drawn { id: u8, #[serde(flatten)] shape: Shape }
    }
    use Shape::*;
    for shape in [
        Unit,
        Newtype(Point { x: 1 }),
        Struct { y: Some(2) },
        Empty {},
    ] {
        round_trip(Drawn { id: 1, shape });
    }
}

#[test]
fn random_values_of_the_standard_types() {
    forms! {
        #[form(root)]
        struct Standard {
            #[form(range = i128::MIN..=i128::MAX)]
            wide: i128,
            non_zero: NonZeroI16,
            #[form(range = -1e300..=1e300)]
            double: f64,
            #[form(range = -0.1..=0.1)]
            single: f32,
            letter: char,
            #[form(len = ..=40)]
            text: Box<str>,
            #[form(items = ..=3)]
            queue: VecDeque<(u8, [bool; 2])>,
            #[form(items = ..=3, each(items = ..=3))]
            map: BTreeMap<char, BTreeSet<i8>>,
            v4: Ipv4Addr,
            v6: Ipv6Addr,
            ip: IpAddr,
        }
    }
    let rng = &mut Rng::with_seed(1);
    for _ in 0..1000 {
        let v4 = Ipv4Addr::from(rng.u32(..) >> rng.u32(..32));
        let v6 = Ipv6Addr::from([(); 8].map(|()| if rng.bool() { 0 } else { rng.u16(..) }));
        let (inside, highest) = (
            rng.f32() * 0.1,
            rng.choice(['\x7f', '\u{7ff}', char::MAX]).unwrap(),
        );
        round_trip(Standard {
            wide: rng.i128(..) >> rng.u32(..128),
            non_zero: NonZeroI16::new(rng.i16(..) | 1).unwrap(),
            double: (rng.f64() - 0.5) * 10f64.powi(rng.i32(-320..300)),
            single: rng.choice([-0.1, 0.1, inside]).unwrap(),
            letter: rng.char(..),
            text: (0..rng.u8(..=40)).map(|_| rng.char(..=highest)).collect(),
            queue: (0..rng.u8(..=3))
                .map(|n| (n, [rng.bool(), rng.bool()]))
                .collect(),
            map: (0..rng.u8(..=3))
                .map(|_| (rng.char(..=highest), [rng.i8(..), rng.i8(..)].into()))
                .collect(),
            v4,
            v6,
            ip: rng
                .choice([v4.into(), v6.into(), v4.to_ipv6_mapped().into()])
                .unwrap(),
        });
    }
}

#[test]
fn random_values_of_other_crates_types() {
    use chrono::{DateTime, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Utc};
    use jiff::civil;

    forms! {
        #[form(root)]
        struct Foreign {
            id: uuid::Uuid,
            jiff: (jiff::Timestamp, civil::DateTime, civil::Date, civil::Time),
            chrono: (DateTime<Utc>, DateTime<FixedOffset>, NaiveDateTime, NaiveDate, NaiveTime),
        }
    }
    // From early in the year 1 to late in the year 9998.
    let seconds = -62_135_000_000..253_370_000_000;
    let rng = &mut Rng::with_seed(1);
    for _ in 0..1000 {
        let unit = 10i32.pow(rng.u32(..=9));
        let (second, nanosecond) = (
            rng.i64(seconds.clone()),
            rng.i32(0..1_000_000_000) / unit * unit,
        );
        let utc = DateTime::from_timestamp(second, nanosecond as u32).unwrap();
        let timestamp = jiff::Timestamp::new(second, nanosecond).unwrap();
        let civil = jiff::tz::Offset::UTC.to_datetime(timestamp);
        let offset = FixedOffset::east_opt(rng.i32(-1439..=1439) * 60).unwrap();
        round_trip(Foreign {
            id: uuid::Uuid::from_u128(rng.u128(..)),
            jiff: (timestamp, civil, civil.date(), civil.time()),
            chrono: (
                utc,
                utc.with_timezone(&offset),
                utc.naive_utc(),
                utc.date_naive(),
                utc.time(),
            ),
        });
    }
}
