//! The JSON Schema front end. A tightened schema becomes [`rust`] items, which then take the derive's own way.

mod limits;
mod rust;

use std::path::{Path, PathBuf};

use gpt_form::pointer::steps;
use gpt_schema::file;
use gpt_schema::load::{self, Bundle, Document};
pub use gpt_schema::tighten::Tighten;
use gpt_schema::tighten::report::{self, Leave, Notes};
pub use gpt_schema::tighten::report::{Note, NoteKind};
use gpt_schema::tighten::{close_arguments, source, tighten, with_room};
use serde_json::Value;

pub(crate) use self::rust::Names;

/// A JSON Schema for [`Build`](crate::Build) to compile, with the name of its root type.
///
/// By default the schema must be bounded and closed already, and the generated code accepts exactly
/// what it does. [`tighten`](Self::tighten) takes everyday schemas too.
///
#[doc = include_str!("keywords.md")]
#[derive(Clone, Debug)]
#[must_use]
pub struct Schema {
    /// `None` makes a root of each schema that the input lists.
    pub(crate) name: Option<String>,
    input: Input,
    tighten: Option<Tighten>,
    pub(crate) is_tightened_unasked: bool,
    ignore_unknown: bool,
}

#[derive(Clone, Debug)]
enum Input {
    File(PathBuf),
    Value(Value),
    Loaded(Document),
}

impl Schema {
    /// The schema in a file, which may be JSON, `.jsonc` or `.yaml`, and may refer to files beside it.
    ///
    /// The file is a schema, or holds one as a tool, a request or an OpenAPI document does. Where it holds
    /// several, `tools.json#weather` picks one by name, and `api.yaml#/a/pointer` by its place.
    pub fn file(name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        Self::new(Some(name.into()), Input::File(path.into()))
    }

    /// Every tool, component or definition in a file, each as a root type of its own name. A type that
    /// several of them use is made once.
    pub fn all(path: impl Into<PathBuf>) -> Self {
        Self::new(None, Input::File(path.into()))
    }

    /// A schema that is at hand already, or a tool that holds one. No reference in it leads to a file.
    pub fn value(name: impl Into<String>, schema: Value) -> Self {
        Self::new(Some(name.into()), Input::Value(schema))
    }

    #[doc(hidden)]
    pub fn loaded(name: Option<String>, document: Document) -> Self {
        Self::new(name, Input::Loaded(document))
    }

    /// A bounded twin of a type that implements `JsonSchema`. It is tightened with the default
    /// limits, unless [`tighten`](Self::tighten) gives others.
    #[cfg(feature = "schemars")]
    pub fn of<T: ::schemars::JsonSchema + ?Sized>(name: impl Into<String>) -> Self {
        let generator = ::schemars::generate::SchemaSettings::draft2020_12().into_generator();
        let schema = Self::value(name, generator.into_root_schema_for::<T>().to_value());
        Self {
            is_tightened_unasked: true,
            ..schema.tighten(Tighten::default())
        }
    }

    /// Narrows the schema until it is a form, and reports each narrowing. The result never accepts
    /// a body that the schema rejects.
    pub fn tighten(mut self, limits: Tighten) -> Self {
        (self.tighten, self.is_tightened_unasked) = (Some(limits), false);
        self
    }

    /// Reports unknown keywords and formats and goes on without them, instead of failing.
    pub fn ignore_unknown(mut self, ignore: bool) -> Self {
        self.ignore_unknown = ignore;
        self
    }

    fn new(name: Option<String>, input: Input) -> Self {
        Self {
            name,
            input,
            tighten: None,
            is_tightened_unasked: false,
            ignore_unknown: false,
        }
    }

    /// The file that was named, without its `#`.
    pub(crate) fn path(&self) -> Option<&Path> {
        match &self.input {
            Input::File(name) => Some(load::split(name).0),
            Input::Value(_) | Input::Loaded(_) => None,
        }
    }

    /// The definitions of the schema's types, and the report. Adds the files that were read to `inputs`.
    pub(crate) fn compile(
        &self,
        names: &mut Names,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<(Vec<syn::Item>, Vec<Note>), Failure> {
        let mut document = match &self.input {
            Input::Loaded(document) => document.clone(),
            // A file's nesting is limited as it is parsed. A value's must be before it is copied.
            Input::Value(value) => match source::check_size(value, 0, 0, &mut 0) {
                Ok(()) => value.clone().into(),
                Err(reason) => {
                    return Err(Failure::Refused(vec![Note::refusal(
                        self.name.clone(),
                        reason,
                    )]));
                }
            },
            Input::File(name) => Document::read(name)?,
        };
        let (bundle, roots) = self.bundle(&mut document, names)?;
        inputs.extend(document.paths().cloned());
        let leave = Leave {
            tighten: self.tighten.is_some(),
            ignore_unknown: self.ignore_unknown,
        };
        let limits = self.tighten.unwrap_or_default();
        let mut notes = Notes::new(leave);
        let items = with_room(|| items(&bundle, &roots, limits, names, &mut notes))
            .map_err(Failure::Thread)?;
        let root_of = |copy: &str| match bundle.roots.iter().position(|it| it == copy) {
            Some(root) => roots[root].clone(),
            None => self.name.clone().or(steps(copy).last()).unwrap_or_default(),
        };
        let locate = |notes| report::locate(notes, &document, &bundle, root_of);
        let report = notes
            .finish()
            .map(locate)
            .map_err(|it| Failure::Refused(locate(it)))?;
        Ok((
            rust::to_syntax(&items.unwrap_or_default(), roots.len(), limits),
            report,
        ))
    }

    /// The schemas to compile, and the names of their types.
    fn bundle(
        &self,
        document: &mut Document,
        names: &mut Names,
    ) -> Result<(Bundle, Vec<String>), Failure> {
        let (parts, mut bundle, roots);
        if let Some(name) = &self.name {
            parts = vec![document.part()?];
            (bundle, roots) = (document.bundle(&parts[0])?, vec![name.clone()]);
        } else {
            parts = document.parts()?;
            if parts[0].pointer.is_empty() {
                return Err(Failure::Unnamed);
            }
            bundle = document.bundle_all(&parts)?;
            roots = parts.iter().map(|it| names.root_for(&it.name)).collect();
        }
        close_arguments(&mut bundle, &parts);
        Ok((bundle, roots))
    }
}

pub(crate) enum Failure {
    Read(file::Error),
    /// All of a file was asked for, and it is one schema with no name.
    Unnamed,
    Thread(std::io::Error),
    Refused(Vec<Note>),
}

impl From<file::Error> for Failure {
    fn from(error: file::Error) -> Self {
        Self::Read(error)
    }
}

/// Runs the stages. `None` always comes with a refusal in `notes`.
fn items(
    bundle: &Bundle,
    roots: &[String],
    limits: Tighten,
    names: &mut Names,
    notes: &mut Notes,
) -> Option<Vec<rust::Item>> {
    let (source, model) = tighten(bundle, limits, notes)?;
    let mut items = rust::lower(&source, &model, roots, names);
    rust::break_cycles(&mut items, limits.depth, notes);
    (!notes.has_refusal()).then_some(())?;
    rust::check_sizes(&items, roots.len(), limits.depth, notes);
    Some(items)
}
