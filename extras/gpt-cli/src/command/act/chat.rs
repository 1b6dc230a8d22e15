//! Models behind Ollama's API, or one that is compatible with OpenAI's.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, bail, ensure};
use gpt_extract::ask::{Message, Reply};
use gpt_review::{Consumer, PublishedForm};
use reqwest::{
    RequestBuilder, Response, StatusCode, Url,
    header::{CONTENT_TYPE, RETRY_AFTER},
};
use serde_json::{Value, json};

use super::{Args, conversation, deadline::Deadline, frames};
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
}

/// Paths below an endpoint, and JSON Pointers into what they take and give.
struct Api {
    chat: &'static str,
    models: &'static str,
    first_model: &'static str,
    form: &'static str,
}

const OLLAMA_API: Api = Api {
    chat: "/api/chat",
    models: "/api/tags",
    first_model: "/models/0/name",
    form: "/format",
};

const OPENAI_API: Api = Api {
    chat: "/chat/completions",
    models: "/models",
    first_model: "/data/0/id",
    form: "/response_format/json_schema/schema",
};

impl Chat {
    pub async fn ollama(args: &Args) -> Result<Self> {
        let tokens = args.max_tokens.unwrap_or(OLLAMA_TOKENS);
        let request = json!({"stream": true, "format": null, "options": {"num_predict": tokens}});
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
        let mut request = json!({"stream": true, "response_format": {"type": "json_schema", "json_schema": format}});
        if let Some(tokens) = args.max_tokens {
            // OpenAI has retired the name that most compatible servers read, and they ignore its new one.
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
        };
        if let Some(model) = &args.model {
            chat.request["model"] = model.as_str().into();
        // A server of one model needs no name, and any other will say that it does.
        } else if let Ok(listing) = chat.list(below(api.models)).await
            && let Some(model) = listing.pointer(api.first_model)
        {
            terminal::note(format_args!(
                "using the model {model}; choose another with --model"
            ));
            chat.request["model"] = model.clone();
        }
        Ok(chat)
    }

    /// Begins one reply. A server that is busy is waited for, as long as the deadline allows.
    pub async fn write(
        &mut self,
        messages: &[Message],
        form: &Value,
        deadline: Deadline,
    ) -> Result<Reply> {
        self.request["messages"] = messages.iter().map(conversation::to_json).collect();
        if let Some(slot) = self.request.pointer_mut(self.api.form) {
            *slot = form.clone();
        }
        let server = http::shown(&self.peer.url);
        let mut backoff = Duration::from_secs(1);
        loop {
            let post = self.peer.post(self.request.to_string().into());
            // The deadline must be the first clock to run out, since its message is the better one.
            let post = post.timeout(deadline.left() + Duration::from_secs(60));
            let response = self
                .send(post.header(CONTENT_TYPE, "application/json"))
                .await?;
            if response.status().is_success() {
                return frames::reply(response, deadline).await;
            }
            let reply = http::Reply::read(response).await?;
            let error = serde_json::from_slice::<Value>(&reply.body).unwrap_or_default();
            let error = &error["error"];
            match reply.status {
                StatusCode::BAD_REQUEST if self.rephrase(error) => continue,
                // No wait refills an account.
                StatusCode::TOO_MANY_REQUESTS if error["code"] != "insufficient_quota" => {}
                StatusCode::SERVICE_UNAVAILABLE => {}
                _ => bail!("{server} answered {}", reply.summary()),
            }
            let wait = retry_after(&reply)
                .unwrap_or(backoff)
                .max(Duration::from_secs(1));
            let seconds = wait.as_secs_f64().ceil();
            ensure!(
                wait < deadline.left(),
                "{server} answered {}; a wait of {seconds} s would pass --timeout",
                reply.summary()
            );
            terminal::note(format_args!(
                "  the server is busy ({}); asking again in {seconds} s",
                reply.status
            ));
            tokio::time::sleep(wait).await;
            backoff = Duration::from_secs(60).min(backoff * 2);
        }
    }

    /// Changes what a server says that it does not take, and tells whether there was any such thing.
    /// Behind `--endpoint` there may be a reasoning model of OpenAI's, or one that may not be streamed.
    fn rephrase(&mut self, error: &Value) -> bool {
        let Some(request) = self.request.as_object_mut() else {
            return false;
        };
        if error.to_string().contains("max_completion_tokens")
            && let Some(tokens) = request.shift_remove("max_tokens")
        {
            request.insert("max_completion_tokens".to_owned(), tokens);
            return true;
        }
        error["param"] == "stream" && request.shift_remove("stream").is_some()
    }

    async fn list(&self, models: Url) -> Result<Value> {
        let response = self.send(self.peer.client.get(models)).await?;
        Ok(serde_json::from_slice(
            &http::Reply::read(response).await?.body,
        )?)
    }

    async fn send(&self, mut request: RequestBuilder) -> Result<Response> {
        if let Some(key) = &self.key {
            request = request.bearer_auth(key);
        }
        let response = request.send().await.map_err(reqwest::Error::without_url);
        response
            .with_context(|| format!("cannot reach the model at {}", http::shown(&self.peer.url)))
    }
}

/// The header is a number of seconds, or a date.
fn retry_after(reply: &http::Reply) -> Option<Duration> {
    let value = reply.header(RETRY_AFTER)?.trim();
    if let Ok(seconds) = value.parse() {
        return Some(Duration::from_secs(seconds));
    }
    let date = httpdate::parse_http_date(value).ok()?;
    Some(date.duration_since(SystemTime::now()).unwrap_or_default())
}
