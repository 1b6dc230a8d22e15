//! A form so wide that only a reply which runs away leaves it.

use gpt_form::{Count, Form, Kind, List, Literal, Number, Text, Unique};

/// How many characters, and how many entries, a reply may write past twice a bound and still be read to its end.
const CHARACTERS: usize = 1024;
const ENTRIES: usize = 512;

/// A reply of at most this many bytes passes no size of any [`widened`] form.
pub(crate) const SHORT_REPLY: usize = 2 * ENTRIES;

/// The same names and types, with far larger sizes and no other bound.
pub(crate) fn widened(form: &Form) -> Form {
    let count = |max: Option<usize>, more: usize| Count {
        min: 0,
        max: max.map(|it| it.saturating_mul(2).saturating_add(more)),
    };
    let text = |max| {
        Kind::String(Text {
            len: count(max, CHARACTERS),
            ..Text::default()
        })
    };
    let list = |item, max| {
        Kind::List(List {
            item,
            count: count(max, ENTRIES),
            unique: Unique::Nothing,
        })
    };
    let length = |it: &Literal| match it {
        Literal::String(word) => Some(word.len()),
        _ => None,
    };
    let mut wide = form.clone();
    for (index, node) in form.nodes.iter().enumerate() {
        wide.nodes[index].kind = match node.kind.clone() {
            Kind::Number(_) => Kind::Number(Number::default()),
            Kind::String(own) => text(own.len.max),
            // A tag stays, since it tells which sizes hold.
            Kind::Enum(words) if words.len() > 1 && words.iter().all(|it| length(it).is_some()) => {
                text(words.iter().filter_map(length).max())
            }
            Kind::List(own) => list(own.item, own.count.max),
            Kind::Tuple(parts) => {
                let max = Some(parts.len());
                list(wide.add(None, Kind::Union(parts)), max)
            }
            Kind::Struct(mut members) => {
                members.iter_mut().for_each(|it| it.required = false);
                Kind::Struct(members)
            }
            Kind::Map(mut map) => {
                map.count = count(map.count.max, ENTRIES);
                Kind::Map(map)
            }
            other => other,
        };
    }
    wide
}
