//! The ready client.
//!
//! `route` says where a name leads and `provider` what is taken there. `call` makes a request until it succeeds, through
//! `hosted`, which is genai, or through `direct`, for the servers that genai cannot serve. `error` sorts what goes wrong.

mod call;
mod direct;
mod error;
mod frame;
mod hosted;
mod ollama;
mod provider;
mod route;

use std::fmt::{self, Debug, Formatter};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use genai::Client;
use genai::chat::ChatOptions;

pub use self::provider::SchemaMode;
use self::route::Transports;
use super::any::{Boxed, Shared};
use super::{AnyModel, ClientError, Failure, Model, Reply, Request};
use crate::Consumer;

/// A model of any provider that genai knows. Pass `&model` to [`ask`](crate::Extractor::ask). It is cheap to clone.
///
/// The name picks the provider: `gpt-…`, `claude-…`, `gemini-…`, or a prefix such as `groq::`. Any other
/// is a model of Ollama's on this machine. Keys come from `OPENAI_API_KEY`, `ANTHROPIC_API_KEY` and the like.
/// Replies are streamed, and need a Tokio runtime with its timer. Dropping the future ends the request.
///
/// ```no_run
/// use gpt_extract::{Extractor, ask::Genai};
///
/// #[derive(gpt_runtime::Form)]
/// #[form(root)]
/// struct Nights(#[form(range = 1..=30)] u8);
///
/// # async fn run() -> Result<(), Box<dyn std::error::Error>> {
/// let model = Genai::new("llama3.2")?;
/// let nights = Extractor::<Nights>::new().ask(&model, "How many nights are a fortnight?").await?.value;
/// # Ok(())
/// # }
/// ```
#[derive(Clone)]
#[must_use]
pub struct Genai {
    name: String,
    /// The user's own.
    client: Option<Client>,
    transports: Arc<Transports>,
    endpoint: Option<String>,
    key: Option<String>,
    options: ChatOptions,
    mode: Option<SchemaMode>,
    timeout: Option<Duration>,
    retries: u32,
    longest_wait: Duration,
    on_retry: Option<Arc<OnRetry>>,
    learnt: Arc<call::Learnt>,
}

type OnRetry = dyn Fn(&Failure, Duration) + Send + Sync;

impl Genai {
    /// The model of this name.
    ///
    /// # Errors
    ///
    /// If an HTTP client cannot be made.
    pub fn new(name: impl Into<String>) -> Result<Self, genai::Error> {
        let model = Self::named(name.into(), None);
        let built = model.transports.local().map(drop);
        built.map_err(|why| genai::Error::ClientBuildFail { cause: why.message })?;
        Ok(model)
    }

    /// The model of this name, through a client with keys, aliases or a proxy of your own.
    ///
    /// That client says where Ollama is, but does not make the requests to it. See [`http`](Self::http).
    pub fn with_client(client: Client, name: impl Into<String>) -> Self {
        Self::named(name.into(), Some(client))
    }

    fn named(name: String, client: Option<Client>) -> Self {
        Self {
            name,
            client,
            transports: Arc::default(),
            endpoint: None,
            key: None,
            options: ChatOptions::default(),
            mode: None,
            timeout: None,
            retries: 6,
            longest_wait: Duration::from_secs(60),
            on_retry: None,
            learnt: Arc::default(),
        }
    }

    /// Sets where the provider is served, such as `http://127.0.0.1:11434` for Ollama, or
    /// `http://127.0.0.1:8000/v1` for a server that is compatible with OpenAI's, under a name such as `openai::qwen3`.
    ///
    /// The provider's key from the environment is not sent there. To send one, give it to [`key`](Self::key).
    pub fn endpoint(self, url: &str) -> Self {
        Self {
            endpoint: Some(url.to_owned()),
            learnt: Arc::default(),
            ..self
        }
    }

    /// Sets the key to send, in place of the one in the environment.
    pub fn key(self, key: impl Into<String>) -> Self {
        Self {
            key: Some(key.into()),
            ..self
        }
    }

    /// Sets the temperature, the limit of tokens and so on. What is not set is left to the model's own settings.
    ///
    /// For Ollama, `extra_body` can hold its own members, such as `{"options": {"num_ctx": 16384}}`.
    pub fn options(self, options: ChatOptions) -> Self {
        Self { options, ..self }
    }

    /// Sets how the schema is sent. By default it is the best way that the provider has for all of its models.
    pub fn schema_mode(self, mode: SchemaMode) -> Self {
        Self {
            mode: Some(mode),
            ..self
        }
    }

    /// Sets how long the server may be silent. By default that is 10 minutes before its first byte, and 5 between two.
    /// Connecting may take 10 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self {
            timeout: Some(timeout),
            ..self
        }
    }

    /// Sets how often a request is made again after a 429, a 5xx or a reply that breaks off: 6 times by default. These use none
    /// of the loop's [tries](super::Ask::tries).
    pub fn retries(self, retries: u32) -> Self {
        Self { retries, ..self }
    }

    /// Sets the longest wait before such a request: a minute by default. If a server's `Retry-After` asks for more, that is the error.
    pub fn longest_wait(self, longest_wait: Duration) -> Self {
        Self {
            longest_wait,
            ..self
        }
    }

    /// Has `on_retry` told of each failure that is tried again, and of the wait before that.
    pub fn on_retry(self, on_retry: impl Fn(&Failure, Duration) + Send + Sync + 'static) -> Self {
        Self {
            on_retry: Some(Arc::new(on_retry)),
            ..self
        }
    }

    /// Makes requests with this client, which can have a proxy or certificates of your own.
    ///
    /// The default one follows no redirect, and uses the system's proxy for all but this machine.
    pub fn http(self, http: reqwest::Client) -> Self {
        Self {
            transports: Arc::new(Transports::given(http)),
            ..self
        }
    }

    /// The names of the models that the provider has.
    ///
    /// # Errors
    ///
    /// If the provider cannot be reached, or lists none.
    pub async fn models(&self) -> Result<Vec<String>, Failure> {
        let route = self.route().await?;
        let (kind, target) = (route.target.model.adapter_kind, route.target.clone());
        let names = route
            .client
            .all_model_names(kind, (target.endpoint, target.auth));
        let names = tokio::time::timeout(route.first_byte, names).await;
        let trouble = match names {
            Ok(Ok(names)) => return Ok(names),
            Ok(Err(error)) => error::of_genai(&error),
            Err(_) => error::Trouble::silence(),
        };
        Err(route.explain(trouble.failure))
    }

    async fn real_consumer(&self) -> Option<Consumer> {
        self.route().await.ok()?.consumer()
    }
}

macro_rules! model {
    ($($ty:ty),*) => {$(
        impl Model for $ty {
            async fn reply(&mut self, request: Request) -> Result<Reply, ClientError> {
                Ok(call::reply(self, request).await?)
            }

            fn consumer(&self) -> Option<Consumer> {
                self.real_consumer().now_or_never().flatten()
            }

            async fn look_up_consumer(&mut self) -> Option<Consumer> {
                self.real_consumer().await
            }
        }
    )*};
}

model!(Genai, &Genai);

impl Shared for Genai {
    fn reply(&self, request: Request) -> Boxed<'_, Result<Reply, ClientError>> {
        Box::pin(async { Ok(call::reply(self, request).await?) })
    }

    fn consumer(&self) -> Boxed<'_, Option<Consumer>> {
        Box::pin(self.real_consumer())
    }
}

impl From<Genai> for AnyModel {
    fn from(model: Genai) -> Self {
        let consumer = Model::consumer(&model);
        Self::of(model, consumer)
    }
}

/// It shows no key.
impl Debug for Genai {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Genai")
            .field("name", &self.name)
            .finish_non_exhaustive()
    }
}
