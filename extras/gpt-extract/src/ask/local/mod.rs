//! A model that runs in this process, on llama.cpp.

mod hub;
mod prompt;
mod weights;
mod write;

use std::fmt::{self, Debug, Formatter};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::thread;

use futures_channel::{mpsc, oneshot};

use self::weights::Weights;
use super::any::{Boxed, Shared};
use super::{AnyModel, ClientError, Failure, FailureKind, Model, Reply, Request};

/// A GGUF model that runs in this process, with no server and no key. It needs the feature `llama`.
///
/// ```no_run
/// use gpt_extract::Extractor;
/// use gpt_extract::ask::Local;
///
/// #[derive(gpt_runtime::Form)]
/// #[form(root)]
/// struct Trip {
///     #[form(range = 1..=30)]
///     nights: u8,
/// }
///
/// # futures_executor::block_on(async {
/// let model = Local::load("smollm2-360m-instruct-q8_0.gguf").await?;
/// let answer = Extractor::<Trip>::new().ask(&model, "Nine nights in Oslo").await?;
/// assert_eq!(answer.value.nights, 9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// # }).unwrap();
/// ```
///
/// A [guide](crate::guide) holds it to the form, so its text is always valid and ends within [`max_tokens`](Self::max_tokens).
/// If a bound or that limit changed a value, the reply is rejected, unless values may be [cut to fit](crate::Extractor::cut_to_fit).
///
/// The model runs on a thread of its own, so any executor will do. Its reply is a stream with one [`Part::Text`](super::Part::Text)
/// for each step of the model, and dropping the reply stops it. Clones share the model, and their replies are written one at a time.
///
/// Messages are always read as text, even if they spell one of the model's control tokens. It takes no attachments.
#[derive(Clone)]
#[must_use]
pub struct Local {
    weights: Arc<Weights>,
    settings: Settings,
}

#[derive(Clone, Copy, Debug)]
struct Settings {
    max_tokens: usize,
    temperature: f32,
    seed: u64,
    threads: usize,
}

impl Local {
    /// Loads a GGUF file. `source` is its path, or `hf:owner/repo/file.gguf` for one on the Hugging Face hub.
    ///
    /// A file on the hub is downloaded into the hub's usual cache, with a progress bar if standard error is a terminal. Once
    /// it is there, no network is needed. The variables `HF_HOME`, `HF_HUB_CACHE`, `HF_ENDPOINT` and `HF_TOKEN` have their
    /// usual meanings. A download goes on if this future is dropped, and one that broke off is resumed by the next call.
    ///
    /// The download trusts Mozilla's root certificates, and not the system's. Behind a proxy that has a certificate of its
    /// own, fetch the file with `hf download`, which fills the same cache.
    ///
    /// # Errors
    ///
    /// [`NoSuchModel`](FailureKind::NoSuchModel) if the file is missing, is no model that llama.cpp can load, or has no chat
    /// template that llama.cpp knows. A download can also fail with [`Connection`](FailureKind::Connection) and the like.
    pub async fn load(source: impl AsRef<Path>) -> Result<Self, Failure> {
        let source = source.as_ref().to_owned();
        let load = move || match source.to_str().and_then(|it| it.strip_prefix("hf:")) {
            Some(name) => Weights::load(&hub::fetch(name)?),
            None => Weights::load(&source),
        };
        let (sender, loaded) = oneshot::channel();
        spawn(move || drop(sender.send(load())))?;
        let weights = Arc::new(loaded.await.map_err(|_| panicked())??);
        let settings = Settings {
            max_tokens: 1024,
            temperature: 0.0,
            seed: 0,
            // Past a few threads, a model waits for memory and not for the processor.
            threads: thread::available_parallelism().map_or(1, |it| it.get().min(8)),
        };
        Ok(Self { weights, settings })
    }

    /// Sets how many tokens a reply may have: 1024 by default.
    ///
    /// The prompt and this many tokens must fit into the model's context window, or the request fails with
    /// [`InputTooLong`](FailureKind::InputTooLong). Memory is taken for just that much.
    pub fn max_tokens(mut self, tokens: usize) -> Self {
        self.settings.max_tokens = tokens;
        self
    }

    /// Draws each token at random, where by default the likeliest is taken. The same request and seed give the same reply.
    pub fn sampling(mut self, temperature: f32, seed: u64) -> Self {
        (self.settings.temperature, self.settings.seed) = (temperature, seed);
        self
    }

    /// Sets how many threads run the model. By default there is one for each processor, up to 8.
    pub fn threads(mut self, threads: usize) -> Self {
        self.settings.threads = threads;
        self
    }

    fn begin(&self, request: Request) -> Result<Reply, ClientError> {
        if let Some(file) = request.attachments().next() {
            let why = format!(
                "a local model takes no attachment of the type {}; send the file's text",
                file.media_type()
            );
            return Err(Failure::new(FailureKind::UnsupportedFile, why).into());
        }
        // The budget bounds what can pile up here, and a reply that is not read must not hold up the next.
        let (sender, parts) = mpsc::unbounded();
        let Self { weights, settings } = self.clone();
        spawn(move || {
            let write = move |sender| write::reply(&weights, settings, &request, sender);
            // Otherwise a panic would look like the end of the reply.
            let outcome = catch_unwind(AssertUnwindSafe(|| write(&sender)));
            if let Err(failure) = outcome.unwrap_or_else(|_| Err(panicked())) {
                _ = sender.unbounded_send(Err(failure));
            }
        })?;
        Ok(Reply::stream(parts))
    }
}

fn spawn(work: impl FnOnce() + Send + 'static) -> Result<(), Failure> {
    let thread = thread::Builder::new().name("local-model".to_owned());
    let failure = |error| {
        Failure::new(
            FailureKind::Server,
            format!("cannot start a thread for the model: {error}"),
        )
    };
    thread.spawn(work).map(drop).map_err(failure)
}

fn panicked() -> Failure {
    Failure::new(FailureKind::Server, "the model's thread panicked")
}

macro_rules! model {
    ($($ty:ty),*) => {$(
        impl Model for $ty {
            async fn reply(&mut self, request: Request) -> Result<Reply, ClientError> {
                self.begin(request)
            }
        }
    )*};
}

model!(Local, &Local);

impl Shared for Local {
    fn reply(&self, request: Request) -> Boxed<'_, Result<Reply, ClientError>> {
        Box::pin(async { self.begin(request) })
    }
}

impl From<Local> for AnyModel {
    fn from(model: Local) -> Self {
        Self::of(model, None)
    }
}

impl Debug for Local {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Local").field("settings", &self.settings)).finish_non_exhaustive()
    }
}
