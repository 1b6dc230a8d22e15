//! The loop: ask a model, repair its reply, judge it, and ask again with the errors.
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
//! The feature `llama` runs a model in this process: `Local`.

mod any;
mod attachment;
#[cfg(feature = "genai07")]
mod client;
mod conversation;
mod failure;
mod fitted;
mod judge;
#[cfg(feature = "llama")]
mod local;
mod model;
mod outcome;
mod preview;
mod runaway;
mod tries;

use std::fmt::{self, Debug, Display, Formatter};

/// The version of genai that [`Genai`] is made of.
#[cfg(feature = "genai07")]
pub use genai;

pub use self::any::AnyModel;
pub use self::attachment::Attachment;
#[cfg(feature = "genai07")]
pub use self::client::{Genai, SchemaMode};
use self::conversation::Conversation;
pub use self::failure::{ClientError, Failure, FailureKind};
use self::judge::{ByCaller, ByForm};
#[cfg(feature = "llama")]
pub use self::local::Local;
pub use self::model::{Message, Model, Part, Reply, Request, Role};
pub use self::outcome::{Answer, AskError, Attempt, Cause, Ending, Progress, Usage};
use crate::{Extractor, Faults};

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
        let mut ask = ask.into();
        ask.retries_to_fit |= self.cuts;
        let (extractor, repairs) = (self.clone(), ask.repairs);
        ask.run(model, ByForm { extractor, repairs }).await
    }
}

/// What to ask, and how. A plain prompt converts into one with the defaults.
#[must_use]
pub struct Ask<'a> {
    earlier: Conversation,
    prompt: String,
    attachments: Vec<Attachment>,
    tries: usize,
    max_faults: usize,
    repairs: bool,
    shows_schema: Option<bool>,
    stops_early: bool,
    retries_to_fit: bool,
    watch: Option<Box<Watch<'a>>>,
}

type Watch<'a> = dyn FnMut(Progress<'_>) + Send + 'a;

impl<'a> Ask<'a> {
    /// `prompt` is the user's last turn. It may be blank only with an attachment, or if the last [`message`](Self::message) is the user's.
    pub fn new(prompt: impl Into<String>) -> Self {
        Self {
            earlier: Conversation::default(),
            prompt: prompt.into(),
            attachments: Vec::new(),
            tries: 3,
            max_faults: Faults::CAP,
            repairs: true,
            shows_schema: None,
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

    /// Adds an image or a PDF to the prompt. A client that cannot send it gives an error.
    pub fn attach(mut self, attachment: Attachment) -> Self {
        self.attachments.push(attachment);
        self
    }

    /// Sets how many replies may be asked for: 3 by default, and never fewer than 1.
    pub fn tries(self, tries: usize) -> Self {
        Self { tries, ..self }
    }

    /// Sets how many of a reply's errors the model is told of: all that are listed by default, and never fewer than 1.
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

    /// Sets whether the system message ends with an outline of the type. By default it does, unless the model's
    /// [`consumer`](Model::consumer) is one that shows its models the schema: OpenAI, Anthropic or Gemini.
    pub fn show_schema(self, shows_schema: bool) -> Self {
        Self {
            shows_schema: Some(shows_schema),
            ..self
        }
    }

    /// Sets whether a streamed reply is dropped at its first error that is not [mendable](crate::Fault::is_mendable). By default
    /// only one that runs away is dropped. This saves the rest of a long reply, but the next try is told of just that error,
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
    /// the loop, and so does a string or a list that comes back as just a part of itself, or not at all. Turn this on where the model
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
        self.run(
            model,
            ByCaller {
                schema,
                judge: &judge,
            },
        )
        .await
    }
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
