//! Turns a recorded fault into a rejection: the cold path.

use std::fmt::Write;

use super::fault::{Fault, Hint};
use super::walk::{self, Entry, Frame};
use super::{Reader, detail};
use crate::{Rejection, Rule, Types};

/// Explains a body that is not UTF-8. If it only ends within a character of a string, this gives the
/// text before that, which no reader accepts.
#[cold]
pub(super) fn encoding(body: &[u8]) -> Result<&str, Rejection> {
    if matches!(body, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) {
        return Err(Rejection::new(Rule::ByteOrderMark, 0, String::new()));
    }
    let valid = body.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let cut_off =
        str::from_utf8(&body[valid.len()..]).is_err_and(|error| error.error_len().is_none());
    let mut path = Vec::new();
    // The walk runs out of text, in the middle of a string if that is where the body was cut.
    let unfinished = Reader::with(valid, |reader| {
        walk::up_to(reader, &mut path, usize::MAX).is_err() && reader.byte(0) == b'"'
    });
    if cut_off && unfinished {
        return Ok(valid);
    }
    Err(Rejection::new(
        Rule::InvalidUtf8,
        valid.len(),
        pointer(&path),
    ))
}

/// Explains why `stopped` stopped.
#[cold]
pub(super) fn fault(stopped: &mut Reader<'_, '_>) -> Rejection {
    let mut fault = stopped.fault.expect("a reader that stops says why");
    let mut path = Vec::new();
    stopped.seek(0);
    // Trailing bytes have no path. A look for a late tag may have passed a flaw in the JSON, which comes first.
    let walk = if stopped.has_skipped {
        walk::up_to
    } else {
        walk::skim_to
    };
    if fault.rule != Rule::TrailingBytes && walk(stopped, &mut path, fault.offset).is_err() {
        fault = stopped.fault.expect("a reader that stops says why");
    }
    let Fault {
        mut rule,
        mut offset,
        enclosing,
        hint,
    } = fault;
    if enclosing && let Some(frame) = path.pop() {
        offset = frame.start;
    }
    let (before, after) = stopped.body().as_bytes().split_at(offset);
    let at_start = before.iter().all(|byte| b" \t\n\r".contains(byte));
    match (rule, path.last().map(|frame| &frame.entry)) {
        (Rule::CutOff, None) if at_start => rule = Rule::Empty,
        (Rule::Syntax { .. }, None) if stopped.body().starts_with('\u{feff}') => {
            rule = Rule::ByteOrderMark
        }
        (Rule::Syntax { .. }, None) if at_start => rule = Rule::NotJson,
        (Rule::MissingMember { .. }, _) if let Hint::Fields(fields, _) = hint => {
            let first = detail::lacking(stopped, offset, &[fields])
                .first()
                .map(|field| field.key);
            rule = Rule::MissingMember {
                name: first.unwrap_or_default(),
            };
        }
        (Rule::RepeatedName, Some(Entry::Member(_, start))) => offset = *start,
        (Rule::UnknownMember { .. }, Some(Entry::Member(name, _))) => {
            rule = Rule::UnknownMember {
                nearest: detail::nearest(&name.unescape(), &detail::known_names(stopped, offset)),
            };
        }
        (
            Rule::WrongType {
                expected,
                found: Types::STRING,
            },
            _,
        ) if holds_json(after, expected) => {
            rule = Rule::Stringified { expected };
        }
        // A number that runs to the end of an unfinished body might have been fine.
        (_, Some(_))
            if after.iter().all(|byte| b"-+.eE0123456789".contains(byte))
                && !matches!(rule, Rule::Syntax { .. }) =>
        {
            (rule, offset) = (Rule::CutOff, stopped.body().len());
        }
        _ => {}
    }
    Rejection::new(rule, offset, pointer(&path))
        .because(detail::reason(stopped, rule, offset, hint))
}

/// Whether the string that `json` begins with begins, itself, as an `expected` object or array.
fn holds_json(json: &[u8], expected: Types) -> bool {
    match json.get(1..).map(<[u8]>::trim_ascii_start) {
        Some([b'{', ..]) => expected.contains(Types::OBJECT),
        Some([b'[', ..]) => expected.contains(Types::ARRAY),
        _ => false,
    }
}

fn pointer(path: &[Frame<'_>]) -> String {
    let mut pointer = String::new();
    for frame in path {
        match frame.entry {
            Entry::Between => {}
            Entry::Element(index) => write!(pointer, "/{index}").expect("a string takes any text"),
            Entry::Member(name, _) => {
                pointer.push('/');
                for c in name.chars() {
                    match c {
                        '~' => pointer.push_str("~0"),
                        '/' => pointer.push_str("~1"),
                        _ => pointer.push(c),
                    }
                }
            }
        }
    }
    pointer
}
