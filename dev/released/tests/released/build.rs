//! `Build`, and what it generated in this package's build script.

use std::fs;

use gpt_compiler::{Build, Schema, Tighten};
use gpt_runtime::Root;
use serde_json::json;

mod forms {
    include!(concat!(env!("OUT_DIR"), "/forms.rs"));
}

#[test]
fn generated_types_keep_their_names_and_fields() {
    use forms::{Ballot, Gauge, Parcel, Speed, Stop};
    let body = json!({
        "trackingId": "AB123", "grams": 500, "speed": "next-day",
        "stops": [{"kind": "depot", "bay": 3}, {"kind": "door", "signed": true}],
    });
    let parcel = Parcel {
        tracking_id: "AB123".to_owned(),
        grams: 500_u16,
        speed: Speed::NextDay,
        note: None::<String>,
        stops: vec![Stop::Depot { bay: 3_u8 }, Stop::Door { signed: true }],
    };
    assert_eq!(Parcel::decode(&body.to_string()).unwrap(), parcel.clone());
    assert_eq!(serde_json::to_value(&parcel).unwrap(), body);

    assert_eq!(
        Ballot::decode(r#"{"names":["Ada"]}"#).unwrap().names,
        ["Ada"]
    );
    assert!(Ballot::check(r#"{"names":["a","b","c"]}"#).is_err());
    assert_eq!(
        Gauge::decode(r#"{"label":"","level":0}"#).unwrap(),
        Gauge::default()
    );
    assert!(Gauge::check(r#"{"label":"thirteen long","level":0}"#).is_err());
}

#[test]
fn reports_and_errors() {
    let generate = |schema| Build::new().schema(schema).generate();
    let note = || {
        Schema::value(
            "Note",
            json!({"type": "object", "properties": {"text": {"type": "string"}}}),
        )
    };
    let error = generate(note()).unwrap_err();
    assert!(
        error.notes()[1]
            .to_string()
            .starts_with("Note#/properties/text: ")
    );
    let generated = generate(note().tighten(Tighten::default().max_len(280))).unwrap();
    assert!(generated.code().contains("pub text: Option<String>"));
    assert!(generated.report()[1].message().contains("280"));

    let odd = || Schema::value("Odd", json!({"type": "boolean", "sparkle": 1}));
    assert!(generate(odd()).is_err() && generate(odd().ignore_unknown(true)).is_ok());
    let tools = generate(Schema::all("forms/tools.json").tighten(Tighten::default()));
    assert!(tools.unwrap().code().contains("pub struct GetWeather"));
}

#[test]
fn code_is_written_where_it_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("ballot.rs");
    let build = Build::new().rust("forms/ballot.rs").out_file(&file);
    let generated = build.compile().unwrap();
    assert_eq!(fs::read_to_string(file).unwrap(), generated.code());
}
