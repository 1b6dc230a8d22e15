//! Foresees what the runtime's linker would refuse, so that generated code always builds.
//!
//! The linker runs only inside rustc. This follows its rules for the types that are generated, and
//! errs towards refusing.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Body, Field, Item, ItemId, Presence, Tagging, Ty, Variant};
use crate::schema::Tighten;
use crate::schema::model::Leaf;
use crate::schema::report::Notes;
use crate::schema::scalar::{Number, Scalar};

const MAX_TYPES: usize = 1000;
const MAX_INSTANCES: usize = 2000;
const MAX_BYTES: usize = 400 << 10;
/// How often untagged unions may have one byte read.
const MAX_READS: usize = 64;
/// The linker compares each first step of a union with every other, within one constant's budget.
const MAX_OPENINGS: usize = 256;
/// The linker numbers the levels of a cycle within a `u64`.
const MAX_LEVEL_NUMBER: u64 = 1 << 50;

pub fn check_unrolled(items: &[Item], limits: Tighten, notes: &mut Notes) {
    if items.len() > MAX_TYPES {
        return notes.refuse(
            "",
            format!("the form has more than the limit of {MAX_TYPES} types"),
        );
    }
    let mut unroller = Unroller {
        items,
        limits,
        recursive_within: (0..items.len())
            .map(|id| recursive_within(items, id))
            .collect(),
        instances: BTreeMap::new(),
        described: BTreeSet::new(),
        count: 0,
        bytes: 0,
        branches: 0,
    };
    match unroller.enter(0, &Levels::new()) {
        Ok(Some(root)) if unroller.bytes + root.bytes <= MAX_BYTES => {}
        Ok(None) => notes.refuse("", "no value fits within the depth; raise it"),
        Ok(Some(_)) | Err(Refusal::TooLarge) => {
            let is_recursive = items.iter().any(|item| item.depth.is_some());
            let remedy = if is_recursive {
                "lower the depth"
            } else {
                "split the schema"
            };
            let limits = format!("{} KiB and {MAX_INSTANCES} types", MAX_BYTES >> 10);
            notes.refuse(
                "",
                format!("the form unrolls past the limits of {limits}; {remedy}"),
            );
        }
        Err(Refusal::Retries(id)) => notes.refuse(
            &items[id].pointer,
            format!(
                "the branches begin alike, so a body could be read more than {MAX_READS} times; \
                 give them a member that tells them apart, or lower the depth"
            ),
        ),
    }
}

enum Refusal {
    TooLarge,
    Retries(ItemId),
}

/// How often each recursive type has been entered.
type Levels = BTreeMap<ItemId, u32>;

/// A type at one place in the recursion. Where it admits no value, there is `None` instead.
#[derive(Clone, Default)]
struct Instance<'a> {
    /// What each mention of it adds to the form.
    bytes: usize,
    /// How often its worst byte may be read. Zero if it leads to no cycle.
    reads: usize,
    openings: Rc<[Opening<'a>]>,
}

/// A first step into a value, in one branch of a union, that leads to a cycle.
#[derive(Clone, Copy)]
struct Opening<'a> {
    branch: usize,
    step: Step<'a>,
    reads: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Step<'a> {
    Element,
    Member(&'a str),
    AnyMember,
}

type Outcome<'a> = Result<Option<Instance<'a>>, Refusal>;

struct Unroller<'a> {
    items: &'a [Item],
    limits: Tighten,
    /// For each type, the recursive ones that it leads to. `None` stands for a free-form value.
    recursive_within: Vec<BTreeSet<Option<ItemId>>>,
    instances: BTreeMap<(ItemId, Levels), Option<Instance<'a>>>,
    /// The types whose descriptions have been counted: only a first level has them.
    described: BTreeSet<ItemId>,
    count: usize,
    bytes: usize,
    branches: usize,
}

impl<'a> Unroller<'a> {
    fn enter(&mut self, id: ItemId, outer: &Levels) -> Outcome<'a> {
        let item = &self.items[id];
        let within = &self.recursive_within[id];
        let mut levels = outer.clone();
        levels.retain(|&recursive, _| within.contains(&Some(recursive)));
        if let Some(depth) = item.depth {
            let numbers = (u64::from(depth) + 1).checked_pow(within.len() as u32);
            numbers
                .filter(|&it| it <= MAX_LEVEL_NUMBER)
                .ok_or(Refusal::TooLarge)?;
            let level = levels.entry(id).or_default();
            if *level == depth {
                return Ok(None);
            }
            *level += 1;
        }
        let key = (id, levels);
        if let Some(known) = self.instances.get(&key) {
            return Ok(known.clone());
        }
        self.count += 1;
        if self.count > MAX_INSTANCES || self.bytes > MAX_BYTES {
            return Err(Refusal::TooLarge);
        }
        let mut instance = self.body(id, &key.1)?;
        if let Some(instance) = &mut instance {
            instance.reads = instance
                .reads
                .max(usize::from(!self.recursive_within[id].is_empty()));
            if is_written_in_place(item) {
                instance.bytes += description_bytes(item);
            } else {
                let first = self.described.insert(id);
                self.bytes += instance.bytes + item.name.len() + 12;
                self.bytes += if first { description_bytes(item) } else { 0 };
                instance.bytes = item.name.len() + 28;
            }
        }
        self.instances.insert(key, instance.clone());
        Ok(instance)
    }

    fn body(&mut self, id: ItemId, levels: &Levels) -> Outcome<'a> {
        let item = &self.items[id];
        let (tagging, variants) = match &item.body {
            Body::Struct(fields) => return self.fields(fields, levels),
            Body::Enum(tagging, variants) => (tagging, variants),
        };
        let is_last = item
            .depth
            .is_some_and(|depth| levels.get(&id) == Some(&depth));
        let mut bytes = None;
        let mut openings = Vec::new();
        for variant in variants {
            let is_dropped = is_last && variant.fields.iter().any(|it| it.ty.item() == Some(id));
            let Some(held) = self
                .fields(&variant.fields, levels)?
                .filter(|_| !is_dropped)
            else {
                continue;
            };
            *bytes.get_or_insert(40) += variant_bytes(tagging, variant, held.bytes);
            match (tagging, &variant.value) {
                (Tagging::External, Some(Scalar::Text(name))) => {
                    openings.extend(opening(Step::Member(name), held.reads));
                }
                _ => {
                    self.branches += 1;
                    let own = if *tagging == Tagging::Untagged {
                        self.branches
                    } else {
                        0
                    };
                    let in_branch = |it: &Opening<'a>| Opening {
                        branch: if it.branch == 0 { own } else { it.branch },
                        ..*it
                    };
                    openings.extend(held.openings.iter().map(in_branch));
                }
            }
        }
        let reads = match tagging {
            Tagging::Untagged => most_reads(&openings).ok_or(Refusal::Retries(id))?,
            _ => openings.iter().map(|it| it.reads).max().unwrap_or(0),
        };
        Ok(bytes.map(|bytes| Instance {
            bytes,
            reads,
            openings: openings.into(),
        }))
    }

    fn fields(&mut self, fields: &'a [Field], levels: &Levels) -> Outcome<'a> {
        if let [
            Field {
                names: None, ty, ..
            },
        ] = fields
        {
            return self.ty(ty, levels);
        }
        let mut bytes = Some(80);
        let mut openings = Vec::new();
        for field in fields {
            let name = field.names.as_ref().map(|it| it.1.as_str());
            let Some(held) = self.ty(&field.ty, levels)? else {
                bytes = None;
                continue;
            };
            let mentions = 1 + usize::from(field.presence == Presence::Required);
            let own = held.bytes + mentions * (2 + name.map_or(0, quoted_bytes));
            let unwrapped = if field.presence == Presence::Optional {
                NULLABLE_BYTES
            } else {
                0
            };
            bytes = bytes.map(|bytes| bytes + own - unwrapped);
            openings.extend(opening(
                name.map_or(Step::Element, Step::Member),
                held.reads,
            ));
        }
        let reads = openings.iter().map(|it| it.reads).max().unwrap_or(0);
        Ok(bytes.map(|bytes| Instance {
            bytes,
            reads,
            openings: openings.into(),
        }))
    }

    fn ty(&mut self, ty: &'a Ty, levels: &Levels) -> Outcome<'a> {
        let plain = |bytes| Instance {
            bytes,
            ..Instance::default()
        };
        let collection = |bytes, step, element: Instance| Instance {
            bytes: bytes + element.bytes,
            reads: element.reads,
            openings: opening(step, element.reads).into_iter().collect(),
        };
        Ok(match ty {
            Ty::Null | Ty::Bool => Some(plain(18)),
            Ty::Leaf(Leaf::Text {
                pattern, format, ..
            }) => {
                let published = format.and_then(|it| it.published_pattern());
                let pattern = pattern.as_ref().or(published.as_ref());
                let format = format.map_or(0, |it| 12 + it.name().len());
                Some(plain(
                    64 + format + pattern.map_or(0, |it| 11 + quoted_bytes(it)),
                ))
            }
            Ty::Leaf(Leaf::Integer { step: 2.., .. } | Leaf::Float { .. }) => Some(plain(116)),
            Ty::Leaf(Leaf::Integer { .. }) => Some(plain(80)),
            Ty::FreeForm => {
                let depth = self.limits.depth as usize;
                self.count = self.count.saturating_add(depth);
                (self.count <= MAX_INSTANCES)
                    .then_some(())
                    .ok_or(Refusal::TooLarge)?;
                Some(Instance {
                    reads: 1,
                    ..plain(depth * 480)
                })
            }
            Ty::Option(inner) => {
                let inner = self.ty(inner, levels)?.unwrap_or_default();
                Some(Instance {
                    bytes: inner.bytes + NULLABLE_BYTES,
                    ..inner
                })
            }
            Ty::List { item, size, .. } => {
                let item = self
                    .ty(item, levels)?
                    .or((size.min == 0).then(Instance::default));
                item.map(|item| collection(90, Step::Element, item))
            }
            Ty::Map { key, value, size } => {
                let key = self.ty(key, levels)?.unwrap_or_default();
                let value = self
                    .ty(value, levels)?
                    .or((size.min == 0).then(Instance::default));
                value.map(|value| collection(116 + key.bytes, Step::AnyMember, value))
            }
            Ty::Item { id, .. } => self.enter(*id, levels)?,
        })
    }
}

/// The `anyOf` with `null` around a schema.
const NULLABLE_BYTES: usize = 28;

fn opening(step: Step, reads: usize) -> Option<Opening> {
    (reads > 0).then_some(Opening {
        branch: 0,
        step,
        reads,
    })
}

/// Each branch that takes a step may read all that lies beyond it.
fn most_reads(openings: &[Opening]) -> Option<usize> {
    (openings.len() <= MAX_OPENINGS).then_some(())?;
    let reads = |own: &Opening| {
        let is_rival = |other: &&Opening| match (own.step, other.step) {
            (Step::AnyMember, step) | (step, Step::AnyMember) => step != Step::Element,
            (own, other) => own == other,
        };
        let rivals: BTreeSet<_> = openings
            .iter()
            .filter(is_rival)
            .map(|it| it.branch)
            .collect();
        rivals.len() * own.reads
    };
    Some(openings.iter().map(reads).max().unwrap_or(0)).filter(|&it| it <= MAX_READS)
}

fn recursive_within(items: &[Item], start: ItemId) -> BTreeSet<Option<ItemId>> {
    let mut seen = vec![false; items.len()];
    let mut found = BTreeSet::new();
    let mut stack = vec![start];
    while let Some(id) = stack.pop() {
        if std::mem::replace(&mut seen[id], true) {
            continue;
        }
        found.extend(items[id].depth.map(|_| Some(id)));
        for field in items[id].fields() {
            found.extend(matches!(field.ty, Ty::FreeForm).then_some(None));
            stack.extend(field.ty.item());
        }
    }
    found
}

/// Unit-only enums and newtypes of scalars are written out at each mention.
fn is_written_in_place(item: &Item) -> bool {
    match (&item.body, item.fields().as_slice()) {
        (Body::Enum(Tagging::External, _), []) => true,
        (
            Body::Struct(_),
            [
                Field {
                    names: None, ty, ..
                },
            ],
        ) => matches!(ty, Ty::Leaf(_)),
        _ => false,
    }
}

fn variant_bytes(tagging: &Tagging, variant: &Variant, held: usize) -> usize {
    let value = match &variant.value {
        Some(Scalar::Text(text)) => quoted_bytes(text),
        Some(Scalar::Number(Number::Integer(integer))) => integer.to_string().len(),
        _ => 24,
    };
    match tagging {
        Tagging::External if variant.fields.is_empty() => value + 1,
        Tagging::External => 2 * value + 80 + held,
        Tagging::Internal(tag) => 2 * quoted_bytes(tag) + value + 32 + held,
        Tagging::Untagged => held + 1,
    }
}

fn description_bytes(item: &Item) -> usize {
    let mut docs: Vec<_> = item.fields().iter().map(|it| (&it.doc, 0)).collect();
    if let Body::Enum(_, variants) = &item.body {
        // A unit variant's description is folded into the enum's, after its value.
        let name = |variant| variant_bytes(&Tagging::External, variant, 0);
        docs.extend(variants.iter().map(|it| (&it.doc, name(it))));
    }
    docs.push((&item.doc, 0));
    docs.iter()
        .filter_map(|(doc, more)| Some(quoted_bytes(doc.as_ref()?) + 28 + more))
        .sum()
}

fn quoted_bytes(text: &str) -> usize {
    serde_json::Value::from(text).to_string().len()
}
