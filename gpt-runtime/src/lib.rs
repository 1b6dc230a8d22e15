//! One Rust type gives a bounded JSON Schema and its one-pass validator.
