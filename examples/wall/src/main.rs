//! Serves the wall.

use std::io::Write;
use std::num::NonZeroU32;
use std::path::PathBuf;

use anyhow::Context;
use axum::Router;
use clap::Parser;
use gpt_runtime::http::Server;
use tracing::Level;

/// A public wall of formatted notes.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Where to listen
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The SQLite file that keeps the notes
    #[arg(long, value_name = "FILE", default_value = "wall.db")]
    db: PathBuf,
    /// Requests a second for each client, or 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 100)]
    rate_limit: u32,
    /// Say why a body is refused: 422 with the reason, in place of 204, and a line in the log
    #[arg(long)]
    explain: bool,
}

const SAMPLE: &str = r#"{"author":"Ada","content":[{"type":"text","text":"Hello!"}]}"#;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let Options {
        listen,
        db,
        rate_limit,
        explain,
    } = Options::parse();
    tracing_subscriber::fmt()
        .with_max_level(if explain { Level::INFO } else { Level::WARN })
        .with_writer(std::io::stderr)
        // It would panic on saying that it cannot write, as on a full disk.
        .log_internal_errors(false)
        .init();

    let server = Server::bind(&listen).await;
    let server = server.with_context(|| format!("cannot listen on {listen}"))?;
    let address = wall::open(&db).with_context(|| format!("cannot use {}", db.display()))?;
    let mut app = Router::new().route_service("/", address.explain(explain));
    if let Some(per_second) = NonZeroU32::new(rate_limit) {
        app = wall::rate_limit(app, per_second);
    }

    let url = format!("http://{}/", server.local_addr());
    let greeting = format!("The wall is at {url}\nTry:  curl {url} -d '{SAMPLE}'\n");
    let _ = std::io::stdout().write_all(greeting.as_bytes());
    Ok(server.serve(app).await?)
}
