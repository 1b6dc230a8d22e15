//! A request through genai.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, mpsc};

use futures_util::{StreamExt, stream};
use genai::adapter::AdapterKind;
use genai::chat::{
    ChatFrameSink, ChatMessage, ChatOptions, ChatRequest, ChatResponseFormat, ChatStreamEvent,
    ContentPart, FrameCtx, JsonSpec, RawFrameRef, ReasoningEffort, StreamEnd, Tool, ToolCall,
    ToolChoice,
};
use genai::{ModelIden, ServiceTarget};
use serde_json::{Value, json};

use super::call::{Job, NAME, PURPOSE, Parts, base64};
use super::error::{self, Trouble};
use super::{SchemaMode, frame};
use crate::Consumer;
use crate::ask::{Part, Role, Usage};

pub(super) async fn open(job: Arc<Job>) -> Result<Parts, Trouble> {
    let (target, request, mut options) = prepare(&job);
    let (client, (tap, frames)) = (&job.route.client, mpsc::channel());
    let mut reader = Reader {
        job: Arc::clone(&job),
        frames,
        call: None,
        reason: None,
        is_refused: false,
        is_over: false,
    };
    if job.model.learnt.takes_no_stream.load(Relaxed) {
        let options = options.with_capture_raw_body(true);
        let response = tokio::time::timeout(
            job.route.first_byte,
            client.exec_chat(target, request, Some(&options)),
        )
        .await;
        let response = response
            .map_err(|_| Trouble::silence())?
            .map_err(|it| error::of_genai(&it))?;
        let texts = response.content.texts().into_iter().map(Part::from);
        let mut parts = Vec::from_iter(
            texts.chain(response.captured_raw_body.as_ref().and_then(frame::refusal)),
        );
        parts.extend(
            response
                .content
                .tool_calls()
                .into_iter()
                .map(|it| reader.arguments(it)),
        );
        parts.push(Part::Usage(usage(&response.usage)));
        parts.extend(frame::ending(
            response.stop_reason.as_ref().map_or("stop", |it| it.raw()),
        )?);
        return Ok(stream::iter(parts).map(Ok).boxed());
    }
    let theirs = options.raw_frame_sink.take();
    options.raw_frame_sink = Some(Arc::new(Tap { tap, theirs }));
    let response = client
        .exec_chat_stream(target, request, Some(&options))
        .await;
    let events = response.map_err(|it| error::of_genai(&it))?.stream;
    let parts = events
        .map(Some)
        .chain(stream::iter([None]))
        .flat_map(move |event| {
            let mut parts = Vec::new();
            let trouble = reader.read(event, &mut parts).err();
            stream::iter(parts.into_iter().map(Ok).chain(trouble.map(Err)))
        });
    Ok(parts.boxed())
}

fn prepare(job: &Job) -> (ServiceTarget, ChatRequest, ChatOptions) {
    let (route, mut target) = (&job.route, job.route.target.clone());
    let messages = job.messages.iter().map(|message| {
        let files = message.attachments.iter().enumerate().map(|(index, it)| {
            let extension = it.media_type().rsplit('/').next().unwrap_or_default();
            ContentPart::from_binary_base64(
                it.media_type(),
                base64(it),
                Some(format!("file{}.{extension}", index + 1)),
            )
        });
        let content = Vec::from_iter(files.chain([ContentPart::from_text(&message.content)]));
        match message.role {
            Role::System => ChatMessage::system(content),
            Role::User => ChatMessage::user(content),
            Role::Assistant => ChatMessage::assistant(content),
        }
    });
    // Gemini's newer API keeps a conversation unless it is told not to.
    let mut request = ChatRequest::new(messages.collect()).with_store(false);
    let mut options = ChatOptions {
        stream_header_timeout: Some(route.first_byte),
        // A server may send its headers, and only then read the prompt.
        stream_read_timeout: Some(route.between_bytes.max(route.first_byte)),
        capture_usage: Some(true),
        capture_tool_calls: Some(true),
        response_format: None,
        ..job.model.options.clone()
    };
    let mut extra = options
        .extra_body
        .take()
        .filter(Value::is_object)
        .unwrap_or(json!({}));
    match (route.mode, job.response_format()) {
        (_, Some(format)) if route.provider.has_chat_api => extra["response_format"] = format,
        (SchemaMode::Format, _) => {
            options.response_format = Some(JsonSpec::new(NAME, job.schema.clone()).into())
        }
        (SchemaMode::Json, _) => options.response_format = Some(ChatResponseFormat::JsonMode),
        (SchemaMode::Tool, _) => {
            let mut tool = Tool::new(NAME)
                .with_description(PURPOSE)
                .with_schema(job.schema.clone());
            tool.strict =
                (route.provider.consumer == Some(Consumer::OpenAi)).then(|| job.is_strict());
            request = request.with_tools([tool]);
            options.tool_choice = Some(ToolChoice::tool(NAME));
        }
        (SchemaMode::Prompt, _) => {}
    }
    if route.kind() == AdapterKind::OpenRouter && extra.get("transforms").is_none() {
        // By default it takes the middle out of a prompt that is too long.
        extra["transforms"] = json!([]);
    }
    let is_like_openai = route.provider.has_chat_api || route.kind() == AdapterKind::OpenAIResp;
    if is_like_openai && ReasoningEffort::from_model_name(route.model()).0.is_some() {
        // genai would take `-medium` or `-max` off the name, as an effort of reasoning, and ask another model.
        extra["model"] =
            match route.kind() == AdapterKind::Fireworks && !route.model().contains('/') {
                true => format!("accounts/fireworks/models/{}", route.model()).into(),
                false => route.model().into(),
            };
        target.model = ModelIden::new(route.kind(), format!("{}.", target.model.model_name));
    }
    (target, request, options.with_extra_body(extra))
}

fn usage(usage: &genai::chat::Usage) -> Usage {
    let count = |it: Option<i32>| u64::try_from(it?).ok();
    let details = usage.completion_tokens_details.as_ref();
    Usage {
        input: count(usage.prompt_tokens),
        output: count(
            usage
                .completion_tokens
                .or_else(|| details?.reasoning_tokens),
        ),
    }
}

/// Passes on the frames that may say more than genai's events, and all frames to the user's own sink.
struct Tap {
    tap: mpsc::Sender<Value>,
    theirs: Option<Arc<dyn ChatFrameSink>>,
}

impl ChatFrameSink for Tap {
    fn on_frame(&self, context: &FrameCtx, frame: RawFrameRef<'_>) {
        // The reader is gone only once the reply has been dropped.
        let _ = self.tap.send(match frame.json() {
            Some(json) => json,
            None if matches!(frame.data.trim(), "" | "[DONE]") => Value::Null,
            None => {
                json!({"object": "error", "message": "a part of the reply is not JSON; try again"})
            }
        });
        self.theirs
            .iter()
            .for_each(|it| it.on_frame(context, frame));
    }

    fn on_end(&self, context: &FrameCtx, end: &StreamEnd) {
        self.theirs.iter().for_each(|it| it.on_end(context, end));
    }

    fn on_error(&self, context: &FrameCtx, error: &genai::Error) {
        self.theirs
            .iter()
            .for_each(|it| it.on_error(context, error));
    }
}

struct Reader {
    job: Arc<Job>,
    frames: mpsc::Receiver<Value>,
    /// The tool call that is being written, and how much of its arguments has been passed on.
    call: Option<(String, usize)>,
    /// Why the model stopped, as a frame has said.
    reason: Option<String>,
    is_refused: bool,
    is_over: bool,
}

impl Reader {
    /// Takes an event, or `None` after the last.
    fn read(
        &mut self,
        event: Option<genai::Result<ChatStreamEvent>>,
        parts: &mut Vec<Part>,
    ) -> Result<(), Trouble> {
        if self.is_over {
            return Ok(());
        }
        let mut failed = None;
        for frame in self.frames.try_iter() {
            self.job.check_frame(&frame)?;
            // genai passes over these, and over the text that was lost with them.
            if frame["object"] == "error" {
                return Err(error::of_frame(&frame));
            }
            parts.extend(frame["content_block"]["text"].as_str().map(Part::from));
            parts.extend(frame::refusal(&frame).inspect(|_| self.is_refused = true));
            let has_stopped = (frame["type"] == "message_stop").then_some("end_turn");
            self.reason = self.reason.take().or(frame::finish_reason(&frame)
                .or(has_stopped)
                .map(str::to_owned));
            // genai keeps only the message of this error, and not its code.
            let mut errors = [&frame["response"]["error"], &frame["error"]].into_iter();
            failed = failed.or(errors.find(|it| it.is_object()).map(error::of_frame));
        }
        let reason = match event {
            Some(Ok(ChatStreamEvent::End(end))) => {
                let calls = end.captured_tool_calls().filter(|_| self.call.is_none());
                parts.extend(calls.into_iter().flatten().map(|it| self.arguments(it)));
                parts.extend(end.captured_usage.as_ref().map(usage).map(Part::Usage));
                end.captured_stop_reason.map(|it| it.raw().to_owned())
            }
            Some(Ok(event)) => {
                parts.extend(match event {
                    ChatStreamEvent::Chunk(chunk) => Some(Part::Text(chunk.content)),
                    ChatStreamEvent::ToolCallChunk(chunk) => Some(self.arguments(&chunk.tool_call)),
                    ChatStreamEvent::Start => None,
                    _ => Some(Part::from("")),
                });
                return Ok(());
            }
            Some(Err(error)) if !self.is_refused => {
                let trouble = failed.unwrap_or_else(|| error::of_genai(&error));
                let is_unverified = trouble.body["param"] == "stream";
                self.job
                    .model
                    .learnt
                    .takes_no_stream
                    .fetch_or(is_unverified, Relaxed);
                return Err(if is_unverified {
                    trouble.amended()
                } else {
                    trouble
                });
            }
            _ => None,
        };
        self.is_over = true;
        if !self.is_refused {
            parts.extend(frame::ending(
                &reason
                    .or(self.reason.take())
                    .ok_or_else(Trouble::broke_off)?,
            )?);
        }
        Ok(())
    }

    /// What is new in a call's arguments. Each call has a line, so that two are two answers.
    fn arguments(&mut self, call: &ToolCall) -> Part {
        let json;
        let all = match &call.fn_arguments {
            Value::String(so_far) => so_far,
            whole => {
                (json, self.call) = (whole.to_string(), None);
                &json
            }
        };
        let passed = self
            .call
            .replace((call.call_id.clone(), all.len()))
            .filter(|it| it.0 == call.call_id);
        Part::Text(match passed.and_then(|(_, len)| all.get(len..)) {
            Some(new) => new.to_owned(),
            None => format!("\n{all}"),
        })
    }
}
