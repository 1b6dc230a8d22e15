//! The server as a process, and rmcp's own client.

use std::process::Stdio;

use rmcp::ServiceExt;
use rmcp::model::CallToolRequestParams;
use serde_json::{Value, json};

#[tokio::test]
async fn the_published_bounds_are_enforced_before_a_handler_runs() {
    let mut server = tokio::process::Command::new(env!("CARGO_BIN_EXE_rmcp-tools"));
    let mut server = server
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let pipes = (server.stdout.take().unwrap(), server.stdin.take().unwrap());
    let client = ().serve(pipes).await.unwrap();

    let tools = client.list_all_tools().await.unwrap();
    let schema = |name: &str| {
        Value::Object(
            (*tools
                .iter()
                .find(|tool| tool.name == name)
                .unwrap()
                .input_schema)
                .clone(),
        )
    };
    assert_eq!(
        schema("book")["properties"]["guest"],
        json!({"description": "Who the room is for.", "type": "string", "minLength": 1, "maxLength": 40})
    );
    assert_eq!(schema("book")["required"], json!(["guest", "nights"]));
    assert_eq!(schema("search")["additionalProperties"], false);

    let call = async |tool: &'static str, arguments: Value| {
        let request = CallToolRequestParams::new(tool)
            .with_arguments(serde_json::from_value(arguments).unwrap());
        let result = client.call_tool(request).await.unwrap();
        let text = result.content[0].as_text().unwrap().text.clone();
        if result.is_error == Some(true) {
            Err(text)
        } else {
            Ok(text)
        }
    };
    for (tool, arguments, why) in [
        (
            "book",
            json!({"guest": "a".repeat(41), "nights": 2}),
            "at /guest (byte 9): too long",
        ),
        (
            "book",
            json!({"guest": "Ada", "nights": 200}),
            "the maximum is 14",
        ),
        (
            "book",
            json!({"guest": "Ada", "nights": 2, "extra": 1}),
            "unknown field",
        ),
        ("book", json!({}), r#"missing fields "guest", "nights""#),
        (
            "book",
            json!({"guest": "Ada", "nights": 2, "companions": ["Bo"]}),
            "2 people do not fit a room for 1",
        ),
        ("search", json!({"limit": 0}), "the minimum is 1"),
    ] {
        let error = call(tool, arguments).await.unwrap_err();
        assert!(error.contains(why), "{error}");
    }
    assert_eq!(
        call("book", json!({"guest": "Ada", "nights": 2}))
            .await
            .unwrap(),
        "Booked as number 1."
    );
    assert_eq!(
        call("search", json!({"guest": null})).await.unwrap(),
        "Ada: Single, 2 nights\n"
    );
    client.cancel().await.unwrap();
}
