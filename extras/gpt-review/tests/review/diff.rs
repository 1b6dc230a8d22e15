use gpt_review::{Diff, Relation};
use serde_json::{Value, json};

use crate::{form, message, object, string, tag};

fn diff(old: &Value, new: &Value) -> Diff {
    form(old).diff(&form(new))
}

fn integers(min: i64, max: i64) -> Value {
    json!({"type": "integer", "minimum": min, "maximum": max})
}

#[test]
fn spelling_is_not_meaning() {
    let variants = [
        object(json!({"op": tag("a")})),
        object(json!({"op": tag("b"), "n": string(1)})),
    ];
    let either = json!({"enum": [1, 2]});
    let pairs = [
        (json!({"const": "a"}), tag("a")),
        (json!({"enum": [3, 1, 2]}), integers(1, 3)),
        (
            json!({"anyOf": [integers(0, 4), integers(5, 9)]}),
            integers(0, 9),
        ),
        (
            json!({"type": "integer", "exclusiveMinimum": 0.5, "exclusiveMaximum": 4}),
            integers(1, 3),
        ),
        (
            json!({"type": ["boolean", "null"]}),
            json!({"enum": [null, true, false]}),
        ),
        (json!({"oneOf": variants}), json!({"anyOf": variants})),
        (
            json!({"allOf": [string(9), string(3)], "description": "x"}),
            string(3),
        ),
        (
            json!({"$ref": "#/$defs/a%20b", "$defs": {"a b": string(3)}}),
            string(3),
        ),
        (
            json!({"type": "string", "pattern": "^[a-z]{1,3}$", "maxLength": 3}),
            json!({"type": "string", "pattern": "^[a-z]{1,3}$", "maxLength": 30}),
        ),
        (
            object(json!({"a": either})),
            json!({"anyOf": [object(json!({"a": {"const": 1}})), object(json!({"a": {"const": 2}}))]}),
        ),
        (
            json!({"type": "array", "items": either, "minItems": 2, "maxItems": 2}),
            json!({"type": "array", "prefixItems": [either, either], "minItems": 2, "items": false}),
        ),
        (
            json!({"type": "array", "items": {"$ref": "#"}}),
            json!({"type": "array", "items": {"type": "array", "items": {"$ref": "#"}}}),
        ),
    ];
    for (a, b) in pairs {
        let diff = diff(&a, &b);
        assert_eq!(diff.relation(), Relation::Same, "{a}\n{b}\n{diff}");
    }
}

#[test]
fn each_widening_has_its_path_and_is_a_narrowing_backwards() {
    let member = |schema: &Value| object(json!({"a": schema}));
    let edited = |keyword: &str, value: Value| {
        let mut schema = member(&string(1));
        schema[keyword] = value;
        schema
    };
    let list = |max, unique| json!({"type": "array", "items": string(2), "maxItems": max, "uniqueItems": unique});
    let map = |len, size| json!({"type": "object", "additionalProperties": string(1), "propertyNames": string(len), "maxProperties": size});
    let float = |keyword: &str| json!({"type": "number", keyword: 0.1});
    let cases = [
        (
            member(&string(40)),
            member(&string(80)),
            "/a",
            "a string of 41 characters (string 0..=40 became string 0..=80)",
        ),
        (
            integers(0, 9),
            integers(0, 99),
            "root",
            "10 (integer 0..=9 became integer 0..=99)",
        ),
        (
            integers(0, i64::MAX - 1),
            integers(0, i64::MAX),
            "root",
            "9223372036854775807",
        ),
        (float("exclusiveMaximum"), float("maximum"), "root", "0.1"),
        (
            tag("a"),
            json!({"enum": ["a", "b"]}),
            "root",
            r#"the value "b""#,
        ),
        (
            member(&string(1)),
            edited("required", json!([])),
            "/a",
            r#"leaving out "a""#,
        ),
        (
            member(&string(1)),
            edited("additionalProperties", json!(true)),
            "root",
            "fields that are not listed",
        ),
        (
            member(&string(1)),
            edited("properties", json!({"a": string(1), "b": true})),
            "/b",
            r#"the field "b""#,
        ),
        (
            list(2, true),
            list(300, true),
            "root",
            "3 items (0..=2 became 0..=300)",
        ),
        (list(2, true), list(2, false), "root", "a repeated item"),
        (map(3, 2), map(4, 2), "root", r#"as a name "xxxx""#),
        (map(3, 2), map(3, 5), "root", "3 fields"),
        (
            json!({"type": "string", "format": "uuid"}),
            json!({"type": "string"}),
            "root",
            r#""""#,
        ),
        (
            message(5, 200),
            message(5, 201),
            "/content/*/text",
            "a string of 201 characters",
        ),
        (
            message(2, 9),
            message(3, 9),
            "/content/*/content/*",
            r#"an object with "type": "span""#,
        ),
    ];
    for (old, new, path, change) in cases {
        let forwards = diff(&old, &new);
        assert_eq!(forwards.relation(), Relation::Wider, "{new}\n{forwards}");
        assert_eq!(forwards.wider.len(), 1, "{forwards}");
        assert_eq!(forwards.wider[0].path.to_string(), path);
        assert!(
            forwards.wider[0]
                .change
                .starts_with(&format!("now accepts {change}")),
            "{forwards}"
        );
        assert_eq!(diff(&new, &old).relation(), Relation::Narrower);
    }
}

#[test]
fn every_changed_member_is_listed() {
    let old = object(json!({"a": string(1), "b": string(1), "c": string(5)}));
    let new = object(json!({"a": string(2), "b": string(2), "c": string(4)}));
    let diff = diff(&old, &new);
    let paths: Vec<_> = diff
        .wider
        .iter()
        .chain(&diff.narrower)
        .map(|it| it.path.to_string())
        .collect();
    assert_eq!(paths, ["/a", "/b", "/c"]);
    assert_eq!(diff.relation(), Relation::Both);
}

#[test]
fn a_new_required_member_is_both_wider_and_narrower() {
    let diff = diff(
        &object(json!({"a": string(1)})),
        &object(json!({"a": string(1), "b": string(1)})),
    );
    assert_eq!(diff.wider[0].witness, json!({"a": "", "b": ""}));
    assert_eq!(diff.narrower[0].witness, json!({"a": ""}));
}

#[test]
fn what_cannot_be_decided_is_never_the_same() {
    let pattern = |pattern| json!({"type": "string", "pattern": pattern});
    assert_eq!(
        diff(&pattern("^a+$"), &pattern("^aa*$")).relation(),
        Relation::Undecided
    );
    assert_eq!(
        diff(&json!({"x-max": 1}), &json!({"x-max": 2})).relation(),
        Relation::Undecided
    );
    assert_eq!(
        diff(&string(1 << 40), &string(1 << 41)).relation(),
        Relation::Undecided
    );

    let digits = diff(&pattern("^[a-z]+$"), &pattern("^[a-z0-9]+$"));
    assert!(
        digits.wider[0]
            .witness
            .as_str()
            .unwrap()
            .contains(char::is_numeric)
    );
    assert!(!digits.undecided[0].may_widen);
}

#[test]
fn a_form_with_exponentially_many_paths_is_compared_once_for_each_definition() {
    let tree = |max| {
        let mut root = json!({"$ref": "#/$defs/T0", "$defs": {"T60": string(max)}});
        for level in 0..60 {
            let below =
                json!({"anyOf": [{"$ref": format!("#/$defs/T{}", level + 1)}, {"type": "null"}]});
            root["$defs"][format!("T{level}")] = object(json!({"left": below, "right": below}));
        }
        root
    };
    let diff = diff(&tree(2), &tree(1));
    assert!(
        diff.wider.is_empty() && diff.undecided.iter().all(|it| !it.may_widen),
        "{diff}"
    );
    assert_eq!(diff.relation(), Relation::Narrower);
}
