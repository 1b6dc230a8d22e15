//! A root under serde's `flatten`. `dev/scripts/features.sh` also runs this with serde_json's `arbitrary_precision`.

use gpt_runtime::Form;

#[derive(Debug, Form, PartialEq)]
#[form(root, auto, deserialize)]
struct Rates {
    #[form(range = 0.0..=1.0)]
    rates: Vec<f64>,
}

#[derive(Debug, serde::Deserialize)]
struct Outer {
    #[serde(flatten)]
    inner: Rates,
}

#[test]
fn a_float_is_a_number() {
    let outer: Outer = serde_json::from_str(r#"{"rates": [0.25, 1]}"#).unwrap();
    assert_eq!(outer.inner.rates, [0.25, 1.0]);
    let error = serde_json::from_str::<Outer>(r#"{"rates": [1.5]}"#).unwrap_err();
    assert!(error.to_string().contains("the maximum is 1"), "{error}");
}
