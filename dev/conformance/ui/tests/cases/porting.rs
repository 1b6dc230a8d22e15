// Mistakes in `auto`, in the impls for other libraries, and in rules.
use std::borrow::Cow;
use std::collections::HashMap;

use gpt_runtime::Form;

#[derive(Form)]
#[form(auto(pattern = "a", range = 0..5))]
#[schemars(title = "Lost")]
struct Lost {
    #[schemars(example = 1, contains(pattern = "a"))]
    a: u8,
    #[schemars(regex(pattern = *PATTERN), range(least = 1))]
    b: String,
    #[serde(flatten)]
    others: HashMap<String, u8>,
}

#[derive(Form)]
#[form(root, schemars)]
struct Unread {
    #[schemars(description = "Never seen")]
    #[form(range = 1..)]
    a: u8,
}

#[derive(Form)]
#[form(deserialize)]
struct NoRoot;

#[derive(Form)]
#[form(root, auto, deserialize)]
struct Borrows<'a>(Cow<'a, str>);

#[derive(Form)]
#[form(root, deserialize, as = "u8")]
struct Circular;

fn takes_text(_: &str) -> Result<(), String> {
    Ok(())
}

#[derive(Form)]
struct Part {}

#[derive(Form)]
struct Merged {
    #[serde(flatten)]
    #[form(validate = takes_text)]
    part: Part,
}

#[derive(Form)]
struct WrongRule {
    #[form(validate = takes_text)]
    count: u8,
}

#[derive(Form)]
struct NoConversion {
    #[form(try_from = "u8")]
    part: Part,
}

#[derive(Form)]
#[form(auto)]
struct Foreign {
    at: Option<std::time::SystemTime>,
}

fn main() {}
