//! Keywords and bounds, as all of our crates read and write them.

/// Annotations that can be skipped unread.
pub const REMARKS: &[&str] = &[
    "$comment",
    "$schema",
    "default",
    "deprecated",
    "description",
    "examples",
    "readOnly",
    "title",
    "writeOnly",
];

/// The largest integer that every JSON implementation holds exactly.
pub const MAX_SAFE: i128 = (1 << 53) - 1;

/// Whether a bound is so far out that no model's reply comes near it, as `auto`'s fallbacks are.
pub fn is_vast(keyword: &str, value: f64) -> bool {
    match keyword {
        "maxLength" | "maxItems" | "maxProperties" => value >= 1e6,
        "maximum" | "exclusiveMaximum" => value >= MAX_SAFE as f64,
        "minimum" | "exclusiveMinimum" => value <= -MAX_SAFE as f64,
        _ => false,
    }
}

/// The shortest spelling of a bound that reads back as `float`.
pub fn spell(float: f64) -> String {
    if float.fract() == 0.0 && float.abs() < 1e15 {
        format!("{}", float + 0.0)
    } else {
        format!("{float:?}")
    }
}
