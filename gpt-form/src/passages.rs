//! A text that strings must be quoted from.
//!
//! Both sides are compared in one *plain* spelling: decomposed (NFD), with each run of whitespace as one space.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::fmt::{self, Debug, Formatter};
use std::ops::Range;
use std::sync::OnceLock;

use memchr::memmem;
use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

pub struct Passages {
    source: String,
    plain: String,
    /// An offset in `plain` and the same place in `source`, wherever their difference changes.
    shifts: Vec<(usize, usize)>,
    characters: OnceLock<BTreeSet<char>>,
}

impl Passages {
    pub fn new(source: &str) -> Self {
        let (mut plain, mut shifts) = (String::with_capacity(source.len()), vec![(0, 0)]);
        let mut read = 0;
        for cluster in clusters(source) {
            let before = plain.len();
            write_plain(cluster, &mut plain);
            read += cluster.len();
            if plain.len() - before != cluster.len() {
                shifts.push((plain.len(), read));
            }
        }
        Self {
            source: source.to_owned(),
            plain,
            shifts,
            characters: OnceLock::new(),
        }
    }

    pub fn source(&self) -> &str {
        &self.source
    }

    /// The whole text, in the plain spelling.
    pub fn plain(&self) -> &str {
        &self.plain
    }

    /// Among these are all that a passage can have, however it is spelled.
    pub fn characters(&self) -> &BTreeSet<char> {
        self.characters.get_or_init(|| {
            let mut all = BTreeSet::from_iter(
                ('\0'..='\u{3000}').filter(|c| c.is_ascii() || c.is_whitespace()),
            );
            for cluster in clusters(&self.source).filter(|it| !it.is_ascii()) {
                all.extend(cluster.chars().chain(cluster.nfd()).chain(cluster.nfc()));
            }
            all
        })
    }

    pub fn contains(&self, quote: &str) -> bool {
        self.occurrences(&plain(quote)).next().is_some()
    }

    /// Where `quote` stands in the source: at the first place where it cuts no word, or else at the first of all.
    pub fn locate(&self, quote: &str) -> Option<Range<usize>> {
        let cuts_word = |at: usize| {
            let (before, after) = self.plain.split_at(at);
            before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)
        };
        let quote = plain(quote);
        let mut all = self.occurrences(&quote).peekable();
        let first = all.peek()?.clone();
        let whole = all.find(|it| !cuts_word(it.start) && !cuts_word(it.end));
        Some(self.in_source(whole.unwrap_or(first)))
    }

    /// The part of the source that a range of whole characters in the plain text stands for.
    pub fn in_source(&self, range: Range<usize>) -> Range<usize> {
        let [start, end] = [range.start, range.end].map(|at| {
            let (plain, source) = self.shifts[self.shifts.partition_point(|it| it.0 <= at) - 1];
            source + (at - plain)
        });
        start..end
    }

    /// Each offset at which a passage begins with `prefix`, which is plain. They may overlap.
    pub fn starts<'a>(&'a self, prefix: &'a str) -> impl Iterator<Item = usize> + 'a {
        let (finder, mut from) = (memmem::Finder::new(prefix), 0);
        let found = std::iter::from_fn(move || {
            let at = from + finder.find(self.plain.as_bytes().get(from..)?)?;
            from = at + 1;
            Some(at)
        });
        found.filter(|&at| self.is_boundary(at))
    }

    /// Whether a passage may begin or end at this offset of the plain text, which it may not between `e` and its accent.
    pub fn is_boundary(&self, at: usize) -> bool {
        self.plain
            .split_at_checked(at)
            .is_some_and(|(before, after)| {
                at == 0 || before.ends_with(' ') || after.chars().next().is_none_or(stands_alone)
            })
    }

    fn occurrences<'a>(&'a self, quote: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let spans = self.starts(quote).map(|at| at..at + quote.len());
        spans.filter(|it| self.is_boundary(it.end))
    }
}

impl Debug for Passages {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Passages({} bytes)", self.source.len())
    }
}

/// `text` in the plain spelling.
pub fn plain(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|it| matches!(it, b' '..=b'~')) && !text.contains("  ") {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    clusters(text).for_each(|it| write_plain(it, &mut plain));
    plain.into()
}

/// Runs of whitespace, and other characters with all that may combine with them.
fn clusters(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut chars = rest.char_indices();
        let is_space = chars.next()?.1.is_whitespace();
        let next = chars.find(|&(_, c)| match is_space {
            true => !c.is_whitespace(),
            false => c.is_whitespace() || stands_alone(c),
        });
        let cluster;
        (cluster, rest) = rest.split_at(next.map_or(rest.len(), |it| it.0));
        Some(cluster)
    })
}

fn write_plain(cluster: &str, out: &mut String) {
    match cluster {
        _ if cluster.starts_with(char::is_whitespace) => out.push(' '),
        _ if cluster.is_ascii() => out.push_str(cluster),
        _ => out.extend(cluster.nfd()),
    }
}

/// Whether no spelling joins `c` to the character before it.
fn stands_alone(c: char) -> bool {
    let is_starter = |it: char| {
        canonical_combining_class(it) == 0 && is_nfc_quick([it].into_iter()) == IsNormalized::Yes
    };
    c.is_ascii() || [c].into_iter().nfd().next().is_some_and(is_starter)
}
