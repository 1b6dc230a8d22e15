//! What a model is told.

use gpt_extract::ask::{Ask, Role};
use serde_json::Value;

const REQUEST: &str = "Write your contribution now, as JSON.";

/// Keeps only the text of `p` and `m`, so that an address can set nothing else in a request.
pub fn opening<'a>(arrival: &Value, prompt: Option<&str>) -> Ask<'a> {
    let ask = Ask::new(prompt.unwrap_or(REQUEST));
    let mut ask = ask.message(Role::System, arrival["p"].as_str().unwrap_or_default());
    for message in arrival["m"].as_array().into_iter().flatten() {
        let role = match message["role"].as_str() {
            Some("assistant") => Role::Assistant,
            Some("system") => Role::System,
            _ => Role::User,
        };
        ask = match &message["content"] {
            Value::Null => ask,
            Value::String(text) => ask.message(role, text),
            parts => ask.message(role, parts.to_string()),
        };
    }
    ask
}
