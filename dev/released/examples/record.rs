//! Prints a new recording of challenge records. This package's README says how to make one that lasts.

#[path = "../tests/released/atlas.rs"]
mod atlas;
#[path = "../tests/released/request.rs"]
mod request;

use serde_json::json;

use crate::atlas::{Kept, Recording, answer, maps, site};
use crate::request::send;

#[tokio::main]
async fn main() {
    let mut recordings = Vec::new();
    for signed_proofs in [false, true] {
        let store = Kept::default();
        let app = site(store.clone(), signed_proofs);
        let second_round = async |to: &str| {
            let first = send(&app, "GET /maps", &[], "").await.json()["challenge"].take();
            let proof = answer(
                &app,
                &first,
                json!({"trip": {"to": to, "days": 2}}),
                &["age"],
            )
            .await;
            maps(&app, &proof).await["challenge"].take()
        };
        let proof = answer(
            &app,
            &second_round("Tromsø").await,
            json!({"count": 3}),
            &[],
        )
        .await;
        let pending = second_round("Lima").await;
        let store = std::mem::take(&mut *store.0.lock().unwrap());
        recordings.push(Recording {
            signed_proofs,
            store,
            proof,
            pending,
        });
    }
    println!("{}", serde_json::to_string_pretty(&recordings).unwrap());
}
