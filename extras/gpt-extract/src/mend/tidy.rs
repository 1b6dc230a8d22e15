//! The usual slips, a code fence and trailing commas, taken out in one pass and with no tree.
//!
//! The result counts only if it is valid. Then it is what the whole repair would give, which a debug build checks.

use gpt_form::machine::PathStep;

use crate::json::{MAX_DEPTH, MAX_VALUES};
use crate::{Change, ChangeKind};

/// An open array or object.
struct Open {
    is_array: bool,
    /// The index of its current item; or the offset of its current name, once that has come.
    step: Option<usize>,
}

/// `text` without those slips and with no whitespace, if it is an array or an object and nothing else.
pub(crate) fn tidy(text: &str) -> Option<(String, Vec<Change>)> {
    let (mut changes, whole) = (Vec::new(), text.trim_ascii());
    let change = |kind, offset, pointer| Change {
        kind,
        offset,
        pointer,
    };
    let offset = |part: &str| part.as_ptr().addr() - text.as_ptr().addr();
    let mut value = whole;
    if let Some(fenced) = whole.strip_prefix("```") {
        changes.push(change(ChangeKind::Fence, offset(whole), String::new()));
        value = fenced
            .strip_prefix("json")
            .unwrap_or(fenced)
            .strip_suffix("```")?
            .trim_ascii();
    }
    // A form feed is whitespace to `trim_ascii`, and not to JSON.
    let is_plain = text.len() < 2 * MAX_VALUES && memchr::memchr(0xc, text.as_bytes()).is_none();
    (is_plain && value.starts_with(['{', '['])).then_some(())?;

    let (bytes, mut json) = (
        &text.as_bytes()[..offset(value) + value.len()],
        String::with_capacity(value.len()),
    );
    let (mut at, mut open, mut comma) = (offset(value), Vec::<Open>::with_capacity(8), 0);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b'"' => {
                at = string_end(bytes, at)?;
                open.last_mut()?.step.get_or_insert(start);
                json.push_str(&text[start..at]);
                continue;
            }
            b' ' | b'\n' | b'\r' | b'\t' => {
                at += bytes[at..]
                    .iter()
                    .take_while(|it| it.is_ascii_whitespace())
                    .count();
                // Without it, `1 2` would be a number.
                let is_bare =
                    |it: &u8| !matches!(it, b'"' | b',' | b':' | b'[' | b']' | b'{' | b'}');
                match json.as_bytes().last().is_some_and(is_bare)
                    && bytes.get(at).is_some_and(is_bare)
                {
                    true => return None,
                    false => continue,
                }
            }
            b'{' | b'[' if open.len() < MAX_DEPTH => {
                let is_array = byte == b'[';
                open.push(Open {
                    is_array,
                    step: is_array.then_some(0),
                });
            }
            b'{' | b'[' => return None,
            b'}' | b']' => {
                open.pop()?;
                if let [.., before, b','] = *json.as_bytes() {
                    (!matches!(before, b'[' | b'{' | b',')).then_some(())?;
                    json.pop();
                    let step = |it: &Open| match it.is_array {
                        true => Some(PathStep::Index(it.step?).to_string()),
                        false => Some(PathStep::Name(&bytes[it.step? + 1..]).to_string()),
                    };
                    changes.push(change(
                        ChangeKind::TrailingComma,
                        comma,
                        open.iter().map(step).collect::<Option<_>>()?,
                    ));
                    // Many changes under long names would take far more room than the text does.
                    (changes.len() <= 32).then_some(())?;
                }
            }
            b',' => {
                let last = open.last_mut()?;
                (last.step, comma) = (last.step.filter(|_| last.is_array).map(|it| it + 1), start);
            }
            0x80.. => return None,
            _ => {}
        }
        json.push(char::from(byte));
    }
    Some((json, changes))
}

/// The offset after the quote that ends a string, from an offset within it.
fn string_end(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)? + 1;
        match bytes[at - 1] {
            b'"' => return Some(at),
            _ => at += 1,
        }
    }
}
