//! The store that replicas share.

use std::fmt;
use std::time::Duration;

use redis::aio::{ConnectionManager, ConnectionManagerConfig};
use redis::{Client, Cmd, FromRedisValue, RedisResult};
use tokio::sync::OnceCell;

use super::{DEFAULT_CAPACITY, Record, Store, Unavailable};
use crate::server::SetupError;

const TIMEOUT: Duration = Duration::from_secs(2);
/// A script runs alone on the server, which is what makes redeeming atomic.
const KEEP: &str = include_str!("keep.lua");

/// A bounded [`Store`] on one Redis or Valkey server (not a cluster), for replicas to share. When
/// it is full, the record nearest its expiry makes room.
///
/// It connects at first use, and again after an outage. A server that takes over two seconds to
/// answer counts as down.
#[derive(Clone)]
pub struct RedisStore {
    client: Client,
    connection: OnceCell<ConnectionManager>,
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
            connection: OnceCell::new(),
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

    async fn run<T: FromRedisValue>(&self, command: &Cmd) -> RedisResult<T> {
        let connect = async || {
            // Waiting out an outage would only pile requests up; each one tries afresh.
            let config = ConnectionManagerConfig::new()
                .set_number_of_retries(0)
                .set_connection_timeout(Some(TIMEOUT))
                .set_response_timeout(Some(TIMEOUT));
            ConnectionManager::new_lazy_with_config(self.client.clone(), config)
        };
        let mut connection = self.connection.get_or_try_init(connect).await?.clone();
        command.query_async(&mut connection).await
    }

    /// A connection is found to be dead only by using it, so the first try after an outage fails.
    async fn run_repeatable<T: FromRedisValue>(&self, command: &Cmd) -> Result<T, Unavailable> {
        match self.run(command).await {
            Err(error) if error.is_io_error() && !error.is_timeout() => {}
            result => return result.map_err(Unavailable::new),
        }
        self.run(command).await.map_err(Unavailable::new)
    }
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
        self.run(&command).await.map_err(Unavailable::new)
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
