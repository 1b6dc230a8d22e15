//! The schema of a `JsonSchema` type, with schemars' own formats put in standard words.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Value, json};

use crate::format::{DATE, LOCAL_TIME};

pub fn schema_of<T: JsonSchema + ?Sized>() -> Value {
    let settings = SchemaSettings::draft2020_12().with_transform(RecursiveTransform(standardize));
    settings
        .into_generator()
        .into_root_schema_for::<T>()
        .to_value()
}

fn standardize(schema: &mut Schema) {
    let Some(meaning) = schema
        .get("format")
        .and_then(Value::as_str)
        .and_then(meaning)
    else {
        return;
    };
    schema.remove("format");
    let all = schema.ensure_object().entry("allOf").or_insert(json!([]));
    if let Some(all) = all.as_array_mut() {
        all.push(meaning);
    }
}

/// What a format that names a Rust type says of values. Wide integers are left to tightening, which
/// cuts them to what every consumer holds.
fn meaning(format: &str) -> Option<Value> {
    let range = |min: i64, max: i64| json!({"minimum": min, "maximum": max});
    Some(match format {
        "int8" => range(i8::MIN.into(), i8::MAX.into()),
        "int16" => range(i16::MIN.into(), i16::MAX.into()),
        "int32" => range(i32::MIN.into(), i32::MAX.into()),
        "uint8" => range(0, u8::MAX.into()),
        "uint16" => range(0, u16::MAX.into()),
        "uint32" => range(0, u32::MAX.into()),
        "uint" | "uint64" | "uint128" => json!({"minimum": 0}),
        "int" | "int64" | "int128" | "float" | "double" => json!(true),
        "ip" => json!({"anyOf": [{"format": "ipv4"}, {"format": "ipv6"}]}),
        "partial-time" => json!({"pattern": format!("^{LOCAL_TIME}$")}),
        "partial-date-time" => json!({"pattern": format!("^{DATE}T{LOCAL_TIME}$")}),
        _ => return None,
    })
}
