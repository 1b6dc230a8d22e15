//! The JSON Schema front end: [`source`] → [`solve`] → [`model`] → [`rust`], whose items then take
//! the derive's own way.

mod limits;
mod model;
mod report;
mod rust;
mod scalar;
#[cfg(feature = "schemars")]
mod schemars;
mod solve;
#[cfg(test)]
mod soundness;
mod source;

use std::path::PathBuf;

use serde_json::Value;

use self::model::Model;
use self::report::{Leave, Notes};
use self::solve::Solver;
use crate::schema_file;

pub use self::report::{Note, NoteKind};
pub(crate) use self::rust::Names;

/// The stack of the thread that compiles: ample for a schema at every limit, on every platform.
const STACK_BYTES: usize = 64 << 20;

/// A JSON Schema for [`Build`](crate::Build) to compile, with the name of its root type.
///
/// By default the schema must be bounded and closed already, and the generated code accepts exactly
/// what it does. [`tighten`](Self::tighten) takes everyday schemas too.
#[derive(Clone, Debug)]
#[must_use]
pub struct Schema {
    pub(crate) name: String,
    pub(crate) document: Document,
    tighten: Option<Tighten>,
    ignore_unknown: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Document {
    File(PathBuf),
    Value(Value),
}

impl Schema {
    /// The schema in a file, which is read as [`schema_file::read`] does.
    pub fn file(name: impl Into<String>, path: impl Into<PathBuf>) -> Self {
        Self::new(name.into(), Document::File(path.into()))
    }

    /// A schema that is at hand already.
    pub fn value(name: impl Into<String>, schema: Value) -> Self {
        Self::new(name.into(), Document::Value(schema))
    }

    /// A bounded twin of a type that implements `JsonSchema`. It is tightened with the default
    /// limits, unless [`tighten`](Self::tighten) gives others.
    #[cfg(feature = "schemars")]
    pub fn of<T: ::schemars::JsonSchema + ?Sized>(name: impl Into<String>) -> Self {
        Self::value(name, schemars::schema_of::<T>()).tighten(Tighten::default())
    }

    /// Narrows the schema until it is a form, and reports each narrowing. The result never accepts
    /// a body that the schema rejects.
    pub fn tighten(mut self, limits: Tighten) -> Self {
        self.tighten = Some(limits);
        self
    }

    /// Reports unknown keywords and formats and goes on without them, instead of failing.
    pub fn ignore_unknown(mut self, ignore: bool) -> Self {
        self.ignore_unknown = ignore;
        self
    }

    fn new(name: String, document: Document) -> Self {
        Self {
            name,
            document,
            tighten: None,
            ignore_unknown: false,
        }
    }

    /// The definitions of the schema's types, and the report.
    pub(crate) fn compile(
        &self,
        names: &mut Names,
    ) -> Result<(Vec<syn::Item>, Vec<Note>), Failure> {
        let read;
        let document = match &self.document {
            Document::Value(document) => document,
            Document::File(path) => {
                read = schema_file::read(path).map_err(Failure::Read)?;
                &read
            }
        };
        let leave = Leave {
            tighten: self.tighten.is_some(),
            ignore_unknown: self.ignore_unknown,
        };
        let limits = self.tighten.unwrap_or_default();
        let mut notes = Notes::new(&self.name, leave);
        let items = std::thread::scope(|scope| {
            let work = || items(document, &self.name, limits, names, &mut notes);
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            let outcome = thread
                .spawn_scoped(scope, work)
                .map_err(Failure::Thread)?
                .join();
            Ok(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })?;
        let report = notes.finish().map_err(Failure::Refused)?;
        Ok((rust::to_syntax(&items.unwrap_or_default(), limits), report))
    }
}

pub(crate) enum Failure {
    Read(schema_file::Error),
    Thread(std::io::Error),
    Refused(Vec<Note>),
}

/// Runs the stages. `None` always comes with a refusal in `notes`.
fn items(
    document: &Value,
    root: &str,
    limits: Tighten,
    names: &mut Names,
    notes: &mut Notes,
) -> Option<Vec<rust::Item>> {
    let source = source::parse(document, notes)?;
    let mut solver = Solver::new(&source, notes);
    let model = Model::new(&mut solver, limits);
    if solver.is_exhausted() {
        let steps = limits::MAX_STEPS;
        notes.abandon(format!(
            "the schema expands past the limit of {steps} steps; its unions multiply too far"
        ));
    } else if model.is_void(model.root) && !notes.has_refusal() {
        let reason = "the schema admits no value, or none that is left once its objects are closed";
        notes.refuse("", reason);
    }
    (!notes.has_refusal()).then_some(())?;

    let mut items = rust::lower(&source, &model, root, names);
    rust::break_cycles(&mut items, limits.depth, notes);
    (!notes.has_refusal()).then_some(())?;
    rust::check_size(&items, 0, limits.depth, notes);
    Some(items)
}

/// The bounds that tightening supplies where a schema has none.
///
/// ```
/// let limits = gpt_compiler::Tighten::default().max_len(200).depth(3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Tighten {
    max_len: u32,
    max_items: u32,
    depth: u32,
}

impl Default for Tighten {
    fn default() -> Self {
        Self {
            max_len: 1000,
            max_items: 100,
            depth: 4,
        }
    }
}

impl Tighten {
    /// The length of a string, in code points. The default is 1000.
    pub fn max_len(self, max_len: u32) -> Self {
        Self { max_len, ..self }
    }

    /// The size of an array or a map. The default is 100.
    pub fn max_items(self, max_items: u32) -> Self {
        Self { max_items, ..self }
    }

    /// How many times a recursive schema or a free-form value nests. The default is 4. It is
    /// kept within 1 to 1024.
    pub fn depth(self, depth: u32) -> Self {
        Self {
            depth: depth.clamp(1, 1024),
            ..self
        }
    }
}
