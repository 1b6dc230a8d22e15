//! Writes one value in every way that JSON allows.

use std::fmt::{self, Write};

use fastrand::Rng;

use crate::{Json, decimal::Decimal};

/// A way to write a value. None changes its meaning, so none may change a verdict.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// No whitespace, and only the escapes that are needed.
    Compact,
    /// One item a line, indented in one of several ways. A list may stand on one line.
    Pretty,
    /// A space after each comma and colon, and all but ASCII escaped, as Python writes.
    Spaced,
    /// Random whitespace around every token.
    Ragged,
    /// Random escapes in names, tags and other strings.
    Escaped,
    /// Members in random order.
    Shuffled,
    /// Each object's first member, which is its tag if it has one, moved to the end.
    TagLast,
    /// Numbers with their points, zeros and exponents moved about.
    Respelled,
    /// Ragged, escaped, shuffled and respelled at once.
    Wild,
}

impl Layout {
    /// Every layout.
    pub const ALL: [Self; 9] = [
        Self::Compact,
        Self::Pretty,
        Self::Spaced,
        Self::Ragged,
        Self::Escaped,
        Self::Shuffled,
        Self::TagLast,
        Self::Respelled,
        Self::Wild,
    ];

    /// Writes `value`.
    pub fn write(self, value: &Json, rng: &mut Rng) -> String {
        let mut writer = Writer {
            layout: self,
            indent: if self == Self::Pretty {
                INDENTS[rng.usize(..INDENTS.len())]
            } else {
                ["", ""]
            },
            rng,
            out: String::new(),
        };
        writer.value(value, 0);
        writer.out
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Layout::Compact.write(self, &mut Rng::with_seed(0)))
    }
}

/// A line break, and one level of indentation.
const INDENTS: [[&str; 2]; 6] = [
    ["\n", "  "],
    ["\n", "    "],
    ["\r\n", "  "],
    ["\n", "\t"],
    ["\n", ""],
    ["\n", "           "],
];

struct Writer<'a> {
    layout: Layout,
    indent: [&'static str; 2],
    rng: &'a mut Rng,
    out: String,
}

impl Writer<'_> {
    fn is(&self, layout: Layout) -> bool {
        self.layout == layout || self.layout == Layout::Wild
    }

    fn value(&mut self, value: &Json, level: usize) {
        self.rag();
        match value {
            Json::Null => self.out += "null",
            Json::Bool(flag) => self.out += if *flag { "true" } else { "false" },
            Json::Number(spelling) if self.is(Layout::Respelled) => {
                self.out += &Decimal::new(spelling).respell(self.rng);
            }
            Json::Number(spelling) => self.out += spelling,
            Json::String(text) => self.string(text),
            Json::Array(elements) => {
                let items = elements.iter().map(|element| (None, element)).collect();
                self.list(['[', ']'], items, level);
            }
            Json::Object(members) => {
                let mut items: Vec<_> = members
                    .iter()
                    .map(|(name, value)| (Some(&**name), value))
                    .collect();
                if self.is(Layout::Shuffled) {
                    self.rng.shuffle(&mut items);
                } else if self.layout == Layout::TagLast && !items.is_empty() {
                    items.rotate_left(1);
                }
                self.list(['{', '}'], items, level);
            }
        }
        self.rag();
    }

    fn list(&mut self, [open, close]: [char; 2], items: Vec<(Option<&str>, &Json)>, level: usize) {
        let inline = self.layout == Layout::Pretty && open == '[' && self.rng.u8(..4) == 0;
        self.out.push(open);
        for (index, &(name, value)) in items.iter().enumerate() {
            if index > 0 {
                self.out += if inline || self.layout == Layout::Spaced {
                    ", "
                } else {
                    ","
                };
            }
            if !inline {
                self.line(level + 1);
            }
            if let Some(name) = name {
                self.rag();
                self.string(name);
                self.rag();
                let spaced = matches!(self.layout, Layout::Pretty | Layout::Spaced);
                self.out += if spaced { ": " } else { ":" };
            }
            self.value(value, level + 1);
        }
        if items.is_empty() {
            self.rag();
        } else if !inline {
            self.line(level);
        }
        self.out.push(close);
    }

    fn line(&mut self, level: usize) {
        let [line, unit] = self.indent;
        self.out += line;
        self.out += &unit.repeat(level);
    }

    fn rag(&mut self) {
        if self.is(Layout::Ragged) && self.rng.bool() {
            let longest = if self.rng.u8(..16) == 0 { 40 } else { 2 };
            for _ in 0..self.rng.usize(1..=longest) {
                self.out
                    .extend(self.rng.choice([' ', ' ', '\t', '\n', '\r']));
            }
        }
    }

    fn string(&mut self, text: &str) {
        let eighths = if self.is(Layout::Escaped) {
            self.rng.choice([0, 1, 4, 8]).unwrap()
        } else {
            0
        };
        self.out.push('"');
        for c in text.chars() {
            let needed = matches!(c, '\0'..' ' | '"' | '\\')
                || self.layout == Layout::Spaced && !c.is_ascii();
            if needed || eighths > 0 && self.rng.u8(..8) < eighths {
                self.escape(c, eighths > 0);
            } else {
                self.out.push(c);
            }
        }
        self.out.push('"');
    }

    fn escape(&mut self, c: char, freely: bool) {
        let short = "\"\\/\u{8}\u{c}\n\r\t"
            .find(c)
            .map(|at| b"\"\\/bfnrt"[at] as char);
        if let Some(letter) = short.filter(|_| !freely || self.rng.bool()) {
            return self.out.extend(['\\', letter]);
        }
        for unit in c.encode_utf16(&mut [0; 2]) {
            if freely && self.rng.bool() {
                write!(self.out, "\\u{unit:04X}").unwrap();
            } else {
                write!(self.out, "\\u{unit:04x}").unwrap();
            }
        }
    }
}
