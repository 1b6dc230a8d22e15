//! What a server's frames say that genai has no event for.

use genai::chat::StopReason;
use serde_json::Value;

use super::error::{Remedy, Trouble};
use crate::ask::{FailureKind, Part};

/// The words with which a model or a filter declines: in OpenAI's API for chat, in the one for responses, or in Gemini's.
pub(super) fn refusal(frame: &Value) -> Option<Part> {
    let is_filtered = frame["response"]["incomplete_details"]["reason"] == "content_filter";
    let choice = &frame["choices"][0];
    let words = match () {
        () if is_filtered => return Some(filtered("content_filter")),
        () if let Some(reason) = frame["promptFeedback"]["blockReason"].as_str() => {
            return Some(filtered(reason));
        }
        () if frame["type"] == "response.refusal.delta" => &frame["delta"],
        () => &choice.get("delta").unwrap_or(&choice["message"])["refusal"],
    };
    let words = words.as_str().filter(|it| !it.is_empty())?;
    Some(Part::Refusal(words.to_owned()))
}

pub(super) fn filtered(reason: &str) -> Part {
    Part::Refusal(format!("a content filter stopped the reply ({reason})"))
}

/// Why the model stopped, in OpenAI's API for chat or in Ollama's own.
pub(super) fn finish_reason(frame: &Value) -> Option<&str> {
    let reason = frame["choices"][0]["finish_reason"].as_str();
    reason
        .or(frame["done_reason"].as_str())
        .filter(|it| !it.is_empty())
}

/// Whether it comes from Ollama's copy of OpenAI's API, which cuts a long prompt and says nothing.
pub(super) fn is_ollamas(frame: &Value) -> bool {
    frame["system_fingerprint"] == "fp_ollama"
}

/// Whether it holds text of a second reply, which would be mixed into the first.
pub(super) fn has_second_reply(frame: &Value) -> bool {
    let replies = frame["choices"]
        .as_array()
        .or(frame["candidates"].as_array());
    replies.is_some_and(|it| it.len() > 1 || it.iter().any(|it| it["index"].as_u64() > Some(0)))
}

/// What the loop is told of a reply that ended for `reason`. Only a reason that is known to say so counts as finished.
pub(super) fn ending(reason: &str) -> Result<Option<Part>, Trouble> {
    const FINISHED: &[&str] = &[
        "stop",
        "stop_sequence",
        "end_turn",
        "end",
        "eos",
        "eos_token",
        "complete",
        "completed",
        "normal",
        "tool_call",
        "tool_calls",
        "tool_use",
        "function_call",
        "requires_action",
    ];
    const FULL: &[&str] = &[
        "length",
        "model_length",
        "budget_exceeded",
        "model_context_window_exceeded",
    ];
    const FILTERS: &[&str] = &["content_filtered", "guardrail_intervened", "sensitive"];
    let lower = reason.to_lowercase();
    match StopReason::from(reason.to_owned()) {
        StopReason::MaxTokens(_) => Ok(Some(Part::CutOff)),
        StopReason::ContentFilter(_) => Ok(Some(filtered(reason))),
        _ if FULL.contains(&&*lower) => Ok(Some(Part::CutOff)),
        _ if FILTERS.contains(&&*lower) => Ok(Some(filtered(reason))),
        _ if FINISHED.contains(&&*lower) => Ok(None),
        _ => Err(Trouble::new(
            FailureKind::Server,
            Remedy::Wait,
            format!("the server ended the reply with {reason:.40}"),
        )),
    }
}
