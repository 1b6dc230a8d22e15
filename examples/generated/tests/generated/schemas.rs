//! What the JSON Schema front end keeps, narrows and refuses.

use gpt_compiler::{Build, BuildError, Generated, Note, NoteKind, Schema, Tighten};
use serde_json::{Map, Value, json};

const DRAFT_4: &str = "http://json-schema.org/draft-04/schema#";
const DRAFT_7: &str = "http://json-schema.org/draft-07/schema#";

fn exact(schema: Value) -> Result<Generated, BuildError> {
    Build::new().schema(Schema::value("Doc", schema)).generate()
}

fn tightened(schema: Value) -> Result<Generated, BuildError> {
    Build::new()
        .schema(Schema::value("Doc", schema).tighten(Tighten::default()))
        .generate()
}

fn pointers(notes: &[Note]) -> Vec<&str> {
    notes.iter().map(Note::pointer).collect()
}

#[test]
fn without_tightening_every_place_is_listed() {
    let schema = json!({"type": "object", "x-y": 1, "properties": {
        "a/b": {"type": "string"},
        "list": {"type": "array", "items": {"type": "integer", "minimum": 0}},
        "self": {"$ref": "#"},
    }});
    let error = exact(schema).unwrap_err();
    let places = [
        "",
        "",
        "/properties/a~1b",
        "/properties/list",
        "/properties/list/items",
        "/x-y",
    ];
    assert_eq!(pointers(error.notes()), places);
}

#[test]
fn what_cannot_be_kept_is_refused_at_its_place() {
    let text = |keyword: &str, value: Value| json!({"type": "string", keyword: value});
    for (schema, pointer, reason) in [
        (
            json!({"$ref": "https://example.com/a.json"}),
            "/$ref",
            "never fetched",
        ),
        (json!({"$ref": "#/$defs/gone"}), "/$ref", "leads nowhere"),
        (json!({"allOf": [{"$ref": "#"}]}), "", "refers to itself"),
        (
            json!({"$schema": "http://json-schema.org/draft-03/schema#"}),
            "/$schema",
            "none of the drafts",
        ),
        (
            json!({"required": true}),
            "/required",
            "array of field names",
        ),
        (
            json!({"type": "object", "required": ["a"], "properties": {"a": {"$ref": "#"}}}),
            "",
            "no value",
        ),
        (text("pattern", json!("(?=a)")), "/pattern", "backtracking"),
        (
            text("not", json!({"const": "a"})),
            "/not",
            "no form can say",
        ),
        (
            json!({"type": "string", "pattern": "^a+$", "allOf": [{"pattern": "^(aa|b)+$"}]}),
            "/allOf/0/pattern",
            "one pattern",
        ),
        (json!([]), "", "a schema is an object"),
    ] {
        let schema = Schema::value("Doc", schema)
            .tighten(Tighten::default())
            .ignore_unknown(true);
        let error = Build::new().schema(schema).generate().unwrap_err();
        assert_eq!(pointers(error.notes()), [pointer], "{error}");
        assert!(error.to_string().contains(reason), "{error}");
    }
}

#[test]
fn what_is_unknown_fails_or_is_listed() {
    let schema = json!({"type": "string", "maxLength": 9, "format": "colour", "nulable": true});
    let error = tightened(schema.clone()).unwrap_err();
    assert!(
        error
            .notes()
            .iter()
            .all(|it| it.kind() == NoteKind::Unknown)
    );
    let generated = Build::new()
        .schema(Schema::value("Doc", schema).ignore_unknown(true))
        .generate();
    assert_eq!(
        pointers(generated.unwrap().report()),
        ["/format", "/nulable"]
    );
}

#[test]
fn each_draft_has_its_own_meaning() {
    let code = |schema| tightened(schema).unwrap().code().to_owned();
    assert_eq!(
        code(
            json!({"$schema": DRAFT_4, "type": "integer", "minimum": 1, "exclusiveMinimum": true})
        ),
        code(json!({"type": "integer", "minimum": 2})),
    );
    let beside = |draft: &str| {
        code(
            json!({"$schema": draft, "$ref": "#/$defs/a", "maximum": 5, "$defs": {"a": {"type": "integer"}}}),
        )
    };
    assert_eq!(beside(DRAFT_7), code(json!({"type": "integer"})));
    assert_eq!(
        beside("https://json-schema.org/draft/2019-09/schema"),
        code(json!({"type": "integer", "maximum": 5})),
    );
    let pair = [json!({"type": "null"}), json!({"type": "boolean"})];
    assert_eq!(
        code(json!({"$schema": DRAFT_7, "type": "array", "items": pair, "additionalItems": false})),
        code(json!({"type": "array", "prefixItems": pair, "items": false})),
    );
    let error = tightened(json!({"$schema": DRAFT_4, "const": 1})).unwrap_err();
    assert_eq!(error.notes()[0].kind(), NoteKind::Unknown);

    let whole = json!({"$schema": DRAFT_4, "type": "integer", "minimum": 0, "maximum": 9});
    assert_eq!(pointers(exact(whole).unwrap().report()), ["/type"]);
}

#[test]
fn a_schemas_text_stays_text() {
    let schema = json!({
        "description": "```\npanic!()\n```\n\n    code */ [link] <b> \u{202E}\r!",
        "type": "object",
        "properties": {"a\ncargo::error=x": {"type": "string"}},
    });
    let generated = tightened(schema).unwrap();
    let docs = generated
        .code()
        .lines()
        .filter(|line| line.starts_with("///"));
    let expected = [
        r"/// \`\`\`",
        "/// panic!()",
        r"/// \`\`\`",
        "///",
        r"/// code */ \[link\] \<b> !",
    ];
    assert_eq!(docs.collect::<Vec<_>>(), expected);
    assert!(!generated.code().contains('\u{202E}'));
    assert!(
        generated
            .report()
            .iter()
            .all(|note| !note.to_string().contains('\n'))
    );
}

#[test]
fn schemas_past_a_limit_are_refused() {
    let chain = |length: usize, link: &dyn Fn(Value) -> Value| {
        let to = |index| json!({"$ref": format!("#/$defs/{index}")});
        let mut definitions: Map<_, _> = (0..length)
            .map(|i| (i.to_string(), link(to(i + 1))))
            .collect();
        definitions.insert(length.to_string(), json!({"type": "null"}));
        json!({"$ref": "#/$defs/0", "$defs": definitions})
    };
    let either =
        |i| json!({"anyOf": [{"required": [format!("a{i}")]}, {"required": [format!("b{i}")]}]});
    let distinct = |i| (format!("m{i}"), json!({"enum": [format!("v{i}")]}));
    for (schema, reason) in [
        (chain(5000, &|next| next), "limit of 64"),
        (
            chain(
                60,
                &|next| json!({"type": "object", "properties": {"a": next}}),
            ),
            "limit of 48",
        ),
        (chain(30, &|next| json!({"allOf": [next, next]})), "steps"),
        (
            json!({"type": "object", "allOf": (0..40).map(either).collect::<Value>()}),
            "steps",
        ),
        (
            (0..200).fold(json!({}), |inner, _| json!({"items": inner})),
            "limit of 120",
        ),
        (json!({"enum": vec![0; 100_001]}), "JSON values"),
        (
            json!({"type": "null", "description": "a".repeat(500_000)}),
            "400 KiB",
        ),
        (
            json!({"type": "object", "properties": (0..1024).map(distinct).collect::<Map<_, _>>()}),
            "1024 types",
        ),
    ] {
        let error = tightened(schema).unwrap_err().to_string();
        assert!(error.contains(reason), "{reason}: {error:.300}");
    }
}

#[test]
fn the_compiler_and_the_linker_have_the_same_limits() {
    let compiler = include_str!("../../../../gpt-compiler/src/schema/limits.rs");
    let linker = include_str!("../../../../gpt-runtime/src/link/mod.rs");
    for name in ["MAX_TYPES", "MAX_INSTANCES", "MAX_SIZE"] {
        let value = |source: &'static str| {
            let (_, rest) = source.split_once(&format!("const {name}: ")).expect(name);
            rest.lines().next()
        };
        assert_eq!(value(compiler), value(linker), "{name}");
    }
}

#[test]
fn the_report_tells_what_openapi_meant_and_a_form_does_not() {
    let report = |schema| {
        let generated = tightened(schema).unwrap();
        Vec::from_iter(generated.report().iter().map(Note::to_string))
    };
    let pet = |kind: &str| json!({"const": {"kind": kind}});
    assert_eq!(
        report(
            json!({"oneOf": [pet("cat"), pet("dog")], "discriminator": {"propertyName": "kind"}})
        ),
        [
            r#"Doc#/discriminator: a tag's "enum" or "const" picks a branch, and "discriminator" does not; ignored"#
        ]
    );
    let id = json!({"type": "boolean", "readOnly": true});
    assert_eq!(
        report(
            json!({"type": "object", "properties": {"id": id, "spare": id}, "required": ["id"], "additionalProperties": false})
        ),
        [
            r#"Doc#/properties/id/readOnly: "readOnly" does not let a body leave out a required field; ignored"#
        ]
    );
    let id = json!({"type": "integer", "format": "int64", "minimum": 0});
    for schema in [
        id.clone(),
        json!({"type": "integer", "format": "int64", "minimum": 0, "nullable": true}),
        json!({"allOf": [{"$ref": "#/$defs/Id"}], "nullable": true, "$defs": {"Id": id}}),
    ] {
        let [line] = &report(schema)[..] else {
            panic!()
        };
        let told =
            r#"no "maximum", and the format "int64" does not count as one; bounded at ±(2^53−1)"#;
        assert!(line.ends_with(told), "{line}");
    }
    assert!(report(json!({"type": "integer", "format": "int32"})).is_empty());
}

#[test]
fn an_error_names_the_keyword_to_write() {
    let flag = json!({"type": "boolean"});
    for (schema, line) in [
        (
            json!({"type": "object", "properties": {"a": flag}}),
            r#"Doc#: the object is open, since "additionalProperties" is not false"#,
        ),
        (
            json!({"type": "object", "properties": {"a": flag}, "patternProperties": {"^b$": flag}, "additionalProperties": false}),
            r#"Doc#: the object is open, since it has "patternProperties""#,
        ),
        (
            json!({"type": "object", "maxProperties": 3, "additionalProperties": flag}),
            r#"Doc#: no "propertyNames" with a "maxLength" for the keys"#,
        ),
        (
            json!({"type": "object", "maxProperties": 3, "additionalProperties": flag, "propertyNames": {"minLength": 1}}),
            r#"Doc#/propertyNames: no "maxLength""#,
        ),
    ] {
        let error = exact(schema).unwrap_err();
        assert_eq!(
            Vec::from_iter(error.notes().iter().map(Note::to_string)),
            [line]
        );
    }
}
