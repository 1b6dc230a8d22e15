//! HTTP/1.1 written by hand, so that the server is tested without this crate's client.

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

pub const PROBLEM: &str = "https://crap.blah.dev/problems/input-required";
pub const SUBMISSION: &str = "Content-Type: application/crap-response+json";

/// A server that a test started.
#[derive(Clone)]
pub struct Peer {
    pub origin: String,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

pub async fn listen() -> (TcpListener, Peer) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    (listener, Peer { origin })
}

impl Peer {
    pub async fn exchange(&self, message: &[u8]) -> Reply {
        let mut stream = TcpStream::connect(&self.origin["http://".len()..])
            .await
            .unwrap();
        stream.write_all(message).await.unwrap();
        let mut reply = Vec::new();
        // A server that refuses a body unread may reset the connection after its reply.
        let _ = stream.read_to_end(&mut reply).await;
        let reply = String::from_utf8(reply).unwrap();
        let (head, body) = reply.split_once("\r\n\r\n").expect("a reply");
        Reply {
            status: head[9..12].parse().unwrap(),
            head: head.into(),
            body: body.into(),
        }
    }

    /// `line` is a method and a target. `Host` is always wrong, as nothing may depend on it.
    pub async fn send(&self, line: &str, headers: &[&str], body: &str) -> Reply {
        let headers: String = headers
            .iter()
            .map(|header| format!("{header}\r\n"))
            .collect();
        let message = format!(
            "{line} HTTP/1.1\r\nHost: elsewhere.example\r\nConnection: close\r\n{headers}\
             Content-Length: {}\r\n\r\n{body}",
            body.len()
        );
        self.exchange(message.as_bytes()).await
    }

    pub async fn get(&self, target: &str, headers: &[&str]) -> Reply {
        self.send(&format!("GET {target}"), headers, "").await
    }

    pub async fn challenge(&self, target: &str) -> Value {
        self.get(target, &[]).await.challenge()
    }

    pub async fn post(&self, challenge: &Value, headers: &[&str], body: &str) -> Reply {
        let line = format!("POST {}", submission_path(challenge));
        self.send(&line, &[headers, &[SUBMISSION]].concat(), body)
            .await
    }

    pub async fn answer(&self, challenge: &Value, answers: Value) -> Reply {
        self.post(challenge, &[], &submission(challenge, answers).to_string())
            .await
    }

    /// The `Input-Proof` line for a GET of `target`.
    pub async fn earn(&self, target: &str, answers: Value) -> String {
        self.answer(&self.challenge(target).await, answers)
            .await
            .proof()
    }
}

pub fn submission_path(challenge: &Value) -> String {
    format!(
        "/.well-known/input-challenges/{}/responses",
        challenge["id"].as_str().unwrap()
    )
}

pub fn submission(challenge: &Value, answers: Value) -> Value {
    json!({
        "challenge_id": challenge["id"],
        "request_state": challenge["request_state"],
        "response_id": "rsp_01",
        "input_responses": answers,
    })
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers
            .find(|(found, _)| found.eq_ignore_ascii_case(name))
            .map(|(_, value)| value)
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|_| panic!("not JSON: {self:?}"))
    }

    #[track_caller]
    pub fn challenge(&self) -> Value {
        assert_eq!(self.json()["type"], PROBLEM, "{self:?}");
        self.json()["challenge"].clone()
    }

    /// The header line with which to repeat the request.
    #[track_caller]
    pub fn proof(&self) -> String {
        assert_eq!(self.status, 204, "{self:?}");
        format!("Input-Proof: {}", self.header("Input-Proof").unwrap())
    }

    /// Asserts that this is a final refusal: a problem with no challenge or proof, and never cached.
    #[track_caller]
    pub fn assert_refusal(&self, status: u16) {
        assert_eq!(self.status, status, "{self:?}");
        let fragment = if status == 422 { "#rejected" } else { "#error" };
        assert_eq!(self.json()["type"], format!("{PROBLEM}{fragment}"));
        assert_eq!(self.json()["status"], status);
        assert_eq!(self.json().get("challenge"), None);
        assert_eq!(
            self.header("Content-Type"),
            Some("application/problem+json")
        );
        assert_eq!(self.header("Cache-Control"), Some("no-store"));
        assert_eq!(self.header("Input-Proof"), None);
    }
}
