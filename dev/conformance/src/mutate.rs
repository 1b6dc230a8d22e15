//! Damage that knows nothing of the form: to a tree, or to the bytes of a body.

use fastrand::Rng;

use crate::{Json, decimal::Decimal, text};

const NUMBERS: &[&str] = &[
    "0",
    "-0",
    "1",
    "-1",
    "0.5",
    "255",
    "256",
    "-129",
    "65536",
    "4294967296",
    "9007199254740991",
    "9007199254740992",
    "9007199254740993",
    "-9007199254740992",
    "9223372036854775808",
    "18446744073709551616",
    "18446744073709551617",
    "340282366920938463463374607431768211456",
    "340282366920938463463374607431768211457",
    "1e19",
    "1e39",
    "1e308",
    "1e400",
    "-1e400",
    "1e-400",
    "-1e-400",
    "5e-324",
    "1e4294967296",
    "1e-4294967296",
    "1e18446744073709551617",
    "0e999999999999999999999",
];

const FRAGMENTS: &[&[u8]] = &[
    b",",
    b":",
    b"\"",
    b"\\",
    b"{",
    b"}",
    b"[",
    b"]",
    b"0",
    b"-",
    b"+",
    b".",
    b"e",
    b" ",
    b"\t",
    b"\n",
    b"\0",
    b"\x0b",
    b"\x0c",
    b"\x1f",
    b"\x7f",
    b"null",
    b"true",
    b"NaN",
    b"/**/",
    b"'",
    b"\\u",
    b"\\u12",
    b"\\u+123",
    b"\\x41",
    b"\\u0000",
    b"\\ud800",
    b"\\udc00",
    b"\\ud83e\\udd80",
    b"\\ud800\\u0041",
    b"\\ud800\\ud800",
    b"\\\\",
    b"\\\"",
    b"\x80",
    b"\xc0\xaf",
    b"\xc2",
    b"\xc2\xa0",
    b"\xe0\x80\x80",
    b"\xe6\x97",
    b"\xed\xa0\x80",
    b"\xef\xbb\xbf",
    b"\xf4\x90\x80\x80",
    b"\xff",
];

/// A small value of any type.
pub(crate) fn arbitrary(rng: &mut Rng) -> Json {
    match rng.u8(..8) {
        0 => Json::Null,
        1 => Json::Bool(rng.bool()),
        2 | 3 => Json::Number(rng.choice(NUMBERS).unwrap().to_string()),
        4 | 5 => Json::String(text::of_len(rng.usize(..4), rng)),
        6 => Json::Array((0..rng.u8(..3)).map(|_| arbitrary(rng)).collect()),
        _ => Json::Object(
            (0..rng.u8(..3))
                .map(|_| (text::of_len(1, rng), arbitrary(rng)))
                .collect(),
        ),
    }
}

/// A number that a careless reader would take for `spelling`.
pub(crate) fn near_number(spelling: &str, rng: &mut Rng) -> String {
    let (mantissa, exponent) =
        spelling.split_at(spelling.find(['e', 'E']).unwrap_or(spelling.len()));
    let point = if mantissa.contains('.') { "" } else { "." };
    let whole = spelling.parse::<i128>().ok();
    let shifted = |by: i128| Some(whole?.checked_add(by)?.to_string());
    match rng.u8(..10) {
        0..=2 => shifted(1),
        3..=5 => shifted(-1),
        // Equal to `spelling` in arithmetic that wraps.
        6 => shifted(1 << rng.choice([8, 16, 32, 64]).unwrap()),
        7 if Decimal::new(spelling) != Decimal::default() => Some(
            spelling
                .strip_prefix('-')
                .map_or_else(|| format!("-{spelling}"), str::to_owned),
        ),
        _ => None,
    }
    .unwrap_or_else(|| {
        format!(
            "{mantissa}{point}{}{}{exponent}",
            "0".repeat(rng.usize(..42)),
            rng.u8(1..10)
        )
    })
}

/// Changes `value` a little, keeping its type.
pub(crate) fn nudge(value: &mut Json, rng: &mut Rng) {
    match value {
        Json::Null => *value = Json::String("null".to_owned()),
        Json::Bool(flag) => *flag = !*flag,
        Json::Number(spelling) => *spelling = near_number(spelling, rng),
        Json::String(text) => *text = text::near(text, rng),
        Json::Array(elements) => reshape(elements, arbitrary(rng), rng),
        Json::Object(members) => match rng.choice(0..members.len()) {
            Some(at) if rng.bool() => members[at].0 = text::near(&members[at].0, rng),
            _ => reshape(
                members,
                (text::of_len(rng.usize(..3), rng), arbitrary(rng)),
                rng,
            ),
        },
    }
}

/// Drops, repeats or moves one item, or adds `new`.
fn reshape<T: Clone>(items: &mut Vec<T>, new: T, rng: &mut Rng) {
    let to = rng.usize(..=items.len());
    match (rng.u8(..5), rng.choice(0..items.len())) {
        (0, Some(from)) => drop(items.remove(from)),
        (1 | 2, Some(from)) => items.insert(to, items[from].clone()),
        (3, Some(from)) => items.swap(from, to.saturating_sub(1)),
        _ => items.insert(to, new),
    }
}

/// Changes one place in `value`, perhaps with a part of `donor`, another value of the same form.
pub(crate) fn tree(value: &mut Json, donor: &Json, rng: &mut Rng) {
    let graft = rng.choice(donor.descendants()).unwrap().clone();
    let place = place(value, rng);
    match (rng.u8(..12), &mut *place) {
        (0, _) => *place = arbitrary(rng),
        (1, _) => *place = Json::String(place.to_string()),
        (2, _) => *place = Json::Array(vec![place.clone()]),
        // The spellings that serde takes and a form does not: `[7]` for a struct, `{"Low":null}`.
        (3, Json::Object(_)) => *place = Json::Array(place.children().cloned().collect()),
        (3, Json::String(name)) => *place = Json::Object(vec![(name.clone(), Json::Null)]),
        (4 | 5, Json::Object(members)) if !graft.members().is_empty() => {
            members.insert(
                rng.usize(..=members.len()),
                rng.choice(graft.members()).unwrap().clone(),
            );
        }
        (4, Json::Array(elements)) => elements.push(graft),
        (4..=6, _) => *place = graft,
        _ => nudge(place, rng),
    }
}

/// One of `value`'s descendants, each as likely as another.
fn place<'a>(value: &'a mut Json, rng: &mut Rng) -> &'a mut Json {
    let sizes: Vec<usize> = value
        .children()
        .map(|child| child.descendants().len())
        .collect();
    let mut ticket = rng.usize(..=sizes.iter().sum::<usize>());
    let chosen = sizes
        .iter()
        .position(|&size| ticket.checked_sub(size).map(|rest| ticket = rest).is_none());
    match (chosen, value) {
        (Some(at), Json::Array(elements)) => place(&mut elements[at], rng),
        (Some(at), Json::Object(members)) => place(&mut members[at].1, rng),
        (_, value) => value,
    }
}

/// Changes a few of a body's bytes.
pub(crate) fn bytes(body: &mut Vec<u8>, rng: &mut Rng) {
    let at = rng.usize(..body.len());
    let fragment = rng.choice(FRAGMENTS).unwrap().iter().copied();
    match rng.u8(..10) {
        0 => body.truncate(at),
        1 => drop(body.remove(at)),
        2 => body[at] ^= 1 << rng.u8(..8),
        3 => body.extend(fragment),
        4 => drop(body.drain(at..rng.usize(at..=body.len().min(at + 12)))),
        5 | 6 => drop(body.splice(at..=at, fragment)),
        _ => drop(body.splice(at..at, fragment)),
    }
}
