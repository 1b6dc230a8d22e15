//! Reads schema text as a form. Whatever a form cannot say exactly is an error.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::value::RawValue as Json;

use super::{Bound, Count, Form, Id, Kind, List, Literal, Map, Member, Number, Text, Unique};
use crate::decimal::Decimal;
use crate::format::Format;
use crate::keyword::REMARKS;
use crate::{Error, pointer};

impl Form {
    /// Reads the text of a form, in which no object repeats a name.
    pub fn read(text: &str) -> Result<Self, Error> {
        // Raw values keep every digit of a bound, and may nest without limit.
        let document: &Json = serde_json::from_str(text)
            .map_err(|why| Error::at("", format!("the form is not JSON: {why}")))?;
        let mut reader = Reader::default();
        let located = |Foreign(at, why)| Error::at(pointer_to(document, at), why);
        reader.document(document).map_err(located)?;
        Ok(reader.form)
    }
}

/// Where in the text a schema leaves the dialect, and how.
struct Foreign(*const u8, String);

fn foreign<T>(json: &Json, why: impl Into<String>) -> Result<T, Foreign> {
    Err(Foreign(json.get().as_ptr(), why.into()))
}

#[derive(Default)]
struct Reader<'a> {
    form: Form,
    /// Each node's schema. A node is read after those before it, so nothing recurses.
    sources: Vec<&'a Json>,
    /// By the `$ref` that leads to each.
    definitions: HashMap<String, (String, Id)>,
}

/// A schema, and those of its keywords that are yet to be read.
struct Keywords<'a> {
    schema: &'a Json,
    left: Vec<(String, &'a Json)>,
}

impl<'a> Reader<'a> {
    fn document(&mut self, document: &'a Json) -> Result<(), Foreign> {
        self.node(document);
        while let Some(&schema) = self.sources.get(self.form.nodes.len()) {
            let Ok(left) = entries(schema) else {
                return foreign(
                    schema,
                    "this is no schema that a form can have; write an object with a `type`",
                );
            };
            let mut keywords = Keywords { schema, left };
            if self.form.nodes.is_empty()
                && let Some(definitions) = keywords.take("$defs")
            {
                for (name, schema) in entries(definitions)? {
                    let (reference, id) = (pointer::child("#/$defs", &name), self.node(schema));
                    self.definitions.insert(reference, (name, id));
                }
            }
            let kind = self.kind(&mut keywords)?;
            let description = keywords.take("description").and_then(|it| string(it).ok());
            if let Some((_, other)) = keywords.left.iter().find(|it| !REMARKS.contains(&&*it.0)) {
                return foreign(other, "a form cannot have this keyword here; remove it");
            }
            self.form.add(description, kind);
        }
        self.check_cycle()?;
        self.check_scalars()
    }

    fn node(&mut self, schema: &'a Json) -> Id {
        self.sources.push(schema);
        Id(self.sources.len() - 1)
    }

    fn nodes(&mut self, schemas: &'a Json) -> Result<Vec<Id>, Foreign> {
        Ok(filled(schemas)?
            .into_iter()
            .map(|it| self.node(it))
            .collect())
    }

    fn kind(&mut self, keywords: &mut Keywords<'a>) -> Result<Kind, Foreign> {
        if let Some(reference) = keywords.take("$ref") {
            let Some((name, target)) = self.definitions.get(&string(reference)?).cloned() else {
                return foreign(
                    reference,
                    "this leads to no entry of the form's own `$defs`; put its target there",
                );
            };
            return Ok(Kind::Ref { name, target });
        }
        if let Some(branches) = keywords.take("anyOf") {
            return self.nodes(branches).map(Kind::Union);
        }
        let declared = keywords.take("type");
        if let Some(values) = keywords.take("enum") {
            return literals(&filled(values)?, declared);
        }
        if let Some(value) = keywords.take("const") {
            return literals(&[value], declared);
        }
        match declared.and_then(|it| string(it).ok()).as_deref() {
            Some("null") => Ok(Kind::Null),
            Some("boolean") => Ok(Kind::Bool),
            Some("integer") => keywords.number(true),
            Some("number") => keywords.number(false),
            Some("string") => keywords.text(),
            Some("array") => self.array(keywords),
            Some("object") => self.object(keywords),
            _ => foreign(
                declared.unwrap_or(keywords.schema),
                "this schema needs one `type`, or else `enum`, `anyOf` or `$ref`",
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
                    "this tuple may have another size; set `minItems` and `maxItems` to its size",
                );
            }
            return Ok(Kind::Tuple(ids));
        }
        let Some(item) = keywords.take("items") else {
            return foreign(keywords.schema, "this array may hold anything; add `items`");
        };
        let unique = match keywords.take("uniqueItems").map(|it| (it, it.get())) {
            Some((_, "true")) => Unique::Items,
            None | Some((_, "false")) => Unique::Nothing,
            Some((flag, _)) => return foreign(flag, "this must be a boolean"),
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
            keywords.take("propertyNames"),
        ) {
            (Some(others), None) if others.get() == "false" => self.members(keywords),
            (Some(value), Some(key)) => Ok(Kind::Map(Map {
                key: self.node(key),
                value: self.node(value),
                count: keywords.count(["minProperties", "maxProperties"])?,
            })),
            _ => foreign(
                keywords.schema,
                "this object allows unknown fields; add `\"additionalProperties\": false`, or for a map, `propertyNames`",
            ),
        }
    }

    fn members(&mut self, keywords: &mut Keywords<'a>) -> Result<Kind, Foreign> {
        let entries = keywords
            .take("properties")
            .map_or(Ok(Vec::new()), entries)?;
        let names = keywords.take("required").map_or(Ok(Vec::new()), array)?;
        let mut required = names
            .iter()
            .map(|it| string(it))
            .collect::<Result<HashSet<_>, _>>()?;
        let members = entries.into_iter().map(|(name, schema)| Member {
            value: self.node(schema),
            required: required.remove(&name),
            name,
            is_nullish: false,
        });
        let members = members.collect();
        match names
            .iter()
            .find(|it| string(it).is_ok_and(|it| required.contains(&it)))
        {
            Some(name) => foreign(name, "this field is required, but `properties` lacks it"),
            None => Ok(Kind::Struct(members)),
        }
    }

    /// Takes away the nodes that nothing names, again and again. A cycle is left over.
    fn check_cycle(&self) -> Result<(), Foreign> {
        let nodes = &self.form.nodes;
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
            Some(index) => foreign(
                self.sources[index],
                "this is part of a `$ref` cycle; write out each level",
            ),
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
                match &self.form[id].kind {
                    _ if !passed[test].insert(id) => {}
                    kind @ (Kind::Union(_) | Kind::Ref { .. }) => pending.extend(kind.children()),
                    kind if [is_string(kind), is_scalar(kind)][test] => {}
                    _ => return false,
                }
            }
            true
        };
        let (string, scalar) = (0, 1);
        for (node, source) in self.form.nodes.iter().zip(&self.sources) {
            match &node.kind {
                Kind::Map(map) if !all(map.key, string) => {
                    return foreign(source, "`propertyNames` must admit only strings");
                }
                Kind::List(list) if list.unique == Unique::Items && !all(list.item, scalar) => {
                    return foreign(source, "`uniqueItems` works only on scalars; remove it");
                }
                _ => {}
            }
        }
        Ok(())
    }
}

impl<'a> Keywords<'a> {
    fn take(&mut self, keyword: &str) -> Option<&'a Json> {
        let position = self.left.iter().position(|it| it.0 == keyword)?;
        Some(self.left.remove(position).1)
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
            let is_exclusive = self.left.iter().all(|it| it.0 != inclusive);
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
        for part in self.take("allOf").map_or(Ok(Vec::new()), array)? {
            match entries(part).as_deref() {
                Ok([(name, pattern)]) if name == "pattern" => patterns.push(string(pattern)?),
                _ => {
                    return foreign(
                        part,
                        "`allOf` may hold only further patterns; merge the rest into its schema",
                    );
                }
            }
        }
        let format = |json| match Format::named(&string(json)?) {
            None => foreign(json, "this is no format that a form can have"),
            Some(format) if format.omission().is_some() && patterns.is_empty() => foreign(
                json,
                "this format is enforced only in part; add a `pattern` that says which",
            ),
            Some(format) => Ok(format),
        };
        let format = self.take("format").map(format).transpose()?;
        Ok(Kind::String(Text::new(len, format, patterns)))
    }
}

fn literals(values: &[&Json], declared: Option<&Json>) -> Result<Kind, Foreign> {
    let declared = declared.map(string).transpose()?;
    let literal = |json: &&Json| match (json.get(), number(json), declared.as_deref()) {
        ("null", _, None | Some("null")) => Ok(Literal::Null),
        (word @ ("true" | "false"), _, None | Some("boolean")) => Ok(Literal::Bool(word == "true")),
        (text, _, None | Some("string")) if text.starts_with('"') => {
            string(json).map(Literal::String)
        }
        (_, Ok(value), None | Some("number")) => Ok(Literal::Number(value)),
        (_, Ok(value), Some("integer")) if value.is_whole() => Ok(Literal::Number(value)),
        _ => foreign(
            json,
            "each listed value must be a scalar of the schema's `type`",
        ),
    };
    values
        .iter()
        .map(literal)
        .collect::<Result<_, _>>()
        .map(Kind::Enum)
}

fn string(json: &Json) -> Result<String, Foreign> {
    serde_json::from_str(json.get()).or_else(|_| foreign(json, "this must be a string"))
}

fn number(json: &Json) -> Result<Decimal, Foreign> {
    match json.get().as_bytes()[0] {
        b'-' | b'0'..=b'9' => Ok(Decimal::new(json.get())),
        _ => foreign(json, "this must be a number"),
    }
}

fn array(json: &Json) -> Result<Vec<&Json>, Foreign> {
    serde_json::from_str(json.get()).or_else(|_| foreign(json, "this must be an array"))
}

fn filled(json: &Json) -> Result<Vec<&Json>, Foreign> {
    match array(json)? {
        items if items.is_empty() => foreign(json, "this must not be empty"),
        items => Ok(items),
    }
}

/// An object's members, in the order of the text.
fn entries(json: &Json) -> Result<Vec<(String, &Json)>, Foreign> {
    let members: BTreeMap<String, &Json> =
        serde_json::from_str(json.get()).or_else(|_| foreign(json, "this must be an object"))?;
    let mut members = Vec::from_iter(members);
    members.sort_by_key(|it| it.1.get().as_ptr());
    Ok(members)
}

/// The pointer of the value within `json` that begins `at` an address.
fn pointer_to(mut json: &Json, at: *const u8) -> String {
    let mut path = String::new();
    loop {
        let items = array(json).into_iter().flatten().enumerate();
        let mut inner = (items.map(|(index, it)| (index.to_string(), it)))
            .chain(entries(json).into_iter().flatten());
        let Some((step, inner)) =
            inner.find(|it| it.1.get().as_bytes().as_ptr_range().contains(&at))
        else {
            return path;
        };
        (path, json) = (pointer::child(&path, step), inner);
    }
}
