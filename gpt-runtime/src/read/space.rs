//! Whitespace.
//!
//! A measured run holds up all that follows it, and a guessed one does not. So the reader guesses that
//! each line of an indented body continues the pattern of those before, and only checks the guess.

use super::cursor::part;
use super::{Reader, Step, scan};
use crate::Rule;

/// How a line's indentation would differ from that of the line before.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    /// After an opening bracket.
    In = 1,
    /// After a comma.
    Level = 0,
    /// Before a closing bracket.
    Out = -1,
}

/// The longest whitespace that is guessed.
pub(super) const LINE: usize = 32;

#[derive(Clone, Copy)]
#[repr(align(16))]
pub(super) struct Indent {
    /// A line break, and then indentation. Until a body shows one, it is all spaces.
    line: [u8; LINE],
    /// How much of that the last line had.
    run: usize,
    /// What one level adds.
    step: usize,
}

impl Default for Indent {
    #[inline]
    fn default() -> Self {
        Self {
            line: [b' '; _],
            run: 1,
            step: 0,
        }
    }
}

impl Reader<'_, '_> {
    /// Skips whitespace where there seldom is any, and gives the next byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn peek(&mut self) -> u8 {
        match self.byte(0) {
            byte @ b'!'.. => byte,
            _ => self.skip_whitespace(),
        }
    }

    /// Skips whitespace where a line may break, and gives the next byte.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn peek_line(&mut self, turn: Turn) -> u8 {
        match (self.byte(0), turn) {
            (byte @ b'!'.., _) => byte,
            (_, Turn::In) => self.skip_line::<1>(),
            (_, Turn::Level) => self.skip_line::<0>(),
            (_, Turn::Out) => self.skip_line::<-1>(),
        }
    }

    /// One copy for each turn, each of which calls nothing but as its last step.
    #[inline(never)]
    fn skip_line<const TURN: i8>(&mut self) -> u8 {
        let turn = match TURN {
            1 => Turn::In,
            0 => Turn::Level,
            _ => Turn::Out,
        };
        match self.guess(0, turn) {
            Some((run, next @ b'!'..)) if self.take_line(0, run, turn) => next,
            _ => self.learn_line(turn),
        }
    }

    /// If the whitespace that `turn` foretells is `ahead` of the cursor, its length and the byte after that much.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn guess(&self, ahead: usize, turn: Turn) -> Option<(usize, u8)> {
        let (window, Indent { line, run, step }) = (self.window(), &self.indent);
        let run = run.wrapping_add(step.wrapping_mul(turn as usize));
        let alike = (scan::same(part(window, ahead), line) as u32).trailing_ones() as usize;
        (run <= alike).then(|| (run, window[ahead + run]))
    }

    /// Moves past `ahead` bytes, and the `run` that was guessed after them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_line(&mut self, ahead: usize, run: usize, turn: Turn) -> bool {
        let moved = self.step(ahead + run);
        if moved && !matches!(turn, Turn::Level) {
            self.indent.run = run;
        }
        moved
    }

    /// Skips whitespace that was not foretold, and gives the next byte.
    #[inline(never)]
    pub(super) fn learn_line(&mut self, turn: Turn) -> u8 {
        let window = self.window();
        // A list on one line says nothing of the lines around it.
        if let [b' ', next @ (b'!'..), ..] = *window {
            self.advance(1);
            return next;
        }
        let run = (scan::whitespace(part::<LINE>(window, 0)) as u32).trailing_ones() as usize;
        if run == 0 {
            return window[0];
        }
        let mut line = [window[run - 1]; LINE];
        line[..2].copy_from_slice(&[window[0], window[1.min(run - 1)]]);
        if let Turn::In = turn {
            // The first line break follows the root's bracket, which has none before it.
            let before = self.indent.run.max(1 + usize::from(window[0] == b'\r'));
            self.indent.step = run.wrapping_sub(before);
        }
        (self.indent.line, self.indent.run) = (line, run);
        self.advance(run);
        self.peek()
    }

    #[cold]
    fn skip_whitespace(&mut self) -> u8 {
        loop {
            let run = scan::whitespace(part::<32>(self.window(), 0)).trailing_ones() as usize;
            self.advance(run);
            if run < 32 {
                return self.byte(0);
            }
        }
    }

    /// Skips whitespace, and moves past `byte` if it is next.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take(&mut self, byte: u8) -> bool {
        let found = self.byte(0) == byte || self.skip_whitespace() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    /// Makes sure that only whitespace is left.
    #[inline]
    pub(super) fn end(&mut self) -> Step<()> {
        if self.offset() < self.body().len() {
            self.skip_whitespace();
        }
        if self.offset() == self.body().len() {
            Ok(())
        } else {
            Err(self.fail(Rule::TrailingBytes))
        }
    }
}
