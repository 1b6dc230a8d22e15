//! A small wall, and ways to talk to it.

use std::sync::{Arc, Mutex};

use bytes::Bytes;
use gpt_runtime::Form;
use gpt_runtime::http::{Act, Address, Page};
use http::{HeaderValue, Request, Response, StatusCode};
use http_body_util::{BodyExt, Full};
use serde_json::{Value, json};
use tower_service::Service;

/// One note.
#[derive(Form, Debug, PartialEq)]
#[form(root)]
pub struct Note {
    /// Write at least a thousand words.
    #[form(items = 1..=2)]
    pub content: Vec<Node>,
    #[form(range = 1..=5, optional)]
    pub stars: Option<u8>,
}

#[derive(Form, Debug, PartialEq)]
#[form(tag = "type", rename_all = "snake_case", depth = 3)]
pub enum Node {
    Text {
        #[form(len = 1..=8)]
        text: String,
    },
    Span {
        style: Style,
        #[form(items = 1..=2)]
        content: Vec<Node>,
    },
}

#[derive(Form, Debug, PartialEq)]
#[form(rename_all = "snake_case")]
pub enum Style {
    Bold,
    Code,
}

pub const VALID: &str = r#"{"content":[{"type":"text","text":"hi"}]}"#;
pub const HTML: (&str, &str) = ("accept", "text/html");

pub fn with_text(text: &str) -> String {
    json!({"content": [{"type": "text", "text": text}]}).to_string()
}

pub fn nested(depth: usize) -> String {
    let leaf = json!({"type": "text", "text": "x"});
    let span = |inner, _| json!({"type": "span", "style": "bold", "content": [inner]});
    json!({"content": [(1..depth).fold(leaf, span)]}).to_string()
}

/// Every act that reached the handler.
pub type Effects = Arc<Mutex<Vec<Act<Note>>>>;

pub fn recording() -> (Address, Effects) {
    let effects = Effects::default();
    let recorded = effects.clone();
    let address = Address::new("A wall.", async move |act: Act<Note>| {
        let mut acts = recorded.lock().unwrap();
        acts.push(act);
        Ok(json!({"stored": acts.len()}))
    });
    (address, effects)
}

pub fn wall() -> Address {
    recording().0
}

pub fn wall_with_page() -> Address {
    wall().page(async |_| Ok(Page::new("<h1>Wall</h1>")))
}

#[derive(Debug, PartialEq)]
pub struct Reply {
    pub status: StatusCode,
    pub headers: http::HeaderMap,
    pub body: Bytes,
}

impl Reply {
    pub async fn read(response: Response<impl http_body::Body<Error: std::fmt::Debug>>) -> Self {
        let (parts, body) = response.into_parts();
        Self {
            status: parts.status,
            headers: parts.headers,
            body: body.collect().await.unwrap().to_bytes(),
        }
    }

    pub fn bare(status: u16) -> Self {
        Self {
            status: status.try_into().unwrap(),
            headers: http::HeaderMap::new(),
            body: Bytes::new(),
        }
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers[name].to_str().unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }
}

pub fn request(method: &str, headers: &[(&str, &str)], body: &[u8]) -> Request<Full<Bytes>> {
    let mut request = Request::builder().method(method);
    for (name, value) in headers {
        request = request.header(*name, HeaderValue::from_bytes(value.as_bytes()).unwrap());
    }
    request.body(body.to_vec().into()).unwrap()
}

pub async fn send<B>(address: &Address, request: Request<B>) -> Reply
where
    B: http_body::Body<Data = Bytes, Error: std::error::Error + Send + Sync> + Send + 'static,
{
    let Ok(response) = address.clone().call(request).await;
    Reply::read(response).await
}

pub async fn get(address: &Address, headers: &[(&str, &str)]) -> Reply {
    send(address, request("GET", headers, b"")).await
}

pub async fn post(address: &Address, body: impl AsRef<[u8]>) -> Reply {
    post_with(address, &[], body).await
}

pub async fn post_with(
    address: &Address,
    headers: &[(&str, &str)],
    body: impl AsRef<[u8]>,
) -> Reply {
    send(address, request("POST", headers, body.as_ref())).await
}

pub async fn published(address: &Address) -> Value {
    get(address, &[]).await.json()["s"].take()
}

/// A type with a rule beyond its form.
#[derive(Form)]
#[form(root)]
pub struct Pairs {
    #[form(validate = even)]
    pub socks: u8,
}

fn even(count: &u8) -> Result<(), String> {
    count
        .is_multiple_of(2)
        .then_some(())
        .ok_or(format!("{count} is odd"))
}
