//! What a model is told.

use gpt_review::PublishedForm;
use serde_json::{Value, json};

const REQUEST: &str = "Write your contribution now, as JSON.";
/// A rejected body is shown to the model again up to this many characters.
const ECHOED: usize = 4000;

pub struct Conversation {
    pub system: String,
    /// Each has a `role` and a `content`, both strings.
    messages: Vec<Value>,
}

impl Conversation {
    /// Keeps only the text of `p` and `m`, so that an address can set nothing else in a request.
    pub fn new(arrival: &Value, prompt: Option<&str>) -> Self {
        let mut conversation = Self {
            system: arrival["p"].as_str().unwrap_or_default().to_owned(),
            messages: Vec::new(),
        };
        for message in arrival["m"].as_array().into_iter().flatten() {
            let role = message["role"]
                .as_str()
                .filter(|it| matches!(*it, "assistant" | "system"));
            match &message["content"] {
                Value::Null => {}
                Value::String(text) => conversation.say(role.unwrap_or("user"), text),
                parts => conversation.say(role.unwrap_or("user"), &parts.to_string()),
            }
        }
        conversation.say("user", prompt.unwrap_or(REQUEST));
        conversation
    }

    fn say(&mut self, role: &str, content: &str) {
        self.messages
            .push(json!({"role": role, "content": content}));
    }

    /// For runtimes that hold the model to a form without showing it.
    pub fn explain(&mut self, form: &PublishedForm) {
        self.system +=
            "\n\nAnswer with one JSON value of this shape. Ranges are lengths, counts or values.\n";
        self.system += &form.review().outline;
        self.system += &form.descriptions();
    }

    pub fn reject(&mut self, body: &[u8], reason: &str) {
        let body: String = String::from_utf8_lossy(body).chars().take(ECHOED).collect();
        self.say("assistant", &body);
        self.say(
            "user",
            &format!("That was rejected: {reason}. Write it again, corrected."),
        );
    }

    /// For a chat API.
    pub fn messages(&self) -> Value {
        let system = json!({"role": "system", "content": self.system});
        [system].into_iter().chain(self.messages.clone()).collect()
    }

    /// For a command that takes one prompt.
    ///
    /// Such commands run a prompt that starts with `/`, and attach the file of an `@path`. So the
    /// start is fixed, and the messages are JSON with `@` escaped.
    pub fn transcript(&self) -> String {
        let lines = self
            .messages
            .iter()
            .map(|it| it.to_string().replace('@', r"\u0040") + "\n");
        let start =
            "A conversation follows, one JSON message to a line. Answer the last message.\n";
        start.to_owned() + &lines.collect::<String>()
    }
}
