//! Numbers, `true`, `false` and `null`. Each step says whether its value has ended.

use super::{Matcher, State, Step, Stop};
use crate::decimal::Decimal;
use crate::model::Unique;
use crate::plan::Plan;

/// What a number's last byte was.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Part {
    Minus,
    Zero,
    Whole,
    Point,
    Fraction,
    E,
    Sign,
    Exponent,
}

impl Part {
    #[inline]
    pub fn may_end(self) -> bool {
        matches!(
            self,
            Self::Zero | Self::Whole | Self::Fraction | Self::Exponent
        )
    }
}

impl Matcher {
    #[inline(always)]
    pub(super) fn begin_number(&mut self, plan: &Plan, body: &[u8], first: u8) -> Step<bool> {
        if !self.keep(|candidate| !plan.slot(candidate.slot).numbers.is_empty()) {
            return Err(Stop::Type);
        }
        self.mark();
        self.at += usize::from(first == b'-');
        self.read_number(plan, body, Part::Minus)
    }

    #[inline]
    pub(super) fn read_number(&mut self, plan: &Plan, body: &[u8], mut part: Part) -> Step<bool> {
        let mut at = self.at;
        let ended = loop {
            if matches!(part, Part::Whole | Part::Fraction | Part::Exponent) {
                while body.get(at).is_some_and(u8::is_ascii_digit) {
                    at += 1;
                }
            }
            part = match (part, body.get(at)) {
                (_, None) => break Ok(false),
                (Part::Minus, Some(b'0')) => Part::Zero,
                (Part::Minus, Some(b'1'..=b'9')) => Part::Whole,
                (Part::Zero | Part::Whole, Some(b'.')) => Part::Point,
                (Part::Point, Some(b'0'..=b'9')) => Part::Fraction,
                (Part::Zero | Part::Whole | Part::Fraction, Some(b'e' | b'E')) => Part::E,
                (Part::E, Some(b'+' | b'-')) => Part::Sign,
                (Part::E | Part::Sign, Some(b'0'..=b'9')) => Part::Exponent,
                (Part::Zero, Some(b'0'..=b'9')) => {
                    break Err(Stop::Syntax("a number without a leading zero"));
                }
                _ if part.may_end() => break Ok(true),
                _ => break Err(Stop::Syntax("a digit")),
            };
            at += 1;
        };
        (self.at, self.state) = (at, State::Number(part));
        if at - self.start > self.max_run {
            return Err(Stop::Run);
        }
        match ended? {
            true => self.end_number(plan, body).map(|()| true),
            false => Ok(false),
        }
    }

    #[inline]
    pub(super) fn end_number(&mut self, plan: &Plan, body: &[u8]) -> Step {
        let text = &body[self.start..self.at];
        if !self.keep(|candidate| plan.slot(candidate.slot).numbers.admit(text)) {
            return Err(Stop::Number);
        }
        if self.top.compares {
            let number = Decimal::new(&String::from_utf8_lossy(text));
            self.compare(plan, [b"", number.canonical().as_bytes()])?;
        }
        self.end_value(plan, self.tape.last())
    }

    #[inline(always)]
    pub(super) fn begin_word(&mut self, plan: &Plan, body: &[u8], first: u8) -> Step<bool> {
        if !self.keep(|candidate| plan.slot(candidate.slot).takes(first)) {
            return Err(Stop::Type);
        }
        self.mark();
        self.state = State::Word;
        self.read_word(plan, body)
    }

    #[inline]
    pub(super) fn read_word(&mut self, plan: &Plan, body: &[u8]) -> Step<bool> {
        let written = &body[self.start..];
        let word = match written {
            [b't', b'r', b'u', b'e', ..] | [b'n', b'u', b'l', b'l', ..] => &written[..4],
            [b'f', b'a', b'l', b's', b'e', ..] => &written[..5],
            _ if [&b"true"[..], b"false", b"null"]
                .iter()
                .any(|it| it.starts_with(written)) =>
            {
                return Ok(false);
            }
            _ => return Err(Stop::Syntax("a value")),
        };
        self.at = self.start + word.len();
        if self.top.compares {
            self.compare(plan, [b"", word])?;
        }
        self.end_value(plan, self.tape.last()).map(|()| true)
    }

    /// Notes a scalar that must differ from earlier ones: an item, or an item's key.
    pub(super) fn compare(&mut self, plan: &Plan, parts: [&[u8]; 2]) -> Step {
        let depth = self.outer.len();
        if self.top.closer == b']' {
            self.top.repeats = !self.seen[depth].insert(parts);
        } else if !self.seen[depth - 1].insert(parts) {
            let list = &mut self.outer[depth - 1];
            list.repeats = true;
            let mut candidates = self.live[list.first..self.top.first].iter();
            if candidates.all(|it| *plan.shapes[it.shape].unique() != Unique::Nothing) {
                return Err(Stop::RepeatedName);
            }
        }
        Ok(())
    }
}
