//! Who makes a call.

use std::{collections::BTreeSet, sync::Arc};

use http::Extensions;

/// An authenticated party and what it may do. Cheap to clone.
///
/// ```
/// # use gpt_tools::Caller;
/// #[derive(Clone, Debug, PartialEq)]
/// struct Project(u32);
///
/// let ada = Caller::new("ada").with_scope("notes:read").with_grant(Project(7));
/// assert!(ada.has_scope("notes:read") && !ada.has_scope("notes:write"));
/// assert_eq!(ada.grant(), Some(&Project(7)));
/// ```
#[derive(Clone, Debug)]
pub struct Caller(Arc<Identity>);

#[derive(Clone, Debug, Default)]
struct Identity {
    id: String,
    scopes: BTreeSet<String>,
    every_scope: bool,
    credential: Credential,
    grants: Extensions,
}

#[derive(Clone, Debug, Default)]
enum Credential {
    #[default]
    Unstated,
    ApiToken,
    OAuthClient(String),
}

impl Caller {
    /// A caller with no scope. Callers with the same `id` share one rate limit.
    pub fn new(id: impl Into<String>) -> Self {
        Self(Arc::new(Identity {
            id: id.into(),
            ..Identity::default()
        }))
    }

    /// Adds a scope. Scopes are compared exactly: there are no wildcards.
    #[must_use]
    pub fn with_scope(mut self, scope: impl Into<String>) -> Self {
        self.identity().scopes.insert(scope.into());
        self
    }

    /// Gives every scope. Approval is still needed where a tool asks for it.
    #[must_use]
    pub fn with_every_scope(mut self) -> Self {
        self.identity().every_scope = true;
        self
    }

    /// Attaches a value for handlers and the approver, such as the tenant that the credential is
    /// limited to. There is one value for each type.
    #[must_use]
    pub fn with_grant<T: Clone + Send + Sync + 'static>(mut self, grant: T) -> Self {
        self.identity().grants.insert(grant);
        self
    }

    /// Records that the caller showed a user's own API token.
    #[must_use]
    pub fn via_api_token(mut self) -> Self {
        self.identity().credential = Credential::ApiToken;
        self
    }

    /// Records that the caller showed a token issued to this OAuth client.
    #[must_use]
    pub fn via_oauth_client(mut self, client_id: impl Into<String>) -> Self {
        self.identity().credential = Credential::OAuthClient(client_id.into());
        self
    }

    /// The name given to [`Caller::new`].
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// Whether the caller holds this scope.
    pub fn has_scope(&self, scope: &str) -> bool {
        self.0.every_scope || self.0.scopes.contains(scope)
    }

    /// The value of this type given to [`Caller::with_grant`].
    pub fn grant<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.0.grants.get()
    }

    /// Whether the caller showed a user's own API token.
    pub fn is_via_api_token(&self) -> bool {
        matches!(self.0.credential, Credential::ApiToken)
    }

    /// The OAuth client that the caller's token was issued to.
    pub fn oauth_client(&self) -> Option<&str> {
        match &self.0.credential {
            Credential::OAuthClient(client) => Some(client),
            Credential::Unstated | Credential::ApiToken => None,
        }
    }

    fn identity(&mut self) -> &mut Identity {
        Arc::make_mut(&mut self.0)
    }
}
