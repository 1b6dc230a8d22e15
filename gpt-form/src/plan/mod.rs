//! A form, arranged for judging: at each place, what a value of each JSON type may be.

mod names;
mod number;
mod runs;
mod tags;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

pub use self::names::{Folded, Names};
pub use self::number::{Numbers, Outside};
pub use self::runs::{Pattern, Runs};
pub(crate) use self::tags::Tag;
use crate::Error;
use crate::format::Format;
use crate::machine::Endings;
use crate::passages::Passages;
use crate::{Count, Form, Id, Kind, Literal, Text, Unique};

pub struct Plan {
    pub form: Form,
    pub root: Id,
    pub containers: Vec<Container>,
    pub patterns: Vec<Pattern>,
    /// For each node that is a container or a string, its position in `containers` or `texts`.
    positions: Vec<usize>,
    texts: Vec<TextRule>,
    /// Made when a body first gets there, since flattening every union could take far longer.
    slots: Vec<OnceLock<Slot>>,
    pub(crate) spare_endings: Mutex<Vec<Endings>>,
}

/// What may stand in one place, with unions and references flattened.
#[derive(Default)]
pub struct Slot {
    pub null: bool,
    /// Whether `false` may, and whether `true` may.
    pub truth: [bool; 2],
    pub numbers: Numbers,
    pub texts: Vec<TextRule>,
    /// The strings that are listed.
    pub words: Names,
    /// Positions in [`Plan::containers`], in rising order.
    pub arrays: Vec<usize>,
    pub objects: Vec<usize>,
    pub(crate) tag: Option<Tag>,
    /// Whether a string is judged by more than its length.
    pub reads_text: bool,
}

#[derive(Clone)]
pub struct TextRule {
    pub min: usize,
    pub max: usize,
    /// Positions in [`Plan::patterns`], with a format first.
    pub patterns: Vec<usize>,
    pub passages: Option<Arc<Passages>>,
}

impl TextRule {
    /// Whether the whole string `text` occurs where it must.
    #[inline]
    pub fn finds(&self, text: &[u8]) -> bool {
        (self.passages.as_ref()).is_none_or(|it| it.contains(&String::from_utf8_lossy(text)))
    }
}

/// One kind of array or object.
pub struct Container {
    /// How many entries it needs. Of a struct's members, only the required ones count.
    pub min: usize,
    pub max: usize,
    pub entries: Entries,
}

pub enum Entries {
    Items(Id, Unique),
    Parts(Vec<Id>),
    Members(Members),
    Pairs { key: Id, value: Id },
}

pub struct Members {
    pub names: Names,
    pub fields: Vec<Field>,
    /// The members that have just one value, a string.
    pub tags: Vec<usize>,
}

pub struct Field {
    pub value: Id,
    pub required: bool,
}

impl Plan {
    pub fn new(form: Form) -> Result<Self, Error> {
        let (mut containers, mut texts, mut patterns) =
            (Vec::new(), Vec::new(), Patterns::default());
        let mut positions = vec![0; form.nodes.len()];
        for (index, node) in form.nodes.iter().enumerate() {
            if let Kind::String(text) = &node.kind {
                positions[index] = texts.len();
                texts.push(patterns.rule(text)?);
            } else if let Some(container) = Container::new(&form, Id(index)) {
                positions[index] = containers.len();
                containers.push(container);
            }
        }
        Ok(Self {
            root: form.resolve(form.root),
            slots: form.nodes.iter().map(|_| OnceLock::new()).collect(),
            form,
            containers,
            patterns: patterns.built,
            positions,
            texts,
            spare_endings: Mutex::default(),
        })
    }

    #[inline]
    pub fn slot(&self, id: Id) -> &Slot {
        self.slots[id.0].get_or_init(|| self.flatten(id))
    }

    /// What may stand first in a list in the place `id`.
    pub fn first_items(&self, id: Id) -> impl Iterator<Item = Id> {
        let lists = self.slot(id).arrays.iter();
        lists.filter_map(|&container| self.containers[container].item(0))
    }

    fn flatten(&self, id: Id) -> Slot {
        let (mut slot, mut words, mut listed) = (Slot::default(), Vec::new(), Vec::new());
        for branch in self.form.branches(id) {
            let position = self.positions[branch.0];
            match &self.form[branch].kind {
                Kind::Null => slot.null = true,
                Kind::Bool => slot.truth = [true; 2],
                Kind::Number(number) => slot.numbers.add_range(number),
                Kind::String(_) => slot.texts.push(self.texts[position].clone()),
                Kind::Enum(values) => values.iter().for_each(|value| match value {
                    Literal::Null => slot.null = true,
                    Literal::Bool(value) => slot.truth[usize::from(*value)] = true,
                    Literal::Number(value) => listed.push(value),
                    Literal::String(word) => words.push(word.as_str()),
                }),
                Kind::List(_) | Kind::Tuple(_) => slot.arrays.push(position),
                _ => slot.objects.push(position),
            }
        }
        slot.arrays.sort_unstable();
        slot.objects.sort_unstable();
        slot.tag = Tag::of(self, &slot.objects);
        slot.numbers.list(&listed);
        slot.words = Names::new(words);
        slot.numbers.are_bare = self.form.has_bare_integers;
        let is_read = |text: &TextRule| !text.patterns.is_empty() || text.passages.is_some();
        slot.reads_text = !slot.words.is_empty() || slot.texts.iter().any(is_read);
        slot
    }
}

impl Slot {
    #[inline]
    pub fn takes_strings(&self) -> bool {
        !self.texts.is_empty() || !self.words.is_empty()
    }

    /// Whether it admits the string `ascii` for its length alone, or lists it.
    #[inline(always)]
    pub(crate) fn surely_admits(&self, ascii: &[u8]) -> bool {
        match &self.texts[..] {
            [rule] if !self.reads_text => (rule.min..=rule.max).contains(&ascii.len()),
            _ => self.words.find(ascii).is_some(),
        }
    }

    pub fn takes_scalars(&self) -> bool {
        self.takes_strings() || !self.numbers.is_empty() || self.null || self.truth != [false; 2]
    }

    /// Whether a value that it admits may be of the type that begins with `byte`.
    #[inline]
    pub fn takes(&self, byte: u8) -> bool {
        match byte {
            b'"' => self.takes_strings(),
            b'-' | b'0'..=b'9' => !self.numbers.is_empty(),
            b't' | b'f' => self.truth[usize::from(byte == b't')],
            b'n' => self.null,
            b'[' => !self.arrays.is_empty(),
            b'{' => !self.objects.is_empty(),
            _ => false,
        }
    }
}

impl Container {
    fn new(form: &Form, node: Id) -> Option<Self> {
        // All uses of a definition share one slot.
        let to = |id| form.resolve(id);
        let span = |count: Count| (count.min, count.max.unwrap_or(usize::MAX));
        let ((min, max), entries) = match &form[node].kind {
            Kind::List(list) => (
                span(list.count),
                Entries::Items(to(list.item), list.unique.clone()),
            ),
            Kind::Tuple(parts) => (
                (parts.len(), parts.len()),
                Entries::Parts(parts.iter().copied().map(to).collect()),
            ),
            Kind::Map(map) => {
                let (key, value) = (to(map.key), to(map.value));
                (span(map.count), Entries::Pairs { key, value })
            }
            Kind::Struct(members) => {
                let fields = Vec::from_iter(members.iter().map(|member| Field {
                    value: to(member.value),
                    required: member.required,
                }));
                let is_tag = |&index: &usize| match &form[fields[index].value].kind {
                    Kind::Enum(values) => matches!(values[..], [Literal::String(_)]),
                    _ => false,
                };
                let required = fields.iter().filter(|field| field.required).count();
                let entries = Entries::Members(Members {
                    names: Names::new(members.iter().map(|member| member.name.as_str())),
                    tags: (0..fields.len()).filter(is_tag).collect(),
                    fields,
                });
                ((required, members.len()), entries)
            }
            _ => return None,
        };
        Some(Self { min, max, entries })
    }

    #[inline]
    pub fn members(&self) -> Option<&Members> {
        match &self.entries {
            Entries::Members(members) => Some(members),
            _ => None,
        }
    }

    /// What an array's item at `index` may be.
    #[inline]
    pub fn item(&self, index: usize) -> Option<Id> {
        match &self.entries {
            Entries::Items(item, _) => Some(*item),
            Entries::Parts(parts) => parts.get(index).copied(),
            _ => None,
        }
    }

    #[inline]
    pub fn unique(&self) -> &Unique {
        match &self.entries {
            Entries::Items(_, unique) => unique,
            _ => &Unique::Nothing,
        }
    }
}

/// Builds each pattern once.
#[derive(Default)]
struct Patterns {
    built: Vec<Pattern>,
    positions: HashMap<(String, Option<Format>), usize>,
}

impl Patterns {
    fn rule(&mut self, text: &Text) -> Result<TextRule, Error> {
        let mut patterns = Vec::new();
        if let Some(format) = text.format {
            patterns.push(self.position("", Some(format))?);
        }
        let implied = text.format.and_then(|format| format.published_pattern());
        for source in text
            .patterns
            .iter()
            .filter(|it| Some(*it) != implied.as_ref())
        {
            patterns.push(self.position(source, None)?);
        }
        let longest = text.format.and_then(|format| format.max_len());
        let max = text.len.max.unwrap_or(usize::MAX);
        Ok(TextRule {
            min: text.len.min,
            max: longest.map_or(max, |longest| max.min(longest as usize)),
            patterns,
            passages: text.passages.clone(),
        })
    }

    fn position(&mut self, source: &str, format: Option<Format>) -> Result<usize, Error> {
        let next = self.built.len();
        let position = *self
            .positions
            .entry((source.to_owned(), format))
            .or_insert(next);
        if position == next {
            self.built.push(Pattern::new(source, format)?);
        }
        Ok(position)
    }
}
