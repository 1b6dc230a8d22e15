use gpt_runtime::Form;

#[derive(Form)]
#[form(root, depth = 3)]
#[serde(tag = "op")]
enum Act {
    Stop,
    Again(Box<Act>),
}

fn main() {}
