// Types that lack what their place asks of them.
use gpt_runtime::{Form, Root};

const SHARE: f64 = 0.5;

struct Plain;

#[derive(Form)]
struct NotAForm {
    plain: Plain,
}

#[derive(Form)]
#[form(root)]
struct Foreign {
    #[form(items = ..=3)]
    waits: Vec<std::time::SystemTime>,
}

#[derive(Form)]
struct NotMergeable {
    #[serde(flatten)]
    count: u8,
}

#[derive(Form)]
#[serde(tag = "op")]
enum NoRoomForTag {
    Count(u8),
}

#[derive(Form)]
struct NotAnOption {
    #[form(optional)]
    count: u8,
}

#[derive(Form)]
struct MustBePresent {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[form(items = ..=3)]
    list: Vec<u8>,
}

#[derive(Form)]
struct NotAnInteger(#[form(len = ..=SHARE)] String);

#[derive(Form)]
struct NotALiteral(#[form(range = 0..=SHARE)] f64);

type Others = std::collections::HashMap<String, u8>;

#[derive(Form)]
struct Open {
    #[serde(flatten)]
    others: Others,
}

#[derive(Form)]
struct Part;

#[derive(Form)]
struct NoDefault {
    #[serde(default)]
    part: Part,
}

fn main() {
    let _ = <Part as Root>::SCHEMA;
}
