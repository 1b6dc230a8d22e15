//! Tests an address against the protocol's rules.

mod acts;
mod arrival;
mod misses;

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use reqwest::{RequestBuilder, StatusCode, Url, header::RETRY_AFTER};
use serde_json::{Value, json};

use super::Status;
use crate::{
    body,
    http::{self, Peer, Reply},
    source::Source,
    terminal,
};

/// Test a GPT address against the rules of the protocol that show from outside
#[derive(clap::Args)]
#[command(after_help = "\
Sends about thirty requests. The posts are bodies that the address must refuse, so one that breaks
the rules may act on them: probe only an address that you may test. One that is not on this machine
needs --remote.
Exits 1 if a MUST is broken, or with --strict a SHOULD.

Examples:
  gptform probe http://127.0.0.1:8080/
  gptform probe http://127.0.0.1:8080/ --act --body note.json")]
pub struct Args {
    /// The address
    #[arg(value_parser = http::parse_url)]
    url: Url,
    /// Also post one valid act, which will take effect
    #[arg(long)]
    act: bool,
    /// The valid body to start from, instead of a sample of the form
    #[arg(long, value_name = "FILE")]
    body: Option<PathBuf>,
    /// Probe an address that is not on this machine
    #[arg(long)]
    remote: bool,
    /// Count a broken SHOULD as a finding too
    #[arg(long)]
    strict: bool,
}

#[derive(Clone, Copy)]
enum Level {
    Must,
    Should,
}

/// A rule's number, level and wording.
type Rule = (u8, Level, &'static str);

enum Observed {
    Holds,
    Broken(String),
    Skipped(String),
}

impl Observed {
    fn broken_by(faults: impl IntoIterator<Item = String>) -> Self {
        let faults: Vec<_> = faults.into_iter().collect();
        match faults.len() {
            0 => Self::Holds,
            1..=3 => Self::Broken(faults.join("; ")),
            count => Self::Broken(format!(
                "{}; and {} more",
                faults[..3].join("; "),
                count - 3
            )),
        }
    }
}

struct Probe {
    peer: Peer,
    results: Vec<(Rule, Observed)>,
}

impl Probe {
    fn record(&mut self, rule: Rule, observed: Observed) {
        self.results.push((rule, observed));
    }

    /// Sends a request that should have no effect, and waits out a rate limit.
    async fn send(&self, request: RequestBuilder) -> Result<Reply> {
        for _ in 0..3 {
            let reply = http::send(request.try_clone().context("a streamed request")?).await?;
            if reply.status != StatusCode::TOO_MANY_REQUESTS {
                return Ok(reply);
            }
            let seconds = reply.header(RETRY_AFTER).and_then(|it| it.parse().ok());
            tokio::time::sleep(Duration::from_secs(seconds.unwrap_or(1).clamp(1, 5))).await;
        }
        Err(anyhow!("the address keeps answering 429 Too Many Requests"))
    }
}

impl Args {
    pub async fn run(self, json: bool) -> Result<Status> {
        ensure!(
            self.remote || http::is_loopback(&self.url),
            "{} is not on this machine, and a probe posts some thirty bodies to it; add --remote if you may test it",
            http::shown(&self.url)
        );
        let given = self.body.as_deref().map(Source::read).transpose()?;
        let mut probe = Probe {
            peer: Peer::new(&self.url)?,
            results: Vec::new(),
        };
        let form = probe.arrival().await;
        let form = form.with_context(|| format!("cannot probe {}", http::shown(&self.url)))?;
        if let Some(form) = form {
            if let Some(given) = &given {
                body::Checker::of(&form)
                    .check(&given.bytes)
                    .map_err(|fault| anyhow!(fault.shown_in(given)))?;
            }
            let sample = || form.samples(0).next().map(|it| it.to_string().into_bytes());
            probe
                .acts(&form, given.map(|it| it.bytes).or_else(sample), self.act)
                .await?;
        }

        probe.results.sort_by_key(|(rule, _)| rule.0);
        let mut is_fine = true;
        let mut rows = Vec::new();
        for ((number, level, wording), observed) in &probe.results {
            let (word, detail) = match (observed, level) {
                (Observed::Holds, _) => ("holds", None),
                (Observed::Broken(detail), Level::Must) => ("fails", Some(detail)),
                (Observed::Broken(detail), Level::Should) => ("warns", Some(detail)),
                (Observed::Skipped(detail), _) => ("skipped", Some(detail)),
            };
            is_fine &= word != "fails" && !(self.strict && word == "warns");
            let level = if matches!(level, Level::Must) {
                "MUST"
            } else {
                "SHOULD"
            };
            if json {
                let id = format!("G{number}");
                rows.push(json!({"id": id, "level": level, "rule": wording, "result": word, "detail": detail}));
            } else {
                terminal::print(format_args!("{word:>7}: G{number:<2} {level:<6} {wording}"))?;
                detail
                    .map(|it| terminal::print(format_args!("{:20}{it}", "")))
                    .transpose()?;
            }
        }
        if json {
            terminal::print(json!({"rules": Value::from(rows)}))?;
        }
        Ok(Status::fine_if(is_fine))
    }
}

fn is_json(reply: &Reply) -> bool {
    let media_type = reply
        .header("content-type")
        .and_then(|it| it.split(';').next());
    media_type.is_some_and(|it| it.trim().eq_ignore_ascii_case("application/json"))
}
