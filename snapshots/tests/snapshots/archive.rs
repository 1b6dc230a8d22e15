use archive::{Credit, Language, Order, Purpose};
use gpt_runtime::Root;

#[test]
fn forms() {
    insta::assert_snapshot!("order", snapshots::pretty(Order::SCHEMA));
    insta::assert_snapshot!("purpose", snapshots::pretty(Purpose::SCHEMA));
    insta::assert_snapshot!("credit", snapshots::pretty(Credit::SCHEMA));
    insta::assert_snapshot!("language", snapshots::pretty(Language::SCHEMA));
}
