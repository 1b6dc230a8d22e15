//! How the characters of a JSON string may be written.

use std::ops::RangeInclusive;

use crate::Quoted;

/// Adds to `out` what is left to write of `text` and its closing quote, if `pending` is the start of its first character.
pub(super) fn rest(mut out: Vec<u8>, text: &str, pending: &[u8]) -> Option<Vec<u8>> {
    let mut chars = text.chars();
    if !pending.is_empty() {
        let c = chars.next()?;
        let short = "\"\\/\u{8}\u{c}\n\r\t"
            .chars()
            .zip("\"\\/bfnrt".chars())
            .find(|it| it.0 == c);
        let spelled = match (pending, short) {
            ([b'\\'], Some((_, letter))) => format!("\\{letter}"),
            ([b'\\', ..], _) => c
                .encode_utf16(&mut [0; 2])
                .iter()
                .map(|it| format!("\\u{it:04x}"))
                .collect(),
            _ => c.into(),
        };
        let (written, left) = spelled.as_bytes().split_at_checked(pending.len())?;
        written.eq_ignore_ascii_case(pending).then_some(())?;
        out.extend_from_slice(left);
    }
    match chars.as_str() {
        plain if !plain.contains(|c| matches!(c, '"' | '\\' | ..' ')) => {
            out.extend(plain.bytes().chain(*b"\""))
        }
        other => out.extend(Quoted(other).to_string().bytes().skip(1)),
    }
    Some(out)
}

/// The characters that `pending` may be the start of, those that are quickest to finish first.
pub(super) fn ranges(pending: &[u8]) -> Vec<RangeInclusive<char>> {
    let unit = |escape: &[u8]| {
        let digits = escape
            .iter()
            .skip(2)
            .take(4)
            .filter_map(|&it| char::from(it).to_digit(16));
        let (value, open) = digits.fold((0, 16), |(sum, open), digit| (sum << 4 | digit, open - 4));
        (value << open, ((value + 1) << open) - 1)
    };
    let codes: Vec<(u32, u32)> = match pending {
        [b'\\'] => vec![(0xa, 0xa), (0, 0x10ffff)],
        [b'\\', ..] => {
            let (first, second) = (unit(pending), unit(pending.get(6..).unwrap_or_default()));
            let (high, low) = (
                (first.0.max(0xd800), first.1.min(0xdbff)),
                (second.0.max(0xdc00), second.1.min(0xdfff)),
            );
            let pair = |high: u32, low: u32| 0x10000 + ((high - 0xd800) << 10 | (low - 0xdc00));
            let pairs = (high.0 <= high.1 && low.0 <= low.1)
                .then(|| (pair(high.0, low.0), pair(high.1, low.1)));
            [first].into_iter().chain(pairs).collect()
        }
        _ => {
            let len = pending[0].leading_ones();
            let lead = u32::from(pending[0] & (0x7f >> len));
            let value = pending[1..]
                .iter()
                .fold(lead, |sum, it| sum << 6 | u32::from(it & 0x3f));
            let (open, least) = (
                6 * (len - pending.len() as u32),
                [0x80, 0x800, 0x10000][len as usize - 2],
            );
            vec![(
                (value << open).max(least),
                (((value + 1) << open) - 1).min(0x10ffff),
            )]
        }
    };
    let chars = |(start, end): (u32, u32)| {
        let start = char::from_u32(start).unwrap_or('\u{e000}');
        Some(start..=char::from_u32(end).unwrap_or('\u{d7ff}')).filter(|it| !it.is_empty())
    };
    codes.into_iter().filter_map(chars).collect()
}
