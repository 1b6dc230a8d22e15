//! Strings: finding their end, checking their escapes and their bounds, and unescaping them.

use std::borrow::Cow;

use super::{Reader, Step, scan};
use crate::limits::{Count, Limits};
use crate::{Rule, Types};

/// What stands between a string's quotes. Its escapes are known to be valid.
#[derive(Clone, Copy)]
pub(crate) struct Text<'de> {
    pub raw: &'de str,
    pub escaped: bool,
}

impl<'de> Text<'de> {
    /// The runs without escapes, each with the character that the escape after it stands for.
    fn pieces(self) -> impl Iterator<Item = (&'de str, Option<char>)> {
        let mut rest = Some(self.raw);
        std::iter::from_fn(move || {
            let text = rest.take()?;
            let Some(at) = text.find('\\') else {
                return Some((text, None));
            };
            let (c, len) = escape(&text.as_bytes()[at..]).ok()?;
            rest = Some(&text[at + len..]);
            Some((&text[..at], Some(c)))
        })
    }

    pub fn chars(self) -> impl Iterator<Item = char> {
        self.pieces()
            .flat_map(|(run, escaped)| run.chars().chain(escaped))
    }

    fn count(self) -> usize {
        self.pieces()
            .map(|(run, escaped)| run.chars().count() + usize::from(escaped.is_some()))
            .sum()
    }

    pub fn equals(self, text: &str) -> bool {
        // No escape is more than six times as long as the bytes that it stands for.
        if self.escaped {
            self.raw.len() <= 6 * text.len() && self.chars().eq(text.chars())
        } else {
            self.raw == text
        }
    }

    #[inline]
    pub fn unescape(self) -> Cow<'de, str> {
        if self.escaped {
            Cow::Owned(self.unescape_pieces())
        } else {
            Cow::Borrowed(self.raw)
        }
    }

    fn unescape_pieces(self) -> String {
        let mut text = String::with_capacity(self.raw.len());
        for (run, escaped) in self.pieces() {
            text.push_str(run);
            text.extend(escaped);
        }
        text
    }

    /// Unescapes without allocating, if the text fits the buffer.
    pub fn unescape_into<'a>(self, buffer: &'a mut [u8]) -> Option<&'a str>
    where
        'de: 'a,
    {
        if !self.escaped {
            return Some(self.raw);
        }
        let mut len = 0;
        for c in self.chars() {
            len += c
                .encode_utf8(buffer.get_mut(len..len + c.len_utf8())?)
                .len();
        }
        str::from_utf8(&buffer[..len]).ok()
    }
}

enum BadEscape {
    /// What was expected, and how far from the backslash.
    Malformed(usize, &'static str),
    LoneSurrogate,
}

/// Decodes the escape that `bytes` begins with, and gives its length.
#[inline]
fn escape(bytes: &[u8]) -> Result<(char, usize), BadEscape> {
    let c = match bytes.get(1) {
        Some(b'"') => '"',
        Some(b'\\') => '\\',
        Some(b'/') => '/',
        Some(b'b') => '\u{8}',
        Some(b'f') => '\u{c}',
        Some(b'n') => '\n',
        Some(b'r') => '\r',
        Some(b't') => '\t',
        Some(b'u') => return unicode_escape(bytes),
        _ => {
            return Err(BadEscape::Malformed(
                1,
                r#"one of " \ / b f n r t u after a backslash"#,
            ));
        }
    };
    Ok((c, 2))
}

fn unicode_escape(bytes: &[u8]) -> Result<(char, usize), BadEscape> {
    let unit = |start: usize| {
        (start..start + 4).try_fold(0, |unit, at| {
            let digit = bytes
                .get(at)
                .and_then(|&byte| char::from(byte).to_digit(16));
            digit
                .map(|digit| unit << 4 | digit)
                .ok_or(BadEscape::Malformed(at, r"four hex digits after \u"))
        })
    };
    let high = unit(2)?;
    if let Some(c) = char::from_u32(high) {
        return Ok((c, 6));
    }
    match &bytes[6..] {
        _ if high >= 0xdc00 => Err(BadEscape::LoneSurrogate),
        [] | [b'\\'] | [b'\\', b'u', ..] => match unit(8)? {
            low @ 0xdc00..0xe000 => {
                char::from_u32(0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00))
                    .map(|c| (c, 12))
                    .ok_or(BadEscape::LoneSurrogate)
            }
            _ => Err(BadEscape::LoneSurrogate),
        },
        _ => Err(BadEscape::LoneSurrogate),
    }
}

impl<'de> Reader<'de> {
    /// Reads any string.
    #[inline]
    pub(crate) fn text(&mut self) -> Step<Text<'de>> {
        if self.byte(0) != b'"' && self.peek() != b'"' {
            return Err(self.mismatch(Types::STRING));
        }
        let (mut end, mut escaped) = (1, false);
        loop {
            let stops = scan::string_stops(self.window::<32>(end));
            if stops == 0 {
                end += 32;
                continue;
            }
            end += stops.trailing_zeros() as usize;
            if self.byte(end) == b'"' {
                break;
            }
            end += self.escape_len(end)?;
            escaped = true;
        }
        let raw = self.slice(1, end);
        self.advance(end + 1);
        Ok(Text { raw, escaped })
    }

    fn escape_len(&mut self, ahead: usize) -> Step<usize> {
        if self.byte(ahead) != b'\\' {
            return Err(self.malformed(ahead, r"an escape such as \n, not a raw control character"));
        }
        match escape(&self.rest()[ahead..]) {
            Ok((_, len)) => Ok(len),
            Err(BadEscape::Malformed(further, expected)) => {
                Err(self.malformed(ahead + further, expected))
            }
            Err(BadEscape::LoneSurrogate) => {
                Err(self.fail_at(self.offset() + ahead, Rule::LoneSurrogate))
            }
        }
    }

    /// Reads a string of `len` code points.
    #[inline]
    pub(crate) fn counted_text(&mut self, len: Count) -> Step<Text<'de>> {
        let text = self.text()?;
        // A code point takes at least one byte, and at most four, or twelve as escapes.
        let widest = if text.escaped { 12 } else { 4 };
        if text.raw.len() > len.max || text.raw.len().div_ceil(widest) < len.min {
            self.count(text, len)?;
        }
        Ok(text)
    }

    fn count(&mut self, text: Text<'de>, len: Count) -> Step<()> {
        match text.count() {
            count if count < len.min => {
                Err(self.fail_text(text, Rule::MinLength { limit: len.min }))
            }
            count if count > len.max => {
                Err(self.fail_text(text, Rule::MaxLength { limit: len.max }))
            }
            _ => Ok(()),
        }
    }

    /// Reads a string within `limits`.
    #[inline]
    pub(crate) fn bounded_text(&mut self, limits: &Limits) -> Step<Text<'de>> {
        let text = self.counted_text(limits.len)?;
        match &limits.pattern {
            Some(pattern) if !(pattern.matches)(&text.unescape()) => Err(self.fail_text(
                text,
                Rule::Pattern {
                    pattern: pattern.source,
                },
            )),
            _ => Ok(text),
        }
    }

    /// Blames the string that was just read.
    #[cold]
    pub(crate) fn fail_text(&mut self, text: Text<'de>, rule: Rule) -> super::fault::Stop {
        self.fail_at(self.offset() - text.raw.len() - 2, rule)
    }
}
