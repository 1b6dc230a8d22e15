use gpt_runtime::Root;
use gpt_runtime::http::{Act, Address, Body, Message, Page};
use http::HeaderValue;
use http_body_util::BodyExt;
use serde_json::json;
use sha2::{Digest, Sha256};
use tower_service::Service;

use crate::fixture::*;

#[tokio::test]
async fn a_bare_get_returns_the_form() {
    let address = wall_with_page();
    let form: serde_json::Value = serde_json::from_str(Note::SCHEMA).unwrap();
    assert_eq!(published(&address).await, form);
    assert_eq!(address.form(), Note::SCHEMA);
}

#[tokio::test]
async fn an_arrival_is_one_object_of_p_m_and_s() {
    let address = wall();
    let reply = get(&address, &[]).await;
    assert_eq!(reply.status, 200);
    assert_eq!(reply.header("content-type"), "application/json");
    assert_eq!(
        reply.body,
        format!(r#"{{"p":"A wall.","m":[],"s":{}}}"#, Note::SCHEMA)
    );

    let awkward = "\",\"s\":{}}\n\0\\ 日本";
    address.set_prompt(awkward);
    address.set_messages([
        Message::system("a"),
        Message::user(awkward),
        Message::assistant(""),
    ]);
    let reply = get(&address, &[]).await;
    gpt_runtime::check_json(&reply.body, 32).unwrap();
    assert_eq!(reply.json()["p"], awkward);
    let messages = json!([
        {"role": "system", "content": "a"},
        {"role": "user", "content": awkward},
        {"role": "assistant", "content": ""},
    ]);
    assert_eq!(reply.json()["m"], messages);
}

#[tokio::test]
async fn p_and_m_change_no_verdict() {
    let address = wall();
    let form = published(&address).await;
    address.set_prompt("Only `{}` is accepted here.");
    address.set_messages([Message::assistant("{}")]);
    assert_eq!(published(&address).await, form);
    assert_eq!(post(&address, VALID).await.status, 200);
    assert_eq!(post(&address, "{}").await.status, 204);
}

/// A server may add members. This one adds none, so it asks nothing of a client.
#[tokio::test]
async fn extensions_stay_out_of_the_arrivals_members() {
    let arrival = get(&wall_with_page().explain(true), &[]).await.json();
    let mut names: Vec<_> = arrival.as_object().unwrap().keys().collect();
    names.sort();
    assert_eq!(names, ["m", "p", "s"]);
}

#[tokio::test]
async fn nothing_relies_on_gpt_type() {
    let strange = [("gpt-type", "✨ strange")];
    assert_eq!(get(&wall(), &strange).await, get(&wall(), &[]).await);
    assert_eq!(
        post_with(&wall(), &strange, VALID).await,
        post(&wall(), VALID).await
    );
}

#[tokio::test]
async fn every_client_gets_the_same_reply_for_the_same_state() {
    let address = Address::new("A wall.", async |act: Act<Note>| {
        act.address.push_message(Message::user("new"), 9);
        Ok(())
    });
    let returning = [
        ("cookie", "seen=1"),
        ("gpt-actor", "me"),
        ("authorization", "Bearer x"),
    ];
    let first = get(&address, &[]).await;
    assert_eq!(get(&address, &returning).await, first);
    assert_eq!(get(&wall(), &[]).await, first, "a replica");

    post_with(&address, &returning, VALID).await;
    let second = get(&address, &[]).await;
    assert_eq!(second.json()["m"][0]["content"], "new");
    assert_eq!(get(&address, &returning).await, second);
}

#[tokio::test]
async fn a_browser_gets_the_page() {
    let chrome = "text/html,application/xhtml+xml,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7";
    let reply = get(&wall_with_page(), &[("accept", chrome)]).await;
    assert_eq!(reply.status, 200);
    assert_eq!(reply.header("content-type"), "text/html; charset=utf-8");
    assert!(
        reply
            .header("content-security-policy")
            .starts_with("default-src 'none';")
    );
    assert_eq!(reply.body, "<h1>Wall</h1>");
}

#[tokio::test]
async fn everyone_else_gets_the_form() {
    let address = wall_with_page();
    let bare = get(&address, &[]).await;
    for accept in [
        "*/*",
        "text/*",
        "application/xml",
        "application/json;q=0",
        "",
        ";;,",
        "é",
    ] {
        assert_eq!(get(&address, &[("accept", accept)]).await, bare, "{accept}");
    }
}

#[tokio::test]
async fn accept_is_a_list_of_media_ranges_and_both_variants_vary() {
    let address = wall_with_page();
    for (accept, is_page) in [
        ("TEXT/HTML", true),
        ("application/json, text/html ; Q=0.001", false),
        ("image/png, text/html ; Q=0.001", true),
        ("application/json, text/html", true),
        ("application/json;q=0.4, text/html;q=0.5", true),
        ("text/html;q=0.5, application/*", false),
        ("text/html;q=0.5, */*", false),
        ("text/html;q=0.5, */*, application/json;q=0.1", true),
        ("text/html;level=1;q=1", true),
        ("nonsense,, text/html", true),
        ("text/html;q=0", false),
        ("text/html ; Q=0.000 , */*", false),
        ("text/html-sandboxed", false),
        ("text/html+xml", false),
        ("xtext/html", false),
        (r#"text/plain;note="a, text/html, b""#, false),
    ] {
        let reply = get(&address, &[("accept", accept)]).await;
        assert_eq!(reply.body.starts_with(b"<"), is_page, "{accept}");
        assert_eq!(reply.header("vary"), "Accept");
    }
    let two_lines = get(&address, &[("accept", "image/png"), HTML]).await;
    assert_eq!(two_lines.body, "<h1>Wall</h1>");
}

#[tokio::test]
async fn arrivals_share_one_precomputed_buffer() {
    let mut address = wall();
    let mut arrive = async || {
        let Ok(response) = address.call(http::Request::new(Body::default())).await;
        let frame = response.into_body().frame().await.unwrap().unwrap();
        frame.into_data().unwrap()
    };
    let (first, second) = (arrive().await, arrive().await);
    assert_eq!(first.as_ptr(), second.as_ptr());
}

#[tokio::test]
async fn an_etag_holds_until_p_or_m_changes() {
    let address = wall_with_page();
    let first = get(&address, &[]).await;
    let etag = first.header("etag");
    for cached in [etag, &format!("\"other\", W/{etag}"), "*"] {
        let reply = get(&address, &[("if-none-match", cached)]).await;
        assert_eq!((reply.status.as_u16(), reply.body.len()), (304, 0));
        for name in ["etag", "gpt-form", "vary", "cache-control"] {
            assert_eq!(reply.header(name), first.header(name));
        }
    }
    let cached = ("if-none-match", etag);
    assert_eq!(get(&address, &[cached, HTML]).await.status, 200);

    address.set_prompt("Another.");
    assert_eq!(get(&address, &[cached]).await.status, 200);
    address.set_prompt("A wall.");
    assert_eq!(get(&address, &[cached]).await.status, 304);
    address.push_message(Message::user("x"), 1);
    assert_eq!(get(&address, &[cached]).await.status, 200);
}

#[tokio::test]
async fn gpt_form_is_the_hash_of_s_alone() {
    let digest = Sha256::digest(Note::SCHEMA);
    let hash: String = digest[..16].iter().map(|b| format!("{b:02x}")).collect();
    let address = wall();
    address.set_prompt("Another.");
    assert_eq!(get(&address, &[]).await.header("gpt-form"), hash);
}

#[tokio::test]
async fn head_is_get_without_the_body() {
    let address = wall_with_page();
    for headers in [&[][..], &[HTML]] {
        let mut full = get(&address, headers).await;
        full.headers
            .insert("content-length", full.body.len().into());
        full.body.clear();
        assert_eq!(send(&address, request("HEAD", headers, b"")).await, full);
    }
}

#[tokio::test]
async fn other_methods_get_405() {
    let (address, effects) = recording();
    for method in ["PUT", "PATCH", "DELETE", "OPTIONS", "QUERY", "post"] {
        let reply = send(&address, request(method, &[], VALID.as_bytes())).await;
        assert_eq!(reply.status, 405);
        assert_eq!(reply.header("allow"), "GET, HEAD, POST");
    }
    assert!(effects.lock().unwrap().is_empty());
}

#[tokio::test]
async fn racing_pushes_lose_nothing_and_keep_the_latest() {
    let address = wall();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..25).for_each(|_| address.push_message(Message::user("x"), 1000)));
        }
    });
    assert_eq!(
        get(&address, &[]).await.json()["m"]
            .as_array()
            .unwrap()
            .len(),
        100
    );
    address.push_message(Message::user("last"), 1);
    let only = json!([{"role": "user", "content": "last"}]);
    assert_eq!(get(&address, &[]).await.json()["m"], only);
}

#[tokio::test]
async fn a_page_sees_the_request_and_may_set_its_policy_or_fail() {
    let address = wall().page(async |parts| match parts.headers.get("x-do") {
        Some(what) if what == "fail" => Err("no disk".into()),
        Some(_) => panic!("on purpose"),
        None => Ok(Page::new("hi").policy(HeaderValue::from_static("script-src 'self'"))),
    });
    for what in ["fail", "panic"] {
        let reply = get(&address, &[HTML, ("x-do", what)]).await;
        assert_eq!((reply.status.as_u16(), reply.body.len()), (500, 0));
    }
    let reply = get(&address, &[HTML]).await;
    assert_eq!(reply.header("content-security-policy"), "script-src 'self'");
}

#[tokio::test]
async fn a_request_whose_precondition_fails_is_not_acted_on() {
    let (address, effects) = crate::fixture::recording();
    let stale = get(&address, &[]).await.header("etag").to_owned();
    address.set_prompt("Another wall.");
    let current = get(&address, &[]).await.header("etag").to_owned();
    for (header, tags, status) in [
        ("if-match", &*stale, 412),
        ("if-match", &format!("W/{current}"), 412),
        ("if-match", "é", 412),
        ("if-match", &format!("{stale}, {current}"), 200),
        ("if-match", "*", 200),
        ("if-none-match", &current, 412),
        ("if-none-match", "*", 412),
        ("if-none-match", &stale, 200),
    ] {
        let reply =
            crate::fixture::post_with(&address, &[(header, tags)], crate::fixture::VALID).await;
        let acts = effects.lock().unwrap().drain(..).count();
        assert_eq!(
            (reply.status.as_u16(), acts == 1),
            (status, status == 200),
            "{header}: {tags}"
        );
        if header == "if-match" {
            assert_eq!(get(&address, &[(header, tags)]).await.status, status);
        }
    }
    let page = get(&wall_with_page(), &[HTML, ("if-match", &current)]).await;
    assert_eq!(page.status, 412);
}
