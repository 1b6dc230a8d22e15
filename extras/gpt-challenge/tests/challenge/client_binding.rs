//! What the client takes for a challenge, and how it carries the exchange out.

use gpt_challenge::client::{Client, Error};
use serde_json::{Value, json};

use crate::mock::{self, Mock, PROOF, Script, request, response, student};
use crate::raw::PROBLEM;

/// Asserts that the client rejects the challenge and sends nothing more. Returns why.
async fn rejected(edit: impl FnOnce(&mut Script)) -> String {
    let mock = Mock::start(edit).await;
    let result = mock.visit(student()).await;
    let Err(error @ Error::BadChallenge(_)) = result else {
        panic!("{result:?}");
    };
    assert_eq!(mock.hits(), 1);
    error.to_string()
}

#[tokio::test]
async fn a_challenge_is_known_by_its_type_alone() {
    for status in [403, 430, 400, 428] {
        let mock = Mock::start(|script| script.status = status).await;
        assert_eq!(mock.visit(student()).await.unwrap().status(), 200);
    }
    let padding = "x".repeat(3 << 20);
    for (status, r#type) in [
        (403, "about:blank"),
        (430, &format!("{PROBLEM}#error")),
        (403, &padding),
    ] {
        let mock =
            Mock::start(|script| (script.status, script.problem["type"]) = (status, json!(r#type)))
                .await;
        let reply = mock.visit(student()).await.unwrap();
        assert_eq!(
            (reply.status().as_u16(), reply.url().path(), mock.hits()),
            (status, "/maps", 1)
        );
        let body: Value = serde_json::from_str(&reply.text().await.unwrap()).unwrap();
        assert!(body["type"] == r#type && body["challenge"].is_object());
    }
}

#[tokio::test]
async fn the_exchange_on_the_wire() {
    let mock = Mock::start(|script| {
        script.set("/scope/method", json!("PUT"));
        script.set("/scope/has_content", json!(true));
        let digest = "sha-256=:K/0U9D0X/HzqJOCReoh5tLL4gLi67sG52Q+6rWVecb0=:";
        script.set("/scope/content_digest", json!(digest));
    })
    .await;
    let client = student().build().unwrap();
    let put = |body: reqwest::Body| {
        let request = client
            .http()
            .put(format!("{}/maps?a=1&b=2", mock.peer.origin))
            .body(body);
        let request = request
            .bearer_auth("ada")
            .header("x-key", "k")
            .header("if-match", "*");
        client.execute(request.build().unwrap())
    };
    assert_eq!(
        put(r#"{"n":1}"#.into())
            .await
            .unwrap()
            .text()
            .await
            .unwrap(),
        "map"
    );
    {
        let seen = mock.seen.lock().unwrap();
        let [first, submission, second] = &seen[..] else {
            panic!("{} requests", seen.len())
        };
        assert_eq!(first.headers["accept-input-required"], "v=2");
        assert_eq!(
            submission.headers["content-type"],
            "application/crap-response+json"
        );
        assert_eq!(submission.headers["authorization"], "Bearer ada");
        assert_eq!(submission.headers["x-key"], "k");
        assert!(!submission.headers.contains_key("if-match"));
        let mut headers = second.headers.clone();
        assert_eq!(headers.remove("input-proof").unwrap(), PROOF);
        assert_eq!(
            (&second.line, &headers, &second.body),
            (&first.line, &first.headers, &first.body)
        );
    }
    let submission = &mock.submissions()[0];
    let expected = json!({
        "challenge_id": "ch_k7Qp", "request_state": "n0Zr8w", "input_responses": {"use": "study"},
        "response_id": submission["response_id"].as_str().unwrap(),
    });
    assert_eq!(*submission, expected);

    assert!(
        put(r#"{"n":2}"#.into())
            .await
            .unwrap_err()
            .to_string()
            .contains("content_digest")
    );
    let stream = reqwest::Body::wrap(r#"{"n":1}"#.to_owned());
    assert!(matches!(put(stream).await, Err(Error::Unrepeatable)));
    assert_eq!(mock.submissions().len(), 1);
}

#[tokio::test]
async fn every_mandatory_member_is_needed() {
    let challenge = &mock::problem("")["challenge"];
    for parent in [
        "",
        "/scope",
        "/submission",
        "/continuation",
        "/input_requests/0",
    ] {
        for name in challenge
            .pointer(parent)
            .unwrap()
            .as_object()
            .unwrap()
            .keys()
        {
            let why = rejected(|script| script.set(&format!("{parent}/{name}"), Value::Null)).await;
            assert!(why.contains(name), "{why}");
        }
    }
    rejected(|script| script.problem = json!({"type": PROBLEM})).await;
}

#[tokio::test]
async fn an_unsound_or_expired_challenge_is_rejected() {
    for (pointer, value) in [
        ("/version", json!(3)),
        ("/version", json!("2")),
        ("/id", json!("")),
        ("/round", json!(0)),
        ("/round", json!(1001)),
        ("/issued_at", json!("today")),
        ("/expires_at", json!("2020-03-01T10:15:00Z")),
        ("/continuation", json!(["retry-original-request"])),
        ("/continuation/mode", json!("wait")),
        ("/submission/method", json!("PUT")),
        ("/submission/target", json!("/answers")),
        ("/input_requests", json!([])),
        (
            "/input_requests",
            json!([request("declaration"), request("declaration")]),
        ),
        ("/input_requests/0/id", json!("")),
        ("/input_requests/0/message", json!("")),
        ("/input_requests/0/kind", json!("riddle\u{1b}[2J")),
        ("/input_requests/0/actor", json!("dog")),
        ("/input_requests/0/interaction", json!("post")),
        ("/input_requests/0/interaction", json!("out_of_band")),
        ("/input_requests/0/binding", json!("glue")),
        ("/input_requests/0/sensitivity", json!("high")),
    ] {
        let why = rejected(|script| script.set(pointer, value)).await;
        assert!(!why.contains(char::is_control), "{why:?}");
    }
}

#[tokio::test]
async fn each_kind_needs_its_own_members() {
    for (kind, member, value) in [
        ("evidence", "accepted_evidence", Value::Null),
        ("evidence", "accepted_evidence", json!([])),
        (
            "evidence",
            "accepted_evidence",
            json!(["delegated", "self_asserted"]),
        ),
        ("evidence", "accepted_evidence", json!(["notarised"])),
        ("approval", "url", json!("http://atlas.example/consent")),
        ("approval", "url", json!("javascript:alert(1)")),
        ("task", "output_schema", Value::Null),
        ("task", "output_schema", json!({"pattern": "a"})),
        ("task", "limits", Value::Null),
        ("task", "limits", json!({"max_rounds": 1})),
    ] {
        rejected(|script| {
            script.set("/input_requests", json!([request(kind)]));
            script.set(&format!("/input_requests/0/{member}"), value);
        })
        .await;
    }
}

#[tokio::test]
async fn unknown_members_are_ignored() {
    let mock = Mock::start(|script| {
        for parent in ["", "/scope", "/submission", "/input_requests/0"] {
            script.set(&format!("{parent}/novelty"), json!({"pattern": [1]}));
        }
        script.set(
            "/continuation/grant",
            json!({"scope": "origin", "duration_seconds": 60}),
        );
    })
    .await;
    let client = student().build().unwrap();
    for _ in 0..2 {
        assert_eq!(
            mock::fetch(&client, &mock.peer, "/maps?a=1&b=2")
                .await
                .unwrap()
                .status(),
            200
        );
    }
    assert_eq!(mock.submissions().len(), 2);
}

#[tokio::test]
async fn any_other_keyword_rejects_the_challenge_and_nothing_is_fetched() {
    let bystander = Mock::start(|_| {}).await;
    let url = json!(format!("{}/schema", bystander.peer.origin));
    for keyword in [
        "$ref", "$schema", "$id", "allOf", "anyOf", "oneOf", "pattern", "format", "x-a",
    ] {
        let bad = json!({keyword: url});
        let nested = json!({"properties": {"a": {"items": {"additionalProperties": bad}}}});
        for schema in [bad, nested] {
            let why = rejected(|script| script.set("/input_requests/0/schema", schema)).await;
            assert!(why.contains(keyword), "{why}");
        }
    }
    assert_eq!(bystander.hits(), 0);
    for schema in [
        json!(7),
        json!({"items": [{}]}),
        json!({"maxLength": -1}),
        json!({"type": "text"}),
    ] {
        rejected(|script| script.set("/input_requests/0/schema", schema)).await;
    }
}

#[tokio::test]
async fn names_and_data_are_not_keywords() {
    let data = json!({"$ref": "#/nowhere", "$serde_json::private::RawValue": "1"});
    let private = json!({"$serde_json::private::RawValue": "not JSON"});
    let schema =
        json!({"properties": {"pattern": {"const": data}}, "default": private, "title": "t"});
    let mock = Mock::start(|script| script.set("/input_requests/0/schema", schema)).await;
    mock.visit(mock::builder().answer("use", json!({"pattern": data})))
        .await
        .unwrap();
}

#[tokio::test]
async fn a_challenge_must_fit_the_request() {
    let bystander = Mock::start(|_| {}).await;
    let elsewhere = &bystander.peer.origin;
    let cases = [
        ("/issuer", elsewhere.clone()),
        ("/scope/method", "get".into()),
        ("/scope/target", "{origin}/maps?b=2&a=1".into()),
        ("/scope/target", "{origin}/maps?a=%31&b=2".into()),
        ("/submission/target", format!("{elsewhere}/answers")),
        (
            "/submission/target",
            "http://eve@{authority}/answers".into(),
        ),
        ("/submission/target", "blob:{origin}/answers".into()),
    ];
    for (pointer, template) in cases {
        let why = rejected(|script| {
            let origin = script.problem["challenge"]["issuer"].as_str().unwrap();
            let value = template
                .replace("{origin}", origin)
                .replace("{authority}", &origin[7..]);
            script.set(pointer, json!(value));
        });
        assert!(
            why.await.contains(&pointer[1..].replace('/', ".")),
            "{template}"
        );
    }
    let why = rejected(|script| {
        script.set("/scope/has_content", json!(true));
        script.set("/scope/content_digest", json!("sha-256=:AAAA:"));
    });
    assert!(why.await.contains("has_content"));
    assert_eq!(bystander.hits(), 0);
}

#[tokio::test]
async fn answers_need_https_except_on_loopback() {
    let origin = "http://atlas.example";
    let mock = Mock::start(|script| script.problem = mock::problem(origin)).await;
    // The name leads to the mock, but the client cannot know that it stays on this machine.
    let address = mock.peer.origin["http://".len()..].parse().unwrap();
    let http = reqwest::Client::builder()
        .no_proxy()
        .resolve("atlas.example", address);
    let client = Client::builder()
        .http(http)
        .answer("use", "study")
        .build()
        .unwrap();
    let request = client
        .http()
        .get(format!("{origin}/maps?a=1&b=2"))
        .build()
        .unwrap();
    let error = client.execute(request).await.unwrap_err();
    assert!(
        error.to_string().contains("neither https nor on loopback"),
        "{error}"
    );
    assert_eq!(mock.hits(), 1);
}

#[tokio::test]
async fn a_submission_follows_no_redirect() {
    let bystander = Mock::start(|_| {}).await;
    let headers = [
        ("location", bystander.peer.origin.as_str()),
        ("input-proof", PROOF),
    ];
    let mock = Mock::start(|script| script.on_submit = response(307, &headers, "")).await;
    assert!(matches!(mock.visit(student()).await, Err(Error::NoProof(status)) if status == 307));
    assert_eq!((mock.hits(), bystander.hits()), (2, 0));
}

#[tokio::test]
async fn any_4xx_is_a_refusal() {
    let listed = json!({"errors": [{"path": "/use", "message": "no\u{1b}[2J"}]});
    let odd = json!({"detail": "missing", "errors": ["use"]});
    for (sent, body, count) in [
        (422, listed, 1),
        (422, odd, 0),
        (403, json!([]), 0),
        (418, json!("tea"), 0),
    ] {
        let mock = Mock::start(|script| script.on_submit = response(sent, &[], body)).await;
        let error = mock.visit(student()).await.unwrap_err();
        assert!(!error.to_string().contains(char::is_control));
        assert!(
            matches!(error, Error::Refused { status, errors, .. } if status == sent && errors.len() == count)
        );
        assert_eq!(mock.hits(), 2);
    }
}

#[tokio::test]
async fn the_request_is_repeated_only_with_a_proof() {
    let complete =
        |script: &mut Script| script.set("/continuation/mode", json!("complete-on-submit"));
    let no_proof = |script: &mut Script| script.on_submit = response(200, &[], "done");
    let text = async |mock: &Mock| mock.visit(student()).await.unwrap().text().await.unwrap();

    assert_eq!(text(&Mock::start(complete).await).await, "map");
    let mock = Mock::start(|script| {
        complete(script);
        no_proof(script);
    })
    .await;
    assert_eq!((text(&mock).await.as_str(), mock.hits()), ("done", 2));
    assert!(matches!(
        Mock::start(no_proof).await.visit(student()).await,
        Err(Error::NoProof(_))
    ));
}

#[tokio::test]
async fn the_client_caps_rounds_whatever_the_server_says() {
    for (client, cap) in [(student(), 3), (student().max_rounds(1), 1)] {
        let mock = Mock::start(|script| script.insatiable = true).await;
        assert!(
            matches!(mock.visit(client).await, Err(Error::TooManyRounds(rounds)) if rounds == cap)
        );
        assert_eq!(mock.submissions().len(), cap as usize);
    }
}
