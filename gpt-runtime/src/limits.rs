//! A field's bounds. The linker publishes them and the reader enforces them, from this one value.

use crate::Rule;
use crate::int::{Int, MAX_SAFE};
use crate::shape::{Id, Shape, Whole};

/// The greatest `f32`, as it is printed. That is a little more than its value, and rounds to it.
pub(crate) const F32_MAX: (f64, [&str; 2]) = (3.4028235e38, ["-3.4028235e38", "3.4028235e38"]);

/// A Rust range of integers, as the user wrote it. An end that is left out keeps its fallback.
#[derive(Clone, Copy)]
pub struct Span {
    pub low: Option<Int>,
    pub high: Option<Int>,
    pub inclusive: bool,
}

impl Span {
    pub(crate) const fn last(self) -> Option<Int> {
        match self.high {
            Some(high) if !self.inclusive => Some(high.minus_one()),
            high => high,
        }
    }

    /// The nearest `i64`s to its ends, or to those of `fallback`.
    const fn saturate(self, fallback: (i64, i64)) -> (i64, i64) {
        (
            if let Some(low) = self.low {
                low.saturate()
            } else {
                fallback.0
            },
            if let Some(high) = self.last() {
                high.saturate()
            } else {
                fallback.1
            },
        )
    }
}

/// How a number's `range` is written.
#[derive(Clone, Copy)]
pub(crate) enum Range {
    Unset,
    Integers(Span),
    Floats,
    /// All that an integer's type holds.
    Open,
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

    pub const fn holds(self, count: usize) -> bool {
        self.min <= count && count <= self.max
    }

    /// A span that is no valid count becomes an empty one, which the linker reports.
    const fn narrow(self, span: Span) -> Self {
        let (low, high) = span.saturate((self.min as i64, self.max as i64));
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
    /// Whether the empty string is known to fail.
    pub needs_text: bool,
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
    /// Whether the bounds that no word sets have fallbacks.
    pub(crate) auto: bool,
    pub(crate) len: Count,
    pub(crate) items: Count,
    pub(crate) range: Range,
    /// Integers that are surely within the bounds. The reader looks closer at any other.
    pub(crate) sure: (i64, i64),
    /// The least and the greatest float.
    pub(crate) floats: (f64, f64),
    /// The ends of a float's range as JSON, since a const fn cannot print a float.
    pub(crate) ends: (&'static str, &'static str),
    /// The factor's digits, of which `places` follow the point.
    pub(crate) multiple_of: u128,
    pub(crate) places: u32,
    /// The factor as JSON.
    pub(crate) factor: &'static str,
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
        auto: false,
        len: Count::exactly(0),
        items: Count::exactly(0),
        range: Range::Unset,
        sure: (-MAX_SAFE, MAX_SAFE),
        floats: (-MAX_SAFE as f64, MAX_SAFE as f64),
        ends: ("-9007199254740991", "9007199254740991"),
        multiple_of: 1,
        places: 0,
        factor: "1",
        pattern: None,
        format: None,
        depth: 1,
        each: None,
        keys: None,
    };

    /// The fallbacks of `auto`.
    pub const AUTO: Self = Self {
        auto: true,
        len: Count {
            min: 0,
            max: 1 << 24,
        },
        items: Count {
            min: 0,
            max: 1 << 20,
        },
        floats: (f64::MIN, f64::MAX),
        ends: ("-1.7976931348623157e308", "1.7976931348623157e308"),
        depth: 16,
        ..Self::NONE
    };

    /// As wide as any bounds can be.
    pub(crate) const OPEN: Self = Self {
        len: Count {
            min: 0,
            max: usize::MAX,
        },
        items: Count {
            min: 0,
            max: usize::MAX,
        },
        range: Range::Open,
        depth: 1024,
        ..Self::AUTO
    };

    /// Makes the bounds so far into fallbacks. Their range is only for floats.
    pub const fn fallbacks(self) -> Self {
        let (low, high) = self.sure;
        Self {
            words: 0,
            each: None,
            range: Range::Unset,
            sure: (
                if low < -MAX_SAFE { -MAX_SAFE } else { low },
                if high > MAX_SAFE { MAX_SAFE } else { high },
            ),
            ..self
        }
    }

    /// These fallbacks, ready for a field's own bounds, which do not reach a map's keys.
    pub const fn overridden(&'static self) -> Self {
        Self {
            keys: Some(self),
            ..*self
        }
    }

    pub const fn levels(&self) -> u32 {
        self.depth
    }

    /// Other crates have one word for `len` and `items`. In a string it counts units, of which a character has up to `units`.
    pub const fn length(self, span: Span, units: u8, is_checked_too: bool, shape: &Shape) -> Self {
        match shape.present() {
            Shape::Array(_, size) => {
                let any = Count {
                    min: 0,
                    max: u32::MAX as usize,
                };
                assert!(
                    any.narrow(span).holds(*size),
                    "this `length` does not admit the array's size; remove it"
                );
                self
            }
            Shape::List(_) | Shape::Set(_) | Shape::Map(..) => self.items(span),
            Shape::Named(_) if is_checked_too => self,
            _ => {
                let mut limits = self.len(span);
                limits.len.min = limits.len.min.div_ceil(units as usize);
                limits
            }
        }
    }

    pub const fn len(self, span: Span) -> Self {
        Self {
            words: self.words | word::LEN,
            len: self.len.narrow(span),
            ..self
        }
    }

    pub const fn items(self, span: Span) -> Self {
        Self {
            words: self.words | word::ITEMS,
            items: self.items.narrow(span),
            ..self
        }
    }

    pub const fn integers(self, span: Span) -> Self {
        let sure = span.saturate(self.sure);
        Self {
            words: self.words | word::RANGE,
            range: Range::Integers(span),
            sure,
            floats: (
                if span.low.is_some() {
                    sure.0 as f64
                } else {
                    self.floats.0
                },
                if span.high.is_some() {
                    sure.1 as f64
                } else {
                    self.floats.1
                },
            ),
            ..self
        }
    }

    pub const fn float_min(self, low: f64, json: &'static str) -> Self {
        Self {
            range: Range::Floats,
            ends: (json, self.ends.1),
            ..self.between(word::RANGE, low, self.floats.1)
        }
    }

    pub const fn float_max(self, high: f64, json: &'static str) -> Self {
        Self {
            range: Range::Floats,
            ends: (self.ends.0, json),
            ..self.between(word::RANGE, self.floats.0, high)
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
    pub const fn multiple_of(self, multiple_of: u128, places: u32, factor: &'static str) -> Self {
        Self {
            words: self.words | word::MULTIPLE_OF,
            multiple_of,
            places,
            factor,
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
            len: if self.auto && self.len.max > max_len {
                Count {
                    max: max_len,
                    ..self.len
                }
            } else {
                self.len
            },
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
            None if self.auto => self,
            None => &Self::NONE,
        }
    }

    /// The least and the greatest value of an integer type under these limits.
    pub(crate) const fn of_integer(&self, whole: &Whole) -> (Int, Int) {
        let span = match self.range {
            Range::Integers(span) => span,
            Range::Open => return (whole.min, whole.max),
            Range::Unset | Range::Floats => return whole.safe,
        };
        (
            if let Some(low) = span.low {
                low
            } else {
                whole.safe.0
            },
            if let Some(high) = span.last() {
                high
            } else {
                whole.safe.1
            },
        )
    }

    /// The least and the greatest value of a float type that holds up to `max`, which a fallback may pass.
    pub(crate) const fn of_float(&self, max: f64) -> (f64, f64) {
        let least = if self.has(word::EXCLUSIVE_MIN) {
            (-max).next_up()
        } else {
            -max
        };
        let most = if self.has(word::EXCLUSIVE_MAX) {
            max.next_down()
        } else {
            max
        };
        (self.floats.0.max(least), self.floats.1.min(most))
    }

    /// The range of the numbers in a free-form value, whatever else its field holds.
    pub(crate) const fn of_free_numbers(&self) -> &'static Self {
        if self.auto { &Self::AUTO } else { &Self::NONE }
    }

    /// The least and the greatest `f32` under these limits, with each end read as an `f32` too.
    #[inline]
    pub(crate) const fn of_f32(&self) -> (f32, f32) {
        let (low, high) = self.of_float(F32_MAX.0);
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

    /// Adds the sizes that these limits publish to an id.
    pub(crate) const fn identify_sizes(&self, id: Id) -> Id {
        id.number((self.len.min as u128) << 64 | self.len.max as u128)
            .number((self.items.min as u128) << 64 | self.items.max as u128)
            .depth(self.depth)
    }

    /// Adds all that these limits publish to an id.
    pub(crate) const fn identify(&self, id: Id) -> Id {
        if self.words == 0 && !self.auto && self.each.is_none() {
            return id;
        }
        let mut id = self
            .identify_sizes(id)
            .number((self.places as u128) << 64 | (self.words as u128) << 1 | self.auto as u128)
            .number((self.floats.0.to_bits() as u128) << 64 | self.floats.1.to_bits() as u128)
            .number(self.multiple_of);
        if let Range::Integers(span) = self.range {
            id = id.end(span.low).end(span.last());
        }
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
