//! Goes over a value that the machine refused, to list its faults or to mend them.
//!
//! It gives no verdict: what it mends goes back to the machine. It works on a tree, since a mend may
//! need to look ahead, and remembers each trial of a branch, so that its time is linear.

mod array;
mod object;
mod reply;
mod tidy;

use std::collections::HashMap;
use std::rc::Rc;

use gpt_runtime::Types;

pub(crate) use self::reply::{Mended, as_far_as_mended, faults, mend};
pub(crate) use self::tidy::tidy;
use crate::json::{self, Json, MAX_VALUES, Value, holds_json};
use crate::problem::Problem;
use crate::{ChangeKind, Faults};
use gpt_form::Id;
use gpt_form::plan::{Folded, Plan, Runs, Slot};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Mode {
    List,
    Mend,
    /// Mends, and drops unknown members.
    Drop,
}

pub(crate) struct Inspector<'p> {
    plan: &'p Plan,
    mode: Mode,
    runs: Runs,
    depth: usize,
    /// How many values were written, taken out of strings and added, on all readings together.
    values: usize,
    /// How many choices between readings are open. Only within one can a value be met twice.
    trials: usize,
    /// By the address of a value, which the entry keeps alive, and what it was read as.
    memory: HashMap<(*const (), Id, Wrap), (Json, Rc<Reading>)>,
}

/// Whether one item may stand for a list.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wrap {
    Allowed,
    Barred,
}

#[derive(Clone, Default)]
struct Findings {
    /// The first of the faults.
    notes: Vec<Note>,
    faults: usize,
    mends: Vec<Mend>,
}

#[derive(Clone)]
struct Note {
    offset: usize,
    /// An offset within the value that the pointer leads to.
    place: usize,
    problem: Problem,
}

#[derive(Clone)]
struct Mend {
    offset: usize,
    kind: ChangeKind,
    /// The name of a member that was added to the object at `offset`.
    added: Option<Rc<str>>,
}

/// One way to take a value: what it becomes, and what was found on the way.
#[derive(Clone)]
struct Reading {
    json: Json,
    found: Findings,
}

impl Findings {
    fn fault(&mut self, offset: usize, problem: Problem) {
        self.fault_of(offset, offset, problem);
    }

    fn fault_of(&mut self, place: usize, offset: usize, problem: Problem) {
        self.faults += 1;
        if self.notes.len() < Faults::CAP {
            self.notes.push(Note {
                offset,
                place,
                problem,
            });
        }
    }

    fn mend(&mut self, offset: usize, kind: ChangeKind) {
        self.mends.push(Mend {
            offset,
            kind,
            added: None,
        });
    }

    fn is_clean(&self) -> bool {
        self.faults == 0 && self.mends.is_empty()
    }

    fn adopt(&mut self, reading: &Reading) -> Json {
        let room = Faults::CAP - self.notes.len();
        self.notes
            .extend(reading.found.notes.iter().take(room).cloned());
        self.faults += reading.found.faults;
        self.mends.extend_from_slice(&reading.found.mends);
        reading.json.clone()
    }
}

impl Reading {
    fn of(read: impl FnOnce(&mut Findings) -> Json) -> Self {
        let mut found = Findings::default();
        let json = read(&mut found);
        Self { json, found }
    }

    /// Takes the first of `readings`, which are in order of merit, unless that would be a guess.
    fn choose(readings: &[Self], written: &Json, out: &mut Findings) -> Json {
        let best = &readings[0];
        let rivals = |other: &Self| other.found.faults == 0 && other.json != best.json;
        if best.found.faults == 0 && !best.found.is_clean() && readings[1..].iter().any(rivals) {
            out.fault(written.at, Problem::Ambiguous);
            return written.clone();
        }
        out.adopt(best)
    }
}

impl<'p> Inspector<'p> {
    pub fn new(plan: &'p Plan, mode: Mode) -> Self {
        Self {
            plan,
            mode,
            runs: Runs::default(),
            depth: 0,
            values: 0,
            trials: 0,
            memory: HashMap::new(),
        }
    }

    /// The first of the branches of `id` that admits `json`, which one does.
    pub fn branch(&mut self, id: Id, json: &Json) -> Id {
        // The caller goes on to ask about the values within, so nothing is forgotten.
        self.trials = 1;
        let branches = self.plan.form.branches(id);
        let (last, others) = branches.split_last().expect("a union has a branch");
        let admits = |id: &&Id| {
            Reading::of(|out| self.value(json, **id, out))
                .found
                .is_clean()
        };
        *others.iter().find(admits).unwrap_or(last)
    }

    fn mends(&self) -> bool {
        self.mode != Mode::List
    }

    /// Whether so many values have been made that it gives up.
    fn is_spent(&self) -> bool {
        self.mends() && self.values > MAX_VALUES
    }

    /// What `json` becomes in the place `id`.
    fn value(&mut self, json: &Json, id: Id, out: &mut Findings) -> Json {
        self.recall(json, id, Wrap::Allowed, out)
    }

    fn recall(&mut self, json: &Json, id: Id, wrap: Wrap, out: &mut Findings) -> Json {
        let address = match &json.value {
            _ if self.is_spent() => return json.clone(),
            _ if self.trials == 0 => None,
            Value::Array(items) => Some(Rc::as_ptr(items).cast()),
            Value::Object(entries) => Some(Rc::as_ptr(entries).cast()),
            Value::String(text) if holds_json(text) => Some(Rc::as_ptr(text).cast()),
            _ => None,
        };
        let Some(key) = address.map(|address| (address, id, wrap)) else {
            return self.read(json, id, wrap, out);
        };
        if !self.memory.contains_key(&key) {
            let reading = Reading::of(|out| self.read(json, id, wrap, out));
            self.memory.insert(key, (json.clone(), Rc::new(reading)));
        }
        out.adopt(&self.memory[&key].1)
    }

    /// Runs `trial`, which reads one value in several ways.
    fn trying<T>(&mut self, trial: impl FnOnce(&mut Self) -> T) -> T {
        self.trials += 1;
        let result = trial(self);
        self.trials -= 1;
        if self.trials == 0 && !self.memory.is_empty() {
            self.memory = HashMap::new();
        }
        result
    }

    fn read(&mut self, json: &Json, id: Id, wrap: Wrap, out: &mut Findings) -> Json {
        let slot = self.plan.slot(id);
        if !self.mends()
            || wrap == Wrap::Barred
            || slot.arrays.is_empty()
            || !may_be_item(json, slot)
        {
            return self.as_it_stands(json, id, out);
        }
        let mut readings = vec![Reading::of(|out| self.as_it_stands(json, id, out))];
        if self.may_lack_list(json, id, &readings[0].found) {
            // What is right by itself needs no list around it.
            let alone = (readings[0].found.faults == 0).then(|| readings[0].json.clone());
            let is_needed = |it: &Reading| it.json.items().map(|items| &items[0]) != alone.as_ref();
            let wrapped = match json.items().is_some() || slot.arrays.len() > 1 {
                true => self.trying(|this| this.wrapped(json, slot)),
                false => self.wrapped(json, slot),
            };
            readings.extend(wrapped.into_iter().filter(is_needed));
            readings.sort_by_key(|reading| reading.found.faults > 0);
        }
        Reading::choose(&readings, json, out)
    }

    /// Whether what was `found` in `json` may come of a missing list around it.
    fn may_lack_list(&self, json: &Json, id: Id, found: &Findings) -> bool {
        let is_misplaced = |item: &Json| {
            !self
                .plan
                .first_items(id)
                .any(|it| self.plan.slot(it).takes(item.first_byte()))
        };
        match json.items() {
            None => true,
            Some(items) if found.faults > 0 => items.iter().any(is_misplaced),
            Some(_) => found.mends.iter().any(|it| it.kind == ChangeKind::Wrapped),
        }
    }

    fn as_it_stands(&mut self, json: &Json, id: Id, out: &mut Findings) -> Json {
        let slot = self.plan.slot(id);
        let wrong = |found| Problem::WrongType {
            due: vec![id],
            found,
        };
        let problem = match &json.value {
            Value::Null if slot.null => None,
            Value::Null => Some(wrong(Types::NULL)),
            Value::Bool(value) if slot.truth[usize::from(*value)] => None,
            Value::Bool(_) if slot.truth == [false; 2] => Some(wrong(Types::BOOLEAN)),
            Value::Bool(_) => Some(Problem::UnknownValue {
                due: vec![id],
                written: None,
            }),
            Value::Number(_) if slot.numbers.is_empty() => Some(wrong(Types::NUMBER)),
            Value::Number(number) => slot
                .numbers
                .judge(number)
                .err()
                .map(|it| Problem::Number(id, it)),
            Value::String(text) => return self.string(json, text, id, out),
            Value::Array(_) if slot.arrays.is_empty() => Some(wrong(Types::ARRAY)),
            Value::Object(_) if slot.objects.is_empty() => Some(wrong(Types::OBJECT)),
            container => {
                self.depth += 1;
                let mends = out.mends.len();
                let read = match container {
                    Value::Array(items) => self.array(json, items, slot, out),
                    _ => self.object(json, id, out),
                };
                self.depth -= 1;
                // What needed no mend is kept only once.
                return if out.mends.len() == mends {
                    json.clone()
                } else {
                    read
                };
            }
        };
        problem
            .into_iter()
            .for_each(|problem| out.fault(json.at, problem.within(slot)));
        json.clone()
    }

    fn string(&mut self, json: &Json, text: &Rc<str>, id: Id, out: &mut Findings) -> Json {
        let slot = self.plan.slot(id);
        let Some(mut problem) = self.judge_text(text, id) else {
            return json.clone();
        };
        if holds_json(text) && slot.takes(text.trim_start().as_bytes()[0]) && !slot.takes_strings()
        {
            problem = Problem::Stringified(id);
        }
        // As a number or the like, it would get past its quotes.
        if self.mends() && !matches!(problem, Problem::Unquoted(..)) {
            let respelled = self.respelled(text, slot).map(|word| {
                Reading::of(|out| {
                    out.mend(json.at, ChangeKind::Respelled);
                    json.with(Value::String(word))
                })
            });
            let readings =
                Vec::from_iter(respelled.into_iter().chain(self.unquoted(json, text, id)));
            if !readings.is_empty() {
                return Reading::choose(&readings, json, out);
            }
        }
        out.fault(json.at, problem.within(slot));
        json.clone()
    }

    /// What the place `id` has against a string.
    fn judge_text(&mut self, text: &Rc<str>, id: Id) -> Option<Problem> {
        let (plan, slot) = (self.plan, self.plan.slot(id));
        if slot.words.find(text.as_bytes()).is_some() {
            return None;
        }
        self.runs.clear();
        for &position in slot.texts.iter().flat_map(|rule| &rule.patterns) {
            self.runs.start(&plan.patterns, position);
        }
        self.runs.feed(text.as_bytes());
        self.runs.end();
        let chars = text.chars().count();
        let problems = slot
            .texts
            .iter()
            .map(|rule| Problem::of_text(plan, rule, &self.runs, (text.as_bytes(), chars), true));
        let due = vec![id];
        Some(match problems.collect::<Option<Vec<_>>>()?.as_slice() {
            [only] if slot.words.is_empty() => only.clone(),
            _ if slot.takes_strings() => Problem::UnknownValue {
                due,
                written: Some(text.clone()),
            },
            _ => Problem::WrongType {
                due,
                found: Types::STRING,
            },
        })
    }

    fn respelled(&self, text: &str, slot: &Slot) -> Option<Rc<str>> {
        match slot.words.fold(text) {
            Folded::One(index) => Some(slot.words.get(index).into()),
            _ => None,
        }
    }

    /// The number, boolean, array or object that `text` spells, if it may be meant for `id`.
    fn unquoted(&mut self, json: &Json, text: &str, id: Id) -> Option<Reading> {
        let slot = self.plan.slot(id);
        let first = text.trim_start().bytes().next()?.to_ascii_lowercase();
        let is_due = slot.takes(first) && !self.is_spent();
        let (inner, liberties) = is_due.then(|| json::parse_all(text, self.depth))??;
        self.values += inner.size() - 1;
        let is_container = match inner.value {
            Value::Array(_) | Value::Object(_) => true,
            // `5 // at least` says more than its number.
            Value::Number(_) if liberties.is_empty() => false,
            Value::Bool(_) if inner.at == 0 => false,
            _ => return None,
        };
        let inner = inner.placed_at(json);
        let reading = Reading::of(|out| {
            out.mend(json.at, ChangeKind::Unquoted);
            liberties.iter().for_each(|&kind| out.mend(json.at, kind));
            self.recall(&inner, id, Wrap::Barred, out)
        });
        // Faults within a string have no place of their own to be told at.
        (!is_container || reading.found.faults == 0).then_some(reading)
    }
}

/// Whether `json` can be meant as the one item of a list in `slot`, and not as no item or as several.
fn may_be_item(json: &Json, slot: &Slot) -> bool {
    match &json.value {
        Value::Null => false,
        Value::Array(items) => !items.is_empty(),
        _ if slot.takes(json.first_byte()) => false,
        Value::Object(entries) => !entries.is_empty(),
        Value::String(text) if text.trim_start().starts_with('{') => json::parse_all(text, 0)
            .is_some_and(|it| !it.0.entries().unwrap_or_default().is_empty()),
        Value::String(text) => is_one_item(text.trim()),
        _ => true,
    }
}

fn is_one_item(text: &str) -> bool {
    const NOT_ONE: &[&str] = &[
        "null",
        "none",
        "nil",
        "n/a",
        "undefined",
        "empty",
        "nothing",
        "no",
        "not",
        "cannot",
        "and",
        "or",
        "&",
        "/",
    ];
    let is_list = match text.strip_prefix('[').map(str::trim_start) {
        // `[urgent] Call back` is no list.
        Some(rest) => {
            rest.starts_with(['"', '\'', '{', '['])
                || rest.split_once(']').is_none_or(|it| !it.1.starts_with(' '))
        }
        None => false,
    };
    let is_telling = |word: &str| {
        NOT_ONE
            .iter()
            .any(|it| word.trim_end_matches('.').eq_ignore_ascii_case(it))
    };
    !is_list
        && text.contains(char::is_alphanumeric)
        && !text.contains([',', ';', '|', '\n', '，', '、'])
        && !text.split_whitespace().any(is_telling)
        && text.matches('#').count() < 2
}
