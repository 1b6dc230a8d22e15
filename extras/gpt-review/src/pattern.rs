//! The lengths that a pattern or format allows, and strings that are likely to match it.

use fastrand::Rng;
use gpt_form::format::Format;
pub use gpt_form::pattern::parse;
use gpt_form::pattern::{self, anchors};
use regex_syntax::hir::{Class, Hir, HirKind};

use super::graph::Span;

/// No string of another length matches.
pub fn lengths(pattern: &str) -> Span {
    let (min, max) = pattern::lengths(pattern);
    Span { min, max }
}

pub fn format_lengths(format: &str) -> Span {
    Format::named(format).map_or(Span::default(), |it| lengths(&it.pattern()))
}

fn width(hir: &Hir) -> Span {
    let (min, max) = pattern::width(hir);
    Span { min, max }
}

/// A string that probably matches, of `len` code points if that can be arranged.
pub fn generate(hir: &Hir, len: u64, rng: &mut Rng) -> String {
    let mut text = String::new();
    let (starts, ends) = anchors(hir);
    let inside = if starts && ends || rng.bool() { len } else { 0 };
    write(hir, inside, rng, &mut text);
    let missing = (len as usize).saturating_sub(text.chars().count());
    let padding = rng
        .choice(["x", " ", "0"])
        .unwrap_or_default()
        .repeat(missing);
    match (starts, ends) {
        (true, true) => text,
        (false, ends) if ends || rng.bool() => padding + &text,
        _ => text + &padding,
    }
}

fn write(hir: &Hir, len: u64, rng: &mut Rng, out: &mut String) {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => out.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(class) => out.extend(member(class, rng)),
        HirKind::Capture(group) => write(&group.sub, len, rng, out),
        HirKind::Concat(parts) => share(&parts.iter().collect::<Vec<_>>(), len, rng, out),
        HirKind::Repetition(repeat) => {
            let each = width(&repeat.sub);
            let fewest = len.div_ceil(each.max.max(1));
            let count = rng.u64(fewest..=fewest.max(len / each.min.max(1)));
            let count = count.clamp(repeat.min.into(), repeat.max.map_or(u64::MAX, u64::from));
            // Repeating the empty string a billion times adds nothing.
            share(
                &vec![&*repeat.sub; count.min(len.max(1) * 2 + 256) as usize],
                len,
                rng,
                out,
            );
        }
        HirKind::Alternation(choices) => {
            let fits = |it: &&Hir| (width(it).min..=width(it).max).contains(&len);
            let fitting: Vec<_> = choices.iter().filter(fits).collect();
            if let Some(choice) = rng
                .choice(fitting)
                .or(choices.iter().min_by_key(|it| width(it).min))
            {
                write(choice, len, rng, out);
            }
        }
    }
}

/// Writes `parts` in a row, dividing `len` among them.
fn share(parts: &[&Hir], mut len: u64, rng: &mut Rng, out: &mut String) {
    let widths: Vec<_> = parts.iter().map(|part| width(part)).collect();
    let mut least: u128 = widths.iter().map(|it| u128::from(it.min)).sum();
    let mut most: u128 = widths.iter().map(|it| u128::from(it.max)).sum();
    for (part, own) in parts.iter().zip(widths) {
        least -= u128::from(own.min);
        most -= u128::from(own.max);
        let after = |rest| (u128::from(len).saturating_sub(rest) as u64).clamp(own.min, own.max);
        let (wanted, start) = (rng.u64(after(most)..=after(least)), out.len());
        write(part, wanted, rng, out);
        len = len.saturating_sub(out[start..].chars().count() as u64);
    }
}

/// A member of the class, usually one that is easy to read.
fn member(class: &Class, rng: &mut Rng) -> Option<char> {
    let Class::Unicode(class) = class else {
        return None;
    };
    let range = rng.choice(class.ranges())?;
    let printable = range.start().max(' ')..=range.end().min('~');
    Some(match printable.is_empty() {
        true => range.start(),
        false => rng.char(printable),
    })
}

/// A string in `format`, of `len` code points where the format has room to grow.
pub fn format_example(format: &str, len: u64, rng: &mut Rng) -> String {
    let pattern = match format {
        "date" => "20[0-9]{2}-0[1-9]-1[0-9]",
        "date-time" => r"20[0-9]{2}-0[1-9]-1[0-9]T1[0-9](:[0-5][0-9]){2}(\.[0-9]+)?Z",
        "time" => r"1[0-9](:[0-5][0-9]){2}(\.[0-9]+)?Z",
        "duration" => "P[1-9]+D",
        "email" | "idn-email" => r"[a-z]+@example\.org",
        "hostname" | "idn-hostname" => r"([a-z]{1,20}\.)*example",
        "ipv4" => r"192\.0\.2\.[1-9][0-9]?",
        "ipv6" => "2001:db8::[1-9a-f]{1,4}",
        "uuid" => "[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-8[0-9a-f]{3}-[0-9a-f]{12}",
        "uri" | "iri" => r"https://example\.org/[a-z]*",
        "relative-json-pointer" => "0(/[a-z]*)?",
        _ => "/[a-z]*",
    };
    let mut text = String::new();
    if let Ok(hir) = regex_syntax::parse(pattern) {
        write(&hir, len, rng, &mut text);
    }
    text
}

/// Whether every match is ASCII that JSON need not escape.
pub fn is_plain(pattern: &str) -> bool {
    fn plain(hir: &Hir) -> bool {
        let is_safe = |c: char| matches!(c, ' '..='~') && c != '"' && c != '\\';
        match hir.kind() {
            HirKind::Literal(literal) => literal.0.iter().all(|&byte| is_safe(byte.into())),
            HirKind::Class(Class::Unicode(class)) => class
                .iter()
                .all(|range| (range.start()..=range.end()).all(is_safe)),
            kind => kind.subs().iter().all(plain),
        }
    }
    parse(pattern).is_some_and(|hir| anchors(&hir) == (true, true) && plain(&hir))
}
