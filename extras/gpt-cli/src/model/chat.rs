//! The library's client, set up for Ollama or for a server that is compatible with OpenAI's.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gpt_extract::ask::{Genai, genai::chat::ChatOptions};

use super::{Args, Runtime};
use crate::terminal;

/// A grammar allows whitespace without end, and small models take up the offer.
const OLLAMA_TOKENS: u32 = 4096;

pub async fn client(args: &Args, runtime: Runtime) -> Result<Genai> {
    let is_ollama = runtime == Runtime::Ollama;
    if let Some(name) = &args.model {
        return named(args, is_ollama, name);
    }
    ensure!(
        is_ollama || args.endpoint.is_some(),
        "name one of OpenAI's models with --model"
    );
    // A server of one model needs no name, and any other will say that it does.
    let models = named(args, is_ollama, "")?
        .timeout(Duration::from_secs(30))
        .models()
        .await;
    let name = models.unwrap_or_default().into_iter().next();
    if let Some(name) = &name {
        terminal::note(format_args!(
            "using the model {name:?}; choose another with --model"
        ));
    }
    named(args, is_ollama, &name.unwrap_or_default())
}

fn named(args: &Args, is_ollama: bool, name: &str) -> Result<Genai> {
    let (provider, api) = if is_ollama {
        ("ollama", "/api/chat")
    } else {
        ("openai", "/chat/completions")
    };
    let max_tokens = args.max_tokens.or(is_ollama.then_some(OLLAMA_TOKENS));
    let limit = Duration::from_secs(args.timeout.into());
    let mut model = Genai::new(format!("{provider}::{name}"))?
        .options(ChatOptions {
            max_tokens,
            ..ChatOptions::default()
        })
        // The deadline must be the first clock to run out, since its message is the better one.
        .timeout(limit + Duration::from_secs(60))
        .longest_wait(limit)
        .on_retry(|failure, wait| {
            let (why, seconds) = (terminal::inert(&failure.message), wait.as_secs_f64().ceil());
            terminal::note(format_args!("  {why}; asking again in {seconds} s"));
        });
    if let Some(mut url) = args.endpoint.clone() {
        let base = url
            .path()
            .trim_end_matches('/')
            .trim_end_matches(api)
            .to_owned();
        url.set_path(if base.is_empty() && !is_ollama {
            "/v1"
        } else {
            &base
        });
        model = model.endpoint(url.as_str());
    }
    if let Some(variable) = &args.key_env {
        let key = std::env::var(variable).ok().filter(|it| !it.is_empty());
        model = model
            .key(key.with_context(|| format!("--key-env names {variable}, which is not set"))?);
    }
    Ok(model)
}
