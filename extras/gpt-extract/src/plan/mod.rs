//! A model, arranged for judging: at each place, what a value of each JSON type may be.

mod names;
mod number;
mod pattern;

use std::collections::HashMap;
use std::sync::OnceLock;

pub(crate) use self::names::{Folded, Names};
pub(crate) use self::number::{Numbers, Outside};
pub(crate) use self::pattern::{Pattern, Runs};
use crate::Error;
use crate::model::{Count, Id, Kind, Literal, Model, Text, Unique};

pub(crate) struct Plan {
    pub model: Model,
    pub root: Id,
    pub shapes: Vec<Shape>,
    pub patterns: Vec<Pattern>,
    /// For each node that is a container or a string, its position in `shapes` or `texts`.
    positions: Vec<usize>,
    texts: Vec<TextRule>,
    /// Made when a body first gets there, since flattening every union could take far longer.
    slots: Vec<OnceLock<Slot>>,
}

/// What may stand in one place, with unions and references flattened.
#[derive(Default)]
pub(crate) struct Slot {
    pub null: bool,
    /// Whether `false` may, and whether `true` may.
    pub truth: [bool; 2],
    pub numbers: Numbers,
    pub texts: Vec<TextRule>,
    /// The strings that are listed.
    pub words: Names,
    /// Positions in [`Plan::shapes`], in rising order.
    pub arrays: Vec<usize>,
    pub objects: Vec<usize>,
    /// Whether a string is judged by more than its length.
    pub reads_text: bool,
}

#[derive(Clone)]
pub(crate) struct TextRule {
    pub min: usize,
    pub max: usize,
    /// Positions in [`Plan::patterns`], with a format first.
    pub patterns: Vec<usize>,
}

/// One kind of array or object.
pub(crate) struct Shape {
    /// How many entries it needs. Of a struct's members, only the required ones count.
    pub min: usize,
    pub max: usize,
    pub entries: Entries,
}

pub(crate) enum Entries {
    Items(Id, Unique),
    Parts(Vec<Id>),
    Members(Members),
    Pairs { key: Id, value: Id },
}

pub(crate) struct Members {
    pub names: Names,
    pub fields: Vec<Field>,
    /// The members that have just one value, a string.
    pub tags: Vec<usize>,
}

pub(crate) struct Field {
    pub value: Id,
    pub required: bool,
}

impl Plan {
    pub fn new(model: Model) -> Result<Self, Error> {
        let (mut shapes, mut texts, mut patterns) = (Vec::new(), Vec::new(), Patterns::default());
        let mut positions = vec![0; model.nodes.len()];
        for (index, node) in model.nodes.iter().enumerate() {
            if let Kind::String(text) = &node.kind {
                positions[index] = texts.len();
                texts.push(patterns.rule(text)?);
            } else if let Some(shape) = Shape::new(&model, Id(index)) {
                positions[index] = shapes.len();
                shapes.push(shape);
            }
        }
        Ok(Self {
            root: resolve(&model, model.root),
            slots: model.nodes.iter().map(|_| OnceLock::new()).collect(),
            model,
            shapes,
            patterns: patterns.built,
            positions,
            texts,
        })
    }

    #[inline]
    pub fn slot(&self, id: Id) -> &Slot {
        self.slots[id.0].get_or_init(|| self.flatten(id))
    }

    /// What may stand first in a list in the place `id`.
    pub fn first_items(&self, id: Id) -> impl Iterator<Item = Id> {
        let lists = self.slot(id).arrays.iter();
        lists.filter_map(|&shape| self.shapes[shape].item(0))
    }

    /// The objects that may stand in the place `id`, or in a list there.
    fn objects_near(&self, id: Id) -> impl Iterator<Item = &Shape> {
        let places = [id].into_iter().chain(self.first_items(id));
        places
            .flat_map(|id| &self.slot(id).objects)
            .map(|&it| &self.shapes[it])
    }

    /// Whether one of those objects has a member of just this name.
    pub fn is_member_name(&self, id: Id, name: &str) -> bool {
        let mut structs = self.objects_near(id).filter_map(Shape::members);
        structs.any(|it| it.names.find(name.as_bytes()).is_some())
    }

    /// Whether one of them has it in any spelling, or is a map.
    pub fn knows_name(&self, id: Id, name: &str) -> bool {
        let knows = |it: &Members| it.names.loosely(name).is_some();
        self.objects_near(id)
            .any(|it| it.members().is_none_or(knows))
    }

    /// Whether the place `id` has objects of one member, whose name tells them apart.
    pub fn has_named_variants(&self, id: Id) -> bool {
        let (slot, is_single) = (self.slot(id), |&it: &usize| {
            (self.shapes[it].min, self.shapes[it].max) == (1, 1)
        });
        let has_others = slot.objects.len() > 1 || !slot.words.is_empty();
        has_others && !slot.objects.is_empty() && slot.objects.iter().all(is_single)
    }

    fn flatten(&self, id: Id) -> Slot {
        let (mut slot, mut words, mut listed) = (Slot::default(), Vec::new(), Vec::new());
        for branch in self.model.branches(id) {
            let position = self.positions[branch.0];
            match &self.model[branch].kind {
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
        slot.numbers.list(&listed);
        slot.words = Names::new(words);
        slot.reads_text =
            !slot.words.is_empty() || slot.texts.iter().any(|text| !text.patterns.is_empty());
        slot
    }
}

impl Slot {
    #[inline]
    pub fn takes_strings(&self) -> bool {
        !self.texts.is_empty() || !self.words.is_empty()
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

impl Shape {
    fn new(model: &Model, node: Id) -> Option<Self> {
        let to = |id| resolve(model, id);
        let span = |count: Count| (count.min, count.max.unwrap_or(usize::MAX));
        let ((min, max), entries) = match &model[node].kind {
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
                let is_tag = |&index: &usize| match &model[fields[index].value].kind {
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

/// Follows references, so that all uses of a definition share one slot.
fn resolve(model: &Model, mut id: Id) -> Id {
    while let Kind::Ref { target, .. } = model[id].kind {
        id = target;
    }
    id
}

/// Builds each pattern once.
#[derive(Default)]
struct Patterns {
    built: Vec<Pattern>,
    positions: HashMap<(bool, String), usize>,
}

impl Patterns {
    fn rule(&mut self, text: &Text) -> Result<TextRule, Error> {
        let mut patterns = Vec::new();
        if let Some(format) = text.format {
            patterns.push(self.position((true, format.name()), || Pattern::of_format(format))?);
        }
        let implied = text.format.and_then(|format| format.published_pattern());
        for source in text
            .patterns
            .iter()
            .filter(|it| Some(*it) != implied.as_ref())
        {
            patterns.push(self.position((false, source), || Pattern::new(source))?);
        }
        let longest = text.format.and_then(|format| format.max_len());
        let max = text.len.max.unwrap_or(usize::MAX);
        Ok(TextRule {
            min: text.len.min,
            max: longest.map_or(max, |longest| max.min(longest as usize)),
            patterns,
        })
    }

    fn position(
        &mut self,
        (is_format, name): (bool, &str),
        build: impl FnOnce() -> Result<Pattern, Error>,
    ) -> Result<usize, Error> {
        let next = self.built.len();
        let position = *self
            .positions
            .entry((is_format, name.to_owned()))
            .or_insert(next);
        if position == next {
            self.built.push(build()?);
        }
        Ok(position)
    }
}
