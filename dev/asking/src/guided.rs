//! The guide beside llama.cpp's own grammar, with the same model, prompt and form.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use futures_util::TryStreamExt;
use gpt_extract::Extractor;
use gpt_extract::ask::{Local, Model, Part, Reply, Request};

use crate::documents::{Counts, prompt};
use crate::invoices::{self, Document, Invoice};
use crate::llama_server::LlamaServer;

const MAX_TOKENS: usize = 160;

#[derive(Default)]
struct Row {
    valid: usize,
    counts: Counts,
    time: Duration,
}

impl Row {
    async fn add(
        &mut self,
        invoices: &Extractor<Invoice>,
        model: impl Model,
        document: &Document,
    ) -> Result<()> {
        let start = Instant::now();
        let outcome = invoices
            .ask(model, prompt(&document.words).tries(1).repair(false))
            .await;
        self.time += start.elapsed();
        let attempts = outcome
            .as_ref()
            .map_or_else(|it| &it.attempts, |it| &it.attempts);
        for attempt in attempts {
            eprintln!("{:?} {}", attempt.text, attempt.faults);
            self.valid += usize::from(invoices.decode(&attempt.text).is_ok());
        }
        self.counts.add(outcome, &document.answer)
    }

    fn print(&self, name: &str, steps: u64) {
        let Counts {
            right,
            errors,
            wrong,
            input,
            output,
        } = self.counts;
        let (valid, seconds) = (self.valid, self.time.as_secs_f64());
        println!(
            "| {name} | {valid} | {right} | {errors} | {wrong} | {input} | {output} | {steps} | {seconds:.1} |"
        );
    }
}

pub async fn table(gguf: &str, server: &str) -> Result<()> {
    let local = Local::load(gguf).await?.threads(1).max_tokens(MAX_TOKENS);
    let server = LlamaServer::start(server, gguf, MAX_TOKENS).await?;
    let steps = Arc::new(AtomicU64::new(0));
    // `Local` sends one text for each step, and each of these prompts is read in a single step.
    let counted = async |request: Request| {
        let (reply, steps) = ((&local).reply(request).await?, Arc::clone(&steps));
        let count =
            move |part: &Part| _ = steps.fetch_add(matches!(part, Part::Text(_)).into(), Relaxed);
        Ok(Reply::stream(reply.inspect_ok(count)))
    };

    let invoices = Extractor::<Invoice>::new();
    // With this, the schema that is sent is the plain form.
    let plain = invoices.clone().cut_to_fit();
    let (mut guide, mut grammar) = (Row::default(), Row::default());
    // They take turns, so that other work on the machine slows both alike.
    for document in invoices::all(false)
        .iter()
        .filter(|it| !it.answer.is_null())
    {
        eprintln!("\n{}", document.answer);
        guide.add(&invoices, counted, document).await?;
        grammar.add(&plain, &server, document).await?;
    }
    println!(
        "| Held by | Valid texts | Right | Error | Wrong `Ok` | Tokens in | Tokens out | Model steps | Seconds |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- | --- | --- |");
    guide.print("The guide", steps.load(Relaxed));
    // The server takes a step for each token, and counts the end token as one.
    grammar.print("llama.cpp's grammar", grammar.counts.output);
    ensure!(
        guide.counts.input == grammar.counts.input,
        "the two did not read the same prompts"
    );
    Ok(())
}
