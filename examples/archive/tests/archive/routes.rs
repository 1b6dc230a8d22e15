//! Each route, and each flag that needs no other server.

use std::time::Duration;

use archive::{LANGUAGE_TASK, Secret};
use gpt_challenge::client::{Client, ClientBuilder, Error, Prompt};
use gpt_challenge::wire::Receipt;
use reqwest::Response;
use serde_json::json;

use crate::{Archive, SECRET, command, document, proof};

fn reader() -> ClientBuilder {
    Client::builder()
        .http(reqwest::Client::builder().no_proxy())
        .answer("purpose", "research")
}

async fn visit(archive: &Archive, target: &str, client: ClientBuilder) -> Result<Response, Error> {
    let request = archive
        .http
        .get(format!("{}{target}", archive.url))
        .build()?;
    client.build()?.execute(request).await
}

#[tokio::test]
async fn records_are_served_for_any_purpose() {
    for (flags, profile) in [(&[][..], "ip1."), (&["--signed-proofs"], "ip2.")] {
        let archive = Archive::start(flags);
        let request = archive.http.get(format!("{}/records", archive.url));
        let reply = request
            .header("accept-input-required", "v=2")
            .send()
            .await
            .unwrap();
        assert_eq!(reply.status(), 430);
        assert!(proof(&archive.answer(&archive.challenge().await).await).starts_with(profile));
        for purpose in ["research", "teaching", "commercial"] {
            let reply = visit(
                &archive,
                "/records?b=2&a=%2F",
                reader().answer("purpose", purpose),
            )
            .await;
            assert_eq!(document(reply.unwrap()).await["purpose"], purpose);
        }
    }
}

/// Plays the person at the desk.
async fn at_the_desk(prompt: Prompt) -> Option<Receipt> {
    let (url, http) = (
        prompt.request().url.as_ref()?,
        reqwest::Client::builder().no_proxy().build().unwrap(),
    );
    let page = http.get(url).send().await.unwrap().text().await.unwrap();
    assert!(page.contains("?a&amp;lt;"), "{page}");

    let sign = |passcode: &str| {
        let request = http
            .post(url)
            .header("content-type", "application/x-www-form-urlencoded");
        request.body(format!("passcode={passcode}")).send()
    };
    assert_eq!(sign("guess").await.unwrap().status(), 403);
    let page = sign(&Secret::new(SECRET.as_bytes()).passcode())
        .await
        .unwrap()
        .text()
        .await
        .unwrap();
    let receipt = page.split_once("<pre>")?.1.split_once("</pre>")?.0;
    serde_json::from_str(&receipt.replace("&quot;", "\"")).ok()
}

#[tokio::test]
async fn evidence_and_approvals_come_from_the_desk() {
    let archive = Archive::start(&[]);
    for (target, client) in [
        ("/manuscripts?a&lt;", reader().evidence(at_the_desk)),
        ("/sealed?a&lt;", reader().approvals(at_the_desk)),
    ] {
        assert!(matches!(
            visit(&archive, target, reader()).await,
            Err(Error::Declined { .. })
        ));
        assert_eq!(visit(&archive, target, client).await.unwrap().status(), 200);
    }
    let id = archive.challenge().await["id"].take();
    let unasked = format!("/desk/{}/unseal", id.as_str().unwrap());
    assert_eq!(archive.get(&unasked, None).await.status(), 404);
}

#[tokio::test]
async fn a_task_is_cross_checked() {
    let archive = Archive::start(&[]);
    for (language, status) in [("latin", 200), ("french", 403)] {
        let client = reader().task(LANGUAGE_TASK, async move |_| Some(json!(language)));
        let reply = visit(
            &archive,
            "/scans",
            client.task_budget(Duration::from_secs(2)),
        )
        .await;
        assert_eq!(reply.unwrap().status(), status);
    }
}

#[tokio::test]
async fn a_copy_takes_two_rounds() {
    let archive = Archive::start(&[]);
    let credit = json!({"name": "Ada", "work": "Notes"});
    for purpose in ["research", "commercial"] {
        let client = || {
            reader()
                .answer("purpose", purpose)
                .answer("credit", credit.clone())
        };
        assert_eq!(
            document(visit(&archive, "/copies", client()).await.unwrap()).await["credit"],
            credit
        );
        let hasty = visit(&archive, "/copies", client().max_rounds(1)).await;
        assert!(matches!(hasty, Err(Error::TooManyRounds(1))));
    }
}

#[tokio::test]
async fn only_a_valid_act_is_challenged() {
    let archive = Archive::start(&[]);
    assert_eq!(
        document(archive.get("/orders", None).await).await["s"]["type"],
        "object"
    );
    let post = |body| {
        archive
            .http
            .post(format!("{}/orders", archive.url))
            .body(body)
    };
    assert_eq!(
        post(r#"{"shelf_mark":"B7","days":15}"#)
            .send()
            .await
            .unwrap()
            .status(),
        204
    );
    let order = r#"{"shelf_mark":"B7","days":3}"#;
    assert_eq!(post(order).send().await.unwrap().status(), 403);
    let reply = reader()
        .build()
        .unwrap()
        .execute(post(order).build().unwrap())
        .await;
    assert_eq!(
        document(reply.unwrap()).await,
        json!({"ordered": "B7", "days": 3})
    );
}

#[tokio::test]
async fn submissions_are_rate_limited() {
    let archive = Archive::start(&["--rate-limit", "1"]);
    let mut statuses = Vec::new();
    for _ in 0..10 {
        statuses.push(
            archive
                .answer(&archive.challenge().await)
                .await
                .status()
                .as_u16(),
        );
    }
    assert!(
        statuses[0] == 204 && statuses.contains(&429),
        "{statuses:?}"
    );
}

#[test]
fn a_bad_flag_is_a_clear_error() {
    for (flags, expected) in [
        (["--origin", "archive.example"], "only a scheme"),
        (["--redis", "nowhere"], "Redis URL"),
    ] {
        let output = command(&flags).output().unwrap();
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(expected)
        );
    }
}
