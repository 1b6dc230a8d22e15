//! `gptform`: see what a form allows, where it will break, and what a change does to it.

mod body;
mod command;
mod form;
mod http;
mod model;
mod source;
mod terminal;

use std::process::ExitCode;

use clap::Parser;

use command::{Command, Status};

const AFTER_HELP: &str = "\
A FORM is a file, `-` for standard input, or the URL of a served form. A file is JSON, .jsonc or .yaml,
and holds a JSON Schema, tools, a request, an OpenAPI document, a saved reply of such a URL, or an insta snapshot.
FORM#name picks a tool or a component, and FORM#/a/pointer any other part.

Exit status: 0 for fine, 1 for a finding, 2 for trouble.

Examples:
  gptform review form.json --for ollama
  gptform diff http://127.0.0.1:8080/ form.json
  gptform sample form.json | gptform check form.json -";

/// See what a form allows, where it will break, and what a change does to it.
#[derive(Parser)]
#[command(name = "gptform", version, after_help = AFTER_HELP, after_long_help = format!("{AFTER_HELP}\n\n{}", include_str!("json.txt")))]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print the result as JSON, for programs
    #[arg(long, global = true)]
    json: bool,
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let outcome = runtime
        .map_err(Into::into)
        .and_then(|it| it.block_on(cli.command.run(cli.json)));
    match outcome {
        Ok(Status::Fine) => ExitCode::SUCCESS,
        Ok(Status::Finding) => ExitCode::from(1),
        Err(trouble) => {
            terminal::note(format_args!("error: {trouble:#}"));
            ExitCode::from(2)
        }
    }
}
