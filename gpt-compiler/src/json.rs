//! JSON spellings of text. The linker only copies them, and the derive does without serde_json.

pub(crate) use gpt_form::keyword::spell as float;

/// What stands between the quotes of a JSON string.
pub(crate) fn escape(text: &str) -> String {
    let mut json = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '"' | '\\' => json.extend(['\\', c]),
            '\n' => json.push_str(r"\n"),
            '\t' => json.push_str(r"\t"),
            '\0'..' ' => json.push_str(&format!(r"\u{:04x}", u32::from(c))),
            _ => json.push(c),
        }
    }
    json
}

pub(crate) fn string(text: &str) -> String {
    format!("\"{}\"", escape(text))
}
