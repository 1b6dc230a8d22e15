use gpt_extract::{Extractor, Faults};
use gpt_runtime::Form;

use crate::types::*;

#[test]
fn every_fault_is_listed_with_what_would_be_right() {
    let body = r#"{"customer":"Ada Lovelace","speed":"Next day","items":[{"product":"pen","count":"2"},{"prodct":"ink","count":1.5}],"colour":1}"#;
    assert_eq!(
        Extractor::<Order>::new().faults(body).to_string(),
        r#"at /customer (byte 12): too long: the maximum is 8 characters, and it has 12
at /speed (byte 35): unknown value; did you mean "next_day"?
at /items/0/count (byte 80): wrong type: expected an integer from 1 to 99, found a string
at /items/1/prodct (byte 86): unknown field; did you mean "product"?
at /items/1/count (byte 109): wrong type: expected an integer from 1 to 99, found a number that is not whole
at /items/1 (byte 112): missing field "product"; expected a string of 1 to 10 characters
at /colour (byte 115): unknown field; the fields are "customer", "speed", "items", "note", "gift"
at byte 125: missing field "note"; expected a string of at most 20 characters, or null"#
    );
    assert!(Extractor::<Order>::new().faults(ORDER).is_empty());
}

#[test]
fn a_union_follows_its_tag_or_else_the_best_fit() {
    let edits = Extractor::<Edit>::new();
    let faults = |body| brief(&edits.faults(body));
    assert_eq!(
        faults(r#"{"at":1,"text":"x","op":"delete"}"#),
        ["/text unknown_member", "missing_member"]
    );
    assert_eq!(
        faults(r#"{"at":-1,"text":"x","op":"add"}"#),
        ["/at minimum", "/op unknown_value"]
    );
    assert_eq!(
        faults(r#"{"at":1,"len":300}"#),
        ["/len maximum", "missing_member"]
    );
    assert_eq!(
        edits.faults(r#"{"at":1}"#).to_string(),
        r#"at byte 7: missing field "op"; expected one of "insert", "delete", "undo""#
    );

    #[derive(Form)]
    #[form(root)]
    #[expect(dead_code, reason = "only its form is used")]
    enum Move {
        Walk(u8),
        Run(u8),
    }
    let moves = Extractor::<Move>::new();
    assert_eq!(brief(&moves.faults(r#"{"Run":true}"#)), ["/Run wrong_type"]);
    for body in [r#"{"Fly":1}"#, "{}", r#"{"Run":1,"Walk":1}"#] {
        assert_eq!(
            moves.faults(body)[0].reason(),
            r#"expected exactly one of the fields "Walk", "Run""#
        );
    }
}

#[test]
fn faults_in_the_json_do_not_hide_those_in_the_value() {
    let orders = Extractor::<Order>::new();
    let reply = "Here:\n```json\n{'customer': \"\", \"speed\": \"normal\", \"items\": [], \"note\": null,}\n```";
    assert_eq!(
        brief(&orders.faults(reply)),
        [
            "not_json",
            "/customer syntax",
            "/customer min_length",
            "/items min_items",
            "syntax"
        ]
    );
    assert_eq!(
        brief(&orders.faults(r#"{"speed":1,"items":[{"cou"#)),
        ["/speed wrong_type", "/items/0 cut_off"]
    );
    assert_eq!(
        brief(&orders.faults(r#"{"customer":"Ada Ada Ada Ada"#)),
        ["/customer max_length", "/customer cut_off"]
    );
    assert_eq!(
        brief(&orders.faults(b"{\"speed\":1,\"note\":\"\xff\"}")),
        ["/speed wrong_type", "/note invalid_utf8"]
    );
    assert_eq!(
        brief(&orders.faults(&format!("{ORDER} Done."))),
        ["trailing_bytes"]
    );
    for (body, kind) in [
        (" \n", "empty"),
        ("the end", "not_json"),
        ("{", "cut_off"),
        ("{,}", "syntax"),
    ] {
        assert_eq!(brief(&orders.faults(body)), [kind], "{body}");
    }
}

#[test]
fn sets_maps_and_patterns_have_their_faults() {
    let body = r#"{"tags":["a","B","a","c"],"scores":{"a/b":256,"toolong":1,"a/b":1},"day":"2026-02-30","grid":"[[1]]"}"#;
    assert_eq!(
        brief(&Extractor::<Sheet>::new().faults(body)),
        [
            "/tags/1 pattern",
            "/tags/2 unique_items",
            "/tags max_items",
            "/scores/a~1b maximum",
            "/scores/toolong max_length",
            "/scores/a~1b repeated_name",
            "/day format",
            "/grid stringified",
        ]
    );
}

#[test]
fn a_fault_says_where_null_would_do() {
    let note = form(r#"{"anyOf":[{"type":"string","minLength":1},{"type":"null"}]}"#);
    let reason = "too short: the minimum is 1 character, and it has 0; null is allowed too";
    assert_eq!(note.faults(r#""""#)[0].reason(), reason);
    assert_eq!(note.stream().push(r#""""#).unwrap_err().reason(), reason);
}

#[test]
fn the_list_has_a_cap() {
    let flags = form(r#"{"type":"array","items":{"type":"boolean"}}"#);
    let faults = flags.faults(&format!("[{}0]", "0,".repeat(59)));
    assert_eq!((faults.len(), faults.omitted()), (Faults::CAP, 10));
    assert!(faults.to_string().ends_with("\nand 10 more"));
}

#[test]
fn a_rule_of_the_type_is_a_fault_once_the_form_has_none() {
    #[derive(Form, Debug)]
    #[form(root)]
    struct Lots {
        #[form(items = ..=3)]
        lots: Vec<Lot>,
    }

    #[derive(Form, Debug)]
    #[form(validate = is_even)]
    struct Lot {
        size: u8,
    }

    fn is_even(lot: &Lot) -> Result<(), &'static str> {
        lot.size
            .is_multiple_of(2)
            .then_some(())
            .ok_or("the size must be even")
    }

    let (lots, odd) = (
        Extractor::<Lots>::new(),
        r#"{"lots":[{"size":2},{"size":3}]}"#,
    );
    let told = |offset| format!("at /lots/1 (byte {offset}): the size must be even");
    assert_eq!(lots.faults(odd).to_string(), told(20));
    assert_eq!(
        brief(&lots.faults(&odd.replace('2', "true"))),
        ["/lots/0/size wrong_type"]
    );
    assert_eq!(
        lots.repair("So: {lots: [{size: 2}, {size: 3}]}")
            .unwrap_err()
            .to_string(),
        told(23)
    );

    let mut stream = lots.stream().skip_preamble();
    stream.push(format!("So: {odd}")).unwrap();
    assert_eq!(
        stream
            .elements::<Lot>("/lots")
            .last()
            .unwrap()
            .unwrap_err()
            .to_string(),
        told(24)
    );
    assert_eq!(stream.finish().unwrap_err().to_string(), told(24));
    assert_eq!(lots.decode(&odd.replace('3', "4")).unwrap().lots.len(), 2);
}

#[test]
fn a_liberty_is_listed_once_and_hides_no_other_fault() {
    let list =
        gpt_extract::Extractor::from_form(r#"{"type":"array","items":{"type":"string"}}"#).unwrap();
    let faults = list.faults(&format!("[{} 1]", "'a',".repeat(60)));
    let kinds = Vec::from_iter(faults.iter().map(|fault| fault.kind().name()));
    assert_eq!(kinds, ["syntax", "wrong_type"]);
}

#[test]
fn an_unlisted_value_is_mendable_only_if_it_is_another_spelling() {
    let mixed = r#"{"anyOf":[{"enum":["next_day","v1_5",7]},{"type":"null"}]}"#;
    let edits = <Edit as gpt_runtime::Root>::SCHEMA;
    for (schema, body, is_mendable) in [
        (mixed, r#""Next Day""#, true),
        (mixed, r#"" next-day.""#, true),
        (mixed, r#""v1.5""#, true),
        (mixed, r#""7""#, true),
        (mixed, r#""banana""#, false),
        (mixed, r#""nope""#, false),
        (mixed, r#""next""#, false),
        (mixed, "8 ", false),
        (edits, r#"{"op":"Undo"}"#, true),
        (edits, r#"{"op":"redo"}"#, false),
    ] {
        let extractor = form(schema);
        assert_eq!(extractor.repair(body).is_ok(), is_mendable, "{body}");
        assert_eq!(
            extractor.faults(body)[0].is_mendable(),
            is_mendable,
            "{body}"
        );
        let refusal = extractor.stream().push(body).unwrap_err();
        assert_eq!(refusal.is_mendable(), is_mendable, "{body}");
    }
}

#[test]
fn the_pattern_of_a_known_type_is_told_in_words() {
    #[derive(Form)]
    #[form(root)]
    #[expect(dead_code, reason = "only its form is used")]
    struct Total(rust_decimal::Decimal);

    let totals = Extractor::<Total>::new();
    for body in [r#""$1,200.00""#, "true"] {
        let reason = totals.faults(body)[0].reason().to_owned();
        assert!(
            reason.contains("a decimal number, such as 19.99") && !reason.contains('^'),
            "{reason}"
        );
    }
}
