//! The differential test can fail: it finds each fault that is planted here.

use std::panic::catch_unwind;

use conformance::{Json, Layout, Oracle, Subject, Trial, subject};
use fastrand::Rng;
use gpt_runtime::Root;

use crate::forms;

forms! {
    #[form(root, depth = 3)]
    struct Sample {
        #[form(range = 1..=9)]
        n: u8,
        #[form(len = 2..=5)]
        text: String,
        #[form(items = ..=3, unique)]
        flags: Vec<u8>,
        #[form(range = 0.0..=0.5)]
        share: f64,
        next: Option<Box<Sample>>,
    }
}

fn fault_in(subject: Subject) -> String {
    let panic = catch_unwind(|| Trial::new(subject).run(1, 3000)).expect_err(subject.form);
    *panic.downcast().unwrap()
}

fn with_form_changed(from: &str, to: &str) -> Subject {
    assert!(Sample::SCHEMA.contains(from), "{from}");
    Subject {
        form: Sample::SCHEMA.replace(from, to).leak(),
        ..subject!(Sample)
    }
}

#[test]
fn a_form_that_is_off_by_one_is_caught() {
    for (from, to) in [
        (r#""maximum":9"#, r#""maximum":8"#),
        (r#""maximum":9"#, r#""maximum":10"#),
        (r#""minLength":2"#, r#""minLength":3"#),
        (r#""maxLength":5"#, r#""maxLength":4"#),
        (r#""maxItems":3"#, r#""maxItems":2"#),
        (r#""uniqueItems":true"#, r#""uniqueItems":false"#),
        (r#""maximum":0.5"#, r#""exclusiveMaximum":0.5"#),
        (r#"["n","text""#, r#"["text""#),
        (
            r##"{"$ref":"#/$defs/Sample2"}"##,
            r##"{"$ref":"#/$defs/Sample2"},{"type":"boolean"}"##,
        ),
    ] {
        assert!(
            fault_in(with_form_changed(from, to)).contains("the oracle says"),
            "{to}"
        );
    }
}

#[test]
fn a_form_that_breaks_a_rule_is_caught() {
    for (from, to, rule) in [
        (r#","maxLength":5"#, "", "bounded"),
        (
            r#""additionalProperties":false"#,
            r#""additionalProperties":true"#,
            "closed",
        ),
        (r#"["n","text""#, r#"["text","n""#, "order"),
        ("anyOf", "oneOf", "one type"),
        ("$defs/Sample3", "$defs/Sample2", "cycle"),
        (r#"{"$ref""#, r#"{"description":"x","$ref""#, "beside"),
    ] {
        assert!(
            fault_in(with_form_changed(from, to)).contains(rule),
            "{rule}"
        );
    }
}

#[test]
fn a_decoder_that_loses_something_is_caught() {
    let decode = |body: &[u8]| {
        let mut value = Sample::decode(body)?;
        value.text.make_ascii_lowercase();
        Ok(serde_json::to_vec(&value).unwrap())
    };
    assert!(
        fault_in(Subject {
            decode,
            ..subject!(Sample)
        })
        .contains("decoded as")
    );
}

#[test]
fn the_oracle_judges_integers_exactly_in_every_spelling() {
    let oracle = Oracle::new(r#"{"type":"integer","minimum":0,"maximum":9007199254740992}"#);
    let rng = &mut Rng::with_seed(1);
    for (number, admitted) in [
        ("-0", true),
        ("700e-2", true),
        ("9007199254740992", true),
        ("9007199254740993", false),
        ("7.0000000000000000001", false),
        ("1e-400", false),
        ("1e400", false),
    ] {
        for _ in 0..100 {
            let body = Layout::Wild.write(&Json::Number(number.to_owned()), rng);
            assert_eq!(
                oracle.admits(&Json::parse(body.as_bytes()).unwrap()),
                admitted,
                "{body}"
            );
        }
    }
}
