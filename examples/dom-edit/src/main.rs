//! Serves the page and its address.

use anyhow::Context;
use clap::Parser;
use gpt_runtime::http::Server;

/// A web page that anyone may edit, within a form.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Where to listen
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8080")]
    listen: String,
    /// Say why a change is refused: 422 with the reason, in place of 204
    #[arg(long)]
    explain: bool,
}

const SAMPLE: &str = r#"{"edits":[{"op":"set_text","target":"title","text":"Hello!"}]}"#;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let Options { listen, explain } = Options::parse();
    let server = Server::bind(&listen).await;
    let server = server.with_context(|| format!("cannot listen on {listen}"))?;
    let url = format!("http://{}/", server.local_addr());
    println!("Open {url}\nThen:  curl {url} -d '{SAMPLE}'");
    Ok(server.serve(dom_edit::address().explain(explain)).await?)
}
