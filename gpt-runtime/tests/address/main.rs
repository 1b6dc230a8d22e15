//! An address against the protocol's rules; then the server and the extractor.

mod act;
mod arrival;
mod axum;
mod fixture;
mod form;
mod refusal;
mod server;
