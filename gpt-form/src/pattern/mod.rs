//! ECMA-262 patterns, with the meaning that the `u` flag gives them, for a linear-time engine.

mod automaton;
mod language;

use std::sync::LazyLock;

use regex_automata::meta::Regex;
use regex_syntax::ast::ErrorKind;
use regex_syntax::hir::{Hir, HirKind, Look};

pub use self::automaton::{Automaton, State, Walker};
pub use self::language::{Language, Overlap};

/// Why [`translate`] refuses a valid pattern that has lookaround or a backreference.
pub const NEEDS_BACKTRACKING: &str = "this pattern needs backtracking, so it cannot be matched in linear time; \
    write it without lookaround or backreferences";

/// The pattern in the regex crate's syntax, which is known to build.
///
/// # Errors
///
/// With why the pattern cannot be used, and what to write instead.
pub fn translate(pattern: &str) -> Result<String, String> {
    let invalid = || {
        let reason = match regex_syntax::ast::parse::Parser::new().parse(pattern) {
            Err(error) => format!(": {}", error.kind()),
            Ok(_) => "; it has syntax that only other engines know".to_owned(),
        };
        format!("this pattern is not a valid ECMA-262 regular expression{reason}")
    };
    let translated = in_rust_syntax(pattern).ok_or_else(invalid)?;
    let Err(error) = Regex::new(&translated) else {
        return Ok(translated);
    };
    Err(match error.syntax_error() {
        Some(regex_syntax::Error::Parse(error))
            if *error.kind() == ErrorKind::UnsupportedLookAround || translated.contains("(?(") =>
        {
            NEEDS_BACKTRACKING.to_owned()
        }
        Some(_) => invalid(),
        None => "this pattern is too large to run; lower its repetition counts, and let `len` bound the length".to_owned(),
    })
}

/// The pattern's structure, unless it is invalid or needs backtracking.
pub fn parse(pattern: &str) -> Option<Hir> {
    regex_syntax::parse(&in_rust_syntax(pattern)?).ok()
}

/// The least and the greatest length, in code points, of a string in which the pattern finds a
/// match. `u64::MAX` is no bound.
pub fn lengths(pattern: &str) -> (u64, u64) {
    match parse(pattern) {
        Some(hir) if anchors(&hir) == (true, true) => width(&hir),
        Some(hir) => (width(&hir).0, u64::MAX),
        None => (0, u64::MAX),
    }
}

/// Whether every match starts where the string does, and whether it ends where the string does.
pub fn anchors(hir: &Hir) -> (bool, bool) {
    let properties = hir.properties();
    (
        properties.look_set_prefix().contains(Look::Start),
        properties.look_set_suffix().contains(Look::End),
    )
}

/// One pattern that finds a match only where both do: a match of one, and later a match of the other.
/// There is none if each must come first or last, or looks at what is beside its match.
pub fn join(a: &str, b: &str) -> Option<String> {
    let looks_only = |pattern, look| {
        parse(pattern).is_some_and(|hir| hir.properties().look_set().remove(look).is_empty())
    };
    let orders = [(a, b), (b, a)];
    let (first, last) = orders
        .into_iter()
        .find(|it| looks_only(it.0, Look::Start) && looks_only(it.1, Look::End))?;
    let grouped = |it: &str| {
        if it.contains('|') {
            format!("({it})")
        } else {
            it.to_owned()
        }
    };
    let [first, last] = [first, last].map(grouped);
    let gap = if first.ends_with(".*") || last.starts_with(".*") {
        ""
    } else {
        ".*"
    };
    Some(format!("{first}{gap}{last}")).filter(|it| translate(it).is_ok())
}

/// The least and the greatest length of a match, in code points. The regex library counts bytes.
pub fn width(hir: &Hir) -> (u64, u64) {
    let parts = hir.kind().subs().iter().map(width);
    match hir.kind() {
        HirKind::Literal(literal) => {
            let count = String::from_utf8_lossy(&literal.0).chars().count() as u64;
            (count, count)
        }
        HirKind::Class(_) => (1, 1),
        HirKind::Repetition(repeat) => {
            let (min, max) = width(&repeat.sub);
            let most = repeat.max.map_or(u64::MAX, u64::from);
            let least = min.saturating_mul(repeat.min.into());
            (least, max.saturating_mul(most))
        }
        HirKind::Alternation(_) => parts.fold((u64::MAX, 0), |a, b| (a.0.min(b.0), a.1.max(b.1))),
        _ => parts.fold((0, 0), |a, b| {
            (b.0.saturating_add(a.0), b.1.saturating_add(a.1))
        }),
    }
}

fn in_rust_syntax(pattern: &str) -> Option<String> {
    let plain = respell(pattern, [r"(?-u:\b)", r"(?-u:\B)"])?;
    Some(jsonschema_regex::to_rust_regex(&plain).ok()?.into_owned())
}

/// A valid pattern, without the spellings that `jsonschema_regex` refuses or leaves with Rust's
/// meaning. `boundaries` stand for `\b` and `\B`, since ECMA-262's words are ASCII.
pub fn respell(pattern: &str, boundaries: [&str; 2]) -> Option<String> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let pair = r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..";
        let tokens = format!(r"(?s){pair}|\\[upP]\{{[^}}]*\}}|\\u....|\\x..|\\c.|\\?.");
        Regex::new(&tokens).expect("the expression is valid")
    });
    jsonschema_regex::is_valid_ecma_regex(pattern).then_some(())?;
    let tokens = TOKEN.find_iter(pattern).map(|it| &pattern[it.range()]);
    let mut tokens = tokens.peekable();
    let mut plain = String::new();
    // For each open group, whether its `.` takes line ends too.
    let mut groups = vec![false];
    while let Some(token) = tokens.next() {
        let dots_all = groups.last() == Some(&true);
        plain += &match token {
            "[" => {
                let negated = tokens.next_if_eq(&"^").is_some();
                let atoms: Vec<_> = tokens.by_ref().take_while(|&it| it != "]").collect();
                class(negated, &atoms)
            }
            "(" => {
                let flags = String::from_iter(std::iter::from_fn(|| {
                    tokens.next_if(|it| "?ims-".contains(it))
                }));
                let (on, off) = flags
                    .strip_prefix('?')
                    .map_or(("", ""), |it| it.split_once('-').unwrap_or((it, "")));
                // Rust's lines end otherwise.
                (!on.contains('m')).then_some(())?;
                groups.push(on.contains('s') || dots_all && !off.contains('s'));
                format!("({flags}")
            }
            ")" => groups.pop().map(|_| token.to_owned())?,
            "." if dots_all => class(true, &[]),
            r"\b" => boundaries[0].to_owned(),
            r"\B" => boundaries[1].to_owned(),
            _ => character(token).unwrap_or_else(|| class(false, &[])),
        };
    }
    Some(plain)
}

fn class(negated: bool, mut atoms: &[&str]) -> String {
    // In Rust a class nests, and has operators.
    let member = |atom: &str| match atom {
        "[" | "^" | "-" | "&" | "~" => Some(format!(r"\x{:X}", atom.as_bytes()[0])),
        _ => character(atom),
    };
    let mut members = String::new();
    while let [first, rest @ ..] = atoms {
        let (added, rest) = match rest {
            ["-", last, rest @ ..] => match (member(first), member(last)) {
                (None, None) => (None, rest),
                (first, last) => {
                    let first = first.unwrap_or(r"\uE000".into());
                    (
                        Some(first + "-" + last.as_deref().unwrap_or(r"\uD7FF")),
                        rest,
                    )
                }
            },
            _ => (member(first), rest),
        };
        members.extend(added);
        atoms = rest;
    }
    match (negated, members.is_empty()) {
        (false, false) => format!("[{members}]"),
        (true, false) => format!("[^{members}]"),
        (false, true) => r"[^\s\S]".to_owned(),
        (true, true) => r"[\s\S]".to_owned(),
    }
}

/// One character or escape. `None` is half of a surrogate pair, which no body holds.
fn character(token: &str) -> Option<String> {
    let Some(digits) = token.strip_prefix(r"\u") else {
        let is_needless = |it: &&str| matches!(*it, "<" | ">") || !it.is_ascii();
        let escaped = token.strip_prefix('\\');
        return Some(escaped.filter(is_needless).unwrap_or(token).to_owned());
    };
    let unit = |digits: &str| u32::from_str_radix(digits.trim_matches(['{', '}']), 16).ok();
    let code = match digits.split_once(r"\u") {
        Some((lead, trail)) => 0x10000 + ((unit(lead)? - 0xD800) << 10) + unit(trail)? - 0xDC00,
        None => unit(digits)?,
    };
    char::from_u32(code).map(|_| format!(r"\u{{{code:X}}}"))
}
