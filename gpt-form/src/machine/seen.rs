//! The names of objects, and the items of sets.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use hashbrown::hash_table::{Entry, HashTable};

/// Byte strings that share one buffer. Each belongs to the array or object that begins at some offset, its *owner*.
#[derive(Default)]
pub(super) struct Seen {
    bytes: Vec<u8>,
    /// Each string's owner and place, in the order of their coming.
    log: Vec<(usize, Range<usize>)>,
    /// Positions in `log`.
    table: HashTable<usize>,
    hasher: RandomState,
}

impl Seen {
    pub fn len(&self) -> usize {
        self.log.len()
    }

    pub fn contains(&self, owner: usize, text: &[u8]) -> bool {
        let equals =
            |&it: &usize| self.log[it].0 == owner && self.bytes[self.log[it].1.clone()] == *text;
        self.table
            .find(self.hasher.hash_one((owner, text)), equals)
            .is_some()
    }

    /// Adds the string that `write` adds to a buffer. Says whether that was new.
    pub fn insert(&mut self, owner: usize, write: impl FnOnce(&mut Vec<u8>)) -> bool {
        let (start, new) = (self.bytes.len(), self.log.len());
        write(&mut self.bytes);
        self.log.push((owner, start..self.bytes.len()));
        let key = |it: usize| (self.log[it].0, &self.bytes[self.log[it].1.clone()]);
        let hash = |&it: &usize| self.hasher.hash_one(key(it));
        let entry = self
            .table
            .entry(hash(&new), |&it| key(it) == key(new), hash);
        let is_new = matches!(entry, Entry::Vacant(_));
        entry.or_insert(new);
        is_new
    }

    /// Forgets the last strings, as far back as their owners begin at `start` or later.
    pub fn forget_from(&mut self, start: usize) {
        let kept = self.log.iter().rposition(|it| it.0 < start);
        self.truncate(kept.map_or(0, |last| last + 1));
    }

    /// Forgets all but the first `len`.
    pub fn truncate(&mut self, len: usize) {
        for (position, (owner, span)) in self.log.drain(len..).enumerate().rev() {
            let hash = self.hasher.hash_one((owner, &self.bytes[span.clone()]));
            if let Ok(entry) = self.table.find_entry(hash, |&it| it == len + position) {
                entry.remove();
            }
            self.bytes.truncate(span.start);
        }
    }
}
