//! One table of callers, tools and bodies, put to every surface.

use serde_json::Value;

use crate::{
    client::{Reply, call_message, post},
    fixture::{Service, TEA, builder, callers, parse, tools},
};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Outcome {
    Done,
    Unauthenticated,
    Denied,
    Invalid,
    /// The handler ran, and then denied, failed or broke.
    RanDenied,
    RanFailed,
    RanBroke,
}
use Outcome::*;

const TABLE: &[(&str, &str, &str, Outcome)] = &[
    ("admin", "read", TEA, Done),
    (
        "reader",
        "read",
        r#" { "count": 70e-1, "w\u006frd": "é" } "#,
        Done,
    ),
    ("guest", "read", TEA, Denied),
    ("guest", "read", r#"{"word":1}"#, Denied),
    ("nobody", "read", TEA, Unauthenticated),
    ("nobody", "write", "{}", Unauthenticated),
    ("writer", "write", TEA, Done),
    ("reader", "write", TEA, Denied),
    ("admin", "replace", TEA, Done),
    ("writer", "replace", TEA, Denied),
    ("writer", "replace", "{}", Invalid),
    ("reader", "replace", TEA, Denied),
    ("admin", "replace", "{}", Invalid),
    ("tenant", "write", TEA, Done),
    ("tenant", "write", r#"{"word":"milk"}"#, RanDenied),
    ("writer", "write", r#"{"word":"fail"}"#, RanFailed),
    ("writer", "write", r#"{"word":"break"}"#, RanBroke),
    ("writer", "write", r#"{"word":"panic"}"#, RanBroke),
    ("writer", "write", r#"{"word":"overrun"}"#, RanBroke),
    ("writer", "write", r#"{"word":""}"#, Invalid),
    ("writer", "write", r#"{"word":"too many letters"}"#, Invalid),
    ("writer", "write", r#"{"word":"a","admin":true}"#, Invalid),
    ("writer", "write", "[]", Invalid),
    ("writer", "write", "null", Invalid),
    ("writer", "write", r#""{\"word\":\"a\"}""#, Invalid),
    // A parser in front of the form would mend these, or choke on them.
    ("writer", "write", r#"{"word":"a","word":"b"}"#, Invalid),
    (
        "writer",
        "write",
        r#"{"word":"a","w\u006frd":"a"}"#,
        Invalid,
    ),
    (
        "writer",
        "write",
        r#"{"word":"a","count":1.00000000000000000001}"#,
        Invalid,
    ),
    ("writer", "write", r#"{"word":"a","count":1e999}"#, Invalid),
    ("writer", "write", r#"{"word":"\ud800"}"#, Invalid),
];

/// A result, or the text of the refusal.
type Answer = Result<Value, String>;

fn from_action(reply: &Reply) -> Answer {
    match reply.status {
        200 => Ok(reply.body["output"].clone()),
        _ => Err(reply.error().to_owned()),
    }
}

fn from_mcp(message: &Value) -> Answer {
    let result = &message["result"];
    match result["isError"].as_bool() {
        Some(false) => Ok(result["structuredContent"].clone()),
        Some(true) => Err(result["content"][0]["text"].as_str().unwrap().to_owned()),
        None => Err(message["error"].as_str().unwrap().to_owned()),
    }
}

#[tokio::test]
async fn every_surface_gives_the_same_outcome() {
    let service = Service::new();
    // The same definitions, with the one exception that alters nothing but the route.
    let demoted = Service::of(builder(tools().into_iter().map(|tool| tool.gateway_only())));

    for &(token, tool, body, outcome) in TABLE {
        let row = format!("{token} {tool} {body}");
        let runs = usize::from(matches!(outcome, Done | RanDenied | RanFailed | RanBroke));
        let (status, address_status) = match outcome {
            Done => (200, 200),
            Unauthenticated => (401, 204),
            Denied | RanDenied => (403, 204),
            Invalid | RanFailed => (400, 204),
            RanBroke => (500, 500),
        };

        let direct = service.action(token, tool, body).await;
        assert_eq!(
            (direct.status, service.runs.take()),
            (status, runs),
            "{row}"
        );
        let answer = from_action(&direct);
        assert!(!direct.body.to_string().contains("secret"), "{row}");

        let gateway = demoted.gateway(token, tool, body).await;
        assert_eq!(
            (gateway.status, demoted.runs.take()),
            (status, runs),
            "{row}"
        );
        assert_eq!(gateway.body, direct.body, "{row}");

        let params = format!(r#""name":"{tool}","arguments":{body}"#);
        let modern = service.mcp(token, tool, body).await;
        let legacy = service.legacy(token, "tools/call", &params).await;
        assert_eq!(service.runs.take(), 2 * runs, "{row}");
        for reply in [modern, legacy] {
            assert_eq!(reply.status == 401, outcome == Unauthenticated, "{row}");
            assert_eq!(from_mcp(&reply.body), answer, "{row}");
        }

        let act = service.address(tool, post("/", token), body).await;
        assert_eq!(
            (act.status, service.runs.take()),
            (address_status, runs),
            "{row}"
        );
        match &answer {
            Ok(output) => assert_eq!(&act.body, output, "{row}"),
            Err(_) => assert_eq!(act.body, "", "{row}"),
        }

        let Some(caller) = callers().into_iter().find(|caller| caller.id() == token) else {
            continue;
        };
        let replies = service.stdio(&caller, call_message(tool, body)).await;
        assert_eq!(from_mcp(&replies[0]), answer, "{row}");
        let called = service.toolbox.call(&caller, tool, body).await;
        match called {
            // Rust gets the reader's own rejection, and a model gets all the faults.
            Err(gpt_tools::CallError::Rejected(_)) => assert!(outcome == Invalid, "{row}"),
            called => assert_eq!(
                called.map(|json| parse(&json)).map_err(|e| e.to_string()),
                answer,
                "{row}"
            ),
        }
        assert_eq!(service.runs.take(), 2 * runs, "{row}");
    }
}

#[tokio::test]
async fn an_address_shows_its_form_to_anyone_even_for_a_hidden_tool() {
    let service = Service::new();
    for tool in service.toolbox.definitions() {
        let arrival = service
            .address(tool.name(), http::Request::get("/"), "")
            .await;
        assert_eq!(arrival.status, 200);
        assert_eq!(arrival.body["p"], tool.description());
        assert_eq!(arrival.body["s"], parse(tool.input_schema()));
    }
    assert_eq!(
        service
            .address("secret", post("/", "guest"), TEA)
            .await
            .status,
        200
    );

    let error = service.http.address("raed").unwrap_err().to_string();
    assert!(
        error.starts_with(r#"no tool "raed" to mount; choose one of: "#),
        "{error}"
    );
}

#[tokio::test]
async fn a_foreign_web_page_calls_nothing_on_any_surface() {
    let mut service = Service::new();
    service.http = service
        .http
        .allow_origin("https://App.example:443/")
        .unwrap();
    for (origin, allowed) in [
        ("https://tools.example", true),
        ("https://app.example", true),
        ("http://app.example", false),
        ("https://app.example:8443", false),
        ("https://other.example", false),
        ("null", false),
    ] {
        let head = |path| post(path, "admin").header("origin", origin);
        let call = crate::client::rpc("tools/call", &format!(r#""name":"read","arguments":{TEA}"#));
        let statuses = [
            service.send(head("/api/actions/read"), TEA).await.status,
            service.send(head("/mcp"), &call).await.status,
            service.address("read", head("/"), TEA).await.status,
        ];
        let expected = if allowed {
            ([200; 3], 3)
        } else {
            ([403, 403, 204], 0)
        };
        assert_eq!((statuses, service.runs.take()), expected, "{origin}");
    }
}

#[tokio::test]
async fn a_model_is_told_every_fault_on_every_surface() {
    let service = Service::new();
    let arguments = r#"{"word":"","count":10,"colour":1}"#;
    let mcp = service.mcp("admin", "read", arguments).await.body;
    let files = r#"{"openaiFileIdRefs":[{"download_link":"","id":"i"}],"count":10,"colour":1}"#;
    for (told, first) in [
        (
            mcp["result"]["content"][0]["text"].as_str().unwrap(),
            "/word",
        ),
        (
            service.action("admin", "read", arguments).await.error(),
            "/word",
        ),
        (
            service.gateway("admin", "demoted", arguments).await.error(),
            "/word",
        ),
        (
            service.action("admin", "upload", files).await.error(),
            "/download_url",
        ),
    ] {
        let mut lines = told.lines();
        let in_order =
            [first, "/count", "/colour"].map(|place| lines.next().unwrap().contains(place));
        assert_eq!(in_order, [true; 3], "{told}");
    }
}

#[derive(gpt_runtime::Form, serde::Serialize)]
#[form(root)]
struct Pairs {
    #[form(validate = even)]
    socks: u8,
}

fn even(count: &u8) -> Result<(), String> {
    count
        .is_multiple_of(2)
        .then_some(())
        .ok_or(format!("{count} is odd"))
}

#[tokio::test]
async fn a_types_own_rule_is_told_with_its_place() {
    let service = Service::of(builder([crate::fixture::echo::<Pairs>("sort").rank(1)]));
    let arguments = r#"{"socks":7}"#;
    let mcp = service.mcp("guest", "sort", arguments).await.body;
    let action = service.action("guest", "sort", arguments).await;
    let called = service.toolbox.call(&callers()[0], "sort", arguments).await;
    assert_eq!(
        action.error(),
        "invalid arguments: at /socks (byte 9): 7 is odd"
    );
    assert_eq!(mcp["result"]["content"][0]["text"], action.error());
    assert!(
        matches!(called, Err(gpt_tools::CallError::Rejected(why)) if why.rule().name() == "custom")
    );
    assert_eq!(service.runs.take(), 0);
}
