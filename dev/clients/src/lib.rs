//! Stand-ins for the providers' servers, on loopback. Their frames follow each provider's documentation.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};

/// A request that came.
#[derive(Clone, Debug)]
pub struct Seen {
    /// Its first line and its headers, in lower case.
    pub head: String,
    /// Its body, or `null`.
    pub body: Value,
}

/// A server that runs until the process ends.
pub struct Server {
    /// Where it is, with no slash at the end.
    pub url: String,
    seen: Arc<Mutex<Vec<Seen>>>,
}

impl Server {
    /// Has `serve` write each response, on a thread of its own.
    pub fn start(serve: impl Fn(&Seen, &mut TcpStream) + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (seen, serve) = (Arc::new(Mutex::new(Vec::new())), Arc::new(serve));
        let log = Arc::clone(&seen);
        thread::spawn(move || {
            for mut socket in listener.incoming().flatten() {
                let (log, serve) = (Arc::clone(&log), Arc::clone(&serve));
                thread::spawn(move || {
                    let request = read(&socket)?;
                    log.lock().unwrap().push(request.clone());
                    serve(&request, &mut socket);
                    Some(())
                });
            }
        });
        Self { url, seen }
    }

    /// Sends what `answer` gives, and hangs up.
    pub fn answering(answer: impl Fn(&Seen) -> String + Send + Sync + 'static) -> Self {
        Self::start(move |seen, socket| drop(socket.write_all(answer(seen).as_bytes())))
    }

    /// Sends each of `responses` in turn, and then the last again and again.
    pub fn giving(responses: impl IntoIterator<Item = String>) -> Self {
        let left = Mutex::new(Vec::from_iter(responses));
        Self::answering(move |_| match &mut *left.lock().unwrap() {
            left if left.len() > 1 => left.remove(0),
            left => left[0].clone(),
        })
    }

    /// The requests so far.
    pub fn seen(&self) -> Vec<Seen> {
        self.seen.lock().unwrap().clone()
    }
}

fn read(socket: &TcpStream) -> Option<Seen> {
    let (mut socket, mut head) = (BufReader::new(socket), String::new());
    while socket.read_line(&mut head).ok()? > 2 {}
    let head = head.to_lowercase();
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let mut body = vec![0; length.unwrap_or(0)];
    socket.read_exact(&mut body).ok()?;
    Some(Seen {
        head,
        body: serde_json::from_slice(&body).unwrap_or_default(),
    })
}

/// A whole response. `status` may have headers after it.
pub fn whole(status: &str, body: Value) -> String {
    format!(
        "HTTP/1.1 {status}\r\ncontent-type: application/json\r\nconnection: close\r\n\r\n{body}"
    )
}

/// A provider's way to stream.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is the API of its name")]
pub enum Api {
    Chat,
    Responses,
    Anthropic,
    Gemini,
    Ollama,
}

/// How a reply ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// The model has finished. It has read 11 tokens, and written 7.
    Finished,
    /// It has run out of tokens.
    CutOff,
    /// A filter has stopped it.
    Filtered,
    /// The connection is closed, and nothing is said.
    Dropped,
}

impl Api {
    /// Every one.
    pub const ALL: [Self; 5] = [
        Self::Chat,
        Self::Responses,
        Self::Anthropic,
        Self::Gemini,
        Self::Ollama,
    ];

    /// The name of a model that is served so.
    pub fn model(self) -> &'static str {
        [
            "gpt-4o",
            "gpt-5-mini",
            "claude-sonnet-4-5",
            "gemini-2.5-flash",
            "llama3.2",
        ][self as usize]
    }

    /// A response that streams `text` in two pieces.
    pub fn says(self, text: &str, end: End) -> String {
        let (first, second) = text.split_at(text.floor_char_boundary(text.len() / 2));
        let frames = [first, second].map(|piece| match self {
            Self::Chat => json!({"choices": [{"index": 0, "delta": {"content": piece}, "finish_reason": null}]}),
            Self::Responses => json!({"type": "response.output_text.delta", "delta": piece}),
            Self::Anthropic => json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": piece}}),
            Self::Gemini => json!({"candidates": [{"content": {"role": "model", "parts": [{"text": piece}]}}]}),
            Self::Ollama => json!({"message": {"role": "assistant", "content": piece}, "done": false}),
        });
        let start = json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}});
        self.streams(
            Some(start)
                .filter(|_| self == Self::Anthropic)
                .into_iter()
                .chain(frames),
            end,
        )
    }

    /// A response that calls the tool `answer` with `arguments`.
    pub fn calls(self, arguments: &str) -> String {
        let (first, second) = arguments.split_at(arguments.len() / 2);
        let whole: Value = arguments.parse().unwrap();
        let piece = |piece| match self {
            Self::Chat => {
                json!({"choices": [{"delta": {"tool_calls": [{"index": 0, "function": {"arguments": piece}}]}}]})
            }
            Self::Responses => {
                json!({"type": "response.function_call_arguments.delta", "output_index": 0, "delta": piece})
            }
            _ => {
                json!({"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": piece}})
            }
        };
        let call = json!({"index": 0, "id": "c1", "type": "function", "function": {"name": "answer", "arguments": ""}});
        let start = match self {
            Self::Chat => json!({"choices": [{"delta": {"tool_calls": [call]}}]}),
            Self::Responses => json!({"type": "response.output_item.added", "output_index": 0,
                "item": {"type": "function_call", "call_id": "c1", "name": "answer", "arguments": ""}}),
            Self::Anthropic => json!({"type": "content_block_start", "index": 0,
                "content_block": {"type": "tool_use", "id": "c1", "name": "answer", "input": {}}}),
            Self::Gemini => {
                json!({"candidates": [{"content": {"parts": [{"functionCall": {"name": "answer", "args": whole}}]}}]})
            }
            Self::Ollama => {
                json!({"message": {"content": "", "tool_calls": [{"function": {"name": "answer", "arguments": whole}}]}})
            }
        };
        let pieces = [first, second]
            .map(piece)
            .into_iter()
            .filter(|_| !matches!(self, Self::Gemini | Self::Ollama));
        self.streams([start].into_iter().chain(pieces), End::Finished)
    }

    /// A response that streams `frames`, and then those of `end`.
    pub fn streams(self, frames: impl IntoIterator<Item = Value>, end: End) -> String {
        let start = json!({"type": "message_start", "message": {"usage": {"input_tokens": 11, "output_tokens": 1}}});
        let frames = Some(start)
            .filter(|_| self == Self::Anthropic)
            .into_iter()
            .chain(frames)
            .chain(self.ending(end));
        let written = frames.map(|frame| match (self, frame["type"].as_str()) {
            (Self::Ollama, _) => format!("{frame}\n"),
            (_, Some(event)) => format!("event: {event}\ndata: {frame}\n\n"),
            _ => format!(
                "data: {}\n\n",
                frame.as_str().map_or(frame.to_string(), str::to_owned)
            ),
        });
        let media_type = if self == Self::Ollama {
            "application/x-ndjson"
        } else {
            "text/event-stream"
        };
        format!(
            "HTTP/1.1 200 OK\r\ncontent-type: {media_type}\r\nconnection: close\r\n\r\n{}",
            String::from_iter(written)
        )
    }

    fn ending(self, end: End) -> Vec<Value> {
        let reason = |reasons: [&'static str; 3]| reasons[end as usize];
        match self {
            _ if end == End::Dropped => Vec::new(),
            Self::Chat => vec![
                json!({"choices": [{"delta": {}, "finish_reason": reason(["stop", "length", "content_filter"])}]}),
                json!({"choices": [], "usage": {"prompt_tokens": 11, "completion_tokens": 7, "total_tokens": 18}}),
                json!("[DONE]"),
            ],
            Self::Responses => {
                let status = reason(["completed", "incomplete", "incomplete"]);
                let details = (end != End::Finished).then(
                    || json!({"reason": reason(["", "max_output_tokens", "content_filter"])}),
                );
                vec![json!({"type": format!("response.{status}"), "response": {
                    "id": "r1", "model": "gpt-5-mini", "status": status, "incomplete_details": details, "error": null, "output": [],
                    "usage": {"input_tokens": 11, "output_tokens": 7, "total_tokens": 18},
                }})]
            }
            Self::Anthropic => vec![
                json!({"type": "content_block_stop", "index": 0}),
                json!({"type": "message_delta", "delta": {"stop_reason": reason(["end_turn", "max_tokens", "refusal"])}, "usage": {"output_tokens": 7}}),
                json!({"type": "message_stop"}),
            ],
            Self::Gemini => vec![json!({
                "candidates": [{"content": {"parts": [{"text": ""}]}, "finishReason": reason(["STOP", "MAX_TOKENS", "SAFETY"])}],
                "usageMetadata": {"promptTokenCount": 11, "candidatesTokenCount": 7, "totalTokenCount": 18},
            })],
            Self::Ollama => vec![json!({
                "message": {"content": ""}, "done": true, "done_reason": reason(["stop", "length", "stop"]),
                "prompt_eval_count": 11, "eval_count": 7,
            })],
        }
    }
}
