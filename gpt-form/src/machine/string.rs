//! Strings and member names. Each step says whether its string has ended.
//!
//! A string is scanned as far as it has arrived, and only then held to the candidates. If none is
//! left, it is read again a character at a time, so that the fault is the same for any cutting.

use super::lex::{self, Piece};
use super::seen::Seen;
use super::{Candidate, Machine, Observer, Refusal, State, Step, keep};
use crate::Unique;
use crate::plan::{Entries, Members, Plan, Runs, Slot};

/// The string that is being read.
#[derive(Default)]
pub(super) struct Reading {
    pub is_name: bool,
    pub chars: usize,
    /// The greatest length, if nothing else can condemn it before its end.
    pub only_max: Option<usize>,
    /// Whether `text` stands in for the body, which has an escape.
    unescaped: bool,
    text: Vec<u8>,
}

/// What follows the text so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Due {
    Anything,
    Character,
    End,
}

impl Reading {
    /// Its characters from `start` to `at`, if they are kept.
    #[inline(always)]
    pub fn text<'a>(&'a self, body: &'a [u8], start: usize, at: usize) -> &'a [u8] {
        if self.unescaped {
            &self.text
        } else {
            &body[start + 1..at]
        }
    }
}

impl<O: Observer> Machine<O> {
    #[inline(always)]
    pub(super) fn begin_name(&mut self, plan: &Plan, body: &[u8]) -> Step<bool> {
        if self.state == State::FirstName {
            self.make_room(plan)?;
            self.state = State::Name;
        }
        self.top.name = self.at;
        if let [candidate] = &mut self.live[self.top.first..]
            && !(self.top.remembers | self.top.keyed)
            && let Entries::Members(members) = &plan.containers[candidate.container].entries
            && let quoted @ [_, ..] = members.names.quoted(candidate.next)
            && candidate.has >> candidate.next & 1 == 0
        {
            let written = &body[self.at..];
            if written.starts_with(quoted) {
                candidate.take(members, candidate.next);
                self.at += quoted.len();
                (self.start, self.state) = (self.at, State::Colon);
                return Ok(true);
            } else if written.len() < 32 && quoted.starts_with(written) {
                // It is cheaper to begin again when more has arrived.
                return Ok(false);
            }
        }
        self.start = self.at;
        (self.string.is_name, self.string.only_max) = (true, None);
        self.rewind(plan);
        self.read_string(plan, body)
    }

    #[inline(always)]
    pub(super) fn begin_string(&mut self, plan: &Plan, body: &[u8]) -> Step<bool> {
        if let [only] = self.candidates()
            && !self.top.compares
            && let Some(text) = lex::plain_string(body, self.at + 1)
            && plan.slot(only.slot).surely_admits(text)
        {
            self.mark();
            self.at += text.len() + 2;
            return self.end_value(plan).map(|()| true);
        }
        let (mut max, mut reads_text) = (0, self.top.compares);
        let takes_strings = |candidate: &mut Candidate| {
            let slot = plan.slot(candidate.slot);
            max = slot.texts.iter().fold(max, |max, rule| max.max(rule.max));
            reads_text |= slot.reads_text;
            slot.takes_strings()
        };
        if !self.keep(takes_strings) {
            return Err(Refusal::Type);
        }
        self.mark();
        (self.string.is_name, self.string.only_max) = (false, (!reads_text).then_some(max));
        self.rewind(plan);
        self.read_string(plan, body)
    }

    /// Goes to just after the string's opening quote.
    #[inline(always)]
    pub(super) fn rewind(&mut self, plan: &Plan) {
        (self.at, self.state) = (self.start + 1, State::String);
        (self.string.chars, self.string.unescaped) = (0, false);
        self.runs.clear();
        if self.string.only_max.is_none() && !plan.patterns.is_empty() {
            for candidate in &self.live[self.top.first..] {
                let rules = candidate
                    .string_slot(plan, self.string.is_name)
                    .map(|it| &it.texts);
                for &position in rules.into_iter().flatten().flat_map(|rule| &rule.patterns) {
                    self.runs.start(&plan.patterns, position);
                }
            }
        }
    }

    #[inline]
    pub(super) fn read_string(&mut self, plan: &Plan, body: &[u8]) -> Step<bool> {
        let scanned = self.scan(body, body.len(), true);
        match (scanned, self.string.only_max) {
            (Ok(Due::End), _) if self.end_string(plan, body)? => Ok(true),
            (Ok(due @ (Due::Anything | Due::Character)), Some(max))
                if self.string.chars + usize::from(due == Due::Character) <= max =>
            {
                self.observer.show(self.at, true);
                Ok(false)
            }
            (Ok(due @ (Due::Anything | Due::Character)), None) if self.goes_on(plan, body, due) => {
                Ok(false)
            }
            _ if self.finds_place => Err(self.blame(plan, body)),
            _ => Err(Refusal::Text(Due::Anything)),
        }
    }

    /// Reads the characters that begin before `limit`, as far as they have arrived.
    #[inline(always)]
    pub(super) fn scan(&mut self, body: &[u8], limit: usize, are_new: bool) -> Step<Due> {
        let (mut at, mut chars) = (self.at, self.string.chars);
        let mut from = at;
        let due = loop {
            let end = lex::plain(&body[..limit], at);
            (chars, at) = (chars + end - at, end);
            let Some(&first) = body[..limit].get(at) else {
                break Ok(Due::Anything);
            };
            let piece = match first {
                b'"' => break Ok(Due::End),
                b'\\' => lex::escape(&body[at..]),
                ..b' ' => break Err(Refusal::Control),
                _ => lex::character(&body[at..]),
            };
            match piece {
                Piece::Char(c, len) => {
                    if first == b'\\' {
                        if len > 2 && are_new && !self.string.is_name {
                            self.observer.escape(c);
                        }
                        if self.string.only_max.is_none() {
                            self.take_escape(body, from..at, c);
                            from = at + len;
                        }
                    }
                    (chars, at) = (chars + 1, at + len);
                }
                Piece::Unfinished => break Ok(Due::Character),
                Piece::LoneSurrogate => break Err(Refusal::LoneSurrogate),
                Piece::Invalid if first == b'\\' => break Err(Refusal::Syntax("a valid escape")),
                Piece::Invalid => break Err(Refusal::InvalidUtf8),
            }
        };
        if self.string.only_max.is_none() {
            self.take(&body[from..at]);
        }
        (self.at, self.string.chars) = (at, chars);
        due
    }

    #[inline]
    fn take(&mut self, text: &[u8]) {
        self.runs.feed(text);
        if self.string.unescaped {
            self.string.text.extend_from_slice(text);
        }
    }

    fn take_escape(&mut self, body: &[u8], before: std::ops::Range<usize>, c: char) {
        if !std::mem::replace(&mut self.string.unescaped, true) {
            self.string.text.clear();
            self.string
                .text
                .extend_from_slice(&body[self.start + 1..before.start]);
        }
        self.take(&body[before]);
        self.take(c.encode_utf8(&mut [0; 4]).as_bytes());
    }

    /// Whether some candidate can still take the string. Shows it, unless only listed ones are due.
    fn goes_on(&mut self, plan: &Plan, body: &[u8], due: Due) -> bool {
        let so_far = self.so_far(body, due);
        let goes_on = self.candidates().iter().any(|it| so_far.suits(plan, it));
        let is_open = |it: &Candidate| !plan.slot(it.slot).texts.is_empty();
        if goes_on && !so_far.is_name && self.candidates().iter().any(is_open) {
            self.observer.show(self.at, true);
        }
        goes_on
    }

    #[inline(always)]
    pub fn so_far<'a>(&'a self, body: &'a [u8], due: Due) -> SoFar<'a> {
        SoFar {
            text: self.string.text(body, self.start, self.at),
            chars: self.string.chars + usize::from(due == Due::Character),
            due,
            is_name: self.string.is_name,
            runs: &self.runs,
            seen: (&self.seen, self.top.start),
        }
    }

    /// Takes the closing quote, unless no candidate admits the string.
    #[inline(always)]
    fn end_string(&mut self, plan: &Plan, body: &[u8]) -> Step<bool> {
        self.runs.end();
        let so_far = SoFar {
            text: self.string.text(body, self.start, self.at),
            chars: self.string.chars,
            due: Due::End,
            is_name: self.string.is_name,
            runs: &self.runs,
            seen: (&self.seen, self.top.start),
        };
        if so_far.is_name {
            let named = keep(&mut self.live, self.top.first, |it| so_far.names(plan, it));
            return if named {
                self.end_name(plan, body).map(|()| true)
            } else {
                Ok(false)
            };
        }
        if !keep(&mut self.live, self.top.first, |it| {
            so_far.fits(plan.slot(it.slot))
        }) {
            return Ok(false);
        }
        if self.top.compares {
            // A repeated string is shown as far as it would be in smaller pieces.
            self.goes_on(plan, body, Due::Anything);
            let string = std::mem::take(&mut self.string);
            let text = string.text(body, self.start, self.at);
            let compared = self.compare(plan, |out| out.extend(b"\"".iter().chain(text)));
            self.string = string;
            compared?;
        }
        self.at += 1;
        self.end_value(plan).map(|()| true)
    }

    /// Whether the innermost object has the member at `index`, as `candidate` reads it.
    pub fn has(&self, candidate: &Candidate, members: &Members, index: usize) -> bool {
        candidate.has(members, index, (&self.seen, self.top.start))
    }

    fn end_name(&mut self, plan: &Plan, body: &[u8]) -> Step {
        let name = self.string.text(body, self.start, self.at);
        let depth = self.outer.len();
        if self.top.remembers && !self.seen.insert(self.top.start, |out| out.extend(name)) {
            return Err(Refusal::RepeatedName);
        }
        if self.top.keyed {
            let mut lists = self.live[self.outer[depth - 1].first..self.top.first].iter();
            self.top.compares = lists.any(|list| {
                matches!(plan.containers[list.container].unique(), Unique::Member(key) if key.as_bytes() == name)
            });
        }
        self.pass(State::Colon);
        Ok(())
    }

    /// Finds the first character at which the string is lost, and stops there.
    #[cold]
    fn blame(&mut self, plan: &Plan, body: &[u8]) -> Refusal {
        self.string.only_max = None;
        self.rewind(plan);
        loop {
            if !self.goes_on(plan, body, Due::Anything) {
                return Refusal::Text(Due::Anything);
            }
            if body[self.at] == b'"' {
                self.runs.end();
                return Refusal::Text(Due::End);
            }
            if !self.goes_on(plan, body, Due::Character) {
                return Refusal::Text(Due::Character);
            }
            if let Err(stop) = self.scan(body, self.at + 1, false) {
                return stop;
            }
        }
    }
}

/// A string as far as it has been read.
pub struct SoFar<'a> {
    pub text: &'a [u8],
    /// With the character that is due, if one is.
    pub chars: usize,
    due: Due,
    pub is_name: bool,
    pub runs: &'a Runs,
    seen: (&'a Seen, usize),
}

impl SoFar<'_> {
    /// Whether it is, or can become, a string that `slot` admits without listing it.
    #[inline(always)]
    fn is_free(&self, slot: &Slot) -> bool {
        slot.texts.iter().any(|rule| {
            self.chars <= rule.max
                && self.runs.lost(&rule.patterns).is_none()
                && (self.due != Due::End || self.chars >= rule.min && rule.finds(self.text))
        })
    }

    /// Whether `slot` admits it, now that it is whole.
    #[inline(always)]
    fn fits(&self, slot: &Slot) -> bool {
        self.is_free(slot) || slot.words.find(self.text).is_some()
    }

    /// Whether it can still become what `candidate` wants.
    fn suits(&self, plan: &Plan, candidate: &Candidate) -> bool {
        let more = usize::from(self.due == Due::Character);
        match (
            candidate.string_slot(plan, self.is_name),
            plan.containers.get(candidate.container),
        ) {
            (Some(slot), _) => self.is_free(slot) || slot.words.any_from(self.text, more, |_| true),
            (_, container) => container
                .and_then(|it| it.members())
                .is_some_and(|members| {
                    (members.names)
                        .any_from(self.text, more, |it| !candidate.has(members, it, self.seen))
                }),
        }
    }

    /// Takes it as the next name of `candidate`, if it can be that.
    #[inline(always)]
    fn names(&self, plan: &Plan, candidate: &mut Candidate) -> bool {
        match &plan.containers[candidate.container].entries {
            Entries::Members(members) => match members.names.find(self.text) {
                Some(index) if !candidate.has(members, index, self.seen) => {
                    candidate.take(members, index);
                    true
                }
                _ => false,
            },
            Entries::Pairs { key, value } => {
                candidate.slot = *value;
                self.fits(plan.slot(*key))
            }
            _ => false,
        }
    }
}

impl Candidate {
    #[inline]
    pub(super) fn has(
        &self,
        members: &Members,
        index: usize,
        (seen, owner): (&Seen, usize),
    ) -> bool {
        match index {
            ..64 => self.has >> index & 1 == 1,
            _ => seen.contains(owner, members.names.get(index).as_bytes()),
        }
    }

    #[inline(always)]
    fn take(&mut self, members: &Members, index: usize) {
        let field = &members.fields[index];
        self.has |= 1_u64.unbounded_shl(index as u32);
        self.lacks -= usize::from(field.required);
        (self.slot, self.next) = (field.value, index + 1);
    }

    /// What it wants of a value that is a string, or of a map's key.
    #[inline]
    pub fn string_slot<'p>(&self, plan: &'p Plan, is_name: bool) -> Option<&'p Slot> {
        match is_name.then(|| &plan.containers[self.container].entries) {
            None => Some(plan.slot(self.slot)),
            Some(Entries::Pairs { key, .. }) => Some(plan.slot(*key)),
            Some(_) => None,
        }
    }
}
