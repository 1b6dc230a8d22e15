//! Gives each keyword of one subschema its meaning, in that subschema's draft.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::dialect;
use gpt_form::pattern::NEEDS_BACKTRACKING;
use serde_json::{Map, Value};

use super::parse::Parser;
use super::stricter;
use super::{Condition, Members, NodeId, Type, child};
use crate::draft::Draft;
use crate::tighten::scalar::{Count, Floor, Number, Scalar, gcd};
use gpt_form::format::Format;

/// Base64 whose last character has no spare bits set, which every decoder takes.
const BASE64: &str = "^([A-Za-z0-9+/]{4})*\
    ([A-Za-z0-9+/][AQgw]==|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=)?$";

/// A keyword's condition, if it has one of its own, or why it is refused.
type Meaning = Result<Option<Condition>, String>;

pub struct Keywords<'p, 'a, 'n> {
    parser: &'p mut Parser<'a, 'n>,
    pointer: &'p str,
    keywords: &'a Map<String, Value>,
    draft: Draft,
}

impl<'p, 'a, 'n> Keywords<'p, 'a, 'n> {
    pub fn new(
        parser: &'p mut Parser<'a, 'n>,
        pointer: &'p str,
        keywords: &'a Map<String, Value>,
    ) -> Self {
        let draft = parser.index.scope(pointer).draft;
        Self {
            parser,
            pointer,
            keywords,
            draft,
        }
    }

    /// The nodes that a value must satisfy.
    pub fn read(mut self) -> Vec<NodeId> {
        let parts = self.parts();
        if self.get("nullable") != Some(&Value::Bool(true)) {
            return parts;
        }
        let branches = [Condition::All(parts), Condition::Types(vec![Type::Null])];
        let branches = branches.map(|it| self.parser.add(self.pointer, it));
        vec![
            self.parser
                .add(self.pointer, Condition::Any(branches.into())),
        ]
    }

    fn parts(&mut self) -> Vec<NodeId> {
        let only_ref = self.draft.ref_hides_siblings() && self.keywords.contains_key("$ref");
        let mut keywords: Vec<_> = self.keywords.iter().collect();
        // What leaves fewer cases goes first, and what multiplies them goes last.
        keywords.sort_by_key(|(keyword, _)| match keyword.as_str() {
            "type" => 0,
            "anyOf" | "oneOf" | "if" | "dependencies" | "dependentRequired"
            | "dependentSchemas" => 2,
            _ => 1,
        });
        let mut parts = Vec::new();
        for (keyword, value) in keywords {
            let at = child(self.pointer, keyword);
            if !self.draft.asserts(keyword) {
                self.check_known(keyword, &at);
            } else if only_ref && keyword != "$ref" {
                let what = "in this draft, a keyword beside \"$ref\" has no effect";
                self.parser.notes.ignore(&at, what);
            } else {
                match self.meaning(keyword, value, &at) {
                    Ok(condition) => parts.extend(condition.map(|it| self.parser.add(&at, it))),
                    Err(reason) => self.parser.notes.refuse(&at, reason),
                }
            }
        }
        let members = self.sibling("unevaluatedProperties");
        let items = self.sibling("unevaluatedItems");
        if members.is_none() && items.is_none() {
            return parts;
        }
        let inner = self.parser.add(self.pointer, Condition::All(parts));
        let condition = Condition::Unevaluated {
            inner,
            members,
            items,
        };
        vec![self.parser.add(self.pointer, condition)]
    }

    fn check_known(&mut self, keyword: &str, at: &str) {
        if keyword == "discriminator" {
            let what = r#"a tag's "enum" or "const" picks a branch, and "discriminator" does not"#;
            self.parser.notes.ignore(at, what);
        }
        if self.draft.annotates(keyword) {
            return;
        }
        let what = match Draft::Unstated.asserts(keyword) {
            true => format!("{keyword:?} is not a keyword in the draft that \"$schema\" names"),
            false => format!("unknown keyword {keyword:?}"),
        };
        self.parser.notes.unknown(at, what);
    }

    fn meaning(&mut self, keyword: &str, value: &'a Value, at: &str) -> Meaning {
        Ok(Some(match keyword {
            "$ref" | "$dynamicRef" | "$recursiveRef" => self.reference(keyword, text(value)?)?,
            "allOf" => Condition::All(self.subschemas(at, value)?),
            "anyOf" => Condition::Any(self.subschemas(at, value)?),
            "oneOf" => Condition::One(self.subschemas(at, value)?),
            "not" => Condition::Not(self.parser.subschema(at, value)),
            "if" => {
                let test = self.parser.subschema(at, value);
                let (then, otherwise) = (self.sibling("then"), self.sibling("else"));
                self.conditional(at, test, then, otherwise)
            }
            "type" => {
                let types = types(value)?;
                if self.draft == Draft::V4
                    && types.contains(&Type::Integer)
                    && !types.contains(&Type::Number)
                {
                    self.parser.notes.ignore(at, super::BARE_INTEGERS);
                }
                Condition::Types(types)
            }
            "enum" => self.values(at, list(value)?),
            "const" => self.values(at, std::slice::from_ref(value)),
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
                return self.bound(keyword, value);
            }
            "multipleOf" => multiple_of(value)?,
            "minLength" => Condition::Length(Count::at_least(count(value)?)),
            "maxLength" => Condition::Length(Count::at_most(count(value)?)),
            "pattern" => match self.parser.language(text(value)?) {
                Err(reason) if reason == NEEDS_BACKTRACKING => {
                    self.unsayable(at, NEEDS_BACKTRACKING, stricter::pattern(text(value)?))
                }
                language => Condition::Pattern(language?),
            },
            "format" => return self.format(at, text(value)?),
            "contentEncoding" | "contentMediaType" => return self.content(at, text(value)?),
            "minItems" => Condition::ItemCount(Count::at_least(count(value)?)),
            "maxItems" => Condition::ItemCount(Count::at_most(count(value)?)),
            "items" | "prefixItems" => return self.items(keyword, value, at),
            "uniqueItems" => {
                let unique = value.as_bool().ok_or("expected true or false")?;
                return Ok(unique.then_some(Condition::Unique));
            }
            "contains" => {
                let min = self.get("minContains").map_or(Ok(1), count)?;
                let max = self.get("maxContains").map(count).transpose()?;
                Condition::Contains(self.parser.subschema(at, value), Count { min, max })
            }
            "minProperties" => Condition::MemberCount(Count::at_least(count(value)?)),
            "maxProperties" => Condition::MemberCount(Count::at_most(count(value)?)),
            "properties" | "patternProperties" | "additionalProperties" => {
                let mut group = ["properties", "patternProperties", "additionalProperties"].iter();
                if group.find(|it| self.get(it).is_some()) != Some(&keyword) {
                    return Ok(None);
                }
                self.members()
            }
            "required" => self.required(names(value)?),
            "propertyNames" => Condition::Names(self.parser.subschema(at, value)),
            "dependencies" | "dependentRequired" | "dependentSchemas" => {
                self.dependencies(at, value)?
            }
            "nullable" => {
                return value
                    .as_bool()
                    .map(|_| None)
                    .ok_or("expected true or false".into());
            }
            // Each of these is read with the keyword that it qualifies.
            "then"
            | "else"
            | "additionalItems"
            | "minContains"
            | "maxContains"
            | "unevaluatedItems"
            | "unevaluatedProperties" => return Ok(None),
            _ => return Err("this keyword is not supported".to_owned()),
        }))
    }

    fn get(&self, keyword: &str) -> Option<&'a Value> {
        self.keywords
            .get(keyword)
            .filter(|_| self.draft.asserts(keyword))
    }

    fn sibling(&mut self, keyword: &str) -> Option<NodeId> {
        let schema = self.get(keyword)?;
        Some(self.parser.subschema(&child(self.pointer, keyword), schema))
    }

    fn subschemas(&mut self, at: &str, value: &'a Value) -> Result<Vec<NodeId>, String> {
        let schemas = list(value)?.iter().enumerate();
        Ok(schemas
            .map(|(i, it)| self.parser.subschema(&child(at, i), it))
            .collect())
    }

    fn reference(&mut self, keyword: &str, reference: &str) -> Result<Condition, String> {
        if keyword != "$ref" && self.parser.index.is_dynamic(reference) {
            return Err("the target depends on how this place is reached; use \"$ref\"".to_owned());
        }
        let target = self.parser.reference(self.pointer, reference)?;
        Ok(Condition::All(vec![target]))
    }

    fn conditional(
        &mut self,
        at: &str,
        test: NodeId,
        then: Option<NodeId>,
        otherwise: Option<NodeId>,
    ) -> Condition {
        let failed = self.parser.add(at, Condition::Not(test));
        let branches = [(test, then), (failed, otherwise)].map(|(test, outcome)| {
            let parts = vec![test, outcome.unwrap_or(NodeId::ANYTHING)];
            self.parser.add(at, Condition::All(parts))
        });
        Condition::Any(branches.into())
    }

    fn required(&mut self, names: Vec<String>) -> Condition {
        let members = self.get("properties").unwrap_or(&Value::Null);
        for name in names.iter().filter(|it| members[it]["readOnly"] == true) {
            let member = child(&child(self.pointer, "properties"), name);
            let what = "\"readOnly\" does not let a body leave out a required field";
            self.parser.notes.ignore(&child(&member, "readOnly"), what);
        }
        Condition::Required(names)
    }

    fn dependencies(&mut self, at: &str, value: &'a Value) -> Result<Condition, String> {
        let mut parts = Vec::new();
        for (name, dependent) in value.as_object().ok_or("expected an object")? {
            let at = child(at, name);
            let then = match dependent {
                Value::Array(_) => self.parser.add(&at, Condition::Required(names(dependent)?)),
                schema => self.parser.subschema(&at, schema),
            };
            let present = self
                .parser
                .add(&at, Condition::Required(vec![name.clone()]));
            let object = self.parser.add(&at, Condition::Types(vec![Type::Object]));
            let test = self.parser.add(&at, Condition::All(vec![object, present]));
            let condition = self.conditional(&at, test, Some(then), None);
            parts.push(self.parser.add(&at, condition));
        }
        Ok(Condition::All(parts))
    }

    /// An `enum`. An array or an object in it becomes the schema that admits only that value.
    fn values(&mut self, at: &str, values: &[Value]) -> Condition {
        let mut set = BTreeSet::new();
        let scalars = values.iter().filter_map(Scalar::new);
        let scalars = scalars.filter(|it| set.insert(it.clone())).collect();
        let scalars = Condition::Values(scalars, set);
        let mut branches: Vec<_> = values
            .iter()
            .filter_map(|it| self.container(at, it))
            .collect();
        if branches.is_empty() {
            return scalars;
        }
        branches.push(self.parser.add(at, scalars));
        Condition::Any(branches)
    }

    fn container(&mut self, at: &str, value: &Value) -> Option<NodeId> {
        let mut constant = |value| {
            let condition = self.values(at, std::slice::from_ref(value));
            self.parser.add(at, condition)
        };
        let conditions = match value {
            Value::Array(items) => [
                Condition::Types(vec![Type::Array]),
                Condition::ItemCount(Count::at_least(items.len() as u64)),
                Condition::Items {
                    prefix: items.iter().map(constant).collect(),
                    rest: NodeId::NOTHING,
                },
            ],
            Value::Object(values) => {
                let mut members = Members {
                    others: Some(NodeId::NOTHING),
                    ..Members::default()
                };
                for (name, value) in values {
                    members.insert(name, constant(value));
                }
                [
                    Condition::Types(vec![Type::Object]),
                    Condition::Required(members.order.clone()),
                    Condition::Members(Rc::new(members)),
                ]
            }
            _ => return None,
        };
        let parts = conditions.map(|it| self.parser.add(at, it));
        Some(self.parser.add(at, Condition::All(parts.into())))
    }

    fn bound(&self, keyword: &str, value: &Value) -> Meaning {
        // In draft 4 an exclusive keyword is a flag on the inclusive one.
        let has_flags = matches!(self.draft, Draft::V4 | Draft::Unstated);
        let flag = |keyword| has_flags && self.get(keyword) == Some(&Value::Bool(true));
        let exclusive = match keyword {
            "minimum" => flag("exclusiveMinimum"),
            "maximum" => flag("exclusiveMaximum"),
            _ if has_flags && value.is_boolean() => return Ok(None),
            _ if self.draft == Draft::V4 => return Err("draft 4 expects true or false".to_owned()),
            _ => true,
        };
        let value = Number::new(value).ok_or("expected a number")?;
        Ok(Some(if keyword.ends_with("inimum") {
            Condition::Minimum(Floor { value, exclusive })
        } else {
            let value = value.negated();
            Condition::Maximum(Floor { value, exclusive })
        }))
    }

    fn format(&mut self, at: &str, name: &str) -> Meaning {
        if let Some(format) = Format::named(name) {
            let language = self.parser.format(format);
            return Ok(Some(Condition::Format(format, language)));
        }
        if name == "regex" {
            let reason = "the format \"regex\" cannot be enforced";
            return Ok(Some(self.unsayable(at, reason, Some(stricter::regex()))));
        }
        if let Some(meaning) = dialect::format(name) {
            self.parser.label(self.pointer, name);
            let meaning = meaning
                .is_object()
                .then(|| self.parser.subschema(at, meaning));
            return Ok(meaning.map(|it| Condition::All(vec![it])));
        }
        self.parser
            .notes
            .unknown(at, format!("unknown format {name:?}"));
        Ok(None)
    }

    fn unsayable(
        &mut self,
        at: &str,
        reason: &'static str,
        stricter: Option<&'static Value>,
    ) -> Condition {
        let stricter = stricter.map(|it| self.parser.subschema(at, it));
        Condition::Unsayable { reason, stricter }
    }

    /// Validators of drafts 6 and 7 may check content, and those that do know these two kinds.
    fn content(&mut self, at: &str, kind: &str) -> Meaning {
        match kind {
            "base64" => {
                let fault = "validators differ on whether content is checked";
                self.parser.notes.narrow(at, fault, "it must be base64");
                Ok(Some(Condition::Pattern(self.parser.language(BASE64)?)))
            }
            "application/json" => Err("JSON within a string cannot be checked".to_owned()),
            _ => Ok(None),
        }
    }

    fn items(&mut self, keyword: &str, value: &'a Value, at: &str) -> Meaning {
        let (prefix, rest) = if keyword == "prefixItems" {
            (self.subschemas(at, value)?, self.sibling("items"))
        } else if self.get("prefixItems").is_some() {
            return Ok(None);
        } else if !value.is_array() {
            (Vec::new(), self.sibling("items"))
        } else if self.draft == Draft::V2020 {
            return Err("in 2020-12 a list of schemas is \"prefixItems\"".to_owned());
        } else {
            (self.subschemas(at, value)?, self.sibling("additionalItems"))
        };
        let rest = rest.unwrap_or(NodeId::ANYTHING);
        Ok(Some(Condition::Items { prefix, rest }))
    }

    fn members(&mut self) -> Condition {
        let mut members = Members {
            others: self.sibling("additionalProperties"),
            is_root_list: self.get("properties").is_some() && self.parser.is_root(self.pointer),
            ..Members::default()
        };
        for (name, _, value) in self.named_subschemas("properties") {
            members.insert(name, value);
        }
        for (pattern, at, value) in self.named_subschemas("patternProperties") {
            match self.parser.language(pattern) {
                Ok(language) => {
                    let key = self.parser.add(&at, Condition::Pattern(language));
                    members.patterns.push((key, value));
                }
                Err(reason) => self.parser.notes.refuse(&at, reason),
            }
        }
        Condition::Members(Rc::new(members))
    }

    /// Each name under a keyword, with the pointer to its subschema and that subschema's node.
    fn named_subschemas(&mut self, keyword: &str) -> Vec<(&'a str, String, NodeId)> {
        let at = child(self.pointer, keyword);
        let mut found = Vec::new();
        match self.get(keyword) {
            Some(Value::Object(schemas)) => {
                for (name, schema) in schemas {
                    let at = child(&at, name);
                    let node = self.parser.subschema(&at, schema);
                    found.push((name.as_str(), at, node));
                }
            }
            Some(_) => self.parser.notes.refuse(&at, "expected an object"),
            None => {}
        }
        found
    }
}

fn text(value: &Value) -> Result<&str, &'static str> {
    value.as_str().ok_or("expected a string")
}

fn list(value: &Value) -> Result<&[Value], &'static str> {
    value
        .as_array()
        .map(Vec::as_slice)
        .ok_or("expected an array")
}

fn names(value: &Value) -> Result<Vec<String>, &'static str> {
    let name = |name: &Value| name.as_str().map(str::to_owned);
    let names = value
        .as_array()
        .and_then(|it| it.iter().map(name).collect());
    names.ok_or("expected an array of field names")
}

fn count(value: &Value) -> Result<u64, &'static str> {
    match Number::new(value) {
        Some(Number::Integer(count)) if count >= 0 => Ok(count as u64),
        Some(Number::Float(count)) if count >= u64::from(u32::MAX) as f64 => Ok(count as u64),
        _ if value.is_string() => {
            Err("expected a whole number, and this is a string; remove its quotes")
        }
        _ => Err("expected a whole number that is not negative"),
    }
}

fn types(value: &Value) -> Result<Vec<Type>, String> {
    let one = |name: &Value| match name.as_str() {
        Some("null") => Ok(Type::Null),
        Some("boolean") => Ok(Type::Boolean),
        Some("integer") => Ok(Type::Integer),
        Some("number") => Ok(Type::Number),
        Some("string") => Ok(Type::String),
        Some("array") => Ok(Type::Array),
        Some("object") => Ok(Type::Object),
        _ => Err(format!("{name} is not a JSON Schema type")),
    };
    list(value)
        .unwrap_or(std::slice::from_ref(value))
        .iter()
        .map(one)
        .collect()
}

/// Reads the divisor as the decimal that was written, so that 0.1 is a tenth.
fn multiple_of(value: &Value) -> Result<Condition, &'static str> {
    let divisor = Number::new(value).filter(|&it| it > Number::Integer(0));
    let divisor = divisor.ok_or("expected a number above zero")?;
    let step = match divisor {
        Number::Integer(step) => Some(step as u128),
        Number::Float(divisor) => {
            let decimal = divisor.to_string();
            let places = decimal.split_once('.').map_or(0, |it| it.1.len());
            let digits = decimal.replace('.', "").parse::<u128>().ok();
            // Each place cancels at most one 2 and one 5.
            digits.map(|digits| (0..places).fold(digits, |rest, _| rest / gcd(rest, 10)))
        }
    };
    let step = step.and_then(|it| u64::try_from(it).ok());
    Ok(Condition::MultipleOf {
        step: step.ok_or("the divisor is too large for a 64-bit integer")?,
        fraction: (!divisor.is_whole()).then(|| divisor.to_f64()),
    })
}
