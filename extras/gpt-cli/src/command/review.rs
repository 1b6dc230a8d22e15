use std::path::PathBuf;

use anyhow::Result;
use gpt_review::{Consumer, Review};
use serde_json::{Value, json};

use super::Status;
use crate::{form, terminal};

/// Outline a form, measure it, and say what each provider will do with it
#[derive(clap::Args)]
#[command(after_help = "\
Exits 1 if a consumer named with --for fails. Each finding says how it is known: run (tried with
the real program), doc (the vendor's documentation), src (its source) or rep (a user's report).
What a consumer is not known to take is a warning, marked unknown. For a list of tools or
components, it gives a line each and each finding once; FILE#name gives the whole review of one.

Examples:
  gptform review form.json
  gptform review tools.json --for claude
  gptform review http://127.0.0.1:8080/ --for ollama --for openai")]
pub struct Args {
    /// A file, `-`, or an address's URL
    form: PathBuf,
    /// Judge the form for this provider; may be repeated
    #[arg(long = "for", value_name = "NAME", value_parser = super::consumer(), value_delimiter = ',', ignore_case = true)]
    consumers: Vec<Consumer>,
}

impl Args {
    pub async fn run(self, json: bool) -> Result<Status> {
        let mut file = form::File::open(&self.form).await?;
        let mut shown = Consumer::ALL.to_vec();
        shown.retain(|it| self.consumers.is_empty() || self.consumers.contains(it));
        let review = match file.parts()?.as_slice() {
            [only] => file.form(only)?.review(),
            parts => {
                return super::review_all::run(&mut file, parts, &self.consumers, &shown, json);
            }
        };
        let suits = self.consumers.iter().all(|&it| review.suits(it));
        match json {
            true => terminal::print(to_json(&review, &shown))?,
            false => terminal::print(review.only(shown))?,
        }
        Ok(Status::fine_if(suits))
    }
}

pub fn to_json(review: &Review, consumers: &[Consumer]) -> Value {
    let size = |bytes: u128| u64::try_from(bytes).map_or(json!(bytes as f64), Value::from);
    let exposures = review.exposures.iter();
    let exposures = exposures.map(|it| json!({"path": it.path.to_string(), "what": it.what}));
    let consumers = consumers.iter().map(|&consumer| {
        let findings = review.findings_for(consumer).map(|it| {
            json!({
                "verdict": it.verdict.to_string(),
                "path": it.path.to_string(),
                "effect": it.effect,
                "unknown": it.unknown,
                "fix": it.fix,
                "evidence": it.evidence.to_string(),
            })
        });
        json!({
            "name": consumer.name(),
            "verdict": review.verdict(consumer).to_string(),
            "findings": Value::from_iter(findings),
        })
    });
    json!({
        "outline": review.outline,
        "form_bytes": review.form_bytes,
        "depth": review.depth,
        "largest_body": review.largest_body.map(|it| json!({"plain": size(it.plain), "escaped": size(it.escaped)})),
        "exposures": Value::from_iter(exposures),
        "consumers": Value::from_iter(consumers),
        "rules_date": Review::RULES_DATE,
    })
}
