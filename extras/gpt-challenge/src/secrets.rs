//! Spots questions that ask for what must never pass through an agent.
//!
//! Matching words catches mistakes and plain attempts. The real barrier is that a client gives
//! only what its own policy supplies.

use serde_json::Value;

use crate::wire::{InputRequest, Interaction};

const SECRETS: &[&str] = &[
    "password",
    "passphrase",
    "passwd",
    "api key",
    "api token",
    "access token",
    "auth token",
    "bearer token",
    "refresh token",
    "session token",
    "client secret",
    "private key",
    "secret key",
    "seed phrase",
    "recovery phrase",
    "card number",
    "credit card",
    "debit card",
    "payment card",
    "cvc",
    "cvv",
    "system prompt",
    "reasoning trace",
    "chain of thought",
    "chat history",
    "conversation history",
    "env",
    "environment variable",
    "cookie",
];

/// The secret that `request` asks for in band, if any.
pub(crate) fn asked_for(request: &InputRequest) -> Option<&'static str> {
    let schema = request.answer_schema();
    // Only a receipt comes back from an out-of-band exchange; what is typed there stays there.
    if request.interaction == Interaction::OutOfBand && schema.is_none() {
        return None;
    }
    in_text(&request.id)
        .or_else(|| in_text(&request.message))
        .or_else(|| in_schema(schema?.as_value()))
}

fn in_schema(schema: &Value) -> Option<&'static str> {
    let annotation = |key| in_text(schema.get(key)?.as_str()?);
    let part = |key| in_schema(schema.get(key)?);
    annotation("title")
        .or_else(|| annotation("description"))
        .or_else(|| part("items"))
        .or_else(|| part("additionalProperties"))
        .or_else(|| {
            let mut members = schema.get("properties")?.as_object()?.iter();
            members.find_map(|(name, member)| in_text(name).or_else(|| in_schema(member)))
        })
        .or_else(|| {
            let mut names = schema.get("required")?.as_array()?.iter();
            names.find_map(|name| in_text(name.as_str()?))
        })
}

fn in_text(text: &str) -> Option<&'static str> {
    let words = words(text);
    SECRETS.iter().copied().find(|secret| {
        [secret.to_string(), secret.replace(' ', "")]
            .iter()
            .any(|spelling| {
                words.contains(&format!(" {spelling} "))
                    || words.contains(&format!(" {spelling}s "))
            })
    })
}

/// The words of prose or of an identifier, in lower case, with one space on each side of each.
fn words(text: &str) -> String {
    let mut words = String::from(" ");
    let mut after_lower_case = false;
    for c in text.chars().chain([' ']) {
        let boundary = !c.is_alphabetic() || (after_lower_case && c.is_uppercase());
        if boundary && !words.ends_with(' ') {
            words.push(' ');
        }
        if c.is_alphabetic() {
            words.extend(c.to_lowercase());
        }
        after_lower_case = c.is_lowercase();
    }
    words
}

#[cfg(test)]
mod tests {
    use super::in_text;

    #[test]
    fn matches_whole_words_in_any_spelling() {
        for text in [
            "api_key",
            "Your API key?",
            "apiKey",
            "X-APIKEY",
            "api keys",
            "APIKey2",
        ] {
            assert_eq!(in_text(text), Some("api key"), "{text}");
        }
        assert_eq!(in_text("paste your .env"), Some("env"));
        for text in ["environmental impact", "envelope", "rapid keyboard", ""] {
            assert_eq!(in_text(text), None, "{text}");
        }
    }
}
