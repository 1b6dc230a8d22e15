//! The commands that only read.

use serde_json::{Value, json};

use crate::{
    mock::{Mock, arrival, reply},
    run::{Ran, Scratch, note_form},
};

fn notes() -> Scratch {
    let scratch = Scratch::new().with("short", note_form(5).to_string());
    scratch.with("long", note_form(2000).to_string())
}

#[test]
fn review_exits_1_only_for_a_consumer_that_is_named() {
    let scratch = notes();
    scratch
        .run(&["review", "long"])
        .expect(0, "llama.cpp: fails");
    scratch
        .run(&["review", "long", "--for", "mcp", "--for", "llama.cpp"])
        .expect(1, "at: /text");
    scratch
        .run(&["review", "short", "--for", "llama.cpp"])
        .expect(0, "llama.cpp: warns");
    scratch
        .run(&["review", "short", "--for", "lama"])
        .expect(2, "llama.cpp");

    let review = scratch
        .run(&["review", "long", "--for", "llama.cpp", "--json"])
        .json();
    assert_eq!(review["consumers"][0]["findings"][0]["path"], "/text");
    assert_eq!(review["largest_body"]["plain"], 2011);
}

#[test]
fn diff_exits_1_unless_the_same_or_narrower() {
    let pattern = |pattern| json!({"type": "string", "pattern": pattern}).to_string();
    let scratch = notes()
        .with("a", pattern("^a+$"))
        .with("b", pattern("^aa*$"));
    scratch
        .run(&["diff", "short", "short"])
        .expect(0, "the same");
    scratch
        .run(&["diff", "long", "short"])
        .expect(0, "narrower: /text");
    scratch
        .run(&["diff", "a", "b"])
        .expect(1, "undecided: root");
    scratch.run(&["diff", "-", "-"]).expect(2, "only one");

    let diff = scratch
        .run(&["diff", "short", "long", "--json"])
        .expect(1, "")
        .json();
    let change = r#"now accepts "xxxxxx" (string 1..=5 became string 1..=2000)"#;
    let wider = json!({"path": "/text", "change": change, "witness": {"text": "xxxxxx"}});
    assert_eq!(
        diff,
        json!({"wider": [wider], "narrower": [], "undecided": [], "abridged": false})
    );
}

#[test]
fn a_form_is_the_same_from_anywhere() {
    let (form, saved) = (note_form(5), arrival(note_form(5)));
    let address = Mock::address(saved.clone(), String::new());
    let utf16 = format!("\u{feff}{form:#}").replace('\n', "\r\n");
    let scratch = notes()
        .with("stdin", form.to_string())
        .with("arrival", saved.to_string())
        .with("form.snap", format!("---\nsource: x.rs\n---\n{form:#}\n"))
        .with(
            "utf16",
            utf16
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>(),
        );
    let expected = scratch.run(&["review", "short"]).out;
    for source in ["-", "arrival", "form.snap", "utf16", &address.url] {
        assert_eq!(scratch.run(&["review", source]).expect(0, "").out, expected);
    }
}

#[test]
fn trouble_shows_its_place() {
    let scratch = Scratch::new()
        .with("comma", "{\n  \"type\": \"null\",\n}")
        .with(
            "typo",
            "{\"p\": \"\", \"m\": [],\n \"s\": {\"maxLength\": \"4\"}}",
        );
    scratch.run(&["review", "comma"]).expect(
        2,
        "comma:2:17\n  |   \"type\": \"null\",\n  |                 ^",
    );
    scratch.run(&["review", "typo"]).expect(2, "typo:2:21");
    scratch
        .run(&["review", "gone"])
        .expect(2, "cannot read gone");
    let other = Mock::start(|_| reply("200 OK", "{}"));
    scratch
        .run(&["review", &other.url])
        .expect(2, "not a GPT address");
}

#[test]
fn check_is_strict_and_fails_closed() {
    let check = |body: &[u8]| notes().with("stdin", body).run(&["check", "short", "-"]);
    check(b" {\"text\": \"hi\"}\n").expect(0, "accepted");
    check(b"{\n \"text\": \"far too long\"}").expect(1, "standard input:2:10");
    let repeated = br#"{"text":"a","te\u0078t":"b"}"#;
    for body in [
        repeated,
        &b"\xEF\xBB\xBF{\"text\":\"a\"}"[..],
        b"{\"text\":\"a\"} x",
        b"\xFF",
        b"",
        b"1e400",
    ] {
        check(body).expect(1, "rejected: ");
    }

    let remote = Mock::start(|_| panic!("a reference was fetched"));
    let scratch = Scratch::new()
        .with("stdin", "null")
        .with("typo", r#"{"$defs": {"unused": {"maxLenght": 1}}}"#)
        .with("remote", json!({"$ref": remote.url}).to_string());
    scratch.run(&["check", "typo", "-"]).expect(2, "maxLenght");
    scratch
        .run(&["check", "remote", "-"])
        .expect(2, "never fetched");
}

#[test]
fn samples_are_seeded_and_pass_check() {
    let scratch = notes().with("none", "false");
    let sample = |seed| {
        scratch
            .run(&["sample", "long", "-n", "5", "--seed", seed])
            .out
    };
    assert_eq!(sample("1"), sample("1"));
    assert_ne!(sample("1"), sample("2"));
    assert_eq!(sample("1").lines().count(), 5);
    let one = scratch.run(&["sample", "long"]).out;
    notes()
        .with("stdin", one)
        .run(&["check", "long", "-"])
        .expect(0, "accepted");
    scratch.run(&["sample", "none"]).expect(1, "found no body");
}

#[test]
fn a_view_passes_review_or_says_why_not() {
    let view = notes()
        .run(&["view", "short", "--for", "anthropic"])
        .expect(0, "1 to 5 characters");
    let scratch = Scratch::new()
        .with("view", view.out)
        .with("bare", r#"{"type":"null"}"#);
    scratch
        .run(&["review", "view", "--for", "anthropic"])
        .expect(0, "anthropic: ok");
    scratch
        .run(&["view", "bare", "--for", "openai"])
        .expect(1, "wrap it in a struct");
    scratch
        .run(&["view", "bare", "--for", "openai", "--reshape", "--json"])
        .expect(0, r#""properties":{"value":{"type":"null"}}"#);
    let scratch = scratch.with("reply", "Sure: {value: None}");
    let back = scratch.run(&["repair", "bare", "reply", "--for", "openai"]);
    assert_eq!(back.expect(0, "").out, "null\n");
}

#[test]
fn a_form_s_text_cannot_drive_the_terminal() {
    let hostile = "\x1b]0;x\x07\u{9b}2J\u{202e}";
    let scratch = Scratch::new().with("form", json!({"enum": [hostile]}).to_string());
    for command in ["review", "sample"] {
        let out = scratch.run(&[command, "form"]).expect(0, "").out;
        assert!(
            !out.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
            "{out:?}"
        );
    }
    assert_eq!(
        scratch.run(&["sample", "form"]).json(),
        Value::from(hostile)
    );
}

#[test]
fn colour_is_for_terminals() {
    let scratch = notes();
    assert!(!scratch.run(&["review", "long"]).out.contains('\x1b'));
    Ran::from(
        scratch
            .command(&["review", "long"])
            .env("CLICOLOR_FORCE", "1"),
    )
    .expect(0, "\x1b[");
}

#[test]
fn every_command_has_examples_and_completions() {
    let scratch = Scratch::new();
    let completions = scratch
        .run(&["completions", "bash"])
        .expect(0, "llama.cpp")
        .out;
    for command in [
        "review", "diff", "view", "sample", "check", "repair", "act", "probe",
    ] {
        scratch.run(&[command, "--help"]).expect(0, "Example");
        assert!(completions.contains(command));
    }
}
