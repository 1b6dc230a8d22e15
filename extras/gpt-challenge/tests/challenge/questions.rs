//! What a server refuses to start with, and how a form becomes a question's schema.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use gpt_challenge::server::{Draft, Issuer};
use gpt_challenge::wire::EvidenceClass::{Delegated, SelfAsserted};
use gpt_runtime::{DecodeOwned, Form, Root};
use serde_json::json;

use crate::raw::listen;
use crate::site::Use;

fn issuer() -> Issuer {
    Issuer::builder("https://atlas.example").build().unwrap()
}

fn error<T>(draft: Draft<T>) -> String {
    issuer().question(draft).unwrap_err().to_string()
}

fn error_of<T: Root + DecodeOwned>() -> String {
    error(Draft::<T>::declaration("q", "Well?"))
}

#[tokio::test]
async fn references_are_inlined_and_the_form_still_judges() {
    #[derive(Form)]
    #[expect(dead_code)]
    struct Point {
        #[form(range = 0..=9)]
        x: u8,
    }
    #[derive(Form)]
    #[form(root)]
    #[expect(dead_code)]
    struct Trip {
        /// Where it starts.
        from: Point,
        #[form(optional)]
        to: Option<Point>,
    }
    assert!(Trip::SCHEMA.contains("$ref"));

    let (listener, site) = listen().await;
    let issuer = Issuer::builder(&site.origin).build().unwrap();
    let trip = issuer
        .question(Draft::<Trip>::declaration("a/b~", "Where?"))
        .unwrap();
    let app = axum::Router::new()
        .fallback(async || "")
        .layer(issuer.require(trip));
    tokio::spawn(async { axum::serve(listener, app).await });

    let challenge = site.challenge("/").await;
    let point = json!({
        "type": "object", "required": ["x"], "additionalProperties": false,
        "properties": {"x": {"type": "integer", "minimum": 0, "maximum": 9}},
    });
    let mut described = point.clone();
    described["description"] = json!("Where it starts.");
    let expected = json!({
        "type": "object", "required": ["from"], "additionalProperties": false,
        "properties": {"from": described, "to": point},
    });
    assert_eq!(challenge["input_requests"][0]["schema"], expected);
    let reply = site
        .answer(&challenge, json!({"a/b~": {"from": {"x": 10}}}))
        .await;
    assert_eq!(reply.json()["errors"][0]["path"], "/a~1b~0/from/x");
    site.answer(&challenge, json!({"a/b~": {"from": {"x": 9.0}}}))
        .await
        .proof();
}

#[test]
fn a_form_outside_the_subset_is_an_error_that_names_the_member() {
    macro_rules! error_with {
        ($($field:tt)*) => {{
            #[derive(Form)]
            #[expect(dead_code)]
            struct Inner { $($field)* }
            #[derive(Form)]
            #[form(root)]
            #[expect(dead_code)]
            struct Outer { #[form(items = ..=2)] rows: Vec<Inner> }
            error_of::<Outer>()
        }};
    }
    assert_eq!(
        error_with!(cell: Option<bool>),
        "question `q`: field `/rows/*/cell` needs `anyOf`, which a challenge cannot use; give an \
         `Option` #[form(optional)], and an enum only unit variants"
    );
    for (error, remedy) in [
        (error_with!(cell: (bool, bool)), "not a tuple"),
        (
            error_with!(#[form(items = ..=2)] cell: BTreeSet<u8>),
            "a plain list",
        ),
        (
            error_with!(#[form(items = ..=2, keys(len = ..=2))] cell: BTreeMap<String, u8>),
            "not a map",
        ),
    ] {
        assert!(
            error.contains("field `/rows/*/cell`") && error.ends_with(remedy),
            "{error}"
        );
    }
}

#[test]
fn a_form_that_inlining_would_blow_up_is_an_error() {
    #[derive(Form)]
    #[form(root, depth = 20)]
    #[expect(dead_code)]
    struct Tree {
        #[form(items = ..=2)]
        left: Vec<Tree>,
        #[form(items = ..=2)]
        right: Vec<Tree>,
    }
    assert!(error_of::<Tree>().ends_with("lower its `depth`"));
}

#[test]
fn a_secret_is_asked_for_only_out_of_band() {
    #[derive(Form)]
    #[form(root)]
    #[expect(dead_code)]
    struct Login {
        #[form(len = ..=40)]
        api_key: String,
    }
    assert!(error_of::<Login>().contains("a secret (api key)"));
    let sign_in = || Draft::evidence("login", "Enter your password.", [Delegated]);
    assert!(error(sign_in()).contains("a secret (password)"));
    issuer()
        .question(sign_in().out_of_band("https://atlas.example/login"))
        .unwrap();
    issuer()
        .question(Draft::<Use>::declaration("impact", "Environmental impact?"))
        .unwrap();
}

#[test]
fn a_question_that_a_client_would_reject_is_an_error() {
    let approval = || Draft::approval("q", "May it?", [Delegated]);
    let second = Duration::from_secs(1);
    for (error, expected) in [
        (error(Draft::<Use>::declaration("", "Why?")), "id is empty"),
        (
            error(Draft::<Use>::declaration("q", "")),
            "message is empty",
        ),
        (
            error(Draft::<Use>::declaration("q", "Why?").retention("30 days")),
            "ISO 8601",
        ),
        (
            error(Draft::evidence("q", "Show it.", [Delegated, SelfAsserted])),
            "self_asserted",
        ),
        (error(Draft::evidence("q", "Show it.", [])), "class"),
        (error(Draft::approval("q", "May it?", [])), "class"),
        (
            error(approval().out_of_band("http://atlas.example/")),
            "https",
        ),
        (error(approval().out_of_band("http://localhost/")), "https"),
        (
            error(Draft::<Use>::task("q", "Do it.", "terrain", second)),
            "URI",
        ),
        (
            error(Draft::<Use>::task(
                "q",
                "Do it.",
                "https://a.example/",
                Duration::ZERO,
            )),
            "millisecond",
        ),
    ] {
        assert!(error.contains(expected), "{error}");
    }
    let issuer = issuer();
    issuer.question(approval()).unwrap();
    assert!(
        issuer
            .question(approval())
            .unwrap_err()
            .to_string()
            .contains("exists already")
    );
}

#[test]
fn an_issuer_needs_a_sound_origin_and_settings() {
    let issuer = Issuer::builder("HTTPS://Atlas.Example:443/")
        .build()
        .unwrap();
    assert_eq!(issuer.origin(), "https://atlas.example");
    for origin in [
        "",
        "atlas.example",
        "http://atlas.example",
        "https://a.example/b",
        "https://u@a.example",
        "ftp://localhost",
    ] {
        assert!(Issuer::builder(origin).build().is_err(), "{origin}");
    }
    let builder = || Issuer::builder("http://[::1]:8080");
    builder().build().unwrap();
    assert!(builder().max_rounds(0).build().is_err());
    assert!(builder().proof_lifetime(Duration::MAX).build().is_err());
    assert!(
        builder()
            .challenge_lifetime(Duration::ZERO)
            .build()
            .is_err()
    );
}

#[derive(Form)]
#[form(root)]
struct Pairs {
    #[form(validate = even)]
    socks: u8,
}

fn even(count: &u8) -> Result<(), String> {
    count
        .is_multiple_of(2)
        .then_some(())
        .ok_or(format!("{count} is odd"))
}

#[tokio::test]
async fn an_answer_must_pass_its_types_own_rule() {
    let (listener, peer) = listen().await;
    let issuer = Issuer::builder(&peer.origin).build().unwrap();
    let pairs = issuer
        .question(Draft::<Pairs>::declaration("pairs", "How many?"))
        .unwrap();
    let count = axum::routing::get(async move |answers: gpt_challenge::server::Answers| {
        answers
            .get(pairs)
            .await
            .unwrap()
            .unwrap()
            .value
            .socks
            .to_string()
    });
    let app = axum::Router::new()
        .route("/", count.layer(issuer.require(pairs)))
        .route_service(
            gpt_challenge::server::SUBMISSION_ROUTE,
            issuer.submissions(),
        );
    tokio::spawn(async { axum::serve(listener, app).await });

    let challenge = peer.challenge("/").await;
    let refused = peer
        .answer(&challenge, json!({"pairs": {"socks": 7}}))
        .await;
    refused.assert_refusal(422);
    assert_eq!(
        refused.json()["errors"],
        json!([{"path": "/pairs/socks", "message": "7 is odd"}])
    );
    let proof = peer
        .answer(&challenge, json!({"pairs": {"socks": 8}}))
        .await
        .proof();
    assert_eq!(peer.get("/", &[&proof]).await.body, "8");
}
