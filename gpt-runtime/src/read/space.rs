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
        match self.byte(0) {
            byte @ b'!'.. => byte,
            _ => self.skip_line(turn),
        }
    }

    #[inline(never)]
    fn skip_line(&mut self, turn: Turn) -> u8 {
        self.skip_guessing(turn)
    }

    /// As [`peek_line`](Self::peek_line), where whitespace is likely.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn skip_guessing(&mut self, turn: Turn) -> u8 {
        let window = self.window(0);
        let run = match *window {
            [b' ', b'!'..=u8::MAX, ..] => 1,
            _ => {
                let guess = self
                    .indent
                    .run
                    .wrapping_add(self.indent.step.wrapping_mul(turn as usize));
                if guess >= 32
                    || window[0] != b'\n'
                    || window[guess] <= b' '
                    || !scan::spaces(part::<32>(window, 0)) & ((1 << guess) - 1) != 1
                {
                    return self.learn_line(turn);
                }
                self.indent.run = guess;
                guess
            }
        };
        let next = self.window(0)[run];
        self.advance(run);
        next
    }

    #[inline(never)]
    fn learn_line(&mut self, turn: Turn) -> u8 {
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
