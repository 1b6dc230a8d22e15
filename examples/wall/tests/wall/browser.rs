//! The default page in a real browser, which `browser.cjs` drives.

use std::collections::BTreeMap;
use std::process::Command;

use gpt_runtime::Form;
use gpt_runtime::http::{Act, Address, Failure, Server};
use serde_json::{Value, json};

use crate::process::{Wall, note, scratch, stored_bodies};

async fn drive(scenario: &'static str, url: &str) {
    let mut node = Command::new("node");
    node.args(["tests/wall/browser.cjs", scenario, url]);
    let status = tokio::task::spawn_blocking(move || node.status());
    assert!(status.await.unwrap().unwrap().success());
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
    drive("wall", &wall.client.url).await;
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
    let notes = (1..20).map(|number| format!("note {number}"));
    let last = ["مرحبا\nHello, friends!".to_owned(), ["line"; 13].join("\n")];
    assert_eq!(on_a_wall("reading", notes.chain(last)).await, 21);
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn the_page_of_dom_edit_is_loaded_again_only_after_an_edit() {
    let server = Server::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", server.local_addr());
    tokio::spawn(server.serve_until(dom_edit::address(), std::future::pending()));
    drive("following", &url).await;
}

#[derive(Form, Debug, PartialEq)]
#[form(root)]
struct Order {
    /// A name that is special in JavaScript.
    #[form(rename = "__proto__", len = 1..=2)]
    code: String,
    #[form(range = 0..=u64::MAX)]
    id: u64,
    #[form(range = -1.0..=1.0)]
    weight: f64,
    #[form(len = ..=20)]
    note: Option<String>,
    #[form(optional)]
    count: Option<u8>,
    at: (u8, bool),
    ship: Ship,
    #[form(items = ..=3, keys(len = ..=4))]
    extras: BTreeMap<String, bool>,
    urgent: bool,
}

#[derive(Form, Debug, PartialEq)]
enum Ship {
    Collect,
    Post {
        #[form(len = 5..=5)]
        zip: String,
    },
}

#[tokio::test]
#[ignore = "needs Chromium: dev/scripts/live/page.sh"]
async fn an_address_with_no_page_gets_inputs_of_every_kind() {
    let (sender, orders) = std::sync::mpsc::channel();
    let address = Address::new(
        "<img src=x onerror=alert(1)>",
        async move |act: Act<Order>| {
            if act.value.urgent {
                return Err(Failure::refuse("no rush"));
            }
            Ok(sender.send(act.value)?)
        },
    );
    let server = Server::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", server.local_addr());
    tokio::spawn(server.serve_until(address, std::future::pending()));
    drive("order", &url).await;

    let expected = Order {
        code: "🦀🦀".into(),
        id: u64::MAX,
        weight: -0.5,
        note: Some(r#"a "b""#.into()),
        count: Some(7),
        at: (3, true),
        ship: Ship::Post {
            zip: "12345".into(),
        },
        extras: [("a".into(), false), ("b".into(), true)].into(),
        urgent: false,
    };
    assert_eq!(orders.try_iter().collect::<Vec<_>>(), [expected]);
}
