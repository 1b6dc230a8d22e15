//! The generated forms.

use generated::{ListPrices, Order, Payment, Poll, Reading, SetPrice};
use gpt_runtime::{DecodeOwned, Root};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

#[allow(dead_code)]
mod derived {
    include!("../../forms/poll.rs");
}

fn order() -> Value {
    json!({
        "orderId": "67e55044-10b1-426f-9247-bb680e5fe0c8",
        "contact": "ada@example.com",
        "lines": [{"quantity": 100, "sku": "A", "substitute": {"quantity": 1, "sku": "B"}}],
        "payment": {"method": "invoice", "days": 30},
    })
}

#[test]
fn types() {
    // The impls, which follow the types, are the derive's and have their snapshots with it.
    let code = include_str!(concat!(env!("OUT_DIR"), "/forms.rs"));
    let first_impl = code.find("\nconst _").unwrap();
    insta::assert_snapshot!("types", code[..first_impl].rsplit_once("\n\n").unwrap().0);
}

#[test]
fn rust_source_gives_the_derives_form() {
    assert_eq!(Poll::SCHEMA, derived::Poll::SCHEMA);
}

#[test]
fn the_code_agrees_with_its_form_and_stays_within_the_schema() {
    let oracle = |schema| {
        let schema: Value = serde_json::from_str(schema).unwrap();
        jsonschema::options()
            .should_validate_formats(true)
            .build(&schema)
            .unwrap()
    };
    let (form, source) = (
        oracle(Order::SCHEMA),
        oracle(include_str!("../../forms/order.json")),
    );
    let decoded = Order::decode(&order().to_string()).unwrap();
    assert!(matches!(decoded.payment, Payment::Invoice { .. }));
    assert!(form.is_valid(&order()) && source.is_valid(&order()));

    for (pointer, wrong) in [
        ("/lines/0/quantity", json!(101)),
        ("/lines/0/substitute", json!(null)),
        ("/orderId", json!("67e5504410b1426f9247bb680e5fe0c8")),
        ("/contact", json!("ada")),
        ("/payment/days", json!(31)),
    ] {
        let mut body = order();
        *body.pointer_mut(pointer).unwrap() = wrong;
        let rejection = Order::check(&body.to_string()).unwrap_err();
        assert!(rejection.pointer().starts_with(pointer), "{rejection}");
        assert!(!form.is_valid(&body), "{pointer}");
    }
}

#[test]
fn each_tool_takes_what_its_form_does() {
    assert_eq!(ListPrices::decode("{}").unwrap(), ListPrices {});
    assert!(ListPrices::SCHEMA.contains(r#""properties":{}"#));

    let form = serde_json::from_str(SetPrice::SCHEMA).unwrap();
    let options = jsonschema::options().should_validate_formats(true);
    let form = options.build(&form).unwrap();
    // Only the format's own pattern refuses this one.
    let long = format!("{}a@shop.example", "aa.".repeat(20));
    for (price, by, is_taken) in [
        ("19.99", "ada@shop.example", true),
        ("19.999", "ada@shop.example", false),
        ("19.99", "ada@example.com", false),
        ("19.99", "a..b@shop.example", false),
        ("19.99", &long, false),
    ] {
        let body = format!(r#"{{"price":{price},"setBy":"{by}","note":null}}"#);
        assert_eq!(SetPrice::decode(&body).is_ok(), is_taken, "{body}");
        assert_eq!(
            form.is_valid(&serde_json::from_str(&body).unwrap()),
            is_taken,
            "{body}"
        );
    }
}

#[test]
fn a_wrong_format_is_explained_by_an_example() {
    let mut body = order();
    body["contact"] = json!("ada");
    let rejection = Order::check(&body.to_string()).unwrap_err();
    assert!(
        rejection
            .to_string()
            .ends_with("expected an email address, such as ada@example.com")
    );
}

#[test]
fn serde_reads_and_writes_the_same_json() {
    fn same<T: Root + DecodeOwned + Serialize + DeserializeOwned>(body: Value) {
        let decoded = T::decode(&body.to_string()).unwrap();
        assert_eq!(serde_json::to_value(decoded).unwrap(), body);
        let deserialized: T = serde_json::from_value(body.clone()).unwrap();
        assert_eq!(serde_json::to_value(deserialized).unwrap(), body);
    }
    let mut order = order();
    order["giftNote"] = Value::Null;
    same::<Order>(order);
    same::<Poll>(json!({"question": "Tea?", "answerWith": {"kind": "yes_no"}}));
    same::<Reading>(json!({
        "sensor": "roof", "from": "::1", "sequence": 4_294_967_295_u32, "labels": ["a"],
        "measure": {"wind": {"knots": 9, "degrees": 270}},
    }));
}
