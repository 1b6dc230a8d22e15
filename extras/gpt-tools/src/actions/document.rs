//! The OpenAPI document.

use serde_json::{Value, json};

use super::{GATEWAY, PATH, Place, files, request_schema, server_url};
use crate::{
    Approval, Definition, SetupError, Toolbox,
    check::Problems,
    schema::{self, Object},
};

// The budgets of the GPT Actions importer. It takes fewer than 30 operations, and one is the gateway.
const MAX_DIRECT: usize = 28;
const MAX_DESCRIPTION: usize = 300;
const MAX_BYTES: usize = 800_000;

const COMPONENTS: &str = "#/components/schemas/";
const ENVELOPE: &str = "ToolResult";

impl Toolbox {
    /// The OpenAPI 3.1 document for the service at `url`, as compact JSON. The same definitions
    /// give the same bytes.
    ///
    /// # Errors
    ///
    /// If `url` is no `http` or `https` URL, or a budget of the GPT Actions importer is passed:
    /// 28 direct tools, 300 characters for a direct tool's description, 800,000 bytes in all.
    /// Nothing is dropped or cut to fit, apart from descriptions inside forms.
    pub fn openapi(&self, url: &str) -> Result<String, SetupError> {
        let url = server_url(url)?;
        let direct: Vec<_> = Place::Direct.tools(self).collect();
        let mut problems = Problems::default();
        check_too_many_operations(&direct, &mut problems);
        check_long_descriptions(&direct, &mut problems);
        check_stray_files_member(self, &mut problems);

        let mut schemas = Object::from_iter([(ENVELOPE.to_owned(), envelope())]);
        let mut operations = Vec::new();
        for tool in &direct {
            let consequential = tool.approval() != Approval::NotNeeded;
            let body = embed(tool, &mut schemas);
            operations.push(operation(&tool.name, describe(tool), consequential, body));
        }
        operations.push(gateway(self));

        let settings = self.settings();
        let mut info = json!({"title": settings.name, "version": settings.version});
        if let Some(text) = &settings.instructions {
            info["description"] = schema::shorten(text, MAX_DESCRIPTION).into();
        }
        let document = json!({
            "openapi": "3.1.0",
            "info": info,
            "servers": [{"url": url.as_str().trim_end_matches('/')}],
            "security": [{"bearerAuth": []}],
            "paths": Object::from_iter(operations),
            "components": {
                "schemas": schemas,
                "securitySchemes": {"bearerAuth": {"type": "http", "scheme": "bearer"}},
            },
        });
        check_large_document(&document, &direct, &mut problems);
        problems.finish().map(|()| document.to_string())
    }
}

fn fits(description: &str) -> bool {
    description.chars().count() <= MAX_DESCRIPTION
}

fn describe(tool: &Definition) -> &str {
    match &tool.short_description {
        Some(short) if !fits(&tool.description) && !short.trim().is_empty() => short,
        _ => &tool.description,
    }
}

fn operation(name: &str, description: &str, consequential: bool, body: Value) -> (String, Value) {
    let result = json!({"$ref": format!("{COMPONENTS}{ENVELOPE}")});
    let post = json!({
        "operationId": name,
        "description": description,
        "x-openai-isConsequential": consequential,
        "requestBody": {"required": true, "content": {"application/json": {"schema": body}}},
        "responses": {
            "200": {"description": "The result.", "content": {"application/json": {"schema": result}}},
            "400": {"description": "The request was refused or the tool failed; `error` says why."},
            "401": {"description": "The bearer token is missing or not valid."},
            "403": {"description": "The caller may not do this; `error` says why."},
            "429": {"description": "Too many calls; wait as `Retry-After` says."},
        },
    });
    (format!("{PATH}{name}"), json!({"post": post}))
}

fn gateway(toolbox: &Toolbox) -> (String, Value) {
    let mut tool = json!({"type": "string"});
    let targets: Vec<_> = Place::Gateway.tools(toolbox).map(|t| t.name()).collect();
    if !targets.is_empty() {
        tool["enum"] = targets.into();
    }
    let mut description = "Run a tool that has no operation of its own.".to_owned();
    if let Some(discovery) = Place::Direct.tools(toolbox).find(|tool| tool.discovery) {
        description += &format!(" Call {} first to learn its arguments.", discovery.name);
    }
    let body = json!({
        "type": "object",
        "properties": {"tool": tool, "arguments": {"type": "object", "additionalProperties": true}},
        "required": ["tool", "arguments"],
        "additionalProperties": false,
    });
    operation(GATEWAY, &description, true, body)
}

fn envelope() -> Value {
    json!({
        "type": "object",
        "properties": {"success": {"type": "boolean"}, "output": {}, "error": {"type": "string"}},
        "required": ["success", "output"],
        "additionalProperties": false,
    })
}

/// A tool's form as a part of the document, where `#/$defs` would point at the document's root.
fn embed(tool: &Definition, components: &mut Object) -> Value {
    let mut form = request_schema(tool);
    for text in form
        .nodes
        .iter_mut()
        .filter_map(|it| it.description.as_mut())
    {
        text.truncate(schema::shorten(text, MAX_DESCRIPTION).len());
    }
    let reference = |name: &str| format!("{COMPONENTS}{}", component_name(tool, name));
    let tree = |id| Value::from(schema::parse(&form.schema(id, &reference)));
    let definitions = form.definitions().into_iter();
    components.extend(definitions.map(|(id, name)| (component_name(tool, name), tree(id))));
    tree(form.root)
}

/// A component's name may hold only ASCII letters, digits and `._-`, and a Rust type's may hold more.
/// No tool's name has a dot, so two tools never share a component.
fn component_name(tool: &Definition, key: &str) -> String {
    let mut name = format!("{}.", tool.name);
    for c in key.chars() {
        if c.is_ascii_alphanumeric() || c == '_' {
            name.push(c);
        } else {
            name += &format!("-{:x}-", u32::from(c));
        }
    }
    name
}

fn check_too_many_operations(direct: &[&Definition], problems: &mut Problems) {
    for tool in direct.iter().skip(MAX_DIRECT) {
        let problem = format!(
            "{} tools are ranked, and only {MAX_DIRECT} can have an operation of their own; \
             take the rank off this tool or another, or mark one `.gateway_only()`",
            direct.len()
        );
        problems.add_for(tool, &problem);
    }
}

fn check_long_descriptions(direct: &[&Definition], problems: &mut Problems) {
    for tool in direct.iter().filter(|tool| !fits(describe(tool))) {
        let problem = format!(
            "its operation's description has {} characters; \
             give it a `.short_description(..)` of at most {MAX_DESCRIPTION}",
            describe(tool).chars().count()
        );
        problems.add_for(tool, &problem);
    }
}

fn check_stray_files_member(toolbox: &Toolbox, problems: &mut Problems) {
    let member = files::MEMBER;
    for tool in toolbox.definitions() {
        let form = schema::typed(tool.input_schema);
        if Place::of(tool).is_some()
            && form[form.root]
                .kind
                .members()
                .iter()
                .any(|it| it.name == member)
            && tool.files_member() != Some(member)
        {
            let problem = format!(
                "the Action host overwrites its field `{member}`; \
                 rename it, and declare a list of files with `.files(..)`"
            );
            problems.add_for(tool, &problem);
        }
    }
}

/// Measures the pretty-printed text, which is the longer one, as people paste that into the importer.
fn check_large_document(document: &Value, direct: &[&Definition], problems: &mut Problems) {
    let bytes = format!("{document:#}").len();
    if bytes < MAX_BYTES {
        return;
    }
    let excess = format!("the OpenAPI document has {bytes} bytes, and must stay under {MAX_BYTES}");
    match direct.iter().max_by_key(|tool| tool.input_schema.len()) {
        Some(tool) => {
            let fix = "this tool has the largest form: shrink it, or mark it `.gateway_only()`";
            problems.add_for(tool, &format!("{excess}; {fix}"));
        }
        None => problems.add(format!("{excess}; serve fewer tools")),
    }
}
