//! Counts the answers in a reply. There must be one, and nothing that reads as more of it.

use super::scan::WINDOW;
use super::{Answer, Doubt, Scanner, tells_of_gap};
use crate::ChangeKind;
use crate::json::{Broken, Json, MAX_VALUES, Parsed, Value};
use crate::problem::Problem;

/// What a value claims to be, by its kind and its place.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Claim {
    Answer(Terms),
    /// An object where a list of them is due. Several that have a line each are that list.
    Item {
        has_line: bool,
    },
    /// It ends a sentence or follows a label. It is never taken, but the answer must not differ.
    Rival,
    /// It is in the middle of a sentence. After the answer it is a rival, since it may take that back.
    Mention,
}

/// What must hold of the whole reply for an answer to be taken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Terms {
    None,
    /// The reply has no more labels than this.
    LastLabel(usize),
    /// The reply has one label, and no word after the value.
    OnlyLabel,
}

/// Prose may restate this many of the answer's members.
const RESTATED: usize = 64;

#[derive(Default)]
pub(super) struct Tally {
    answer: Option<(Answer, Claim)>,
    /// The items after the first, where each has a line.
    lines: Vec<Answer>,
    values: usize,
    doubt: Option<Doubt>,
    /// Where the last mention that was not counted begins.
    mention: Option<usize>,
    /// Members that stand outside any object.
    members: Vec<(usize, String, Json)>,
    /// How many of `{`, `[` and `(` prose has left open since the last value, and where the last of each is.
    open: [(usize, usize); 3],
}

impl Tally {
    pub fn is_empty(&self) -> bool {
        self.answer.is_none()
    }

    pub fn doubt(&mut self, doubt: Doubt) {
        self.doubt.get_or_insert(doubt);
    }

    /// Whether the value at `at` is to be counted. A mention before the answer is not.
    pub fn heeds(&mut self, text: &str, at: usize, claim: Claim) -> bool {
        if claim == Claim::Mention && self.is_empty() {
            self.mention = Some(at);
            return false;
        }
        // As in "it is 8 or 9".
        if self
            .mention
            .take()
            .is_some_and(|it| claim == Claim::Rival && !text[it..at].contains('\n'))
        {
            self.doubt((at, Problem::InProse));
        }
        true
    }

    pub fn member(&mut self, at: usize, name: &str, value: Json) {
        match self.members.len() {
            RESTATED => self.doubt((at, Problem::More)),
            _ => self.members.push((at, name.to_owned(), value)),
        }
    }

    /// Takes a byte of prose. A bracket that closes nothing may be the answer's true end.
    pub fn prose(&mut self, text: &[u8], at: usize) {
        if let Some(kind) = b"{[(".iter().position(|it| *it == text[at]) {
            self.open[kind] = (self.open[kind].0 + 1, at);
        } else if let Some(kind) = b"}])".iter().position(|it| *it == text[at]) {
            let before = text[..at]
                .trim_ascii_end()
                .last()
                .copied()
                .unwrap_or_default();
            let is_near = |(count, last): (usize, usize)| {
                count > 0 && at - last < WINDOW && !text[last..at].contains(&b'\n')
            };
            let ends_interval = kind == 1 && before.is_ascii_digit() && is_near(self.open[2]);
            let open = &mut self.open[if ends_interval { 2 } else { kind }];
            let ends_value = before.is_ascii_digit()
                || b"\"'".contains(&before) && text.get(at + 1) != Some(&before);
            let is_matched = if ends_value {
                is_near(*open)
            } else {
                open.0 > 0 || self.answer.is_none()
            };
            open.0 = open.0.saturating_sub(1);
            if !is_matched && text[at] != b')' {
                self.doubt((at, Problem::More));
            }
        }
    }

    /// Takes a value, and tells what it counts as if not as the answer itself.
    pub fn count(
        &mut self,
        text: &[u8],
        new: Answer,
        claim: Claim,
        is_quoted: bool,
    ) -> Option<ChangeKind> {
        let is_taken = |claim| matches!(claim, Claim::Answer(_) | Claim::Item { .. });
        if is_taken(claim) {
            self.open = Default::default();
            if let Some(at) = sequel(text, new.span.end, is_quoted) {
                self.doubt((at, Problem::More));
            }
        }
        let Some((old, old_claim)) = &self.answer else {
            self.values = new.parsed.values;
            self.answer = Some((new, claim));
            return (!is_taken(claim)).then_some(ChangeKind::Prose);
        };
        let is_item = |claim| matches!(claim, Claim::Item { .. });
        let last = self.lines.last().unwrap_or(old).span.end;
        if self.doubt.is_some() {
            // Nothing can be taken any more.
        } else if let Some((offset, broken)) = new.parsed.broken.filter(|_| is_taken(claim)) {
            self.doubt((offset, broken.into()));
        } else if [*old_claim, claim] == [Claim::Item { has_line: true }; 2]
            && text[last..new.span.start].trim_ascii_start().is_empty()
        {
            self.values += new.parsed.values;
            match self.values {
                ..=MAX_VALUES => self.lines.push(new),
                _ => self.doubt((new.span.start, Broken::Values(MAX_VALUES).into())),
            }
            return Some(ChangeKind::Lines);
        } else if is_item(claim)
            || is_item(*old_claim)
            || new.value.is_none()
            || new.value != old.value
        {
            self.doubt((new.span.start, Problem::Ambiguous));
        } else if !is_taken(*old_claim) && is_taken(claim) {
            self.answer = Some((new, claim));
            return None;
        }
        Some(ChangeKind::Prose)
    }

    /// The answer, unless nothing in the reply looked like one.
    pub fn settle(mut self, text: &str, scanner: Scanner) -> Option<Result<Answer, Doubt>> {
        let (mut answer, claim) = self.answer.take()?;
        let (end, thought) = (
            self.lines.last().unwrap_or(&answer).span.end,
            scanner.last_reasoning,
        );
        // Items that no bracket closes may be only the first, and reasoning after an answer may take it back.
        if matches!(claim, Claim::Item { .. }) && tells_of_gap(&text[end..]) {
            self.doubt((end, Problem::More));
        } else if thought >= end && ["{\"", "[\""].iter().any(|it| text[thought..].contains(it)) {
            self.doubt((thought, Problem::Ambiguous));
        }
        let is_plain = match claim {
            Claim::Answer(Terms::None) | Claim::Item { .. } => true,
            Claim::Answer(Terms::LastLabel(labels)) => scanner.labels == labels,
            Claim::Answer(Terms::OnlyLabel) => {
                scanner.labels == 1 && scanner.last_word <= answer.span.start
            }
            Claim::Rival | Claim::Mention => false,
        };
        answer.around.extend(scanner.passed);
        // The faults of a broken answer say more than any doubt.
        if is_plain && answer.parsed.broken.is_some() {
            return Some(Ok(answer));
        }
        let restated = |name| answer.value.as_ref().and_then(|it| it.get(name));
        let more = self
            .members
            .iter()
            .find(|(_, name, value)| restated(name) != Some(value));
        Some(match self.doubt.or(more.map(|it| (it.0, Problem::More))) {
            Some(doubt) => Err(doubt),
            None if !is_plain => Err((answer.span.start, Problem::InProse)),
            None if self.lines.is_empty() => Ok(answer),
            None => Ok(list(answer, self.lines)),
        })
    }
}

/// Where JSON goes on after a value that ends at `end`, as it does when a bracket or a quote came too early.
fn sequel(text: &[u8], end: usize, is_quoted: bool) -> Option<usize> {
    let rest = text[end..].trim_ascii_start();
    let at = text.len() - rest.len();
    let goes_on = match rest {
        [b',', next @ ..] => matches!(
            next.trim_ascii_start(),
            [b'"' | b'\'' | b'{' | b'[' | b'-' | b'0'..=b'9' | b'.', ..]
        ),
        [b'"' | b'\'', ..] => !is_quoted && !text[end..at].contains(&b'\n'),
        _ => false,
    };
    goes_on.then_some(at)
}

/// The list that objects make which have a line each.
fn list(first: Answer, others: Vec<Answer>) -> Answer {
    let span = first.span.start..others.last().map_or(first.span.end, |it| it.span.end);
    let (mut written, mut items, mut liberties, mut around) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let mut values = 0;
    for line in [first].into_iter().chain(others) {
        written.extend(line.parsed.json);
        items.extend(line.value);
        liberties.extend(line.parsed.liberties);
        around.extend(line.around);
        values += line.parsed.values;
    }
    // It has no bracket, and so its place is after its items.
    let list = |items: Vec<Json>| Json::new(span.end..span.end, Value::Array(items.into()));
    Answer {
        parsed: Parsed {
            liberties,
            values,
            ..Parsed::of(list(written), span.end)
        },
        value: Some(list(items)),
        span,
        around,
    }
}
