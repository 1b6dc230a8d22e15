//! How a reply ends, and what is done when it goes wrong.

use std::io::{Read, Write};
use std::sync::{Arc, Mutex, mpsc};

use clients::{End, whole};
use gpt_extract::ask::genai::chat::ChatOptions;
use gpt_extract::ask::{Cause, FailureKind, Usage};
use serde_json::json;

use crate::*;

const COST: Usage = Usage {
    input: Some(11),
    output: Some(7),
};

#[tokio::test]
async fn tokens_are_counted_for_each_attempt_and_on_an_error() {
    for (api, make) in routes() {
        let server = Server::giving([api.says("{}", End::Finished), api.says(HI, End::Finished)]);
        let answer = Extractor::<Note>::new()
            .ask(make(api.model(), &server), "A note.")
            .await
            .unwrap();
        assert_eq!(answer.attempts[0].usage, COST, "{api:?}");
        assert_eq!(
            answer.usage(),
            Usage {
                input: Some(22),
                output: Some(14)
            },
            "{api:?}"
        );

        let error = once(
            make(api.model(), &Server::giving([api.says("{", End::CutOff)]))
                .options(ChatOptions::default().with_max_tokens(7)),
        );
        let error = error.await.unwrap_err();
        assert!(
            matches!(error.cause, Cause::CutOff) && error.usage() == COST,
            "{api:?}: {error}"
        );
    }
}

#[tokio::test]
async fn a_filter_or_a_refusal_is_not_asked_again() {
    let filtered = routes()
        .filter(|it| it.0 != Api::Ollama)
        .map(|(api, make)| (api, make, api.says("{", End::Filtered)));
    let refusal = json!({"choices": [{"delta": {"refusal": "No."}}]});
    let others = [
        (
            Api::Chat,
            named as Make,
            Api::Chat.streams([refusal.clone()], End::Finished),
        ),
        (
            Api::Chat,
            through_genai,
            Api::Chat.streams([refusal], End::Finished),
        ),
        (
            Api::Chat,
            named,
            whole(
                "400 Bad Request",
                json!({"error": {"code": "content_filter"}}),
            ),
        ),
        (
            Api::Responses,
            named,
            Api::Responses.streams(
                [json!({"type": "response.refusal.delta", "delta": "No."})],
                End::Finished,
            ),
        ),
        (
            Api::Gemini,
            named,
            Api::Gemini.streams(
                [json!({"promptFeedback": {"blockReason": "SAFETY"}})],
                End::Dropped,
            ),
        ),
    ];
    for (api, make, response) in filtered.chain(others) {
        let (server, frames) = (Server::giving([response.clone()]), Arc::new(Mutex::new(0)));
        let count = Arc::clone(&frames);
        let options =
            ChatOptions::default().with_raw_frame_fn(move |_, _| *count.lock().unwrap() += 1);
        let error = Extractor::<Note>::new()
            .ask(make(api.model(), &server).options(options), "A note.")
            .await
            .unwrap_err();
        assert!(
            matches!(error.cause, Cause::Refused(_)) && server.seen().len() == 1,
            "{response}: {error}"
        );
        assert_eq!(
            *frames.lock().unwrap() > 0,
            response.contains("200 OK"),
            "the user's own sink"
        );
    }
}

#[tokio::test]
async fn a_passing_failure_is_waited_out_and_uses_no_try() {
    for (api, make) in routes() {
        let server = Server::giving([
            whole("429 Too Many Requests\r\nretry-after: 0", json!({})),
            whole("503 Service Unavailable", json!({})),
            String::new(),
            api.says(r#"{"text":"other"}"#, End::Dropped),
            api.says(HI, End::Finished),
        ]);
        let answer = once(make(api.model(), &server)).await.unwrap();
        assert_eq!(
            (&*answer.attempts[0].text, server.seen().len()),
            (HI, 5),
            "{api:?}"
        );
        assert_eq!(
            answer.usage(),
            Usage::default(),
            "what broke off has no count"
        );
    }
    let overloaded =
        json!({"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}});
    let failed = json!({"type": "response.failed", "response": {"id": "r", "model": "m", "status": "failed", "error": {"code": "server_error", "message": "Oops"}}});
    for (api, frame) in [(Api::Anthropic, overloaded), (Api::Responses, failed)] {
        let server = Server::giving([
            api.streams([frame], End::Dropped),
            api.says(HI, End::Finished),
        ]);
        once(named(api.model(), &server)).await.unwrap();
    }
}

#[tokio::test]
async fn a_reply_with_no_end_is_the_client_s_failure_however_whole_it_looks() {
    for (api, make) in routes() {
        let server = Server::giving([api.says(HI, End::Dropped)]);
        let error = once(make(api.model(), &server).retries(2))
            .await
            .unwrap_err();
        assert_eq!(
            (error.failure().unwrap().kind, server.seen().len()),
            (FailureKind::Connection, 3),
            "{api:?}"
        );
    }
}

#[tokio::test]
async fn retry_after_is_honoured_up_to_the_longest_wait() {
    let busy = |seconds| {
        whole(
            &format!("429 Too Many Requests\r\nretry-after: {seconds}"),
            json!({}),
        )
    };
    for (api, make) in routes() {
        let (server, (tell, told)) = (Server::giving([busy(40), busy(90)]), mpsc::channel());
        let model = make(api.model(), &server).longest_wait(Duration::from_secs(60));
        let waiting = tokio::spawn(once(
            model
                .clone()
                .on_retry(move |_, wait| tell.send(wait).unwrap()),
        ));
        let wait = tokio::task::spawn_blocking(move || told.recv())
            .await
            .unwrap();
        assert_eq!(wait, Ok(Duration::from_secs(40)));
        waiting.abort();

        let error = once(model).await.unwrap_err();
        let failure = error.failure().unwrap();
        assert_eq!(
            (failure.kind, failure.retry_after),
            (FailureKind::RateLimit, Some(Duration::from_secs(90)))
        );
    }
}

#[tokio::test]
async fn an_error_has_a_kind_and_a_status() {
    use FailureKind::{Authentication, InputTooLong, NoSuchModel, RateLimit, Request};
    let said = |message: &str| json!({"error": {"message": message}});
    for (api, status, body, kind) in [
        (
            Api::Chat,
            401,
            said("Incorrect API key provided"),
            Authentication,
        ),
        (
            Api::Chat,
            429,
            json!({"error": {"code": "insufficient_quota"}}),
            RateLimit,
        ),
        (
            Api::Chat,
            400,
            said("This model's maximum context length is 128000 tokens."),
            InputTooLong,
        ),
        (
            Api::Chat,
            404,
            json!({"error": {"code": "model_not_found"}}),
            NoSuchModel,
        ),
        (Api::Chat, 400, said("Invalid schema"), Request),
        (
            Api::Responses,
            400,
            said("Your input exceeds the context window of this model."),
            InputTooLong,
        ),
        (
            Api::Anthropic,
            400,
            said("prompt is too long: 200251 tokens > 200000 maximum"),
            InputTooLong,
        ),
        (
            Api::Anthropic,
            404,
            json!({"error": {"type": "not_found_error", "message": "model: claude-9"}}),
            NoSuchModel,
        ),
        (
            Api::Gemini,
            400,
            json!({"error": {"details": [{"reason": "API_KEY_INVALID"}]}}),
            Authentication,
        ),
        (
            Api::Gemini,
            400,
            said("The input token count (1200000) exceeds the maximum"),
            InputTooLong,
        ),
        (
            Api::Ollama,
            404,
            json!({"error": "model 'llama3.2' not found"}),
            NoSuchModel,
        ),
    ] {
        let server = Server::giving([whole(&format!("{status} No"), body)]);
        let error = once(named(api.model(), &server)).await.unwrap_err();
        let failure = error.failure().unwrap();
        assert_eq!(
            (failure.kind, failure.status, server.seen().len()),
            (kind, Some(status), 1),
            "{error}"
        );
        assert!(!error.to_string().contains("test-key"));
    }
}

#[tokio::test]
async fn a_server_that_stalls_is_a_time_out_and_dropping_hangs_up() {
    for ((api, make), has_begun) in routes().flat_map(|it| [(it, false), (it, true)]) {
        let (tell, told) = mpsc::channel();
        let server = Server::start(move |_, socket| {
            let start = if has_begun {
                api.says("{", End::Dropped)
            } else {
                String::new()
            };
            socket.write_all(start.as_bytes()).unwrap();
            tell.send("asked").unwrap();
            let _ = socket.read(&mut [0]);
            tell.send("hung up").unwrap();
        });
        let model = make(api.model(), &server);
        let asking = tokio::spawn(once(model.clone()));
        let heard = tokio::task::spawn_blocking(move || {
            let asked = told.recv();
            asking.abort();
            ([asked, told.recv()], told)
        });
        let (heard, _told) = heard.await.unwrap();
        assert_eq!(heard, [Ok("asked"), Ok("hung up")]);

        let error = once(model.timeout(Duration::from_millis(50)))
            .await
            .unwrap_err();
        assert_eq!(
            error.failure().unwrap().kind,
            FailureKind::Timeout,
            "{api:?}: {error}"
        );
    }
}

#[tokio::test]
async fn a_model_that_may_not_be_streamed_is_asked_whole() {
    let server = Server::answering(|seen| match seen.body["stream"] == true {
        true => whole(
            "400 Bad Request",
            json!({"error": {"param": "stream", "message": "Verify your organization."}}),
        ),
        false => whole(
            "200 OK",
            json!({"choices": [{"message": {"content": HI}, "finish_reason": "stop"}]}),
        ),
    });
    for make in [named, through_genai] {
        assert_eq!(once(make("gpt-4o", &server)).await.unwrap().json, HI);
    }
}

#[tokio::test]
async fn a_reply_is_taken_only_whole_and_finished() {
    let piece =
        |index: u8, content| json!({"choices": [{"index": index, "delta": {"content": content}}]});
    let (start, end) = (
        piece(0, json!(r#"{"text":"pay "#)),
        piece(0, json!(r#"now"}"#)),
    );
    let ends = |reason| json!({"choices": [{"delta": {}, "finish_reason": reason}]});
    for make in [named, through_genai] {
        let ask = async |middle, reason| {
            let frames = [
                start.clone(),
                middle,
                end.clone(),
                ends(reason),
                json!("[DONE]"),
            ];
            let server = Server::giving([Api::Chat.streams(frames, End::Dropped)]);
            once(make("openai::x", &server))
                .await
                .ok()
                .map(|it| it.value.text)
        };
        let parts = piece(0, json!([{"type": "text", "text": "not "}]));
        assert_eq!(ask(parts.clone(), "stop").await.unwrap(), "pay not now");
        assert_eq!(ask(parts, "unload").await, None);
        assert_eq!(ask(piece(1, json!("other ")), "stop").await, None);
        assert_eq!(
            ask(json!({"object": "error", "message": "lost"}), "stop").await,
            None
        );
        assert_eq!(ask(json!("<lost>"), "stop").await, None);
    }
    let frames = [json!({"message": {"content": HI}, "done": true, "done_reason": ""})];
    let server = Server::giving([Api::Ollama.streams(frames, End::Dropped)]);
    assert!(once(named("llama3.2", &server)).await.is_err());
}
