//! A field's bounds. The linker publishes them and the reader enforces them, from this one value.

use crate::Rule;
use crate::int::{Int, MAX_SAFE};
use crate::shape::{Id, Whole};

/// A Rust range of integers, as the user wrote it.
#[derive(Clone, Copy)]
pub struct Span {
    pub low: Option<Int>,
    pub high: Int,
    pub inclusive: bool,
}

impl Span {
    pub(crate) const fn last(self) -> Int {
        if self.inclusive {
            self.high
        } else {
            self.high.minus_one()
        }
    }
}

/// A number's `range`.
#[derive(Clone, Copy)]
pub(crate) enum Range {
    Unset,
    Integers(Span),
    /// The two ends as JSON, since a const fn cannot print a float.
    Floats(&'static str, &'static str),
}

/// How many code points or items there may be.
#[derive(Clone, Copy)]
pub(crate) struct Count {
    pub min: usize,
    pub max: usize,
}

impl Count {
    pub const fn exactly(count: usize) -> Self {
        Self {
            min: count,
            max: count,
        }
    }

    /// A span that is no valid count becomes an empty one, which the linker reports.
    const fn new(span: Span) -> Self {
        let low = match span.low {
            Some(low) => low.saturate(),
            None => 0,
        };
        let high = span.last().saturate();
        if 0 <= low && low <= high && high <= u32::MAX as i64 {
            Self {
                min: low as usize,
                max: high as usize,
            }
        } else {
            Self { min: 1, max: 0 }
        }
    }
}

/// A `pattern`: its JSON for the form, its source for messages, and its test.
///
/// A `format` is tested here too. `source` then says what is expected, and `json` may be empty.
#[derive(Clone, Copy)]
pub struct Pattern {
    pub json: &'static str,
    pub source: &'static str,
    pub matches: fn(&str) -> bool,
}

/// One bit for each word of `#[form(...)]` that sets a limit.
pub(crate) mod word {
    pub const LEN: u16 = 1 << 0;
    pub const RANGE: u16 = 1 << 1;
    pub const PATTERN: u16 = 1 << 2;
    pub const MULTIPLE_OF: u16 = 1 << 3;
    pub const EXCLUSIVE_MIN: u16 = 1 << 4;
    pub const EXCLUSIVE_MAX: u16 = 1 << 5;
    pub const DEPTH: u16 = 1 << 6;
    pub const FORMAT: u16 = 1 << 7;
    pub const ITEMS: u16 = 1 << 8;
    pub const UNIQUE: u16 = 1 << 9;
    pub const KEYS: u16 = 1 << 10;
    /// The words that reach through a collection to its elements.
    pub const INHERITED: u16 = ITEMS - 1;
}

/// The bounds on one value, with those of its elements and keys.
#[derive(Clone, Copy)]
pub struct Limits {
    pub(crate) words: u16,
    pub(crate) len: Count,
    pub(crate) items: Count,
    pub(crate) range: Range,
    /// Integers that are surely within the bounds. The reader looks closer at any other.
    pub(crate) sure: (i64, i64),
    /// The least and the greatest float.
    pub(crate) floats: (f64, f64),
    pub(crate) multiple_of: u128,
    pub(crate) pattern: Option<Pattern>,
    /// A `format` to publish, and the greatest `len` at which the pattern beside it enforces it.
    pub(crate) format: Option<(&'static str, usize)>,
    pub(crate) depth: u32,
    each: Option<&'static Limits>,
    keys: Option<&'static Limits>,
}

impl Limits {
    pub const NONE: Self = Self {
        words: 0,
        len: Count::exactly(0),
        items: Count::exactly(0),
        range: Range::Unset,
        sure: (-MAX_SAFE, MAX_SAFE),
        floats: (-MAX_SAFE as f64, MAX_SAFE as f64),
        multiple_of: 1,
        pattern: None,
        format: None,
        depth: 1,
        each: None,
        keys: None,
    };

    pub const fn len(self, span: Span) -> Self {
        Self {
            words: self.words | word::LEN,
            len: Count::new(span),
            ..self
        }
    }

    pub const fn items(self, span: Span) -> Self {
        Self {
            words: self.words | word::ITEMS,
            items: Count::new(span),
            ..self
        }
    }

    pub const fn integers(self, span: Span) -> Self {
        let low = match span.low {
            Some(low) => low.saturate(),
            None => -MAX_SAFE,
        };
        let high = span.last().saturate();
        Self {
            words: self.words | word::RANGE,
            range: Range::Integers(span),
            sure: (low, high),
            floats: (low as f64, high as f64),
            ..self
        }
    }

    pub const fn floats(self, low: (f64, &'static str), high: (f64, &'static str)) -> Self {
        Self {
            range: Range::Floats(low.1, high.1),
            ..self.between(word::RANGE, low.0, high.0)
        }
    }

    /// Comes after the range.
    pub const fn exclusive_min(self) -> Self {
        self.between(word::EXCLUSIVE_MIN, self.floats.0.next_up(), self.floats.1)
    }

    /// Comes after the range.
    pub const fn exclusive_max(self) -> Self {
        self.between(
            word::EXCLUSIVE_MAX,
            self.floats.0,
            self.floats.1.next_down(),
        )
    }

    const fn between(self, word: u16, low: f64, high: f64) -> Self {
        let sure = (low.ceil() as i64, high.floor() as i64);
        Self {
            words: self.words | word,
            floats: (low, high),
            sure,
            ..self
        }
    }

    /// Comes after the range.
    pub const fn multiple_of(self, multiple_of: u128) -> Self {
        Self {
            words: self.words | word::MULTIPLE_OF,
            multiple_of,
            sure: (1, 0),
            ..self
        }
    }

    pub const fn pattern(self, pattern: Pattern) -> Self {
        Self {
            words: self.words | word::PATTERN,
            pattern: Some(pattern),
            ..self
        }
    }

    pub const fn format(self, name: &'static str, max_len: usize) -> Self {
        Self {
            words: self.words | word::FORMAT,
            format: Some((name, max_len)),
            ..self
        }
    }

    pub const fn depth(self, depth: u32) -> Self {
        Self {
            words: self.words | word::DEPTH,
            depth,
            ..self
        }
    }

    pub const fn unique(self) -> Self {
        Self {
            words: self.words | word::UNIQUE,
            ..self
        }
    }

    /// The compiler gives this to all limits that speak of a collection, with the inherited words copied in.
    pub const fn each(self, each: &'static Limits) -> Self {
        Self {
            each: Some(each),
            ..self
        }
    }

    pub const fn keys(self, keys: &'static Limits) -> Self {
        Self {
            words: self.words | word::KEYS,
            keys: Some(keys),
            ..self
        }
    }

    #[inline]
    pub(crate) const fn has(&self, words: u16) -> bool {
        self.words & words != 0
    }

    pub(crate) const fn has_each(&self) -> bool {
        self.each.is_some()
    }

    /// The rule that a string broke by failing the pattern's test.
    pub(crate) fn mismatch(&self, pattern: &Pattern) -> Rule {
        match self.format {
            Some(_) => Rule::Format {
                expected: pattern.source,
            },
            None => Rule::Pattern {
                pattern: pattern.source,
            },
        }
    }

    /// The limits of a collection's elements.
    #[inline]
    pub(crate) const fn of_elements(&self) -> &Limits {
        match self.each {
            Some(each) => each,
            None => self,
        }
    }

    /// An array's size is in its type, so `items` goes past it to the list within.
    #[inline]
    pub(crate) const fn of_array_elements(&self) -> &Limits {
        if self.has(word::ITEMS) {
            self
        } else {
            self.of_elements()
        }
    }

    #[inline]
    pub(crate) const fn of_keys(&self) -> &Limits {
        match self.keys {
            Some(keys) => keys,
            None => &Self::NONE,
        }
    }

    /// The least and the greatest value of an integer type under these limits.
    pub(crate) const fn of_integer(&self, whole: &Whole) -> (Int, Int) {
        let (low, high) = whole.safe;
        match self.range {
            Range::Integers(span @ Span { low: Some(low), .. }) => (low, span.last()),
            Range::Integers(span) => (low, span.last()),
            _ => (low, high),
        }
    }

    /// The least and the greatest `f32` under these limits, with each end read as an `f32` too.
    #[inline]
    pub(crate) const fn of_f32(&self) -> (f32, f32) {
        let (low, high) = self.floats;
        (
            if self.has(word::EXCLUSIVE_MIN) {
                (low.next_down() as f32).next_up()
            } else {
                low as f32
            },
            if self.has(word::EXCLUSIVE_MAX) {
                (high.next_up() as f32).next_down()
            } else {
                high as f32
            },
        )
    }

    /// Adds all that these limits publish to an id.
    pub(crate) const fn identify(&self, id: Id) -> Id {
        let mut id = id
            .number(self.words as u128)
            .number((self.len.min as u128) << 64 | self.len.max as u128)
            .number((self.items.min as u128) << 64 | self.items.max as u128)
            .number(self.multiple_of)
            .number(self.depth as u128);
        id = match self.range {
            Range::Unset => id,
            Range::Integers(span @ Span { low: Some(low), .. }) => id.int(low).int(span.last()),
            Range::Integers(span) => id.int(span.last()),
            Range::Floats(low, high) => id.text(low).text("..=").text(high),
        };
        if let Some(pattern) = &self.pattern {
            id = id.text(pattern.source);
        }
        if let Some((format, _)) = self.format {
            id = id.text(format);
        }
        if let Some(each) = self.each {
            id = each.identify(id);
        }
        match self.keys {
            Some(keys) => keys.identify(id),
            None => id,
        }
    }
}
