//! Surveys a whole reply: picks its value, and gives the findings their places.

use std::ops::Range;

use gpt_runtime::Rule;
use gpt_schema::pointer;

use super::locate::{Finder, Found, surroundings};
use super::{Findings, Mode, Note, Reading, Survey, parse};
use crate::json::{Broken, Json, Parsed};
use crate::plan::Plan;
use crate::problem::Problem;
use crate::{Change, ChangeKind, Fault, FaultKind, Faults};

/// A reply whose faults could all be mended. The matcher has yet to judge it.
pub(crate) struct Mended {
    pub written: Json,
    pub json: Json,
    pub changes: Vec<Change>,
}

/// What was meant as a value, and how it fits the form.
struct Candidate {
    span: Range<usize>,
    parsed: Parsed,
    reading: Option<Reading>,
}

impl Candidate {
    fn new(survey: &mut Survey<'_>, start: usize, parsed: Parsed) -> Self {
        let root = survey.plan.root;
        let read = |json| Reading::of(|out| survey.value(json, root, out));
        Self {
            span: start..parsed.end,
            reading: parsed.json.as_ref().map(read),
            parsed,
        }
    }

    fn valid(&self) -> Option<&Json> {
        let reading = self.reading.as_ref().filter(|it| it.found.faults == 0)?;
        self.parsed.broken.is_none().then_some(&reading.json)
    }

    fn pointer(&self, offset: usize) -> String {
        let json = self.parsed.json.as_ref();
        let pointer = json.map(|json| json.pointer_to(offset)).unwrap_or_default();
        match self.parsed.broken {
            Some((at, _)) if at == offset => pointer + &self.parsed.step,
            _ => pointer,
        }
    }

    /// Its faults, and `others` among them in order.
    fn faults(&self, plan: &Plan, others: Vec<(usize, Problem)>) -> Faults {
        let Findings { notes, faults, .. } = (self.reading.as_ref())
            .map(|it| it.found.clone())
            .unwrap_or_default();
        let broken = self
            .parsed
            .broken
            .map(|(offset, broken)| (offset, broken.into()));
        let others = others.into_iter().chain(broken);
        let mut all = Vec::from_iter(others.map(|(offset, problem)| Note {
            offset,
            place: offset,
            problem,
        }));
        let total = all.len() + faults;
        all.extend(notes);
        all.sort_by_key(|note| note.offset);
        all.truncate(Faults::CAP);
        let placed = |note: &Note| {
            note.problem
                .fault(plan, note.offset, self.pointer(note.place))
        };
        Faults {
            omitted: total - all.len(),
            listed: all.iter().map(placed).collect(),
        }
    }
}

/// What a reply holds.
#[derive(Default)]
struct Reply {
    /// The first valid candidate, or else the longest.
    best: Option<Candidate>,
    /// The first place that makes taking a valid `best` a guess.
    doubt: Option<(usize, Problem)>,
    thoughts: Vec<Range<usize>>,
}

impl Reply {
    fn read(survey: &mut Survey<'_>, text: &str) -> Self {
        let mut reply = Self::default();
        let takes_scalars = survey.plan.slot(survey.plan.root).takes_scalars();
        let mut invalid = None;
        for found in Finder::new(text) {
            match found {
                Found::Thought(span) => {
                    if span.start == 0 {
                        (reply, invalid) = (Self::default(), None);
                    }
                    reply.thoughts.push(span);
                }
                Found::EndlessThought => {
                    reply.doubt = Some((text.len(), Problem::Rule(Rule::CutOff)))
                }
                Found::Value(start, parsed) => {
                    // Prose has strings and numbers of its own.
                    let fenced = |around: &str| around.is_empty() || around.starts_with("```");
                    let before = text[..start]
                        .trim_end_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
                    let before = before.strip_suffix("json").unwrap_or(before);
                    let alone = (before.is_empty() || before.ends_with(['`', '>']))
                        && fenced(text[parsed.end..].trim_start());
                    if takes_scalars || alone || text[start..].starts_with(['{', '[']) {
                        let candidate = Candidate::new(survey, start, parsed);
                        if candidate.valid().is_none() && candidate.parsed.deliberate {
                            invalid = Some(start);
                        }
                        reply.consider(candidate);
                    }
                }
            }
        }
        // A bare `{}` or `[]` in prose must not stand in for an answer that went wrong.
        if let (Some(start), Some(best)) = (invalid, &reply.best)
            && best.valid().is_some()
            && !best.parsed.deliberate
        {
            reply.best = Some(Candidate::new(survey, start, parse(text, start, 0)));
        }
        reply
    }

    fn consider(&mut self, new: Candidate) {
        if let Some((offset, broken @ (Broken::CutOff | Broken::Depth(_) | Broken::Values(_)))) =
            new.parsed.broken
        {
            self.doubt.get_or_insert((offset, broken.into()));
        }
        let Some(best) = &self.best else {
            return self.best = Some(new);
        };
        match (best.valid(), new.valid()) {
            (Some(first), Some(second)) if first != second => {
                self.doubt
                    .get_or_insert((new.span.start, Problem::Ambiguous));
            }
            (None, valid) if valid.is_some() || new.span.len() > best.span.len() => {
                self.best = Some(new)
            }
            _ => {}
        }
    }

    /// The candidate to tell the faults of.
    fn subject(&mut self, survey: &mut Survey<'_>, text: &str) -> Result<Candidate, Fault> {
        if let Some(best) = self.best.take() {
            return Ok(best);
        }
        let after_thought = self.thoughts.last().map_or(0, |thought| thought.end);
        let start = text.len()
            - text[after_thought..]
                .trim_start_matches([' ', '\t', '\n', '\r'])
                .len();
        let parsed = parse(text, start, 0);
        let (offset, problem) = match (self.doubt.take(), parsed.broken) {
            (Some(doubt), _) => doubt,
            _ if start == text.len() => (start, Problem::Rule(Rule::Empty)),
            (_, Some((at, Broken::Expected(_)))) if at == start => {
                (start, Problem::Rule(Rule::NotJson))
            }
            // Prose may begin with a number or a quotation.
            (_, None) if survey.mode != Mode::List => (start, Problem::Rule(Rule::NotJson)),
            _ => return Ok(Candidate::new(survey, start, parsed)),
        };
        Err(problem.fault(survey.plan, offset, String::new()))
    }
}

/// All faults of `body`, of which the matcher found `first`.
pub(crate) fn faults(plan: &Plan, body: &[u8], first: Fault) -> Faults {
    let text = body.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let survey = &mut Survey::new(plan, Mode::List);
    let start = text.len() - text.trim_start_matches([' ', '\t', '\n', '\r']).len();
    let parsed = parse(text, start, 0);
    let (candidate, thoughts) = if parsed.deliberate {
        (Ok(Candidate::new(survey, start, parsed)), Vec::new())
    } else {
        let mut reply = Reply::read(survey, text);
        (reply.subject(survey, text), reply.thoughts)
    };
    let mut faults = candidate.as_ref().map_or_else(
        |fault| fault.clone().into(),
        |candidate| {
            // One fault says it for each kind of liberty, so that they do not crowd out the others.
            let mut said = std::collections::HashSet::new();
            let liberties = candidate
                .parsed
                .liberties
                .iter()
                .filter(|(_, kind)| said.insert(crate::problem::advice(*kind)));
            let mut others =
                Vec::from_iter(liberties.map(|&(at, kind)| (at, Problem::Liberty(kind))));
            let end = if candidate.parsed.broken.is_some() {
                text.len()
            } else {
                candidate.span.end
            };
            let around = surroundings(text, candidate.span.start..end, &thoughts);
            let mut around = around.into_iter().map(|(at, kind)| match kind {
                ChangeKind::ByteOrderMark => (at, Rule::ByteOrderMark),
                _ if at < end => (at, Rule::NotJson),
                _ => (at, Rule::TrailingBytes),
            });
            // One fault says it for all the text around the value.
            let mark = around.next();
            let rest = around
                .next()
                .filter(|_| matches!(mark, Some((_, Rule::ByteOrderMark))));
            others.extend(
                mark.into_iter()
                    .chain(rest)
                    .map(|(at, rule)| (at, Problem::Rule(rule))),
            );
            candidate.faults(plan, others)
        },
    );
    // The tree lacks a string that breaks off, and all that is past its limits. The matcher saw them.
    let unseen = candidate.is_ok_and(|it| it.parsed.broken.is_some())
        && !matches!(first.kind(), FaultKind::CutOff | FaultKind::InvalidUtf8)
        && faults.len() == 1
        && matches!(
            faults[0].kind(),
            FaultKind::CutOff | FaultKind::Depth | FaultKind::Limit
        );
    if unseen && faults[0].kind() != FaultKind::CutOff {
        return first.into();
    } else if unseen && !first.is_mendable() || faults.is_empty() && text.len() == body.len() {
        faults.listed.insert(0, first);
    }
    if let Err(error) = str::from_utf8(body) {
        note_encoding(plan, &mut faults, error);
    }
    faults
}

/// The text that was surveyed ends where the body stops being UTF-8.
fn note_encoding(plan: &Plan, faults: &mut Faults, error: std::str::Utf8Error) {
    let is_end = |fault: &mut Fault| matches!(fault.kind(), FaultKind::CutOff | FaultKind::Empty);
    let end = faults.listed.pop_if(is_end);
    let cut_off = error.error_len().is_none()
        && end
            .as_ref()
            .is_some_and(|it| it.kind() == FaultKind::CutOff);
    let rule = if cut_off {
        Rule::CutOff
    } else {
        Rule::InvalidUtf8
    };
    let pointer = end
        .map(|fault| fault.pointer().to_owned())
        .unwrap_or_default();
    match faults.len() {
        Faults::CAP => faults.omitted += 1,
        _ => faults
            .listed
            .push(Problem::Rule(rule).fault(plan, error.valid_up_to(), pointer)),
    }
}

/// Mends `text`, or gives the faults that cannot be mended.
pub(crate) fn mend(plan: &Plan, mode: Mode, text: &str) -> Result<Mended, Faults> {
    let survey = &mut Survey::new(plan, mode);
    let mut reply = Reply::read(survey, text);
    let candidate = reply.subject(survey, text)?;
    let (Some(json), Some(written), Some(reading)) = (
        candidate.valid(),
        &candidate.parsed.json,
        &candidate.reading,
    ) else {
        return Err(candidate.faults(plan, Vec::new()));
    };
    if let Some((offset, problem)) = reply.doubt {
        return Err(problem.fault(plan, offset, String::new()).into());
    }
    let around = surroundings(text, candidate.span.clone(), &reply.thoughts);
    let mut changes = Vec::from_iter(around.into_iter().map(|(offset, kind)| Change {
        kind,
        offset,
        pointer: String::new(),
    }));
    let liberties = candidate
        .parsed
        .liberties
        .iter()
        .map(|&(offset, kind)| (offset, kind, None));
    let mends = reading
        .found
        .mends
        .iter()
        .map(|it| (it.offset, it.kind, it.added.as_deref()));
    // Many changes under one long name would take far more room than the text does.
    let (what, bytes) = (
        "the list of changes is too long",
        64 * text.len() + (1 << 20),
    );
    let mut size = 0;
    for (offset, kind, added) in liberties.chain(mends) {
        let mut pointer = written.pointer_to(offset);
        pointer.extend(added.map(|name| pointer::child("", name)));
        size += pointer.len();
        if size > bytes {
            return Err(Problem::Limit { what, bytes }
                .fault(plan, offset, String::new())
                .into());
        }
        changes.push(Change {
            kind,
            offset,
            pointer,
        });
    }
    changes.sort_by_key(Change::offset);
    Ok(Mended {
        written: written.clone(),
        json: json.clone(),
        changes,
    })
}
