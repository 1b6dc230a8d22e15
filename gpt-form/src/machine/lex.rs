//! Scans whitespace and the inside of strings, in text that may end anywhere.

const ONES: u64 = u64::from_le_bytes([1; 8]);

#[inline(always)]
fn word(bytes: &[u8], at: usize) -> Option<u64> {
    let word = bytes.get(at..at.wrapping_add(8))?;
    Some(u64::from_le_bytes(word.try_into().ok()?))
}

/// The end of the whitespace that begins at `at`.
#[inline(always)]
pub(super) fn space(body: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\t' | b'\r') = body.get(at) {
        at += 1;
        if let Some(word) = word(body, at) {
            at += (word ^ (ONES * u64::from(b' '))).trailing_zeros() as usize / 8;
        }
    }
    at
}

/// The end of the ASCII characters from `at` that stand for themselves in a string.
#[inline(always)]
pub(super) fn plain(body: &[u8], mut at: usize) -> usize {
    while let Some(word) = word(body, at) {
        // A borrow can only mark bytes after the first that is rightly marked.
        let below = |word: u64, byte: u8| word.wrapping_sub(ONES * u64::from(byte));
        // Flipping one bit puts the quote right above the control characters.
        let special =
            below(word ^ (ONES * 2), b'!') | below(word ^ (ONES * u64::from(b'\\')), 1) | word;
        match special & (ONES << 7) {
            0 => at += 8,
            marks => return at + marks.trailing_zeros() as usize / 8,
        }
    }
    while matches!(body.get(at), Some(&byte @ b' '..0x80) if byte != b'"' && byte != b'\\') {
        at += 1;
    }
    at
}

/// The string whose text begins at `at`, if all of it is there and [`plain`].
#[inline(always)]
pub(super) fn plain_string(body: &[u8], at: usize) -> Option<&[u8]> {
    let end = plain(body, at);
    (body.get(end) == Some(&b'"')).then(|| &body[at..end])
}

/// The value of the field at `at`, if that has the quoted `name` and a [`plain_string`].
#[inline]
pub(super) fn first_value<'a>(body: &'a [u8], at: usize, name: &[u8]) -> Option<&'a [u8]> {
    let pass = |at, text: &[u8]| {
        let at = space(body, at);
        body[at..].starts_with(text).then_some(at + text.len())
    };
    plain_string(body, pass(pass(pass(at, name)?, b":")?, b"\"")?)
}

/// What some bytes in a string begin with.
#[derive(Clone, Copy)]
pub enum Piece {
    /// A character, and how many bytes write it.
    Char(char, usize),
    /// The beginning of one.
    Unfinished,
    Invalid,
    LoneSurrogate,
}

/// Reads one character of UTF-8.
#[inline(always)]
pub(super) fn character(bytes: &[u8]) -> Piece {
    // The second byte's range rules out overlong spellings, surrogates, and all past U+10FFFF.
    let (len, mut range) = match bytes[0] {
        byte @ ..0x80 => return Piece::Char(char::from(byte), 1),
        0xc2..=0xdf => (2, 0x80..=0xbf),
        0xe0 => (3, 0xa0..=0xbf),
        0xed => (3, 0x80..=0x9f),
        0xe1..=0xef => (3, 0x80..=0xbf),
        0xf0 => (4, 0x90..=0xbf),
        0xf1..=0xf3 => (4, 0x80..=0xbf),
        0xf4 => (4, 0x80..=0x8f),
        _ => return Piece::Invalid,
    };
    let mut code = u32::from(bytes[0] & (0x7f >> len));
    for index in 1..len {
        match bytes.get(index) {
            None => return Piece::Unfinished,
            Some(byte) if range.contains(byte) => code = code << 6 | u32::from(byte & 0x3f),
            Some(_) => return Piece::Invalid,
        }
        range = 0x80..=0xbf;
    }
    Piece::Char(char::from_u32(code).unwrap_or_default(), len)
}

/// Reads the escape, or the surrogate pair, that begins with the backslash in `bytes[0]`.
#[inline(always)]
pub fn escape(bytes: &[u8]) -> Piece {
    let c = match bytes.get(1) {
        None => return Piece::Unfinished,
        Some(&byte @ (b'"' | b'\\' | b'/')) => char::from(byte),
        Some(b'n') => '\n',
        Some(b't') => '\t',
        Some(b'r') => '\r',
        Some(b'b') => '\u{8}',
        Some(b'f') => '\u{c}',
        Some(b'u') => return unicode(bytes).unwrap_or_else(|piece| piece),
        Some(_) => return Piece::Invalid,
    };
    Piece::Char(c, 2)
}

fn unicode(bytes: &[u8]) -> Result<Piece, Piece> {
    let byte = |at: usize| bytes.get(at).copied().ok_or(Piece::Unfinished);
    let digit = |at| char::from(byte(at)?).to_digit(16).ok_or(Piece::Invalid);
    let two = |at| Ok::<_, Piece>(digit(at)? << 4 | digit(at + 1)?);
    let lone_unless = |holds: bool| holds.then_some(()).ok_or(Piece::LoneSurrogate);

    let upper = two(2)?;
    lone_unless(!(0xdc..=0xdf).contains(&upper))?;
    let first = upper << 8 | two(4)?;
    if let Some(c) = char::from_u32(first) {
        return Ok(Piece::Char(c, 6));
    }
    lone_unless(byte(6)? == b'\\' && byte(7)? == b'u' && digit(8)? == 0xd && digit(9)? >= 0xc)?;
    let second = two(8)? << 8 | two(10)?;
    let code = 0x10000 + ((first & 0x3ff) << 10 | second & 0x3ff);
    Ok(Piece::Char(char::from_u32(code).unwrap_or_default(), 12))
}
