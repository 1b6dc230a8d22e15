//! What `WWW-Authenticate` tells an OAuth client: where to sign in, and for which scopes.

use http::HeaderValue;
use url::Url;

use super::Http;
use crate::{Definition, SetupError, actions::server_url};

#[derive(Clone, Default)]
pub(super) struct Settings {
    resource_metadata: Option<Url>,
    scopes: Vec<String>,
    steps_up: bool,
}

impl Http {
    /// Has each `401` say where the service's protected resource metadata (RFC 9728) is, which you
    /// serve, and which scopes a client should ask for at first. There may be none.
    ///
    /// # Errors
    ///
    /// If `resource_metadata` is no `http` or `https` URL, or a scope has a character that OAuth does not allow.
    pub fn oauth(mut self, resource_metadata: &str, scopes: &[&str]) -> Result<Self, SetupError> {
        check_scopes(scopes.iter().copied())?;
        self.oauth.resource_metadata = Some(server_url(resource_metadata)?);
        self.oauth.scopes = scopes.iter().map(|&scope| scope.to_owned()).collect();
        Ok(self)
    }

    /// Answers a call that lacks a scope with `403` and `error="insufficient_scope"`, which names the
    /// tool's scopes, so that an OAuth client can ask its user for them. Without this, MCP answers
    /// with `isError`, which only the model sees.
    ///
    /// # Errors
    ///
    /// If a tool's scope has a character that OAuth does not allow.
    pub fn step_up(mut self) -> Result<Self, SetupError> {
        check_scopes(self.toolbox.definitions().flat_map(Definition::scopes))?;
        self.oauth.steps_up = true;
        Ok(self)
    }
}

impl Settings {
    pub(super) fn sign_in(&self) -> HeaderValue {
        self.challenge(None, &self.scopes)
    }

    /// For a call of `tool` that lacked a scope, if such calls are challenged.
    pub(super) fn step_up(&self, tool: &Definition) -> Option<HeaderValue> {
        (self.steps_up).then(|| self.challenge(Some("insufficient_scope"), &tool.scopes))
    }

    fn challenge(&self, error: Option<&str>, scopes: &[String]) -> HeaderValue {
        let scope = scopes.join(" ");
        let parameters = [
            ("error", error),
            ("scope", Some(scope.as_str()).filter(|it| !it.is_empty())),
            (
                "resource_metadata",
                self.resource_metadata.as_ref().map(Url::as_str),
            ),
        ];
        let written = |(name, value): (&str, Option<&str>)| Some(format!(" {name}=\"{}\"", value?));
        let parameters: Vec<_> = parameters.into_iter().filter_map(written).collect();
        HeaderValue::try_from(format!("Bearer{}", parameters.join(",")))
            .expect("a URL and scopes are printable ASCII")
    }
}

/// RFC 6749, section 3.3.
fn check_scopes<'a>(mut scopes: impl Iterator<Item = &'a str>) -> Result<(), SetupError> {
    let is_allowed = |c: char| c.is_ascii_graphic() && !matches!(c, '"' | '\\');
    match scopes.find(|scope| scope.is_empty() || !scope.chars().all(is_allowed)) {
        None => Ok(()),
        Some(scope) => Err(SetupError::new(format!(
            "OAuth cannot name the scope {scope:?}; use printable ASCII, with no space, quote or backslash"
        ))),
    }
}
