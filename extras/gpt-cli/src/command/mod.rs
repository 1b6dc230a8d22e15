//! The commands, one to a file.

mod act;
mod check;
mod compile;
mod completions;
mod diff;
mod extract;
mod probe;
mod repair;
mod review;
mod review_all;
mod sample;
mod view;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use gpt_review::Consumer;

/// How a command ended, if not in trouble.
pub enum Status {
    Fine,
    Finding,
}

impl Status {
    fn fine_if(is_fine: bool) -> Self {
        if is_fine { Self::Fine } else { Self::Finding }
    }
}

#[derive(clap::Subcommand)]
pub enum Command {
    Compile(compile::Args),
    Review(review::Args),
    Diff(diff::Args),
    View(view::Args),
    Sample(sample::Args),
    Check(check::Args),
    Repair(repair::Args),
    Extract(Box<extract::Args>),
    Act(Box<act::Args>),
    Probe(probe::Args),
    Completions(completions::Args),
}

impl Command {
    pub async fn run(self, json: bool) -> Result<Status> {
        match self {
            Self::Compile(args) => args.run(json).await,
            Self::Review(args) => args.run(json).await,
            Self::Diff(args) => args.run(json).await,
            Self::View(args) => args.run(json).await,
            Self::Sample(args) => args.run().await,
            Self::Check(args) => args.run(json).await,
            Self::Repair(args) => args.run(json).await,
            Self::Extract(args) => args.run().await,
            Self::Act(args) => args.run(json).await,
            Self::Probe(args) => args.run(json).await,
            Self::Completions(args) => args.run(),
        }
    }
}

/// Reads a consumer's name, and lets help and completions list them.
fn consumer() -> impl TypedValueParser<Value = Consumer> {
    PossibleValuesParser::new(Consumer::ALL.iter().map(|it| it.name())).try_map(|name| name.parse())
}
