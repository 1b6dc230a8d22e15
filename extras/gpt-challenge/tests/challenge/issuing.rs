//! When a server challenges, and what it sends.

use std::time::Duration;

use gpt_challenge::server::{Draft, Issuer, MemoryStore};
use jiff::Timestamp;
use serde_json::{Value, json};

use crate::raw::{PROBLEM, listen, submission_path};
use crate::site::{self, Use, study};

const OPT_IN: &str = "Accept-Input-Required: v=2";

#[tokio::test]
async fn a_challenge_is_a_403_problem_by_default() {
    let reply = site::start().await.get("/maps", &[OPT_IN]).await;
    assert_eq!(reply.status, 403);
    assert_eq!(
        reply.header("Content-Type"),
        Some("application/problem+json")
    );
    assert_eq!(reply.json()["type"], PROBLEM);
    assert!(reply.json()["challenge"].is_object());
}

#[tokio::test]
async fn only_a_client_that_opted_in_gets_430() {
    let site = site::start_with(|issuer| issuer.status_430(true)).await;
    let yes = [
        "v=2",
        "x, v=2",
        "v=2;x=1",
        "v=1, v=2",
        "v=1\r\nAccept-Input-Required: v=2",
    ];
    let no = [
        "", "v=2,", "v=20", "v=\"2\"", "v=2.0", "V=2", "v=2, v=1", "v", "v=(2)", "x;v=2", "é",
    ];
    for (values, status) in [(&yes[..], 430), (&no[..], 403)] {
        for value in values {
            let reply = site
                .get("/maps", &[&format!("Accept-Input-Required: {value}")])
                .await;
            assert_eq!(reply.status, status, "{value}");
            assert_eq!(reply.json()["status"], status);
            assert_eq!(reply.challenge()["input_requests"][0]["id"], "use");
            assert_eq!(reply.header("Cache-Control"), Some("no-store"));
            assert_eq!(reply.header("Vary"), Some("Accept-Input-Required"));
        }
    }
    assert_eq!(site.get("/maps", &[]).await.status, 403);
}

#[tokio::test]
async fn nothing_that_a_proof_touches_is_cached() {
    let site = site::start().await;
    let accepted = site.answer(&site.challenge("/maps").await, study()).await;
    assert_eq!(accepted.header("Cache-Control"), Some("no-store"));
    let unlocked = site.get("/maps", &[&accepted.proof()]).await;
    assert_eq!(
        (unlocked.status, unlocked.header("Cache-Control")),
        (200, Some("no-store"))
    );
    let unasked = site.get("/members", &["Authorization: Bearer root"]).await;
    assert_eq!(unasked.header("Cache-Control"), Some("max-age=60"));
}

#[tokio::test]
async fn a_policy_refuses_outright_or_with_the_usual_status() {
    let site = site::start().await;
    site.get("/members", &["Authorization: Bearer mallory"])
        .await
        .assert_refusal(403);
    let reply = site.get("/members", &[]).await;
    assert_eq!(
        (reply.status, reply.header("WWW-Authenticate")),
        (401, Some("Bearer"))
    );
    let proof = site.earn("/licence", json!({"use": "resale"})).await;
    site.get("/licence", &[&proof]).await.assert_refusal(403);
}

#[tokio::test]
async fn an_act_is_challenged_only_if_its_form_admits_it() {
    let site = site::start_with(|issuer| issuer.max_body(20)).await;
    assert_eq!(site.get("/act", &[]).await.status, 200);
    for body in ["", "[]", "[\"a\"] x", "[\"a\"                    ]"] {
        let reply = site.send("POST /act", &[], body).await;
        assert_eq!((reply.status, reply.body.as_str()), (204, ""), "{body}");
    }
    assert_eq!(site.send("PUT /act", &[], "[\"a\"]").await.status, 405);

    let challenge = site.send("POST /act", &[], "[ \"a\"]").await.challenge();
    let proof = site.answer(&challenge, study()).await.proof();
    assert_eq!(
        site.send("POST /act", &[&proof], "[ \"a\"]").await.body,
        "map[ \"a\"]"
    );
}

#[tokio::test]
async fn a_challenge_has_every_member() {
    let site = site::start_with(|issuer| issuer.policy_version("r7")).await;
    let reply = site
        .get("/licence?sheet=4", &["Authorization: Bearer ada"])
        .await;
    let challenge = reply.challenge();
    let target = format!("{}/licence?sheet=4", site.origin);
    let submit = format!("{}{}", site.origin, submission_path(&challenge));
    let expected = json!({
        "type": PROBLEM, "title": "Input Required", "status": 403, "detail": "Say why.",
        "instance": target,
        "challenge": {
            "id": reply.header("Challenge-Id"), "version": 2, "issuer": site.origin,
            "issued_at": challenge["issued_at"], "expires_at": challenge["expires_at"],
            "request_state": challenge["request_state"],
            "scope": {"method": "GET", "target": target, "has_content": false, "principal": "ada"},
            "input_requests": [{
                "id": "use", "kind": "declaration", "actor": "client", "interaction": "inline",
                "binding": "none", "required": true, "message": "How will the map be used?",
                "reason": "Resale needs a licence.", "sensitivity": "internal", "retention": "P30D",
                "schema": {"type": "string", "enum": ["study", "resale"]},
            }],
            "submission": {
                "method": "POST", "target": submit, "content_type": "application/crap-response+json",
            },
            "continuation": {"mode": "retry-original-request"},
            "round": 1, "max_rounds": 3, "policy_version": "r7",
        },
    });
    assert_eq!(reply.json(), expected);
    let link = format!("<{submit}>; rel=\"https://crap.blah.dev/rels/submit-input\"");
    assert_eq!(reply.header("Link"), Some(link.as_str()));

    let time = |name: &str| {
        challenge[name]
            .as_str()
            .unwrap()
            .parse::<Timestamp>()
            .unwrap()
    };
    assert_eq!(
        time("expires_at")
            .duration_since(time("issued_at"))
            .as_millis(),
        900_000
    );
    let next = site.challenge("/licence?sheet=4").await;
    assert!(next["id"] != challenge["id"] && next["request_state"] != challenge["request_state"]);
}

#[tokio::test]
async fn the_target_is_the_configured_origin_and_the_whole_path() {
    let site = site::start().await;
    let spoofed = [
        "X-Forwarded-Host: elsewhere.example",
        "Forwarded: host=elsewhere.example",
    ];
    for (sent, target) in [
        ("/maps?b=%2f&a=1&&", "/maps?b=%2f&a=1&&"),
        ("/maps?", "/maps?"),
        ("/old/maps?a", "/old/maps?a"),
        ("https://elsewhere.example/maps", "/maps"),
    ] {
        let reply = site.get(sent, &spoofed).await;
        assert_eq!(
            reply.challenge()["scope"]["target"],
            format!("{}{target}", site.origin)
        );
        assert!(!reply.body.contains("elsewhere") && !reply.head.contains("elsewhere"));
    }
}

#[tokio::test]
async fn the_server_hashes_the_body_itself() {
    let site = site::start().await;
    let claimed = ["Content-Digest: sha-256=:AAAA:"];
    let scope = &site
        .send("POST /maps", &claimed, r#"{"n":1}"#)
        .await
        .challenge()["scope"];
    assert_eq!(scope["has_content"], true);
    assert_eq!(
        scope["content_digest"],
        "sha-256=:K/0U9D0X/HzqJOCReoh5tLL4gLi67sG52Q+6rWVecb0=:"
    );
    let scope = &site.send("POST /maps", &claimed, "").await.challenge()["scope"];
    assert_eq!(
        (&scope["has_content"], scope.get("content_digest")),
        (&Value::Bool(false), None)
    );
}

#[tokio::test]
async fn a_buffered_request_is_capped_in_size_and_time() {
    let brief = Duration::from_millis(300);
    let site = site::start_with(|issuer| issuer.max_body(8).read_timeout(brief)).await;
    site.send("POST /maps", &[], "12345678").await.challenge();
    site.send("POST /maps", &[], "123456789")
        .await
        .assert_refusal(413);
    let head =
        "POST /maps HTTP/1.1\r\nHost: a\r\nConnection: close\r\nTransfer-Encoding: chunked\r\n\r\n";
    for (chunks, status) in [
        ("5\r\n12345\r\n4\r\n6789\r\n", 413),
        ("1\r\n1\r\n", 408),
        ("zz\r\n", 400),
    ] {
        site.exchange(format!("{head}{chunks}").as_bytes())
            .await
            .assert_refusal(status);
    }
    site.get(&format!("/maps?{}", "a".repeat(20_000)), &[])
        .await
        .assert_refusal(414);
}

#[tokio::test]
async fn a_flood_of_challenges_is_capped_and_spares_proofs() {
    let store = MemoryStore::new(10_000);
    let site = site::start_with(|issuer| issuer.store(store.clone())).await;
    let proof = site.earn("/maps", study()).await;
    let (decisions, first) = (store.used(), site.challenge("/maps").await);
    for _ in 0..100 {
        site.challenge("/maps").await;
    }
    assert!((9_000..=10_000).contains(&(store.used() - decisions)));
    site.answer(&first, study()).await.assert_refusal(403);
    assert_eq!(site.get("/maps", &[&proof]).await.status, 200);
}

#[tokio::test]
async fn a_mistake_in_the_application_is_a_500_and_never_access() {
    let site = site::start().await;
    site.get("/clash", &[]).await.assert_refusal(500);
    site.get("/unguarded", &[]).await.assert_refusal(500);
}

#[tokio::test]
async fn a_guard_around_everything_takes_submissions_itself() {
    let (listener, site) = listen().await;
    let issuer = Issuer::builder(&site.origin).build().unwrap();
    let purpose = issuer
        .question(Draft::<Use>::declaration("use", "Why?"))
        .unwrap();
    let app = axum::Router::new()
        .fallback(async || "inside")
        .layer(issuer.require(purpose));
    tokio::spawn(async { axum::serve(listener, app).await });
    let proof = site.earn("/anything", study()).await;
    assert_eq!(site.get("/anything", &[&proof]).await.body, "inside");
}
