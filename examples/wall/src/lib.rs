//! A public wall of formatted notes. Start with `post.rs`, which defines what may be posted.

mod page;
mod post;
mod rate_limit;
mod store;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};

use gpt_runtime::Root;
use gpt_runtime::http::{Act, Address, Message, Page};
use serde_json::json;

pub use post::{Node, Post, Style};
pub use rate_limit::rate_limit;
use store::{Row, Store};

const PROMPT: &str =
    "This is a public wall. Leave one short, friendly note, signed with your name.";

/// How many notes `m` and the page hold.
const SHOWN: usize = 20;

/// Opens the wall that is kept in this SQLite file. Call it inside a Tokio runtime.
///
/// # Errors
///
/// If the file cannot be opened, or holds something other than a wall of this version.
pub fn open(database: &Path) -> anyhow::Result<Address> {
    let (store, rows) = Store::open(database, SHOWN)?;
    let mut latest = Latest::default();
    for row in rows {
        match Post::decode(&row.body) {
            Ok(post) => latest.add(row, post),
            Err(why) => tracing::warn!("note {} no longer fits the form: {why}", row.id),
        }
    }
    let messages = latest.messages();
    let latest = Arc::new(Mutex::new(latest));
    let shown = latest.clone();

    let address = Address::new(PROMPT, async move |act: Act<Post>| {
        // The form has accepted the body. Once it is on disk, everyone gets to see it.
        let row = store.add(&act.body, act.actor).await?;
        let id = row.id;
        let mut latest = latest.lock().unwrap();
        latest.add(row, act.value);
        act.address.set_messages(latest.messages());
        Ok(json!({ "stored": id }))
    })
    .page(async move |request| match request.uri.query() {
        // The library builds a page of inputs from the form.
        Some("write") => Ok(Page::form()),
        _ => Ok(shown.lock().unwrap().page()),
    });

    address.set_messages(messages);
    Ok(address)
}

/// The notes on show, by id: acts that run at once may finish in any order.
#[derive(Default)]
struct Latest {
    notes: BTreeMap<i64, (Row, Post)>,
    page: Option<Page>,
}

impl Latest {
    fn add(&mut self, row: Row, post: Post) {
        self.notes.insert(row.id, (row, post));
        if self.notes.len() > SHOWN {
            self.notes.pop_first();
        }
        self.page = None;
    }

    /// A note can be a megabyte long, and `m` has to fit in a model's context.
    fn messages(&self) -> Vec<Message> {
        let posts = self.notes.values().map(|(_, post)| post);
        posts.map(|post| Message::user(post.summary(500))).collect()
    }

    fn page(&mut self) -> Page {
        let render = || page::render(self.notes.values().rev());
        self.page.get_or_insert_with(render).clone()
    }
}
