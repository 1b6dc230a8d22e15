//! Builds the largest forms that the compiler lets through, to show that the linker takes them too.

use anyhow::{Context, Result};
use gpt_compiler::{Schema, Tighten};
use serde_json::{Map, Value, json};

use crate::batch::{Job, ROOT, Rustc};
use crate::figures::generate;

/// A schema that grows with a number, and the depth to compile it at.
type Family = fn(u32) -> (Value, u32);

const FAMILIES: [(&str, Family); 3] = [
    ("two types that hold each other", |depth| {
        let node = |other: &str| {
            let [own, other] = ["#", other].map(|it| json!({"$ref": it}));
            json!({"type": "object", "properties": {"root": own, "other": other}})
        };
        let mut root = node("#/$defs/B");
        root["$defs"] = json!({"B": node("#/$defs/B")});
        (root, depth)
    }),
    ("a tagged tree with free-form leaves", |depth| {
        let branch = |kind: &str, held: Value| {
            let properties = json!({"kind": {"const": kind}, "held": held});
            json!({"type": "object", "description": kind, "properties": properties, "required": ["kind"]})
        };
        let list = json!({"type": "array", "items": {"$ref": "#"}});
        (
            json!({"oneOf": [branch("list", list), branch("any", json!({}))]}),
            depth,
        )
    }),
    ("many described fields", |count| {
        let kinds = [
            json!({"type": ["string", "null"], "format": "email", "pattern": "^a"}),
            json!({"type": "number", "exclusiveMinimum": -1.2345678901234567e300, "multipleOf": 0.001}),
            json!({"type": "object", "additionalProperties": {"type": "integer"}}),
            json!({"$ref": "#/$defs/Mood"}),
        ];
        let member = |index: u32| {
            let mut kind = kinds[index as usize % kinds.len()].clone();
            kind["description"] = "A \"quoted\"\nline.".into();
            (format!("field {index}"), kind)
        };
        let members: Map<_, _> = (0..count).map(member).collect();
        let mood = json!({"enum": ["glad", "sad", 1.5], "description": "How it is. ".repeat(40)});
        (
            json!({"type": "object", "properties": members, "$defs": {"Mood": mood}}),
            1,
        )
    }),
];

pub fn run(rustc: &Rustc) -> Result<()> {
    println!("the largest that compile");
    for (name, family) in FAMILIES {
        let code = |size| {
            let (schema, depth) = family(size);
            let schema = Schema::value(ROOT, schema).tighten(Tighten::default().depth(depth));
            generate(schema).ok().map(|it| it.code().to_owned())
        };
        let size = Vec::from_iter(1..=1024).partition_point(|&it| code(it).is_some()) as u32;
        let code = code(size).with_context(|| format!("{name} never compiles"))?;
        let bodies = Vec::new();
        let answer = rustc.answers(&[Job { code, bodies }]).remove(0);
        let form = answer.with_context(|| format!("{name}, at {size}"))?.form;
        println!("  {name}, at {size}: {} KiB", form.to_string().len() >> 10);
    }
    Ok(())
}
