use gpt_runtime::Root;

#[test]
fn form() {
    insta::assert_snapshot!(snapshots::pretty(dom_edit::Change::SCHEMA));
}
