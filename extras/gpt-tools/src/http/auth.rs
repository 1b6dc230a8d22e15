//! From a request's credentials to a caller.

use std::{error::Error, fmt};

use http::{HeaderMap, header::AUTHORIZATION};
use subtle::ConstantTimeEq;

use crate::Caller;

/// Finds out who sent an HTTP request. It is asked once for each request, before any tool is
/// looked up.
///
/// [`BearerTokens`] is one. So is a [`Caller`], which lets everyone in as that caller.
///
/// ```
/// use gpt_tools::{AuthError, Authenticator, Caller, Credentials};
/// # struct Claims { user: String, client: String, scope: String }
/// # async fn verify(_: &str) -> Option<Claims> { None }
///
/// struct OAuth;
///
/// impl Authenticator for OAuth {
///     async fn authenticate(&self, credentials: Credentials<'_>) -> Result<Caller, AuthError> {
///         let token = credentials.bearer().ok_or(AuthError::Invalid)?;
///         let claims = verify(token).await.ok_or(AuthError::Invalid)?;
///         let caller = Caller::new(claims.user).via_oauth_client(claims.client);
///         Ok(claims.scope.split(' ').fold(caller, Caller::with_scope))
///     }
/// }
/// ```
pub trait Authenticator: Send + Sync + 'static {
    /// The caller that these credentials stand for.
    ///
    /// # Errors
    ///
    /// If they stand for nobody, or cannot be checked now. No tool runs in either case.
    fn authenticate(
        &self,
        credentials: Credentials<'_>,
    ) -> impl Future<Output = Result<Caller, AuthError>> + Send;
}

/// What a request shows of its sender. The body is no part of it.
#[derive(Clone, Copy)]
pub struct Credentials<'a>(pub(super) &'a HeaderMap);

impl<'a> Credentials<'a> {
    /// The token in `Authorization: Bearer ...`, if the request has exactly one such header.
    pub fn bearer(&self) -> Option<&'a str> {
        let mut values = self.0.get_all(AUTHORIZATION).iter();
        let value = values.next().filter(|_| values.next().is_none())?;
        let (scheme, token) = value.to_str().ok()?.split_once(' ')?;
        let token = token.trim();
        (scheme.eq_ignore_ascii_case("bearer") && !token.is_empty()).then_some(token)
    }

    /// All the request's headers, for other schemes.
    pub fn headers(&self) -> &'a HeaderMap {
        self.0
    }
}

impl fmt::Debug for Credentials<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Credentials").finish_non_exhaustive()
    }
}

/// Why an [`Authenticator`] names no caller.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AuthError {
    /// The credentials are missing, wrong or expired: `401`.
    Invalid,
    /// They cannot be checked just now: `503`, so that the client keeps them.
    Unavailable,
}

impl fmt::Display for AuthError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Invalid => "send a valid token as `Authorization: Bearer <token>`",
            Self::Unavailable => "credentials cannot be checked just now; try again later",
        })
    }
}

impl Error for AuthError {}

/// A few fixed API tokens, each standing for a caller. They are compared in constant time.
#[derive(Clone, Default)]
pub struct BearerTokens(Vec<(String, Caller)>);

impl BearerTokens {
    /// No tokens, so that nobody is let in.
    pub fn new() -> Self {
        Self::default()
    }

    /// Lets in whoever shows `token`, as `caller`. An empty token matches no request.
    #[must_use]
    pub fn token(mut self, token: impl Into<String>, caller: Caller) -> Self {
        self.0.push((token.into(), caller.via_api_token()));
        self
    }
}

impl Authenticator for BearerTokens {
    async fn authenticate(&self, credentials: Credentials<'_>) -> Result<Caller, AuthError> {
        let shown = credentials.bearer().ok_or(AuthError::Invalid)?.as_bytes();
        let mut tokens = self.0.iter();
        let found = tokens.find(|(token, _)| token.as_bytes().ct_eq(shown).into());
        let (_, caller) = found.ok_or(AuthError::Invalid)?;
        Ok(caller.clone())
    }
}

impl fmt::Debug for BearerTokens {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let callers = self.0.iter().map(|(_, caller)| caller.id());
        f.write_str("BearerTokens ")?;
        f.debug_list().entries(callers).finish()
    }
}

impl Authenticator for Caller {
    async fn authenticate(&self, _: Credentials<'_>) -> Result<Caller, AuthError> {
        Ok(self.clone())
    }
}
