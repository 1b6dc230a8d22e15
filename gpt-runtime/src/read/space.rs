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

#[derive(Clone, Copy, Default)]
pub(super) struct Indent {
    /// The length of the last line break with its indentation.
    run: usize,
    /// What one level adds.
    step: usize,
}

impl Reader<'_> {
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
            Some((run, next @ b'!'..)) => {
                self.take_line(0, run, turn);
                next
            }
            _ => self.learn_line(turn),
        }
    }

    /// The length of the whitespace at `ahead` of the cursor and the byte after it, if that much is one space, or
    /// the line break that `turn` foretells.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn guess(&self, ahead: usize, turn: Turn) -> Option<(usize, u8)> {
        let window = self.window(0);
        if window[ahead] == b' ' {
            return Some((1, window[ahead + 1]));
        }
        let run = self
            .indent
            .run
            .wrapping_add(self.indent.step.wrapping_mul(turn as usize));
        let fits = run < 32
            && window[ahead] == b'\n'
            && !scan::spaces(part::<32>(window, ahead)) as u32 & ((1 << run) - 1) == 1;
        fits.then(|| (run, window[ahead + run]))
    }

    /// Moves past `ahead` bytes, and the `run` that was guessed after them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn take_line(&mut self, ahead: usize, run: usize, turn: Turn) {
        if !matches!(turn, Turn::Level) {
            self.indent.run = run;
        }
        self.advance(ahead + run);
    }

    #[inline(never)]
    pub(super) fn learn_line(&mut self, turn: Turn) -> u8 {
        let (start, next) = (self.offset(), self.skip_whitespace());
        let run = self.offset() - start;
        if let Turn::In = turn {
            // The first line break follows the root's bracket, which has none before it.
            self.indent.step = run.wrapping_sub(self.indent.run.max(1));
        }
        self.indent.run = run;
        next
    }

    #[cold]
    fn skip_whitespace(&mut self) -> u8 {
        loop {
            let run = scan::whitespace(part::<32>(self.window(0), 0)).trailing_ones() as usize;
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
