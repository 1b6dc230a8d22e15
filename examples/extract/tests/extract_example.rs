//! The example, and the ready client against servers on loopback.

use std::process::Command;

use gpt_extract::ask::genai::{Client, chat::ChatOptions, resolver::AuthData};
use gpt_extract::ask::{Answer, Ask, AskError, Cause, Ending, Genai, Model, Request};
use gpt_extract::{Consumer, Extractor, FaultKind};
use gpt_runtime::Form;
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

fn example(args: &[&str]) -> String {
    let output = Command::new(env!("CARGO_BIN_EXE_extract"))
        .args(args)
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8([output.stderr, output.stdout].concat()).unwrap()
}

#[test]
fn the_example_runs_with_no_server() {
    let shown = example(&[]);
    assert!(
        shown.contains(r#"city: "Vienna""#) && !shown.contains('\x1b'),
        "{shown}"
    );
}

#[derive(Debug, Form)]
#[form(root)]
struct Note {
    #[form(len = 1..=40)]
    text: String,
    #[form(optional)]
    stars: Option<u8>,
}

/// Asks once at a server that sends `events`. Returns the request's first line and its body too.
async fn ask(name: &str, events: &[Value]) -> (Result<Answer<Note>, AskError>, String, Value) {
    ask_for_status(name, "200 OK", events).await
}

async fn ask_for_status(
    name: &str,
    status: &str,
    events: &[Value],
) -> (Result<Answer<Note>, AskError>, String, Value) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let client =
        Client::builder().with_auth_resolver_fn(|_| Ok(Some(AuthData::from_single("test"))));
    let client = client.with_reqwest(reqwest::Client::builder().no_proxy().build().unwrap());
    let model = Genai::with_client(client.build().unwrap(), name);
    let model = model.endpoint(&format!("http://{}", listener.local_addr().unwrap()));
    // As a server's handler would, which needs the loop to be `Send`.
    let asking = tokio::spawn(async move {
        Extractor::new()
            .ask(&model, Ask::new("A note.").tries(1))
            .await
    });

    let mut socket = BufReader::new(listener.accept().await.unwrap().0);
    let mut head = String::new();
    while socket.read_line(&mut head).await.unwrap() > 2 {}
    let length = head
        .lines()
        .find_map(|line| line.strip_prefix("content-length: "));
    let mut body = vec![0; length.unwrap().parse().unwrap()];
    socket.read_exact(&mut body).await.unwrap();
    let mut reply = format!(
        "HTTP/1.1 {status}\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n"
    );
    for event in events {
        if let Some(name) = event["type"].as_str() {
            reply += &format!("event: {name}\n");
        }
        reply += &format!(
            "data: {}\n\n",
            event.as_str().map_or(event.to_string(), str::to_owned)
        );
    }
    socket.write_all(reply.as_bytes()).await.unwrap();
    drop(socket);
    let line = head.lines().next().unwrap().to_owned();
    (
        asking.await.unwrap(),
        line,
        serde_json::from_slice(&body).unwrap(),
    )
}

fn chat(delta: Value, reason: &str) -> [Value; 3] {
    let end = json!({"choices": [{"delta": {}, "finish_reason": reason}]});
    [json!({"choices": [{"delta": delta}]}), end, json!("[DONE]")]
}

#[tokio::test]
async fn ollama_is_held_to_the_form_with_room_past_its_bounds() {
    let (answer, line, request) = ask(
        "llama3.2",
        &chat(json!({"content": r#"{"text":"hi"}"#}), "stop"),
    )
    .await;
    let Note { text, stars } = answer.unwrap().value;
    assert_eq!((&*text, stars), ("hi", None));
    assert!(line.starts_with("POST /v1/chat/completions ") && request["model"] == "llama3.2");
    assert_eq!(
        request["response_format"]["json_schema"]["schema"],
        Extractor::<Note>::new()
            .consumer(Consumer::Ollama)
            .schema()
            .parse::<Value>()
            .unwrap()
    );
}

#[tokio::test]
async fn an_error_from_ollama_names_no_other_provider() {
    let lacking = json!({"error": {"message": "model 'lama3.2' not found"}});
    for status in ["404 Not Found", "200 OK"] {
        let (answer, ..) = ask_for_status("lama3.2", status, std::slice::from_ref(&lacking)).await;
        let error = answer.unwrap_err().to_string();
        assert!(
            error.contains("Ollama") && error.contains("not found"),
            "{error}"
        );
        assert!(!error.contains("OpenAI"), "{error}");
    }
}

#[tokio::test]
async fn a_hosted_provider_gets_a_view_that_it_takes() {
    let reply = chat(json!({"content": r#"{"text":"hi","stars":null}"#}), "stop");
    let (answer, _, request) = ask("gpt-4o", &reply).await;
    let answer = answer.unwrap();
    assert!(answer.value.stars.is_none() && answer.changes.is_empty());
    let schema = &request["response_format"]["json_schema"]["schema"];
    assert_eq!(schema["properties"]["stars"]["anyOf"][1]["type"], "null");

    let events = [
        json!({"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}}),
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": r#"{"text":""}"#}}),
        json!({"type": "message_stop"}),
    ];
    let (answer, _, request) = ask("claude-sonnet-4-5", &events).await;
    assert_eq!(
        answer.unwrap_err().attempts[0].faults[0].kind(),
        FaultKind::MinLength
    );
    let text = &request["output_config"]["format"]["schema"]["properties"]["text"];
    assert!(
        text["type"] == "string" && text.get("maxLength").is_none(),
        "{request}"
    );
}

#[tokio::test]
async fn the_ways_that_a_reply_ends_are_told_apart() {
    let cause = async |delta, reason| {
        ask("gpt-4o", &chat(delta, reason))
            .await
            .0
            .unwrap_err()
            .cause
    };
    assert!(matches!(
        cause(json!({"content": "{"}), "length").await,
        Cause::CutOff
    ));
    assert!(matches!(
        cause(json!({"reasoning_content": "Hm."}), "length").await,
        Cause::NoRoom
    ));
    assert!(matches!(
        cause(json!({"content": "{"}), "content_filter").await,
        Cause::Refused(_)
    ));
    assert!(
        matches!(cause(json!({"refusal": "No."}), "stop").await, Cause::Refused(words) if words == "No.")
    );
    let broken = ask("gpt-4o", &[json!({"error": {"message": "overloaded"}})])
        .await
        .0;
    assert!(matches!(broken.unwrap_err().cause, Cause::Client(_)));
}

fn ollama() -> String {
    std::env::var("OLLAMA_URL").expect("dev/scripts/live/ollama.sh sets OLLAMA_URL")
}

#[test]
#[ignore = "needs Ollama: dev/scripts/live/ollama.sh"]
fn ollama_fills_in_a_trip() {
    assert!(example(&["--model", "smol", "--endpoint", &ollama()]).contains("Trip {"));
}

#[tokio::test]
#[ignore = "needs Ollama: dev/scripts/live/ollama.sh"]
async fn ollama_does_not_end_a_number_at_its_bound() {
    let model = Genai::new("smol").unwrap().endpoint(&ollama());
    let model = model.options(ChatOptions::default().with_temperature(0.0));
    let ask = Ask::new("45 nights in Oslo").show_schema(false);
    let error = Extractor::<Stay>::new().ask(&model, ask).await.unwrap_err();
    assert!(error.to_string().contains("the maximum is 30"), "{error}");
}

#[derive(Debug, Form)]
#[form(root)]
#[expect(dead_code, reason = "only its form is used")]
struct Stay {
    #[form(range = 1..=30)]
    nights: u8,
}

#[tokio::test]
#[ignore = "needs Ollama: dev/scripts/live/ollama.sh"]
async fn ollama_is_stopped_in_a_runaway_and_ends_the_request() {
    // A relay tells Ollama when the client has hung up, and hears it out.
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let real = Genai::new("smol")
        .unwrap()
        .endpoint(&format!("http://{}", listener.local_addr().unwrap()));
    let relay = tokio::spawn(async move {
        let (mut from_client, mut to_client) = listener.accept().await.unwrap().0.into_split();
        let server = TcpStream::connect(ollama().trim_start_matches("http://")).await;
        let (mut from_server, mut to_server) = server.unwrap().into_split();
        tokio::spawn(async move { tokio::io::copy(&mut from_client, &mut to_server).await });
        let mut sent = Vec::new();
        while let Ok(count @ 1..) = from_server.read_buf(&mut sent).await {
            let _ = to_client.write_all(&sent[sent.len() - count..]).await;
        }
        String::from_utf8_lossy(&sent).into_owned()
    });

    // This grammar does not let the model stop before 1,500 characters.
    let model = async |mut request: Request| {
        let text = json!({"type": "string", "minLength": 1500, "maxLength": 1900});
        request.schema =
            json!({"type": "object", "properties": {"text": text}, "required": ["text"]})
                .to_string();
        (&real).reply(request).await
    };
    let ask = Ask::new("Tell a long story.")
        .tries(1)
        .show_schema(false)
        .stop_early(true);
    let error = Extractor::<Note>::new().ask(model, ask).await.unwrap_err();
    let attempt = &error.attempts[0];
    assert_eq!(
        (attempt.ending, attempt.faults[0].kind()),
        (Ending::Stopped, FaultKind::MaxLength)
    );

    let sent = relay.await.unwrap();
    let frames = sent
        .lines()
        .filter_map(|line| line.strip_prefix("data: ")?.parse::<Value>().ok());
    let written: usize = frames
        .filter_map(|it| Some(it["choices"][0]["delta"]["content"].as_str()?.len()))
        .sum();
    println!(
        "stopped after {} bytes; Ollama wrote {written}",
        attempt.text.len()
    );
    assert!((attempt.text.len()..1500).contains(&written));
}
