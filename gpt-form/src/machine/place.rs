//! Where in its body a machine is.

use std::fmt::{self, Write};

use super::lex::{self, Piece};
use super::{Due, Frame, Machine, Observer, Refusal, State};

impl<O: Observer> Machine<O> {
    /// The JSON Pointer of what `refusal` is about.
    pub fn pointer(&self, body: &[u8], refusal: Refusal) -> String {
        let in_name = self.state == State::String && self.string.is_name;
        let is_in_entry = match (self.state, refusal) {
            _ if self.outer.is_empty() => false,
            (_, Refusal::RepeatedItem) => true,
            _ if in_name => matches!(refusal, Refusal::RepeatedName | Refusal::Text(Due::End)),
            (_, Refusal::Full | Refusal::Short)
            | (State::FirstName | State::Name | State::Next, _) => false,
            (State::FirstItem, Refusal::LongSpace | Refusal::CutOff) => false,
            _ => true,
        };
        let frames = self
            .outer
            .iter()
            .skip(1)
            .chain(is_in_entry.then_some(&self.top));
        let step = |frame: &Frame| match frame.closer {
            b'}' => PathStep::Name(&body[frame.name + 1..]).to_string(),
            _ => PathStep::Index(frame.count - 1).to_string(),
        };
        frames.map(step).collect()
    }
}

/// One step of a path. It prints as in a JSON Pointer, with its slash.
#[derive(Clone, Copy)]
pub enum PathStep<'a> {
    Index(usize),
    /// The body from just after a name's opening quote.
    Name(&'a [u8]),
}

impl PathStep<'_> {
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
                b'\\' => lex::escape(rest),
                _ => lex::character(rest),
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

impl fmt::Display for PathStep<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char('/')?;
        self.escaped().try_for_each(|c| f.write_char(c))
    }
}
