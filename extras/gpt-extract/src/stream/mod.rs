//! One reply, read as it arrives.

mod event;
mod partial;
mod preamble;
mod pull;

use std::fmt::{self, Debug, Formatter};
use std::sync::Mutex;

use gpt_runtime::{DecodeOwned, Rule};

use self::event::{Cursor, Events};
pub use self::event::{Event, Place, Written};
pub use self::partial::Partial;
use self::preamble::Preamble;
pub use self::pull::PullError;
use crate::matcher::{Mark, Matcher};
use crate::model::{Id, Kind};
use crate::problem::Problem;
use crate::route::Route;
use crate::{Extractor, Fault};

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
    matcher: Matcher,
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
    Preamble(Preamble),
    /// The value has begun after a preamble, and what follows it is ignored.
    Embedded,
    Refused(Fault),
}

impl<T> Stream<T> {
    pub(crate) fn new(extractor: Extractor<T>) -> Self {
        Self {
            matcher: Matcher::new(&extractor.judge.written, 0, extractor.max_run, false),
            extractor,
            body: Vec::new(),
            phase: Phase::Strict,
            cursor: Cursor::default(),
            printed: Mutex::default(),
            taken: Vec::new(),
        }
    }

    /// Skips a code fence, prose or `<think>` block before the value, and ignores all after it.
    ///
    /// It has no effect once something has been pushed.
    #[must_use]
    pub fn skip_preamble(mut self) -> Self {
        if self.body.is_empty() {
            self.phase = Phase::Preamble(Preamble::default());
        }
        self
    }

    /// Takes the next bytes of the reply, which may be cut anywhere.
    ///
    /// # Errors
    ///
    /// As soon as no valid body can follow: stop the model. The fault does not depend on the cuts, and
    /// every later call gives it again.
    #[inline]
    pub fn push(&mut self, chunk: impl AsRef<[u8]>) -> Result<(), Fault> {
        self.push_bytes(chunk.as_ref())
    }

    #[inline]
    fn push_bytes(&mut self, chunk: &[u8]) -> Result<(), Fault> {
        match &self.phase {
            Phase::Refused(fault) => return Err(fault.clone()),
            Phase::Embedded if self.matcher.is_complete() => return Ok(()),
            _ => self.body.extend_from_slice(chunk),
        }
        let pushed = match self.phase {
            Phase::Preamble(_) => self.search(false),
            _ => self
                .matcher
                .advance(&self.extractor.judge.written, &self.body),
        };
        pushed.inspect_err(|fault| self.phase = Phase::Refused(fault.clone()))
    }

    /// Looks for the start of the value, and reads on from there.
    fn search(&mut self, ended: bool) -> Result<(), Fault> {
        let Extractor {
            judge,
            max_size,
            max_run,
            ..
        } = &self.extractor;
        let (plan, Phase::Preamble(preamble)) = (&judge.written, &mut self.phase) else {
            return Ok(());
        };
        let start = preamble.search(plan, &self.body, ended);
        if preamble.at > *max_size {
            let (what, bytes) = ("too much text stands before the value", *max_size);
            return Err(Problem::Limit { what, bytes }.fault(plan, bytes, String::new()));
        }
        match start {
            Some(start) => {
                (self.matcher, self.phase) =
                    (Matcher::new(plan, start, *max_run, true), Phase::Embedded);
                self.matcher.advance(plan, &self.body)
            }
            None if !ended => Ok(()),
            None if preamble.is_thinking() => {
                Err(Problem::Rule(Rule::CutOff).fault(plan, self.body.len(), String::new()))
            }
            None if self.body.trim_ascii().is_empty() => Ok(()),
            None => Err(Problem::Rule(Rule::NotJson).fault(plan, 0, String::new())),
        }
    }

    /// Whether the value has ended, so that the rest of the reply need not be waited for.
    #[must_use]
    pub fn is_complete(&self) -> bool {
        self.matcher.is_complete() && !matches!(self.phase, Phase::Refused(_))
    }

    /// The value so far. It is kept current, so this costs nothing.
    #[must_use]
    pub fn partial(&self) -> Partial<'_> {
        Partial {
            body: &self.body,
            matcher: &self.matcher,
            printed: &self.printed,
            view: self.extractor.judge.view().filter(|it| it.reshapes()),
        }
    }

    /// What has changed since this was last called.
    #[inline]
    pub fn events(&mut self) -> impl Iterator<Item = Event<'_>> {
        Events {
            body: &self.body,
            tape: &self.matcher.tape,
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
        let (judge, body, tape) = (&self.extractor.judge, &self.body[..], &self.matcher.tape);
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
                    let element = judge.value(
                        Id(node as usize),
                        &body[start..end as usize],
                        gpt_runtime::__private::part,
                    );
                    return Some(element.map_err(|fault| {
                        let (offset, pointer) = (
                            start + fault.offset(),
                            format!("{place}{}", fault.pointer()),
                        );
                        fault.moved(offset, pointer)
                    }));
                }
            }
        })
    }

    fn lists(&self, path: &str) -> Lists {
        let judge = &self.extractor.judge;
        let model = &judge.form.model;
        let route = Route::new(model, path)?;
        let is_list = |&id: &Id| matches!(model[id].kind, Kind::List(_) | Kind::Tuple(_));
        if !route.ends.iter().any(is_list) {
            return Err("a path is a JSON Pointer to the list itself".to_owned());
        }
        let written = judge
            .view()
            .map_or_else(|| vec![path.to_owned()], |it| it.lists(&route));
        match written.is_empty() {
            true => Err("this consumer writes a map as pairs, so write `*` for its key".to_owned()),
            false => Ok(written),
        }
    }

    /// Ends the reply, and gives the value that [`Extractor::decode`] gives for all of it.
    ///
    /// # Errors
    ///
    /// With the fault that [`push`](Self::push) gave; or if the value is cut off, or breaks a rule of its type's own.
    pub fn finish(mut self) -> Result<T, Fault> {
        self.search(true)?;
        let (judge, build) = (&self.extractor.judge, self.extractor.build);
        let is_embedded = match self.phase {
            Phase::Refused(fault) => return Err(fault),
            phase => matches!(phase, Phase::Embedded),
        };
        self.matcher.end(&judge.written, &self.body)?;
        let Mark { start, end, .. } = self.matcher.tape.marks[0];
        let span = if is_embedded {
            start as usize..end as usize
        } else {
            0..self.body.len()
        };
        (judge.value(judge.written.root, &self.body[span.clone()], build)).map_err(|fault| {
            let (offset, pointer) = (span.start + fault.offset(), fault.pointer().to_owned());
            fault.moved(offset, pointer)
        })
    }
}

impl<T> Debug for Stream<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Stream")
            .field("partial", &self.partial())
            .finish_non_exhaustive()
    }
}
