//! Forms that are known only as text.

use gpt_extract::Extractor;

use crate::types::form;

#[test]
fn what_cannot_be_judged_exactly_is_refused_with_its_place() {
    for (text, words) in [
        (r#"{"type":"object"}"#, "additionalProperties"),
        (
            r#"{"type":"array","items":{"type":"string","maxLenght":1}}"#,
            "at /items/maxLenght",
        ),
        (r#"{"oneOf":[{"type":"null"}]}"#, "`anyOf`"),
        (
            r##"{"$ref":"#/$defs/a","$defs":{"a":{"type":"array","items":{"$ref":"#/$defs/a"}}}}"##,
            "cycle",
        ),
        (r#"{"$ref":"other.json"}"#, "own `$defs`"),
        (r#"{"type":"string","pattern":"(?=a)"}"#, "lookaround"),
        (r#"{"type":"string","format":"email"}"#, "add a `pattern`"),
        (r#"{"type":"number","multipleOf":0}"#, "above zero"),
        (r#"{"type":"null","type":"null"}"#, "repeated"),
        (&"[".repeat(100_000), "deep"),
    ] {
        let error = Extractor::from_form(text).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn numbers_and_patterns_are_judged_exactly() {
    for (text, accepted, rejected) in [
        (
            r#"{"type":"integer","maximum":7}"#,
            &["7.0", "700e-2", "-1e99"][..],
            &["7.0000000000000000001", "8", "1e99"][..],
        ),
        (
            r#"{"type":"integer","exclusiveMinimum":0.5,"multipleOf":3}"#,
            &["3", "3e40"],
            &["0", "-3", "1e40"],
        ),
        (
            r#"{"type":"number","multipleOf":0.01}"#,
            &["19.99", "0", "1999e-2", "7"],
            &["19.999", "1e-3"],
        ),
        (
            r#"{"type":"number","minimum":0,"exclusiveMaximum":1}"#,
            &["-1e-999", "0.5"],
            &["0.99999999999999999", "-0.5"],
        ),
        (
            r#"{"type":"string","pattern":"^caf\\b"}"#,
            &[r#""café""#],
            &[r#""cafe""#],
        ),
        (
            r#"{"type":"string","pattern":"\\B"}"#,
            &[r#""ab""#],
            &[r#""aéa""#],
        ),
        (
            r#"{"type":"string","pattern":"a","allOf":[{"pattern":"b$"}]}"#,
            &[r#""xab""#],
            &[r#""ba""#, r#""b""#],
        ),
    ] {
        accepted
            .iter()
            .for_each(|body| assert!(form(text).faults(body).is_empty(), "{text} {body}"));
        rejected
            .iter()
            .for_each(|body| assert!(!form(text).faults(body).is_empty(), "{text} {body}"));
    }
}

#[test]
fn a_struct_may_have_any_number_of_members() {
    let names = Vec::from_iter((0..70).map(|n| format!("\"m{n}\"")));
    let each = |value: &str| Vec::from_iter(names.iter().map(|name| format!("{name}:{value}")));
    let (members, required) = (each(r#"{"type":"null"}"#).join(","), names.join(","));
    let wide = form(&format!(
        r#"{{"type":"object","properties":{{{members}}},"required":[{required}],"additionalProperties":false}}"#
    ));
    let body = format!("{{{}}}", each("null").join(","));
    assert!(wide.stream().push(&body).is_ok());
    assert_eq!(
        wide.stream()
            .push(body.replace("m69", "m68"))
            .unwrap_err()
            .kind()
            .name(),
        "repeated_name"
    );
    assert!(
        wide.stream()
            .push(body.replace(r#""m66":null,"#, ""))
            .unwrap_err()
            .reason()
            .contains("m66")
    );
}
