//! The adapters that serve a toolbox over HTTP. They identify, admit and frame; the kernel decides.

mod actions;
mod address;
mod auth;
mod mcp;
mod oauth;
mod wire;

use std::{fmt, sync::Arc};

use axum::Router;
use futures_util::future::BoxFuture;
use http::{HeaderMap, StatusCode, header::ORIGIN};
use url::Url;

pub use self::auth::{AuthError, Authenticator, BearerTokens, Credentials};
use self::wire::Refusal;
use crate::{Caller, SetupError, Toolbox, actions::server_url};

/// An [`Authenticator`] that can stand behind `dyn`.
trait AnyAuthenticator: Send + Sync {
    fn ask<'a>(&'a self, headers: &'a HeaderMap) -> BoxFuture<'a, Result<Caller, AuthError>>;
}

impl<A: Authenticator> AnyAuthenticator for A {
    fn ask<'a>(&'a self, headers: &'a HeaderMap) -> BoxFuture<'a, Result<Caller, AuthError>> {
        Box::pin(self.authenticate(Credentials(headers)))
    }
}

/// A toolbox with what it takes to serve it over HTTP. It makes axum routers and addresses.
#[derive(Clone)]
pub struct Http {
    toolbox: Toolbox,
    authenticator: Arc<dyn AnyAuthenticator>,
    url: Url,
    /// The origins of the web pages that may call, as a browser writes them.
    origins: Vec<String>,
    hosts: Vec<String>,
    trusted_clients: Vec<String>,
    trust_loopback_tokens: bool,
    max_action_reply: usize,
    oauth: oauth::Settings,
}

impl Toolbox {
    /// Prepares to serve the tools at `url`, the service's address as clients see it.
    ///
    /// # Errors
    ///
    /// If `url` is no `http` or `https` URL.
    pub fn http(&self, url: &str, authenticator: impl Authenticator) -> Result<Http, SetupError> {
        let url = server_url(url)?;
        let hosts = ["localhost", "127.0.0.1", "::1"].into_iter();
        Ok(Http {
            toolbox: self.clone(),
            authenticator: Arc::new(authenticator),
            origins: vec![url.origin().ascii_serialization()],
            hosts: hosts.chain(url.host_str()).map(str::to_owned).collect(),
            url,
            trusted_clients: Vec::new(),
            trust_loopback_tokens: false,
            max_action_reply: 100_000,
            oauth: oauth::Settings::default(),
        })
    }
}

impl Http {
    /// Lets web pages at this origin call tools. Pages at the service's own may already; a request
    /// with any other `Origin` is refused. CORS headers are left to a layer of yours.
    ///
    /// # Errors
    ///
    /// If `origin` is no `http` or `https` URL.
    pub fn allow_origin(mut self, origin: &str) -> Result<Self, SetupError> {
        let origin = server_url(origin)?.origin();
        self.origins.push(origin.ascii_serialization());
        Ok(self)
    }

    /// Lets `/mcp` answer under this `Host` too, such as the name that a proxy uses. The service's
    /// own host and the loopback names are allowed already.
    #[must_use]
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.hosts.push(host.into());
        self
    }

    /// Trusts the file links in MCP calls whose caller came
    /// [via exactly this OAuth client](Caller::via_oauth_client).
    #[must_use]
    pub fn trust_oauth_client(mut self, client_id: impl Into<String>) -> Self {
        self.trusted_clients.push(client_id.into());
        self
    }

    /// Trusts the file links in MCP calls whose caller came [via an API token](Caller::via_api_token)
    /// from a loopback address, as through a local tunnel. Behind a proxy on the same machine, that
    /// is every API token.
    ///
    /// The peer is known under `gpt_runtime::http::Server`, and under axum's
    /// `into_make_service_with_connect_info::<SocketAddr>`. An unknown peer is not trusted.
    #[must_use]
    pub fn trust_loopback_tokens(mut self) -> Self {
        self.trust_loopback_tokens = true;
        self
    }

    /// The length, in characters, from which an Action's reply is replaced by an error that tells
    /// the model to ask for less. The default is 100,000, from which ChatGPT drops the reply.
    #[must_use]
    pub fn max_action_reply(mut self, characters: usize) -> Self {
        self.max_action_reply = characters;
        self
    }

    /// [`Http::mcp`] and [`Http::actions`] together.
    ///
    /// # Errors
    ///
    /// As for [`Toolbox::openapi`].
    pub fn router(&self) -> Result<Router, SetupError> {
        Ok(self.mcp().merge(self.actions()?))
    }

    async fn identify(&self, headers: &HeaderMap) -> Result<Caller, Refusal> {
        // Any page that a user visits can post here, and through DNS rebinding read the reply.
        let mut origins = headers.get_all(ORIGIN).iter();
        if origins.any(|origin| !self.origins.iter().any(|allowed| origin == allowed)) {
            let why = "web pages at this origin may not call tools";
            return Err(Refusal::new(StatusCode::FORBIDDEN, why));
        }
        self.authenticator
            .ask(headers)
            .await
            .map_err(|error| match error {
                AuthError::Invalid => Refusal {
                    challenge: Some(self.oauth.sign_in()),
                    ..Refusal::new(StatusCode::UNAUTHORIZED, error)
                },
                AuthError::Unavailable => Refusal::new(StatusCode::SERVICE_UNAVAILABLE, error),
            })
    }
}

impl fmt::Debug for Http {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Http")
            .field("toolbox", &self.toolbox)
            .field("url", &self.url.as_str())
            .finish_non_exhaustive()
    }
}
