use gpt_review::PublishedForm;
use serde_json::json;

use crate::{form, message, object, string};

#[test]
fn what_is_not_a_form_is_refused_with_its_place() {
    let cases = [
        (json!([]), "", "JSON object"),
        (
            json!({"properties": {"a": {"maxLength": "4"}}}),
            "/properties/a/maxLength",
            "not valid",
        ),
        (
            json!({"items": {"$ref": "other.json"}}),
            "/items/$ref",
            "never fetched",
        ),
        (json!({"$ref": "#/$defs/gone"}), "/$ref", "leads nowhere"),
        (
            json!({"anyOf": [{"$ref": "#"}]}),
            "",
            "never come to a value",
        ),
        (
            json!({"type": "string", "pattern": "("}),
            "/pattern",
            "not valid",
        ),
        (message(200, 1), "/$defs/Node", "nests over"),
    ];
    for (schema, pointer, words) in cases {
        let error = PublishedForm::try_from(schema).unwrap_err();
        assert!(
            error.pointer().starts_with(pointer) && error.to_string().contains(words),
            "{error}"
        );
    }
    let repeated = r#"{"maxLength":1,"maxLength":9}"#.parse::<PublishedForm>();
    assert!(repeated.is_err());
}

#[test]
fn unions_that_multiply_are_refused() {
    let union = json!({"anyOf": [string(1), string(2), string(3)]});
    let error = PublishedForm::try_from(json!({"allOf": vec![union; 40]})).unwrap_err();
    assert!(error.to_string().contains("too many cases"));
}

#[test]
fn an_unknown_keyword_or_format_fails_closed_even_if_unused() {
    for (unknown, pointer) in [
        (json!({"maxLenght": 1}), "/$defs/x/maxLenght"),
        (json!({"format": "colour"}), "/$defs/x/format"),
    ] {
        let form = form(&json!({"type": "null", "$defs": {"x": unknown}}));
        assert_eq!(form.check(&json!(null)).unwrap_err().pointer(), pointer);
    }
    let names_and_data = form(&object(json!({"maxLenght": {"const": {"nope": 1}}})));
    assert_eq!(
        names_and_data.check(&json!({"maxLenght": {"nope": 1}})),
        Ok(())
    );
}

#[test]
fn a_rejection_points_into_the_variant_that_was_meant() {
    let body =
        json!({"content": [{"type": "span", "content": [{"type": "text", "text": "long"}]}]});
    let error = form(&message(3, 2)).check(&body).unwrap_err();
    assert_eq!(error.pointer(), "/content/0/content/0/text");
}

#[test]
fn every_format_and_everyday_patterns_have_samples() {
    let formats = "date date-time time duration email hostname ipv4 ipv6 uuid uri uri-reference json-pointer regex";
    let formats = formats
        .split(' ')
        .map(|it| json!({"type": "string", "format": it, "maxLength": 64}));
    let patterns = [
        r"^\d{3}-[A-Z]{2}$",
        "^#[0-9a-f]{6}$",
        r"^(\w+\.)*\w+$",
        "cat|dog",
        r"^\p{Lu}+$",
    ];
    let patterns =
        patterns.map(|it| json!({"type": "string", "pattern": it, "minLength": 6, "maxLength": 9}));
    for schema in formats.chain(patterns) {
        assert_eq!(form(&schema).samples(0).take(20).count(), 20, "{schema}");
    }
}

#[test]
fn samples_end_when_there_are_none_to_be_had() {
    let endless = object(json!({"next": {"$ref": "#"}}));
    for schema in [
        json!(false),
        endless,
        json!({"type": "array", "minItems": 1u64 << 60}),
    ] {
        assert_eq!(form(&schema).samples(0).next(), None);
    }
}

#[test]
fn the_patterns_that_formats_publish_suit_every_consumer() {
    for pattern in gpt_form::format::Format::all().filter_map(|it| it.published_pattern()) {
        let schema = object(json!({"text": {"type": "string", "pattern": pattern}}));
        gpt_review::assert_suits(
            &schema.to_string(),
            gpt_review::Consumer::ALL.iter().copied(),
        );
    }
}

#[test]
fn a_reference_may_name_an_anchor_or_an_inner_id() {
    let form: gpt_review::PublishedForm = r##"{
        "type": "array", "maxItems": 2, "prefixItems": [{"$ref": "#short"}], "items": {"$ref": "inner.json"},
        "$defs": {
            "a b": {"$anchor": "short", "type": "string", "maxLength": 2},
            "inner": {"$id": "inner.json", "$ref": "#short", "$defs": {"n": {"$anchor": "short", "type": "null"}}}
        }
    }"##.parse().unwrap();
    for (body, is_valid) in [
        (r#"["ab",null]"#, true),
        (r#"["abc"]"#, false),
        (r#"["a","b"]"#, false),
        ("[null]", false),
    ] {
        assert_eq!(form.check_text(body).is_ok(), is_valid, "{body}");
    }
    assert!(form.review().exposures.is_empty());
}
