//! Checks that a field has the bounds that its type needs, and no others.

use super::collect::Graph;
use super::lacking::Lacking;
use super::message::{Digits, refuse};
use crate::int::{Int, MAX_SAFE};
use crate::limits::{Count, Limits, Pattern, Range, word};
use crate::shape::{Definition, Layout, Presence, Shape, Values, Whole};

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
    (word::MULTIPLE_OF, "multiple_of", "numbers"),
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

const NO_MULTIPLE: &[&str] =
    &["has no value in its range that fits `multiple_of`; widen the range"];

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
    // The `Members` trait says what is wrong with anything but a type of the user's.
    if let Presence::Merged = field.presence
        && field.limits.words == 0
    {
        return;
    }
    let fit = Fit {
        field: [variant.label, dot, field.label],
    };
    if let Shape::List(_) | Shape::Set(_) | Shape::Map(..) = field.shape.present()
        && field.limits.has(word::LEN)
        && !field.limits.has(word::ITEMS)
    {
        fit.refuse(&["is a collection, whose size is `items` and not `len`; write `items = ..=N`, and `each(len = ..=N)` if it holds strings"]);
    }
    if !field.limits.auto {
        let lacking = Lacking::of(field.shape, field.limits);
        if let Some(what) = lacking.what {
            fit.refuse(&[
                "holds ",
                what,
                " with no bound; add #[form(",
                lacking.attribute().text(),
                ")], or #[form(auto)] on `",
                definition.label,
                "`",
            ]);
        }
    }
    let used = fit.uses(field.shape, field.limits);
    fit.check_used(field.limits, field.limits.words, used);
    if let Presence::Defaulted = field.presence
        && let Some(default) = unfit_default(field.shape, field.limits)
    {
        fit.refuse(&["would be ", default, " by default, which is outside its bounds; write `default = \"function\"` with a value within them, or make it an `Option`"]);
    }
}

/// The `Default` of `shape`, if it is known not to be within `limits`.
const fn unfit_default(shape: &Shape, limits: &Limits) -> Option<&'static str> {
    let (fits, default) = match shape {
        Shape::Integer(whole) => {
            let ((low, high), zero) = (limits.of_integer(whole), Int::new(false, 0));
            (!zero.less(low) && !high.less(zero), "0")
        }
        Shape::Float(_) | Shape::Decimal(_) => {
            (limits.floats.0 <= 0.0 && 0.0 <= limits.floats.1, "0")
        }
        Shape::String => (
            limits.len.min == 0
                && !matches!(
                    limits.pattern,
                    Some(Pattern {
                        needs_text: true,
                        ..
                    })
                ),
            "empty",
        ),
        Shape::List(_) | Shape::Set(_) | Shape::Map(..) => (limits.items.min == 0, "empty"),
        Shape::Array(_, 1..) | Shape::Tuple(_) => {
            let mut index = 0;
            while let Some((part, limits)) = shape.child(limits, index) {
                if unfit_default(part, limits).is_some() {
                    return Some("all zero or empty");
                }
                index += 1;
            }
            return None;
        }
        _ => return None,
    };
    if fits { None } else { Some(default) }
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

/// The field that is being checked.
#[derive(Clone, Copy)]
struct Fit {
    field: [&'static str; 3],
}

impl Fit {
    /// Gives the words of `limits` that `shape` makes use of.
    #[track_caller]
    const fn uses(self, shape: &Shape, limits: &Limits) -> u16 {
        match shape {
            Shape::Integer(whole) => self.integer(whole, limits),
            Shape::Float(max) => self.float(*max, limits),
            Shape::Decimal(_) => self.float(f64::MAX, limits),
            Shape::String | Shape::Url => self.string(limits),
            Shape::Free => {
                self.count(limits, word::LEN) | self.count(limits, word::ITEMS) | word::DEPTH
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
            Shape::Array(element, _) => self.elements(element, limits),
            Shape::List(element) | Shape::Set(element) => {
                let unique = matches!(shape, Shape::Set(_)) || limits.has(word::UNIQUE);
                if unique && !is_distinct(element, false) {
                    self.refuse(&[
                        "has unique elements, which must be strings, chars, integers, booleans, unit-only enums or newtypes of these, ",
                        "since only those are simple to compare in JSON; use a plain list",
                    ]);
                }
                self.count(limits, word::ITEMS) | word::UNIQUE | self.elements(element, limits)
            }
            Shape::Map(key, value) => {
                if !is_distinct(key, true) {
                    self.refuse(&["has a map whose keys are not strings, chars, unit-only enums or newtypes of these; use one of those, or a list of pairs"]);
                }
                let keys = limits.of_keys();
                self.check_used(keys, keys.words, self.uses(key, keys));
                self.count(limits, word::ITEMS) | word::KEYS | self.elements(value, limits)
            }
            Shape::Broken => u16::MAX,
            _ => 0,
        }
    }

    #[track_caller]
    const fn elements(self, element: &Shape, limits: &Limits) -> u16 {
        let each = limits.of_elements();
        let used = self.uses(element, each);
        if limits.has_each() {
            self.check_used(each, each.words & !(limits.words & word::INHERITED), used);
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
    const fn count(self, limits: &Limits, word: u16) -> u16 {
        let (name, Count { min, max }) = match word {
            word::LEN => ("len", limits.len),
            _ => ("items", limits.items),
        };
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
        let used = self.count(limits, word::LEN);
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
        if let Range::Floats = limits.range {
            self.refuse(&["holds an integer, but its `range` has floats; write integers"]);
        }
        if limits.places > 0 {
            self.refuse(&["holds an integer, but its `multiple_of` has a fraction; write an integer, or use a float"]);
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
            self.refuse(NO_MULTIPLE);
        }
        word::RANGE | word::MULTIPLE_OF
    }

    #[track_caller]
    const fn float(self, max: f64, limits: &Limits) -> u16 {
        if let Range::Integers(span) = limits.range
            && !(span.inclusive
                && is_float_end(span.low, limits)
                && is_float_end(span.high, limits))
        {
            self.refuse(&["holds a float, whose `range` needs two literal, inclusive ends, such as `0.0..=1.0`"]);
        }
        if !limits.auto && (limits.floats.0 < -max || limits.floats.1 > max) {
            self.refuse(&["has a `range` that an `f32` cannot hold; narrow it, or use `f64`"]);
        }
        if limits.has(word::EXCLUSIVE_MIN | word::EXCLUSIVE_MAX) && !limits.has(word::RANGE) {
            self.refuse(&["has an exclusive end, but no `range`; add one"]);
        }
        let (low, high) = limits.of_float(max);
        if low > high {
            self.refuse(&["has an empty `range`; write it as `low..=high`"]);
        }
        if max < f64::MAX && limits.of_f32().0 > limits.of_f32().1 {
            self.refuse(&["has a `range` with no `f32` in it; widen it, or use `f64`"]);
        }
        if limits.has(word::MULTIPLE_OF) {
            if limits.multiple_of > u64::MAX as u128 {
                self.refuse(&[
                    "holds a float, whose `multiple_of` has at most 19 digits; write a shorter one",
                ]);
            }
            // Dividing rounds, so this only refuses what is surely empty.
            let factor = limits.multiple_of as f64 / 10_u128.pow(limits.places) as f64;
            if (high / factor + 1e-6).floor() < (low / factor - 1e-6).ceil()
                && high.abs() < 1e9 * factor
            {
                self.refuse(NO_MULTIPLE);
            }
        }
        word::RANGE | word::EXCLUSIVE_MIN | word::EXCLUSIVE_MAX | word::MULTIPLE_OF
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

/// Whether a float holds an integer end exactly, or `auto` fills it in.
const fn is_float_end(end: Option<Int>, limits: &Limits) -> bool {
    match end {
        Some(end) => end.magnitude <= MAX_SAFE as u128,
        None => limits.auto,
    }
}

/// Whether the reader can tell two values apart by their JSON, and if `as_key`, they are strings.
const fn is_distinct(mut shape: &Shape, as_key: bool) -> bool {
    // A newtype can wrap itself.
    let mut wrappers = 0;
    while wrappers < 64 {
        let definition = match shape {
            Shape::String | Shape::Char | Shape::Format(_) | Shape::Url | Shape::Broken => {
                return true;
            }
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
            (_, Some(field)) => shape = field.shape,
            _ => return false,
        }
        wrappers += 1;
    }
    false
}
