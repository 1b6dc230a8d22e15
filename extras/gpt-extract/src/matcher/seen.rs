//! The names of one object, or the items of one set.

use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use hashbrown::hash_table::{Entry, HashTable};

/// A set of byte strings that share one buffer.
#[derive(Default)]
pub(super) struct Seen {
    bytes: Vec<u8>,
    table: HashTable<Range<usize>>,
    hasher: RandomState,
}

impl Seen {
    pub fn clear(&mut self) {
        /// Clearing takes as long as the table is large, and the next object may be tiny.
        const KEPT: usize = 256;

        self.bytes.clear();
        match self.table.capacity() {
            ..=KEPT => self.table.clear(),
            _ => self.table = HashTable::new(),
        }
    }

    pub fn contains(&self, text: &[u8]) -> bool {
        let equals = |span: &Range<usize>| self.bytes[span.clone()] == *text;
        self.table
            .find(self.hasher.hash_one(text), equals)
            .is_some()
    }

    /// Adds `parts`, joined. Says whether that was new.
    pub fn insert(&mut self, parts: [&[u8]; 2]) -> bool {
        let start = self.bytes.len();
        parts
            .iter()
            .for_each(|part| self.bytes.extend_from_slice(part));
        let text = |span: &Range<usize>| &self.bytes[span.clone()];
        let (new, hash) = (start..self.bytes.len(), |span: &_| {
            self.hasher.hash_one(text(span))
        });
        let entry = self
            .table
            .entry(hash(&new), |span| text(span) == text(&new), hash);
        let is_new = matches!(entry, Entry::Vacant(_));
        entry.or_insert(new);
        is_new
    }
}
