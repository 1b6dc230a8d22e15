//! The tool that shows a model what the document leaves out.

use gpt_runtime::Form;
use serde::Serialize;

use super::{Place, request_schema};
use crate::{
    Call, Tool, ToolError,
    members::quote,
    schema::{self, Object},
};

#[derive(Form)]
#[form(root)]
struct Query {
    /// The one tool to describe. Leave it out to get them all.
    #[form(optional, len = 1..=64)]
    tool: Option<String>,
}

#[derive(Serialize)]
struct Catalogue {
    tools: Vec<Target>,
}

#[derive(Serialize)]
struct Target {
    name: String,
    description: String,
    input_schema: Object,
}

impl<S: Send + Sync + 'static> Tool<S> {
    /// `describe_runtime_tools`, which returns the descriptions and forms of the tools behind the
    /// Action gateway. Add it if you serve Actions and have long-tail tools: the OpenAPI document
    /// gives only their names.
    ///
    /// It is an ordinary read-only tool with no scope, ranked last.
    pub fn discovery() -> Self {
        let description = "Get the descriptions and input schemas of the less common tools, which \
            OpenAPI clients run through call_runtime_tool. Use it when no listed tool fits, and \
            before running one of those for the first time.";
        let mut tool = Self::new("describe_runtime_tools", description, describe);
        tool.definition.discovery = true;
        tool.read_only().rank(u32::MAX)
    }
}

async fn describe<S>(call: Call<S>, query: Query) -> Result<Catalogue, ToolError> {
    let tools: Vec<_> = Place::Gateway
        .tools(call.toolbox())
        .filter(|tool| query.tool.as_ref().is_none_or(|name| *name == tool.name))
        .map(|tool| Target {
            name: tool.name.clone(),
            description: tool.description.clone(),
            input_schema: schema::parse(&request_schema(tool).to_string()),
        })
        .collect();
    match query.tool {
        Some(name) if tools.is_empty() => Err(ToolError::new(format!(
            "call_runtime_tool has no tool {}; leave out `tool` to see those it has",
            quote(&name)
        ))),
        _ => Ok(Catalogue { tools }),
    }
}
