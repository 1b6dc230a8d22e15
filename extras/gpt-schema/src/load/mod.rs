//! Finds the schemas in the files that people keep.
//!
//! A [`Document`] is a file with those beside it that it refers to. Its [`NamedSchema`]s are the schemas in
//! it, and a [`Bundle`] is one or more of them as a single schema that refers only to itself.

mod bundle;
mod parts;
mod text;

use std::path::{Path, PathBuf};

use serde_json::Value;

pub use self::bundle::{Bundle, Origin};
pub use self::parts::NamedSchema;
use self::text::LoadedFile;
pub use self::text::json_at;
use crate::file::{self, Error};

/// How many files one document may draw on, itself included.
pub const MAX_FILES: usize = 256;

/// How many bytes those may have together.
pub const MAX_TOTAL_BYTES: usize = 4 * file::MAX_BYTES;

/// A file, and the files that its references have led to.
#[derive(Clone, Debug)]
pub struct Document {
    /// The first is the one that was asked for.
    files: Vec<LoadedFile>,
    /// What followed the `#`.
    choice: Option<String>,
}

/// Splits `FILE#choice`, unless a file has that whole name.
pub fn split(name: &Path) -> (&Path, Option<&str>) {
    let text = name.to_str().filter(|_| !name.exists()).unwrap_or_default();
    let splits = text
        .match_indices('#')
        .map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..])));
    let found = splits.clone().find(|it| it.0.is_file());
    found.or(splits.clone().next()).unwrap_or((name, None))
}

impl Document {
    /// Reads `FILE`, `FILE#name` or `FILE#/json/pointer`.
    ///
    /// # Errors
    ///
    /// If the file cannot be read, or is not what its extension says.
    pub fn read(name: &Path) -> Result<Self, Error> {
        let (path, choice) = split(name);
        Self::parse(&file::bytes(path)?, Some(path), choice)
    }

    /// Parses the bytes of the file at `path`. Without one they are JSON, and no reference leads to a file.
    ///
    /// # Errors
    ///
    /// If the bytes are not what the extension says.
    pub fn parse(bytes: &[u8], path: Option<&Path>, choice: Option<&str>) -> Result<Self, Error> {
        Ok(Self {
            files: vec![LoadedFile::parse(bytes, path)?],
            choice: choice.filter(|it| !it.is_empty()).map(str::to_owned),
        })
    }

    /// All that the first file holds.
    pub fn json(&self) -> &Value {
        &self.files[0].json
    }

    /// The files that have been read.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter_map(|it| it.path.as_ref())
    }

    /// The schemas that were chosen, or else all that the document lists. There is at least one.
    ///
    /// # Errors
    ///
    /// If there is none, with what could be chosen instead.
    pub fn parts(&self) -> Result<Vec<NamedSchema>, Error> {
        let file = &self.files[0];
        parts::choose(file, self.choice.as_deref()).map_err(|cause| file.error(cause))
    }

    /// The one schema that the document holds, or that was chosen.
    ///
    /// # Errors
    ///
    /// If there is none; or if there are several, with their names.
    pub fn part(&self) -> Result<NamedSchema, Error> {
        match <[NamedSchema; 1]>::try_from(self.parts()?) {
            Ok([part]) => Ok(part),
            Err(parts) => Err(self.files[0].error(format!(
                "there are {} schemas here; {}",
                parts.len(),
                parts::how_to_choose(&self.files[0], &parts)
            ))),
        }
    }

    /// The line and the column at which a place is written. Both count from 1, in characters.
    pub fn position(&self, origin: &Origin) -> Option<(usize, usize)> {
        self.files[origin.file].position(&origin.pointer)
    }

    /// The path and the text of the file that a place is in.
    pub fn file(&self, origin: &Origin) -> (Option<&Path>, &str) {
        let file = &self.files[origin.file];
        (file.path.as_deref(), &file.text)
    }
}

impl From<Value> for Document {
    fn from(json: Value) -> Self {
        Self {
            files: vec![LoadedFile::new(json, String::new(), None)],
            choice: None,
        }
    }
}
