//! Loads schemas with labelled instances.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub struct Trial {
    #[serde(alias = "description")]
    pub name: String,
    pub schema: Value,
    pub tests: Vec<Instance>,
}

#[derive(Deserialize)]
pub struct Instance {
    pub data: Value,
    pub valid: bool,
}

/// Reads a file with one trial on each line.
pub fn lines(path: &Path) -> Result<Vec<Trial>> {
    let text = fs::read_to_string(path).with_context(|| path.display().to_string())?;
    text.lines()
        .map(|line| Ok(serde_json::from_str(line)?))
        .collect()
}

/// Reads a folder laid out as the JSON Schema Test Suite is.
pub fn suite(folder: &Path) -> Result<Vec<Trial>> {
    let mut trials = Vec::new();
    for path in files(folder, "json")? {
        let file = path.strip_prefix(folder)?.display();
        let groups: Vec<Trial> = serde_json::from_slice(&fs::read(&path)?)?;
        trials.extend(groups.into_iter().map(|it| Trial {
            name: format!("{file}: {}", it.name),
            ..it
        }));
    }
    Ok(trials)
}

/// The files with an extension in a folder and those within it, in order.
pub fn files(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).with_context(|| folder.display().to_string())? {
        let path = entry?.path();
        if path.is_dir() {
            found.extend(files(&path, extension)?);
        } else if path.extension().is_some_and(|it| it == extension) {
            found.push(path);
        }
    }
    found.sort();
    Ok(found)
}
