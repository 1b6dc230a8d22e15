//! Serves the archive.

use std::io::Write;

use anyhow::{Context, ensure};
use archive::Secret;
use clap::Parser;
use gpt_challenge::server::{Issuer, Keyring, RedisStore, Store};
use gpt_runtime::http::Server;

/// An archive that asks its visitors questions before it serves them.
///
/// Its keys come from ARCHIVE_SECRET (at least 16 characters), or else are random. Give replicas
/// the same one.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Where to listen
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8080")]
    listen: String,
    /// The origin that clients use [default: http://HOST:PORT]
    #[arg(long, value_name = "URL")]
    origin: Option<String>,
    /// Keep challenges on this Redis or Valkey server, not in memory
    #[arg(long, value_name = "URL")]
    redis: Option<String>,
    /// Submissions a second for each client, or 0 for no limit
    #[arg(long, value_name = "N", default_value_t = 100)]
    rate_limit: u32,
    /// Issue signed (ip2) proofs, not handles (ip1)
    #[arg(long)]
    signed_proofs: bool,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let Options {
        listen,
        origin,
        redis,
        rate_limit,
        signed_proofs,
    } = Options::parse();
    tracing_subscriber::fmt()
        .with_max_level(tracing::Level::WARN)
        .with_writer(std::io::stderr)
        // It would panic on saying that it cannot write, as on a full disk.
        .log_internal_errors(false)
        .init();
    let secret = secret()?;

    let server = Server::bind(&listen).await;
    let server = server.with_context(|| format!("cannot listen on {listen}"))?;
    // The host as it was given, since `localhost` and `127.0.0.1` are different origins.
    let (host, _) = listen.rsplit_once(':').unwrap_or_default();
    let here = format!("http://{host}:{}", server.local_addr().port());
    let mut issuer = Issuer::builder(origin.unwrap_or(here.clone()))
        .status_430(true)
        .submission_rate(rate_limit);
    if signed_proofs {
        issuer = issuer.signed_proofs(Keyring::new(&secret.key("proofs")));
    }
    if let Some(url) = redis {
        let store = RedisStore::new(&url)?;
        if let Err(error) = store.challenge("probe").await {
            tracing::warn!(%error, "Redis is down; guarded routes answer 503 until it is up");
        }
        issuer = issuer.store(store);
    }
    let issuer = issuer
        .build()
        .context("say with --origin how clients reach this server")?;
    let app = archive::router(&issuer, &secret)?;

    let (origin, passcode) = (issuer.origin(), secret.passcode());
    let greeting = format!(
        "The archive is at {here}/\nThe desk's passcode is {passcode}\nTry:  curl -i {origin}/records\n"
    );
    let _ = std::io::stdout().write_all(greeting.as_bytes());
    Ok(server.serve(app).await?)
}

fn secret() -> anyhow::Result<Secret> {
    let Some(material) = std::env::var_os("ARCHIVE_SECRET") else {
        let mut random = [0; 32];
        getrandom::fill(&mut random)?;
        return Ok(Secret::new(&random));
    };
    ensure!(
        material.len() >= 16,
        "ARCHIVE_SECRET needs at least 16 characters"
    );
    Ok(Secret::new(material.as_encoded_bytes()))
}
