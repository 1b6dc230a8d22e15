//! `Extractor`: faults, repair, choices, consumers and streams.

use std::collections::BTreeMap;

use gpt_extract::{Body, ChangeKind, Consumer, Event, Extractor, Fault};
use gpt_runtime::{Form, Root};
use serde_json::{Value, json};

use crate::Outcome;

#[derive(Debug, Form)]
#[form(root)]
pub struct Trip {
    #[form(len = 1..=40)]
    pub city: String,
    #[form(range = 1..=30)]
    pub nights: u8,
}

#[derive(Debug, Form)]
#[form(root)]
struct Plan {
    #[form(optional, len = 1..=80)]
    title: Option<String>,
    #[form(items = ..=5)]
    stops: Vec<Trip>,
}

pub const OSLO: &str = r#"{"city":"Oslo","nights":3}"#;

#[test]
fn all_faults() {
    fn shared<T: Clone + Send + Sync>(it: &T) -> T {
        it.clone()
    }
    let trips = shared(&Extractor::<Trip>::new())
        .max_size(1000)
        .max_run(100);
    assert!(trips.schema() == Trip::SCHEMA && trips.faults(OSLO).is_empty());
    let faults = trips.faults(r#"{"town": "Oslo", "nights": 90}"#);
    let places: Vec<_> = faults
        .iter()
        .map(|it| (it.pointer(), it.offset()))
        .collect();
    assert_eq!(places, [("/town", 1), ("/nights", 27), ("", 29)]);
    assert!(faults[0].kind() != faults[1].kind() && faults[1].reason().contains("30"));
    assert_eq!(faults.to_string().lines().count(), 3);
}

#[test]
fn repair() -> Outcome {
    use ChangeKind::*;
    let trips = Extractor::<Trip>::new();
    let repaired = trips.repair("Sure! {city: 'Oslo', nights: \"3\",}")?;
    assert!(repaired.value.nights == 3 && repaired.json == OSLO);
    assert!(trips.repair(r#"{"city": "Oslo", "nights": 90}"#).is_err());

    #[derive(Form)]
    #[form(root)]
    #[expect(dead_code, reason = "only the changes are looked at")]
    struct Slips {
        a: Option<bool>,
        #[form(optional, items = ..=1, len = ..=9)]
        b: Option<Vec<String>>,
    }
    let slips = Extractor::<Slips>::new().drop_unknown();
    for (text, kind) in [
        ("\u{feff}{\"a\": true}", ByteOrderMark),
        ("```json\n{\"a\": true}\n```", Fence),
        (r#"Sure! {"a": true}"#, Prose),
        (r#"<think>Hm.</think>{"a": true}"#, Thought),
        (r#"{"a": /* yes */ true}"#, Comment),
        (r#"{"a": true,}"#, TrailingComma),
        ("{'a': true}", SingleQuotes),
        ("{a: true}", BareName),
        (r#"{"a": True}"#, PythonLiteral),
        ("{\"a\": true, \"b\": [\"x\ny\"]}", LineBreak),
        (r#"{"a": "true"}"#, Unquoted),
        (r#"{"A": true}"#, Respelled),
        (r#"{"b": []}"#, NullAdded),
        (r#"{"a": true, "b": null}"#, NullRemoved),
        (r#"{"a": true, "b": "x"}"#, Wrapped),
        (r#"{"a": true, "b": [], "extra": 1}"#, Dropped),
    ] {
        let changes = slips.repair(text)?.changes;
        assert!(changes.iter().map(|it| it.kind()).eq([kind]), "{text}");
    }
    Ok(())
}

#[test]
fn choices_and_forms_as_text() -> Outcome {
    let plans = Extractor::<Plan>::new()
        .choices("/stops/*/city", ["Oslo", "Lima"])?
        .choices("/stops/*/nights", [3, 7])?;
    let plan = |city, nights| json!({"stops": [{"city": city, "nights": nights}]}).to_string();
    assert!(plans.schema().contains("Lima") && plans.decode(&plan("Lima", 7)).is_ok());
    assert!(plans.decode(&plan("Rome", 7)).is_err() && plans.decode(&plan("Lima", 4)).is_err());
    assert!(plans.choices("/town", ["Oslo"]).is_err());

    let body: Body = Extractor::from_form(Trip::SCHEMA)?.decode(OSLO)?;
    assert_eq!(body.to_string(), OSLO);
    assert!(Extractor::from_form(r#"{"type": "object"}"#).is_err());
    Ok(())
}

#[test]
fn a_consumer() -> Outcome {
    #[derive(Form)]
    #[form(root)]
    struct Basket {
        #[form(optional, len = 1..=40)]
        note: Option<String>,
        #[form(items = ..=20, keys(len = 1..=20), range = 1..=99)]
        counts: BTreeMap<String, u8>,
    }
    let baskets = Extractor::<Basket>::new().consumer(Consumer::OpenAi);
    baskets.fits()?;
    assert_ne!(baskets.schema(), Basket::SCHEMA);
    let reply = |count| json!({"note": null, "counts": [{"key": "pears", "value": count}]});
    let basket = baskets.repair(&reply(3).to_string())?.value;
    assert_eq!((basket.note, basket.counts["pears"]), (None, 3));
    let faults = baskets.faults(&reply(300).to_string());
    assert_eq!(faults[0].pointer(), "/counts/0/value");
    let example = baskets.example(r#"{"counts": {"pears": 3}}"#)?;
    assert_eq!(example.parse::<Value>()?, reply(3));
    Ok(())
}

#[test]
fn a_stream() -> Result<(), Fault> {
    let mut stream = Extractor::<Plan>::new().stream();
    stream.push(r#"{"title": "Fjo"#)?;
    assert_eq!(stream.partial().to_string(), r#"{"title": "Fjo"}"#);
    stream.push(format!(r#"rds", "stops": [{OSLO}, {{"ci"#))?;
    let mut seen = Vec::new();
    for event in stream.events() {
        match event {
            Event::Text { place, text } if place.is("/title") => seen.push(text.to_string()),
            Event::Value { place, json } if place.is("/stops/*") => {
                assert_eq!(place.index(), Some(0));
                seen.push(format!("{place} {json}"));
            }
            _ => {}
        }
    }
    assert_eq!(seen, ["Fjords", &format!("/stops/0 {OSLO}")]);
    let nights = stream.elements::<Trip>("/stops").map(|it| Ok(it?.nights));
    assert_eq!(nights.collect::<Result<Vec<_>, Fault>>()?, [3]);
    stream.push(br#"ty": "Lima", "nights": 2}]}"#)?;
    assert!(stream.is_complete());
    let plan = stream.finish()?;
    assert!(plan.title.is_some() && plan.stops[1].city == "Lima");

    let refusal = |chunk| Extractor::<Trip>::new().stream().push(chunk).unwrap_err();
    assert!(refusal("{city").is_mendable() && !refusal(r#"{"nights": 90,"#).is_mendable());
    Ok(())
}

#[tokio::test]
async fn a_stream_pulls_past_a_preamble() -> Outcome {
    let chunks = ["Sure!\n```json\n", OSLO, "\n```"].map(Ok::<_, std::io::Error>);
    let mut source = futures_util::stream::iter(chunks);
    let mut stream = Extractor::<Trip>::new().stream().skip_preamble();
    while stream.pull(&mut source).await? {}
    assert_eq!(stream.finish()?.nights, 3);
    Ok(())
}
