//! An address whose form is a change to a web page. Start with `change.rs`, which defines it.

mod change;
mod document;
mod page;

use std::sync::{Arc, Mutex};

use gpt_runtime::Root;
use gpt_runtime::http::{Act, Address, Failure, Message};
use serde_json::json;

pub use change::{Change, Class, Edit, Id, Node, Tag, Text};
use document::Document;

const PROMPT: &str = "You are editing a web page that others are watching. \
    Reply with edits to it, and name its elements by their ids.";

/// An address with a fresh page, which lives in memory.
pub fn address() -> Address {
    let document = welcome();
    let first = describe(&document);
    let document = Arc::new(Mutex::new(document));
    let shown = document.clone();

    let address = Address::new(PROMPT, async move |act: Act<Change>| {
        let applied = act.value.edits.len();
        let mut document = document.lock().unwrap();
        let changed = document.with(act.value);
        *document = changed.map_err(|conflict| Failure::refuse(conflict.to_string()))?;
        act.address.set_messages([describe(&document)]);
        Ok(json!({ "applied": applied }))
    })
    .page(async move |_| Ok(page::render(&shown.lock().unwrap())));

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
