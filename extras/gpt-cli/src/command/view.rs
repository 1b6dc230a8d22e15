use std::path::PathBuf;

use anyhow::Result;

use gpt_review::{Consumer, PublishedForm, Verdict};

use super::Status;
use crate::{form::Document, terminal};

/// Print a looser copy of a form, with the bounds that a provider refuses put into descriptions
#[derive(clap::Args)]
#[command(after_help = "\
A view accepts all that the form does. Give it to the model, and keep checking against the form.
Exits 1 if the consumer would fail the view too, as when the root is not an object.

With --reshape, what no looser schema mends is reshaped: absent fields, maps, tuples and the root.
Bounds go into descriptions, so that a value past one is refused and not cut short.
`gptform repair --for NAME` reads the answer back. Only a size limit then makes it exit 1.

Examples:
  gptform view form.json --for anthropic > tool-schema.json
  gptform view form.json --for openai --reshape")]
pub struct Args {
    /// A file, `-`, or an address's URL
    form: PathBuf,
    /// The provider that is to get the view
    #[arg(long = "for", value_name = "NAME", value_parser = super::consumer(), ignore_case = true)]
    consumer: Consumer,
    /// Also change the shape of the body, where the provider needs that
    #[arg(long)]
    reshape: bool,
    /// With --reshape, keep the bounds that the provider takes, so that it ends a value at its bound
    #[arg(long, requires = "reshape")]
    cut_to_fit: bool,
}

impl Args {
    pub async fn run(self, json: bool) -> Result<Status> {
        let document = Document::open(&self.form).await?;
        let view = if self.reshape {
            let extractor = document.tightened()?;
            let extractor = if self.cut_to_fit {
                extractor.cut_to_fit()
            } else {
                extractor
            };
            extractor.consumer(self.consumer).schema().parse()?
        } else {
            document.form()?.view(self.consumer)
        };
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
