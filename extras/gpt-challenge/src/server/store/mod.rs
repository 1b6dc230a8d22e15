//! Where challenges and decisions are kept.

mod memory;
#[cfg(feature = "redis")]
mod redis;

use std::time::Duration;

pub use self::memory::MemoryStore;
#[cfg(feature = "redis")]
pub use self::redis::RedisStore;
use super::{BoxFuture, Unavailable};

/// The bytes that the stores here allow for challenges, and again for decisions.
const DEFAULT_CAPACITY: usize = 32 << 20;

/// Keeps challenges until they are answered, and then decisions until their proofs expire.
///
/// Anyone can cause a challenge, so a store must bound its size. It may drop any record early,
/// which only makes a client start again; but challenges should never crowd out decisions.
///
/// # Errors
///
/// Each method fails if the store cannot be reached, or cannot hold the record. The client then
/// gets 503.
pub trait Store: Send + Sync + 'static {
    /// Keeps a new challenge.
    fn issue(&self, challenge: Record<'_>) -> impl Future<Output = Result<(), Unavailable>> + Send;

    /// The bytes of a challenge that has neither expired nor been redeemed.
    fn challenge(
        &self,
        id: &str,
    ) -> impl Future<Output = Result<Option<Vec<u8>>, Unavailable>> + Send;

    /// In one atomic step, removes the challenge `id` and keeps `decision`. If there is no such
    /// challenge, it keeps nothing and returns `false`: of all calls for one id, on all replicas,
    /// at most one returns `true`.
    fn redeem(
        &self,
        id: &str,
        decision: Record<'_>,
    ) -> impl Future<Output = Result<bool, Unavailable>> + Send;

    /// The bytes of a decision that has not expired.
    fn decision(
        &self,
        id: &str,
    ) -> impl Future<Output = Result<Option<Vec<u8>>, Unavailable>> + Send;
}

/// Something for a [`Store`] to keep.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Record<'a> {
    /// From 1 to 64 of `A-Z`, `a-z`, `0-9`, `-` and `_`, as is every id that a store is asked for.
    pub id: &'a str,
    /// Opaque, and versioned by the issuer. They may hold answers, unencrypted.
    pub bytes: &'a [u8],
    /// How long to keep it.
    pub lifetime: Duration,
}

impl<'a> Record<'a> {
    /// A record, as an issuer would hand it to a store.
    pub fn new(id: &'a str, bytes: &'a [u8], lifetime: Duration) -> Self {
        Self {
            id,
            bytes,
            lifetime,
        }
    }

    /// What it counts for against `capacity`, with an allowance for a store's bookkeeping.
    fn cost(&self, capacity: usize) -> Result<usize, Unavailable> {
        let cost = self.id.len() + self.bytes.len() + 200;
        if cost > capacity {
            return Err(Unavailable::new(format!(
                "{cost} bytes do not fit a store of {capacity}"
            )));
        }
        Ok(cost)
    }
}

type Reply<'a, T> = BoxFuture<'a, Result<T, Unavailable>>;

/// [`Store`] as a trait object.
pub(super) trait DynStore: Send + Sync {
    fn put<'a>(&'a self, challenge: Record<'a>) -> Reply<'a, ()>;
    fn get_challenge<'a>(&'a self, id: &'a str) -> Reply<'a, Option<Vec<u8>>>;
    fn swap<'a>(&'a self, id: &'a str, decision: Record<'a>) -> Reply<'a, bool>;
    fn get_decision<'a>(&'a self, id: &'a str) -> Reply<'a, Option<Vec<u8>>>;
}

impl<S: Store> DynStore for S {
    fn put<'a>(&'a self, challenge: Record<'a>) -> Reply<'a, ()> {
        Box::pin(self.issue(challenge))
    }

    fn get_challenge<'a>(&'a self, id: &'a str) -> Reply<'a, Option<Vec<u8>>> {
        Box::pin(self.challenge(id))
    }

    fn swap<'a>(&'a self, id: &'a str, decision: Record<'a>) -> Reply<'a, bool> {
        Box::pin(self.redeem(id, decision))
    }

    fn get_decision<'a>(&'a self, id: &'a str) -> Reply<'a, Option<Vec<u8>>> {
        Box::pin(self.decision(id))
    }
}
