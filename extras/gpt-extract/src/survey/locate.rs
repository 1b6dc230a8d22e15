//! Finds the values in a reply that may also have prose, fences and thought.

use std::ops::Range;

use super::parse;
use crate::ChangeKind;
use crate::json::{Broken, Parsed};

/// The tags that models put around their thought.
pub(crate) const THOUGHTS: [(&str, &str); 2] =
    [("<think>", "</think>"), ("<thinking>", "</thinking>")];

/// What a reply holds, in order.
pub(super) enum Found {
    /// A value, or what was meant as one, and where it begins.
    Value(usize, Parsed),
    Thought(Range<usize>),
    /// Thought that never ends.
    EndlessThought,
}

/// Yields what `text` holds. A scalar counts only where it ends a line that it has to itself, but for a label.
pub(super) struct Finder<'a> {
    text: &'a str,
    at: usize,
    /// Whether only blanks stand between here and the start of the line, a colon or a fence.
    fresh: bool,
    /// How many bytes false starts may still have read again.
    fuel: usize,
}

impl<'a> Finder<'a> {
    pub fn new(text: &'a str) -> Self {
        let fuel = 4 * text.len() + 1024;
        Self {
            text,
            at: 0,
            fresh: true,
            fuel,
        }
    }

    /// Reads what begins here as a value. If it proves to be prose, it is read again as that.
    fn attempt(&mut self, is_scalar: bool) -> Option<Found> {
        let start = self.at;
        let parsed = parse(self.text, start, 0);
        let counts = match parsed.broken {
            None if is_scalar => {
                let rest = self.text[parsed.end..].trim_start_matches([' ', '\t']);
                rest.is_empty() || rest.starts_with(['\n', '\r', '`'])
            }
            None | Some((_, Broken::Depth(_))) => true,
            Some(_) => parsed.deliberate,
        };
        self.fresh = false;
        if counts {
            // What stands within a broken value is no value of its own.
            self.at = match parsed.broken {
                Some((_, Broken::CutOff)) => self.text.len(),
                Some((at, _)) => skip_brackets(self.text, at, parsed.open),
                None => parsed.end,
            };
            return Some(Found::Value(start, parsed));
        }
        match self.fuel.checked_sub(parsed.end - start) {
            Some(fuel) => (self.fuel, self.at) = (fuel, start + 1),
            None => self.at = parsed.end.max(start + 1),
        }
        None
    }

    fn thought(&mut self) -> Option<Found> {
        let (start, rest) = (self.at, &self.text[self.at..]);
        let (open, close) = THOUGHTS
            .into_iter()
            .find(|it| rest.starts_with(it.0) || rest.starts_with(it.1))?;
        let Some(end) = rest.find(close) else {
            self.at = self.text.len();
            return Some(Found::EndlessThought);
        };
        (self.at, self.fresh) = (start + end + close.len(), true);
        // Some chat templates write the opening tag into the prompt.
        let start = if rest.starts_with(open) { start } else { 0 };
        Some(Found::Thought(start..self.at))
    }
}

impl Iterator for Finder<'_> {
    type Item = Found;

    fn next(&mut self) -> Option<Found> {
        loop {
            let rest = &self.text[self.at..];
            let found = match rest.chars().next()? {
                '{' | '[' => self.attempt(false),
                '"' | '\'' | '-' | '0'..='9' | 't' | 'f' | 'n' | 'T' | 'F' | 'N' if self.fresh => {
                    self.attempt(true)
                }
                '<' if let Some(found) = self.thought() => Some(found),
                '`' => {
                    self.at += fence(rest).unwrap_or(1);
                    self.fresh = true;
                    None
                }
                c => {
                    self.fresh = match c {
                        '\n' | '\u{feff}' => true,
                        ':' => rest[1..].starts_with(' '),
                        _ => self.fresh && c.is_whitespace(),
                    };
                    self.at += c.len_utf8();
                    None
                }
            };
            if found.is_some() {
                return found;
            }
        }
    }
}

/// The length of the code fence that `text` begins with, and of its language.
fn fence(text: &str) -> Option<usize> {
    let rest = text.strip_prefix("```")?.trim_start_matches('`');
    let language = rest.starts_with(char::is_alphabetic);
    let rest = rest.trim_start_matches(|c: char| language && c.is_alphanumeric());
    Some(text.len() - rest.len())
}

/// Where `open` brackets have all been closed, going on from `at` and passing over strings.
fn skip_brackets(text: &str, at: usize, mut open: usize) -> usize {
    let (mut in_string, mut escaped) = (false, false);
    for (index, byte) in text.bytes().enumerate().skip(at) {
        match byte {
            _ if std::mem::take(&mut escaped) => {}
            b'\\' => escaped = in_string,
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => open += 1,
            b'}' | b']' if !in_string && open <= 1 => return index + 1,
            b'}' | b']' if !in_string => open -= 1,
            _ => {}
        }
    }
    text.len()
}

/// What stands around the value at `value`: the first place of each kind.
pub(super) fn surroundings(
    text: &str,
    value: Range<usize>,
    thoughts: &[Range<usize>],
) -> Vec<(usize, ChangeKind)> {
    let mut found: Vec<(usize, ChangeKind)> = Vec::new();
    let (mut at, mut thoughts) = (0, thoughts.iter().peekable());
    while let Some(c) = text[at..].chars().next() {
        let (end, kind) = match thoughts.next_if(|thought| thought.start <= at) {
            Some(thought) => (thought.end, Some(ChangeKind::Thought)),
            None if at == value.start => (value.end, None),
            None if at == 0 && c == '\u{feff}' => (c.len_utf8(), Some(ChangeKind::ByteOrderMark)),
            None if let Some(len) = fence(&text[at..]) => (at + len, Some(ChangeKind::Fence)),
            None if matches!(c, ' ' | '\t' | '\n' | '\r') => (at + 1, None),
            None => (at + c.len_utf8(), Some(ChangeKind::Prose)),
        };
        found.extend(
            kind.filter(|kind| found.iter().all(|it| it.1 != *kind))
                .map(|kind| (at, kind)),
        );
        at = end;
    }
    found
}
