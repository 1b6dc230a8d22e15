//! No fix leads to another finding.

use std::collections::BTreeSet;

use gpt_review::{Consumer, Finding};
use serde_json::{Value, json};

use crate::{
    form, object, string,
    sweep::corpus::{self, member},
};

/// The start of each fix that a user makes by hand, a form that gets it, and that form once fixed.
#[rustfmt::skip] // One fix to a line or two reads as a table.
fn fixes() -> Vec<(&'static str, Value, Value)> {
    let (flag, none) = (json!({"type": "boolean"}), json!({"type": "null"}));
    let on = object(json!({"on": flag}));
    let pattern = |pattern: &str| json!({"type": "string", "pattern": pattern});
    let short = |pattern: &str| json!({"type": "string", "pattern": pattern, "maxLength": 1900});
    let list = |max| json!({"type": "array", "items": flag, "maxItems": max});
    let range = |kind, min: Value, max: Value| json!({"type": kind, "minimum": min, "maximum": max});
    let whole = |min: i64, max: u64| range("integer", min.into(), max.into());
    let listed = |count| json!({"type": "integer", "enum": Vec::from_iter(0..count)});
    let chain = |next: Value| json!({"anyOf": [none, object(json!({"next": next}))]});
    let mut cycle = member(&json!({"$ref": "#/$defs/Link"}));
    cycle["$defs"] = json!({"Link": chain(json!({"$ref": "#/$defs/Link"}))});
    let unrolled = member(&chain(chain(none.clone())));
    let many = |each: Value| object(Value::from_iter((0..16).map(|it| (format!("n{it}"), each.clone()))));
    let members = [
        ("keep the length to 1999", string(5000), string(1999)),
        ("keep the count to 1997", list(5000), list(1997)),
        ("put the length in the pattern", short("^[a-z]*$"), short("^[a-z]{0,1900}$")),
        ("keep each count in the pattern", pattern("^(a{0,2001})?$"), pattern("^(a{0,1900})?$")),
        ("start it with `^`", pattern("[a-z]+"), pattern("^[a-z]+$")),
        ("keep the range within", whole(i64::MIN, u64::MAX), whole(1 - (1 << 53), (1 << 53) - 1)),
        ("use an integer", range("number", 0.into(), 1.into()), whole(0, 100)),
        ("give each end once", range("integer", 0.5.into(), 3.into()), whole(1, 3)),
        ("give the range that is meant", range("number", 0.into(), 1e300.into()), range("number", 0.into(), 9.into())),
        ("give the ranges that are meant", many(whole(i32::MIN.into(), i32::MAX as u64)), many(whole(0, 1000))),
        ("give the bound that is meant", list(1_000_000), list(20)),
        ("correct the bounds", whole(5, 1), whole(1, 5)),
        ("replace it with the `minimum`", json!({"type": "integer", "format": "int64"}), whole(0, 100)),
        ("write `anyOf`", json!({"oneOf": [flag, flag, none]}), json!({"anyOf": [flag, none]})),
        ("move them into each branch", json!({"type": "string", "maxLength": 3, "anyOf": [{"type": "string"}]}),
            json!({"anyOf": [string(3)]})),
        ("use a struct with named fields", json!({"type": "array", "prefixItems": [flag]}), on.clone()),
        ("add `items`", json!({"type": "array", "maxItems": 3}), list(3)),
        ("set `additionalProperties: false`", json!({"type": "object", "properties": {"on": flag}, "required": ["on"]}), on.clone()),
        ("list it in `properties`", json!({"type": "object", "required": ["on"], "additionalProperties": false}), on.clone()),
        ("say what it may be", json!({}), json!({"anyOf": [flag, none]})),
        ("give it a value", json!({"type": "string", "enum": []}), json!({"type": "string", "enum": ["a"]})),
        ("list only the values", json!({"type": "string", "enum": ["a", 1]}), json!({"type": "string", "enum": ["a"]})),
        ("make it required", json!({"type": "object", "properties": {"on": flag}, "additionalProperties": false}),
            object(json!({"on": {"anyOf": [flag, none]}}))),
        ("split the form", listed(1001), listed(1000)),
        ("correct that keyword", json!({"type": "boolean", "x-note": 1}), flag.clone()),
        ("remove that", json!({"type": "boolean", "deprecated": true}), flag.clone()),
    ];
    let union = json!({"anyOf": [on, object(json!({"off": flag}))]});
    let roots = [
        ("wrap it in a struct", flag.clone(), member(&flag)),
        ("wrap it in a struct", object(json!({"due date": flag})), member(&object(json!({"due date": flag})))),
        ("move the union into a field", json!({"type": "object", "anyOf": union["anyOf"]}), member(&union)),
        ("unroll it", cycle.clone(), unrolled.clone()),
        ("let a field on the way be absent", cycle, unrolled),
    ];
    let members = members.into_iter().map(|(fix, before, after)| (fix, member(&before), member(&after)));
    members.chain(roots).collect()
}

#[test]
fn a_fix_by_hand_ends_its_finding_and_starts_none() {
    for (fix, before, after) in fixes() {
        let (old, new) = (form(&before).review(), form(&after).review());
        let advised: Vec<_> = old
            .findings
            .iter()
            .filter(|it| it.fix.starts_with(fix))
            .collect();
        assert!(!advised.is_empty(), "{before} does not get the fix {fix:?}");
        for finding in advised {
            let is_old = |it: &&Finding| it.effect != finding.effect && old.findings.contains(it);
            let fresh = new.findings_for(finding.consumer).find(|it| !is_old(it));
            assert_eq!(fresh, None, "{fix}: {after}");
        }
    }
}

/// Views and reshaped forms have tests of their own, and a prompt is no part of the form.
#[test]
fn every_fix_by_hand_is_tried() {
    let tried = [
        "send a view",
        "send it reshaped",
        "say it in the prompt",
        "none is needed",
    ];
    let tried: Vec<_> = fixes().iter().map(|it| it.0).chain(tried).collect();
    let mut untried = BTreeSet::new();
    for schema in &*corpus::FORMS {
        let survey = gpt_schema::consumer::Survey::of(schema);
        let hits = Consumer::ALL.iter().flat_map(|&it| survey.hits(it));
        untried.extend(
            hits.map(|it| it.fix)
                .filter(|it| !tried.iter().any(|fix| it.starts_with(fix))),
        );
    }
    assert_eq!(untried, BTreeSet::new());
}
