//! The limits past which a schema is refused. The rustdoc of `Schema` states them.

/// JSON values in the document.
pub const MAX_VALUES: usize = 100_000;

/// Distinct regular expressions.
pub const MAX_PATTERNS: usize = 500;

/// References and combinators that stack on one value.
pub const MAX_COMPOSITION: usize = 64;

/// Steps of merging and splitting. Work is counted, not timed, so that every machine agrees.
pub const MAX_STEPS: usize = 1_000_000;

/// How many of the roots that are compiled together each add that many steps.
pub const MAX_STEP_SHARES: usize = 16;
