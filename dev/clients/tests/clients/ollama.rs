//! Ollama never gets to cut a prompt, and keeps the model's own settings.

use clients::{End, whole};
use gpt_extract::ask::FailureKind;
use gpt_extract::ask::genai::chat::ChatOptions;
use serde_json::json;

use crate::*;

/// A model of 16,384 tokens at most, each of two bytes, whose reply takes 100.
fn ollama() -> Server {
    Server::answering(|seen| {
        let body = &seen.body;
        let (tokens, window) = (
            body["messages"].to_string().len() as u64 / 2,
            body["options"]["num_ctx"].as_u64().unwrap_or(4096),
        );
        if seen.head.contains("/api/show") {
            whole(
                "200 OK",
                json!({"model_info": {"llama.context_length": 16384}}),
            )
        } else if seen.head.contains("/v1/chat/completions") {
            let frame = json!({"system_fingerprint": "fp_ollama", "choices": [{"delta": {"content": r#"{"text":"cut"}"#}}]});
            Api::Chat.streams([frame], End::Finished)
        } else if body["truncate"] != false || body["shift"] != false {
            Api::Ollama.says(r#"{"text":"cut"}"#, End::Finished)
        } else if tokens > window {
            whole(
                "400 Bad Request",
                json!({"error": "the input length exceeds the context length"}),
            )
        } else if tokens + 100 > window {
            let end = json!({"message": {"content": "{"}, "done": true, "done_reason": "length", "prompt_eval_count": tokens, "eval_count": window - tokens});
            Api::Ollama.streams([end], End::Dropped)
        } else {
            Api::Ollama.says(HI, End::Finished)
        }
    })
}

async fn with_tokens(model: &Genai, tokens: usize) -> Result<Answer<Note>, AskError> {
    Extractor::new()
        .ask(
            model,
            Ask::new("ab".repeat(tokens)).show_schema(false).tries(1),
        )
        .await
}

fn windows(server: &Server) -> Vec<Option<u64>> {
    let chats = server
        .seen()
        .into_iter()
        .filter(|it| it.head.contains("/api/chat"));
    chats
        .map(|it| it.body["options"]["num_ctx"].as_u64())
        .collect()
}

#[tokio::test]
async fn nothing_is_set_that_the_user_did_not_set() {
    let server = ollama();
    once(Genai::new("llama3.2").unwrap().endpoint(&server.url))
        .await
        .unwrap();
    let [seen] = &server.seen()[..] else { panic!() };
    assert!(
        seen.body["options"] == json!({}) && !seen.head.contains("authorization"),
        "{seen:?}"
    );
}

#[tokio::test]
async fn the_window_grows_until_prompt_and_reply_fit_and_is_kept() {
    let server = ollama();
    let model = named("llama3.2", &server);
    for tokens in [4050, 12_000, 10] {
        assert_eq!(with_tokens(&model, tokens).await.unwrap().json, HI);
    }
    assert_eq!(
        windows(&server),
        [None, Some(8192), Some(8192), Some(16384), Some(16384)]
    );
}

#[tokio::test]
async fn a_prompt_that_cannot_fit_is_an_error_that_names_the_setting() {
    let server = ollama();
    let fixed = ChatOptions::default()
        .with_extra_body(json!({"options": {"num_ctx": 512}}))
        .with_temperature(0.0);
    let model = named("llama3.2", &server);
    for (model, tokens) in [
        (model.clone(), 20_000),
        (model.clone(), 16_330),
        (model.options(fixed), 600),
    ] {
        let error = with_tokens(&model, tokens).await.unwrap_err();
        assert!(
            error.failure().unwrap().kind == FailureKind::InputTooLong
                && error.to_string().contains("num_ctx"),
            "{error}"
        );
    }
    let last = server
        .seen()
        .into_iter()
        .rfind(|it| it.head.contains("/api/chat"))
        .unwrap();
    assert_eq!(
        last.body["options"],
        json!({"num_ctx": 512, "temperature": 0.0})
    );
}

#[tokio::test]
async fn ollama_is_asked_by_its_own_api_even_under_openai_s_name() {
    for make in [named, through_genai] {
        let server = ollama();
        let model = make("openai::llama3.2", &server).endpoint(&format!("{}/v1", server.url));
        assert_eq!(with_tokens(&model, 5000).await.unwrap().json, HI);
    }
}
