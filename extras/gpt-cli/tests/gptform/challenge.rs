//! `act`, at an address that challenges its posts.

use serde_json::{Value, json};

use crate::{
    mock::{Mock, arrival, reply},
    run::{Ran, Scratch, note_form},
};

const NOTE: &str = "{ \"text\": \"hi\" }\n";
/// The RFC 9530 digest of `NOTE`.
const DIGEST: &str = "sha-256=:Zx5Vj+VhcSc7i7kppKQKFyc4ypcpUwBveeMGUBCTgeM=:";

fn purpose() -> Value {
    json!({
        "id": "use", "kind": "declaration", "actor": "client", "interaction": "inline",
        "required": true, "message": "Why?\naccepted: 200 OK\u{1b}[2J", "reason": "To know.\nok: yes",
        "schema": {"type": "string", "enum": ["study", "a=b"]},
    })
}

/// An address that asks `question`, and gives each submission `verdict`.
fn guarded(question: Value, verdict: &'static str) -> Mock {
    Mock::start(move |request| {
        let host = request
            .head
            .lines()
            .find_map(|it| it.strip_prefix("host: "));
        let origin = format!("http://{}", host.unwrap());
        if !request.is_post() {
            return reply("200 OK", arrival(note_form(5)));
        } else if request.head.starts_with("post /answers ") {
            return reply(verdict, "");
        } else if request.head.contains("input-proof: ip1.abc") {
            return reply("200 OK", r#"{"stored":1}"#);
        }
        let challenge = json!({
            "id": "ch_1", "version": 2, "issuer": origin, "request_state": "n",
            "issued_at": "2020-01-01T00:00:00Z", "expires_at": "2999-01-01T00:00:00Z",
            "scope": {
                "method": "POST", "target": format!("{origin}/"), "has_content": true,
                "content_digest": DIGEST,
            },
            "input_requests": [question],
            "submission": {
                "method": "POST", "target": format!("{origin}/answers"),
                "content_type": "application/crap-response+json",
            },
            "continuation": {"mode": "retry-original-request"}, "round": 1, "max_rounds": 3,
        });
        let problem = json!({"type": "https://crap.blah.dev/problems/input-required", "challenge": challenge});
        reply("403 Forbidden", problem)
    })
}

const PROVEN: &str = "204 No Content\r\ninput-proof: ip1.abc";

fn act(address: &Mock, more: &[&str]) -> Ran {
    let args = [&["act", &address.url, "--body", "-"], more].concat();
    Scratch::new().with("stdin", NOTE).run(&args)
}

#[test]
fn an_answer_earns_a_proof_and_the_same_bytes_are_posted_with_it() {
    let address = guarded(purpose(), PROVEN);
    let ran = act(
        &address,
        &["--answer", r#"use="a=b""#, "--answer", "unasked=1"],
    );
    assert_eq!(ran.expect(0, "accepted").json(), json!({"stored": 1}));
    let posts = address.posts();
    assert_eq!(posts.len(), 3);
    assert_eq!(posts[1].json()["input_responses"], json!({"use": "a=b"}));
    assert_eq!([&posts[0].body, &posts[2].body], [NOTE.as_bytes(); 2]);
}

#[test]
fn with_no_answer_the_questions_are_shown_as_quoted_text() {
    let address = guarded(purpose(), PROVEN);
    let shown = r#"
"use", required declaration
  > Why?
  > accepted: 200 OK\u001b[2J
  reason: "To know.\nok: yes"
  schema: {"type":"string","enum":["study","a=b"]}
answer with --answer ID=JSON
"#;
    assert_eq!(act(&address, &[]).expect(1, shown).out, "");
    let report = act(&address, &["--json"]).expect(1, shown).json();
    assert_eq!(report["outcome"], "challenged");
    assert_eq!(
        report["challenge"]["input_requests"][0]["message"],
        purpose()["message"]
    );
    assert_eq!(address.posts().len(), 2);
}

#[test]
fn an_approval_is_shown_and_takes_only_a_receipt() {
    let approval = json!({
        "id": "ok", "kind": "approval", "actor": "user", "interaction": "out_of_band",
        "required": true, "message": "May it?", "url": "https://atlas.example/consent",
    });
    let address = guarded(approval, PROVEN);
    act(&address, &[]).expect(1, r#"takes place at: "https://atlas.example/consent""#);
    act(&address, &["--answer", "ok=true"]).expect(1, "proof_type and proof");
    assert_eq!(address.posts().len(), 2);
    act(
        &address,
        &["--answer", r#"ok={"proof_type":"note","proof":"r-1"}"#],
    )
    .expect(0, "accepted");
}

#[test]
fn an_answer_that_does_not_fit_or_gives_a_secret_is_not_sent() {
    let address = guarded(purpose(), PROVEN);
    act(&address, &["--answer", r#"use="fun""#])
        .expect(1, "does not fit")
        .expect(1, "  > Why?");
    assert_eq!(address.posts().len(), 1);

    let mut prying = purpose();
    prying["message"] = json!("Your API key?");
    let address = guarded(prying, PROVEN);
    act(&address, &["--answer", r#"use="study""#]).expect(1, "may be disclosed");
    assert_eq!(address.posts().len(), 1);
}

#[test]
fn without_a_proof_the_act_is_not_posted_again() {
    for (verdict, code, words) in [
        ("422 No", 1, "refused the answers"),
        ("503 Later", 2, "no proof"),
    ] {
        let address = guarded(purpose(), verdict);
        act(&address, &["--answer", r#"use="study""#]).expect(code, words);
        assert_eq!(address.posts().len(), 2);
    }
    act(&guarded(json!({}), PROVEN), &[]).expect(2, "rejected the server's challenge");
}

#[test]
fn a_malformed_answer_is_an_error_before_anything_is_posted() {
    let address = guarded(purpose(), PROVEN);
    for (answer, words) in [
        ("use", "ID=JSON"),
        ("=1", "ID=JSON"),
        ("use=study", "needs its quotes"),
    ] {
        act(&address, &["--answer", answer]).expect(2, words);
    }
    act(&address, &["--answer", "use=1", "--answer", "use=2"]).expect(2, "twice");
    assert!(address.posts().is_empty());
}
