//! The one path from a caller's request to a handler.

use std::{error::Error, fmt, panic::AssertUnwindSafe, sync::Arc, time::Duration};

use futures_util::FutureExt;
use gpt_runtime::Rejection;
use tracing::Instrument;

use crate::{
    Approval, ApprovalRequest, Caller, Effect, ToolError, Toolbox,
    call::{Cause, Context},
    download::Provenance,
    toolbox::Entry,
};

/// Why a call gave no result. `Display` is written for the model that made the call.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum CallError {
    /// No tool has this name.
    UnknownTool(String),
    /// The caller has used up its rate limit, and may call again after this long.
    RateLimited(Duration),
    /// The caller lacks this scope.
    MissingScope(String),
    /// The arguments could not be put to the form, for this reason: too large, say.
    Unreadable(String),
    /// The tool's form refused the arguments.
    Rejected(Rejection),
    /// The approver said no.
    NotApproved,
    /// The handler returned [`ToolError::denied`].
    Denied(String),
    /// The handler returned [`ToolError::new`].
    Failed(String),
    /// The handler had not finished after this long. Unless its tool is read-only it runs on, so its outcome is unknown.
    TimedOut(Duration),
    /// The handler finished, but its result did not serialize, or broke the output form.
    BadOutput,
    /// The handler met an error of its own, or it or the approver panicked. The cause is logged.
    Internal,
}

impl fmt::Display for CallError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownTool(name) => write!(f, "unknown tool {}", crate::members::quote(name)),
            Self::RateLimited(wait) => {
                write!(f, "too many calls: try again in {} s", whole_seconds(*wait))
            }
            Self::MissingScope(scope) => write!(f, "denied: this tool needs the scope `{scope}`"),
            Self::NotApproved => f.write_str("denied: this call needs approval and did not get it"),
            Self::Denied(why) => write!(f, "denied: {why}"),
            Self::Unreadable(why) => write!(f, "invalid arguments: {why}"),
            Self::Rejected(why) => write!(f, "invalid arguments: {why}"),
            Self::Failed(why) => f.write_str(why),
            Self::TimedOut(time) => write!(
                f,
                "the tool gave no result within {time:?}, so its outcome is unknown; check for its effect before calling it again"
            ),
            Self::BadOutput => f.write_str("the tool ran, but the server cannot send its result"),
            Self::Internal => f.write_str("the tool met an internal error"),
        }
    }
}

impl Error for CallError {}

/// Rounds up, so that a caller who waits this long is admitted.
pub(crate) fn whole_seconds(wait: Duration) -> u128 {
    wait.as_nanos().div_ceil(1_000_000_000)
}

impl Toolbox {
    /// Calls a tool, hidden or not, and returns its result as JSON. The call is checked like one
    /// from outside, and may download nothing.
    ///
    /// # Errors
    ///
    /// The first [`CallError`] that applies, in the order of its variants.
    pub async fn call(
        &self,
        caller: &Caller,
        name: &str,
        arguments: impl AsRef<[u8]>,
    ) -> Result<String, CallError> {
        let tool = self
            .entry(name)
            .ok_or_else(|| CallError::UnknownTool(name.to_owned()))?;
        self.run(tool, caller, Provenance::Neither, Ok(arguments.as_ref()))
            .await
    }

    /// The kernel. An adapter that could not read the arguments passes its reason rather than
    /// answering itself, so that a caller without the scopes is denied alike on every surface.
    pub(crate) async fn run(
        &self,
        tool: &Entry,
        caller: &Caller,
        provenance: Provenance,
        arguments: Result<&[u8], String>,
    ) -> Result<String, CallError> {
        let settings = self.settings();
        let name = tool.definition.name();
        let steps = async {
            settings
                .rate
                .admit(caller.id())
                .map_err(CallError::RateLimited)?;
            if let Some(scope) = tool.definition.scopes().find(|s| !caller.has_scope(s)) {
                return Err(CallError::MissingScope(scope.to_owned()));
            }
            let arguments = arguments.map_err(CallError::Unreadable)?;
            if arguments.len() > settings.max_arguments {
                return Err(CallError::Unreadable(self.too_large()));
            }
            let context = Context {
                toolbox: self.clone(),
                caller: caller.clone(),
                provenance,
            };
            let running = (tool.runner)(context, arguments).map_err(CallError::Rejected)?;
            if !self.is_approved(tool, caller, arguments).await {
                return Err(CallError::NotApproved);
            }
            let (owned_name, effect) = (name.to_owned(), tool.definition.effect());
            let running =
                running.map(move |output| output.map_err(|error| disclose(&owned_name, error)));
            let finishing = async {
                match effect {
                    Effect::ReadOnly => running.await,
                    // A task of its own, so that neither a time-out nor a caller who leaves stops a write midway.
                    _ => tokio::spawn(running.in_current_span())
                        .await
                        .unwrap_or_else(|_| Err(panicked(name))),
                }
            };
            let output = tokio::time::timeout(settings.timeout, finishing)
                .await
                .map_err(|_| CallError::TimedOut(settings.timeout))??;
            (tool.definition.check_output)(&output).map_err(|error| bad_output(name, &error))?;
            Ok(output)
        };
        // An MCP request whose task panics would never be answered.
        let outcome = AssertUnwindSafe(steps).catch_unwind().await;
        outcome.unwrap_or_else(|_| Err(panicked(name)))
    }

    async fn is_approved(&self, tool: &Entry, caller: &Caller, arguments: &[u8]) -> bool {
        match (tool.definition.approval(), &self.settings().approver) {
            (Approval::NotNeeded, _) => true,
            (Approval::Required, None) => false,
            (Approval::Required, Some(approve)) => {
                let request = ApprovalRequest {
                    caller: caller.clone(),
                    tool: Arc::clone(&tool.definition),
                    arguments: arguments.to_vec(),
                };
                approve(request).await
            }
        }
    }

    pub(crate) fn too_large(&self) -> String {
        let limit = self.settings().max_arguments;
        format!("they are over the limit of {limit} bytes; send less")
    }
}

/// Keeps what the caller may know of a handler's error, and logs the rest.
fn disclose(tool: &str, error: ToolError) -> CallError {
    match error.0 {
        Cause::Failed(why) => CallError::Failed(why),
        Cause::Denied(why) => CallError::Denied(why),
        Cause::Internal(error) => {
            tracing::error!(tool, %error, "a handler failed");
            CallError::Internal
        }
        Cause::Output(error) => bad_output(tool, &error),
    }
}

fn panicked(tool: &str) -> CallError {
    tracing::error!(tool, "a call panicked");
    CallError::Internal
}

fn bad_output(tool: &str, error: &dyn Error) -> CallError {
    tracing::error!(tool, %error, "a handler's result cannot be sent");
    CallError::BadOutput
}
