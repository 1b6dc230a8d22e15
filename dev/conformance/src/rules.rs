//! The rules that every published form keeps, whatever its types.

use std::collections::HashMap;

use crate::Json;

/// The definition that a `$ref` names.
pub(crate) fn resolve<'a>(form: &'a Json, target: &str) -> Option<&'a Json> {
    form.get("$defs")?
        .get(&percent_decoded(target.strip_prefix("#/$defs/")?)?)
}

fn percent_decoded(text: &str) -> Option<String> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (hex, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend(rest.bytes());
    }
    String::from_utf8(bytes).ok()
}

/// Checks `form`, and names the first rule that it breaks.
pub(crate) fn check(form: &Json) -> Result<(), String> {
    let mut walk = Walk {
        form,
        finished: HashMap::new(),
    };
    let root = form
        .members()
        .iter()
        .filter(|(keyword, _)| keyword != "$defs");
    let root = Json::Object(root.cloned().collect());
    require(root.get("$ref").is_none(), "the root is inlined", &root)?;
    walk.schema(&root)?;
    let defined = form
        .get("$defs")
        .map(|definitions| definitions.members().len());
    require(defined != Some(0), "`$defs` is left out when empty", form)?;
    require(
        defined.unwrap_or(0) == walk.finished.len(),
        "every definition is used",
        form,
    )
}

fn require(holds: bool, rule: &str, schema: &Json) -> Result<(), String> {
    holds
        .then_some(())
        .ok_or_else(|| format!("broken rule: {rule}\nin {schema}"))
}

struct Walk<'a> {
    form: &'a Json,
    /// For each definition entered, whether it has been left.
    finished: HashMap<String, bool>,
}

impl Walk<'_> {
    fn schema(&mut self, schema: &Json) -> Result<(), String> {
        if let Some(target) = schema.text("$ref") {
            require(
                schema.members().len() == 1,
                "nothing stands beside `$ref`",
                schema,
            )?;
            return self.reference(target, schema);
        }
        let has = |keyword| schema.get(keyword).is_some();
        let kind = ["anyOf", "enum"]
            .into_iter()
            .find(|keyword| has(keyword))
            .or(schema.text("type"));
        let allowed = match kind {
            Some("anyOf") => "anyOf",
            Some("enum") => "type enum",
            Some("null" | "boolean") => "type",
            Some("integer") => "type minimum maximum multipleOf",
            Some("number") => "type minimum maximum exclusiveMinimum exclusiveMaximum multipleOf",
            Some("string") => "type minLength maxLength pattern format",
            Some("array") => "type items prefixItems minItems maxItems uniqueItems",
            Some("object") if has("propertyNames") => {
                "type additionalProperties propertyNames minProperties maxProperties"
            }
            Some("object") => "type properties required additionalProperties",
            _ => return require(false, "a schema has one type", schema),
        };
        let known = |keyword: &str| {
            keyword == "description" || allowed.split(' ').any(|known| known == keyword)
        };
        require(
            schema.members().iter().all(|(keyword, _)| known(keyword)),
            "only the common keywords are used",
            schema,
        )?;
        require(
            is_bounded(schema, kind.unwrap()),
            "everything is bounded, and admits a value",
            schema,
        )?;
        if kind == Some("object") && !has("propertyNames") {
            check_record(schema)?;
        }
        if has("format") {
            let portable = schema
                .text("pattern")
                .is_none_or(|pattern| !pattern.contains(r"\d"));
            require(
                portable,
                "a format's pattern spells digits as `[0-9]`",
                schema,
            )?;
        }
        let lists = ["anyOf", "prefixItems", "properties"]
            .into_iter()
            .filter_map(|keyword| schema.get(keyword));
        let singles = ["items", "additionalProperties", "propertyNames"]
            .into_iter()
            .filter_map(|keyword| schema.get(keyword));
        let singles = singles.filter(|schema| **schema != Json::Bool(false));
        lists
            .flat_map(Json::children)
            .chain(singles)
            .try_for_each(|schema| self.schema(schema))
    }

    fn reference(&mut self, target: &str, schema: &Json) -> Result<(), String> {
        if let Some(&finished) = self.finished.get(target) {
            return require(finished, "no `$ref` cycle", schema);
        }
        let definition =
            resolve(self.form, target).ok_or_else(|| format!("{target} is not defined"))?;
        self.finished.insert(target.to_owned(), false);
        self.schema(definition)?;
        self.finished.insert(target.to_owned(), true);
        Ok(())
    }
}

fn is_bounded(schema: &Json, kind: &str) -> bool {
    let number = |keyword| schema.number::<f64>(keyword);
    let sized = |min, max| number(max).is_some_and(|max| number(min).unwrap_or(0.0) <= max);
    match kind {
        "anyOf" | "enum" => !schema.get(kind).unwrap().elements().is_empty(),
        "integer" | "number" => {
            let min = number("minimum").or(number("exclusiveMinimum"));
            let max = number("maximum").or(number("exclusiveMaximum"));
            min.zip(max)
                .is_some_and(|(min, max)| min <= max && min.is_finite() && max.is_finite())
        }
        "string" => sized("minLength", "maxLength"),
        "array" => match schema.get("prefixItems") {
            Some(prefix) => {
                [number("minItems"), number("maxItems")]
                    == [Some(prefix.elements().len() as f64); 2]
            }
            None => schema.get("items").is_some() && sized("minItems", "maxItems"),
        },
        "object" if schema.get("propertyNames").is_some() => {
            schema.get("additionalProperties").is_some() && sized("minProperties", "maxProperties")
        }
        _ => true,
    }
}

fn check_record(schema: &Json) -> Result<(), String> {
    let closed = schema.get("additionalProperties") == Some(&Json::Bool(false));
    require(closed, "a struct is closed", schema)?;
    let mut names = schema
        .get("properties")
        .map_or(&[][..], Json::members)
        .iter();
    let required = schema.get("required").map_or(&[][..], Json::elements);
    let in_order = required
        .iter()
        .all(|required| names.any(|(name, _)| required.as_str() == Some(name)));
    require(in_order, "`required` has the fields' order", schema)
}
