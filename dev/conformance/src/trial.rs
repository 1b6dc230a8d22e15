//! Compares `check`, `decode` and the oracle, on one body or on a seeded stream of them.

use std::{collections::BTreeMap, fmt, ops::AddAssign};

use fastrand::Rng;
use gpt_runtime::{Rejection, Rule};

use crate::{Json, Layout, Matching, Oracle, Route, lossless::Leeway, mutate, rules, sample};

/// A root type with its type erased. Made by [`subject!`](crate::subject).
#[derive(Clone, Copy)]
pub struct Subject {
    /// The type's name.
    pub name: &'static str,
    /// Its `SCHEMA`.
    pub form: &'static str,
    /// Its `check`.
    pub check: fn(&[u8]) -> Result<(), Rejection>,
    /// Its `decode`, followed by serde's serialisation.
    pub decode: fn(&[u8]) -> Result<Vec<u8>, Rejection>,
    /// The same through its `Deserialize`, unless it borrows.
    pub deserialize: Option<Deserialize>,
}

type Deserialize = fn(Route<'_>) -> serde_json::Result<Vec<u8>>;

/// The [`Subject`] for a type that is `Root` and `Serialize`.
#[macro_export]
macro_rules! subject {
    ($root:ident<$lifetime:lifetime>) => {
        $crate::subject!($root<$lifetime>, None)
    };
    ($root:ty) => {
        $crate::subject!($root, Some(|route| route.take::<$root>()))
    };
    ($root:ty, $deserialize:expr) => {{
        use $crate::deps::{gpt_runtime::Root, serde_json};
        $crate::Subject {
            name: stringify!($root),
            form: <$root as Root>::SCHEMA,
            check: |body| <$root as Root>::check(body),
            decode: |body| Ok(serde_json::to_vec(&<$root as Root>::decode(body)?).unwrap()),
            deserialize: $deserialize,
        }
    }};
}

/// How many bodies got each verdict.
#[derive(Debug, Default)]
pub struct Tally {
    /// Bodies accepted.
    pub accepted: usize,
    /// Bodies rejected, by the rule's name.
    pub rejected: BTreeMap<&'static str, usize>,
}

impl Tally {
    /// Bodies judged.
    pub fn total(&self) -> usize {
        self.accepted + self.rejected.values().sum::<usize>()
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.accepted += other.accepted;
        for (rule, count) in other.rejected {
            *self.rejected.entry(rule).or_default() += count;
        }
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} bodies, {} accepted; rejected: {:?}",
            self.total(),
            self.accepted,
            self.rejected
        )
    }
}

/// A subject and its oracle. Every method panics at a disagreement, and shows the body.
pub struct Trial {
    subject: Subject,
    form: Json,
    oracle: Oracle,
    leeway: Leeway,
    ruled: bool,
}

impl Trial {
    /// Checks the subject's form against the rules for all forms.
    pub fn new(subject: Subject) -> Self {
        let Subject {
            name, form: text, ..
        } = subject;
        let form = Json::parse(text.as_bytes())
            .unwrap_or_else(|| panic!("{name} is not strict JSON: {text}"));
        if let Err(broken) = rules::check(&form) {
            panic!("{name}: {broken}\nform: {text}");
        }
        Self {
            subject,
            form,
            oracle: Oracle::new(text),
            leeway: Leeway::of(text),
            ruled: false,
        }
    }

    /// For a type whose `decode` may refuse what fits its form.
    #[must_use]
    pub fn with_rules(self) -> Self {
        Self {
            ruled: true,
            ..self
        }
    }

    /// By each of serde's routes, the verdict and the value are `decode`'s for what that route has kept.
    fn judge_routes(&self, body: &[u8]) {
        let Some(deserialize) = self.subject.deserialize else {
            return;
        };
        let agrees = |route: Route<'_>, kept: &[u8], says_why: bool| {
            let (found, expected) = (deserialize(route), (self.subject.decode)(kept));
            let parse = |json: &[u8]| Json::parse(json).unwrap();
            let same = match (&found, &expected) {
                (Ok(found), Ok(expected)) => self.leeway.holds(&parse(found), &parse(expected)),
                (Err(found), Err(expected)) => {
                    !says_why || found.to_string().starts_with(&expected.to_string())
                }
                _ => false,
            };
            assert!(
                same,
                "{}: {found:?} by serde, and {expected:?} by decode\nbody: {}",
                self.subject.name,
                body.escape_ascii()
            );
        };
        let strict = Json::parse(body).is_some();
        agrees(
            Route::Text(body),
            if strict {
                body.trim_ascii_start()
            } else {
                body
            },
            strict,
        );
        if let Ok(value) = serde_json::from_slice::<serde_json::Value>(body) {
            let kept = value.to_string();
            agrees(Route::Value(&value), kept.as_bytes(), true);
            // The buffer rounds numbers as a `Value` does, but keeps a repeated name.
            agrees(
                Route::Buffered(body),
                if strict { kept.as_bytes() } else { body },
                false,
            );
        }
    }

    /// The verdict on `body`, on which all three agree.
    ///
    /// # Errors
    ///
    /// The rejection that both `check` and `decode` gave.
    pub fn judge(&self, body: &[u8]) -> Result<(), Rejection> {
        let require = |holds: bool, fault: fmt::Arguments| {
            let Subject { name, form, .. } = self.subject;
            let body = body
                .utf8_chunks()
                .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()));
            assert!(
                holds,
                "{name}: {fault}\nbody: {}\nform: {form}",
                body.collect::<String>()
            );
        };
        let value = Json::parse(body);
        let valid = value
            .as_ref()
            .is_some_and(|value| self.oracle.admits(value));
        let checked = (self.subject.check)(body);
        require(
            checked.is_ok() == valid,
            format_args!("the oracle says {valid}, and check {checked:?}"),
        );
        match (&checked, (self.subject.decode)(body)) {
            (Ok(()), Ok(written)) => {
                let again = (self.subject.check)(&written).map_err(|it| *it.rule());
                let on_an_end = matches!(
                    again,
                    Err(Rule::Minimum {
                        exclusive: true,
                        ..
                    } | Rule::Maximum {
                        exclusive: true,
                        ..
                    })
                );
                require(
                    !on_an_end,
                    format_args!("rounded to an end that is left out"),
                );
                let written = Json::parse(&written).expect("serde writes strict JSON");
                let kept = self.leeway.holds(&written, &value.unwrap());
                require(kept, format_args!("decoded as {written}"));
            }
            (Ok(()), Err(decoded)) if *decoded.rule() == Rule::Custom => {
                let sound = is_sound(&decoded, body, value.as_ref());
                require(sound, format_args!("a malformed rejection: {decoded:?}"));
                require(
                    self.ruled,
                    format_args!("there is no rule to give {decoded}"),
                );
            }
            (Err(checked), Err(decoded)) => {
                let facts = |r: &Rejection| (r.to_string(), r.offset(), r.pointer().to_owned());
                require(
                    facts(checked) == facts(&decoded),
                    format_args!("check says {checked}, and decode {decoded}"),
                );
                let sound = is_sound(checked, body, value.as_ref());
                require(sound, format_args!("a malformed rejection: {checked:?}"));
            }
            (_, decoded) => require(
                false,
                format_args!("check says {checked:?}, and decode {:?}", decoded.err()),
            ),
        }
        checked
    }

    /// A part of a valid body, from its start, is only ever called cut off.
    fn judge_start(&self, body: &[u8], rng: &mut Rng) {
        // The start of a bare number is a number.
        if !matches!(body[0], b'-' | b'0'..=b'9') {
            let start = &body[..rng.usize(1..body.len())];
            let rule = self.judge(start).map_err(|it| *it.rule());
            assert_eq!(
                rule,
                Err(Rule::CutOff),
                "{}: {}",
                self.subject.name,
                start.escape_ascii()
            );
        }
    }

    /// The oracle's verdict alone.
    pub fn admits(&self, value: &Json) -> bool {
        self.oracle.admits(value)
    }

    /// A body that the form is likely to admit.
    pub fn sample(&self, layout: Layout, rng: &mut Rng) -> String {
        layout.write(&sample::valid(&self.form, rng), rng)
    }

    /// Judges `count` bodies made from the form: valid ones, and mutants of three kinds.
    pub fn run(&self, seed: u64, count: usize) -> Tally {
        let rng = &mut Rng::with_seed(seed);
        let mut tally = Tally::default();
        let matching = Matching::new(self.subject);
        for index in 0..count {
            let kind = index % 10;
            let mut value = match kind {
                0..3 => sample::slipped(&self.form, rng),
                _ => sample::valid(&self.form, rng),
            };
            if let 3..5 = kind {
                mutate::tree(&mut value, &sample::valid(&self.form, rng), rng);
            }
            // Compact bodies take the fast paths, so they get more than their share.
            let layout = if rng.u8(..4) == 0 {
                Layout::Compact
            } else {
                rng.choice(Layout::ALL).unwrap()
            };
            let mut body = layout.write(&value, rng).into_bytes();
            if let 5..7 = kind {
                mutate::bytes(&mut body, rng);
                judge_strictness(&body);
            }
            let verdict = self.judge(&body);
            matching.judge(&body, index as u64);
            if index % 3 == 0 {
                self.judge_routes(&body);
            }
            match verdict {
                Ok(()) => {
                    self.judge_start(body.trim_ascii(), rng);
                    tally.accepted += 1;
                }
                Err(rejection) => *tally.rejected.entry(rejection.rule().name()).or_default() += 1,
            }
        }
        tally
    }
}

/// Whether a rejection is one line, and points into the body.
fn is_sound(rejection: &Rejection, body: &[u8], value: Option<&Json>) -> bool {
    let leads_somewhere = |mut value: &Json| {
        rejection.pointer().split('/').skip(1).all(|step| {
            let step = step.replace("~1", "/").replace("~0", "~");
            let element = || value.elements().get(step.parse::<usize>().ok()?);
            value
                .get(&step)
                .or_else(element)
                .map(|next| value = next)
                .is_some()
        })
    };
    rejection.offset() <= body.len()
        && !rejection.to_string().contains(char::is_control)
        && rejection
            .pointer()
            .chars()
            .next()
            .is_none_or(|first| first == '/')
        && value.is_none_or(leads_somewhere)
}

/// Whether `body` is strict JSON.
///
/// # Panics
///
/// If `check_json` and [`Json::parse`] disagree.
pub fn judge_strictness(body: &[u8]) -> bool {
    let checked = gpt_runtime::check_json(body, Json::MAX_DEPTH);
    let strict = Json::parse(body).is_some();
    assert_eq!(
        checked.is_ok(),
        strict,
        "check_json says {checked:?}\nbody: {}",
        body.escape_ascii()
    );
    strict
}
