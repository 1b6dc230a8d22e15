//! The reply to `GET`, kept as finished bytes.

use std::sync::{Mutex, PoisonError, RwLock};

use bytes::Bytes;
use http::header::{CACHE_CONTROL, ETAG};
use http::{HeaderMap, HeaderValue, Response, StatusCode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::{Body, GPT_FORM, headers, reply};

/// One earlier message in `m`, as in a chat.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Who speaks.
    pub role: Role,
    /// What was said.
    pub content: String,
}

/// The speaker of a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Role {
    /// The application's instructions.
    System,
    /// Someone the actor may answer.
    User,
    /// The actor's own side of the conversation.
    Assistant,
}

impl Message {
    /// A message with the role `system`.
    pub fn system(content: impl Into<String>) -> Self {
        Self::new(Role::System, content.into())
    }

    /// A message with the role `user`.
    pub fn user(content: impl Into<String>) -> Self {
        Self::new(Role::User, content.into())
    }

    /// A message with the role `assistant`.
    pub fn assistant(content: impl Into<String>) -> Self {
        Self::new(Role::Assistant, content.into())
    }

    fn new(role: Role, content: String) -> Self {
        Self { role, content }
    }

    // Written by hand: a `Value`'s member order depends on which features of serde_json are on.
    fn to_json(&self) -> String {
        let role = match self.role {
            Role::System => "system",
            Role::User => "user",
            Role::Assistant => "assistant",
        };
        format!(r#"{{"role":"{role}","content":{}}}"#, json!(self.content))
    }
}

/// The part of an arrival that the application may change.
pub(super) struct Context {
    pub(super) prompt: String,
    pub(super) messages: Vec<Message>,
}

pub(super) struct Arrival {
    form: &'static str,
    form_hash: HeaderValue,
    /// Writers queue here and render outside `published`, so a reader waits only for the swap.
    context: Mutex<Context>,
    published: RwLock<Published>,
}

#[derive(Clone)]
struct Published {
    body: Bytes,
    etag: HeaderValue,
}

impl Arrival {
    pub(super) fn new(form: &'static str, prompt: String) -> Self {
        let context = Context {
            prompt,
            messages: Vec::new(),
        };
        Self {
            form,
            form_hash: header_value(hash(form)),
            published: RwLock::new(Published::new(&context, form)),
            context: Mutex::new(context),
        }
    }

    pub(super) fn form(&self) -> &'static str {
        self.form
    }

    pub(super) fn edit(&self, change: impl FnOnce(&mut Context)) {
        let mut context = self.context.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut context);
        let next = Published::new(&context, self.form);
        *self
            .published
            .write()
            .unwrap_or_else(PoisonError::into_inner) = next;
    }

    pub(super) fn reply(&self, request: &HeaderMap) -> Response<Body> {
        let Published { body, etag } = self.published();
        let mut response = if headers::expects_another(request, Some(&etag)) {
            reply::bare(StatusCode::PRECONDITION_FAILED)
        } else if headers::has_cached(request, &etag) {
            reply::bare(StatusCode::NOT_MODIFIED)
        } else {
            reply::ok(reply::JSON, body)
        };
        let headers = response.headers_mut();
        headers.insert(ETAG, etag);
        headers.insert(CACHE_CONTROL, reply::REVALIDATE);
        headers.insert(GPT_FORM, self.form_hash.clone());
        response
    }

    /// The 412 for an act that says it was written under another form.
    pub(super) fn reply_if_stale(&self, request: &HeaderMap) -> Option<Response<Body>> {
        let mut echoes = request.get_all(GPT_FORM).into_iter();
        echoes.any(|echo| echo != self.form_hash).then(|| {
            tracing::info!(reason = "stale_form", "refused an act");
            let mut response = reply::bare(StatusCode::PRECONDITION_FAILED);
            let current = self.form_hash.clone();
            response.headers_mut().insert(GPT_FORM, current);
            response
        })
    }

    /// The 412 for an act whose `If-Match` or `If-None-Match` does not hold of the arrival.
    pub(super) fn reply_if_unmet(&self, request: &HeaderMap) -> Option<Response<Body>> {
        let etag = headers::is_conditional(request).then(|| self.published().etag)?;
        let is_unmet =
            headers::expects_another(request, Some(&etag)) || headers::has_cached(request, &etag);
        is_unmet.then(|| {
            tracing::info!(reason = "precondition", "refused an act");
            reply::bare(StatusCode::PRECONDITION_FAILED)
        })
    }

    fn published(&self) -> Published {
        let published = self.published.read();
        published.unwrap_or_else(PoisonError::into_inner).clone()
    }
}

impl Published {
    fn new(context: &Context, form: &str) -> Self {
        let prompt = Value::from(context.prompt.as_str());
        let messages: Vec<String> = context.messages.iter().map(Message::to_json).collect();
        let body = format!(
            r#"{{"p":{prompt},"m":[{}],"s":{form}}}"#,
            messages.join(",")
        );
        Self {
            etag: header_value(format!("\"{}\"", hash(&body))),
            body: body.into(),
        }
    }
}

/// The first 128 bits of SHA-256, in hex: the same on every replica and in every release.
fn hash(text: &str) -> String {
    let digest = Sha256::digest(text);
    let first = digest.first_chunk().expect("a digest has 32 bytes");
    format!("{:032x}", u128::from_be_bytes(*first))
}

fn header_value(hex: String) -> HeaderValue {
    HeaderValue::try_from(hex).expect("hex digits and quotes are valid in a header")
}
