//! What changed in a stream, read off the machine's tape.

use std::fmt::{self, Debug, Display, Formatter};

use gpt_form::machine::{PathStep, Piece, escape};

use super::tape::Tape;

/// One change to the value so far. It borrows from the stream.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// Text was added to a string. A string's texts, joined, are the string.
    Text {
        /// Where the string stands.
        place: Place<'a>,
        /// Whole characters, with no escapes left in them.
        text: &'a str,
    },
    /// A value is complete, and fits the form.
    Value {
        /// Where it stands.
        place: Place<'a>,
        /// The value as it was written.
        json: Written<'a>,
    },
}

/// A value as the model wrote it. It prints as that JSON.
#[derive(Clone, Copy)]
pub struct Written<'a>(&'a [u8]);

impl<'a> Written<'a> {
    /// The JSON.
    #[must_use]
    pub fn as_str(self) -> &'a str {
        accepted(self.0)
    }
}

/// Where a value stands, as the model wrote it. It prints as a JSON Pointer.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    body: &'a [u8],
    tape: &'a Tape,
    mark: u32,
}

impl<'a> Place<'a> {
    #[inline]
    pub(super) fn new(body: &'a [u8], tape: &'a Tape, mark: u32) -> Self {
        Self { body, tape, mark }
    }

    /// Whether it is `path`: a JSON Pointer in which `*` is any index or name.
    #[must_use]
    pub fn is(&self, path: &str) -> bool {
        let mut rest = path;
        self.steps().all(|step| {
            rest.rsplit_once('/').is_some_and(|(before, last)| {
                rest = before;
                last == "*" || step.escaped().eq(last.chars())
            })
        }) && rest.is_empty()
    }

    /// Its index in the innermost list around it.
    #[must_use]
    pub fn index(&self) -> Option<usize> {
        self.steps().find_map(|step| match step {
            PathStep::Index(index) => Some(index),
            PathStep::Name(_) => None,
        })
    }

    fn steps(&self) -> impl Iterator<Item = PathStep<'a>> + use<'a> {
        self.tape.steps(self.body, self.mark)
    }
}

impl Display for Place<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // The steps come last first. Going over them again for each needs no memory.
        let mut levels = (0..self.steps().count()).rev();
        levels.try_for_each(|level| self.steps().nth(level).map_or(Ok(()), |step| step.fmt(f)))
    }
}

impl Debug for Place<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Debug::fmt(&self.to_string(), f)
    }
}

impl Display for Written<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl Debug for Written<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Debug::fmt(self.as_str(), f)
    }
}

/// How far events have been told.
pub(super) struct Cursor {
    /// The innermost value that has begun and not ended.
    open: u32,
    /// The first value that has not begun.
    next: u32,
    /// Where the open string's untold text begins, or 0 if no string is open.
    text: usize,
    /// How much of the tape's `escaped` has been told.
    escaped: usize,
}

impl Default for Cursor {
    fn default() -> Self {
        Self {
            open: Tape::NONE,
            next: 0,
            text: 0,
            escaped: 0,
        }
    }
}

pub(super) struct Events<'a> {
    pub body: &'a [u8],
    pub tape: &'a Tape,
    pub cursor: &'a mut Cursor,
}

impl<'a> Iterator for Events<'a> {
    type Item = Event<'a>;

    #[inline]
    fn next(&mut self) -> Option<Event<'a>> {
        let (body, tape) = (self.body, self.tape);
        let cursor = &mut *self.cursor;
        while let Some(mark) = tape
            .marks
            .get(cursor.next as usize)
            .filter(|it| it.parent == cursor.open)
        {
            let start = mark.start as usize;
            cursor.text = if body[start] == b'"' { start + 1 } else { 0 };
            (cursor.open, cursor.next) = (cursor.next, cursor.next + 1);
        }
        let mark = tape.marks.get(cursor.open as usize)?;
        let (place, end) = (Place::new(body, tape, cursor.open), mark.end as usize);
        let shown = if end == 0 { tape.shown } else { end - 1 };
        if cursor.text != 0 && cursor.text < shown {
            let text = cursor.text(&body[cursor.text..shown], tape);
            return Some(Event::Text { place, text });
        }
        if end == 0 {
            return None;
        }
        (cursor.open, cursor.text) = (mark.parent, 0);
        let json = Written(&body[mark.start as usize..end]);
        Some(Event::Value { place, json })
    }
}

impl Cursor {
    /// Moves past one escape, or all up to the next, of the string's text that is `untold`.
    #[inline]
    fn text<'a>(&mut self, untold: &'a [u8], tape: &'a Tape) -> &'a str {
        let (text, len) = match untold[0] {
            b'\\' => match escape(untold) {
                Piece::Char(c, len @ 3..) => {
                    self.escaped += c.len_utf8();
                    (
                        &tape.escaped[self.escaped - c.len_utf8()..self.escaped],
                        len,
                    )
                }
                Piece::Char('\n', _) => ("\n", 2),
                Piece::Char('\r', _) => ("\r", 2),
                Piece::Char('\t', _) => ("\t", 2),
                Piece::Char('\u{8}', _) => ("\u{8}", 2),
                Piece::Char('\u{c}', _) => ("\u{c}", 2),
                _ => (accepted(&untold[1..2]), 2),
            },
            _ => {
                let len = untold
                    .iter()
                    .position(|&byte| byte == b'\\')
                    .unwrap_or(untold.len());
                (accepted(&untold[..len]), len)
            }
        };
        self.text += len;
        text
    }
}

/// Bytes that the machine has passed, as the text that they are.
#[inline]
pub(super) fn accepted(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).expect("the machine passes only UTF-8")
}
