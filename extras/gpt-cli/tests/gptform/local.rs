//! `--with llama`, and its downloads from a stand-in for the hub. `dev/scripts/live/local.sh` runs these.

use std::fs;
use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use clients::{Server, whole};
use serde_json::json;

use crate::mock::{Mock, arrival, reply};
use crate::run::{Ran, Scratch, note_form};

const NAME: &str = "hf:owner/repo/small/model.gguf";
const CACHED: &str = "home/hub/models--owner--repo/snapshots/c0ffee/small/model.gguf";
/// What is said of a file that was fetched, and only begins as a model does.
const FETCHED: &str = "damaged or incomplete";

#[derive(Clone, Copy, PartialEq)]
enum First {
    Whole,
    /// The first download ends half way.
    BreaksOff,
    /// It does so, and states no length by which a client could tell.
    BreaksOffUnseen,
}

fn hub(file: Vec<u8>, first: First) -> Server {
    let is_first = AtomicBool::new(true);
    Server::start(move |seen, socket| {
        if !seen
            .head
            .starts_with("get /owner/repo/resolve/main/small/model.gguf ")
        {
            _ = socket.write_all(whole("404 Not Found", json!({})).as_bytes());
            return;
        }
        let range = seen
            .head
            .lines()
            .find_map(|it| it.strip_prefix("range: bytes="));
        let (start, last) = range.unwrap().split_once('-').unwrap();
        let is_download = last.is_empty();
        let (start, last) = (
            start.parse().unwrap(),
            last.parse().unwrap_or(file.len() - 1),
        );
        let mut body = &file[start..=last];
        let mut length = format!("content-length: {}\r\n", body.len());
        if is_download && is_first.swap(false, SeqCst) && first != First::Whole {
            body = &body[..body.len() / 2];
            length.retain(|_| first == First::BreaksOff);
        }
        let head = format!(
            "HTTP/1.1 206 Partial Content\r\nconnection: close\r\netag: \"abc\"\r\nx-repo-commit: c0ffee\r\n\
             {length}content-range: bytes {start}-{last}/{}\r\n\r\n",
            file.len()
        );
        _ = socket
            .write_all(head.as_bytes())
            .and_then(|()| socket.write_all(body));
    })
}

fn stub() -> Vec<u8> {
    b"GGUF"
        .iter()
        .copied()
        .chain((0..=255).cycle().take(100_000))
        .collect()
}

fn scratch() -> Scratch {
    Scratch::new()
        .with("form", note_form(40).to_string())
        .with("stdin", "Say hello.")
}

fn extract(scratch: &Scratch, hub: &Server, model: &str) -> Ran {
    let args = [
        "extract",
        "form",
        "-",
        "--with",
        "llama",
        "--threads",
        "1",
        "--cut-to-fit",
        "--model",
        model,
    ];
    let mut command = scratch.command(&args);
    // No test may find the user's cache, token or proxy.
    command
        .env_clear()
        .env("HF_HOME", scratch.0.path().join("home"));
    Ran::from(
        command
            .env("HF_ENDPOINT", &hub.url)
            .env("HF_TOKEN", "secret"),
    )
}

fn gguf() -> String {
    std::env::var("GGUF").expect("GGUF")
}

#[test]
fn a_file_is_fetched_once_into_the_usual_cache() {
    let (scratch, hub) = (scratch(), hub(stub(), First::Whole));
    extract(&scratch, &hub, NAME).expect(2, FETCHED);
    assert!(fs::read(scratch.0.path().join(CACHED)).unwrap() == stub());
    let requests = hub.seen();
    assert!(
        requests
            .iter()
            .all(|it| it.head.contains("authorization: bearer secret"))
    );
    extract(&scratch, &hub, NAME).expect(2, FETCHED);
    assert_eq!(hub.seen().len(), requests.len());
}

#[test]
fn a_broken_download_is_not_taken_for_a_model() {
    for (first, resumed_at) in [
        (First::BreaksOff, stub().len() / 2),
        (First::BreaksOffUnseen, 0),
    ] {
        let (scratch, hub) = (scratch(), hub(stub(), first));
        extract(&scratch, &hub, NAME).expect(2, "cannot download");
        assert!(!scratch.0.path().join(CACHED).exists());
        extract(&scratch, &hub, NAME).expect(2, FETCHED);
        assert!(fs::read(scratch.0.path().join(CACHED)).unwrap() == stub());
        assert!(
            hub.seen()
                .last()
                .unwrap()
                .head
                .contains(&format!("bytes={resumed_at}-"))
        );
    }
}

#[test]
fn a_wrong_name_is_explained() {
    let (scratch, hub) = (scratch(), hub(stub(), First::Whole));
    for name in [
        "hf:",
        "hf:owner/repo",
        "hf:owner/repo/",
        "hf:owner/repo/../model.gguf",
    ] {
        extract(&scratch, &hub, name).expect(2, "write hf:owner/repo/file.gguf");
    }
    assert!(hub.seen().is_empty());
    extract(&scratch, &hub, "hf:owner/repo/other.gguf").expect(2, "the hub has no such file");
    let gated = Server::giving([whole("401 Unauthorized", json!({}))]);
    extract(&scratch, &gated, NAME).expect(2, "HF_TOKEN");
    scratch
        .run(&["extract", "form", "-", "--with", "llama"])
        .expect(2, "needs --model");
}

#[test]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn one_command_takes_a_text_to_a_value_and_llama_cpp_is_quiet() {
    let hub = hub(fs::read(gguf()).unwrap(), First::Whole);
    let ran = extract(&scratch(), &hub, NAME).expect(0, "1 read, 0 failed");
    assert!(
        ran.json()["value"]["text"].is_string() && ran.err.lines().count() == 1,
        "{ran:?}"
    );
}

#[test]
#[ignore = "needs a model: dev/scripts/live/local.sh"]
fn it_acts_under_a_form_and_under_another_schema() {
    let open =
        json!({"type": "object", "required": ["yes"], "properties": {"yes": {"type": "boolean"}}});
    for schema in [note_form(20), open] {
        let address = Mock::address(arrival(schema), reply("200 OK", r#"{"stored":1}"#));
        let args = [
            "act",
            &address.url,
            "--with",
            "llama",
            "--threads",
            "1",
            "--cut-to-fit",
            "--model",
            &gguf(),
        ];
        Scratch::new().run(&args).expect(0, "stored");
    }
}
