//! Finds where a streamed value begins, after a fence, prose or thought.

use crate::plan::Plan;
use crate::survey::THOUGHTS;

/// How far ahead of a bracket it looks, to tell JSON from prose.
const LOOKAHEAD: usize = 128;

#[derive(Default)]
pub(super) struct Preamble {
    /// All before this is no part of the value.
    pub at: usize,
    /// The tag that ends the thought that is open.
    closing: Option<&'static str>,
    /// Whether the line has had more than blanks.
    mid_line: bool,
}

/// What a place in the text turns out to be.
enum Seen {
    Value,
    Prose,
    /// More must arrive to tell.
    Undecided,
}

impl Preamble {
    pub fn is_thinking(&self) -> bool {
        self.closing.is_some()
    }

    /// Where the value begins, if that can be told yet.
    pub fn search(&mut self, plan: &Plan, body: &[u8], ended: bool) -> Option<usize> {
        while let rest @ [first, ..] = &body[self.at..] {
            let tags = THOUGHTS
                .map(|(open, close)| self.closing.map_or((open, Some(close)), |it| (it, None)));
            if let Some((tag, closing)) = tags.iter().find(|it| rest.starts_with(it.0.as_bytes())) {
                (self.at, self.closing, self.mid_line) = (self.at + tag.len(), *closing, false);
                continue;
            }
            let seen = match first {
                _ if tags.iter().any(|it| it.0.as_bytes().starts_with(rest)) => Seen::Undecided,
                _ if self.is_thinking() => Seen::Prose,
                b'{' | b'[' => bracket(plan, &rest[..rest.len().min(LOOKAHEAD)]),
                _ if self.mid_line || !plan.slot(plan.root).takes(*first) => Seen::Prose,
                b'"' => Seen::Value,
                _ => line(&rest[..rest.len().min(LOOKAHEAD)], ended),
            };
            match seen {
                Seen::Value => return Some(self.at),
                Seen::Undecided if rest.len() >= LOOKAHEAD => return Some(self.at),
                Seen::Undecided if !ended => return None,
                Seen::Undecided if matches!(first, b'{' | b'[') => return Some(self.at),
                _ => {}
            }
            let is_mark = self.at < 3 && *first >= 0x80;
            self.mid_line =
                *first != b'\n' && (self.mid_line || !first.is_ascii_whitespace() && !is_mark);
            self.at += 1;
        }
        None
    }
}

/// A bracket begins the value if JSON follows it, even JSON that the form refuses: to pass over it would
/// be to take a part of it for the whole.
fn bracket(plan: &Plan, text: &[u8]) -> Seen {
    let (root, inside) = (plan.slot(plan.root), text[1..].trim_ascii_start());
    let word = inside
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_')
        .count();
    let mut items = root
        .arrays
        .iter()
        .filter_map(|&shape| plan.shapes[shape].item(0));
    let is_value = match (text[0], inside) {
        (_, []) => return Seen::Undecided,
        (_, [b'"' | b'\'', ..]) | (b'[', [b'{' | b'[', ..]) => true,
        (b'{', [b'}', ..]) | (b'[', [b']', ..]) => root.takes(text[0]),
        _ if word == inside.len() => return Seen::Undecided,
        (b'{', _) => word > 0 && inside[word] == b':',
        (_, [first, ..]) => {
            let is_word = matches!(&inside[..word], b"true" | b"false" | b"null");
            (is_word || !first.is_ascii_alphabetic())
                && items.any(|item| plan.slot(item).takes(*first))
        }
    };
    if is_value { Seen::Value } else { Seen::Prose }
}

/// A number, a boolean or `null` is the value if it has its line to itself.
fn line(text: &[u8], ended: bool) -> Seen {
    let end = text.iter().position(|&byte| matches!(byte, b'\n' | b'`'));
    let line = text[..end.unwrap_or(text.len())].trim_ascii_end();
    match line {
        _ if line.contains(&b' ') => Seen::Prose,
        _ if end.is_none() && !ended => Seen::Undecided,
        _ if gpt_runtime::check_json(line, 0).is_ok() => Seen::Value,
        _ => Seen::Prose,
    }
}
