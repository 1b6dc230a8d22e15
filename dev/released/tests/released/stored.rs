//! Data that released versions wrote opens whole.

use std::fs;
use std::sync::Arc;

use axum::Router;
use serde_json::json;

use crate::atlas::{Kept, Recording, answer, maps, site};
use crate::request::send;

/// The first was posted with `GPT-Actor: curl`.
const NOTES: [&str; 3] = [
    r#"{"author":"Ada","content":[{"type":"text","text":"Hello!"}]}"#,
    r#" {"content": [{"text": "caf\u00e9 <b>", "type": "text"}], "author": "日本"}"#,
    r#"{"author":"Bo","content":[{"type":"span","style":"bold","content":[{"type":"text","text":"loud"}]}]}"#,
];

#[tokio::test]
async fn the_walls_database_1() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("wall.db");
    fs::copy("data/wall-1.db", &file).unwrap();
    let app = Router::new().route_service("/", wall::open(&file).unwrap());

    let arrival = send(&app, "GET /", &[], "").await.json();
    let notes = arrival["m"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["content"].as_str().unwrap());
    assert_eq!(
        notes.collect::<Vec<_>>(),
        ["Ada: Hello!", "日本: café <b>", "Bo: loud"]
    );
    let page = send(&app, "GET /", &[("accept", "text/html")], "")
        .await
        .text;
    for shown in [
        "curl",
        "<strong>loud</strong>",
        "café &lt;b&gt;",
        "2026-12-26",
    ] {
        assert!(page.contains(shown), "{shown}");
    }
    assert_eq!(
        send(&app, "POST /", &[], NOTES[0]).await.json()["stored"],
        NOTES.len() + 1
    );
}

#[tokio::test]
async fn challenge_records_1() {
    let recordings: [Recording; 2] =
        serde_json::from_str(&fs::read_to_string("data/challenge-1.json").unwrap()).unwrap();
    for recording in recordings {
        let app = site(
            Kept(Arc::new(recording.store.into())),
            recording.signed_proofs,
        );
        assert_eq!(
            maps(&app, &recording.proof).await,
            json!(["Tromsø", 2, true, 3, "abc"])
        );
        let proof = answer(&app, &recording.pending, json!({"count": 4}), &[]).await;
        assert_eq!(maps(&app, &proof).await, json!(["Lima", 2, true, 4, "abc"]));
    }
}
