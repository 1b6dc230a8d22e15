//! The tokens of lenient JSON.

use std::borrow::Cow;

use jsonc_parser::errors::ParseErrorKind;
use jsonc_parser::tokens::Token as Scanned;
use jsonc_parser::{ParseStringErrorKind, Scanner, ScannerOptions};

use super::Broken;

/// Of JSON5, only single quotes: other spellings would be guesses. The scanner refuses `'\"'` unless it
/// takes every escape, so [`has_only_json_escapes`] narrows those again.
const OPTIONS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: true,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: true,
};

const BAD_ESCAPE: Broken = Broken::Expected("a valid escape");

pub(super) enum Token<'a> {
    /// One of `{}[],:`.
    Mark(u8),
    String(Cow<'a, str>),
    Number,
    Word,
    Comment,
    Broken(Broken),
}

/// The token that `text` begins with, and how many bytes were read.
pub(super) fn token<'a>(text: &'a str, expected: &'static str) -> (Token<'a>, usize) {
    let unexpected = Broken::Expected(expected);
    match text.chars().next() {
        None => (Token::Broken(Broken::CutOff), 0),
        Some(mark @ ('{' | '}' | '[' | ']' | ',' | ':')) => (Token::Mark(mark as u8), 1),
        // Python's, but not a colour such as `#fff`.
        Some('#') if text.starts_with("# ") => {
            (Token::Comment, text.find('\n').unwrap_or(text.len()))
        }
        // The scanner takes a word only as a name, and so refuses `True,`.
        Some(first) if first.is_alphabetic() || matches!(first, '_' | '$') => {
            let end = text.find(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$' | '-'));
            (Token::Word, end.unwrap_or(text.len()))
        }
        Some('"' | '\'' | '/' | '-' | '0'..='9') => {
            let mut scanner = Scanner::new(text, &OPTIONS);
            let scanned = scanner.scan();
            let len = scanner.token_end();
            let token = match scanned {
                Ok(Some(Scanned::String(_))) if !has_only_json_escapes(&text[..len]) => {
                    Token::Broken(BAD_ESCAPE)
                }
                Ok(Some(Scanned::String(text))) => Token::String(text),
                Ok(Some(Scanned::Number(_))) => Token::Number,
                Ok(_) => Token::Comment,
                Err(_) if len == text.len() => Token::Broken(Broken::CutOff),
                Err(error) => Token::Broken(match error.kind() {
                    ParseErrorKind::String(ParseStringErrorKind::InvalidUnicodeEscapeSequence(
                        _,
                    )) => Broken::LoneSurrogate,
                    ParseErrorKind::String(_) => BAD_ESCAPE,
                    _ => unexpected,
                }),
            };
            (token, len)
        }
        Some(_) => (Token::Broken(unexpected), 0),
    }
}

/// Whether each escape in a string is one of JSON's, or the string's own quote.
fn has_only_json_escapes(string: &str) -> bool {
    let (quote, mut bytes) = (string.as_bytes()[0], string.bytes());
    while bytes.any(|byte| byte == b'\\') {
        if bytes
            .next()
            .is_some_and(|byte| byte != quote && !br#""\/bfnrtu"#.contains(&byte))
        {
            return false;
        }
    }
    true
}
