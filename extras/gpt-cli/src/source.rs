//! The bytes of a document, and errors that show their place in it.

use std::{
    fmt::Display,
    fs::File,
    io::{self, Read},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use crate::terminal::inert;

/// The largest document that is read.
pub const MAX_BYTES: usize = 64 << 20;
/// Forms are often one long line, of which an excerpt shows this much on each side.
const REACH: usize = 48;

pub struct Source {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Source {
    /// Reads a file, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Self> {
        let is_stdin = path == "-";
        let name = if is_stdin {
            "standard input".to_owned()
        } else {
            path.display().to_string()
        };
        let mut bytes = Vec::new();
        let limit = MAX_BYTES as u64 + 1;
        match is_stdin {
            true => io::stdin().take(limit).read_to_end(&mut bytes),
            false => File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)),
        }
        .with_context(|| format!("cannot read {name}"))?;
        ensure!(
            bytes.len() <= MAX_BYTES,
            "{name} is larger than {} MiB",
            MAX_BYTES >> 20
        );
        Ok(Self { name, bytes })
    }

    /// `message`, and below it the place of the value at `pointer`.
    pub fn at_pointer(&self, pointer: &str, message: impl Display) -> String {
        let text = str::from_utf8(&self.bytes).unwrap_or_default();
        match gpt_schema::load::json_at(text, pointer) {
            Some((offset, _)) => self.at_offset(offset, message),
            None => format!("{message}\n --> {}", self.name),
        }
    }

    /// `message`, and below it the place of the byte at `offset`.
    pub fn at_offset(&self, offset: usize, message: impl Display) -> String {
        let before = String::from_utf8_lossy(&self.bytes[..offset.min(self.bytes.len())]);
        let before = before.trim_start_matches('\u{feff}');
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        self.at_position((before.matches('\n').count() + 1, column), message)
    }

    /// `message`, and below it a line and column, which count characters from 1.
    pub fn at_position(&self, (line, column): (usize, usize), message: impl Display) -> String {
        let place = format!("{message}\n --> {}:{line}:{column}", self.name);
        let text = String::from_utf8_lossy(&self.bytes);
        let found = text.trim_start_matches('\u{feff}').lines().nth(line - 1);
        // UTF-16 would show as noise.
        let Some(text) = found.filter(|it| !it.contains('\0')) else {
            return place;
        };
        let skipped = (column - 1).saturating_sub(REACH);
        let mut rest = text
            .chars()
            .skip(skipped)
            .map(|c| if c == '\t' { ' ' } else { c });
        let before: String = rest.by_ref().take(column - 1 - skipped).collect();
        let after: String = rest.by_ref().take(REACH).collect();
        let before = format!("{}{}", if skipped > 0 { "…" } else { "" }, inert(&before));
        let end = if rest.next().is_some() { "…" } else { "" };
        let indent = " ".repeat(before.chars().count());
        format!("{place}\n  | {before}{after}{end}\n  | {indent}^")
    }
}
