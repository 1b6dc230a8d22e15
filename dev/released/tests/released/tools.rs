//! A toolbox, called from Rust and over each surface.

use std::time::Duration;

use gpt_runtime::Form;
use gpt_tools::{
    AuthError, Authenticator, BearerTokens, Call, Caller, Credentials, File, Tool, ToolError,
    Toolbox,
};
use serde_json::{Value, json};

use crate::Outcome;
use crate::request::send;

#[derive(Form, serde::Serialize)]
#[form(root)]
struct Count {
    #[form(range = ..=9)]
    n: u8,
}

#[derive(Form)]
#[form(root)]
struct Upload {
    #[form(items = ..=10)]
    files: Vec<File>,
}

async fn add(call: Call<u8>, input: Count) -> Result<Count, ToolError> {
    match input.n {
        0 => Err(ToolError::new("too little")),
        1 => Err(ToolError::denied("not yours")),
        2 => Err(std::io::Error::other("broken"))?,
        n => Ok(Count {
            n: n + call.state(),
        }),
    }
}

async fn upload(call: Call<u8>, input: Upload) -> Result<Value, ToolError> {
    let file = &input.files[0];
    let policy = call.downloads();
    assert!(policy.check_address([127, 0, 0, 1].into()).is_err());
    let allowed = policy.check_url(&file.download_url).is_ok();
    Ok(json!([file.file_id, file.safe_name(), allowed]))
}

fn toolbox() -> Toolbox {
    let tool = |name| Tool::new(name, "Adds.", add);
    let sum = Tool::structured("add", "Adds.", add).short_description("Sum.");
    let upload = Tool::new("upload", "Takes files.", upload).files("files");
    let _ = Tool::<u8>::approval;
    Toolbox::builder("Sums", "1.0.0")
        .tool(sum.read_only().idempotent().open_world().rank(1))
        .tool(
            tool("scoped")
                .additive()
                .scope("sums")
                .rank(2)
                .gateway_only(),
        )
        .tool(tool("gated").unsupported_in_actions("risky"))
        .tool(tool("secret").read_only().hidden())
        .tool(upload.read_only().rank(3))
        .tool(Tool::discovery())
        .approver(async |_| true)
        .rate_limit(600, Duration::from_secs(60))
        .timeout(Duration::from_secs(60))
        .max_arguments(1000)
        .build_with(1)
        .unwrap()
}

#[tokio::test]
async fn calls_from_rust() {
    let (toolbox, ada) = (
        toolbox(),
        Caller::new("ada").with_scope("sums").with_grant(7_u8),
    );
    assert_eq!(
        toolbox.call(&ada, "scoped", r#"{"n":4}"#).await.unwrap(),
        r#"{"n":5}"#
    );
    let file = json!({"download_url": "https://files.example/a", "file_id": "1"});
    let uploaded = toolbox
        .call(&ada, "upload", json!({"files": [file]}).to_string())
        .await;
    assert!(uploaded.unwrap().ends_with("false]"));

    let misnamed = Tool::new("sayHi", "Hi.", async |_: Call, _: Count| Ok("hi")).read_only();
    let error = Toolbox::builder("Hi", "1")
        .tool(misnamed)
        .build()
        .unwrap_err();
    assert!(error.to_string().contains("sayHi"));
}

const URL: &str = "https://sums.example";

#[tokio::test]
async fn actions_addresses_and_mcp() -> Outcome {
    let tokens = BearerTokens::new().token("key", Caller::new("ada"));
    let http = toolbox().http(URL, tokens)?;
    let app = http
        .router()?
        .route_service("/secret", http.address("secret")?);
    let headers = [
        ("host", "sums.example"),
        ("authorization", "Bearer key"),
        ("content-type", "application/json"),
        ("accept", "application/json, text/event-stream"),
        ("mcp-protocol-version", "2025-11-25"),
    ];
    let post = async |path: &str, body: Value| {
        send(&app, &format!("POST {path}"), &headers, &body.to_string()).await
    };

    let added = post("/api/actions/add", json!({"n": 4})).await.json();
    assert!(added["success"] == true && added["output"] == json!({"n": 5}));
    for (n, status) in [(0, 400), (1, 403), (2, 500), (9, 500), (10, 400)] {
        assert_eq!(
            post("/api/actions/add", json!({"n": n})).await.status,
            status
        );
    }
    let scoped = json!({"tool": "scoped", "arguments": {"n": 4}});
    let refused = post("/api/actions/call_runtime_tool", scoped).await.json();
    assert!(refused["status"] == 403 && refused["error"].is_string());
    assert_eq!(
        send(&app, "POST /api/actions/add", &[], "{}").await.status,
        401
    );
    assert_eq!(post("/secret", json!({"n": 4})).await.json()["n"], 5);
    let document = send(&app, "GET /openapi.json", &[], "").await;
    assert_eq!(document.text, toolbox().openapi(URL)?);

    let call = |name| {
        let params = json!({"name": name, "arguments": {"n": 4}});
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
    };
    let added = post("/mcp", call("add")).await.json();
    assert_eq!(added["result"]["structuredContent"], json!({"n": 5}));
    assert_eq!(
        post("/mcp", call("scoped")).await.json()["result"]["isError"],
        true
    );
    Ok(())
}

#[expect(dead_code, reason = "it has only to compile")]
async fn serve() -> Outcome {
    struct Anyone;
    impl Authenticator for Anyone {
        async fn authenticate(&self, _: Credentials<'_>) -> Result<Caller, AuthError> {
            Ok(Caller::new("anyone"))
        }
    }
    let http = toolbox()
        .http(URL, Anyone)?
        .allow_origin("https://app.example")?
        .allow_host("inner.example")
        .trust_oauth_client("app")
        .trust_loopback_tokens()
        .max_action_reply(1000)
        .oauth(URL, &["sums"])?
        .step_up()?;
    let _ = http.actions()?.merge(http.mcp());
    Ok(toolbox().serve_stdio(Caller::new("local")).await?)
}
