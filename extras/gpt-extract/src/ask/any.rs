//! A model that is chosen at run time.

use std::fmt::{self, Debug, Formatter};
use std::pin::Pin;
use std::sync::Arc;

use super::{ClientError, Model, Reply, Request};
use crate::Consumer;

pub(super) type Boxed<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// Any model, behind an `Arc`: it is cheap to clone, and can be shared between tasks. A `Genai` or a `Local` converts into one.
///
/// ```
/// use gpt_extract::ask::{AnyModel, Request};
///
/// let down = AnyModel::new(async |_: Request| Err::<String, _>("the line is down".into()));
/// let model = down.or(AnyModel::new(async |_: Request| Ok("7")));
///
/// let numbers = gpt_extract::Extractor::from_form(r#"{"type": "integer"}"#)?;
/// let answer = futures_executor::block_on(numbers.ask(&model, "Days in a week?"))?;
/// assert_eq!((answer.json.as_str(), answer.attempts.len()), ("7", 2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct AnyModel {
    client: Arc<dyn Shared>,
    consumer: Option<Consumer>,
    fallback: Option<Arc<Self>>,
}

/// A [`Model`] as a trait object, which its own futures cannot be.
pub(super) trait Shared: Send + Sync {
    fn reply(&self, request: Request) -> Boxed<'_, Result<Reply, ClientError>>;

    fn consumer(&self) -> Boxed<'_, Option<Consumer>> {
        Box::pin(async { None })
    }
}

struct Closure<F>(F);

impl<F, Fut, R> Shared for Closure<F>
where
    F: Fn(Request) -> Fut + Send + Sync,
    Fut: Future<Output = Result<R, ClientError>> + Send + 'static,
    R: Into<Reply>,
{
    fn reply(&self, request: Request) -> Boxed<'_, Result<Reply, ClientError>> {
        let reply = self.0(request);
        Box::pin(async { reply.await.map(Into::into) })
    }
}

impl AnyModel {
    /// A client of your own, as a closure that owns what it needs.
    pub fn new<Fut, R>(client: impl Fn(Request) -> Fut + Send + Sync + 'static) -> Self
    where
        Fut: Future<Output = Result<R, ClientError>> + Send + 'static,
        R: Into<Reply>,
    {
        Self::of(Closure(client), None)
    }

    pub(super) fn of(client: impl Shared + 'static, consumer: Option<Consumer>) -> Self {
        Self {
            client: Arc::new(client),
            consumer,
            fallback: None,
        }
    }

    /// Says who reads the schema. A closure that wraps another model passes on that one's [`Model::consumer`].
    pub fn with_consumer(self, consumer: impl Into<Option<Consumer>>) -> Self {
        Self {
            consumer: consumer.into(),
            ..self
        }
    }

    /// Asks `fallback` if this model's client fails, or its provider cannot take the form. Each gets the schema
    /// that its own provider takes, and all the tries.
    pub fn or(self, fallback: impl Into<Self>) -> Self {
        let fallback = match self.fallback {
            Some(earlier) => Arc::unwrap_or_clone(earlier).or(fallback.into()),
            None => fallback.into(),
        };
        Self {
            fallback: Some(fallback.into()),
            ..self
        }
    }
}

macro_rules! model {
    ($($ty:ty),*) => {$(
        impl Model for $ty {
            async fn reply(&mut self, request: Request) -> Result<Reply, ClientError> {
                self.client.reply(request).await
            }

            fn consumer(&self) -> Option<Consumer> {
                self.consumer
            }

            async fn look_up_consumer(&mut self) -> Option<Consumer> {
                self.client.consumer().await.or(self.consumer)
            }

            fn fallback(&self) -> Option<AnyModel> {
                self.fallback.as_deref().cloned()
            }
        }
    )*};
}

model!(AnyModel, &AnyModel);

impl Debug for AnyModel {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (f.debug_struct("AnyModel")
            .field("consumer", &self.consumer)
            .field("fallback", &self.fallback))
        .finish_non_exhaustive()
    }
}
