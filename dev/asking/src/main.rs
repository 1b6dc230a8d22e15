//! How often a small model's value is right, refused or wrong: `asking OLLAMA_URL MODEL REPLIES_FILE`.
//!
//! A request that was made before gets the same reply again, so the ways of asking part only where their requests do.

mod texts;

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use anyhow::{Context, Result, bail, ensure};
use gpt_extract::ask::{Ask, Cause, ClientError, Model, Part, Reply, Request};
use gpt_extract::{Body, Consumer, Extractor};
use serde_json::{Value, json};

type Way = for<'a> fn(Extractor<Body>, Ask<'a>) -> (Extractor<Body>, Ask<'a>);

/// The first is the default.
const WAYS: [(&str, Way); 3] = [
    ("`ask`", |form, ask| (form, ask)),
    ("`ask` with `retry_to_fit`", |form, ask| {
        (form, ask.retry_to_fit(true))
    }),
    ("The plain form as `format`", |form, ask| {
        (form.cut_to_fit(), ask.tries(1).repair(false))
    }),
];

#[derive(Clone, Copy, Default)]
struct Counts {
    right: usize,
    errors: usize,
    wrong: usize,
    cut_short: usize,
    requests: usize,
}

struct Ollama {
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
        let options = json!({"num_thread": 1, "temperature": 0, "num_predict": 120});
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
            let entry = json!({"request": request, "text": text, "cut_off": cut_off});
            self.file.write_all(format!("{entry}\n").as_bytes())?;
            self.known.insert(request.clone(), entry);
        }
        let entry = &self.known[&request];
        let text = entry["text"].as_str().context("the reply has no text")?;
        let end = (entry["cut_off"] == true).then_some(Part::CutOff);
        Ok([text.into()].into_iter().chain(end).collect())
    }

    fn consumer(&self) -> Option<Consumer> {
        Some(Consumer::Ollama)
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Ok([_, url, model, path]) = <[String; 4]>::try_from(Vec::from_iter(std::env::args()))
    else {
        bail!("usage: asking OLLAMA_URL MODEL REPLIES_FILE");
    };
    let file = File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(path)?;
    let mut known = HashMap::new();
    for line in BufReader::new(&file).lines() {
        let entry: Value = line?.parse()?;
        known.insert(entry["request"].clone(), entry);
    }
    let mut ollama = Ollama {
        url,
        model,
        known,
        file,
    };

    // For each way: the texts whose answer is within the bounds, and the others.
    let mut table = [[Counts::default(); 2]; WAYS.len()];
    for (index, text) in texts::all().into_iter().enumerate() {
        eprint!("\r{index} texts");
        for ((_, way), row) in WAYS.iter().zip(&mut table) {
            let (form, ask) = way(Extractor::from_form(text.form)?, Ask::new(&text.words));
            let counts = &mut row[usize::from(text.is_past_bound)];
            match form.ask(&mut ollama, ask).await {
                Ok(answer) => {
                    let value = answer.json.parse()?;
                    let is_right = texts::is_right(&value, &text.answer);
                    counts.right += usize::from(is_right);
                    counts.wrong += usize::from(!is_right);
                    counts.cut_short += usize::from(
                        text.is_past_bound && texts::is_cut_short(&value, &text.answer),
                    );
                    counts.requests += answer.attempts.len();
                }
                Err(error) if matches!(error.cause, Cause::Client(_)) => bail!(error),
                Err(error) => {
                    (counts.errors, counts.requests) =
                        (counts.errors + 1, counts.requests + error.attempts.len())
                }
            }
        }
    }

    println!(
        "\n| The answer is | Asked with | Right | Error | Wrong `Ok` | Of those, cut short | Requests |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (group, name) in ["Within the bounds", "Past a bound"]
        .into_iter()
        .enumerate()
    {
        for ((way, _), row) in WAYS.iter().zip(&table) {
            let Counts {
                right,
                errors,
                wrong,
                cut_short,
                requests,
            } = row[group];
            println!(
                "| {name} | {way} | {right} | {errors} | {wrong} | {cut_short} | {requests} |"
            );
        }
    }
    ensure!(
        table[0][1].cut_short == 0,
        "`ask` gave a value that stops short of the answer"
    );
    Ok(())
}
