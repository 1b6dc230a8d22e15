//! JSON as a tree that keeps the order of members, the spelling of numbers, and places.

mod parse;
mod token;

use std::fmt::{self, Display, Formatter, Write};
use std::num::NonZeroUsize;
use std::ops::Range;
use std::rc::Rc;

use gpt_form::{Form, Id, Quoted, pointer};

pub(crate) use self::parse::{
    Broken, MAX_DEPTH, MAX_VALUES, Parsed, parse, parse_all, parse_reply,
};
use gpt_form::decimal::Decimal;

/// A value, and where it was written. It is cheap to clone, and prints compactly.
#[derive(Clone, Debug)]
pub(crate) struct Json {
    /// The offset of its first byte.
    pub at: usize,
    /// The offset after its last byte; `None` if the text breaks off within it.
    pub end: Option<NonZeroUsize>,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Null,
    Bool(bool),
    Number(Rc<Decimal>),
    String(Rc<str>),
    Array(Rc<[Json]>),
    Object(Rc<[Entry]>),
}

/// A member of an object.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    /// The offset of its name.
    pub at: usize,
    pub name: Rc<str>,
    pub value: Json,
}

impl Json {
    /// Reads text that is known to be strict JSON, unless it nests more than `depth` times.
    pub fn strict(text: &str, depth: usize) -> Option<Self> {
        let parsed = parse(text, 0, depth);
        parsed.json.filter(|_| parsed.broken.is_none())
    }

    /// A value that is whole, and stands at `span`.
    pub fn new(span: Range<usize>, value: Value) -> Self {
        let (at, end) = (span.start, NonZeroUsize::new(span.end));
        Self { at, end, value }
    }

    /// The offset of its last byte, if it is whole.
    pub fn last(&self) -> Option<usize> {
        self.end.map(|end| end.get() - 1)
    }

    /// Another value in this one's place.
    pub fn with(&self, value: Value) -> Self {
        Self { value, ..*self }
    }

    /// The same value, with all of it in the place of `outer`: the string that it was written in.
    pub fn placed_at(&self, outer: &Self) -> Self {
        outer.with(match &self.value {
            Value::Array(items) => {
                Value::Array(items.iter().map(|it| it.placed_at(outer)).collect())
            }
            Value::Object(entries) => {
                Value::Object(Rc::from_iter(entries.iter().map(|it| Entry {
                    at: outer.at,
                    name: it.name.clone(),
                    value: it.value.placed_at(outer),
                })))
            }
            scalar => scalar.clone(),
        })
    }

    /// What stands here for an absent member in the place `id`, if that is not `null`.
    pub fn left_out(&self, form: &Form, id: Id) -> Option<Self> {
        let marker = form.left_out.filter(|it| form.branches(id).contains(it))?;
        let name = form[marker].kind.members()[0].name.as_str().into();
        let (at, value) = (self.at, self.with(Value::Bool(true)));
        Some(self.with(Value::Object([Entry { at, name, value }].into())))
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        let entry = self.entries()?.iter().find(|entry| *entry.name == *name);
        entry.map(|entry| &entry.value)
    }

    pub fn entries(&self) -> Option<&[Entry]> {
        match &self.value {
            Value::Object(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Self]> {
        match &self.value {
            Value::Array(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.value {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    /// A byte that values of its type begin with.
    pub fn first_byte(&self) -> u8 {
        match self.value {
            Value::Null => b'n',
            Value::Bool(value) => b"ft"[usize::from(value)],
            Value::Number(_) => b'0',
            Value::String(_) => b'"',
            Value::Array(_) => b'[',
            Value::Object(_) => b'{',
        }
    }

    /// How many values it is, with those within it.
    pub fn size(&self) -> usize {
        let members = self
            .entries()
            .unwrap_or_default()
            .iter()
            .map(|it| &it.value);
        1 + members
            .chain(self.items().unwrap_or_default())
            .map(Self::size)
            .sum::<usize>()
    }

    /// The JSON Pointer of the innermost value or member that holds the byte at `offset`.
    pub fn pointer_to(&self, offset: usize) -> String {
        let (mut path, mut json) = (String::new(), self);
        loop {
            let inner = match &json.value {
                Value::Array(items) => (items.partition_point(|it| it.at <= offset).checked_sub(1))
                    .map(|index| (pointer::child("", index), &items[index])),
                Value::Object(all) => (all.partition_point(|it| it.at <= offset).checked_sub(1))
                    .map(|index| (pointer::child("", &all[index].name), &all[index].value)),
                _ => None,
            };
            match inner {
                Some((step, inner)) if inner.last().is_none_or(|last| offset <= last) => {
                    path.push_str(&step);
                    json = inner;
                }
                _ => return path,
            }
        }
    }

    /// The value at `pointer`, or the last one on the way there.
    pub fn follow(&self, pointer: &str) -> &Self {
        let mut json = self;
        for step in pointer::steps(pointer) {
            let item = || json.items()?.get(step.parse::<usize>().ok()?);
            match json.get(&step).or_else(item) {
                Some(inner) => json = inner,
                None => break,
            }
        }
        json
    }
}

/// Places do not count, and nor does the order of members.
impl PartialEq for Json {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        fn sorted(entries: &[Entry]) -> Vec<(&str, &Json)> {
            let mut pairs: Vec<_> = entries.iter().map(|it| (&*it.name, &it.value)).collect();
            pairs.sort_by_key(|(name, _)| *name);
            pairs
        }
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => Rc::ptr_eq(a, b) || a == b,
            (Self::Object(a), Self::Object(b)) => Rc::ptr_eq(a, b) || sorted(a) == sorted(b),
            _ => false,
        }
    }
}

impl Display for Json {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let comma = |index| if index == 0 { "" } else { "," };
        match &self.value {
            Value::Null => f.write_str("null"),
            Value::Bool(value) => value.fmt(f),
            Value::Number(number) => number.fmt(f),
            Value::String(text) => Quoted(text).fmt(f),
            Value::Array(items) => {
                f.write_char('[')?;
                for (index, item) in items.iter().enumerate() {
                    write!(f, "{}{item}", comma(index))?;
                }
                f.write_char(']')
            }
            Value::Object(entries) => {
                f.write_char('{')?;
                for (index, Entry { name, value, .. }) in entries.iter().enumerate() {
                    write!(f, "{}{}:{value}", comma(index), Quoted(name))?;
                }
                f.write_char('}')
            }
        }
    }
}

/// Whether a string begins as an array or an object does.
pub(crate) fn holds_json(text: &str) -> bool {
    text.trim_start().starts_with(['[', '{'])
}
