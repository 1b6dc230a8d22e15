use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::post;
use gpt_runtime::http::{Act, Address, Strict};
use tower_service::Service;

use crate::fixture::{Note, Pairs, Reply, VALID, request, wall};

async fn send(method: &str, path: &str, headers: &[(&str, &str)], body: &str) -> Reply {
    let count = async |Strict(note): Strict<Note>| note.content.len().to_string();
    let mut app = Router::new()
        .route_service("/wall", wall())
        .route(
            "/pairs",
            post(async |Strict(pairs): Strict<Pairs>| pairs.socks.to_string()),
        )
        .route_service(
            "/drawer",
            Address::new("", async |act: Act<Pairs>| Ok(act.value.socks)).explain(true),
        )
        .route("/count", post(count).layer(DefaultBodyLimit::max(100)));
    let mut request = request(method, headers, body.as_bytes());
    *request.uri_mut() = path.parse().unwrap();
    let Ok(response) = app.call(request).await;
    Reply::read(response).await
}

#[tokio::test]
async fn an_address_mounts_in_a_router() {
    assert_eq!(send("GET", "/wall?x", &[], "").await.json()["p"], "A wall.");
    assert_eq!(send("POST", "/wall", &[], VALID).await.status, 200);
    assert_eq!(send("POST", "/wall", &[], "{}").await.status, 204);
}

#[tokio::test]
async fn the_extractor_decodes_strictly() {
    assert_eq!(send("POST", "/count", &[], VALID).await.body, "1");

    let repeated = r#"{"content":[{"type":"text","text":"a","text":"b"}]}"#;
    let reply = send("POST", "/count", &[], repeated).await;
    assert_eq!(reply.status, 422);
    assert_eq!(reply.header("content-type"), "application/problem+json");
    assert!(
        reply.json()["pointer"]
            .as_str()
            .unwrap()
            .starts_with("/content/0")
    );

    let long = format!("{VALID:101}");
    assert_eq!(send("POST", "/count", &[], &long).await.status, 413);
}

#[tokio::test]
async fn the_extractor_takes_a_cross_site_post_only_if_it_needed_a_preflight() {
    for (label, status) in [
        ("text/plain", 403),
        ("application/json; charset=utf-8", 200),
    ] {
        let headers = [("sec-fetch-site", "cross-site"), ("content-type", label)];
        assert_eq!(send("POST", "/count", &headers, VALID).await.status, status);
    }
}

#[tokio::test]
async fn a_types_own_rule_holds_at_an_address_and_in_the_extractor() {
    for path in ["/drawer", "/pairs"] {
        assert_eq!(send("POST", path, &[], r#"{"socks":8}"#).await.body, "8");
        let problem = send("POST", path, &[], r#"{"socks":7}"#).await.json();
        assert!(
            problem["status"] == 422
                && problem["rule"] == "custom"
                && problem["pointer"] == "/socks"
        );
        assert!(problem["detail"].as_str().unwrap().ends_with("7 is odd"));
    }
}
