//! Conversions and rules, which run after the form.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Debug;
use std::path::PathBuf;
use std::time::Duration;

use gpt_runtime::{DecodeOwned, Form, Root, Rule};
use rust_decimal::Decimal;
use serde::Deserialize;

use crate::forms;

/// The text of a rejection that only `decode` gives.
#[track_caller]
fn refused<T: Root + DecodeOwned + Debug>(body: &str) -> String {
    assert_eq!(T::check(body), Ok(()));
    let rejection = T::decode(body).unwrap_err();
    assert_eq!(*rejection.rule(), Rule::Custom, "{rejection}");
    rejection.to_string()
}

thread_local! {
    static CALLS: Cell<usize> = const { Cell::new(0) };
}

fn ends_after_start(span: &Span) -> Result<(), String> {
    CALLS.set(CALLS.get() + 1);
    if span.start < span.end {
        Ok(())
    } else {
        Err(format!("{} is not after {}", span.end, span.start))
    }
}

fn no_spaces(text: &str) -> Result<(), &'static str> {
    if text.contains(' ') {
        Err("no spaces,\nplease")
    } else {
        Ok(())
    }
}

forms! {
    #[form(validate = ends_after_start)]
    struct Span { start: u8, end: u8 }

    #[form(root, auto)]
    struct Plan {
        #[serde(default)]
        spans: Vec<Span>,
        #[serde(default)]
        #[form(validate = no_spaces)]
        name: String,
        stage: Option<Stage>,
        even: Option<Even>,
    }

    #[serde(tag = "is")]
    enum Stage { Booked(Span), Flat { id: u8, #[serde(flatten)] span: Span } }

    #[derive(Eq, PartialOrd, Ord)]
    #[serde(try_from = "u8")]
    struct Even(u8);
}

impl TryFrom<u8> for Even {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        number
            .is_multiple_of(2)
            .then_some(Self(number))
            .ok_or("odd")
    }
}

#[test]
fn a_rule_gives_its_place_and_its_message_at_any_depth() {
    let backwards = r#""start": 2, "end": 1"#;
    assert_eq!(
        refused::<Plan>(&format!(
            r#"{{"spans": [{{"start": 1, "end": 2}}, {{{backwards}}}]}}"#
        )),
        "at /spans/1 (byte 35): 1 is not after 2"
    );
    for stage in [r#""is": "Booked""#, r#""is": "Flat", "id": 1"#] {
        assert_eq!(
            refused::<Plan>(&format!(r#"{{"stage": {{{backwards}, {stage}}}}}"#)),
            "at /stage (byte 10): 1 is not after 2"
        );
    }
    assert_eq!(
        refused::<Plan>(r#"{"name":  "a b"}"#),
        r"at /name (byte 10): no spaces,\nplease"
    );
    assert_eq!(refused::<Plan>(r#"{"even": 3}"#), "at /even (byte 9): odd");
    assert_eq!(Plan::decode(r#"{"even": 4}"#).unwrap().even, Some(Even(4)));
}

#[test]
fn a_rule_prints_nothing_of_the_body() {
    let rejection = Plan::decode(r#"{"spans": [{"start": 77, "end": 1}]}"#).unwrap_err();
    assert_eq!(
        (rejection.rule().name(), rejection.reason().to_string()),
        ("custom", "1 is not after 77".to_owned())
    );
    assert!(!format!("{0} {0:?}", rejection.rule()).contains("77"));
}

#[test]
fn no_rule_runs_in_check_or_on_a_body_that_breaks_the_form() {
    let start = r#"{"spans": [{"start": 2, "end": 1}]"#;
    assert_eq!(Plan::check(&format!("{start}}}")), Ok(()));
    for (end, rule) in [
        (r#", "extra": 1}"#, "unknown_member"),
        ("} and so on", "trailing_bytes"),
        ("", "cut_off"),
    ] {
        assert_eq!(
            Plan::decode(&format!("{start}{end}"))
                .unwrap_err()
                .rule()
                .name(),
            rule
        );
    }
    assert_eq!(CALLS.get(), 0);
}

#[test]
fn a_rule_never_picks_a_branch() {
    forms! {
        #[form(root)]
        #[serde(untagged)]
        enum Either { Even(Even), Any(u8), Long { span: Span, long: bool }, Short { span: Loose } }
        struct Loose { start: u8, end: u8 }
    }
    assert_eq!(refused::<Either>("3"), "at byte 0: odd");
    let short = Either::Short {
        span: Loose { start: 2, end: 1 },
    };
    assert_eq!(
        Either::decode(r#"{"span": {"start": 2, "end": 1}}"#),
        Ok(short)
    );
    assert_eq!(CALLS.get(), 0);
}

#[test]
fn keys_that_their_type_takes_as_equal_are_refused() {
    #[derive(Form, Debug)]
    struct Caseless(#[form(len = ..=8)] String);

    impl Ord for Caseless {
        fn cmp(&self, other: &Self) -> std::cmp::Ordering {
            self.0.to_lowercase().cmp(&other.0.to_lowercase())
        }
    }
    impl PartialOrd for Caseless {
        fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
            Some(self.cmp(other))
        }
    }
    impl PartialEq for Caseless {
        fn eq(&self, other: &Self) -> bool {
            self.cmp(other).is_eq()
        }
    }
    impl Eq for Caseless {}

    #[derive(Form, Debug, PartialEq)]
    #[form(root, auto(items = 2..=4))]
    #[serde(untagged)]
    enum Keys {
        Map(BTreeMap<Caseless, u8>),
        Flagged(BTreeSet<Caseless>, bool),
        Lists(Vec<String>, u8),
        Paths(HashSet<PathBuf>),
    }
    let equal = "it counts as equal to an earlier one; all must differ";
    assert_eq!(
        refused::<Keys>(r#"{"a":1,"A":2}"#),
        format!("at /A (byte 7): {equal}")
    );
    assert_eq!(
        refused::<Keys>(r#"[["a","A"],true]"#),
        format!("at /0/1 (byte 6): {equal}")
    );
    assert_eq!(
        refused::<Keys>(r#"["a/b","a//b"]"#),
        format!("at /1 (byte 7): {equal}")
    );
    assert!(matches!(
        Keys::decode(r#"[["a","A"],1]"#),
        Ok(Keys::Lists(..))
    ));
    assert_eq!(
        Keys::decode(r#"{"a":1,"A":2,"b":-1}"#)
            .unwrap_err()
            .rule()
            .name(),
        "minimum"
    );
}

#[test]
fn a_field_keeps_its_type_and_its_function() {
    fn words<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
        Ok(String::deserialize(deserializer)?
            .split(' ')
            .map(str::to_owned)
            .collect())
    }
    fn is_some(wide: &Option<u64>) -> Result<(), &'static str> {
        wide.map(drop).ok_or("absent")
    }
    #[derive(Form, Debug, PartialEq)]
    #[form(root, auto)]
    struct Job {
        #[serde(deserialize_with = "words")]
        #[form(as = "String", len = ..=9)]
        command: Vec<String>,
        #[form(as = "Option<String>")]
        peer: Option<std::net::SocketAddr>,
        #[form(from = "u8")]
        wide: u64,
        #[form(validate = is_some)]
        needed: Option<u64>,
    }
    let job = Job {
        command: vec!["ls".into(), "-l".into()],
        peer: None,
        wide: 7,
        needed: Some(1),
    };
    assert_eq!(
        Job::decode(r#"{"command": "ls -l", "wide": 7, "needed": 1}"#),
        Ok(job)
    );
    assert_eq!(
        refused::<Job>(r#"{"command": "", "peer": "x", "wide": 7}"#),
        "at /peer (byte 24): invalid socket address syntax"
    );
    assert_eq!(
        refused::<Job>(r#"{"command": "", "wide": 7}"#),
        "at byte 0: absent"
    );
    assert_eq!(
        Job::decode(r#"{"command": "ls -l -a -t"}"#)
            .unwrap_err()
            .rule()
            .name(),
        "max_length"
    );
}

#[test]
fn paths_durations_and_urls_read_what_serde_reads() {
    #[derive(Form, Deserialize, Debug, PartialEq)]
    #[form(root, auto)]
    struct Fetch(PathBuf, Duration, url::Url);

    let body = r#"["a/é.txt", {"nanos": 1500000000, "secs": 2}, "HTTP://例え.jp/a b"]"#;
    assert_eq!(Fetch::decode(body), Ok(serde_json::from_str(body).unwrap()));
    assert_eq!(
        refused::<Fetch>(r#"["", {"secs": 0, "nanos": 0}, "/a"]"#),
        "at /2 (byte 30): not a URL: relative URL without a base"
    );
}

#[test]
fn a_decimal_is_never_rounded() {
    forms! { #[form(root)] struct Price(Decimal); }
    let read = |body: &str| Price::decode(body).unwrap().0.to_string();
    for exact in [
        "19.90",
        "-0.1000000000000000000000000001",
        "9007199254740991",
        "0.000",
    ] {
        assert_eq!(read(exact), exact);
        assert_eq!(read(&format!("\"{exact}\"")), exact);
    }
    assert_eq!(read("1.5e3"), "1500");
    assert_eq!(read(r#""+.5E-2""#), "0.005");
    assert_eq!(read(r#""\u0031""#), "1");
    assert_eq!(
        read(&format!("2.{}", "0".repeat(60))).parse(),
        Ok(Decimal::TWO)
    );
    assert_eq!(
        read(&format!("\"{}\"", Decimal::MAX)),
        Decimal::MAX.to_string()
    );
    for inexact in [
        "1e-29",
        "0.10000000000000000000000000001",
        r#""79228162514264337593543950336""#,
        r#""1e99999999999999999999""#,
    ] {
        assert!(refused::<Price>(inexact).contains("too many digits"));
    }
}

#[test]
fn a_fraction_divides_the_written_digits() {
    forms! { #[form(root)] struct Cents(#[form(range = 0..=1000, multiple_of = 0.01)] f64); }
    assert!(Cents::SCHEMA.ends_with(r#""multipleOf":0.01}"#));
    for multiple in ["19.99", "0.07", "1999e-2", "19.9900", "1e3", "0"] {
        assert_eq!(
            Cents::decode(multiple),
            Ok(Cents(multiple.parse().unwrap()))
        );
    }
    for other in ["19.999", "19.990000000000000000001", "1e-400"] {
        assert_eq!(
            Cents::check(other).unwrap_err().to_string(),
            "at byte 0: not a multiple of 0.01"
        );
    }
}

#[test]
fn a_decimal_is_within_its_range_to_the_last_digit() {
    forms! { #[form(root)] struct Share(#[form(range = 0.01..=100.0)] Decimal); }
    assert!(Share::decode("0.010").is_ok() && Share::decode("1e2").is_ok());
    for outside in ["100.00000000000000000001", "0.00999999999999999999999"] {
        assert!(refused::<Share>(outside).contains("outside its range"));
    }
}

#[test]
fn a_fields_rule_runs_on_its_default() {
    fn is_given(count: &u8) -> Result<(), &'static str> {
        (*count > 0).then_some(()).ok_or("say how many")
    }

    #[derive(Debug, Default, Form)]
    #[form(root, default)]
    struct Counts {
        #[form(default, validate = is_given)]
        own: u8,
        #[form(validate = is_given)]
        shared: u8,
    }

    for body in [r#"{"own": 1}"#, r#"{"shared": 1}"#] {
        assert!(
            Counts::decode(body)
                .unwrap_err()
                .to_string()
                .ends_with("say how many")
        );
    }
    let counts = Counts::decode(r#"{"own": 1, "shared": 2}"#).unwrap();
    assert_eq!((counts.own, counts.shared), (1, 2));
}
