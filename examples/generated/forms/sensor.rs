//! Stands for another crate's types, which have `JsonSchema` but no bounds.

#![allow(dead_code)]

use std::net::IpAddr;

use schemars::JsonSchema;

/// What a sensor measured.
#[derive(JsonSchema)]
pub struct Reading {
    sensor: String,
    from: IpAddr,
    sequence: u32,
    measure: Measure,
    #[schemars(length(max = 4))]
    labels: Option<Vec<String>>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Measure {
    Offline,
    Celsius(f64),
    Wind { knots: u8, degrees: u16 },
}
