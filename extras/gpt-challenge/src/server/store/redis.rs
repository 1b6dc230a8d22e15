//! The store that replicas share.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{Client, Cmd, FromRedisValue, RedisError, RedisResult};

use super::{DEFAULT_CAPACITY, Record, Store, Unavailable};
use crate::server::SetupError;

const TIMEOUT: Duration = Duration::from_secs(2);
/// A script runs alone on the server, which is what makes redeeming atomic.
const KEEP: &str = include_str!("keep.lua");

/// A bounded [`Store`] on one Redis or Valkey server (not a cluster), for replicas to share. When
/// it is full, the record nearest its expiry makes room.
///
/// It connects at first use, and again after any failure, so it follows a failover that moves the
/// URL's name or proxy to another server. A server that takes over two seconds to answer counts as down.
#[derive(Clone)]
pub struct RedisStore {
    client: Client,
    connection: Arc<Mutex<Option<Arc<ConnectionManager>>>>,
    prefix: String,
    capacity: usize,
}

impl RedisStore {
    /// A store at `url`, such as `redis://127.0.0.1:6379/0`. For `rediss://`, turn on one of the
    /// `redis` crate's TLS features.
    ///
    /// # Errors
    ///
    /// If `url` is not a Redis URL.
    pub fn new(url: &str) -> Result<Self, SetupError> {
        // The URL may hold a password, so the error does not repeat it.
        let client = Client::open(url)
            .map_err(|error| SetupError::new(format!("bad Redis URL: {error}")))?;
        let prefix = "gpt-challenge".to_owned();
        Ok(Self {
            client,
            connection: Arc::default(),
            prefix,
            capacity: DEFAULT_CAPACITY,
        })
    }

    /// Sets what every key starts with: `gpt-challenge` by default.
    #[must_use]
    pub fn prefix(mut self, prefix: impl Into<String>) -> Self {
        self.prefix = prefix.into();
        self
    }

    /// Sets the bytes allowed for challenges, and again for decisions: 32 MiB by default.
    #[must_use]
    pub fn capacity(mut self, bytes: usize) -> Self {
        self.capacity = bytes;
        self
    }

    /// The `1` is the version of this layout of keys.
    fn shelf(&self, name: &str) -> String {
        format!("{}:1:{name}", self.prefix)
    }

    fn keep(&self, shelves: &[String], record: Record<'_>) -> Result<Cmd, Unavailable> {
        let lifetime = u64::try_from(record.lifetime.as_millis()).map_err(Unavailable::new)?;
        let mut command = redis::cmd("EVAL");
        command
            .arg(KEEP)
            .arg(shelves.len())
            .arg(shelves)
            .arg(record.id)
            .arg(record.bytes);
        command
            .arg(lifetime.max(1))
            .arg(record.cost(self.capacity)?)
            .arg(self.capacity);
        Ok(command)
    }

    async fn get(&self, shelf: &str, id: &str) -> Result<Option<Vec<u8>>, Unavailable> {
        self.run_repeatable(redis::cmd("GET").arg(format!("{}:{id}", self.shelf(shelf))))
            .await
    }

    fn slot(&self) -> MutexGuard<'_, Option<Arc<ConnectionManager>>> {
        self.connection
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    fn connect(&self) -> RedisResult<Arc<ConnectionManager>> {
        let mut slot = self.slot();
        if let Some(connection) = &*slot {
            return Ok(Arc::clone(connection));
        }
        // Waiting out an outage would only pile requests up; each one tries afresh.
        let config = ConnectionManagerConfig::new()
            .set_number_of_retries(0)
            .set_connection_timeout(Some(TIMEOUT))
            .set_response_timeout(Some(TIMEOUT));
        let connection = ConnectionManager::new_lazy_with_config(self.client.clone(), config)?;
        Ok(Arc::clone(slot.insert(connection.into())))
    }

    /// The library keeps a connection that has gone silent, or whose server is now a replica. So one
    /// that fails in any way is given up here, unless another request has replaced it already.
    async fn run<T: FromRedisValue>(&self, command: &Cmd) -> RedisResult<T> {
        let used = self.connect()?;
        let outcome = command
            .query_async(&mut ConnectionManager::clone(&used))
            .await;
        if outcome.is_err() {
            self.slot().take_if(|current| Arc::ptr_eq(current, &used));
        }
        outcome
    }

    /// A connection is found to be dead only by using it, so the first try after an outage fails.
    async fn run_repeatable<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, Unavailable> {
        let is_dead =
            |error: &RedisError| is_demoted(error) || error.is_io_error() && !error.is_timeout();
        self.run_again_if(command, is_dead).await
    }

    async fn run_again_if<T: FromRedisValue>(
        &self,
        command: &Cmd,
        is_worth_it: fn(&RedisError) -> bool,
    ) -> Result<T, Unavailable> {
        match self.run(command).await {
            Err(error) if is_worth_it(&error) => {}
            result => return result.map_err(Unavailable::new),
        }
        self.run(command).await.map_err(Unavailable::new)
    }
}

/// The server has become a replica, and so did nothing.
fn is_demoted(error: &RedisError) -> bool {
    matches!(error.code(), Some("READONLY" | "MASTERDOWN"))
}

impl Store for RedisStore {
    async fn issue(&self, challenge: Record<'_>) -> Result<(), Unavailable> {
        self.run_repeatable(&self.keep(&[self.shelf("challenge")], challenge)?)
            .await
    }

    async fn challenge(&self, id: &str) -> Result<Option<Vec<u8>>, Unavailable> {
        self.get("challenge", id).await
    }

    async fn redeem(&self, id: &str, decision: Record<'_>) -> Result<bool, Unavailable> {
        let mut command =
            self.keep(&[self.shelf("decision"), self.shelf("challenge")], decision)?;
        // The script adds the challenge's length, and so finds its entry in the index.
        command
            .arg(id)
            .arg(Record::new(id, &[], Duration::ZERO).cost(usize::MAX)?);
        self.run_again_if(&command, is_demoted).await
    }

    async fn decision(&self, id: &str) -> Result<Option<Vec<u8>>, Unavailable> {
        self.get("decision", id).await
    }
}

impl fmt::Debug for RedisStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RedisStore")
            .field("prefix", &self.prefix)
            .finish_non_exhaustive()
    }
}
