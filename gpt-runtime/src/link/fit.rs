//! Checks that a field has the bounds that its type needs, and no others.

use super::collect::Graph;
use super::message::{Digits, refuse};
use crate::int::{Int, MAX_SAFE};
use crate::limits::{Count, Limits, Range, word};
use crate::shape::{Definition, Layout, Shape, Values, Whole};

/// Each word, and what it is for.
const WORDS: [(u16, &str, &str); 11] = [
    (
        word::LEN,
        "len",
        "strings; lists take `items`, and a type of your own has its bounds in its definition",
    ),
    (
        word::RANGE,
        "range",
        "numbers; a type of your own has its bounds in its definition",
    ),
    (word::FORMAT, "format", "strings"),
    (
        word::PATTERN,
        "pattern",
        "strings; a type of your own has its bounds in its definition",
    ),
    (word::MULTIPLE_OF, "multiple_of", "integers"),
    (word::EXCLUSIVE_MIN, "exclusive_min", "floats"),
    (word::EXCLUSIVE_MAX, "exclusive_max", "floats"),
    (
        word::DEPTH,
        "depth",
        "a `serde_json::Value`; a recursive type takes it on its definition",
    ),
    (
        word::ITEMS,
        "items",
        "lists, sets and maps; strings take `len`, and arrays have their size in their type",
    ),
    (word::UNIQUE, "unique", "lists"),
    (word::KEYS, "keys", "maps"),
];

/// Beside the words: that there are elements for `each(...)` to speak of.
const ELEMENTS: u16 = 1 << 15;

/// Checks one field of a type that has no type parameters.
#[track_caller]
pub const fn check_field(definition: &Definition, variant: usize, field: usize) {
    let variant = &definition.variants[variant];
    let field = &variant.fields[field];
    let dot = if let Layout::Converted = definition.layout {
        ""
    } else {
        "."
    };
    let fit = Fit {
        field: [variant.label, dot, field.label],
        within: ["", ""],
    };
    let used = fit.uses(field.shape, field.limits);
    fit.check_used(field.limits, field.limits.words, used);
}

impl Graph {
    #[track_caller]
    pub const fn check_generic_fields(&self) {
        let mut node = 0;
        while node < self.nodes.len {
            let definition = self.nodes.at(node).definition;
            let (mut variant, mut field) = (0, 0);
            while definition.generic && variant < definition.variants.len() {
                if field < definition.variants[variant].fields.len() {
                    check_field(definition, variant, field);
                    field += 1;
                } else {
                    (variant, field) = (variant + 1, 0);
                }
            }
            node += 1;
        }
    }
}

/// A place within a field's type.
#[derive(Clone, Copy)]
struct Fit {
    field: [&'static str; 3],
    /// What goes around a bound that is meant for this place.
    within: [&'static str; 2],
}

impl Fit {
    /// Gives the words of `limits` that `shape` makes use of.
    #[track_caller]
    const fn uses(self, shape: &Shape, limits: &Limits) -> u16 {
        match shape {
            Shape::Integer(whole) => self.integer(whole, limits),
            Shape::Float(max) => self.float(*max, limits),
            Shape::String => self.string(limits),

            Shape::Free => {
                let what = "a free-form value";
                self.need(limits, word::DEPTH, what, "depth = N");
                self.count(limits, word::LEN, what)
                    | self.count(limits, word::ITEMS, what)
                    | word::DEPTH
            }
            Shape::Option(inner) => self.uses(inner, limits),
            Shape::Tuple(parts) => {
                let (mut parts, mut used) = (*parts, 0);
                while let [part, rest @ ..] = parts {
                    used |= self.uses(part, limits);
                    parts = rest;
                }
                used
            }
            Shape::Array(element, _) if limits.has(word::ITEMS) => self.uses(element, limits),
            Shape::Array(element, _) => self.elements(element, limits, self.within),
            Shape::List(element) | Shape::Set(element) => {
                let unique = matches!(shape, Shape::Set(_)) || limits.has(word::UNIQUE);
                if unique && !is_distinct(element, false) {
                    self.refuse(&[
                        "has unique elements, which must be strings, chars, integers, booleans, unit-only enums or newtypes of these, ",
                        "since only those are equal in Rust just when they are in JSON; use a plain list",
                    ]);
                }
                self.count(limits, word::ITEMS, "a list")
                    | word::UNIQUE
                    | self.elements(element, limits, ["each(", ")"])
            }
            Shape::Map(key, value) => {
                if !is_distinct(key, true) {
                    self.refuse(&["has a map whose keys are not strings, chars, unit-only enums or newtypes of these; use one of those, or a list of pairs"]);
                }
                let used = self.count(limits, word::ITEMS, "a map") | word::KEYS;
                let (keys, fit) = (
                    limits.of_keys(),
                    Self {
                        within: ["keys(", ")"],
                        ..self
                    },
                );
                fit.check_used(keys, keys.words, fit.uses(key, keys));
                used | self.elements(value, limits, ["each(", ")"])
            }
            Shape::Broken => u16::MAX,
            _ => 0,
        }
    }

    #[track_caller]
    const fn elements(self, element: &Shape, limits: &Limits, within: [&'static str; 2]) -> u16 {
        let (each, fit) = (limits.of_elements(), Self { within, ..self });
        let used = fit.uses(element, each);
        if limits.has_each() {
            fit.check_used(each, each.words & !(limits.words & word::INHERITED), used);
        }
        used & word::INHERITED | ELEMENTS
    }

    #[track_caller]
    const fn check_used(self, limits: &Limits, written: u16, used: u16) {
        let mut words: &[_] = if written & !used == 0 { &[] } else { &WORDS };
        while let [(word, name, purpose), rest @ ..] = words {
            if written & !used & *word != 0 {
                self.refuse(&[
                    "has nothing that `",
                    name,
                    "` could bound; it is for ",
                    purpose,
                ]);
            }
            words = rest;
        }
        // The compiler adds an empty `each` to `items`, which a free-form value takes too.
        let each = limits.of_elements().words & !(limits.words & word::INHERITED);
        if limits.has_each() && each != 0 && used & ELEMENTS == 0 {
            self.refuse(&[
                "has no elements that `each(...)` could bound; write the bounds without it",
            ]);
        }
    }

    #[track_caller]
    const fn need(self, limits: &Limits, word: u16, what: &str, example: &str) {
        if !limits.has(word) {
            // A word that reaches through collections needs no `each`.
            let [open, close] = match self.within[0].as_bytes() {
                [b'e', ..] if word & word::INHERITED != 0 => ["", ""],
                _ => self.within,
            };
            self.refuse(&[
                "holds ",
                what,
                " with no bound; add #[form(",
                open,
                example,
                close,
                ")]",
            ]);
        }
    }

    #[track_caller]
    const fn count(self, limits: &Limits, word: u16, what: &str) -> u16 {
        let (name, example, Count { min, max }) = match word {
            word::LEN => ("len", "len = ..=N", limits.len),
            _ => ("items", "items = ..=N", limits.items),
        };
        self.need(limits, word, what, example);
        if min > max {
            self.refuse(&[
                "has a `",
                name,
                "` that is empty, negative or above 4294967295; write it as `low..=high`",
            ]);
        }
        word
    }

    #[track_caller]
    const fn string(self, limits: &Limits) -> u16 {
        let used = self.count(limits, word::LEN, "a string");
        if let Some((format, max_len)) = limits.format
            && limits.len.max > max_len
        {
            let max_len = Digits::of(max_len);
            self.refuse(&[
                "has a `len` longer than any ",
                format,
                "; write at most `..=",
                max_len.text(),
                "`",
            ]);
        }
        used | word::PATTERN | word::FORMAT
    }

    #[track_caller]
    const fn integer(self, whole: &Whole, limits: &Limits) -> u16 {
        let (low, high) = limits.of_integer(whole);
        if let Range::Floats(..) = limits.range {
            self.refuse(&["holds an integer, but its `range` has floats; write integers"]);
        }
        if low.less(whole.min) || whole.max.less(high) {
            let (min, max) = (Digits::new(whole.min), Digits::new(whole.max));
            self.refuse(&[
                "has a `range` that its type cannot hold; keep it within ",
                min.text(),
                "..=",
                max.text(),
                ", or use a wider type",
            ]);
        }
        let only_zero = low.magnitude == 0 && high.magnitude == 0;
        if high.less(low) || (only_zero && !whole.has_zero) {
            self.refuse(&["has an empty `range`; write it as `low..=high`"]);
        }
        let (near, far) = if high.negative {
            (high, low)
        } else {
            (low, high)
        };
        let factor = limits.multiple_of;
        let has_multiple = if near.magnitude > 0 && near.negative == far.negative {
            far.magnitude / factor * factor >= near.magnitude
        } else {
            whole.has_zero || low.magnitude >= factor || high.magnitude >= factor
        };
        if !has_multiple {
            self.refuse(&["has no value in its range that fits `multiple_of`; widen the range"]);
        }
        word::RANGE | word::MULTIPLE_OF
    }

    #[track_caller]
    const fn float(self, max: f64, limits: &Limits) -> u16 {
        self.need(limits, word::RANGE, "a float", "range = LOW..=HIGH");
        if let Range::Integers(span) = limits.range {
            let safe = Int::of(MAX_SAFE).magnitude;
            if !span.inclusive
                || span.high.magnitude > safe
                || !matches!(span.low, Some(low) if low.magnitude <= safe)
            {
                self.refuse(&["holds a float, whose `range` needs two literal, inclusive ends, such as `0.0..=1.0`"]);
            }
        }
        let (low, high) = limits.floats;
        if low < -max || high > max {
            self.refuse(&["has a `range` that an `f32` cannot hold; narrow it, or use `f64`"]);
        }
        if low > high {
            self.refuse(&["has an empty `range`; write it as `low..=high`"]);
        }
        if max < f64::MAX && limits.of_f32().0 > limits.of_f32().1 {
            self.refuse(&["has a `range` with no `f32` in it; widen it, or use `f64`"]);
        }
        word::RANGE | word::EXCLUSIVE_MIN | word::EXCLUSIVE_MAX
    }

    #[track_caller]
    const fn refuse(self, problem: &[&str]) -> ! {
        let mut parts = [
            "`",
            self.field[0],
            self.field[1],
            self.field[2],
            "` ",
            "",
            "",
            "",
            "",
            "",
            "",
            "",
            "",
        ];
        parts
            .split_at_mut(5)
            .1
            .split_at_mut(problem.len())
            .0
            .copy_from_slice(problem);
        refuse(&parts)
    }
}

/// Whether two values are equal in Rust just when they are in JSON, and if `as_key`, are strings.
const fn is_distinct(mut shape: &Shape, as_key: bool) -> bool {
    // A newtype can wrap itself.
    let mut wrappers = 0;
    while wrappers < 64 {
        let definition = match shape {
            Shape::String | Shape::Char | Shape::Broken => return true,
            Shape::Integer(_) | Shape::Bool => return !as_key,
            Shape::Named(link) => link.definition(),
            _ => None,
        };
        let Some(definition) = definition else {
            return false;
        };
        match (&definition.layout, definition.wrapped()) {
            (Layout::Choice(Values::Strings), _) => return true,
            (Layout::Choice(Values::Integers | Values::Mixed), _) => return !as_key,
            (Layout::Struct, Some(field)) => shape = field.shape,
            _ => return false,
        }
        wrappers += 1;
    }
    false
}
