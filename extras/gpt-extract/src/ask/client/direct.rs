//! A request past genai, to Ollama or to another server with OpenAI's API for chat. Both are read alike.
//!
//! Such a server may want no key, answer whole when it is asked to stream, and have a model of any name.

use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::stream::{self, BoxStream, StreamExt, TryStreamExt};
use genai::chat::{FrameCtx, RawFrameRef, ReasoningEffort};
use reqwest::header::CONTENT_TYPE;
use reqwest::{Response, Url};
use serde_json::{Value, json};
use sse_stream::SseStream;
use tokio::time::{Instant, timeout};
use tokio_util::codec::{FramedRead, LinesCodec};
use tokio_util::io::StreamReader;

use super::call::{Job, NAME, PURPOSE, Parts, base64};
use super::error::{self, Remedy, Trouble};
use super::{SchemaMode, frame};
use crate::ask::{FailureKind, Message, Part, Usage};

/// A reply's frames are some fifty times its text.
const MOST_BYTES: usize = 256 << 20;

pub(super) async fn open(job: Arc<Job>) -> Result<Parts, Trouble> {
    let (learnt, options) = (&job.model.learnt, &job.model.options);
    let (streams, is_renamed) = (
        !learnt.takes_no_stream.load(Relaxed),
        learnt.wants_completion_tokens.load(Relaxed),
    );
    let mut body = json!({
        "model": Some(job.route.model()).filter(|it| !it.is_empty()),
        "messages": Value::from_iter(job.messages.iter().map(message)),
        "stream": streams.then_some(true),
        "stream_options": streams.then(|| json!({"include_usage": true})),
        "response_format": job.response_format(),
        "tools": tools(&job),
        // llama-server takes no tool by name.
        "tool_choice": tools(&job).map(|_| "required"),
        "temperature": options.temperature,
        "top_p": options.top_p,
        "seed": options.seed,
        "stop": Some(&options.stop_sequences).filter(|it| !it.is_empty()),
        "reasoning_effort": options.reasoning_effort.as_ref().and_then(|it| match it {
            ReasoningEffort::Zero => Some("none"),
            other => other.as_keyword(),
        }),
    });
    body[if is_renamed {
        "max_completion_tokens"
    } else {
        "max_tokens"
    }] = options.max_tokens.into();
    let mut url = job.route.url.clone();
    url.set_path(&format!("{}chat/completions", url.path()));
    match post(&job, url, with_extras(&job, body)).await {
        Ok(response) => read(job, response).await,
        // There may be a reasoning model of OpenAI's behind it, or one that may not be streamed.
        Err(trouble) if streams && trouble.body["param"] == "stream" => {
            learnt.takes_no_stream.store(true, Relaxed);
            Err(trouble.amended())
        }
        Err(trouble)
            if !is_renamed && trouble.failure.message.contains("max_completion_tokens") =>
        {
            learnt.wants_completion_tokens.store(true, Relaxed);
            Err(trouble.amended())
        }
        Err(trouble) => Err(trouble),
    }
}

fn message(message: &Message) -> Value {
    let files = message.attachments.iter().map(|it| {
        let url = format!("data:{};base64,{}", it.media_type(), base64(it));
        match it.media_type() {
            "application/pdf" => {
                json!({"type": "file", "file": {"filename": "file.pdf", "file_data": url}})
            }
            _ => json!({"type": "image_url", "image_url": {"url": url}}),
        }
    });
    let content = match message.attachments.is_empty() {
        true => json!(message.content),
        false => files
            .chain([json!({"type": "text", "text": message.content})])
            .collect(),
    };
    json!({"role": message.role.name(), "content": content})
}

pub(super) fn tools(job: &Job) -> Option<Value> {
    let tool = || json!({"name": NAME, "description": PURPOSE, "parameters": job.schema});
    (job.route.mode == SchemaMode::Tool).then(|| json!([{"type": "function", "function": tool()}]))
}

/// `body` without what is `null` in it and in its `options`, and with the user's `extra_body` over it.
pub(super) fn with_extras(job: &Job, mut body: Value) -> Value {
    for pointer in ["/options", ""] {
        let extra = job
            .model
            .options
            .extra_body
            .as_ref()
            .and_then(|it| it.pointer(pointer)?.as_object());
        if let Some(Value::Object(members)) = body.pointer_mut(pointer) {
            let has_options = members.contains_key("options");
            members.retain(|_, value| !value.is_null());
            members.extend(
                extra
                    .into_iter()
                    .flatten()
                    .filter(|it| !has_options || it.0 != "options")
                    .map(|it| (it.0.clone(), it.1.clone())),
            );
        }
    }
    body
}

/// Gives the response if its status is one of success.
pub(super) async fn post(job: &Job, url: Url, body: Value) -> Result<Response, Trouble> {
    let route = &job.route;
    let mut request = route
        .http
        .post(url)
        .header(CONTENT_TYPE, "application/json")
        .body(body.to_string());
    if let Some(key) = route.key() {
        request = request.bearer_auth(key);
    }
    for (name, value) in job.model.options.extra_headers.iter().flatten() {
        request = request.header(name, value);
    }
    let response = timeout(route.first_byte, request.send())
        .await
        .map_err(|_| Trouble::silence())?;
    let response = response.map_err(|it| error::of_transport(&it))?;
    if response.status().is_success() {
        return Ok(response);
    }
    let (status, headers) = (response.status(), response.headers().clone());
    Err(error::of_response(
        status,
        &headers,
        &text(job, response).await.unwrap_or_default(),
    ))
}

pub(super) async fn text(job: &Job, response: Response) -> Result<String, Trouble> {
    let bytes = chunks(job, response).map_ok(Vec::from).try_concat().await;
    Ok(String::from_utf8_lossy(&bytes.map_err(|it| of_io(&it))?).into_owned())
}

/// The body's bytes, as long as they keep coming and are not too many.
fn chunks(job: &Job, response: Response) -> BoxStream<'static, io::Result<bytes::Bytes>> {
    let between_bytes = job.route.between_bytes;
    let next = move |(mut response, wait, total): (Response, Duration, usize)| async move {
        let Some(chunk) = timeout(wait, response.chunk())
            .await?
            .map_err(io::Error::other)?
        else {
            return Ok(None);
        };
        let total = total + chunk.len();
        match total {
            ..=MOST_BYTES => Ok(Some((chunk, (response, between_bytes, total)))),
            _ => Err(io::Error::from(io::ErrorKind::FileTooLarge)),
        }
    };
    stream::try_unfold((response, job.route.first_byte, 0), next).boxed()
}

fn of_io(error: &(dyn std::error::Error + 'static)) -> Trouble {
    let mut causes = std::iter::successors(Some(error), |it| std::error::Error::source(*it));
    match causes
        .find_map(|it| it.downcast_ref::<io::Error>())
        .map(io::Error::kind)
    {
        Some(io::ErrorKind::TimedOut) => Trouble::silence(),
        Some(io::ErrorKind::FileTooLarge) => Trouble::new(
            FailureKind::Server,
            Remedy::None,
            "the response is larger than 256 MiB",
        ),
        _ => Trouble::broke_off(),
    }
}

pub(super) async fn read(job: Arc<Job>, response: Response) -> Result<Parts, Trouble> {
    let media_type = response.headers().get(CONTENT_TYPE).cloned();
    let is = |name: &str| {
        media_type
            .as_ref()
            .is_some_and(|it| it.as_bytes().starts_with(name.as_bytes()))
    };
    let (frames, is_whole): (BoxStream<'static, Result<String, Trouble>>, _) =
        if is("text/event-stream") {
            let events = SseStream::from_bytes_stream(chunks(&job, response));
            (
                events
                    .map(|it| Ok(it.map_err(|it| of_io(&it))?.data.unwrap_or_default()))
                    .boxed(),
                false,
            )
        } else if is("application/x-ndjson") {
            let lines =
                FramedRead::new(StreamReader::new(chunks(&job, response)), LinesCodec::new());
            let of_line = |error| match error {
                tokio_util::codec::LinesCodecError::Io(error) => of_io(&error),
                _ => Trouble::broke_off(),
            };
            (lines.map_err(of_line).boxed(), false)
        } else {
            (stream::iter([text(&job, response).await]).boxed(), true)
        };
    let mut reader = Reader {
        job,
        has_ended: is_whole,
        call: None,
        usage: None,
        count: 0,
        start: Instant::now(),
    };
    let parts = frames
        .map(Some)
        .chain(stream::iter([None]))
        .flat_map(move |frame| {
            let mut parts = Vec::new();
            let read = match frame {
                Some(frame) => frame.and_then(|it| reader.read(&it, &mut parts)),
                None if reader.has_ended => {
                    parts.extend(reader.usage.map(Part::Usage));
                    Ok(())
                }
                None => Err(Trouble::broke_off()),
            };
            stream::iter(parts.into_iter().map(Ok).chain(read.err().map(Err)))
        });
    Ok(parts.boxed())
}

struct Reader {
    job: Arc<Job>,
    has_ended: bool,
    /// The index of the tool call that is being written.
    call: Option<u64>,
    /// The last count. Some servers send a running one with each frame.
    usage: Option<Usage>,
    count: u32,
    start: Instant,
}

impl Reader {
    fn read(&mut self, data: &str, parts: &mut Vec<Part>) -> Result<(), Trouble> {
        if let Some(sink) = &self.job.model.options.raw_frame_sink {
            let context = FrameCtx {
                stream_id: 0,
                model_iden: self.job.route.target.model.clone(),
            };
            let elapsed_us = self.start.elapsed().as_micros() as u64;
            sink.on_frame(
                &context,
                RawFrameRef {
                    index: self.count,
                    event: None,
                    data,
                    elapsed_us,
                },
            );
            self.count += 1;
        }
        let frame: Value = match data.parse() {
            _ if matches!(data.trim(), "" | "[DONE]") => return Ok(()),
            Ok(frame) => frame,
            Err(why) if serde_json::Error::is_eof(&why) => return Err(Trouble::broke_off()),
            Err(_) => {
                return Err(Trouble::new(
                    FailureKind::Server,
                    Remedy::None,
                    "the answer is not JSON; check the endpoint",
                ));
            }
        };
        let choice = &frame["choices"][0];
        let message = [&frame["message"], &choice["delta"], &choice["message"]]
            .into_iter()
            .find(|it| it.is_object());
        if frame["error"]
            .as_str()
            .is_some_and(|it| it.contains("token repeat limit"))
        {
            // Ollama has stopped a model that ran away. Another try may go better.
            self.has_ended = true;
            parts.push(Part::CutOff);
            return Ok(());
        }
        // A frame with no choices counts tokens.
        if !frame["error"].is_null()
            || message.is_none() && !frame["choices"].is_array() && frame["done"] != true
        {
            return Err(error::of_frame(&frame));
        } else if frame["message"].is_null() {
            self.job.check_frame(&frame)?;
        }
        let message = message.unwrap_or(&Value::Null);
        let pieces = message["content"].as_array().into_iter().flatten();
        let pieces = pieces
            .filter(|it| it["type"] == "text")
            .map(|it| &it["text"]);
        let pieces = pieces.chain([&message["content"]]);
        parts.extend(pieces.map(|it| Part::from(it.as_str().unwrap_or_default())));
        for call in message["tool_calls"].as_array().into_iter().flatten() {
            let (index, arguments) = (call["index"].as_u64(), &call["function"]["arguments"]);
            // Each call has a line, so that two are two answers.
            let gap = if index.is_some() && std::mem::replace(&mut self.call, index) == index {
                ""
            } else {
                "\n"
            };
            parts.push(Part::Text(match arguments {
                Value::Null => gap.to_owned(),
                Value::String(more) => format!("{gap}{more}"),
                whole => format!("{gap}{whole}"),
            }));
        }
        parts.extend(frame::refusal(&frame));
        let count =
            |own: &str, openais: &str| frame[own].as_u64().or(frame["usage"][openais].as_u64());
        let usage = Usage {
            input: count("prompt_eval_count", "prompt_tokens"),
            output: count("eval_count", "completion_tokens"),
        };
        self.usage = Some(usage)
            .filter(|it| *it != Usage::default())
            .or(self.usage);
        if let Some(reason) = frame::finish_reason(&frame) {
            self.has_ended = true;
            parts.extend(frame::ending(reason)?);
        }
        Ok(())
    }
}
