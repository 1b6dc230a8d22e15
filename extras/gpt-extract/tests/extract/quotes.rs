//! Strings that must occur in a text.

use gpt_extract::{Body, Consumer, Extractor, FaultKind};

use crate::types::{ORDER, Order, brief, form};

fn string_in(text: &str) -> Extractor<Body> {
    form(r#"{"type":"string"}"#).quotes("", text).unwrap()
}

fn passage<'a>(text: &'a str, quote: &str) -> Option<&'a str> {
    let repaired = string_in(text)
        .repair(&serde_json::json!(quote).to_string())
        .ok()?;
    Some(&text[repaired.quotes[0].range.clone()])
}

#[test]
fn whitespace_and_equivalent_spellings_are_equal_and_nothing_else_is() {
    for (text, quote, expected) in [
        ("to  New\r\n\tYork.", "New York", Some("New\r\n\tYork")),
        ("to New\u{a0}York", "New \n York", Some("New\u{a0}York")),
        ("to New York", "NewYork", None),
        ("to New York", "new york", None),
        ("é  Cafe\u{301} au", "Café", Some("Cafe\u{301}")),
        ("Café au", "Cafe\u{301} au", Some("Café au")),
        ("Café", "Cafe", None),
        ("Cafe\u{301}", "Cafe", None),
        (
            "a\u{323}\u{307}!",
            "a\u{307}\u{323}",
            Some("a\u{323}\u{307}"),
        ),
        ("한국", "\u{1112}\u{1161}\u{11ab}", Some("한")),
        ("한국", "하", None),
        ("10 \u{212b}", "Å", Some("\u{212b}")),
        ("ﬁn", "fin", None),
        ("", "a", None),
    ] {
        assert_eq!(passage(text, quote), expected, "{quote:?} in {text:?}");
    }
}

#[test]
fn a_range_is_of_a_whole_word_if_one_will_do() {
    let range = |text| {
        string_in(text).repair(r#""12""#).unwrap().quotes[0]
            .range
            .clone()
    };
    assert_eq!((range("3120 and 12."), range("3120")), (9..11, 1..3));
}

#[test]
fn a_fault_shows_the_nearest_passage() {
    let text = "Dear Sir,\nyour order from Nordlys  Trading AS of 3 May has shipped.";
    let reason = |body| string_in(text).faults(body)[0].reason().to_owned();
    assert_eq!(
        reason(r#""NORDLYS TRADING A.S.""#),
        r#"this is not copied exactly from the input; the nearest passage is "Nordlys  Trading AS""#
    );
    assert!(reason(r#""ada@example.com""#).ends_with("the input has nothing like it"));
}

#[test]
fn null_stays_and_the_provider_is_told() {
    let orders = Extractor::<Order>::new().consumer(Consumer::OpenAi);
    let orders = (orders.quotes("/note", "a pen").unwrap())
        .quotes("/items/*/product", "a pen")
        .unwrap();
    assert_eq!(orders.schema().matches("Must be copied exactly").count(), 2);
    let reply = orders.example(ORDER).unwrap();
    let quotes = orders.repair(&reply).unwrap().quotes;
    assert!(matches!(&quotes[..], [it] if it.pointer == "/items/0/product" && it.range == (2..5)));

    let invented = reply.replace(r#""note":null"#, r#""note":"ink""#);
    let faults = orders.faults(&invented);
    assert_eq!(brief(&faults), ["/note quote"]);
    assert!(faults[0].reason().ends_with("null is allowed too"));
    assert_eq!(
        orders.stream().push(&invented).unwrap_err().kind(),
        FaultKind::Quote
    );
}

#[test]
fn choices_and_quotes_meet_in_either_order() {
    let (any, names) = (form(r#"{"type":"string"}"#), ["Ada", "Bo"]);
    let first = any
        .clone()
        .choices("", names)
        .unwrap()
        .quotes("", "Bo, Cy")
        .unwrap();
    let second = any
        .quotes("", "Bo, Cy")
        .unwrap()
        .choices("", names)
        .unwrap();
    for it in [first, second] {
        assert_eq!(it.schema(), r#"{"type":"string","enum":["Bo"]}"#);
        assert_eq!(it.repair(r#""Bo""#).unwrap().quotes[0].range, 0..2);
    }
}

#[test]
fn a_wrong_path_is_an_error_at_once() {
    let error = |path| {
        Extractor::<Order>::new()
            .quotes(path, "Ada")
            .unwrap_err()
            .to_string()
    };
    assert!(error("/custmer").contains(r#"did you mean "/customer"?"#));
    assert!(error("/items/*/count").contains("only a string can be quoted"));
    assert!(error("/speed").contains("none of the values"));
    assert!(
        string_in("a")
            .quotes("", "b")
            .unwrap_err()
            .to_string()
            .contains("another text")
    );
}

#[test]
fn a_text_of_ten_megabytes_works() {
    let text = "Größe  und Gewicht.\n".repeat(460_000) + "Invoice 77-A";
    let strings = string_in(&text);
    let range = strings.repair(r#""77-A""#).unwrap().quotes[0].range.clone();
    assert!(text.len() > 10_000_000 && &text[range] == "77-A");
    assert!(
        strings.faults(r#""Invoice 77-B""#)[0]
            .reason()
            .contains("Invoice 77-A")
    );
}

#[test]
fn repair_does_not_mend_a_string_past_its_quotes() {
    let either = form(r#"{"anyOf":[{"type":"string"},{"type":"number"}]}"#)
        .quotes("", "total 12")
        .unwrap();
    assert_eq!(brief(&either.repair(r#""999""#).unwrap_err()), ["quote"]);
}
