//! One reply, read as it arrives.

mod event;
mod partial;
mod pull;
mod tape;

use std::fmt::{self, Debug, Formatter};
use std::ops::Range;
use std::sync::Mutex;

use gpt_runtime::{DecodeOwned, Rule};

use self::event::{Cursor, Events};
pub use self::event::{Event, Place, Written};
pub use self::partial::Partial;
pub use self::pull::PullError;
use self::tape::{Mark, Tape};
use crate::explain;
use crate::find::{Finder, Scanner};
use crate::problem::Problem;
use crate::{ChangeKind, Extractor, Fault};
use gpt_form::machine::Machine;
use gpt_form::{Id, Kind};

/// One reply, judged byte by byte as it arrives. [`Extractor::stream`] makes it.
///
/// ```
/// use gpt_extract::Extractor;
/// use gpt_runtime::Form;
///
/// #[derive(Form)]
/// #[form(root)]
/// struct Trip {
///     #[form(len = 1..=8)]
///     city: String,
/// }
///
/// let mut stream = Extractor::<Trip>::new().stream();
/// stream.push(r#"{"city": "Os"#)?;
/// assert_eq!(stream.partial().to_string(), r#"{"city": "Os"}"#);
///
/// let fault = stream.push("lo, or else").unwrap_err();
/// assert_eq!(fault.to_string(), "at /city (byte 9): too long: the maximum is 8 characters");
/// # Ok::<(), gpt_extract::Fault>(())
/// ```
pub struct Stream<T> {
    extractor: Extractor<T>,
    /// All that was pushed.
    body: Vec<u8>,
    machine: Machine<Tape>,
    phase: Phase,
    cursor: Cursor,
    /// The partial value's text as it was last printed, so that no byte is checked as UTF-8 again.
    printed: Mutex<String>,
    /// For each path that elements were taken from, where it is written, and how far along the tape.
    taken: Vec<(String, Lists, usize)>,
}

/// The paths of some lists as the model writes them, or else what is wrong with the path to them.
type Lists = Result<Vec<String>, String>;

enum Phase {
    /// Nothing but the value may be written.
    Strict,
    /// The value may have text around it, and has not begun.
    Before(Scanner),
    /// What looks like the value has begun.
    Embedded(Scanner),
    Refused(Fault),
}

impl<T> Stream<T> {
    pub(crate) fn new(extractor: Extractor<T>) -> Self {
        Self {
            machine: Machine::new(
                extractor.prepared.written.root,
                0,
                extractor.max_run,
                false,
                Tape::new(),
            ),
            extractor,
            body: Vec::new(),
            phase: Phase::Strict,
            cursor: Cursor::default(),
            printed: Mutex::default(),
            taken: Vec::new(),
        }
    }

    /// Lets the value have a code fence, prose or reasoning around it.
    ///
    /// What the stream shows is the first thing that looks like the value, and that may turn out to be an example or a draft.
    /// [`finish`](Self::finish) finds the answer in all of the reply, as [`repair`](Extractor::repair) does.
    ///
    /// It has no effect once something has been pushed.
    #[must_use]
    pub fn skip_preamble(mut self) -> Self {
        if self.body.is_empty() {
            self.phase = Phase::Before(Scanner::default());
        }
        self
    }

    /// Takes the next bytes of the reply, which may be cut anywhere.
    ///
    #[doc = include_str!("refusals.md")]
    ///
    /// # Errors
    ///
    /// As soon as no valid body can follow: stop the model. The error does not depend on the cuts, and
    /// every later call gives it again.
    #[inline]
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) -> Result<(), Fault> {
        self.push_bytes(chunk.as_ref())
    }

    #[inline]
    fn push_bytes(&mut self, chunk: &[u8]) -> Result<(), Fault> {
        if let Phase::Refused(fault) = &self.phase {
            return Err(fault.clone());
        }
        self.body.extend_from_slice(chunk);
        let plan = &self.extractor.prepared.written;
        let pushed = match self.phase {
            _ if self.body.len() >= Tape::NONE as usize => {
                let (what, bytes) = ("the body is too large", Tape::NONE as usize - 1);
                Err(Problem::Limit { what, bytes }.fault(plan, bytes, String::new()))
            }
            Phase::Strict => (self.machine.advance(plan, &self.body))
                .map_err(|it| explain::fault(&self.machine, plan, &self.body, it)),
            _ => self.advance_embedded(),
        };
        pushed.inspect_err(|fault| self.phase = Phase::Refused(fault.clone()))
    }

    fn advance_embedded(&mut self) -> Result<(), Fault> {
        let Extractor {
            prepared,
            max_size,
            max_run,
            ..
        } = &self.extractor;
        let (plan, body) = (&prepared.written, &self.body[..]);
        let too_much = |what, start: usize| {
            let bytes = *max_size;
            Err(Problem::Limit { what, bytes }.fault(plan, start + bytes, String::new()))
        };
        if let Phase::Before(scanner) = &mut self.phase {
            let has_begun = scanner.seek_value(plan, body);
            if scanner.at > *max_size {
                return too_much("too much text stands before the value", 0);
            } else if has_begun {
                self.machine = Machine::new(plan.root, scanner.at, *max_run, true, Tape::new());
                self.phase = Phase::Embedded(std::mem::take(scanner));
            }
        }
        let Phase::Embedded(scanner) = &mut self.phase else {
            return Ok(());
        };
        (self.machine.advance(plan, body))
            .map_err(|it| explain::fault(&self.machine, plan, body, it))?;
        if self.machine.is_complete() {
            let end = self.machine.offset();
            if body.len() - end > *max_size {
                return too_much("too much text stands after the value", end);
            }
            scanner.seek_prose(body, end);
        }
        Ok(())
    }

    /// Whether the value has ended, so that the rest of the reply need not be waited for.
    ///
    /// Under [`skip_preamble`](Self::skip_preamble) it is false if there is prose, since the value may be a draft.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.machine.is_complete()
            && match &self.phase {
                Phase::Strict => true,
                Phase::Embedded(scanner) => {
                    !scanner.has_passed(ChangeKind::Prose) && !scanner.is_reasoning()
                }
                _ => false,
            }
    }

    /// The JSON that the partial value has so far, as it was written, and whether it ends within a string.
    pub(crate) fn shown(&self) -> (&[u8], bool) {
        let tape = &self.machine.observer;
        let start = tape.marks.first().map_or(0, |it| it.start as usize);
        (
            self.body.get(start..tape.shown).unwrap_or_default(),
            tape.in_string,
        )
    }

    /// The value so far. It is kept current, so this costs nothing.
    #[must_use]
    pub fn partial(&self) -> Partial<'_> {
        Partial {
            body: &self.body,
            machine: &self.machine,
            printed: &self.printed,
            view: self.extractor.prepared.view().filter(|it| it.reshapes()),
        }
    }

    /// What has changed since this was last called.
    #[inline]
    pub fn events(&mut self) -> impl Iterator<Item = Event<'_>> {
        Events {
            body: &self.body,
            tape: &self.machine.observer,
            cursor: &mut self.cursor,
        }
    }

    /// The elements of the list at `path` that have been completed since this was last called for it.
    ///
    /// `path` is a JSON Pointer, in which `*` is any index or name. Each element fits the form, so one is an
    /// error only if it breaks a rule of its type's own, or if `E` is not its type. A path that leads
    /// to no list gives one error.
    pub fn elements<E: DecodeOwned>(
        &mut self,
        path: &str,
    ) -> impl Iterator<Item = Result<E, Fault>> {
        let index = self
            .taken
            .iter()
            .position(|(known, ..)| known == path)
            .unwrap_or_else(|| {
                self.taken.push((path.to_owned(), self.lists(path), 0));
                self.taken.len() - 1
            });
        let (_, paths, next) = &mut self.taken[index];
        let (prepared, body, tape) = (
            &self.extractor.prepared,
            &self.body[..],
            &self.machine.observer,
        );
        let item_rule = self
            .extractor
            .item_rule
            .as_deref()
            .filter(|_| path.is_empty());
        let mut wrong = paths.as_ref().err().map(|advice| {
            let reason = format!("the form has no list here; {advice}");
            Fault::new(crate::FaultKind::WrongType, 0, path.to_owned(), reason).mendable(false)
        });
        let paths = paths.as_deref().unwrap_or_default();
        std::iter::from_fn(move || {
            if let Some(wrong) = wrong.take() {
                return Some(Err(wrong));
            }
            loop {
                let Mark {
                    parent,
                    start,
                    end,
                    node,
                    ..
                } = *tape.marks.get(*next)?;
                let in_list = (tape.marks.get(parent as usize))
                    .is_some_and(|it| body[it.start as usize] == b'[');
                let is_element =
                    in_list && paths.iter().any(|it| Place::new(body, tape, parent).is(it));
                if is_element && end == 0 {
                    return None;
                }
                *next += 1;
                if is_element {
                    let (start, place) = (start as usize, Place::new(body, tape, *next as u32 - 1));
                    let build = |json: &[u8]| {
                        item_rule.map_or(Ok(()), |rule| rule(json))?;
                        Ok(gpt_runtime::__extract::part(json)?)
                    };
                    let element =
                        prepared.value(Id(node as usize), &body[start..end as usize], build);
                    return Some(element.map_err(|fault| fault.within(start, place)));
                }
            }
        })
    }

    fn lists(&self, path: &str) -> Lists {
        let prepared = &self.extractor.prepared;
        let form = &prepared.form.form;
        let route = crate::route::route(form, path)?;
        let is_list = |&id: &Id| matches!(form[id].kind, Kind::List(_) | Kind::Tuple(_));
        if !route.ends.iter().any(is_list) {
            return Err("a path is a JSON Pointer to the list itself".to_owned());
        }
        let written = prepared
            .view()
            .map_or_else(|| vec![path.to_owned()], |it| it.lists(&route));
        match written.is_empty() {
            true => Err("this provider writes a map as pairs, so write `*` for its key".to_owned()),
            false => Ok(written),
        }
    }

    /// Ends the reply, and gives the value that [`Extractor::decode`] gives for all of it.
    ///
    /// # Errors
    ///
    /// With the error that [`push`](Self::push) gave; or if the value is cut off, or breaks a rule of its type's own.
    /// Under [`skip_preamble`](Self::skip_preamble), also if the reply has no one answer.
    pub fn finish(mut self) -> Result<T, Fault> {
        let span = match &self.phase {
            Phase::Refused(fault) => return Err(fault.clone()),
            Phase::Strict => {
                explain::finish(
                    &mut self.machine,
                    &self.extractor.prepared.written,
                    &self.body,
                )?;
                0..self.body.len()
            }
            _ => self.answer()?,
        };
        (self.extractor.value(&self.body[span.clone()]))
            .map_err(|fault| fault.within(span.start, ""))
    }

    /// Where the answer stands among other text, if it is valid as written.
    fn answer(&self) -> Result<Range<usize>, Fault> {
        let (prepared, plan) = (&self.extractor.prepared, &self.extractor.prepared.written);
        let shown = self
            .machine
            .observer
            .marks
            .first()
            .filter(|_| self.machine.is_complete());
        let shown = shown.map(|it| it.start as usize..it.end as usize);
        let doubted =
            |(offset, problem): (usize, Problem)| problem.fault(plan, offset, String::new());
        let text = str::from_utf8(&self.body).map_err(|why| {
            let rule = why.error_len().map_or(Rule::CutOff, |_| Rule::InvalidUtf8);
            doubted((why.valid_up_to(), Problem::Rule(rule)))
        })?;
        let finder = Finder::new(plan, text)
            .shown(prepared)
            .knowing(shown.as_ref().map(|it| it.start));
        let answer = finder.find().map_err(doubted)?;
        if shown.as_ref() != Some(&answer.span) {
            let end = answer.parsed.broken.map_or(answer.span.end, |_| text.len());
            let mut machine = Machine::new(
                plan.root,
                answer.span.start,
                self.extractor.max_run,
                false,
                (),
            );
            explain::finish(&mut machine, plan, &self.body[..end])?;
        }
        Ok(answer.span)
    }
}

impl<T> Debug for Stream<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream")
            .field("partial", &self.partial())
            .finish_non_exhaustive()
    }
}
