//! Sorts what goes wrong: its kind, and whether another request may go better.

use std::error::Error;
use std::time::{Duration, SystemTime};

use reqwest::StatusCode;
use reqwest::header::{HeaderMap, RETRY_AFTER};
use serde_json::Value;

use crate::ask::{Failure, FailureKind};

/// A server's words are shown up to this many characters.
const SHOWN: usize = 400;

/// Providers have no one code for a prompt that is too long.
const TOO_LONG: &[&str] = &[
    "context length",
    "context_length",
    "context size",
    "context window",
    "prompt is too long",
    "prompt too long",
    "prompt exceeds max length",
    "exceeded model token limit",
    "range of input length",
    "reduce the length of the messages",
    "input is too long",
    "input token count",
    "maximum prompt length",
    "too many input tokens",
];

/// What errors within a stream, which have no status, say if they are likely to pass.
const PASSING: &[&str] = &[
    "overloaded_error",
    "server_error",
    "api_error",
    "internal",
    "try again",
    "try your request again",
    "unavailable",
    "running the model",
    "runner",
];

pub(super) struct Trouble {
    pub failure: Failure,
    pub remedy: Remedy,
    /// The error as the server wrote it, if that is JSON.
    pub body: Box<Value>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Remedy {
    None,
    /// To wait, and then make the same request.
    Wait,
    /// To make the request again at once, since it will differ.
    Amended,
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        Self {
            failure,
            remedy: Remedy::None,
            body: Box::default(),
        }
    }
}

impl Trouble {
    pub fn new(kind: FailureKind, remedy: Remedy, message: impl Into<String>) -> Self {
        Self {
            remedy,
            ..Failure::new(kind, message).into()
        }
    }

    pub fn silence() -> Self {
        Self::new(FailureKind::Timeout, Remedy::None, "no answer came in time")
    }

    pub fn broke_off() -> Self {
        Self::new(
            FailureKind::Connection,
            Remedy::Wait,
            "the reply broke off before the model had finished",
        )
    }

    pub fn amended(self) -> Self {
        Self {
            remedy: Remedy::Amended,
            ..self
        }
    }
}

pub(super) fn of_response(status: StatusCode, headers: &HeaderMap, body: &str) -> Trouble {
    let mut trouble = of_words(Some(status.as_u16()), body);
    let header = |name: &str| headers.get(name)?.to_str().ok().map(str::trim);
    let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    let until = |text| {
        Some(
            httpdate::parse_http_date(text)
                .ok()?
                .duration_since(SystemTime::now())
                .unwrap_or_default(),
        )
    };
    trouble.failure.status = Some(status.as_u16());
    trouble.failure.retry_after =
        header(RETRY_AFTER.as_str()).and_then(|it| seconds(it).or_else(|| until(it)));
    trouble.failure.message = match (trouble.failure.message.as_str(), status.is_redirection()) {
        (_, true) => {
            format!("{status}, which is not followed; set the endpoint to where the model is")
        }
        ("", _) => status.to_string(),
        (words, _) => format!("{status}: {words}"),
    };
    trouble
}

/// For an error that comes after a 200.
pub(super) fn of_frame(frame: &Value) -> Trouble {
    let code = frame.get("error").unwrap_or(frame)["code"].as_u64();
    of_words(code.and_then(|it| it.try_into().ok()), &frame.to_string())
}

fn of_words(status: Option<u16>, text: &str) -> Trouble {
    use FailureKind::*;
    let lower = text.to_lowercase();
    let says = |any: &[&str]| any.iter().any(|it| lower.contains(it));
    let (kind, remedy) = match status {
        // No wait refills an account.
        _ if says(&["insufficient_quota"]) => (RateLimit, Remedy::None),
        Some(429) => (RateLimit, Remedy::Wait),
        Some(401 | 403) => (Authentication, Remedy::None),
        _ if status == Some(413) || says(TOO_LONG) => (InputTooLong, Remedy::None),
        // Bedrock says the same of a rate.
        Some(400) if says(&["too many tokens"]) => (InputTooLong, Remedy::None),
        _ if says(&["api_key_invalid"]) => (Authentication, Remedy::None),
        Some(404) | None if says(&["model"]) && says(&["not found", "not_found", "not exist"]) => {
            (NoSuchModel, Remedy::None)
        }
        _ if says(&["model_not_found"]) => (NoSuchModel, Remedy::None),
        Some(408) => (Timeout, Remedy::Wait),
        Some(500..) => (Server, Remedy::Wait),
        Some(_) => (Request, Remedy::None),
        None if says(&["rate_limit", "throttl", "too many", "resource_exhausted"]) => {
            (RateLimit, Remedy::Wait)
        }
        None => (
            Server,
            if says(PASSING) {
                Remedy::Wait
            } else {
                Remedy::None
            },
        ),
    };
    let body: Value = text.parse().unwrap_or_default();
    let error = body.get("error").unwrap_or(&body);
    let words = error["message"].as_str().or(error.as_str()).unwrap_or(text);
    let words = words
        .chars()
        .take(SHOWN)
        .map(|c| if c.is_control() { ' ' } else { c });
    let mut trouble = Trouble::new(kind, remedy, words.collect::<String>().trim());
    *trouble.body = error.clone();
    trouble
}

/// For an error of the connection, whoever has wrapped it.
pub(super) fn of_transport(error: &(dyn Error + 'static)) -> Trouble {
    let causes = || std::iter::successors(Some(error), |it| Error::source(*it));
    let http = causes().find_map(|it| it.downcast_ref::<reqwest::Error>());
    // The outer errors show the URL, which may hold a password.
    let why = causes()
        .last()
        .filter(|it| !it.is::<reqwest::Error>())
        .map_or(String::new(), |it| format!(": {it}"));
    match http {
        Some(http) if http.is_timeout() => Trouble::silence(),
        Some(http) if http.is_connect() => Trouble::new(
            FailureKind::Connection,
            Remedy::None,
            format!("cannot connect{why}"),
        ),
        Some(http) if http.is_builder() => Trouble::new(
            FailureKind::Request,
            Remedy::None,
            format!("cannot make the request{why}"),
        ),
        _ if error.is::<genai::webc::StreamTimeout>() => Trouble::silence(),
        _ => Trouble::new(
            FailureKind::Connection,
            Remedy::Wait,
            format!("the connection was lost{why}"),
        ),
    }
}

pub(super) fn of_genai(error: &genai::Error) -> Trouble {
    use genai::Error::*;
    use genai::webc::Error::{Reqwest, ResponseFailedStatus};
    match error {
        WebStream { error, .. } => error
            .downcast_ref()
            .map_or_else(|| of_transport(&**error), of_genai),
        HttpError {
            status,
            headers,
            body,
            ..
        } => of_response(*status, headers, body),
        WebModelCall { webc_error, .. } | WebAdapterCall { webc_error, .. } => match webc_error {
            ResponseFailedStatus {
                status,
                headers,
                body,
            } => of_response(*status, headers, body),
            Reqwest(error) => of_transport(error),
            other => of_words(None, &other.to_string()),
        },
        ChatResponse { body, .. } => of_frame(body),
        // The connection ended within a frame.
        StreamParse { serde_error, .. } if serde_error.is_eof() => Trouble::broke_off(),
        StreamParse { serde_error, .. } => of_words(None, &serde_error.to_string()),
        RequiresApiKey { .. }
        | NoAuthData { .. }
        | Resolver {
            resolver_error: genai::resolver::Error::ApiKeyEnvNotFound { .. },
            ..
        } => Failure::new(FailureKind::Authentication, "there is no key").into(),
        // Its message would hold the prompt.
        ChatResponseGeneration { cause, .. } => of_words(None, cause),
        other => Failure::new(FailureKind::Request, other.to_string()).into(),
    }
}
