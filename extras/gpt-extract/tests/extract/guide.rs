//! A guided model, on chosen wishes. `dev/conformance` gives it random and hostile ones.

use futures_executor::block_on;
use gpt_extract::ask::{Part, Reply, Request};
use gpt_extract::guide::{Guide, Vocabulary};
use gpt_extract::{Body, Extractor};

use crate::types::{ORDER, Order, brief, form};

const WORDS: [&str; 8] = [
    "{\"", "customer", "\":", " \"", "\",", "speed", "\"}", "\"]",
];

/// The end token, each byte but 0, and `WORDS`.
fn vocabulary() -> Vocabulary {
    Vocabulary::new((0..=255).map(|it| vec![it]).chain(WORDS.map(Vec::from)), 0)
}

/// A model that wants to write `wish` a byte at a time, and once it is led astray, to be done.
fn write<T>(guide: &mut Guide<'_, T>, wish: &str) {
    let mut written = Vec::new();
    while !guide.is_done() {
        let mut logits = [0.0; 264];
        b"\"]}".iter().for_each(|&it| logits[usize::from(it)] = 1.0);
        b" \t\n\r\\"
            .iter()
            .for_each(|&it| logits[usize::from(it)] = -1.0);
        if let Some(rest) = wish.as_bytes().strip_prefix(&written[..]) {
            logits[usize::from(rest.first().copied().unwrap_or(0))] = 2.0;
        }
        written.push(guide.pick(&logits) as u8);
    }
}

/// The text, and the places and kinds of what was overruled.
fn outcome(extractor: &Extractor<Body>, wish: &str, budget: usize) -> (String, Vec<String>) {
    let vocabulary = vocabulary();
    let mut guide = extractor.guide(&vocabulary, budget).unwrap();
    write(&mut guide, wish);
    assert!(extractor.decode(guide.text()).is_ok());
    (
        guide.text().to_owned(),
        brief(&guide.finish().err().unwrap_or_default()),
    )
}

#[test]
fn a_bound_that_changes_a_value_is_told_unless_values_may_be_cut() {
    let integers = r#"{"type":"integer","minimum":10,"maximum":30,"multipleOf":2}"#;
    let set = r#"{"type":"array","items":{"type":"string","maxLength":2},"minItems":1,"maxItems":2,"uniqueItems":true}"#;
    let map = r#"{"type":"object","propertyNames":{"type":"string"},"additionalProperties":{"type":"null"}}"#;
    let dates = r#"{"type":"string","format":"date"}"#;
    for (schema, wish, fault) in [
        (integers, "145", "maximum"),
        (integers, "2", "minimum"),
        (integers, "13", "multiple_of"),
        (integers, "12.5", "wrong_type"),
        (integers, "-12", "limit"),
        (set, r#"["abc"]"#, "/0 max_length"),
        (set, r#"["a","b","c"]"#, "max_items"),
        (set, r#"["ab","ab"]"#, "/1 unique_items"),
        (set, "[]", "min_items"),
        (map, r#"{"a":null,"a":null}"#, "/a repeated_name"),
        (dates, r#""2026-02-30""#, "format"),
        (dates, r#""""#, "format"),
    ] {
        let (text, faults) = outcome(&form(schema), wish, 100);
        assert_eq!(
            faults.first().map(String::as_str),
            Some(fault),
            "{wish} became {text}"
        );
        assert_eq!(
            outcome(&form(schema).cut_to_fit(), wish, 100),
            (text, Vec::new())
        );
    }
}

#[test]
fn the_budget_is_told_where_it_changes_a_value() {
    let strings = form(r#"{"type":"array","items":{"type":"string"}}"#);
    let (text, faults) = outcome(&strings, r#"["one","two"]"#, 10);
    assert_eq!(
        (&*text, &faults[..]),
        (r#"["one","t"]"#, &["/1 cut_off".to_owned()][..])
    );
    assert_eq!(
        outcome(
            &strings, "[
\"a\"]", 2
        )
        .1,
        ["cut_off"]
    );
    assert_eq!(
        outcome(&form(r#"{"type":"null"}"#), "    null", 5),
        (" null".to_owned(), Vec::new())
    );

    // One token opens the value and closes it.
    let vocabulary = Vocabulary::new(["\"", "\"\"", "Oslo"], 3);
    let mut guide = form(r#"{"type":"string"}"#).guide(&vocabulary, 1).unwrap();
    assert!(guide.pick(&[9.0, 1.0, 0.0]) == 1 && guide.finish().is_err());
}

#[test]
fn nesting_past_the_last_level_is_told() {
    #[derive(gpt_runtime::Form)]
    #[form(root, depth = 2)]
    #[expect(dead_code, reason = "only its form is used")]
    struct Tree(#[form(items = ..=2)] Vec<Tree>);

    let trees = form(<Tree as gpt_runtime::Root>::SCHEMA);
    assert_eq!(outcome(&trees, "[[]]", 20).1, [""; 0]);
    assert_eq!(outcome(&trees, "[[[]]]", 20).1, ["/0 max_items"]);

    #[derive(gpt_runtime::Form)]
    #[form(root, depth = 2)]
    #[expect(dead_code, reason = "only its form is used")]
    struct Chain {
        #[form(len = ..=1)]
        n: String,
        next: Option<Box<Chain>>,
    }
    let chains = form(<Chain as gpt_runtime::Root>::SCHEMA)
        .quotes("/n", "a b c")
        .unwrap()
        .list(2);
    let vocabulary = vocabulary();
    let mut guide = chains.guide(&vocabulary, 99).unwrap();
    write(
        &mut guide,
        r#"[{"n":"a","next":{"n":"b","next":{"n":"c","next":null}}}]"#,
    );
    assert_eq!(
        brief(&guide.finish().unwrap_err()),
        ["/0/next/next wrong_type"]
    );
}

#[test]
fn syntax_names_choices_and_quotes_overrule_nothing() {
    let city = r#"{"type":"object","properties":{"city":{"type":"string","minLength":1}},"required":["city"],"additionalProperties":false}"#;
    let (chosen, quoted) = (
        form(city).choices("/city", ["Oslo"]).unwrap(),
        form(city)
            .quotes("/city", "to Zu\u{308}rich\n West")
            .unwrap(),
    );
    for (extractor, wish, text) in [
        (&chosen, "Sure!", r#"{"city":"Oslo"}"#),
        (&chosen, r#"{"town": "Rome"}"#, r#"{"city":"Oslo"}"#),
        (
            &quoted,
            r#"{"city":"Zürich West End"}"#,
            r#"{"city":"Zürich West"}"#,
        ),
        (
            &quoted,
            r#"{"city":"Z\u00fcrich\nWest"}"#,
            r#"{"city":"Z\u00fcrich\nWest"}"#,
        ),
    ] {
        assert_eq!(outcome(extractor, wish, 60), (text.to_owned(), Vec::new()));
    }
}

#[test]
fn a_quote_that_the_text_cannot_give_leaves_null() {
    let email =
        form(r#"{"anyOf":[{"type":"string","pattern":"^[a-z]+@[a-z]+$"},{"type":"null"}]}"#);
    let given = |text| {
        outcome(
            &email.clone().quotes("", text).unwrap(),
            r#""ada@home""#,
            30,
        )
    };
    assert_eq!(given("Write to ada@home.").0, r#""ada@home""#);
    let anywhere =
        form(r#"{"anyOf":[{"type":"string","pattern":"@","maxLength":100},{"type":"null"}]}"#);
    let far = anywhere
        .quotes("", "lorem ipsum ".repeat(300) + "ada@home")
        .unwrap();
    assert_eq!(outcome(&far, r#""ada@home""#, 30).0, r#""ada@home""#);
    assert_eq!(given("Ask ada at home."), ("null".to_owned(), Vec::new()));
}

#[test]
fn a_form_with_no_ending_is_refused_with_its_place() {
    let vocabulary = vocabulary();
    let error = |schema: &str| {
        let within = format!(
            r#"{{"type":"object","properties":{{"a":{schema}}},"required":["a"],"additionalProperties":false}}"#
        );
        form(&within).guide(&vocabulary, 4).unwrap_err().to_string()
    };
    for schema in [
        r#"{"type":"string","pattern":"^(ab)+$","minLength":3,"maxLength":3}"#,
        r#"{"type":"integer","minimum":11,"maximum":19,"multipleOf":10}"#,
        r#"{"type":"array","items":{"type":"boolean"},"minItems":3,"uniqueItems":true}"#,
    ] {
        assert!(
            error(schema).starts_with("at /a: a model cannot be guided here"),
            "{schema}"
        );
    }
    assert_eq!(
        error(r#"{"type":"null"}"#),
        "the form needs 8 tokens, and the budget is 4"
    );
    let letters = Vocabulary::new(["a", "b"], 2);
    assert!(
        form(r#"{"type":"null"}"#)
            .guide(&letters, 9)
            .unwrap_err()
            .to_string()
            .contains("vocabulary")
    );
}

#[test]
fn names_are_forced_but_for_their_last_token_and_bounds_force_nothing() {
    let (vocabulary, orders) = (vocabulary(), Extractor::<Order>::new());
    let mut guide = orders.guide(&vocabulary, 200).unwrap();
    assert_eq!(
        (guide.forced(), guide.text()),
        (vec![256, 257, 258], r#"{"customer":"#)
    );
    assert!(guide.forced().is_empty() && guide.take(259));
    assert!("12345678".bytes().all(|it| guide.take(it.into())));
    assert!(guide.forced().is_empty() && !guide.allows(b'9'.into()) && guide.take(260));
    guide.forced();
    assert_eq!(guide.text(), r#"{"customer": "12345678", "speed": ""#);
    assert_eq!(brief(&guide.finish().unwrap_err()), ["/speed cut_off"]);
}

#[test]
fn sampling_matches_the_masked_distribution() {
    let tokens = ["1", "x", "2", "3", "7", " "];
    let (vocabulary, logits) = (Vocabulary::new(tokens, 6), [0.0, 5.0, 1.0, 2.0, 4.0, -1.0]);
    let (digits, mut counts) = (form(r#"{"enum":[1,2,3]}"#), [0_u32; 6]);
    for seed in 0..20_000 {
        let mut guide = digits.guide(&vocabulary, 9).unwrap().sampling(2.0, seed);
        counts[guide.pick(&logits) as usize] += 1;
    }
    let weights = [0, 1, 2, 3, 4, 5].map(|it| {
        if matches!(it, 1 | 4) {
            0.0
        } else {
            f64::from(logits[it] / 2.0).exp()
        }
    });
    for (count, weight) in counts.into_iter().zip(weights) {
        let expected = 20_000.0 * weight / weights.iter().sum::<f64>();
        assert!(
            (f64::from(count) - expected).abs() <= 4.0 * expected.sqrt(),
            "{counts:?}"
        );
    }
}

#[test]
fn any_logits_will_do() {
    let (vocabulary, orders) = (vocabulary(), Extractor::<Order>::new().cut_to_fit());
    for logits in [
        vec![],
        vec![f32::NAN; 264],
        vec![f32::NEG_INFINITY; 264],
        vec![f32::INFINITY; 999],
    ] {
        let mut guide = orders.guide(&vocabulary, 120).unwrap();
        while !guide.is_done() {
            guide.pick(&logits);
        }
        assert!(guide.finish().is_ok() && guide.pick(&logits) == 0);
    }
}

#[test]
fn the_loop_takes_no_text_that_was_overruled() {
    let (vocabulary, orders) = (&vocabulary(), Extractor::<Order>::new());
    let ask = |wish: &str| {
        let model = async |request: Request| {
            let mut guide = request.guide(vocabulary, 200)?;
            write(&mut guide, wish);
            let overruled = guide.finish().err().map(Part::Overruled);
            Ok(Reply::from_iter(
                [guide.text().into()].into_iter().chain(overruled),
            ))
        };
        block_on(orders.ask(model, "An order"))
    };
    assert_eq!(ask(ORDER).unwrap().json, ORDER);
    let error = ask(&ORDER.replace(":2", ":250")).unwrap_err();
    assert!(
        error.does_not_fit && error.attempts[0].text.contains(":25}"),
        "{error}"
    );
}
