//! Has a model write a body that the form accepts.

use anyhow::Result;
use futures_util::{TryStreamExt, stream};
use gpt_extract::ask::{self, Cause, ClientError, FailureKind, Genai, Reply, Request};
use gpt_review::Consumer;

use super::{Args, Runtime, chat, conversation, deadline::Deadline, program, progress::Reporter};
use crate::{body::Checker, command::view::warn_of_failures, form::Document, terminal};

struct Writer<'a> {
    args: &'a Args,
    runner: Runner,
    /// Who may read the schema. The library fits a form to the first.
    consumers: Vec<Consumer>,
}

enum Runner {
    Chat(Box<Genai>),
    Claude,
    Codex,
}

/// The model's exact bytes, if it writes a valid body in the tries that it has.
pub async fn generate(
    args: &Args,
    runtime: Runtime,
    arrival: &Document,
    checker: &Checker,
) -> Result<Option<Vec<u8>>> {
    let consumers = consumers(args, runtime);
    let runner = match runtime {
        Runtime::Ollama | Runtime::Openai => {
            Runner::Chat(chat::client(args, runtime).await?.into())
        }
        Runtime::Claude => Runner::Claude,
        Runtime::Codex => Runner::Codex,
    };
    let ask = conversation::opening(arrival.json(), args.prompt.as_deref());
    let mut reporter = Reporter::new(args.tries);
    let ask = ask
        .tries(args.tries.into())
        .repair(false)
        // The commands show their model the schema themselves.
        .show_schema(matches!(runner, Runner::Chat(_)))
        .retry_to_fit(args.cut_to_fit)
        .watch(move |it| reporter.tell(it));

    let answer = match checker {
        Checker::Form(extractor) => {
            let extractor = if args.cut_to_fit {
                extractor.clone().cut_to_fit()
            } else {
                extractor.clone()
            };
            let writer = Writer {
                args,
                runner,
                consumers,
            };
            extractor.ask(writer, ask).await.map(|it| it.json)
        }
        // An address may publish any schema, and only a form can be reshaped.
        Checker::Foreign(form) => {
            let mut view = form.view(consumers[0]);
            if !args.cut_to_fit {
                gpt_schema::consumer::let_overruns_show(&mut view, &consumers);
            }
            if let [only] = consumers[..] {
                warn_of_failures(&view.clone().try_into()?, only);
            }
            let writer = Writer {
                args,
                runner,
                consumers,
            };
            let judge = |text: &str| checker.check(text.as_bytes()).map_err(|it| it.message);
            ask.judged_by(writer, &view.to_string(), judge)
                .await
                .map(|it| it.json)
        }
    };
    let error = match answer {
        Ok(body) if args.dry_run => return Ok(Some(body.into())),
        Ok(body) => {
            terminal::note(terminal::quoted(&body));
            return Ok(Some(body.into()));
        }
        Err(error) => error,
    };
    let help = match error.failure() {
        Some(it) if it.kind == FailureKind::Authentication && args.key_env.is_none() => {
            "\nhelp: --key-env names the variable that holds a key"
        }
        Some(it)
            if it
                .retry_after
                .is_some_and(|it| it.as_secs() >= args.timeout.into()) =>
        {
            "\nhelp: that wait would pass --timeout"
        }
        _ => "",
    };
    match error.cause {
        Cause::Invalid if error.does_not_fit => terminal::note(
            "help: the model's answer does not fit the form; --cut-to-fit lets it be changed so that it does",
        ),
        Cause::Invalid | Cause::CutOff => {}
        Cause::Client(error) => anyhow::bail!("{:#}{help}", anyhow::Error::from_boxed(error)),
        Cause::NoRoom => terminal::note(format_args!("error: {error}\nhelp: raise --max-tokens")),
        Cause::BlankPrompt => anyhow::bail!("{error}; write one, or leave the argument out"),
        _ => terminal::note(format_args!("error: {error}")),
    }
    Ok(None)
}

impl ask::Model for Writer<'_> {
    async fn reply(&mut self, mut request: Request) -> Result<Reply, ClientError> {
        let deadline = Deadline::after(self.args.timeout);
        let (model, form) = (self.args.model.as_deref(), &mut request.schema.parse()?);
        for &other in &self.consumers[1..] {
            *form = gpt_schema::consumer::view(form, other);
        }
        request.schema = form.to_string();
        let writing = async {
            match &mut self.runner {
                Runner::Chat(chat) => chat.reply(request).await.map(|it| within(deadline, it)),
                Runner::Claude => Ok(program::claude(model, &request.messages, form).await?),
                Runner::Codex => Ok(program::codex(model, &request.messages, form).await?),
            }
        };
        terminal::patiently(deadline.bound(writing)).await
    }

    fn consumer(&self) -> Option<Consumer> {
        Some(self.consumers[0])
    }
}

/// `reply`, as far as it comes before `deadline`.
fn within(deadline: Deadline, reply: Reply) -> Reply {
    Reply::stream(stream::try_unfold(reply, move |mut reply| async move {
        let part = deadline.bound(reply.try_next()).await?;
        Ok::<_, ClientError>(part.map(|part| (part, reply)))
    }))
}

fn consumers(args: &Args, runtime: Runtime) -> Vec<Consumer> {
    match runtime {
        Runtime::Ollama => vec![Consumer::Ollama],
        Runtime::Claude => vec![Consumer::Claude],
        // It may be any of these, and a stranger's form must not crash it.
        Runtime::Openai if args.endpoint.is_some() => {
            vec![Consumer::OpenAi, Consumer::LlamaCpp, Consumer::Ollama]
        }
        Runtime::Openai | Runtime::Codex => vec![Consumer::OpenAi],
    }
}
