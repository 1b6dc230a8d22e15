//! The model that a command asks: its arguments, and one client for every runtime.

mod chat;
mod deadline;
mod local;
mod program;
mod transcript;

use anyhow::{Result, bail};
use futures_util::{TryStreamExt, stream};
use gpt_extract::Extractor;
use gpt_extract::ask::{
    self, AnyModel, Ask, AskError, ClientError, Failure, FailureKind, Genai, Reply, Request,
};
use gpt_review::Consumer;
use reqwest::Url;

use self::deadline::Deadline;
use crate::{http, terminal};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// What runs the model; `openai` is any compatible endpoint, and `llama` runs it in this process
    #[arg(long, value_name = "RUNTIME")]
    pub with: Option<Runtime>,
    /// The model; for `llama`, FILE.gguf or hf:owner/repo/file.gguf [default: the command's own, or the first that the endpoint lists]
    #[arg(long)]
    model: Option<String>,
    /// Where `ollama` or `openai` is served [default: port 11434 of this machine, or OpenAI's API]
    #[arg(long, value_name = "URL", value_parser = http::parse_url)]
    endpoint: Option<Url>,
    /// Send the key that this environment variable holds [default: OPENAI_API_KEY, to OpenAI alone]
    #[arg(long, value_name = "VARIABLE")]
    key_env: Option<String>,
    /// Let the model's runtime end a value at its bound; without this, a value that does not fit is rejected
    #[arg(long)]
    pub cut_to_fit: bool,
    /// How many replies the model may write before one must be valid
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=20))]
    pub tries: u8,
    /// Cut each try off at this many tokens [default: 4096 for `ollama`, 1024 for `llama`]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_tokens: Option<u32>,
    /// How many threads run a model under `llama` [default: one for each processor, up to 8]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    threads: Option<u16>,
    /// Give up on a try that takes longer, with any wait for a busy server
    #[arg(long, value_name = "SECONDS", default_value_t = 600, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Runtime {
    Ollama,
    Openai,
    Llama,
    Claude,
    Codex,
}

pub struct Writer<'a> {
    args: &'a Args,
    runner: Runner,
    /// Who may read the schema. The library fits a form to the first. There is none if a guide holds the model to the exact form.
    pub consumers: Vec<Consumer>,
    /// Whether to say every few seconds that a reply has not begun.
    pub tells_of_waiting: bool,
}

enum Runner {
    Chat(Box<Genai>),
    Local(AnyModel),
    Claude,
    Codex,
}

impl Args {
    pub fn check(&self) -> Result<()> {
        let is_program = matches!(self.with, Some(Runtime::Claude | Runtime::Codex));
        if is_program
            && (self.endpoint.is_some() || self.max_tokens.is_some() || self.key_env.is_some())
        {
            bail!("--endpoint, --key-env and --max-tokens are for `ollama` and `openai`");
        }
        let is_local = self.with == Some(Runtime::Llama);
        if is_local && (self.endpoint.is_some() || self.key_env.is_some()) {
            bail!("--endpoint and --key-env are for `ollama` and `openai`");
        }
        if !is_local && self.threads.is_some() {
            bail!("--threads is for `llama`");
        }
        Ok(())
    }

    pub async fn writer(&self, runtime: Runtime) -> Result<Writer<'_>> {
        let runner = match runtime {
            Runtime::Ollama | Runtime::Openai => {
                Runner::Chat(chat::client(self, runtime).await?.into())
            }
            Runtime::Llama => Runner::Local(local::load(self).await?),
            Runtime::Claude => Runner::Claude,
            Runtime::Codex => Runner::Codex,
        };
        let consumers = match runtime {
            Runtime::Ollama => vec![Consumer::Ollama],
            Runtime::Llama => Vec::new(),
            Runtime::Claude => vec![Consumer::Claude],
            // It may be any of these, and a stranger's form must not crash it.
            Runtime::Openai if self.endpoint.is_some() => {
                vec![Consumer::OpenAi, Consumer::LlamaCpp, Consumer::Ollama]
            }
            Runtime::Openai | Runtime::Codex => vec![Consumer::OpenAi],
        };
        Ok(Writer {
            args: self,
            runner,
            consumers,
            tells_of_waiting: true,
        })
    }

    /// `extractor` with these settings.
    pub fn extractor<T>(&self, extractor: Extractor<T>) -> Extractor<T> {
        if self.cut_to_fit {
            extractor.cut_to_fit()
        } else {
            extractor
        }
    }

    /// `ask` with these settings.
    pub fn ask<'a>(&self, ask: Ask<'a>) -> Ask<'a> {
        let ask = ask.tries(self.tries.into()).retry_to_fit(self.cut_to_fit);
        // A server that only speaks OpenAI's API may hide the schema from its model.
        if self.endpoint.is_some() {
            ask.show_schema(true)
        } else {
            ask
        }
    }

    /// A line that names the argument which would have prevented `error`, or nothing.
    pub fn help(&self, error: &AskError) -> &'static str {
        let is_long = |wait: std::time::Duration| wait.as_secs() >= self.timeout.into();
        match error.failure() {
            Some(it) if it.kind == FailureKind::Authentication && self.key_env.is_none() => {
                "\nhelp: --key-env names the variable that holds a key"
            }
            Some(it) if it.retry_after.is_some_and(is_long) => {
                "\nhelp: that wait would pass --timeout"
            }
            Some(it)
                if it.kind == FailureKind::InputTooLong && self.with == Some(Runtime::Llama) =>
            {
                "\nhelp: --max-tokens sets `max_tokens`"
            }
            _ if matches!(error.cause, ask::Cause::NoRoom) => "\nhelp: raise --max-tokens",
            _ => "",
        }
    }
}

impl ask::Model for &Writer<'_> {
    async fn reply(&mut self, mut request: Request) -> Result<Reply, ClientError> {
        let deadline = Deadline::after(self.args.timeout);
        let (model, form) = (self.args.model.as_deref(), &mut request.schema.parse()?);
        for &other in self.consumers.iter().skip(1) {
            *form = gpt_schema::consumer::view(form, other);
        }
        request.schema = form.to_string();
        let writing = deadline.bound(async {
            match &self.runner {
                Runner::Chat(chat) => (&**chat)
                    .reply(request)
                    .await
                    .map(|it| within(deadline, it)),
                Runner::Local(local) => (&mut &*local)
                    .reply(request)
                    .await
                    .map(|it| within(deadline, it)),
                _ if request.messages.iter().any(|it| !it.attachments.is_empty()) => {
                    let why = "this command takes no image or PDF; use `ollama` or `openai`";
                    Err(Failure::new(FailureKind::UnsupportedFile, why).into())
                }
                Runner::Claude => Ok(program::claude(model, &request.messages, form).await?),
                Runner::Codex => Ok(program::codex(model, &request.messages, form).await?),
            }
        });
        match self.tells_of_waiting {
            true => terminal::patiently(writing).await,
            false => writing.await,
        }
    }

    fn consumer(&self) -> Option<Consumer> {
        self.consumers.first().copied()
    }
}

/// `reply`, as far as it comes before `deadline`.
fn within(deadline: Deadline, reply: Reply) -> Reply {
    Reply::stream(stream::try_unfold(reply, move |mut reply| async move {
        let part = deadline.bound(reply.try_next()).await?;
        Ok::<_, ClientError>(part.map(|part| (part, reply)))
    }))
}
