//! What handlers and the approver are given, and how a handler fails.

use std::{error::Error, fmt, sync::Arc};

use crate::{Caller, Definition, DownloadPolicy, Toolbox, download::Provenance};

/// What a handler knows about a call, beside its arguments. `S` is the state given to
/// [`ToolboxBuilder::build_with`](crate::ToolboxBuilder::build_with).
#[derive(Debug)]
pub struct Call<S = ()> {
    pub(crate) state: Arc<S>,
    pub(crate) context: Context,
}

/// The part of a [`Call`] that the kernel supplies, which does not know the state's type.
#[derive(Debug)]
pub(crate) struct Context {
    pub(crate) toolbox: Toolbox,
    pub(crate) caller: Caller,
    pub(crate) provenance: Provenance,
}

impl<S> Call<S> {
    /// The state that all tools share.
    pub fn state(&self) -> &S {
        &self.state
    }

    /// Who is calling. The tool's scopes have been checked already.
    pub fn caller(&self) -> &Caller {
        &self.context.caller
    }

    /// What may be downloaded for this call, which depends on the host that it came through.
    pub fn downloads(&self) -> DownloadPolicy {
        DownloadPolicy(self.context.provenance)
    }

    /// The toolbox that this tool is in, for calling other tools.
    pub fn toolbox(&self) -> &Toolbox {
        &self.context.toolbox
    }
}

/// A call that waits for the [approver](crate::ToolboxBuilder::approver).
#[derive(Clone, Debug)]
pub struct ApprovalRequest {
    pub(crate) caller: Caller,
    pub(crate) tool: Arc<Definition>,
    pub(crate) arguments: Vec<u8>,
}

impl ApprovalRequest {
    /// Who is calling. The tool's scopes have been checked already.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// The tool that would run.
    pub fn tool(&self) -> &Definition {
        &self.tool
    }

    /// The very bytes that the tool would be run on. They have not been checked against its form
    /// yet: read them with the input type's `decode`, and escape them before showing them.
    pub fn arguments(&self) -> &[u8] {
        &self.arguments
    }
}

/// Why a handler gave no result.
///
/// The text of [`ToolError::new`] and [`ToolError::denied`] goes to the caller. Any other error,
/// converted by `?`, is logged with `tracing`, and the caller learns only that the tool broke.
// Not an `Error` itself, or the conversion from every error would overlap with `From<T> for T`.
#[derive(Debug)]
pub struct ToolError(pub(crate) Cause);

#[derive(Debug)]
pub(crate) enum Cause {
    Failed(String),
    Denied(String),
    Internal(Box<dyn Error + Send + Sync>),
    /// The handler finished, so its effect stands, but its result cannot be sent.
    Output(serde_json::Error),
}

impl ToolError {
    /// The call cannot be carried out. Say why, and what the model could try instead.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Cause::Failed(message.into()))
    }

    /// The caller has no authority over what the arguments name, such as another tenant's record.
    pub fn denied(message: impl Into<String>) -> Self {
        Self(Cause::Denied(message.into()))
    }

    /// A fault of the service's own, for errors that `?` cannot convert: a boxed one, or a string.
    pub fn internal(error: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self(Cause::Internal(error.into()))
    }
}

impl<E: Error + Send + Sync + 'static> From<E> for ToolError {
    fn from(error: E) -> Self {
        Self::internal(error)
    }
}

impl fmt::Display for ToolError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::Failed(message) | Cause::Denied(message) => f.write_str(message),
            Cause::Internal(error) => error.fmt(f),
            Cause::Output(error) => error.fmt(f),
        }
    }
}
