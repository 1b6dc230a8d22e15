//! The MCP projection, over HTTP and over streams.

use gpt_tools::{Call, Caller, Effect, Tool};
use serde_json::{Value, json};

use crate::{
    client::{INITIALIZE, META, call_message, mcp_head, post, rpc},
    fixture::{Runs, Service, TEA, Word, builder, parse, takes_word, tools},
};

fn text(message: &Value) -> &str {
    message["result"]["content"][0]["text"].as_str().unwrap()
}

#[tokio::test]
async fn the_list_is_the_visible_definitions() {
    let service = Service::new();
    let list = service.list("guest").await;
    let listed = list["tools"].as_array().unwrap();
    let visible = service.those(|tool| !tool.is_hidden());
    assert_eq!(listed.len(), visible.len());
    for (listed, tool) in listed.iter().zip(visible) {
        assert_eq!(listed["name"], tool.name());
        assert_eq!(listed["description"], tool.description());
        // As text, so that the order of members counts.
        assert_eq!(listed["inputSchema"].to_string(), tool.input_schema());
        let output = listed.get("outputSchema").map(Value::to_string);
        assert_eq!(output.as_deref(), tool.output_schema());
        let hints = json!({
            "readOnlyHint": tool.effect() == Effect::ReadOnly,
            "destructiveHint": tool.effect() == Effect::Destructive,
            "idempotentHint": tool.is_idempotent(),
            "openWorldHint": tool.is_open_world(),
        });
        assert_eq!(listed["annotations"], hints);
    }
    let piped = service
        .stdio(&Caller::new("me"), rpc("tools/list", META))
        .await;
    assert_eq!(piped[0]["result"]["tools"], list["tools"]);
    assert_eq!(service.list("nobody").await, Value::Null);
}

#[tokio::test]
async fn visible_tools_run_and_the_rest_are_error_32602() {
    let service = Service::new();
    for tool in service.those(|tool| takes_word(tool) && !tool.is_hidden()) {
        let reply = service.mcp("admin", tool.name(), TEA).await.body;
        let output = &reply["result"]["structuredContent"];
        assert!(jsonschema::is_valid(
            &parse(tool.output_schema().unwrap()),
            output
        ));
        assert_eq!((&parse(text(&reply)), service.runs.take()), (output, 1));
    }
    let hidden = service.those(|tool| tool.is_hidden());
    for name in hidden
        .iter()
        .map(|tool| tool.name())
        .chain(["missing", "call_runtime_tool"])
    {
        let error = json!({"code": -32602, "message": format!("unknown tool {name:?}")});
        assert_eq!(service.mcp("admin", name, TEA).await.body["error"], error);
    }
    assert_eq!(service.runs.take(), 0);
}

#[tokio::test]
async fn a_rejection_says_where_and_what_the_limit_is() {
    let reply = Service::new()
        .mcp("admin", "read", r#"{"word":"far too long"}"#)
        .await
        .body;
    assert_eq!(reply["result"]["isError"], true);
    let text = text(&reply);
    assert!(text.starts_with("invalid arguments: "), "{text}");
    assert!(text.contains("/word") && text.contains('8'), "{text}");
}

#[tokio::test]
async fn absent_arguments_are_an_empty_object() {
    let service = Service::new();
    for (name, is_error) in [("describe_runtime_tools", false), ("read", true)] {
        let params = format!(r#""name":"{name}""#);
        let reply = service.legacy("admin", "tools/call", &params).await;
        assert_eq!(reply.body["result"]["isError"], is_error);
    }
}

#[tokio::test]
async fn revision_2026_07_28_needs_no_handshake() {
    let service = Service::new();
    let method = "server/discover";
    let reply = service
        .send(mcp_head("guest", method), &rpc(method, META))
        .await;
    assert!(!reply.headers.contains_key("mcp-session-id"));
    let found = &reply.body["result"];
    assert!(found["capabilities"]["tools"].is_object());
    let versions = found["supportedVersions"].as_array().unwrap();
    assert!(versions.contains(&json!("2026-07-28")) && versions.contains(&json!("2025-11-25")));

    let list = service.list("guest").await;
    assert!(list["ttlMs"].is_u64() && list["cacheScope"] == "private");
    let call = service.mcp("guest", "wordy", TEA).await.body;
    for result in [found, &list, &call["result"]] {
        assert_eq!(result["resultType"], "complete");
    }
}

#[tokio::test]
async fn headers_and_metadata_must_match_the_message() {
    let mut service = Service::new();
    let call = call_message("read", TEA);
    let named = |method, name| mcp_head("admin", method).header("mcp-name", name);
    let set = |header, value: &str| {
        let mut head = named("tools/call", "read");
        head.headers_mut()
            .unwrap()
            .insert(header, value.parse().unwrap());
        head
    };
    for (head, status) in [
        (named("tools/call", "wordy"), 400),
        (named("tools/list", "read"), 400),
        (mcp_head("admin", "tools/call"), 400),
        (set("mcp-protocol-version", "2025-11-25"), 400),
        (set("host", "proxy.example"), 403),
    ] {
        assert_eq!(service.send(head, &call).await.status, status);
    }
    let bare = rpc("tools/call", &format!(r#""name":"read","arguments":{TEA}"#));
    assert_eq!(
        service
            .send(named("tools/call", "read"), &bare)
            .await
            .status,
        400
    );
    assert_eq!(service.runs.take(), 0);

    service.http = service.http.allow_host("proxy.example");
    assert_eq!(
        service
            .send(set("host", "proxy.example"), &call)
            .await
            .status,
        200
    );
}

#[tokio::test]
async fn revision_2025_11_25_gets_a_handshake_and_only_objects_as_structured_content() {
    let count = async |_: Call<Runs>, input: Word| Ok(input.word.len());
    let service = Service::of(builder([Tool::new("count", "Count.", count).read_only()]));
    let params = format!(r#""name":"count","arguments":{TEA}"#);
    let over_http = [
        service.send(post("/mcp", "guest"), INITIALIZE).await.body,
        service.legacy("guest", "tools/call", &params).await.body,
    ];
    let ready = r#"{"jsonrpc":"2.0","method":"notifications/initialized"}"#;
    let lines = [INITIALIZE, ready, &rpc("tools/call", &params)].join("\n");
    let piped = service.stdio(&Caller::new("me"), lines).await;
    for replies in [&over_http[..], &piped] {
        let greeting = &replies[0]["result"];
        assert_eq!(greeting["protocolVersion"], "2025-11-25");
        assert_eq!(
            greeting["serverInfo"],
            json!({"name": "Tools", "version": "1.2.3"})
        );
        assert_eq!(text(&replies[1]), "3");
        assert!(replies[1]["result"].get("structuredContent").is_none());
    }
    let modern = service.mcp("guest", "count", TEA).await.body;
    assert_eq!(modern["result"]["structuredContent"], 3);
}

#[tokio::test]
async fn a_message_that_reads_two_ways_runs_nothing_and_is_answered() {
    let service = Service::new();
    let call = call_message("wordy", TEA);
    for message in [
        call.replace(r#""name":"#, r#""name":"rare","name":"#),
        call.replace(r#""arguments":"#, r#""arguments":{},"argum\u0065nts":"#),
        call.replace(r#""params":"#, r#""params":{},"params":"#),
        call.replace(r#""method":"#, r#""method":"ping","method":"#),
        call.replace(TEA, r#"{"word":"#),
        format!("{call}{call}"),
    ] {
        let head = mcp_head("admin", "tools/call").header("mcp-name", "wordy");
        let reply = service.send(head, &message).await;
        assert_eq!(reply.status, 400, "{message}");
        assert_eq!(
            (&reply.body["id"], &reply.body["error"]["code"]),
            (&json!(1), &json!(-32700))
        );
        assert_eq!(
            service.stdio(&Caller::new("me"), message).await,
            [reply.body]
        );
    }
    assert_eq!(service.runs.take(), 0);
}

#[tokio::test]
async fn a_stream_outlives_bad_lines() {
    let service = Service::of(builder(tools()).max_arguments(1000));
    let call = |id: u32, arguments: &str| {
        call_message("wordy", arguments).replace(r#""id":1"#, &format!(r#""id":{id}"#))
    };
    let lines = [
        format!("\u{feff}{}\r", call(1, TEA)).into_bytes(),
        b"".into(),
        b"\xff not JSON".into(),
        br#"{"jsonrpc":"2.0","id":2}"#.into(),
        br#"{"jsonrpc":"2.0","method":"notifications/x","params":7}"#.into(),
        call(3, &format!(r#"{{"word":"{}"}}"#, "a".repeat(200_000))).into(),
        call(4, &format!("{}{}", "[".repeat(400), "]".repeat(400))).into(),
        call(5, TEA).into(),
    ];
    let mut replies = service.stdio(&Caller::new("me"), lines.join(&b'\n')).await;
    replies.sort_by_key(|reply| reply["id"].as_u64());
    let gist = |reply: &Value| {
        json!([
            reply["id"],
            reply["error"]["code"],
            reply["result"]["isError"]
        ])
    };
    assert_eq!(
        replies.iter().map(gist).collect::<Value>(),
        json!([
            [null, -32700, null],
            [1, null, false],
            [2, -32600, null],
            [3, -32600, null],
            [4, null, true],
            [5, null, false],
        ])
    );
    assert!(service.stdio(&Caller::new("me"), "").await.is_empty());
}
