use gpt_runtime::Form;

const MAX_CHOICES: usize = 6;

/// A question to put to a group.
#[derive(Debug, Form)]
#[form(root, rename_all = "camelCase")]
pub struct Poll {
    /// What is asked.
    #[form(len = 1..=140)]
    pub question: String,
    /// How it is answered.
    pub answer_with: Answer,
    /// For how many hours it is open.
    #[form(optional, range = 1..=168)]
    pub open_hours: Option<u8>,
}

/// The kind of answer that a poll takes.
#[derive(Debug, Form)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Answer {
    /// Yes or no.
    YesNo,
    /// One of several.
    Choice {
        /// What there is to choose from.
        #[form(items = 2..=MAX_CHOICES, len = 1..=40)]
        choices: Vec<String>,
    },
}
