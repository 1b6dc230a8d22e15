use anyhow::Result;
use clap::CommandFactory;

use super::Status;
use crate::{Cli, terminal};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  source <(gptform completions bash)
  gptform completions fish > ~/.config/fish/completions/gptform.fish")]
pub struct Args {
    /// The shell to complete for
    shell: clap_complete::Shell,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "gptform", &mut script);
        terminal::print(String::from_utf8(script)?)?;
        Ok(Status::Fine)
    }
}
