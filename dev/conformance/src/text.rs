//! Random strings: of a given length, of a format, or matching a pattern.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};

/// What a reader or a regex engine might trip on: JSON's own punctuation, each UTF-8 width at its
/// edges, and the non-ASCII digits, letters, spaces and line ends.
const AWKWARD: &str = "\"\\/\0\n\r\t\u{8}\u{c}\u{1f} ~{}[],:\u{7f}\u{80}\u{85}\u{a0}é\u{7ff}\u{800}৪日\u{2028}\
    \u{212a}\u{d7ff}\u{e000}\u{feff}\u{fffd}\u{ffff}\u{10000}🦀\u{10ffff}-+.0TZ";

pub(crate) fn awkward(rng: &mut Rng) -> char {
    AWKWARD
        .chars()
        .nth(rng.usize(..AWKWARD.chars().count()))
        .unwrap()
}

/// A string of `len` code points.
pub(crate) fn of_len(len: usize, rng: &mut Rng) -> String {
    let sixteenths = rng.choice([0, 0, 1, 4, 16]).unwrap();
    (0..len)
        .map(|_| {
            if rng.u8(..16) < sixteenths {
                awkward(rng)
            } else {
                rng.alphanumeric()
            }
        })
        .collect()
}

/// `text` with one small change.
pub(crate) fn near(text: &str, rng: &mut Rng) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    let at = rng.usize(..=chars.len());
    match (rng.u8(..8), chars.get(at).copied()) {
        (0, Some(_)) => drop(chars.remove(at)),
        (1, Some(_)) => chars.truncate(at),
        (2, Some(c)) if c.is_ascii_alphabetic() => chars[at] = (c as u8 ^ 0x20) as char,
        (2..=4, Some(_)) => chars[at] = rng.digit(10),
        (5, Some(_)) => chars[at] = awkward(rng),
        (6, _) => chars.insert(at, rng.digit(10)),
        _ => chars.insert(at, awkward(rng)),
    }
    chars.into_iter().collect()
}

/// A string at or just past the edges of `format`.
pub(crate) fn of_format(format: &str, rng: &mut Rng) -> Option<String> {
    const DATE: &str = "(0000|0001|1900|1969|2000|2023|2024|9998|9999|[0-9]{4})-(01|02|12|0[1-9])-(01|02|28|29|30|31|[12][0-9])";
    const TIME: &str = r"(00|23|1[0-9]):(00|59|[0-5][0-9]):(00|59|60|[0-5][0-9])(\.[0-9]{1,10})?";
    const OFFSET: &str = "(Z|Z|z|[+-](00|23|0[0-9]):(00|59|30))";
    const OCTET: &str = "(0|255|25[0-6]|[1-9][0-9]?|1[0-9]{2})";
    const GROUP: &str = "(0|0000|ffff|[0-9a-fA-F]{1,4})";
    let ipv4 = format!(r"{OCTET}(\.{OCTET}){{3}}");
    let pattern = match format {
        "date" => DATE.to_owned(),
        "time" => format!("{TIME}{OFFSET}"),
        "date-time" => format!("{DATE}(T|T|t){TIME}{OFFSET}"),
        "uuid" => "[0-9a-fA-F]{8}(-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}".to_owned(),
        "ipv4" => ipv4,
        "ipv6" => format!(
            "({GROUP}:){{6}}({GROUP}:{GROUP}|{ipv4})|({GROUP}(:{GROUP}){{0,6}})?::(({GROUP}:){{0,3}}({GROUP}|{ipv4}))?"
        ),
        _ => return None,
    };
    Some(matching(&pattern, rng))
}

/// A string that is likely to match `pattern`. It is read as a Rust regex, whose wider classes
/// give the near misses that tell the two dialects apart.
pub(crate) fn matching(pattern: &str, rng: &mut Rng) -> String {
    thread_local! {
        static PARSED: std::cell::RefCell<std::collections::HashMap<String, Hir>> = Default::default();
    }
    let mut text = String::new();
    PARSED.with_borrow_mut(|parsed| {
        let parse = || regex_syntax::parse(pattern).unwrap_or_else(|_| Hir::empty());
        extend(
            &mut text,
            parsed.entry(pattern.to_owned()).or_insert_with(parse),
            rng,
        );
    });
    text
}

fn extend(text: &mut String, hir: &Hir, rng: &mut Rng) {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) | HirKind::Class(Class::Bytes(_)) => {}
        HirKind::Literal(literal) => *text += str::from_utf8(&literal.0).unwrap(),
        HirKind::Class(Class::Unicode(class)) => {
            let all = class.ranges();
            let ascii = all.partition_point(|range| range.start().is_ascii());
            let ranges = if ascii > 0 && rng.u8(..16) > 0 {
                &all[..ascii]
            } else {
                all
            };
            let range = rng.choice(ranges).unwrap();
            let inside = rng.char(range.start()..=range.end());
            text.extend(rng.choice([range.start(), range.end(), inside, inside]));
        }
        HirKind::Repetition(repetition) => {
            let max = repetition.max.unwrap_or(repetition.min + 3);
            for _ in 0..rng.u32(repetition.min..=max) {
                extend(text, &repetition.sub, rng);
            }
        }
        HirKind::Capture(capture) => extend(text, &capture.sub, rng),
        HirKind::Concat(parts) => parts.iter().for_each(|part| extend(text, part, rng)),
        HirKind::Alternation(choices) => extend(text, rng.choice(choices).unwrap(), rng),
    }
}
