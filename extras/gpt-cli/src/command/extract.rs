//! From documents to a line of JSON for each.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use futures_util::{StreamExt, stream};
use gpt_extract::Extractor;
use gpt_extract::ask::{Answer, Ask, AskError, Attachment, Attempt, FailureKind, Role};
use indicatif::ProgressBar;
use serde_json::json;

use super::Status;
use crate::form::{self, Document};
use crate::model::{self, Runtime, Writer};
use crate::{source::Source, terminal};

/// Have a model read documents, and print the value that each holds
#[derive(clap::Args)]
#[command(mut_arg("with", |it| it.required(true)), after_help = "\
Prints a line of JSON for each file when it is done, with `file`, and `value` or `error`. With --quotes it also
has `quotes`: the bytes at which each of those strings stands. Exits 1 if any file has an error.

Examples:
  gptform extract invoice.json invoices/ --with ollama --model llama3.2 --optional --quotes /number
  gptform extract invoice.json invoice.txt --with llama --model model.gguf
  gptform extract person.json minutes.txt --with openai --model gpt-5-mini --list 50")]
pub struct Args {
    /// Any JSON Schema, of one value
    schema: PathBuf,
    /// Text files, images, PDFs, folders of those, or `-`
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The string at this JSON Pointer must occur in the document; `*` is any item, as in /lines/*/name
    #[arg(long, value_name = "PATH")]
    quotes: Vec<String>,
    /// Let the value be null where a document holds none
    #[arg(long)]
    optional: bool,
    /// Take a list of up to N values from each document
    #[arg(long, value_name = "N", conflicts_with = "optional")]
    list: Option<NonZeroUsize>,
    /// What to tell the model before each document
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "Extract the data from the user's document."
    )]
    prompt: String,
    /// How many documents are read at once
    #[arg(long, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    #[command(flatten)]
    model: model::Args,
    /// Run `codex`, though a document could tell it to read your other files
    #[arg(long)]
    trust_documents_with_my_files: bool,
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

impl Args {
    pub async fn run(self) -> Result<Status> {
        self.model.check()?;
        ensure!(
            self.model.with != Some(Runtime::Codex) || self.trust_documents_with_my_files,
            "`codex` has a tool that cannot be turned off, so a document could have it read your other files; \
             use another runtime, or add --trust-documents-with-my-files"
        );
        (self.files.iter()).try_for_each(|it| form::ensure_one_stdin(&self.schema, it))?;
        let one = Document::open(&self.schema).await?.tightened()?;
        for path in &self.quotes {
            // The schema has every value that it lists, so only the path can be wrong.
            (one.clone().quotes(path, one.schema())).context("--quotes has a wrong path")?;
        }
        let one = self.model.extractor(one);
        match self.list {
            Some(most) => self.read_all(one.list(most.get())).await,
            None if self.optional => self.read_all(one.optional()).await,
            None => self.read_all(one).await,
        }
    }

    async fn read_all<T>(&self, extractor: Extractor<T>) -> Result<Status> {
        let mut files = Vec::new();
        for path in &self.files {
            files.extend(
                documents(path)
                    .with_context(|| format!("cannot read the folder {}", path.display()))?,
            );
        }
        ensure!(!files.is_empty(), "there is no file in that folder");
        let mut writer = self
            .model
            .writer(self.model.with.context("--with is required")?)
            .await?;
        writer.tells_of_waiting = false;

        let (bar, mut totals) = (ProgressBar::new(files.len() as u64), Totals::default());
        bar.tick();
        let read = async |file| (file, self.read(&extractor, &writer, file).await);
        let paths = stream::iter(files.iter().map(PathBuf::as_path));
        let mut answers = paths.map(read).buffer_unordered(self.jobs.get());
        while let Some((file, answer)) = answers.next().await {
            let outcome = match answer {
                Ok(answer) => {
                    totals.count(&answer.attempts);
                    totals.values += 1;
                    self.value(&answer)
                }
                Err(error) => {
                    totals.count(
                        error
                            .downcast_ref::<AskError>()
                            .map_or(&[], |it| &it.attempts),
                    );
                    totals.errors += 1;
                    format!(r#""error":{}"#, json!(self.error(&error)?))
                }
            };
            let file = json!(file.to_string_lossy());
            bar.suspend(|| terminal::print(format_args!(r#"{{"file":{file},{outcome}}}"#)))?;
            bar.inc(1);
        }
        bar.finish_and_clear();
        terminal::note(&totals);
        Ok(Status::fine_if(totals.errors == 0))
    }

    async fn read<T>(
        &self,
        extractor: &Extractor<T>,
        writer: &Writer<'_>,
        file: &Path,
    ) -> Result<Answer<T>> {
        let (bytes, mut extractor) = (Source::read(file)?.bytes, extractor.clone());
        let ask = match Attachment::new(&bytes[..]) {
            Ok(_) if !self.quotes.is_empty() => {
                bail!("--quotes needs text, and this is an image or a PDF")
            }
            Ok(attachment) => Ask::new("").attach(attachment),
            Err(_) => {
                let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
                ensure!(
                    !is_malformed && !text.contains('\0'),
                    "this is no image or PDF, and no text in UTF-8"
                );
                // With its byte-order mark, so that the ranges are the file's own.
                let whole = str::from_utf8(&bytes).unwrap_or(&text);
                for path in &self.quotes {
                    let items = if self.list.is_some() { "/*" } else { "" };
                    extractor = extractor.quotes(&format!("{items}{path}"), whole)?;
                }
                Ask::new(text)
            }
        };
        let ask = self.model.ask(ask.message(Role::System, &self.prompt));
        Ok(extractor.ask(writer, ask).await?)
    }

    /// The fields of a line that has a value. Its numbers keep every digit.
    fn value<T>(&self, answer: &Answer<T>) -> String {
        let value = String::from_iter(answer.json.split(['\n', '\r']).map(str::trim_ascii));
        let quotes = answer.quotes.iter();
        let quotes = quotes
            .map(|it| json!({"pointer": it.pointer, "start": it.range.start, "end": it.range.end}));
        match self.quotes.is_empty() {
            true => format!(r#""value":{value}"#),
            false => format!(
                r#""value":{value},"quotes":{}"#,
                serde_json::Value::from_iter(quotes)
            ),
        }
    }

    /// The words of `error`, unless every other document would fail in the same way.
    fn error(&self, error: &anyhow::Error) -> Result<String> {
        let Some(asked) = error.downcast_ref::<AskError>() else {
            return Ok(format!("{error:#}"));
        };
        let (help, kind) = (self.model.help(asked), asked.failure().map(|it| it.kind));
        let is_lasting = matches!(
            kind,
            Some(FailureKind::Authentication | FailureKind::NoSuchModel)
        ) || matches!(asked.cause, gpt_extract::ask::Cause::Unfit(_));
        ensure!(!is_lasting, "{error:#}{help}");
        Ok(match asked.attempts.last().filter(|_| asked.does_not_fit) {
            Some(last) => format!("the value does not fit the schema: {}", last.faults),
            None => format!("{error:#}{help}"),
        })
    }
}

/// A file, or the files of a folder but for hidden ones.
fn documents(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = fs::read_dir(path)?
        .map(|it| Ok(it?.path()))
        .collect::<std::io::Result<Vec<_>>>()?;
    let is_hidden = |it: &Path| {
        it.file_name()
            .is_some_and(|it| it.as_encoded_bytes().starts_with(b"."))
    };
    files.retain(|it| !is_hidden(it));
    files.sort();
    Ok(files)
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

impl std::fmt::Display for Totals {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self {
            values,
            errors,
            input,
            output,
            uncounted,
        } = self;
        write!(
            f,
            "{values} read, {errors} failed; {input} tokens in and {output} out"
        )?;
        match uncounted {
            0 => Ok(()),
            _ => write!(f, ", and {uncounted} replies with no count"),
        }
    }
}
