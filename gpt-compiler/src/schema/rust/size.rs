//! Refuses a schema whose form would be too large to link.
//!
//! The linker runs only inside rustc, where its refusal would come late and point into generated code.
//! So this takes an upper bound of a form's size. It never has to know what the form says.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};

use super::{Body, Field, Item, ItemId, Presence, Tagging, Ty};
use crate::schema::limits::{MAX_INSTANCES, MAX_SIZE, MAX_TYPES};
use gpt_schema::tighten::bounded::Leaf;
use gpt_schema::tighten::report::Notes;
use gpt_schema::tighten::scalar::Scalar;

pub fn check_sizes(items: &[Item], roots: usize, depth: u32, notes: &mut Notes) {
    let reach = Vec::from_iter(items.iter().map(|_| OnceCell::new()));
    let reach = |id: ItemId| reach[id].get_or_init(|| within(items, id));
    for root in 0..roots {
        let remedy = match reach(root).iter().any(|&id| items[id].depth.is_some()) {
            true => "lower the depth",
            false => "split the schema",
        };
        let reason = if reach(root).len() > MAX_TYPES {
            format!("the form has more than the limit of {MAX_TYPES} types")
        } else if fits(items, root, depth as usize, reach).is_none() {
            let limits = format!("{} KiB and {MAX_INSTANCES} types", MAX_SIZE >> 10);
            format!("the form unrolls past the limits of {limits}; {remedy}")
        } else {
            continue;
        };
        notes.refuse(&items[root].pointer, reason);
    }
}

/// Counts each type once for every way in which the recursive types around it can have been entered.
fn fits<'a>(
    items: &[Item],
    root: ItemId,
    depth: usize,
    reach: impl Fn(ItemId) -> &'a BTreeSet<ItemId>,
) -> Option<()> {
    let (mut count, mut size) = (0, 0);
    let (mut seen, mut described) = (BTreeSet::new(), BTreeSet::new());
    let mut open = vec![(root, BTreeMap::new())];
    while let Some((id, mut levels)) = open.pop() {
        let item = &items[id];
        levels.retain(|outer, _| reach(id).contains(outer));
        if let Some(most) = item.depth {
            // The linker numbers the levels of a cycle within a `u64`.
            let recursive = reach(id).iter().filter(|&&it| items[it].depth.is_some());
            (u64::from(most) + 1)
                .checked_pow(recursive.count() as u32)?
                .checked_mul(MAX_TYPES as u64)?;
            *levels.entry(id).or_insert(0) += 1;
        }
        if levels.get(&id) > item.depth.as_ref() || !seen.insert((id, levels.clone())) {
            continue;
        }
        let fields = item.fields();
        let free_form = fields.iter().filter(|it| matches!(it.ty, Ty::FreeForm));
        let free_levels = depth * free_form.count();
        count += 1 + free_levels;
        size += item.name.len() + 12 + bytes(items, item) + 480 * free_levels;
        size += if described.insert(id) {
            description_bytes(item)
        } else {
            0
        };
        (count <= MAX_INSTANCES && size <= MAX_SIZE).then_some(())?;
        open.extend(
            fields
                .iter()
                .filter_map(|it| Some((it.ty.item()?, levels.clone()))),
        );
    }
    Some(())
}

/// A type, and all that it leads to.
fn within(items: &[Item], start: ItemId) -> BTreeSet<ItemId> {
    let (mut found, mut open) = (BTreeSet::new(), vec![start]);
    while let Some(id) = open.pop() {
        if found.insert(id) {
            for field in items[id].fields() {
                open.extend(field.ty.item().into_iter().chain(field.ty.keys()));
            }
        }
    }
    found
}

fn bytes(items: &[Item], item: &Item) -> usize {
    let fields = |fields: &[Field]| {
        let field = |it: &Field| {
            let name = it.names.as_ref().map_or(0, |it| quoted(&it.1) + 2);
            name * (1 + usize::from(it.presence == Presence::Required)) + mention(items, &it.ty)
        };
        80 + fields.iter().map(field).sum::<usize>()
    };
    let (tagging, variants) = match &item.body {
        Body::Struct(own) => return fields(own),
        Body::Enum(tagging, variants) => (tagging, variants),
    };
    let sizes = variants.iter().map(|it| match tagging {
        Tagging::External if it.fields.is_empty() => value_bytes(&it.value) + 1,
        Tagging::External => 2 * value_bytes(&it.value) + 80 + fields(&it.fields),
        Tagging::Internal(tag) => {
            2 * quoted(tag) + value_bytes(&it.value) + 32 + fields(&it.fields)
        }
        Tagging::Untagged => fields(&it.fields),
    });
    40 + sizes.sum::<usize>()
}

fn mention(items: &[Item], ty: &Ty) -> usize {
    match ty {
        Ty::Null | Ty::Bool | Ty::FreeForm => 18,
        Ty::Leaf(Leaf::Text {
            pattern, format, ..
        }) => {
            let published = format.and_then(|it| it.published_pattern());
            let patterns = pattern.iter().chain(&published).map(|it| 24 + quoted(it));
            64 + format.map_or(0, |it| 12 + it.name().len()) + patterns.sum::<usize>()
        }
        Ty::Leaf(Leaf::Integer { step: 1, .. }) => 80,
        Ty::Leaf(_) => 150,
        Ty::Option(inner) => 28 + mention(items, inner),
        Ty::List { item, .. } => 90 + mention(items, item),
        Ty::Map { key, value, .. } => 116 + mention(items, key) + mention(items, value),
        Ty::Item { id, .. } => match (&items[*id], items[*id].fields().as_slice()) {
            // Unit-only enums and newtypes of scalars are written out at each mention.
            (
                item,
                []
                | [
                    Field {
                        names: None,
                        ty: Ty::Leaf(_) | Ty::Bool,
                        ..
                    },
                ],
            ) => bytes(items, item) + description_bytes(item),
            (item, _) => item.name.len() + 28,
        },
    }
}

fn description_bytes(item: &Item) -> usize {
    let doc = |doc: &Option<String>, more| doc.as_ref().map_or(0, |it| quoted(it) + 28 + more);
    let mut bytes = doc(&item.doc, 0)
        + item
            .fields()
            .iter()
            .map(|it| doc(&it.doc, 0))
            .sum::<usize>();
    if let Body::Enum(_, variants) = &item.body {
        // A unit variant's description is folded into the enum's, after its value.
        bytes += variants
            .iter()
            .map(|it| doc(&it.doc, value_bytes(&it.value)))
            .sum::<usize>();
    }
    bytes
}

fn value_bytes(value: &Option<Scalar>) -> usize {
    match value {
        Some(Scalar::Text(text)) => quoted(text),
        _ => 24,
    }
}

fn quoted(text: &str) -> usize {
    crate::json::string(text).len()
}
