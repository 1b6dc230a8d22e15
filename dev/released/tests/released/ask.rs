//! The loop, with scripted models, and `Genai`.

use gpt_extract::Extractor;
use gpt_extract::ask::genai::{self, chat::ChatOptions};
use gpt_extract::ask::{
    Answer, Ask, AskError, Cause, ClientError, Genai, Model, Part, Progress, Reply, Request, Role,
};

use crate::Outcome;
use crate::extract::{OSLO, Trip};

/// Gives these replies in turn, and then fails.
struct Script(Vec<Reply>);

impl Model for Script {
    async fn reply(&mut self, _: Request) -> Result<Reply, ClientError> {
        if self.0.is_empty() {
            Err("the script has ended")?;
        }
        Ok(self.0.remove(0))
    }
}

#[tokio::test]
async fn a_closure_is_asked_again_with_the_faults() -> Result<(), AskError> {
    let model = async |request: Request| {
        assert!(request.schema.contains("nights"));
        let roles: Vec<_> = request.messages.iter().map(|it| it.role.name()).collect();
        if roles == ["system", "user"] {
            return Ok(r#"{"city": "Oslo"}"#.to_owned());
        }
        assert_eq!(roles, ["system", "user", "assistant", "user"]);
        assert!(request.messages[3].content.as_str().contains("nights"));
        Ok(format!("Sure! {OSLO}"))
    };
    let ask = Ask::new("Three nights in Oslo").message(Role::System, "Be brief.");
    let ask = ask.tries(2).max_faults(1).show_schema(false);
    let answer: Answer<Trip> = Extractor::new().ask(model, ask).await?;
    assert_eq!(answer.value.nights, 3);
    Ok(())
}

#[tokio::test]
async fn a_streamed_reply_is_watched() -> Outcome {
    let parts = [&OSLO[..11], &OSLO[11..]].map(Ok::<_, std::io::Error>);
    let model = Script(vec![Reply::stream(futures_util::stream::iter(parts))]);
    let mut seen = Vec::new();
    let ask = Ask::new("Three nights in Oslo").watch(|progress| {
        if let Progress::Writing {
            partial: Some(so_far),
            ..
        } = progress
        {
            seen.push(so_far.to_string());
        }
    });
    Extractor::<Trip>::new().ask(model, ask).await?;
    assert_eq!(seen, [r#"{"city":"Os"}"#, OSLO]);
    Ok(())
}

#[tokio::test]
async fn why_the_loop_ends() {
    let cause = async |replies| {
        let ask = Ask::new("Three nights in Oslo").tries(1).repair(false);
        let outcome = Extractor::<Trip>::new().ask(Script(replies), ask).await;
        outcome.unwrap_err().cause
    };
    let cut_off = |text: &str| vec![Reply::from_iter([text.into(), Part::CutOff])];
    let sloppy = vec![format!("Sure! {OSLO}").into()];
    assert!(matches!(cause(sloppy).await, Cause::Invalid));
    assert!(matches!(cause(cut_off(&OSLO[..11])).await, Cause::CutOff));
    assert!(matches!(cause(cut_off("")).await, Cause::NoRoom));
    let refusal = vec![Part::Refusal("No.".into()).into()];
    assert!(matches!(cause(refusal).await, Cause::Refused(_)));
    assert!(matches!(cause(vec![]).await, Cause::Client(_)));
    let _ = Cause::Unfit;
}

#[tokio::test]
async fn a_judge_of_ones_own() -> Outcome {
    let model = Script(vec!["seven".into(), "7".into()]);
    let answer = Ask::new("Count.").judged_by(model, "{}", str::parse::<u8>);
    assert_eq!(answer.await?.value, 7);
    Ok(())
}

#[expect(dead_code, reason = "it has only to compile")]
async fn the_ready_client(client: genai::Client) -> Outcome {
    let model = Genai::new("llama3.2")?
        .endpoint("http://127.0.0.1:11434")
        .options(ChatOptions::default().with_max_tokens(500));
    for model in [model, Genai::with_client(client, "llama3.2")] {
        let _: Trip = Extractor::new()
            .ask(&model, "Three nights in Oslo")
            .await?
            .value;
    }
    Ok(())
}
