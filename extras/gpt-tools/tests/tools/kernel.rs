//! The policy that every call passes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;

use gpt_runtime::Root;
use gpt_tools::{CallError, Caller};

use crate::{
    client::post,
    fixture::{Service, TEA, Word, builder, callers, is_direct, takes_word, tools},
};

#[tokio::test]
async fn scopes_read_from_the_definition_foretell_the_kernel() {
    let service = Service::new();
    for tool in service.those(takes_word) {
        for caller in callers() {
            let missing = tool.scopes().any(|scope| !caller.has_scope(scope));
            let outcome = service.toolbox.call(&caller, tool.name(), TEA).await;
            assert_eq!(matches!(outcome, Err(CallError::MissingScope(_))), missing);
        }
    }
}

#[tokio::test]
async fn a_narrow_credential_sees_the_same_tools() {
    let service = Service::new();
    assert_eq!(service.list("tenant").await, service.list("admin").await);
}

#[tokio::test]
async fn the_consequential_hint_neither_grants_nor_denies() {
    let service = Service::new();
    for tool in service.those(|tool| is_direct(tool) && tool.scopes().count() > 0) {
        assert_eq!(service.action("guest", tool.name(), TEA).await.status, 403);
        assert_eq!(service.action("admin", tool.name(), TEA).await.status, 200);
    }
    // The gateway is consequential, yet asks for no approval that its target does not.
    assert_eq!(service.gateway("guest", "rare", TEA).await.status, 200);
    assert_eq!(service.gateway("writer", "erase", TEA).await.status, 403);
}

#[tokio::test]
async fn the_approver_sees_the_call_and_a_panic_in_it_runs_nothing() {
    let service = Service::of(builder(tools()).approver(async |request| {
        assert_eq!(
            (request.caller().id(), request.tool().name()),
            ("writer", "erase")
        );
        Word::decode(request.arguments()).unwrap().word == "tea"
    }));
    let status = async |token, body| service.gateway(token, "erase", body).await.status;
    assert_eq!(status("writer", r#"{"word":"milk"}"#).await, 403);
    // It would panic at these too, had the form not stopped them first.
    assert_eq!(status("writer", "{}").await, 400);
    assert_eq!(status("admin", TEA).await, 500);
    // The approver would panic at this caller, had the scopes not stopped it first.
    assert_eq!(status("reader", TEA).await, 403);
    assert_eq!(service.runs.take(), 0);
    assert_eq!(status("writer", TEA).await, 200);
}

#[tokio::test(start_paused = true)]
async fn each_caller_has_one_rate_limit_over_all_surfaces() {
    let service = Service::of(builder(tools()).rate_limit(3, Duration::from_secs(30)));
    service.mcp("guest", "wordy", TEA).await;
    service.gateway("guest", "rare", TEA).await;
    service.address("wordy", post("/", "guest"), TEA).await;
    assert_eq!(service.runs.take(), 3);

    let reply = service.action("guest", "wordy", TEA).await;
    assert_eq!(reply.status, 429);
    assert_eq!(reply.headers["retry-after"], "10");
    let reply = service.mcp("guest", "wordy", TEA).await;
    assert_eq!(
        reply.body["result"]["content"][0]["text"],
        "too many calls: try again in 10 s"
    );
    assert_eq!(service.runs.take(), 0);
    assert_eq!(service.action("reader", "wordy", TEA).await.status, 200);

    tokio::time::advance(Duration::from_secs(10)).await;
    assert_eq!(service.action("guest", "wordy", TEA).await.status, 200);
    assert_eq!(service.action("guest", "wordy", TEA).await.status, 429);
}

#[tokio::test(start_paused = true)]
async fn a_caller_is_answered_within_the_hosts_45_seconds() {
    let service = Service::new();
    let start = tokio::time::Instant::now();
    let reply = service.action("admin", "write", r#"{"word":"hang"}"#).await;
    assert!(start.elapsed() < Duration::from_secs(45));
    assert!(
        reply.status == 504 && reply.body.to_string().contains("its outcome is unknown"),
        "{reply:?}"
    );
}

#[tokio::test]
async fn arguments_have_one_size_limit_on_every_surface() {
    let service = Service::of(builder(tools()).max_arguments(100));
    for (size, runs) in [(100, 1), (101, 0), (100_000, 0)] {
        let body = format!(r#"{{"word":"tea"{}}}"#, " ".repeat(size - TEA.len()));
        let direct = service.action("guest", "wordy", &body).await;
        let gateway = service.gateway("guest", "rare", &body).await;
        let mcp = service.mcp("guest", "wordy", &body).await;
        service.address("wordy", post("/", "guest"), &body).await;
        let _ = service
            .toolbox
            .call(&Caller::new("guest"), "wordy", &body)
            .await;
        assert_eq!(service.runs.take(), 5 * runs);
        for reply in [direct, gateway, mcp] {
            assert_eq!(
                reply.body.to_string().contains("send less"),
                runs == 0,
                "{reply:?}"
            );
        }
    }
}

#[tokio::test]
async fn under_server_a_handler_outlives_its_client() {
    use tokio::{io::AsyncWriteExt, net::TcpStream, sync::mpsc};

    let (tell, mut told) = mpsc::unbounded_channel();
    let slow = move |_: gpt_tools::Call, _: crate::fixture::Word| {
        let tell = tell.clone();
        async move {
            tell.send("begun")?;
            tokio::time::sleep(Duration::from_millis(200)).await;
            Ok(tell.send("ended")?)
        }
    };
    let tool = gpt_tools::Tool::new("slow", "Slow.", slow)
        .read_only()
        .rank(1);
    let toolbox = gpt_tools::Toolbox::builder("Slow", "1")
        .tool(tool)
        .build()
        .unwrap();
    let app = toolbox
        .http("http://localhost", gpt_tools::Caller::new("me"))
        .unwrap()
        .router();
    let server = gpt_runtime::http::Server::bind("127.0.0.1:0")
        .await
        .unwrap();
    let place = server.local_addr();
    tokio::spawn(server.serve_until(app.unwrap(), std::future::pending()));

    let call = crate::client::rpc("tools/call", &format!(r#""name":"slow","arguments":{TEA}"#));
    for (path, body) in [("/api/actions/slow", TEA), ("/mcp", &call)] {
        let request = format!(
            "POST {path} HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n\
             accept: application/json, text/event-stream\r\nmcp-protocol-version: 2025-11-25\r\n\
             content-length: {}\r\n\r\n{body}",
            body.len()
        );
        let mut client = TcpStream::connect(place).await.unwrap();
        client.write_all(request.as_bytes()).await.unwrap();
        let mut next = async || tokio::time::timeout(Duration::from_secs(20), told.recv()).await;
        assert_eq!(next().await, Ok(Some("begun")));
        drop(client);
        assert_eq!(next().await, Ok(Some("ended")), "{path}");
    }
}

#[tokio::test(start_paused = true)]
async fn only_a_read_only_handler_is_stopped_at_its_time_out() {
    let (tell, mut told) = tokio::sync::mpsc::unbounded_channel();
    let slow = |name: &'static str| {
        let tell = tell.clone();
        gpt_tools::Tool::new(name, "Slow.", move |_: gpt_tools::Call, _: Word| {
            let tell = tell.clone();
            async move {
                tokio::time::sleep(Duration::from_secs(60)).await;
                Ok(tell.send(name)?)
            }
        })
    };
    let toolbox = gpt_tools::Toolbox::builder("Slow", "1").approver(async |_| true);
    let toolbox = toolbox
        .tool(slow("read").read_only())
        .tool(slow("write"))
        .build()
        .unwrap();
    for name in ["read", "write"] {
        let outcome = toolbox.call(&Caller::new("me"), name, TEA).await;
        assert!(matches!(outcome, Err(CallError::TimedOut(_))));
    }
    assert_eq!(told.recv().await, Some("write"));
}

#[tokio::test]
async fn an_address_runs_no_rule_for_a_stranger() {
    static RUNS: AtomicUsize = AtomicUsize::new(0);
    fn counts(_: &Ruled) -> Result<(), String> {
        RUNS.fetch_add(1, Relaxed);
        Ok(())
    }
    #[derive(gpt_runtime::Form, serde::Serialize)]
    #[form(root, validate = counts)]
    struct Ruled {}

    let service = Service::of(builder(
        [crate::fixture::echo::<Ruled>("ruled").read_only()],
    ));
    let status = async |token| {
        service
            .address("ruled", post("/", token), "{}")
            .await
            .status
    };
    assert!(status("stranger").await == 204 && RUNS.load(Relaxed) == 0);
    assert!(status("admin").await == 200 && RUNS.load(Relaxed) == 1);
}
