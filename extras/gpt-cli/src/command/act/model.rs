//! Has a model write a body that the form accepts.

use anyhow::Result;
use gpt_extract::ask::Cause;
use gpt_extract::{Body, Extractor};

use super::{Args, conversation, progress::Reporter};
use crate::model::Runtime;
use crate::{body::Checker, command::view::warn_of_failures, form::Document, terminal};

/// The model's exact bytes, if it writes a valid body in the tries that it has.
pub async fn generate(
    args: &Args,
    runtime: Runtime,
    arrival: &Document,
    checker: &Checker,
) -> Result<Option<Vec<u8>>> {
    let (model, writer) = (&args.model, args.model.writer(runtime).await?);
    let mut reporter = Reporter::new(model.tries);
    let ask = model.ask(conversation::opening(
        arrival.json(),
        args.prompt.as_deref(),
    ));
    let ask = ask.repair(false).watch(move |it| reporter.tell(it));

    let answer = match checker {
        Checker::Form(extractor) => {
            let extractor = model.extractor(extractor.clone());
            extractor.ask(&writer, ask).await.map(|it| it.json)
        }
        Checker::Foreign(form) if writer.consumers.is_empty() => {
            // A guide needs a form. Tightening may ignore a keyword, so the address's schema has the last word.
            let checker = Checker::of(form);
            let judge = move |body: &Body| {
                checker
                    .check(body.as_str().as_bytes())
                    .map_err(|it| it.message)
            };
            let extractor = Extractor::from_schema(&form.schema().to_string())?;
            let extractor = model.extractor(extractor).validate(judge);
            extractor.ask(&writer, ask).await.map(|it| it.json)
        }
        // An address may publish any schema, and only a form can be reshaped.
        Checker::Foreign(form) => {
            let mut view = form.view(writer.consumers[0]);
            if !model.cut_to_fit {
                gpt_schema::consumer::let_overruns_show(&mut view, &writer.consumers);
            }
            if let [only] = writer.consumers[..] {
                warn_of_failures(&view.clone().try_into()?, only);
            }
            let judge = |text: &str| checker.check(text.as_bytes()).map_err(|it| it.message);
            ask.judged_by(&writer, &view.to_string(), judge)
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
    let help = model.help(&error);
    match error.cause {
        Cause::Invalid if error.does_not_fit => terminal::note(
            "help: the model's answer does not fit the form; --cut-to-fit lets it be changed so that it does",
        ),
        Cause::Invalid | Cause::CutOff => {}
        Cause::Client(error) => anyhow::bail!("{:#}{help}", anyhow::Error::from_boxed(error)),
        Cause::BlankPrompt => anyhow::bail!("{error}; write one, or leave the argument out"),
        _ => terminal::note(format_args!("error: {error}{help}")),
    }
    Ok(None)
}
