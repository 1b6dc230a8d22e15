//! Models behind Ollama's API, or one that is compatible with OpenAI's.

use anyhow::{Context, Result, bail, ensure};
use gpt_review::{Consumer, PublishedForm};
use reqwest::{RequestBuilder, Url, header::CONTENT_TYPE};
use serde_json::{Value, json};

use super::{Args, Draft, conversation::Conversation};
use crate::{
    http::{self, Peer},
    terminal,
};

const OLLAMA: &str = "http://127.0.0.1:11434";
const OPENAI: &str = "https://api.openai.com/v1";
/// A grammar allows whitespace without end, and small models take up the offer.
const OLLAMA_TOKENS: u32 = 4096;

pub struct Chat {
    api: &'static Api,
    peer: Peer,
    key: Option<String>,
    /// All of a request but its messages and its form.
    request: Value,
    patience: std::time::Duration,
}

/// Paths below an endpoint, and JSON Pointers into what they take and give.
struct Api {
    chat: &'static str,
    models: &'static str,
    first_model: &'static str,
    form: &'static str,
    content: &'static str,
    stop_reason: &'static str,
}

const OLLAMA_API: Api = Api {
    chat: "/api/chat",
    models: "/api/tags",
    first_model: "/models/0/name",
    form: "/format",
    content: "/message/content",
    stop_reason: "/done_reason",
};

const OPENAI_API: Api = Api {
    chat: "/chat/completions",
    models: "/models",
    first_model: "/data/0/id",
    form: "/response_format/json_schema/schema",
    content: "/choices/0/message/content",
    stop_reason: "/choices/0/finish_reason",
};

impl Chat {
    pub async fn ollama(args: &Args) -> Result<Self> {
        let tokens = args.max_tokens.unwrap_or(OLLAMA_TOKENS);
        let request = json!({"stream": false, "format": null, "options": {"num_predict": tokens}});
        let endpoint = args.endpoint.clone().unwrap_or(OLLAMA.parse()?);
        Self::new(&OLLAMA_API, endpoint, None, request, args).await
    }

    pub async fn openai(args: &Args, form: &PublishedForm) -> Result<Self> {
        let key = std::env::var("OPENAI_API_KEY")
            .ok()
            .filter(|key| !key.is_empty());
        if args.endpoint.is_none() {
            ensure!(
                key.is_some(),
                "set OPENAI_API_KEY, or name another server with --endpoint"
            );
            ensure!(
                args.model.is_some(),
                "name one of OpenAI's models with --model"
            );
        }
        let mut endpoint = args.endpoint.clone().unwrap_or(OPENAI.parse()?);
        if endpoint.path() == "/" {
            endpoint.set_path("/v1");
        }
        let strict = form.review().suits(Consumer::OpenAi);
        let format = json!({"name": "act", "strict": strict, "schema": null});
        let mut request =
            json!({"response_format": {"type": "json_schema", "json_schema": format}});
        if let Some(tokens) = args.max_tokens {
            // OpenAI has retired the name that the compatible servers read.
            request[if args.endpoint.is_some() {
                "max_tokens"
            } else {
                "max_completion_tokens"
            }] = tokens.into();
        }
        Self::new(&OPENAI_API, endpoint, key, request, args).await
    }

    async fn new(
        api: &'static Api,
        endpoint: Url,
        key: Option<String>,
        request: Value,
        args: &Args,
    ) -> Result<Self> {
        let below = |path: &str| {
            let base = endpoint
                .path()
                .trim_end_matches('/')
                .trim_end_matches(api.chat);
            let mut url = endpoint.clone();
            url.set_path(&format!("{base}{path}"));
            url
        };
        let mut chat = Self {
            api,
            peer: Peer::new(&below(api.chat))?,
            key,
            request,
            patience: args.patience(),
        };
        if let Some(model) = &args.model {
            chat.request["model"] = model.as_str().into();
        // A server of one model needs no name, and any other will say that it does.
        } else if let Ok(listing) = chat.call(chat.peer.client.get(below(api.models))).await
            && let Some(model) = listing.pointer(api.first_model)
        {
            terminal::note(format_args!(
                "using the model {model}; choose another with --model"
            ));
            chat.request["model"] = model.clone();
        }
        Ok(chat)
    }

    pub async fn write(&self, conversation: &Conversation, form: &Value) -> Result<Draft> {
        let mut request = self.request.clone();
        request["messages"] = conversation.messages();
        if let Some(slot) = request.pointer_mut(self.api.form) {
            *slot = form.clone();
        }
        let post = self
            .peer
            .post(request.to_string().into())
            .header(CONTENT_TYPE, "application/json");
        // The caller's clock must be the first to run out, since its message is the better one.
        let reply = self.call(post.timeout(self.patience * 2)).await?;
        let Some(content) = reply.pointer(self.api.content).and_then(Value::as_str) else {
            bail!(
                "the model wrote no body; its server answered {:.400}",
                reply.to_string()
            );
        };
        Ok(Draft {
            bytes: content.into(),
            is_cut_off: reply
                .pointer(self.api.stop_reason)
                .is_some_and(|it| it == "length"),
        })
    }

    async fn call(&self, mut request: RequestBuilder) -> Result<Value> {
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        let server = http::shown(&self.peer.url);
        let reply = http::send(request).await;
        let reply = reply.with_context(|| format!("cannot reach the model at {server}"))?;
        ensure!(
            reply.status.is_success(),
            "{server} answered {}",
            reply.summary()
        );
        serde_json::from_slice(&reply.body)
            .with_context(|| format!("{server} did not answer with JSON"))
    }
}
