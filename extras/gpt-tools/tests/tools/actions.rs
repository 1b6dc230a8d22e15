//! The Action routes.

use gpt_tools::{AuthError, Authenticator, BearerTokens, Call, Caller, Credentials, Tool};
use http::Request;
use serde_json::json;

use crate::{
    client::{post, send},
    fixture::{
        Runs, Service, TEA, URL, Word, builder, is_absent, is_direct, is_target, parse, takes_word,
    },
};

#[tokio::test]
async fn the_served_document_is_the_exported_one() {
    let service = Service::new();
    let reply = service.send(Request::get("/openapi.json"), "").await;
    assert_eq!(reply.headers["content-type"], "application/json");
    assert_eq!(reply.body, service.document());
}

#[tokio::test]
async fn each_tool_has_one_route_and_the_other_names_it() {
    let service = Service::new();
    let success = json!({"success": true, "output": {"word": "tea", "count": 0}});
    for tool in service.those(|tool| takes_word(tool) && !is_absent(tool)) {
        let name = tool.name();
        let direct = service.action("admin", name, TEA).await;
        let gateway = service.gateway("admin", name, TEA).await;
        let (right, wrong, path) = if is_direct(tool) {
            (direct, gateway, name)
        } else {
            (gateway, direct, "call_runtime_tool")
        };
        assert_eq!((right.status, &right.body), (200, &success));
        assert_eq!((wrong.status, service.runs.take()), (400, 1));
        assert!(wrong.error().contains(&format!("POST /api/actions/{path}")));
    }
}

#[tokio::test]
async fn what_is_not_offered_looks_unknown_and_never_runs() {
    let service = Service::new();
    let absent = service.those(is_absent).into_iter().map(|tool| tool.name());
    for name in absent.chain(["missing", "Read", "describeRuntimeTools", "re%61d"]) {
        let unknown = json!({"status": 400, "error": format!("unknown tool {name:?}")});
        assert_eq!(service.action("admin", name, TEA).await.body, unknown);
        assert_eq!(service.gateway("admin", name, TEA).await.body, unknown);
        assert_eq!(service.action("nobody", name, TEA).await.status, 401);
    }
    let nested = format!(r#"{{"tool":"rare","arguments":{TEA}}}"#);
    assert_eq!(
        service
            .gateway("admin", "call_runtime_tool", &nested)
            .await
            .status,
        400
    );
    assert_eq!(service.runs.take(), 0);
}

#[tokio::test]
async fn the_gateway_takes_its_two_members_and_nothing_else() {
    let service = Service::new();
    for (body, why) in [
        (
            r#"{"tool":"rare","params":{"word":"a"}}"#,
            r#"unknown field "params""#,
        ),
        (r#"{"tool":"rare","word":"a"}"#, r#"unknown field "word""#),
        (
            r#"{"tool":"rare","arguments":{"word":"a"},"x":1}"#,
            r#"unknown field "x""#,
        ),
        (r#"{"tool":"rare"}"#, "`arguments` is missing"),
        (r#"{"arguments":{"word":"a"}}"#, "`tool` is missing"),
        (
            r#"{"tool":["rare"],"arguments":{"word":"a"}}"#,
            "`tool` is not a string",
        ),
        (
            r#"{"tool":"rare","t\u006fol":"rare","arguments":{"word":"a"}}"#,
            "`tool` is repeated",
        ),
        (r#"["rare",{"word":"a"}]"#, "expected a JSON object"),
        (r#"{"tool":"rare","arguments":{"word":"a"}}{}"#, "trailing"),
        ("", "bad JSON"),
    ] {
        let reply = service.action("admin", "call_runtime_tool", body).await;
        assert_eq!((reply.status, &reply.body["status"]), (400, &json!(400)));
        assert!(reply.error().contains(why), "{reply:?}");
    }
    assert_eq!(service.runs.take(), 0);
}

#[tokio::test]
async fn discovery_describes_the_gateway_targets_and_no_others() {
    let service = Service::new();
    let name = "describe_runtime_tools";
    let targets = service.those(is_target).into_iter().map(|tool| {
        let form = parse(tool.input_schema());
        json!({"name": tool.name(), "description": tool.description(), "input_schema": form})
    });
    let targets: Vec<_> = targets.collect();
    let all = service.action("guest", name, "{}").await;
    assert_eq!(all.body["output"]["tools"], json!(targets));

    for tool in service.toolbox.definitions() {
        let query = json!({"tool": tool.name()}).to_string();
        let reply = service.action("guest", name, &query).await;
        match targets.iter().find(|target| target["name"] == tool.name()) {
            Some(target) => assert_eq!(reply.body["output"]["tools"], json!([target])),
            None => assert_eq!(reply.body["success"], false),
        }
    }
    let gateway = &service.document()["paths"]["/api/actions/call_runtime_tool"]["post"];
    assert!(gateway["description"].as_str().unwrap().contains(name));
}

#[tokio::test]
async fn a_reply_stays_under_100_000_characters() {
    let fill = async |_: Call<Runs>, input: Word| {
        let envelope = r#"{"success":true,"output":""}"#.len();
        Ok("é".repeat(99_999 - envelope + usize::from(input.count)))
    };
    let mut service = Service::of(builder([Tool::new("fill", "Fill.", fill).rank(1)]));
    let over = r#"{"word":"a","count":1}"#;
    assert_eq!(service.action("admin", "fill", TEA).await.status, 200);
    let reply = service.action("admin", "fill", over).await;
    assert!(reply.error().starts_with("the tool ran, but"), "{reply:?}");

    service.http = service.http.max_action_reply(usize::MAX);
    assert_eq!(service.action("admin", "fill", over).await.status, 200);
}

#[tokio::test]
async fn a_failed_tool_and_a_refused_request_are_told_apart() {
    let service = Service::new();
    let failed = service.action("admin", "write", r#"{"word":"fail"}"#).await;
    let expected = json!({"success": false, "output": null, "error": "try another word"});
    assert_eq!((failed.status, failed.body), (400, expected));
    service.runs.take();

    let deep = "[".repeat(200_000);
    for body in [
        "",
        "{",
        "{\"word\":\"a\"} x",
        "\u{feff}{\"word\":\"a\"}",
        &deep,
    ] {
        for name in ["write", "upload", "call_runtime_tool"] {
            let reply = service.action("admin", name, body).await;
            assert_eq!((reply.status, &reply.body["status"]), (400, &json!(400)));
        }
    }
    assert_eq!(service.runs.take(), 0);
}

#[tokio::test]
async fn only_one_exact_bearer_token_authenticates() {
    let mut service = Service::new();
    let admin = Caller::new("admin").with_every_scope();
    let tokens = BearerTokens::new()
        .token("s3cret", admin.clone())
        .token("", admin);
    assert!(!format!("{tokens:?}").contains("s3cret"));
    service.http = service.toolbox.http(URL, tokens).unwrap();
    for (values, status) in [
        (&["Bearer s3cret"][..], 200),
        (&["bearer  s3cret"], 200),
        (&[], 401),
        (&["Bearer "], 401),
        (&["s3cret"], 401),
        (&["Basic s3cret"], 401),
        (&["Bearer s3cre"], 401),
        (&["Bearer S3CRET"], 401),
        (&["Bearer s3cret", "Bearer other"], 401),
    ] {
        let head = Request::post("/api/actions/read");
        let head = values
            .iter()
            .fold(head, |head, v| head.header("authorization", *v));
        let reply = service.send(head, TEA).await;
        assert_eq!(reply.status, status, "{values:?}");
        assert_eq!(
            reply.headers.contains_key("www-authenticate"),
            status == 401
        );
    }
}

#[tokio::test]
async fn an_authenticator_that_is_down_lets_nobody_in() {
    struct Down;
    impl Authenticator for Down {
        async fn authenticate(&self, _: Credentials<'_>) -> Result<Caller, AuthError> {
            Err(AuthError::Unavailable)
        }
    }

    let mut service = Service::new();
    service.http = service.toolbox.http(URL, Down).unwrap();
    assert_eq!(service.action("admin", "wordy", TEA).await.status, 503);
    assert_eq!(service.mcp("admin", "wordy", TEA).await.status, 503);
    assert_eq!(
        service
            .address("wordy", post("/", "admin"), TEA)
            .await
            .status,
        500
    );
    assert_eq!(service.runs.take(), 0);
}

#[tokio::test]
async fn the_routes_can_be_nested_under_a_path() {
    let service = Service::new();
    let app = axum::Router::new().nest("/v1", service.http.router().unwrap());
    assert_eq!(
        send(app, post("/v1/api/actions/read", "admin"), TEA)
            .await
            .status,
        200
    );
}

#[tokio::test(start_paused = true)]
async fn a_body_that_stalls_is_given_up() {
    let service = Service::new();
    let never = futures_util::stream::pending::<std::io::Result<Vec<u8>>>();
    let body = axum::body::Body::from_stream(never);
    let reply = send(
        service.http.router().unwrap(),
        post("/api/actions/read", "admin"),
        body,
    );
    assert_eq!(reply.await.status, 408);
}
