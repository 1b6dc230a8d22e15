//! The site whose challenge records are in `data`. The example `record` writes them, and `stored` opens them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::{Router, routing::get};
use gpt_challenge::server::{
    Answers, Draft, Issuer, Keyring, Record, SUBMISSION_ROUTE, Store, Unavailable, Verdict, Visit,
};
use gpt_challenge::wire::{InputData, SUBMISSION_MEDIA_TYPE};
use gpt_runtime::Form;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::request::send;

#[derive(Default, Serialize, Deserialize)]
pub struct Shelves {
    challenges: BTreeMap<String, String>,
    decisions: BTreeMap<String, String>,
}

/// A user's own store. Records of format 1 happen to be text.
#[derive(Clone, Default)]
pub struct Kept(pub Arc<Mutex<Shelves>>);

fn keep(shelf: &mut BTreeMap<String, String>, record: Record<'_>) {
    assert!(!record.lifetime.is_zero());
    shelf.insert(
        record.id.into(),
        String::from_utf8(record.bytes.into()).unwrap(),
    );
}

impl Store for Kept {
    async fn issue(&self, challenge: Record<'_>) -> Result<(), Unavailable> {
        keep(&mut self.0.lock().unwrap().challenges, challenge);
        Ok(())
    }

    async fn challenge(&self, id: &str) -> Result<Option<Vec<u8>>, Unavailable> {
        Ok(self
            .0
            .lock()
            .unwrap()
            .challenges
            .get(id)
            .cloned()
            .map(Vec::from))
    }

    async fn redeem(&self, id: &str, decision: Record<'_>) -> Result<bool, Unavailable> {
        let mut shelves = self.0.lock().unwrap();
        let was_pending = shelves.challenges.remove(id).is_some();
        if was_pending {
            keep(&mut shelves.decisions, decision);
        }
        Ok(was_pending)
    }

    async fn decision(&self, id: &str) -> Result<Option<Vec<u8>>, Unavailable> {
        Ok(self
            .0
            .lock()
            .unwrap()
            .decisions
            .get(id)
            .cloned()
            .map(Vec::from))
    }
}

/// What a store held, and what its clients did.
#[derive(Serialize, Deserialize)]
pub struct Recording {
    pub signed_proofs: bool,
    pub store: Shelves,
    /// Earned by answering both rounds.
    pub proof: String,
    /// A second round, not yet answered.
    pub pending: Value,
}

/// A trip.
#[derive(Form)]
#[form(root)]
struct Trip {
    /// Where to.
    #[form(len = 1..=20)]
    to: String,
    #[form(optional, range = 1..=9)]
    days: Option<u8>,
}

#[derive(Form)]
#[form(root)]
struct Count(#[form(range = ..=99)] u8);

pub fn site(store: Kept, signed_proofs: bool) -> Router {
    let mut issuer = Issuer::builder("https://atlas.example")
        .store(store)
        .principal(|_| Some("ada".into()));
    if signed_proofs {
        issuer = issuer.signed_proofs(Keyring::new(&[7; 32]));
    }
    let issuer = issuer.build().unwrap();
    let trip = issuer
        .question(Draft::<Trip>::declaration("trip", "Which trip?"))
        .unwrap();
    let age = issuer
        .question(Draft::<Count>::declaration("age", "How old?").optional())
        .unwrap();
    let task = "https://atlas.example/tasks/count/v1";
    let count = issuer
        .question(Draft::<Count>::task(
            "count",
            "Count.",
            task,
            Duration::from_secs(1),
        ))
        .unwrap();
    let guard = issuer.guard(async move |visit: Visit| {
        Ok(match visit.answers().rounds() {
            0 => Verdict::ask(trip.and(age)),
            1 => Verdict::ask(count.with_input(InputData::new("text/plain", "abc"))),
            _ => Verdict::Allow,
        })
    });
    let maps = get(async move |answers: Answers| {
        let Trip { to, days } = answers.get(trip).await?.unwrap().value;
        let count = answers.get(count).await?.unwrap();
        let told = json!([
            to,
            days,
            answers.declined(age),
            count.value.0,
            count.input.unwrap().content
        ]);
        Ok::<_, Unavailable>(told.to_string())
    });
    Router::new()
        .route("/maps", maps.route_layer(guard))
        .route_service(SUBMISSION_ROUTE, issuer.submissions())
}

/// The proof that these answers earn.
pub async fn answer(app: &Router, challenge: &Value, answers: Value, declined: &[&str]) -> String {
    let id = challenge["id"].as_str().unwrap();
    let submission = json!({
        "challenge_id": id, "request_state": challenge["request_state"], "response_id": "r1",
        "input_responses": answers, "declined": declined,
    });
    let line = format!("POST /.well-known/input-challenges/{id}/responses");
    let reply = send(
        app,
        &line,
        &[("content-type", SUBMISSION_MEDIA_TYPE)],
        &submission.to_string(),
    )
    .await;
    assert_eq!(reply.status, 204, "{}", reply.text);
    reply.header("input-proof").into()
}

pub async fn maps(app: &Router, proof: &str) -> Value {
    send(app, "GET /maps", &[("input-proof", proof)], "")
        .await
        .json()
}
