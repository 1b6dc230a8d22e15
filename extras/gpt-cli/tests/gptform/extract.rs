//! `gptform extract`, against a stand-in for a model.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::sync::Mutex;

use clients::{Api, End, Server, whole};
use serde_json::{Value, json};

const SCHEMA: &str = r#"{"type": "object", "required": ["seller", "total"],
    "properties": {"seller": {"type": "string"}, "total": {"type": "number", "maximum": 1e30}}}"#;

/// The line of each file, the summary, and the exit status.
fn extract<'a>(
    files: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>,
    server: &Server,
    more: impl IntoIterator<Item = &'a str>,
) -> (BTreeMap<String, Value>, String, i32) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(".schema"), SCHEMA).unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name.as_ref()), bytes).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_gptform"))
        .current_dir(&folder)
        .args([
            "extract", ".schema", ".", "--with", "openai", "--model", "local",
        ])
        .args(["--endpoint", &server.url, "--jobs", "50"])
        .args(more)
        .env("OPENAI_API_KEY", "private")
        .env("HTTP_PROXY", &server.url)
        .output()
        .unwrap();
    let mut lines = BTreeMap::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let line: Value = line.parse().unwrap();
        assert_eq!(
            lines.insert(line["file"].as_str().unwrap()[2..].to_owned(), line),
            None
        );
    }
    (
        lines,
        String::from_utf8(output.stderr).unwrap(),
        output.status.code().unwrap(),
    )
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
    let (lines, summary, status) = extract(files, &server, []);
    assert!(
        lines.len() == 1000
            && lines
                .iter()
                .all(|(name, line)| line["value"]["seller"] == **name),
        "{summary}"
    );
    assert!(
        status == 0 && summary.contains("1000 read, 0 failed; ") && server.seen().len() > 1200,
        "{summary}"
    );
}

#[test]
fn a_file_is_read_as_it_was_saved_and_no_key_or_proxy_is_used_by_accident() {
    let server = Server::answering(|seen| {
        let seller = seen.body["messages"][1]["content"].as_str().unwrap();
        Api::Chat.says(&invoice(seller), End::Finished)
    });
    let utf16 = "\u{feff}Café"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let files = [
        ("plain", Vec::from("Café")),
        ("marked", "\u{feff}Café".into()),
        ("wide", utf16),
        ("latin", b"Caf\xe9".into()),
        ("empty", Vec::new()),
    ];
    let (lines, summary, status) = extract(files, &server, ["--quotes", "/seller"]);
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
    let quote = json!([{"pointer": "/seller", "start": 3, "end": 8}]);
    assert_eq!(lines["marked"]["quotes"], quote);
    assert_eq!(
        (&*summary, status),
        ("3 read, 2 failed; 33 tokens in and 21 out\n", 1)
    );
    let is_private = |head: &str| !head.contains("private") && head.starts_with("post /v1/chat");
    assert!(server.seen().iter().all(|it| is_private(&it.head)));
}

#[test]
fn a_document_may_hold_no_value_or_several() {
    let saying =
        |reply: &'static str| Server::answering(move |_| Api::Chat.says(reply, End::Finished));
    let (lines, _, status) = extract(
        [("a", "A party!")],
        &saying(r#"{"value": null}"#),
        ["--optional"],
    );
    assert_eq!(
        (&lines["a"], status),
        (&json!({"file": "./a", "value": null}), 0)
    );

    let two = "{\"value\": [\n {\"seller\": \"Bo\", \"total\": 1},\r\n {\"seller\": \"Ada\", \"total\": 2}]}";
    let flags = ["--list", "2", "--quotes", "/seller"];
    let (lines, ..) = extract([("a", "Ada, Bo"), ("b", "Ada, Cy")], &saying(two), flags);
    assert_eq!(
        lines["a"]["quotes"][0],
        json!({"pointer": "/0/seller", "start": 5, "end": 7})
    );
    assert!(
        lines["b"]["error"]
            .to_string()
            .contains("not copied exactly")
    );
}

#[test]
fn bad_input_is_named_before_any_request() {
    let server = Server::answering(|_| String::new());
    let (_, said, status) = extract([("a", "Ada")], &server, ["--quotes", "/seler"]);
    assert!(
        status == 2 && said.contains(r#"did you mean "/seller"?"#),
        "{said}"
    );
    let (_, said, status) = extract([(".schema", "false"), ("a", "Ada")], &server, []);
    assert!(status == 2 && said.contains("admits no value"), "{said}");
    let (lines, _, status) = extract([("a", "%PDF-1.4\n")], &server, ["--quotes", "/seller"]);
    assert!(status == 1 && lines["a"]["error"].to_string().contains("needs text"));
    assert!(server.seen().is_empty());
}

#[test]
#[cfg(not(feature = "llama"))]
fn without_its_feature_llama_says_how_to_get_it() {
    let scratch = crate::run::Scratch::new().with("schema", SCHEMA);
    let args = [
        "extract", "schema", "-", "--with", "llama", "--model", "a.gguf",
    ];
    scratch.run(&args).expect(2, "--features llama");
}
