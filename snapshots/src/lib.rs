//! What the examples publish and generate, kept under review.
//!
//! After a change on purpose, `cargo insta review` shows each difference and records it.

/// A form with a line for each keyword, in its published order.
pub fn pretty(form: &str) -> String {
    let form: serde_json::Value = serde_json::from_str(form).expect("a form is JSON");
    format!("{form:#}")
}

#[cfg(doctest)]
#[doc = include_str!("../../docs/serving.md")]
struct AddressGuide;

#[cfg(doctest)]
#[doc = include_str!("../../docs/review.md")]
struct ReviewGuide;
