//! The position in a body, and the ways to look ahead of it and move it.
//!
//! A whole window of bytes can always be read at the cursor, so looking needs no check of bounds, and moving needs one.
//! Near the body's end the cursor passes into a copy that has zeros after it, which JSON allows nowhere.

#![allow(
    unsafe_code,
    reason = "the cursor is a pointer, which only this file moves"
)]

use super::attempts::Retries;
use super::fault::{Fault, Missed};
use super::space::Indent;

/// How far a reader sees at once: enough for an indented line and a member's name.
pub(super) const WINDOW: usize = 80;

/// Reads one body. It borrows a copy of the body's end for `'tail`, so no code can keep it past that copy.
pub struct Reader<'de, 'tail> {
    /// The cursor. It points to a window of `body` or of `tail`.
    at: *const u8,
    /// The address up to which, exclusively, it may move and still do so.
    limit: usize,
    /// The cursor's address less its offset.
    origin: usize,
    body: &'de str,
    /// The body's last window, or all of a shorter body, and then zeros.
    tail: &'tail [u8; 2 * WINDOW],
    pub(super) indent: Indent,
    pub(super) fault: Option<Fault>,
    pub(super) missed: Option<Missed>,
    pub(super) retries: Retries,
    /// What a user's rule said.
    pub(super) message: Option<Box<str>>,
    /// The first key that its own type took for an earlier one.
    pub(super) lost: Option<usize>,
    /// Whether it has passed over a value without checking that it is JSON.
    pub(super) has_skipped: bool,
}

impl<'de> Reader<'de, '_> {
    /// Calls `read` with a reader at the start of `body`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn with<T>(body: &'de str, read: impl FnOnce(&mut Reader<'de, '_>) -> T) -> T {
        let mut tail = [0; _];
        match body.as_bytes().last_chunk::<WINDOW>() {
            Some(last) => tail[..WINDOW].copy_from_slice(last),
            None => tail[..body.len()].copy_from_slice(body.as_bytes()),
        }
        let mut reader = Reader {
            at: std::ptr::null(),
            limit: 0,
            origin: 0,
            body,
            tail: &tail,
            indent: Indent::default(),
            fault: None,
            missed: None,
            retries: Retries::default(),
            message: None,
            lost: None,
            has_skipped: false,
        };
        reader.seek(0);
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
        self.at.addr().wrapping_sub(self.origin)
    }

    /// Moves to an offset. One past the end is a mistake, but no unsound one.
    #[inline]
    pub(super) fn seek(&mut self, offset: usize) {
        let copied = self.body.len().saturating_sub(WINDOW);
        let (start, into, windows) = match offset.checked_sub(copied) {
            None => (self.body.as_ptr(), offset, copied),
            Some(into) => (self.tail.as_ptr(), into.min(WINDOW), WINDOW + 1),
        };
        self.at = start.wrapping_add(into);
        self.limit = start.addr() + windows;
        self.origin = self.at.addr().wrapping_sub(offset);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn advance(&mut self, bytes: usize) {
        if !self.step(bytes) {
            self.at = self.cross(bytes);
        }
    }

    /// Advances, unless that takes more than an addition. For a quick path that has a slow one behind it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn step(&mut self, bytes: usize) -> bool {
        // Within the window, the address cannot wrap.
        let next = self.at.wrapping_add(bytes);
        let near = bytes <= WINDOW && next.addr() < self.limit;
        if near {
            self.at = next;
        } else {
            std::hint::cold_path();
        }
        near
    }

    /// It returns the cursor, so that its caller keeps that in a register.
    #[cold]
    #[inline(never)]
    fn cross(&mut self, bytes: usize) -> *const u8 {
        self.seek(self.offset().wrapping_add(bytes));
        self.at
    }

    /// The bytes from the cursor on. Past the end they are zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn window(&self) -> &[u8; WINDOW] {
        // SAFETY: `seek` leaves a window at the cursor, and at each address from there to `limit`.
        unsafe { &*self.at.cast() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn byte(&self, ahead: usize) -> u8 {
        match self.window().get(ahead) {
            Some(byte) => *byte,
            None => self.rest().get(ahead).copied().unwrap_or(0),
        }
    }

    /// The text from `start` to `end` ahead of the cursor.
    #[inline]
    pub(super) fn slice(&self, start: usize, end: usize) -> &'de str {
        &self.body[self.offset() + start..self.offset() + end]
    }

    /// The `len` bytes between the quotes of the string that was just passed.
    ///
    /// # Safety
    ///
    /// The reader saw a quote right before the cursor, and another `len + 1` before that.
    #[inline]
    pub(super) unsafe fn quoted(&self, len: usize) -> &'de str {
        let end = self.offset() - 1;
        // SAFETY: each quote is the body's, and what lies between two ASCII bytes of a `str` is one too.
        unsafe { self.body.get_unchecked(end - len..end) }
    }

    /// Moves past `literal`, if it is next. It has no zero byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn eat(&mut self, literal: &str) -> bool {
        let seen = if literal.len() <= WINDOW {
            self.window()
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
