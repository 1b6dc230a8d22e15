//! One reply, through as many requests as it takes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::stream::{self, BoxStream, StreamExt};
use genai::adapter::AdapterKind;
use serde_json::{Value, json};
use tokio::time::Instant;
use tracing::{Instrument, Span, field::Empty};

use super::error::{Remedy, Trouble};
use super::provider::Files;
use super::route::Route;
use super::{Genai, SchemaMode, direct, frame, hosted, ollama};
use crate::Consumer;
use crate::ask::conversation::message;
use crate::ask::{Attachment, Failure, FailureKind, Message, Part, Reply, Request, Role};

/// The name of the response format, or of the tool.
pub(super) const NAME: &str = "answer";
pub(super) const PURPOSE: &str = "Gives the answer.";

/// Enough to double a context window from the smallest to the largest.
const MOST_AMENDMENTS: u32 = 16;

/// One request's reply. It ends with an error, or after the model has finished.
pub(super) type Parts = BoxStream<'static, Result<Part, Trouble>>;

/// What a server has shown of itself. Clones of a model share it, so that a batch learns each thing once.
#[derive(Default)]
pub(super) struct Learnt {
    /// The server behind OpenAI's API is Ollama.
    pub is_ollama: AtomicBool,
    pub takes_no_stream: AtomicBool,
    pub wants_completion_tokens: AtomicBool,
    /// The largest context window with which Ollama has answered, or 0 for the model's own. Each change makes it load the model again.
    pub window: AtomicU64,
}

/// All that a request is made of.
pub(super) struct Job {
    pub model: Genai,
    pub route: Route,
    pub messages: Vec<Message>,
    pub schema: Value,
    /// The context window that this prompt has been found to need.
    pub window: AtomicU64,
}

struct Call {
    job: Arc<Job>,
    parts: Option<Parts>,
    span: Span,
    retries: u32,
    amendments: u32,
    /// The last failure that said more than that the connection was lost.
    telling: Option<Failure>,
    /// Whether the loop has been given anything of the current request's.
    has_begun: bool,
    last_sign: Option<Instant>,
}

pub(super) async fn reply(model: &Genai, request: Request) -> Result<Reply, Failure> {
    let job = Job::new(model.clone(), model.route().await?, request)?;
    let mut call = Call {
        span: job.span(),
        job: job.into(),
        parts: None,
        retries: 0,
        amendments: 0,
        telling: None,
        has_begun: false,
        last_sign: None,
    };
    // An error before the first part is this function's own, so that a wrapper can see it.
    let Some(first) = call.next().await.transpose()? else {
        return Ok(Reply::from(""));
    };
    let rest = stream::try_unfold(call, |mut call| async {
        Ok::<_, Failure>(call.next().await.transpose()?.map(|part| (part, call)))
    });
    Ok(Reply::stream(stream::iter([Ok(first)]).chain(rest)))
}

impl Job {
    fn new(model: Genai, route: Route, request: Request) -> Result<Self, Failure> {
        let needed = |it: &Attachment| {
            if it.media_type().starts_with("image/") {
                Files::Images
            } else {
                Files::Documents
            }
        };
        if let Some(file) = request
            .attachments()
            .find(|it| needed(it) > route.provider.files)
        {
            let why = format!(
                "it takes no attachment of the type {}; send the file's text, or use another provider",
                file.media_type()
            );
            return Err(route.explain(Failure::new(FailureKind::UnsupportedFile, why)));
        }
        let Request {
            mut messages,
            schema,
            instruction,
            expects_schema_shown,
            ..
        } = request;
        let schema = schema.parse().map_err(|why| {
            Failure::new(
                FailureKind::Request,
                format!("the schema is not JSON: {why}"),
            )
        })?;
        let is_sent = matches!(route.mode, SchemaMode::Format | SchemaMode::Tool)
            && route.provider.mode == SchemaMode::Format
            && (route.provider.shows_schema || !expects_schema_shown);
        match (instruction.filter(|_| !is_sent), messages.first_mut()) {
            (None, _) => {}
            (Some(instruction), Some(first)) if first.role == Role::System => {
                first.content += &format!("\n\n{instruction}")
            }
            (Some(instruction), _) => messages.insert(0, message(Role::System, instruction)),
        }
        Ok(Self {
            model,
            route,
            messages,
            schema,
            window: AtomicU64::new(0),
        })
    }

    /// With OpenTelemetry's names. It holds no prompt and no reply.
    fn span(&self) -> Span {
        let (route, options) = (&self.route, &self.model.options);
        let provider = match route.kind() {
            AdapterKind::OpenAIResp => "openai",
            AdapterKind::Gemini | AdapterKind::GeminiIx => "gcp.gemini",
            AdapterKind::Vertex => "gcp.vertex_ai",
            AdapterKind::BedrockApi => "aws.bedrock",
            AdapterKind::Mistral => "mistral_ai",
            AdapterKind::Xai => "x_ai",
            other => other.as_lower_str(),
        };
        tracing::info_span!(
            "chat",
            otel.name = format!("chat {}", route.model()),
            otel.kind = "client",
            gen_ai.operation.name = "chat",
            gen_ai.provider.name = provider,
            gen_ai.request.model = route.model(),
            gen_ai.request.temperature = options.temperature,
            gen_ai.request.max_tokens = options.max_tokens,
            "gen_ai.output.type" = "json",
            gen_ai.usage.input_tokens = Empty,
            gen_ai.usage.output_tokens = Empty,
            server.address = route.url.host_str(),
            server.port = route.url.port_or_known_default(),
            "error.type" = Empty,
        )
    }

    async fn open(self: Arc<Self>) -> Result<Parts, Trouble> {
        let kind = self.route.kind();
        let is_plain = kind == AdapterKind::OpenAI && self.model.client.is_none();
        // genai would send these to their vendors, whatever the endpoint.
        let ignores_endpoint = matches!(kind, AdapterKind::Zai | AdapterKind::Baidu);
        if self.route.is_ollama() || self.model.learnt.is_ollama.load(Relaxed) {
            ollama::open(self).await
        } else if self.route.is_elsewhere && (is_plain || ignores_endpoint) {
            direct::open(self).await
        } else {
            hosted::open(self).await
        }
    }

    /// Whether OpenAI can be asked to hold its model to the schema.
    pub fn is_strict(&self) -> bool {
        crate::consumer::first_failure(&self.schema, Consumer::OpenAi).is_ok()
    }

    /// The `response_format` of OpenAI's API for chat. genai's own would make every member required.
    pub fn response_format(&self) -> Option<Value> {
        match self.route.mode {
            SchemaMode::Format => {
                let schema =
                    json!({"name": NAME, "strict": self.is_strict(), "schema": self.schema});
                Some(json!({"type": "json_schema", "json_schema": schema}))
            }
            SchemaMode::Json => Some(json!({"type": "json_object"})),
            _ => None,
        }
    }

    /// Notes that the server is Ollama if `frame` shows that, so that its own API is asked. Refuses a second reply.
    pub fn check_frame(&self, frame: &Value) -> Result<(), Trouble> {
        if frame::has_second_reply(frame) {
            let why = "it sends several replies to one request; leave `n` or `candidateCount` out";
            return Err(Failure::new(FailureKind::Request, why).into());
        } else if !frame::is_ollamas(frame) || self.route.is_ollama() {
            return Ok(());
        }
        self.model.learnt.is_ollama.store(true, Relaxed);
        Err(Trouble::new(
            FailureKind::Request,
            Remedy::Amended,
            "the server is Ollama, which would cut a long prompt, but its own API does not answer there",
        ))
    }
}

pub(super) fn base64(attachment: &Attachment) -> String {
    BASE64_STANDARD.encode(attachment.bytes())
}

impl Call {
    async fn next(&mut self) -> Option<Result<Part, Failure>> {
        let span = self.span.clone();
        let next = self.next_of_any_request().instrument(span.clone()).await;
        match &next {
            Some(Ok(Part::Usage(usage))) => {
                span.record("gen_ai.usage.input_tokens", usage.input)
                    .record("gen_ai.usage.output_tokens", usage.output);
            }
            Some(Err(failure)) => drop(span.record("error.type", format!("{:?}", failure.kind))),
            _ => {}
        }
        next
    }

    async fn next_of_any_request(&mut self) -> Option<Result<Part, Failure>> {
        loop {
            let trouble = match self.next_of_this_request().await? {
                // Reasoning shows that the model is at work. Once a second is enough for that.
                Ok(Part::Text(text))
                    if text.is_empty()
                        && self.last_sign.is_some_and(|it| it.elapsed().as_secs() < 1) =>
                {
                    continue;
                }
                Ok(part) => {
                    (self.has_begun, self.last_sign) = (true, Some(Instant::now()));
                    return Some(Ok(part));
                }
                // Azure's filter answers with an error.
                Err(trouble) if trouble.body["code"] == "content_filter" => {
                    self.parts = Some(stream::empty().boxed());
                    return Some(Ok(frame::filtered("content_filter")));
                }
                Err(trouble) => trouble,
            };
            self.parts = None;
            if let Err(failure) = self.recover(trouble).await {
                return Some(Err(self.job.route.explain(failure)));
            } else if std::mem::take(&mut self.has_begun) {
                return Some(Ok(Part::Restart));
            }
        }
    }

    async fn next_of_this_request(&mut self) -> Option<Result<Part, Trouble>> {
        let parts = match &mut self.parts {
            Some(parts) => parts,
            none => match Arc::clone(&self.job).open().await {
                Ok(parts) => none.insert(parts),
                Err(trouble) => return Some(Err(trouble)),
            },
        };
        parts.next().await
    }

    /// Waits until another request may be made, or gives up.
    async fn recover(
        &mut self,
        Trouble {
            failure, remedy, ..
        }: Trouble,
    ) -> Result<(), Failure> {
        let Genai {
            retries,
            longest_wait,
            on_retry,
            ..
        } = &self.job.model;
        let is_lost = failure.kind == FailureKind::Connection;
        // A server that was there a moment ago may be starting again.
        let may_pass = remedy == Remedy::Wait || is_lost && self.retries > 0;
        let backoff = Duration::from_millis(500 << self.retries.min(16)).min(*longest_wait);
        let backoff = backoff.mul_f64(0.5 + fastrand::f64() / 2.0);
        if remedy == Remedy::Amended && self.amendments < MOST_AMENDMENTS {
            self.amendments += 1;
            return Ok(());
        } else if !may_pass || self.retries >= *retries {
            return Err(self.telling.take().filter(|_| is_lost).unwrap_or(failure));
        } else if let Some(wait) = failure.retry_after.filter(|it| it > longest_wait) {
            let message = format!(
                "{}; it asks for a wait of {} s, which is past the longest wait",
                failure.message,
                wait.as_secs()
            );
            return Err(Failure { message, ..failure });
        }
        let wait = failure.retry_after.map_or(backoff, |it| it.max(backoff));
        tracing::warn!(kind = ?failure.kind, failure.status, ?wait, "the request failed, and will be made again");
        on_retry
            .iter()
            .for_each(|tell| tell(&self.job.route.explain(failure.clone()), wait));
        self.retries += 1;
        if !is_lost || self.telling.is_none() {
            self.telling = Some(failure);
        }
        tokio::time::sleep(wait).await;
        Ok(())
    }
}
