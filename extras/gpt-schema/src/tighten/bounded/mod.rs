//! The tightened schema: a graph of unions of bounded, closed shapes, each of which a form can say.

mod arrays;
mod objects;
mod prune;
mod scalars;

use std::collections::{BTreeMap, VecDeque};
use std::ops::Index;
use std::rc::Rc;

use super::Tighten;
use super::scalar::{Count, Number, Scalar};
use super::solve::{Case, Literal, Set, Solution, Solver, Term};
use super::source::{Condition, NodeId, Type};
use gpt_form::format::Format;

pub struct Bounded {
    pub roots: Vec<Slot>,
    pub(super) unions: Vec<Union>,
    branches: Vec<Branch>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnionId(pub(super) usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BranchId(usize);

/// What may stand in one place. `null` is kept apart, so that `T` and `Option<T>` share a union.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub union: UnionId,
    pub nullable: bool,
}

pub struct Union {
    pub subject: NodeId,
    pub branches: Vec<BranchId>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Branch {
    pub origin: NodeId,
    pub shape: BranchKind,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum BranchKind {
    Value(Scalar),
    Leaf(Leaf),
    List {
        item: Slot,
        size: Size,
        unique: bool,
    },
    Tuple(Vec<Slot>),
    Struct(Vec<Member>),
    Map {
        key: Slot,
        value: Slot,
        size: Size,
    },
    /// Any value within the limits on free-form ones.
    FreeForm,
}

/// A scalar type with its bounds.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Leaf {
    Integer {
        min: i128,
        max: i128,
        step: u64,
    },
    Float {
        min: End,
        max: End,
        divisor: Option<Number>,
    },
    Text {
        len: Size,
        pattern: Option<String>,
        format: Option<Format>,
    },
}

/// An end of a range of floats.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct End {
    bits: u64,
    pub exclusive: bool,
}

impl End {
    pub fn value(self) -> f64 {
        f64::from_bits(self.bits)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub min: u64,
    pub max: u64,
}

impl Size {
    pub const ZERO: Self = Self { min: 0, max: 0 };
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub name: Rc<str>,
    pub slot: Slot,
    pub required: bool,
    /// The subschema whose description is the member's.
    pub described_by: Option<NodeId>,
}

impl Bounded {
    pub(super) fn new(solver: &mut Solver, limits: Tighten) -> Self {
        let mut builder = Builder {
            solver,
            limits,
            unions: Vec::new(),
            branches: Vec::new(),
            slots: BTreeMap::new(),
            interned: BTreeMap::new(),
            queue: VecDeque::new(),
        };
        let roots = builder.solver.source.roots.iter();
        let roots = roots
            .map(|&id| builder.slot(&[Literal::Is(id)], id))
            .collect();
        while let Some((id, solution)) = builder.queue.pop_front() {
            builder.unions[id.0].branches = builder.branches_of(&solution.cases);
        }
        let mut model = Self {
            roots,
            unions: builder.unions,
            branches: builder.branches,
        };
        model.prune();
        model
    }

    pub fn is_void(&self, slot: Slot) -> bool {
        !slot.nullable && self[slot.union].branches.is_empty()
    }

    /// The only shape that a slot holds besides `null`.
    pub fn sole_shape(&self, slot: Slot) -> Option<&BranchKind> {
        match self[slot.union].branches.as_slice() {
            &[only] => Some(&self[only].shape),
            _ => None,
        }
    }
}

impl BranchKind {
    /// The places within it.
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::List { item, .. } => vec![*item],
            Self::Tuple(slots) => slots.clone(),
            Self::Struct(members) => members.iter().map(|it| it.slot).collect(),
            Self::Map { key, value, .. } => vec![*key, *value],
            _ => Vec::new(),
        }
    }
}

impl Index<UnionId> for Bounded {
    type Output = Union;

    fn index(&self, id: UnionId) -> &Union {
        &self.unions[id.0]
    }
}

impl Index<BranchId> for Bounded {
    type Output = Branch;

    fn index(&self, id: BranchId) -> &Branch {
        &self.branches[id.0]
    }
}

struct Builder<'s, 'a> {
    solver: &'s mut Solver<'a>,
    limits: Tighten,
    unions: Vec<Union>,
    branches: Vec<Branch>,
    /// The slot of each term, and whether it is free-form.
    slots: BTreeMap<Term, (Slot, bool)>,
    interned: BTreeMap<Branch, BranchId>,
    queue: VecDeque<(UnionId, Rc<Solution>)>,
}

impl Builder<'_, '_> {
    /// The slot for the values that satisfy the literals. `at` takes the notes that none of them can.
    fn slot(&mut self, literals: &[Literal], at: NodeId) -> Slot {
        self.solver.spend(8 + literals.len());
        let term = Term::new(self.solver.source, literals);
        let (slot, free_form) = match self.slots.get(&term) {
            Some(&known) => known,
            None => {
                let new = self.new_slot(&term);
                *self.slots.entry(term).or_insert(new)
            }
        };
        if free_form {
            let Tighten {
                max_len,
                max_items,
                depth,
            } = self.limits;
            let remedy =
                format!("bounded at length {max_len}, {max_items} items and depth {depth}");
            let own = written(literals).next();
            let fault = match own {
                Some(_) => "any value is allowed",
                None => "a field or an item may be any value",
            };
            self.solver.narrow(own.unwrap_or(at), fault, remedy);
        }
        slot
    }

    fn new_slot(&mut self, term: &Term) -> (Slot, bool) {
        if let Some(inner) = self.made_nullable(term) {
            let slot = self.slot(&[Literal::Is(inner)], inner);
            return (
                Slot {
                    nullable: true,
                    ..slot
                },
                false,
            );
        }
        let solution = self.solver.solve(term);
        let is_as_written = term
            .literals()
            .iter()
            .all(|it| matches!(it, Literal::Is(_)));
        if let Some(at) = solution
            .lost_to
            .filter(|_| solution.cases.is_empty() && is_as_written)
        {
            let reason = match self.solver.source[at].condition {
                Condition::Unsayable { reason, .. } => reason,
                _ => "no form can say this, nor any part of it that admits a value",
            };
            self.solver.refuse(at, reason);
        }

        let subject = term.subject();
        let union = UnionId(self.unions.len());
        let holds = |set: &Set| solution.cases.iter().any(|case| case.set == *set);
        let free_form = Case::everything(subject)
            .iter()
            .all(|case| holds(&case.set));
        let nullable = !free_form && holds(&Set::Value(Scalar::Null));
        let mut branches = Vec::new();
        if free_form {
            branches.push(self.intern(NodeId::ANYTHING, BranchKind::FreeForm));
        } else {
            self.queue.push_back((union, solution));
        }
        self.unions.push(Union { subject, branches });
        (Slot { union, nullable }, free_form)
    }

    fn unnamed_slot(&mut self, leaf: Option<Leaf>, at: NodeId) -> Slot {
        let union = UnionId(self.unions.len());
        let branches = Vec::from_iter(leaf.map(|it| self.intern(at, BranchKind::Leaf(it))));
        self.unions.push(Union {
            subject: NodeId::ANYTHING,
            branches,
        });
        Slot {
            union,
            nullable: false,
        }
    }

    /// The `T` of a term that says just "`T` or null", where `T` is not null itself.
    fn made_nullable(&mut self, term: &Term) -> Option<NodeId> {
        let source = self.solver.source;
        let &[Literal::Is(id)] = term.literals() else {
            return None;
        };
        let (Condition::Any(branches) | Condition::One(branches)) = source.sole_condition(id)
        else {
            return None;
        };
        let is_null = |id| {
            let condition = source.sole_condition(source.target(id));
            matches!(condition, Condition::Types(types) if *types == [Type::Null])
        };
        let inner = match **branches {
            [inner, null] | [null, inner] if is_null(null) => inner,
            _ => return None,
        };
        (self.solver.holds(inner, &Scalar::Null) == Some(false)).then_some(inner)
    }

    fn branches_of(&mut self, cases: &[Case]) -> Vec<BranchId> {
        let mut by_shape = BTreeMap::new();
        let mut branches = Vec::new();
        for case in cases {
            let at = case.origin;
            let shapes = match &case.set {
                _ if !self.solver.spend(16) => break,
                Set::Value(Scalar::Null) => continue,
                Set::Value(value) => vec![BranchKind::Value(value.clone())],
                Set::Number(numbers) => {
                    Vec::from_iter(self.number(numbers, at).map(BranchKind::Leaf))
                }
                Set::Text(texts) => {
                    Vec::from_iter(self.text(texts, "\"maxLength\"", at).map(BranchKind::Leaf))
                }
                Set::Array(arrays) => self.arrays(arrays, at),
                Set::Object(objects) => self.objects(objects.clone(), at),
            };
            for shape in shapes {
                by_shape.entry(shape).or_insert_with_key(|shape| {
                    branches.push(self.intern(at, shape.clone()));
                });
            }
        }
        branches
    }

    fn intern(&mut self, origin: NodeId, shape: BranchKind) -> BranchId {
        let entry = self.interned.entry(Branch { origin, shape });
        *entry.or_insert_with_key(|branch| {
            self.branches.push(branch.clone());
            BranchId(self.branches.len() - 1)
        })
    }

    /// Gives a range its upper end, if it has none that a 32-bit machine can count to.
    fn size(&mut self, count: Count, default: u32, bound: &str, at: NodeId) -> Option<Size> {
        const MOST: u64 = u32::MAX as u64;
        let max = match count.max {
            Some(max @ ..=MOST) => max,
            Some(_) => {
                let fault = format!("{bound} is beyond 32 bits");
                self.solver.narrow(at, &fault, format!("bounded at {MOST}"));
                MOST
            }
            None => {
                let max = count.min.clamp(default.into(), MOST);
                self.solver
                    .narrow(at, &format!("no {bound}"), format!("bounded at {max}"));
                max
            }
        };
        (count.min <= max).then_some(Size {
            min: count.min,
            max,
        })
    }
}

/// The subschemas among the literals that stand in the document.
fn written(literals: &[Literal]) -> impl Iterator<Item = NodeId> {
    literals.iter().filter_map(|literal| match *literal {
        Literal::Is(id) if id >= NodeId::FIRST => Some(id),
        _ => None,
    })
}
