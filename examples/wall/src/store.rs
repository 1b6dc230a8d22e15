//! Keeps every accepted body in SQLite, byte for byte.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
use rusqlite::{Connection, MAIN_DB, OpenFlags, TransactionBehavior};
use tokio::sync::{mpsc, oneshot};

use crate::SHOWN_BYTES;

/// The file's header says whose it is ("wall" in ASCII), and which version of the tables it has.
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"wall");
const FORMAT_VERSION: i32 = 1;

const TABLES: &str = "CREATE TABLE posts (
    id        INTEGER PRIMARY KEY,
    posted_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
    actor     TEXT,
    body      TEXT NOT NULL
) STRICT";

const MAX_BATCH: usize = 256;

pub struct Row {
    pub id: i64,
    /// In UTC, as `2030-01-31 23:59:59`.
    pub posted_at: String,
    pub actor: Option<String>,
    pub body: String,
}

impl Row {
    fn read(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            posted_at: row.get("posted_at")?,
            actor: row.get("actor")?,
            body: row.get("body")?,
        })
    }
}

struct Insert {
    actor: Option<String>,
    body: String,
    done: oneshot::Sender<anyhow::Result<Row>>,
}

/// A handle to the one thread that writes. The thread ends when the last handle is dropped.
#[derive(Clone)]
pub struct Store {
    inserts: mpsc::Sender<Insert>,
    path: Arc<Path>,
}

impl Store {
    /// Opens or creates the file, and returns its latest rows too.
    pub fn open(path: &Path, latest: usize) -> anyhow::Result<(Self, Vec<Row>)> {
        let mut db = Connection::open(path)?;
        // SQLite falls back on reading, and would then make its side files read-only too.
        ensure!(!db.is_readonly(MAIN_DB)?, "it is read-only");
        db.busy_timeout(Duration::from_secs(2))?;
        create_or_check_format(&mut db)?;
        db.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL")?;
        // Only a write finds out whether the side files take one.
        db.execute_batch("BEGIN; PRAGMA user_version = 0; ROLLBACK")?;
        let rows = rows_before(&db, i64::MAX, latest)?;

        let (inserts, queue) = mpsc::channel(MAX_BATCH);
        tokio::task::spawn_blocking(|| write(db, queue));
        let path = path.into();
        Ok((Self { inserts, path }, rows))
    }

    /// The `count` rows before the one with this id. It blocks, but never the writer.
    pub fn before(&self, id: i64, count: usize) -> anyhow::Result<Vec<Row>> {
        let db = Connection::open_with_flags(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
        rows_before(&db, id, count)
    }

    /// Returns once the body is on disk.
    pub async fn add(&self, body: &[u8], actor: Option<String>) -> anyhow::Result<Row> {
        let body = str::from_utf8(body)?.to_owned();
        // The form bounds the body, but nothing bounds a header.
        let actor = actor.map(|actor| actor.chars().take(100).collect());
        let (done, row) = oneshot::channel();
        self.inserts.send(Insert { actor, body, done }).await?;
        row.await?
    }
}

/// The newest comes first.
fn rows_before(db: &Connection, id: i64, count: usize) -> anyhow::Result<Vec<Row>> {
    let mut select = db.prepare("SELECT * FROM posts WHERE id < ? ORDER BY id DESC LIMIT ?")?;
    let rows = select.query_map([id, count.try_into()?], Row::read)?;
    let mut bytes = 0;
    let has_room = |row: &rusqlite::Result<Row>| {
        let had_room = bytes < SHOWN_BYTES;
        bytes += row.as_ref().map_or(0, |row| row.body.len());
        had_room
    };
    Ok(rows.take_while(has_room).collect::<Result<_, _>>()?)
}

fn create_or_check_format(db: &mut Connection) -> anyhow::Result<()> {
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let pragma = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION_ID, FORMAT_VERSION) => {}
        (APPLICATION_ID, other) => {
            bail!("its format is version {other}, and this wall reads version {FORMAT_VERSION}")
        }
        (0, 0)
            if db.query_row("SELECT count(*) = 0 FROM sqlite_schema", [], |row| {
                row.get(0)
            })? =>
        {
            db.execute_batch(TABLES)?;
            db.pragma_update(None, "application_id", APPLICATION_ID)?;
            db.pragma_update(None, "user_version", FORMAT_VERSION)?;
        }
        _ => bail!("it is another program's database"),
    }
    Ok(db.commit()?)
}

/// Commits all that is waiting at once, so that busy clients share one flush to disk.
fn write(mut db: Connection, mut queue: mpsc::Receiver<Insert>) {
    let mut batch = Vec::new();
    while queue.blocking_recv_many(&mut batch, MAX_BATCH) > 0 {
        let mut rows = commit(&mut db, &batch).map(Vec::into_iter);
        for insert in batch.drain(..) {
            let row = match &mut rows {
                Ok(rows) => Ok(rows.next().expect("each insert returns a row")),
                Err(error) => Err(anyhow!("cannot store a note: {error}")),
            };
            // An act that was cancelled has nobody left to tell.
            let _ = insert.done.send(row);
        }
    }
}

fn commit(db: &mut Connection, batch: &[Insert]) -> rusqlite::Result<Vec<Row>> {
    let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let rows = {
        let mut insert = db.prepare("INSERT INTO posts (actor, body) VALUES (?, ?) RETURNING *")?;
        let run = |new: &Insert| insert.query_one((&new.actor, &new.body), Row::read);
        batch.iter().map(run).collect::<Result<_, _>>()?
    };
    db.commit()?;
    Ok(rows)
}
