//! Translates an ECMA-262 pattern into one that a linear-time engine runs.

/// The pattern in the regex crate's syntax, or why it cannot be used.
#[cfg(feature = "pattern")]
pub(crate) fn translate(pattern: &str) -> Result<String, String> {
    use regex_syntax::ast::ErrorKind;

    let invalid = |reason: &dyn std::fmt::Display| {
        format!("this pattern is not a valid ECMA-262 regular expression{reason}")
    };
    let reason = || match regex_syntax::ast::parse::Parser::new().parse(pattern) {
        Err(error) => invalid(&format_args!(": {}", error.kind())),
        Ok(_) => invalid(&"; it has syntax that only other engines know"),
    };
    if !jsonschema_regex::is_valid_ecma_regex(pattern) {
        return Err(reason());
    }
    let translated =
        ascii_word_boundaries(&jsonschema_regex::to_rust_regex(pattern).map_err(|()| reason())?);
    match regex_automata::meta::Regex::new(&translated) {
        Ok(_) => Ok(translated),
        Err(error) => Err(match error.syntax_error() {
            Some(regex_syntax::Error::Parse(error))
                if matches!(error.kind(), ErrorKind::UnsupportedLookAround | ErrorKind::UnsupportedBackreference)
                    || translated.contains("(?(") =>
            {
                "this pattern needs backtracking, so it cannot be matched in linear time; write it without lookaround or backreferences"
                    .to_owned()
            }
            Some(_) => reason(),
            None => "this pattern is too large to run; lower its repetition counts, and let `len` bound the length".to_owned(),
        }),
    }
}

/// ECMA-262's words are ASCII. The translator sees to `\w`, but not to `\b` and `\B`.
#[cfg(feature = "pattern")]
fn ascii_word_boundaries(pattern: &str) -> String {
    let mut ascii = String::with_capacity(pattern.len());
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        match (c == '\\').then(|| chars.next()).flatten() {
            Some(boundary @ ('b' | 'B')) => ascii.push_str(&format!(r"(?-u:\{boundary})")),
            escaped => ascii.extend(std::iter::once(c).chain(escaped)),
        }
    }
    ascii
}

#[cfg(not(feature = "pattern"))]
pub(crate) fn translate(_: &str) -> Result<String, String> {
    Err(r#"`pattern` needs a feature; add `features = ["pattern"]` to the `gpt-runtime` dependency"#.to_owned())
}
