//! `gptform compile`.

use crate::run::{Ran, Scratch, note_form};

const OPEN: &str = r#"{"type": "array", "items": {"type": "string"}, "x-note": 1}"#;

fn compile(schema: &str, arguments: &str) -> Ran {
    let scratch = Scratch::new().with("schema", schema).with("stdin", schema);
    let arguments = format!("compile {arguments}");
    scratch.run(&arguments.split(' ').collect::<Vec<_>>())
}

#[test]
fn a_form_compiles_with_nothing_to_report() {
    let ran = compile(&note_form(5).to_string(), "- --name Note").expect(0, "pub struct Note {");
    assert_eq!(ran.err, "");
}

#[test]
fn the_report_goes_beside_the_code() {
    let arguments = "schema --name Tags --tighten --max-len 7 --max-items 3 --ignore-unknown";
    let ran = compile(OPEN, arguments).expect(0, "pub struct Tags(pub Vec<String>);");
    let report = [
        r#"Tags#: no "maxItems"; bounded at 3"#,
        r#"Tags#/items: no "maxLength"; bounded at 7"#,
        r#"Tags#/x-note: unknown keyword "x-note"; ignored"#,
    ];
    assert_eq!(ran.err.lines().collect::<Vec<_>>(), report);
    let json = compile(OPEN, &format!("{arguments} --json")).json();
    assert_eq!(json["report"][1]["pointer"], "/items");
}

#[test]
fn a_refusal_exits_1_and_prints_no_code() {
    let ran = compile(OPEN, "schema --name Tags").expect(1, "help: --tighten");
    assert_eq!(ran.out, "");
    compile(OPEN, "schema --name Tags --tighten").expect(1, "help: --ignore-unknown");
    compile("{\n// why\n}", "schema --name A")
        .expect(1, "line 2, column 1: JSON allows no comments");
}

#[test]
fn wrong_usage_exits_2() {
    compile(OPEN, "schema").expect(2, "--name");
    compile(OPEN, "schema --name 7up").expect(2, "UpperCamelCase");
    compile(OPEN, "schema --name A --tighten --depth 0").expect(2, "--depth");
    compile(OPEN, "missing --name A").expect(2, "missing");
}
