//! The rules for `s`, held against what an address really publishes and accepts.

use std::collections::BTreeSet;

use gpt_runtime::Form;
use gpt_runtime::http::{Act, Address};
use serde_json::{Value, json};

use crate::fixture::*;

/// The schema and all the schemas inside it.
fn schemas(schema: &Value) -> Vec<&Value> {
    let named = ["properties", "$defs"].into_iter();
    let named = named
        .filter_map(|keyword| schema[keyword].as_object())
        .flat_map(|map| map.values());
    let branches = schema["anyOf"].as_array().into_iter().flatten();
    let inner = named.chain(branches).chain(schema.get("items"));
    inner.flat_map(schemas).chain([schema]).collect()
}

fn keywords(schema: &Value) -> BTreeSet<&str> {
    let objects = schemas(schema).into_iter().filter_map(Value::as_object);
    objects
        .flat_map(|object| object.keys())
        .map(String::as_str)
        .collect()
}

/// For each keyword, a body that breaks it.
fn violations() -> Vec<(&'static str, String)> {
    let text = json!({"type": "text", "text": "x"});
    let one = |node: Value| json!({"content": [node]}).to_string();
    let stars = |stars: Value| json!({"content": [text], "stars": stars}).to_string();
    vec![
        ("type", "[]".into()),
        ("properties", stars(json!("3"))),
        ("required", "{}".into()),
        (
            "additionalProperties",
            json!({"content": [text], "admin": true}).to_string(),
        ),
        ("items", one(json!(1))),
        ("minItems", json!({"content": []}).to_string()),
        (
            "maxItems",
            json!({"content": [text, text, text]}).to_string(),
        ),
        ("minLength", with_text("")),
        ("maxLength", with_text("123456789")),
        ("minimum", stars(json!(0))),
        ("maximum", stars(json!(6))),
        (
            "enum",
            one(json!({"type": "span", "style": "blink", "content": [text]})),
        ),
        ("anyOf", one(json!({"type": "span", "text": "x"}))),
        ("$ref", nested(4)),
    ]
}

#[tokio::test]
async fn the_form_is_a_schema_for_a_value_of_any_type() {
    #[derive(Form)]
    #[form(root)]
    struct Word(#[form(len = 1..=5)] String);

    let echo = Address::new("One word.", async |act: Act<Word>| Ok(act.value.0));
    assert!(jsonschema::draft202012::meta::is_valid(
        &published(&wall()).await
    ));
    let form = json!({"type": "string", "minLength": 1, "maxLength": 5});
    assert_eq!(published(&echo).await, form);
    assert_eq!(post(&echo, r#""hello""#).await.json(), "hello");
    assert_eq!(post(&echo, "hello").await.status, 204);
}

#[tokio::test]
async fn the_form_uses_only_keywords_that_every_validator_has() {
    let common = "type enum const properties required additionalProperties items minItems maxItems \
                  minLength maxLength minimum maximum anyOf $defs $ref description title";
    let form = published(&wall()).await;
    let (used, common) = (keywords(&form), common.split(' ').collect());
    assert!(used.is_subset(&common), "{used:?}");
}

#[tokio::test]
async fn each_keyword_has_its_2020_12_meaning() {
    let address = wall();
    let oracle = jsonschema::draft202012::new(&published(&address).await).unwrap();
    let is_valid = |body: &str| oracle.is_valid(&serde_json::from_str(body).unwrap());
    for (keyword, body) in violations() {
        assert!(!is_valid(&body), "{keyword}");
        assert_eq!(post(&address, body).await.status, 204, "{keyword}");
    }
    let whole = r#"{"stars":5.0,"content":[{"text":"x","type":"text"}]}"#;
    for body in [&with_text(&"🦀".repeat(8)), whole] {
        assert!(is_valid(body));
        assert_eq!(post(&address, body).await.status, 200, "{body}");
    }
}

#[tokio::test]
async fn unions_are_any_of() {
    let form = published(&wall()).await;
    assert!(keywords(&form).contains("anyOf"));
    assert!(!keywords(&form).contains("oneOf"));
}

#[tokio::test]
async fn the_form_itself_caps_depth() {
    fn levels(form: &Value, schema: &Value, budget: usize) -> usize {
        let budget = budget.checked_sub(1).expect("the references have a cycle");
        let references = schemas(schema)
            .into_iter()
            .filter_map(|s| s["$ref"].as_str());
        let targets = references.map(|reference| form.pointer(&reference[1..]).unwrap());
        targets
            .map(|next| 1 + levels(form, next, budget))
            .max()
            .unwrap_or(0)
    }

    let address = wall();
    let form = published(&address).await;
    assert_eq!(levels(&form, &form["properties"]["content"], 10), 3);
    assert_eq!(post(&address, nested(3)).await.status, 200);
    assert_eq!(post(&address, nested(4)).await.status, 204);
}

#[tokio::test]
async fn everything_is_bounded_and_closed() {
    let form = published(&wall()).await;
    for schema in schemas(&form) {
        let has = |keyword| schema.get(keyword).is_some();
        let is_bounded = match schema["type"].as_str() {
            Some("string") => has("maxLength") || has("enum"),
            Some("array") => has("maxItems"),
            Some("integer") => has("minimum") && has("maximum"),
            Some("object") => schema["additionalProperties"] == false,
            _ => has("anyOf") || has("$ref"),
        };
        assert!(is_bounded, "{schema}");
    }
}

#[tokio::test]
async fn a_description_binds_nobody() {
    let address = wall();
    let form = published(&address).await;
    let description = &form["properties"]["content"]["description"];
    assert_eq!(description, "Write at least a thousand words.");
    assert_eq!(post(&address, with_text("no")).await.status, 200);
}

#[tokio::test]
async fn one_edit_moves_both_the_form_and_the_verdicts() {
    macro_rules! address {
        ($max:literal) => {{
            #[derive(Form)]
            #[form(root)]
            struct Word(#[form(len = ..=$max)] String);
            Address::new("", async |act: Act<Word>| Ok(act.value.0))
        }};
    }
    for (address, max, status) in [(address!(3), 3, 204), (address!(4), 4, 200)] {
        assert_eq!(published(&address).await["maxLength"], max);
        assert_eq!(post(&address, r#""four""#).await.status, status);
    }
}

/// No form is ever loaded, so the rule comes to this: no published keyword goes unenforced.
#[tokio::test]
async fn the_form_has_no_keyword_that_the_validator_lacks() {
    let address = wall();
    let mut enforced = BTreeSet::from(["$defs", "description"]);
    for (keyword, body) in violations() {
        if post(&address, body).await.status == 204 {
            enforced.insert(keyword);
        }
    }
    assert_eq!(keywords(&published(&address).await), enforced);
}
