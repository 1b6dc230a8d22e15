//! Copies schemas out of their files, together with all that they refer to.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::convert::Infallible;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::parts::is_schema;
use super::text::LoadedFile;
use super::{Document, MAX_FILES, MAX_TOTAL_BYTES, NamedSchema};
use crate::dialect::rewrite;
use crate::draft::Draft;
use crate::file::{self, Error};
use crate::keyword::{descendants, entries};
use gpt_form::pointer::{child, steps};

/// How many schemas one bundle may copy. Copies can overlap, so the files' size does not bound them.
const MAX_COPIED: usize = 200_000;

/// A schema whose references all lead into itself, unless they lead to nothing that may be read.
#[derive(Clone, Debug)]
pub struct Bundle {
    /// The schema.
    pub schema: Value,
    /// Where in it each part is.
    pub roots: Vec<String>,
    /// Where each copy came from, by its pointer in the schema.
    origins: BTreeMap<String, Origin>,
}

/// A place in a [`Document`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Origin {
    pub(super) file: usize,
    /// Its pointer in the file that it is in.
    pub pointer: String,
}

impl Origin {
    /// Whether it is in the file that was asked for.
    pub fn is_in_first_file(&self) -> bool {
        self.file == 0
    }
}

impl Bundle {
    /// Where the place at `pointer` in the schema was copied from, and the pointer of that copy.
    pub fn origin<'p>(&self, pointer: &'p str) -> (Origin, &'p str) {
        let found = prefixes(pointer).find_map(|it| Some((it, self.origins.get(it)?)));
        found.map_or(
            (
                Origin {
                    file: 0,
                    pointer: String::new(),
                },
                "",
            ),
            |(copy, origin)| {
                let pointer = format!("{}{}", origin.pointer, &pointer[copy.len()..]);
                (Origin { pointer, ..*origin }, copy)
            },
        )
    }
}

impl Document {
    /// One part, with what it refers to outside itself added to its `$defs`.
    ///
    /// # Errors
    ///
    /// If a reference leads nowhere, or to a file that cannot be read, or past the limits.
    pub fn bundle(&mut self, part: &NamedSchema) -> Result<Bundle, Error> {
        let root = Origin {
            file: 0,
            pointer: part.pointer.clone(),
        };
        let mut bundler = Bundler::new(self, Some(root.clone()));
        let own =
            entries(&bundler.value(&root)["$defs"]).map(|it| (child("/$defs", it.0), root.clone()));
        bundler.taken = own.map(|it| it.0).collect();
        bundler.origins.insert(String::new(), root.clone());
        let mut schema = bundler.copy(&root)?;
        let definitions = bundler.finish()?;
        if let (Some(keywords), false) = (schema.as_object_mut(), definitions.is_empty()) {
            let own = keywords.entry("$defs").or_insert(json!({})).as_object_mut();
            own.into_iter()
                .zip([definitions])
                .for_each(|(own, more)| own.extend(more));
        }
        Ok(Bundle {
            schema,
            roots: vec![String::new()],
            origins: bundler.origins,
        })
    }

    /// Several parts as the `$defs` of one schema, in which what they share stands once.
    ///
    /// # Errors
    ///
    /// As [`bundle`](Self::bundle).
    pub fn bundle_all(&mut self, parts: &[NamedSchema]) -> Result<Bundle, Error> {
        let mut bundler = Bundler::new(self, None);
        let root = |part: &NamedSchema| {
            bundler.define(
                &part.name,
                Origin {
                    file: 0,
                    pointer: part.pointer.clone(),
                },
            )
        };
        let roots = parts.iter().map(root).collect();
        let schema = json!({"$defs": bundler.finish()?});
        Ok(Bundle {
            schema,
            roots,
            origins: bundler.origins,
        })
    }

    /// The file that a relative `address` names beside the file `from`, if there is one.
    fn beside(&mut self, from: &Origin, address: &str) -> Result<Option<usize>, Error> {
        let referrer = &self.files[from.file];
        let is_relative = !address.starts_with(['/', '\\']) && !address.contains(':');
        let Some(own) = referrer.path.as_ref().filter(|_| is_relative) else {
            return Ok(None);
        };
        let name = percent_decode_str(address).decode_utf8_lossy();
        let path = own.with_file_name("").join(name.trim_start_matches("./"));
        let is_within_reach =
            |it: &_| std::path::Path::is_file(it) && !name.starts_with(['/', '\\']);
        let Some(real) = path.canonicalize().ok().filter(|it| is_within_reach(it)) else {
            return Ok(None);
        };
        if let Some(known) = self
            .files
            .iter()
            .position(|it| it.real_path.as_ref() == Some(&real))
        {
            return Ok(Some(known));
        }
        let bytes = file::bytes(&path)?;
        let total = bytes.len() + self.files.iter().map(|it| it.text.len()).sum::<usize>();
        if self.files.len() == MAX_FILES || total > MAX_TOTAL_BYTES {
            let limit = format!("{MAX_FILES} files or {} MiB", MAX_TOTAL_BYTES >> 20);
            let at = child(&from.pointer, "$ref");
            return Err(referrer.error_at(
                &at,
                format!("the references lead past the limit of {limit}"),
            ));
        }
        self.files.push(LoadedFile::parse(&bytes, Some(&path))?);
        Ok(Some(self.files.len() - 1))
    }
}

struct Bundler<'d> {
    document: &'d mut Document,
    /// The part that is the bundle's root, if there is only one.
    root: Option<Origin>,
    origins: BTreeMap<String, Origin>,
    /// The pointers of the definitions, the root's own included.
    taken: std::collections::HashSet<String>,
    copies: HashMap<Origin, String>,
    /// The copies of tools' own definitions, by all that they say.
    shared: HashMap<String, String>,
    queue: VecDeque<(String, Origin)>,
    copied: usize,
}

impl<'d> Bundler<'d> {
    fn new(document: &'d mut Document, root: Option<Origin>) -> Self {
        Self {
            document,
            root,
            origins: BTreeMap::new(),
            taken: Default::default(),
            copies: HashMap::new(),
            shared: HashMap::new(),
            queue: VecDeque::new(),
            copied: 0,
        }
    }

    /// Only the parameters of a function can be absent, and then it takes none.
    fn value(&self, origin: &Origin) -> &Value {
        static NONE: LazyLock<Value> = LazyLock::new(
            || json!({"type": "object", "properties": {}, "additionalProperties": false}),
        );
        let found = self.document.files[origin.file]
            .json
            .pointer(&origin.pointer);
        found
            .filter(|it| !it.is_null() || !origin.pointer.ends_with("/parameters"))
            .unwrap_or(&NONE)
    }

    /// The pointer of a new definition, which is copied later.
    fn define(&mut self, stem: &str, origin: Origin) -> String {
        let mut name = stem.to_owned();
        for number in 2.. {
            if self.taken.insert(child("/$defs", &name)) {
                break;
            }
            name = format!("{stem}{number}");
        }
        let pointer = child("/$defs", &name);
        self.origins.insert(pointer.clone(), origin.clone());
        self.copies.insert(origin.clone(), pointer.clone());
        self.queue.push_back((name, origin));
        pointer
    }

    fn finish(&mut self) -> Result<Map<String, Value>, Error> {
        let mut definitions = Map::new();
        while let Some((name, origin)) = self.queue.pop_front() {
            definitions.insert(name, self.copy(&origin)?);
        }
        Ok(definitions)
    }

    /// The schema at `origin`, with its references led into the bundle.
    fn copy(&mut self, origin: &Origin) -> Result<Value, Error> {
        let mut schema = self.value(origin).clone();
        let file = &self.document.files[origin.file];
        if file.wrapped.iter().any(|it| it.pointer == origin.pointer) && !is_schema(&schema) {
            return Err(file.error_at(&origin.pointer, "this is no JSON Schema".to_owned()));
        }
        let base = file.base(&origin.pointer);
        let draft = file.json.pointer(base).and_then(|it| it.get("$schema"));
        let is_root = self.root.as_ref() == Some(origin);
        if let Some(keywords) = schema.as_object_mut() {
            if let Some(draft) = draft.filter(|_| !keywords.contains_key("$schema")) {
                keywords.insert("$schema".to_owned(), draft.clone());
            }
            // A definition's own definitions are copied if they are used, and its references are the bundle's.
            let moved = ["$defs", "definitions", file.id_keyword()];
            keywords.retain(|keyword, _| is_root || !moved.contains(&keyword.as_str()));
        }
        let is_openapi = ["openapi", "swagger"]
            .iter()
            .any(|it| self.document.json().get(it).is_some());
        let has_capitals = |it: &(String, &Value)| {
            let types = ["OBJECT", "ARRAY", "STRING", "INTEGER", "NUMBER", "BOOLEAN"];
            types.iter().any(|name| it.1["type"] == *name)
        };
        let is_gemini = descendants(&schema, "").iter().any(has_capitals)
            || ["/parameters", "/responseSchema", "/response_schema"]
                .iter()
                .any(|it| base.ends_with(it));
        let mut inner_ids = Vec::new();
        let Ok(()) = rewrite::<Infallible>(&mut schema, "", &mut |schema, pointer| {
            if let Some(keywords) = schema.as_object_mut() {
                keywords.retain(|keyword, _| !is_openapi || !keyword.starts_with("x-"));
                keywords
                    .iter_mut()
                    .filter(|_| is_gemini)
                    .for_each(respell_gemini);
            }
            inner_ids.extend(
                file.id(schema)
                    .filter(|_| !pointer.is_empty())
                    .map(str::to_owned),
            );
            Ok(())
        });
        rewrite(&mut schema, &origin.pointer, &mut |schema, pointer| {
            let from = Origin {
                pointer: pointer.to_owned(),
                ..*origin
            };
            let file = &self.document.files[origin.file];
            self.copied += 1;
            if self.copied > MAX_COPIED {
                return Err(file.error(format!(
                    "the references lead past the limit of {MAX_COPIED} schemas"
                )));
            }
            let Some(Value::String(reference)) = schema.get_mut("$ref") else {
                return Ok(());
            };
            // What an inner `$id` names, or stands above, is left to whoever reads the bundle.
            let address = reference.split('#').next().unwrap_or_default();
            let is_named = !address.is_empty() && inner_ids.iter().any(|id| id.ends_with(address));
            let is_below_id = file.base(pointer).len() > origin.pointer.len();
            let is_own = is_root && address.is_empty() && file.base(pointer) == origin.pointer;
            if !is_named
                && !is_below_id
                && !is_own
                && let Some(target) = self.resolve(&from, reference)?
            {
                *reference = crate::keyword::reference(&self.place(target));
            }
            Ok(())
        })?;
        Ok(schema)
    }

    /// What a reference leads to. `None` if that is in no file that may be read.
    fn resolve(&mut self, from: &Origin, reference: &str) -> Result<Option<Origin>, Error> {
        let (address, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let own = &self.document.files[from.file];
        let base = Origin {
            pointer: own.base(&from.pointer).to_owned(),
            ..*from
        };
        // Files that lie side by side often have `$id`s that do too, and refer to each other by those.
        let id = own
            .id(self.value(&base))
            .unwrap_or_default()
            .trim_end_matches('#');
        let (folder, name) = id.split_at(id.rfind('/').map_or(0, |it| it + 1));
        let base = match address.strip_prefix(folder).unwrap_or(address) {
            address if address.is_empty() || address == name => base,
            address => match self.document.beside(from, address)? {
                Some(file) => Origin {
                    file,
                    pointer: String::new(),
                },
                None => return Ok(None),
            },
        };
        let fragment = percent_decode_str(fragment).decode_utf8_lossy();
        let file = &self.document.files[base.file];
        let pointer = match fragment.is_empty() || fragment.starts_with('/') {
            true => Some(format!("{}{fragment}", base.pointer)),
            false => {
                let is_anchor = |it: &Value| {
                    it["$anchor"] == *fragment || it[file.id_keyword()] == format!("#{fragment}")
                };
                let schemas = descendants(self.value(&base), &base.pointer);
                schemas
                    .into_iter()
                    .find(|it| is_anchor(it.1))
                    .map(|it| it.0)
            }
        };
        let cause = match pointer.as_ref().and_then(|it| file.json.pointer(it)) {
            Some(value) if is_schema(value) || value.is_object() && !fragment.is_empty() => {
                return Ok(pointer.map(|pointer| Origin { pointer, ..base }));
            }
            Some(_) => format!("the reference {reference:?} leads to no schema"),
            None => format!("the reference {reference:?} leads nowhere"),
        };
        Err(self.document.files[from.file].error_at(&child(&from.pointer, "$ref"), cause))
    }

    /// The pointer in the bundle of what is at `target`.
    fn place(&mut self, target: Origin) -> String {
        if let Some(root) = self.root.as_ref().filter(|it| it.file == target.file)
            && prefixes(&target.pointer).any(|it| it == root.pointer)
        {
            return target.pointer[root.pointer.len()..].to_owned();
        }
        if let Some(known) = self.copies.get(&target) {
            return known.clone();
        }
        let file = &self.document.files[target.file];
        let stem = file
            .path
            .as_ref()
            .and_then(|it| Some(it.file_stem()?.to_str()?.to_owned()));
        let name = steps(&target.pointer)
            .last()
            .or(stem)
            .unwrap_or("root".to_owned());
        let Some(meaning) = self.meaning(&target).map(|it| format!("{name} {it}")) else {
            return self.define(&name, target);
        };
        let known = self.shared.get(&meaning).cloned();
        let pointer = known.unwrap_or_else(|| self.define(&name, target.clone()));
        self.copies.insert(target, pointer.clone());
        self.shared.entry(meaning).or_insert(pointer).clone()
    }

    /// A definition within a tool, written out with all that it leads to. Each tool of a list has its
    /// own copy of a type that they share.
    fn meaning(&self, target: &Origin) -> Option<String> {
        let file = &self.document.files[target.file];
        let base = Some(file.base(&target.pointer)).filter(|it| !it.is_empty())?;
        let base = file.json.pointer(base)?;
        let (mut text, mut seen) = (
            base["$schema"].to_string(),
            std::collections::HashSet::new(),
        );
        let mut open = vec![self.value(target)];
        while let Some(value) = open.pop() {
            match value {
                Value::Array(items) => open.extend(items),
                Value::Object(members) => open.extend(members.values()),
                _ => continue,
            }
            if let Some(reference) = value["$ref"].as_str().filter(|it| seen.insert(*it)) {
                let inner = base.pointer(reference.strip_prefix('#')?)?;
                text += &inner.to_string();
                open.push(inner);
            }
        }
        Some(self.value(target).to_string() + &text)
    }
}

impl LoadedFile {
    fn id_keyword(&self) -> &'static str {
        Draft::from_uri(&self.json["$schema"]).map_or("$id", Draft::id_keyword)
    }

    /// The address that a schema in this file gives itself.
    fn id<'a>(&self, schema: &'a Value) -> Option<&'a str> {
        schema[self.id_keyword()]
            .as_str()
            .filter(|it| !it.is_empty() && !it.starts_with('#'))
    }

    /// The pointer that `#` stands for at `pointer`.
    fn base<'p>(&self, pointer: &'p str) -> &'p str {
        let has_id = |it: &str| self.json.pointer(it).and_then(|it| self.id(it)).is_some();
        let is_wrapped = |it: &str| self.wrapped.iter().any(|part| part.pointer == it);
        prefixes(pointer)
            .find(|it| has_id(it) || is_wrapped(it))
            .unwrap_or_default()
    }
}

/// A pointer, and those of all around it, from the inside out.
fn prefixes(pointer: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(pointer), |it| Some(it.rsplit_once('/')?.0))
}

/// Gemini writes its types in capitals, and its counts as strings.
fn respell_gemini((keyword, value): (&String, &mut Value)) {
    let Some(text) = value.as_str() else { return };
    if keyword == "type" {
        *value = text.to_ascii_lowercase().into();
    } else if let (true, Ok(count)) = (
        keyword.starts_with("min") || keyword.starts_with("max"),
        text.parse::<u64>(),
    ) {
        *value = count.into();
    }
}
