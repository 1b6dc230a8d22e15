//! An address whose form is a change to a web page. Start with `change.rs`, which defines it.

mod change;
mod document;
mod page;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use gpt_runtime::Root;
use gpt_runtime::http::{Act, Address, Failure, Message};
use serde_json::json;
use tokio::sync::watch;

pub use change::{Change, Class, Edit, Id, Node, Tag, Text};
use document::Document;

const PROMPT: &str = "You are editing a web page that others are watching. \
    Reply with edits to it, and name its elements by their ids.";

/// How long a page that is current waits for an edit. Browsers give up after five minutes.
const WAIT: Duration = Duration::from_secs(240);

/// An address with a fresh page, which lives in memory.
pub fn address() -> Address {
    let document = welcome();
    let first = describe(&document);
    let document = Arc::new(Mutex::new(document));
    let shown = document.clone();
    let (edited, mut version) = watch::channel(0_u64);

    let address = Address::new(PROMPT, async move |act: Act<Change>| {
        let applied = act.value.edits.len();
        let mut document = document.lock().unwrap();
        let changed = document.with(act.value);
        *document = changed.map_err(|conflict| Failure::refuse(conflict.to_string()))?;
        act.address.set_messages([describe(&document)]);
        edited.send_modify(|version| *version += 1);
        Ok(json!({ "applied": applied }))
    })
    .page(async move |request| {
        let seen = request
            .uri
            .query()
            .and_then(|it| it.strip_prefix("after=")?.parse().ok());
        let _ = tokio::time::timeout(WAIT, version.wait_for(|&now| Some(now) != seen)).await;
        let document = shown.lock().unwrap();
        Ok(page::render(&document, *version.borrow()))
    });

    address.set_messages([first]);
    address
}

/// The first page is a change like any other.
fn welcome() -> Document {
    let change = Change::decode(include_str!("welcome.json")).expect("it fits the form");
    Document::default()
        .with(change)
        .expect("it fits an empty page")
}

/// Shows the actor the page, in the very shape that it writes nodes in.
fn describe(document: &Document) -> Message {
    let nodes = serde_json::to_string(document).expect("nodes are plain JSON");
    Message::user(format!("The page is now: {nodes}"))
}
