//! Files, names and errors.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use gpt_compiler::{Build, BuildErrorKind, Schema};
use serde_json::json;

fn file(name: &str, content: impl AsRef<[u8]>) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("builder-{name}"));
    fs::write(&path, content).unwrap();
    path
}

fn flag(name: &str) -> Build {
    Build::new().schema(Schema::value(name, json!({"type": "boolean"})))
}

#[test]
fn unchanged_output_is_left_alone_and_a_failure_keeps_it() {
    let out = file("out.rs", "old");
    let code = flag("Flag")
        .out_file(&out)
        .compile()
        .unwrap()
        .code()
        .to_owned();
    let written = fs::File::options().write(true).open(&out).unwrap();
    written.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    flag("Flag").out_file(&out).compile().unwrap();
    flag("flag").out_file(&out).compile().unwrap_err();
    assert_eq!(
        fs::metadata(&out).unwrap().modified().unwrap(),
        SystemTime::UNIX_EPOCH
    );
    assert_eq!(fs::read_to_string(&out).unwrap(), code);
}

#[test]
fn an_input_is_never_overwritten() {
    let source = file("both.rs", "struct A(bool);");
    let error = Build::new()
        .rust(&source)
        .out_file(&source)
        .compile()
        .unwrap_err();
    assert_eq!(error.kind(), BuildErrorKind::Setup);
    assert_eq!(fs::read_to_string(source).unwrap(), "struct A(bool);");
}

#[test]
fn wrong_setups_say_what_is_wrong() {
    let twice = flag("Flag").schema(Schema::value("Flag", json!({"type": "null"})));
    for (build, expected) in [
        (Build::new(), "no type to compile"),
        (flag("my type"), "UpperCamelCase"),
        (flag("String"), "would hide"),
        (twice, "two types"),
        (flag("Flag").derive("A, B"), "not the path of one derive"),
        (
            flag("Flag").derive_for("Flog", "Default"),
            "no type is called that",
        ),
    ] {
        let error = build.generate().unwrap_err();
        assert_eq!(error.kind(), BuildErrorKind::Setup);
        assert!(error.to_string().contains(expected), "{error}");
    }
}

#[test]
fn every_mistake_in_rust_source_has_its_line() {
    let text =
        "struct A(#[form(lenn = ..=1)] String);\nstruct B {\n    #[cfg(unix)]\n    b: bool,\n}";
    let error = Build::new()
        .rust(file("wrong.rs", text))
        .generate()
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("wrong.rs:1:17: unknown attribute `lenn`"),
        "{error}"
    );
    assert!(
        error.contains("wrong.rs:3:5: a build script cannot tell"),
        "{error}"
    );
}

#[test]
fn a_schema_gives_the_same_code_however_it_was_saved() {
    let text = "{\n\"description\": \"Grüße\",\n\"enum\": [\"é\"]\n}";
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    let wide: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let [plain, wide] = [file("plain.json", text), file("wide.json", wide)].map(|path| {
        Build::new()
            .schema(Schema::file("Word", path))
            .generate()
            .unwrap()
    });
    assert_eq!(plain.code(), wide.code());
}

#[test]
fn a_file_that_is_referred_to_is_an_input_too() {
    let flag = file("flag.yaml", "type: boolean");
    let main = file("main.json", r#"{"$ref": "builder-flag.yaml"}"#);
    let build = Build::new().schema(Schema::file("Main", main));
    assert!(
        build
            .generate()
            .unwrap()
            .code()
            .contains("pub struct Main(pub bool)")
    );
    let error = build.out_file(&flag).compile().unwrap_err();
    assert!(
        error.to_string().contains("both an input and the output"),
        "{error}"
    );
}
