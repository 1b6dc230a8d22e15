//! A rejection inside a union is explained by the branch that was meant.

use serde_json::{Value, json};

use crate::{form, object, string, tag};

#[track_caller]
fn blames(schema: &Value, body: Value, start: &str) {
    let error = form(schema).check(&body).unwrap_err().to_string();
    assert!(error.starts_with(start), "{body}: {error}");
}

#[test]
fn a_tag_counts_for_more_than_the_number_of_faults() {
    let flag = json!({"type": "boolean"});
    let kinds = json!({"properties": {"kind": {"enum": ["cat", "dog", "pup"]}}});
    let schema = json!({"oneOf": [{"$ref": "#/$defs/Cat"}, {"$ref": "#/$defs/Dog"}], "$defs": {
        "Cat": {"allOf": [kinds, {"properties": {"kind": {"enum": ["cat", "kit"]}}}]},
        "Dog": {"allOf": [kinds, object(json!({"kind": {"$ref": "#/$defs/Young"}, "a": flag, "b": flag, "v": {"const": 1}}))]},
        "Young": {"enum": ["dog", "pup"]},
    }});
    blames(
        &schema,
        json!({"kind": "pup", "a": 1, "b": 1, "v": 1}),
        "/a: 1 is not of type",
    );
    blames(
        &schema,
        json!({"kind": "dog", "a": true, "b": true, "v": 2}),
        "/v: 1 was expected",
    );
    blames(
        &schema,
        json!({"kind": "cow"}),
        r#"/kind: "cow" is not one of "cat", "kit", "dog", "pup""#,
    );
}

#[test]
fn with_no_tag_the_branch_that_knows_the_members_is_meant() {
    let mail = object(json!({"mail": string(9)}));
    let post = object(json!({"street": string(3), "town": string(3), "zip": string(3)}));
    let schema = json!({"anyOf": [mail, post]});
    blames(
        &schema,
        json!({"street": "long", "town": "long", "zip": "long"}),
        "/street: ",
    );
}

#[test]
fn an_inner_union_is_looked_into() {
    let act = |name: &str| object(json!({"op": tag(name), "a": string(1), "b": string(1)}));
    let schema = json!({"anyOf": [
        {"anyOf": [{"type": "null"}, {"const": "x"}, {"const": "y"}]},
        {"anyOf": [act("add"), act("cut")]},
        act("move"),
        {"const": "z"},
    ]});
    blames(
        &schema,
        json!({"op": "move", "a": "long", "b": "long"}),
        "/a: ",
    );
    blames(&schema, json!({"op": "cut", "a": "", "b": "long"}), "/b: ");
    blames(&schema, json!("w"), r#""w" is not one of "x", "y", "z""#);
    blames(&schema, json!(1), "1 is not valid under any");
}

#[test]
fn a_discriminator_names_the_branch() {
    let pet = |required: Value| json!({"type": "object", "properties": {"kind": string(9)}, "required": required});
    let mut schema = json!({
        "oneOf": [{"$ref": "#/$defs/Cat"}, {"$ref": "#/$defs/Dog"}],
        "discriminator": {"propertyName": "kind", "mapping": {"cat": "#/components/schemas/Cat"}},
        "$defs": {"Cat": pet(json!(["lives", "purr"])), "Dog": pet(json!(["bark"]))},
    });
    for nullable in [false, true] {
        schema["nullable"] = nullable.into();
        blames(&schema, json!({"kind": "cat"}), r#""lives" is a required"#);
        blames(
            &schema,
            json!({"kind": "Dog", "lives": 9}),
            r#""bark" is a required"#,
        );
        blames(&schema, json!({"kind": "cow"}), r#""bark" is a required"#);
    }
}

#[test]
fn no_branch_is_blamed_where_two_fit_or_one_is_the_union_itself() {
    let both = json!({"oneOf": [string(3), string(4), string(0)]});
    blames(
        &both,
        json!("a"),
        "the value fits branches 0 and 1 of a 'oneOf'",
    );
    blames(&both, json!(1), "1 is not valid under any");
    let circle = json!({"if": true, "then": {"anyOf": [{"$ref": "#/then"}, string(0)]}});
    blames(&circle, json!("a"), r#""a" is "#);
}
