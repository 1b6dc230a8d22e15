//! `Build`, and what it generated in this package's build script.

use std::fs;

use gpt_compiler::{Build, BuildErrorKind, Generated, Note, NoteKind, Schema, Tighten};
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
    let kinds = |notes: &[Note]| notes.iter().map(Note::kind).collect::<Vec<_>>();
    let refusal = |schema| kinds(generate(schema).unwrap_err().notes());
    let list = || {
        Schema::value(
            "Names",
            json!({"type": "array", "maxItems": 2, "items": {"type": "string"}}),
        )
    };

    assert_eq!(generate(list()).unwrap_err().kind(), BuildErrorKind::Input);
    assert_eq!(refusal(list()), [NoteKind::NeedsTightening]);
    let generated: Generated = generate(list().tighten(Tighten::default())).unwrap();
    assert!(generated.code().contains("Names"));
    let [note] = generated.report() else {
        panic!("{:?}", generated.report());
    };
    assert_eq!((note.root(), note.pointer()), ("Names", "/items"));
    assert!(note.kind() == NoteKind::Narrowed && note.message().contains("1000"));

    let odd = || Schema::value("Odd", json!({"type": "boolean", "sparkle": 1}));
    assert_eq!(refusal(odd()), [NoteKind::Unknown]);
    assert_eq!(
        kinds(generate(odd().ignore_unknown(true)).unwrap().report()),
        [NoteKind::Ignored]
    );
    assert_eq!(
        refusal(Schema::value("Never", json!(false))),
        [NoteKind::Refused]
    );
    assert_eq!(
        generate(Schema::file("A", "absent.json"))
            .unwrap_err()
            .kind(),
        BuildErrorKind::Io
    );
    let misnamed = Build::new()
        .rust("forms/ballot.rs")
        .derive("not a path")
        .generate();
    assert_eq!(misnamed.unwrap_err().kind(), BuildErrorKind::Setup);
}

#[test]
fn code_is_written_where_it_is_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("ballot.rs");
    let build = Build::new().rust("forms/ballot.rs").out_file(&file);
    let generated = build.compile().unwrap();
    assert_eq!(fs::read_to_string(file).unwrap(), generated.code());
}
