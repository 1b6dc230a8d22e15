//! Somebody else's server, with messages written by hand, for the client's tests.

use std::sync::{Arc, Mutex};

use axum::Router;
use gpt_challenge::client::{Client, ClientBuilder, Error};
use http::request::Parts;
use http::{HeaderMap, Response};
use serde_json::{Value, json};

use crate::raw::{PROBLEM, Peer, listen};
use crate::site::TERRAIN;

pub const PROOF: &str = "an opaque; \"proof\"";

/// What the mock says. A request with [`PROOF`] gets `map`, unless it is `insatiable`.
pub struct Script {
    pub status: u16,
    pub problem: Value,
    pub on_submit: Response<String>,
    pub insatiable: bool,
}

pub struct Seen {
    pub line: String,
    pub headers: HeaderMap,
    pub body: String,
}

pub struct Mock {
    pub peer: Peer,
    pub seen: Arc<Mutex<Vec<Seen>>>,
}

pub fn builder() -> ClientBuilder {
    Client::builder().http(reqwest::Client::builder().no_proxy())
}

/// A client that answers the mock's usual challenge.
pub fn student() -> ClientBuilder {
    builder().answer("use", "study")
}

pub async fn fetch(client: &Client, peer: &Peer, target: &str) -> Result<reqwest::Response, Error> {
    client
        .execute(
            client
                .http()
                .get(format!("{}{target}", peer.origin))
                .build()?,
        )
        .await
}

pub fn response(status: u16, headers: &[(&str, &str)], body: impl ToString) -> Response<String> {
    let response = Response::builder().status(status);
    let response = headers.iter().fold(response, |response, &(name, value)| {
        response.header(name, value)
    });
    response.body(body.to_string()).unwrap()
}

/// A required input request of this kind, whose id is `use`.
pub fn request(kind: &str) -> Value {
    let mut request = match kind {
        "declaration" => json!({"schema": {"type": "string", "enum": ["study", "resale"]}}),
        "evidence" => json!({"accepted_evidence": ["delegated"], "accepted_proof_types": ["note"]}),
        "approval" => json!({"interaction": "out_of_band", "url": "https://atlas.example/consent"}),
        _ => json!({
            "type": TERRAIN, "output_schema": {"type": "string"}, "limits": {"max_duration_ms": 200},
            "input_data": {"media_type": "text/plain", "content": "dunes"},
            "compensation": {"type": "conditional_access"},
        }),
    };
    let common = json!({
        "id": "use", "kind": kind, "actor": "client", "interaction": "inline", "required": true,
        "message": "How will the map be used?",
    });
    for (name, value) in common.as_object().unwrap() {
        request
            .as_object_mut()
            .unwrap()
            .entry(name)
            .or_insert(value.clone());
    }
    request
}

pub fn problem(origin: &str) -> Value {
    json!({"type": PROBLEM, "challenge": {
        "id": "ch_k7Qp", "version": 2, "issuer": origin, "request_state": "n0Zr8w",
        "issued_at": "2020-03-01T10:00:00Z", "expires_at": "2999-03-01T11:15:00.5+01:00",
        "scope": {"method": "GET", "target": format!("{origin}/maps?a=1&b=2"), "has_content": false},
        "input_requests": [request("declaration")],
        "submission": {
            "method": "POST", "content_type": "application/crap-response+json",
            "target": format!("{origin}/answers"),
        },
        "continuation": {"mode": "retry-original-request"}, "round": 1, "max_rounds": 1000,
    }})
}

impl Script {
    /// Sets the member of the challenge at `pointer`; `null` removes it.
    pub fn set(&mut self, pointer: &str, value: Value) {
        let (parent, name) = pointer.rsplit_once('/').unwrap();
        let parent = self.problem["challenge"]
            .pointer_mut(parent)
            .unwrap()
            .as_object_mut()
            .unwrap();
        match value {
            Value::Null => parent.remove(name),
            value => parent.insert(name.into(), value),
        };
    }
}

impl Mock {
    pub async fn start(edit: impl FnOnce(&mut Script)) -> Self {
        let (listener, peer) = listen().await;
        let mut script = Script {
            status: 403,
            problem: problem(&peer.origin),
            on_submit: response(204, &[("input-proof", PROOF)], ""),
            insatiable: false,
        };
        edit(&mut script);
        let (script, seen) = (Arc::new(script), Arc::new(Mutex::new(Vec::new())));
        let log = Arc::clone(&seen);
        let app = Router::new().fallback(async move |parts: Parts, body: String| {
            let proven = parts
                .headers
                .get("input-proof")
                .is_some_and(|proof| proof == PROOF);
            let line = format!("{} {}", parts.method, parts.uri);
            log.lock().unwrap().push(Seen {
                line,
                headers: parts.headers,
                body,
            });
            if parts.uri == "/answers" {
                script.on_submit.clone()
            } else if proven && !script.insatiable {
                response(200, &[], "map")
            } else {
                let media_type = [("content-type", "application/problem+json; charset=utf-8")];
                response(script.status, &media_type, &script.problem)
            }
        });
        tokio::spawn(async { axum::serve(listener, app).await });
        Self { peer, seen }
    }

    pub async fn asking(requests: Value) -> Self {
        Self::start(|script| script.set("/input_requests", requests)).await
    }

    pub async fn visit(&self, client: ClientBuilder) -> Result<reqwest::Response, Error> {
        fetch(&client.build()?, &self.peer, "/maps?a=1&b=2").await
    }

    pub fn hits(&self) -> usize {
        self.seen.lock().unwrap().len()
    }

    pub fn submissions(&self) -> Vec<Value> {
        let seen = self.seen.lock().unwrap();
        let submissions = seen.iter().filter(|seen| seen.line == "POST /answers");
        submissions
            .map(|seen| serde_json::from_str(&seen.body).unwrap())
            .collect()
    }
}
