//! The review's verdicts, against the real llguidance and the real Ollama.

use gpt_review::{Consumer, PublishedForm, Verdict};
use llguidance::{Matcher, ParserFactory, api::TopLevelGrammar, toktrie::ApproximateTokEnv};
use serde_json::{Value, json};

fn integers(min: impl Into<Value>, max: impl Into<Value>) -> Value {
    json!({"type": "integer", "minimum": min.into(), "maximum": max.into()})
}

fn pattern(pattern: &str) -> Value {
    json!({"type": "string", "pattern": pattern})
}

/// Forms on both sides of each limit that either has.
fn edges() -> Vec<Value> {
    let flag = json!({"type": "boolean"});
    let safe = (1i64 << 53) - 1;
    let mut forms = vec![
        integers(-safe, safe),
        integers(i64::MIN, i64::MAX),
        integers(-(1i64 << 62), i64::MAX),
        integers(0, u64::MAX),
        json!({"type": "number", "minimum": -1e18, "maximum": 1e18}),
        json!({"type": "number", "minimum": f32::MIN, "maximum": f32::MAX}),
        json!({"type": "string", "pattern": "^a+$", "maxLength": 5000}),
        json!({"type": "string", "format": "uuid", "maxLength": 5000}),
        json!({"type": "string", "format": "uri"}),
        json!({"type": "string", "format": "json-pointer"}),
        json!({"type": "string", "minLength": 2001}),
        json!({"type": "string", "not": {"const": "a"}}),
        json!({"type": "array", "prefixItems": [flag], "minItems": 1, "maxItems": 1}),
        json!({"type": "array", "prefixItems": [flag], "items": false}),
        json!({"type": "array", "items": flag, "maxItems": 2, "uniqueItems": true}),
        json!({"type": "array", "items": flag, "contains": flag}),
        json!({"type": "object", "additionalProperties": flag, "maxProperties": 2}),
        json!({"type": "object", "additionalProperties": flag, "propertyNames": {"maxLength": 2}}),
        json!({"anyOf": [flag, {"type": "null"}]}),
    ];
    forms.extend([1999, 2000, 2001].map(|max| json!({"type": "string", "maxLength": max})));
    forms.extend(
        [1997, 2001, 2002].map(|max| json!({"type": "array", "items": flag, "maxItems": max})),
    );
    forms.extend(["^[0-9]$", r"^\d$", r"^a\.b$", r"^[a\-b]$", "[0-9]"].map(pattern));
    forms.extend(["^a{1,2000}$", "^a{1,2002}$", "^(a|b)$"].map(pattern));
    forms
}

fn published(schema: &Value) -> PublishedForm {
    schema.clone().try_into().unwrap()
}

fn verdict(schema: &Value, consumer: Consumer) -> Verdict {
    published(schema).review().verdict(consumer)
}

/// Asserts that the review fails just the forms that `takes` does not, and that it takes every view.
fn assert_agreement(consumer: Consumer, forms: &[Value], takes: impl Fn(&Value) -> bool) {
    let mut wrong = Vec::new();
    for schema in forms {
        let suits = verdict(schema, consumer) != Verdict::Fails;
        if !suits && !takes(&published(schema).view(consumer)) {
            wrong.push(format!("the view is not taken: {schema}"));
        }
        if suits != takes(schema) {
            wrong.push(format!("said to suit: {suits}: {schema}"));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn llguidance(schema: &Value) -> Matcher {
    let mut factory = ParserFactory::new_simple(&ApproximateTokEnv::single_byte_env()).unwrap();
    Matcher::new(
        factory
            .quiet()
            .create_parser(TopLevelGrammar::from_json_schema(schema.clone())),
    )
}

#[test]
fn llguidance_compiles_just_what_the_review_says() {
    let mut forms = edges();
    forms.push(pattern("^(?=a)a$"));
    assert_agreement(Consumer::Llguidance, &forms, |it| {
        !llguidance(it).is_error()
    });
}

#[test]
fn llguidance_writes_the_largest_integer_unless_the_review_warns() {
    for max in [
        (1 << 53) - 1,
        i64::MAX as u64,
        i64::MAX as u64 + 1,
        u64::MAX,
    ] {
        let schema = integers(0, max);
        let mut matcher = llguidance(&schema);
        let tokens: Vec<_> = max.to_string().bytes().map(u32::from).collect();
        let can_write = matcher.consume_tokens(&tokens).is_ok() && matcher.is_accepting().unwrap();
        assert_eq!(
            can_write,
            verdict(&schema, Consumer::Llguidance) == Verdict::Ok,
            "{max}"
        );
    }
}

/// What Ollama writes under `schema`, or `None` if it refuses or crashes.
fn ollama(schema: &Value, tokens: u32) -> Option<String> {
    let url = std::env::var("OLLAMA_URL").expect("OLLAMA_URL") + "/api/chat";
    let request = json!({
        "model": "smol", "stream": false, "format": schema, "options": {"num_predict": tokens},
        "messages": [{"role": "user", "content": "Write 987654."}],
    });
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .unwrap();
    runtime.block_on(async {
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        let reply = client
            .post(url)
            .body(request.to_string())
            .send()
            .await
            .ok()?;
        let reply: Value = serde_json::from_slice(&reply.bytes().await.ok()?).ok()?;
        reply["message"]["content"].as_str().map(str::to_owned)
    })
}

#[test]
#[ignore = "needs Ollama, and stops it: dev/scripts/live/gptform.sh"]
fn ollama_does_what_the_review_says() {
    // A bound that is ignored shows where no value that the grammar allows can satisfy it.
    for (schema, expected) in [
        (
            json!({"type": "string", "pattern": "^a{5}$", "maxLength": 5}),
            Verdict::Ok,
        ),
        (
            json!({"type": "string", "pattern": "^a{5}$", "maxLength": 4}),
            Verdict::Warns,
        ),
        (integers(123_456, 123_457), Verdict::Ok),
        (
            json!({"type": "number", "minimum": 123_456, "maximum": 123_457}),
            Verdict::Warns,
        ),
        (integers(10i64.pow(18), i64::MAX - 1), Verdict::Ok),
    ] {
        assert_eq!(verdict(&schema, Consumer::Ollama), expected, "{schema}");
        let body = ollama(&schema, 24).unwrap();
        let is_valid = body
            .parse()
            .is_ok_and(|it| published(&schema).check(&it).is_ok());
        assert_eq!(is_valid, expected == Verdict::Ok, "{schema} gave {body}");
    }

    let unsigned = integers(0, u64::MAX);
    assert_eq!(verdict(&unsigned, Consumer::Ollama), Verdict::Warns);
    assert!((0..5).all(|_| ollama(&unsigned, 8).unwrap().trim().len() == 1));

    let mut forms = edges();
    forms.extend([10i64.pow(15) - 1, 2 * 10i64.pow(15)].map(|min| integers(min, i64::MAX)));
    // Last, since it takes the server down.
    forms.push(pattern("^(?:a|b)$"));
    assert_agreement(Consumer::Ollama, &forms, |it| ollama(it, 2).is_some());
}
