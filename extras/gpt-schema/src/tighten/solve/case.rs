//! A set of values of one JSON type. A schema is a union of such cases.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::tighten::scalar::{Count, Floor, Number, Scalar};
use crate::tighten::source::{Members, NodeId, Type};

/// That a value satisfies a node, or that it does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Literal {
    Is(NodeId),
    Not(NodeId),
}

#[derive(Clone)]
pub struct Case {
    pub set: Set,
    /// What the values must satisfy besides, and `set` can take in only by narrowing or splitting.
    pub pending: Vec<Pending>,
    /// Whether a `type` or an `enum` asked for values of this type.
    pub typed: bool,
    /// The branch of a union that the case came from, for its name, its docs and its notes.
    pub origin: NodeId,
    /// How many steps were taken that leave in doubt which members and items are evaluated.
    pub forks: usize,
    /// An `unevaluated` keyword that was applied in such doubt, and so may have been too strict.
    pub too_strict: Option<NodeId>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pending {
    pub literal: Literal,
    /// The keyword that asked for it.
    pub at: NodeId,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Set {
    Value(Scalar),
    Number(Numbers),
    Text(Texts),
    Array(Arrays),
    Object(Objects),
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Numbers {
    /// If set, the numbers are integers, and multiples of this.
    pub step: Option<u128>,
    /// A `multipleOf` that is not whole. A form has room for one.
    pub fraction: Option<NodeId>,
    pub min: Option<Floor>,
    pub max: Option<Floor>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Texts {
    pub len: Count,
    pub patterns: Vec<NodeId>,
    pub formats: Vec<NodeId>,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Arrays {
    pub count: Count,
    pub rules: Vec<ItemRule>,
    pub unique: Option<NodeId>,
}

#[derive(Clone, PartialEq, Eq)]
pub struct ItemRule {
    pub prefix: Rc<[Literal]>,
    pub rest: Literal,
}

#[derive(Clone, Default, PartialEq, Eq)]
pub struct Objects {
    pub count: Count,
    pub rules: Vec<Rc<Members>>,
    pub required: Vec<Rc<str>>,
    /// Conditions on single members. [`NodeId::NOTHING`] keeps a member out.
    pub extra: Vec<(Rc<str>, Literal)>,
    pub names: Vec<NodeId>,
    /// The only members there may be, once the object has been closed.
    pub closed: Option<Rc<[Rc<str>]>>,
}

impl Case {
    /// Every JSON value.
    pub fn everything(origin: NodeId) -> Vec<Self> {
        let sets = [
            Set::Value(Scalar::Null),
            Set::Value(Scalar::Bool(true)),
            Set::Value(Scalar::Bool(false)),
            Set::Number(Numbers::default()),
            Set::Text(Texts::default()),
            Set::Array(Arrays::default()),
            Set::Object(Objects::default()),
        ];
        let case = |set| Self {
            set,
            pending: Vec::new(),
            typed: false,
            origin,
            forks: 0,
            too_strict: None,
        };
        sets.map(case).into()
    }

    /// What it costs to copy the case, in steps.
    pub fn weight(&self) -> usize {
        let parts = match &self.set {
            Set::Value(Scalar::Text(text)) => text.len() / 256,
            Set::Value(_) | Set::Number(_) => 0,
            Set::Text(it) => it.patterns.len() + it.formats.len(),
            Set::Array(it) => it.rules.len(),
            Set::Object(it) => it.rules.len() + it.required.len() + it.extra.len(),
        };
        1 + parts / 4 + self.pending.len() / 64
    }
}

impl Set {
    /// The narrowest type that holds the whole set.
    pub fn json_type(&self) -> Type {
        match self {
            Self::Value(Scalar::Null) => Type::Null,
            Self::Value(Scalar::Bool(_)) => Type::Boolean,
            Self::Value(Scalar::Number(number)) if number.is_whole() => Type::Integer,
            Self::Number(Numbers { step: Some(_), .. }) => Type::Integer,
            Self::Value(Scalar::Number(_)) | Self::Number(_) => Type::Number,
            Self::Value(Scalar::Text(_)) | Self::Text(_) => Type::String,
            Self::Array(_) => Type::Array,
            Self::Object(_) => Type::Object,
        }
    }

    pub fn is_within(&self, types: &[Type]) -> bool {
        let own = self.json_type();
        types.contains(&own) || (own == Type::Integer && types.contains(&Type::Number))
    }

    /// Whether any keyword has spoken of values of this type.
    pub fn is_constrained(&self) -> bool {
        match self {
            Self::Value(_) => false,
            Self::Number(it) => *it != Numbers::default(),
            Self::Text(it) => *it != Texts::default(),
            Self::Array(it) => *it != Arrays::default(),
            Self::Object(it) => *it != Objects::default(),
        }
    }
}

impl Numbers {
    pub fn restrict_to_multiples(&mut self, step: u64) {
        let (old, new) = (self.step.unwrap_or(1), u128::from(step));
        self.step = Some((old / crate::tighten::scalar::gcd(old, new)).saturating_mul(new));
    }

    pub fn bounds_admit(&self, number: Number) -> bool {
        self.min.is_none_or(|min| min.admits(number))
            && self.max.is_none_or(|max| max.admits(number.negated()))
    }

    pub fn is_empty(&self) -> bool {
        let (Some(min), Some(max)) = (self.min, self.max) else {
            return false;
        };
        !min.admits(max.value.negated())
            || !max.admits(min.value.negated())
            || (self.step.is_some() && min.least_integer() > -max.least_integer())
    }
}

impl Arrays {
    pub fn prefix_len(&self) -> usize {
        self.rules
            .iter()
            .map(|it| it.prefix.len())
            .max()
            .unwrap_or(0)
    }

    /// What the item at a position must satisfy.
    pub fn item(&self, position: usize) -> Vec<Literal> {
        let literal = |rule: &ItemRule| *rule.prefix.get(position).unwrap_or(&rule.rest);
        self.rules.iter().map(literal).collect()
    }

    /// Adds a condition on every item from a position on.
    pub fn restrict_from(&mut self, position: usize, rest: Literal) {
        let prefix = vec![Literal::Is(NodeId::ANYTHING); position].into();
        self.rules.push(ItemRule { prefix, rest });
    }
}

impl Objects {
    pub fn require<'a>(&mut self, names: impl IntoIterator<Item = &'a str>) {
        let mut known: BTreeSet<Rc<str>> = self.required.iter().cloned().collect();
        let new = names.into_iter().map(Rc::<str>::from);
        self.required
            .extend(new.filter(|name| known.insert(name.clone())));
    }

    /// The members that are listed or required, in the schema's order.
    pub fn listed(&self) -> Rc<[Rc<str>]> {
        if let Some(names) = &self.closed {
            return names.clone();
        }
        let described = self
            .rules
            .iter()
            .flat_map(|it| &it.order)
            .map(String::as_str);
        let names = described.chain(self.required.iter().map(|it| &**it));
        let mut seen = BTreeSet::new();
        names
            .filter(|name| seen.insert(*name))
            .map(Rc::from)
            .collect()
    }
}
