//! Each file in `cases` holds mistakes of one kind, and its `.stderr` what a user is told.
//! `TRYBUILD=overwrite` writes them afresh.

#[test]
#[rustversion::attr(not(stable(1.95)), ignore = "the messages are pinned with Rust 1.95")]
fn compile_errors() {
    trybuild::TestCases::new().compile_fail("tests/cases/*.rs");
}
