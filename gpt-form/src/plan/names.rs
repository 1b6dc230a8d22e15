//! A list of strings, searched by the whole, by a prefix, or loosely.

use std::collections::HashMap;
use std::sync::OnceLock;

/// A struct's member names, or an enum's values.
#[derive(Default)]
pub struct Names {
    all: Vec<Name>,
    /// Positions in `all`, by their bytes.
    sorted: Vec<usize>,
    /// The same, by their bytes from the last.
    by_end: OnceLock<Vec<usize>>,
    folded: OnceLock<HashMap<String, Folded>>,
}

struct Name {
    text: Box<str>,
    /// With its quotes, if it can be written with no escape.
    quoted: Box<[u8]>,
}

/// The names that a text equals but for case, spaces and punctuation.
#[derive(Clone, Copy, PartialEq)]
pub enum Folded {
    None,
    One(usize),
    Many,
}

/// Up to this many, comparing each beats searching.
const FEW: usize = 8;
/// How far to each side of a text's place in order its likely meaning is looked for.
const NEIGHBOURS: usize = 32;

impl Names {
    pub fn new<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let all = Vec::from_iter(texts.into_iter().map(|text| {
            let plain = !text.contains(|c| matches!(c, '"' | '\\' | ..' '));
            let quoted = plain.then(|| format!("\"{text}\"").into_bytes());
            Name {
                text: text.into(),
                quoted: quoted.unwrap_or_default().into(),
            }
        }));
        let mut sorted = Vec::from_iter(0..all.len());
        sorted.sort_by_key(|&index| &all[index].text);
        sorted.dedup_by_key(|index| &all[*index].text);
        Self {
            all,
            sorted,
            ..Self::default()
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    #[inline]
    pub fn get(&self, index: usize) -> &str {
        &self.all[index].text
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(|name| &*name.text)
    }

    /// The name at `index` in quotes. It is empty if there is none, or if it needs an escape.
    #[inline]
    pub fn quoted(&self, index: usize) -> &[u8] {
        self.all.get(index).map_or(&[], |name| &name.quoted)
    }

    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<usize> {
        if self.all.len() <= FEW {
            let equals = |name: &Name| name.text.len() == text.len() && begins(name, text);
            return self.all.iter().position(equals);
        }
        let first = *self.sorted.get(self.first_from(text))?;
        (self.get(first).as_bytes() == text).then_some(first)
    }

    /// Whether a name that is `wanted` has `prefix`, and at least `more` bytes after it.
    #[inline]
    pub fn any_from(&self, prefix: &[u8], more: usize, wanted: impl Fn(usize) -> bool) -> bool {
        let fits = |index| self.get(index).len() >= prefix.len() + more && wanted(index);
        let has_prefix = |&index: &usize| begins(&self.all[index], prefix);
        if self.all.len() <= FEW {
            return (0..self.all.len()).filter(has_prefix).any(fits);
        }
        let from = self.sorted[self.first_from(prefix)..].iter().copied();
        from.take_while(has_prefix).any(fits)
    }

    /// The names that have `prefix`, in the order of their bytes.
    pub fn from<'a>(&'a self, prefix: &'a [u8]) -> impl Iterator<Item = &'a str> + Clone {
        let from = self.sorted[self.first_from(prefix)..].iter();
        from.map(|&it| self.get(it))
            .take_while(|it| it.as_bytes().starts_with(prefix))
    }

    fn first_from(&self, text: &[u8]) -> usize {
        (self.sorted).partition_point(|&index| self.get(index).bytes().lt(text.iter().copied()))
    }

    pub fn fold(&self, text: &str) -> Folded {
        let folded = self.folded().get(&fold(text));
        folded.copied().unwrap_or(Folded::None)
    }

    /// The position of `text`, even if it is spelled a little otherwise.
    pub fn loosely(&self, text: &str) -> Option<usize> {
        self.find(text.as_bytes())
            .or_else(|| match self.fold(text) {
                Folded::One(index) => Some(index),
                _ => None,
            })
    }

    /// The names that `text` may be a slip for. Of many, those are the ones that begin or end most like it.
    pub fn around(&self, text: &str) -> Vec<&str> {
        if self.all.len() <= 8 * NEIGHBOURS {
            return self.iter().collect();
        }
        let backwards = |index: usize| self.get(index).bytes().rev();
        let by_end = self.by_end.get_or_init(|| {
            let mut by_end = self.sorted.clone();
            by_end.sort_unstable_by(|&a, &b| backwards(a).cmp(backwards(b)));
            by_end
        });
        let places = [
            (&self.sorted, self.first_from(text.as_bytes())),
            (
                by_end,
                by_end.partition_point(|&it| backwards(it).lt(text.bytes().rev())),
            ),
        ];
        let near = places.into_iter().flat_map(|(order, place)| {
            order[place.saturating_sub(NEIGHBOURS)..]
                .iter()
                .take(2 * NEIGHBOURS)
                .copied()
        });
        self.loosely(text)
            .into_iter()
            .chain(near)
            .map(|it| self.get(it))
            .collect()
    }

    /// Whether a text that has `prefix` can equal a name but for case, spaces and punctuation.
    pub fn any_folded_from(&self, prefix: &str) -> bool {
        // A dash at the end may yet turn out to be within a name.
        let prefix = fold(prefix.trim_end_matches('-'));
        self.folded().keys().any(|name| name.starts_with(&prefix))
    }

    fn folded(&self) -> &HashMap<String, Folded> {
        self.folded.get_or_init(|| {
            let mut folded = HashMap::with_capacity(self.sorted.len());
            for &index in &self.sorted {
                let entry = folded.entry(fold(self.get(index)));
                entry
                    .and_modify(|it| *it = Folded::Many)
                    .or_insert(Folded::One(index));
            }
            folded.remove("");
            folded
        })
    }
}

/// Names are short and most differ early, so a loop beats a call.
#[inline]
fn begins(name: &Name, prefix: &[u8]) -> bool {
    name.text.len() >= prefix.len() && name.text.bytes().zip(prefix).all(|(a, &b)| a == b)
}

/// Text in lower case, with no spaces or punctuation. What is part of a number stays, since `1.5`
/// is not `15`, nor `-1` `1`; and so do symbols and signs, since `C#` is not `C`, `A-` is not `A`, nor `!=` `=`.
fn fold(text: &str) -> String {
    let mut folded = String::new();
    let (mut chars, mut before) = (text.chars().peekable(), ' ');
    while let Some(c) = chars.next() {
        let numeric = chars.peek().is_some_and(char::is_ascii_digit)
            && (before.is_ascii_digit() || !before.is_alphanumeric() && matches!(c, '-' | '.'));
        let is_within =
            before.is_alphanumeric() && chars.peek().is_some_and(|it| it.is_alphanumeric());
        let is_punctuation = match c {
            '-' | '‐' | '‑' | '–' | '—' => {
                is_within || before == ' ' && chars.peek() == Some(&' ')
            }
            '!' | '?' => before.is_alphanumeric() && chars.peek().is_none(),
            _ => c.is_whitespace() || "_.:'\"`()[]{}‘’“”".contains(c),
        };
        if !is_punctuation {
            folded.extend(c.to_lowercase());
        } else if numeric {
            // Identifiers write `_` for any mark between digits.
            folded.push(if before.is_ascii_digit() { '_' } else { c });
        }
        before = c;
    }
    folded
}
