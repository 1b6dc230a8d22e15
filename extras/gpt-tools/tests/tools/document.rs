//! The OpenAPI document.

use gpt_runtime::{Form, Root};
use gpt_tools::{Approval, File, Tool};
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    definitions::assert_says,
    fixture::{
        Outline, Runs, Service, URL, Word, builder, described, echo, is_direct, is_target, parse,
        tools,
    },
};

fn operation<'a>(document: &'a Value, name: &str) -> &'a Value {
    &document["paths"][format!("/api/actions/{name}")]["post"]
}

pub fn request_schema<'a>(document: &'a Value, name: &str) -> &'a Value {
    &operation(document, name)["requestBody"]["content"]["application/json"]["schema"]
}

/// An independent validator for a request, with references resolved as in the document.
pub fn validator(document: &Value, name: &str) -> jsonschema::Validator {
    let mut schema = request_schema(document, name).clone();
    schema["components"] = document["components"].clone();
    jsonschema::draft202012::new(&schema).unwrap()
}

fn export(tools: impl IntoIterator<Item = Tool<Runs>>) -> Result<Value, String> {
    let document = Service::of(builder(tools)).toolbox.openapi(URL);
    document.map(|json| parse(&json)).map_err(|e| e.to_string())
}

/// Takes every description text out of `value`.
fn take_descriptions(value: &mut Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(take_descriptions).collect(),
        Value::Object(members) => members
            .iter_mut()
            .flat_map(|member| match member {
                (key, Value::String(text)) if key == "description" || key == "summary" => {
                    vec![std::mem::take(text)]
                }
                (_, value) => take_descriptions(value),
            })
            .collect(),
        _ => Vec::new(),
    }
}

#[test]
fn the_paths_are_the_direct_tools_in_order_and_the_gateway() {
    let service = Service::new();
    let mut direct = service.those(is_direct);
    direct.reverse();
    direct.sort_by_key(|tool| (tool.rank(), tool.name()));
    let names = direct
        .iter()
        .map(|tool| tool.name())
        .chain(["call_runtime_tool"]);

    let document = service.document();
    let paths = document["paths"].as_object().unwrap();
    assert_eq!(paths.len(), direct.len() + 1);
    for ((path, item), name) in paths.iter().zip(names) {
        assert_eq!(*path, format!("/api/actions/{name}"));
        assert!(item.as_object().unwrap().keys().eq(["post"]));
        assert_eq!(item["post"]["operationId"], name);
    }
}

#[test]
fn the_gateway_is_closed_and_lists_its_targets() {
    let service = Service::new();
    let targets: Vec<_> = service.those(is_target).iter().map(|t| t.name()).collect();
    let expected = json!({
        "type": "object", "additionalProperties": false, "required": ["tool", "arguments"],
        "properties": {
            "tool": {"type": "string", "enum": targets},
            "arguments": {"type": "object", "additionalProperties": true},
        },
    });
    assert_eq!(
        *request_schema(&service.document(), "call_runtime_tool"),
        expected
    );

    let empty = export([]).unwrap();
    let tool = &request_schema(&empty, "call_runtime_tool")["properties"]["tool"];
    assert_eq!(*tool, json!({"type": "string"}));
}

#[test]
fn a_request_schema_is_the_form_but_for_description_text() {
    let service = Service::new();
    let document = service.document();
    for tool in service.those(|tool| is_direct(tool) && tool.files_member().is_none()) {
        let prefix = format!("{}.", tool.name());
        let mut published = request_schema(&document, tool.name()).clone();
        for (name, schema) in document["components"]["schemas"].as_object().unwrap() {
            if let Some(key) = name.strip_prefix(&prefix) {
                published["$defs"][key] = schema.clone();
            }
        }
        let moved = format!("#/components/schemas/{prefix}");
        let mut published = parse(&published.to_string().replace(&moved, "#/$defs/"));
        let mut form = parse(tool.input_schema());
        take_descriptions(&mut published);
        take_descriptions(&mut form);
        assert_eq!(published, form);
        // Equality of values ignores the order of members.
        assert_eq!(
            published["properties"].to_string(),
            form["properties"].to_string()
        );
    }
    let property = &request_schema(&document, "outline")["properties"]["description"];
    assert_eq!(property["description"], "A sentence that fits.");
}

#[test]
fn references_resolve_and_two_tools_never_share_them() {
    #[derive(Form, Serialize)]
    #[form(root)]
    struct Other {
        a: Node1,
        b: Node1,
        c: Größe,
        d: Größe,
    }
    #[derive(Form, Serialize)]
    struct Node1 {
        on: bool,
    }
    #[derive(Form, Serialize)]
    struct Größe {
        big: bool,
    }

    let tools = [
        echo::<Outline>("outline").rank(1),
        echo::<Other>("other").rank(1),
    ];
    let document = export(tools).unwrap();
    assert!(!document.to_string().contains("$defs"));
    let components = document["components"]["schemas"].as_object().unwrap();
    let allowed = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    assert!(components.keys().all(|name| name.chars().all(allowed)));

    let outline = validator(&document, "outline");
    let mut verdicts = Vec::new();
    for text in ["ok", "too long"] {
        let mut node = json!({"type": "leaf", "text": text});
        for _ in 0..4 {
            let body = json!({"zebra": node, "description": ""});
            verdicts.push(outline.is_valid(&body));
            assert_eq!(
                outline.is_valid(&body),
                Outline::check(&body.to_string()).is_ok()
            );
            node = json!({"type": "list", "items": [node]});
        }
    }
    assert_eq!(
        verdicts,
        [true, true, true, false, false, false, false, false]
    );

    let (on, big) = (json!({"on": true}), json!({"big": true}));
    let other = validator(&document, "other");
    assert!(other.is_valid(&json!({"a": on, "b": on, "c": big, "d": big})));
    assert!(!other.is_valid(&json!({"a": on, "b": on, "c": big, "d": on})));
}

#[test]
fn the_document_has_what_the_importer_needs_and_stable_bytes() {
    let service = Service::new();
    let document = service.document();
    assert_eq!(document["openapi"], "3.1.0");
    assert_eq!(document["info"]["title"], "Tools");
    assert_eq!(document["info"]["version"], "1.2.3");
    assert_eq!(document["servers"], json!([{"url": URL}]));
    assert_eq!(document["security"], json!([{"bearerAuth": []}]));
    assert_eq!(
        document["components"]["securitySchemes"]["bearerAuth"]["scheme"],
        "bearer"
    );
    assert!(export([]).unwrap()["components"]["schemas"].is_object());
    for item in document["paths"].as_object().unwrap().values() {
        assert_eq!(item["post"]["requestBody"]["required"], true);
    }

    let reversed = Service::of(builder(tools().into_iter().rev()));
    assert_eq!(reversed.toolbox.openapi(URL), service.toolbox.openapi(URL));

    for url in [
        "",
        "tools.example",
        "localhost:80",
        "https://me@tools.example",
        "http://a/?b",
    ] {
        assert!(service.toolbox.openapi(url).is_err(), "{url}");
    }
    let nested = parse(
        &service
            .toolbox
            .openapi("https://tools.example/v1/")
            .unwrap(),
    );
    assert_eq!(nested["servers"][0]["url"], "https://tools.example/v1");
}

#[tokio::test]
async fn responses_show_only_the_envelope() {
    let service = Service::new();
    let document = service.document();
    for item in document["paths"].as_object().unwrap().values() {
        let schema = &item["post"]["responses"]["200"]["content"]["application/json"]["schema"];
        assert_eq!(*schema, json!({"$ref": "#/components/schemas/ToolResult"}));
    }
    let envelope = &document["components"]["schemas"]["ToolResult"];
    assert_eq!(envelope["properties"]["output"], json!({}));
    for body in [r#"{"word":"tea"}"#, r#"{"word":"fail"}"#] {
        let reply = service.action("admin", "write", body).await;
        assert!(jsonschema::is_valid(envelope, &reply.body), "{reply:?}");
    }
}

#[test]
fn a_description_is_copied_or_written_by_hand_and_never_cut() {
    let tool = |length| described::<Word>("t", &"é".repeat(length)).rank(1);
    let published = |tool| operation(&export([tool]).unwrap(), "t")["description"].clone();
    assert_eq!(published(tool(300)), "é".repeat(300));
    assert_eq!(
        published(tool(300).short_description("Short.")),
        "é".repeat(300)
    );
    assert_eq!(
        published(tool(301).scope("s").short_description("Short.")),
        "Short."
    );
    for short in [None, Some(String::new()), Some("a".repeat(301))] {
        let tool = short.into_iter().fold(tool(301), Tool::short_description);
        assert_says(&export([tool]).unwrap_err(), "t", ".short_description(..)");
    }
}

#[test]
fn no_description_at_any_depth_is_over_300_characters() {
    let descriptions = take_descriptions(&mut Service::new().document());
    let longest = descriptions.iter().map(|text| text.chars().count()).max();
    assert!((250..=300).contains(&longest.unwrap()));
}

#[tokio::test]
async fn thirty_operations_are_an_error_but_not_for_mcp() {
    let ranked = |count| (0..count).map(|n| echo::<Word>(&format!("t{n}")).rank(n));
    assert_eq!(
        export(ranked(28)).unwrap()["paths"]
            .as_object()
            .unwrap()
            .len(),
        29
    );
    assert_says(&export(ranked(29)).unwrap_err(), "t28", ".gateway_only()");
    assert!(export(ranked(28).chain([echo::<Word>("more").rank(0).gateway_only()])).is_ok());

    let crowded = Service::of(builder(ranked(29)));
    assert!(crowded.http.router().is_err());
    assert_eq!(
        crowded.list("guest").await["tools"]
            .as_array()
            .unwrap()
            .len(),
        29
    );
}

#[test]
fn the_document_stays_under_800_000_bytes() {
    let export = |padding| {
        let builder = gpt_tools::Toolbox::builder("T".repeat(padding), "1");
        let builder = builder.tool(echo::<Word>("small").rank(1));
        let builder = builder.tool(echo::<Outline>("large").rank(2));
        Service::of(builder).toolbox.openapi(URL)
    };
    let room = 800_000 - format!("{:#}", parse(&export(0).unwrap())).len();
    assert!(export(room - 1).is_ok());
    assert_says(&export(room).unwrap_err().to_string(), "large", "800000");
}

#[test]
fn the_consequential_hint_follows_the_approval_policy() {
    let guarded = echo::<Word>("guarded").approval(Approval::Required).rank(1);
    let service = Service::of(builder(tools().into_iter().chain([guarded])));
    let document = service.document();
    let hint = |name| operation(&document, name)["x-openai-isConsequential"].clone();
    for tool in service.those(is_direct) {
        assert_eq!(hint(tool.name()), tool.approval() != Approval::NotNeeded);
    }
    // `replace` states no policy.
    let hints = ["read", "write", "guarded", "replace", "call_runtime_tool"].map(hint);
    assert_eq!(hints, [false, false, true, true, true]);
}

#[test]
fn no_other_member_takes_the_hosts_name_for_files() {
    #[derive(Form, Serialize)]
    #[serde(rename_all = "camelCase")]
    #[form(root)]
    struct Clash {
        #[form(items = ..=1)]
        openai_file_id_refs: Vec<File>,
    }

    assert_says(
        &export([echo::<Clash>("t")]).unwrap_err(),
        "t",
        "overwrites",
    );
    assert!(export([echo::<Clash>("t").files("openaiFileIdRefs").rank(1)]).is_ok());
}
