use gpt_runtime::Form;

const SEATS: usize = 2;

/// A vote.
#[derive(Debug, Form)]
#[form(root)]
pub struct Ballot {
    #[form(items = 1..=SEATS, len = 1..=10)]
    pub names: Vec<String>,
}
