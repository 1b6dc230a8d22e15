//! The protocol's rules, G1 to G31, each in a test that names it; then the server and the extractor.

mod act;
mod arrival;
mod axum;
mod fixture;
mod form;
mod refusal;
mod server;
