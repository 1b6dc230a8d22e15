use gpt_tools::{Caller, Toolbox};
use serde_json::{Value, json};
use tokio::io::AsyncReadExt;

fn toolbox() -> Toolbox {
    notes::toolbox(Vec::new()).unwrap()
}

/// The input of every tool, hidden ones too.
#[test]
fn forms() {
    for tool in toolbox().definitions() {
        insta::assert_snapshot!(tool.name(), snapshots::pretty(tool.input_schema()));
    }
}

#[test]
fn openapi_document() {
    let document = toolbox().openapi("https://notes.example").unwrap();
    insta::assert_snapshot!(snapshots::pretty(&document));
}

#[tokio::test]
async fn mcp_tool_list() {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    });
    let request =
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/list", "params": {"_meta": meta}});
    let input = std::io::Cursor::new(request.to_string());
    let (output, mut replies) = tokio::io::duplex(1 << 20);
    let toolbox = toolbox();
    toolbox
        .serve_streams(Caller::new("me"), input, output)
        .await
        .unwrap();

    let mut reply = String::new();
    replies.read_to_string(&mut reply).await.unwrap();
    let reply: Value = serde_json::from_str(&reply).unwrap();
    insta::assert_snapshot!(format!("{:#}", reply["result"]));
}
