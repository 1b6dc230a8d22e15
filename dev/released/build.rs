//! A build script with all three kinds of input.

use gpt_compiler::{Build, BuildError, Schema, Tighten};

#[derive(schemars::JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Gauge {
    label: String,
    level: u8,
}

fn main() -> Result<(), BuildError> {
    let limits = Tighten::default().max_len(12).max_items(3).depth(2);
    Build::new()
        .rust("forms/ballot.rs")
        .schema(Schema::file("Parcel", "forms/parcel.json").tighten(limits))
        .schema(Schema::of::<Gauge>("Gauge").tighten(limits))
        .derive("serde::Serialize")
        .derive_for("Gauge", "Default")
        .compile()?;
    Ok(())
}
