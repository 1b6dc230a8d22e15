//! nst/JSONTestSuite and the JSON Schema Test Suite, read from the folder `GPT_TEST_DATA`.

use std::{env, fs, path::PathBuf};

use conformance::{Json, Subject, Trial, judge_strictness, subject};

use crate::forms;

fn data(path: &str) -> PathBuf {
    PathBuf::from(env::var_os("GPT_TEST_DATA").expect("GPT_TEST_DATA is set")).join(path)
}

/// The string cases in one file of the JSON Schema suite: schema, string and verdict.
fn string_cases(file: &str) -> Vec<(Json, Json, bool)> {
    let text = fs::read(data("json-schema-test-suite").join(file)).unwrap();
    let mut cases = Vec::new();
    for group in Json::parse(&text).unwrap().elements() {
        for test in group.get("tests").unwrap().elements() {
            if let Some(string @ Json::String(_)) = test.get("data") {
                let valid = test.get("valid") == Some(&Json::Bool(true));
                cases.push((group.get("schema").unwrap().clone(), string.clone(), valid));
            }
        }
    }
    assert!(!cases.is_empty(), "{file}");
    cases
}

#[test]
#[ignore = "needs GPT_TEST_DATA: run dev/scripts/live/data.sh"]
fn json_texts() {
    let mut texts = 0;
    for entry in fs::read_dir(data("json-test-suite")).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        if name.starts_with("y_") {
            let body = fs::read(&path).unwrap();
            assert_eq!(
                judge_strictness(&body),
                !name.contains("duplicated_key"),
                "{name}"
            );
            (0..body.len()).for_each(|len| _ = judge_strictness(&body[..len]));
            texts += 1;
        }
    }
    assert!(texts > 0);
}

/// A pattern is compiled into its type, so each of the suite's needs a type here.
macro_rules! patterns {
    ($($pattern:literal)*) => {
        [$({
            forms! {
                #[form(root)]
                struct Matching(#[form(len = ..=200, pattern = $pattern)] String);
            }
            ($pattern, subject!(Matching))
        }),*]
    };
}

#[test]
#[ignore = "needs GPT_TEST_DATA: run dev/scripts/live/data.sh"]
fn ecma_262_patterns() {
    let subjects = patterns! {
        "^abc$" r"^\t$" r"^\cC$" r"^\cc$" r"^\d$" r"^\D$" r"^\w$" r"^\W$" r"^\s$" r"^\S$" r"\p{Letter}cole"
        r"\wcole" "[a-z]cole" r"^\d+$" r"^\p{digit}+$" "^a*$" "a+" r"^\p{Letter}+$"
    };
    for (schema, string, valid) in ["ecmascript-regex.json", "pattern.json"]
        .into_iter()
        .flat_map(string_cases)
    {
        let found = subjects
            .iter()
            .find(|(pattern, _)| schema.text("pattern") == Some(pattern));
        let (_, subject) = found.unwrap_or_else(|| panic!("no type for {schema}"));
        assert_eq!(
            (subject.check)(string.to_string().as_bytes()).is_ok(),
            valid,
            "{string} under {schema}"
        );
    }
}

macro_rules! holding {
    ($ty:ty) => {{
        forms! {
            #[form(root)]
            struct Holding($ty);
        }
        Subject {
            name: stringify!($ty),
            ..subject!(Holding)
        }
    }};
}

#[test]
#[ignore = "needs GPT_TEST_DATA: run dev/scripts/live/data.sh"]
fn formats() {
    for (format, subject) in [
        ("ipv4", holding!(std::net::Ipv4Addr)),
        ("ipv6", holding!(std::net::Ipv6Addr)),
        ("uuid", holding!(uuid::Uuid)),
        ("date", holding!(jiff::civil::Date)),
        ("date", holding!(chrono::NaiveDate)),
        ("date-time", holding!(jiff::Timestamp)),
        ("date-time", holding!(chrono::DateTime<chrono::Utc>)),
    ] {
        let trial = Trial::new(subject);
        for (_, string, valid) in string_cases(&format!("format/{format}.json")) {
            // These types hold no leap second and nine digits of fraction, and their forms say so.
            let text = string.as_str().unwrap();
            let beyond =
                format == "date-time" && (text.contains(":60") || text.contains(".9999999999"));
            let verdict = trial.judge(string.to_string().as_bytes());
            assert_eq!(
                verdict.is_ok(),
                valid && !beyond,
                "{string} as {}",
                subject.name
            );
        }
    }
}
