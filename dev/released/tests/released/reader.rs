//! Rejections: the stable word for each rule, and the place.

#![expect(dead_code, reason = "the types are only checked")]

use std::net::Ipv4Addr;
use std::num::NonZero;

use gpt_runtime::{Form, Rejection, Root, Rule, check_json};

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

#[test]
fn rules_keep_their_words() {
    let word = |body: &[u8]| Probe::check(body).unwrap_err().rule().name();
    for (body, name) in [
        (" ", "empty"),
        ("Sure!", "not_json"),
        (r#"{"step":"#, "cut_off"),
        ("{} {}", "trailing_bytes"),
        (r#"{"text":"\ud800a"}"#, "lone_surrogate"),
        (r#"{"step":10,"step":10}"#, "repeated_name"),
        (r#"{"step" 10}"#, "syntax"),
        (r#"{"color":1}"#, "unknown_member"),
        (r#"{"inner":{}}"#, "missing_member"),
        (r#"{"step_to":{}}"#, "one_member"),
        (r#"{"colour":"Green"}"#, "unknown_value"),
        (r#"{"text":true}"#, "wrong_type"),
        (r#"{"list":"[1]"}"#, "stringified"),
        (r#"{"text":"a"}"#, "min_length"),
        (r#"{"text":"abcd"}"#, "max_length"),
        (r#"{"text":"AB"}"#, "pattern"),
        (r#"{"list":[]}"#, "min_items"),
        (r#"{"list":[1,2,3]}"#, "max_items"),
        (r#"{"list":[1,1]}"#, "unique_items"),
        (r#"{"sign":0}"#, "non_zero"),
        (r#"{"host":"here"}"#, "format"),
        (r#"{"step":5}"#, "minimum"),
        (r#"{"part":1.5}"#, "maximum"),
        (r#"{"step":12}"#, "multiple_of"),
        ("\u{feff}{}", "byte_order_mark"),
    ] {
        assert_eq!(word(body.as_bytes()), name);
    }
    assert_eq!(word(b"{\"text\":\"\xff\"}"), "invalid_utf8");
    check_json("[[1]]", 2).unwrap();
    assert_eq!(check_json("[[[1]]]", 2).unwrap_err().rule().name(), "depth");
}

#[test]
fn a_rejection_has_a_place_and_is_an_error() {
    let rejection: Rejection = Probe::check(r#"{"list":[1,300]}"#).unwrap_err();
    let error: Box<dyn std::error::Error> = rejection.into();
    assert!(error.to_string().starts_with("at /list/1 (byte 11): "));
    assert!(matches!(
        Probe::check(r#"{"li"#).unwrap_err().rule(),
        Rule::CutOff
    ));
}
