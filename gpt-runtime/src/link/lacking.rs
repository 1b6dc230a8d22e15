//! Finds all the bounds that a field lacks, and writes the attribute that gives them.

use super::message::Message;
use crate::limits::{Limits, word};
use crate::shape::Shape;

/// The deepest nesting of `each` that is suggested.
const LEVELS: usize = 8;

const WORDS: [(u16, &str); 5] = [
    (word::ITEMS, "items = ..=N"),
    (word::KEYS, "keys(len = ..=N)"),
    (word::LEN, "len = ..=N"),
    (word::RANGE, "range = LOW..=HIGH"),
    (word::DEPTH, "depth = N"),
];

pub(super) struct Lacking {
    /// The words that are missing on the field, in its `each`, in that one's `each`, and so on.
    words: [u16; LEVELS],
    /// The first thing with no bound.
    pub what: Option<&'static str>,
}

impl Lacking {
    pub const fn of(shape: &Shape, limits: &Limits) -> Self {
        let mut lacking = Self {
            words: [0; _],
            what: None,
        };
        lacking.search(shape, limits, 0);
        lacking
    }

    const fn search(&mut self, shape: &Shape, limits: &Limits, level: usize) {
        let (words, what) = match shape {
            Shape::String | Shape::Url => (word::LEN, "a string"),
            Shape::Float(_) => (word::RANGE, "a float"),
            Shape::Free => (word::LEN | word::ITEMS | word::DEPTH, "a free-form value"),
            Shape::List(_) | Shape::Set(_) => (word::ITEMS, "a list"),
            Shape::Map(..) => (word::ITEMS, "a map"),
            _ => (0, ""),
        };
        self.note(level, words & !limits.words, what);
        if let Shape::Map(Shape::String | Shape::Url, _) = shape
            && !limits.of_keys().has(word::LEN)
        {
            self.note(level, word::KEYS, "a map's keys");
        }
        let mut index = 0;
        while let Some((child, within)) = shape.child(limits, index) {
            match shape {
                Shape::List(_) | Shape::Set(_) | Shape::Map(..) => {
                    return self.search(child, within, level + 1);
                }
                Shape::Array(..) if limits.has_each() && !limits.has(word::ITEMS) => {
                    self.search(child, within, level + 1)
                }
                _ => self.search(child, within, level),
            }
            index += 1;
        }
    }

    const fn note(&mut self, level: usize, words: u16, what: &'static str) {
        if words != 0 {
            self.words[if level < LEVELS { level } else { LEVELS - 1 }] |= words;
            if self.what.is_none() {
                self.what = Some(what);
            }
        }
    }

    /// What goes between the parentheses of `#[form(...)]`.
    pub const fn attribute(mut self) -> Message<1024> {
        // Words that reach through collections need no `each` of their own.
        let mut last = LEVELS - 1;
        while last > 0 && self.words[last] & !word::INHERITED == 0 {
            self.words[last - 1] |= self.words[last];
            last -= 1;
        }
        let (mut text, mut level) = (Message::new(), 0);
        while level <= last {
            let (mut words, mut comma): (&[_], _) = (&WORDS, "");
            while let [(word, example), rest @ ..] = words {
                if self.words[level] & *word != 0 {
                    text.push(comma);
                    text.push(example);
                    comma = ", ";
                }
                words = rest;
            }
            if level < last {
                text.push(comma);
                text.push("each(");
            }
            level += 1;
        }
        text.push("))))))))".split_at(last).0);
        text
    }
}
