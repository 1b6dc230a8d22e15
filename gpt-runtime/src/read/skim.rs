//! Finds what is open at the end of some text that is known to begin a JSON value. It looks only at brackets and commas.

use super::scan;

/// Text that nests more deeply is not skimmed.
const MAX_DEPTH: usize = 32;

/// An open array or object.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    pub start: usize,
    pub commas: usize,
    /// The offset of its last comma, or else of its opening bracket.
    pub last_mark: usize,
}

pub(super) struct Skimmed {
    /// The first stands for the text itself.
    levels: [Level; MAX_DEPTH + 1],
    depth: usize,
    /// The offset after the last bracket.
    pub after_bracket: usize,
}

impl Skimmed {
    pub fn new(text: &[u8]) -> Option<Self> {
        let mut skimmed = Self {
            levels: [Level::default(); _],
            depth: 0,
            after_bracket: 0,
        };
        let ((blocks, rest), mut last) = (text.as_chunks::<64>(), [0; 64]);
        last[..rest.len()].copy_from_slice(rest);
        // Each is what the block before passes on: all ones within a string, and one after a backslash.
        let (mut in_string, mut escaped) = (0_u64, 0);
        for (block, base) in blocks.iter().chain([&last]).zip((0..).step_by(64)) {
            let mut quotes = scan::quotes(block) & !escaped;
            let mut backslashes = scan::backslashes(block) & !std::mem::take(&mut escaped);
            while backslashes != 0 {
                let first = backslashes & backslashes.wrapping_neg();
                (quotes, escaped) = (quotes & !(first << 1), first >> 63);
                backslashes &= !(first | first << 1);
            }
            let inside = [1, 2, 4, 8, 16, 32]
                .iter()
                .fold(quotes, |bits, by| bits ^ bits << by)
                ^ in_string;
            in_string = (inside >> 63).wrapping_neg();
            let (mut brackets, mut commas) = (
                scan::brackets(block) & !inside,
                scan::commas(block) & !inside,
            );
            while brackets != 0 {
                let (at, before) = (
                    brackets.trailing_zeros() as usize,
                    brackets ^ (brackets - 1),
                );
                skimmed.count(commas & before, base)?;
                // Either way there is no branch to predict. Only an opening bracket has this bit.
                let (start, opens) = (base + at, usize::from(block[at] & 2));
                *skimmed.levels.get_mut(skimmed.depth + 1)? = Level {
                    start,
                    commas: 0,
                    last_mark: start,
                };
                (skimmed.depth, skimmed.after_bracket) =
                    ((skimmed.depth + opens).checked_sub(1)?, start + 1);
                (brackets, commas) = (brackets & !before, commas & !before);
            }
            skimmed.count(commas, base)?;
        }
        Some(skimmed)
    }

    #[inline]
    fn count(&mut self, commas: u64, base: usize) -> Option<()> {
        let level = self.levels.get_mut(self.depth)?;
        let last = (base + 63).wrapping_sub(commas.leading_zeros() as usize);
        level.last_mark = std::hint::select_unpredictable(commas == 0, level.last_mark, last);
        level.commas += commas.count_ones() as usize;
        Some(())
    }

    /// From the outermost.
    pub fn open(&self) -> &[Level] {
        &self.levels[1..=self.depth]
    }
}
