//! Arrive, generate, check, post.

mod address;
mod challenge;
mod conversation;
mod model;
mod progress;

use std::path::PathBuf;

use anyhow::{Result, bail};
use reqwest::Url;
use serde_json::{Value, json};

use super::Status;
use crate::{body, http, model::Runtime, source::Source, terminal};
use address::{Address, Outcome};

/// Have a model write a body for an address, check it, and post it
#[derive(clap::Args)]
#[command(mut_arg("with", |it| it.required_unless_present("body")), after_help = "\
The address's reply goes to standard output, and progress to standard error. Exits 0 if the act is
accepted, and 1 if it is refused or no valid body was written. A post is never sent twice,
except that one which the address challenged is repeated with the proof that --answer earned.
The model gets no tools, but for `codex`. OPENAI_API_KEY goes only to OpenAI: see --key-env.

Examples:
  gptform act http://127.0.0.1:8080/ --with ollama --model llama3.2 'Say hello in bold'
  gptform act http://127.0.0.1:8080/ --with openai --endpoint http://127.0.0.1:8000/v1 --dry-run
  gptform act http://127.0.0.1:8080/ --body note.json
  gptform act http://127.0.0.1:8080/orders --body order.json --answer purpose='\"research\"'")]
pub struct Args {
    /// The address
    #[arg(value_parser = http::parse_url)]
    url: Url,
    /// What to ask of the model, after the address's own prompt and messages
    #[arg(conflicts_with = "body")]
    prompt: Option<String>,
    #[command(flatten)]
    model: crate::model::Args,
    /// Run `codex`, though the address writes its prompt and it can read your files
    #[arg(long, conflicts_with = "body")]
    trust_address_with_my_files: bool,
    /// Post this file, or `-`, instead of asking a model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["with", "model", "endpoint", "key_env", "cut_to_fit"])]
    body: Option<PathBuf>,
    /// Answer the question ID, if the address asks it; other questions are shown, never answered
    #[arg(long, value_name = "ID=JSON", value_parser = challenge::parse_answer)]
    answer: Vec<challenge::Answer>,
    /// Print the checked body, and post nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub async fn run(self, json: bool) -> Result<Status> {
        self.model.check()?;
        if self.model.with == Some(Runtime::Codex) && !self.trust_address_with_my_files {
            bail!(
                "`codex` has a tool that cannot be turned off, so the address's prompt could have it read your files and post them; \
                 use another runtime, or add --trust-address-with-my-files"
            );
        }
        let mut address = Address::new(&self.url, challenge::policy(&self.answer)?)?;
        let arrival = address.arrive().await?;
        let checker = arrival.checker()?;
        terminal::note(format_args!("arrived at {}", http::shown(&self.url)));

        let body = match (&self.body, self.model.with) {
            (Some(path), _) => checked(&checker, Source::read(path)?),
            (None, Some(runtime)) => model::generate(&self, runtime, &arrival, &checker).await?,
            (None, None) => bail!("name a model's runtime with --with, or a file with --body"),
        };
        let report = |outcome: &str, body: Option<&[u8]>, reply: Option<&http::Reply>| {
            terminal::print(json!({
                "outcome": outcome,
                "body": body.map(String::from_utf8_lossy),
                "status": reply.map(|it| it.status.as_u16()),
                "reply": reply.and_then(|it| serde_json::from_slice::<Value>(&it.body).ok()),
            }))
        };
        let Some(body) = body else {
            terminal::note("error: there is no valid body, so nothing was posted");
            json.then(|| report("invalid", None, None)).transpose()?;
            return Ok(Status::Finding);
        };
        if self.dry_run {
            terminal::note("ok: the body is valid, and was not posted");
            if json {
                report("valid", Some(&body), None)
            } else {
                terminal::pass(&body)
            }?;
            return Ok(Status::Fine);
        }

        terminal::note(format_args!("posting {} bytes", body.len()));
        match address.post(body.clone(), &self.actor()).await? {
            Outcome::Accepted(reply) => {
                terminal::note("accepted: 200 OK");
                match json {
                    true => report("accepted", Some(&body), Some(&reply))?,
                    false => terminal::print(String::from_utf8_lossy(&reply.body))?,
                }
                Ok(Status::Fine)
            }
            Outcome::Refused { reply, why } => {
                terminal::note(format_args!("refused: {why}"));
                json.then(|| report("refused", Some(&body), Some(&reply)))
                    .transpose()?;
                Ok(Status::Finding)
            }
            Outcome::Challenged { why, challenge } => {
                terminal::note(format_args!("refused: {why}"));
                if let Some(challenge) = &challenge {
                    terminal::note(challenge::questions(challenge));
                }
                if json {
                    let body = String::from_utf8_lossy(&body);
                    terminal::print(json!({
                        "outcome": "challenged", "body": body, "status": null, "reply": null,
                        "challenge": challenge,
                    }))?;
                }
                Ok(Status::Finding)
            }
        }
    }

    /// The `GPT-Actor` header.
    fn actor(&self) -> String {
        let runtime = self
            .model
            .with
            .as_ref()
            .and_then(clap::ValueEnum::to_possible_value);
        runtime.map_or("gptform".to_owned(), |it| {
            format!("gptform/{}", it.get_name())
        })
    }
}

fn checked(checker: &body::Checker, source: Source) -> Option<Vec<u8>> {
    let verdict = checker.check(&source.bytes);
    verdict
        .map_err(|fault| terminal::note(fault.shown_in(&source)))
        .ok()?;
    Some(source.bytes)
}
