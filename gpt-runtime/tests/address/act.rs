use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use gpt_runtime::Form;
use gpt_runtime::http::{Act, Address};
use serde_json::json;

use crate::fixture::*;

#[tokio::test]
async fn the_handler_gets_the_exact_bytes() {
    let (address, effects) = recording();
    let body =
        " {\"stars\" : 30e-1,\r\n\t\"content\":[{\"text\":\"\\u0068i\",\"type\":\"text\"}]}\n";
    assert_eq!(post(&address, body).await.status, 200);
    let act = effects.lock().unwrap().remove(0);
    assert_eq!(act.body, body);
    let content = vec![Node::Text { text: "hi".into() }];
    assert_eq!(
        act.value,
        Note {
            content,
            stars: Some(3)
        }
    );
}

#[tokio::test]
async fn any_content_type_will_do() {
    let address = wall();
    assert_eq!(post(&address, VALID).await.status, 200);
    for label in [
        "application/json",
        "application/x-www-form-urlencoded",
        "text/plain",
        "?",
    ] {
        let reply = post_with(&address, &[("content-type", label)], VALID).await;
        assert_eq!(reply.status, 200, "{label}");
    }
}

#[tokio::test]
async fn success_is_200_with_the_consequence_as_json() {
    let reply = post(&wall(), VALID).await;
    assert_eq!(reply.status, 200);
    assert_eq!(reply.header("content-type"), "application/json");
    assert_eq!(reply.json(), json!({"stored": 1}));

    let silent = Address::new("", async |_: Act<Note>| Ok(()));
    assert_eq!(post(&silent, VALID).await.body, "null");
}

#[tokio::test]
async fn the_status_is_200_exactly_when_the_act_had_its_effect() {
    let (address, effects) = recording();
    for (method, headers, body) in [
        ("POST", &[][..], VALID),
        ("POST", &[], "{}"),
        ("POST", &[("gpt-form", "stale")], VALID),
        ("POST", &[("sec-fetch-site", "cross-site")], VALID),
        ("POST", &[HTML, ("if-none-match", "*")], VALID),
        ("PUT", &[], VALID),
    ] {
        let reply = send(&address, request(method, headers, body.as_bytes())).await;
        let had_effect = effects.lock().unwrap().pop().is_some();
        assert_eq!(
            reply.status == 200,
            had_effect,
            "{method} {headers:?} {body}"
        );
    }
}

#[tokio::test]
async fn an_act_is_neither_retried_nor_taken_for_a_repeat() {
    let calls = Arc::new(AtomicUsize::new(0));
    let address = Address::new("", async move |_: Act<Note>| {
        match calls.fetch_add(1, Ordering::Relaxed) {
            0 => Err("a passing fault".into()),
            earlier => Ok(earlier),
        }
    });
    assert_eq!(post(&address, VALID).await.status, 500);
    assert_eq!(post(&address, VALID).await.body, "1");
    assert_eq!(post(&address, VALID).await.body, "2");
}

#[tokio::test]
async fn gpt_actor_is_recorded_and_changes_no_verdict() {
    let (address, effects) = recording();
    let recorded = || effects.lock().unwrap().pop().unwrap().actor;
    for actor in ["admin", "", "模型"] {
        let claim = [("gpt-actor", actor)];
        assert_eq!(post_with(&address, &claim, "{}").await, Reply::bare(204));
        assert_eq!(post_with(&address, &claim, VALID).await.status, 200);
        assert_eq!(recorded().as_deref(), Some(actor));
    }
    let mut latin1 = request("POST", &[], VALID.as_bytes());
    let claim = b"caf\xe9".as_slice().try_into().unwrap();
    latin1.headers_mut().insert("gpt-actor", claim);
    assert_eq!(send(&address, latin1).await.status, 200);
    assert_eq!(recorded().as_deref(), Some("caf\u{fffd}"));
}

#[tokio::test]
async fn identity_never_comes_from_the_body() {
    #[derive(Form)]
    #[form(root)]
    struct Signed {
        #[form(len = ..=9)]
        actor: String,
    }

    let address = Address::new("", async |act: Act<Signed>| {
        Ok((act.actor, act.value.actor))
    });
    let reply = post(&address, r#"{"actor":"admin"}"#).await;
    assert_eq!(reply.json(), json!([null, "admin"]));
}

#[tokio::test]
async fn the_handler_gets_the_requests_parts() {
    let (address, effects) = recording();
    let mut request = request("POST", &[("authorization", "Bearer x")], VALID.as_bytes());
    *request.uri_mut() = "/wall?draft".parse().unwrap();
    request.extensions_mut().insert(7_u8);
    send(&address, request).await;
    let parts = effects.lock().unwrap().remove(0).parts;
    assert_eq!(parts.uri, "/wall?draft");
    assert_eq!(parts.headers["authorization"], "Bearer x");
    assert_eq!(parts.extensions.get(), Some(&7_u8));
}

#[tokio::test]
async fn an_act_under_a_stale_form_gets_412() {
    let (address, effects) = recording();
    let arrival = get(&address, &[]).await;
    let current = arrival.header("gpt-form");

    let stale = post_with(&address, &[("gpt-form", "0123")], VALID).await;
    assert_eq!(stale.status, 412);
    assert_eq!(stale.header("gpt-form"), current);
    assert!(effects.lock().unwrap().is_empty());

    address.set_prompt("A new prompt is not a new form.");
    assert_eq!(
        post_with(&address, &[("gpt-form", current)], VALID)
            .await
            .status,
        200
    );
}

#[tokio::test]
async fn a_handler_that_fails_or_panics_gives_a_bare_500_and_the_address_lives_on() {
    let address = Address::new("", |act: Act<Note>| {
        assert_ne!(act.value.stars, Some(1), "a panic before the future exists");
        async move {
            tokio::task::yield_now().await;
            match act.value.stars {
                Some(2) => panic!("a panic after an await"),
                Some(3) => Err(std::io::Error::other("a secret"))?,
                // JSON has no such keys, so this cannot be serialized.
                Some(4) => Ok(std::collections::BTreeMap::from([((), ())])),
                _ => Ok([].into()),
            }
        }
    })
    .explain(true);
    for stars in 1..=4 {
        let body = VALID.replacen('{', &format!(r#"{{"stars":{stars},"#), 1);
        assert_eq!(post(&address, body).await, Reply::bare(500));
        assert_eq!(post(&address, VALID).await.status, 200);
    }
}
