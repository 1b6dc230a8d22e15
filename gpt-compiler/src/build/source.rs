//! Reads a file of Rust definitions.

use std::path::Path;

use super::BuildError;

pub fn read(path: &Path) -> Result<Vec<syn::Item>, BuildError> {
    let text = std::fs::read_to_string(path).map_err(|error| BuildError::io(path, &error))?;
    // rustc reads CRLF as LF, in doc comments and strings too.
    let file = syn::parse_file(&text.replace("\r\n", "\n"));
    Ok(file
        .map_err(|error| BuildError::in_source(path, error))?
        .items)
}
