//! The `archive` program, run as its users run it.

mod replicas;
mod routes;

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

use reqwest::Response;
use serde_json::{Value, json};

const SECRET: &str = "a secret for these tests";

/// A process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

struct Archive {
    url: String,
    http: reqwest::Client,
    _process: Process,
}

fn command(flags: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_archive"));
    command
        .args(["--listen", "127.0.0.1:0"])
        .args(flags)
        .env("ARCHIVE_SECRET", SECRET);
    command
}

impl Archive {
    fn start(flags: &[&str]) -> Self {
        let mut process = Process(command(flags).stdout(Stdio::piped()).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(process.0.stdout.as_mut().unwrap())
            .read_line(&mut line)
            .unwrap();
        let url = line.strip_prefix("The archive is at ").expect("a greeting");
        Self {
            url: url.trim().trim_end_matches('/').to_owned(),
            http: reqwest::Client::builder().no_proxy().build().unwrap(),
            _process: process,
        }
    }

    async fn get(&self, target: &str, proof: Option<&str>) -> Response {
        let mut request = self.http.get(format!("{}{target}", self.url));
        if let Some(proof) = proof {
            request = request.header("input-proof", proof);
        }
        request.send().await.unwrap()
    }

    /// A challenge for `/records`.
    async fn challenge(&self) -> Value {
        let reply = self.get("/records", None).await;
        assert_eq!(reply.status(), 403);
        document(reply).await["challenge"].take()
    }

    /// Answers it here, wherever it came from.
    fn answer(&self, challenge: &Value) -> impl Future<Output = Response> + use<> {
        let id = challenge["id"].as_str().unwrap();
        let body = json!({
            "challenge_id": id, "request_state": challenge["request_state"], "response_id": "r",
            "input_responses": {"purpose": "teaching"},
        });
        let request = self.http.post(format!(
            "{}/.well-known/input-challenges/{id}/responses",
            self.url
        ));
        let request = request.header("content-type", "application/crap-response+json");
        async move { request.body(body.to_string()).send().await.unwrap() }
    }
}

async fn document(reply: Response) -> Value {
    serde_json::from_str(&reply.text().await.unwrap()).unwrap()
}

fn proof(reply: &Response) -> &str {
    assert_eq!(reply.status(), 204);
    reply.headers()["input-proof"].to_str().unwrap()
}
