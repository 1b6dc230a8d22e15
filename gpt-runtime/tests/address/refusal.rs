use std::cell::RefCell;
use std::io;
use std::time::Duration;

use bytes::Bytes;
use futures_util::stream::{self, Stream, StreamExt};
use gpt_runtime::Root;
use gpt_runtime::http::{Act, Address, Failure};
use http::Request;
use http_body::Frame;
use http_body_util::StreamBody;

use crate::fixture::*;

async fn assert_refused(bodies: &[&[u8]]) {
    let (address, effects) = recording();
    for body in bodies {
        let shown = body.escape_ascii();
        assert_eq!(post(&address, body).await, Reply::bare(204), "{shown}");
    }
    assert!(effects.lock().unwrap().is_empty());
}

async fn stream(
    address: &Address,
    chunks: impl Stream<Item = io::Result<Bytes>> + Send + 'static,
) -> Reply {
    let body = StreamBody::new(chunks.map(|chunk| chunk.map(Frame::data)));
    send(address, Request::post("/").body(body).unwrap()).await
}

fn padded(length: usize) -> Bytes {
    (VALID.to_owned() + &" ".repeat(length - VALID.len())).into()
}

fn refusing() -> Address {
    Address::new("", async |_: Act<Note>| {
        Err::<(), _>(Failure::refuse("closed today"))
    })
}

#[tokio::test]
async fn a_body_over_the_limit_is_refused() {
    assert_eq!(post(&wall(), padded(1 << 20)).await.status, 200);
    assert_refused(&[&padded((1 << 20) + 1)]).await;
    assert_eq!(
        post(&wall().max_body(2 << 20), padded(2 << 20))
            .await
            .status,
        200
    );
}

#[tokio::test]
async fn a_streamed_body_is_counted_as_it_arrives() {
    let (address, effects) = recording();
    let address = address.max_body(100);
    let in_pieces = |body: Bytes| stream::iter(body).map(|byte| Ok(vec![byte].into()));
    assert_eq!(stream(&address, in_pieces(padded(100))).await.status, 200);
    assert_eq!(effects.lock().unwrap().remove(0).body, padded(100));

    // This body never ends, so only a count can refuse it for its size.
    let endless = in_pieces(padded(101)).chain(stream::pending());
    let reply = stream(&address.explain(true), endless).await;
    assert_eq!(reply.json()["rule"], "body_too_large");
}

#[tokio::test]
async fn only_whitespace_may_follow_the_value() {
    assert_eq!(post(&wall(), format!("{VALID} \t\r\n")).await.status, 200);
    for rest in ["{}", VALID, ",", "\0", "\u{c}", "\u{a0}", " [end of text]"] {
        assert_refused(&[format!("{VALID}{rest}").as_bytes()]).await;
    }
}

#[tokio::test]
async fn repeated_names_and_broken_text_are_refused() {
    assert_refused(&[
        br#"{"stars":1,"stars":1,"content":[{"type":"text","text":"a"}]}"#,
        br#"{"content":[{"type":"text","text":"a","text":"b"}]}"#,
        br#"{"content":[{"type":"text","text":"a","\u0074ext":"a"}]}"#,
        br#"{"content":[{"type":"text","type":"text","text":"a"}]}"#,
        br#"{"content":[{"type":"text","text":"\ud800"}]}"#,
        b"{\"content\":[{\"type\":\"text\",\"text\":\"\xff\"}]}",
        format!("\u{feff}{VALID}").as_bytes(),
        b"",
        format!(r#"{{"content":[{{"content":{}"#, "[".repeat(100_000)).as_bytes(),
    ])
    .await;
}

#[tokio::test]
async fn a_claim_of_constrained_decoding_exempts_nothing() {
    let address = wall();
    let arrival = get(&address, &[]).await;
    let claims = [
        ("gpt-actor", "llguidance; constrained"),
        ("gpt-form", arrival.header("gpt-form")),
    ];
    // What decoders really produce: a body that was cut off, and one with a bound ignored.
    for body in [&VALID[..VALID.len() - 2], &with_text("far too long")] {
        assert_eq!(post_with(&address, &claims, body).await, Reply::bare(204));
    }
}

#[tokio::test(start_paused = true)]
async fn every_refusal_is_the_same_204() {
    let address = wall().max_body(100);
    let cut = stream::iter([Ok(VALID.into()), Err(io::Error::other("reset"))]);
    for reply in [
        post(&address, padded(101)).await,
        post(&address, "{").await,
        post(&address, "{}").await,
        post_with(&address, &[("sec-fetch-site", "cross-site")], VALID).await,
        stream(&address, stream::pending()).await,
        stream(&address, cut).await,
        post(&refusing(), VALID).await,
    ] {
        assert_eq!(reply, Reply::bare(204));
    }
}

#[tokio::test(start_paused = true)]
async fn the_read_timeout_covers_the_whole_body_and_not_the_handler() {
    let trickle = || {
        stream::iter(VALID.bytes()).then(async |byte| {
            tokio::time::sleep(Duration::from_secs(1)).await;
            Ok(vec![byte].into())
        })
    };
    let slow = Address::new("", async |_: Act<Note>| {
        tokio::time::sleep(Duration::from_secs(600)).await;
        Ok(())
    });
    assert_eq!(stream(&slow, trickle()).await.status, 204);
    for time in [Duration::from_secs(60), Duration::MAX] {
        let patient = slow.clone().read_timeout(time);
        assert_eq!(stream(&patient, trickle()).await.status, 200);
    }
}

#[tokio::test]
async fn only_cross_site_posts_are_refused_and_they_can_be_allowed() {
    let cross_site = [("sec-fetch-site", "cross-site")];
    for site in ["same-origin", "same-site", "none"] {
        assert_eq!(
            post_with(&wall(), &[("sec-fetch-site", site)], VALID)
                .await
                .status,
            200
        );
    }
    assert_eq!(get(&wall(), &cross_site).await.status, 200);
    let open = wall().allow_cross_site(true);
    assert_eq!(post_with(&open, &cross_site, VALID).await.status, 200);
}

#[tokio::test]
async fn explain_gives_the_rejection_as_a_problem() {
    let body = with_text("far too long");
    let rejection = Note::check(&body).unwrap_err();
    let reply = post(&wall().explain(true), &body).await;
    assert_eq!(reply.status, 422);
    assert_eq!(reply.header("content-type"), "application/problem+json");
    let problem = serde_json::json!({
        "title": "Unprocessable Entity",
        "status": 422,
        "detail": rejection.to_string(),
        "rule": rejection.rule().name(),
        "offset": rejection.offset(),
        "pointer": "/content/0/text",
    });
    assert_eq!(reply.json(), problem);

    let reply = post(&refusing().explain(true), VALID).await;
    assert_eq!(reply.json()["detail"], "closed today");
}

#[tokio::test]
async fn the_log_has_the_reason_and_nothing_of_the_body() {
    thread_local!(static LOG: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) });
    struct ThisThread;
    impl io::Write for ThisThread {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            LOG.with_borrow_mut(|log| log.write(bytes))
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    // Global, because a scoped subscriber races with other tests over tracing's cache of call sites.
    tracing_subscriber::fmt().with_writer(|| ThisThread).init();

    let body = r#"{"hunter2":"hunter2"}"#;
    post(&wall(), body).await;
    post(&refusing(), VALID).await;
    post(
        &Address::new("", async |_: Act<Note>| Err::<(), _>("no disk".into())),
        VALID,
    )
    .await;

    let drawer = Address::new("", async |_: Act<crate::fixture::Pairs>| Ok(()));
    assert_eq!(post(&drawer, r#"{"socks":7}"#).await.status, 204);

    let log = String::from_utf8(LOG.take()).unwrap();
    let rule = Note::check(body).unwrap_err().rule().name();
    for reason in [rule, "custom", "closed today", "no disk"] {
        assert!(log.contains(reason), "{log}");
    }
    assert!(!log.contains("hunter2") && !log.contains("odd"), "{log}");
}

#[derive(gpt_runtime::Form)]
#[form(root)]
struct Large {
    #[form(items = ..=4, len = ..=100_000)]
    texts: Vec<String>,
}

fn large(characters: usize) -> String {
    serde_json::json!({"texts": vec!["\u{1}".repeat(characters); 4]}).to_string()
}

#[tokio::test]
async fn the_largest_compact_body_of_the_form_is_taken() {
    let address = Address::new("", async |act: Act<Large>| Ok(act.value.texts.len()));
    assert_eq!(post(&address, large(100_000)).await.status, 200);
    assert_eq!(
        post(&address, large(100_000) + &" ".repeat(100))
            .await
            .status,
        204
    );
}

#[tokio::test(start_paused = true)]
async fn large_bodies_share_a_budget_that_small_ones_are_outside() {
    let address = Address::new("", async |_: Act<Large>| {
        tokio::time::sleep(Duration::from_secs(1)).await;
        Ok(())
    });
    let address = address.max_in_flight(1 << 20);
    for _ in 0..2 {
        let status = async |size| post(&address, large(size)).await.status;
        let (first, second, small) =
            tokio::join!(biased; status(50_000), status(50_000), status(9));
        assert!(first == 200 && second == 503 && small == 200);
    }
}
