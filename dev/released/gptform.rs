//! Scripts that follow the released docs of `gptform`. One changes only by an upgrade step in the changelog.

use std::fs;
use std::process::Command;

use gpt_runtime::Form;
use gpt_runtime::http::{Act, Address, Failure, Server};
use serde_json::{Value, json};

fn note(max: u64) -> Value {
    json!({
        "type": "object",
        "properties": {"text": {"type": "string", "maxLength": max}},
        "required": ["text"],
        "additionalProperties": false,
    })
}

/// Runs a command line among some files, expects an exit code, and returns standard output.
#[track_caller]
fn run(line: &str, code: i32) -> String {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [
        ("form.json", note(5)),
        ("wide.json", note(6)),
        ("arrival.json", json!({"p": "Hi.", "m": [], "s": note(5)})),
        (
            "open.json",
            json!({"type": "array", "items": {"type": "string"}, "sparkle": 1}),
        ),
        ("good.json", json!({"text": "hi"})),
        ("extra.json", json!({"text": "hi", "mood": 1})),
        ("no.json", json!({"text": "no"})),
        ("long.json", json!({"text": "too long"})),
    ] {
        fs::write(folder.path().join(name), content.to_string()).unwrap();
    }
    let output = Command::new(env!("CARGO_BIN_EXE_gptform"))
        .args(line.split(' '))
        .current_dir(&folder)
        .env_remove("OPENAI_API_KEY")
        .env("PATH", folder.path())
        .stdin(fs::File::open(folder.path().join("good.json")).unwrap())
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(code), "{line}\n{said}");
    String::from_utf8(output.stdout).unwrap()
}

/// The output with `--json`, which has something at each of `pointers`.
#[track_caller]
fn json(line: &str, code: i32, pointers: &str) -> Value {
    let output: Value = run(&format!("{line} --json"), code).parse().unwrap();
    for pointer in pointers.split_whitespace() {
        assert!(output.pointer(pointer).is_some(), "{pointer} in {output}");
    }
    output
}

#[test]
fn usage() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        assert!(run(&format!("completions {shell}"), 0).contains("gptform"));
    }
    for trouble in [
        "frobnicate",
        "check absent.json good.json",
        "review form.json --for nobody",
    ] {
        assert_eq!(run(trouble, 2), "");
    }
}

#[test]
fn check_and_sample() {
    run("check form.json good.json", 0);
    run("check open.json good.json", 2);
    assert_eq!(json("check arrival.json -", 0, "")["accepted"], true);
    let rejected = json(
        "check form.json long.json",
        1,
        "/reason /faults/0/pointer /faults/0/reason",
    );
    assert!(rejected["accepted"] == false && rejected["pointer"] == "/text");

    let samples = run("sample form.json -n 3 --seed 7", 0);
    assert_eq!(samples, run("sample form.json -n 3 --seed 7", 0));
    let bodies = samples.lines().map(|line| line.parse::<Value>().unwrap());
    assert_eq!(bodies.filter(|it| it["text"].is_string()).count(), 3);
}

#[test]
fn repair_and_reshape() {
    let members = "/changes/0/pointer /changes/0/change";
    let mended = json("repair form.json extra.json --drop-unknown", 0, members);
    assert!(mended["repaired"] == true && mended["body"] == r#"{"text":"hi"}"#);
    assert_eq!(
        json("repair form.json long.json", 1, "/faults/0")["repaired"],
        false
    );
    run("view form.json --for openai --reshape", 0);
    run("repair form.json good.json --for openai", 0);
}

#[test]
fn review_diff_and_view() {
    let members = "/outline /form_bytes /depth /largest_body/escaped /rules_date";
    let review = json("review form.json --for llguidance --for mcp", 0, members);
    assert_eq!(review["largest_body"]["plain"], 16);
    assert!(review["consumers"][1]["name"] == "mcp" && review["consumers"][1]["verdict"] == "ok");
    let review = json(
        "review open.json --for mcp",
        1,
        "/exposures/0/path /exposures/0/what",
    );
    for member in ["verdict", "path", "effect", "fix", "evidence"] {
        assert!(review["consumers"][0]["findings"][0][member].is_string());
    }
    let all = "openai anthropic claude gemini llama.cpp ollama llguidance xgrammar mcp"
        .replace(' ', " --for ");
    run(&format!("review open.json --for {all}"), 1);

    let diff = json(
        "diff form.json wide.json",
        1,
        "/wider/0/change /wider/0/witness/text /undecided",
    );
    assert_eq!(diff["wider"][0]["path"], "/text");
    json("diff wide.json form.json", 0, "/narrower/0/witness");

    let view = json(
        "view form.json --for anthropic",
        0,
        "/properties/text/description",
    );
    assert_eq!(view["properties"]["text"].get("maxLength"), None);
    run("view open.json --for mcp", 1);
}

#[test]
fn compile() {
    assert!(run("compile form.json --name Note", 0).contains("pub struct Note"));
    json(
        "compile open.json --name List",
        1,
        "/errors/0/pointer /errors/0/message",
    );
    let flags = "--tighten --max-len 9 --max-items 9 --depth 2 --ignore-unknown --derive Hash";
    let members = "/code /report/0/pointer /report/0/message";
    json(
        &format!("compile open.json --name List {flags}"),
        0,
        members,
    );
}

#[derive(Form)]
#[form(root)]
struct Note {
    #[form(len = ..=5)]
    text: String,
}

#[test]
fn act_and_probe() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let server = runtime.block_on(Server::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}/", server.local_addr());
    let address = Address::new("Leave a note.", async |act: Act<Note>| {
        match &*act.value.text {
            "no" => Err(Failure::refuse("no")),
            _ => Ok(json!({"stored": 1})),
        }
    });
    runtime.spawn(server.serve_until(address, std::future::pending()));

    run(&format!("check {url} good.json"), 0);
    assert_eq!(
        run(&format!("act {url} --body -"), 0).trim(),
        r#"{"stored":1}"#
    );
    assert_eq!(
        run(&format!("act {url} --body - --dry-run"), 0),
        r#"{"text":"hi"}"#
    );
    let act = |flags, code| json(&format!("act {url} {flags}"), code, "/body /status /reply");
    let accepted = act(r#"--body good.json --answer use="study""#, 0);
    assert!(accepted["outcome"] == "accepted" && accepted["status"] == 200);
    assert!(accepted["body"] == r#"{"text":"hi"}"# && accepted["reply"]["stored"] == 1);
    assert_eq!(act("--body good.json --dry-run", 0)["outcome"], "valid");
    assert_eq!(act("--body no.json", 1)["outcome"], "refused");
    assert_eq!(act("--body long.json", 1)["outcome"], "invalid");

    // A model's server that answers whole, in the shapes of both APIs, whatever it is asked.
    #[derive(Form)]
    #[form(root)]
    #[expect(dead_code, reason = "the request is not looked at")]
    struct Anything(#[form(len = ..=9999, items = ..=99, depth = 12)] Value);
    let model = Address::new("", async |_: Act<Anything>| {
        let message = json!({"role": "assistant", "content": r#"{"text": "hi"}"#});
        let choice = json!({"message": message, "finish_reason": "stop"});
        Ok(json!({"message": message, "done": true, "done_reason": "stop", "choices": [choice]}))
    });
    let server = runtime.block_on(Server::bind("127.0.0.1:0")).unwrap();
    let endpoint = format!("--endpoint http://{}", server.local_addr());
    runtime.spawn(server.serve_until(model, std::future::pending()));
    for with in ["ollama", "openai"] {
        let flags = "--model m --tries 2 --max-tokens 50 --timeout 60";
        let acted = json(
            &format!("act {url} Greet --with {with} {endpoint} {flags}"),
            0,
            "",
        );
        assert_eq!(acted["body"], r#"{"text": "hi"}"#);
        assert_eq!(acted["outcome"], "accepted");
    }

    let members = "/rules/0/level /rules/0/rule /rules/0/detail";
    let probe = json(
        &format!("probe {url} --strict --act --body good.json"),
        0,
        members,
    );
    assert!(probe["rules"][0]["id"] == "G1" && probe["rules"][0]["result"] == "holds");
}
