//! Types as serde users write them, each ported with `Form` and one line, read as serde reads them.
//!
//! Bodies come from two sides: the schema that schemars gives the type, which knows nothing of the form; and the
//! form itself.

mod checked;
mod types;

use std::fmt::Debug;

use conformance::{Layout, Trial};
use fastrand::Rng;
use gpt_review::{Consumer, PublishedForm};
use gpt_runtime::{Checked, DecodeOwned, Root, Rule};
use serde_json::Value;

const BODIES: usize = 150;

/// What serde and `decode` make of a body, if serde takes it.
type Compare = fn(&str) -> Option<Result<(), gpt_runtime::Rejection>>;

fn compare<T: Root + DecodeOwned + serde::de::DeserializeOwned + PartialEq + Debug>(
    body: &str,
) -> Option<Result<(), gpt_runtime::Rejection>> {
    let theirs: T = serde_json::from_str(body).ok()?;
    Some(T::decode(body).map(|ours| assert_eq!(ours, theirs, "{body}")))
}

fn agrees(name: &str, form: &'static str, schema: Value, compare: Compare) {
    let from_schema = PublishedForm::try_from(schema).unwrap();
    let from_schema = from_schema
        .samples(1)
        .take(BODIES)
        .map(|body| body.to_string());
    let subject = conformance::Subject {
        form,
        ..conformance::zoo::subjects()[0]
    };
    let (trial, rng) = (Trial::new(subject), &mut Rng::with_seed(1));
    let admits = |body: &str| {
        conformance::Json::parse(body.as_bytes()).is_some_and(|body| trial.admits(&body))
    };
    // Some samples are near misses on purpose, such as a digit that is not ASCII for `\d`.
    let from_form = (0..BODIES).map(|_| trial.sample(Layout::Compact, rng));
    let from_form = from_form.filter(|body| admits(body));
    let mut same = 0;
    for body in from_schema.chain(from_form) {
        match compare(&body) {
            None => {}
            Some(Ok(())) => same += 1,
            Some(Err(rejection)) => {
                // The schema's bounds are the form's, but for those that a form adds.
                let beyond = match rejection.rule() {
                    Rule::Minimum { limit, .. } | Rule::Maximum { limit, .. } => {
                        limit.to_f64().abs() >= 2_f64.powi(53) - 1.0
                    }
                    rule => matches!(rule, Rule::UnknownMember { .. } | Rule::Depth { .. }),
                };
                assert!(beyond && !admits(&body), "{name}: {rejection}\n{body}");
            }
        }
    }
    assert!(
        same >= BODIES / 3,
        "{name}: only {same} bodies were compared"
    );
}

/// The providers that take what schemars gives `T`, and not what its form does, with why.
fn broken<T: Root + schemars::JsonSchema>() -> Vec<String> {
    let review =
        |schema: schemars::Schema| PublishedForm::try_from(schema.to_value()).unwrap().review();
    let (theirs, ours) = (
        review(schemars::schema_for!(T)),
        review(schemars::schema_for!(Checked<T>)),
    );
    let broken = Consumer::ALL
        .iter()
        .filter(|it| theirs.suits(**it) && !ours.suits(**it));
    broken
        .map(|it| format!("{}: {}", T::schema_name(), ours.clone().only([*it])))
        .collect()
}

macro_rules! ported {
    ($($root:ident)*) => {
        #[test]
        fn every_body_that_serde_takes_gives_the_same_value() {
            $(agrees(stringify!($root), types::$root::SCHEMA, schemars::schema_for!(types::$root).to_value(), compare::<types::$root>);)*
        }

        #[test]
        fn porting_fails_no_review_that_passed() {
            let broken = [$(broken::<types::$root>(),)* broken::<checked::Garded>(), broken::<checked::Validated>()].concat();
            assert!(broken.is_empty(), "{}", broken.join("\n"));
        }
    };
}

ported! {
    ReadFile WriteFile EditFile ListDirectory Search RunCommand Fetch Query Plot Embed CallFunction Outline
    Tags Invoice Meeting Classify Extraction Filtering Browse Issue Weather Migrate Config Remember Ping
}
