//! The position in a body, and the ways to look ahead of it and move it.

#![allow(
    unsafe_code,
    reason = "one comparison guards all that is read of a token"
)]

use std::hint::cold_path;

use super::attempts::Retries;
use super::fault::{Fault, Missed};
use super::space::Indent;

/// How far a reader sees at once: enough for a quote, 32 bytes and another quote.
pub(super) const WINDOW: usize = 48;

/// Reads one body.
pub struct Reader<'de> {
    /// The cursor, as an offset. Nothing trusts it to be within the body.
    at: usize,
    /// A window that begins before this lies within the body.
    roomy: usize,
    body: &'de str,
    /// The last bytes of the body and then zeros, for windows near its end.
    tail: [u8; 2 * WINDOW],
    pub(super) indent: Indent,
    pub(super) fault: Option<Fault>,
    pub(super) missed: Option<Missed>,
    pub(super) retries: Retries,
    /// What a user's rule said.
    pub(super) message: Option<Box<str>>,
    /// The first key that its own type took for an earlier one.
    pub(super) lost: Option<usize>,
}

impl<'de> Reader<'de> {
    /// Calls `read` with a reader at the start of `body`. (Returning the reader would copy it.)
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn with<T>(body: &'de str, read: impl FnOnce(&mut Self) -> T) -> T {
        let mut reader = Self {
            at: 0,
            roomy: body.len().saturating_sub(WINDOW),
            body,
            tail: [0; _],
            indent: Indent::default(),
            fault: None,
            missed: None,
            retries: Retries::default(),
            message: None,
            lost: None,
        };
        match body.as_bytes().last_chunk::<WINDOW>() {
            Some(last) => reader.tail[..WINDOW].copy_from_slice(last),
            None => reader.tail[..body.len()].copy_from_slice(body.as_bytes()),
        }
        read(&mut reader)
    }

    #[inline]
    pub(super) fn body(&self) -> &'de str {
        self.body
    }

    #[inline]
    pub(super) fn rest(&self) -> &'de [u8] {
        &self.body.as_bytes()[self.offset()..]
    }

    #[inline]
    pub(crate) fn offset(&self) -> usize {
        self.at
    }

    #[inline]
    pub(super) fn seek(&mut self, offset: usize) {
        self.at = offset;
    }

    #[inline]
    pub(super) fn advance(&mut self, bytes: usize) {
        self.at = self.at.wrapping_add(bytes);
    }

    /// The bytes from `ahead` of the cursor. Past the end they are zero, which JSON allows nowhere.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn window(&self, ahead: usize) -> &[u8; WINDOW] {
        let start = self.at.wrapping_add(ahead);
        if start < self.roomy {
            // SAFETY: `start` is in the body, more than `WINDOW` bytes before its end.
            return unsafe { &*self.body.as_ptr().add(start).cast() };
        }
        cold_path();
        let into_tail = (start - self.roomy).min(WINDOW);
        self.tail[into_tail..]
            .first_chunk()
            .expect("the tail ends with a window of zeros")
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn byte(&self, ahead: usize) -> u8 {
        self.window(ahead)[0]
    }

    /// The text from `start` to `end` ahead of the cursor.
    #[inline]
    pub(super) fn slice(&self, start: usize, end: usize) -> &'de str {
        &self.body[self.offset() + start..self.offset() + end]
    }

    /// Moves past a string, and gives the `len` bytes between its quotes.
    ///
    /// # Safety
    ///
    /// The reader saw a quote at the cursor, and another `len + 1` ahead of it.
    #[inline]
    pub(super) unsafe fn take_quoted(&mut self, len: usize) -> &'de str {
        // SAFETY: only the body has quotes, and what lies between two ASCII bytes of a `str` is one too.
        let raw = unsafe { self.body.get_unchecked(self.at + 1..self.at + 1 + len) };
        self.advance(len + 2);
        raw
    }

    /// Moves past `literal`, if it is next. It has no zero byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn eat(&mut self, literal: &str) -> bool {
        let seen = if literal.len() <= WINDOW {
            self.window(0)
        } else {
            self.rest()
        };
        let found = seen.starts_with(literal.as_bytes());
        if found {
            self.advance(literal.len());
        }
        found
    }
}

/// The `N` bytes of a window from `start` on.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn part<const N: usize>(window: &[u8; WINDOW], start: usize) -> &[u8; N] {
    window[start..]
        .first_chunk()
        .expect("the part lies within the window")
}

/// The body as text, if it is UTF-8.
#[inline]
pub(super) fn utf8(body: &[u8]) -> Option<&str> {
    use simdutf8::basic::from_utf8;

    // simdutf8 is slow on a last block that is not full, so it gets whole blocks, of which the last overlaps.
    const BLOCK: usize = 64;
    if let Some(last) = body.last_chunk::<BLOCK>()
        && from_utf8(&body[..body.len() / BLOCK * BLOCK]).is_ok() & from_utf8(last).is_ok()
    {
        // SAFETY: the last block begins with a character, within or right after the valid text before it.
        return Some(unsafe { str::from_utf8_unchecked(body) });
    }
    from_utf8(body).ok()
}
