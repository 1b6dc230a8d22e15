//! What a server makes of a submission.

use std::time::Duration;

use serde_json::json;
use tokio::task::JoinSet;

use crate::raw::{SUBMISSION, submission, submission_path};
use crate::site::{self, Flaky, study};

#[tokio::test]
async fn an_answer_earns_a_proof_and_reaches_the_handler() {
    for profile in site::profiles() {
        let site = site::start_with(profile).await;
        let accepted = site
            .answer(&site.challenge("/purpose").await, study())
            .await;
        assert_eq!((accepted.status, accepted.body.as_str()), (204, ""));
        let answer = &site.get("/purpose", &[&accepted.proof()]).await.json()["answer"];
        assert_eq!(answer["value"], "Study");
        assert_eq!(answer["descriptor"]["class"], "self_asserted");
    }
}

#[tokio::test]
async fn answers_count_only_as_a_post_to_the_transaction_resource() {
    let site = site::start_with(|issuer| issuer.max_submission(300)).await;
    let challenge = site.challenge("/maps").await;
    let (path, body) = (
        submission_path(&challenge),
        submission(&challenge, study()).to_string(),
    );
    let post = format!("POST {path}");

    site.send("POST /maps", &[SUBMISSION], &body)
        .await
        .challenge();
    let reply = site.get(&path, &[]).await;
    reply.assert_refusal(405);
    assert_eq!(reply.header("Allow"), Some("POST"));
    site.send(&post, &[], &body).await.assert_refusal(415);
    site.send(&post, &["Content-Type: application/json"], &body)
        .await
        .assert_refusal(415);
    site.send(&post, &[SUBMISSION], &format!("{body:301}"))
        .await
        .assert_refusal(413);
    let spelled = "Content-Type: Application/CRAP-Response+JSON; charset=utf-8";
    site.send(&post, &[spelled], &body).await.proof();
}

#[tokio::test]
async fn id_state_and_principal_come_before_the_answers() {
    let site = site::start().await;
    let ada = ["Authorization: Bearer ada"];
    let challenge = site.get("/maps", &ada).await.challenge();
    let other = site.get("/maps", &ada).await.challenge();
    let unfit = submission(&challenge, json!({"use": "fun"}));

    for (member, value) in [
        ("challenge_id", &other["id"]),
        ("request_state", &other["request_state"]),
    ] {
        let mut body = unfit.clone();
        body[member] = value.clone();
        site.post(&challenge, &ada, &body.to_string())
            .await
            .assert_refusal(403);
    }
    for headers in [&["Authorization: Bearer bob"][..], &[]] {
        site.post(&challenge, headers, &unfit.to_string())
            .await
            .assert_refusal(403);
    }
    for id in ["ch_unknown", "%00", &"x".repeat(100)] {
        let unknown = json!({"id": id, "request_state": challenge["request_state"]});
        site.answer(&unknown, study()).await.assert_refusal(403);
    }
    site.post(&challenge, &ada, &unfit.to_string())
        .await
        .assert_refusal(422);

    // None of those used it up; success does.
    let fit = submission(&challenge, study()).to_string();
    site.post(&challenge, &ada, &fit).await.proof();
    site.post(&challenge, &ada, &fit).await.assert_refusal(403);
}

#[tokio::test]
async fn a_challenge_expires() {
    let site =
        site::start_with(|issuer| issuer.challenge_lifetime(Duration::from_millis(20))).await;
    let challenge = site.challenge("/maps").await;
    tokio::time::sleep(Duration::from_millis(30)).await;
    site.answer(&challenge, study()).await.assert_refusal(403);
}

#[tokio::test]
async fn declining_a_required_input_costs_only_that_403() {
    let site = site::start().await;
    let challenge = site.challenge("/maps").await;
    for answers in [json!({}), study()] {
        let mut body = submission(&challenge, answers);
        body["declined"] = json!(["use"]);
        site.post(&challenge, &[], &body.to_string())
            .await
            .assert_refusal(403);
    }
    site.answer(&challenge, json!({})).await.assert_refusal(403);
    let proof = site.earn("/maps", study()).await;
    assert_eq!(site.get("/maps", &[&proof]).await.status, 200);
}

#[tokio::test]
async fn what_was_not_asked_or_is_declined_is_dropped() {
    for profile in site::profiles() {
        let site = site::start_with(profile).await;
        let challenge = site.challenge("/tags").await;
        let mut body = submission(
            &challenge,
            json!({"use": "study", "tags": 7, "admin": true}),
        );
        body["declined"] = json!(["tags", "never-asked"]);
        body["decline_codes"] = json!({"tags": "a-code-from-the-future"});
        body["decline_reason"] = json!(7);
        body["novelty"] = json!({"a": [1]});
        let proof = site.post(&challenge, &[], &body.to_string()).await.proof();
        let told = site.get("/tags", &[&proof]).await.json();
        assert_eq!(told, json!({"answer": null, "declined": true}));
    }
}

#[tokio::test]
async fn an_answer_is_judged_by_its_form() {
    let site = site::start().await;
    let challenge = site.challenge("/tags").await;
    let reply = site
        .answer(&challenge, json!({"use": "fun", "tags": ["ok", "large"]}))
        .await;
    reply.assert_refusal(422);
    let errors = reply.json()["errors"].as_array().unwrap().clone();
    assert_eq!(
        errors
            .iter()
            .map(|error| &error["path"])
            .collect::<Vec<_>>(),
        ["/use", "/tags/1"]
    );
    assert!(
        errors
            .iter()
            .all(|error| !error["message"].as_str().unwrap().is_empty())
    );
    site.answer(&challenge, json!({"use": null}))
        .await
        .assert_refusal(422);

    // Four code points, in sixteen bytes.
    let proof = site
        .answer(&challenge, json!({"use": "study", "tags": ["🗺🗺🗺🗺"]}))
        .await
        .proof();
    let told = site.get("/tags", &[&proof]).await.json();
    assert_eq!(told["answer"]["value"], "Tags([\"🗺🗺🗺🗺\"])");
}

#[tokio::test]
async fn what_is_no_submission_gets_400() {
    let site = site::start().await;
    let challenge = site.challenge("/maps").await;
    let good = submission(&challenge, study());
    let text = good.to_string();
    let mut bodies = vec![
        String::new(),
        "null".into(),
        text[..text.len() - 1].into(),
        format!("{text}{{}}"),
        format!("\u{feff}{text}"),
        text.replace(r#""use":"#, r#""use":"resale","\u0075se":"#),
        text.replace(r#""response_id":"#, r#""x":1,"x":2,"response_id":"#),
        text.replace(r#""study""#, &"[".repeat(5_000)),
        json!([
            good["challenge_id"],
            good["request_state"],
            "r",
            study(),
            []
        ])
        .to_string(),
    ];
    for member in [
        "challenge_id",
        "request_state",
        "response_id",
        "input_responses",
        "declined",
    ] {
        let mut body = good.clone();
        body[member] = json!([7]);
        bodies.push(body.to_string());
        body.as_object_mut().unwrap().remove(member);
        bodies.extend((member != "declined").then(|| body.to_string()));
    }
    for body in bodies {
        site.post(&challenge, &[], &body).await.assert_refusal(400);
    }
    site.post(&challenge, &[], &text).await.proof();
}

#[tokio::test]
async fn of_racing_submissions_exactly_one_wins() {
    let site = site::start_with(|issuer| issuer.store(Flaky::default())).await;
    let challenge = site.challenge("/maps").await;
    let mut race = JoinSet::new();
    for _ in 0..100 {
        let (site, challenge) = (site.clone(), challenge.clone());
        race.spawn(async move { site.answer(&challenge, study()).await.status });
    }
    let mut statuses = race.join_all().await;
    statuses.sort();
    assert_eq!(statuses, [&[204][..], &[403; 99]].concat());
}

#[tokio::test]
async fn submissions_are_limited_apart_from_other_requests() {
    let site = site::start_with(|issuer| issuer.submission_rate(1)).await;
    let challenge = site.challenge("/maps").await;
    let mut replies = Vec::new();
    for _ in 0..10 {
        replies.push(site.answer(&challenge, json!({})).await);
    }
    replies[0].assert_refusal(403);
    let limited = replies
        .iter()
        .find(|reply| reply.status == 429)
        .expect("a 429");
    limited.assert_refusal(429);
    assert_eq!(limited.header("Retry-After"), Some("1"));
    site.challenge("/maps").await;

    // Two clients may share an allowance by chance, but not three with the same one.
    let ada = site
        .post(&challenge, &["Authorization: Bearer ada"], "")
        .await;
    let bob = site
        .post(&challenge, &["Authorization: Bearer bob"], "")
        .await;
    assert_eq!(ada.status.min(bob.status), 400);
}

#[tokio::test]
async fn a_store_that_is_down_gives_503_and_never_access() {
    let store = Flaky::default();
    let site = site::start_with(|issuer| issuer.store(store.clone())).await;
    let (proof, challenge) = (
        site.earn("/maps", study()).await,
        site.challenge("/maps").await,
    );
    store.set_down(true);
    site.get("/maps", &[]).await.assert_refusal(503);
    site.get("/maps", &[&proof]).await.assert_refusal(503);
    site.answer(&challenge, study()).await.assert_refusal(503);
    store.set_down(false);
    assert_eq!(site.get("/maps", &[&proof]).await.status, 200);
    site.answer(&challenge, study()).await.proof();
}
