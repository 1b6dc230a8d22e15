//! Decides which unions and shapes become named types, and what those are called.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::names::{self, Names};
use super::{Body, Field, Fields, Item, ItemId, Presence, Ty};
use gpt_schema::tighten::bounded::{Bounded, BranchId, BranchKind, Member, Slot};
use gpt_schema::tighten::scalar::Scalar;
use gpt_schema::tighten::source::{NodeId, Source};

/// How many collections nest in one type expression. The next gets a name, which also ends any cycle.
const MAX_INLINE: usize = 3;

/// The items of a model, breadth first, so that the outer types get the shorter names.
pub fn lower(source: &Source, model: &Bounded, roots: &[String], names: &mut Names) -> Vec<Item> {
    let mut lowering = Lowering {
        source,
        model,
        names,
        reserved: source.names().flat_map(names::from_definition).collect(),
        items: Vec::new(),
        known: BTreeMap::new(),
        queue: VecDeque::new(),
    };
    for ((name, &node), slot) in roots.iter().zip(&source.roots).zip(&model.roots) {
        let union = &model[slot.union];
        let doc = source[node].description.as_ref();
        let doc = doc.or(source[union.subject].description.as_ref()).cloned();
        let id = lowering.add(name.clone(), doc, node);
        if slot.nullable || union.branches.is_empty() {
            continue;
        }
        // A root that only refers to another leaves the mentions to that one.
        let is_alias = union.subject != node && source.roots.contains(&union.subject);
        if !is_alias && model.sole_shape(*slot) != Some(&BranchKind::FreeForm) {
            lowering
                .known
                .insert(lowering.key(union.subject, &union.branches), id);
        }
        lowering.queue.push_back((id, union.branches.clone()));
    }
    for (id, &slot) in model.roots.iter().enumerate() {
        if slot.nullable || model[slot.union].branches.is_empty() {
            let hint = Hint::new(format!("{}Value", roots[id]), "");
            let ty = lowering.slot(slot, &hint.documented(), 0);
            lowering.items[id].body = Body::Struct(vec![Field::unnamed(ty)]);
        }
    }
    while let Some((id, branches)) = lowering.queue.pop_front() {
        let name = lowering.items[id].name.clone();
        lowering.items[id].body = lowering.body(&branches, &name);
    }
    lowering.items
}

/// What to call a type that the schema gives no name.
#[derive(Clone)]
pub struct Hint {
    name: String,
    /// The enclosing type, which goes in front if the name is taken.
    parent: String,
    /// Whether the field has the description already.
    documented: bool,
}

impl Hint {
    pub fn new(name: String, parent: &str) -> Self {
        Self {
            name,
            parent: parent.to_owned(),
            documented: false,
        }
    }

    fn documented(self) -> Self {
        Self {
            documented: true,
            ..self
        }
    }
}

pub struct Lowering<'a> {
    pub source: &'a Source,
    pub model: &'a Bounded,
    names: &'a mut Names,
    /// The names of definitions, which no other type may take first.
    reserved: BTreeSet<String>,
    items: Vec<Item>,
    known: BTreeMap<(NodeId, Vec<BranchId>), ItemId>,
    queue: VecDeque<(ItemId, Vec<BranchId>)>,
}

impl Lowering<'_> {
    pub fn slot(&mut self, slot: Slot, hint: &Hint, nesting: usize) -> Ty {
        let union = &self.model[slot.union];
        match self.ty(union.subject, &union.branches, hint, nesting) {
            Ty::Null => Ty::Null,
            ty if slot.nullable => Ty::Option(Box::new(ty)),
            ty => ty,
        }
    }

    /// The type of a union: written in place if it is simple and has no name of its own.
    pub fn ty(
        &mut self,
        subject: NodeId,
        branches: &[BranchId],
        hint: &Hint,
        nesting: usize,
    ) -> Ty {
        if branches.is_empty() {
            return Ty::Null;
        }
        if self.is_bool(branches) {
            return Ty::Bool;
        }
        let key = self.key(subject, branches);
        let is_free_form = self.model[branches[0]].shape == BranchKind::FreeForm;
        if let &[only] = branches
            && self.source[subject].name.is_none()
            && !is_free_form
            && !self.known.contains_key(&key)
            && let Some(ty) = self.inline(only, hint, nesting)
        {
            return ty;
        }
        let id = self.known.get(&key).copied().unwrap_or_else(|| {
            let id = match is_free_form {
                true => self.item(NodeId::ANYTHING, &Hint::new("AnyValue".to_owned(), "")),
                false => self.item(subject, hint),
            };
            self.known.insert(key, id);
            self.queue.push_back((id, branches.to_vec()));
            id
        });
        Ty::Item { id, boxed: false }
    }

    /// A struct is one type however it is reached. Other unions are one for each place in the schema.
    fn key(&self, subject: NodeId, branches: &[BranchId]) -> (NodeId, Vec<BranchId>) {
        let is_shared = |id: BranchId| {
            matches!(
                self.model[id].shape,
                BranchKind::Struct(_) | BranchKind::Tuple(_) | BranchKind::FreeForm
            )
        };
        match *branches {
            [only] if is_shared(only) => (NodeId::ANYTHING, vec![only]),
            _ => (subject, branches.to_vec()),
        }
    }

    pub fn is_bool(&self, branches: &[BranchId]) -> bool {
        let is_bool =
            |&id: &BranchId| matches!(self.model[id].shape, BranchKind::Value(Scalar::Bool(_)));
        branches.len() == 2 && branches.iter().all(is_bool)
    }

    fn inline(&mut self, branch: BranchId, hint: &Hint, nesting: usize) -> Option<Ty> {
        let part = |name| Hint::new(name, &hint.parent);
        Some(match self.model[branch].shape {
            BranchKind::Leaf(ref leaf) => Ty::Leaf(leaf.clone()),
            BranchKind::FreeForm => Ty::FreeForm,
            BranchKind::List { item, size, unique } if nesting < MAX_INLINE => {
                let item = self
                    .slot(item, &part(names::singular(&hint.name)), nesting + 1)
                    .into();
                Ty::List { item, size, unique }
            }
            BranchKind::Map { key, value, size } if nesting < MAX_INLINE => Ty::Map {
                key: self
                    .slot(key, &part(format!("{}Key", hint.name)), nesting + 1)
                    .into(),
                value: self
                    .slot(value, &part(format!("{}Value", hint.name)), nesting + 1)
                    .into(),
                size,
            },
            _ => return None,
        })
    }

    fn body(&mut self, branches: &[BranchId], name: &str) -> Body {
        if self.is_bool(branches) {
            return Body::Struct(vec![Field::unnamed(Ty::Bool)]);
        }
        let &[only] = branches else {
            return self.union(branches, name);
        };
        match &self.model[only].shape {
            BranchKind::Struct(members) => Body::Struct(self.fields(members.iter(), name)),
            BranchKind::Tuple(slots) => {
                let hint = Hint::new(format!("{name}Item"), "");
                let fields = slots
                    .iter()
                    .map(|&slot| Field::unnamed(self.slot(slot, &hint, 0)));
                Body::Struct(fields.collect())
            }
            _ => match self.inline(only, &Hint::new(name.to_owned(), ""), 0) {
                Some(ty) => Body::Struct(vec![Field::unnamed(ty)]),
                None => self.union(branches, name),
            },
        }
    }

    pub fn fields<'m>(
        &mut self,
        members: impl Iterator<Item = &'m Member>,
        parent: &str,
    ) -> Fields {
        let mut names = Names::default();
        let field = |member: &Member| {
            let (ty, doc) = self.member(member, parent);
            let holds_null = member.slot.nullable
                || self.model.sole_shape(member.slot) == Some(&BranchKind::FreeForm);
            let (presence, ty) = match ty {
                ty if member.required => (Presence::Required, ty),
                ty @ (Ty::Null | Ty::Option(_)) => (Presence::Default, ty),
                ty if holds_null => (Presence::Default, Ty::Option(ty.into())),
                ty => (Presence::Optional, Ty::Option(ty.into())),
            };
            let names = Some((names.field(&member.name), member.name.to_string()));
            Field {
                names,
                doc,
                ty,
                presence,
            }
        };
        members.map(field).collect()
    }

    /// The type of a member's value, and the member's description.
    pub fn member(&mut self, member: &Member, parent: &str) -> (Ty, Option<String>) {
        let doc = member
            .described_by
            .and_then(|id| self.source[id].description.clone());
        let name = names::camel(&member.name).unwrap_or_else(|| "Field".to_owned());
        let hint = Hint {
            documented: doc.is_some(),
            ..Hint::new(name, parent)
        };
        (self.slot(member.slot, &hint, 0), doc)
    }

    fn item(&mut self, subject: NodeId, hint: &Hint) -> ItemId {
        let node = &self.source[subject];
        let own = node
            .name
            .as_deref()
            .map(names::from_definition)
            .unwrap_or_default();
        let stem = own.first().unwrap_or(&hint.name);
        let fallback = match hint.parent.as_str() {
            parent if own.is_empty() && !parent.is_empty() && parent.len() < 48 => {
                format!("{parent}{stem}")
            }
            _ if self.names.is_free_type(stem) => stem.clone(),
            _ => format!("{stem}Value"),
        };
        let unclaimed = own.is_empty() && !self.reserved.contains(stem) && !is_vague(stem);
        let mut candidates = own
            .iter()
            .chain(unclaimed.then_some(stem))
            .chain([&fallback]);
        let name = match candidates.find(|it| self.names.is_free_type(it)) {
            Some(name) => self.names.numbered(name, ""),
            None => self.names.numbered(&format!("{fallback}Value"), ""),
        };
        let doc = node
            .description
            .clone()
            .filter(|_| !hint.documented || node.name.is_some());
        self.add(name, doc, subject)
    }

    fn add(&mut self, name: String, doc: Option<String>, subject: NodeId) -> ItemId {
        self.items.push(Item {
            name,
            doc,
            pointer: self.source[subject].pointer.clone(),
            depth: None,
            body: Body::Struct(Vec::new()),
        });
        self.items.len() - 1
    }
}

/// Whether a name says nothing without that of the type around it.
fn is_vague(name: &str) -> bool {
    matches!(
        name,
        "Type" | "Kind" | "Value" | "Data" | "Field" | "Name" | "Id"
    )
}
