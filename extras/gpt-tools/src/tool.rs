//! Writing a tool.

use std::{fmt, sync::Arc};

use futures_util::future::BoxFuture;
use gpt_runtime::{DecodeOwned, Rejection, Root};
use serde::Serialize;

use crate::{
    ActionException, Approval, Call, Definition, Effect, ToolError,
    call::{Cause, Context},
};

/// A call of a handler, which does nothing until it is polled, and ends with its result as JSON.
type Running = BoxFuture<'static, Result<String, ToolError>>;

/// Decodes arguments and binds the handler to them. Joining the two leaves no way to run a
/// handler on arguments that its form has not accepted.
pub(crate) type Runner = Box<dyn Fn(Context, &[u8]) -> Result<Running, Rejection> + Send + Sync>;

/// A tool: its [`Definition`] and its handler. `S` is the state that the handler uses.
///
/// A new tool is visible and long-tail, needs no scope, and is taken to be destructive, so that it
/// needs approval. The methods here say otherwise.
#[must_use = "a tool does nothing until it is added to a toolbox"]
pub struct Tool<S = ()> {
    pub(crate) definition: Definition,
    pub(crate) bind: Box<dyn FnOnce(Arc<S>) -> Runner + Send>,
}

impl<S: Send + Sync + 'static> Tool<S> {
    /// A tool whose arguments are the form `I`, and whose result is anything that serializes.
    pub fn new<I, O, F, Fut>(
        name: impl Into<String>,
        description: impl Into<String>,
        handler: F,
    ) -> Self
    where
        I: Root + DecodeOwned + Send + 'static,
        O: Serialize,
        F: Fn(Call<S>, I) -> Fut + Send + Sync + 'static,
        Fut: Future<Output = Result<O, ToolError>> + Send + 'static,
    {
        let bind = move |state: Arc<S>| -> Runner {
            let handler = Arc::new(handler);
            Box::new(move |context, arguments| {
                let input = I::decode(arguments)?;
                let (state, handler) = (Arc::clone(&state), Arc::clone(&handler));
                Ok(Box::pin(async move {
                    serde_json::to_string(&handler(Call { state, context }, input).await?)
                        .map_err(|error| ToolError(Cause::Output(error)))
                }))
            })
        };
        Self {
            definition: Definition {
                name: name.into(),
                description: description.into(),
                short_description: None,
                input_schema: I::SCHEMA,
                output_schema: None,
                check_output: |_| Ok(()),
                effect: Effect::Destructive,
                idempotent: false,
                open_world: false,
                scopes: Vec::new(),
                approval: None,
                hidden: false,
                rank: None,
                exception: None,
                files: None,
                discovery: false,
            },
            bind: Box::new(bind),
        }
    }

    /// A tool whose result is a form too. MCP publishes it as `outputSchema`, and a result that
    /// breaks it is never sent.
    pub fn structured<I, O, F, Fut>(
        name: impl Into<String>,
        description: impl Into<String>,
        handler: F,
    ) -> Self
    where
        I: Root + DecodeOwned + Send + 'static,
        O: Root + Serialize,
        F: Fn(Call<S>, I) -> Fut + Send + Sync + 'static,
        Fut: Future<Output = Result<O, ToolError>> + Send + 'static,
    {
        let mut tool = Self::new(name, description, handler);
        tool.definition.output_schema = Some(O::SCHEMA);
        tool.definition.check_output = |json| O::check(json);
        tool
    }
}

impl<S> Tool<S> {
    /// The tool changes nothing. It then needs no approval, unless [`Tool::approval`] says so.
    pub fn read_only(mut self) -> Self {
        self.definition.effect = Effect::ReadOnly;
        self
    }

    /// The tool adds, and never overwrites or removes.
    pub fn additive(mut self) -> Self {
        self.definition.effect = Effect::Additive;
        self
    }

    /// Repeating a call changes nothing more.
    pub fn idempotent(mut self) -> Self {
        self.definition.idempotent = true;
        self
    }

    /// The tool reaches things outside the service, such as the web.
    pub fn open_world(mut self) -> Self {
        self.definition.open_world = true;
        self
    }

    /// Adds a scope that a caller must hold.
    pub fn scope(mut self, scope: impl Into<String>) -> Self {
        self.definition.scopes.push(scope.into());
        self
    }

    /// Sets whether each call waits for the toolbox's approver.
    pub fn approval(mut self, approval: Approval) -> Self {
        self.definition.approval = Some(approval);
        self
    }

    /// Keeps the tool out of MCP and Actions. It can still be called from Rust, or mounted as an
    /// address.
    pub fn hidden(mut self) -> Self {
        self.definition.hidden = true;
        self
    }

    /// Gives the tool an OpenAPI operation of its own, and a place in every list: lowest first,
    /// ties by name. A tool with no rank comes last, and Actions reach it through the gateway.
    pub fn rank(mut self, rank: u32) -> Self {
        self.definition.rank = Some(rank);
        self
    }

    /// Names the top-level field, a list of at most 10 [`File`](crate::File)s, into which the host
    /// puts the conversation's files.
    ///
    #[doc = include_str!("files.md")]
    pub fn files(mut self, member: impl Into<String>) -> Self {
        self.definition.files = Some(member.into());
        self
    }

    /// What the OpenAPI operation says if the description is over 300 characters: what the tool
    /// does, when to pick it, and how to go on. Leave out authentication and scopes.
    pub fn short_description(mut self, text: impl Into<String>) -> Self {
        self.definition.short_description = Some(text.into());
        self
    }

    /// Moves a ranked tool behind the Action gateway, to save an operation.
    pub fn gateway_only(mut self) -> Self {
        self.definition.exception = Some(ActionException::GatewayOnly);
        self
    }

    /// Keeps the tool out of Actions because it depends on something that only MCP has. A complex
    /// form or rare use is no reason: leave such a tool unranked.
    pub fn unsupported_in_actions(mut self, reason: impl Into<String>) -> Self {
        self.definition.exception = Some(ActionException::Unsupported(reason.into()));
        self
    }
}

impl<S> fmt::Debug for Tool<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Tool").field(&self.definition).finish()
    }
}
