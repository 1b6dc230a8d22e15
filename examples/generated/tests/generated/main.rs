//! Tests of `Build`, through the code that this crate's build script made and through its API.

mod builder;
mod forms;
mod json_schema_impl;
mod schemas;
mod unasked;
