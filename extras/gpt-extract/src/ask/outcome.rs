//! What came of asking.

use std::fmt::{self, Debug, Display, Formatter};

use super::Failure;
use crate::{Change, Faults, Partial, Quote};

/// A value, and how it was come by.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Answer<T> {
    /// The value.
    pub value: T,
    /// The strict JSON that it was decoded from.
    pub json: String,
    /// What was repaired in the last reply.
    pub changes: Vec<Change>,
    /// Where each value that [must be quoted](crate::Extractor::quotes) stands in its text.
    pub quotes: Vec<Quote>,
    /// Every try, in order. The last is the one that was accepted.
    pub attempts: Vec<Attempt>,
}

/// One request, and its reply.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Attempt {
    /// What the model wrote, as far as it was read.
    pub text: String,
    /// Why the text ends where it does.
    pub ending: Ending,
    /// Why it was rejected. It is empty if the reply was accepted, or never judged.
    pub faults: Faults,
    /// What it cost.
    pub usage: Usage,
}

/// A count of tokens. Each is `None` if it is not known, as for a reply that was stopped or broke off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The tokens of the request, cached ones among them.
    pub input: Option<u64>,
    /// The tokens of the reply, with its reasoning.
    pub output: Option<u64>,
}

/// A sum is unknown if any part of it is.
impl std::iter::Sum for Usage {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let add = |a: Option<u64>, b: Option<u64>| Some(a?.saturating_add(b?));
        let zero = Self {
            input: Some(0),
            output: Some(0),
        };
        all.fold(zero, |sum, it| Self {
            input: add(sum.input, it.input),
            output: add(sum.output, it.output),
        })
    }
}

impl<T> Answer<T> {
    /// What all the attempts cost.
    #[must_use]
    pub fn usage(&self) -> Usage {
        self.attempts.iter().map(|it| it.usage).sum()
    }
}

/// Why a reply ends where it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The model finished.
    Finished,
    /// The model ran into its limit of tokens.
    CutOff,
    /// The loop dropped the request, since the reply ran away or was to be [stopped early](super::Ask::stop_early).
    Stopped,
    /// The model, or a filter, declined.
    Refused,
    /// The client failed.
    Failed,
}

/// What the loop is doing, for [`Ask::watch`](super::Ask::watch).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// This try, counted from 1, is about to be sent.
    Asking(usize),
    /// More of a streamed reply has come.
    #[non_exhaustive]
    Writing {
        /// All of its text so far.
        text: &'a str,
        /// The value so far, if it has grown since it was last given and needs no repair.
        partial: Option<Partial<'a>>,
    },
    /// A reply was rejected.
    Rejected(&'a Attempt),
}

/// Why there is no value, with every try that was made.
#[non_exhaustive]
pub struct AskError {
    /// What ended the loop.
    pub cause: Cause,
    /// Every try, in order.
    pub attempts: Vec<Attempt>,
    /// Whether the loop ended because the model's answer is past a bound, and [may not be changed](super::Ask::retry_to_fit).
    pub does_not_fit: bool,
}

impl AskError {
    /// What all the attempts cost.
    #[must_use]
    pub fn usage(&self) -> Usage {
        self.attempts.iter().map(|it| it.usage).sum()
    }

    /// How the client failed, if it did and told that as a [`Failure`].
    #[must_use]
    pub fn failure(&self) -> Option<&Failure> {
        match &self.cause {
            Cause::Client(error) => error.downcast_ref(),
            _ => None,
        }
    }

    pub(super) fn new(cause: Cause, attempts: Vec<Attempt>) -> Self {
        Self {
            cause,
            attempts,
            does_not_fit: false,
        }
    }
}

/// What ended the loop.
#[derive(Debug)]
#[non_exhaustive]
pub enum Cause {
    /// The last reply had errors. The tries ran out, or the answer
    /// [does not fit](super::Ask::retry_to_fit) its bounds.
    Invalid,
    /// The tries ran out, and the last reply was cut off.
    CutOff,
    /// The model used up its tokens before it began to answer, as one that thinks first can. It is not asked again.
    NoRoom,
    /// The model, or a filter, declined with these words. It is not asked again.
    Refused(String),
    /// The client failed. [`AskError::failure`] tells how.
    Client(Box<dyn std::error::Error + Send + Sync>),
    /// The form is past a limit of its provider. No request was made.
    Unfit(crate::Error),
    /// The prompt is blank, so the model could only make a value up. No request was made.
    BlankPrompt,
}

impl Display for AskError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let tries = match self.attempts.len() {
            1 => "1 try".to_owned(),
            count => format!("{count} tries"),
        };
        match &self.cause {
            Cause::Invalid => {
                match self.does_not_fit {
                    true => f.write_str(
                        "the model's answer is past a bound or a rule; widen that, or let the model change its answer with `retry_to_fit`",
                    )?,
                    false => write!(f, "no valid reply in {tries}; the last")?,
                }
                let last = self.attempts.last();
                last.map_or(Ok(()), |last| write!(f, ":\n{}", last.faults))
            }
            Cause::CutOff => write!(f, "no valid reply in {tries}; the last ran out of tokens"),
            Cause::NoRoom => f.write_str(
                "the model used up its tokens before it began to answer, most likely on reasoning; \
                 allow it more, or less reasoning",
            ),
            Cause::Refused(words) => write!(f, "the model refused: {words:?}"),
            Cause::Client(error) => write!(f, "the request to the model failed: {error}"),
            Cause::BlankPrompt => {
                f.write_str("the prompt is blank, so the model has nothing to answer")
            }
            Cause::Unfit(error) => write!(f, "the model cannot be given this form: {error}"),
        }
    }
}

/// As `Display`, since `main` prints an error this way, and the attempts can be long.
impl Debug for AskError {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for AskError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &self.cause {
            // Its own words are in the message already.
            Cause::Client(error) => error.source(),
            _ => None,
        }
    }
}
