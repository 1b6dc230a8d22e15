//! Numbers, `true`, `false` and `null`. Each step says whether its value has ended.

use super::{Machine, Observer, Refusal, State, Step};
use crate::Unique;
use crate::decimal::Decimal;
use crate::plan::Plan;

/// What a number's last byte was.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Numeral {
    Minus,
    Zero,
    Whole,
    Point,
    Fraction,
    E,
    Sign,
    Exponent,
}

impl Numeral {
    #[inline]
    pub fn may_end(self) -> bool {
        matches!(
            self,
            Self::Zero | Self::Whole | Self::Fraction | Self::Exponent
        )
    }
}

impl<O: Observer> Machine<O> {
    #[inline(always)]
    pub(super) fn begin_number(&mut self, plan: &Plan, body: &[u8], first: u8) -> Step<bool> {
        if !self.keep(|candidate| !plan.slot(candidate.slot).numbers.is_empty()) {
            return Err(Refusal::Type);
        }
        self.mark();
        self.at += usize::from(first == b'-');
        self.read_number(plan, body, Numeral::Minus)
    }

    #[inline]
    pub(super) fn read_number(
        &mut self,
        plan: &Plan,
        body: &[u8],
        mut part: Numeral,
    ) -> Step<bool> {
        let mut at = self.at;
        let ended = loop {
            if matches!(part, Numeral::Whole | Numeral::Fraction | Numeral::Exponent) {
                while body.get(at).is_some_and(u8::is_ascii_digit) {
                    at += 1;
                }
            }
            part = match (part, body.get(at)) {
                (_, None) => break Ok(false),
                (Numeral::Minus, Some(b'0')) => Numeral::Zero,
                (Numeral::Minus, Some(b'1'..=b'9')) => Numeral::Whole,
                (Numeral::Zero | Numeral::Whole, Some(b'.')) => Numeral::Point,
                (Numeral::Point, Some(b'0'..=b'9')) => Numeral::Fraction,
                (Numeral::Zero | Numeral::Whole | Numeral::Fraction, Some(b'e' | b'E')) => {
                    Numeral::E
                }
                (Numeral::E, Some(b'+' | b'-')) => Numeral::Sign,
                (Numeral::E | Numeral::Sign, Some(b'0'..=b'9')) => Numeral::Exponent,
                (Numeral::Zero, Some(b'0'..=b'9')) => {
                    break Err(Refusal::Syntax("a number without a leading zero"));
                }
                _ if part.may_end() => break Ok(true),
                _ => break Err(Refusal::Syntax("a digit")),
            };
            at += 1;
        };
        (self.at, self.state) = (at, State::Number(part));
        if at - self.start > self.max_run {
            return Err(Refusal::LongNumber);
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
            return Err(Refusal::Number);
        }
        if self.top.compares {
            self.compare(plan, |out| {
                Decimal::of(String::from_utf8_lossy(text)).write_canonical(out)
            })?;
        }
        self.end_value(plan)
    }

    #[inline(always)]
    pub(super) fn begin_word(&mut self, plan: &Plan, body: &[u8], first: u8) -> Step<bool> {
        if !self.keep(|candidate| plan.slot(candidate.slot).takes(first)) {
            return Err(Refusal::Type);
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
            _ => return Err(Refusal::Syntax("a value")),
        };
        self.at = self.start + word.len();
        if self.top.compares {
            self.compare(plan, |out| out.extend(word))?;
        }
        self.end_value(plan).map(|()| true)
    }

    /// Notes a scalar that must differ from earlier ones: an item, or an item's key.
    pub(super) fn compare(&mut self, plan: &Plan, write: impl FnOnce(&mut Vec<u8>)) -> Step {
        if self.top.closer == b']' {
            self.top.repeats = !self.seen.insert(self.top.start, write);
        } else if let Some(list) = self.outer.last_mut()
            && !self.seen.insert(list.start, write)
        {
            list.repeats = true;
            let mut candidates = self.live[list.first..self.top.first].iter();
            if candidates.all(|it| *plan.containers[it.container].unique() != Unique::Nothing) {
                return Err(Refusal::RepeatedName);
            }
        }
        Ok(())
    }
}
