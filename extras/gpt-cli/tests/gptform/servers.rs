//! `act` against the ways of model servers: streams, thought, refusals, and being busy.

use std::{
    io::Write,
    net::TcpListener,
    sync::mpsc,
    time::{Duration, Instant, SystemTime},
};

use serde_json::{Value, json};

use crate::{
    act::{RAGGED, accepting, act},
    mock::{Mock, Request, arrival, reply},
    run::Scratch,
};

const RUNTIMES: [&str; 2] = ["ollama", "openai"];

fn stream_head(runtime: &str) -> String {
    let media_type = if runtime == "ollama" {
        "application/x-ndjson"
    } else {
        "text/event-stream"
    };
    format!("HTTP/1.1 200 OK\r\ncontent-type: {media_type}\r\nconnection: close\r\n\r\n")
}

fn frame(runtime: &str, message: Value, reason: Option<&str>) -> String {
    match runtime {
        "ollama" => format!("{}\n", json!({"message": message, "done_reason": reason})),
        _ => format!(
            ": ping\r\n\r\ndata: {}\r\n\r\n",
            json!({"choices": [{"delta": message, "finish_reason": reason}]})
        ),
    }
}

/// A stream of these messages, which ends for `reason`.
pub fn streamed(runtime: &str, messages: impl IntoIterator<Item = Value>, reason: &str) -> String {
    let frames: String = messages
        .into_iter()
        .map(|it| frame(runtime, it, None))
        .collect();
    let end = if runtime == "openai" {
        "data: {\"choices\":[]}\n\ndata: [DONE]\n\n"
    } else {
        ""
    };
    stream_head(runtime) + &frames + &frame(runtime, json!({}), Some(reason)) + end
}

fn ragged(runtime: &str) -> String {
    let thought = json!({"content": null, "thinking": "Hm.", "refusal": null});
    let text = RAGGED.chars().map(|c| json!({"content": c}));
    streamed(runtime, [thought].into_iter().chain(text), "stop")
}

/// Gives each of `replies` in turn, and then hangs up.
pub fn server(replies: impl IntoIterator<Item = String>) -> Mock {
    let mut replies = Vec::from_iter(replies).into_iter();
    Mock::start(move |_| replies.next().unwrap_or_default())
}

#[test]
fn a_streamed_body_is_posted_byte_for_byte() {
    for runtime in RUNTIMES {
        let (address, model) = (accepting(5), server([ragged(runtime)]));
        let ran = act(&address, runtime, &model, &["--model", "m"]).expect(0, "accepted");
        assert_eq!(model.posts()[0].json()["stream"], true);
        assert_eq!(address.posts()[0].body, RAGGED.as_bytes());
        assert!(!ran.err.contains(['\r', '\x1b']));
    }
}

#[test]
fn a_runaway_is_hung_up_on_and_told_why() {
    for runtime in RUNTIMES {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let endpoint = format!("http://{}", listener.local_addr().unwrap());
        let (tell, told) = mpsc::channel();
        std::thread::spawn(move || {
            let mut first = listener.accept().unwrap().0;
            Request::read(&first).unwrap();
            let start =
                stream_head(runtime) + &frame(runtime, json!({"content": "{\"text\":\""}), None);
            first.write_all(start.as_bytes()).unwrap();
            let more = frame(runtime, json!({"content": "la"}), None);
            let was_hung_up_on = (0..2000).any(|_| {
                std::thread::sleep(Duration::from_millis(5));
                first.write_all(more.as_bytes()).is_err()
            });
            drop(first);
            let mut second = listener.accept().unwrap().0;
            tell.send((was_hung_up_on, Request::read(&second).unwrap().json()))
                .unwrap();
            second.write_all(ragged(runtime).as_bytes()).unwrap();
        });
        let url = accepting(5).url;
        let args = [
            "act",
            &url,
            "--with",
            runtime,
            "--endpoint",
            &endpoint,
            "--model",
            "m",
        ];
        Scratch::new().run(&args).expect(0, "the model was stopped");
        let (was_hung_up_on, request) = told.recv().unwrap();
        assert!(was_hung_up_on);
        let echo = request["messages"][2]["content"].as_str().unwrap();
        assert!(echo.starts_with("{\"text\":\"lalala") && echo.len() < 1100);
        assert!(
            request["messages"][3]["content"]
                .as_str()
                .unwrap()
                .contains("/text")
        );
    }
}

#[test]
fn thought_that_uses_up_the_tokens_is_named_and_not_repeated() {
    let whole = json!({"choices": [{"message": {"content": null}, "finish_reason": "length"}]});
    let thinking = |runtime| {
        streamed(
            runtime,
            [json!({"content": "", "thinking": "Hm."})],
            "length",
        )
    };
    for (runtime, answer) in [
        ("ollama", thinking("ollama")),
        ("openai", thinking("openai")),
        ("openai", reply("200 OK", whole)),
    ] {
        let model = server([answer]);
        act(&accepting(5), runtime, &model, &["--model", "m"])
            .expect(1, "on reasoning")
            .expect(1, "--max-tokens");
        assert_eq!(model.posts().len(), 1);
    }
}

#[test]
fn a_refusal_and_a_filter_are_named_and_not_repeated() {
    let whole = json!({"choices": [{"message": {"content": null, "refusal": "I won't."}}]});
    for (answer, words) in [
        (reply("200 OK", whole), "refused: \"I won't.\""),
        (
            streamed(
                "openai",
                [json!({"refusal": "I "}), json!({"refusal": "won't."})],
                "stop",
            ),
            "refused: \"I won't.\"",
        ),
        (
            streamed("openai", [json!({"content": "{"})], "content_filter"),
            "content filter",
        ),
    ] {
        let (address, model) = (accepting(5), server([answer]));
        let ran = act(&address, "openai", &model, &["--model", "m", "--json"]).expect(1, words);
        assert_eq!(ran.json()["outcome"], "invalid");
        assert_eq!((model.posts().len(), address.posts().len()), (1, 0));
    }
}

#[test]
fn a_busy_server_is_waited_for_within_the_time_out() {
    let model = server([
        reply("503 Loading", ""),
        reply("429 Busy\r\nretry-after: 1", ""),
        ragged("openai"),
    ]);
    let start = Instant::now();
    act(
        &accepting(5),
        "openai",
        &model,
        &["--model", "m", "--tries", "1"],
    )
    .expect(0, "again in 1 s");
    assert!(start.elapsed() >= Duration::from_secs(1));

    let in_an_hour = httpdate::fmt_http_date(SystemTime::now() + Duration::from_secs(3600));
    for (answer, words) in [
        (
            reply("429 Busy\r\nretry-after: 3600", ""),
            "would pass --timeout",
        ),
        (
            reply(&format!("503 Busy\r\nretry-after: {in_an_hour}"), ""),
            "would pass --timeout",
        ),
        (
            reply("429 Busy", json!({"error": {"code": "insufficient_quota"}})),
            "insufficient_quota",
        ),
    ] {
        let model = server([answer]);
        act(&accepting(5), "openai", &model, &["--model", "m"]).expect(2, words);
        assert_eq!(model.posts().len(), 1);
    }
}

#[test]
fn a_reasoning_model_gets_its_limit_by_the_name_that_it_takes() {
    let model = Mock::start(|request| {
        let error = |param, message| {
            reply(
                "400 Bad",
                json!({"error": {"param": param, "message": message}}),
            )
        };
        match request.json() {
            asked if asked.get("max_tokens").is_some() => {
                error("max_tokens", "Use 'max_completion_tokens' instead.")
            }
            asked if asked["stream"] == true => error("stream", "You may not stream this model."),
            _ => reply(
                "200 OK",
                json!({"choices": [{"message": {"content": RAGGED}}]}),
            ),
        }
    });
    act(
        &accepting(5),
        "openai",
        &model,
        &["--model", "m", "--max-tokens", "9"],
    )
    .expect(0, "accepted");
    let asked = model.posts();
    assert!(asked[0].json()["max_tokens"] == 9 && asked[2].json()["max_completion_tokens"] == 9);
}

#[test]
fn trouble_in_the_middle_of_a_stream_is_told() {
    let start = stream_head("ollama") + &frame("ollama", json!({"content": "{"}), None);
    let model = server([start.clone() + "{\"error\":\"out of memory\"}\n"]);
    act(&accepting(5), "ollama", &model, &["--model", "m"]).expect(2, "out of memory");

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    let stalled = std::thread::spawn(move || {
        let mut socket = listener.accept().unwrap().0;
        Request::read(&socket).unwrap();
        socket.write_all(start.as_bytes()).unwrap();
        socket
    });
    let url = accepting(5).url;
    let args = [
        "act",
        &url,
        "--with",
        "ollama",
        "--endpoint",
        &endpoint,
        "--model",
        "m",
        "--timeout",
        "1",
    ];
    Scratch::new().run(&args).expect(2, "no body in 1 s");
    stalled.join().unwrap();
}

#[test]
fn a_schema_outside_the_dialect_is_still_enforced() {
    let form = json!({"type": "object", "not": {"required": ["secret"]}});
    let address = Mock::address(arrival(form), reply("200 OK", "{}"));
    let bad = streamed("ollama", [json!({"content": "{\"secret\":1}"})], "stop");
    act(
        &address,
        "ollama",
        &server([bad, ragged("ollama")]),
        &["--model", "m"],
    )
    .expect(0, "rejected: ");
    assert_eq!(address.posts()[0].body, RAGGED.as_bytes());
}
