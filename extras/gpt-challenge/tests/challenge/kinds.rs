//! Evidence, approvals and tasks at the server, and all four kinds with this crate's client.

use std::time::Duration;

use gpt_challenge::client::Prompt;
use gpt_challenge::ed25519::{Signer, TrustedKeys};
use gpt_challenge::server::Descriptor;
use gpt_challenge::wire::EvidenceClass::{self, *};
use gpt_challenge::wire::{Challenge, InputData};
use serde_json::{Value, json};

use crate::mock::{builder, fetch};
use crate::site::{self, TERRAIN, signer};

fn sign(signer: &Signer, challenge: &Value, id: &str) -> Value {
    let challenge: Challenge = serde_json::from_str(&challenge.to_string()).unwrap();
    json!(signer.sign(&challenge, id))
}

fn mandate(class: EvidenceClass, challenge: &Value) -> Value {
    json!({"mandate": sign(&signer(class), challenge, "mandate")})
}

#[tokio::test]
async fn the_verifier_gives_the_descriptor_and_it_stays_on_the_server() {
    for profile in site::profiles() {
        let site = site::start_with(profile).await;
        let challenge = site.challenge("/evidence").await;
        let request = &challenge["input_requests"][0];
        assert_eq!(request["accepted_evidence"], json!(["delegated"]));
        assert_eq!(
            request["accepted_proof_types"],
            json!(["ed25519-receipt-v1"])
        );

        let mut answers = mandate(Delegated, &challenge);
        answers["mandate"]["class"] = json!("third_party_attested");
        let accepted = site.answer(&challenge, answers).await;
        assert!(!format!("{accepted:?}").contains("delegated"));
        let told = site.get("/evidence", &[&accepted.proof()]).await.json();
        let expected = json!({
            "class": "delegated", "claimant": "ada", "verification": "ed25519-receipt-v1",
            "authority": null, "attester": null, "trust_framework": null,
        });
        assert_eq!(told["answer"]["descriptor"], expected);
    }
}

#[tokio::test]
async fn only_a_listed_class_will_do() {
    let site = site::start().await;
    let challenge = site.challenge("/evidence").await;
    for class in [
        SelfAsserted,
        ClientSigned,
        IndependentlyVerified,
        ThirdPartyAttested,
    ] {
        let mut answers = mandate(class, &challenge);
        answers["mandate"]["class"] = json!("delegated");
        site.answer(&challenge, answers).await.assert_refusal(403);
    }
}

#[tokio::test]
async fn with_no_verifier_evidence_is_refused() {
    let site = site::start().await;
    for (target, status) in [("/unchecked", 403), ("/offline", 503)] {
        let challenge = site.challenge(target).await;
        site.answer(&challenge, mandate(Delegated, &challenge))
            .await
            .assert_refusal(status);
    }
}

#[tokio::test]
async fn an_approval_is_a_receipt_for_this_very_question() {
    let site = site::start().await;
    let challenge = site.challenge("/approval").await;
    let request = &challenge["input_requests"][0];
    let url = format!(
        "https://atlas.example/consent/{}",
        challenge["id"].as_str().unwrap()
    );
    assert_eq!(
        [&request["kind"], &request["interaction"], &request["url"]],
        ["approval", "out_of_band", &url]
    );

    let user = signer(Delegated);
    let good = sign(&user, &challenge, "consent");
    let mut bad = vec![
        json!(true),
        json!([good["proof_type"], good["proof"]]),
        json!({"proof_type": "other", "proof": good["proof"]}),
        json!({"proof_type": good["proof_type"], "proof": "AAAA"}),
        sign(&Signer::new(&[99; 32]), &challenge, "consent"),
        sign(&user, &challenge, "mandate"),
        sign(&user, &site.challenge("/approval").await, "consent"),
    ];
    for member in ["method", "target", "content_digest", "principal"] {
        let mut shown = challenge.clone();
        shown["scope"][member] = json!("something else");
        bad.push(sign(&user, &shown, "consent"));
    }
    for receipt in bad {
        site.answer(&challenge, json!({"consent": receipt}))
            .await
            .assert_refusal(403);
    }
    site.answer(&challenge, json!({"consent": good}))
        .await
        .proof();
}

#[test]
fn a_weak_public_key_is_not_trusted() {
    assert!(
        TrustedKeys::new()
            .trust([0; 32], Descriptor::new(Delegated))
            .is_err()
    );
}

#[tokio::test]
async fn a_task_has_limits_and_its_output_is_self_asserted() {
    let site = site::start().await;
    let challenge = site.challenge("/task").await;
    let request = &challenge["input_requests"][0];
    assert_eq!(request["type"], TERRAIN);
    assert_eq!(request["limits"], json!({"max_duration_ms": 200}));
    assert_eq!(
        request["output_schema"],
        json!({"type": "string", "enum": ["wet", "dry"]})
    );
    assert_eq!(
        request["input_data"],
        json!({"media_type": "text/plain", "content": "dunes"})
    );

    site.answer(&challenge, json!({"label": "damp"}))
        .await
        .assert_refusal(422);
    let proof = site
        .answer(&challenge, json!({"label": "dry"}))
        .await
        .proof();
    let answer = &site.get("/task", &[&proof]).await.json()["answer"];
    assert_eq!(
        [&answer["value"], &answer["descriptor"]["class"]],
        ["Dry", "self_asserted"]
    );
    assert_eq!(answer["input"], request["input_data"]);
}

#[test]
fn long_material_is_cut_where_clients_would_refuse_it() {
    assert!(!InputData::new("text/plain", "🗺".repeat(10_000)).truncated);
    let long = InputData::new("text/plain", format!("a{}", "🗺".repeat(10_000)));
    assert_eq!(
        (long.truncated, long.content.encode_utf16().count()),
        (true, 19_999)
    );
}

#[tokio::test]
async fn the_client_passes_all_four_kinds_and_two_rounds() {
    let sign = async |prompt: Prompt| {
        Some(signer(Delegated).sign(prompt.challenge(), &prompt.request().id))
    };
    for profile in site::profiles() {
        let site = site::start_with(|issuer| profile(issuer).status_430(true)).await;
        let client = builder()
            .answer("use", "study")
            .declarations(async |_| Some(json!(["a"])))
            .evidence(sign)
            .approvals(sign)
            .task(TERRAIN, async |_| Some(json!("dry")))
            .task_budget(Duration::from_secs(1))
            .build()
            .unwrap();
        let request = client.http().post(format!("{}/all?q=a b#top", site.origin));
        let reply = client
            .execute(request.bearer_auth("ada").body("é").build().unwrap())
            .await;
        assert_eq!(reply.unwrap().text().await.unwrap(), "mapé");
        assert_eq!(
            fetch(&client, &site, "/licence").await.unwrap().status(),
            200
        );
    }
}
