//! What a proof opens, in both profiles, and rounds.

use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use gpt_challenge::server::{Keyring, MemoryStore};
use serde_json::json;

use crate::raw::{listen, submission};
use crate::site::{self, Flaky, study};

const ADA: &str = "Authorization: Bearer ada";

#[tokio::test]
async fn a_proof_opens_one_request_any_number_of_times() {
    for profile in site::profiles() {
        let site = site::start_with(profile).await;
        let line = "POST /maps?a=1&b=2";
        let challenge = site.send(line, &[ADA], "x").await.challenge();
        let body = submission(&challenge, study()).to_string();
        let proof = site.post(&challenge, &[ADA], &body).await.proof();

        for (line, principal, body) in [
            ("PUT /maps?a=1&b=2", ADA, "x"),
            ("POST /maps?b=2&a=1", ADA, "x"),
            ("POST /maps?a=%31&b=2", ADA, "x"),
            ("POST /maps", ADA, "x"),
            ("POST /old/maps?a=1&b=2", ADA, "x"),
            (line, ADA, "y"),
            (line, ADA, ""),
            (line, "Authorization: Bearer bob", "x"),
            (line, "X-No-One: ada", "x"),
        ] {
            let again = site
                .send(line, &[principal, &proof], body)
                .await
                .challenge();
            assert_eq!(again["round"], 1, "{line} {principal} {body}");
        }
        for _ in 0..3 {
            assert_eq!(site.send(line, &[ADA, &proof], "x").await.body, "mapx");
        }

        let proof = site.earn("/old/maps", study()).await;
        site.send("GET /old/maps", &[&proof], "x").await.challenge();
        site.get("/new/maps", &[&proof]).await.challenge();
        assert_eq!(site.get("/old/maps", &[&proof]).await.status, 200);
    }
}

#[tokio::test]
async fn nothing_carries_to_another_origin_even_with_the_same_store_and_keys() {
    for profile in site::profiles() {
        let store = MemoryStore::default();
        let here = site::start_with(|issuer| profile(issuer).store(store.clone())).await;
        let there = site::start_with(|issuer| profile(issuer).store(store.clone())).await;
        there
            .get("/maps", &[&here.earn("/maps", study()).await])
            .await
            .challenge();
        there
            .answer(&here.challenge("/maps").await, study())
            .await
            .assert_refusal(403);
    }
}

#[tokio::test]
async fn a_proof_expires() {
    for profile in site::profiles() {
        let brief = Duration::from_millis(20);
        let site = site::start_with(|issuer| profile(issuer).proof_lifetime(brief)).await;
        let proof = site.earn("/maps", study()).await;
        tokio::time::sleep(brief * 2).await;
        site.get("/maps", &[&proof]).await.challenge();
    }
}

#[tokio::test]
async fn a_bad_proof_counts_as_none() {
    for profile in site::profiles() {
        let site = site::start_with(profile).await;
        let proof = site.earn("/maps", study()).await;
        let swapped = proof
            .replace("ip1.", "ip*.")
            .replace("ip2.", "ip1.")
            .replace("ip*.", "ip2.");
        let bad = [
            "Input-Proof:",
            "Input-Proof: ip1.",
            "Input-Proof: ip2.é",
            &proof[..proof.len() - 4],
        ];
        for bad in bad.into_iter().chain([
            &*swapped,
            &format!("{proof}A"),
            &format!("{proof}\r\n{proof}"),
        ]) {
            assert_eq!(
                site.get("/maps", &[bad]).await.challenge()["round"],
                1,
                "{bad}"
            );
        }
    }
}

#[tokio::test]
async fn a_proof_tells_nothing_of_the_answers() {
    let decode = |proof: String, prefix: &str| {
        BASE64_URL_SAFE_NO_PAD
            .decode(proof.split_once(prefix).expect(prefix).1)
            .unwrap()
    };
    let [handle, signed] = site::profiles();
    let site = site::start_with(handle).await;
    assert_eq!(
        decode(site.earn("/maps", study()).await, ": ip1.").len(),
        16
    );

    let site = site::start_with(signed).await;
    let mut tokens = Vec::new();
    let before = jiff::Timestamp::now().as_millisecond();
    for answer in ["study", "study", "resale"] {
        tokens.push(decode(
            site.earn("/maps", json!({"use": answer})).await,
            ": ip2.",
        ));
    }
    let expiry = i64::from_be_bytes(tokens[0][25..33].try_into().unwrap());
    assert!((before..=jiff::Timestamp::now().as_millisecond()).contains(&(expiry - 300_000)));
    // Equal answers have unequal digests, and what follows is the same for unequal answers.
    assert_ne!(tokens[0][65..97], tokens[1][65..97]);
    assert_eq!(tokens[0][97..106], tokens[2][97..106]);
    assert!(tokens.iter().all(|token| token.len() == 106 + 32));
}

#[tokio::test]
async fn a_signed_proof_verifies_with_no_store() {
    let store = Flaky::default();
    let site = site::start_with(|issuer| site::profiles()[1](issuer).store(store.clone())).await;
    let (maps, purpose) = (
        site.earn("/maps", study()).await,
        site.earn("/purpose", study()).await,
    );
    store.set_down(true);
    assert_eq!(site.get("/maps", &[&maps]).await.status, 200);
    // This handler wants the value, which only the store has.
    site.get("/purpose", &[&purpose]).await.assert_refusal(503);
}

#[tokio::test]
async fn a_policy_that_needs_answers_which_are_gone_asks_again() {
    let signed = site::profiles()[1];
    let site = site::start_with(signed).await;
    let (listener, amnesiac) = listen().await;
    let app = site::router(&signed(site::builder(&site.origin)).build().unwrap());
    tokio::spawn(async { axum::serve(listener, app).await });

    assert_eq!(
        amnesiac
            .get("/maps", &[&site.earn("/maps", study()).await])
            .await
            .status,
        200
    );
    let again = amnesiac
        .get("/licence", &[&site.earn("/licence", study()).await])
        .await
        .challenge();
    assert_eq!(
        (&again["round"], &again["input_requests"][0]["id"]),
        (&json!(1), &json!("use"))
    );
}

#[tokio::test]
async fn the_keys_of_signed_proofs_rotate() {
    let (old, new) = ([1; 32], [2; 32]);
    let keys = Keyring::new(&old);
    let site = site::start_with(|issuer| issuer.signed_proofs(keys.clone())).await;
    let status = async |proof: &str| site.get("/maps", &[proof]).await.status;

    let before = site.earn("/maps", study()).await;
    assert!(!keys.retire(&old));
    keys.sign_with(&new);
    let after = site.earn("/maps", study()).await;
    assert_eq!((status(&before).await, status(&after).await), (200, 200));
    assert!(keys.retire(&old));
    assert_eq!((status(&before).await, status(&after).await), (403, 200));
    keys.accept(&old);
    assert_eq!(status(&before).await, 200);
}

#[tokio::test]
async fn answers_carry_into_the_next_round() {
    for profile in site::profiles() {
        let site = site::start_with(profile).await;
        let first = site.earn("/licence", study()).await;
        let second = site.get("/licence", &[&first]).await.challenge();
        assert_eq!(second["round"], 2);
        // An earlier answer cannot be changed on the way.
        let proof = site
            .answer(&second, json!({"tags": ["a"], "use": "resale"}))
            .await
            .proof();
        assert_eq!(
            site.get("/licence", &[&proof]).await.json()["answer"]["value"],
            "Study"
        );
    }
}

#[tokio::test]
async fn after_the_last_round_comes_a_final_403() {
    for profile in site::profiles() {
        let site = site::start_with(profile).await;
        let mut proof = "X-No-Proof: yet".to_owned();
        for round in 1..=3 {
            let challenge = site.get("/licence", &[&proof]).await.challenge();
            assert_eq!(challenge["round"], round);
            proof = site.answer(&challenge, study()).await.proof();
        }
        site.get("/licence", &[&proof]).await.assert_refusal(403);
    }
}
