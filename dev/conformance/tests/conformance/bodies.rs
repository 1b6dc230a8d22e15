//! Bodies on which schema generators and deserialisers are known to disagree.
//!
//! The verdicts here are written out, and the oracle is asked too.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet, HashMap, HashSet},
    net::Ipv4Addr,
};

use conformance::{Trial, subject};
use gpt_runtime::{Form, Root};

use crate::forms;

/// Asserts that each body decodes to the value beside it.
macro_rules! accepts {
    ($root:ty: $($body:expr => $value:expr),+ $(,)?) => {
        let trial = Trial::new(subject!($root));
        $(
            assert_eq!(trial.judge($body.as_ref()), Ok(()));
            assert_eq!(<$root>::decode($body).unwrap(), $value);
        )+
    };
}

macro_rules! rejects {
    ($root:ty: $($body:expr),+ $(,)?) => {
        let trial = Trial::new(subject!($root));
        $(assert!(trial.judge($body.as_ref()).is_err(), "{:?}", $body);)+
    };
}

forms! {
    #[form(root)]
    struct Q { n: u32 }

    struct Point { x: u8, y: u8 }

    #[form(root)]
    #[serde(tag = "op")]
    enum Act { Go { n: u8 }, Stop, Move(Point) }
}

#[test]
fn an_integer_is_any_number_whose_exact_value_is_whole() {
    accepts!(Q:
        r#"{"n":7.0}"# => Q { n: 7 },
        r#"{"n":70e-1}"# => Q { n: 7 },
        r#"{"n":0.007E+3}"# => Q { n: 7 },
        r#"{"n":700000000000000000000000000000000000000000000e-44}"# => Q { n: 7 },
        r#"{"n":-0}"# => Q { n: 0 },
        r#"{"n":-0.0e99999999999999999999}"# => Q { n: 0 },
        r#"{"n":4.294967295e9}"# => Q { n: u32::MAX },
    );
    rejects!(Q:
        r#"{"n":7.5}"#, r#"{"n":7.0000000000000000001}"#, r#"{"n":1e-400}"#, r#"{"n":4294967296}"#,
        r#"{"n":18446744073709551623}"#, r#"{"n":-1}"#, r#"{"n":"7"}"#, r#"{"n":07}"#, r#"{"n":+7}"#,
        r#"{"n":7.}"#, r#"{"n":7e}"#, r#"{"n":0x7}"#, r#"{"n":true}"#, r#"{"n":null}"#,
    );
}

#[test]
fn a_wide_integer_keeps_to_its_published_range() {
    forms! {
        #[form(root)]
        struct R { id: u64 }
        #[form(root)]
        struct Signed(i128);
        #[form(root)]
        struct Full(#[form(range = 0..=u64::MAX)] u64);
    }
    accepts!(R: r#"{"id":9007199254740991}"# => R { id: (1 << 53) - 1 });
    rejects!(R: r#"{"id":9007199254740992}"#);
    accepts!(Signed: "-9007199254740991" => Signed(1 - (1 << 53)));
    rejects!(Signed: "-9007199254740992");
    accepts!(Full: "18446744073709551615" => Full(u64::MAX), "9007199254740993.0" => Full((1 << 53) + 1));
    rejects!(Full: "18446744073709551616");
}

#[test]
fn a_float_is_judged_after_rounding_and_is_never_infinite() {
    forms! {
        #[form(root)]
        struct Narrow(#[form(range = -3.4e38..=3.4e38)] f32);
        #[form(root)]
        struct Share(#[form(range = 0.0..=0.3)] f64);
    }
    accepts!(Narrow: "3.4e38" => Narrow(3.4e38), "1e-60" => Narrow(0.0));
    rejects!(Narrow: "1e39", "1e400", "-1e400", "NaN", "Infinity");
    accepts!(Share: "0.30000000000000000001" => Share(0.3), "-1e-400" => Share(0.0));
    rejects!(Share: "0.30000000000000004", "-5e-324");
}

#[test]
fn a_struct_is_one_closed_object_and_nothing_else() {
    accepts!(Q: " \t\r\n{ \"\\u006e\" : 7 }\n" => Q { n: 7 });
    rejects!(Q:
        r#"{"n":1,"\u006e":2}"#, r#"{"n":1,"n":1}"#, "[7]", "{}", r#"{"n":7,"m":1}"#, r#"{"N":7}"#, r#"{"n":7,}"#,
        r#"{"n":7} x"#, r#"{"n":7} [end of text]"#, r#"{"n":7}{"n":7}"#, "{\"n\":7}\0", "\u{feff}{\"n\":7}",
        "\u{a0}{\"n\":7}", "\u{c}{\"n\":7}", "```json\n{\"n\":7}\n```", "",
    );
}

#[test]
fn a_length_counts_code_points_of_well_formed_text() {
    forms! {
        #[form(root)]
        struct S(#[form(len = ..=2)] String);
    }
    let s = |text: &str| S(text.to_owned());
    accepts!(S: r#""日本""# => s("日本"), r#""\ud83e\udd80x""# => s("🦀x"), r#""\u0000\/""# => s("\0/"));
    rejects!(S:
        r#""日本語""#, "\"e\u{301}x\"", r#""\ud800""#, r#""\udd80\ud83e""#, r#""\ud83ex""#, "\"\t\"", r#""\x""#,
        b"\"\xff\"", b"\"\xc0\xaf\"", b"\"\xed\xa0\x80\"", b"\"\xe6\x97\"",
    );
}

#[test]
fn null_and_absence_are_different() {
    forms! {
        #[form(root)]
        struct Required { #[form(len = ..=9)] note: Option<String> }
        #[form(root)]
        struct Defaulted { #[serde(default)] #[form(len = ..=9)] note: Option<String> }
        #[form(root)]
        struct Optional { #[form(optional, len = ..=9)] note: Option<String> }
    }
    accepts!(Required: r#"{"note":null}"# => Required { note: None });
    rejects!(Required: "{}");
    accepts!(Defaulted: r#"{"note":null}"# => Defaulted { note: None }, "{}" => Defaulted { note: None });
    accepts!(Optional: "{}" => Optional { note: None });
    rejects!(Optional: r#"{"note":null}"#);
}

#[test]
fn a_unit_variant_is_exactly_its_name() {
    forms! {
        #[form(root)]
        enum P { Low, High }
    }
    accepts!(P: r#""Low""# => P::Low, r#""\u0048igh""# => P::High);
    rejects!(P: r#""low""#, r#""Low ""#, r#""Lo""#, r#"{"Low":null}"#, r#"["Low"]"#, "0");
}

#[test]
fn a_tag_may_come_late_but_only_once() {
    accepts!(Act:
        r#"{"n":1,"op":"Go"}"# => Act::Go { n: 1 },
        r#"{"n":1,"\u006fp":"G\u006f"}"# => Act::Go { n: 1 },
        r#"{"op":"Move","x":1,"y":2}"# => Act::Move(Point { x: 1, y: 2 }),
        r#"{"y":2,"op":"Move","x":1}"# => Act::Move(Point { x: 1, y: 2 }),
    );
    rejects!(Act:
        r#"{"op":"Stop","force":true}"#, r#"{"op":"Stop","n":1}"#, r#"{"op":0,"n":1}"#, r#"["Go",1]"#, r#""Stop""#,
        r#"{"op":"Go","op":"Stop"}"#, r#"{"op":"Stop","op":"Stop"}"#, r#"{"n":1,"op":"Go","op":"Go"}"#, r#"{"n":1}"#,
    );
}

#[test]
fn flattened_members_join_each_branch() {
    forms! {
        #[form(root)]
        struct C { id: u8, #[serde(flatten)] act: Act }
    }
    accepts!(C:
        r#"{"op":"Go","id":1,"n":2}"# => C { id: 1, act: Act::Go { n: 2 } },
        r#"{"id":1,"op":"Stop"}"# => C { id: 1, act: Act::Stop },
    );
    rejects!(C: r#"{"op":"Stop"}"#, r#"{"op":"Stop","id":1,"n":2}"#, r#"{"id":1,"act":{"op":"Stop"}}"#);
}

#[test]
fn an_untagged_enum_takes_the_first_branch_that_admits_everything() {
    forms! {
        #[form(root)]
        #[serde(untagged)]
        enum T { Id { id: u8 }, Both { id: u8, force: bool } }
        #[form(root)]
        #[serde(untagged)]
        enum Number { Small(#[form(range = ..=9)] u8), Any(u8) }
    }
    accepts!(T: r#"{"id":1,"force":true}"# => T::Both { id: 1, force: true }, r#"{"id":1}"# => T::Id { id: 1 });
    accepts!(Number: "9" => Number::Small(9), "10" => Number::Any(10));

    let rejection = T::check(r#"{"id":999}"#).unwrap_err();
    assert_eq!(rejection.pointer(), "/id");
    assert!(rejection.to_string().contains("255"), "{rejection}");
    assert_eq!(
        T::check(r#"{"id":1,"force":1}"#).unwrap_err().pointer(),
        "/force"
    );
}

#[test]
fn maps_and_sets_never_swallow_a_repeat() {
    forms! {
        #[form(root)]
        struct Sorted(#[form(items = ..=4, keys(len = ..=4))] BTreeMap<String, u8>);
        #[form(root)]
        struct Hashed(#[form(items = ..=4, keys(len = ..=4))] HashMap<String, u8>);
        #[form(root)]
        struct Bytes(#[form(items = ..=4)] BTreeSet<u8>);
        #[form(root)]
        struct Words(#[form(items = ..=4, len = ..=4)] HashSet<String>);
    }
    rejects!(Sorted: r#"{"a":1,"a":2}"#, r#"{"a":1,"b":1,"\u0061":1}"#);
    rejects!(Hashed: r#"{"a":1,"a":2}"#);
    accepts!(Bytes: "[2,1]" => Bytes([1, 2].into()));
    rejects!(Bytes: "[1,1]", "[1,10e-1]", "[0,-0]");
    rejects!(Words: r#"["a","\u0061"]"#);
}

#[test]
fn a_format_is_published_and_enforced() {
    forms! {
        #[form(root)]
        struct Host(Ipv4Addr);
    }
    assert!(Host::SCHEMA.contains(r#""format":"ipv4""#));
    accepts!(Host: r#""127.0.0.\u0031""# => Host(Ipv4Addr::LOCALHOST));
    rejects!(Host: r#""nope""#, r#""127.0.0.01""#, r#""127.1""#, r#""256.0.0.1""#, "[127,0,0,1]");
}

#[test]
fn a_pattern_and_a_length_are_both_enforced() {
    forms! {
        #[form(root)]
        struct Code(#[form(pattern = "^[a-z]+$", len = ..=3)] String);
    }
    accepts!(Code: r#""a\u0062c""# => Code("abc".to_owned()));
    rejects!(Code: r#""abcd""#, r#""aB""#, r#""ab\n""#, r#""""#);
}

#[test]
fn a_value_sent_as_a_string_is_never_coerced() {
    forms! {
        #[form(root)]
        struct Outer { node: Q, #[form(items = ..=1)] list: Vec<bool> }
    }
    rejects!(Outer: r#"{"node":"{\"n\":1}","list":[]}"#, r#"{"node":{"n":1},"list":"[]"}"#, r#"{"node":{"n":1},"list":["true"]}"#);
}

#[test]
fn a_depth_is_the_most_times_that_a_type_nests() {
    forms! {
        #[form(root, depth = 3)]
        struct Nest(#[form(items = ..=2)] Vec<Nest>);
    }
    let empty = || Nest(Vec::new());
    accepts!(Nest: "[[[]],[[]]]" => Nest(vec![Nest(vec![empty()]), Nest(vec![empty()])]));
    rejects!(Nest: "[[[[]]]]", "[[],[[[]]]]", "[[[null]]]");
}

#[test]
fn a_cow_borrows_unless_it_has_escapes() {
    #[derive(Form)]
    #[form(root)]
    #[serde(tag = "type")]
    enum Note<'a> {
        Words {
            #[form(items = ..=3, len = ..=40)]
            words: Vec<Cow<'a, str>>,
        },
    }
    let body = r#"{"words":["plain","日本","two\nlines"],"type":"Words"}"#.to_owned();
    let Note::Words { words } = Note::decode(&body).unwrap();
    assert!(
        matches!(&words[..], [Cow::Borrowed("plain"), Cow::Borrowed("日本"), Cow::Owned(text)] if text == "two\nlines")
    );
}
