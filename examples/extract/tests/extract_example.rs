//! The example, on its recorded replies and on Ollama.

use std::process::Command;

use gpt_extract::ask::genai::chat::ChatOptions;
use gpt_extract::ask::{Ask, Ending, Genai, Model, Request};
use gpt_extract::{Extractor, FaultKind};
use gpt_runtime::Form;
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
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
#[expect(dead_code, reason = "only its form is used")]
struct Note {
    #[form(len = 1..=40)]
    text: String,
    #[form(optional)]
    stars: Option<u8>,
}

fn ollama() -> String {
    std::env::var("OLLAMA_URL").expect("dev/scripts/live/ollama.sh sets OLLAMA_URL")
}

#[test]
#[ignore = "needs Ollama: dev/scripts/live/ollama.sh"]
fn ollama_fills_in_a_trip_or_is_told_the_bound_that_it_passed() {
    let mut example = Command::new(env!("CARGO_BIN_EXE_extract"));
    let output = example
        .args(["--model", "smol", "--endpoint", &ollama()])
        .output()
        .unwrap();
    let (shown, wanted) = match output.status.success() {
        true => (&output.stdout, "Trip {"),
        // So small a model may list more plans than there are, and such a list is not cut.
        false => (&output.stderr, "the last:\nat /plans"),
    };
    assert!(
        String::from_utf8_lossy(shown).contains(wanted),
        "{output:?}"
    );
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
    let frames = sent.lines().filter_map(|line| line.parse::<Value>().ok());
    let written: usize = frames
        .filter_map(|it| Some(it["message"]["content"].as_str()?.len()))
        .sum();
    println!(
        "stopped after {} bytes; Ollama wrote {written}",
        attempt.text.len()
    );
    assert!((attempt.text.len()..1500).contains(&written));
}

#[test]
#[cfg(feature = "llama")]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn a_local_model_fills_in_a_trip_or_is_told_the_bound_that_it_passed() {
    let mut example = Command::new(env!("CARGO_BIN_EXE_extract"));
    let output = (example
        .args(["--gguf", &std::env::var("GGUF").expect("GGUF")])
        .output())
    .unwrap();
    let (shown, wanted) = match output.status.success() {
        true => (&output.stdout, "Trip {"),
        false => (&output.stderr, ":\nat /"),
    };
    assert!(
        String::from_utf8_lossy(shown).contains(wanted),
        "{output:?}"
    );
}
