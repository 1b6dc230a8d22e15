//! `Deserialize` and `JsonSchema` by the form. The differential test has the routes from JSON, for every root.

use gpt_runtime::{Checked, Form, Root};
use schemars::generate::SchemaSettings;
use serde::Deserialize;
use serde_json::{from_str, json};

#[derive(Form, Debug, PartialEq)]
#[form(root, auto, schemars, deserialize)]
struct Stay {
    #[form(len = 1..=5)]
    name: String,
    #[form(range = 1..=14)]
    nights: u8,
    rate: Option<f64>,
}

fn ada() -> Stay {
    Stay {
        name: "Ada".into(),
        nights: 2,
        rate: None,
    }
}

#[track_caller]
fn fails_with<T: std::fmt::Debug>(result: Result<T, impl ToString>, words: &str) {
    let error = result.map_err(|error| error.to_string()).unwrap_err();
    assert!(error.contains(words), "{error}");
}

#[test]
fn the_error_is_the_rejection() {
    let body = r#"{"name":"far too long","nights":200,"extra":1}"#;
    let rejection = Stay::check(body).unwrap_err().to_string();
    assert_eq!(from_str::<Stay>(body).unwrap_err().to_string(), rejection);
    assert_eq!(
        serde_json::from_reader::<_, Stay>(body.as_bytes())
            .unwrap_err()
            .to_string(),
        rejection
    );
    assert_eq!(
        serde_json::from_value::<Stay>(from_str(body).unwrap())
            .unwrap_err()
            .to_string(),
        rejection
    );
}

#[test]
fn text_keeps_what_a_value_has_lost() {
    for lossy in [
        r#"{"name":"Ada","nights":9,"nights":2}"#,
        r#"{"name":"Ada","nights":2.0000000000000000001}"#,
    ] {
        assert!(from_str::<Stay>(lossy).is_err());
        assert_eq!(
            serde_json::from_value::<Stay>(from_str(lossy).unwrap()).unwrap(),
            ada()
        );
    }
}

#[test]
fn within_other_serde_types() {
    #[derive(Deserialize, Debug, PartialEq)]
    struct Flat {
        id: u8,
        #[serde(flatten)]
        stay: Stay,
    }
    #[derive(Deserialize, Debug, PartialEq)]
    #[serde(tag = "op")]
    enum Tagged {
        Book(Stay),
    }
    #[derive(Deserialize, Debug, PartialEq)]
    #[serde(untagged)]
    enum OneOrMany {
        One(Stay),
        Many(Vec<Stay>),
    }
    let (good, bad) = (r#""name":"Ada","nights":2"#, r#""name":"Ada","nights":200"#);
    assert_eq!(
        from_str::<Flat>(&format!(r#"{{{good},"id":1}}"#)).unwrap(),
        Flat { id: 1, stay: ada() }
    );
    fails_with(
        from_str::<Flat>(&format!(r#"{{{bad},"id":1}}"#)),
        "the maximum is 14",
    );
    fails_with(
        from_str::<Flat>(&format!(r#"{{{good},"id":1,"extra":1}}"#)),
        "at /extra",
    );
    fails_with(
        from_str::<Flat>(&format!(r#"{{{good},"id":1,"nights":2}}"#)),
        "repeated field name",
    );
    assert_eq!(
        from_str::<Tagged>(&format!(r#"{{{good},"op":"Book"}}"#)).unwrap(),
        Tagged::Book(ada())
    );
    fails_with(
        from_str::<Tagged>(&format!(r#"{{{bad},"op":"Book"}}"#)),
        "the maximum is 14",
    );
    assert_eq!(
        from_str::<OneOrMany>(&format!("[{{{good}}}]")).unwrap(),
        OneOrMany::Many(vec![ada()])
    );
    assert!(from_str::<OneOrMany>(&format!("[{{{bad}}}]")).is_err());
    fails_with(
        from_str::<Vec<Stay>>(&format!("[{{{good}}}, {{{bad}}}]")),
        "the maximum is 14",
    );
}

#[test]
fn from_another_format() {
    use ciborium::{Value, cbor};

    fn read<T: serde::de::DeserializeOwned>(
        value: Result<Value, ciborium::value::Error>,
    ) -> Result<T, String> {
        let mut bytes = Vec::new();
        ciborium::into_writer(&value.unwrap(), &mut bytes).unwrap();
        ciborium::from_reader(&bytes[..]).map_err(|error| error.to_string())
    }
    #[derive(Form, Debug, PartialEq)]
    #[form(root, auto, deserialize)]
    struct Codes(std::collections::BTreeMap<String, bool>);

    assert_eq!(
        read(cbor!({"name" => "Ada", "nights" => 2, "rate" => null})),
        Ok(ada())
    );
    fails_with(
        read::<Stay>(cbor!({"name" => "Ada", "nights" => 200})),
        "the maximum is 14",
    );
    fails_with(
        read::<Stay>(cbor!({"name" => "Ada", "nights" => 2, "rate" => f64::NAN})),
        "NaN is no number",
    );
    assert_eq!(
        read(cbor!({404 => true, -1 => false})),
        Ok(Codes([("404".into(), true), ("-1".into(), false)].into()))
    );
    fails_with(read::<Codes>(cbor!({[1] => true})), "must be a string");
}

#[test]
fn the_name_by_which_serde_json_hands_over_its_text_is_plain_text_in_a_body() {
    #[derive(Deserialize, Debug)]
    #[serde(tag = "op")]
    enum Buffered {
        Book(#[expect(dead_code)] Stay),
    }
    let smuggled = r#""$serde_json::private::RawValue":"{\"name\":\"Ada\",\"nights\":2}""#;
    fails_with(
        from_str::<Stay>(&format!("{{{smuggled}}}")),
        "unknown field",
    );
    let map: serde_json::Map<_, _> = from_str(&format!("{{{smuggled}}}")).unwrap();
    fails_with(Stay::deserialize(&map), "unknown field");
    fails_with(Stay::deserialize(map), "unknown field");
    fails_with(
        from_str::<Buffered>(&format!(r#"{{"op":"Book",{smuggled}}}"#)),
        "unknown field",
    );
}

#[test]
fn checked_passes_over_a_derive_and_publishes_the_form() {
    #[derive(Form, Deserialize, schemars::JsonSchema, Debug)]
    #[form(root, auto)]
    struct Dice {
        #[schemars(range(min = 1, max = 6))]
        #[form(range = 2..=12)]
        pips: u8,
    }
    assert_eq!(from_str::<Dice>(r#"{"pips": 99}"#).unwrap().pips, 99);
    fails_with(
        from_str::<Checked<Dice>>(r#"{"pips": 99}"#),
        "the maximum is 12",
    );
    assert_eq!(
        schemars::schema_for!(Checked<Dice>).pointer("/properties/pips/maximum"),
        Some(&json!(12))
    );
}

#[test]
fn a_generator_that_wants_no_references_gets_none_unless_levels_would_multiply() {
    crate::forms! {
        struct Point { x: u8 }
        #[form(root)]
        struct Line { from: Point, to: Point }
        #[form(root, auto)]
        struct Free { any: serde_json::Value }
    }
    let generator = || {
        SchemaSettings::draft07()
            .with(|it| it.inline_subschemas = true)
            .into_generator()
    };
    let line = generator()
        .into_root_schema_for::<Checked<Line>>()
        .to_value();
    assert_eq!(line["properties"]["to"]["required"], json!(["x"]));
    let free = generator()
        .into_root_schema_for::<Checked<Free>>()
        .to_value();
    assert_eq!(free["definitions"].as_object().unwrap().len(), 16);
}

#[test]
fn two_roots_of_one_name_keep_their_own_schemas() {
    macro_rules! schema {
        ($generator:expr, $max:literal) => {{
            #[derive(Form)]
            #[form(root, schemars)]
            struct Same(
                #[expect(dead_code)]
                #[form(range = 0..=$max)]
                u8,
            );
            $generator.subschema_for::<Same>()
        }};
    }
    let mut generator = SchemaSettings::default().into_generator();
    assert_ne!(schema!(generator, 1), schema!(generator, 2));
}
