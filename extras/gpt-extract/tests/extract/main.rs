//! The extractor, on chosen texts. `dev/conformance` holds it to the reader on random ones.

mod ask;
mod choices;
mod consumers;
mod faults;
mod forms;
mod limits;
mod model_output;
mod repair;
mod stream;
mod types;
