//! The extractor, on chosen texts. `dev/conformance` holds it to the reader on random ones.

mod ask;
mod choices;
mod consumers;
mod faults;
mod finding;
mod forms;
mod generated;
mod limits;
mod memory;
mod model_output;
mod repair;
mod routes;
mod stream;
mod types;
