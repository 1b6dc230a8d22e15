//! The extractor, on chosen texts. `dev/conformance` holds it to the reader on random ones.

mod ask;
mod choices;
mod compose;
mod consumers;
mod faults;
mod finding;
mod forms;
mod generated;
mod guide;
mod limits;
#[cfg(feature = "llama")]
mod local;
mod memory;
mod model_output;
mod outline;
mod quotes;
mod repair;
mod routes;
#[cfg(feature = "json-schema")]
mod schemas;
mod stream;
mod types;
