//! Anyone's JSON Schema.

use gpt_extract::{Consumer, Extractor, NoteKind};
use serde_json::{Value, json};

fn takes(schema: &Value, body: &str) -> bool {
    Extractor::from_schema(&schema.to_string())
        .unwrap()
        .decode(body)
        .is_ok()
}

#[test]
fn an_ordinary_schema_is_narrowed_and_says_where() {
    let schema = json!({"type": "object", "required": ["a"], "properties": {
        "a": {"type": ["string", "null"], "maxLenght": 3, "description": "The first."},
        "b": {"oneOf": [{"type": "integer"}, {"type": "number", "minimum": 0}]},
    }});
    let extractor = Extractor::from_schema(&schema.to_string()).unwrap();
    let has = |kind, pointer| {
        extractor
            .report()
            .iter()
            .any(|it| (it.kind(), it.pointer()) == (kind, pointer))
    };
    assert!(
        has(NoteKind::Narrowed, "/properties/a")
            && has(NoteKind::Ignored, "/properties/a/maxLenght")
    );
    assert!(extractor.schema().contains("The first."));
    assert!(takes(
        &schema,
        &json!({"a": "x".repeat(100_000), "b": -1}).to_string()
    ));
    assert!(!takes(&schema, r#"{"a": null, "b": 1}"#) && !takes(&schema, r#"{"a": null, "c": 1}"#));
}

#[test]
fn what_holds_itself_gets_sixteen_levels() {
    let nested = |levels| "[".repeat(levels) + &"]".repeat(levels);
    let lists = json!({"type": "array", "items": {"$ref": "#"}});
    assert!(takes(&lists, &nested(16)) && !takes(&lists, &nested(17)));
    assert!(takes(&json!({}), &nested(15)) && !takes(&json!({}), &nested(17)));
}

#[test]
fn in_draft_4_an_integer_has_no_point() {
    let of = |kind| json!({"$schema": "http://json-schema.org/draft-04/schema#", "type": "array", "items": [{"type": "integer"}, {"type": kind}]});
    assert!(takes(&of("number"), "[1, 1.0]") && !takes(&of("number"), "[1.0, 1]"));
    assert!(takes(&json!({"type": "integer"}), "1.0"));
}

#[test]
fn an_error_names_its_cause() {
    for (schema, cause) in [
        ("{", "line 1"),
        ("false", "admits no value"),
        (
            r#"{"type": "string", "minLength": 3, "maxLength": 2}"#,
            "admits no value",
        ),
        (r#"{"type": "strng"}"#, "at /type"),
        (r#"{"$ref": "other.json"}"#, "never fetched"),
    ] {
        let error = Extractor::from_schema(schema).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
#[ignore = "needs the public test sets: dev/scripts/live.sh data"]
fn real_schemas_are_taken_and_admit_no_invalid_instance() {
    let folder =
        std::path::PathBuf::from(std::env::var_os("GPT_TEST_DATA").expect("GPT_TEST_DATA"));
    let lines = std::fs::read_to_string(folder.join("real-schemas.jsonl")).unwrap();
    let (mut all, mut taken, mut fitting, mut counts) = (0, 0, 0, [[0; 2]; 2]);
    for line in lines.lines() {
        type Raw<'a> = std::collections::BTreeMap<&'a str, &'a serde_json::value::RawValue>;
        let case: Raw<'_> = serde_json::from_str(line).unwrap();
        all += 1;
        let extractor = match Extractor::from_schema(case["schema"].get()) {
            Ok(extractor) => extractor,
            Err(why) => {
                println!(
                    "{}: {}",
                    case["name"],
                    why.to_string().lines().next().unwrap()
                );
                continue;
            }
        };
        taken += 1;
        fitting += usize::from(extractor.clone().consumer(Consumer::OpenAi).fits().is_ok());
        for test in serde_json::from_str::<Vec<Raw<'_>>>(case["tests"].get()).unwrap() {
            let (is_valid, is_taken) = (
                test["valid"].get() == "true",
                extractor.decode(test["data"].get()).is_ok(),
            );
            assert!(is_valid || !is_taken, "{}: {}", case["name"], test["data"]);
            counts[usize::from(is_valid)][usize::from(is_taken)] += 1;
        }
    }
    println!(
        "{taken} of {all} taken, {fitting} fit OpenAI; refused and accepted, of invalid and valid: {counts:?}"
    );
    assert!(taken * 100 >= all * 98);
}
