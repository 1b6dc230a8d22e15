//! Reads schema files as people save them.
//!
//! UTF-8 and UTF-16, with or without a byte-order mark, and any line ending give the same value.
//! What is not JSON (a comment, a trailing comma, a repeated key) is refused with its cause, line
//! and column. Members keep their order.
//!
//! ```
//! use gpt_schema::file;
//!
//! let schema = file::parse(b"\xEF\xBB\xBF{\"type\": \"null\"}\r\n")?;
//! assert_eq!(schema["type"], "null");
//!
//! let error = file::parse(b"{\"type\": \"null\",}").unwrap_err();
//! assert_eq!(error.to_string(), "line 1, column 16: JSON allows no trailing comma; remove it");
//! # Ok::<(), file::Error>(())
//! ```

use std::collections::HashSet;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

/// The size of the largest schema that is read, in bytes.
pub const MAX_BYTES: usize = 4 << 20;

/// How deeply a schema's objects and arrays may nest.
pub const MAX_NESTING: usize = 120;

/// A file's bytes, or enough of them to show that it is too large.
///
/// # Errors
///
/// If the file cannot be read. The message starts with the path.
pub fn bytes(path: &Path) -> Result<Vec<u8>, Error> {
    let bytes = File::open(path).and_then(limited);
    bytes.map_err(|error| Error::io(error).in_file(Some(path)))
}

fn limited(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Parses the bytes of a schema file.
///
/// # Errors
///
/// Fails if the bytes are not one JSON value in UTF-8 or UTF-16, if an object repeats a key, or if
/// they are past [`MAX_BYTES`] or [`MAX_NESTING`].
pub fn parse(bytes: &[u8]) -> Result<Value, Error> {
    let text = text(bytes)?;
    json(&text, &text)
}

/// The text of a file, with `\n` for every line ending.
pub(crate) fn text(bytes: &[u8]) -> Result<String, Error> {
    if bytes.len() > MAX_BYTES {
        let limit = MAX_BYTES >> 20;
        return Err(Error::new(format!(
            "the schema is larger than the limit of {limit} MiB"
        )));
    }
    let text = decode(bytes)?.replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() {
        return Err(Error::new("the schema is empty"));
    }
    Ok(text)
}

/// Parses `json`, which is `text` or a copy of it with blanks for some bytes.
pub(crate) fn json(json: &str, text: &str) -> Result<Value, Error> {
    match (serde_json::from_str(json), find_habit(json)) {
        (Ok(schema), None) => Ok(schema),
        (Ok(_), Some((offset, cause))) => Err(Error::at(text, offset, cause)),
        (Err(error), habit) => {
            // What follows a syntax error may be misread, so only an earlier habit explains it.
            let syntax = syntax_error(json, &error);
            let (offset, cause) = habit.filter(|it| it.0 <= syntax.0).unwrap_or(syntax);
            Err(Error::at(text, offset, cause))
        }
    }
}

/// Why a schema could not be read. Its `Display` is one line, with the place and the cause.
#[derive(Debug)]
pub struct Error {
    path: Option<PathBuf>,
    position: Option<(usize, usize)>,
    io_kind: Option<io::ErrorKind>,
    cause: String,
}

impl Error {
    /// The line and the column of the fault, if it has a place. Both count from 1, in characters.
    pub fn position(&self) -> Option<(usize, usize)> {
        self.position
    }

    /// What went wrong, if the fault lay in reading the bytes and not in what they say.
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.io_kind
    }

    /// The file that the fault is in, if it came from one.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// The message without its place.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    pub(crate) fn in_file(self, path: Option<&Path>) -> Self {
        let path = path.map(Path::to_owned);
        Self { path, ..self }
    }

    pub(crate) fn with_position(self, position: Option<(usize, usize)>) -> Self {
        Self { position, ..self }
    }

    pub(crate) fn new(cause: impl Into<String>) -> Self {
        Self {
            path: None,
            position: None,
            io_kind: None,
            cause: cause.into(),
        }
    }

    fn io(error: io::Error) -> Self {
        Self {
            io_kind: Some(error.kind()),
            ..Self::new(error.to_string())
        }
    }

    fn at(text: &str, offset: usize, cause: impl Into<String>) -> Self {
        Self::new(cause).with_position(Some(position(text, offset)))
    }
}

/// The line and the column of an offset.
pub(crate) fn position(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
    (before.matches('\n').count() + 1, column)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        if let Some((line, column)) = self.position {
            write!(f, "line {line}, column {column}: ")?;
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

/// Turns bytes into text. JSON starts with ASCII, so zero bytes give away an unmarked encoding.
fn decode(bytes: &[u8]) -> Result<String, Error> {
    match bytes {
        [0xFF, 0xFE, 0, 0, ..] | [0, 0, 0xFE, 0xFF, ..] | [_, 0, 0, 0, ..] | [0, 0, 0, _, ..] => {
            Err(Error::new(
                "the text is not UTF-8 or UTF-16; save it as UTF-8",
            ))
        }
        [0xEF, 0xBB, 0xBF, rest @ ..] => decode_utf8(rest),
        [0xFF, 0xFE, rest @ ..] => decode_utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => decode_utf16(rest, u16::from_be_bytes),
        [_, 0, ..] => decode_utf16(bytes, u16::from_le_bytes),
        [0, _, ..] => decode_utf16(bytes, u16::from_be_bytes),
        _ => decode_utf8(bytes),
    }
}

fn decode_utf8(bytes: &[u8]) -> Result<String, Error> {
    str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        let before = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        let cause = "the text is not UTF-8 here; save it as UTF-8";
        Error::at(&before, before.len(), cause)
    })
}

fn decode_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, Error> {
    let broken = |text: &str| Error::at(text, text.len(), "the UTF-16 text is broken here");
    let (pairs, rest) = bytes.as_chunks();
    let mut text = String::new();
    for decoded in char::decode_utf16(pairs.iter().copied().map(unit)) {
        text.push(decoded.map_err(|_| broken(&text))?);
    }
    if rest.is_empty() {
        Ok(text)
    } else {
        Err(broken(&text))
    }
}

/// Finds the first thing that serde_json would let pass or would report without its cause.
fn find_habit(text: &str) -> Option<(usize, String)> {
    let bytes = text.as_bytes();
    let next_token = |from: usize| bytes[from..].trim_ascii_start().first().copied();
    let mut keys_of_open: Vec<HashSet<String>> = Vec::new();
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let found = |cause: &str| Some((at, cause.to_owned()));
        match byte {
            b'{' | b'[' if keys_of_open.len() == MAX_NESTING => {
                return found(&format!(
                    "the schema nests deeper than the limit of {MAX_NESTING} levels"
                ));
            }
            b'{' | b'[' => keys_of_open.push(HashSet::new()),
            b'}' | b']' => drop(keys_of_open.pop()),
            b',' if matches!(next_token(at + 1), Some(b'}' | b']')) => {
                return found("JSON allows no trailing comma; remove it");
            }
            b'/' | b'#' if byte == b'#' || matches!(bytes.get(at + 1), Some(b'/' | b'*')) => {
                return found("JSON allows no comments; remove this one, or name the file *.jsonc");
            }
            b'`' => return found("this is a Markdown code fence; keep only the JSON within it"),
            b'\'' => return found("JSON strings take double quotes"),
            b'"' => {
                let end = closing_quote(bytes, at)?;
                if next_token(end + 1) == Some(b':') {
                    let quoted = &text[at..=end];
                    let key = serde_json::from_str(quoted).ok()?;
                    if !keys_of_open.last_mut()?.insert(key) {
                        return found(&format!("the key {quoted} is repeated; keep one"));
                    }
                }
                at = end;
            }
            _ => {}
        }
        at += 1;
    }
    None
}

fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        match bytes.get(at)? {
            b'"' => return Some(at),
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// Splits serde_json's error into an offset and a cause, since its columns count bytes.
fn syntax_error(text: &str, error: &serde_json::Error) -> (usize, String) {
    let lines = text.split_inclusive('\n');
    let line_start: usize = lines
        .take(error.line().saturating_sub(1))
        .map(str::len)
        .sum();
    let offset = (line_start + error.column()).saturating_sub(1);
    if error.is_eof() {
        return (text.len(), "the text ends before the JSON does".to_owned());
    }
    let message = error.to_string();
    let cause = message
        .rsplit_once(" at line ")
        .map_or(&*message, |it| it.0);
    (offset, format!("this is not JSON: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message(bytes: impl AsRef<[u8]>) -> String {
        parse(bytes.as_ref()).unwrap_err().to_string()
    }

    #[test]
    fn every_way_of_saving_gives_the_same_value() {
        let text = "{\n \"z\": \"é🦀 // ,]\",\n \"a\": [1, {\"z\": 2}]\n}\n";
        let expected = r#"{"z":"é🦀 // ,]","a":[1,{"z":2}]}"#;
        for mark in ["", "\u{FEFF}"] {
            for ending in ["\n", "\r\n", "\r"] {
                let text = format!("{mark}{}", text.replace('\n', ending));
                let little = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [text.into_bytes(), little, big] {
                    assert_eq!(parse(&bytes).unwrap().to_string(), expected);
                }
            }
        }
    }

    #[test]
    fn faults_have_a_cause_and_a_place() {
        for (text, expected) in [
            (
                "{\r\n  // why\r\n}",
                "line 2, column 3: JSON allows no comments",
            ),
            (
                "{\"é\": 1 /* */}",
                "line 1, column 9: JSON allows no comments",
            ),
            ("[1,\n]", "line 1, column 3: JSON allows no trailing comma"),
            (
                "{\"a\":1,\"\\u0061\":2}",
                "line 1, column 8: the key \"\\u0061\" is repeated",
            ),
            (
                "{'a': 1}",
                "line 1, column 2: JSON strings take double quotes",
            ),
            (
                "{\"é\" 1, // x",
                "line 1, column 6: this is not JSON: expected `:`",
            ),
            ("{\"a\": [", "line 1, column 8: the text ends before"),
            ("\"\\", "line 1, column 3: the text ends before"),
            (" \n", "the schema is empty"),
        ] {
            let message = message(text);
            assert!(message.starts_with(expected), "{text:?}: {message}");
        }
        assert!(message(b"\n\"caf\xE9\"").starts_with("line 2, column 5: the text is not UTF-8"));
        assert!(message(b"\xFF\xFE1\0\x31").contains("UTF-16 text is broken"));
    }

    #[test]
    fn limits_hold() {
        let nested = |levels| "[".repeat(levels) + &"]".repeat(levels);
        assert!(parse(nested(MAX_NESTING).as_bytes()).is_ok());
        assert!(message(nested(MAX_NESTING + 1)).contains("nests deeper"));
        assert!(message(nested(100_000)).contains("nests deeper"));
        let endless = parse(&limited(io::repeat(b' ')).unwrap()).unwrap_err();
        assert!(endless.to_string().contains("larger than the limit"));
    }

    #[test]
    fn a_missing_file_is_named() {
        let error = bytes(Path::new("no-such-schema.json")).unwrap_err();
        assert_eq!(error.io_kind(), Some(io::ErrorKind::NotFound));
        assert!(error.to_string().starts_with("no-such-schema.json: "));
    }
}
