//! Finds a member's or a variant's name in a table made at compile time.

use super::{Reader, Step, Text, scan};

/// Hash slots for each name. With most of them empty, a search seldom takes a second step.
const SPREAD: usize = 8;
const EMPTY: u16 = u16::MAX;
/// The longest name that a key holds whole.
const SHORT: usize = 15;

/// The storage behind [`Names`].
pub struct Table<const N: usize> {
    texts: [&'static str; N],
    keys: [u128; N],
    slots: [[u16; SPREAD]; N],
}

impl<const N: usize> Table<N> {
    pub const fn new(texts: [&'static str; N]) -> Self {
        assert!(0 < N && N < EMPTY as usize);
        let mut table = Self {
            texts,
            keys: [0; N],
            slots: [[EMPTY; SPREAD]; N],
        };
        let mut index = 0;
        while index < N {
            table.keys[index] = key(texts[index].as_bytes());
            let mut slot = home(table.keys[index], N * SPREAD);
            while table.slots[slot / SPREAD][slot % SPREAD] != EMPTY {
                slot = (slot + 1) % (N * SPREAD);
            }
            table.slots[slot / SPREAD][slot % SPREAD] = index as u16;
            index += 1;
        }
        table
    }
}

/// A name's first bytes, under its length.
const fn key(name: &[u8]) -> u128 {
    let len = name.len();
    let mut key = (if len > SHORT { SHORT + 1 } else { len } as u128) << 120;
    let mut index = 0;
    while index < len && index < SHORT {
        key |= (name[index] as u128) << (8 * index);
        index += 1;
    }
    key
}

#[inline]
const fn home(key: u128, slots: usize) -> usize {
    let hash = (key as u64 ^ (key >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (((hash >> 32) * slots as u64) >> 32) as usize
}

/// The names of an object's members, or of an enum's variants.
pub struct Names {
    pub(super) texts: &'static [&'static str],
    keys: &'static [u128],
    slots: &'static [u16],
}

impl Names {
    pub const fn new<const N: usize>(table: &'static Table<N>) -> Self {
        Self {
            texts: &table.texts,
            keys: &table.keys,
            slots: table.slots.as_flattened(),
        }
    }

    #[inline]
    fn search(&self, key: u128, confirm: impl Fn(usize) -> bool) -> Option<usize> {
        let mut slot = home(key, self.slots.len());
        loop {
            let index = usize::from(self.slots[slot]);
            if *self.keys.get(index)? == key && confirm(index) {
                return Some(index);
            }
            slot = if slot + 1 == self.slots.len() {
                0
            } else {
                slot + 1
            };
        }
    }

    fn find(&self, text: Text<'_>) -> Option<usize> {
        if text.escaped {
            self.texts.iter().position(|name| text.equals(name))
        } else {
            self.search(key(text.raw.as_bytes()), |index| {
                self.texts[index] == text.raw
            })
        }
    }
}

impl Reader<'_> {
    /// Reads a string, and gives its position among `names`.
    #[inline]
    pub(super) fn name(&mut self, names: &Names) -> Step<Option<usize>> {
        let window = self.window::<16>(1);
        let len = scan::string_stops(window).trailing_zeros() as usize;
        if self.byte(0) == b'"' && len <= SHORT && window[len] == b'"' {
            let key = u128::from_le_bytes(*window) & ((1 << (8 * len)) - 1) | (len as u128) << 120;
            self.advance(len + 2);
            return Ok(names.search(key, |_| true));
        }
        self.long_name(names)
    }

    fn long_name(&mut self, names: &Names) -> Step<Option<usize>> {
        Ok(names.find(self.text()?))
    }
}
