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
        (object(json!({})), &[]),
        (json!({"type": "object"}), &[OpenAi, Anthropic]),
        (
            json!({"oneOf": [none, {"type": "boolean"}]}),
            &[OpenAi, Anthropic],
        ),
        (
            json!({"anyOf": [none, {"$ref": "#"}]}),
            &[Anthropic, Gemini, LlamaCpp, Ollama],
        ),
        (
            json!({"anyOf": [none, {"$ref": "#", "description": "x"}]}),
            &[OpenAi, Anthropic, Gemini, LlamaCpp, Ollama],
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
    let described = "How many.\n\nMust have a value from 1 to 9.";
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

/// Each of these once reviewed as "ok" for these consumers.
#[test]
fn what_is_not_known_to_work_is_never_ok() {
    use Verdict::{Fails, Warns};
    let member = |schema| object(json!({"a": schema}));
    let pattern = |pattern| member(json!({"type": "string", "pattern": pattern}));
    let flag = object(json!({"on": {"type": "boolean"}}));
    let cases: [(Value, &[(Consumer, Verdict)]); 11] = [
        (
            member(json!({"type": "array", "items": {"type": "integer"}, "uniqueItems": true})),
            &[(OpenAi, Fails), (Anthropic, Fails)],
        ),
        (
            member(json!({"allOf": [flag, flag]})),
            &[(OpenAi, Fails), (LlamaCpp, Warns), (Ollama, Warns)],
        ),
        (
            pattern("^(?!_)[a-z_]+$"),
            &[(OpenAi, Fails), (LlamaCpp, Warns)],
        ),
        (member(json!(true)), &[(LlamaCpp, Fails), (Ollama, Fails)]),
        (
            member(json!({"type": "integer", "multipleOf": 5})),
            &[(LlamaCpp, Warns), (Ollama, Warns), (Gemini, Warns)],
        ),
        (pattern("^[0-9]{1,2000}$"), &[(LlamaCpp, Fails)]),
        (pattern("^yes$|^no$"), &[(LlamaCpp, Warns), (Ollama, Warns)]),
        (pattern("^.{2,9}$"), &[(LlamaCpp, Warns), (Ollama, Warns)]),
        (
            member(json!({"anyOf": [{"type": "null"}, {"$ref": "#"}]})),
            &[(Gemini, Fails)],
        ),
        (
            json!({"type": "object", "anyOf": [flag, member(json!({"type": "null"}))]}),
            &[(Mcp, Fails), (Claude, Fails), (Anthropic, Fails)],
        ),
        (
            object(json!({"page size": {"type": "integer"}})),
            &[(Anthropic, Fails), (Claude, Fails), (Mcp, Fails)],
        ),
    ];
    for (schema, expected) in cases {
        let review = form(&schema).review();
        for &(consumer, verdict) in expected {
            assert_eq!(review.verdict(consumer), verdict, "{consumer}: {schema}");
        }
    }
}

#[test]
fn what_nothing_is_known_of_is_a_warning_that_names_it() {
    let review = form(&json!({"type": "integer", "multipleOf": 5})).review();
    let finding = review.findings_for(Xgrammar).next().unwrap();
    assert_eq!(
        (finding.verdict, finding.evidence, finding.effect),
        (
            Verdict::Warns,
            Evidence::Unknown,
            "is not known to take `multipleOf`"
        )
    );
}

#[test]
fn a_view_respells_a_pattern_where_it_can() {
    let view = |pattern| form(&json!({"type": "string", "pattern": pattern})).view(Ollama);
    for (pattern, plain) in [
        (r"^\d{3}\-\w+?$", "^[0-9]{3}-[A-Za-z0-9_]+$"),
        (r"^(?:ab|c)\/[\-\.\d]$", "^(ab|c)/[0-9.-]$"),
        (r"^v1\.?é+$", r"^v1(\.)?(é)+$"),
        ("^yes$|^no$", "^(yes|no)$"),
    ] {
        assert_eq!(view(pattern), json!({"type": "string", "pattern": plain}));
    }
    assert_eq!(
        view("^(?!_).+$"),
        json!({"type": "string", "description": "Must have a match of ^(?!_).+$."})
    );
}

#[test]
fn a_view_mends_what_its_own_edits_bring_out() {
    // The length is read, and is too great, only once the pattern is gone.
    let schema = json!({"type": "string", "minLength": 2, "maxLength": 5000, "pattern": "a"});
    let told = "Must have a match of a, at most 5000 characters.";
    assert_eq!(
        form(&schema).view(LlamaCpp),
        json!({"type": "string", "minLength": 2, "description": told})
    );
}

#[test]
fn a_view_does_not_tell_of_bounds_that_no_reply_reaches() {
    let numbers = json!({"type": "number", "minimum": f64::MIN, "maximum": f64::MAX});
    let list = json!({"type": "array", "items": string(1 << 24), "maxItems": 1_000_000});
    let form = form(&object(json!({"n": numbers, "list": list})));
    let bare =
        json!({"n": {"type": "number"}, "list": {"type": "array", "items": {"type": "string"}}});
    for consumer in [OpenAi, Anthropic, Gemini, Xgrammar] {
        assert_eq!(form.view(consumer), object(bare.clone()), "{consumer}");
    }
}

#[test]
fn a_view_tells_the_bounds_of_one_measure_in_one_phrase() {
    for (schema, words) in [
        (
            json!({"type": "integer", "multipleOf": 5, "minimum": 1, "maximum": 90}),
            "a value from 1 to 90 that is a multiple of 5",
        ),
        (
            json!({"type": "integer", "multipleOf": 5}),
            "a value that is a multiple of 5",
        ),
        (
            json!({"type": "number", "exclusiveMinimum": 0, "maximum": 1}),
            "a value above 0 and at most 1",
        ),
        (
            json!({"type": "number", "minimum": 0, "maximum": 1e300}),
            "a value of at least 0",
        ),
        (
            json!({"type": "string", "minLength": 1, "maxLength": 9}),
            "1 to 9 characters",
        ),
        (
            json!({"type": "string", "minLength": 0, "maxLength": 1}),
            "at most 1 character",
        ),
        (
            json!({"type": "array", "items": tag("a"), "minItems": 3, "maxItems": 3}),
            "exactly 3 items",
        ),
        (
            json!({"type": "object", "propertyNames": {"minLength": 1, "maxLength": 9}}),
            "keys with 1 to 9 characters",
        ),
    ] {
        let view = form(&schema).view(Anthropic);
        assert_eq!(view["description"], format!("Must have {words}."));
    }
}
