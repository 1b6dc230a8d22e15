//! Models that are chosen at run time, shared and wrapped.

use clients::{End, whole};
use gpt_extract::Consumer;
use gpt_extract::ask::{AnyModel, Attachment, FailureKind, Request};
use serde_json::json;

use crate::*;

#[tokio::test]
async fn a_fallback_gets_the_view_of_its_own_provider() {
    let down = Server::giving([whole("529 Overloaded", json!({}))]);
    let local = Server::giving([Api::Ollama.says("7", End::Finished)]);
    let model =
        AnyModel::from(named("claude-sonnet-4-5", &down).retries(1)).or(named("llama3.2", &local));
    assert_eq!(model.consumer(), Some(Consumer::Anthropic));

    let numbers = Extractor::from_form(r#"{"type":"integer","minimum":0,"maximum":9}"#).unwrap();
    let answer = tokio::spawn(async move { numbers.ask(&model, "Days in a week?").await });
    let answer = answer.await.unwrap().unwrap();
    assert_eq!((&*answer.json, answer.attempts.len()), ("7", 2));
    assert_eq!(
        down.seen()[0].body["output_config"]["format"]["schema"]["type"],
        "object"
    );
    assert_eq!(local.seen()[0].body["format"]["type"], "integer");
}

#[tokio::test]
async fn a_closure_around_a_model_keeps_its_provider() {
    let server = Server::giving([Api::Anthropic.says(r#"{"value":7}"#, End::Finished)]);
    let inner = named("claude-sonnet-4-5", &server);
    let consumer = inner.consumer();
    let wrapper = AnyModel::new(move |request| {
        let mut inner = inner.clone();
        async move { inner.reply(request).await }
    });

    let numbers = Extractor::from_form(r#"{"type":"integer","minimum":0,"maximum":9}"#).unwrap();
    let answer = numbers.ask(wrapper.with_consumer(consumer), "Days in a week?");
    assert_eq!(answer.await.unwrap().json, "7");
    assert_eq!(
        server.seen()[0].body["output_config"]["format"]["schema"]["type"],
        "object"
    );
}

#[tokio::test]
async fn a_wrapper_can_read_the_error_of_the_model_within() {
    for (api, make) in routes() {
        let server = Server::giving([whole("429 Too Many Requests", json!({}))]);
        let inner = make(api.model(), &server).retries(0);
        let wrapper = async |request: Request| {
            let error = (&inner).reply(request).await.unwrap_err();
            let failure = error.failure().unwrap();
            assert_eq!(
                (failure.kind, failure.status),
                (FailureKind::RateLimit, Some(429))
            );
            Ok(HI)
        };
        once(wrapper).await.unwrap();
    }
}

#[tokio::test]
async fn a_client_that_ignores_an_attachment_gives_no_value() {
    let ask = || Ask::new("What does it say?").attach(Attachment::new(PDF).unwrap());
    let error = Extractor::<Note>::new()
        .ask(async |_: Request| Ok(HI), ask())
        .await
        .unwrap_err();
    assert_eq!(error.failure().unwrap().kind, FailureKind::UnsupportedFile);

    let reading = async |request: Request| {
        let file = &request.messages.last().unwrap().attachments[0];
        assert_eq!((file.media_type(), file.bytes()), ("application/pdf", PDF));
        Ok(HI)
    };
    Extractor::<Note>::new().ask(reading, ask()).await.unwrap();
}
