//! Compiles definitions into plain Rust, from a build script.

mod error;
mod print;
mod serde;
mod source;
mod value_enum;
mod words;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::error::{BuildError, BuildErrorKind};
use self::print::{Derives, Docs, Printer};
#[cfg(feature = "json-schema")]
use crate::schema::{Names, Note, NoteKind, Schema};

/// Writes types with their finished impls, which need no macro and only `gpt-runtime`.
///
/// ```no_run
/// // In the `main` of build.rs:
/// gpt_compiler::Build::new().rust("forms.rs").compile()?;
/// # Ok::<(), gpt_compiler::BuildError>(())
/// ```
///
/// The crate then has the types with `include!(concat!(env!("OUT_DIR"), "/forms.rs"));`.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Build {
    sources: Vec<PathBuf>,
    #[cfg(feature = "json-schema")]
    schemas: Vec<Schema>,
    derives: Vec<(Option<String>, String)>,
    out_file: Option<PathBuf>,
}

/// The code that a [`Build`] made.
#[derive(Clone, Debug)]
pub struct Generated {
    code: String,
    /// The files that were read.
    inputs: Vec<PathBuf>,
    #[cfg(feature = "json-schema")]
    report: Vec<Note>,
}

impl Generated {
    /// The Rust source.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Each place where a schema was narrowed, or a keyword ignored.
    #[cfg(feature = "json-schema")]
    pub fn report(&self) -> &[Note] {
        &self.report
    }
}

impl Build {
    /// A build with no inputs yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file of Rust definitions, written as for `#[derive(Form)]`. Its other items are kept.
    pub fn rust(mut self, path: impl Into<PathBuf>) -> Self {
        self.sources.push(path.into());
        self
    }

    /// Adds a JSON Schema.
    #[cfg(feature = "json-schema")]
    pub fn schema(mut self, schema: Schema) -> Self {
        self.schemas.push(schema);
        self
    }

    /// Adds a derive, such as `"serde::Serialize"`, to every type. With one of serde's come the
    /// `#[serde]` attributes that make it read and write the form's JSON.
    pub fn derive(mut self, path: impl Into<String>) -> Self {
        self.derives.push((None, path.into()));
        self
    }

    /// Adds a derive to the type with this name.
    pub fn derive_for(mut self, name: impl Into<String>, path: impl Into<String>) -> Self {
        self.derives.push((Some(name.into()), path.into()));
        self
    }

    /// Chooses the file that [`compile`](Self::compile) writes, instead of `$OUT_DIR/forms.rs`.
    pub fn out_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.out_file = Some(path.into());
        self
    }

    /// Writes the code, unless the file holds it already, and tells Cargo which files it came from.
    ///
    /// # Errors
    ///
    /// Those of [`generate`](Self::generate); and if the file cannot be written, is one of the inputs,
    /// or was not chosen while `OUT_DIR` is unset. The old file then stays as it was.
    pub fn compile(&self) -> Result<Generated, BuildError> {
        let in_out_dir = || Some(Path::new(&std::env::var_os("OUT_DIR")?).join("forms.rs"));
        let Some(target) = self.out_file.clone().or_else(in_out_dir) else {
            return Err(BuildError::setup(
                "OUT_DIR is not set; outside build.rs, call `out_file`",
            ));
        };
        let watch = |input: &Path| {
            let shown = input.display().to_string();
            // Cargo obeys each line, and a schema chooses the names of the files that it refers to.
            println!(
                "cargo::rerun-if-changed={}",
                shown.replace(['\n', '\r'], " ")
            );
            match fs::canonicalize(input).is_ok_and(|it| fs::canonicalize(&target).ok() == Some(it))
            {
                true => Err(BuildError::setup(format!(
                    "{shown} is both an input and the output"
                ))),
                false => Ok(()),
            }
        };
        let named: Vec<_> = self.input_files().collect();
        named.iter().copied().try_for_each(watch)?;
        let generated = self.generate()?;
        let referred_to = generated
            .inputs
            .iter()
            .filter(|it| !named.contains(&it.as_path()));
        referred_to.map(PathBuf::as_path).try_for_each(watch)?;
        #[cfg(feature = "json-schema")]
        for note in &generated.report {
            let is_its =
                |it: &Schema| it.is_tightened_unasked && it.name.as_deref() == Some(note.root());
            if note.kind() == NoteKind::Narrowed && self.schemas.iter().any(is_its) {
                let note = note.to_string().replace(['\n', '\r'], " ");
                println!(
                    "cargo::warning={note}; call `tighten` to choose the bounds, or to accept these"
                );
            }
        }
        write_if_changed(&target, &generated.code).map_err(|it| BuildError::io(&target, &it))?;
        Ok(generated)
    }

    /// Returns the code, and writes and prints nothing.
    ///
    /// # Errors
    ///
    /// If an input cannot be read, is wrong or is refused; or if there is no input, or a name or a
    /// derive is not Rust.
    pub fn generate(&self) -> Result<Generated, BuildError> {
        let mut printer = Printer::new(Derives::parse(&self.derives)?);
        for path in &self.sources {
            let items = source::read(path)?;
            let printed = printer.print(items, Docs::Markdown);
            printed.map_err(|error| BuildError::in_source(path, error))?;
        }
        let mut inputs = Vec::new();
        inputs.extend_from_slice(&self.sources);
        Ok(Generated {
            #[cfg(feature = "json-schema")]
            report: self.print_schemas(&mut printer, &mut inputs)?,
            inputs,
            code: printer.finish()?,
        })
    }

    #[cfg(feature = "json-schema")]
    fn print_schemas(
        &self,
        printer: &mut Printer,
        inputs: &mut Vec<PathBuf>,
    ) -> Result<Vec<Note>, BuildError> {
        let mut names = Names::default();
        for name in printer.type_names() {
            names.take(name);
        }
        for name in self.schemas.iter().filter_map(|it| it.name.as_ref()) {
            names.take_root(name).map_err(BuildError::setup)?;
        }
        let mut report = Vec::new();
        for schema in &self.schemas {
            let (items, notes) = schema.compile(&mut names, inputs)?;
            let printed = printer.print(items, Docs::PlainText);
            printed.map_err(|error| {
                BuildError::in_schema(schema.name.as_deref().unwrap_or_default(), &error)
            })?;
            report.extend(notes);
        }
        Ok(report)
    }

    fn input_files(&self) -> impl Iterator<Item = &Path> {
        let files = self.sources.iter().map(PathBuf::as_path);
        #[cfg(feature = "json-schema")]
        let files = files.chain(self.schemas.iter().filter_map(Schema::path));
        files
    }
}

/// An untouched file spares the crate a rebuild, and a renamed one is never seen half written.
fn write_if_changed(path: &Path, code: &str) -> std::io::Result<()> {
    // Git may have checked the file out with other line endings.
    if fs::read_to_string(path).is_ok_and(|old| old.replace("\r\n", "\n") == code) {
        return Ok(());
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let draft = path.with_added_extension(format!("{}.tmp", std::process::id()));
    let written = fs::write(&draft, code).and_then(|()| fs::rename(&draft, &path));
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}
