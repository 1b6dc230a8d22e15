//! Ollama's own API, which alone can be told not to cut a prompt.
//!
//! A request is first made with the model's own context window. If the prompt or the reply does not fit into that, it is
//! made again with a larger one, up to the largest that the model has.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use futures_util::{StreamExt, stream};
use genai::chat::ReasoningEffort;
use reqwest::Url;
use serde_json::{Value, json};

use super::SchemaMode;
use super::call::{Job, Parts, base64};
use super::direct::{post, read, text, tools, with_extras};
use super::error::{Remedy, Trouble};
use crate::ask::{FailureKind, Message, Part, Usage};

/// Ollama's default window, and the room that a larger one leaves for the reply.
const DEFAULT_WINDOW: u64 = 4096;
const REPLY: u64 = 1024;

pub(super) async fn open(job: Arc<Job>) -> Result<Parts, Trouble> {
    check_vision(&job).await?;
    let window = job
        .model
        .learnt
        .window
        .load(Relaxed)
        .max(job.window.load(Relaxed));
    let body = body(&job, window);
    let limit = body["options"]["num_predict"].as_u64();
    let parts = match post(&job, url(&job, "chat"), body).await {
        Ok(response) => read(Arc::clone(&job), response).await?,
        Err(trouble) => stream::iter([Err(trouble)]).boxed(),
    };
    let (mut is_cut_off, mut has_text) = (false, false);
    let parts = parts.then(move |part| {
        is_cut_off |= matches!(part, Ok(Part::CutOff));
        has_text |= matches!(&part, Ok(Part::Text(text)) if !text.is_empty());
        let job = Arc::clone(&job);
        async move {
            let full = match part {
                Err(trouble) if trouble.failure.kind == FailureKind::InputTooLong => {
                    return stream::iter(vec![Err(widen(&job, window, 0, trouble).await)]);
                }
                // An answer that is longer than its prompt, or at its own limit, is no matter of the window.
                Ok(Part::Usage(Usage {
                    input: Some(input),
                    output: Some(output),
                })) if is_cut_off
                    && (input > output || !has_text)
                    && limit.is_none_or(|it| output < it) =>
                {
                    after_cut_off(&job, window, input, output).await
                }
                Ok(Part::Usage(_)) => {
                    job.model.learnt.window.fetch_max(window, Relaxed);
                    None
                }
                _ => None,
            };
            stream::iter(Vec::from_iter([part].into_iter().chain(full.map(Err))))
        }
    });
    Ok(parts.flatten().boxed())
}

fn url(job: &Job, api: &str) -> Url {
    let mut url = job.route.url.clone();
    let base = url
        .path()
        .trim_end_matches('/')
        .trim_end_matches("/v1")
        .to_owned();
    url.set_path(&format!("{base}/api/{api}"));
    url
}

fn body(job: &Job, window: u64) -> Value {
    let options = &job.model.options;
    let message = |it: &Message| {
        let mut message = json!({"role": it.role.name(), "content": it.content});
        if !it.attachments.is_empty() {
            message["images"] = it.attachments.iter().map(base64).collect();
        }
        message
    };
    let think = options
        .reasoning_effort
        .as_ref()
        .map(|effort| match effort {
            ReasoningEffort::Zero => json!(false),
            ReasoningEffort::Budget(_) => json!(true),
            ReasoningEffort::Minimal | ReasoningEffort::Low => json!("low"),
            ReasoningEffort::Medium => json!("medium"),
            _ => json!("high"),
        });
    let body = json!({
        "model": job.route.model(),
        "messages": Value::from_iter(job.messages.iter().map(message)),
        "stream": true,
        // The first drops messages and cuts the prompt; the second drops the prompt's start while the model writes.
        "truncate": false,
        "shift": false,
        "format": match job.route.mode {
            SchemaMode::Format => job.schema.clone(),
            SchemaMode::Json => json!("json"),
            _ => Value::Null,
        },
        "tools": tools(job),
        "think": think,
        "options": {
            "num_ctx": (window > 0).then_some(window),
            "num_predict": options.max_tokens,
            "temperature": options.temperature,
            "top_p": options.top_p,
            "seed": options.seed,
            "stop": Some(&options.stop_sequences).filter(|it| !it.is_empty()),
        },
    });
    with_extras(job, body)
}

/// What Ollama knows of the model.
struct Shown(Value);

impl Shown {
    async fn of(job: &Job) -> Result<Self, Trouble> {
        let response = post(job, url(job, "show"), json!({"model": job.route.model()})).await?;
        Ok(Self(text(job, response).await?.parse().unwrap_or_default()))
    }

    /// A number that its Modelfile sets.
    fn parameter(&self, name: &str) -> Option<u64> {
        let mut lines = self.0["parameters"].as_str()?.lines();
        lines.find_map(|line| line.strip_prefix(name)?.trim().parse().ok())
    }

    fn largest_window(&self) -> Option<u64> {
        let info = self.0["model_info"].as_object()?;
        let lengths = info.iter().filter(|it| {
            it.0.split_once('.')
                .is_some_and(|it| it.1 == "context_length")
        });
        lengths.filter_map(|it| it.1.as_u64()).max()
    }
}

/// A model that cannot see answers all the same, as if there were no image.
async fn check_vision(job: &Job) -> Result<(), Trouble> {
    let types = Vec::from_iter(
        job.messages
            .iter()
            .flat_map(|it| &it.attachments)
            .map(|it| it.media_type()),
    );
    let why = if types.is_empty() {
        return Ok(());
    } else if types.contains(&"application/pdf") {
        "Ollama takes no PDF; send its text, or its pages as images".to_owned()
    } else if Shown::of(job).await?.0["capabilities"]
        .as_array()
        .is_some_and(|it| it.contains(&json!("vision")))
    {
        return Ok(());
    } else {
        format!(
            "{} cannot see images; use a model with the capability `vision`",
            job.route.model()
        )
    };
    Err(Trouble::new(
        FailureKind::UnsupportedFile,
        Remedy::None,
        why,
    ))
}

/// Makes the window larger, if the reply was cut off since that was full.
async fn after_cut_off(job: &Job, window: u64, input: u64, output: u64) -> Option<Trouble> {
    let is_at_limit = Shown::of(job).await.ok()?.parameter("num_predict") == Some(output);
    if is_at_limit || input + output < window {
        return None;
    }
    let full = Trouble::new(
        FailureKind::InputTooLong,
        Remedy::None,
        "the prompt leaves no room for the reply",
    );
    Some(widen(job, window, input + output, full).await)
}

/// Has the next request ask for more than `window` and than `needed`, or says why it cannot.
async fn widen(job: &Job, window: u64, needed: u64, mut trouble: Trouble) -> Trouble {
    let fixed = job
        .model
        .options
        .extra_body
        .as_ref()
        .and_then(|it| it["options"]["num_ctx"].as_u64());
    let shown = match Shown::of(job).await {
        Ok(shown) => shown,
        Err(other) if other.remedy == Remedy::Wait => return other,
        Err(_) => Shown(Value::Null),
    };
    let current = if window > 0 {
        window
    } else {
        shown.parameter("num_ctx").unwrap_or(DEFAULT_WINDOW)
    };
    // A token is about four bytes of prose. A guess that is too low costs one more request.
    let guess = job
        .messages
        .iter()
        .map(|it| it.content.len() as u64)
        .sum::<u64>()
        / 4;
    let wanted = (guess.max(needed) + REPLY)
        .max(current + 1)
        .next_power_of_two();
    trouble.failure.message += &match (fixed, shown.largest_window()) {
        (Some(fixed), _) => format!("; `num_ctx` is set to {fixed}, so raise that or leave it out"),
        // The server's own default may be less than was assumed.
        (_, Some(largest)) if largest > current || window == 0 && needed < largest => {
            job.window.fetch_max(wanted.min(largest), Relaxed);
            return trouble.amended();
        }
        (_, Some(largest)) => format!(
            "; this model's `num_ctx` is at most {largest}, so shorten the input or use another model"
        ),
        (_, None) => "; set a larger `num_ctx`".to_owned(),
    };
    trouble
}
