//! A client that keeps its replies. A request that was made before gets the same reply again, so the ways of asking part
//! only where their requests do.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use anyhow::{Context, Result};
use gpt_extract::Consumer;
use gpt_extract::ask::{ClientError, Model, Part, Reply, Request, Usage};
use serde_json::{Value, json};

pub struct Ollama {
    url: String,
    model: String,
    known: HashMap<Value, Value>,
    file: File,
}

impl Model for &mut Ollama {
    async fn reply(&mut self, request: Request) -> Result<Reply, ClientError> {
        let messages = request
            .messages
            .iter()
            .map(|it| json!({"role": it.role.name(), "content": it.content}));
        let options = json!({"num_thread": 1, "temperature": 0, "num_predict": 160});
        let format: Value = request.schema.parse()?;
        let request = json!({"format": format, "model": self.model, "stream": false, "options": options, "messages": Value::from_iter(messages)});
        if !self.known.contains_key(&request) {
            let post = reqwest::Client::new().post(format!("{}/api/chat", self.url));
            let reply = post
                .body(request.to_string())
                .send()
                .await?
                .error_for_status()?;
            let reply: Value = serde_json::from_slice(&reply.bytes().await?)?;
            let (text, cut_off) = (
                &reply["message"]["content"],
                reply["done_reason"] == "length",
            );
            let entry = json!({"request": request, "text": text, "cut_off": cut_off,
                "input": reply["prompt_eval_count"], "output": reply["eval_count"]});
            self.file.write_all(format!("{entry}\n").as_bytes())?;
            self.known.insert(request.clone(), entry);
        }
        let entry = &self.known[&request];
        let text = entry["text"].as_str().context("the reply has no text")?;
        let end = (entry["cut_off"] == true).then_some(Part::CutOff);
        let (input, output) = (entry["input"].as_u64(), entry["output"].as_u64());
        Ok([text.into(), Part::Usage(Usage { input, output })]
            .into_iter()
            .chain(end)
            .collect())
    }

    fn consumer(&self) -> Option<Consumer> {
        Some(Consumer::Ollama)
    }
}

impl Ollama {
    pub fn new(url: &str, model: &str, replies: &str) -> Result<Self> {
        let file = File::options()
            .read(true)
            .append(true)
            .create(true)
            .open(replies)?;
        let mut known = HashMap::new();
        for line in BufReader::new(&file).lines() {
            let entry: Value = line?.parse()?;
            known.insert(entry["request"].clone(), entry);
        }
        Ok(Self {
            url: url.to_owned(),
            model: model.to_owned(),
            known,
            file,
        })
    }
}
