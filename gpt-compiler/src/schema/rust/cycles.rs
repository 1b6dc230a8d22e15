//! Gives each cycle of types a depth and a box.

use super::{Body, Field, Item, ItemId, Ty};
use crate::schema::limits::MAX_TYPE_NESTING;
use gpt_schema::tighten::report::Notes;

/// The size, in machine words, above which a value is held in a box, so that nesting cannot
/// multiply sizes until they overflow the stack.
const MAX_INLINE_WORDS: usize = 512;

pub fn break_cycles(items: &mut [Item], depth: u32, notes: &mut Notes) {
    let mut visits = vec![Visit::New; items.len()];
    if let Err(id) =
        (0..items.len()).try_for_each(|id| bound(items, id, 1, depth, &mut visits).map(drop))
    {
        let reason = format!("types nest deeper than the limit of {MAX_TYPE_NESTING}");
        return notes.refuse(&items[id].pointer, reason);
    }
    for item in items.iter().filter(|item| item.depth.is_some()) {
        let remedy = format!("it nests at most {depth} times");
        notes.narrow(&item.pointer, "the schema holds itself", remedy);
    }
    let mut visits = vec![Visit::New; items.len()];
    for id in 0..items.len() {
        words(items, id, &mut visits);
    }
}

#[derive(Clone, Copy)]
enum Visit {
    New,
    Open,
    Done(usize),
}

/// Puts a depth on each type that a path leads back to. Returns how many types nest within `id`.
fn bound(
    items: &mut [Item],
    id: ItemId,
    level: usize,
    depth: u32,
    visits: &mut [Visit],
) -> Result<usize, ItemId> {
    match visits[id] {
        Visit::Open => {
            items[id].depth = Some(depth);
            return Ok(0);
        }
        Visit::Done(height) if level + height <= MAX_TYPE_NESTING + 1 => return Ok(height),
        Visit::New if level <= MAX_TYPE_NESTING => visits[id] = Visit::Open,
        _ => return Err(id),
    }
    let inner: Vec<_> = items[id]
        .fields()
        .iter()
        .filter_map(|it| it.ty.item())
        .collect();
    let mut height = 0;
    for inner in inner {
        height = height.max(bound(items, inner, level + 1, depth, visits)?);
    }
    visits[id] = Visit::Done(height + 1);
    Ok(height + 1)
}

/// About how large a type is, once what is recursive or large in it has been boxed. `None` while
/// that is being worked out.
fn words(items: &mut [Item], id: ItemId, visits: &mut [Visit]) -> Option<usize> {
    match visits[id] {
        Visit::Open => return None,
        Visit::Done(words) => return Some(words),
        Visit::New => visits[id] = Visit::Open,
    }
    let placeholder = Body::Struct(Vec::new());
    let mut body = std::mem::replace(&mut items[id].body, placeholder);
    let mut sum = |fields: &mut [Field]| -> usize {
        let field = |field: &mut Field| match held_by_value(&mut field.ty) {
            Some((inner, boxed)) => {
                let inline = words(items, inner, visits).filter(|&it| it <= MAX_INLINE_WORDS);
                *boxed = inline.is_none();
                inline.unwrap_or(1)
            }
            None => 3,
        };
        fields.iter_mut().map(field).sum()
    };
    let total = match &mut body {
        Body::Struct(fields) => sum(fields),
        Body::Enum(_, variants) => {
            1 + variants
                .iter_mut()
                .map(|it| sum(&mut it.fields))
                .max()
                .unwrap_or(0)
        }
    };
    items[id].body = body;
    visits[id] = Visit::Done(total);
    Some(total)
}

fn held_by_value(ty: &mut Ty) -> Option<(ItemId, &mut bool)> {
    match ty {
        Ty::Option(inner) => held_by_value(inner),
        Ty::Item { id, boxed } => Some((*id, boxed)),
        _ => None,
    }
}
