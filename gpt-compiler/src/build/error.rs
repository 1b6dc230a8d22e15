//! Why a build failed.

use std::fmt;
use std::path::Path;

#[cfg(feature = "json-schema")]
use crate::schema::{Failure, Note, NoteKind};

/// Why a [`Build`](crate::Build) failed, with a line for each fault.
///
/// `Debug` prints the same as `Display`, since that is what a build script's `main` shows.
pub struct BuildError {
    kind: BuildErrorKind,
    message: String,
    #[cfg(feature = "json-schema")]
    notes: Vec<Note>,
}

/// Whose fault a [`BuildError`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildErrorKind {
    /// The builder was given something wrong, such as a name that is not Rust.
    Setup,
    /// A file could not be read or written.
    Io,
    /// A definition is wrong, or a schema is refused.
    Input,
}

impl BuildError {
    /// Whose fault it is.
    pub fn kind(&self) -> BuildErrorKind {
        self.kind
    }

    /// The places for which a schema was refused, if that is what happened.
    #[cfg(feature = "json-schema")]
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    fn new(kind: BuildErrorKind, message: String) -> Self {
        Self {
            kind,
            message,
            #[cfg(feature = "json-schema")]
            notes: Vec::new(),
        }
    }

    pub(super) fn setup(message: impl Into<String>) -> Self {
        Self::new(BuildErrorKind::Setup, message.into())
    }

    pub(super) fn io(path: &Path, error: &std::io::Error) -> Self {
        Self::new(BuildErrorKind::Io, format!("{}: {error}", path.display()))
    }

    pub(super) fn in_source(path: &Path, errors: syn::Error) -> Self {
        let line = |error: syn::Error| {
            let start = error.span().start();
            format!(
                "{}:{}:{}: {error}",
                path.display(),
                start.line,
                start.column + 1
            )
        };
        let lines: Vec<_> = errors.into_iter().map(line).collect();
        Self::new(BuildErrorKind::Input, lines.join("\n"))
    }

    #[cfg(feature = "json-schema")]
    pub(super) fn in_schema(root: &str, error: &syn::Error) -> Self {
        Self::new(BuildErrorKind::Input, format!("{root}#: {error}"))
    }
}

#[cfg(feature = "json-schema")]
impl From<Failure> for BuildError {
    fn from(failure: Failure) -> Self {
        let notes = match failure {
            Failure::Refused(notes) => notes,
            Failure::Unnamed => {
                return Self::setup(
                    "this file is one schema, so its type needs a name; use `Schema::file`",
                );
            }
            Failure::Thread(error) => return Self::new(BuildErrorKind::Io, error.to_string()),
            Failure::Read(error) => {
                let kind = error
                    .io_kind()
                    .map_or(BuildErrorKind::Input, |_| BuildErrorKind::Io);
                return Self::new(kind, error.to_string());
            }
        };
        let hints = [
            (
                NoteKind::NeedsTightening,
                "help: `Schema::tighten` bounds and closes a schema",
            ),
            (
                NoteKind::Unknown,
                "help: `Schema::ignore_unknown` leaves out what is unknown",
            ),
        ];
        let hints = hints
            .iter()
            .filter(|hint| notes.iter().any(|note| note.kind() == hint.0));
        let lines = notes
            .iter()
            .map(|note| match note.place() {
                Some(place) => format!("{note}\n --> {place}"),
                None => note.to_string(),
            })
            .chain(hints.map(|it| it.1.to_owned()));
        Self {
            kind: BuildErrorKind::Input,
            message: lines.collect::<Vec<_>>().join("\n"),
            notes,
        }
    }
}

impl fmt::Display for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl fmt::Debug for BuildError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for BuildError {}
