//! Narrows any JSON Schema until a form can say it: [`source`] → `solve` → [`bounded`].

pub mod bounded;
mod form;
mod limits;
pub mod report;
pub mod scalar;
mod solve;
#[cfg(test)]
mod soundness;
pub mod source;

use serde_json::{Value, json};

use self::bounded::Bounded;
pub use self::form::form;
use self::report::Notes;
use self::solve::Solver;
use self::source::Source;
use crate::load::{Bundle, NamedSchema};

/// Runs `work` on a stack that is ample for a schema at every limit, on every platform.
pub fn with_room<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(64 << 20);
        let outcome = thread.spawn_scoped(scope, work)?.join();
        Ok(outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}

/// Notes in `bundle`, which is made of `parts`, that a tool which lists no arguments takes none.
pub fn close_arguments(bundle: &mut Bundle, parts: &[NamedSchema]) {
    for (_, root) in parts
        .iter()
        .zip(&bundle.roots)
        .filter(|it| it.0.is_arguments())
    {
        let object = bundle
            .schema
            .pointer_mut(root)
            .filter(|it| it["type"] == "object");
        if let Some(Value::Object(keywords)) = object {
            keywords.entry("properties").or_insert(json!({}));
        }
    }
}

/// Runs the stages. `None` always comes with a refusal in `notes`.
pub fn tighten(bundle: &Bundle, limits: Tighten, notes: &mut Notes) -> Option<(Source, Bounded)> {
    let source = source::parse(&bundle.schema, &bundle.roots, notes)?;
    let mut solver = Solver::new(&source, notes);
    let bounded = Bounded::new(&mut solver, limits);
    if solver.is_exhausted() {
        let steps = solver.max_steps();
        notes.abandon(format!(
            "the schema expands past the limit of {steps} steps; its unions multiply too far"
        ));
    }
    (!notes.has_refusal()).then_some(())?;
    for (_, pointer) in bounded
        .roots
        .iter()
        .zip(&bundle.roots)
        .filter(|it| bounded.is_void(*it.0))
    {
        let reason = "the schema admits no value, or none that is left once its objects are closed";
        notes.refuse(pointer, reason);
    }
    (!notes.has_refusal()).then_some((source, bounded))
}

/// The bounds that tightening supplies where a schema has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Tighten {
    #[doc(hidden)]
    pub max_len: u32,
    #[doc(hidden)]
    pub max_items: u32,
    #[doc(hidden)]
    pub depth: u32,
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
