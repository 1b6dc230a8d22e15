//! The notebook's tools, and the program as outside clients meet it.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use gpt_tools::{CallError, Caller};
use serde_json::{Value, json};

const PROGRAM: &str = env!("CARGO_BIN_EXE_notes");

#[tokio::test]
async fn a_note_is_added_found_and_erased_only_with_approval() {
    let owner = Caller::new("owner").with_every_scope();
    for approved in [false, true] {
        let toolbox =
            notes::toolbox(Vec::from_iter(approved.then(|| "erase_note".into()))).unwrap();
        let call = async |name, arguments: Value| {
            let output = toolbox.call(&owner, name, arguments.to_string()).await?;
            Ok::<Value, CallError>(serde_json::from_str(&output).unwrap())
        };
        let id = call("add_note", json!({"text": "Buy Tea"})).await.unwrap();
        let note = json!({"id": id["id"], "text": "Buy Tea", "files": []});
        let found = call("find_notes", json!({"word": "tEa"})).await.unwrap();
        assert_eq!(found, json!({"notes": [note], "more": false}));
        assert_eq!(
            call("export_notes", json!({})).await.unwrap(),
            json!([note])
        );

        let erased = call("erase_note", id).await;
        assert_eq!(matches!(erased, Err(CallError::NotApproved)), !approved);
        assert_eq!(
            call("count_notes", json!({})).await.unwrap(),
            u8::from(!approved)
        );
    }
}

#[test]
fn bad_options_are_explained() {
    for (arguments, says) in [
        (&["--listen", "127.0.0.1:0"][..], "--token"),
        (&["--stdio", "--approve", "erase"], "no such tool"),
        (
            &["--token", "t", "--listen", "no port"],
            "cannot listen on no port",
        ),
    ] {
        let output = Command::new(PROGRAM).args(arguments).output().unwrap();
        assert!(!output.status.success());
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(says),
            "{output:?}"
        );
    }
}

struct Server {
    process: Child,
    url: String,
}

impl Server {
    fn start() -> Self {
        let mut process = Command::new(PROGRAM)
            .args([
                "--listen",
                "127.0.0.1:0",
                "--token",
                "t0ken",
                "--approve",
                "erase_note",
            ])
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut lines = BufReader::new(process.stdout.take().unwrap()).lines();
        let url = lines.next().unwrap().unwrap().replace("listening on ", "");
        Self { process, url }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn run_client(arguments: &[&str]) {
    let python = std::env::var_os("MCP_PYTHON").expect("dev/scripts/live/mcp.sh sets MCP_PYTHON");
    let client = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/notes_example/clients.py"
    );
    let status = Command::new(python).arg(client).args(arguments).status();
    assert!(status.unwrap().success(), "{arguments:?}");
}

#[test]
#[ignore = "needs the MCP SDK for Python: run dev/scripts/live/mcp.sh"]
fn the_python_sdk_lists_and_calls_over_stdio() {
    run_client(&["stdio", PROGRAM]);
}

#[test]
#[ignore = "needs the MCP SDK for Python: run dev/scripts/live/mcp.sh"]
fn the_python_sdk_lists_and_calls_over_http() {
    run_client(&["http", &Server::start().url, "t0ken"]);
}

#[test]
#[ignore = "needs openapi-spec-validator: run dev/scripts/live/mcp.sh"]
fn the_openapi_document_is_valid_and_its_operations_work() {
    run_client(&["openapi", &Server::start().url, "t0ken"]);
}
