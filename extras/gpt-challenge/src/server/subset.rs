//! Rewrites a form in the protocol's subset, or says which member stands in the way.

use serde_json::{Map, Value};

use crate::wire::Schema;
use crate::wire::schema::Outside;

/// Inlining can multiply a recursive form. These keep a challenge within what clients will read.
const MAX_SCHEMAS: usize = 2_000;
const MAX_NESTING: usize = 40;

/// The same set of values as `form`, with its references inlined.
pub(super) fn from_form(form: &str) -> Result<Schema, String> {
    let form: Value = serde_json::from_str(form).map_err(|error| error.to_string())?;
    let mut inliner = Inliner {
        form: &form,
        schemas_left: MAX_SCHEMAS,
    };
    let inlined = inliner.inline(&form, 0).ok_or_else(|| {
        format!(
            "with its references inlined, the form has over {MAX_SCHEMAS} schemas or \
             {MAX_NESTING} levels; lower its `depth`"
        )
    })?;
    Schema::new(inlined).map_err(|outside| format!("{outside}; {}", remedy(&outside)))
}

fn remedy(outside: &Outside) -> &'static str {
    match outside.keyword.as_deref().unwrap_or_default() {
        "anyOf" => "give an `Option` #[form(optional)], and an enum only unit variants",
        "pattern" | "format" => "use a plain string with a `len`",
        "propertyNames" | "minProperties" | "maxProperties" => "use a struct or a list, not a map",
        "prefixItems" => "use a struct, not a tuple",
        "uniqueItems" => "use a plain list",
        _ => "use a simpler type",
    }
}

struct Inliner<'a> {
    form: &'a Value,
    schemas_left: usize,
}

impl Inliner<'_> {
    /// Keeps every keyword that it cannot remove, for [`Schema::new`] to refuse.
    fn inline(&mut self, schema: &Value, nesting: usize) -> Option<Value> {
        self.schemas_left = self
            .schemas_left
            .checked_sub(1)
            .filter(|_| nesting <= MAX_NESTING)?;
        let Some(keywords) = schema.as_object() else {
            return Some(schema.clone());
        };
        // In a form, only a description stands beside `$ref` or `anyOf`.
        let only_branch =
            keywords
                .get("anyOf")
                .and_then(|branches| match &branches.as_array()?[..] {
                    [branch] => Some(branch),
                    _ => None,
                });
        let referent = || {
            self.form
                .pointer(keywords.get("$ref")?.as_str()?.strip_prefix('#')?)
        };
        if let Some(same) = only_branch.or_else(referent) {
            let mut inlined = self.inline(same, nesting)?;
            if let Some((inlined, text)) = inlined.as_object_mut().zip(keywords.get("description"))
            {
                inlined.insert("description".to_owned(), text.clone());
            }
            return Some(inlined);
        }

        let mut inlined = Map::new();
        for (keyword, value) in keywords {
            let value = match (keyword.as_str(), value) {
                ("$defs", _) => continue,
                ("items" | "additionalProperties", _) => self.inline(value, nesting + 1)?,
                ("properties", Value::Object(members)) => members
                    .iter()
                    .map(|(name, member)| Some((name.clone(), self.inline(member, nesting + 1)?)))
                    .collect::<Option<_>>()?,
                _ => value.clone(),
            };
            inlined.insert(keyword.clone(), value);
        }
        Some(inlined.into())
    }
}
