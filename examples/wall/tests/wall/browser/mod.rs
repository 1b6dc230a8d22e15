//! The pages in a real browser, which `main.cjs` drives.

mod inputs;

use std::process::Command;

use gpt_runtime::http::{Address, Server};
use serde_json::{Value, json};

use crate::process::{Wall, note, scratch, stored_bodies};

async fn drive(scenario: &'static str, url: &str) {
    let mut node = Command::new("node");
    node.args(["tests/wall/browser/main.cjs", scenario, url]);
    let status = tokio::task::spawn_blocking(move || node.status());
    assert!(status.await.unwrap().unwrap().success());
}

async fn serve(address: Address) -> String {
    let server = Server::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", server.local_addr());
    tokio::spawn(server.serve_until(address, std::future::pending()));
    url
}

#[tokio::test]
async fn the_wall_links_to_a_page_with_a_strict_policy() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    assert!(wall.client.page().await.contains(r#"href="?write""#));
    let request = wall.client.http.get(format!("{}?write", wall.client.url));
    let reply = request.header("accept", "text/html").send().await.unwrap();
    let policy = reply.headers()["content-security-policy"].to_str().unwrap();
    assert!(
        policy.starts_with("default-src 'none'; script-src 'sha256-") && !policy.contains("unsafe")
    );
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn a_person_posts_a_nested_note_by_keyboard() {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    assert_eq!(wall.client.post(&note("<b>Anyone</b> here?")).await, 200);
    drive("keyboard", &wall.client.url).await;
    drive("limits", &wall.client.url).await;

    let span =
        json!({"type": "span", "style": "italic", "content": [{"type": "text", "text": "I am!"}]});
    let expected = json!({"author": "Grace", "content": [{"type": "text", "text": "Yes, "}, span]});
    assert_eq!(stored_bodies(&db)[1].parse::<Value>().unwrap(), expected);
}

/// Runs a scenario on a wall with these notes, and returns how many it has afterwards.
async fn on_a_wall(scenario: &'static str, notes: impl IntoIterator<Item = String>) -> usize {
    let (db, _folder) = scratch();
    let wall = Wall::start(&db);
    for text in notes {
        assert_eq!(wall.client.post(&note(&text)).await, 200);
    }
    drive(scenario, &wall.client.url).await;
    stored_bodies(&db).len()
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn a_post_is_made_once_and_leads_back_to_a_current_wall() {
    assert_eq!(on_a_wall("roundTrip", []).await, 3);
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn a_draft_outlives_another_variant_and_a_reload() {
    assert_eq!(on_a_wall("draft", []).await, 1);
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn back_shows_the_wall_as_it_is() {
    assert_eq!(on_a_wall("back", []).await, 2);
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn the_latest_words_are_kept_and_blanks_are_not_words() {
    assert_eq!(on_a_wall("latestWords", []).await, 0);
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn no_link_or_note_leads_to_a_blank() {
    assert_eq!(on_a_wall("links", []).await, 1);
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn a_server_in_trouble_is_explained_in_words() {
    assert_eq!(on_a_wall("trouble", []).await, 0);
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn the_page_is_usable_by_thumb() {
    assert_eq!(on_a_wall("phone", []).await, 1);
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn every_note_can_be_read_whole_and_each_line_has_its_direction() {
    let notes = (1..19).map(|number| format!("note {number}"));
    let last = [
        "مرحبا John, كيف حالك!".to_owned(),
        "مرحبا\nHello, friends!".to_owned(),
        ["line"; 13].join("\n"),
    ];
    assert_eq!(on_a_wall("reading", notes.chain(last)).await, 21);
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn dom_edit_follows_edits_and_keeps_the_readers_place() {
    drive("following", &serve(dom_edit::address()).await).await;
}
