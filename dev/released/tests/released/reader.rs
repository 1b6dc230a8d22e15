//! Rejections: each rule with its fields, its name and its place.

#![expect(dead_code, reason = "the types are only checked")]

use std::error::Error;
use std::net::Ipv4Addr;
use std::num::NonZero;

use gpt_runtime::{Form, Number, Rejection, Root, Rule, Types, check_json};

#[derive(Form)]
enum Move {
    Up { by: u8 },
    Down { by: u8 },
}

#[derive(Form)]
enum Colour {
    Red,
    Blue,
}

#[derive(Form)]
struct Inner {
    name: u8,
}

#[derive(Form)]
#[form(root)]
struct Probe {
    #[form(optional, len = 2..=3, pattern = "^[a-z]+$")]
    text: Option<String>,
    #[form(optional, items = 1..=2, unique)]
    list: Option<Vec<u8>>,
    #[form(optional, range = 10..=20, multiple_of = 5)]
    step: Option<u8>,
    #[form(optional, range = 0.0..=1.5, exclusive_min, exclusive_max)]
    part: Option<f64>,
    #[form(optional)]
    sign: Option<NonZero<i8>>,
    #[form(optional)]
    host: Option<Ipv4Addr>,
    #[form(optional)]
    step_to: Option<Move>,
    #[form(optional)]
    colour: Option<Colour>,
    #[form(optional)]
    inner: Option<Inner>,
}

#[track_caller]
fn rule(body: impl AsRef<[u8]>, name: &str) -> Rule {
    let rejection = Probe::check(&body).unwrap_err();
    assert_eq!(Probe::decode(&body).err().as_ref(), Some(&rejection));
    let found: &'static str = rejection.rule().name();
    assert_eq!(found, name);
    *rejection.rule()
}

#[test]
fn rules_of_json() {
    assert_eq!(rule(" ", "empty"), Rule::Empty);
    assert_eq!(rule("Sure!", "not_json"), Rule::NotJson);
    assert_eq!(rule(r#"{"step":"#, "cut_off"), Rule::CutOff);
    assert_eq!(rule("{} {}", "trailing_bytes"), Rule::TrailingBytes);
    assert_eq!(rule("\u{feff}{}", "byte_order_mark"), Rule::ByteOrderMark);
    assert_eq!(
        rule(b"{\"text\":\"\xff\"}", "invalid_utf8"),
        Rule::InvalidUtf8
    );
    assert_eq!(
        rule(r#"{"text":"\ud800a"}"#, "lone_surrogate"),
        Rule::LoneSurrogate
    );
    assert_eq!(
        rule(r#"{"step":10,"step":10}"#, "repeated_name"),
        Rule::RepeatedName
    );
    let syntax = rule(r#"{"step" 10}"#, "syntax");
    assert!(matches!(syntax, Rule::Syntax { expected } if syntax == Rule::Syntax { expected }));

    check_json("[[1]]", 2).unwrap();
    let deep = *check_json("[[[1]]]", 2).unwrap_err().rule();
    assert_eq!((deep, deep.name()), (Rule::Depth { limit: 2 }, "depth"));
}

#[test]
fn rules_of_shape() {
    let nearest = Some("colour");
    assert_eq!(
        rule(r#"{"color":1}"#, "unknown_member"),
        Rule::UnknownMember { nearest }
    );
    assert_eq!(
        rule(r#"{"inner":{}}"#, "missing_member"),
        Rule::MissingMember { name: "name" }
    );
    let allowed = &["Up", "Down"];
    assert_eq!(
        rule(r#"{"step_to":{}}"#, "one_member"),
        Rule::OneMember { allowed }
    );
    assert!(matches!(
        rule(r#"{"colour":"Green"}"#, "unknown_value"),
        Rule::UnknownValue { allowed: [red, blue] } if red.contains("Red") && blue.contains("Blue")
    ));
    let (expected, found) = (Types::STRING, Types::BOOLEAN);
    assert_eq!(
        rule(r#"{"text":true}"#, "wrong_type"),
        Rule::WrongType { expected, found }
    );
    let expected = Types::ARRAY;
    assert_eq!(
        rule(r#"{"list":"[1]"}"#, "stringified"),
        Rule::Stringified { expected }
    );
    for other in [Types::OBJECT, Types::INTEGER, Types::NUMBER, Types::NULL] {
        assert!(other.contains(other) && !expected.contains(other));
    }
}

#[test]
fn rules_of_bounds() {
    assert_eq!(
        rule(r#"{"text":"a"}"#, "min_length"),
        Rule::MinLength { limit: 2 }
    );
    assert_eq!(
        rule(r#"{"text":"abcd"}"#, "max_length"),
        Rule::MaxLength { limit: 3 }
    );
    assert_eq!(
        rule(r#"{"text":"AB"}"#, "pattern"),
        Rule::Pattern {
            pattern: "^[a-z]+$"
        }
    );
    assert_eq!(
        rule(r#"{"list":[]}"#, "min_items"),
        Rule::MinItems { limit: 1 }
    );
    assert_eq!(
        rule(r#"{"list":[1,2,3]}"#, "max_items"),
        Rule::MaxItems { limit: 2 }
    );
    assert_eq!(rule(r#"{"list":[1,1]}"#, "unique_items"), Rule::UniqueItems);
    assert_eq!(rule(r#"{"sign":0}"#, "non_zero"), Rule::NonZero);
    let format = rule(r#"{"host":"here"}"#, "format");
    assert!(matches!(format, Rule::Format { expected } if format == Rule::Format { expected }));

    let number = |body, name| match rule(body, name) {
        Rule::Minimum { limit, exclusive } | Rule::Maximum { limit, exclusive } => {
            (Number::to_f64(limit), exclusive)
        }
        Rule::MultipleOf { factor } => (factor.to_string().parse().unwrap(), false),
        other => panic!("{other}"),
    };
    assert_eq!(number(r#"{"step":5}"#, "minimum"), (10.0, false));
    assert_eq!(number(r#"{"step":25}"#, "maximum"), (20.0, false));
    assert_eq!(number(r#"{"part":0}"#, "minimum"), (0.0, true));
    assert_eq!(number(r#"{"part":1.5}"#, "maximum"), (1.5, true));
    assert_eq!(number(r#"{"step":12}"#, "multiple_of"), (5.0, false));
}

#[test]
fn a_rejection_has_a_place_and_is_an_error() {
    let rejection: Rejection = Probe::check(r#"{"list":[1,300]}"#).unwrap_err();
    assert_eq!((rejection.pointer(), rejection.offset()), ("/list/1", 11));
    let error: Box<dyn Error + Send + Sync> = rejection.clone().into();
    assert!(error.to_string().contains("/list/1"));
    std::panic::catch_unwind(|| rejection.offset()).unwrap();
}
