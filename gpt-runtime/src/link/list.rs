//! Collections for const code, which has no heap.

/// A list with a fixed capacity.
pub(super) struct List<T, const N: usize> {
    items: [Option<T>; N],
    pub len: usize,
}

impl<T: Copy, const N: usize> List<T, N> {
    pub const fn new() -> Self {
        Self {
            items: [None; N],
            len: 0,
        }
    }

    /// Adds an item, and gives its position.
    pub const fn push(&mut self, item: T) -> usize {
        assert!(
            self.len < N,
            "a type has too many fields for the linker; split it"
        );
        self.items[self.len] = Some(item);
        self.len += 1;
        self.len - 1
    }

    pub const fn at(&self, index: usize) -> &T {
        match &self.items[index] {
            Some(item) => item,
            None => panic!("past the end of a list"),
        }
    }

    pub const fn at_mut(&mut self, index: usize) -> &mut T {
        match &mut self.items[index] {
            Some(item) => item,
            None => panic!("past the end of a list"),
        }
    }

    pub const fn last(&self) -> &T {
        self.at(self.len - 1)
    }
}

/// A hash map from numbers to positions in a list. It must never be full.
pub(super) struct Index<const N: usize> {
    keys: [u64; N],
    /// One more than the position, and zero where there is none.
    values: [u16; N],
}

impl<const N: usize> Index<N> {
    pub const fn new() -> Self {
        Self {
            keys: [0; N],
            values: [0; N],
        }
    }

    const fn slot(&self, key: u64) -> usize {
        let mut slot = ((key as u128 * 0x9e37_79b9_7f4a_7c15) >> 48) as u16 as usize % N;
        while self.values[slot] != 0 && self.keys[slot] != key {
            slot = (slot + 1) % N;
        }
        slot
    }

    pub const fn get(&self, key: u64) -> Option<usize> {
        match self.values[self.slot(key)] {
            0 => None,
            value => Some(value as usize - 1),
        }
    }

    pub const fn set(&mut self, key: u64, position: usize) {
        let slot = self.slot(key);
        (self.keys[slot], self.values[slot]) = (key, position as u16 + 1);
    }
}

pub(super) const fn same(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.as_bytes(), b.as_bytes());
    loop {
        match (a, b) {
            ([x, a_rest @ ..], [y, b_rest @ ..]) if *x == *y => (a, b) = (a_rest, b_rest),
            ([], []) => return true,
            _ => return false,
        }
    }
}
