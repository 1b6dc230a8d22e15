//! A fault before it has words, which is cheap enough to find in a branch that is then left.

use std::rc::Rc;
use std::sync::Arc;

use gpt_runtime::__extract::pattern_in_words;
use gpt_runtime::{Rule, Types};

use crate::fault::Overrun;
use crate::json::Broken;
use crate::phrase::{expected, listed, nearest};
use crate::{ChangeKind, Fault, FaultKind};
use gpt_form::passages::Passages;
use gpt_form::plan::{Folded, Outside, Pattern, Plan, Runs, Slot, TextRule};
use gpt_form::{Bound, Id, Quoted};

/// An `Id` is the place's node, and a `usize` called `shape` a position in the plan.
#[derive(Clone)]
pub(crate) enum Problem {
    /// One that the runtime's words say in full.
    Rule(Rule),
    /// Lenient JSON that is not strict.
    Liberty(ChangeKind),
    WrongType {
        due: Vec<Id>,
        found: Types,
    },
    Stringified(Id),
    UnknownValue {
        due: Vec<Id>,
        written: Option<Rc<str>>,
    },
    /// A length, or a number of entries, that is outside its bound.
    Size {
        rule: Rule,
        found: Option<usize>,
    },
    Pattern(usize),
    /// This string does not occur in the text.
    Unquoted(Rc<str>, Arc<Passages>),
    Number(Id, Outside),
    UnknownMember {
        shapes: Vec<usize>,
        written: Option<Rc<str>>,
    },
    /// A comma follows an object's last possible member.
    Complete,
    Missing {
        shape: usize,
        member: usize,
    },
    /// The member that tells the objects of a union apart is absent, or has none of their values.
    Tag {
        union: Id,
        name: Rc<str>,
        written: Option<Option<Rc<str>>>,
    },
    OneMember(Id),
    /// The same, where `null` may stand too.
    OrNull(Box<Self>),
    Ambiguous,
    /// JSON goes on outside the value.
    More,
    /// The only value is one that prose has too, and it does not stand alone.
    InProse,
    /// There are more values than this to look through.
    Values(usize),
    Limit {
        what: &'static str,
        bytes: usize,
    },
}

impl Problem {
    /// What `rule` has against a string and its count of characters, which may be yet to end.
    pub fn of_text(
        plan: &Plan,
        rule: &TextRule,
        runs: &Runs,
        (text, chars): (&[u8], usize),
        ended: bool,
    ) -> Option<Self> {
        let found = ended.then_some(chars);
        let size = |rule| Some(Self::Size { rule, found });
        match runs.lost(&rule.patterns) {
            Some(lost) if plan.patterns[lost].format.is_some() => Some(Self::Pattern(lost)),
            _ if chars > rule.max => size(Rule::MaxLength { limit: rule.max }),
            _ if chars < rule.min && ended => size(Rule::MinLength { limit: rule.min }),
            Some(lost) => Some(Self::Pattern(lost)),
            None => (rule.passages.clone().filter(|_| ended && !rule.finds(text)))
                .map(|it| Self::Unquoted(String::from_utf8_lossy(text).into(), it)),
        }
    }

    /// Adds that `null` may stand in the place, if it may and the words would not say so.
    pub fn within(self, slot: &Slot) -> Self {
        match self {
            Self::Number(_, Outside::Unlisted | Outside::Fraction) => self,
            Self::Size { .. } | Self::Pattern(_) | Self::Unquoted(..) | Self::Number(..)
                if slot.null =>
            {
                Self::OrNull(self.into())
            }
            _ => self,
        }
    }

    pub fn fault(&self, plan: &Plan, offset: usize, pointer: String) -> Fault {
        let (kind, reason) = self.words(plan);
        let fault = Fault::new(kind, offset, pointer, reason).with_overrun(self.overrun());
        let (due, written) = match self {
            Self::UnknownValue { due, written } => (due.clone(), written.as_deref()),
            Self::Number(id, Outside::Unlisted) => (vec![*id], None),
            Self::Tag {
                union,
                name,
                written: Some(written),
            } => (tags(plan, *union, name), written.as_deref()),
            _ => return fault,
        };
        fault.mendable(due.iter().any(|&id| may_mend(plan.slot(id), written, true)))
    }

    fn overrun(&self) -> Option<Overrun> {
        match self {
            Self::Size {
                rule: Rule::MaxLength { limit } | Rule::MaxItems { limit },
                ..
            } => Some(Overrun::Size(*limit)),
            Self::Number(_, Outside::NotBare) => None,
            Self::Number(..) => Some(Overrun::Number),
            Self::OrNull(problem) => problem.overrun(),
            _ => None,
        }
    }

    fn words(&self, plan: &Plan) -> (FaultKind, String) {
        use FaultKind as Kind;
        let due = |ids: &[Id]| expected(&plan.form, ids);
        let names = |shapes: &[usize]| {
            let members = shapes
                .iter()
                .filter_map(|&it| plan.containers[it].members());
            Vec::from_iter(members.flat_map(|members| members.names.iter()))
        };
        match self {
            Self::Rule(rule) | Self::Size { rule, found: None } => {
                (Kind::of(*rule), rule.to_string())
            }
            Self::Size {
                rule,
                found: Some(found),
            } => (
                Kind::of(*rule),
                format!("{rule}, and it has {found}"),
            ),
            Self::Liberty(liberty) => (Kind::Syntax, format!("invalid JSON: {}", advice(*liberty))),
            Self::WrongType { due: ids, found } => (
                Kind::WrongType,
                format!("wrong type: expected {}, found {found}", due(ids)),
            ),
            Self::Stringified(id) => (
                Kind::Stringified,
                format!(
                    "wrong type: expected {}, found JSON in a string; send the value itself, unquoted",
                    due(&[*id])
                ),
            ),
            Self::UnknownValue { due: ids, written } => {
                let near = |text| Vec::from_iter(ids.iter().flat_map(|&id| plan.slot(id).words.around(text)));
                let hint = written.as_deref().and_then(|it| nearest(Some(it), &near(it)));
                let hint = hint.unwrap_or_else(|| format!("expected {}", due(ids)));
                (Kind::UnknownValue, format!("unknown value; {hint}"))
            }
            Self::Pattern(position) => {
                let Pattern { source, format, .. } = &plan.patterns[*position];
                match format.map(|it| it.expected()).or(pattern_in_words(source)) {
                    Some(words) => (Kind::Format, format!("wrong format: expected {words}")),
                    None => (Kind::Pattern, format!("does not match the pattern {source:?}")),
                }
            }
            Self::Unquoted(written, passages) => {
                let advice = match crate::quotes::nearest(passages, written) {
                    Some(passage) => format!("the nearest passage is {}", Quoted(passage)),
                    None => "the input has nothing like it".to_owned(),
                };
                (Kind::Quote, format!("this is not copied exactly from the input; {advice}"))
            }
            Self::Number(id, outside) => match outside {
                Outside::Unlisted => Self::UnknownValue {
                    due: vec![*id],
                    written: None,
                }
                .words(plan),
                Outside::Fraction => (
                    Kind::WrongType,
                    format!(
                        "wrong type: expected {}, found a number that is not whole",
                        due(&[*id])
                    ),
                ),
                Outside::NotBare => (
                    Kind::WrongType,
                    "wrong type: write this integer with no point or exponent".to_owned(),
                ),
                Outside::Below(bound) => {
                    (Kind::Minimum, beyond(bound, ["small", "minimum", "above"]))
                }
                Outside::Above(bound) => {
                    (Kind::Maximum, beyond(bound, ["large", "maximum", "below"]))
                }
                Outside::NoMultiple(factor) => {
                    (Kind::MultipleOf, format!("not a multiple of {factor}"))
                }
            },
            Self::UnknownMember { shapes, written } => {
                let names = names(shapes);
                let reason = match nearest(written.as_deref(), &names) {
                    _ if names.is_empty() => "this object has no fields".to_owned(),
                    None => format!("the fields are {}", listed(&names)),
                    Some(hint) => hint,
                };
                (Kind::UnknownMember, format!("unknown field; {reason}"))
            }
            Self::Complete => (
                Kind::UnknownMember,
                "nothing may follow the object's last field; expected `}`".to_owned(),
            ),
            Self::Missing { shape, member } => {
                let members = plan.containers[*shape]
                    .members()
                    .expect("only a struct lacks a field");
                missing(
                    members.names.get(*member),
                    &due(&[members.fields[*member].value]),
                )
            }
            Self::Tag {
                union,
                name,
                written,
            } => {
                let tags = tags(plan, *union, name);
                match written.clone() {
                    Some(written) => Self::UnknownValue { due: tags, written }.words(plan),
                    None => missing(name, &due(&tags)),
                }
            }
            Self::OneMember(union) => {
                let names = listed(&names(&plan.slot(*union).objects));
                (
                    Kind::OneMember,
                    format!("expected exactly one of the fields {names}"),
                )
            }
            Self::OrNull(problem) => {
                let (kind, reason) = problem.words(plan);
                (kind, reason + "; null is allowed too")
            }
            Self::Ambiguous => (
                Kind::Ambiguous,
                "this can be read as two different values; send just one, as strict JSON"
                    .to_owned(),
            ),
            Self::More => (
                Kind::Ambiguous,
                "this reads as a part of the value, but stands outside it; send all of the answer as one JSON value"
                    .to_owned(),
            ),
            Self::InProse => (
                Kind::NotJson,
                "this may or may not be the answer; send the value alone, with no other text".to_owned(),
            ),
            Self::Values(most) => (
                Kind::Limit,
                format!("too many values to look further: the limit is {most}"),
            ),
            Self::Limit { what, bytes } => {
                (Kind::Limit, format!("{what}: the limit is {bytes} bytes"))
            }
        }
    }
}

impl From<Broken> for Problem {
    fn from(broken: Broken) -> Self {
        Self::Rule(match broken {
            Broken::CutOff => Rule::CutOff,
            Broken::Expected(expected) => Rule::Syntax { expected },
            Broken::LoneSurrogate => Rule::LoneSurrogate,
            Broken::Control => Rule::Syntax {
                expected: "an escape such as \\n in place of a control character",
            },
            Broken::Depth(limit) => Rule::Depth { limit },
            Broken::Values(most) => return Self::Values(most),
        })
    }
}

/// The places of the member `name` in the objects of a union.
fn tags(plan: &Plan, union: Id, name: &str) -> Vec<Id> {
    let shapes = plan.slot(union).objects.iter();
    let tags = shapes.filter_map(|&shape| {
        let members = plan.containers[shape].members()?;
        Some(members.fields[members.names.find(name.as_bytes())?].value)
    });
    tags.collect()
}

/// Whether repair may wrap, unquote or respell a value that `slot` does not list. If that is a string, `text`
/// is all of it once it has `ended`, and else its start.
pub(crate) fn may_mend(slot: &Slot, text: Option<&str>, ended: bool) -> bool {
    let may_unquote = |text: &str| match text.trim_start().bytes().next() {
        None => !ended,
        Some(b'"' | b'n' | b'N') => false,
        Some(first) => slot.takes(first.to_ascii_lowercase()),
    };
    let may_respell = |text| match ended {
        true => matches!(slot.words.fold(text), Folded::One(_)),
        false => slot.words.any_folded_from(text),
    };
    slot.takes(b'[') || text.is_some_and(|text| may_unquote(text) || may_respell(text))
}

fn missing(name: &str, due: &str) -> (FaultKind, String) {
    (
        FaultKind::MissingMember,
        format!("missing field {name:?}; expected {due}"),
    )
}

fn beyond(Bound { value, exclusive }: &Bound, [too, limit, side]: [&str; 3]) -> String {
    match exclusive {
        true => format!("too {too}: it must be {side} {value}"),
        false => format!("too {too}: the {limit} is {value}"),
    }
}

pub(crate) fn advice(liberty: ChangeKind) -> &'static str {
    match liberty {
        ChangeKind::Comment => "remove every comment",
        ChangeKind::TrailingComma => "remove every trailing comma",
        ChangeKind::PythonLiteral => "write true, false and null in lower case",
        ChangeKind::LineBreak => "write line breaks and tabs in a string as \\n and \\t",
        _ => "put all names and strings in double quotes",
    }
}
