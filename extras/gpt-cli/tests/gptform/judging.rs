//! `check` and `repair`, which judge a form with the matcher.

use serde_json::json;

use crate::run::{Ran, Scratch, note_form};

fn run(args: &[&str], form: &str, body: &str) -> Ran {
    let scratch = Scratch::new().with("form", form).with("stdin", body);
    scratch.run(&[args, &["form", "-"]].concat())
}

#[test]
fn check_lists_every_fault() {
    let (form, body) = (note_form(3).to_string(), "{\"text\": \"long\",\n \"x\": 1}");
    run(&["check"], &form, body)
        .expect(1, "input:1:10")
        .expect(1, "input:2:2");
    let told = run(&["check", "--json"], &form, body).json();
    assert_eq!(told["pointer"], "/text");
    assert_eq!(
        told["faults"][1],
        json!({"pointer": "/x", "reason": r#"unknown field; the fields are "text""#})
    );
    let told = run(&["check", "--json"], &form, r#"{"text":"a"}"#).json();
    assert_eq!(told, json!({"accepted": true, "faults": []}));

    let told = run(&["check", "--json"], r#"{"not":{"type":"null"}}"#, "null").json();
    assert_eq!(told["faults"][0]["pointer"], "");
}

#[test]
fn check_judges_as_a_derived_reader_does() {
    let check = |form: &str, body: &str| run(&["check"], form, body).code;
    let integer =
        r#"{"type":"integer","minimum":0,"maximum":340282366920938463463374607431768211455}"#;
    assert_eq!(check(integer, "7.0"), 0);
    assert_eq!(check(integer, "7.0000000000000000001"), 1);
    assert_eq!(check(integer, "340282366920938463463374607431768211455"), 0);
    assert_eq!(check(integer, "340282366920938463463374607431768211456"), 1);
    assert_eq!(
        check(
            r#"{"type":"string","maxLength":9,"pattern":"^caf\\b"}"#,
            r#""café""#
        ),
        0
    );

    for (format, valid) in [
        ("idn-email", "ada@example.com"),
        ("idn-hostname", "example.com"),
    ] {
        let form = json!({"type": "string", "maxLength": 40, "format": format, "pattern": "."})
            .to_string();
        assert_eq!(
            (
                check(&form, &format!("{valid:?}")),
                check(&form, r#""a b""#)
            ),
            (0, 1)
        );
    }
}

#[test]
fn a_fault_deep_in_nested_unions_is_found_at_once() {
    let level = |n: usize| {
        let inner = json!({"$ref": format!("#/$defs/L{}", n + 1)});
        let branches = ["add", "sub", "mul", "div"].map(|op| {
            let members = json!({"op": {"enum": [op]}, "of": inner});
            json!({"type": "object", "properties": members, "required": ["op", "of"], "additionalProperties": false})
        });
        (format!("L{n}"), json!({"anyOf": branches}))
    };
    let levels = (0..40)
        .map(level)
        .chain([("L40".into(), json!({"type": "integer", "maximum": 9}))]);
    let form = json!({"$ref": "#/$defs/L0", "$defs": serde_json::Map::from_iter(levels)});
    let body = format!("{}10{}", r#"{"op":"div","of":"#.repeat(40), "}".repeat(40));
    run(&["check"], &form.to_string(), &body).expect(1, "the maximum is 9");
}

#[test]
fn repair_prints_json_and_tells_its_changes() {
    let form = note_form(3).to_string();
    let ran = run(&["repair"], &form, "Sure! {Text: 'hi',}").expect(0, "removed a trailing comma");
    assert_eq!(
        (&*ran.out, ran.err.lines().count()),
        ("{\"text\":\"hi\"}\n", 5)
    );
    let ran = run(&["repair"], &form, " {\"text\": \"hi\"}");
    assert_eq!(
        (ran.code, &*ran.out, &*ran.err),
        (0, " {\"text\": \"hi\"}", "")
    );

    let extra = r#"{"text":"hi","x":1}"#;
    assert_eq!(
        run(&["repair"], &form, extra)
            .expect(1, "unknown field")
            .out,
        ""
    );
    assert_eq!(
        run(&["repair", "--json"], &form, extra).json()["faults"][0]["pointer"],
        "/x"
    );
    let told = run(&["repair", "--json", "--drop-unknown"], &form, extra).json();
    assert_eq!(
        (&told["body"], &told["changes"][0]["pointer"]),
        (&json!(r#"{"text":"hi"}"#), &json!("/x"))
    );

    let open = r#"{"type":"object","properties":{"total":{"type":"number"}}}"#;
    assert_eq!(
        run(&["repair"], open, "{total: '1.5'}").json(),
        json!({"total": 1.5})
    );
    run(&["repair"], "false", "{}").expect(2, "admits no value");
}
