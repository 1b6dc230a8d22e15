use gpt_review::{
    Consumer::{self, *},
    Evidence, Relation, Verdict, assert_suits,
};
use serde_json::{Value, json};

use crate::{form, message, object, string, tag};

fn failing(schema: &Value) -> Vec<Consumer> {
    let review = form(schema).review();
    Consumer::ALL
        .iter()
        .copied()
        .filter(|&it| !review.suits(it))
        .collect()
}

#[test]
fn llama_cpp_drops_the_grammar_at_a_length_of_2000() {
    let review = |max| form(&object(json!({"text": string(max)}))).review();
    assert!(review(1999).suits(LlamaCpp));
    let review = review(2000);
    let finding = review.findings_for(LlamaCpp).next().unwrap();
    assert_eq!(
        (finding.verdict, finding.evidence),
        (Verdict::Fails, Evidence::Run)
    );
    assert_eq!(finding.path.to_string(), "/text");
    assert!(finding.effect.contains("drops the whole grammar"));
}

#[test]
fn a_length_beside_a_pattern_belongs_in_the_pattern() {
    let review =
        |pattern| form(&json!({"type": "string", "pattern": pattern, "maxLength": 3})).review();
    for consumer in [LlamaCpp, Ollama, Xgrammar] {
        let loose = review("^[a-z]+$");
        assert_eq!(loose.verdict(consumer), Verdict::Warns);
        assert!(
            loose
                .findings_for(consumer)
                .any(|it| it.fix.contains("put the length in the pattern"))
        );
        assert_eq!(review("^[a-z]{1,3}$").verdict(consumer), Verdict::Ok);
    }
}

#[test]
fn an_enum_at_the_root_needs_wrapping() {
    let schema =
        json!({"anyOf": [object(json!({"op": tag("a")})), object(json!({"op": tag("b")}))]});
    assert_eq!(failing(&schema), [OpenAi, Anthropic, Claude, Mcp]);
    for finding in form(&schema).review().findings {
        assert_eq!(finding.path.to_string(), "root");
        assert!(finding.fix.starts_with("wrap it in a struct"));
    }
    assert_eq!(failing(&object(json!({"value": schema}))), []);
}

#[test]
fn each_construct_fails_just_those_that_refuse_it() {
    let none = json!({"type": "null"});
    let list = |max| json!({"type": "array", "items": none, "maxItems": max});
    let many = |count, each: &Value| {
        object(
            (0..count)
                .map(|n| (format!("m{n}"), each.clone()))
                .collect(),
        )
    };
    let optional = |count| {
        let mut schema = many(count, &none);
        schema["required"] = json!([]);
        schema
    };
    let nested = |levels| (0..levels).fold(none.clone(), |inner, _| object(json!({"a": inner})));
    let nullable = json!({"anyOf": [{"type": "boolean"}, none]});
    let cases: [(Value, &[Consumer]); 21] = [
        (optional(24), &[OpenAi]),
        (optional(25), &[OpenAi, Anthropic]),
        (many(16, &nullable), &[]),
        (many(17, &nullable), &[Anthropic]),
        (nested(9), &[]),
        (nested(10), &[OpenAi]),
        (object(json!({})), &[OpenAi]),
        (json!({"type": "object"}), &[OpenAi, Anthropic]),
        (
            json!({"oneOf": [none, {"type": "boolean"}]}),
            &[OpenAi, Anthropic],
        ),
        (json!({"anyOf": [none, {"$ref": "#"}]}), &[Anthropic]),
        (
            json!({"anyOf": [none, {"$ref": "#", "description": "x"}]}),
            &[OpenAi, Anthropic, Gemini],
        ),
        (list(960), &[Anthropic]),
        (list(1997), &[Anthropic, Gemini]),
        (list(1998), &[Anthropic, Gemini, LlamaCpp]),
        (
            json!({"type": "array", "prefixItems": [none]}),
            &[OpenAi, Claude],
        ),
        (
            json!({"type": "string", "pattern": r"^\d$"}),
            &[LlamaCpp, Ollama],
        ),
        (json!({"type": "string", "pattern": r"^\\d\.$"}), &[]),
        (json!({"type": "string", "format": "uri"}), &[OpenAi]),
        (
            json!({"type": "integer", "minimum": 0, "maximum": u64::MAX}),
            &[Anthropic, Xgrammar],
        ),
        (json!({"enum": (0..1001).collect::<Vec<_>>()}), &[OpenAi]),
        (json!({"type": "null", "x-note": 1}), &[Claude]),
    ];
    for (member, expected) in cases {
        assert_eq!(failing(&object(json!({"a": member}))), expected, "{member}");
    }
}

#[test]
fn a_view_suits_its_consumer_and_only_widens() {
    let mut schema = message(3, 5000);
    schema["properties"]["n"] =
        json!({"type": "integer", "minimum": 1, "maximum": 9, "description": "How many."});
    schema["properties"]["m"] = json!({"$ref": "#/properties/n", "description": "Again."});
    schema["required"] = json!(["content", "n", "m"]);
    let original = form(&schema);
    for &consumer in Consumer::ALL {
        let view = form(&original.view(consumer));
        assert!(view.review().suits(consumer), "{}", view.review());
        let relation = original.diff(&view).relation();
        assert!(
            matches!(relation, Relation::Same | Relation::Wider),
            "{consumer}"
        );
    }
    assert_eq!(original.view(Mcp), schema);
    let described = "How many.\n\nMust have a value of at least 1, a value of at most 9.";
    assert_eq!(
        original.view(Anthropic)["properties"]["n"],
        json!({"type": "integer", "description": described})
    );
}

#[test]
#[should_panic = "llama.cpp: fails\n  fails: drops the whole grammar"]
fn the_assertion_shows_what_failed() {
    assert_suits(&string(2000).to_string(), [Llguidance, LlamaCpp]);
}
