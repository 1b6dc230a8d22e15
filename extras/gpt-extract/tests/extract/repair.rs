use gpt_extract::{Change, ChangeKind::*, Extractor};

use crate::types::*;

#[test]
fn each_listed_slip_is_mended_and_told() {
    let orders = Extractor::<Order>::new();
    let with = |old: &str, new: &str| ORDER.replacen(old, new, 1);
    let item = r#"{"product":"pen","count":2}"#;
    for (text, kinds) in [
        (format!("\u{feff}{ORDER}"), &[ByteOrderMark][..]),
        (format!("```json\n{ORDER}\n```"), &[Fence]),
        (format!("It's {{this}} one [1]: {ORDER}. Enjoy!"), &[Prose]),
        (
            format!("<think>{}</think>\n{ORDER}", with("Ada", "Bo")),
            &[Thought],
        ),
        (
            format!("maybe {}</think>\n{ORDER}", with("Ada", "Bo")),
            &[Thought],
        ),
        (format!("{ORDER}\n{ORDER}"), &[Prose]),
        (with(",", ", // who }\n"), &[Comment]),
        (with(",", ", # who\n"), &[Comment]),
        (with("2}]", "2,},]"), &[TrailingComma, TrailingComma]),
        (with("\"Ada\"", "'Ada'"), &[SingleQuotes]),
        (with("\"speed\"", "speed"), &[BareName]),
        (with("null", "None"), &[PythonLiteral]),
        (with("2", "\"2\""), &[Unquoted]),
        (
            with(&format!("[{item}]"), &format!("{:?}", format!("[{item}]"))),
            &[Unquoted],
        ),
        (format!("{ORDER:?}"), &[Unquoted]),
        (with("next_day", "Next-Day"), &[Respelled]),
        (with("customer", "Customer "), &[Respelled]),
        (with(",\"note\":null", ""), &[NullAdded]),
        (with("null", "null,\"gift\":null"), &[NullRemoved]),
        (with(&format!("[{item}]"), item), &[Wrapped]),
    ] {
        let repaired = orders
            .repair(&text)
            .unwrap_or_else(|faults| panic!("{text}\n{faults}"));
        assert_eq!(repaired.json, ORDER, "{text}");
        assert_eq!(
            Vec::from_iter(repaired.changes.iter().map(Change::kind)),
            kinds,
            "{text}"
        );
    }
    let order = orders
        .repair(&with("null", "\"a\nb\",\"gift\":\"True\""))
        .unwrap()
        .value;
    assert_eq!(
        (order.note.as_deref(), order.gift),
        (Some("a\nb"), Some(true))
    );
}

#[test]
fn a_valid_body_is_unchanged() {
    let body = format!(
        " {}\n",
        ORDER.replace("2", "20e-1").replace("Ada", "<think>")
    );
    let repaired = Extractor::<Order>::new().repair(&body).unwrap();
    assert_eq!((repaired.json, repaired.changes), (body, vec![]));
}

#[test]
fn changes_have_their_places() {
    let text = r#"{"customer":"Ada","speed":"normal","Items":[{"product":"pen","count":"2"}]}"#;
    let changes = Extractor::<Order>::new().repair(text).unwrap().changes;
    assert_eq!(
        Vec::from_iter(changes.iter().map(Change::to_string)),
        [
            "at /note (byte 0): added this absent field as null",
            "at /Items (byte 35): spelled it as the form does",
            "at /Items/0/count (byte 69): took the value out of its string",
        ]
    );
}

#[test]
fn nothing_is_guessed() {
    let orders = Extractor::<Order>::new();
    let with = |old: &str, new: &str| ORDER.replacen(old, new, 1);
    for (text, fault) in [
        (with("Ada", "Ada Lovelace"), "/customer max_length"),
        (with("2", "100"), "/items/0/count maximum"),
        (with("2", "\"2.5\""), "/items/0/count wrong_type"),
        (with("2", "\"2 pens\""), "/items/0/count wrong_type"),
        (with("2", "0x2"), "/items/0/count syntax"),
        (with("\"Ada\"", "7"), "/customer wrong_type"),
        (with("Ada", r"A\da"), "/customer syntax"),
        (with("next_day", "next_dya"), "/speed unknown_value"),
        (with("\"customer\":\"Ada\",", ""), "missing_member"),
        (with("null}", "null"), "/note cut_off"),
        (with("null", "null,\"note\":null"), "/note repeated_name"),
        (with("null", "null,\"Note\":\"x\""), "/Note repeated_name"),
        (with("null", "null,\"extra\":1"), "/extra unknown_member"),
        (format!("{ORDER} or {}", with("Ada", "Bo")), "ambiguous"),
        (format!("{ORDER} No, wait: {{\"customer\":\"B"), "cut_off"),
        (format!("<think>{ORDER}"), "cut_off"),
        (format!("{{\"a\":1 \"b\":{ORDER}}}"), "/a unknown_member"),
        ("No.".to_owned(), "not_json"),
    ] {
        let faults = orders.repair(&format!("Well: {text}")).expect_err(&text);
        assert_eq!(brief(&faults)[0], fault, "{text}");
    }
}

#[test]
fn two_readings_are_refused_and_one_is_taken() {
    let json = |form_text: &str, text: &str| {
        form(form_text)
            .repair(text)
            .map(|it| it.json)
            .map_err(|it| brief(&it).join(", "))
    };
    let words = r#"{"enum":["a-b","a_b","C#","C","15","-1","v1_5"]}"#;
    assert_eq!(json(words, r#""c#""#).unwrap(), r#""C#""#);
    assert_eq!(json(words, r#""V1.5""#).unwrap(), r#""v1_5""#);
    for text in [r#""A B""#, r#""1.5""#, r#""1""#, r#""""#] {
        assert_eq!(json(words, text).unwrap_err(), "unknown_value", "{text}");
    }

    let signs = r#"{"enum":["=","in","A","B-","AB"]}"#;
    for text in [
        r#""!=""#,
        r#""!in""#,
        r#""A-""#,
        r#""B""#,
        r#""A/B""#,
        r#""A, B""#,
    ] {
        assert_eq!(json(signs, text).unwrap_err(), "unknown_value", "{text}");
    }

    let either = |item| {
        format!(
            r#"{{"anyOf":[{{"type":"integer"}},{{"type":"array","items":{{"type":"{item}"}}}}]}}"#
        )
    };
    assert_eq!(json(&either("integer"), r#""5""#).unwrap(), "5");
    assert_eq!(json(&either("string"), r#""5""#).unwrap_err(), "ambiguous");

    let sheets = Extractor::<Sheet>::new();
    assert_eq!(
        brief(&sheets.repair(r#"{"grid":[1,2]}"#).unwrap_err()),
        ["/grid ambiguous"]
    );
    assert_eq!(
        sheets.repair(r#"{"grid":[1]}"#).unwrap().json,
        r#"{"grid":[[1]]}"#
    );
    assert_eq!(
        brief(&sheets.repair(r#"Not {} but {"grid":true}"#).unwrap_err()),
        ["/grid wrong_type"]
    );

    assert_eq!(
        json(r#"{"type":"string"}"#, r#"'\'"\"'"#).unwrap(),
        r#""'\"\"""#
    );
    let strings = r#"{"type":"array","items":{"type":"string"}}"#;
    assert_eq!(json(strings, r#""[\"a\"]""#).unwrap(), r#"["a"]"#);
    assert_eq!(
        json(strings, r#""[urgent] a""#).unwrap(),
        r#"["[urgent] a"]"#
    );
    for text in [r#""[\"a\", ""#, r#""[1]""#, r#""""#, "null", r#"["a", "b"#] {
        assert!(json(strings, text).is_err(), "{text}");
    }
}

#[test]
fn a_scalar_is_found_only_where_it_stands_alone() {
    let dice = form(r#"{"type":"integer","minimum":1,"maximum":6}"#);
    for text in [
        "```\n4\n```",
        "Answer: 4",
        "<think>3</think>4",
        "I rolled 2 dice.\n\n4\n",
        "\"4\"",
    ] {
        assert_eq!(dice.repair(text).unwrap().json, "4", "{text}");
    }
    for text in ["It is not 4", "4 or 5", "4\n5", "At 10:4"] {
        assert!(dice.repair(text).is_err(), "{text}");
    }
}

#[test]
fn unknown_members_are_dropped_only_on_request() {
    let edits = Extractor::<Edit>::new();
    let text = r#"{"Op":"UNDO","why":{"a":1}}"#;
    assert_eq!(
        brief(&edits.repair(text).unwrap_err()),
        ["/why unknown_member"]
    );
    assert_eq!(
        edits.clone().drop_unknown().repair(text).unwrap().value,
        Edit::Undo
    );
    assert!(
        edits
            .drop_unknown()
            .repair(r#"{"op":"delete","at":1}"#)
            .is_err()
    );

    let variant = |name| {
        format!(
            r#"{{"type":"object","properties":{{"{name}":{{"enum":[1,null]}}}},"required":["{name}"],"additionalProperties":false}}"#
        )
    };
    let either = form(&format!(
        r#"{{"anyOf":[{},{}]}}"#,
        variant("a"),
        variant("b")
    ))
    .drop_unknown();
    assert_eq!(
        either.repair(r#"{"a":"1","c":0}"#).unwrap().json,
        r#"{"a":1}"#
    );
    for text in [r#"{"a":2}"#, r#"{"c":1}"#, r#"{"a":1,"b":1}"#] {
        assert!(either.repair(text).is_err(), "{text}");
    }
}
