//! Schemas in the files that people keep: tools, requests, OpenAPI documents, YAML, and several files.

use serde_json::{Value, json};

use crate::run::{Ran, Scratch, note_form};

fn run(scratch: &Scratch, line: &str) -> Ran {
    scratch.run(&line.split(' ').collect::<Vec<_>>())
}

fn with_bodies(scratch: Scratch) -> Scratch {
    scratch
        .with("short", r#"{"text":"hi"}"#)
        .with("long", r#"{"text":"too long"}"#)
}

/// Asserts that every command finds the form of a note of at most 5 characters.
#[track_caller]
fn assert_is_note(scratch: &Scratch, form: &str) {
    run(scratch, &format!("check {form} short")).expect(0, "accepted");
    run(scratch, &format!("check {form} long")).expect(1, "/text");
    run(scratch, &format!("review {form}")).expect(0, "string 1..=5");
    run(scratch, &format!("compile {form} --name Note")).expect(0, "pub text: ");
}

fn tool(name: &str, schema: Value) -> Value {
    json!({"name": name, "description": "Does it.", "inputSchema": schema})
}

fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().unwrap().keys().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false})
}

#[test]
fn the_schema_is_found_in_every_vendors_wrapper() {
    let note = note_form(5);
    let mut gemini = note.clone();
    gemini["type"] = "OBJECT".into();
    gemini["propertyOrdering"] = json!(["text"]);
    gemini["properties"]["text"] = json!({"type": "STRING", "minLength": "1", "maxLength": "5"});
    let mut own_references = object(json!({"text": {"$ref": "#/$defs/Text"}}));
    own_references["$defs"] = json!({"Text": note["properties"]["text"]});
    for wrapper in [
        json!({"name": "post", "inputSchema": own_references, "outputSchema": {"type": "object"}}),
        json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [tool("post", note.clone())]}}),
        json!([{"type": "function", "function": {"name": "post", "parameters": note}}]),
        json!({"type": "function", "name": "post", "strict": true, "parameters": note}),
        json!({"model": "m", "response_format": {"type": "json_schema", "json_schema": {"name": "post", "schema": note}}}),
        json!({"model": "m", "text": {"format": {"type": "json_schema", "name": "post", "schema": note}}}),
        json!({"model": "m", "tools": [{"type": "web_search"}, {"name": "post", "input_schema": note}]}),
        json!({"model": "m", "output_config": {"format": {"type": "json_schema", "schema": note}}}),
        json!({"tools": [{"functionDeclarations": [{"name": "post", "parameters": gemini}]}]}),
        json!({"contents": [], "generationConfig": {"responseJsonSchema": note}}),
        json!({"model": "m", "messages": [], "format": note}),
    ] {
        assert_is_note(
            &with_bodies(Scratch::new().with("f.json", wrapper.to_string())),
            "f.json",
        );
    }
}

#[test]
fn one_of_several_is_picked_by_name_or_pointer() {
    let tools =
        json!({"tools": [tool("shout", note_form(99)), tool("post", note_form(5))]}).to_string();
    let scratch = with_bodies(Scratch::new().with("c#.json", &tools).with("stdin", &tools));
    for form in [
        "c#.json#post",
        "c#.json#/tools/1",
        "c#.json#/tools/1/inputSchema",
    ] {
        assert_is_note(&scratch, form);
    }
    run(&scratch, "check -- -#post long").expect(1, "/text");
    run(&scratch, "check c#.json short").expect(2, "as in `c#.json#shout`: shout, post");
    run(&scratch, "compile c#.json --name A").expect(1, "there are 2 schemas");
    run(&scratch, "sample c#.json#psot").expect(2, "shout, post");
    run(&scratch, "sample c#.json#/tools/2").expect(2, "nothing at");
    run(&scratch, "diff c#.json#post c#.json#shout").expect(1, "wider");
}

#[test]
fn what_is_no_schema_never_takes_any_value() {
    for document in [
        json!({"name": "left-pad", "description": "Pads.", "version": "1.3.0"}),
        json!({"name": "post", "input_schemas": note_form(5)}),
        json!({"tools": []}),
        json!({"name": "post", "inputSchema": {"jsonSchema": note_form(5)}}),
        json!({"name": "left-pad", "dependencies": {}}),
        json!({"openapi": "3.1.0", "paths": {}}),
        json!({"format": "csv", "rows": 7}),
        json!([1, 2]),
    ] {
        let scratch = with_bodies(Scratch::new().with("f.json", document.to_string()));
        run(
            &scratch,
            "compile f.json --name A --tighten --ignore-unknown",
        )
        .expect(1, "no JSON Schema");
        run(&scratch, "review f.json").expect(2, "no JSON Schema");
    }
}

const API: &str = "\
openapi: 3.0.3
paths:
  /notes:
    post:
      requestBody: {content: {application/json: {schema: {$ref: '#/components/schemas/Note'}}}}
      responses: {200: {description: Posted}}
components:
  schemas:
    Text: {type: string, minLength: 1, maxLength: 5, example: hi, x-internal: true}
    Note:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        text: {$ref: '#/components/schemas/Text'}
    Reply:
      type: object
      additionalProperties: false
      required: [to, rank, land]
      properties:
        to: {nullable: true, allOf: [{$ref: '#/components/schemas/Note'}]}
        rank: {type: integer, format: int32, minimum: 0, exclusiveMinimum: true, nullable: true}
        land: {type: string, enum: [NO, on, 1_0]}
";

#[test]
fn openapi_components_have_its_own_spellings() {
    let scratch = with_bodies(Scratch::new().with("api.yaml", API));
    assert_is_note(&scratch, "api.yaml#Note");
    assert_is_note(
        &scratch,
        "api.yaml#/paths/~1notes/post/requestBody/content/application~1json/schema",
    );
    let check = |body: Value| {
        run(
            &Scratch::new()
                .with("api.yml", API)
                .with("b", body.to_string()),
            "check api.yml#Reply b",
        )
    };
    check(json!({"to": null, "rank": null, "land": "NO"})).expect(0, "accepted");
    check(json!({"to": {"text": "hi"}, "rank": 1, "land": "1_0"})).expect(0, "accepted");
    check(json!({"to": {"text": ""}, "rank": 1, "land": "on"})).expect(1, "/to/text");
    check(json!({"to": null, "rank": 0, "land": "on"})).expect(1, "/rank");
    check(json!({"to": null, "rank": 1_u64 << 31, "land": "on"})).expect(1, "/rank");

    let all = run(&scratch, "compile api.yaml")
        .expect(0, "pub to: Option<Note>,")
        .expect(0, "pub rank: Option<u32>,");
    assert_eq!(all.out.matches("pub struct ").count(), 3, "{}", all.out);
}

#[test]
fn tools_that_are_compiled_together_share_what_is_the_same() {
    let sending = |max| {
        let mut schema = object(json!({"letter": {"$ref": "#/$defs/Letter"}}));
        schema["$defs"] = json!({"Letter": object(json!({"note": {"$ref": "#/$defs/Note"}})), "Note": note_form(max)});
        schema
    };
    let tools = json!([
        tool("send_now", sending(5)),
        tool("send-later", sending(5)),
        tool("result", sending(6))
    ]);
    let code = run(&Scratch::new().with("f", tools.to_string()), "compile f")
        .expect(0, "")
        .out;
    let types = code
        .lines()
        .filter_map(|it| it.strip_prefix("pub struct ")?.strip_suffix(" {"));
    assert_eq!(
        Vec::from_iter(types),
        [
            "SendNow",
            "SendLater",
            "ResultValue",
            "Letter",
            "Letter2",
            "Note",
            "Note2"
        ]
    );
}

#[test]
fn a_list_of_tools_is_reviewed_whole() {
    let mut tools = vec![
        tool("post", note_form(5)),
        tool(
            "list",
            json!({"type": "array", "maxItems": 1, "items": note_form(5)}),
        ),
    ];
    let scratch = Scratch::new().with("f", json!(tools).to_string());
    run(&scratch, "review f")
        .expect(0, "post: fails for anthropic; warns for")
        .expect(0, "summary of 2 schemas");
    run(&scratch, "review f --for mcp").expect(1, "list: fails for mcp");
    let json = run(&scratch, "review f --for mcp --json").json();
    assert_eq!(json["summary"][0]["fails"], json!(["list"]));
    assert_eq!(json["schemas"][0]["review"]["depth"], 1);

    tools.insert(0, tool("broken", json!({"type": "text"})));
    let scratch = scratch.with("f", json!(tools).to_string());
    run(&scratch, "review f")
        .expect(2, "list: fails for")
        .expect(2, "could not be reviewed: broken");
}

#[test]
fn comments_are_read_by_the_extension() {
    let text = format!("/* é\n*/ {:#} // the end", note_form(5)).replace("5\n", "5, // short\n");
    let scratch = with_bodies(Scratch::new().with("f.jsonc", &text).with("f.json", &text));
    assert_is_note(&scratch, "f.jsonc");
    run(&scratch, "review f.json").expect(2, "name the file *.jsonc");
}

#[test]
fn errors_keep_their_line_and_column() {
    let scratch = Scratch::new()
        .with(
            "a.jsonc",
            "/* é\né */ {\"properties\": {\"a\": {\"maxLength\": \"4\"}}}",
        )
        .with(
            "b.yaml",
            "tools:\n- name: post\n  inputSchema:\n    type: string\n    maxLength: four\n",
        )
        .with(
            "c.json",
            r#"{"type": "array", "items": {"$ref": "b.yaml#/tools/0/inputSchema"}}"#,
        )
        .with("d.yaml", "type: string\ntype: number\n")
        .with("e.json", "{\"$ref\":\n \"a.jsonc#/gone\"}");
    for (file, place) in [
        ("a.jsonc", "a.jsonc:2:41"),
        ("b.yaml", "b.yaml:5:16"),
        ("c.json", "b.yaml:5:16"),
        ("d.yaml", "d.yaml:2:1"),
    ] {
        run(&scratch, &format!("review {file}")).expect(2, place);
        run(&scratch, &format!("compile {file} --name A --tighten")).expect(1, place);
    }
    run(&scratch, "review e.json")
        .expect(2, "e.json:2:2")
        .expect(2, "leads nowhere");
}

#[test]
fn references_lead_to_the_files_beside() {
    let main = object(json!({"text": {"$ref": "./parts/my%20types.yaml#/$defs/Text"}})).to_string();
    let scratch = Scratch::new().with("main.json", &main).with("stdin", &main);
    std::fs::create_dir(scratch.0.path().join("parts")).unwrap();
    let scratch = with_bodies(scratch)
        .with(
            "parts/my types.yaml",
            "$defs:\n  Text: {$ref: '#short'}\n  Short: {$anchor: short, $ref: ../text.json}",
        )
        .with("text.json", note_form(5)["properties"]["text"].to_string());
    run(&scratch, "check main.json short").expect(0, "accepted");
    run(&scratch, "check main.json long").expect(1, "/text");
    run(&scratch, "compile main.json --name Note").expect(0, "pub struct Note");

    run(&scratch, "check - short").expect(2, "never fetched");
    run(&scratch, "compile - --name Note").expect(1, "never fetched");
    let absolute = json!({"$ref": scratch.0.path().join("text.json")});
    run(
        &scratch.with("far.json", absolute.to_string()),
        "review far.json",
    )
    .expect(2, "never fetched");
}

#[test]
fn files_may_refer_to_each_other_by_their_ids() {
    let list = |id: &str, next: &str| {
        let [id, next] = [id, next].map(|it| format!("https://example.com/v1/{it}"));
        json!({"$id": id, "type": "array", "maxItems": 1, "items": {"$ref": next}}).to_string()
    };
    let scratch = Scratch::new()
        .with("a.json", list("a.json", "b.json"))
        .with("b.json", list("b.json", "a.json"));
    let scratch = scratch.with("deep", "[[[[]]]]").with("wide", "[[[[],[]]]]");
    run(&scratch, "check a.json deep").expect(0, "accepted");
    run(&scratch, "check a.json wide").expect(1, "/0/0");
    run(&scratch, "compile a.json --name A --tighten").expect(0, "pub struct B(pub Vec<A>)");
}

#[test]
fn aliases_and_chains_of_files_meet_a_limit() {
    let level = |i: usize| {
        format!(
            "  a{i}: &a{i} {{anyOf: [{}]}}\n",
            vec![format!("*a{}", i - 1); 9].join(", ")
        )
    };
    let laughs = format!(
        "$defs:\n  a0: &a0 {{type: string}}\n{}",
        String::from_iter((1..30).map(level))
    );
    let link = |scratch: Scratch, i| {
        scratch.with(
            &format!("{i}.json"),
            json!({"items": {"$ref": format!("{}.json", i + 1)}}).to_string(),
        )
    };
    let scratch = (0..300).fold(Scratch::new().with("laughs.yaml", laughs), link);
    run(&scratch, "review laughs.yaml").expect(2, "past the limit");
    run(&scratch, "review 0.json").expect(2, "limit of 256 files");
}

#[test]
fn what_generators_write_compiles_to_what_it_means() {
    let compile = |schema: Value, flags: &str| {
        run(
            &Scratch::new().with("f", schema.to_string()),
            &format!("compile f --name A{flags}"),
        )
    };
    let member = |schema: Value, flags: &str| compile(object(json!({"m": schema})), flags);
    member(
        json!({"type": "string", "maxLength": 9, "nullable": true}),
        "",
    )
    .expect(0, "pub m: Option<String>,");
    member(
        json!({"type": "integer", "format": "uint32", "minimum": 0}),
        "",
    )
    .expect(0, "pub m: u32,");
    member(json!({"type": "string", "format": "colour"}), " --tighten").expect(1, "unknown format");

    let pet = |kind: &str| object(json!({"kind": {"const": kind}}));
    member(
        json!({"oneOf": [pet("cat"), pet("dog")], "discriminator": {"propertyName": "kind"}}),
        "",
    )
    .expect(0, "Dog");

    let decimal =
        json!({"anyOf": [{"type": "number"}, {"type": "string", "pattern": "^(?!$)[0-9]*$"}]});
    member(decimal, " --tighten")
        .expect(0, "pub m: f64,")
        .expect(0, "/anyOf/1/pattern: this pattern needs backtracking");

    compile(json!({"type": "object", "properties": {}}), " --tighten").expect(0, "pub struct A {}");
    compile(tool("ping", json!({"type": "object"})), " --tighten").expect(0, "pub struct A {}");
    compile(
        tool(
            "put",
            json!({"type": "object", "additionalProperties": true}),
        ),
        " --tighten",
    )
    .expect(0, "BTreeMap");
    let bare = json!({"type": "function", "function": {"name": "ping"}});
    compile(bare, "").expect(0, "pub struct A {}");
}

#[test]
fn bedrocks_tools_and_geminis_bare_schemas_are_read() {
    let spec = json!({"name": "note", "inputSchema": {"json": note_form(5)}});
    let bedrock = json!({"toolConfig": {"tools": [{"toolSpec": spec}]}}).to_string();
    assert_is_note(&with_bodies(Scratch::new().with("f", bedrock)), "f");
    let gemini = note_form(5)
        .to_string()
        .replace("object", "OBJECT")
        .replace("string", "STRING");
    assert_is_note(&with_bodies(Scratch::new().with("f", gemini)), "f");
}

#[test]
fn a_quoted_bound_and_a_code_fence_are_named() {
    let scratch = Scratch::new()
        .with("quoted", r#"{"type": "string", "maxLength": "40"}"#)
        .with("fenced", "```json\n{}\n```");
    let ran = run(&scratch, "compile quoted --name Note").expect(1, "remove its quotes");
    assert!(!ran.err.contains("--tighten") && !ran.err.contains("no \"maxLength"));
    run(&scratch, "review fenced").expect(2, "code fence");
}

#[test]
fn many_tools_have_a_line_each_and_each_finding_once() {
    let tool = |n| json!({"name": format!("tool{n}"), "inputSchema": {"type": "object", "properties": {}}});
    let scratch = Scratch::new().with("f", Value::from_iter((0..17).map(tool)).to_string());
    let out = run(&scratch, "review f").expect(0, "and 13 more").out;
    assert!(out.starts_with("tool0: fails for openai"), "{out}");
    assert_eq!(out.matches("refuses open objects").count(), 1);
}

#[test]
fn a_diff_of_very_many_changes_lists_the_first() {
    let form = |max| {
        let members = Value::from_iter(
            (0..200).map(|n| (format!("m{n}"), json!({"type": "string", "maxLength": max}))),
        );
        json!({"type": "object", "properties": members}).to_string()
    };
    let scratch = Scratch::new().with("old", form(1)).with("new", form(2));
    let out = run(&scratch, "diff old new")
        .expect(1, "Only the first 50")
        .out;
    assert!(out.matches("wider: ").count() == 50 && out.trim_end().ends_with("is wider."));
}
