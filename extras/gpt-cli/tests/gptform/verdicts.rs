//! On a foreign schema, patterns, formats and numbers mean what they do to a generated validator.

use serde_json::{Value, json};

use crate::run::{Ran, Scratch};

/// `not` keeps the schema out of our own dialect, whatever else it has.
fn foreign(mut schema: Value) -> String {
    schema["not"] = json!({"type": "null"});
    schema.to_string()
}

fn check(schema: &Value, body: &str) -> Ran {
    let scratch = Scratch::new()
        .with("form", foreign(schema.clone()))
        .with("body", body);
    scratch.run(&["check", "form", "body"])
}

#[test]
fn patterns_formats_and_numbers_have_one_meaning() {
    let price = json!({"type": "number", "multipleOf": 0.01});
    for (schema, accepted, rejected) in [
        (json!({"pattern": r"^caf\b"}), r#""café""#, r#""cafe""#),
        (json!({"pattern": r"^(?!x)caf\b"}), r#""café""#, r#""cafe""#),
        (json!({"pattern": r"^\<[^]\>$"}), r#""<\n>""#, r#""a""#),
        (
            json!({"patternProperties": {r"^caf\b": false}}),
            r#"{"cafe":1}"#,
            r#"{"café":1}"#,
        ),
        (
            json!({"format": "idn-email"}),
            r#""a@b.example""#,
            r#""é@b.example""#,
        ),
        (
            json!({"format": "idn-hostname"}),
            r#""b.example""#,
            r#""-b""#,
        ),
        (json!({"format": "uint32"}), "4294967295", "4294967296"),
        (json!({"type": "integer"}), "70e-1", "7.0000000000000000001"),
        (
            json!({"type": "integer", "maximum": 9007199254740992_u64}),
            "9007199254740992.0",
            "9007199254740993.0",
        ),
        (
            json!({"items": {"enum": [0, "a"]}}),
            "[0e99999999999]",
            "[1e-99999999999]",
        ),
        (
            json!({"type": "number", "maximum": 7}),
            "7.0000000000000000001",
            "7.1",
        ),
        (price.clone(), "19.99", "19.999"),
        (
            price,
            "123456789012345678901.23",
            "19.990000000000000000001",
        ),
        (
            json!({"anyOf": [{"properties": {"a": true}}], "unevaluatedProperties": false}),
            r#"{"a":1}"#,
            r#"{"b":1}"#,
        ),
        (
            json!({"propertyNames": {"oneOf": [{"const": "a"}, {"const": "b"}]}}),
            r#"{"a":1,"b":1}"#,
            r#"{"a":1,"c":1}"#,
        ),
        (
            json!({"items": [{"type": "null"}], "additionalItems": false}),
            "[null]",
            "[null,null]",
        ),
        (
            json!({"$schema": "https://json-schema.org/draft/2020-12/schema", "items": {"type": "string", "nullable": true}}),
            "[null]",
            "[1]",
        ),
        (
            json!({"if": {"anyOf": [{"$ref": "#/if"}, {"const": "a"}]}, "else": false}),
            r#""a""#,
            r#""b""#,
        ),
    ] {
        check(&schema, accepted).expect(0, "accepted");
        check(&schema, rejected).expect(1, "rejected");
    }
    check(&json!({"discriminator": {"propertyName": "kind"}}), "1").expect(0, "accepted");
    check(&json!({"discriminater": {}}), "1").expect(2, "unknown keyword");
}

#[test]
fn a_diff_and_a_sample_read_a_word_boundary_as_the_validator_does() {
    let form = |pattern: &str| foreign(json!({"enum": ["café", "caf"], "pattern": pattern}));
    let scratch = Scratch::new()
        .with("old", form("^caf$"))
        .with("new", form(r"^caf\b"));
    scratch.run(&["diff", "old", "new"]).expect(1, "café");
    scratch
        .run(&["sample", "new", "-n", "20"])
        .expect(0, "café");
}

/// Explaining every branch of every union, or judging each anew, would take 2^120 steps.
#[test]
fn a_deep_rejection_is_explained_by_the_branch_that_was_meant() {
    for tagged in [true, false] {
        let branch = |name: &str| {
            let op = if tagged {
                json!({"const": name})
            } else {
                json!({"maxLength": name.len()})
            };
            json!({"type": "object", "properties": {"left": {"$ref": "#"}, "op": op}, "required": ["left"]})
        };
        let schema =
            json!({"anyOf": [{"type": "integer", "maximum": 9}, branch("add"), branch("times")]});
        let body = (0..120).fold("10".to_owned(), |left, _| {
            format!(r#"{{"left":{left},"op":"times"}}"#)
        });
        check(&schema, &body).expect(1, &format!("{}: 10 is greater", "/left".repeat(120)));
    }
}

const API: &str = "openapi: 3.0.3
components:
  schemas:
    Owner:
      type: object
      additionalProperties: false
      properties: {name: {$ref: '#/components/schemas/Name'}}
    Name: {type: string, maxLength: 3, minLenght: 2, format: petname}
";

#[test]
fn a_place_in_a_schema_is_named_as_its_file_has_it() {
    let scratch = Scratch::new().with("api.yaml", API).with("body", "{}");
    for (command, status) in [("check", 2), ("repair", 0)] {
        let ran = scratch.run(&[command, "api.yaml#Owner", "body"]);
        let ran = ran.expect(status, "/components/schemas/Name/");
        assert!(!ran.err.contains("$defs"), "{ran:?}");
    }
}

#[test]
fn a_check_can_leave_out_what_is_unknown() {
    let scratch = Scratch::new()
        .with("api.yaml", API)
        .with("short", r#"{"name": "a"}"#)
        .with("long", r#"{"name": "long"}"#);
    scratch
        .run(&["check", "api.yaml#Owner", "short"])
        .expect(2, "help: --ignore-unknown");
    let check = |body| scratch.run(&["check", "api.yaml#Owner", body, "--ignore-unknown"]);
    let warnings = r#"warning: /components/schemas/Name/minLenght: the unknown keyword "minLenght" is ignored
warning: /components/schemas/Name/format: the unknown format "petname" is ignored
"#;
    assert_eq!(check("short").expect(0, "accepted").err, warnings);
    check("long").expect(1, "rejected: /name");
}
