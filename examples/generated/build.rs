//! Compiles all three kinds of input into one file.

#[path = "forms/sensor.rs"]
mod sensor;

use gpt_compiler::{Build, BuildError, Schema, Tighten};

fn main() -> Result<(), BuildError> {
    let limits = Tighten::default().max_len(200).max_items(20).depth(3);
    let generated = Build::new()
        .rust("forms/poll.rs")
        .schema(Schema::file("Order", "forms/order.json").tighten(limits))
        .schema(Schema::all("forms/tools.yaml").tighten(limits))
        .schema(Schema::of::<sensor::Reading>("Reading").tighten(limits))
        .derive("serde::Serialize")
        .derive("serde::Deserialize")
        .compile()?;
    // Cargo shows these with `-vv`.
    for note in generated.report() {
        eprintln!("{note}");
    }
    Ok(())
}
