//! `Schema::of` tightens without being asked, so it says so to Cargo.

use gpt_compiler::{Build, Schema, Tighten};

#[test]
fn a_narrowing_that_nobody_chose_is_a_warning() {
    const NAME: &str = "unasked::a_narrowing_that_nobody_chose_is_a_warning";
    // What is printed can only be read from another process.
    if let Some(out_file) = std::env::var_os("UNASKED_OUT_FILE") {
        let chosen = Schema::of::<String>("Chosen").tighten(Tighten::default());
        let build = Build::new()
            .schema(Schema::of::<String>("Unasked"))
            .schema(chosen);
        build.out_file(out_file).compile().unwrap();
        return;
    }
    let mut test = std::process::Command::new(std::env::current_exe().unwrap());
    test.env(
        "UNASKED_OUT_FILE",
        concat!(env!("CARGO_TARGET_TMPDIR"), "/unasked.rs"),
    );
    let out = String::from_utf8(test.args([NAME, "--nocapture"]).output().unwrap().stdout).unwrap();
    assert_eq!(out.matches("cargo::warning=").count(), 1, "{out}");
    assert!(
        out.contains("cargo::warning=Unasked") && out.contains("bounded at 1000"),
        "{out}"
    );
}
