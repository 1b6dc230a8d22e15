//! Inspects the answer in a reply, and gives the findings their places.

use gpt_form::pointer;
use gpt_runtime::Rule;

use super::{Findings, Inspector, Mode, Note, Reading};
use crate::find::{Answer, Doubt, Finder};
use crate::json::{Json, MAX_VALUES, parse_reply};
use crate::prepared::Prepared;
use crate::problem::Problem;
use crate::{Change, ChangeKind, Fault, FaultKind, Faults};
use gpt_form::plan::Plan;

/// A reply whose faults could all be mended. The machine has yet to judge it.
pub(crate) struct Mended {
    pub written: Json,
    pub json: Json,
    pub changes: Vec<Change>,
}

/// An answer, and how it fits the form.
struct Inspected {
    answer: Answer,
    reading: Option<Reading>,
}

impl Inspected {
    fn new(inspector: &mut Inspector<'_>, answer: Answer) -> Self {
        let root = inspector.plan.root;
        let read = |json| Reading::of(|out| inspector.value(json, root, out));
        let reading = answer.value.as_ref().map(read);
        Self { answer, reading }
    }

    fn pointer(&self, offset: usize) -> String {
        let parsed = &self.answer.parsed;
        let json = parsed.json.as_ref();
        let pointer = json.map(|json| json.pointer_to(offset)).unwrap_or_default();
        match parsed.broken {
            Some((at, _)) if at == offset => pointer + &parsed.step,
            _ => pointer,
        }
    }

    /// Its faults, and `others` among them in order.
    fn faults(&self, plan: &Plan, others: Vec<(usize, Problem)>) -> Faults {
        let clean = Findings::default();
        let Findings { notes, faults, .. } = self.reading.as_ref().map_or(&clean, |it| &it.found);
        let broken = (self.answer.parsed.broken).map(|(offset, broken)| (offset, broken.into()));
        let others = others.into_iter().chain(broken);
        let mut all = Vec::from_iter(others.map(|(offset, problem)| Note {
            offset,
            place: offset,
            problem,
        }));
        let total = all.len() + faults;
        all.extend_from_slice(notes);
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

fn doubted(plan: &Plan, (offset, problem): Doubt) -> Faults {
    problem.fault(plan, offset, String::new()).into()
}

/// What to list the faults of: the JSON that a body begins with, or else its answer.
fn subject(plan: &Plan, text: &str) -> Result<Answer, Doubt> {
    let start = text.len() - text.trim_start_matches([' ', '\t', '\n', '\r']).len();
    let parsed = parse_reply(text, start);
    let rest = text.len()
        - text[parsed.end..]
            .trim_start_matches([' ', '\t', '\n', '\r'])
            .len();
    let is_json = parsed.deliberate || parsed.broken.is_none() && rest == text.len();
    let found = (!is_json).then(|| Finder::new(plan, text).find());
    match (found, parsed.broken) {
        (Some(Ok(answer)), _) => Ok(answer),
        (Some(Err(doubt)), Some((at, _))) if at == start || start == text.len() => Err(doubt),
        _ => Ok(Answer {
            span: start..parsed.end,
            value: parsed.json.clone(),
            around: Vec::from_iter(
                (parsed.broken.is_none() && rest < text.len()).then_some((rest, ChangeKind::Prose)),
            ),
            parsed,
        }),
    }
}

/// What stands in or around an answer that strict JSON does not have: one fault for each kind, so that
/// they do not crowd out the others.
fn liberties(answer: &Answer) -> Vec<(usize, Problem)> {
    let mut said = std::collections::HashSet::new();
    let within = answer
        .parsed
        .liberties
        .iter()
        .filter(|(_, kind)| said.insert(crate::problem::advice(*kind)));
    let mut all = Vec::from_iter(within.map(|&(at, kind)| (at, Problem::Liberty(kind))));
    for &(at, kind) in &answer.around {
        let rule = match kind {
            ChangeKind::ByteOrderMark => Rule::ByteOrderMark,
            _ if at <= answer.span.start => Rule::NotJson,
            _ if answer.parsed.broken.is_none() => Rule::TrailingBytes,
            _ => break,
        };
        all.push((at, Problem::Rule(rule)));
        if kind != ChangeKind::ByteOrderMark {
            break;
        }
    }
    all
}

/// All faults of `body`, of which the machine found `first`.
pub(crate) fn faults(plan: &Plan, body: &[u8], first: Fault) -> Faults {
    let text = body.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let (mut faults, is_broken) = match subject(plan, text) {
        Err(doubt) => (doubted(plan, doubt), false),
        Ok(answer) => {
            let (others, is_broken) = (liberties(&answer), answer.parsed.broken.is_some());
            let inspected = Inspected::new(&mut Inspector::new(plan, Mode::List), answer);
            (inspected.faults(plan, others), is_broken)
        }
    };
    // The tree lacks a string that breaks off, and all that is past its limits. The machine saw them.
    let unseen = is_broken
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

/// The text that was inspected ends where the body stops being UTF-8.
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

/// Mends the answer in `text`, or gives the faults that cannot be mended.
pub(crate) fn mend(prepared: &Prepared, mode: Mode, text: &str) -> Result<Mended, Faults> {
    let plan = &*prepared.written;
    let answer = Finder::new(plan, text).shown(prepared).mending().find();
    let answer = answer.map_err(|doubt| doubted(plan, doubt))?;
    let inspector = &mut Inspector::new(plan, mode);
    inspector.values = answer.value.as_ref().map_or(0, Json::size);
    let inspected = Inspected::new(inspector, answer);
    let Answer {
        span,
        parsed,
        around,
        ..
    } = &inspected.answer;
    if inspector.is_spent() {
        return Err(doubted(plan, (span.start, Problem::Values(MAX_VALUES))));
    }
    let (
        Some(written),
        None,
        Some(
            reading @ Reading {
                found: Findings { faults: 0, .. },
                ..
            },
        ),
    ) = (&parsed.json, parsed.broken, &inspected.reading)
    else {
        return Err(inspected.faults(plan, Vec::new()));
    };
    let mut changes = Vec::from_iter(around.iter().map(|&(offset, kind)| Change {
        kind,
        offset,
        pointer: String::new(),
    }));
    let liberties = parsed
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
        json: reading.json.clone(),
        changes,
    })
}

/// The answer in `text` with all mended that can be, whatever faults are left. It lacks the entries past a bound.
pub(crate) fn as_far_as_mended(plan: &Plan, text: &str) -> Option<Json> {
    let answer = Finder::new(plan, text).mending().find().ok()?;
    Some(
        Inspected::new(&mut Inspector::new(plan, Mode::Drop), answer)
            .reading?
            .json,
    )
}
