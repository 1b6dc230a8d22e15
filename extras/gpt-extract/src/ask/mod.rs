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
//!     2 => Ok("{\"nights\": 90}"),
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
mod judge;
mod model;
mod outcome;

use std::fmt::{self, Debug, Display, Formatter};

/// The version of genai that [`Genai`] is made of.
#[cfg(feature = "genai07")]
pub use genai;

#[cfg(feature = "genai07")]
pub use self::adapter::Genai;
use self::conversation::Conversation;
use self::judge::{ByCaller, ByForm, Judge, Stop};
pub use self::model::{ClientError, Message, Model, Part, Reply, Request, Role};
pub use self::outcome::{Answer, AskError, Attempt, Cause, Ending, Progress};
use crate::survey::THOUGHTS;
use crate::{Extractor, Fault, FaultKind, Faults, Repaired};

impl<T> Extractor<T> {
    /// Asks `model` until it writes a valid value, three times at most. `ask` is a prompt, or an [`Ask`].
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
        extractor.fits().map_err(|error| AskError {
            cause: Cause::Unfit(error),
            attempts: Vec::new(),
        })?;
        let ask = ask.into();
        let judge = ByForm::new(extractor.clone(), ask.repairs);
        ask.run(model, extractor.schema(), judge).await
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
    watch: Option<Box<Watch<'a>>>,
}

type Watch<'a> = dyn FnMut(Progress<'_>) + Send + 'a;

impl<'a> Ask<'a> {
    /// `prompt` is the user's last turn.
    pub fn new(prompt: impl Into<String>) -> Self {
        Self {
            earlier: Conversation::default(),
            prompt: prompt.into(),
            tries: 3,
            max_faults: Faults::CAP,
            repairs: true,
            shows_schema: true,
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

    /// Has `watch` told of each try, of a streamed value as it grows, and of each rejection.
    pub fn watch(self, watch: impl FnMut(Progress<'_>) + Send + 'a) -> Self {
        Self {
            watch: Some(Box::new(watch)),
            ..self
        }
    }

    /// Runs the loop for a schema that is no form, with a judge of your own, whose error goes to the model.
    ///
    /// Nothing is repaired, and a streamed reply is stopped only at 4 MiB.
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
        self.run(model, schema, ByCaller(judge)).await
    }

    async fn run<J: Judge>(
        mut self,
        mut model: impl Model,
        schema: &str,
        mut judge: J,
    ) -> Result<Answer<J::Value>, AskError> {
        let mut conversation = std::mem::take(&mut self.earlier);
        if self.shows_schema {
            let rule = format!(
                "Answer with one JSON value that is valid under this JSON Schema:\n{schema}"
            );
            conversation.say(Role::System, &rule);
        }
        let is_blank = self.prompt.trim().is_empty();
        conversation.say(
            Role::User,
            if is_blank {
                "Answer now."
            } else {
                &self.prompt
            },
        );

        let mut attempts = Vec::new();
        let cause = loop {
            self.tell(|| Progress::Asking(attempts.len() + 1));
            let request = Request {
                messages: conversation.messages(),
                schema: schema.to_owned(),
            };
            let mut attempt = Attempt {
                text: String::new(),
                ending: Ending::Finished,
                faults: Faults::default(),
            };
            if let Err(cause) = self
                .read(&mut model, request, &mut judge, &mut attempt)
                .await
            {
                attempt.ending = match cause {
                    Cause::Refused(_) => Ending::Refused,
                    Cause::NoRoom => Ending::CutOff,
                    _ => Ending::Failed,
                };
                attempts.push(attempt);
                break cause;
            }
            match verdict(&judge, &attempt) {
                Ok(Repaired {
                    value,
                    json,
                    changes,
                }) => {
                    attempts.push(attempt);
                    return Ok(Answer {
                        value,
                        json,
                        changes,
                        attempts,
                    });
                }
                Err(faults) => attempt.faults = faults,
            }
            self.tell(|| Progress::Rejected(&attempt));
            conversation.reject(&attempt, self.max_faults);
            let was_cut_off = attempt.ending == Ending::CutOff;
            attempts.push(attempt);
            if attempts.len() >= self.tries {
                break if was_cut_off {
                    Cause::CutOff
                } else {
                    Cause::Invalid
                };
            }
        };
        Err(AskError { cause, attempts })
    }

    fn tell<'p>(&mut self, progress: impl FnOnce() -> Progress<'p>) {
        if let Some(watch) = &mut self.watch {
            watch(progress());
        }
    }

    /// Reads one reply into `attempt`, and drops it. An error ends the loop.
    async fn read(
        &mut self,
        model: &mut impl Model,
        request: Request,
        judge: &mut impl Judge,
        attempt: &mut Attempt,
    ) -> Result<(), Cause> {
        let mut reply = model.reply(request).await?;
        let mut refusal = None::<String>;
        judge.begin();
        while let Some(part) = reply.next().await {
            match part? {
                Part::CutOff => attempt.ending = Ending::CutOff,
                Part::Refusal(words) => {
                    let refusal = refusal.get_or_insert_default();
                    refusal.push_str(&words);
                    if refusal.len() > 4096 {
                        break;
                    }
                }
                Part::Text(more) if reply.is_whole() => attempt.text.push_str(&more),
                Part::Text(more) => {
                    attempt.text.push_str(&more);
                    let followed = judge.follow(&attempt.text, more.len());
                    self.tell(|| Progress::Writing {
                        text: &attempt.text,
                        partial: judge.grown(),
                    });
                    let Err(stop) = followed else { continue };
                    if let Stop::Lost(faults) = stop {
                        attempt.faults = faults;
                    }
                    attempt.ending = Ending::Stopped;
                    break;
                }
            }
        }
        match refusal {
            Some(words) => Err(Cause::Refused(words)),
            None if attempt.ending == Ending::CutOff && is_only_thought(&attempt.text) => {
                Err(Cause::NoRoom)
            }
            None => Ok(()),
        }
    }
}

fn verdict<J: Judge>(judge: &J, attempt: &Attempt) -> Result<Repaired<J::Value>, Faults> {
    if !attempt.faults.is_empty() {
        return Err(attempt.faults.clone());
    }
    let repaired = judge.verdict(&attempt.text)?;
    // A number is the one value whose start is a value too.
    let ends_in_digit = |text: &str| text.ends_with(|c: char| c.is_ascii_digit());
    if attempt.ending != Ending::Finished
        && ends_in_digit(&repaired.json)
        && ends_in_digit(&attempt.text)
    {
        let reason = "the number may be cut off".to_owned();
        return Err(
            Fault::new(FaultKind::CutOff, attempt.text.len(), String::new(), reason).into(),
        );
    }
    Ok(repaired)
}

/// Servers keep thought apart from the text, or hide it, or leave it at the text's start.
fn is_only_thought(text: &str) -> bool {
    let text = text.trim();
    let is_all = |(open, close): &(&str, &str)| {
        text.starts_with(open)
            && text
                .split_once(close)
                .is_none_or(|(_, rest)| rest.is_empty())
    };
    text.is_empty() || THOUGHTS.iter().any(is_all)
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
