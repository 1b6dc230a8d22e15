//! The batch, against a server that often fails.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::sync::Mutex;

use clients::{Api, End, Server, whole};
use serde_json::{Value, json};

/// The line of each file, and the summary.
fn batch(
    files: impl IntoIterator<Item = (String, Vec<u8>)>,
    model: &str,
    server: &Server,
) -> (BTreeMap<String, Value>, String) {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let mut command = Command::new(env!("CARGO_BIN_EXE_batch"));
    command
        .arg(folder.path())
        .args(["--model", model, "--endpoint", &server.url, "--jobs", "50"]);
    let output = command
        .env("ANTHROPIC_API_KEY", "private")
        .env("HTTP_PROXY", &server.url)
        .output()
        .unwrap();
    let mut lines = BTreeMap::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let line: Value = line.parse().unwrap();
        assert_eq!(
            lines.insert(line["file"].as_str().unwrap().to_owned(), line),
            None
        );
    }
    (lines, String::from_utf8(output.stderr).unwrap())
}

fn invoice(seller: &str) -> String {
    json!({"seller": seller, "total": 1}).to_string()
}

#[test]
fn a_thousand_documents_give_a_thousand_results_though_a_fifth_of_requests_fail() {
    let requests = Mutex::new(BTreeMap::<u64, u64>::new());
    let server = Server::answering(move |seen| {
        let seller = seen.body["messages"][1]["content"].as_str().unwrap();
        let number = seller.parse().unwrap();
        let count = *requests
            .lock()
            .unwrap()
            .entry(number)
            .and_modify(|it| *it += 1)
            .or_default();
        match fastrand::Rng::with_seed(number * 100 + count).u8(..25) {
            0 => whole("429 Too Many Requests\r\nretry-after: 1", json!({})),
            1 => whole("500 Internal Server Error", json!({})),
            2 => whole("503 Service Unavailable", json!({})),
            3 => String::new(),
            4 => Api::Chat.says(&invoice("another firm"), End::Dropped),
            _ => Api::Chat.says(&invoice(seller), End::Finished),
        }
    });
    let files = (0..1000).map(|number| (number.to_string(), number.to_string().into_bytes()));
    let (lines, summary) = batch(files, "openai::local", &server);
    assert!(
        lines.len() == 1000
            && lines
                .iter()
                .all(|(name, line)| line["value"]["seller"] == **name),
        "{summary}"
    );
    assert!(
        summary.starts_with("1000 values, 0 errors; ") && server.seen().len() > 1200,
        "{summary}"
    );
}

#[test]
fn a_file_is_read_as_it_was_saved_and_no_key_or_proxy_is_used_by_accident() {
    let server = Server::answering(|seen| {
        Api::Anthropic.says(
            &invoice(seen.body["messages"][0]["content"].as_str().unwrap()),
            End::Finished,
        )
    });
    let utf16 = "\u{feff}Café"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files = [
        ("plain", "Café".into()),
        ("marked", "\u{feff}Café".into()),
        ("wide", utf16),
        ("latin", b"Caf\xe9".into()),
        ("empty", Vec::new()),
    ];
    let (lines, summary) = batch(
        files.map(|(name, bytes)| (name.to_owned(), bytes)),
        "claude-sonnet-4-5",
        &server,
    );
    assert!(
        ["plain", "marked", "wide"]
            .iter()
            .all(|it| lines[*it]["value"]["seller"] == "Café"),
        "{lines:?}"
    );
    assert!(
        lines["latin"]["error"].to_string().contains("UTF-8")
            && lines["empty"]["error"].to_string().contains("blank")
    );
    assert_eq!(
        summary,
        "3 values, 2 errors; 33 tokens in and 21 out, and 0 replies with no count\n"
    );
    assert!(
        server
            .seen()
            .iter()
            .all(|it| !it.head.contains("private") && it.head.starts_with("post /messages"))
    );
}
