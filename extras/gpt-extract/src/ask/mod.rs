//! The loop: ask a model, repair its reply, judge it, and ask again with the faults.
//!
//! ```
//! use gpt_extract::Extractor;
//! use gpt_extract::ask::Request;
//!
//! #[derive(gpt_runtime::Form)]
//! #[form(root)]
//! struct Trip {
//!     #[form(range = 1..=30)]
//!     nights: u8,
//! }
//!
//! # futures_executor::block_on(async {
//! // Your own client goes here. This one is right once it has been told what was wrong.
//! let model = async |request: Request| match request.messages.len() {
//!     2 => Ok("{\"days\": 9}"),
//!     _ => Ok("Sorry! {nights: 9}"),
//! };
//! let answer = Extractor::<Trip>::new().ask(model, "Nine nights in Oslo").await?;
//! assert_eq!((answer.value.nights, answer.attempts.len()), (9, 2));
//! # Ok::<(), gpt_extract::ask::AskError>(())
//! # }).unwrap();
//! ```
//!
//! The feature `genai07` has a ready client for OpenAI, Anthropic, Gemini, Ollama and more: `Genai`.

#[cfg(feature = "genai07")]
mod adapter;
mod conversation;
mod fitted;
mod judge;
mod model;
mod outcome;
mod preview;
mod runaway;

use std::fmt::{self, Debug, Display, Formatter};

/// The version of genai that [`Genai`] is made of.
#[cfg(feature = "genai07")]
pub use genai;

#[cfg(feature = "genai07")]
pub use self::adapter::Genai;
use self::conversation::Conversation;
use self::judge::{ByCaller, ByForm, Judge};
pub use self::model::{ClientError, Message, Model, Part, Reply, Request, Role};
pub use self::outcome::{Answer, AskError, Attempt, Cause, Ending, Progress};
use self::preview::Preview;
use self::runaway::{Leash, Runaway};
use crate::find::is_only_reasoning;
use crate::{Extractor, Fault, FaultKind, Faults, Repaired};

impl<T> Extractor<T> {
    /// Asks `model` until it writes a valid value, three times at most. `ask` is a prompt, or an [`Ask`].
    ///
    /// The schema that is sent has room past each bound, unless values may be [cut to fit](Self::cut_to_fit). So a true
    /// value that the form cannot hold is an error, and does not come back as another that fits.
    ///
    /// # Errors
    ///
    /// If no reply is valid, or for another [`Cause`].
    pub async fn ask<'a>(
        &self,
        model: impl Model,
        ask: impl Into<Ask<'a>>,
    ) -> Result<Answer<T>, AskError> {
        let extractor = match model.consumer() {
            Some(consumer) if self.judge.view().is_none() => self.clone().consumer(consumer),
            _ => self.clone(),
        };
        let unfit = |error| AskError::new(Cause::Unfit(error), Vec::new());
        extractor.fits().map_err(unfit)?;
        let shown = extractor.judge.tight_schema();
        let sent = match self.cuts {
            true => shown,
            false => extractor
                .judge
                .roomy_schema()
                .map_err(|it| unfit(it.clone()))?,
        };
        let mut ask = ask.into();
        ask.retries_to_fit |= self.cuts;
        let (extractor, repairs) = (&extractor, ask.repairs);
        ask.run(model, [shown, sent], ByForm { extractor, repairs })
            .await
    }
}

/// What to ask, and how. A plain prompt converts into one with the defaults.
#[must_use]
pub struct Ask<'a> {
    earlier: Conversation,
    prompt: String,
    tries: usize,
    max_faults: usize,
    repairs: bool,
    shows_schema: bool,
    stops_early: bool,
    retries_to_fit: bool,
    watch: Option<Box<Watch<'a>>>,
}

type Watch<'a> = dyn FnMut(Progress<'_>) + Send + 'a;

impl<'a> Ask<'a> {
    /// `prompt` is the user's last turn. It may be blank only if the last [`message`](Self::message) is the user's.
    pub fn new(prompt: impl Into<String>) -> Self {
        Self {
            earlier: Conversation::default(),
            prompt: prompt.into(),
            tries: 3,
            max_faults: Faults::CAP,
            repairs: true,
            shows_schema: true,
            stops_early: false,
            retries_to_fit: false,
            watch: None,
        }
    }

    /// Adds a message before the prompt. System messages are joined into one, which comes first, and
    /// so are two turns in a row from one side.
    pub fn message(mut self, role: Role, content: impl AsRef<str>) -> Self {
        self.earlier.say(role, content.as_ref());
        self
    }

    /// Sets how many requests may be made: 3 by default, and never fewer than 1.
    pub fn tries(self, tries: usize) -> Self {
        Self { tries, ..self }
    }

    /// Sets how many of a reply's faults the model is told of: all that are listed by default, and never fewer than 1.
    pub fn max_faults(self, faults: usize) -> Self {
        Self {
            max_faults: faults.max(1),
            ..self
        }
    }

    /// Sets whether a reply is [repaired](Extractor::repair) before it is judged. By default it is.
    pub fn repair(self, repairs: bool) -> Self {
        Self { repairs, ..self }
    }

    /// Sets whether the system message ends with the schema. By default it does, since local runtimes
    /// hold a model to a schema without showing it.
    pub fn show_schema(self, shows_schema: bool) -> Self {
        Self {
            shows_schema,
            ..self
        }
    }

    /// Sets whether a streamed reply is dropped at its first fault that is not [mendable](Fault::is_mendable). By default
    /// only one that runs away is dropped. This saves the rest of a long reply, but the next try is told of just that fault,
    /// and it may have been in a draft.
    pub fn stop_early(self, stops_early: bool) -> Self {
        Self {
            stops_early,
            ..self
        }
    }

    /// Sets whether the model may change a value so that it fits, when it is asked again.
    ///
    /// By default it may not, since the result is false if the first value was true. So a number that is out of range ends
    /// the loop, and so does a string or a list that comes back as just a part of itself. Turn this on where the model
    /// makes the value up, as for a rating or a summary.
    pub fn retry_to_fit(self, retries_to_fit: bool) -> Self {
        Self {
            retries_to_fit,
            ..self
        }
    }

    /// Has `watch` told of each try, of a streamed value as it grows, and of each rejection.
    pub fn watch(self, watch: impl FnMut(Progress<'_>) + Send + 'a) -> Self {
        Self {
            watch: Some(Box::new(watch)),
            ..self
        }
    }

    /// Runs the loop for a schema that is no form, with a judge of your own, whose error goes to the model.
    ///
    /// `schema` is sent as it is. Nothing is repaired, and a reply is stopped only at 4 MiB, or in endless whitespace.
    ///
    /// # Errors
    ///
    /// As [`Extractor::ask`].
    pub async fn judged_by<T, E: Display>(
        self,
        model: impl Model,
        schema: &str,
        judge: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Answer<T>, AskError> {
        self.run(model, [schema; 2], ByCaller(judge)).await
    }

    /// The model is `shown` one schema in its prompt, and its runtime is `sent` the other.
    async fn run<J: Judge>(
        mut self,
        mut model: impl Model,
        [shown, sent]: [&str; 2],
        judge: J,
    ) -> Result<Answer<J::Value>, AskError> {
        let mut conversation = std::mem::take(&mut self.earlier);
        conversation.say(Role::User, &self.prompt);
        if !conversation.awaits_answer() {
            return Err(AskError::new(Cause::BlankPrompt, Vec::new()));
        }
        if self.shows_schema {
            let rule = format!(
                "Answer with one JSON value that is valid under this JSON Schema:\n{shown}"
            );
            conversation.say(Role::System, &rule);
        }

        let mut attempts = Vec::new();
        loop {
            self.tell(|| Progress::Asking(attempts.len() + 1));
            let request = Request {
                messages: conversation.messages(),
                schema: sent.to_owned(),
            };
            let mut attempt = Attempt {
                text: String::new(),
                ending: Ending::Finished,
                faults: Faults::default(),
            };
            let verdict = match self
                .try_once(&mut model, request, &judge, &mut attempt)
                .await
            {
                Ok(verdict) => verdict,
                Err(cause) => {
                    attempt.ending = match cause {
                        Cause::Refused(_) => Ending::Refused,
                        Cause::NoRoom => Ending::CutOff,
                        _ => Ending::Failed,
                    };
                    attempts.push(attempt);
                    return Err(AskError::new(cause, attempts));
                }
            };
            let is_guarded = verdict.is_ok() && !self.retries_to_fit;
            let cut_short = is_guarded
                .then(|| judge.cut_short(&attempts, &attempt.text))
                .flatten();
            let mut does_not_fit = cut_short.is_some();
            attempt.faults = match (verdict, cut_short) {
                (_, Some(fault)) => fault.into(),
                (Err(faults), _) => faults,
                (
                    Ok(Repaired {
                        value,
                        json,
                        changes,
                    }),
                    _,
                ) => {
                    attempts.push(attempt);
                    return Ok(Answer {
                        value,
                        json,
                        changes,
                        attempts,
                    });
                }
            };
            does_not_fit |= !self.retries_to_fit && judge.is_out_of_range(&attempt);
            self.tell(|| Progress::Rejected(&attempt));
            conversation.reject(&attempt, self.max_faults);
            let was_cut_off = attempt.ending == Ending::CutOff && !does_not_fit;
            attempts.push(attempt);
            if does_not_fit || attempts.len() >= self.tries {
                let cause = if was_cut_off {
                    Cause::CutOff
                } else {
                    Cause::Invalid
                };
                return Err(AskError {
                    does_not_fit,
                    ..AskError::new(cause, attempts)
                });
            }
        }
    }

    fn tell<'p>(&mut self, progress: impl FnOnce() -> Progress<'p>) {
        if let Some(watch) = &mut self.watch {
            watch(progress());
        }
    }

    /// Reads one reply into `attempt`, and judges it. The outer error ends the loop.
    async fn try_once<J: Judge>(
        &mut self,
        model: &mut impl Model,
        request: Request,
        judge: &J,
        attempt: &mut Attempt,
    ) -> Result<Result<Repaired<J::Value>, Faults>, Cause> {
        let stop = self
            .read(model.reply(request).await?, judge, attempt)
            .await?;
        let text = &attempt.text;
        Ok(match (stop, attempt.ending) {
            (Some(Stop::Early(fault)), _) => Err(fault.into()),
            (Some(Stop::Runaway(runaway)), _) => judge.verdict_of_runaway(text, &runaway),
            (None, Ending::CutOff) if is_only_reasoning(text) => return Err(Cause::NoRoom),
            (None, Ending::CutOff) => judge.verdict_so_far(text),
            (None, _) => judge.verdict(text),
        })
    }

    /// Reads `reply` to its end, or until there is a reason to stop, and drops it.
    async fn read(
        &mut self,
        mut reply: Reply,
        judge: &impl Judge,
        attempt: &mut Attempt,
    ) -> Result<Option<Stop>, Cause> {
        let is_followed = !reply.is_whole() && (self.watch.is_some() || self.stops_early);
        let mut preview = Preview::new(is_followed.then(|| judge.stream()).flatten());
        let (mut leash, mut refusal) = (Leash::new(judge.limits()), None::<String>);
        let stop = loop {
            let Some(part) = reply.next().await.transpose()? else {
                break leash.follow(&attempt.text, true).err().map(Stop::Runaway);
            };
            let (mut fault, mut is_empty) = (None, true);
            match part {
                Part::CutOff => attempt.ending = Ending::CutOff,
                Part::Refusal(words) => {
                    let refusal = refusal.get_or_insert_default();
                    refusal.push_str(&words);
                    if refusal.len() > 4096 {
                        break None;
                    }
                }
                Part::Text(more) => {
                    attempt.text.push_str(&more);
                    (fault, is_empty) = (preview.push(&more), more.is_empty());
                    if !reply.is_whole() {
                        self.tell(|| Progress::Writing {
                            text: &attempt.text,
                            partial: preview.grown(),
                        });
                    }
                }
            }
            if reply.is_whole() {
                continue;
            }
            let runaway = leash
                .count(is_empty, &attempt.text)
                .and_then(|()| leash.follow(&attempt.text, false));
            let is_final =
                |it: &Fault| it.kind() != FaultKind::Limit && !(self.repairs && it.is_mendable());
            let early = fault
                .filter(|it| self.stops_early && is_final(it))
                .map(Stop::Early);
            if let Some(stop) = early.or(runaway.err().map(Stop::Runaway)) {
                attempt.ending = Ending::Stopped;
                break Some(stop);
            }
        };
        refusal.map_or(Ok(stop), |words| Err(Cause::Refused(words)))
    }
}

/// Why a reply is not taken to its end.
enum Stop {
    Early(Fault),
    Runaway(Runaway),
}

impl<S: Into<String>> From<S> for Ask<'_> {
    fn from(prompt: S) -> Self {
        Self::new(prompt)
    }
}

impl Debug for Ask<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Ask")
            .field("prompt", &self.prompt)
            .field("tries", &self.tries))
        .finish_non_exhaustive()
    }
}
