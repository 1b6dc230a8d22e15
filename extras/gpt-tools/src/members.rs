//! Opening an envelope without touching what is inside it.
//!
//! Arguments must reach the form as they were written. Parsing them into a tree on the way would
//! drop repeated names and round numbers.

use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// The members of one JSON object, in order, repeats and all. Each value is a slice of the input.
#[derive(Default)]
pub(crate) struct Members<'a>(pub(crate) Vec<(String, &'a str)>);

impl<'a> Members<'a> {
    pub(crate) fn read(json: &'a [u8]) -> serde_json::Result<Self> {
        let mut members = Self::default();
        members.fill(json).map(|()| members)
    }

    /// The members that stand before the first fault, if there is one.
    pub(crate) fn salvage(json: &'a [u8]) -> Self {
        let mut members = Self::default();
        let _ = members.fill(json);
        members
    }

    /// The value of the first member of this name.
    pub(crate) fn get(&self, name: &str) -> Option<&'a str> {
        let (_, value) = self.0.iter().find(|(key, _)| key == name)?;
        Some(value)
    }

    fn fill(&mut self, json: &'a [u8]) -> serde_json::Result<()> {
        let mut reader = serde_json::Deserializer::from_slice(json);
        reader.deserialize_map(self)?;
        reader.end()
    }
}

impl<'a> Visitor<'a> for &mut Members<'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            self.0.push((name, value.get()));
        }
        Ok(())
    }
}

/// A caller's word as it stands in a message: quoted, on one line, and short.
pub(crate) fn quote(word: &str) -> String {
    match word.char_indices().nth(80) {
        Some((end, _)) => format!("{:?}...", &word[..end]),
        None => format!("{word:?}"),
    }
}
