//! The MCP projection, on rmcp.

pub(crate) mod message;
mod stdio;

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::{
        self, CacheScope, CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock,
        Implementation, ListToolsResult, MetaObject, PaginatedRequestParams, ProtocolVersion,
        ServerCapabilities, ServerConfig, ToolAnnotations,
    },
    service::RequestContext,
};
use serde_json::json;

use crate::{CallError, Caller, Definition, Effect, Toolbox, download::Provenance, schema};

/// The list changes only when the service restarts; a client sees that within this time.
const LIST_TTL_MS: u64 = 5 * 60 * 1000;

/// What a transport attaches to a request for the handler.
#[derive(Clone)]
pub(crate) struct Ticket {
    pub(crate) caller: Caller,
    pub(crate) provenance: Provenance,
    /// The arguments of a `tools/call`, as the client wrote them.
    pub(crate) arguments: Option<Arc<str>>,
    /// Where the handler tells the transport of a tool whose scopes the caller lacked.
    pub(crate) out_of_scope: Arc<OnceLock<Arc<Definition>>>,
}

#[derive(Clone)]
pub(crate) struct Handler {
    toolbox: Toolbox,
    list: Arc<[model::Tool]>,
}

impl Handler {
    pub(crate) fn new(toolbox: &Toolbox) -> Self {
        let visible = toolbox.definitions().filter(|tool| !tool.hidden);
        Self {
            toolbox: toolbox.clone(),
            list: visible.map(project).collect(),
        }
    }
}

fn project(tool: &Definition) -> model::Tool {
    let annotations = ToolAnnotations::new()
        .read_only(tool.effect == Effect::ReadOnly)
        .destructive(tool.effect == Effect::Destructive)
        .idempotent(tool.is_idempotent())
        .open_world(tool.open_world);
    let input = schema::parse(tool.input_schema);
    let mut listed = model::Tool::new(tool.name.clone(), tool.description.clone(), input);
    listed.output_schema = tool.output_schema.map(|form| schema::parse(form).into());
    listed.annotations = Some(annotations);
    listed.meta = tool.files.as_ref().map(|member| {
        let entry = ("openai/fileParams".to_owned(), json!([member]));
        MetaObject([entry].into_iter().collect())
    });
    listed
}

impl ServerHandler for Handler {
    fn get_info(&self) -> ServerConfig {
        let settings = self.toolbox.settings();
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        info.server_info = Implementation::new(&settings.name, &settings.version);
        info.instructions.clone_from(&settings.instructions);
        info
    }

    // A newer rmcp must not make this crate claim a revision that it was never tested against.
    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        ProtocolVersion::known_up_to(&ProtocolVersion::V_2026_07_28).into()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        // The list is behind authentication, so no shared cache may hold it.
        Ok(ListToolsResult::with_all_items(self.list.to_vec())
            .with_ttl_ms(LIST_TTL_MS)
            .with_cache_scope(CacheScope::Private))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let extensions = &context.extensions;
        let ticket = (extensions.get::<Ticket>())
            .or_else(|| extensions.get::<http::request::Parts>()?.extensions.get())
            .ok_or_else(|| ErrorData::internal_error("the request has no caller", None))?;
        let tool = self.toolbox.entry(&request.name);
        let tool = tool.filter(|tool| !tool.definition.hidden).ok_or_else(|| {
            let unknown = CallError::UnknownTool(request.name.to_string());
            ErrorData::invalid_params(unknown.to_string(), None)
        })?;
        let arguments = match (&ticket.arguments, &request.arguments) {
            (Some(written), _) => Ok(written.as_bytes()),
            (None, None) => Ok(&b"{}"[..]),
            (None, Some(_)) => Err("they must be in `params.arguments`".to_owned()),
        };
        let written = arguments.clone().unwrap_or_default();
        let call = (self.toolbox).run(tool, &ticket.caller, ticket.provenance, arguments);
        let Some(outcome) = context.ct.run_until_cancelled(call).await else {
            return Err(ErrorData::internal_error("the call was cancelled", None));
        };
        if let Err(CallError::MissingScope(_)) = outcome {
            ticket
                .out_of_scope
                .get_or_init(|| Arc::clone(&tool.definition));
        }
        Ok(frame(outcome.map_err(|error| tool.explainer.widen(written, error))).into())
    }
}

fn frame(outcome: Result<String, CallError>) -> CallToolResult {
    match outcome {
        Ok(json) => {
            // A result too deep for a tree still arrives, as text. rmcp takes one that is no object
            // out again for clients from before 2026-07-28.
            let structured = serde_json::from_str(&json).ok();
            let mut result = CallToolResult::success(vec![ContentBlock::text(json)]);
            result.structured_content = structured;
            result
        }
        Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
    }
}
