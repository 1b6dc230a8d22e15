use std::path::PathBuf;

use anyhow::Result;
use gpt_extract::{Change, Consumer, Repaired};
use serde_json::json;

use super::Status;
use crate::{
    body::Verdict,
    form::{self, Document},
    source::Source,
    terminal,
};

/// Repair a model's reply into strict JSON that the form admits, with no guess
#[derive(clap::Args)]
#[command(after_help = "\
Prints the JSON, and lists each change on standard error. A valid body comes back unchanged.
A schema that is no form is tightened first. Exits 1 if the reply cannot be repaired.

Example:
  echo \"Sure! {'text': 'hi',}\" | gptform repair form.json -")]
pub struct Args {
    /// A file, `-`, or an address's URL
    form: PathBuf,
    /// A file, or `-`
    text: PathBuf,
    /// Drop fields that the form does not have
    #[arg(long)]
    drop_unknown: bool,
    /// Read a reply to what `view --for NAME --reshape` prints, and give it the form's own shape
    #[arg(long = "for", value_name = "NAME", value_parser = super::consumer(), ignore_case = true)]
    consumer: Option<Consumer>,
}

impl Args {
    pub async fn run(self, json: bool) -> Result<Status> {
        form::ensure_one_stdin(&self.form, &self.text)?;
        let mut extractor = Document::open(&self.form).await?.tightened()?;
        if self.drop_unknown {
            extractor = extractor.drop_unknown();
        }
        if let Some(consumer) = self.consumer {
            extractor = extractor.consumer(consumer);
        }
        let source = Source::read(&self.text)?;
        let repaired = extractor.repair(&source.bytes).map_err(Verdict::from);
        match (&repaired, json) {
            (Ok(Repaired { json, changes, .. }), true) => {
                let told =
                    |it: &Change| json!({"pointer": it.pointer(), "change": it.kind().to_string()});
                let changes = Vec::from_iter(changes.iter().map(told));
                terminal::print(json!({"repaired": true, "body": json, "changes": changes}))?;
            }
            (Ok(Repaired { json, changes, .. }), false) => {
                changes.iter().for_each(terminal::note);
                let end = if json.as_bytes() == source.bytes {
                    ""
                } else {
                    "\n"
                };
                terminal::pass(format!("{json}{end}").as_bytes())?;
            }
            (Err(verdict), true) => {
                terminal::print(json!({"repaired": false, "faults": verdict.json()}))?
            }
            (Err(verdict), false) => terminal::note(verdict.shown_in(&source)),
        }
        Ok(Status::fine_if(repaired.is_ok()))
    }
}
