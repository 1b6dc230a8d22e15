//! The store of a single process.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use hashlink::LinkedHashMap;

use super::{DEFAULT_CAPACITY, Record, Store, Unavailable};

/// A bounded [`Store`] in this process's memory. When it is full, the oldest record makes room.
/// Clones share their contents.
#[derive(Clone)]
pub struct MemoryStore {
    shelves: Arc<Mutex<Shelves>>,
    capacity: usize,
}

#[derive(Default)]
struct Shelves {
    challenges: Shelf,
    decisions: Shelf,
}

/// Records in order of age, which for one issuer is their order of expiry too.
#[derive(Default)]
struct Shelf {
    entries: LinkedHashMap<Box<str>, Entry>,
    used: usize,
}

struct Entry {
    bytes: Box<[u8]>,
    cost: usize,
    kept_at: Instant,
    lifetime: Duration,
}

impl MemoryStore {
    /// A store with `capacity` bytes for challenges, and as many for decisions. The default has
    /// 32 MiB for each.
    pub fn new(capacity: usize) -> Self {
        Self {
            shelves: Arc::default(),
            capacity,
        }
    }

    /// The bytes in use, with an allowance for bookkeeping.
    pub fn used(&self) -> usize {
        let shelves = self.shelves();
        shelves.challenges.used + shelves.decisions.used
    }

    /// Every use sweeps out what has expired, so no background task is needed.
    fn shelves(&self) -> MutexGuard<'_, Shelves> {
        let mut shelves = self.shelves.lock().unwrap_or_else(PoisonError::into_inner);
        shelves.challenges.shrink_to(self.capacity);
        shelves.decisions.shrink_to(self.capacity);
        shelves
    }
}

impl Entry {
    fn is_live(&self) -> bool {
        self.kept_at.elapsed() < self.lifetime
    }
}

impl Shelf {
    fn get(&self, id: &str) -> Option<Vec<u8>> {
        self.entries
            .get(id)
            .filter(|entry| entry.is_live())
            .map(|entry| entry.bytes.to_vec())
    }

    fn take(&mut self, id: &str) -> Option<Entry> {
        self.entries
            .remove(id)
            .inspect(|entry| self.used -= entry.cost)
    }

    fn keep(&mut self, record: Record<'_>, cost: usize, capacity: usize) {
        let Record {
            id,
            bytes,
            lifetime,
        } = record;
        self.take(id);
        self.shrink_to(capacity - cost);
        self.used += cost;
        let entry = Entry {
            bytes: bytes.into(),
            cost,
            kept_at: Instant::now(),
            lifetime,
        };
        self.entries.insert(id.into(), entry);
    }

    fn shrink_to(&mut self, size: usize) {
        while let Some((_, oldest)) = self.entries.front()
            && (self.used > size || !oldest.is_live())
        {
            self.used -= oldest.cost;
            self.entries.pop_front();
        }
    }
}

impl Store for MemoryStore {
    async fn issue(&self, challenge: Record<'_>) -> Result<(), Unavailable> {
        let cost = challenge.cost(self.capacity)?;
        self.shelves()
            .challenges
            .keep(challenge, cost, self.capacity);
        Ok(())
    }

    async fn challenge(&self, id: &str) -> Result<Option<Vec<u8>>, Unavailable> {
        Ok(self.shelves().challenges.get(id))
    }

    async fn redeem(&self, id: &str, decision: Record<'_>) -> Result<bool, Unavailable> {
        let cost = decision.cost(self.capacity)?;
        let mut shelves = self.shelves();
        let won = shelves
            .challenges
            .take(id)
            .is_some_and(|entry| entry.is_live());
        if won {
            shelves.decisions.keep(decision, cost, self.capacity);
        }
        Ok(won)
    }

    async fn decision(&self, id: &str) -> Result<Option<Vec<u8>>, Unavailable> {
        Ok(self.shelves().decisions.get(id))
    }
}

impl Default for MemoryStore {
    fn default() -> Self {
        Self::new(DEFAULT_CAPACITY)
    }
}

impl fmt::Debug for MemoryStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MemoryStore")
            .field("capacity", &self.capacity)
            .finish_non_exhaustive()
    }
}
