//! Real Ollama and real llama-server. `dev/scripts/live/clients.sh` runs these.

use std::net::TcpListener;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use gpt_extract::ask::genai::chat::ChatOptions;
use gpt_extract::ask::{Attachment, FailureKind, Progress};
use serde_json::json;

use crate::*;

fn variable(name: &str) -> String {
    std::env::var(name).expect(name)
}

fn options() -> ChatOptions {
    ChatOptions::default()
        .with_temperature(0.0)
        .with_max_tokens(60)
}

/// The model's own window is 256 tokens, and its largest 8,192.
fn ollama() -> Genai {
    Genai::new("narrow")
        .unwrap()
        .endpoint(&variable("OLLAMA_URL"))
        .options(options())
}

async fn with_words(model: &Genai, words: usize) -> Result<Answer<Note>, AskError> {
    let prompt = format!("{}\nWrite the text \"hi\".", "word ".repeat(words));
    Extractor::new()
        .cut_to_fit()
        .ask(model, Ask::new(prompt).show_schema(false).tries(1))
        .await
}

/// Asks for a long reply, and calls `kill` once it has begun.
async fn interrupted(
    model: &Genai,
    kill: impl Fn() + Send + Sync,
) -> Result<Answer<gpt_extract::Body>, AskError> {
    let is_killed = AtomicBool::new(false);
    let ask = Ask::new("Tell a story.")
        .show_schema(false)
        .tries(1)
        .watch(|progress| {
            if matches!(progress, Progress::Writing { text, .. } if text.len() > 5)
                && !is_killed.swap(true, SeqCst)
            {
                kill();
            }
        });
    let story =
        Extractor::from_form(r#"{"type":"string","minLength":100,"maxLength":100}"#).unwrap();
    let outcome = story.cut_to_fit().ask(model, ask).await;
    assert!(is_killed.load(SeqCst));
    outcome
}

#[tokio::test]
#[ignore = "needs Ollama: dev/scripts/live/clients.sh"]
async fn ollama_reads_all_of_a_long_prompt_or_says_that_it_cannot() {
    let compatible = Genai::new("openai::narrow")
        .unwrap()
        .endpoint(&format!("{}/v1", variable("OLLAMA_URL")));
    for model in [ollama(), compatible.options(options())] {
        assert!(with_words(&model, 400).await.unwrap().usage().input > Some(400));
    }
    let error = with_words(&ollama(), 9000).await.unwrap_err();
    assert!(
        error.failure().unwrap().kind == FailureKind::InputTooLong
            && error.to_string().contains("at most 8192"),
        "{error}"
    );

    let ask = Ask::new("A note.").attach(Attachment::new(PNG).unwrap());
    let error = Extractor::<Note>::new()
        .ask(ollama(), ask)
        .await
        .unwrap_err();
    assert_eq!(error.failure().unwrap().kind, FailureKind::UnsupportedFile);
}

#[tokio::test]
#[ignore = "needs Ollama: dev/scripts/live/clients.sh"]
async fn ollama_s_runner_dies_in_the_middle_of_a_reply() {
    let kill = || {
        assert!(
            Command::new("pkill")
                .args(["-KILL", "-P", &variable("OLLAMA_PID")])
                .status()
                .unwrap()
                .success()
        )
    };
    let model = ollama().options(
        options()
            .with_max_tokens(120)
            .with_extra_body(json!({"options": {"num_thread": 1}})),
    );
    let error = interrupted(&model.clone().retries(0), kill)
        .await
        .unwrap_err();
    println!("{error}");
    assert!(error.failure().is_some(), "{error}");
    assert_eq!(interrupted(&model, kill).await.unwrap().attempts.len(), 1);
}

struct Stopped(Child);

impl Drop for Stopped {
    fn drop(&mut self) {
        self.0.kill().unwrap();
        self.0.wait().unwrap();
    }
}

#[tokio::test]
#[ignore = "needs llama-server and a model: dev/scripts/live/clients.sh"]
async fn llama_server_refuses_a_long_prompt_and_dies_in_the_middle_of_a_reply() {
    let place = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let mut command = Command::new(variable("LLAMA_SERVER"));
    command.args([
        "--host",
        "127.0.0.1",
        "--port",
        &place.port().to_string(),
        "--model",
        &variable("GGUF"),
    ]);
    command.args([
        "--offline",
        "--ctx-size",
        "512",
        "--parallel",
        "1",
        "--threads",
        "1",
        "--chat-template",
        "chatml",
    ]);
    let mut server = Stopped(
        command
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    while std::net::TcpStream::connect(place).is_err() {
        assert_eq!(server.0.try_wait().unwrap(), None);
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    let model = Genai::new("openai::smol")
        .unwrap()
        .endpoint(&format!("http://{place}/v1"))
        .options(options());
    assert!(with_words(&model, 100).await.unwrap().usage().input > Some(100));
    let error = with_words(&model, 600).await.unwrap_err();
    assert!(
        error.failure().unwrap().kind == FailureKind::InputTooLong
            && error.to_string().contains("--ctx-size"),
        "{error}"
    );

    let id = server.0.id().to_string();
    let kill = || {
        assert!(
            Command::new("kill")
                .args(["-KILL", &id])
                .status()
                .unwrap()
                .success()
        )
    };
    let error = interrupted(&model.retries(1), kill).await.unwrap_err();
    assert_eq!(
        error.failure().unwrap().kind,
        FailureKind::Connection,
        "{error}"
    );
}
