//! Has a model write a body that the form accepts.

use anyhow::Result;
use futures_util::{TryStreamExt, stream};
use gpt_extract::ask::{self, Cause, ClientError, FailureKind, Genai, Reply, Request, Role};
use gpt_review::{Consumer, PublishedForm};

use super::{Args, Runtime, chat, conversation, deadline::Deadline, program, progress::Reporter};
use crate::{body, command::view::warn_of_failures, form::Document, terminal};

struct Model<'a> {
    args: &'a Args,
    runner: Runner,
    /// What the runtime gets in place of the form.
    view: PublishedForm,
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
    form: &PublishedForm,
) -> Result<Option<Vec<u8>>> {
    let view = view(args, runtime, form)?;
    let runner = match runtime {
        Runtime::Ollama | Runtime::Openai => {
            Runner::Chat(chat::client(args, runtime).await?.into())
        }
        Runtime::Claude => Runner::Claude,
        Runtime::Codex => Runner::Codex,
    };
    let mut ask = conversation::opening(arrival.json(), args.prompt.as_deref());
    if let Runner::Chat(_) = runner {
        ask = ask.message(Role::System, conversation::explanation(form));
    }
    let mut reporter = Reporter::new(args.tries);
    let ask = ask
        .tries(args.tries.into())
        .repair(false)
        .retry_to_fit(args.cut_to_fit)
        .watch(move |it| reporter.tell(it));

    let (model, schema) = (Model { args, runner, view }, form.schema().to_string());
    let answer = match arrival.extractor() {
        Ok(extractor) => extractor.ask(model, ask).await.map(|it| it.json),
        // An address may publish any schema, and not only one of our dialect.
        Err(_) => {
            let judge = |text: &str| body::check(form, text.as_bytes()).map_err(|it| it.message);
            ask.judged_by(model, &schema, judge).await.map(|it| it.json)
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

impl ask::Model for Model<'_> {
    async fn reply(&mut self, mut request: Request) -> Result<Reply, ClientError> {
        let deadline = Deadline::after(self.args.timeout);
        let (model, form) = (self.args.model.as_deref(), self.view.schema());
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
}

/// `reply`, as far as it comes before `deadline`.
fn within(deadline: Deadline, reply: Reply) -> Reply {
    Reply::stream(stream::try_unfold(reply, move |mut reply| async move {
        let part = deadline.bound(reply.try_next()).await?;
        Ok::<_, ClientError>(part.map(|part| (part, reply)))
    }))
}

/// The form as the runtime can take it. Bodies are still checked against the real one.
fn view(args: &Args, runtime: Runtime, form: &PublishedForm) -> Result<PublishedForm> {
    let consumer = match runtime {
        Runtime::Ollama => Consumer::Ollama,
        Runtime::Claude => Consumer::Claude,
        Runtime::Openai | Runtime::Codex => Consumer::OpenAi,
    };
    let mut consumers = vec![consumer];
    let is_unknown = runtime == Runtime::Openai && args.endpoint.is_some();
    if is_unknown {
        // It may be either of these, and a stranger's form must not crash it.
        consumers.extend([Consumer::LlamaCpp, Consumer::Ollama]);
    }
    let mut view = form.view(consumer);
    for &other in &consumers[1..] {
        view = PublishedForm::try_from(view)?.view(other);
    }
    if view != *form.schema() {
        terminal::note("the model gets a looser form, as its runtime cannot take every bound");
    }
    if !args.cut_to_fit {
        gpt_schema::consumer::let_overruns_show(&mut view, &consumers);
    }
    let view = view.try_into()?;
    if !is_unknown {
        warn_of_failures(&view, consumer);
    }
    Ok(view)
}
