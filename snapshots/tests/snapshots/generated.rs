use generated::{Order, Poll, Reading};
use gpt_runtime::Root;

#[test]
fn forms() {
    insta::assert_snapshot!("order", snapshots::pretty(Order::SCHEMA));
    insta::assert_snapshot!("poll", snapshots::pretty(Poll::SCHEMA));
    insta::assert_snapshot!("reading", snapshots::pretty(Reading::SCHEMA));
}
