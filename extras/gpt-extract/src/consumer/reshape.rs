//! Builds the form of what the model writes, with a note on each node of how to undo it.

use std::collections::BTreeMap;

use gpt_schema::consumer::{Consumer, Reshape, Room, room};

use super::members::Source;
use gpt_form::{Form, Id, Kind, List, Map, Member, Node, Unique};

pub(super) const KEY: &str = "key";
pub(super) const VALUE: &str = "value";

/// The changes to make for a consumer.
pub(super) struct Reshaping {
    pub consumer: Consumer,
    changes: Vec<Reshape>,
    /// The members that are unions whatever is done, and so have the first claim to the room.
    firm_unions: usize,
}

/// The form of what the model writes.
#[derive(Default)]
pub(super) struct Reshaped {
    pub written: Form,
    /// For each of its nodes.
    pub undo: Vec<Undo>,
    /// For each node of the type's form that is in use, what is written for it.
    twins: Vec<Option<Id>>,
    /// The node of the type's form that each twin, or copy of a twin, is written for.
    pub origins: BTreeMap<Id, Id>,
    pub firm_unions: usize,
}

/// How a value that was written for a node becomes the type's.
#[derive(Clone)]
pub(super) enum Undo {
    /// It is that already, all the way down.
    Nothing,
    /// Each item or value is undone.
    Within,
    /// It is undone as the one of these nodes that it fits.
    Branches(Vec<Id>),
    /// It is a list of keys and values, and becomes an object.
    Pairs,
    /// It stands for a member that is absent.
    LeftOut,
    /// Each member is undone, and they become the `Whole`.
    Members(Vec<Source>, Whole),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Whole {
    Object,
    Tuple,
    /// The value of the only member.
    Unwrapped,
}

impl Reshaped {
    pub fn twin(&self, id: Id) -> Id {
        self.twins[id.0].expect("the root reaches the node")
    }
}

impl Reshaping {
    pub fn new(consumer: Consumer) -> Self {
        Self {
            consumer,
            changes: Vec::new(),
            firm_unions: 0,
        }
    }

    pub fn has(&self, change: Reshape) -> bool {
        self.changes.contains(&change)
    }

    /// Takes in what the last attempt showed, and tells whether another would differ.
    pub fn extend(&mut self, wanted: impl Iterator<Item = Reshape>, last: &Reshaped) -> bool {
        let before = (self.changes.len(), self.firm_unions);
        for change in wanted {
            if !self.has(change) {
                self.changes.push(change);
            }
        }
        if self.has(Reshape::Members) {
            self.firm_unions = self.firm_unions.max(last.firm_unions);
        }
        before != (self.changes.len(), self.firm_unions)
    }

    pub fn apply(&self, form: &Form) -> Reshaped {
        let mut room = room(self.consumer);
        room.unions = room.unions.saturating_sub(self.firm_unions);
        let mut builder = Builder {
            plan: self,
            form,
            room,
            left_out: None,
            built: Reshaped::default(),
        };
        let mut twins = vec![None; form.nodes.len()];
        for id in form.bottom_up() {
            let twin = builder.node(&form[id], |child| twins[child.0].unwrap_or_default());
            builder.built.origins.insert(twin, id);
            twins[id.0] = Some(twin);
        }
        builder.built.written.own_root = twins[form.own_root.0]
            .or(twins[form.root.0])
            .unwrap_or_default();
        builder.built.twins = twins;
        builder.built.written.title.clone_from(&form.title);
        builder.built.written.has_bare_integers = form.has_bare_integers;
        let root = builder.built.twin(form.root);
        builder.built.written.root = match self.has(Reshape::Root) {
            true => builder.wrap(VALUE.to_owned(), root),
            false => root,
        };
        builder.built
    }
}

pub(super) struct Builder<'a> {
    pub plan: &'a Reshaping,
    pub form: &'a Form,
    /// What is left of it.
    pub room: Room,
    pub left_out: Option<(Id, String)>,
    pub built: Reshaped,
}

impl Builder<'_> {
    /// Adds what is written for `node`, given what is written for its children.
    fn node(&mut self, node: &Node, twin: impl Fn(Id) -> Id) -> Id {
        let description = node.description.clone();
        let kind = match &node.kind {
            Kind::Struct(members) => {
                let members = members.iter().map(|it| Member {
                    value: twin(it.value),
                    ..it.clone()
                });
                return self.structure(description, members.collect(), Whole::Object);
            }
            Kind::Tuple(parts) if self.plan.has(Reshape::Tuple) => {
                let members = parts
                    .iter()
                    .enumerate()
                    .map(|(index, &it)| required(index, twin(it)));
                return self.structure(description, members.collect(), Whole::Tuple);
            }
            Kind::Map(map) if self.plan.has(Reshape::Map) => {
                let members = vec![
                    required(KEY, twin(map.key)),
                    required(VALUE, twin(map.value)),
                ];
                let pairs = List {
                    item: self.structure(None, members, Whole::Object),
                    count: map.count,
                    unique: Unique::Member(KEY.to_owned()),
                };
                let description = described(description, "Must have no repeated key.");
                return self.add_undone(description, Kind::List(pairs), Undo::Pairs);
            }
            Kind::Union(branches) => {
                Kind::Union(self.set_apart(branches.iter().map(|&it| twin(it)).collect()))
            }
            Kind::Tuple(parts) => Kind::Tuple(parts.iter().map(|&it| twin(it)).collect()),
            Kind::List(list) => Kind::List(List {
                item: twin(list.item),
                ..list.clone()
            }),
            Kind::Map(map) => Kind::Map(Map {
                key: twin(map.key),
                value: twin(map.value),
                count: map.count,
            }),
            Kind::Ref { name, target } => Kind::Ref {
                name: name.clone(),
                target: twin(*target),
            },
            scalar => scalar.clone(),
        };
        self.add(description, kind)
    }

    /// Adds a node that stands for the like in the type. It is no struct.
    pub fn add(&mut self, description: Option<String>, kind: Kind) -> Id {
        let is_changed = kind.children().into_iter().any(|it| self.is_changed(it));
        let is_choice = matches!(kind, Kind::Union(_) | Kind::Ref { .. });
        let id = self.add_undone(description, kind, Undo::Nothing);
        if is_changed {
            self.built.undo[id.0] = match is_choice {
                true => Undo::Branches(self.built.written.branches(id)),
                false => Undo::Within,
            };
        }
        id
    }

    pub fn add_undone(&mut self, description: Option<String>, kind: Kind, undo: Undo) -> Id {
        self.built.undo.push(undo);
        self.built.written.add(description, kind)
    }

    /// Adds an object whose only member stands for the whole.
    pub fn wrap(&mut self, name: String, value: Id) -> Id {
        self.structure(None, vec![required(name, value)], Whole::Unwrapped)
    }

    pub fn is_changed(&self, id: Id) -> bool {
        !matches!(self.built.undo[id.0], Undo::Nothing)
    }

    pub fn kind(&self, id: Id) -> &Kind {
        &self.built.written[id].kind
    }
}

pub(super) fn required(name: impl ToString, value: Id) -> Member {
    Member {
        name: name.to_string(),
        value,
        required: true,
        is_nullish: false,
    }
}

pub(super) fn described(description: Option<String>, note: &str) -> Option<String> {
    Some(description.map_or(note.to_owned(), |before| format!("{before}\n\n{note}")))
}

/// `stem`, or else the first of `stem2`, `stem3` and so on that is free.
pub(super) fn free_name(stem: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{stem}{number}"));
    let mut names = std::iter::once(stem.to_owned()).chain(numbered);
    names.find(|name| !is_taken(name)).unwrap_or_default()
}
