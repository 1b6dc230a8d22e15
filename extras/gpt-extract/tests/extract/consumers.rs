//! Forms as each consumer takes them. dev/conformance has the property test.

use std::collections::BTreeMap;
use std::future::ready;

use futures_executor::block_on;
use gpt_extract::ask::{Cause, ClientError, Request};
use gpt_extract::{Body, Consumer, Extractor};
use gpt_runtime::Form;
use serde_json::{Value, json};

#[derive(Form, Debug, PartialEq)]
#[form(root)]
struct Order {
    /// Who to ask.
    #[form(optional, len = 1..=20)]
    contact: Option<String>,
    #[serde(default)]
    discount: Option<u8>,
    #[form(items = ..=3, keys(len = 1..=8), range = 1..=9)]
    counts: BTreeMap<String, u8>,
    spot: (u8, bool),
}

fn schema<T>(extractor: &Extractor<T>) -> Value {
    extractor.schema().parse().unwrap()
}

fn form(schema: Value, consumer: Consumer) -> Extractor<Body> {
    Extractor::from_form(&schema.to_string())
        .unwrap()
        .consumer(consumer)
}

fn object(members: Value, is_required: bool) -> Value {
    let names = members.as_object().unwrap().keys().filter(|_| is_required);
    let names: Vec<_> = names.collect();
    json!({"type": "object", "properties": members, "required": names, "additionalProperties": false})
}

fn many(count: usize, each: &Value, is_required: bool) -> Value {
    object(
        (0..count)
            .map(|n| (format!("m{n}"), each.clone()))
            .collect(),
        is_required,
    )
}

#[test]
fn openai_gets_nulls_pairs_and_objects_and_the_type_gets_its_value() {
    let orders = Extractor::<Order>::new().consumer(Consumer::OpenAi);
    let contact =
        json!({"type": "string", "description": "Must have 1 to 20 characters.", "maxLength": 36});
    assert_eq!(
        schema(&orders)["properties"]["contact"],
        json!({"description": "Who to ask.", "anyOf": [contact, {"type": "null"}]})
    );
    let reply = r#"{"contact":null,"discount":null,"counts":[{"key":"pear","value":2}],"spot":{"0":7,"1":true}}"#;
    let repaired = orders.repair(reply).unwrap();
    let counts = [("pear".to_owned(), 2)].into();
    assert_eq!(
        repaired.value,
        Order {
            contact: None,
            discount: None,
            counts,
            spot: (7, true)
        }
    );
    assert_eq!(repaired.changes, []);
    assert_eq!(
        repaired.json,
        r#"{"discount":null,"counts":{"pear":2},"spot":[7,true]}"#
    );
    assert_eq!(orders.example(&repaired.json).unwrap(), reply);
}

#[test]
fn a_form_that_suits_is_sent_as_it_is_if_values_may_be_cut() {
    let plain = Extractor::<Order>::new().cut_to_fit();
    assert_eq!(
        plain.clone().consumer(Consumer::Mcp).schema(),
        plain.schema()
    );
}

#[test]
fn a_bound_in_a_description_is_enforced_where_the_model_wrote_the_value() {
    let orders = Extractor::<Order>::new().consumer(Consumer::Anthropic);
    assert_eq!(
        schema(&orders)["properties"]["counts"]["description"],
        "Must have no repeated key, at most 3 items."
    );
    let reply = r#"{"counts": [{"key": "a", "value": 10}, {"key": "a", "value": 1}], "spot": {"0": 256, "1": true}}"#;
    let faults = orders.faults(reply);
    let places: Vec<_> = faults
        .iter()
        .map(|it| (it.pointer(), it.offset()))
        .collect();
    let at = |text| reply.rfind(text).unwrap();
    assert_eq!(
        places,
        [
            ("/counts/0/value", at("10")),
            ("/counts/1/key", at(r#""a""#)),
            ("/spot/0", at("256"))
        ]
    );
}

#[test]
fn a_root_that_will_not_do_is_wrapped() {
    let odd_name = object(json!({"due date": {"type": "boolean"}}), true);
    for (schema, body) in [
        (json!({"type": "integer"}), "7"),
        (odd_name, r#"{"due date":true}"#),
    ] {
        for consumer in [Consumer::Anthropic, Consumer::Claude, Consumer::Mcp] {
            let reply = format!(r#"{{"value": {body}}}"#);
            assert_eq!(
                form(schema.clone(), consumer)
                    .decode(&reply)
                    .unwrap()
                    .as_str(),
                body
            );
        }
    }
}

#[test]
fn free_form_json_keeps_its_empty_maps_apart_from_its_empty_lists() {
    #[derive(Form)]
    #[form(root)]
    struct Free(#[form(len = ..=9, items = ..=3, depth = 3)] Value);

    let free = Extractor::<Free>::new().consumer(Consumer::OpenAi);
    let reply = r#"{"value": [[], {"map": []}, {"map": [{"key": "a", "value": null}]}]}"#;
    assert_eq!(free.decode(reply).unwrap().0, json!([[], {}, {"a": null}]));
}

#[test]
fn any_number_of_options_fit_anthropic() {
    let option = json!({"anyOf": [{"type": "boolean"}, {"type": "null"}]});
    let options = form(many(50, &option, true), Consumer::Anthropic);
    assert_eq!(options.fits(), Ok(()));
    for value in [json!(null), json!(true)] {
        let body: Value = (0..50).map(|n| (format!("m{n}"), value.clone())).collect();
        let reply = options.example(&body.to_string()).unwrap();
        assert_eq!(
            options
                .decode(&reply)
                .unwrap()
                .as_str()
                .parse::<Value>()
                .unwrap(),
            body
        );
    }
    let members = &schema(&options)["properties"];
    assert_eq!(
        [&members["m15"], &members["m16"]],
        [&option, &option["anyOf"][0]]
    );
    assert_eq!(members["m40"]["type"], "array");
}

#[test]
fn a_size_limit_is_an_error_before_any_request() {
    let union = json!({"anyOf": [{"type": "boolean"}, {"type": "string"}]});
    let error = form(many(17, &union, true), Consumer::Anthropic)
        .fits()
        .unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("anthropic refuses more than 16"),
        "{error}"
    );

    let names = || (0..1001).map(|n| format!("n{n}"));
    let orders = Extractor::<Order>::new();
    let first = orders
        .clone()
        .choices("/contact", names())
        .unwrap()
        .consumer(Consumer::OpenAi)
        .fits();
    let last = orders
        .consumer(Consumer::OpenAi)
        .choices("/contact", names());
    assert!(
        first
            .clone()
            .unwrap_err()
            .to_string()
            .contains("1,000 enum values")
    );
    assert_eq!(last.map(drop), first);
}

#[test]
fn choices_are_in_the_type_s_terms_before_or_after_the_consumer() {
    let orders = Extractor::<Order>::new();
    let before = orders
        .clone()
        .choices("/counts/*", [2, 4])
        .unwrap()
        .consumer(Consumer::OpenAi);
    let after = orders
        .consumer(Consumer::OpenAi)
        .choices("/counts/*", [2, 4])
        .unwrap();
    assert_eq!(before.schema(), after.schema());
    assert_eq!(
        schema(&after)["properties"]["counts"]["items"]["properties"]["value"]["enum"],
        json!([2, 4])
    );
}

#[test]
fn a_stream_speaks_in_the_type_s_shape() {
    #[derive(Form)]
    #[form(root)]
    struct Spots(#[form(items = ..=3)] Vec<(u8, bool)>);

    let spots = Extractor::<Spots>::new().consumer(Consumer::OpenAi);
    assert_eq!(spots.decode(r#"{"value": []}"#).unwrap().0, []);
    let mut stream = spots.stream();
    stream.push(r#"{"val"#).unwrap();
    assert!(stream.partial().is_empty());
    stream
        .push(r#"ue": [{"0": 1, "1": true}, {"0": 2,"#)
        .unwrap();
    assert_eq!(stream.partial().to_string(), "[[1,true],[2]]");
    let done: Vec<(u8, bool)> = stream.elements("").map(Result::unwrap).collect();
    assert_eq!(done, [(1, true)]);
    assert_eq!(
        stream.push(r#""1": 7"#).unwrap_err().pointer(),
        "/value/1/1"
    );
}

#[test]
fn the_loop_sends_the_view_and_tells_faults_as_they_were_written() {
    let numbers = json!({"type": "array", "items": {"type": "integer", "maximum": 9}});
    let numbers = form(numbers, Consumer::Anthropic);
    let model = |request: Request| {
        assert_eq!(request.schema, numbers.schema());
        let is_told = request
            .messages
            .last()
            .unwrap()
            .content
            .contains("/value/1");
        let reply = if is_told {
            "{value: [1, 2]}"
        } else {
            "{value: [1, true]}"
        };
        ready(Ok::<_, ClientError>(reply))
    };
    let answer = block_on(numbers.ask(model, "Two numbers")).unwrap();
    assert_eq!((answer.value.as_str(), answer.attempts.len()), ("[1,2]", 2));
}

#[test]
fn the_loop_makes_no_request_for_a_form_that_is_too_large() {
    let values = json!({"type": "integer", "enum": (0..1001).collect::<Vec<_>>()});
    let model = |_: Request| ready(Ok::<_, ClientError>(r#"{"value": 1}"#));
    let error = block_on(form(values, Consumer::OpenAi).ask(model, "One")).unwrap_err();
    assert!(
        matches!(error.cause, Cause::Unfit(_)) && error.attempts.is_empty(),
        "{error}"
    );
}

#[test]
fn elements_are_found_however_the_way_to_them_is_written() {
    let bytes = json!({"type": "array", "items": {"type": "integer"}, "description": "Bytes."});
    let pair = json!({"type": "array", "prefixItems": [{"type": "null"}, bytes], "minItems": 2, "maxItems": 2});
    let map = json!({"type": "object", "propertyNames": {"type": "string"}, "additionalProperties": bytes});
    let maybe = json!({"anyOf": [bytes, {"type": "null"}]});
    let members = json!({"a \"b\"": bytes, "pair": pair, "map": map, "maybe": maybe});
    let schema = json!({"type": "object", "properties": members, "additionalProperties": false});
    let body = json!({"a \"b\"": [1], "pair": [null, [2]], "map": {"k": [3]}, "maybe": [4]});
    for &consumer in Consumer::ALL {
        let extractor = form(schema.clone(), consumer);
        let mut stream = extractor.stream();
        stream
            .push(extractor.example(&body.to_string()).unwrap())
            .unwrap();
        let mut taken = |path| Result::<Vec<u8>, _>::from_iter(stream.elements(path));
        for (path, item) in [
            ("/a \"b\"", 1),
            ("/pair/1", 2),
            ("/map/*", 3),
            ("/maybe", 4),
        ] {
            assert_eq!(taken(path), Ok(vec![item]), "{consumer} {path}");
        }
        assert!(taken("/pair/0").is_err());
        let has_pairs = matches!(consumer, Consumer::OpenAi | Consumer::Anthropic);
        assert_eq!(taken("/map/k").is_err(), has_pairs, "{consumer}");
    }
}

#[test]
fn absent_null_and_a_default_stay_apart_for_every_consumer() {
    #[derive(Form, Debug, PartialEq)]
    #[form(root)]
    struct Patch {
        #[form(optional, len = ..=9)]
        name: Option<Option<String>>,
        #[serde(default = "ten")]
        limit: Option<u8>,
        #[form(optional)]
        left_out: Option<Option<Inner>>,
    }

    #[derive(Form, Debug, PartialEq)]
    struct Inner {
        #[serde(default)]
        plain: Option<bool>,
    }

    fn ten() -> Option<u8> {
        Some(10)
    }

    use gpt_runtime::Root;
    for &consumer in Consumer::ALL {
        let patches = Extractor::<Patch>::new().consumer(consumer);
        for body in [
            "{}",
            r#"{"name":null,"limit":null,"left_out":null}"#,
            r#"{"name":"Bo","limit":3,"left_out":{"plain":true}}"#,
            r#"{"left_out":{}}"#,
        ] {
            let reply = patches.example(body).unwrap();
            assert_eq!(
                patches.decode(&reply).unwrap(),
                Patch::decode(body).unwrap(),
                "{consumer}: {reply}"
            );
        }
        // A model that is not held to the schema can leave a member out all the same.
        assert_eq!(
            patches.repair("{}").unwrap().value,
            Patch::decode("{}").unwrap()
        );
    }
    let patches = Extractor::<Patch>::new().consumer(Consumer::OpenAi);
    assert_eq!(
        patches.example(r#"{"limit":null,"left_out":{}}"#).unwrap(),
        r#"{"name":{"left_out2":true},"limit":null,"left_out":{"plain":null}}"#
    );
}

#[test]
fn any_number_of_three_way_members_fit_anthropic() {
    let option = json!({"anyOf": [{"type": "boolean"}, {"type": "null"}]});
    let options = form(many(50, &option, false), Consumer::Anthropic);
    assert_eq!(options.fits(), Ok(()));
    for (step, value) in [
        (1, json!(null)),
        (2, json!(null)),
        (3, json!(true)),
        (99, json!(false)),
    ] {
        let body: Value = (0..50)
            .step_by(step)
            .map(|n| (format!("m{n}"), value.clone()))
            .collect();
        let back = options
            .decode(&options.example(&body.to_string()).unwrap())
            .unwrap();
        assert_eq!(back.as_str().parse::<Value>().unwrap(), body);
    }
}

#[test]
fn room_past_a_bound_never_passes_what_the_consumer_takes() {
    let sent = |inner, consumer| {
        schema(&form(object(json!({ "a": inner }), true), consumer))["properties"]["a"].take()
    };
    let text = |most: usize| json!({"type": "string", "maxLength": most});
    assert_eq!(sent(text(1983), Consumer::LlamaCpp)["maxLength"], 1999);
    assert_eq!(
        sent(text(1999), Consumer::LlamaCpp),
        json!({"type": "string", "description": "Must have at most 1999 characters."})
    );
    let set = json!({"type": "array", "items": {"type": "boolean"}, "minItems": 1, "maxItems": 2, "uniqueItems": true});
    assert_eq!(
        sent(set, Consumer::Mcp),
        json!({"type": "array", "items": {"type": "boolean"}, "description": "Must have 1 to 2 items, no repeated item.", "maxItems": 3})
    );
    // With no range, this grammar would end an id after 16 digits.
    let id = json!({"type": "integer", "minimum": 0, "maximum": (1_u64 << 53) - 1});
    assert!(sent(id, Consumer::Ollama)["maximum"].as_u64() > Some(10_u64.pow(18)));
}

#[test]
fn long_integers_share_one_range() {
    let id = json!({"type": "integer", "minimum": 0, "maximum": (1_u64 << 53) - 1});
    let ids = Value::from_iter((0..40).map(|it| (format!("id{it}"), id.clone())));
    let sent = schema(&form(object(ids, true), Consumer::Ollama));
    assert_eq!(sent.to_string().matches("\"maximum\"").count(), 1);
    let target = sent["properties"]["id39"]["$ref"].as_str().unwrap();
    let range = sent.pointer(&target[1..]).unwrap();
    assert!(range["maximum"].as_u64() > Some(10_u64.pow(18)));
}
