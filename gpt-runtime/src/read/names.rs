//! Finds a member's or a variant's name in a table made at compile time.
//!
//! A name is found by its first eight bytes, before its end is known, and its length then comes from the table.

use super::cursor::part;
use super::{RawString, Reader, Step};

/// Hash slots for each name. With most of them empty, a search seldom takes a second step.
const SPREAD: usize = 16;

#[derive(Clone, Copy)]
struct Slot {
    index: u16,
    len: u16,
}

/// A packed slot whose index no name has.
const EMPTY: u32 = u16::MAX as u32;

/// The first sixteen bytes of a name and its closing quote, and a mask of as many as there are.
#[derive(Clone, Copy)]
struct Start {
    bytes: u128,
    mask: u128,
}

/// The storage behind [`Names`].
pub struct Table<const N: usize> {
    texts: [&'static str; N],
    starts: [Start; N],
    /// Packed [`Slot`]s, since rustc checks a constant's integers much faster than its structs.
    slots: [[u32; SPREAD]; N],
}

impl<const N: usize> Table<N> {
    pub const fn new(texts: [&'static str; N]) -> Self {
        assert!(0 < N && N < EMPTY as usize);
        let slots = 1 << (N * SPREAD).ilog2();
        let mut table = Self {
            texts,
            starts: [Start::NEVER; N],
            slots: [[EMPTY; SPREAD]; N],
        };
        let mut index = 0;
        while index < N {
            if let Some(start) = Start::of(texts[index].as_bytes()) {
                let mut slot = home(start.bytes as u64, slots);
                while table.slots[slot / SPREAD][slot % SPREAD] != EMPTY {
                    slot = (slot + 1) % slots;
                }
                table.starts[index] = start;
                table.slots[slot / SPREAD][slot % SPREAD] = Slot {
                    index: index as u16,
                    len: texts[index].len() as u16,
                }
                .pack();
            }
            index += 1;
        }
        table
    }
}

impl Slot {
    const fn pack(self) -> u32 {
        (self.len as u32) << 16 | self.index as u32
    }

    #[inline]
    const fn unpack(packed: u32) -> Self {
        Self {
            index: packed as u16,
            len: (packed >> 16) as u16,
        }
    }
}

impl Start {
    const NEVER: Self = Self { bytes: 1, mask: 0 };

    /// `None` for a name that a body can only spell with escapes.
    const fn of(mut name: &[u8]) -> Option<Self> {
        assert!(
            name.len() <= u16::MAX as usize,
            "a name has at most 65535 bytes"
        );
        // rustc interprets this for each byte of each name, so the loop does little.
        let (mut first, mut len) = ([0; 17], 0);
        while let [byte, rest @ ..] = name {
            if let b'"' | b'\\' | ..b' ' = *byte {
                return None;
            }
            if len < 16 {
                first[len] = *byte;
                len += 1;
            }
            name = rest;
        }
        first[len] = b'"';
        let [first @ .., _] = first;
        Some(Self {
            bytes: u128::from_le_bytes(first),
            mask: if len < 16 {
                u128::MAX >> (120 - 8 * len)
            } else {
                u128::MAX
            },
        })
    }
}

/// Where the search begins for the name that starts with the eight bytes `first`. `slots` is a power of two.
#[inline]
const fn home(first: u64, slots: usize) -> usize {
    const ONES: u64 = u64::MAX / 0xff;
    let others = first ^ (ONES * b'"' as u64);
    let quotes = others.wrapping_sub(ONES) & !others & (ONES << 7);
    let name = first & (quotes ^ quotes.wrapping_sub(1));
    (name.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - slots.trailing_zeros())) as usize
}

/// The names of an object's members, or of an enum's variants.
pub struct Names {
    pub(super) texts: &'static [&'static str],
    starts: &'static [Start],
    slots: &'static [u32],
}

impl Names {
    pub const fn new<const N: usize>(table: &'static Table<N>) -> Self {
        let slots = table
            .slots
            .as_flattened()
            .split_at(1 << (N * SPREAD).ilog2())
            .0;
        Self {
            texts: &table.texts,
            starts: &table.starts,
            slots,
        }
    }

    pub(super) fn find(&self, text: RawString<'_>) -> Option<usize> {
        self.texts.iter().position(|name| text.equals(name))
    }
}

impl Reader<'_, '_> {
    /// If the string at the cursor is one of `names`, written without escapes, moves past it and gives its position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn plain_name(&mut self, names: &Names) -> Option<usize> {
        let bytes = u128::from_le_bytes(*part(self.window(), 1));
        let mut at = home(bytes as u64, names.slots.len());
        loop {
            let slot = Slot::unpack(*names.slots.get(at)?);
            let (index, len) = (usize::from(slot.index), usize::from(slot.len));
            names.starts.get(index)?;
            if self.take_name(names, bytes, index, len) {
                return Some(index);
            }
            std::hint::cold_path();
            at = (at + 1) & (names.slots.len() - 1);
        }
    }

    /// The same, for a caller that takes the step `then` and branches on the position. Among a few names,
    /// comparing with each in turn settles that branch sooner than a hash does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn branch_on_name(
        &mut self,
        names: &Names,
        then: impl Fn(&mut Self) -> Step<()>,
    ) -> Step<Option<usize>> {
        macro_rules! each_in_turn {
            ($($index:literal)*) => {{
                let bytes = u128::from_le_bytes(*part(self.window(), 1));
                $(
                    let Some(name) = names.texts.get($index) else { return Ok(None) };
                    if self.take_name(names, bytes, $index, name.len()) {
                        then(self)?;
                        return Ok(Some($index));
                    }
                )*
                Ok(None)
            }};
        }
        if names.texts.len() <= 16 {
            return each_in_turn!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15);
        }
        self.plain_name(names)
            .map(|index| then(self).map(|()| index))
            .transpose()
    }

    /// Moves past the name at `index`, of `len` bytes, if the string that begins with `bytes` is that one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_name(&mut self, names: &Names, bytes: u128, index: usize, len: usize) -> bool {
        let start = &names.starts[index];
        let found =
            bytes & start.mask == start.bytes && (len < 16 || self.ends_as(names.texts[index]));
        if found {
            self.advance(len + 2);
        }
        found
    }

    #[inline(never)]
    fn ends_as(&self, name: &str) -> bool {
        self.rest()[1..].starts_with(name.as_bytes()) && self.byte(1 + name.len()) == b'"'
    }

    /// Reads a string, and gives its position among `names`.
    #[inline(never)]
    pub(super) fn any_name(&mut self, names: &Names) -> Step<Option<usize>> {
        if self.peek() == b'"'
            && let Some(index) = self.plain_name(names)
        {
            return Ok(Some(index));
        }
        Ok(names.find(self.text()?))
    }
}
