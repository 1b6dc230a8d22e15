//! A tool's form, as its hosts are shown it.

use gpt_form::Form;
use serde_json::{Map, Value};

pub(crate) type Object = Map<String, Value>;

/// The tree of a form that belongs to a built toolbox.
pub(crate) fn parse(form: &str) -> Object {
    serde_json::from_str(form).expect("`check_bad_forms` has read this form")
}

pub(crate) fn typed(form: &str) -> Form {
    Form::read(form).expect("a derived form is in the dialect")
}

/// Cuts `text` to `limit` characters: at the last sentence end that fits, or else between words.
pub(crate) fn shorten(text: &str, limit: usize) -> &str {
    let Some((overflow, _)) = text.char_indices().nth(limit) else {
        return text;
    };
    let ends = || {
        let fitting = text[..overflow].char_indices().rev();
        fitting.map(|(at, last)| (last, at + last.len_utf8()))
    };
    let space_follows = |end: usize| text[end..].starts_with(char::is_whitespace);
    let sentence = ends().find(|&(last, end)| {
        matches!(last, '。' | '！' | '？') || matches!(last, '.' | '!' | '?') && space_follows(end)
    });
    let word = || ends().find(|&(last, end)| !last.is_whitespace() && space_follows(end));
    &text[..sentence.or_else(word).map_or(overflow, |(_, end)| end)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_at_a_sentence_end_or_else_between_words() {
        for (text, limit, short) in [
            ("One. Two.", 9, "One. Two."),
            ("One. Two. Three.", 9, "One. Two."),
            ("One. Two. Three.", 8, "One."),
            ("Version 1.2 is out", 10, "Version"),
            ("one two  three", 8, "one two"),
            ("ééééé", 3, "ééé"),
            ("一つ。二つ。三つ。", 7, "一つ。二つ。"),
        ] {
            assert_eq!(shorten(text, limit), short);
        }
    }
}
