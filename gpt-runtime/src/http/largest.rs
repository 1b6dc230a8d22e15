//! How large a compact body of a form can be.

use std::collections::HashMap;

use serde_json::Value;

/// A control character's escape. With no other escape than JSON demands, no character takes more.
const CHARACTER: u64 = 6;
/// Any integer of 128 bits, and any float in its shortest spelling.
const SCALAR: u64 = 40;

/// A number of bytes that no compact body of `form` passes.
pub(super) fn body(form: &str) -> u64 {
    let form: Value = form.parse().unwrap_or_default();
    Sizes {
        form: &form,
        known: HashMap::new(),
    }
    .of(&form, 0)
}

struct Sizes<'a> {
    form: &'a Value,
    known: HashMap<&'a str, u64>,
}

impl<'a> Sizes<'a> {
    fn of(&mut self, schema: &'a Value, depth: u32) -> u64 {
        let count = |keyword| schema[keyword].as_u64().unwrap_or(u64::MAX);
        let list = |keyword| schema[keyword].as_array().into_iter().flatten();
        // Nesting that deep would cost stack, and has no small answer anyway.
        if depth > 256 {
            return u64::MAX;
        } else if let Some(reference) = schema["$ref"].as_str() {
            let target = self.form.pointer(&reference[1..]).unwrap_or(&Value::Null);
            let size = self
                .known
                .get(reference)
                .copied()
                .unwrap_or_else(|| self.of(target, depth + 1));
            self.known.insert(reference, size);
            return size;
        } else if let Some(size) = list("enum")
            .chain(schema.get("const"))
            .map(|it| it.to_string().len())
            .max()
        {
            return size as u64;
        }
        // Each part is counted with the comma or the colon after it.
        let mut part = |schema: &'a Value| {
            if schema.is_object() {
                self.of(schema, depth + 1).saturating_add(1)
            } else {
                0
            }
        };
        let within = match schema["type"].as_str() {
            None => return list("anyOf").map(part).max().unwrap_or(u64::MAX),
            Some("string") => count("maxLength").saturating_mul(CHARACTER),
            Some("array") => {
                let each = part(&schema["items"]).saturating_mul(count("maxItems"));
                list("prefixItems")
                    .map(part)
                    .fold(each, u64::saturating_add)
            }
            Some("object") => {
                let entry = part(&schema["propertyNames"])
                    .saturating_add(part(&schema["additionalProperties"]));
                let members = schema["properties"].as_object().into_iter().flatten();
                let members = members.map(|(name, it)| {
                    part(it).saturating_add(Value::from(&**name).to_string().len() as u64 + 1)
                });
                members.fold(
                    entry.saturating_mul(count("maxProperties")),
                    u64::saturating_add,
                )
            }
            Some(_) => SCALAR,
        };
        within.saturating_add(2)
    }
}
