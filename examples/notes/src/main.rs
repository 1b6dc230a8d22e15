//! Serves the notebook over HTTP or stdio.

use std::{error::Error, process::ExitCode};

use clap::{Parser, builder::NonEmptyStringValueParser};
use gpt_runtime::http::Server;
use gpt_tools::{Approval, BearerTokens, Caller};

/// A notebook in memory, served over MCP, as OpenAPI operations and as GPT addresses.
#[derive(Parser)]
struct Options {
    /// Where to listen.
    #[arg(long, default_value = "127.0.0.1:8080", value_name = "HOST:PORT")]
    listen: String,
    /// A bearer token with every scope.
    #[arg(long, required_unless_present = "stdio", value_parser = NonEmptyStringValueParser::new())]
    token: Option<String>,
    /// The URL at which clients reach the service, if that is not where it listens.
    #[arg(long)]
    url: Option<String>,
    /// Serve MCP on standard input and output, with every scope, and do not listen.
    #[arg(long, conflicts_with_all = ["listen", "url"])]
    stdio: bool,
    /// Approve every call of this tool. Without it, erase_note is denied.
    #[arg(long, value_name = "TOOL")]
    approve: Vec<String>,
}

#[tokio::main]
async fn main() -> ExitCode {
    match serve(Options::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn serve(options: Options) -> Result<(), Box<dyn Error>> {
    let toolbox = notes::toolbox(options.approve.clone())?;
    for name in &options.approve {
        if toolbox
            .definition(name)
            .is_none_or(|tool| tool.approval() != Approval::Required)
        {
            return Err(format!("--approve {name}: no such tool needs approval").into());
        }
    }
    let owner = Caller::new("owner").with_every_scope();
    let Some(token) = options.token.filter(|_| !options.stdio) else {
        return Ok(toolbox.serve_stdio(owner).await?);
    };

    let server = Server::bind(&options.listen).await;
    let server = server.map_err(|error| format!("cannot listen on {}: {error}", options.listen))?;
    let local = format!("http://{}", server.local_addr());
    let url = options.url.as_ref().unwrap_or(&local);
    let app = notes::app(&toolbox.http(url, BearerTokens::new().token(token, owner))?)?;
    println!("listening on {local}");
    Ok(server.serve(app).await?)
}
