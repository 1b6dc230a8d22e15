//! A toolbox, called from Rust and over each surface.

use std::time::Duration;

use gpt_runtime::{Form, Root};
use gpt_tools::{
    ActionException, Approval, ApprovalRequest, AuthError, Authenticator, BearerTokens, Call,
    CallError, Caller, Credentials, Definition, DownloadPolicy, DownloadRefusal, Effect, File,
    Http, SetupError, Tool, ToolError, Toolbox, ToolboxBuilder,
};
use serde_json::{Value, json};
use tokio::io::AsyncReadExt;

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
        1 => Err(ToolError::denied(call.caller().id())),
        2 => Err(ToolError::internal("broken")),
        3 => Err(std::io::Error::other("broken"))?,
        n => Ok(Count {
            n: n + call.state(),
        }),
    }
}

async fn upload(call: Call<u8>, input: Upload) -> Result<Value, ToolError> {
    let file = &input.files[0];
    let policy: DownloadPolicy = call.downloads();
    assert!(policy.max_bytes() == 0 && !policy.timeout().is_zero());
    assert!(policy.check_address([127, 0, 0, 1].into()).is_err());
    assert!(call.toolbox().definition("upload").is_some());
    let link = match policy.check_url(&file.download_url) {
        Ok(_) => "allowed",
        Err(DownloadRefusal::UntrustedHost) => "untrusted",
        Err(
            DownloadRefusal::BadUrl | DownloadRefusal::ForeignDomain | DownloadRefusal::NotPublic,
        ) => "bad",
        Err(_) => "other",
    };
    let [id, name, media]: [&Option<String>; 3] = [&file.file_id, &file.file_name, &file.mime_type];
    Ok(json!([id, name, media, file.safe_name(), link]))
}

fn builder() -> ToolboxBuilder<u8> {
    let tool = |name| Tool::new(name, "Adds.", add);
    Toolbox::builder("Sums", "1.0.0")
        .instructions("Add.")
        .tool(
            Tool::structured("add", "Adds.", add)
                .read_only()
                .idempotent()
                .open_world()
                .rank(1)
                .short_description("Sum."),
        )
        .tool(
            tool("scoped")
                .additive()
                .approval(Approval::NotNeeded)
                .scope("sums")
                .rank(2)
                .gateway_only(),
        )
        .tool(tool("gated").unsupported_in_actions("risky"))
        .tool(tool("secret").read_only().hidden())
        .tool(
            Tool::new("upload", "Takes files.", upload)
                .read_only()
                .rank(3)
                .files("files"),
        )
        .tool(Tool::discovery())
        .approver(async |request: ApprovalRequest| {
            request.caller().id() == "ada"
                && request.tool().name() == "gated"
                && request.arguments() == br#"{"n":4}"#
        })
        .timeout(Duration::from_secs(60))
        .max_arguments(1000)
}

fn toolbox() -> Toolbox {
    builder().build_with(1).unwrap()
}

#[test]
fn definitions() {
    let toolbox = toolbox();
    assert_eq!(toolbox.definitions().count(), 6);
    let [add, scoped, gated, upload]: [&Definition; 4] =
        ["add", "scoped", "gated", "upload"].map(|name| toolbox.definition(name).unwrap());
    assert_eq!(
        (add.description(), add.short_description()),
        ("Adds.", Some("Sum."))
    );
    assert_eq!(
        (add.input_schema(), add.output_schema()),
        (Count::SCHEMA, Some(Count::SCHEMA))
    );
    assert!(
        add.is_idempotent() && add.is_open_world() && !add.is_hidden() && add.rank() == Some(1)
    );
    assert_eq!(
        [add, scoped, gated].map(Definition::effect),
        [Effect::ReadOnly, Effect::Additive, Effect::Destructive]
    );
    assert_eq!(gated.approval(), Approval::Required);
    assert_eq!(scoped.scopes().collect::<Vec<_>>(), ["sums"]);
    assert_eq!(
        scoped.action_exception(),
        Some(&ActionException::GatewayOnly)
    );
    assert_eq!(
        gated.action_exception(),
        Some(&ActionException::Unsupported("risky".into()))
    );
    assert_eq!(upload.files_member(), Some("files"));

    let misnamed = Tool::new("sayHi", "Hi.", async |_: Call, _: Count| Ok("hi")).read_only();
    let error: SetupError = Toolbox::builder("Hi", "1")
        .tool(misnamed)
        .build()
        .unwrap_err();
    assert!(error.to_string().contains("sayHi"));

    let caller = Caller::new("ada").with_every_scope().with_grant(7_u8);
    assert!(caller.has_scope("any") && caller.grant() == Some(&7_u8));
    assert!(caller.clone().via_api_token().is_via_api_token());
    assert_eq!(caller.via_oauth_client("app").oauth_client(), Some("app"));
}

#[tokio::test]
async fn calls_from_rust() {
    use CallError::*;
    let (toolbox, ada) = (toolbox(), Caller::new("ada"));
    let call = async |tool, n| toolbox.call(&ada, tool, format!(r#"{{"n":{n}}}"#)).await;
    assert_eq!(call("gated", 4).await.unwrap(), r#"{"n":5}"#);
    assert!(matches!(call("gated", 5).await, Err(NotApproved)));
    assert!(matches!(call("nope", 4).await, Err(UnknownTool(name)) if name == "nope"));
    assert!(matches!(call("scoped", 4).await, Err(MissingScope(scope)) if scope == "sums"));
    assert!(
        matches!(call("add", 10).await, Err(Rejected(why)) if why.pointer() == "/n" && why.rule().name() == "maximum")
    );
    assert!(matches!(call("add", 0).await, Err(Failed(why)) if why == "too little"));
    assert!(matches!(call("add", 1).await, Err(Denied(why)) if why == "ada"));
    assert!(matches!(call("add", 2).await, Err(Internal)));
    assert!(matches!(call("add", 9).await, Err(BadOutput)));
    assert!(matches!(
        toolbox.call(&ada, "add", [b' '; 1001]).await,
        Err(Unreadable(_))
    ));
    let _: [CallError; 2] = [
        TimedOut(Duration::ZERO),
        Rejected(Count::check("").unwrap_err()),
    ];

    let file =
        json!({"download_url": "https://files.example/a", "file_id": "1", "file_name": "a.txt"});
    let uploaded = toolbox
        .call(&ada, "upload", json!({"files": [file]}).to_string())
        .await;
    assert_eq!(
        uploaded.unwrap(),
        r#"["1","a.txt",null,"a.txt","untrusted"]"#
    );

    let slow = builder()
        .rate_limit(1, Duration::from_secs(600))
        .build_with(1)
        .unwrap();
    slow.call(&ada, "add", r#"{"n":4}"#).await.unwrap();
    assert!(matches!(slow.call(&ada, "add", "").await, Err(RateLimited(wait)) if !wait.is_zero()));
}

struct Accounts;

impl Authenticator for Accounts {
    async fn authenticate(&self, credentials: Credentials<'_>) -> Result<Caller, AuthError> {
        match credentials.bearer() {
            _ if credentials.headers().contains_key("x-down") => Err(AuthError::Unavailable),
            Some(name) => Ok(Caller::new(name)),
            None => Err(AuthError::Invalid),
        }
    }
}

const URL: &str = "https://sums.example";

#[tokio::test]
async fn actions_and_addresses() {
    let http: Http = (toolbox().http(URL, Accounts).unwrap())
        .allow_origin("https://app.example")
        .unwrap()
        .allow_host("inner.example")
        .trust_oauth_client("app")
        .trust_loopback_tokens()
        .max_action_reply(1000);
    let app = http
        .actions()
        .unwrap()
        .route_service("/secret", http.address("secret").unwrap());
    let post = async |line, body| send(&app, line, &[("authorization", "Bearer ada")], body).await;

    let added = post("POST /api/actions/add", r#"{"n":4}"#).await.json();
    assert!(added["success"] == true && added["output"] == json!({"n": 5}));
    let refused = post("POST /api/actions/add", r#"{"n":10}"#).await;
    assert!(refused.status == 400 && refused.json()["status"] == 400);
    assert!(refused.json()["error"].as_str().unwrap().contains("/n"));
    let scoped = r#"{"tool":"scoped","arguments":{"n":4}}"#;
    assert_eq!(
        post("POST /api/actions/call_runtime_tool", scoped)
            .await
            .status,
        403
    );
    assert_eq!(
        send(&app, "POST /api/actions/add", &[], "{}").await.status,
        401
    );
    assert_eq!(
        post("POST /secret", r#"{"n":4}"#).await.json(),
        json!({"n": 5})
    );

    let document = send(&app, "GET /openapi.json", &[], "").await;
    assert_eq!(document.text, toolbox().openapi(URL).unwrap());
    assert_eq!(
        document.json()["paths"]["/api/actions/add"]["post"]["operationId"],
        "add"
    );
}

#[tokio::test]
async fn mcp() {
    let call = |name| {
        let params = json!({"name": name, "arguments": {"n": 4}});
        json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).to_string()
    };
    let tokens = BearerTokens::new().token("key", Caller::new("ada"));
    let http = toolbox().http(URL, tokens).unwrap();
    let headers = [
        ("host", "sums.example"),
        ("authorization", "Bearer key"),
        ("content-type", "application/json"),
        ("accept", "application/json, text/event-stream"),
        ("mcp-protocol-version", "2025-11-25"),
    ];
    let added = send(&http.router().unwrap(), "POST /mcp", &headers, &call("add")).await;
    assert_eq!(added.json()["result"]["structuredContent"], json!({"n": 5}));
    let denied = send(&http.mcp(), "POST /mcp", &headers, &call("scoped")).await;
    assert_eq!(denied.json()["result"]["isError"], true);

    let client = json!({"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}});
    let hello = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client});
    let input = std::io::Cursor::new(format!("{hello}\n{}\n", call("scoped")));
    let (output, mut replies) = tokio::io::duplex(1 << 16);
    let ada = Caller::new("ada").with_scope("sums");
    toolbox().serve_streams(ada, input, output).await.unwrap();
    let mut text = String::new();
    replies.read_to_string(&mut text).await.unwrap();
    assert!(text.contains(r#""structuredContent":{"n":5}"#), "{text}");
}

#[expect(dead_code, reason = "it has only to compile")]
async fn serve_locally() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let _: Http = toolbox().http(URL, Caller::new("anyone"))?;
    Ok(toolbox().serve_stdio(Caller::new("local")).await?)
}
