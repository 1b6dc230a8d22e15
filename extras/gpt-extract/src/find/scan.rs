//! Walks over what stands around a value: reasoning, fences, tags and prose.
//!
//! It takes a reply in any pieces. Where it must look ahead it waits, and it looks no further in a
//! whole reply, so the cuts never show.

use gpt_runtime::Rule;

use super::marks::{REASONING, begins};
use crate::ChangeKind;
use gpt_form::plan::Plan;

/// How far it looks ahead.
pub(super) const WINDOW: usize = 128;

#[derive(Default)]
pub(crate) struct Scanner {
    pub at: usize,
    /// The reasoning that is open: its row in the table, and how often it has been opened.
    reasoning: Option<(usize, usize)>,
    pub(super) lead: Lead,
    /// Whether a quotation is open on this line.
    pub(super) is_quoting: bool,
    pub(super) labels: usize,
    /// Where the last reasoning begins.
    pub(super) last_reasoning: usize,
    /// Where the last word of prose ends.
    pub(super) last_word: usize,
    /// The first place of each kind of thing that it passed.
    pub passed: Vec<(usize, ChangeKind)>,
}

/// What stands on a line before a place, apart from Markdown's emphasis.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Lead {
    #[default]
    Nothing,
    /// Words and a colon, or a tag such as `<score>`.
    Label,
    Words,
}

pub(super) enum Stop {
    /// At a byte that may be prose or JSON.
    Byte(u8),
    /// All that came before has turned out to be reasoning.
    Restart,
}

/// What a bracket begins, by its first few bytes.
#[derive(PartialEq)]
pub(super) enum Opening {
    /// A name or a string follows it.
    Json,
    /// It may be `[1]`, `{}` or `[see below]`.
    Unsure,
    /// It ends a quotation, as in `"["`.
    Quoted,
}

impl Scanner {
    /// Whether the text ends within reasoning.
    pub fn is_reasoning(&self) -> bool {
        self.reasoning.is_some()
    }

    pub fn has_passed(&self, kind: ChangeKind) -> bool {
        self.passed.iter().any(|it| it.1 == kind)
    }

    pub(super) fn note(&mut self, at: usize, kind: ChangeKind) {
        if !self.has_passed(kind) {
            self.passed.push((at, kind));
        }
    }

    /// Passes blanks and markup. It gives `None` once it needs more text.
    pub(super) fn seek(&mut self, text: &[u8], ended: bool) -> Option<Stop> {
        loop {
            let rest = &text[self.at..];
            let first = *rest.first()?;
            if let Some((row, depth)) = self.reasoning {
                let marks = &REASONING[row];
                let (len, depth) = if begins(rest, marks.close, ended)? {
                    (marks.close.len(), depth - 1)
                } else if begins(rest, marks.open, ended)? {
                    (marks.open.len(), depth + 1)
                } else {
                    (1, depth)
                };
                (self.at, self.reasoning) = (self.at + len, (depth > 0).then_some((row, depth)));
            } else if matches!(first, b' ' | b'\t' | b'\n' | b'\r') {
                self.pass_markup(1, None, (first == b'\n').then_some(Lead::Nothing));
            } else if self.at == 0 && begins(rest, "\u{feff}", ended)? {
                self.pass_markup(3, Some(ChangeKind::ByteOrderMark), None);
            } else if let Some((row, opens)) = mark(rest, ended)? {
                let marks = &REASONING[row];
                if !opens {
                    *self = Self {
                        at: self.at + marks.close.len(),
                        passed: vec![(0, ChangeKind::Thought)],
                        ..Self::default()
                    };
                    return Some(Stop::Restart);
                }
                (self.reasoning, self.last_reasoning) = (Some((row, 1)), self.at);
                self.pass_markup(
                    marks.open.len(),
                    Some(ChangeKind::Thought),
                    Some(Lead::Nothing),
                );
            } else if let len @ 1.. = fence(rest, ended)? {
                self.pass_markup(len, Some(ChangeKind::Fence), Some(Lead::Nothing));
            } else if let len @ 1.. = tag(rest, ended)? {
                let is_label = rest[1].is_ascii_alphabetic();
                self.labels += usize::from(is_label);
                let lead = if is_label { Lead::Label } else { Lead::Nothing };
                self.pass_markup(len, Some(ChangeKind::Prose), Some(lead));
            } else {
                // What follows a colon tells whether it ends a label.
                return (ended || rest != b":").then_some(Stop::Byte(first));
            }
        }
    }

    fn pass_markup(&mut self, len: usize, kind: Option<ChangeKind>, lead: Option<Lead>) {
        kind.into_iter().for_each(|kind| self.note(self.at, kind));
        if let Some(lead) = lead {
            (self.lead, self.is_quoting) = (lead, false);
        }
        self.at += len;
    }

    /// Passes the byte that it stopped at, as prose.
    pub(super) fn pass_prose(&mut self, text: &[u8]) {
        self.note(self.at, ChangeKind::Prose);
        match text[self.at..] {
            [b'*' | b'_' | b'`', ..] => self.at += 1,
            // Not in `10:30` or `https://`.
            [b':', ref next @ ..]
                if !next
                    .first()
                    .is_some_and(|it| it.is_ascii_alphanumeric() || *it == b'/') =>
            {
                self.pass_words(self.at + 1);
                (self.lead, self.labels) = (Lead::Label, self.labels + 1);
            }
            _ => {
                self.is_quoting ^= text[self.at] == b'"';
                self.pass_words(self.at + 1);
            }
        }
    }

    /// Passes all up to `end` as prose.
    pub(super) fn pass_words(&mut self, end: usize) {
        self.note(self.at, ChangeKind::Prose);
        self.pass_value(end);
        self.last_word = end;
    }

    pub(super) fn pass_value(&mut self, end: usize) {
        (self.at, self.lead) = (end, Lead::Words);
    }

    /// What the bracket that it stopped at begins.
    pub(super) fn opening(&self, text: &[u8], ended: bool) -> Option<Opening> {
        let (ahead, is_all) = window(&text[self.at..], ended);
        let brackets = brackets(ahead);
        let in_object = brackets.trim_ascii_end().ends_with(b"{");
        let rest = &ahead[brackets.len()..];
        let name = span(rest, |it| {
            it.is_ascii_alphanumeric() || b"_$- ".contains(&it) || it >= 0x80
        });
        let is_json = match rest {
            [b'"', next @ ..] if self.is_quoting && brackets.len() == 1 => match next.first() {
                None if !is_all => return None,
                Some(next) if next.is_ascii_alphanumeric() || *next >= 0x80 => true,
                _ => return Some(Opening::Quoted),
            },
            // A quote of any kind, or a comment.
            [b'"' | b'\'', ..] | [b'\\', b'"', ..] | [0xe2, 0x80, 0x98..=0x9f, ..] => true,
            [b'/', b'/' | b'*', ..] | [b'#', b' ', ..] => true,
            [b'\\' | b'/' | b'#'] if !is_all => return None,
            _ if name == rest.len()
                && !is_all
                && (in_object || rest.len() < 3 && !rest.is_ascii() || rest.is_empty()) =>
            {
                return None;
            }
            _ => in_object && name > 0 && matches!(rest.get(name), Some(b':' | b'=')),
        };
        Some(if is_json {
            Opening::Json
        } else {
            Opening::Unsure
        })
    }

    /// Whether the bracket that it stopped at is written as in `rows[0]` or `string[]`.
    pub(super) fn is_at_index(&self, text: &[u8]) -> bool {
        let is_joined = |it: &u8| it.is_ascii_alphanumeric() || b"_])".contains(it);
        self.lead == Lead::Words
            && text[self.at] == b'['
            && text[..self.at].last().is_some_and(is_joined)
    }

    /// Goes on to the first thing outside reasoning that looks like the answer, and tells whether it has come.
    ///
    /// That is for showing a value as it grows. Only all of the reply tells what the answer is.
    pub fn seek_value(&mut self, plan: &Plan, text: &[u8]) -> bool {
        while let Some(stop) = self.seek(text, false) {
            let Stop::Byte(first) = stop else { continue };
            match self.looks_like_answer(plan, text, first) {
                Some(false) => self.pass_prose(text),
                verdict => return verdict.is_some(),
            }
        }
        false
    }

    /// Goes on after a value that has its `end` there, as long as there is no prose.
    pub fn seek_prose(&mut self, text: &[u8], end: usize) {
        self.at = self.at.max(end);
        while !self.has_passed(ChangeKind::Prose) {
            match self.seek(text, false) {
                Some(Stop::Byte(_) | Stop::Restart) => self.note(self.at, ChangeKind::Prose),
                None => break,
            }
        }
    }

    fn looks_like_answer(&self, plan: &Plan, text: &[u8], first: u8) -> Option<bool> {
        let (root, is_apart) = (plan.slot(plan.root), self.lead != Lead::Words);
        let (ahead, is_all) = window(&text[self.at..], false);
        match first {
            // What begins a reply so is no prose, and a watcher need not wait for its first name.
            b'{' if root.takes(first) && !self.has_passed(ChangeKind::Prose) => Some(true),
            b'{' | b'[' if self.opening(text, false)? == Opening::Json => {
                // `opening` has waited for these brackets, and for nothing past them.
                let holds_objects = brackets(ahead).contains(&b'{');
                Some(holds_objects || root.takes(first) && !self.is_at_index(text))
            }
            _ if !is_apart || !root.takes(first) => Some(false),
            b'"' => Some(true),
            _ => {
                // A list can be shown before its line has ended, once it is longer than `[1]`.
                let len = span(ahead, |it| {
                    !b"\n`<".contains(&it) && (it != b',' || first != b'[')
                });
                let is_json = match gpt_runtime::check_json(&ahead[..len], WINDOW) {
                    Ok(()) => ahead.get(len) != Some(&b','),
                    Err(why) => matches!(first, b'{' | b'[') && matches!(why.rule(), Rule::CutOff),
                };
                (is_all || len < ahead.len()).then_some(is_json)
            }
        }
    }
}

/// As much of `text` as may be looked at, and whether no more of that can come.
fn window(text: &[u8], ended: bool) -> (&[u8], bool) {
    (
        &text[..text.len().min(WINDOW)],
        ended || text.len() >= WINDOW,
    )
}

/// How many bytes at the start of `text` pass `test`.
pub(super) fn span(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|it| test(**it)).count()
}

/// The opening brackets and blanks that `text` begins with.
fn brackets(text: &[u8]) -> &[u8] {
    &text[..span(text, |it| b"{[".contains(&it) || it.is_ascii_whitespace())]
}

/// The row of the mark of reasoning that `text` begins with, and whether it is the opening one.
fn mark(text: &[u8], ended: bool) -> Option<Option<(usize, bool)>> {
    if !matches!(text[0], b'<' | b'[' | b'a' | 0x80..) {
        return Some(None);
    }
    for (row, marks) in REASONING.iter().enumerate() {
        if begins(text, marks.open, ended)? {
            return Some(Some((row, true)));
        } else if marks.closes_alone && begins(text, marks.close, ended)? {
            return Some(Some((row, false)));
        }
    }
    Some(None)
}

/// The length of the code fence that `text` begins with, and of its language.
fn fence(text: &[u8], ended: bool) -> Option<usize> {
    if !begins(text, "```", ended)? {
        return Some(0);
    }
    let (ahead, is_all) = window(text, ended);
    let ticks = span(ahead, |it| it == b'`');
    let has_language = ahead.get(ticks).is_some_and(u8::is_ascii_alphabetic);
    let len = ticks
        + span(&ahead[ticks..], |it| {
            has_language && it.is_ascii_alphanumeric()
        });
    (is_all || len < ahead.len()).then_some(len)
}

/// The length of the tag that `text` begins with, such as `<answer>` or `<|im_end|>`.
fn tag(text: &[u8], ended: bool) -> Option<usize> {
    let (ahead @ [b'<', inner @ ..], is_all) = window(text, ended) else {
        return Some(0);
    };
    let name = span(inner, |it| {
        it.is_ascii_alphanumeric() || b"/|_-:=.".contains(&it)
    });
    match ahead.get(1 + name) {
        Some(b'>') if name > 0 && !inner[0].is_ascii_digit() => Some(name + 2),
        None if !is_all => None,
        _ => Some(0),
    }
}
