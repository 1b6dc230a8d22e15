//! Unrolls a tightened schema into a typed form, for those who have no compiler at hand.

use std::collections::{BTreeMap, BTreeSet};

use gpt_form::decimal::Decimal;
use gpt_form::{Bound, Count, Form, Id, Kind, List, Literal, Map, Member, Number, Text, Unique};

use super::bounded::{Bounded, BranchKind, End, Leaf, Size, Slot, UnionId};
use super::report::{self, Leave, Note, Notes};
use super::scalar::{self, Scalar};
use super::source::{BARE_INTEGERS, Source};
use super::{Tighten, close_arguments, tighten, with_room};
use crate::load::Document;

/// The fallbacks of `#[form(auto)]`.
const GENEROUS: Tighten = Tighten {
    max_len: 1 << 24,
    max_items: 1 << 20,
    depth: 16,
};

/// A large recursive schema gets fewer levels, so that they have about this many places together.
const UNROLLED: usize = 20_000;

/// The form of the one schema in `document`, and how it differs from that; or why there is none.
pub fn form(mut document: Document) -> Result<(Form, Vec<Note>), Vec<Note>> {
    let refused = |why: &dyn std::fmt::Display| vec![Note::refusal(None, why.to_string())];
    let part = document.part().map_err(|why| refused(&why))?;
    let mut bundle = document.bundle(&part).map_err(|why| refused(&why))?;
    close_arguments(&mut bundle, &[part]);
    let mut notes = Notes::new(Leave {
        tighten: true,
        ignore_unknown: true,
    });
    let form = with_room(|| {
        let (source, bounded) = tighten(&bundle, GENEROUS, &mut notes)?;
        unroll(&source, &bounded, &mut notes)
    });
    let form = form.map_err(|why| refused(&why))?;
    let locate = |notes| report::locate(notes, &document, &bundle, |_| String::new());
    let mut report = notes.finish().map(locate).map_err(locate)?;
    let mut form = form.expect("a schema with no form is refused");
    // A form that is never published can keep that rule.
    let of_integers = report.extract_if(.., |it| it.message().starts_with(BARE_INTEGERS));
    form.has_bare_integers = of_integers.count() > 0;
    Ok((form, report))
}

fn unroll(source: &Source, bounded: &Bounded, notes: &mut Notes) -> Option<Form> {
    let mut graph = Graph {
        visits: vec![Visit::New; bounded.unions.len()],
        uses: vec![0; bounded.unions.len()],
        ..Graph::default()
    };
    graph.visit(bounded, bounded.roots[0].union);
    let depth = (UNROLLED / graph.cyclic_size.max(1)).clamp(2, GENEROUS.depth as usize);
    for (_, head) in &graph.back_edges {
        let remedy = format!("it nests at most {depth} times");
        let pointer = &source[bounded[*head].subject].pointer;
        notes.narrow(pointer, "the schema holds itself", remedy);
    }
    let mut unroller = Unroller {
        source,
        bounded,
        graph,
        depth,
        form: Form::default(),
        done: BTreeMap::new(),
        stems: BTreeMap::new(),
        any_value: None,
    };
    let Some(root) = unroller.slot(bounded.roots[0], None, 1) else {
        notes.refuse("", format!("every value nests more than {depth} times"));
        return None;
    };
    let (mut form, node) = (unroller.form, &source[source.roots[0]]);
    let kind = form[form.resolve(root)].kind.clone();
    let description = (node.description.clone()).or(form[form.resolve(root)].description.clone());
    form.root = form.add(description, kind);
    form.own_root = form.root;
    form.title = node.title.clone().unwrap_or_default();
    Some(form)
}

#[derive(Clone, Copy, PartialEq)]
enum Visit {
    New,
    Open,
    Acyclic,
    /// A cycle can be reached from it, so it differs from level to level.
    Cyclic,
}

#[derive(Default)]
struct Graph {
    visits: Vec<Visit>,
    uses: Vec<usize>,
    /// The steps that close a cycle. Each leads one level down.
    back_edges: BTreeSet<(UnionId, UnionId)>,
    cyclic_size: usize,
}

impl Graph {
    fn visit(&mut self, bounded: &Bounded, id: UnionId) {
        (self.visits[id.0], self.uses[id.0]) = (Visit::Open, 1);
        let branches = bounded[id].branches.iter();
        let slots = Vec::from_iter(branches.flat_map(|&it| bounded[it].shape.slots()));
        let mut is_cyclic = false;
        for inner in slots.iter().map(|it| it.union) {
            self.uses[inner.0] += 1;
            match self.visits[inner.0] {
                Visit::New => self.visit(bounded, inner),
                Visit::Open => drop(self.back_edges.insert((id, inner))),
                _ => {}
            }
            is_cyclic |= self.visits[inner.0] != Visit::Acyclic;
        }
        self.cyclic_size += if is_cyclic { slots.len() } else { 0 };
        self.visits[id.0] = if is_cyclic {
            Visit::Cyclic
        } else {
            Visit::Acyclic
        };
    }
}

/// Each method gives `None` for what admits no value at its level.
struct Unroller<'a> {
    source: &'a Source,
    bounded: &'a Bounded,
    graph: Graph,
    depth: usize,
    form: Form,
    /// What stands for a union at a level, which is 0 if it has no levels.
    done: BTreeMap<(UnionId, usize), Option<Id>>,
    stems: BTreeMap<UnionId, String>,
    any_value: Option<Id>,
}

impl Unroller<'_> {
    fn slot(&mut self, slot: Slot, parent: Option<UnionId>, level: usize) -> Option<Id> {
        let goes_down = parent.is_some_and(|it| self.graph.back_edges.contains(&(it, slot.union)));
        let level = match self.graph.visits[slot.union.0] {
            Visit::Cyclic => level + usize::from(goes_down),
            _ => 0,
        };
        let value = self.union(slot.union, level);
        let null = slot.nullable.then(|| self.form.add(None, Kind::Null));
        match (value, null) {
            (Some(value), Some(null)) => Some(self.form.add(None, Kind::Union(vec![value, null]))),
            _ => value.or(null),
        }
    }

    fn union(&mut self, id: UnionId, level: usize) -> Option<Id> {
        if level > self.depth {
            return None;
        } else if let Some(&done) = self.done.get(&(id, level)) {
            return done;
        }
        let (union, mut kinds) = (&self.bounded[id], Vec::new());
        let mut listed = Vec::new();
        for branch in union.branches.iter().map(|&it| &self.bounded[it]) {
            let own = (branch.origin != union.subject).then(|| &self.source[branch.origin]);
            let description = own.and_then(|it| it.description.clone());
            match (self.kind(&branch.shape, id, level), description) {
                (Some(Kind::Enum(values)), None) => listed.extend(values),
                (kind, description) => kinds.extend(kind.map(|it| (description, it))),
            }
        }
        if [false, true]
            .iter()
            .all(|it| listed.contains(&Literal::Bool(*it)))
        {
            listed.retain(|it| !matches!(it, Literal::Bool(_)));
            kinds.push((None, Kind::Bool));
        }
        kinds.extend((!listed.is_empty()).then_some((None, Kind::Enum(listed))));
        let description = self.source[union.subject].description.clone();
        let node = match kinds.len() {
            0 => None,
            1 => kinds
                .pop()
                .map(|(own, kind)| self.form.add(description.or(own), kind)),
            _ => {
                let branches = kinds.into_iter().map(|it| self.form.add(it.0, it.1));
                let branches = Kind::Union(branches.collect());
                Some(self.form.add(description, branches))
            }
        };
        let node = node.map(|it| self.shared(id, level, it));
        *self.done.entry((id, level)).or_insert(node)
    }

    /// A reference to `target`, if it would be written out more than once.
    fn shared(&mut self, id: UnionId, level: usize, target: Id) -> Id {
        let is_small = match &self.form[target].kind {
            Kind::Enum(values) => values.len() <= 4,
            kind => kind.children().is_empty() || matches!(kind, Kind::Ref { .. }),
        };
        if self.graph.uses[id.0] < 2 || is_small && level == 0 {
            return target;
        }
        let stem = self.stem(id);
        let name = if level == 0 {
            stem
        } else {
            format!("{stem}{level}")
        };
        self.form.add(None, Kind::Ref { name, target })
    }

    /// A name of letters that no other union has.
    fn stem(&mut self, id: UnionId) -> String {
        if !self.stems.contains_key(&id) {
            let node = &self.source[self.bounded[id].subject];
            let own = node.name.iter().chain(&node.title).next();
            let own = own.map_or(node.pointer.rsplit('/').next().unwrap_or_default(), |it| it);
            let own = String::from_iter(own.chars().filter(char::is_ascii_alphabetic).take(40));
            let is_free = |it: &String| {
                !it.is_empty() && it != "AnyValue" && !self.stems.values().any(|taken| taken == it)
            };
            let stem = Some(own.clone()).filter(is_free);
            let stem = stem.unwrap_or_else(|| format!("{own}{}Type", self.stems.len()));
            self.stems.insert(id, stem);
        }
        self.stems[&id].clone()
    }

    fn kind(&mut self, shape: &BranchKind, parent: UnionId, level: usize) -> Option<Kind> {
        let slot = |this: &mut Self, slot: &Slot| this.slot(*slot, Some(parent), level);
        Some(match shape {
            BranchKind::Value(value) => Kind::Enum(vec![literal(value)]),
            BranchKind::Leaf(it) => leaf(it),
            BranchKind::FreeForm => self.any_value(),
            BranchKind::Tuple(slots) if !slots.is_empty() => Kind::Tuple(
                slots
                    .iter()
                    .map(|it| slot(self, it))
                    .collect::<Option<_>>()?,
            ),
            BranchKind::Tuple(_) => self.empty_list(),
            BranchKind::List { item, size, unique } => match slot(self, item) {
                None if size.min > 0 => return None,
                None => self.empty_list(),
                Some(item) => Kind::List(List {
                    item,
                    count: count(*size),
                    unique: if *unique {
                        Unique::Items
                    } else {
                        Unique::Nothing
                    },
                }),
            },
            BranchKind::Map { key, value, size } => match slot(self, key).zip(slot(self, value)) {
                None if size.min > 0 => return None,
                None => Kind::Struct(Vec::new()),
                Some((key, value)) => {
                    let count = count(*size);
                    Kind::Map(Map { key, value, count })
                }
            },
            BranchKind::Struct(all) => {
                let mut members = Vec::new();
                for member in all {
                    let own = member
                        .described_by
                        .and_then(|it| self.source[it].description.as_ref());
                    match slot(self, &member.slot) {
                        None if member.required => return None,
                        None => {}
                        Some(value) => members.push(Member {
                            name: member.name.to_string(),
                            value: own.map_or(value, |it| self.described(value, it)),
                            required: member.required,
                            is_nullish: false,
                        }),
                    }
                }
                Kind::Struct(members)
            }
        })
    }

    fn described(&mut self, id: Id, description: &String) -> Id {
        let says_it = |&it: &Id| self.form[it].description.as_ref() == Some(description);
        let kind = match self.form[id].kind.clone() {
            _ if says_it(&self.form.resolve(id)) => return id,
            Kind::Union(branches) if branches.iter().any(says_it) => return id,
            // Nothing may stand beside a `$ref`.
            Kind::Ref { .. } => Kind::Union(vec![id]),
            kind => kind,
        };
        self.form.add(Some(description.clone()), kind)
    }

    fn empty_list(&mut self) -> Kind {
        Kind::List(List {
            item: self.form.add(None, Kind::Null),
            count: count(Size::ZERO),
            unique: Unique::Nothing,
        })
    }

    fn any_value(&mut self) -> Kind {
        let form = &mut self.form;
        let id = self.any_value.get_or_insert_with(|| {
            let most = |max: u32| {
                count(Size {
                    min: 0,
                    max: max.into(),
                })
            };
            let key = form.add(
                None,
                Kind::String(Text::new(most(GENEROUS.max_len), None, Vec::new())),
            );
            let bound = |float| {
                Some(Bound {
                    value: decimal(float),
                    exclusive: false,
                })
            };
            let number = Kind::Number(Number {
                min: bound(f64::MIN),
                max: bound(f64::MAX),
                ..Number::default()
            });
            let mut scalars = [Kind::Null, Kind::Bool, number]
                .map(|it| form.add(None, it))
                .to_vec();
            scalars.push(key);
            let level = |inner: Option<Id>, level| {
                let mut branches = scalars.clone();
                if let Some(value) = inner {
                    let (count, unique) = (most(GENEROUS.max_items), Unique::Nothing);
                    branches.push(form.add(
                        None,
                        Kind::List(List {
                            item: value,
                            count,
                            unique,
                        }),
                    ));
                    branches.push(form.add(None, Kind::Map(Map { key, value, count })));
                }
                let target = form.add(None, Kind::Union(branches));
                let name = format!("AnyValue{level}");
                Some(form.add(None, Kind::Ref { name, target }))
            };
            (1..=GENEROUS.depth)
                .rev()
                .fold(None, level)
                .expect("it has a level")
        });
        self.form[*id].kind.clone()
    }
}

fn leaf(leaf: &Leaf) -> Kind {
    let whole = |it: i128| Decimal::new(&it.to_string());
    let bound = |value, exclusive| Some(Bound { value, exclusive });
    let end = |it: &End| bound(decimal(it.value()), it.exclusive);
    match leaf {
        &Leaf::Integer { min, max, step } => Kind::Number(Number {
            integer: true,
            min: bound(whole(min), false),
            max: bound(whole(max), false),
            multiple_of: (step > 1).then(|| whole(step.into())),
        }),
        Leaf::Float { min, max, divisor } => Kind::Number(Number {
            integer: false,
            min: end(min),
            max: end(max),
            multiple_of: divisor.map(number),
        }),
        Leaf::Text {
            len,
            pattern,
            format,
        } => {
            let implied = format.and_then(|it| it.published_pattern());
            let patterns = pattern.iter().cloned().chain(implied).collect();
            Kind::String(Text::new(count(*len), *format, patterns))
        }
    }
}

fn literal(value: &Scalar) -> Literal {
    match value {
        Scalar::Null => Literal::Null,
        Scalar::Bool(value) => Literal::Bool(*value),
        Scalar::Number(value) => Literal::Number(number(*value)),
        Scalar::Text(text) => Literal::String(text.clone()),
    }
}

fn number(number: scalar::Number) -> Decimal {
    match number {
        scalar::Number::Integer(integer) => Decimal::new(&integer.to_string()),
        scalar::Number::Float(float) => decimal(float),
    }
}

fn decimal(float: f64) -> Decimal {
    Decimal::new(&gpt_form::keyword::spell(float))
}

fn count(Size { min, max }: Size) -> Count {
    Count {
        min: min as usize,
        max: Some(max as usize),
    }
}
