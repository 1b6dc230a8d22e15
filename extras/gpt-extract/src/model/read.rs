//! Reads schema text as a model. Whatever the model cannot say exactly is an error.

use std::collections::{HashMap, HashSet};

use gpt_schema::format::Format;
use gpt_schema::keyword::REMARKS;
use gpt_schema::pointer;

use super::{Bound, Count, Id, Kind, List, Literal, Map, Member, Model, Number, Text, Unique};
use crate::Error;
use crate::decimal::Decimal;
use crate::json::{Json, Value};

impl Model {
    /// Reads a form whose JSON nests at most `depth` times.
    pub fn read(text: &str, depth: usize) -> Result<Self, Error> {
        gpt_runtime::check_json(text, depth)
            .map_err(|why| Error::at("", format!("the form is not strict JSON: {why}")))?;
        let document = Json::strict(text, depth).expect("it is strict JSON");
        let mut reader = Reader::default();
        let located = |Foreign(at, why)| Error::at(document.pointer_to(at), why);
        reader.document(&document).map_err(located)?;
        Ok(reader.model)
    }
}

/// Where in the text a schema leaves the dialect, and how.
struct Foreign(usize, String);

fn foreign<T>(json: &Json, why: impl Into<String>) -> Result<T, Foreign> {
    Err(Foreign(json.at, why.into()))
}

#[derive(Default)]
struct Reader<'a> {
    model: Model,
    /// Each node's schema. A node is read after those before it, so nothing recurses.
    sources: Vec<&'a Json>,
    /// By the `$ref` that leads to each.
    definitions: HashMap<String, (&'a str, Id)>,
}

/// A schema, and the keywords that were read from it.
struct Keywords<'a> {
    schema: &'a Json,
    taken: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn document(&mut self, document: &'a Json) -> Result<(), Foreign> {
        self.node(document);
        for entry in (document.get("$defs").and_then(Json::entries)).unwrap_or_default() {
            let definition = (&*entry.name, self.node(&entry.value));
            (self.definitions).insert(pointer::child("#/$defs", &entry.name), definition);
        }
        while let Some(&schema) = self.sources.get(self.model.nodes.len()) {
            let Some(entries) = schema.entries() else {
                return foreign(schema, "a form's schemas are objects that name a `type`");
            };
            let is_root = self.model.nodes.is_empty();
            let taken = if is_root { vec!["$defs"] } else { Vec::new() };
            let mut keywords = Keywords { schema, taken };
            let kind = self.kind(&mut keywords)?;
            let known = |name| keywords.taken.contains(&name) || REMARKS.contains(&name);
            if let Some(other) = entries.iter().find(|entry| !known(&*entry.name)) {
                return foreign(&other.value, "a form does not have this keyword here");
            }
            let description = schema.get("description").and_then(Json::as_str);
            self.model.add(description.map(str::to_owned), kind);
        }
        self.check_cycle()?;
        self.check_scalars()
    }

    fn node(&mut self, schema: &'a Json) -> Id {
        self.sources.push(schema);
        Id(self.sources.len() - 1)
    }

    fn nodes(&mut self, schemas: &'a Json) -> Result<Vec<Id>, Foreign> {
        Ok(filled(schemas)?.iter().map(|it| self.node(it)).collect())
    }

    fn kind(&mut self, keywords: &mut Keywords<'a>) -> Result<Kind, Foreign> {
        if let Some(reference) = keywords.take("$ref") {
            let Some(&(name, target)) = self.definitions.get(string(reference)?) else {
                return foreign(
                    reference,
                    "a form refers only to entries of its own `$defs`",
                );
            };
            let name = name.to_owned();
            return Ok(Kind::Ref { name, target });
        }
        if let Some(branches) = keywords.take("anyOf") {
            return self.nodes(branches).map(Kind::Union);
        }
        let declared = keywords.take("type");
        if let Some(values) = keywords.take("enum") {
            return literals(filled(values)?, declared);
        }
        if let Some(value) = keywords.take("const") {
            return literals(std::slice::from_ref(value), declared);
        }
        match declared.and_then(Json::as_str) {
            Some("null") => Ok(Kind::Null),
            Some("boolean") => Ok(Kind::Bool),
            Some("integer") => keywords.number(true),
            Some("number") => keywords.number(false),
            Some("string") => keywords.text(),
            Some("array") => self.array(keywords),
            Some("object") => self.object(keywords),
            _ => foreign(
                declared.unwrap_or(keywords.schema),
                "a form's schemas have one `type`, or else `enum`, `anyOf` or `$ref`",
            ),
        }
    }

    fn array(&mut self, keywords: &mut Keywords<'a>) -> Result<Kind, Foreign> {
        let count = keywords.count(["minItems", "maxItems"])?;
        if let Some(parts) = keywords.take("prefixItems") {
            let ids = self.nodes(parts)?;
            if (count.min, count.max) != (ids.len(), Some(ids.len())) {
                return foreign(
                    parts,
                    "a form's tuples have `minItems` and `maxItems` of their size",
                );
            }
            return Ok(Kind::Tuple(ids));
        }
        let Some(item) = keywords.take("items") else {
            return foreign(keywords.schema, "a form's arrays have `items`");
        };
        let unique = match keywords.take("uniqueItems") {
            Some(flag) if flag.value == Value::Bool(true) => Unique::Items,
            Some(flag) if flag.value != Value::Bool(false) => {
                return foreign(flag, "this must be a boolean");
            }
            _ => Unique::Nothing,
        };
        let item = self.node(item);
        Ok(Kind::List(List {
            item,
            count,
            unique,
        }))
    }

    fn object(&mut self, keywords: &mut Keywords<'a>) -> Result<Kind, Foreign> {
        match (
            keywords.take("additionalProperties"),
            keywords.schema.get("propertyNames"),
        ) {
            (Some(others), None) if others.value == Value::Bool(false) => self.members(keywords),
            (Some(value), Some(key)) => {
                keywords.take("propertyNames");
                Ok(Kind::Map(Map {
                    key: self.node(key),
                    value: self.node(value),
                    count: keywords.count(["minProperties", "maxProperties"])?,
                }))
            }
            _ => foreign(
                keywords.schema,
                "a form's objects have `\"additionalProperties\": false`, or are maps with `propertyNames`",
            ),
        }
    }

    fn members(&mut self, keywords: &mut Keywords<'a>) -> Result<Kind, Foreign> {
        let entries = match keywords.take("properties") {
            Some(json) => {
                (json.entries()).map_or_else(|| foreign(json, "this must be an object"), Ok)?
            }
            None => &[],
        };
        let names = keywords.take("required").map_or(Ok(&[][..]), array)?;
        let mut required = names
            .iter()
            .map(string)
            .collect::<Result<HashSet<_>, _>>()?;
        let members = entries.iter().map(|entry| Member {
            name: entry.name.to_string(),
            value: self.node(&entry.value),
            required: required.remove(&*entry.name),
            is_nullish: false,
        });
        let members = members.collect();
        match names
            .iter()
            .find(|name| name.as_str().is_some_and(|it| required.contains(it)))
        {
            Some(name) => foreign(name, "this member is required, but `properties` lacks it"),
            None => Ok(Kind::Struct(members)),
        }
    }

    /// Takes away the nodes that nothing names, again and again. A cycle is left over.
    fn check_cycle(&self) -> Result<(), Foreign> {
        let nodes = &self.model.nodes;
        let mut mentions = vec![0_usize; nodes.len()];
        for child in nodes.iter().flat_map(|node| node.kind.children()) {
            mentions[child.0] += 1;
        }
        let mut free: Vec<_> = (0..nodes.len()).filter(|&it| mentions[it] == 0).collect();
        while let Some(index) = free.pop() {
            for Id(child) in nodes[index].kind.children() {
                mentions[child] -= 1;
                free.extend((mentions[child] == 0).then_some(child));
            }
        }
        match mentions.iter().position(|&count| count > 0) {
            Some(index) => foreign(self.sources[index], "a form has no `$ref` cycle"),
            None => Ok(()),
        }
    }

    /// A map's keys must be strings, and a set's items scalars.
    fn check_scalars(&self) -> Result<(), Foreign> {
        let is_string = |kind: &Kind| match kind {
            Kind::Enum(values) => values.iter().all(|it| matches!(it, Literal::String(_))),
            _ => matches!(kind, Kind::String(_)),
        };
        let is_scalar = |kind: &Kind| {
            !matches!(
                kind,
                Kind::List(_) | Kind::Tuple(_) | Kind::Struct(_) | Kind::Map(_)
            )
        };
        // What passed a test once is not looked at again.
        let mut passed = [HashSet::new(), HashSet::new()];
        let mut all = |id, test: usize| {
            let mut pending = vec![id];
            while let Some(id) = pending.pop() {
                match &self.model[id].kind {
                    _ if !passed[test].insert(id) => {}
                    kind @ (Kind::Union(_) | Kind::Ref { .. }) => pending.extend(kind.children()),
                    kind if [is_string(kind), is_scalar(kind)][test] => {}
                    _ => return false,
                }
            }
            true
        };
        let (string, scalar) = (0, 1);
        for (node, source) in self.model.nodes.iter().zip(&self.sources) {
            match &node.kind {
                Kind::Map(map) if !all(map.key, string) => {
                    return foreign(source, "a form's `propertyNames` admit only strings");
                }
                Kind::List(list) if list.unique == Unique::Items && !all(list.item, scalar) => {
                    return foreign(source, "a form has `uniqueItems` only for scalars");
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl<'a> Keywords<'a> {
    fn take(&mut self, keyword: &'a str) -> Option<&'a Json> {
        self.taken.push(keyword);
        self.schema.get(keyword)
    }

    fn count(&mut self, keywords: [&'a str; 2]) -> Result<Count, Foreign> {
        let [min, max] = keywords.map(|keyword| {
            let size = |json: &Json| match number(json)? {
                size if size.is_whole() && size.to_f64() >= 0.0 => Ok(size.to_f64() as usize),
                _ => foreign(json, "this must be a whole number, and not below zero"),
            };
            self.take(keyword).map(size).transpose()
        });
        let (min, max) = (min?.unwrap_or(0), max?);
        Ok(Count { min, max })
    }

    fn number(&mut self, integer: bool) -> Result<Kind, Foreign> {
        let mut bound = |inclusive, exclusive| {
            // If a schema has both, the other is left over, and so refused.
            let is_exclusive = self.schema.get(inclusive).is_none();
            let json = self.take(if is_exclusive { exclusive } else { inclusive });
            Ok(json.map(number).transpose()?.map(|value| Bound {
                value,
                exclusive: is_exclusive,
            }))
        };
        let min = bound("minimum", "exclusiveMinimum")?;
        let max = bound("maximum", "exclusiveMaximum")?;
        let factor = |json| match number(json)? {
            factor if factor.is_factor() => Ok(factor),
            _ => foreign(json, "this must be above zero, and have at most 38 digits"),
        };
        let multiple_of = self.take("multipleOf").map(factor).transpose()?;
        Ok(Kind::Number(Number {
            integer,
            min,
            max,
            multiple_of,
        }))
    }

    fn text(&mut self) -> Result<Kind, Foreign> {
        let len = self.count(["minLength", "maxLength"])?;
        let mut patterns = Vec::from_iter(self.take("pattern").map(string).transpose()?);
        for part in self.take("allOf").map_or(Ok(&[][..]), array)? {
            match part.entries() {
                Some([only]) if &*only.name == "pattern" => patterns.push(string(&only.value)?),
                _ => return foreign(part, "a form has `allOf` only for further patterns"),
            }
        }
        let format = |json| match Format::named(string(json)?) {
            None => foreign(json, "this is no format that a form can have"),
            Some(format) if format.omission().is_some() && patterns.is_empty() => {
                foreign(json, "a form has this format only beside a `pattern`")
            }
            Some(format) => Ok(format),
        };
        let format = self.take("format").map(format).transpose()?;
        let patterns = patterns.into_iter().map(str::to_owned).collect();
        Ok(Kind::String(Text {
            len,
            format,
            patterns,
        }))
    }
}

fn literals(values: &[Json], declared: Option<&Json>) -> Result<Kind, Foreign> {
    let declared = declared.map(string).transpose()?;
    let literal = |json: &Json| match (&json.value, declared) {
        (Value::Null, None | Some("null")) => Ok(Literal::Null),
        (Value::Bool(value), None | Some("boolean")) => Ok(Literal::Bool(*value)),
        (Value::String(text), None | Some("string")) => Ok(Literal::String(text.to_string())),
        (Value::Number(value), None | Some("number")) => Ok(Literal::Number((**value).clone())),
        (Value::Number(value), Some("integer")) if value.is_whole() => {
            Ok(Literal::Number((**value).clone()))
        }
        _ => foreign(
            json,
            "a form lists only scalars, each of the schema's `type`",
        ),
    };
    values
        .iter()
        .map(literal)
        .collect::<Result<_, _>>()
        .map(Kind::Enum)
}

fn string(json: &Json) -> Result<&str, Foreign> {
    json.as_str()
        .map_or_else(|| foreign(json, "this must be a string"), Ok)
}

fn number(json: &Json) -> Result<Decimal, Foreign> {
    match &json.value {
        Value::Number(number) => Ok((**number).clone()),
        _ => foreign(json, "this must be a number"),
    }
}

fn array(json: &Json) -> Result<&[Json], Foreign> {
    json.items()
        .map_or_else(|| foreign(json, "this must be an array"), Ok)
}

fn filled(json: &Json) -> Result<&[Json], Foreign> {
    match array(json)? {
        [] => foreign(json, "this must not be empty"),
        items => Ok(items),
    }
}
