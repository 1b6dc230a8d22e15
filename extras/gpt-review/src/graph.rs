//! A form's meaning: each node is a union of cases, and each case has one JSON type.
//!
//! References, `allOf` and `type` lists are gone. A case may admit more than its schema does,
//! but only if it says so in `opaque`.

use std::{cmp::Ordering, fmt, sync::OnceLock};

use serde_json::{Number, Value};

use super::oracle::{Oracle, PartValidator};

pub type Id = usize;
/// The node that accepts every value.
pub const ANY: Id = 0;
/// The node that accepts none.
pub const NEVER: Id = 1;

pub struct Graph {
    pub nodes: Vec<Node>,
    pub root: Id,
    pub oracle: Oracle,
}

#[derive(Default)]
pub struct Node {
    /// The pointers of the schemas that a value must all satisfy.
    pub places: Vec<String>,
    pub cases: Vec<Case>,
    pub validator: OnceLock<Option<PartValidator>>,
}

#[derive(Clone)]
pub struct Case {
    pub shape: Values,
    pub opaque: Vec<Opaque>,
    /// How deep the shallowest value of this case nests.
    pub rank: usize,
}

#[derive(Clone)]
pub enum Values {
    Const(Value),
    Numbers(Numbers),
    Strings(Strings),
    List(List),
    Object(Object),
}

/// A constraint that is not modelled. Equal spellings have equal meanings.
#[derive(Clone)]
pub struct Opaque {
    pub keyword: String,
    pub spelling: String,
    /// The branches of a `oneOf`, which is an `anyOf` if they are disjoint.
    pub branches: Vec<Id>,
}

#[derive(Clone, Default)]
pub struct Numbers {
    pub low: Option<End>,
    pub high: Option<End>,
    /// Only multiples of this: 1 for integers.
    pub step: Option<u64>,
}

#[derive(Clone)]
pub struct End {
    pub value: Number,
    pub exclusive: bool,
}

#[derive(Clone, Default)]
pub struct Strings {
    pub len: Span,
    pub patterns: Vec<String>,
    pub formats: Vec<String>,
}

#[derive(Clone)]
pub struct List {
    pub prefix: Vec<Id>,
    pub items: Id,
    pub count: Span,
    pub unique: bool,
}

#[derive(Clone)]
pub struct Object {
    /// Only [`add`](Self::add) adds to them.
    pub members: Vec<Member>,
    pub positions: std::collections::HashMap<String, usize>,
    pub others: Id,
    pub names: Id,
    pub count: Span,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub node: Id,
    pub required: bool,
}

/// An inclusive range of counts. `u64::MAX` stands for no upper end.
#[derive(Clone, Copy, PartialEq)]
pub struct Span {
    pub min: u64,
    pub max: u64,
}

impl Graph {
    pub fn cases(&self, id: Id) -> &[Case] {
        &self.nodes[id].cases
    }

    pub fn is_empty(&self, id: Id) -> bool {
        self.cases(id).is_empty()
    }

    /// The validator's own verdict, compiled when it is first asked for.
    pub fn accepts(&self, id: Id, value: &Value) -> bool {
        if id == ANY || id == NEVER {
            return id == ANY;
        }
        let node = &self.nodes[id];
        match node
            .validator
            .get_or_init(|| self.oracle.part(&node.places))
        {
            Some(validator) => validator.accepts(value),
            None => unreachable!("a part of a schema that compiled does not compile"),
        }
    }

    /// All of a node's values, if they are listed.
    pub fn constants(&self, id: Id) -> Option<Vec<&Value>> {
        self.cases(id).iter().map(Case::constant).collect()
    }

    /// The node of the member called `name`, listed or not.
    pub fn member(&self, object: &Object, name: &str) -> Id {
        match object.find(name) {
            Some(member) => member.node,
            None if object.others != NEVER && self.accepts(object.names, &name.into()) => {
                object.others
            }
            None => NEVER,
        }
    }

    /// Whether a required member with listed values, such as a tag, tells two objects apart.
    pub fn tag_differs(&self, mine: &Object, other: &Self, theirs: &Object) -> bool {
        mine.required().any(|member| {
            let (Some(tags), Some(rival)) =
                (self.constants(member.node), theirs.find(&member.name))
            else {
                return false;
            };
            !tags.iter().any(|tag| other.accepts(rival.node, tag))
        })
    }

    /// Whether `mine` requires a member that `theirs`, in `other`, forbids.
    pub fn needs_forbidden(mine: &Object, other: &Self, theirs: &Object) -> bool {
        mine.required()
            .any(|member| other.is_empty(other.member(theirs, &member.name)))
    }
}

impl Case {
    pub fn constant(&self) -> Option<&Value> {
        match &self.shape {
            Values::Const(value) => Some(value),
            _ => None,
        }
    }

    /// An opaque constraint of this case that `other` lacks.
    pub fn opaque_beyond(&self, other: &Self) -> Option<&Opaque> {
        let is_shared = |mine: &Opaque| other.opaque.iter().any(|it| it.spelling == mine.spelling);
        self.opaque.iter().find(|mine| !is_shared(mine))
    }
}

impl List {
    pub fn item(&self, index: usize) -> Id {
        self.prefix.get(index).copied().unwrap_or(self.items)
    }
}

impl Object {
    pub fn find(&self, name: &str) -> Option<&Member> {
        Some(&self.members[*self.positions.get(name)?])
    }

    /// Adds a member, unless there is one of its name.
    pub fn add(&mut self, member: Member) {
        if self.find(&member.name).is_none() {
            self.positions
                .insert(member.name.clone(), self.members.len());
            self.members.push(member);
        }
    }

    pub fn required(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.required)
    }
}

impl Numbers {
    pub fn ends(&self) -> impl Iterator<Item = &Number> {
        self.low.iter().chain(&self.high).map(|end| &end.value)
    }

    /// The least and greatest multiples of the step in range, each `None` where there is no end.
    pub fn whole_range(&self) -> (Option<i128>, Option<i128>) {
        let step = i128::from(self.step.unwrap_or(1));
        let inwards = |end: &End, sign: i128| {
            let (floor, exact) = floor(&end.value);
            // Mirrored, a lower end is an upper one.
            let limit = sign * floor - i128::from(if exact { end.exclusive } else { sign < 0 });
            sign * (limit - limit.rem_euclid(step))
        };
        let low = self.low.as_ref().map(|end| inwards(end, -1));
        (low, self.high.as_ref().map(|end| inwards(end, 1)))
    }

    pub fn is_empty(&self) -> bool {
        let (Some(low), Some(high)) = (&self.low, &self.high) else {
            return false;
        };
        match compare(&low.value, &high.value) {
            Ordering::Greater => true,
            Ordering::Equal if low.exclusive || high.exclusive => true,
            _ if self.step.is_none() || self.ends().any(is_huge) => false,
            _ => matches!(self.whole_range(), (Some(low), Some(high)) if low > high),
        }
    }

    pub fn contains(&self, inner: &Self) -> bool {
        let holds = |outer: &Option<End>, inner: &Option<End>, outwards| match (outer, inner) {
            (Some(outer), Some(inner)) => !inner.passes(outer, outwards),
            (outer, _) => outer.is_none(),
        };
        let divides = |step| inner.step.is_some_and(|inner| inner % step == 0);
        holds(&self.low, &inner.low, Ordering::Less)
            && holds(&self.high, &inner.high, Ordering::Greater)
            && self.step.is_none_or(divides)
    }
}

impl End {
    /// Whether this end lies further `outwards` than `other`.
    pub fn passes(&self, other: &Self, outwards: Ordering) -> bool {
        match compare(&self.value, &other.value) {
            Ordering::Equal => other.exclusive && !self.exclusive,
            order => order == outwards,
        }
    }
}

pub fn float(number: &Number) -> f64 {
    number.as_f64().unwrap_or(f64::MAX)
}

/// Past this, a number is not handled as an integer.
const HUGE: f64 = 1e30;

pub fn is_huge(number: &Number) -> bool {
    float(number).abs() >= HUGE
}

/// The floor of a number (cut to ±[`HUGE`]), and whether that is the number itself.
pub fn floor(number: &Number) -> (i128, bool) {
    let float = float(number).clamp(-HUGE, HUGE);
    let rounded = (float.floor() as i128, float.fract() == 0.0);
    number.as_i128().map_or(rounded, |whole| (whole, true))
}

/// Exact, where comparing as `f64` would merge large integers.
fn compare(a: &Number, b: &Number) -> Ordering {
    let by_float = float(a).partial_cmp(&float(b)).unwrap_or(Ordering::Equal);
    by_float.then(floor(a).0.cmp(&floor(b).0))
}

pub fn lcm(a: u64, b: u64) -> Option<u64> {
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).checked_mul(b)
}

impl Span {
    pub fn at_least(min: u64) -> Self {
        Self { min, max: u64::MAX }
    }

    pub fn at_most(max: u64) -> Self {
        Self { min: 0, max }
    }

    pub fn meet(self, other: Self) -> Self {
        Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        }
    }

    pub fn is_empty(self) -> bool {
        self.min > self.max
    }

    pub fn is_bounded(self) -> bool {
        self.max != u64::MAX
    }

    /// The counts below this span, and those above it.
    pub fn complement(self) -> impl Iterator<Item = Self> {
        let below = self.min.checked_sub(1).map(Self::at_most);
        let above = self.max.checked_add(1).map(Self::at_least);
        below.into_iter().chain(above)
    }
}

impl Default for Span {
    fn default() -> Self {
        Self::at_least(0)
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.min, self.max) {
            (min, u64::MAX) => write!(f, "{min}.."),
            (min, max) if min == max => write!(f, "{min}"),
            (min, max) => write!(f, "{min}..={max}"),
        }
    }
}

impl fmt::Display for Numbers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.step.is_some() {
            "integer"
        } else {
            "number"
        })?;
        if self.ends().next().is_some() {
            f.write_str(" ")?;
            if let Some(End { value, exclusive }) = &self.low {
                write!(f, "{value}{}", if *exclusive { "<" } else { "" })?;
            }
            f.write_str("..")?;
            if let Some(End { value, exclusive }) = &self.high {
                write!(f, "{}{value}", if *exclusive { "" } else { "=" })?;
            }
        }
        match self.step {
            Some(step @ 2..) => write!(f, " in steps of {step}"),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Strings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "string {}", self.len)?;
        for format in &self.formats {
            write!(f, " in format {}", format.escape_debug())?;
        }
        for pattern in &self.patterns {
            write!(f, " matching {}", Value::from(pattern.as_str()))?;
        }
        Ok(())
    }
}
