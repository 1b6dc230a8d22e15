//! Where the schemas are in a tool, a list of tools, a request or an OpenAPI document.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::text::LoadedFile;
use crate::keyword::{self, elements, entries};
use gpt_form::pointer::{child, steps};

/// Members that hold a schema, as MCP, OpenAI, Anthropic, Gemini, Ollama and a GPT address name them.
const HOLDERS: &str = "inputSchema input_schema parameters parametersJsonSchema parameters_json_schema \
    schema responseSchema response_schema responseJsonSchema response_json_schema s";

/// Members that lead to those.
const WRAPPERS: &str = "toolConfig toolSpec result tools function functions functionDeclarations function_declarations \
    response_format json_schema text format output_format output_config config generationConfig generation_config";

/// How many names an error lists.
const MAX_SHOWN: usize = 20;

/// A schema in a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedSchema {
    /// The name of its tool or component. It is empty if the schema is the whole document.
    pub name: String,
    /// Where it is.
    pub pointer: String,
    /// Whether it is taken when nothing is chosen. A tool's output is not.
    is_listed: bool,
}

impl NamedSchema {
    /// Whether it is the arguments of a tool.
    pub fn is_arguments(&self) -> bool {
        let holder = steps(self.pointer.trim_end_matches("/json"))
            .last()
            .unwrap_or_default();
        self.name != holder && (holder.starts_with("input") || holder.starts_with("parameters"))
    }

    fn new(name: &str, pointer: String) -> Self {
        Self {
            name: name.to_owned(),
            pointer,
            is_listed: true,
        }
    }
}

/// The schemas in the wrapper at `pointer`. Each is the root of its own references.
pub(super) fn wrapped(value: &Value, pointer: &str) -> Vec<NamedSchema> {
    let mut parts = Vec::new();
    if !is_plainly_schema(value) {
        unwrap(value, pointer, "response", &mut parts);
    }
    parts
}

fn unwrap(value: &Value, pointer: &str, name: &str, parts: &mut Vec<NamedSchema>) {
    let name = value["name"].as_str().unwrap_or(name);
    let known = parts.len();
    for (position, item) in elements(value).iter().enumerate() {
        unwrap(item, &child(pointer, position), name, parts);
    }
    for (key, inner) in entries(value) {
        let is_among = |keys: &str| keys.split(' ').any(|it| it == key);
        let pointer = child(pointer, key);
        if key == "inputSchema" && inner["json"].is_object() && !is_plainly_schema(inner) {
            // Bedrock's.
            parts.push(NamedSchema::new(name, child(&pointer, "json")));
        } else if is_among(HOLDERS) && inner.is_object()
            || key == "s" && inner.is_boolean()
            || key == "format" && is_plainly_schema(inner)
        {
            parts.push(NamedSchema::new(name, pointer));
        } else if key == "outputSchema" && inner.is_object() {
            let part = NamedSchema::new(&format!("{name}.output"), pointer);
            parts.push(NamedSchema {
                is_listed: false,
                ..part
            });
        } else if is_among(WRAPPERS) {
            unwrap(inner, &pointer, name, parts);
        }
    }
    // OpenAI and Gemini let a function that takes nothing leave out its parameters.
    let is_function = value["type"] == "function" || pointer.contains("/function");
    if is_function && value["name"].is_string() && parts.len() == known {
        parts.push(NamedSchema::new(name, child(pointer, "parameters")));
    }
}

/// The schemas that a document defines by name. Their references count from the document's root.
fn definitions(value: &Value, pointer: &str) -> Vec<NamedSchema> {
    let mut parts = Vec::new();
    for place in ["/components/schemas", "/$defs", "/definitions"] {
        let defined = value.pointer(place).into_iter().flat_map(entries);
        parts
            .extend(defined.map(|(name, _)| {
                NamedSchema::new(name, child(&format!("{pointer}{place}"), name))
            }));
    }
    parts
}

pub(super) fn choose(file: &LoadedFile, choice: Option<&str>) -> Result<Vec<NamedSchema>, String> {
    let all = [file.wrapped.clone(), definitions(&file.json, "")].concat();
    let hint = || match all.is_empty() {
        true => String::new(),
        false => format!("; {}", how_to_choose(file, &all)),
    };
    if let Some(name) = choice.filter(|it| !it.starts_with('/')) {
        let named: Vec<_> = all.iter().filter(|it| it.name == name).cloned().collect();
        return match named.is_empty() {
            true => Err(format!("no schema here is called {name:?}{}", hint())),
            false => Ok(named),
        };
    }
    let pointer = percent_decode_str(choice.unwrap_or_default()).decode_utf8_lossy();
    let Some(value) = file.json.pointer(&pointer) else {
        return Err(format!("there is nothing at {pointer:?}{}", hint()));
    };
    let last_step = steps(&pointer).last().unwrap_or_default();
    let own = all.iter().find(|it| it.pointer == pointer).cloned();
    let mut found = own.map_or_else(
        || wrapped(value, &pointer),
        |it| {
            vec![NamedSchema {
                is_listed: true,
                ..it
            }]
        },
    );
    found.retain(|it| it.is_listed);
    // A value that is at hand was meant as a schema, even if it only defines others.
    if found.is_empty() && !constrains(value) && !(file.text.is_empty() && is_schema(value)) {
        found = definitions(value, &pointer);
    }
    if found.is_empty() && (is_schema(value) || file.text.is_empty() && !value.is_object()) {
        found.push(NamedSchema::new(&last_step, pointer.to_string()));
    }
    match found.is_empty() {
        true => Err(format!(
            "this is no JSON Schema, and no tool, request or OpenAPI document that holds one; \
             if a part of it is, name that as in `{}#/a/pointer`",
            shown(file)
        )),
        false => Ok(found),
    }
}

pub(super) fn how_to_choose(file: &LoadedFile, parts: &[NamedSchema]) -> String {
    let choice = |part: &NamedSchema| {
        let is_unique = parts.iter().filter(|it| it.name == part.name).count() == 1;
        let choice = if is_unique { &part.name } else { &part.pointer };
        choice.escape_debug().to_string()
    };
    let choices: Vec<_> = parts.iter().take(MAX_SHOWN).map(choice).collect();
    let more = match parts.len() - choices.len() {
        0 => String::new(),
        count => format!(" and {count} more"),
    };
    format!(
        "pick one, as in `{}#{}`: {}{more}",
        shown(file),
        choices[0],
        choices.join(", ")
    )
}

fn shown(file: &LoadedFile) -> String {
    file.path
        .as_ref()
        .map_or("FILE".to_owned(), |it| it.display().to_string())
}

/// Whether it has what no wrapper has.
fn is_plainly_schema(value: &Value) -> bool {
    const TYPES: [&str; 7] = [
        "null", "boolean", "integer", "number", "string", "array", "object",
    ];
    const KEYWORDS: [&str; 6] = ["$ref", "properties", "allOf", "anyOf", "oneOf", "enum"];
    TYPES.iter().any(|it| value["type"] == *it) || KEYWORDS.iter().any(|it| value.get(it).is_some())
}

/// Whether it has a keyword that can change a verdict, in any draft. Some are common in what is
/// no schema, so they prove nothing beside members that no draft has.
fn constrains(value: &Value) -> bool {
    let is_telling = |keyword: &str| match keyword {
        "dependencies" | "format" | "items" | "pattern" | "required" => {
            entries(value).all(|it| is_standard(it.0))
        }
        _ => keyword::is_constraint(keyword) || OLDER.contains(&keyword),
    };
    entries(value).any(|it| is_telling(it.0))
}

const OLDER: [&str; 4] = [
    "additionalItems",
    "dependencies",
    "$dynamicRef",
    "$recursiveRef",
];

fn is_standard(keyword: &str) -> bool {
    keyword::is_known(keyword)
        || OLDER.contains(&keyword)
        || keyword == "id"
        || crate::dialect::annotates(keyword)
}

/// Members that are all unknown would let any value pass.
pub(super) fn is_schema(value: &Value) -> bool {
    let is_declared = value["$schema"]
        .as_str()
        .is_some_and(|it| it.contains("json-schema.org"));
    value.is_boolean()
        || value.is_object()
            && (is_declared || constrains(value) || entries(value).all(|it| is_standard(it.0)))
}
