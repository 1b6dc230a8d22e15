//! The entry point of `#[derive(Form)]`. Use it through `gpt-runtime`.
