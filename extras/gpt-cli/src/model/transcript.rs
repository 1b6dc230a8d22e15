//! A conversation, for a command that takes one prompt.

use gpt_extract::ask::{Message, Role};
use serde_json::{Value, json};

fn to_json(message: &Message) -> Value {
    json!({"role": message.role.name(), "content": message.content})
}

/// The system message, for a command that takes it apart.
pub fn system(messages: &[Message]) -> &str {
    let system = messages.iter().find(|it| it.role == Role::System);
    system.map_or("", |it| &it.content)
}

/// The other messages, for a command that takes one prompt.
///
/// Such commands run a prompt that starts with `/`, and attach the file of an `@path` or the skill
/// of a `$name`. So the start is fixed, and the messages are JSON with those marks escaped.
pub fn transcript(messages: &[Message]) -> String {
    let turns = messages.iter().filter(|it| it.role != Role::System);
    let lines = turns.map(|it| {
        to_json(it)
            .to_string()
            .replace('@', r"\u0040")
            .replace('$', r"\u0024")
            + "\n"
    });
    let start = "A conversation follows, one JSON message to a line. Answer the last message.\n";
    start.to_owned() + &lines.collect::<String>()
}
