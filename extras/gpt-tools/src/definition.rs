//! What is known about a tool, apart from its handler.

use gpt_runtime::Rejection;

/// The facts about one tool, from which every surface is computed.
///
/// Write them with [`Tool`](crate::Tool), and read them from
/// [`Toolbox::definitions`](crate::Toolbox::definitions).
#[derive(Clone, Debug)]
pub struct Definition {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) short_description: Option<String>,
    pub(crate) input_schema: &'static str,
    pub(crate) output_schema: Option<&'static str>,
    pub(crate) check_output: fn(&str) -> Result<(), Rejection>,
    pub(crate) effect: Effect,
    pub(crate) idempotent: bool,
    pub(crate) open_world: bool,
    pub(crate) scopes: Vec<String>,
    pub(crate) approval: Option<Approval>,
    pub(crate) hidden: bool,
    pub(crate) rank: Option<u32>,
    pub(crate) exception: Option<ActionException>,
    pub(crate) files: Option<String>,
    /// Whether this is `Tool::discovery`, to which the gateway's description then points.
    pub(crate) discovery: bool,
}

/// The most that a call can do, which is the tool's risk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// It changes nothing.
    ReadOnly,
    /// It adds, and never overwrites or removes.
    Additive,
    /// It may overwrite or remove. Assumed of a tool that does not say.
    Destructive,
}

/// Whether a call waits for the toolbox's [approver](crate::ToolboxBuilder::approver).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Approval {
    /// The caller's scopes are enough.
    NotNeeded,
    /// The approver must agree to each call.
    Required,
}

/// Why Actions do not offer a tool where its rank would put it. MCP is not affected.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ActionException {
    /// It sits behind the gateway, to save an operation.
    GatewayOnly,
    /// It cannot work as an Action, for this reason.
    Unsupported(String),
}

impl Definition {
    /// The name on every surface.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The full description.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// What the OpenAPI operation says when the full description is too long for it.
    pub fn short_description(&self) -> Option<&str> {
        self.short_description.as_deref()
    }

    /// The form of the arguments, as JSON.
    pub fn input_schema(&self) -> &'static str {
        self.input_schema
    }

    /// The form of the result, as JSON, for a [structured](crate::Tool::structured) tool.
    pub fn output_schema(&self) -> Option<&'static str> {
        self.output_schema
    }

    /// The most that a call can do.
    pub fn effect(&self) -> Effect {
        self.effect
    }

    /// Whether repeating a call changes nothing more.
    pub fn is_idempotent(&self) -> bool {
        self.idempotent || self.effect == Effect::ReadOnly
    }

    /// Whether the tool reaches things outside the service, such as the web.
    pub fn is_open_world(&self) -> bool {
        self.open_world
    }

    /// The scopes that a caller needs, all of them.
    pub fn scopes(&self) -> impl Iterator<Item = &str> {
        self.scopes.iter().map(String::as_str)
    }

    /// The approval policy. Unless the tool sets one, all but read-only tools need approval.
    pub fn approval(&self) -> Approval {
        self.approval.unwrap_or(match self.effect {
            Effect::ReadOnly => Approval::NotNeeded,
            Effect::Additive | Effect::Destructive => Approval::Required,
        })
    }

    /// Whether MCP and Actions act as if the tool did not exist.
    pub fn is_hidden(&self) -> bool {
        self.hidden
    }

    /// The place among the direct operations, lowest first. A long-tail tool has none.
    pub fn rank(&self) -> Option<u32> {
        self.rank
    }

    /// The exception that Actions make for this tool.
    pub fn action_exception(&self) -> Option<&ActionException> {
        self.exception.as_ref()
    }

    /// The member of the arguments that holds the conversation's [files](crate::File).
    pub fn files_member(&self) -> Option<&str> {
        self.files.as_deref()
    }
}
