//! What `quotes` and `optional` do for documents that lack a field, or hold nothing.

use anyhow::{Result, bail};
use gpt_extract::Extractor;
use gpt_extract::ask::{Answer, Ask, AskError, Cause, Role};
use serde_json::Value;

use crate::invoices::{Document, GROUPS, Invoice, QUOTED};
use crate::ollama::Ollama;

const WAYS: [&str; 3] = [
    "The plain form as `format`",
    "`ask`",
    "`ask` with `quotes` and `optional`",
];

#[derive(Clone, Copy, Default)]
pub struct Counts {
    pub right: usize,
    pub errors: usize,
    pub wrong: usize,
    pub input: u64,
    pub output: u64,
}

impl Counts {
    pub fn add<T>(&mut self, outcome: Result<Answer<T>, AskError>, answer: &Value) -> Result<()> {
        let usage = outcome.as_ref().map_or_else(AskError::usage, Answer::usage);
        self.input += usage.input.unwrap_or_default();
        self.output += usage.output.unwrap_or_default();
        match outcome {
            Ok(given) if crate::texts::is_right(&given.json.parse()?, answer) => self.right += 1,
            Ok(_) => self.wrong += 1,
            Err(error) if matches!(error.cause, Cause::Client(_)) => bail!(error),
            Err(_) => self.errors += 1,
        }
        Ok(())
    }
}

pub fn prompt(words: &str) -> Ask<'static> {
    Ask::new(words).message(
        Role::System,
        "Extract the invoice from the user's document.",
    )
}

pub async fn table(mut ollama: Ollama, documents: Vec<Document>) -> Result<()> {
    let (invoices, mut table) = (Extractor::<Invoice>::new(), [[Counts::default(); 3]; 3]);
    // One way after the other, so that the server can keep the start of the prompt.
    for (way, _) in WAYS.iter().enumerate() {
        for (
            index,
            Document {
                words,
                answer,
                group,
            },
        ) in documents.iter().enumerate()
        {
            eprint!(
                "\r{} of {}",
                way * documents.len() + index,
                3 * documents.len()
            );
            let (counts, ask) = (&mut table[*group][way], prompt(words));
            match way {
                0 => {
                    let plain = invoices.clone().cut_to_fit();
                    counts.add(
                        plain.ask(&mut ollama, ask.tries(1).repair(false)).await,
                        answer,
                    )
                }
                1 => counts.add(invoices.ask(&mut ollama, ask).await, answer),
                _ => {
                    let quoted = QUOTED
                        .iter()
                        .try_fold(invoices.clone(), |it, path| it.quotes(path, words))?;
                    counts.add(quoted.optional().ask(&mut ollama, ask).await, answer)
                }
            }?;
        }
    }
    println!(
        "\n| The document has | Asked with | Right | Error | Wrong `Ok` | Tokens in | Tokens out |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (group, row) in GROUPS.iter().zip(table) {
        for (
            way,
            Counts {
                right,
                errors,
                wrong,
                input,
                output,
            },
        ) in WAYS.iter().zip(row)
        {
            println!("| {group} | {way} | {right} | {errors} | {wrong} | {input} | {output} |");
        }
    }
    Ok(())
}
