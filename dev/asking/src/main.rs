//! How often a model with no grammar gives a valid value: `asking OLLAMA_URL MODEL REPLIES_FILE TEMPERATURE`.
//!
//! The prompts are synthetic, filled in from templates. A request that was made before gets the same
//! reply again, so the conditions part only where their requests do.

#![expect(dead_code, reason = "values are counted, and not used")]

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Write};

use anyhow::{Context, Result, bail};
use gpt_extract::Extractor;
use gpt_extract::ask::{Ask, Cause, ClientError, Model, Part, Reply, Request};
use gpt_runtime::{Form, Root};
use serde_json::{Value, json};

#[derive(Form)]
#[form(root)]
struct Table {
    #[form(len = 1..=40)]
    name: String,
    #[form(range = 1..=12)]
    guests: u8,
    seating: Seating,
    highchair: bool,
}

#[derive(Form)]
#[form(rename_all = "snake_case")]
enum Seating {
    Inside,
    Terrace,
    Bar,
}

#[derive(Form)]
#[form(root)]
struct Bug {
    #[form(len = 1..=60)]
    title: String,
    severity: Severity,
    #[form(items = ..=3, len = 1..=20)]
    tags: Vec<String>,
    reproducible: bool,
}

#[derive(Form)]
#[form(rename_all = "snake_case")]
enum Severity {
    Minor,
    Major,
    Critical,
}

#[derive(Form)]
#[form(root)]
struct Delivery {
    #[form(len = 1..=40)]
    recipient: String,
    #[form(items = 1..=4)]
    parcels: Vec<Parcel>,
    #[form(len = 1..=80)]
    note: Option<String>,
}

#[derive(Form)]
struct Parcel {
    #[form(len = 1..=30)]
    item: String,
    #[form(range = 1..=20)]
    count: u8,
}

type Setting = for<'a> fn(Ask<'a>) -> Ask<'a>;

const CONDITIONS: [(&str, Setting); 4] = [
    ("As written", |ask| ask.tries(1).repair(false)),
    ("After repair", |ask| ask.tries(1)),
    ("Three tries, told the first fault", |ask| ask.max_faults(1)),
    ("Three tries, told all faults", |ask| ask),
];

struct Ollama {
    url: String,
    model: String,
    temperature: Value,
    known: HashMap<Value, Value>,
    file: File,
}

impl Model for &mut Ollama {
    async fn reply(&mut self, request: Request) -> Result<Reply, ClientError> {
        let messages = request
            .messages
            .iter()
            .map(|it| json!({"role": it.role.name(), "content": it.content}));
        let options = json!({"num_thread": 1, "temperature": self.temperature, "num_predict": 120});
        let request = json!({"model": self.model, "stream": false, "options": options, "messages": Value::from_iter(messages)});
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
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let Ok([_, url, model, path, temperature]) =
        <[String; 5]>::try_from(Vec::from_iter(std::env::args()))
    else {
        bail!("usage: asking OLLAMA_URL MODEL REPLIES_FILE TEMPERATURE");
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
        temperature: temperature.parse()?,
        known,
        file,
    };

    // For each prompt, in each condition: whether a value came, and after how many requests.
    let mut results = Vec::new();
    let mut several_faults = Vec::new();
    for line in include_str!("../prompts.jsonl").lines() {
        let case: Value = line.parse()?;
        let extractor = Extractor::from_form(match case["form"].as_str() {
            Some("table") => Table::SCHEMA,
            Some("bug") => Bug::SCHEMA,
            Some("delivery") => Delivery::SCHEMA,
            other => bail!("no form {other:?}"),
        })?;
        let (mut row, mut first_faults) = (Vec::new(), 0);
        for (_, setting) in CONDITIONS {
            // Shown a schema, a model this small copies it out. The prompts name the members instead.
            let ask = Ask::new(case["prompt"].as_str().context("no prompt")?).show_schema(false);
            let (is_valid, attempts) = match extractor.ask(&mut ollama, setting(ask)).await {
                Ok(answer) => (true, answer.attempts),
                Err(error) if matches!(error.cause, Cause::Client(_)) => bail!(error),
                Err(error) => (false, error.attempts),
            };
            first_faults = attempts[0].faults.len();
            row.push((is_valid, attempts.len()));
        }
        if first_faults > 1 {
            several_faults.push(row.clone());
        }
        results.push(row);
        eprint!("\r{} prompts", results.len());
    }

    for (which, rows) in [
        ("prompts", results),
        ("of them had several faults after repair", several_faults),
    ] {
        println!(
            "\n{} {which}\n\n| Condition | Valid | Share | Requests |\n| --- | --- | --- | --- |",
            rows.len()
        );
        for (index, (name, _)) in CONDITIONS.iter().enumerate() {
            let valid = rows.iter().filter(|row| row[index].0).count();
            let requests: usize = rows.iter().map(|row| row[index].1).sum();
            let share = 100.0 * valid as f64 / rows.len() as f64;
            println!("| {name} | {valid} | {share:.0}% | {requests} |");
        }
    }
    Ok(())
}
