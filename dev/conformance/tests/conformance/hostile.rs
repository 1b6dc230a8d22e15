//! Hostile bodies are judged in linear time, on a small stack.
//!
//! Nothing is timed. The bodies are so large that quadratic work on them would not finish.

use std::{collections::BTreeMap, thread};

use gpt_runtime::{DecodeOwned, Root, check_json};

use crate::forms;

const MILLION: usize = 1_000_000;

fn on_a_small_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        thread::Builder::new()
            .stack_size(256 << 10)
            .spawn_scoped(scope, work)
            .unwrap()
            .join()
            .unwrap()
    })
}

fn accepts<T: Root + DecodeOwned>(body: &str) -> bool {
    on_a_small_stack(|| {
        let checked = T::check(body);
        assert_eq!(checked, T::decode(body).map(drop));
        checked
            .inspect_err(|rejection| assert!(rejection.to_string().len() < 1000))
            .is_ok()
    })
}

forms! {
    #[form(root, depth = 32)]
    #[serde(tag = "type")]
    enum Node {
        Leaf { #[form(len = ..=2_000_000)] text: String },
        Span { #[form(items = ..=200_000)] content: Vec<Node> },
    }

    #[form(root)]
    struct Free(#[form(len = ..=8, items = ..=200_000, depth = 16)] serde_json::Value);

    #[form(root)]
    struct Integer(u64);

    #[form(root)]
    struct Float(#[form(range = 0.0..=10.0)] f64);
}

#[test]
fn a_million_open_brackets() {
    for open in [
        "[",
        r#"{"content":"#,
        r#"{"content":["#,
        r#"{"type":"Span","content":["#,
    ] {
        for prefix in ["", r#"{"content":"#] {
            let body = prefix.to_owned() + &open.repeat(MILLION / open.len());
            assert!(!accepts::<Node>(&body));
            assert!(!accepts::<Free>(&body));
            assert!(on_a_small_stack(|| check_json(&body, 128)).is_err());
        }
    }
}

#[test]
fn a_million_levels_before_a_late_tag() {
    let nest = "[".repeat(MILLION) + &"]".repeat(MILLION);
    assert!(!accepts::<Node>(&format!(
        r#"{{"content":{nest},"type":"Span"}}"#
    )));
    assert_eq!(on_a_small_stack(|| check_json(&nest, MILLION)), Ok(()));
    assert!(on_a_small_stack(|| check_json(&nest, MILLION - 1)).is_err());
}

#[test]
fn a_megabyte_of_digits() {
    let (zeros, nines) = ("0".repeat(MILLION), "9".repeat(MILLION));
    for (number, integer, float) in [
        (nines.clone(), false, false),
        (format!("7.{zeros}"), true, true),
        (format!("7.{zeros}1"), false, true),
        (format!("0.{nines}"), false, true),
        (format!("7{zeros}e-{MILLION}"), true, true),
        (format!("0.{zeros}7e{}", MILLION + 1), true, true),
        (format!("0.{zeros}7e{}", MILLION + 2), true, false),
        (format!("7e{zeros}"), true, true),
        (format!("7e{nines}"), false, false),
        (format!("7e-{nines}"), false, true),
        (format!("0e{nines}"), true, true),
    ] {
        let start = &number[..8];
        assert_eq!(accepts::<Integer>(&number), integer, "{start}");
        assert_eq!(accepts::<Float>(&number), float, "{start}");
    }
}

#[test]
fn a_late_tag_at_every_level() {
    let nested = |levels: usize, inner: &str| {
        r#"{"content":["#.repeat(levels) + inner + &r#"],"type":"Span"}"#.repeat(levels)
    };
    let leaf = format!(r#"{{"text":"{}","type":"Leaf"}}"#, "x".repeat(MILLION / 4));
    assert!(accepts::<Node>(&nested(31, &leaf)));
    assert!(!accepts::<Node>(&nested(32, &leaf)));
    assert!(!accepts::<Node>(&nested(20_000, &leaf)));
    assert!(accepts::<Node>(&nested(
        1,
        &[r#"{"text":"","type":"Leaf"}"#; 100_000].join(",")
    )));
}

#[test]
fn a_megabyte_of_escapes_spaces_or_one_name() {
    let leaf = |name: &str, text: &str| format!(r#"{{"type":"Leaf","{name}":"{text}"}}"#);
    assert!(accepts::<Node>(&leaf("text", &r"é\n".repeat(MILLION / 2))));
    assert!(accepts::<Node>(&(" ".repeat(MILLION) + &leaf("text", ""))));
    assert!(!accepts::<Node>(&leaf(&"t".repeat(MILLION), "")));
    assert!(!accepts::<Node>(&format!(
        r#"{{"type":"{}"}}"#,
        "L".repeat(MILLION)
    )));
}

#[test]
fn many_distinct_names_and_elements() {
    forms! {
        #[form(root)]
        struct Map(#[form(items = ..=200_000, keys(len = ..=8))] BTreeMap<String, u8>);
        #[form(root)]
        struct Unique(#[form(items = ..=200_000, unique)] Vec<u32>);
    }
    let numbers: String = (1..150_000).map(|n| format!("{n},")).collect();
    let members: String = (1..150_000).map(|n| format!(r#""{n}":0,"#)).collect();
    for (last, distinct) in [(0, true), (1, false)] {
        let object = format!(r#"{{{members}"{last}":0}}"#);
        assert_eq!(accepts::<Map>(&object), distinct);
        assert_eq!(accepts::<Free>(&object), distinct);
        assert_eq!(check_json(&object, 1).is_ok(), distinct);
        assert_eq!(accepts::<Unique>(&format!("[{numbers}{last}]")), distinct);
    }
}

#[test]
fn a_branch_that_fails_in_every_element() {
    forms! {
        #[serde(untagged)]
        enum Item { Flag { flag: bool }, Number(u8) }
        #[form(root)]
        struct Items(#[form(items = ..=1_000_000)] Vec<Item>);
    }
    assert!(accepts::<Items>(&format!(
        "[{}1]",
        "1,".repeat(MILLION / 2)
    )));
}

#[test]
fn a_pattern_that_would_backtrack() {
    forms! {
        #[form(root)]
        struct Run(#[form(len = ..=2_000_000, pattern = "(a+)+b")] String);
    }
    assert!(!accepts::<Run>(&format!(r#""{}""#, "a".repeat(MILLION))));
}

#[test]
fn untagged_unions_whose_branches_all_begin_alike() {
    macro_rules! chain {
        ($inner:ident) => { forms! { #[form(root)] struct Chain($inner); } };
        ($inner:ident $outer:ident $($rest:ident)*) => {
            forms! { #[serde(untagged)] enum $outer { A { x: Box<$inner>, a: bool }, B { x: Box<$inner>, b: bool } } }
            chain!($outer $($rest)*);
        };
    }
    chain!(u8 A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Ab Ac Ad Ae Af Ag Ah Ai Aj);
    forms! {
        #[form(root, depth = 37)]
        #[serde(untagged)]
        enum Cycle { End(u8), A { x: Box<Cycle>, a: bool }, B { x: Box<Cycle>, b: bool } }

        /// No byte is passed between one level and the next.
        #[form(root, depth = 37)]
        #[serde(untagged)]
        enum Direct { A(Box<Direct>), B(Box<Direct>), End(u8) }
    }
    let nested = |inner: &str| r#"{"x":"#.repeat(36) + inner + &r#","b":true}"#.repeat(36);
    for (inner, valid) in [("1", true), ("256", false)] {
        assert_eq!(accepts::<Chain>(&nested(inner)), valid);
        assert_eq!(accepts::<Cycle>(&nested(inner)), valid);
        assert_eq!(accepts::<Direct>(inner), valid);
    }
}

#[test]
fn a_large_array_behind_a_pointer_stays_off_the_stack() {
    const LEN: usize = 1 << 20;
    #[derive(gpt_runtime::Form)]
    #[form(root)]
    struct Large(Box<[u8; LEN]>, Option<std::sync::Arc<[[u8; 256]; 4096]>>);

    let list = |item: &str, len: usize| format!("[{}]", vec![item; len].join(","));
    let body = format!("[{},{}]", list("7", LEN), list(&list("8", 256), 4096));
    let Large(flat, square) = on_a_small_stack(|| Large::decode(&body)).unwrap();
    assert_eq!((flat[LEN - 1], square.unwrap()[4095][255]), (7, 8));
}
