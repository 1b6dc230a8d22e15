//! What a rejection can say beyond its rule, so that the next try gets it right.

use std::collections::HashSet;

use super::fault::Hint;
use super::{RawString, Reader};
use crate::rule::Listed;
use crate::shape::{Field, Presence, Shape};
use crate::{Rule, Types};

/// The words for the value at `offset` that broke `rule`, if there is more to say than the rule does.
pub(super) fn reason(
    reader: &mut Reader<'_, '_>,
    rule: Rule,
    offset: usize,
    hint: Hint,
) -> Option<String> {
    reader.seek(offset);
    let nullable = matches!(hint, Hint::Nullable);
    let more = match (rule, hint) {
        (Rule::Custom, _) => return reader.message.take().map(String::from),
        (Rule::MissingMember { .. }, Hint::Fields(own, outer)) => {
            let outer = outer.filter(|(within, _)| *within > offset);
            let lacking = lacking(
                reader,
                offset,
                &[outer.map_or(own, |(_, fields)| fields), own],
            );
            let null = |field: &Field| {
                if field.shape.is_option() {
                    " (which may be null)"
                } else {
                    ""
                }
            };
            let names: Vec<_> = lacking
                .iter()
                .map(|field| format!("{:?}{}", field.key, null(field)))
                .collect();
            let plural = if names.len() == 1 { "" } else { "s" };
            return Some(format!("missing field{plural} {}", names.join(", ")));
        }
        (Rule::WrongType { expected, found }, _) => {
            let fraction = found == Types::NUMBER && expected.contains(Types::INTEGER);
            let expected = if nullable {
                expected.or(Types::NULL)
            } else {
                expected
            };
            let which = if fraction { " that is not whole" } else { "" };
            return Some(format!("{}{which}", Rule::WrongType { expected, found }));
        }
        (Rule::MissingMember { .. }, Hint::Tag(values)) => {
            Some(format!(", which is one of {}", Listed(values, "`")))
        }
        (Rule::UnknownMember { nearest: None }, _) => Some(known_names(reader, offset))
            .filter(|names| !names.is_empty())
            .map(|names| format!("; expected one of {}", Listed(&names, "\""))),
        (Rule::UnknownValue { allowed }, _) => {
            let meant = reader
                .text()
                .ok()
                .and_then(|text| nearest(&text.unescape(), allowed));
            meant.map(|meant| format!("; did you mean {}?", Listed(&[meant], "`")))
        }
        (Rule::MaxLength { .. }, _) => Some(match reader.text() {
            Ok(text) => format!(", and it has {}", text.count()),
            Err(_) => ", and it goes on past that".to_owned(),
        }),
        (Rule::Format { expected }, _) if expected.starts_with("a date") => {
            let no_day = reader.text().is_ok_and(|text| is_no_day(&text.unescape()));
            no_day.then(|| "; there is no such day".to_owned())
        }
        _ => None,
    };
    // These are how a model says that it has no value.
    let for_none = matches!(
        rule,
        Rule::UnknownValue { .. }
            | Rule::Format { .. }
            | Rule::Pattern { .. }
            | Rule::MinLength { .. }
    );
    let more = more.or_else(|| (nullable && for_none).then(|| "; null is allowed too".to_owned()));
    more.map(|more| format!("{rule}{more}"))
}

/// The required fields in `lists` that the object at `offset` lacks.
pub(super) fn lacking(
    reader: &mut Reader<'_, '_>,
    offset: usize,
    lists: &[&'static [Field]],
) -> Vec<&'static Field> {
    let mut named = HashSet::new();
    reader.seek(offset);
    let note = |name: RawString<'_>| {
        named.insert(name.unescape().into_owned());
        false
    };
    let whole = reader.open_object().and_then(|_| reader.find_member(note));
    debug_assert!(whole.is_ok(), "the object was read to its end before");
    let mut pending: Vec<_> = lists.iter().copied().flatten().rev().collect();
    let mut lacking = Vec::new();
    while let Some(field) = pending.pop() {
        match (field.presence, field.shape) {
            (Presence::Required, _) if named.insert(field.key.to_owned()) => lacking.push(field),
            (Presence::Merged, Shape::Named(link)) => {
                let merged = link
                    .definition()
                    .filter(|merged| merged.layout.is_struct() && merged.wrapped().is_none());
                pending.extend(
                    merged
                        .into_iter()
                        .flat_map(|merged| merged.variants[0].fields)
                        .rev(),
                );
            }
            _ => {}
        }
    }
    lacking
}

/// The names that the unknown member at `offset` could have had.
pub(super) fn known_names(reader: &Reader<'_, '_>, offset: usize) -> Vec<&'static str> {
    let missed = reader
        .missed
        .iter()
        .filter(|missed| missed.offset == offset);
    let tables = missed.flat_map(|missed| missed.tables).flatten();
    let mut seen = HashSet::new();
    tables
        .flat_map(|names| names.texts)
        .copied()
        .filter(|name| seen.insert(*name))
        .collect()
}

/// The one of the `known` names that `name` is most likely a slip for.
pub fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    /// A longer name is no slip, and comparing it would take long.
    const LONGEST: usize = 100;

    let name = (name.len() <= LONGEST).then(|| name.to_lowercase())?;
    known
        .iter()
        .filter(|known| known.len() <= 2 * name.len())
        .map(|&known| (strsim::osa_distance(&name, &known.to_lowercase()), known))
        .filter(|(distance, known)| 2 * distance <= known.len().max(name.len()))
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, known)| known)
}

/// Whether `text` begins as a date does, but with one that the calendar lacks.
fn is_no_day(text: &str) -> bool {
    let parts = text.get(..10).into_iter().flat_map(|date| date.split('-'));
    let parts: Option<Vec<u32>> = parts.map(|part| part.parse().ok()).collect();
    let (Some(&[year, month, day]), Some(b'-')) = (parts.as_deref(), text.as_bytes().get(4)) else {
        return false;
    };
    let last = match month {
        2 => 28 + u32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        1..=12 => 31,
        _ => 0,
    };
    day == 0 || day > last
}
