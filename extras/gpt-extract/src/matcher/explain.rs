//! Turns a stopped matcher into a fault: the cold path. Nothing after the fatal byte is looked at.

use gpt_runtime::{Rule, Types};

use super::string::Due;
use super::{Matcher, PathStep, State, Stop, Tape};
use crate::Fault;
use crate::decimal::Decimal;
use crate::json::Broken;
use crate::model::Id;
use crate::plan::{Entries, Names, Plan};
use crate::problem::{Problem, may_mend};

impl Matcher {
    #[cold]
    pub(super) fn explain(&self, plan: &Plan, body: &[u8], stop: Stop) -> Fault {
        let (at, start) = (self.at, self.start);
        let is_first = self.tape.marks.is_empty();
        let size = |rule, found| Problem::Size { rule, found };
        let shapes = || self.candidates().iter().map(|it| &plan.shapes[it.shape]);
        let (offset, problem) = match stop {
            Stop::Syntax(_) if self.is_complete() => (at, Problem::Rule(Rule::TrailingBytes)),
            Stop::Syntax(_) if is_first && at == 0 && body[0] == 0xef => {
                (at, Problem::Rule(Rule::ByteOrderMark))
            }
            Stop::Syntax(_) if is_first => (at, Problem::Rule(Rule::NotJson)),
            Stop::Syntax(expected) => (at, Problem::Rule(Rule::Syntax { expected })),
            Stop::Control => (at, Broken::Control.into()),
            Stop::InvalidUtf8 => (at, Problem::Rule(Rule::InvalidUtf8)),
            Stop::LoneSurrogate => (at, Problem::Rule(Rule::LoneSurrogate)),
            Stop::Type => (at, self.wrong_type(plan, body[at])),
            Stop::Full if shapes().all(|shape| shape.members().is_some()) => match body[at] {
                b',' => (at, Problem::Complete),
                _ => (at, self.unknown_member()),
            },
            Stop::Full => (
                at,
                size(
                    Rule::MaxItems {
                        limit: self.top.count,
                    },
                    None,
                ),
            ),
            Stop::Short => (at, self.short(plan)),
            Stop::Text(due) => (start, self.wrong_text(plan, body, due)),
            Stop::Number => {
                let id = self.candidates()[0].slot;
                let number = Decimal::new(&String::from_utf8_lossy(&body[start..at]));
                let outside = plan
                    .slot(id)
                    .numbers
                    .judge(&number)
                    .expect_err("it was refused");
                (start, Problem::Number(id, outside))
            }
            Stop::RepeatedName => (start, Problem::Rule(Rule::RepeatedName)),
            Stop::RepeatedItem => (start, Problem::Rule(Rule::UniqueItems)),
            Stop::Run => {
                let what = match self.state {
                    State::Number(_) => "a number goes on too long",
                    _ => "whitespace goes on too long",
                };
                (
                    start,
                    Problem::Limit {
                        what,
                        bytes: self.max_run,
                    },
                )
            }
            Stop::TooLarge => {
                let (what, bytes) = ("the body is too large", Tape::NONE as usize - 1);
                return Problem::Limit { what, bytes }.fault(plan, bytes, String::new());
            }
        };
        let problem = match (stop, self.candidates()) {
            (Stop::Text(_), _) if self.string.is_name => problem,
            (Stop::Text(_) | Stop::Number, [first, ..]) => problem.within(plan.slot(first.slot)),
            _ => problem,
        };
        let fault = problem.fault(plan, offset, self.pointer(body, stop));
        match stop {
            // It may turn out to be a trailing comma.
            Stop::Full if body[at] == b',' => fault.mendable(true),
            Stop::Text(next) if let Problem::UnknownValue { due, .. } = &problem => {
                let text = String::from_utf8_lossy(self.so_far(body, next).text);
                let may_mend = |&id| may_mend(plan.slot(id), Some(&text), next == Due::End);
                fault.mendable(due.iter().any(may_mend))
            }
            _ => fault,
        }
    }

    #[cold]
    pub(super) fn cut_off(&self, plan: &Plan, body: &[u8]) -> Fault {
        let rule = if self.tape.marks.is_empty() {
            Rule::Empty
        } else {
            Rule::CutOff
        };
        Problem::Rule(rule).fault(plan, body.len(), self.pointer(body, Stop::Run))
    }

    fn pointer(&self, body: &[u8], stop: Stop) -> String {
        let container = self.tape.pointer(body, self.top.mark);
        let member = PathStep::Name(body.get(self.name + 1..).unwrap_or_default());
        let in_name = self.state == State::String && self.string.is_name;
        match (self.state, stop) {
            (_, Stop::RepeatedItem) => self.with_item(container),
            (_, Stop::RepeatedName | Stop::Text(Due::End)) if in_name => {
                format!("{container}{member}")
            }
            _ if in_name || self.outer.is_empty() => container,
            (_, Stop::Full | Stop::Short) => container,
            (State::FirstItem, Stop::Run) | (State::FirstName | State::Name | State::Next, _) => {
                container
            }
            _ if self.top.closer == b'}' => format!("{container}{member}"),
            _ => self.with_item(container),
        }
    }

    fn with_item(&self, container: String) -> String {
        format!("{container}/{}", self.top.count - 1)
    }

    fn due(&self) -> Vec<Id> {
        self.candidates().iter().map(|it| it.slot).collect()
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
        let shapes = self.candidates().iter().map(|it| it.shape).collect();
        Problem::UnknownMember {
            shapes,
            written: None,
        }
    }

    fn short(&self, plan: &Plan) -> Problem {
        let candidates = self.candidates().iter();
        let nearest = candidates
            .min_by_key(|it| it.lacks)
            .expect("a frame has a candidate");
        let shape = &plan.shapes[nearest.shape];
        let Some(members) = shape.members() else {
            let (rule, found) = (Rule::MinItems { limit: shape.min }, Some(self.top.count));
            return Problem::Size { rule, found };
        };
        let seen = self.seen.get(self.outer.len());
        let lacks =
            |&index: &usize| members.fields[index].required && !nearest.has(members, index, seen);
        Problem::Missing {
            shape: nearest.shape,
            member: (0..members.fields.len()).find(lacks).expect("it lacks one"),
        }
    }

    fn wrong_text(&self, plan: &Plan, body: &[u8], due: Due) -> Problem {
        let (so_far, is_name) = (self.so_far(body, due), self.string.is_name);
        let slots = self
            .candidates()
            .iter()
            .filter_map(|it| it.string_slot(plan, is_name));
        let rules = slots.flat_map(|slot| &slot.texts);
        if let Some(rule) = rules.max_by_key(|rule| rule.max) {
            let problem = Problem::of_text(plan, rule, &self.runs, so_far.chars, due == Due::End);
            return problem.expect("it was refused");
        }
        if !is_name {
            return Problem::UnknownValue {
                due: self.due(),
                written: None,
            };
        }
        let shapes = || self.candidates().iter().map(|it| &plan.shapes[it.shape]);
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
