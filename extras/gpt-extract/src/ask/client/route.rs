//! Where a request goes, and with which key. Nothing goes to a host that the user did not name.

use std::net::IpAddr;
use std::sync::OnceLock;
use std::time::Duration;

use genai::adapter::AdapterKind;
use genai::resolver::{AuthData, Endpoint};
use genai::{Client, ModelIden, ServiceTarget};
use reqwest::Url;

use super::provider::{self, Provider};
use super::{Genai, SchemaMode, error};
use crate::Consumer;
use crate::ask::{Failure, FailureKind};

/// genai makes no request without a key.
const NO_KEY: &str = "none";

/// An HTTP client, and genai's over it.
type Transport = (reqwest::Client, Client);

#[derive(Default)]
pub(super) struct Transports {
    given: Option<reqwest::Client>,
    /// By whether it is for this machine, and whether it is for TLS.
    built: [[OnceLock<Result<Transport, Failure>>; 2]; 2],
}

impl Transports {
    pub fn given(http: reqwest::Client) -> Self {
        Self {
            given: Some(http),
            ..Self::default()
        }
    }

    /// The one that needs no trusted roots and no proxy.
    pub fn local(&self) -> Result<&Transport, Failure> {
        self.get(true, false)
    }

    fn get(&self, is_local: bool, has_tls: bool) -> Result<&Transport, Failure> {
        let build = || -> Result<Transport, genai::BoxError> {
            // A redirect would take the prompt, and some providers' keys, to another host.
            let builder = reqwest::Client::builder().redirect(reqwest::redirect::Policy::none());
            let builder = builder.connect_timeout(Duration::from_secs(10));
            let builder = if is_local {
                builder.no_proxy()
            } else {
                builder
            };
            let builder = if has_tls {
                builder
            } else {
                builder.tls_certs_only([])
            };
            let http = self.given.clone().map_or_else(|| builder.build(), Ok)?;
            Ok((http.clone(), Client::builder().with_reqwest(http).build()?))
        };
        let failure = |why| {
            Failure::new(
                FailureKind::Request,
                format!("cannot set up an HTTP client: {why}"),
            )
        };
        let built = &self.built[usize::from(is_local)][usize::from(has_tls)];
        built
            .get_or_init(|| build().map_err(failure))
            .as_ref()
            .map_err(Failure::clone)
    }
}

pub(super) struct Route {
    pub target: ServiceTarget,
    /// The target's endpoint. Its path ends with a slash.
    pub url: Url,
    pub provider: Provider,
    pub mode: SchemaMode,
    /// Whether it is not the provider's own endpoint.
    pub is_elsewhere: bool,
    /// The variable whose key is not sent there.
    withheld: Option<&'static str>,
    pub http: reqwest::Client,
    pub client: Client,
    pub first_byte: Duration,
    pub between_bytes: Duration,
}

impl Genai {
    pub(super) async fn route(&self) -> Result<Route, Failure> {
        let plain = &self.transports.local()?.1;
        let client = self.client.as_ref().unwrap_or(plain);
        let kind = client.adapter_kind().or(provider::named(&self.name)).ok_or_else(|| {
            let why = format!("{:?} names no provider that genai knows; write a prefix such as `openai::` or `groq::`", self.name);
            Failure::new(FailureKind::NoSuchModel, why)
        })?;
        if self.name.contains("::") && provider::named(&self.name).is_some_and(|it| it != kind) {
            let why = format!(
                "{:?} names another provider than {kind}, to which the genai client is bound",
                self.name
            );
            return Err(Failure::new(FailureKind::Request, why));
        }
        let resolve = async |client: &Client, model| {
            let target = client.resolve_service_target(model).await;
            target.map_err(|it| error::of_genai(&it).failure)
        };
        let mut target = resolve(client, ModelIden::new(kind, self.name.as_str())).await?;
        let kind = target.model.adapter_kind;
        let url = base(
            self.endpoint
                .as_deref()
                .unwrap_or(target.endpoint.base_url()),
        )?;
        let home = resolve(plain, target.model.clone()).await?.endpoint;
        let is_elsewhere = !Url::parse(home.base_url()).is_ok_and(|it| it.origin() == url.origin());
        // genai runs a client's resolver once more for each request, which would undo `endpoint`.
        let theirs = base(target.endpoint.base_url()).map(|it| it.origin());
        if target.endpoint.base_url() != home.base_url()
            && theirs.is_ok_and(|it| it != url.origin())
        {
            let why = "the genai client's resolver names another host than `endpoint`; set only one of them";
            return Err(Failure::new(FailureKind::Request, why));
        }
        let withheld = kind.default_key_env_name().filter(|variable| {
            is_elsewhere
                && self.key.is_none()
                && matches!(&target.auth, AuthData::FromEnv(it) if it == variable)
        });
        if let Some(key) = self.key.as_deref().or(withheld.map(|_| NO_KEY)) {
            target.auth = AuthData::from_single(key.trim());
        }
        target.endpoint = Endpoint::from_owned(url.as_str());

        let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
        let is_local = host == "localhost"
            || host
                .parse()
                .is_ok_and(|it: IpAddr| it.is_loopback() || it.is_unspecified());
        let (http, own) = self
            .transports
            .get(is_local, url.scheme() == "https")?
            .clone();
        let provider = Provider::of(
            kind,
            target.model.model_name.namespace_and_name().1,
            is_elsewhere,
        );
        let timeout = |option: Option<Duration>, minutes| {
            option
                .or(self.timeout)
                .unwrap_or(Duration::from_mins(minutes))
        };
        Ok(Route {
            mode: self.mode.unwrap_or(provider.mode),
            client: self.client.clone().unwrap_or(own),
            first_byte: timeout(self.options.stream_header_timeout, 10),
            between_bytes: timeout(self.options.stream_read_timeout, 5),
            target,
            url,
            provider,
            is_elsewhere,
            withheld,
            http,
        })
    }
}

fn base(endpoint: &str) -> Result<Url, Failure> {
    let url = Url::parse(endpoint)
        .ok()
        .filter(|it| matches!(it.scheme(), "http" | "https"));
    let why = "the endpoint must be a URL that starts with http:// or https://";
    let mut url = url.ok_or_else(|| Failure::new(FailureKind::Request, why))?;
    url.set_path(&format!("{}/", url.path().trim_end_matches('/')));
    Ok(url)
}

impl Route {
    pub fn kind(&self) -> AdapterKind {
        self.target.model.adapter_kind
    }

    pub fn is_ollama(&self) -> bool {
        matches!(self.kind(), AdapterKind::Ollama | AdapterKind::OllamaCloud)
    }

    /// The model's name at its provider.
    pub fn model(&self) -> &str {
        self.target.model.model_name.namespace_and_name().1
    }

    /// The key, if there is one to send.
    pub fn key(&self) -> Option<String> {
        // That is genai's stand-in for Ollama's.
        let is_real = |key: &String| self.withheld.is_none() && key != "ollama";
        self.target.auth.single_key_value().ok().filter(is_real)
    }

    pub fn consumer(&self) -> Option<Consumer> {
        match (self.mode, self.provider.consumer) {
            (SchemaMode::Prompt, _) => None,
            (SchemaMode::Format, own)
            | (SchemaMode::Tool, own @ Some(Consumer::OpenAi | Consumer::Anthropic)) => own,
            // A tool's arguments are an object, and so is a reply in JSON mode. That is all that MCP asks for.
            _ => Some(Consumer::Mcp),
        }
    }

    /// Says who failed, and what to do about it.
    pub fn explain(&self, failure: Failure) -> Failure {
        let (kind, server) = (self.kind(), self.url.origin().ascii_serialization());
        let advice = match (failure.kind, self.withheld) {
            (FailureKind::Authentication, Some(variable)) => {
                format!("; {variable} goes only to its own provider, so name the key for this endpoint")
            }
            (FailureKind::Authentication, None) if let AuthData::FromEnv(variable) = &self.target.auth => {
                format!("; the key is read from {variable}")
            }
            (FailureKind::NoSuchModel, _) if kind == AdapterKind::Ollama => {
                format!("; run `ollama pull {}`, or give a hosted model its provider's prefix, such as `openai::`", self.model())
            }
            (FailureKind::InputTooLong, _) if self.provider.consumer == Some(Consumer::LlamaCpp) => {
                "; shorten the input, or give the server a larger context, as with llama-server's `--ctx-size`".to_owned()
            }
            (FailureKind::InputTooLong, _) if !failure.message.contains("num_ctx") => {
                "; shorten the input, lower `max_tokens`, or use a model with a larger context window".to_owned()
            }
            (FailureKind::Timeout, _) if failure.status.is_none() => "; `timeout` sets how long to wait".to_owned(),
            _ => String::new(),
        };
        let name = match kind {
            AdapterKind::OpenAI if self.is_elsewhere => "the server",
            AdapterKind::OpenAIResp => "OpenAI",
            _ => kind.as_str(),
        };
        // A server may repeat the key that it refuses.
        let words = match self.key().filter(|it| it.len() >= 8) {
            Some(key) => failure.message.replace(&key, "[the key]"),
            None => failure.message.clone(),
        };
        Failure {
            message: format!("{name} at {server}: {words}{advice}"),
            ..failure
        }
    }
}
