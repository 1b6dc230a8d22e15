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
/// They hold no older note once they are this large, since the form admits notes of many megabytes.
const SHOWN_BYTES: usize = 16 << 20;

/// Opens the wall that is kept in this SQLite file. Call it inside a Tokio runtime.
///
/// # Errors
///
/// If the file cannot be opened, or holds something other than a wall of this version.
pub fn open(database: &Path) -> anyhow::Result<Address> {
    let (store, rows) = Store::open(database, SHOWN)?;
    let mut latest = Latest::default();
    for (row, post) in rows.into_iter().filter_map(decoded) {
        latest.add(row, post);
    }
    let messages = latest.messages();
    let latest = Arc::new(Mutex::new(latest));
    let (shown, archive) = (latest.clone(), store.clone());

    let address = Address::new(PROMPT, async move |act: Act<Post>| {
        // The form has accepted the body. Once it is on disk, everyone gets to see it.
        let row = store.add(&act.body, act.actor).await?;
        let id = row.id;
        let mut latest = latest.lock().unwrap();
        latest.add(row, act.value);
        act.address.set_messages(latest.messages());
        Ok(json!({ "stored": id }))
    })
    .page(async move |request| {
        let query = request.uri.query().unwrap_or_default();
        if parameter(query, "write").is_some() {
            // The library builds a page of inputs from the form.
            Ok(Page::form())
        } else if let Some(Ok(id)) = parameter(query, "before").map(str::parse) {
            Ok(tokio::task::spawn_blocking(move || older(&archive, id)).await??)
        } else {
            Ok(shown.lock().unwrap().page())
        }
    });

    address.set_messages(messages);
    Ok(address)
}

/// A link that was shared often gains other parameters, in any order.
fn parameter<'a>(query: &'a str, name: &str) -> Option<&'a str> {
    let mut pairs = query
        .split('&')
        .map(|it| it.split_once('=').unwrap_or((it, "")));
    pairs.find_map(|(key, value)| (key == name).then_some(value))
}

fn decoded(row: Row) -> Option<(Row, Post)> {
    let post = Post::decode(&row.body);
    let post =
        post.inspect_err(|why| tracing::warn!("note {} no longer fits the form: {why}", row.id));
    post.ok().map(|post| (row, post))
}

fn older(store: &Store, id: i64) -> anyhow::Result<Page> {
    let notes: Vec<_> = store
        .before(id, SHOWN)?
        .into_iter()
        .filter_map(decoded)
        .collect();
    Ok(page::render(&Vec::from_iter(&notes), false))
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
        let newer_bytes = |notes: &BTreeMap<_, (Row, _)>| {
            notes
                .values()
                .skip(1)
                .map(|it| it.0.body.len())
                .sum::<usize>()
        };
        while self.notes.len() > SHOWN || newer_bytes(&self.notes) >= SHOWN_BYTES {
            self.notes.pop_first();
        }
        self.page = None;
    }

    /// A note can be megabytes long, and `m` has to fit in a model's context.
    fn messages(&self) -> Vec<Message> {
        let posts = self.notes.values().map(|(_, post)| post);
        posts.map(|post| Message::user(post.summary(500))).collect()
    }

    fn page(&mut self) -> Page {
        let render = || page::render(&Vec::from_iter(self.notes.values().rev()), true);
        self.page.get_or_insert_with(render).clone()
    }
}
