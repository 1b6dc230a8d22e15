//! The position in a body, and the ways to look ahead of it and move it.

use super::fault::{Fault, Missed, Step};
use super::scan;
use crate::Rule;

/// The widest look that a reader takes.
const WINDOW: usize = 64;

/// Reads one body.
pub struct Reader<'de> {
    body: &'de str,
    /// What is left of `body`.
    rest: &'de [u8],
    /// The last bytes of the body and then zeros, for wide looks near its end.
    tail: [u8; 2 * WINDOW],
    pub(super) fault: Option<Fault>,
    pub(super) missed: Option<Missed>,
}

impl<'de> Reader<'de> {
    #[inline]
    pub(super) fn new(body: &'de str) -> Self {
        let rest = body.as_bytes();
        let mut tail = [0; 2 * WINDOW];
        match rest.last_chunk::<WINDOW>() {
            Some(last) => tail[..WINDOW].copy_from_slice(last),
            None => tail[WINDOW - rest.len()..WINDOW].copy_from_slice(rest),
        }
        Self {
            body,
            rest,
            tail,
            fault: None,
            missed: None,
        }
    }

    pub(super) fn body(&self) -> &'de str {
        self.body
    }

    #[inline]
    pub(super) fn rest(&self) -> &'de [u8] {
        self.rest
    }

    #[inline]
    pub(crate) fn offset(&self) -> usize {
        self.body.len() - self.rest.len()
    }

    #[inline]
    pub(super) fn seek(&mut self, offset: usize) {
        self.rest = &self.body.as_bytes()[offset..];
    }

    #[inline]
    pub(super) fn advance(&mut self, bytes: usize) {
        self.rest = &self.rest[bytes..];
    }

    /// The byte `ahead` of the cursor. Past the end it is zero, which JSON allows nowhere.
    #[inline]
    pub(super) fn byte(&self, ahead: usize) -> u8 {
        self.rest.get(ahead).copied().unwrap_or(0)
    }

    /// The `N` bytes from `ahead` of the cursor, with zeros past the end.
    #[inline]
    pub(super) fn window<const N: usize>(&self, ahead: usize) -> &[u8; N] {
        const { assert!(N <= WINDOW) };
        match self.rest.get(ahead..).and_then(<[u8]>::first_chunk) {
            Some(window) => window,
            None => {
                let left = self.rest.len().saturating_sub(ahead).min(N);
                self.tail[WINDOW - left..]
                    .first_chunk()
                    .expect("the tail ends with a window of zeros")
            }
        }
    }

    /// The text from `start` to `end` ahead of the cursor.
    #[inline]
    pub(super) fn slice(&self, start: usize, end: usize) -> &'de str {
        let offset = self.offset();
        &self.body[offset + start..offset + end]
    }

    /// Moves past `literal`, if it is next.
    #[inline]
    pub(super) fn eat(&mut self, literal: &str) -> bool {
        match self.rest.strip_prefix(literal.as_bytes()) {
            Some(rest) => {
                self.rest = rest;
                true
            }
            None => false,
        }
    }

    /// Skips whitespace, and gives the next byte.
    #[inline]
    pub(crate) fn peek(&mut self) -> u8 {
        match self.byte(0) {
            byte @ b'!'.. => byte,
            _ => self.peek_past_whitespace(),
        }
    }

    fn peek_past_whitespace(&mut self) -> u8 {
        if self.byte(0) == b' ' && self.byte(1) > b' ' {
            self.advance(1);
            return self.byte(0);
        }
        loop {
            let run = scan::whitespace(self.window::<32>(0)).trailing_ones() as usize;
            self.advance(run);
            if run < 32 {
                return self.byte(0);
            }
        }
    }

    /// Skips whitespace, and moves past `byte` if it is next.
    #[inline]
    pub(super) fn take(&mut self, byte: u8) -> bool {
        let found = self.byte(0) == byte || self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub(super) fn end(&mut self) -> Step<()> {
        if !self.rest.is_empty() {
            self.peek();
        }
        if self.rest.is_empty() {
            Ok(())
        } else {
            Err(self.fail(Rule::TrailingBytes))
        }
    }
}
