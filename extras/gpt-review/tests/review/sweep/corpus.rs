//! Small forms over every keyword, format and way of writing a pattern.

use std::{collections::HashSet, sync::LazyLock};

use fastrand::Rng;
use gpt_form::format::Format;
use gpt_review::PublishedForm;
use serde_json::{Value, json};

use crate::object;

/// Every form of the sweep. Each part stands in each place, and then pairs of parts are merged.
/// The zoo adds what roots really publish.
pub static FORMS: LazyLock<Vec<Value>> = LazyLock::new(forms);

fn forms() -> Vec<Value> {
    let parts = parts();
    let mut forms: Vec<_> = parts.iter().flat_map(places).collect();
    forms.extend(patterns().iter().map(|it| member(&pattern(it))));
    forms.extend(edges().iter().map(member));
    forms.extend(references());
    let zoo = conformance::zoo::subjects().into_iter();
    forms.extend(zoo.map(|it| it.form.parse::<Value>().unwrap()));
    let rng = &mut Rng::with_seed(1);
    for _ in 0..600 {
        let mut merged = rng.choice(&parts).unwrap().clone();
        let is_akin = |it: &&Value| it["type"] == merged["type"] || it.get("type").is_none();
        let other = rng
            .choice(parts.iter().filter(is_akin).collect::<Vec<_>>())
            .unwrap();
        if let (Some(merged), Some(other)) = (merged.as_object_mut(), other.as_object()) {
            merged.extend(other.clone());
        }
        // Most merges contradict themselves, which the parts have covered.
        let merged = member(&merged);
        if PublishedForm::try_from(merged.clone()).is_ok_and(|it| it.samples(0).next().is_some()) {
            forms.push(merged);
        }
    }
    let mut seen = HashSet::new();
    forms.retain(|it| seen.insert(it.to_string()));
    forms
}

pub fn member(schema: &Value) -> Value {
    object(json!({"a": schema}))
}

fn places(part: &Value) -> [Value; 7] {
    let mut optional = member(part);
    optional["required"] = json!([]);
    let mut defined = member(&json!({"$ref": "#/$defs/Part"}));
    defined["$defs"] = json!({"Part": part});
    [
        // A request has no way to say that the whole schema is `true`.
        if part.is_object() {
            part.clone()
        } else {
            member(part)
        },
        member(part),
        optional,
        defined,
        member(&json!({"anyOf": [part, {"type": "null"}]})),
        member(&json!({"type": "array", "items": part, "minItems": 1})),
        member(&json!({"type": "object", "additionalProperties": part})),
    ]
}

fn pattern(pattern: &str) -> Value {
    json!({"type": "string", "pattern": pattern})
}

fn integers(min: impl Into<Value>, max: impl Into<Value>) -> Value {
    json!({"type": "integer", "minimum": min.into(), "maximum": max.into()})
}

/// A schema of `kind` for each of `keywords`.
fn typed(kind: &str, keywords: Value) -> Vec<Value> {
    let with_type = |keywords: &Value| {
        let mut schema = json!({"type": kind});
        schema
            .as_object_mut()
            .unwrap()
            .extend(keywords.as_object().unwrap().clone());
        schema
    };
    keywords.as_array().unwrap().iter().map(with_type).collect()
}

fn parts() -> Vec<Value> {
    let (flag, none) = (json!({"type": "boolean"}), json!({"type": "null"}));
    let on = object(json!({"on": flag}));
    let tagged = |name| object(json!({"tag": {"type": "string", "const": name}}));
    let formats = "date-time date time duration email idn-email hostname idn-hostname ipv4 ipv6 uri \
        uri-reference iri iri-reference uri-template uuid json-pointer relative-json-pointer regex binary";
    let ours = Format::all()
        .filter_map(|it| Some(json!({"format": it.name(), "pattern": it.published_pattern()?})));
    let formats = formats
        .split(' ')
        .map(|it| json!({"format": it}))
        .chain(ours);
    let annotations = json!([
        {}, {"description": "x"}, {"title": "x"}, {"default": true}, {"default": {"$ref": "x"}},
        {"examples": [true]}, {"deprecated": true}, {"readOnly": true}, {"writeOnly": true},
        {"$comment": "x"}, {"$anchor": "x"}, {"$id": "urn:example:x"}, {"x-note": 1},
        {"$schema": "https://json-schema.org/draft/2020-12/schema"},
        {"$defs": {"Unused": none}}, {"definitions": {"Unused": none}},
    ]);
    let strings = json!([
        {}, {"minLength": 3}, {"maxLength": 2}, {"maxLength": 0}, {"maxLength": 3.0}, {"maxLength": 1 << 24},
        {"minLength": 3, "maxLength": 1}, {"pattern": "^[a-c]{1,4}$"}, {"pattern": r"^\d+$"},
        {"enum": ["a", "bbb"]}, {"enum": ["a\"b\n", "é"]}, {"enum": ["a", 1]}, {"const": "a"},
        {"not": {"const": ""}}, {"contentEncoding": "base64"}, {"contentMediaType": "text/html"},
        {"anyOf": [{"maxLength": 0}, {"minLength": 9}]}, {"allOf": [{"maxLength": 1}]},
    ]);
    let whole = json!([
        {}, {"minimum": 15}, {"maximum": -5}, {"minimum": -3, "maximum": 12}, {"minimum": 5, "maximum": 1},
        {"exclusiveMinimum": 1, "exclusiveMaximum": 3}, {"minimum": 1.5, "maximum": 2.5},
        {"minimum": 0, "exclusiveMinimum": 8, "maximum": 9}, {"multipleOf": 7}, {"enum": [1, 20]},
        {"format": "uint32"}, {"minimum": 0, "maximum": u64::MAX}, {"minimum": i64::MIN, "maximum": i64::MAX},
    ]);
    let floats = json!([
        {}, {"minimum": 0.25, "maximum": 0.5}, {"exclusiveMinimum": 0, "exclusiveMaximum": 1},
        {"minimum": f64::MIN, "maximum": f64::MAX}, {"minimum": 1e-30, "maximum": 1}, {"multipleOf": 0.01},
        {"multipleOf": 0.07}, {"multipleOf": 0.25, "minimum": 0, "maximum": 9}, {"multipleOf": 1e10},
    ]);
    let lists = json!([
        {}, {"items": flag}, {"items": true}, {"items": false}, {"maxItems": 1}, {"items": flag, "maxItems": 0},
        {"items": flag, "minItems": 3}, {"items": flag, "minItems": 1, "maxItems": 2},
        {"items": flag, "maxItems": 1_000_000}, {"items": flag, "minItems": 3, "maxItems": 1},
        {"items": none, "uniqueItems": true}, {"items": flag, "uniqueItems": false},
        {"prefixItems": [flag, none], "minItems": 2, "maxItems": 2}, {"prefixItems": [flag], "items": false},
        {"prefixItems": [flag], "items": none}, {"prefixItems": [flag], "unevaluatedItems": false},
        {"items": flag, "contains": {"const": true}},
        {"items": flag, "contains": flag, "minContains": 2, "maxContains": 3},
    ]);
    let two = json!({"on": flag, "off": flag});
    let objects = json!([
        {}, {"additionalProperties": false}, {"additionalProperties": true}, {"additionalProperties": flag},
        {"properties": two}, {"required": ["on"]}, {"properties": {"on": false}},
        {"properties": {"a]": flag}, "additionalProperties": flag},
        {"additionalProperties": flag, "propertyNames": {"type": "string", "maxLength": 2}, "maxProperties": 2},
        {"additionalProperties": flag, "minProperties": 2}, {"additionalProperties": flag, "maxProperties": 1_000_000},
        {"properties": two, "additionalProperties": false, "maxProperties": 1},
        {"patternProperties": {"^a": flag}, "additionalProperties": false},
        {"patternProperties": {"^a": flag, "b$": none}}, {"properties": two, "unevaluatedProperties": false},
        {"properties": two, "dependentRequired": {"on": ["off"]}},
        {"properties": two, "dependentSchemas": {"on": {"required": ["off"]}}},
        {"properties": two, "anyOf": [{"required": ["on"]}, {"required": ["off"]}]},
        {"anyOf": [tagged("a"), tagged("b")]},
    ]);
    let others = json!([
        true, false, {}, {"description": "x"}, {"minLength": 1}, {"properties": two}, none, on, object(json!({})),
        {"type": ["string", "null"], "maxLength": 2}, {"type": ["integer", "boolean"], "minimum": 1},
        {"enum": []}, {"enum": [1, "a", null, true]}, {"enum": [[1], {"a": 1}]}, {"const": "a"}, {"const": null},
        {"anyOf": [flag]}, {"anyOf": [tagged("a"), tagged("b")]}, {"oneOf": [flag, none]},
        {"oneOf": [tagged("a"), tagged("b")]}, {"oneOf": [flag, flag, none]}, {"allOf": [on]}, {"allOf": [on, on]},
        {"allOf": [flag, none]}, {"type": "integer", "const": "a"}, {"not": flag}, {"if": flag, "then": {"const": true}, "else": none},
    ]);
    let dialects = json!([
        {"type": "string", "nullable": true}, {"type": "array", "items": [flag, none]},
        {"type": "array", "items": [flag], "additionalItems": false, "minItems": 1, "maxItems": 1},
        {"type": "integer", "minimum": 1, "exclusiveMinimum": true, "maximum": 2},
        {"type": "object", "properties": two, "dependencies": {"on": ["off"]}},
        {"type": "string", "pattern": "^[ab]$", "allOf": [{"pattern": "^a$"}]},
    ]);
    let long = "n".repeat(65);
    let names = [
        "", "due date", "é", "a\"b", "a\\b", "a\nb", "$ref", "root", &long,
    ];
    let parts = [
        typed("boolean", annotations),
        typed("string", strings),
        typed("string", formats.collect()),
        typed("integer", whole),
        typed("number", floats),
        typed("array", lists),
        typed("object", objects),
        others.as_array().unwrap().clone(),
        dialects.as_array().unwrap().clone(),
        names.map(|name| object(json!({name: flag}))).into(),
    ];
    parts.concat()
}

/// Each thing that a pattern can match: alone, after a word, and under each quantifier.
fn patterns() -> Vec<String> {
    let atoms = r#"a é 😀 . " - / # \. \$ \[ \( \\ \- \/ \d \w \s \D \W \S \n \t \f \0 \cA \x41 \u0041 \u{41}
        \ud83d\ude00 \p{L} \P{L} [a-c] [^a] [^"\\\x00-\x1f] [!-~] [é-ü] [\d_] [\s] [a-] [\-a] [\.] [\^a] [\]] [\[]
        [\x41-\x43] [] [^] (a) (a|b) (a|) (a*) ([ab]{1,3}c) (?:a|b) (?<n>a) (?i:a)"#;
    let mut patterns = Vec::new();
    for atom in atoms.split_whitespace() {
        let quantified =
            ["", "?", "+", "{2}", "{0,3}", "{2,}", "+?"].map(|it| format!("^x{atom}{it}$"));
        patterns.extend(quantified.into_iter().chain([format!("^{atom}*x$")]));
    }
    let whole = r"^$ a ^a a$ (^a$) ^a\$ ^a|b$ ^a$|^b$ ^(a$|b)$ ^\ba$ ^a\Bb$ ^(?=a)a$ ^(?!a)[ab]$ ^a(?<=a)$
        ^[ab](?<!a)$ ^(a)\1$ ^(?<n>a)\k<n>$ ^a]$ ^a}$ ^a{0}$ ^(a{0,50}){0,50}$ ^([ab]{1,1999})+$
        ^([ab]{0,900}c[de]{0,990})?$ ^([ab]{0,1000}c[de]{0,1000})?$ ^[ab]{0,1500}c[de]{0,1500}$ ^a{1,100000}$";
    patterns.extend(whole.split_whitespace().chain([""]).map(str::to_owned));
    patterns
}

/// Forms on both sides of each limit. On these, the review must also fail no more than it has to.
pub fn edges() -> Vec<Value> {
    let flag = json!({"type": "boolean"});
    let safe = (1i64 << 53) - 1;
    let mut forms = vec![
        integers(-safe, safe),
        integers(-i64::MAX, i64::MAX),
        integers(-(1i64 << 62), i64::MAX),
        integers(10i64.pow(15) - 1, i64::MAX),
        integers(2 * 10i64.pow(15), i64::MAX),
        integers(10i64.pow(18), i64::MAX - 1),
        json!({"type": "number", "minimum": -1e18, "maximum": 1e18}),
        json!({"type": "number", "minimum": f32::MIN, "maximum": f32::MAX}),
        json!({"type": "string", "pattern": "^a+$", "maxLength": 5000}),
        json!({"type": "string", "format": "uuid", "maxLength": 5000}),
        json!({"type": "string", "minLength": 2001}),
    ];
    for count in [1999, 2000, 2001] {
        forms.push(json!({"type": "string", "maxLength": count}));
        forms.push(pattern(&format!("^a{{1,{count}}}$")));
    }
    for (min, max) in [(0, 1997), (0, 1998), (1, 2000), (1, 2001), (0, 2002)] {
        forms.push(json!({"type": "array", "items": flag, "minItems": min, "maxItems": max}));
    }
    forms
}

fn references() -> Vec<Value> {
    let (flag, none) = (json!({"type": "boolean"}), json!({"type": "null"}));
    let to = |target: &str| json!({"$ref": target});
    let with = |mut root: Value, holder: &str, definitions| {
        root[holder] = definitions;
        root
    };
    let x = to("#/$defs/X");
    let mut optional_cycle = member(&to("#"));
    optional_cycle["required"] = json!([]);
    let mut forms = vec![
        member(&json!({"anyOf": [none, to("#")]})),
        optional_cycle,
        object(json!({"a": flag, "b": to("#/properties/a")})),
        with(x.clone(), "$defs", json!({"X": member(&flag)})),
        with(
            member(&to("#/definitions/X")),
            "definitions",
            json!({"X": flag}),
        ),
        with(member(&to("#/$defs/a~1b")), "$defs", json!({"a/b": flag})),
        with(
            member(&to("#/$defs/Gr%C3%B6")),
            "$defs",
            json!({"Grö": flag}),
        ),
        with(member(&flag), "$defs", json!({"Unused": to("#")})),
        with(
            object(json!({"a": to("#/$defs/a_b"), "b": to("#/$defs/a.b")})),
            "$defs",
            json!({"a_b": member(&flag), "a.b": member(&none)}),
        ),
    ];
    let uses = [
        x.clone(),
        json!({"$ref": "#/$defs/X", "description": "x"}),
        json!({"$ref": "#/$defs/X", "type": "boolean", "const": true}),
        json!({"anyOf": [x], "description": "x"}),
        json!({"allOf": [x], "description": "x"}),
        json!({"allOf": [x, flag]}),
        json!({"oneOf": [x, none]}),
    ];
    forms.extend(
        uses.iter()
            .map(|it| with(member(it), "$defs", json!({"X": flag}))),
    );
    let definitions = [
        json!({"X": to("#/$defs/Y"), "Y": flag}),
        json!({"X": {"type": "array", "items": x}}),
        json!({"X": {"anyOf": [member(&x), none]}}),
        json!({"X": {"anyOf": [x, none]}}),
    ];
    forms.extend(definitions.map(|it| with(member(&x), "$defs", it)));
    forms
}
