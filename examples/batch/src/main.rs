//! Has a model read a folder of invoices, several at once, and writes a line of JSON for each as it is done.

use std::fs;
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use futures_util::{StreamExt, stream};
use gpt_extract::Extractor;
use gpt_extract::ask::{Ask, AskError, Attachment, Attempt, FailureKind, Genai, Role};
use gpt_runtime::Form;
use indicatif::ProgressBar;
use serde::Serialize;

#[derive(Form, Serialize)]
#[form(root)]
struct Invoice {
    /// Who sent it.
    #[form(len = 1..=100)]
    seller: String,
    /// The amount that is due.
    #[form(range = 0.0..=1e9)]
    total: f64,
}

/// Reads each invoice in a folder, and prints JSON Lines. Exits 1 if any has an error.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// A folder of text files, images and PDFs
    folder: PathBuf,
    /// A model that Ollama has, such as llama3.2; or gpt-…, claude-… or gemini-…, with its key in the environment
    #[arg(long, value_name = "NAME")]
    model: String,
    /// Where the model is served, if not in the usual place
    #[arg(long, value_name = "URL")]
    endpoint: Option<String>,
    /// How many documents are read at once
    #[arg(long, value_name = "N", default_value = "8")]
    jobs: NonZeroUsize,
}

#[derive(Serialize)]
struct Line {
    file: String,
    #[serde(flatten)]
    outcome: Outcome,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Outcome {
    Value(Invoice),
    Error(String),
}

#[derive(Default)]
struct Totals {
    values: usize,
    errors: usize,
    input: u64,
    output: u64,
    /// Replies whose tokens are not known.
    uncounted: usize,
}

impl Totals {
    fn count(&mut self, attempts: &[Attempt]) {
        for Attempt { usage, .. } in attempts {
            self.input += usage.input.unwrap_or(0);
            self.output += usage.output.unwrap_or(0);
            self.uncounted += usize::from(usage.input.and(usage.output).is_none());
        }
    }
}

#[tokio::main]
async fn main() -> Result<ExitCode> {
    let options = Options::parse();
    let files = documents(&options.folder)
        .with_context(|| format!("cannot read the folder {}", options.folder.display()))?;
    let model = options
        .endpoint
        .iter()
        .fold(Genai::new(options.model)?, |model, url| model.endpoint(url));
    let (invoices, bar, mut totals) = (
        Extractor::<Invoice>::new(),
        ProgressBar::new(files.len() as u64),
        Totals::default(),
    );

    let read = async |file: PathBuf| {
        let answer = async { anyhow::Ok(invoices.ask(&model, prompt(&file)?).await?) }.await;
        (file, answer)
    };
    let mut answers = stream::iter(files)
        .map(read)
        .buffer_unordered(options.jobs.get());
    while let Some((file, answer)) = answers.next().await {
        let outcome = match answer {
            Ok(answer) => {
                totals.count(&answer.attempts);
                totals.values += 1;
                Outcome::Value(answer.value)
            }
            Err(error) => {
                let asked = error.downcast_ref::<AskError>();
                // Every other document would fail in the same way.
                let kind = asked.and_then(AskError::failure).map(|it| it.kind);
                ensure!(
                    !matches!(
                        kind,
                        Some(FailureKind::Authentication | FailureKind::NoSuchModel)
                    ),
                    error
                );
                totals.count(asked.map_or(&[], |it| &it.attempts));
                totals.errors += 1;
                Outcome::Error(error.to_string())
            }
        };
        let file = file
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let line = serde_json::to_string(&Line { file, outcome })?;
        bar.suspend(|| writeln!(io::stdout(), "{line}"))?;
        bar.inc(1);
    }
    bar.finish_and_clear();

    let Totals {
        values,
        errors,
        input,
        output,
        uncounted,
    } = totals;
    eprintln!(
        "{values} values, {errors} errors; {input} tokens in and {output} out, and {uncounted} replies with no count"
    );
    Ok(ExitCode::from(u8::from(errors > 0)))
}

/// The folder's files, but for hidden ones.
fn documents(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    files.retain(|it| {
        !it.is_dir()
            && !it
                .file_name()
                .is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
    });
    files.sort();
    Ok(files)
}

fn prompt(file: &Path) -> Result<Ask<'static>> {
    let bytes = fs::read(file)?;
    let ask = match Attachment::new(&bytes[..]) {
        Ok(attachment) => Ask::new("").attach(attachment),
        Err(_) => {
            let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
            ensure!(
                !is_malformed && !text.contains('\0'),
                "this is no image or PDF, and no text in UTF-8"
            );
            Ask::new(text)
        }
    };
    Ok(ask.message(Role::System, "Read the invoice."))
}
