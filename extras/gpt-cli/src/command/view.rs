use std::path::PathBuf;

use anyhow::Result;
use gpt_review::{Consumer, PublishedForm, Verdict};

use super::Status;
use crate::{form, terminal};

/// Print a looser copy of a form, with the bounds that a consumer refuses put into descriptions
#[derive(clap::Args)]
#[command(after_help = "\
A view accepts all that the form does. Give it to the model, and keep checking against the form.
Exits 1 if the consumer would fail the view too, as when the root is not an object.

Example:
  gptform view form.json --for anthropic > tool-schema.json")]
pub struct Args {
    /// A file, `-`, or an address's URL
    form: PathBuf,
    /// The consumer that is to get the view
    #[arg(long = "for", value_name = "NAME", value_parser = super::consumer(), ignore_case = true)]
    consumer: Consumer,
}

impl Args {
    pub async fn run(self, json: bool) -> Result<Status> {
        let view = form::open(&self.form).await?.view(self.consumer);
        terminal::print(if json {
            format!("{view}")
        } else {
            format!("{view:#}")
        })?;
        Ok(Status::fine_if(warn_of_failures(
            &view.try_into()?,
            self.consumer,
        )))
    }
}

/// Says why `consumer` will fail `view`, and tells whether there was nothing to say.
pub fn warn_of_failures(view: &PublishedForm, consumer: Consumer) -> bool {
    let review = view.review();
    for finding in review
        .findings_for(consumer)
        .filter(|it| it.verdict == Verdict::Fails)
    {
        let (path, effect, fix) = (&finding.path, finding.effect, finding.fix);
        terminal::note(format_args!("warning: {path}: {consumer} {effect}; {fix}"));
    }
    review.suits(consumer)
}
