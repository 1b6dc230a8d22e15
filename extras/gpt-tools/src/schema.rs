//! Reading and rewriting a form as a tree.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

pub(crate) type Object = Map<String, Value>;

/// The tree of a form that belongs to a built toolbox.
pub(crate) fn parse(form: &str) -> Object {
    serde_json::from_str(form).expect("`check_bad_forms` has read this form")
}

/// The key in `$defs` that a reference names.
pub(crate) fn referent(reference: &str) -> Option<Cow<'_, str>> {
    let key = reference.strip_prefix("#/$defs/")?;
    Some(percent_decode_str(key).decode_utf8_lossy())
}

/// Follows `schema` to its definition in `root`, if it is a reference.
pub(crate) fn resolve<'a>(root: &'a Value, schema: &'a Value) -> &'a Value {
    match schema["$ref"].as_str().and_then(referent) {
        Some(key) => &root["$defs"][&*key],
        None => schema,
    }
}

/// Visits a schema and every schema in it. It goes by keyword, so it never takes data under `enum`,
/// or a property that is called `description` or `$ref`, for a part of the schema language.
pub(crate) fn visit(schema: &mut Object, edit: &mut impl FnMut(&mut Object)) {
    edit(schema);
    for (keyword, value) in schema {
        let children: Vec<&mut Value> = match (keyword.as_str(), value) {
            ("properties" | "patternProperties" | "$defs", Value::Object(named)) => {
                named.values_mut().collect()
            }
            ("anyOf" | "prefixItems", Value::Array(listed)) => listed.iter_mut().collect(),
            ("items" | "additionalProperties" | "propertyNames", one) => vec![one],
            _ => continue,
        };
        for child in children.into_iter().filter_map(Value::as_object_mut) {
            visit(child, edit);
        }
    }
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
    use serde_json::json;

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

    #[test]
    fn data_is_not_taken_for_a_schema() {
        let data = json!({"description": "data"});
        let schema = |text: &str| {
            json!({
                "description": text,
                "properties": {"description": {"items": {"description": text}}},
                "const": data, "enum": [data], "default": data, "examples": [data],
            })
        };
        let mut edited = schema("old");
        visit(edited.as_object_mut().unwrap(), &mut |schema| {
            if let Some(text) = schema.get_mut("description") {
                *text = "new".into();
            }
        });
        assert_eq!(edited, schema("new"));
    }
}
