//! What a rejection says, for each rule.

use std::{collections::BTreeMap, net::Ipv4Addr, num::NonZeroI8};

use conformance::{Layout, Trial, zoo};
use fastrand::Rng;
use gpt_runtime::{Root, Rule};

use crate::forms;

forms! {
    #[derive(Default)]
    #[form(root, depth = 2)]
    #[serde(default)]
    struct All {
        #[form(len = 2..=3)]
        name: String,
        #[form(len = ..=3, pattern = r"^\d+$")]
        code: String,
        #[form(range = 2..=8, multiple_of = 2)]
        even: u8,
        #[form(range = 0.0..=1.5, exclusive_min)]
        share: f64,
        step: Option<NonZeroI8>,
        #[form(items = 1..=2, unique)]
        list: Vec<u8>,
        #[form(items = ..=2, keys(len = ..=4))]
        map: BTreeMap<String, bool>,
        host: Option<Ipv4Addr>,
        act: Option<Act>,
        shape: Option<Shape>,
        either: Option<Either>,
        next: Option<Box<All>>,
    }

    #[serde(tag = "op")]
    enum Act { Go { speed: u8 }, Stop }

    enum Shape { Dot, Circle(u8), Square(u8) }

    #[serde(untagged)]
    enum Either { Flag(bool), Pair(u8, u8) }
}

#[track_caller]
fn says(cases: &[(&[u8], &str)]) {
    let mut wrong = String::new();
    for (body, expected) in cases {
        let rejection = All::check(body).unwrap_err();
        let said = format!("{}: {rejection}", rejection.rule().name());
        if said != *expected {
            wrong += &format!(
                "\n{}\n  expected {expected}\n  found    {said}",
                body.escape_ascii()
            );
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn bodies_that_are_not_strict_json() {
    says(&[
        (b" \n", "empty: at byte 2: the body is empty"),
        (
            b"Sure! {}",
            "not_json: at byte 0: the body is not JSON; send one JSON value, with no text or code fence around it",
        ),
        (
            br#"{"name":"ab"#,
            "cut_off: at /name (byte 11): the body is cut off before its JSON value ends",
        ),
        (
            br#"{"even":2,}"#,
            "syntax: at byte 10: invalid JSON: expected a field name in double quotes",
        ),
        (
            br#"{"even":02}"#,
            "syntax: at /even (byte 9): invalid JSON: expected a number without a leading zero",
        ),
        (
            b"{\"name\":\"a\tb\"}",
            r"syntax: at /name (byte 10): invalid JSON: expected an escape such as \n, not a raw control character",
        ),
        (
            b"{} [end of text]",
            "trailing_bytes: at byte 3: trailing bytes follow the JSON value",
        ),
        (
            b"\xef\xbb\xbf{}",
            "byte_order_mark: at byte 0: the body begins with a byte-order mark; send UTF-8 without one",
        ),
        (
            b"{\"name\":\"a\xff\"}",
            "invalid_utf8: at /name (byte 10): the body is not valid UTF-8",
        ),
        (
            br#"{"name":"a\ud800"}"#,
            r"lone_surrogate: at /name (byte 10): a \u escape is a lone surrogate",
        ),
        (
            br#"{"even":2,"\u0065ven":2}"#,
            "repeated_name: at /even (byte 10): repeated field name",
        ),
    ]);
}

#[test]
fn bodies_of_the_wrong_shape() {
    says(&[
        (
            br#"{"nmae":"ab"}"#,
            r#"unknown_member: at /nmae (byte 1): unknown field; did you mean "name"?"#,
        ),
        (
            br#"{"a/b~\n":0}"#,
            r#"unknown_member: at /a~1b~0\n (byte 1): unknown field; expected one of "name", "code", "even", "share", "step", "list", "map", "host", "act", "shape", "either", "next""#,
        ),
        (
            br#"{"act":{"sped":1,"op":"Go"}}"#,
            r#"unknown_member: at /act/sped (byte 8): unknown field; did you mean "speed"?"#,
        ),
        (
            br#"{"act":{"op":"Go"}}"#,
            r#"missing_member: at /act (byte 7): missing field "speed""#,
        ),
        (
            br#"{"act":{"speed":1}}"#,
            r#"missing_member: at /act (byte 7): missing field "op", which is one of `Go`, `Stop`"#,
        ),
        (
            br#"{"act":{"op":"go"}}"#,
            "unknown_value: at /act/op (byte 13): unknown value; expected one of `Go`, `Stop`; did you mean `Go`?",
        ),
        (
            br#"{"shape":{"Circle":1,"Square":1}}"#,
            r#"one_member: at /shape (byte 9): expected exactly one of the fields "Circle", "Square""#,
        ),
        (
            b"[]",
            "wrong_type: at byte 0: wrong type: expected an object, found an array",
        ),
        (
            br#"{"even":"2"}"#,
            "wrong_type: at /even (byte 8): wrong type: expected an integer, found a string",
        ),
        (
            br#"{"even":2.5}"#,
            "wrong_type: at /even (byte 8): wrong type: expected an integer, found a number that is not whole",
        ),
        (
            br#"{"either":1}"#,
            "wrong_type: at /either (byte 10): wrong type: expected an array or a boolean or null, found a number",
        ),
        (
            br#"{"next":"{}"}"#,
            "stringified: at /next (byte 8): wrong type: expected an object, found JSON in a string; send the value itself, unquoted",
        ),
    ]);
}

#[test]
fn bodies_out_of_bounds() {
    says(&[
        (
            br#"{"name":"a"}"#,
            "min_length: at /name (byte 8): too short: the minimum is 2 characters",
        ),
        (
            br#"{"name":"abcd"}"#,
            "max_length: at /name (byte 8): too long: the maximum is 3 characters, and it has 4",
        ),
        (
            br#"{"map":{"fives":true}}"#,
            "max_length: at /map/fives (byte 8): too long: the maximum is 4 characters, and it has 5",
        ),
        (
            br#"{"list":[]}"#,
            "min_items: at /list (byte 8): too few items: the minimum is 1",
        ),
        (
            br#"{"list":[1,2,3]}"#,
            "max_items: at /list (byte 8): too many items: the maximum is 2",
        ),
        (
            br#"{"list":[1,1.0]}"#,
            "unique_items: at /list/1 (byte 11): repeated item; all must be unique",
        ),
        (
            br#"{"even":0}"#,
            "minimum: at /even (byte 8): too small: the minimum is 2",
        ),
        (
            br#"{"share":0}"#,
            "minimum: at /share (byte 9): too small: it must be above 0",
        ),
        (
            br#"{"share":1e400}"#,
            "maximum: at /share (byte 9): too large: the maximum is 1.5",
        ),
        (
            br#"{"either":[1,256]}"#,
            "maximum: at /either/1 (byte 13): too large: the maximum is 255",
        ),
        (
            br#"{"even":3}"#,
            "multiple_of: at /even (byte 8): not a multiple of 2",
        ),
        (
            br#"{"step":0}"#,
            "non_zero: at /step (byte 8): zero is not allowed",
        ),
        (
            br#"{"code":"x"}"#,
            r#"pattern: at /code (byte 8): does not match the pattern "^\\d+$""#,
        ),
        (
            br#"{"host":"nope"}"#,
            "format: at /host (byte 8): wrong format: expected an IPv4 address, such as 192.0.2.1; null is allowed too",
        ),
        (
            br#"{"next":{"next":{}}}"#,
            "depth: at /next/next (byte 16): nested too deeply: the maximum depth is 2",
        ),
    ]);
}

#[test]
fn the_start_of_a_valid_body_is_called_cut_off() {
    let rng = &mut Rng::with_seed(1);
    for subject in zoo::subjects() {
        let trial = Trial::new(subject);
        for layout in Layout::ALL {
            let body = trial.sample(layout, rng);
            let body = body.trim().as_bytes();
            // The start of a bare number is a number.
            if !matches!(body[0], b'-' | b'0'..=b'9') && trial.judge(body).is_ok() {
                for start in (1..body.len().min(200)).map(|len| &body[..len]) {
                    let rejection = (subject.check)(start).unwrap_err();
                    assert_eq!(
                        *rejection.rule(),
                        Rule::CutOff,
                        "{}: {}",
                        subject.name,
                        start.escape_ascii()
                    );
                }
            }
        }
    }
}

#[test]
fn a_rejection_says_all_that_would_be_right_at_its_place() {
    forms! {
        enum Letter {
            Alfa, Bravo, Charlie, Delta, Echo, Foxtrot, Golf, Hotel, India, Juliett, Kilo, Lima, Mike,
            November, Oscar, Papa, Quebec, Romeo, Sierra, Tango, Uniform, Victor, Whiskey, Xray, Yankee, Zulu,
        }
        struct Five { a: u8, #[serde(rename = "b\"")] b: u8, c: Option<u8>, d: u8, e: u8, #[serde(default)] f: u8 }
        struct Point { x: u8, y: u8 }
        struct Size { w: u8, h: u8 }
        struct Flat { id: u8, #[serde(flatten)] at: Point, #[serde(flatten)] size: Size }
        struct Holder { point: Point }
        struct Around { id: u8, #[serde(flatten)] holder: Holder }
        #[serde(tag = "op")]
        enum Move { Go { speed: u8 }, Turn { degrees: u16 } }
        #[form(root)]
        enum Any {
            Letter(Letter),
            Five(Five),
            Flat(Flat),
            Around(Around),
            Move(Move),
            Floor(Option<u8>),
            Maybe(Option<Letter>),
            Time(jiff::Timestamp),
            Text(#[form(len = ..=10, format = "date")] String),
        }
    }
    let says = |variant: &str, value: &str| {
        let rejection = Any::check(&format!(r#"{{"{variant}":{value}}}"#)).unwrap_err();
        rejection.reason().to_string()
    };
    assert_eq!(
        says("Five", "{}"),
        r#"missing fields "a", "b\"", "c" (which may be null), "d", "e""#
    );
    assert_eq!(
        says("Five", r#"{"e":1,"b\u0022":1,"a":1,"d":1}"#),
        r#"missing field "c" (which may be null)"#
    );
    assert_eq!(
        says("Flat", r#"{"y":1}"#),
        r#"missing fields "id", "x", "w", "h""#
    );
    assert_eq!(
        says("Around", r#"{"point":{}}"#),
        r#"missing fields "x", "y""#
    );
    assert_eq!(says("Flat", r#"{"colour":1}"#).matches('"').count(), 10);
    assert_eq!(
        says("Move", r#"{"speed":1,"op":"Turn"}"#),
        r#"unknown field; expected one of "degrees", "op""#
    );
    assert_eq!(
        says("Floor", r#""none""#),
        "wrong type: expected an integer or null, found a string"
    );
    assert!(says("Maybe", r#""nothing at all""#).ends_with("; null is allowed too"));
    assert!(says("Letter", r#""zulu""#).ends_with("and 6 more; did you mean `Zulu`?"));
    assert!(says("Time", r#""2026-02-30T10:00:00Z""#).ends_with("; there is no such day"));
    assert!(says("Text", r#""2100-02-29""#).ends_with("; there is no such day"));
    assert!(!says("Time", r#""2024-02-29T10:00:00""#).contains("no such day"));
}
