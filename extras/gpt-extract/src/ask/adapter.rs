//! The ready client, over the genai crate.

use std::sync::mpsc;

use futures_util::{StreamExt, TryStreamExt, stream};
use genai::adapter::AdapterKind;
use genai::chat::{ChatMessage, ChatOptions, ChatRequest, ChatStreamEvent, JsonSpec, StopReason};
use genai::resolver::Endpoint;
use genai::{Client, ServiceTarget};
use serde_json::{Value, json};

use super::{ClientError, Message, Model, Part, Reply, Request, Role};
use crate::Consumer;

/// A model of any provider that genai knows. Pass `&model` to [`ask`](crate::Extractor::ask).
///
/// The name picks the provider: `gpt-…`, `claude-…`, `gemini-…`, or a prefix such as `groq::`. Any other
/// is a model of Ollama's on this machine. Keys come from `OPENAI_API_KEY`, `ANTHROPIC_API_KEY` and the like.
/// Replies are streamed, and need a Tokio runtime.
///
/// ```no_run
/// use gpt_extract::{Extractor, ask::Genai};
///
/// #[derive(gpt_runtime::Form)]
/// #[form(root)]
/// struct Nights(#[form(range = 1..=30)] u8);
///
/// # async fn run() -> Result<(), Box<dyn std::error::Error>> {
/// let model = Genai::new("llama3.2")?;
/// let nights = Extractor::<Nights>::new().ask(&model, "How many nights are a fortnight?").await?.value;
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Genai {
    client: Client,
    name: String,
    endpoint: Option<Endpoint>,
    options: ChatOptions,
}

impl Genai {
    /// The model of this name, with genai's default client.
    ///
    /// # Errors
    ///
    /// If TLS cannot be set up.
    pub fn new(name: impl Into<String>) -> Result<Self, genai::Error> {
        Ok(Self::with_client(Client::new()?, name))
    }

    /// The model of this name, through a client with keys, time-outs or a proxy of your own.
    pub fn with_client(client: Client, name: impl Into<String>) -> Self {
        let (name, options) = (name.into(), ChatOptions::default());
        Self {
            client,
            name,
            endpoint: None,
            options,
        }
    }

    /// Sets where the provider is served, such as `http://127.0.0.1:11434` for Ollama, or
    /// `http://127.0.0.1:8000/v1` for a server that is compatible with OpenAI's.
    pub fn endpoint(mut self, url: &str) -> Self {
        self.endpoint = Some(Endpoint::from_owned(format!(
            "{}/",
            url.trim_end_matches('/')
        )));
        self
    }

    /// Sets the temperature, the limit of tokens and so on. The response format is always the form's.
    pub fn options(self, options: ChatOptions) -> Self {
        Self { options, ..self }
    }

    /// Where a request for `target` goes, and with which options.
    fn route(&self, mut target: ServiceTarget, schema: Value) -> (ServiceTarget, ChatOptions) {
        target.endpoint = self.endpoint.clone().unwrap_or(target.endpoint);
        let mut options = self.options.clone();
        if target.model.adapter_kind != AdapterKind::Ollama {
            return (
                target,
                options.with_response_format(JsonSpec::new("answer", schema)),
            );
        }
        // genai gives Ollama's own API no schema, and makes every member required on the way to
        // OpenAI's. Ollama serves that one too, so the schema goes there, past genai.
        target.model.adapter_kind = AdapterKind::OpenAI;
        let server = target
            .endpoint
            .base_url()
            .trim_end_matches('/')
            .trim_end_matches("/v1");
        target.endpoint = Endpoint::from_owned(format!("{server}/v1/"));
        let mut extra = options
            .extra_body
            .take()
            .filter(Value::is_object)
            .unwrap_or_default();
        extra["response_format"] =
            json!({"type": "json_schema", "json_schema": {"name": "answer", "schema": schema}});
        (target, options.with_extra_body(extra))
    }
}

impl Model for &Genai {
    async fn reply(&mut self, request: Request) -> Result<Reply, ClientError> {
        let target = self
            .client
            .resolve_service_target(self.name.as_str())
            .await?;
        let provider = target.model.adapter_kind;
        let (target, mut options) = self.route(target, serde_json::from_str(&request.schema)?);
        // genai has no event for OpenAI's refusals, so they are taken from its frames.
        let (refuse, refusals) = mpsc::channel();
        if options.raw_frame_sink.is_none() {
            options = options.with_raw_frame_fn(move |_, frame| {
                let frame = frame
                    .data
                    .contains("refusal")
                    .then(|| frame.json())
                    .flatten();
                if let Some(words) = frame.as_ref().and_then(refusal) {
                    let _ = refuse.send(Part::Refusal(words.to_owned()));
                }
            });
        }
        let messages = request
            .messages
            .into_iter()
            .map(|Message { role, content }| match role {
                Role::System => ChatMessage::system(content),
                Role::User => ChatMessage::user(content),
                Role::Assistant => ChatMessage::assistant(content),
            });
        let request = ChatRequest::new(messages.collect());
        let events = self
            .client
            .exec_chat_stream(target, request, Some(&options))
            .await
            .map_err(|error| of_provider(provider, error))?
            .stream
            .map_err(move |error| of_provider(provider, error));
        let parts = events.map_ok(move |event| {
            let parts: Vec<_> = refusals.try_iter().chain(part(event)).collect();
            stream::iter(parts).map(Ok::<_, genai::Error>)
        });
        Ok(Reply::stream(parts.try_flatten()))
    }

    fn consumer(&self) -> Option<Consumer> {
        let named = || Some(self.client.default_model(&self.name).ok()?.adapter_kind);
        Some(match self.client.adapter_kind().or_else(named)? {
            AdapterKind::Anthropic => Consumer::Anthropic,
            AdapterKind::Gemini | AdapterKind::GeminiIx | AdapterKind::Vertex => Consumer::Gemini,
            AdapterKind::Ollama | AdapterKind::OllamaCloud => Consumer::Ollama,
            // The rest speak OpenAI's protocol, in which genai asks for strict output.
            _ => Consumer::OpenAi,
        })
    }
}

/// Makes an error name the model's own provider, whichever adapter carried the request.
fn of_provider(provider: AdapterKind, mut error: genai::Error) -> genai::Error {
    use genai::Error::*;
    if let WebModelCall { model_iden, .. }
    | WebStream { model_iden, .. }
    | StreamParse { model_iden, .. }
    | ChatResponse { model_iden, .. }
    | NoChatResponse { model_iden } = &mut error
    {
        model_iden.adapter_kind = provider;
    }
    error
}

fn part(event: ChatStreamEvent) -> Option<Part> {
    match event {
        ChatStreamEvent::Chunk(chunk) => Some(Part::Text(chunk.content)),
        ChatStreamEvent::End(end) => match end.captured_stop_reason? {
            StopReason::MaxTokens(_) => Some(Part::CutOff),
            StopReason::ContentFilter(reason) => Some(Part::Refusal(reason)),
            _ => None,
        },
        _ => None,
    }
}

/// In a frame of OpenAI's API for chat, or of the one for responses.
fn refusal(frame: &Value) -> Option<&str> {
    let words = match frame["type"] == "response.refusal.delta" {
        true => &frame["delta"],
        false => &frame["choices"][0]["delta"]["refusal"],
    };
    words.as_str().filter(|words| !words.is_empty())
}
