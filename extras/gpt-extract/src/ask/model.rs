//! What the loop sends to a client, and what it takes back.

use std::fmt::{self, Debug, Formatter};
use std::pin::Pin;
use std::task::{Context, Poll};

use super::{AnyModel, Attachment, ClientError, Usage};
use crate::guide::{Guide, Vocabulary};
use crate::{Body, Consumer, Error, Extractor, Faults};

/// A client of a model.
///
/// An async closure is one, if it takes a [`Request`] and returns `Ok` with a `String` or a [`Reply`].
/// It borrows what it needs, so write it without `move`, and keep what it changes in a `Mutex`.
pub trait Model {
    /// Makes one request. Time-outs, and trying again when a server is busy, are the client's business.
    ///
    /// # Errors
    ///
    /// If the model cannot be reached. That ends the loop.
    fn reply(&mut self, request: Request) -> impl Future<Output = Result<Reply, ClientError>>;

    /// Who reads the schema. It counts where the extractor has no [`consumer`](crate::Extractor::consumer) yet.
    fn consumer(&self) -> Option<Consumer> {
        None
    }

    /// The same, for a client that must wait to find that out. This is the one that the loop calls.
    fn look_up_consumer(&mut self) -> impl Future<Output = Option<Consumer>> {
        std::future::ready(self.consumer())
    }

    /// The model to ask if this one fails. See [`AnyModel::or`].
    fn fallback(&self) -> Option<AnyModel> {
        None
    }
}

// Not `AsyncFnMut`, whose futures rustc cannot prove `Send` either.
impl<F, Fut, R> Model for F
where
    F: FnMut(Request) -> Fut,
    Fut: Future<Output = Result<R, ClientError>>,
    R: Into<Reply>,
{
    async fn reply(&mut self, request: Request) -> Result<Reply, ClientError> {
        self(request).await.map(Into::into)
    }
}

/// What to send to the model.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Request {
    /// At most one system message, and then the user and the assistant in turn, with the user first and last.
    pub messages: Vec<Message>,
    /// The JSON Schema, for a runtime that can hold a model to one.
    pub schema: String,
    /// What to add to the system message for a runtime that cannot, unless the messages have it already.
    pub instruction: Option<String>,
    /// Whether that was left out only because the provider is thought to show the schema itself.
    pub(super) expects_schema_shown: bool,
    pub(super) form: ExactForm,
}

/// The form behind a request's schema, if there is one.
#[derive(Clone, Debug)]
pub(super) struct ExactForm(pub Option<Extractor<Body>>);

/// The schema is compared in its place.
impl PartialEq for ExactForm {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for ExactForm {}

impl Request {
    /// For a client that has its model's logits: a guide to the exact form, with its choices and quotes.
    ///
    /// Reply with the guide's text, and then with [`Part::Overruled`] if its `finish` is an error.
    ///
    /// # Errors
    ///
    /// As [`Extractor::guide`]. Under [`judged_by`](super::Ask::judged_by), also if the schema is no form.
    pub fn guide<'v>(
        &self,
        vocabulary: &'v Vocabulary,
        budget: usize,
    ) -> Result<Guide<'v, Body>, Error> {
        match &self.form.0 {
            Some(form) => form.guide(vocabulary, budget),
            None => Extractor::from_form(&self.schema)?.guide(vocabulary, budget),
        }
    }

    /// The attachments of all its messages.
    pub(super) fn attachments(&self) -> impl Iterator<Item = &Attachment> {
        self.messages.iter().flat_map(|it| &it.attachments)
    }
}

/// One message of a conversation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Who says it.
    pub role: Role,
    /// What is said.
    pub content: String,
    /// The images and PDFs that go with it. Only the user's have any.
    pub attachments: Vec<Attachment>,
}

/// Who says a [`Message`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// The application.
    System,
    /// Whoever asks.
    User,
    /// The model.
    Assistant,
}

impl Role {
    /// As chat APIs write it: `system`, `user` or `assistant`.
    #[must_use]
    pub fn name(self) -> &'static str {
        match self {
            Self::System => "system",
            Self::User => "user",
            Self::Assistant => "assistant",
        }
    }
}

/// A piece of a [`Reply`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Part {
    /// More of the reply's text.
    Text(String),
    /// The model ran into its limit of tokens.
    CutOff,
    /// The model, or a filter behind it, declines to answer. It holds more of the reason.
    Refusal(String),
    /// Tokens that the reply has cost. Several are added up.
    Usage(Usage),
    /// The client has made its request again, so the text so far does not count.
    Restart,
    /// A [guide](Request::guide) kept the model from what it wanted to write, so the text is valid but not its answer.
    Overruled(Faults),
}

impl From<String> for Part {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Part {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// A model's reply: whole, from a `String` or from [`Part`]s, or a [`stream`](Self::stream).
pub struct Reply(Source);

enum Source {
    Whole(std::vec::IntoIter<Part>),
    Stream(Pin<Box<dyn Parts>>),
}

impl Reply {
    /// A reply that is still being written. If it runs away the loop drops `parts`, which
    /// ends the request with any common HTTP client.
    pub fn stream<P: Into<Part>, E: Into<ClientError>>(
        parts: impl futures_core::Stream<Item = Result<P, E>> + Send + 'static,
    ) -> Self {
        Self(Source::Stream(Box::pin(parts)))
    }

    pub(super) fn is_whole(&self) -> bool {
        matches!(self.0, Source::Whole(_))
    }

    pub(super) async fn next_part(&mut self) -> Option<Result<Part, ClientError>> {
        std::future::poll_fn(|cx| futures_core::Stream::poll_next(Pin::new(&mut *self), cx)).await
    }
}

/// For a client that wraps another.
impl futures_core::Stream for Reply {
    type Item = Result<Part, ClientError>;

    fn poll_next(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        match &mut self.0 {
            Source::Whole(parts) => Poll::Ready(parts.next().map(Ok)),
            Source::Stream(parts) => parts.as_mut().poll(cx),
        }
    }
}

impl<P: Into<Part>> From<P> for Reply {
    fn from(part: P) -> Self {
        Self::from_iter([part.into()])
    }
}

impl FromIterator<Part> for Reply {
    fn from_iter<I: IntoIterator<Item = Part>>(parts: I) -> Self {
        Self(Source::Whole(Vec::from_iter(parts).into_iter()))
    }
}

impl Debug for Reply {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply").finish_non_exhaustive()
    }
}

/// A client's stream, without its own types.
trait Parts: Send {
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Result<Part, ClientError>>>;
}

impl<S, P: Into<Part>, E: Into<ClientError>> Parts for S
where
    S: futures_core::Stream<Item = Result<P, E>> + Send,
{
    fn poll(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Option<Result<Part, ClientError>>> {
        self.poll_next(cx).map_ok(Into::into).map_err(Into::into)
    }
}
