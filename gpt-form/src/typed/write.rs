//! Writes a form as JSON Schema, in the linker's order of keywords.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};

use super::{Count, Form, Id, Kind, Literal, Member, Number, Text, Unique};

impl Display for Form {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let reference = &|name: &str| crate::pointer::child("#/$defs", name);
        let mut writer = Writer {
            form: self,
            reference,
            f,
        };
        writer.open(self.root)?;
        let definitions = self.definitions();
        if !definitions.is_empty() {
            writer.f.write_str(r#","$defs":{"#)?;
            writer.each(definitions, |writer, (id, name)| {
                write!(writer.f, "{}:", Quoted(name))?;
                writer.schema(id)
            })?;
            writer.f.write_char('}')?;
        }
        writer.f.write_char('}')
    }
}

impl Form {
    /// The targets of the references within the root's reach, and their names.
    pub fn definitions(&self) -> BTreeMap<Id, &str> {
        let definition = |id| match &self[id].kind {
            Kind::Ref { name, target } => Some((*target, name.as_str())),
            _ => None,
        };
        self.bottom_up()
            .into_iter()
            .filter_map(definition)
            .collect()
    }

    /// The schema of one node, for a document in which `reference` leads to the definition of each name.
    pub fn schema(&self, id: Id, reference: &dyn Fn(&str) -> String) -> String {
        fmt::from_fn(|f| {
            Writer {
                form: self,
                reference,
                f,
            }
            .schema(id)
        })
        .to_string()
    }
}

struct Writer<'a, 'f> {
    form: &'a Form,
    reference: &'a dyn Fn(&str) -> String,
    f: &'a mut Formatter<'f>,
}

impl Writer<'_, '_> {
    fn schema(&mut self, id: Id) -> fmt::Result {
        self.open(id)?;
        self.f.write_char('}')
    }

    /// A schema without its closing brace.
    fn open(&mut self, id: Id) -> fmt::Result {
        let node = &self.form[id];
        self.f.write_char('{')?;
        let is_quoted = matches!(&node.kind, Kind::String(text) if text.is_quoted());
        let quoting = is_quoted.then_some("Must be copied exactly from the input.");
        let said = Vec::from_iter(node.description.as_deref().into_iter().chain(quoting));
        if !said.is_empty() {
            write!(self.f, r#""description":{},"#, Quoted(&said.join("\n\n")))?;
        }
        match &node.kind {
            Kind::Null => self.f.write_str(r#""type":"null""#),
            Kind::Bool => self.f.write_str(r#""type":"boolean""#),
            Kind::Number(number) => self.number(number),
            Kind::String(text) => self.string(text),
            Kind::Enum(values) => self.values(values),
            Kind::List(list) => {
                self.f.write_str(r#""type":"array","items":"#)?;
                self.schema(list.item)?;
                self.count("Items", list.count)?;
                match list.unique {
                    Unique::Items => self.f.write_str(r#","uniqueItems":true"#),
                    _ => Ok(()),
                }
            }
            Kind::Tuple(parts) => {
                self.f.write_str(r#""type":"array","prefixItems":["#)?;
                self.each(parts, |writer, part| writer.schema(*part))?;
                write!(self.f, r#"],"minItems":{0},"maxItems":{0}"#, parts.len())
            }
            Kind::Struct(members) => self.members(members),
            Kind::Map(map) => {
                self.f.write_str(r#""type":"object","propertyNames":"#)?;
                self.schema(map.key)?;
                self.f.write_str(r#","additionalProperties":"#)?;
                self.schema(map.value)?;
                self.count("Properties", map.count)
            }
            Kind::Union(branches) => {
                self.f.write_str(r#""anyOf":["#)?;
                self.each(branches, |writer, branch| writer.schema(*branch))?;
                self.f.write_char(']')
            }
            Kind::Ref { name, .. } => {
                write!(self.f, r#""$ref":{}"#, Quoted(&(self.reference)(name)))
            }
        }
    }

    fn number(&mut self, number: &Number) -> fmt::Result {
        let name = if number.integer { "integer" } else { "number" };
        write!(self.f, r#""type":"{name}""#)?;
        for (bound, keywords) in [
            (&number.min, ["minimum", "exclusiveMinimum"]),
            (&number.max, ["maximum", "exclusiveMaximum"]),
        ] {
            if let Some(bound) = bound {
                let keyword = keywords[usize::from(bound.exclusive)];
                write!(self.f, r#","{keyword}":{}"#, bound.value)?;
            }
        }
        (number.multiple_of.iter()).try_for_each(|it| write!(self.f, r#","multipleOf":{it}"#))
    }

    fn string(&mut self, text: &Text) -> fmt::Result {
        self.f.write_str(r#""type":"string""#)?;
        self.count("Length", text.len)?;
        if let Some(format) = text.format {
            write!(self.f, r#","format":"{}""#, format.name())?;
        }
        if let [first, others @ ..] = &text.patterns[..] {
            write!(self.f, r#","pattern":{}"#, Quoted(first))?;
            if !others.is_empty() {
                self.f.write_str(r#","allOf":["#)?;
                self.each(others, |writer, other| {
                    write!(writer.f, r#"{{"pattern":{}}}"#, Quoted(other))
                })?;
                self.f.write_char(']')?;
            }
        }
        Ok(())
    }

    fn values(&mut self, values: &[Literal]) -> fmt::Result {
        let integer = |it: &Literal| matches!(it, Literal::Number(it) if !it.is_float());
        if values.iter().all(|it| matches!(it, Literal::String(_))) {
            self.f.write_str(r#""type":"string","#)?;
        } else if values.iter().all(integer) {
            self.f.write_str(r#""type":"integer","#)?;
        }
        self.f.write_str(r#""enum":["#)?;
        self.each(values, |writer, value| value.fmt(writer.f))?;
        self.f.write_char(']')
    }

    fn members(&mut self, members: &[Member]) -> fmt::Result {
        self.f.write_str(r#""type":"object","properties":{"#)?;
        self.each(members, |writer, member| {
            write!(writer.f, "{}:", Quoted(&member.name))?;
            writer.schema(member.value)
        })?;
        self.f.write_str(r#"},"required":["#)?;
        let required = members.iter().filter(|member| member.required);
        self.each(required, |writer, it| Quoted(&it.name).fmt(writer.f))?;
        self.f.write_str(r#"],"additionalProperties":false"#)
    }

    fn count(&mut self, noun: &str, count: Count) -> fmt::Result {
        if count.min > 0 {
            write!(self.f, r#","min{noun}":{}"#, count.min)?;
        }
        (count.max.iter()).try_for_each(|max| write!(self.f, r#","max{noun}":{max}"#))
    }

    /// Writes `items` with commas between them.
    fn each<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T) -> fmt::Result,
    ) -> fmt::Result {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.f.write_char(',')?;
            }
            write(self, item)?;
        }
        Ok(())
    }
}

/// Text as a JSON string.
pub struct Quoted<'a>(pub &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            match c {
                '"' | '\\' => write!(f, "\\{c}")?,
                '\n' => f.write_str("\\n")?,
                '\r' => f.write_str("\\r")?,
                '\t' => f.write_str("\\t")?,
                ..' ' => write!(f, "\\u{:04x}", u32::from(c))?,
                _ => f.write_char(c)?,
            }
        }
        f.write_char('"')
    }
}
