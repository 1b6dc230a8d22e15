//! A client of llama-server, which holds its model to the schema with llama.cpp's own grammar.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use gpt_extract::ask::{ClientError, Model, Part, Reply, Request, Usage};
use serde_json::{Value, json};

pub struct LlamaServer {
    process: Child,
    url: String,
    client: reqwest::Client,
    max_tokens: usize,
}

impl LlamaServer {
    pub async fn start(program: &str, gguf: &str, max_tokens: usize) -> Result<Self> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let process = Command::new(program)
            .args([
                "--host",
                "127.0.0.1",
                "--port",
                &port.to_string(),
                "--model",
                gguf,
                "--offline",
            ])
            .args([
                "--ctx-size",
                "1024",
                "--threads",
                "1",
                "--parallel",
                "1",
                "--cache-ram",
                "0",
            ])
            // The built-in templates are those that `Local` uses.
            .arg("--no-jinja")
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let (url, client) = (
            format!("http://127.0.0.1:{port}"),
            reqwest::Client::builder().no_proxy().build()?,
        );
        let mut server = Self {
            process,
            url,
            client,
            max_tokens,
        };
        let health = format!("{}/health", server.url);
        while !(server.client.get(&health).send().await).is_ok_and(|it| it.status().is_success()) {
            ensure!(
                server.process.try_wait()?.is_none(),
                "llama-server did not start"
            );
            std::thread::sleep(Duration::from_millis(100));
        }
        Ok(server)
    }
}

impl Model for &LlamaServer {
    async fn reply(&mut self, request: Request) -> Result<Reply, ClientError> {
        let messages = request
            .messages
            .iter()
            .map(|it| json!({"role": it.role.name(), "content": it.content}));
        let request = json!({"messages": Value::from_iter(messages), "json_schema": request.schema.parse::<Value>()?,
            "temperature": 0, "max_tokens": self.max_tokens, "cache_prompt": false});
        let post = self
            .client
            .post(format!("{}/v1/chat/completions", self.url));
        let reply = post
            .body(request.to_string())
            .send()
            .await?
            .error_for_status()?;
        let reply: Value = serde_json::from_slice(&reply.bytes().await?)?;
        let (choice, usage) = (&reply["choices"][0], &reply["usage"]);
        let text = choice["message"]["content"]
            .as_str()
            .context("the reply has no text")?;
        let end = (choice["finish_reason"] == "length").then_some(Part::CutOff);
        let (input, output) = (
            usage["prompt_tokens"].as_u64(),
            usage["completion_tokens"].as_u64(),
        );
        Ok([text.into(), Part::Usage(Usage { input, output })]
            .into_iter()
            .chain(end)
            .collect())
    }
}

impl Drop for LlamaServer {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}
