//! What OpenAPI, Gemini, pydantic, zod and schemars write beyond the drafts of JSON Schema.

use std::collections::HashMap;
use std::sync::LazyLock;

use serde_json::{Value, json};

use gpt_form::format::{DATE, LOCAL_TIME};
use gpt_form::pointer::child;

/// Whether a keyword that the drafts lack is known to change no verdict.
pub fn annotates(keyword: &str) -> bool {
    const KEYWORDS: &str = "contentSchema discriminator enumNames errorMessage example externalDocs \
        markdownDescription propertyOrdering xml";
    KEYWORDS.split(' ').any(|it| it == keyword)
}

/// For a known format that the drafts lack, the schema that says the same.
pub fn format(name: &str) -> Option<&'static Value> {
    // These only name a type, or a pattern that stands beside them.
    const LABELS: &str = "base64 base64url binary byte cidrv4 cidrv6 color cuid cuid2 decimal \
        directory-path double e164 emoji ends_with enum file-path float fraction hex includes int \
        int128 int64 ipv4interface ipv4network ipv6interface ipv6network ipvanyinterface \
        ipvanynetwork json-string jwt ksuid lowercase mac multi-host-uri name-email nanoid password \
        path starts_with ulid uppercase xid zoneinfo";
    static FORMATS: LazyLock<HashMap<String, Value>> = LazyLock::new(|| {
        let mut formats = HashMap::new();
        let mut add = |names: &str, meaning: Value| {
            formats.extend(names.split(' ').map(|it| (it.to_owned(), meaning.clone())));
        };
        add(LABELS, json!(true));
        for hash in ["md5", "sha1", "sha256", "sha384", "sha512"] {
            add(
                &format!("{hash}_hex {hash}_base64 {hash}_base64url"),
                json!(true),
            );
        }
        for bits in [8, 16, 32] {
            let half = 1_i64 << (bits - 1);
            add(
                &format!("int{bits}"),
                json!({"minimum": -half, "maximum": half - 1}),
            );
            add(
                &format!("uint{bits}"),
                json!({"minimum": 0, "maximum": 2 * half - 1}),
            );
        }
        add("uint uint64 uint128", json!({"minimum": 0}));
        add(
            "uuid1 uuid3 uuid4 uuid5 uuid6 uuid7 uuid8",
            json!({"format": "uuid"}),
        );
        add(
            "ip ipvanyaddress",
            json!({"anyOf": [{"format": "ipv4"}, {"format": "ipv6"}]}),
        );
        add(
            "partial-time",
            json!({"pattern": format!("^{LOCAL_TIME}$")}),
        );
        add(
            "partial-date-time",
            json!({"pattern": format!("^{DATE}T{LOCAL_TIME}$")}),
        );
        formats
    });
    FORMATS.get(name)
}

/// Shows `visit` each schema that is an object, with its pointer: first `schema`, and then those that
/// stand in it, in any draft, once `visit` has changed it.
///
/// # Errors
///
/// With the first error of `visit`.
pub fn rewrite<E>(
    schema: &mut Value,
    pointer: &str,
    visit: &mut impl FnMut(&mut Value, &str) -> Result<(), E>,
) -> Result<(), E> {
    if schema.is_object() {
        visit(schema, pointer)?;
    }
    for (keyword, value) in schema.as_object_mut().into_iter().flatten() {
        let pointer = child(pointer, keyword);
        match (holding(keyword), value) {
            (None, _) => {}
            (Some(Holding::Names), Value::Object(schemas)) => {
                for (name, schema) in schemas {
                    rewrite(schema, &child(&pointer, name), visit)?;
                }
            }
            (_, Value::Array(schemas)) => {
                for (position, schema) in schemas.iter_mut().enumerate() {
                    rewrite(schema, &child(&pointer, position), visit)?;
                }
            }
            (_, schema) => rewrite(schema, &pointer, visit)?,
        }
    }
    Ok(())
}

/// How a keyword holds subschemas.
#[derive(PartialEq, Eq)]
pub enum Holding {
    /// Each under a name.
    Names,
    /// One, or a list.
    Schemas,
}

/// How the keyword holds subschemas in any draft, if it does.
pub fn holding(keyword: &str) -> Option<Holding> {
    const NAMES: &str =
        "$defs definitions dependencies dependentSchemas patternProperties properties";
    const SCHEMAS: &str = "additionalItems additionalProperties allOf anyOf contains else if items not \
        oneOf prefixItems propertyNames then unevaluatedItems unevaluatedProperties";
    let kinds = [(NAMES, Holding::Names), (SCHEMAS, Holding::Schemas)];
    let found = kinds
        .into_iter()
        .find(|it| it.0.split(' ').any(|it| it == keyword));
    found.map(|it| it.1)
}
