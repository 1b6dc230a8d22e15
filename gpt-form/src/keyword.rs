//! The keywords that tell a model's runtime nothing.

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
