use gpt_extract::Extractor;
use gpt_runtime::{Form, Root};

use crate::types::*;

#[test]
fn the_schema_and_every_verdict_are_narrowed_at_once() {
    let orders = Extractor::<Order>::new()
        .choices("/items/*/product", ["pen", "ink"])
        .unwrap();
    let orders = orders
        .choices("/items/*/count", [2, 4])
        .unwrap()
        .choices("/note", ["asap"])
        .unwrap();
    let expected = Order::SCHEMA
        .replace(r#""minLength":1,"maxLength":10"#, r#""enum":["pen","ink"]"#)
        .replace(r#""minimum":1,"maximum":99"#, r#""enum":[2,4]"#)
        .replace(r#""maxLength":20"#, r#""enum":["asap"]"#);
    assert_eq!(orders.schema(), expected);

    assert_eq!(
        orders.decode(&ORDER.replace('2', "2.0")).unwrap(),
        Order::decode(ORDER).unwrap()
    );
    let wrong = ORDER.replace("pen", "pin").replace('2', "3");
    assert_eq!(
        brief(&orders.faults(&wrong)),
        [
            "/items/0/product unknown_value",
            "/items/0/count unknown_value"
        ]
    );
    assert_eq!(
        orders.repair(&ORDER.replace("pen", "PEN")).unwrap().json,
        ORDER
    );
    let mut stream = orders.stream();
    stream.push(r#"{"items":[{"product":"p"#).unwrap();
    assert!(stream.push("i").is_err());
}

#[test]
fn a_mistake_is_an_error_at_once() {
    let error = |path: &str, values: &[&str]| {
        Extractor::<Order>::new()
            .choices(path, values)
            .unwrap_err()
            .to_string()
    };
    for (path, advice) in [
        ("/custmer", r#"did you mean "/customer"?"#),
        ("/item/*/product", r#"did you mean "/items/*/product"?"#),
        ("/items/product", r#"did you mean "/items/*/product"?"#),
        (
            "/items/*/sku",
            r#"the fields of "/items/*" are "product", "count""#,
        ),
        (
            "/customer/name",
            r#""/customer" is a string of 1 to 8 characters"#,
        ),
    ] {
        assert_eq!(
            error(path, &["a"]),
            format!("at {path}: the form has no such place; {advice}")
        );
    }
    assert!(error("customer", &["a"]).contains("begins with `/`"));
    assert!(error("/customer", &[]).contains("at least one"));
    assert!(error("/items/0/product", &["a"]).contains("write `*`"));
    assert!(error("/items", &["a"]).contains("but only an array"));
    assert!(error("/speed", &["fast"]).contains(r#"does not admit "fast""#));
    assert!(error("/items/*/count", &["2"]).contains("an integer from 1 to 99"));
    assert!(error("/customer", &["Ada", "Ada Lovelace"]).contains("1 to 8 characters"));
    assert!(Extractor::<Sheet>::new().choices("/tags/*", ["A"]).is_err());
    assert!(Extractor::<Sheet>::new().choices("/scores/a", [1]).is_err());
}

#[test]
fn a_shared_type_is_narrowed_only_where_asked() {
    #[derive(Form)]
    #[form(root)]
    struct Swap(Item, Item);

    let swaps = Extractor::<Swap>::new()
        .choices("/0/product", ["pen"])
        .unwrap();
    let body = |a, b| format!(r#"[{{"product":"{a}","count":1}},{{"product":"{b}","count":1}}]"#);
    let published = form(swaps.schema());
    assert!(!published.faults(&body("ink", "pen")).is_empty());
    assert!(published.faults(&body("pen", "ink")).is_empty());
    let Swap(first, second) = swaps.decode(&body("pen", "ink")).unwrap();
    assert_eq!([first.product, second.product], ["pen", "ink"]);
}

#[test]
fn no_branch_of_an_untagged_enum_lets_another_value_through() {
    #[derive(Form, Debug, PartialEq)]
    #[form(root, untagged)]
    enum Who {
        Short {
            #[form(len = ..=2)]
            id: String,
        },
        Long {
            #[form(len = ..=9)]
            id: String,
        },
    }

    let people = Extractor::<Who>::new().choices("/id", ["alice"]).unwrap();
    assert_eq!(
        people.decode(r#"{"id":"alice"}"#).unwrap(),
        Who::Long { id: "alice".into() }
    );
    assert!(people.decode(r#"{"id":"al"}"#).is_err());
}

#[test]
fn ten_thousand_choices_are_searched_and_few_are_told() {
    let names = Vec::from_iter((0..10_000).map(|n| format!("n{n}")));
    let all = form(r#"{"type":"array","items":{"type":"string"}}"#)
        .choices("/*", &names)
        .unwrap();
    assert!(all.faults(&format!("{names:?}")).is_empty());
    assert_eq!(
        all.repair(&format!("{names:?}").to_uppercase())
            .unwrap()
            .changes
            .len(),
        10_000
    );
    assert!(
        all.faults(r#"["something else"]"#)[0]
            .reason()
            .ends_with("and 9970 more")
    );
    for (slip, meant) in [
        ("N-4321", "n4321"),
        ("n4321x", "n4321"),
        ("xn4321", "n4321"),
    ] {
        let reason = all.faults(&format!("[{slip:?}]"))[0].reason().to_owned();
        assert!(
            reason.ends_with(&format!("did you mean {meant:?}?")),
            "{reason}"
        );
    }
}
