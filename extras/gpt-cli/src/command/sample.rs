use std::path::PathBuf;

use anyhow::Result;

use super::Status;
use crate::{form, terminal};

/// Print bodies that a form accepts, one to a line
#[derive(clap::Args)]
#[command(after_help = "\
Exits 1 if no body can be found.

Examples:
  gptform sample form.json
  gptform sample form.json --count 100 --seed 7 > bodies.jsonl")]
pub struct Args {
    /// A file, `-`, or an address's URL
    form: PathBuf,
    /// How many bodies to print
    #[arg(short = 'n', long, default_value_t = 1, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    count: u32,
    /// The same seed gives the same bodies
    #[arg(long, default_value_t = 0, value_name = "N")]
    seed: u64,
}

impl Args {
    pub async fn run(self) -> Result<Status> {
        let form = form::open(&self.form).await?;
        let mut samples = form.samples(self.seed);
        for _ in 0..self.count {
            let Some(body) = samples.next() else {
                terminal::note("error: found no body that the form accepts");
                return Ok(Status::Finding);
            };
            terminal::print(body)?;
        }
        Ok(Status::Fine)
    }
}
