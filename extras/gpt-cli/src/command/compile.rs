//! `gptform compile`: from a JSON Schema to Rust.

use std::path::PathBuf;

use anyhow::{Result, bail};
use gpt_compiler::{Build, BuildErrorKind, Note, NoteKind, Schema, Tighten};
use gpt_schema::load::Document;
use serde_json::{Value, json};

use super::Status;
use crate::form::{File, Unreadable};
use crate::terminal;

/// Compile a JSON Schema into Rust types with their validator
///
/// The Rust goes to standard output, and the report to standard error.
#[derive(clap::Args)]
pub struct Args {
    /// A schema, a list of tools or an OpenAPI document: a file, `-` or an address's URL, and perhaps #NAME
    file: PathBuf,
    /// The name of the root type. Without it, each tool or component becomes a type of its own name
    #[arg(long, value_name = "TYPE")]
    name: Option<String>,
    /// Bound and close the schema where it is not, and report each narrowing
    #[arg(long)]
    tighten: bool,
    /// The length of strings that have no bound [default: 1000]
    #[arg(long, value_name = "N", requires = "tighten")]
    max_len: Option<u32>,
    /// The size of arrays and maps that have no bound [default: 100]
    #[arg(long, value_name = "N", requires = "tighten")]
    max_items: Option<u32>,
    /// How often recursive schemas and free-form values nest [default: 4]
    #[arg(long, value_name = "N", requires = "tighten", value_parser = clap::value_parser!(u32).range(1..=1024))]
    depth: Option<u32>,
    /// List unknown keywords and formats and go on, instead of refusing
    #[arg(long)]
    ignore_unknown: bool,
    /// Add a derive to every type, such as serde::Serialize
    #[arg(long, value_name = "PATH")]
    derive: Vec<String>,
}

impl Args {
    pub async fn run(self, json: bool) -> Result<Status> {
        let document = match File::open(&self.file).await {
            Ok(file) => file.document,
            Err(error) => return refuse(&[], &error.downcast::<Unreadable>()?, json),
        };
        if self.name.is_none() && document.part().is_ok_and(|it| it.pointer.is_empty()) {
            bail!("this is one schema, so its type needs a name; add --name TYPE");
        }
        let build = self.derive.iter().fold(Build::new(), Build::derive);
        let generated = match build.schema(self.schema(document)).generate() {
            Ok(generated) => generated,
            Err(error) if error.kind() == BuildErrorKind::Input => {
                return refuse(error.notes(), &error, json);
            }
            Err(error) => bail!(error),
        };
        if json {
            terminal::print(
                json!({"code": generated.code(), "report": entries(generated.report())}),
            )?;
        } else {
            generated.report().iter().for_each(terminal::note);
            terminal::pass(generated.code().as_bytes())?;
        }
        Ok(Status::Fine)
    }

    fn schema(&self, document: Document) -> Schema {
        let schema =
            Schema::loaded(self.name.clone(), document).ignore_unknown(self.ignore_unknown);
        let limits = self
            .max_len
            .into_iter()
            .fold(Tighten::default(), Tighten::max_len);
        let limits = self.max_items.into_iter().fold(limits, Tighten::max_items);
        let limits = self.depth.into_iter().fold(limits, Tighten::depth);
        if self.tighten {
            schema.tighten(limits)
        } else {
            schema
        }
    }
}

/// Reports a refusal by its places, or by `error` if it has none.
fn refuse(notes: &[Note], error: &dyn std::error::Error, json: bool) -> Result<Status> {
    if json {
        let whole = json!([{"pointer": "", "message": error.to_string()}]);
        terminal::print(json!({"errors": if notes.is_empty() { whole } else { entries(notes) }}))?;
        return Ok(Status::Finding);
    }
    if notes.is_empty() {
        terminal::note(format_args!("error: {error}"));
    }
    for note in notes {
        terminal::note(format_args!("error: {note}"));
        note.place()
            .into_iter()
            .for_each(|it| terminal::note(format_args!(" --> {it}")));
    }
    for (kind, help) in [
        (
            NoteKind::NeedsTightening,
            "help: --tighten bounds and closes a schema",
        ),
        (
            NoteKind::Unknown,
            "help: --ignore-unknown leaves out what is unknown",
        ),
    ] {
        if notes.iter().any(|note| note.kind() == kind) {
            terminal::note(help);
        }
    }
    Ok(Status::Finding)
}

fn entries(notes: &[Note]) -> Value {
    let entry = |note: &Note| json!({"pointer": note.pointer(), "message": note.message()});
    notes.iter().map(entry).collect()
}
