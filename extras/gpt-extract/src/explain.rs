//! Turns a machine's refusal into a fault: the cold path. Nothing after the fatal byte is looked at.

use gpt_form::Id;
use gpt_form::decimal::Decimal;
use gpt_form::machine::{Due, Machine, Observer, Refusal};
use gpt_form::plan::{Entries, Names, Plan};
use gpt_runtime::{Rule, Types};

use crate::Fault;
use crate::json::Broken;
use crate::problem::{Problem, may_mend};

/// Judges a whole body.
pub(crate) fn judge(plan: &Plan, body: &[u8]) -> Result<(), Fault> {
    finish(&mut Machine::at(plan.root), plan, body)
}

/// Has `machine` read on to the end of `body`, which is whole.
pub(crate) fn finish(
    machine: &mut Machine<impl Observer>,
    plan: &Plan,
    body: &[u8],
) -> Result<(), Fault> {
    let verdict = machine
        .advance(plan, body)
        .and_then(|()| machine.end(plan, body));
    verdict.map_err(|refusal| fault(machine, plan, body, refusal))
}

#[cold]
pub(crate) fn fault(
    machine: &Machine<impl Observer>,
    plan: &Plan,
    body: &[u8],
    refusal: Refusal,
) -> Fault {
    Stopped(machine).fault(plan, body, refusal)
}

struct Stopped<'a, O>(&'a Machine<O>);

impl<O: Observer> Stopped<'_, O> {
    fn fault(&self, plan: &Plan, body: &[u8], stop: Refusal) -> Fault {
        let (at, start, is_first) = (self.0.offset(), self.0.start(), !self.0.has_begun());
        let too_long = |what| Problem::Limit {
            what,
            bytes: self.0.max_run(),
        };
        let size = |rule, found| Problem::Size { rule, found };
        let shapes = || {
            self.0
                .candidates()
                .iter()
                .map(|it| &plan.containers[it.container])
        };
        let (offset, problem) = match stop {
            Refusal::Syntax(_) if self.0.is_complete() => (at, Problem::Rule(Rule::TrailingBytes)),
            Refusal::Syntax(_) if is_first && at == 0 && body[0] == 0xef => {
                (at, Problem::Rule(Rule::ByteOrderMark))
            }
            Refusal::Syntax(_) if is_first => (at, Problem::Rule(Rule::NotJson)),
            Refusal::Syntax(expected) => (at, Problem::Rule(Rule::Syntax { expected })),
            Refusal::Control => (at, Broken::Control.into()),
            Refusal::InvalidUtf8 => (at, Problem::Rule(Rule::InvalidUtf8)),
            Refusal::LoneSurrogate => (at, Problem::Rule(Rule::LoneSurrogate)),
            Refusal::Type => (at, self.wrong_type(plan, body[at])),
            Refusal::Full if shapes().all(|shape| shape.members().is_some()) => match body[at] {
                b',' => (at, Problem::Complete),
                _ => (at, self.unknown_member()),
            },
            Refusal::Full => (
                at,
                size(
                    Rule::MaxItems {
                        limit: self.0.count(),
                    },
                    None,
                ),
            ),
            Refusal::Short => (at, self.short(plan)),
            Refusal::Text(due) => (start, self.wrong_text(plan, body, due)),
            Refusal::Number => {
                let id = self.0.candidates()[0].slot;
                let number = Decimal::new(&String::from_utf8_lossy(&body[start..at]));
                let outside = plan
                    .slot(id)
                    .numbers
                    .judge(&number)
                    .expect_err("it was refused");
                (start, Problem::Number(id, outside))
            }
            Refusal::RepeatedName => (start, Problem::Rule(Rule::RepeatedName)),
            Refusal::RepeatedItem => (start, Problem::Rule(Rule::UniqueItems)),
            Refusal::LongNumber => (start, too_long("a number goes on too long")),
            Refusal::LongSpace => (start, too_long("whitespace goes on too long")),
            Refusal::CutOff if is_first => (body.len(), Problem::Rule(Rule::Empty)),
            Refusal::CutOff => (body.len(), Problem::Rule(Rule::CutOff)),
        };
        let problem = match (stop, self.0.candidates()) {
            (Refusal::Text(due), _) if self.0.so_far(body, due).is_name => problem,
            (Refusal::Text(_) | Refusal::Number, [first, ..]) => {
                problem.within(plan.slot(first.slot))
            }
            _ => problem,
        };
        let fault = problem.fault(plan, offset, self.0.pointer(body, stop));
        match stop {
            // It may turn out to be a trailing comma.
            Refusal::Full if body[at] == b',' => fault.mendable(true),
            Refusal::Text(next) if let Problem::UnknownValue { due, .. } = &problem => {
                let text = String::from_utf8_lossy(self.0.so_far(body, next).text);
                let may_mend = |&id| may_mend(plan.slot(id), Some(&text), next == Due::End);
                fault.mendable(due.iter().any(may_mend))
            }
            _ => fault,
        }
    }

    fn due(&self) -> Vec<Id> {
        self.0.candidates().iter().map(|it| it.slot).collect()
    }

    fn wrong_type(&self, plan: &Plan, first: u8) -> Problem {
        let due = self.due();
        let found = match first {
            b'{' => Types::OBJECT,
            b'[' => Types::ARRAY,
            b'"' => Types::STRING,
            b'n' => Types::NULL,
            b't' | b'f' if due.iter().any(|&id| plan.slot(id).truth != [false; 2]) => {
                return Problem::UnknownValue { due, written: None };
            }
            b't' | b'f' => Types::BOOLEAN,
            _ => Types::NUMBER,
        };
        Problem::WrongType { due, found }
    }

    fn unknown_member(&self) -> Problem {
        let shapes = self.0.candidates().iter().map(|it| it.container).collect();
        Problem::UnknownMember {
            shapes,
            written: None,
        }
    }

    fn short(&self, plan: &Plan) -> Problem {
        let candidates = self.0.candidates().iter();
        let nearest = candidates
            .min_by_key(|it| it.lacks)
            .expect("a frame has a candidate");
        let shape = &plan.containers[nearest.container];
        let Some(members) = shape.members() else {
            let (rule, found) = (Rule::MinItems { limit: shape.min }, Some(self.0.count()));
            return Problem::Size { rule, found };
        };
        let lacks =
            |&index: &usize| members.fields[index].required && !self.0.has(nearest, members, index);
        Problem::Missing {
            shape: nearest.container,
            member: (0..members.fields.len()).find(lacks).expect("it lacks one"),
        }
    }

    fn wrong_text(&self, plan: &Plan, body: &[u8], due: Due) -> Problem {
        let so_far = self.0.so_far(body, due);
        let slots = self
            .0
            .candidates()
            .iter()
            .filter_map(|it| it.string_slot(plan, so_far.is_name));
        let rules = slots.flat_map(|slot| &slot.texts);
        if let Some(rule) = rules.max_by_key(|rule| rule.max) {
            let problem = Problem::of_text(
                plan,
                rule,
                so_far.runs,
                (so_far.text, so_far.chars),
                due == Due::End,
            );
            return problem.expect("it was refused");
        }
        if !so_far.is_name {
            return Problem::UnknownValue {
                due: self.due(),
                written: None,
            };
        }
        let shapes = || {
            self.0
                .candidates()
                .iter()
                .map(|it| &plan.containers[it.container])
        };
        let keys = shapes().filter_map(|shape| match shape.entries {
            Entries::Pairs { key, .. } => Some(key),
            _ => None,
        });
        let is_repeated = |names: &Names| match due {
            Due::End => names.find(so_far.text).is_some(),
            _ => names.any_from(so_far.text, usize::from(due == Due::Character), |_| true),
        };
        match Vec::from_iter(keys) {
            _ if shapes()
                .filter_map(|it| it.members())
                .any(|it| is_repeated(&it.names)) =>
            {
                Problem::Rule(Rule::RepeatedName)
            }
            due if !due.is_empty() => Problem::UnknownValue { due, written: None },
            _ => self.unknown_member(),
        }
    }
}
