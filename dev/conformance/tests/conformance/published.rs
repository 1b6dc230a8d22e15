//! The forms that definitions publish, byte for byte.

use std::collections::{BTreeMap, BTreeSet};

use conformance::Json;
use gpt_runtime::Root;

use crate::forms;

/// `expected` may have whitespace, and `BOOL`, `NULL` and `CLOSED` for their usual spellings.
#[track_caller]
fn publishes<T: Root>(expected: &str) {
    let expected = expected
        .replace("BOOL", r#"{"type":"boolean"}"#)
        .replace("NULL", r#"{"type":"null"}"#)
        .replace("CLOSED", r#""additionalProperties":false"#);
    assert_eq!(
        T::SCHEMA,
        Json::parse(expected.as_bytes()).unwrap().to_string()
    );
}

#[test]
fn members_keep_their_order_wherever_they_are_written() {
    forms! {
        struct R { why: bool, answer: bool }
        #[form(root)]
        #[serde(tag = "z")]
        enum Tagged { Merged(R), Flat { y: (), #[serde(flatten)] r: R, #[serde(default)] b: (), a: () } }
    }
    publishes::<Tagged>(
        r#"{"anyOf":[
            {"type":"object","properties":{"z":{"type":"string","enum":["Merged"]},"why":BOOL,"answer":BOOL},
             "required":["z","why","answer"],CLOSED},
            {"type":"object","properties":{"z":{"type":"string","enum":["Flat"]},"y":NULL,"why":BOOL,"answer":BOOL,"b":NULL,"a":NULL},
             "required":["z","y","why","answer","a"],CLOSED}]}"#,
    );
}

#[test]
fn a_description_is_kept_but_never_beside_a_reference() {
    forms! {
        struct Shared { on: bool }
        #[form(root)]
        struct J { #[doc = " urgency"] p: Shared, q: Shared }
    }
    publishes::<J>(
        r##"{"type":"object","properties":{
               "p":{"description":"urgency","anyOf":[{"$ref":"#/$defs/Shared"}]},"q":{"$ref":"#/$defs/Shared"}},
             "required":["p","q"],CLOSED,
             "$defs":{"Shared":{"type":"object","properties":{"on":BOOL},"required":["on"],CLOSED}}}"##,
    );
}

#[test]
fn comments_on_unit_variants_leave_one_enum() {
    forms! {
        #[form(root)]
        enum P { #[doc = " later"] Low, #[doc = " now"] High }
    }
    let form = Json::parse(P::SCHEMA.as_bytes()).unwrap();
    assert_eq!(form.get("enum").unwrap().to_string(), r#"["Low","High"]"#);
    let description = form.text("description").unwrap();
    assert!(
        ["Low", "later", "High", "now"]
            .map(|word| description.find(word).unwrap())
            .is_sorted()
    );
}

#[test]
fn unit_variants_share_a_branch_and_have_no_content() {
    forms! {
        #[form(root)]
        enum External { A, Flag(bool), B }
        #[form(root)]
        #[serde(tag = "t", content = "c")]
        enum Adjacent { A, Flag(bool) }
    }
    publishes::<External>(
        r#"{"anyOf":[{"type":"string","enum":["A","B"]},
            {"type":"object","properties":{"Flag":BOOL},"required":["Flag"],CLOSED}]}"#,
    );
    publishes::<Adjacent>(
        r#"{"anyOf":[{"type":"object","properties":{"t":{"type":"string","enum":["A"]}},"required":["t"],CLOSED},
            {"type":"object","properties":{"t":{"type":"string","enum":["Flag"]},"c":BOOL},"required":["t","c"],CLOSED}]}"#,
    );
}

#[test]
fn each_bound_is_published_as_it_was_written() {
    const MAX: u16 = 2000;
    forms! {
        #[form(root)]
        struct Bounds(
            #[form(len = ..=MAX)] String,
            #[form(len = 1..4, pattern = r"^\d")] Box<str>,
            char,
            i8,
            u64,
            #[form(range = -10..11, multiple_of = 5)] i64,
            #[form(range = -0.5..=1e3, exclusive_max)] f32,
            #[form(items = 1..=2, range = ..=3)] BTreeSet<u8>,
            #[form(items = ..=2, keys(len = ..=3))] BTreeMap<String, bool>,
            [bool; 2],
        );
    }
    publishes::<Bounds>(
        r#"{"type":"array","prefixItems":[
            {"type":"string","maxLength":2000},
            {"type":"string","minLength":1,"maxLength":3,"pattern":"^\\d"},
            {"type":"string","minLength":1,"maxLength":1},
            {"type":"integer","minimum":-128,"maximum":127},
            {"type":"integer","minimum":0,"maximum":9007199254740991},
            {"type":"integer","minimum":-10,"maximum":10,"multipleOf":5},
            {"type":"number","minimum":-0.5,"exclusiveMaximum":1000},
            {"type":"array","items":{"type":"integer","minimum":0,"maximum":3},"minItems":1,"maxItems":2,"uniqueItems":true},
            {"type":"object","propertyNames":{"type":"string","maxLength":3},"additionalProperties":BOOL,"maxProperties":2},
            {"type":"array","items":BOOL,"minItems":2,"maxItems":2}],
            "minItems":10,"maxItems":10}"#,
    );
}

#[test]
fn recursion_is_unrolled_and_its_last_level_pruned() {
    forms! {
        /// A node.
        #[form(depth = 2)]
        #[serde(untagged)]
        enum Node { Leaf(bool), List(#[form(items = ..=1)] Vec<Node>) }

        #[form(root, depth = 1)]
        struct Top { node: Node, next: Option<Box<Top>>, #[form(items = ..=3)] more: Vec<Top> }
    }
    publishes::<Top>(
        r##"{"type":"object","properties":{"node":{"$ref":"#/$defs/Node1"},"next":NULL,
               "more":{"type":"array","items":NULL,"maxItems":0}},
             "required":["node","next","more"],CLOSED,
             "$defs":{
               "Node1":{"description":"A node.","anyOf":[BOOL,{"type":"array","items":{"$ref":"#/$defs/Node2"},"maxItems":1}]},
               "Node2":{"anyOf":[BOOL]}}}"##,
    );
}
