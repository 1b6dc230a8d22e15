use std::path::PathBuf;

use anyhow::Result;
use gpt_review::{Change, Diff, Relation};
use serde_json::{Value, json};

use super::Status;
use crate::{form, terminal};

/// Show how the bodies that two forms accept differ, each change with a body that proves it
#[derive(clap::Args)]
#[command(after_help = "\
Exits 1 unless NEW is shown to be the same or narrower. Long witnesses are whole only with --json.

Examples:
  gptform diff old.json new.json
  git show main:form.json | gptform diff - form.json
  gptform diff form.snap form.snap.new --json")]
pub struct Args {
    /// The form before: a file, `-`, or an address's URL
    old: PathBuf,
    /// The form after
    new: PathBuf,
}

impl Args {
    pub async fn run(self, json: bool) -> Result<Status> {
        form::ensure_one_stdin(&self.old, &self.new)?;
        let diff = form::open(&self.old)
            .await?
            .diff(&form::open(&self.new).await?);
        match json {
            true => terminal::print(to_json(&diff))?,
            false => terminal::print(&diff)?,
        }
        Ok(Status::fine_if(matches!(
            diff.relation(),
            Relation::Same | Relation::Narrower
        )))
    }
}

fn to_json(diff: &Diff) -> Value {
    let change = |it: &Change| json!({"path": it.path.to_string(), "change": it.change, "witness": it.witness});
    let undecided = diff.undecided.iter().map(
        |it| json!({"path": it.path.to_string(), "change": it.change, "may_widen": it.may_widen}),
    );
    json!({
        "wider": Value::from_iter(diff.wider.iter().map(change)),
        "narrower": Value::from_iter(diff.narrower.iter().map(change)),
        "undecided": Value::from_iter(undecided),
        "abridged": diff.is_abridged,
    })
}
