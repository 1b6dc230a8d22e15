//! Strings: finding their end, checking their escapes and their bounds, and unescaping them.

use std::borrow::Cow;

use super::cursor::part;
use super::fault::Stop;
use super::{Reader, Step, scan};
use crate::limits::{Count, Limits};
use crate::{Rule, Types};

/// What stands between a string's quotes. Its escapes are valid, but for one that the body's end cuts off.
#[derive(Clone, Copy)]
pub(crate) struct RawString<'de> {
    pub raw: &'de str,
    pub escaped: bool,
}

impl<'de> RawString<'de> {
    /// The runs without escapes, each with the character that the escape after it stands for.
    #[inline]
    fn pieces(self) -> impl Iterator<Item = (&'de str, Option<char>)> {
        let mut rest = Some(self.raw);
        std::iter::from_fn(
            #[cfg_attr(not(debug_assertions), inline(always))]
            move || {
                let text = rest.take()?;
                let Some(at) = backslash(text.as_bytes()) else {
                    return Some((text, None));
                };
                let escaped = escape(&text.as_bytes()[at..]).ok();
                rest = escaped.map(|(_, len)| &text[at + len..]);
                Some((&text[..at], escaped.map(|(c, _)| c)))
            },
        )
    }

    pub fn chars(self) -> impl Iterator<Item = char> {
        self.pieces()
            .flat_map(|(run, escaped)| run.chars().chain(escaped))
    }

    pub fn count(self) -> usize {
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

    pub fn begins(self, text: &str) -> bool {
        let mut chars = text.chars();
        self.chars().all(|c| chars.next() == Some(c))
    }

    #[inline]
    pub fn unescape(self) -> Cow<'de, str> {
        if self.escaped {
            Cow::Owned(unescape(self.raw))
        } else {
            Cow::Borrowed(self.raw)
        }
    }

    /// The same as an owned string of any type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn owned<T: From<&'de str> + From<String>>(self) -> T {
        if self.escaped {
            unescape(self.raw).into()
        } else {
            self.raw.into()
        }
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

fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    for (run, escaped) in (RawString { raw, escaped: true }).pieces() {
        text.push_str(run);
        if let Some(c) = escaped {
            text.push(c);
        }
    }
    text
}

/// Where the first backslash is. The standard search is slow to start on text this short.
#[cfg_attr(not(debug_assertions), inline(always))]
fn backslash(text: &[u8]) -> Option<usize> {
    let Some(last) = text.len().checked_sub(16) else {
        return text.iter().position(|&byte| byte == b'\\');
    };
    // The last chunk overlaps the one before it.
    let mut start = 0;
    loop {
        match scan::string_stops::<16>(text[start..].first_chunk()?) {
            0 if start == last => return None,
            0 => start = last.min(start + 16),
            stops => return Some(start + stops.trailing_zeros() as usize),
        }
    }
}

enum BadEscape {
    /// What was expected, and how far from the backslash.
    Malformed(usize, &'static str),
    LoneSurrogate,
}

/// Decodes the escape that `bytes` begins with, and gives its length.
#[cfg_attr(not(debug_assertions), inline(always))]
fn escape(bytes: &[u8]) -> Result<(char, usize), BadEscape> {
    /// What each letter after a backslash stands for. A table, since a jump on it cannot be predicted.
    const SHORT: [u8; 256] = {
        let (mut table, mut pairs) = ([0; 256], b"\"\"\\\\//b\x08f\x0cn\nr\rt\t".as_slice());
        while let [letter, byte, rest @ ..] = pairs {
            (table[*letter as usize], pairs) = (*byte, rest);
        }
        table
    };
    match bytes
        .get(1)
        .map(|&letter| (letter, SHORT[usize::from(letter)]))
    {
        Some((_, byte @ 1..)) => Ok((char::from(byte), 2)),
        Some((b'u', _)) => unicode_escape(bytes),
        _ => Err(BadEscape::Malformed(
            1,
            r#"one of " \ / b f n r t u after a backslash"#,
        )),
    }
}

/// The code unit in the four hex digits from `start` on.
#[inline]
fn code_unit(bytes: &[u8], start: usize) -> Result<u32, BadEscape> {
    /// Each digit's value. Other bytes have all bits set.
    const HEX: [i8; 256] = {
        let (mut table, mut byte) = ([-1; 256], 0);
        while byte < table.len() {
            if let Some(digit) = (byte as u8 as char).to_digit(16) {
                table[byte] = digit as i8;
            }
            byte += 1;
        }
        table
    };
    let digits = bytes.get(start..).unwrap_or_default();
    let unit = digits.first_chunk::<4>().map(|digits| {
        digits.iter().fold(0, |unit, &digit| {
            unit << 4 | i32::from(HEX[usize::from(digit)])
        })
    });
    unit.and_then(|unit| u32::try_from(unit).ok())
        .ok_or_else(|| {
            let valid = digits
                .iter()
                .take_while(|digit| digit.is_ascii_hexdigit())
                .count();
            BadEscape::Malformed(start + valid, r"four hex digits after \u")
        })
}

#[inline]
fn unicode_escape(bytes: &[u8]) -> Result<(char, usize), BadEscape> {
    let high = code_unit(bytes, 2)?;
    if let Some(c) = char::from_u32(high) {
        return Ok((c, 6));
    }
    match &bytes[6..] {
        _ if high >= 0xdc00 => Err(BadEscape::LoneSurrogate),
        [] | [b'\\'] | [b'\\', b'u', ..] => match code_unit(bytes, 8)? {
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

impl<'de> Reader<'de, '_> {
    /// Reads any string.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[allow(
        unsafe_code,
        reason = "slicing a `str` checks its ends again, even where it is not used"
    )]
    pub(crate) fn text(&mut self) -> Step<RawString<'de>> {
        if self.byte(0) != b'"' {
            self.before_text()?;
        }
        let window = self.window();
        let run = (scan::string_stops(part::<32>(window, 1)) as u32).trailing_zeros() as usize;
        let (len, escaped) = if window[1 + run] == b'"' && self.step(run + 2) {
            (run, false)
        } else {
            self.finish_text(run)?
        };
        // SAFETY: each path has seen both quotes.
        let raw = unsafe { self.quoted(len) };
        Ok(RawString { raw, escaped })
    }

    /// Skips whitespace to a quote.
    #[cold]
    fn before_text(&mut self) -> Step<()> {
        if self.peek() == b'"' {
            Ok(())
        } else {
            Err(self.mismatch(Types::STRING))
        }
    }

    /// Moves past the string at the cursor, whose first `plain` bytes need no look. Gives the length between
    /// the quotes, and whether there are escapes. If it fails, the cursor has not moved.
    #[inline(never)]
    fn finish_text(&mut self, plain: usize) -> Step<(usize, bool)> {
        let (start, mut escaped) = (self.offset(), false);
        self.advance(1 + plain);
        loop {
            let window = self.window();
            let run = scan::string_stops(part::<64>(window, 0)).trailing_zeros() as usize;
            if window[run] == b'"' {
                self.advance(run + 1);
                return Ok((self.offset() - start - 2, escaped));
            }
            if run == 64 {
                self.advance(64);
            } else if window[run] == b'\\'
                && let Ok((_, len)) = escape(part::<12>(window, run))
            {
                escaped = true;
                self.advance(run + len);
            } else {
                return Err(self.bad_text(start, run));
            }
        }
    }

    /// Blames what is `ahead` of the cursor, and goes back to the `start` of its string.
    #[cold]
    #[inline(never)]
    fn bad_text(&mut self, start: usize, ahead: usize) -> Stop {
        let rest = &self.rest()[ahead..];
        let stop = match (rest.first(), escape(rest)) {
            (Some(b'\\'), Err(BadEscape::Malformed(further, expected))) => {
                self.malformed(ahead + further, expected)
            }
            (Some(b'\\'), _) => self.fail_at(self.offset() + ahead, Rule::LoneSurrogate),
            _ => self.malformed(ahead, r"an escape such as \n, not a raw control character"),
        };
        self.seek(start);
        stop
    }

    /// Reads a string of `len` code points.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn counted_text(&mut self, len: Count) -> Step<RawString<'de>> {
        let text = self
            .text()
            .map_err(|stop| self.unless_too_long(stop, len.max))?;
        // A code point takes at least one byte, and at most four, or twelve as escapes.
        let surely_enough = |widest: u64| text.raw.len() as u64 + widest > len.min as u64 * widest;
        if text.raw.len() > len.max || !(surely_enough(12) || !text.escaped && surely_enough(4)) {
            self.count(text.raw, text.escaped, len)?;
        }
        Ok(text)
    }

    #[cold]
    #[inline(never)]
    fn unless_too_long(&mut self, stop: Stop, limit: usize) -> Stop {
        self.unless_hopeless(stop, Rule::MaxLength { limit }, |text| text.count() > limit)
    }

    /// The string at the cursor could not be read. If it is cut off, but so `hopeless` that no more of it
    /// would help, it breaks `rule` instead.
    #[cold]
    pub(crate) fn unless_hopeless(
        &mut self,
        stop: Stop,
        rule: Rule,
        hopeless: impl FnOnce(RawString<'de>) -> bool,
    ) -> Stop {
        match self.body()[self.offset()..].strip_prefix('"') {
            Some(raw) if self.is_cut_off() && hopeless(RawString { raw, escaped: true }) => {
                self.fail(rule)
            }
            _ => stop,
        }
    }

    /// It takes the text in parts, which stay in registers.
    #[inline(never)]
    fn count(&mut self, raw: &'de str, escaped: bool, len: Count) -> Step<()> {
        let text = RawString { raw, escaped };
        let count = if !escaped && raw.is_ascii() {
            raw.len()
        } else {
            text.count()
        };
        match count {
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn bounded_text(&mut self, limits: &Limits) -> Step<RawString<'de>> {
        let text = self.counted_text(limits.len)?;
        match &limits.pattern {
            Some(pattern) if !(pattern.matches)(&text.unescape()) => {
                Err(self.fail_text(text, limits.mismatch(pattern)))
            }
            _ => Ok(text),
        }
    }

    /// Blames the string that was just read.
    #[cold]
    pub(crate) fn fail_text(&mut self, text: RawString<'de>, rule: Rule) -> Stop {
        self.fail_at(self.offset() - text.raw.len() - 2, rule)
    }
}
