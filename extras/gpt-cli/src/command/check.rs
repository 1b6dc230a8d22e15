use std::path::PathBuf;

use anyhow::{Result, anyhow};
use serde_json::json;

use super::Status;
use crate::{
    body::Checker,
    form::{self, Document},
    source::Source,
    terminal,
};

/// Check a body against a form, as an address would, and list its errors (under a foreign schema, the first)
#[derive(clap::Args)]
#[command(after_help = "\
Exits 1 if the body is rejected, and 2 if the form has a keyword or format that cannot be checked.
The body must be strict JSON: UTF-8, with no byte-order mark and no repeated name.

Examples:
  gptform check form.json body.json
  echo '{\"text\":\"hi\"}' | gptform check http://127.0.0.1:8080/ -")]
pub struct Args {
    /// A file, `-`, or an address's URL
    form: PathBuf,
    /// A file, or `-`
    body: PathBuf,
    /// List unknown keywords and formats and check the rest, instead of refusing
    #[arg(long)]
    ignore_unknown: bool,
}

impl Args {
    pub async fn run(self, json: bool) -> Result<Status> {
        form::ensure_one_stdin(&self.form, &self.body)?;
        let document = Document::open(&self.form).await?;
        let checker = Checker::new(document.extractor(), || {
            if self.ignore_unknown {
                return document.known_form();
            }
            let form = document.form()?;
            let help =
                |error| anyhow!("{error}\nhelp: --ignore-unknown leaves out what is unknown");
            document
                .ensure_checkable(&form)
                .map(|()| form)
                .map_err(help)
        })?;
        let source = Source::read(&self.body)?;
        let verdict = checker.verdict(&source.bytes);
        match (verdict.faults.first(), json) {
            (None, true) => terminal::print(json!({"accepted": true, "faults": []})),
            (None, false) => terminal::print(format_args!("accepted: {}", source.name)),
            (Some(first), true) => terminal::print(json!({
                "accepted": false,
                "pointer": first.pointer,
                "reason": first.message,
                "faults": verdict.json(),
            })),
            (Some(_), false) => terminal::print(verdict.shown_in(&source)),
        }?;
        Ok(Status::fine_if(verdict.faults.is_empty()))
    }
}
