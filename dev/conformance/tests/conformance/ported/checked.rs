//! Types with garde's and validator's attributes get the verdicts of those crates.

use fastrand::Rng;
use gpt_runtime::{DecodeOwned, Form, Root};
use schemars::JsonSchema;
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use validator::Validate as _;

const MOST: usize = 6;

fn is_even(number: &u8, (): &()) -> garde::Result {
    let odd = || garde::Error::new("must be even");
    number.is_multiple_of(2).then_some(()).ok_or_else(odd)
}

fn fifty() -> u8 {
    50
}

#[derive(Deserialize, JsonSchema, garde::Validate, Form)]
#[form(root, auto)]
pub struct Garded {
    #[garde(range(min = 1, max = 14))]
    number: u8,
    #[garde(length(min = 3, max = MOST))]
    bytes: String,
    #[garde(length(chars, min = 2, max = 4), pattern("^[^x]*$"))]
    text: Option<String>,
    #[garde(length(max = 2), inner(length(utf16, min = 2, max = 5)))]
    texts: Vec<String>,
    #[garde(required, inner(custom(is_even)))]
    other: Option<u8>,
    #[garde(dive)]
    part: GardedPart,
}

#[derive(Deserialize, JsonSchema, garde::Validate, Form)]
#[form(auto)]
struct GardedPart {
    #[garde(range(min = 0.0, max = 1.0))]
    share: f64,
    #[serde(default = "fifty")]
    #[garde(range(max = 14))]
    number: u8,
}

#[derive(Deserialize, JsonSchema, validator::Validate, Form)]
#[form(root, auto)]
#[validate(schema(function = differ))]
pub struct Validated {
    #[validate(range(min = 1, max = 14, message = "one to fourteen"))]
    number: u8,
    #[validate(length(min = 3, max = 6))]
    bytes: String,
    #[validate(does_not_contain(pattern = "x"))]
    text: Option<String>,
    #[validate(length(min = 1, max = 2))]
    texts: Vec<String>,
    #[validate(required, range(exclusive_min = 0, exclusive_max = 14))]
    other: Option<u8>,
    #[validate(nested)]
    part: ValidatedPart,
}

/// All of it is in the form.
#[derive(Deserialize, JsonSchema, validator::Validate, Form)]
#[form(root, auto)]
struct ValidatedPart {
    #[validate(range(exclusive_min = 0.0, max = 1.0))]
    share: f64,
    #[validate(range(max = 14))]
    number: Option<u8>,
}

fn differ(value: &Validated) -> Result<(), validator::ValidationError> {
    let same = || validator::ValidationError::new("same");
    (value.other != Some(value.number))
        .then_some(())
        .ok_or_else(same)
}

/// Near each bound, on either side.
fn body(rng: &mut Rng) -> Value {
    let number = |rng: &mut Rng| rng.choice([0, 1, 2, 2, 4, 4, 6, 8, 12, 13, 14, 15]);
    let text = |rng: &mut Rng| {
        String::from_iter(
            (0..rng.usize(1..5))
                .filter_map(|_| rng.choice("aaaaabbbbé€😀x".chars().collect::<Vec<_>>())),
        )
    };
    let mut body = json!({
        "number": number(rng),
        "bytes": text(rng),
        "text": text(rng),
        "texts": Vec::from_iter((0..rng.usize(0..4)).map(|_| text(rng))),
        "other": number(rng),
        "part": {"share": rng.choice([0.0, 0.25, 0.5, 0.75, 1.0, 1.01]), "number": number(rng)},
    });
    match rng.u8(..12) {
        0 => body["other"] = Value::Null,
        1 => drop(body.as_object_mut().unwrap().remove("other")),
        2 => drop(body.as_object_mut().unwrap().remove("text")),
        3 => drop(body["part"].as_object_mut().unwrap().remove("number")),
        _ => {}
    }
    body
}

fn agrees<T: Root + DecodeOwned + DeserializeOwned>(is_valid: fn(&T) -> bool) {
    let (rng, mut valid) = (&mut Rng::with_seed(1), 0);
    for body in (0..20_000).map(|_| body(rng).to_string()) {
        let theirs = is_valid(&serde_json::from_str(&body).unwrap());
        assert_eq!(T::decode(&body).is_ok(), theirs, "{body}");
        valid += usize::from(theirs);
    }
    assert!((200..19_800).contains(&valid), "{valid} were valid");
}

#[test]
fn the_verdicts_are_gardes_and_validators() {
    agrees::<Garded>(|it| garde::Validate::validate(it).is_ok());
    agrees::<Validated>(|it| it.validate().is_ok());
}

#[test]
fn the_bounds_are_published() {
    let form: Value = Garded::SCHEMA.parse().unwrap();
    assert_eq!(
        form["properties"]["number"],
        json!({"type": "integer", "minimum": 1, "maximum": 14})
    );
    // One character may have three bytes.
    assert_eq!(
        form["properties"]["bytes"],
        json!({"type": "string", "minLength": 1, "maxLength": 6})
    );
    assert_eq!(form["properties"]["texts"]["maxItems"], 2);
    assert!(
        form["required"]
            .as_array()
            .unwrap()
            .contains(&json!("other"))
    );
    assert!(
        ValidatedPart::check(r#"{"share": 0}"#).is_err() && ValidatedPart::__FIRST_PASS.is_none()
    );
}

#[test]
fn a_bound_that_a_form_cannot_hold_is_left_to_its_crate() {
    const HALF: f64 = 0.5;

    #[derive(validator::Validate, Form)]
    #[form(root, auto)]
    struct Odd {
        #[validate(range(min = 10, exclusive_min = 0))]
        twice: Option<i32>,
        #[validate(range(max = HALF))]
        constant: Option<f64>,
        #[validate(range(max = u8::try_from(MOST).unwrap()))]
        computed: Option<u8>,
        #[validate(skip, range(min = 5))]
        skipped: Option<u8>,
    }

    let odd = Odd::decode(r#"{"twice": 10, "constant": 0.5, "computed": 6, "skipped": 1}"#);
    assert_eq!(odd.unwrap().skipped, Some(1));
    for body in [
        r#"{"twice": 1}"#,
        r#"{"constant": 0.6}"#,
        r#"{"computed": 7}"#,
    ] {
        assert!(Odd::decode(body).is_err(), "{body}");
    }
}
