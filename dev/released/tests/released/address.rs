//! `Address`, `Server`, `Page` and `Strict`.

use std::time::Duration;

use axum::http::HeaderValue;
use axum::{Router, routing::put};
use gpt_runtime::http::{Act, Address, Failure, Message, Page, Server, Strict};
use gpt_runtime::{Form, Root};
use serde_json::{Value, json};

use crate::request::send;

#[derive(Form)]
#[form(root)]
struct Word(#[form(len = 1..=5)] String);

fn address() -> Address {
    Address::new("Say a word.", async |act: Act<Word>| {
        match act.value.0.as_str() {
            "no" => return Err(Failure::refuse("not that one")),
            "oops" => Err(std::io::Error::other("broken"))?,
            word => act.address.push_message(Message::user(word), 2),
        }
        Ok(act.parts.uri.path().to_owned())
    })
}

fn mounted(address: Address) -> Router {
    Router::new().route_service("/", address)
}

#[tokio::test]
async fn an_address_publishes_its_form_and_holds_acts_to_it() {
    let address = address();
    address.set_prompt("One word.");
    address.set_messages([Message::user("a"), Message::user("b")]);
    let app = mounted(address);
    let post = async |headers: &[_], body| send(&app, "POST /", headers, body).await;

    let accepted = post(&[("gpt-actor", "me")], r#" "hi""#).await;
    assert_eq!((accepted.status, accepted.json()), (200, json!("/")));
    let arrival = send(&app, "GET /", &[], "").await;
    let messages = json!([{"role": "user", "content": "b"}, {"role": "user", "content": "hi"}]);
    assert_eq!(arrival.json()["p"], "One word.");
    assert_eq!(arrival.json()["m"], messages);
    assert_eq!(arrival.json()["s"], Word::SCHEMA.parse::<Value>().unwrap());
    let cached = [("if-none-match", arrival.header("etag"))];
    assert_eq!(send(&app, "GET /", &cached, "").await.status, 304);
    assert_eq!(send(&app, "HEAD /", &[], "").await.status, 200);
    assert_eq!(send(&app, "PUT /", &[], "").await.status, 405);

    let tag = arrival.header("gpt-form");
    assert_eq!(post(&[("gpt-form", tag)], r#""hi""#).await.status, 200);
    assert_eq!(post(&[("gpt-form", "stale")], r#""hi""#).await.status, 412);
    assert_eq!(
        post(&[("sec-fetch-site", "cross-site")], r#""hi""#)
            .await
            .status,
        204
    );
    assert_eq!(post(&[], r#""too long""#).await.status, 204);
    assert_eq!(post(&[], r#""no""#).await.status, 204);
    assert_eq!(post(&[], r#""oops""#).await.status, 500);
}

#[tokio::test]
async fn settings_and_pages() {
    let address = address()
        .max_body(20)
        .read_timeout(Duration::from_secs(60))
        .allow_cross_site(true)
        .explain(true)
        .page(async |request| match request.uri.query() {
            Some(_) => Ok(Page::form()),
            None => Ok(Page::new("<h1>Hi</h1>").policy(HeaderValue::from_static("img-src *"))),
        });
    let app = mounted(address);
    let foreign = [("sec-fetch-site", "cross-site")];
    assert_eq!(send(&app, "POST /", &foreign, r#""hi""#).await.status, 200);
    assert_eq!(
        send(&app, "POST /", &[], &format!("{:30}", r#""hi""#))
            .await
            .status,
        422
    );
    let problem = send(&app, "POST /", &[], r#""too long""#).await.json();
    assert!(problem["detail"].is_string() && problem["offset"].is_u64());
    assert!(problem["rule"] == "max_length" && problem["pointer"] == "");

    let browser = [("accept", "text/html")];
    let page = send(&app, "GET /", &browser, "").await;
    assert_eq!(page.text, "<h1>Hi</h1>");
    assert_eq!(page.header("content-security-policy"), "img-src *");
    assert!(
        send(&app, "GET /?write", &browser, "")
            .await
            .text
            .contains("<form")
    );
}

#[tokio::test]
async fn the_extractor() {
    let echo = async |Strict(Word(word)): Strict<Word>| word;
    let app = Router::new().route("/", put(echo));
    assert_eq!(send(&app, "PUT /", &[], r#""hi""#).await.text, "hi");
    assert_eq!(send(&app, "PUT /", &[], "1").await.status, 422);
}

#[expect(dead_code, reason = "it has only to compile")]
async fn serve() -> std::io::Result<()> {
    address().serve("127.0.0.1:8080").await?;
    let server = Server::bind("127.0.0.1:8080")
        .await?
        .client_timeout(Duration::from_secs(60))
        .max_connections(4)
        .grace(Duration::from_secs(1));
    server.serve(mounted(address())).await
}
