//! Finds what a `$ref` refers to, within the one document.

use std::collections::HashMap;
use std::rc::Rc;

use crate::dialect::{Holding, holding};
use fluent_uri::pct_enc::{EStr, encoder::IFragment};
use fluent_uri::{Iri, IriRef};
use serde_json::Value;

use crate::draft::Draft;
use gpt_form::pointer::child;

/// What holds within one schema resource.
#[derive(Clone)]
pub struct Scope {
    pub draft: Draft,
    /// The pointer to the resource, from which a fragment is counted.
    resource: Rc<str>,
    /// Its address, unless its `$id` is not a URI.
    base: Option<Rc<Iri<String>>>,
}

pub struct Index<'a> {
    document: &'a Value,
    root: Scope,
    /// The scopes that subschemas open, by pointer.
    scopes: HashMap<String, Scope>,
    resources: HashMap<String, Vec<Rc<str>>>,
    anchors: HashMap<(Rc<str>, &'a str), Vec<String>>,
    /// How many subschemas declare each dynamic anchor. `$recursiveAnchor` has the empty name.
    dynamic_anchors: HashMap<&'a str, usize>,
}

impl<'a> Index<'a> {
    pub fn new(document: &'a Value) -> Self {
        let root = Scope {
            draft: Draft::Unstated,
            resource: "".into(),
            base: Iri::parse("schema:///".to_owned()).ok().map(Rc::new),
        };
        let mut index = Self {
            document,
            root: root.clone(),
            scopes: HashMap::new(),
            resources: HashMap::new(),
            anchors: HashMap::new(),
            dynamic_anchors: HashMap::new(),
        };
        index.visit(document, "", &root);
        index
    }

    pub fn scope(&self, mut pointer: &str) -> &Scope {
        loop {
            if let Some(scope) = self.scopes.get(pointer) {
                return scope;
            }
            match pointer.rsplit_once('/') {
                Some((parent, _)) => pointer = parent,
                None => return &self.root,
            }
        }
    }

    /// The pointer to the target of a reference that stands at `from`, and the target.
    pub fn resolve(&self, from: &str, reference: &str) -> Result<(String, &'a Value), String> {
        let scope = self.scope(from);
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let missing = || format!("the reference {reference:?} leads nowhere");
        let ambiguous = || format!("the reference {reference:?} leads to several places");
        let resource = if address.is_empty() {
            &scope.resource
        } else {
            let found = join(scope, address).and_then(|uri| self.resources.get(uri.as_str()));
            match found.map(Vec::as_slice) {
                Some([resource]) => resource,
                Some(_) => return Err(ambiguous()),
                None => {
                    return Err(format!(
                        "{reference:?} is in another document, which is never fetched; \
                         keep it in a file beside this one, or copy it into \"$defs\""
                    ));
                }
            }
        };
        // People write spaces and the like unescaped; such a fragment is taken as it stands.
        let decoded = EStr::<IFragment>::new(fragment).and_then(|it| it.decode().to_string().ok());
        let fragment = decoded.as_deref().unwrap_or(fragment);
        let pointer = if fragment.is_empty() || fragment.starts_with('/') {
            format!("{resource}{fragment}")
        } else {
            let found = self.anchors.get(&(resource.clone(), fragment));
            match found.ok_or_else(missing)?.as_slice() {
                [pointer] => pointer.clone(),
                _ => return Err(ambiguous()),
            }
        };
        let target = self.document.pointer(&pointer).ok_or_else(missing)?;
        Ok((pointer, target))
    }

    /// Whether the target of a dynamic reference depends on the way by which it was reached.
    pub fn is_dynamic(&self, reference: &str) -> bool {
        let anchor = reference.split_once('#').map_or("", |it| it.1);
        self.dynamic_anchors.get(anchor).is_some_and(|&n| n > 1)
    }

    fn visit(&mut self, schema: &'a Value, pointer: &str, outer: &Scope) {
        let Value::Object(keywords) = schema else {
            return;
        };
        let scope = self.enter(schema, pointer, outer);
        for (keyword, value) in keywords {
            let Some(holding) = holding(keyword) else {
                continue;
            };
            let pointer = child(pointer, keyword);
            match value {
                Value::Object(schemas) if holding == Holding::Names => {
                    for (name, schema) in schemas {
                        self.visit(schema, &child(&pointer, name), &scope);
                    }
                }
                Value::Array(schemas) => {
                    for (position, schema) in schemas.iter().enumerate() {
                        self.visit(schema, &child(&pointer, position), &scope);
                    }
                }
                schema => self.visit(schema, &pointer, &scope),
            }
        }
    }

    /// Records the names that a subschema gives itself, and returns the scope within it.
    fn enter(&mut self, schema: &'a Value, pointer: &str, outer: &Scope) -> Scope {
        let mut scope = outer.clone();
        scope.draft = Draft::from_uri(&schema["$schema"]).unwrap_or(outer.draft);
        let hidden = scope.draft.ref_hides_siblings() && schema.get("$ref").is_some();
        let id = schema[scope.draft.id_keyword()].as_str();
        let id = id.filter(|_| !hidden || pointer.is_empty()).unwrap_or("");
        let (address, id_anchor) = id.split_once('#').unwrap_or((id, ""));
        if !address.is_empty() {
            scope.base = join(outer, address).map(Rc::new);
            scope.resource = pointer.into();
            if let Some(base) = &scope.base {
                let places = self.resources.entry(base.to_string()).or_default();
                places.push(scope.resource.clone());
            }
        }
        if !address.is_empty() || scope.draft != outer.draft {
            self.scopes.insert(pointer.to_owned(), scope.clone());
        }

        let dynamic = schema["$dynamicAnchor"].as_str();
        let anchors = [Some(id_anchor), schema["$anchor"].as_str(), dynamic];
        for anchor in anchors.into_iter().flatten().filter(|it| !it.is_empty()) {
            let key = (scope.resource.clone(), anchor);
            let places = self.anchors.entry(key).or_default();
            if places.last().is_none_or(|last| last != pointer) {
                places.push(pointer.to_owned());
            }
        }
        let recursive = (schema["$recursiveAnchor"] == true).then_some("");
        for anchor in dynamic.into_iter().chain(recursive) {
            *self.dynamic_anchors.entry(anchor).or_default() += 1;
        }
        scope
    }
}

fn join(scope: &Scope, address: &str) -> Option<Iri<String>> {
    let absolute = Iri::parse(address).map(|it| it.normalize()).ok();
    absolute.or_else(|| {
        let base = scope.base.as_deref()?;
        let joined = IriRef::parse(address).ok()?.resolve_against(base).ok()?;
        Some(joined.normalize())
    })
}
