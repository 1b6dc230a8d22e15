//! Walks a document from its root, and builds a node for each subschema that can be reached.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::rc::Rc;

use crate::file::MAX_NESTING;
use gpt_form::pointer::steps;
use serde_json::Value;

use super::keywords::Keywords;
use super::{Condition, Node, NodeId, Source, Type, child};
use crate::draft::Draft;
use crate::index::Index;
use crate::tighten::limits::{MAX_COMPOSITION, MAX_PATTERNS, MAX_VALUES};
use crate::tighten::report::Notes;
use gpt_form::format::Format;
use gpt_form::pattern::Language;

/// Reads a schema. A keyword that is refused is left out, so that later stages can add their
/// errors; `None` means that they cannot safely run.
pub fn parse(document: &Value, roots: &[String], notes: &mut Notes) -> Option<Source> {
    if let Err(reason) = check_size(document, 0, 0, &mut 0) {
        notes.refuse("", reason);
        return None;
    }
    let mut parser = Parser {
        index: Index::new(document),
        source: Source {
            nodes: Vec::new(),
            roots: Vec::new(),
            labels: BTreeMap::new(),
        },
        by_pointer: HashMap::new(),
        queue: VecDeque::new(),
        languages: HashMap::new(),
        formats: BTreeMap::new(),
        notes,
    };
    parser.add("", Condition::All(Vec::new()));
    parser.add("", Condition::Any(Vec::new()));
    parser.add("", Condition::Types(vec![Type::String]));
    for pointer in roots {
        let root = parser.subschema(pointer, document.pointer(pointer)?);
        parser.source.roots.push(root);
    }
    while let Some((id, schema)) = parser.queue.pop_front() {
        parser.fill(id, schema);
    }

    let source = parser.source;
    let mut heights = vec![Height::Unknown; source.nodes.len()];
    for id in (0..heights.len()).map(NodeId) {
        if let Err((id, reason)) = height(&source, id, 0, &mut heights) {
            notes.refuse(&source[id].pointer, reason);
            return None;
        }
    }
    Some(source)
}

pub struct Parser<'a, 'n> {
    pub index: Index<'a>,
    pub notes: &'n mut Notes,
    source: Source,
    by_pointer: HashMap<String, NodeId>,
    queue: VecDeque<(NodeId, &'a Value)>,
    languages: HashMap<String, Result<Rc<Language>, String>>,
    formats: BTreeMap<Format, Rc<Language>>,
}

impl<'a> Parser<'a, '_> {
    pub fn add(&mut self, pointer: &str, condition: Condition) -> NodeId {
        self.source.nodes.push(Node {
            pointer: pointer.to_owned(),
            condition,
            title: None,
            description: None,
            name: None,
        });
        NodeId(self.source.nodes.len() - 1)
    }

    /// The node of the subschema at `pointer`, which is filled in later.
    pub fn subschema(&mut self, pointer: &str, schema: &'a Value) -> NodeId {
        if let Some(&id) = self.by_pointer.get(pointer) {
            return id;
        }
        let id = self.add(pointer, Condition::All(Vec::new()));
        self.by_pointer.insert(pointer.to_owned(), id);
        self.queue.push_back((id, schema));
        id
    }

    pub fn label(&mut self, pointer: &str, format: &str) {
        let labels = &mut self.source.labels;
        labels.insert(pointer.to_owned(), format.to_owned());
    }

    pub fn is_root(&self, pointer: &str) -> bool {
        self.source.roots.contains(&self.by_pointer[pointer])
    }

    pub fn reference(&mut self, from: &str, reference: &str) -> Result<NodeId, String> {
        let (pointer, schema) = self.index.resolve(from, reference)?;
        let id = self.subschema(&pointer, schema);
        self.source.nodes[id.0].name = Some(steps(&pointer).last().unwrap_or_default());
        Ok(id)
    }

    pub fn language(&mut self, pattern: &str) -> Result<Rc<Language>, String> {
        if !self.languages.contains_key(pattern) && self.languages.len() == MAX_PATTERNS {
            return Err(format!(
                "the schema is past the limit of {MAX_PATTERNS} patterns"
            ));
        }
        let known = self.languages.entry(pattern.to_owned());
        known
            .or_insert_with(|| Language::new(pattern).map(Rc::new))
            .clone()
    }

    pub fn format(&mut self, format: Format) -> Rc<Language> {
        self.formats
            .entry(format)
            .or_insert_with(|| Language::of(format).into())
            .clone()
    }

    fn fill(&mut self, id: NodeId, schema: &'a Value) {
        let pointer = self.source[id].pointer.clone();
        let keywords = match schema {
            Value::Object(keywords) => keywords,
            Value::Bool(true) => return,
            Value::Bool(false) => {
                self.source.nodes[id.0].condition = Condition::Any(Vec::new());
                return;
            }
            _ => {
                return self
                    .notes
                    .refuse(&pointer, "a schema is an object, true or false");
            }
        };
        if let Some(uri) = keywords.get("$schema")
            && Draft::from_uri(uri).is_none()
        {
            let reason = format!("{uri} is none of the drafts 4, 6, 7, 2019-09 and 2020-12");
            self.notes.refuse(&child(&pointer, "$schema"), reason);
        }
        let parts = Keywords::new(self, &pointer, keywords).read();
        let text = |keyword| {
            schema[keyword]
                .as_str()
                .map(str::trim)
                .filter(|it| !it.is_empty())
        };
        let node = &mut self.source.nodes[id.0];
        node.condition = Condition::All(parts);
        node.title = text("title").map(str::to_owned);
        node.description = text("description").map(str::to_owned);
    }
}

/// Limits the work of every later stage. A value also counts for the length of its pointer, which
/// its node and its notes repeat.
pub fn check_size(
    value: &Value,
    depth: usize,
    pointer: usize,
    size: &mut usize,
) -> Result<(), String> {
    *size += 1 + pointer / 256;
    if *size > MAX_VALUES {
        return Err(format!(
            "the schema is past the limit of {MAX_VALUES} JSON values"
        ));
    }
    if depth > MAX_NESTING {
        return Err(format!(
            "the schema nests deeper than the limit of {MAX_NESTING} levels"
        ));
    }
    let mut check = |value, step: usize| check_size(value, depth + 1, pointer + step + 1, size);
    match value {
        Value::Array(items) => items.iter().try_for_each(|item| check(item, 1)),
        Value::Object(members) => members.iter().try_for_each(|it| check(it.1, it.0.len())),
        _ => Ok(()),
    }
}

#[derive(Clone, Copy)]
enum Height {
    Unknown,
    Visiting,
    Known(usize),
}

/// How many conditions stack on one value, beneath `id`. Later stages recurse that deep.
fn height(
    source: &Source,
    id: NodeId,
    depth: usize,
    heights: &mut [Height],
) -> Result<usize, (NodeId, String)> {
    // A level of composition is two nodes: the subschema and its keyword.
    let within_limit = |height: usize| match depth + height <= 2 * MAX_COMPOSITION {
        true => Ok(height),
        false => Err((
            id,
            format!("references and combinators stack deeper than the limit of {MAX_COMPOSITION}"),
        )),
    };
    match heights[id.0] {
        Height::Known(height) => return within_limit(height),
        Height::Visiting => {
            let reason = "this schema refers to itself without entering a field or an item";
            return Err((id, reason.to_owned()));
        }
        Height::Unknown => heights[id.0] = Height::Visiting,
    }
    let parts = match &source[id].condition {
        Condition::All(parts) | Condition::Any(parts) | Condition::One(parts) => parts.as_slice(),
        Condition::Not(inner) | Condition::Unevaluated { inner, .. } => std::slice::from_ref(inner),
        _ => &[],
    };
    let mut own = within_limit(0)?;
    for &part in parts {
        own = own.max(1 + height(source, part, depth + 1, heights)?);
    }
    heights[id.0] = Height::Known(own);
    Ok(own)
}
