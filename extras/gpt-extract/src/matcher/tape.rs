//! Where each value begins and ends. Places, events and the partial value are all read off this.

use std::fmt::{self, Write};

use super::lex::{Piece, escape};
use crate::model::Id;

/// The values so far, in the order in which they begin.
pub(crate) struct Tape {
    pub marks: Vec<Mark>,
    /// The body up to here belongs to the partial value.
    pub shown: usize,
    /// Whether `shown` is within a string.
    pub in_string: bool,
    /// The characters of all `\u` escapes in values, so that events have something to borrow.
    pub escaped: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// The position of the array or object that holds it.
    pub parent: u32,
    /// Its index in an array, or the offset of its name in an object.
    pub step: u32,
    pub start: u32,
    /// The offset after it, or 0 until it ends.
    pub end: u32,
    /// A node that admits it, once it has ended.
    pub node: u32,
}

impl Tape {
    /// The parent of the whole value.
    pub const NONE: u32 = u32::MAX;

    pub fn new() -> Self {
        Self {
            marks: Vec::with_capacity(32),
            shown: 0,
            in_string: false,
            escaped: String::new(),
        }
    }

    #[inline(always)]
    pub(super) fn begin(&mut self, parent: u32, step: usize, start: usize) -> u32 {
        let (step, start) = (step as u32, start as u32);
        self.marks.push(Mark {
            parent,
            step,
            start,
            end: 0,
            node: 0,
        });
        self.last()
    }

    #[inline(always)]
    pub(super) fn last(&self) -> u32 {
        self.marks.len() as u32 - 1
    }

    #[inline(always)]
    pub(super) fn end(&mut self, mark: u32, end: usize, node: Id) {
        let mark = &mut self.marks[mark as usize];
        (mark.end, mark.node) = (end as u32, node.0 as u32);
        self.show(end, false);
    }

    #[inline(always)]
    pub(super) fn show(&mut self, end: usize, in_string: bool) {
        (self.shown, self.in_string) = (end, in_string);
    }

    /// The steps to the value at `position`, last first.
    pub fn steps<'a>(
        &'a self,
        body: &'a [u8],
        mut position: u32,
    ) -> impl Iterator<Item = Step<'a>> {
        std::iter::from_fn(move || {
            let Mark { parent, step, .. } = *self.marks.get(position as usize)?;
            position = parent;
            Some(
                match body[self.marks.get(parent as usize)?.start as usize] {
                    b'[' => Step::Index(step as usize),
                    _ => Step::Name(&body[step as usize + 1..]),
                },
            )
        })
    }

    pub fn pointer(&self, body: &[u8], position: u32) -> String {
        let steps = Vec::from_iter(self.steps(body, position));
        steps.iter().rev().map(Step::to_string).collect()
    }
}

/// One step of a path. It prints as in a JSON Pointer, with its slash.
#[derive(Clone, Copy)]
pub(crate) enum Step<'a> {
    Index(usize),
    /// The body from just after a name's opening quote.
    Name(&'a [u8]),
}

impl Step<'_> {
    /// The characters of the step in a JSON Pointer, without its slash.
    pub fn escaped(self) -> impl Iterator<Item = char> {
        let (mut rest, digits) = match self {
            Self::Name(rest) => (rest, None),
            Self::Index(index) => (&[][..], Some(index)),
        };
        let digits = digits.into_iter().flat_map(|index| {
            let powers = (0..=index.checked_ilog10().unwrap_or(0)).rev();
            powers.map(move |power| char::from(b'0' + (index / 10_usize.pow(power) % 10) as u8))
        });
        let name = std::iter::from_fn(move || {
            let piece = match rest.first()? {
                b'"' => return None,
                b'\\' => escape(rest),
                _ => super::lex::character(rest),
            };
            let Piece::Char(c, len) = piece else {
                return None;
            };
            rest = &rest[len..];
            Some(c)
        });
        let name = name.flat_map(|c| match c {
            '~' => [Some('~'), Some('0')],
            '/' => [Some('~'), Some('1')],
            _ => [Some(c), None],
        });
        digits.chain(name.flatten())
    }
}

impl fmt::Display for Step<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('/')?;
        self.escaped().try_for_each(|c| f.write_char(c))
    }
}
