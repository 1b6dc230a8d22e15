//! Tells what stands at one place outside reasoning: an answer, a mention of a value, or prose.

use super::scan::{Lead, Opening, WINDOW, span};
use super::tally::{Claim, Terms};
use super::{Answer, Finder, words, wrapper};
use crate::ChangeKind;
use crate::json::{self, Broken, Json, Parsed, Value, holds_json};
use crate::prepared::Prepared;
use gpt_form::plan::{Folded, Slot};

/// What follows a value on its line.
#[derive(Clone, Copy, PartialEq)]
enum Tail {
    Nothing,
    /// The end of its sentence.
    Stop,
    Words,
}

impl Finder<'_> {
    /// Reads what begins with `byte`, and moves past it.
    pub(super) fn read(&mut self, byte: u8) {
        let (text, at) = (self.text.as_bytes(), self.scanner.at);
        let is_word_start = !text[..at].last().is_some_and(|it| is_in_word(*it))
            || self.scanner.lead != Lead::Words;
        let is_read = match byte {
            b'{' | b'[' => self.bracket(byte),
            b'_' => false,
            _ => {
                is_word_start
                    && self.text.is_char_boundary(at)
                    && (self.member() || self.scalar(byte))
            }
        };
        if !is_read {
            self.tally.prose(text, at);
            self.scanner.pass_prose(text);
        }
    }

    fn root(&self) -> &Slot {
        self.plan.slot(self.plan.root)
    }

    /// Whether the root is a list whose items may begin with `byte`.
    fn items_take(&self, byte: u8) -> bool {
        self.plan
            .first_items(self.plan.root)
            .any(|it| self.plan.slot(it).takes(byte))
    }

    fn bracket(&mut self, byte: u8) -> bool {
        let (text, at) = (self.text.as_bytes(), self.scanner.at);
        let opening = self
            .scanner
            .opening(text, true)
            .expect("the text has ended");
        if opening == Opening::Quoted {
            return false;
        }
        let parsed = match self.known == Some(at) {
            true => json::parse(self.text, at, usize::MAX),
            false => json::parse_reply(self.text, at),
        };
        let is_due = self.root().takes(byte) || self.items_take(byte);
        let claim = match (&parsed.json, parsed.broken) {
            (Some(json), None) if self.is_schema(json) => None,
            (Some(json), None) => self.claim_of_whole(json, is_due, parsed.end),
            _ if self.is_broken_answer(&parsed, &opening, is_due) => {
                Some(Claim::Answer(Terms::None))
            }
            // It is prose after all, and may have swallowed the start of an answer.
            _ => match self.fuel.checked_sub(parsed.end - at) {
                Some(fuel) => {
                    self.fuel = fuel;
                    return false;
                }
                None => Some(Claim::Answer(Terms::None)),
            },
        };
        self.count(parsed, claim);
        true
    }

    fn claim_of_whole(&self, json: &Json, is_due: bool, end: usize) -> Option<Claim> {
        let items = json.items().unwrap_or_default();
        let is_number = |it: &Json| matches!(it.value, Value::Number(_));
        let is_note = matches!(items, [only] if is_number(only)) && !self.items_take(b'0');
        match self.claim_by_place(end, false) {
            _ if has_member(json) => Some(Claim::Answer(Terms::None)),
            _ if items.len() <= 1 && self.scanner.is_at_index(self.text.as_bytes()) => None,
            // No such value is due, so it says nothing unless it is given as the answer.
            claim @ Claim::Answer(Terms::None) if is_note && self.root().takes(b'[') => Some(claim),
            _ if is_note => None,
            claim if !is_due => self.is_offered(claim).then_some(claim),
            _ if !items.iter().all(is_number) => Some(Claim::Answer(Terms::None)),
            Claim::Mention if items.len() > 1 => Some(Claim::Rival),
            claim => Some(claim),
        }
    }

    fn is_broken_answer(&self, parsed: &Parsed, opening: &Opening, is_due: bool) -> bool {
        let (text, at) = (self.text.as_bytes(), self.scanner.at);
        let (end, broken) = parsed.broken.expect("it is broken");
        let ahead = &text[at..text.len().min(at + WINDOW)];
        let has_object = ahead
            .iter()
            .take_while(|it| !b"\"'".contains(it))
            .any(|it| *it == b'{');
        let phrase = span(ahead, |it| !b"]})\n".contains(&it));
        match (broken, ahead.get(phrase)) {
            (Broken::Depth(_) | Broken::Values(_), _) => true,
            _ if *opening == Opening::Json => is_due || has_object,
            _ if parsed.json.as_ref().is_some_and(has_member) => true,
            // An interval, such as `[1, 30)`.
            _ if !is_due || text.get(end) == Some(&b')') => false,
            _ if parsed.deliberate || broken == Broken::CutOff => true,
            // Words in brackets, such as `[red, green]`.
            (_, closer) => {
                match self.tail(at + phrase + usize::from(closer.is_some_and(|it| *it != b'\n'))) {
                    Tail::Nothing if self.scanner.lead != Lead::Words => true,
                    Tail::Words => false,
                    _ => {
                        parsed.json.as_ref().is_some_and(|it| it.size() > 1)
                            || ahead[..phrase].contains(&b',')
                    }
                }
            }
        }
    }

    /// Reads a name and a scalar that stand outside any object, as after a bracket that closed early.
    fn member(&mut self) -> bool {
        let (text, at) = (self.text.as_bytes(), self.scanner.at);
        let ahead = &text[at..text.len().min(at + WINDOW)];
        let (name, len) = match ahead {
            [quote @ (b'"' | b'\''), rest @ ..] => {
                let len = span(rest, |it| it != *quote && it != b'\n');
                (at + 1..at + 1 + len, len + 2)
            }
            _ => (at..at + span(ahead, is_in_word), span(ahead, is_in_word)),
        };
        let after = ahead.get(len..).unwrap_or_default();
        let [b':' | b'=', after @ ..] = &after[span(after, |it| b" *`".contains(&it))..] else {
            return false;
        };
        let start = at + ahead.len() - after.len() + span(after, |it| b" *`".contains(&it));
        let (is_quoted, name) = (name.start > at, &self.text[name]);
        let is_name = super::names::is_member_name(self.plan, self.plan.root, name)
            || is_quoted && !self.root().takes_scalars();
        let Some((
            Parsed {
                json: Some(value),
                broken: None,
                end,
                ..
            },
            _,
        )) = self.scalar_at(start).filter(|_| is_name)
        else {
            return false;
        };
        let is_member = is_quoted
            || self.tail(end) != Tail::Words
            || matches!(text.get(end), Some(b',' | b'}'));
        if is_member {
            self.tally.member(at, name, value);
            self.scanner.pass_words(end);
        }
        is_member
    }

    fn scalar(&mut self, byte: u8) -> bool {
        let (at, is_apart) = (self.scanner.at, self.scanner.lead != Lead::Words);
        let is_worth_reading = match byte {
            _ if is_apart => true,
            b'"' | 0xe2 => self.root().takes_strings() && !self.text[..at].ends_with('\\'),
            _ => self.root().takes(byte.to_ascii_lowercase()),
        };
        let Some((parsed, first)) = is_worth_reading.then(|| self.scalar_at(at)).flatten() else {
            return self.listed_word();
        };
        // In a sentence, quotes pair up only within a line, and outside words.
        let line = span(&self.text.as_bytes()[at..parsed.end], |it| it != b'\n');
        let is_before_word = |at: usize| self.text[at..].starts_with(char::is_alphanumeric);
        let parsed = match byte == b'"'
            && !is_apart
            && (at + line < parsed.end || is_before_word(parsed.end))
        {
            false => parsed,
            true if is_before_word(at + 1) && at + line < parsed.end => Parsed::broken(at + line),
            true => return false,
        };
        let is_stringified = parsed
            .json
            .as_ref()
            .and_then(Json::as_str)
            .is_some_and(holds_json);
        let rest = self.text[parsed.end..]
            .trim_start_matches(|c: char| c.is_ascii_whitespace() || c == '`');
        let claim = match self.claim_by_place(parsed.end, true) {
            _ if rest.is_empty()
                && !self.scanner.has_passed(ChangeKind::Prose)
                && self.tally.is_empty() =>
            {
                Claim::Answer(Terms::None)
            }
            claim if self.root().takes(first) => claim,
            claim if (is_stringified || first == b'n') && self.is_offered(claim) => claim,
            claim if self.items_take(first) && self.is_offered(claim) => Claim::Rival,
            _ => return self.listed_word(),
        };
        self.count(parsed, Some(claim));
        true
    }

    /// Reads one of the root's listed values that is written as a word of prose.
    fn listed_word(&mut self) -> bool {
        let (at, words) = (self.scanner.at, &self.plan.slot(self.plan.root).words);
        let end = at
            + span(&self.text.as_bytes()[at..], |it| {
                is_in_word(it) && !words.is_empty()
            });
        let Some(Folded::One(index)) = (end > at).then(|| words.fold(&self.text[at..end])) else {
            return false;
        };
        let value = Value::String(words.get(index).into());
        let claim = match self.claim_by_place(end, true) {
            Claim::Answer(_) => Claim::Rival,
            claim => claim,
        };
        self.count(Parsed::of(Json::new(at..end, value), end), Some(claim));
        true
    }

    /// The scalar that begins at `at`, be it whole or broken, and the byte that its type begins with in JSON.
    fn scalar_at(&self, at: usize) -> Option<(Parsed, u8)> {
        let rest = &self.text.as_bytes()[at..];
        let (len, first) = match rest {
            [b'"' | b'\'', ..] => (rest.len(), b'"'),
            [0xe2, 0x80, 0x9c, ..] => {
                let ahead = &self.text[at..self.text.floor_char_boundary(at + WINDOW)];
                (ahead.find('”')? + '”'.len_utf8(), b'"')
            }
            [b'0'..=b'9', ..] | [b'-', b'0'..=b'9', ..] => {
                let run = span(rest, |it| it.is_ascii_digit() || b".eE+-".contains(&it));
                (rest[..run].iter().rposition(u8::is_ascii_digit)? + 1, b'0')
            }
            _ => match &rest[..span(rest, is_in_word)] {
                b"true" | b"True" => (4, b't'),
                b"false" | b"False" => (5, b'f'),
                b"null" | b"None" => (4, b'n'),
                _ => return None,
            },
        };
        let parsed = json::parse_reply(&self.text[..at + len], at);
        let is_whole =
            matches!(rest[0], b'"' | b'\'') || parsed.broken.is_none() && parsed.end == at + len;
        // Otherwise it is a date, a range or the like.
        Some((
            if is_whole {
                parsed
            } else {
                Parsed::broken(at + len)
            },
            first,
        ))
    }

    /// What is made of something that prose has too, by where it stands.
    fn claim_by_place(&self, end: usize, is_scalar: bool) -> Claim {
        let labels = self.scanner.labels;
        match (self.scanner.lead, self.tail(end)) {
            (Lead::Nothing, Tail::Nothing) if is_scalar && labels > 0 => {
                Claim::Answer(Terms::LastLabel(labels))
            }
            (Lead::Nothing, Tail::Nothing) => Claim::Answer(Terms::None),
            (Lead::Label, Tail::Nothing) if self.is_announced() || self.is_label_all() => {
                Claim::Answer(Terms::OnlyLabel)
            }
            // A line may begin with the number of a paragraph, or of a note.
            (Lead::Nothing, _)
                if is_scalar && matches!(self.text.as_bytes()[end..], [b'.' | b')', b' ', ..]) =>
            {
                Claim::Mention
            }
            (Lead::Nothing, _) if is_scalar => Claim::Rival,
            (Lead::Nothing | Lead::Words, Tail::Words) => Claim::Mention,
            _ => Claim::Rival,
        }
    }

    /// The sentence before the value.
    fn label(&self) -> &str {
        let at = self.scanner.at;
        let before = &self.text[self.text.ceil_char_boundary(at.saturating_sub(WINDOW))..at];
        before
            .trim_end()
            .rsplit(['\n', '.', '!', '?'])
            .next()
            .unwrap_or_default()
    }

    fn is_announced(&self) -> bool {
        words::announces(self.label(), &self.plan.form.title)
    }

    /// Whether the label is all the prose so far, so that no answer can have come in words.
    fn is_label_all(&self) -> bool {
        let start = self.text[..self.scanner.at].trim_end().len() - self.label().len();
        let first = self
            .scanner
            .passed
            .iter()
            .find(|it| it.1 == ChangeKind::Prose);
        first.is_some_and(|it| it.0 >= start) && !words::denies(self.label())
    }

    /// Whether a value of a kind that is not due is given as the answer all the same.
    fn is_offered(&self, claim: Claim) -> bool {
        matches!(claim, Claim::Answer(_))
            && (self.scanner.lead == Lead::Nothing || self.is_announced())
    }

    fn tail(&self, end: usize) -> Tail {
        let (text, at) = (self.text.as_bytes(), self.scanner.at);
        let rest = text.get(end..).unwrap_or_default();
        // In `f() {}` within backticks, the brackets are only the end of some code.
        let is_code = text[..at].ends_with(b"`");
        let emphasis = span(rest, |it| b" \t\r*_".contains(&it) || is_code && it == b'`');
        match &rest[emphasis..] {
            [] | [b'\n', ..] | [b'`', b'`', b'`', ..] | [b'<', b'/' | b'|', ..] => Tail::Nothing,
            [b'.' | b'!', next @ ..] if next.first().is_none_or(u8::is_ascii_whitespace) => {
                Tail::Stop
            }
            _ => Tail::Words,
        }
    }

    fn is_schema(&self, json: &Json) -> bool {
        let schemas = self.shown.into_iter().flat_map(Prepared::schemas);
        let trees = || {
            schemas
                .filter_map(|it| Json::strict(it, json::MAX_DEPTH))
                .collect()
        };
        ["type", "anyOf", "$ref", "enum"]
            .iter()
            .any(|it| json.get(it).is_some())
            && self.schema_trees.get_or_init(trees).contains(json)
    }

    /// Moves past a value, and tallies it unless it is prose.
    fn count(&mut self, parsed: Parsed, claim: Option<Claim>) {
        let at = self.scanner.at;
        let end = match parsed.broken {
            Some((offset, _)) => offset.max(at + 1),
            None => parsed.end,
        };
        let is_heeded = |it: &Claim| self.tally.heeds(self.text, at, *it);
        let Some(mut claim) = claim.filter(is_heeded) else {
            return self.scanner.pass_words(end);
        };
        let mut answer = Answer {
            span: at..end,
            value: parsed.json.clone(),
            parsed,
            around: Vec::new(),
        };
        if self.mends
            && let Err(doubt) = wrapper::take_off(self.plan, &mut answer)
        {
            self.tally.doubt(doubt);
        }
        let is_object = answer
            .value
            .as_ref()
            .is_some_and(|it| it.entries().is_some());
        if is_object && !self.root().takes(b'{') && self.items_take(b'{') {
            claim = match (self.scanner.lead, self.tail(end)) {
                (_, Tail::Words) => Claim::Rival,
                (lead, tail) => Claim::Item {
                    has_line: self.mends && lead == Lead::Nothing && tail == Tail::Nothing,
                },
            };
        }
        let is_quoting = self.scanner.is_quoting;
        match self
            .tally
            .count(self.text.as_bytes(), answer, claim, is_quoting)
        {
            Some(ChangeKind::Prose) => self.scanner.pass_words(end),
            kind => {
                kind.into_iter()
                    .for_each(|kind| self.scanner.note(at, kind));
                self.scanner.pass_value(end);
            }
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte >= 0x80
}

/// Whether it is an object with a member, or a list that holds one.
fn has_member(json: &Json) -> bool {
    json.entries().is_some_and(|it| !it.is_empty())
        || json.items().is_some_and(|it| it.iter().any(has_member))
}
