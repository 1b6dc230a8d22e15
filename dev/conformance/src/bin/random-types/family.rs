//! A family of random types, `T0` to `Tn`, that mention each other.
//!
//! Types are made last first. One may freely hold a later one. It holds itself or an earlier one
//! only where there is a way out (an `Option`, an empty list, another variant), and that one then
//! has a `depth`. So every form admits a value.

use fastrand::Rng;

use crate::field::Field;

const CASES: [&str; 8] = [
    "lowercase",
    "UPPERCASE",
    "PascalCase",
    "camelCase",
    "snake_case",
    "SCREAMING_SNAKE_CASE",
    "kebab-case",
    "SCREAMING-KEBAB-CASE",
];
const MEMBERS: [&str; 6] = [
    "a",
    "ab",
    "id_x",
    "http_url_2",
    "seven_7",
    "a_rather_long_member_name",
];
const VARIANTS: [&str; 5] = ["A", "Ab", "HTTPGet", "Utf8Text", "ARatherLongVariantName"];
const ODD_NAMES: [&str; 6] = ["", "é", "\"", "a/b~", "\\\n", "🦀 "];

/// What is known of a finished type.
#[derive(Clone, Default)]
pub struct Named {
    pub used: bool,
    /// It reaches a cycle.
    pub cyclic: bool,
    /// It may be a set's element.
    pub comparable: bool,
    /// It may be a map's key.
    pub key: bool,
    /// If it can be merged into another object: a bit for each type whose names it brings.
    merges: Option<u32>,
}

pub struct Family {
    pub rng: Rng,
    pub types: Vec<Named>,
    /// The types that have a `depth`, and its value.
    pub depths: Vec<(usize, u8)>,
    /// Whether its types have `auto`, so that bounds may be left out.
    pub auto: bool,
    /// The type being made.
    pub current: usize,
    /// Whether the fields being made may reach a cycle.
    pub cycles_allowed: bool,
    /// Whether one has.
    pub cyclic: bool,
    /// The types merged into any object of the type being made.
    merged: u32,
}

impl Family {
    /// The family's source, and the numbers of its roots.
    pub fn generate(mut rng: Rng) -> (String, Vec<usize>) {
        let count = rng.usize(1..=5);
        let recursive = rng.usize(..=2);
        let mut depths = vec![
            (rng.usize(..count.min(2)), rng.u8(1..=3)),
            (rng.usize(..count), rng.u8(1..=2)),
        ];
        depths.truncate(recursive);
        depths.dedup_by_key(|(index, _)| *index);
        let types = vec![Named::default(); count];
        let mut family = Self {
            auto: rng.u8(..4) == 0,
            rng,
            types,
            depths,
            current: 0,
            cycles_allowed: true,
            cyclic: false,
            merged: 0,
        };
        let mut definitions: Vec<String> = (0..count)
            .rev()
            .map(|index| family.definition(index))
            .collect();
        definitions.reverse();

        let roots: Vec<usize> = (0..count)
            .filter(|&index| !family.types[index].used || family.one_in(6))
            .collect();
        let mut source = family.twins();
        for (index, definition) in definitions.iter().enumerate() {
            let root = if roots.contains(&index) {
                "#[form(root)] "
            } else {
                ""
            };
            let depth = family.depths.iter().find(|(bounded, _)| *bounded == index);
            let depth = depth
                .map(|(_, depth)| format!("#[form(depth = {depth})] "))
                .unwrap_or_default();
            // Types that hold each other share their levels, and a value may need one for each.
            let depth = match family.auto {
                true if depth.is_empty() || family.rng.bool() => format!(
                    "#[form(auto(len = ..=3, items = ..=2, depth = {}))] ",
                    count + family.rng.usize(1..=2)
                ),
                true => format!("#[form(auto(len = ..=3, items = ..=2))] {depth}"),
                false => depth,
            };
            source += &format!("form! {{ {root}{depth}{definition} }}\n");
        }
        (source, roots)
    }

    /// `Nth<0>` to `Nth<2>`, which have one name and one text.
    fn twins(&mut self) -> String {
        let twins = ["bool", "Option<char>", "Nth<0>"]
            .iter()
            .enumerate()
            .map(|(n, other)| {
                let inner = if self.rng.bool() { "bool" } else { other };
                format!("{n} => {}, {inner};", self.rng.choice([1, 9, 200]).unwrap())
            });
        format!(
            "pub struct Here;\ntype Nth<const N: usize> = <Here as Twin<N>>::Type;\ntwins!(Here: {});\n",
            twins.collect::<String>()
        )
    }

    pub fn one_in(&mut self, n: u8) -> bool {
        self.rng.u8(..n) == 0
    }

    fn sometimes(&mut self, n: u8, text: String) -> String {
        if self.one_in(n) { text } else { String::new() }
    }

    fn rename_all(&mut self, word: &str) -> String {
        let case = self.rng.choice(CASES).unwrap();
        self.sometimes(3, format!("#[serde({word} = {case:?})] "))
    }

    /// A doc comment and a new name, or either, or neither. `suffix` keeps the name apart from others.
    fn trimmings(&mut self, suffix: &str) -> String {
        let name = format!("{}{suffix}", self.rng.choice(ODD_NAMES).unwrap());
        self.sometimes(8, "#[doc = \"A \\\"note\\\".\"] ".to_owned())
            + &self.sometimes(16, format!("#[doc = concat!({name:?}, 1)] "))
            + &self.sometimes(6, format!("#[serde(rename = {name:?})] "))
    }

    fn definition(&mut self, index: usize) -> String {
        (self.current, self.cyclic, self.merged) = (index, false, 1 << index);
        let mut named = Named::default();
        let bounded = self.depths.iter().any(|(bounded, _)| *bounded == index);
        let comparable = "#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]";
        let source = match self.rng.u8(if bounded { 2 } else { 0 }..16) {
            0 => {
                (named.comparable, named.key) = (true, true);
                let count = self.rng.usize(1..=VARIANTS.len());
                let variants: Vec<_> = (0..count)
                    .map(|at| self.trimmings(&at.to_string()) + VARIANTS[at])
                    .collect();
                format!(
                    "{comparable} {}pub enum T{index} {{ {} }}",
                    self.rename_all("rename_all"),
                    variants.join(", ")
                )
            }
            1 => {
                (named.comparable, named.key) = (true, self.rng.bool());
                let field = if named.key {
                    self.key()
                } else {
                    self.comparable()
                };
                format!("{comparable} pub struct T{index}({field});")
            }
            2 => format!("pub struct T{index}{};", self.tuple(false)),
            3 => format!(
                "#[serde(transparent)] pub struct T{index} {{ {} }}",
                self.field(false).named("inner")
            ),
            4..=7 => {
                let members = self.members(false);
                named.merges = Some(self.merged);
                format!(
                    "{}pub struct T{index} {members}",
                    self.rename_all("rename_all")
                )
            }
            8 | 9 => self.enumeration(""),
            10..=13 => {
                let content = self.sometimes(3, format!(", content = \"content {index}\""));
                let tag = format!("{}tag {index}", self.rng.choice(ODD_NAMES).unwrap());
                let source = self.enumeration(&format!("#[serde(tag = {tag:?}{content})] "));
                named.merges = Some(self.merged);
                source
            }
            _ => self.enumeration("#[serde(untagged)] "),
        };
        named.cyclic = self.cyclic;
        self.types[index] = named;
        source
    }

    fn enumeration(&mut self, representation: &str) -> String {
        let internal = representation.contains("(tag") && !representation.contains("content");
        let mut cyclic = false;
        let mut variants = Vec::new();
        for (at, name) in VARIANTS
            .iter()
            .enumerate()
            .take(self.rng.usize(1..=VARIANTS.len()))
        {
            // The last level drops every variant that holds the type, and the first must stay.
            let must_end = at == 0 && self.depths.contains(&(self.current, 1));
            self.cycles_allowed = !must_end;
            self.cyclic = false;
            let escapable = at > 0;
            let fields = match self.rng.u8(..6) {
                0 => String::new(),
                1 | 2 if internal => self
                    .mergeable(&mut 0)
                    .map(|ty| format!("({ty})"))
                    .unwrap_or_default(),
                1 | 2 => self.tuple(escapable),
                _ => self.members(escapable),
            };
            cyclic |= self.cyclic;
            variants.push(format!(
                "\n    {}{name}{fields}",
                self.trimmings(&at.to_string())
            ));
        }
        (self.cycles_allowed, self.cyclic) = (true, cyclic);
        let renames = self.rename_all("rename_all") + &self.rename_all("rename_all_fields");
        format!(
            "{representation}{renames}pub enum T{} {{{}\n}}",
            self.current,
            variants.join(",")
        )
    }

    fn tuple(&mut self, escapable: bool) -> String {
        let count = self.rng.choice([1, 1, 1, 2, 3]).unwrap();
        let fields: Vec<_> = (0..count)
            .map(|_| self.field(escapable).to_string())
            .collect();
        format!("({})", fields.join(", "))
    }

    fn members(&mut self, escapable: bool) -> String {
        // Variants draw on the same few names, so that their members overlap.
        let mut names = MEMBERS;
        self.rng.shuffle(&mut names[self.rng.clone().usize(..2)..]);
        let count = self.rng.choice([0, 1, 1, 2, 2, 3, 3, 4]).unwrap();
        let mut merged = 0;
        let mut members = Vec::new();
        for (at, name) in names[..count].iter().enumerate() {
            let name = format!("{name}{}", self.current);
            members.push(if self.one_in(16) {
                format!("#[serde(skip)] {name}: u8")
            } else if let Some(ty) = self
                .one_in(4)
                .then(|| self.mergeable(&mut merged))
                .flatten()
            {
                format!("#[serde(flatten)] {name}: {ty}")
            } else {
                self.trimmings(&format!("{}.{at}", self.current)) + &self.member(escapable, &name)
            });
        }
        format!(" {{ {} }}", members.join(", "))
    }

    fn member(&mut self, escapable: bool, name: &str) -> String {
        let (presence, field) = match self.rng.u8(..10) {
            0 => ("#[serde(default)] ", self.field(true).inside("Option")),
            1 => (
                "#[serde(skip_serializing_if = \"Option::is_none\")] ",
                self.field(true).inside("Option"),
            ),
            2 => (
                "#[form(optional)] ",
                self.collection(2, true).inside("Option"),
            ),
            3 => ("#[serde(default)] ", self.at_least(0, 2, true)),
            _ => ("", self.field(escapable)),
        };
        format!("{presence}{}", field.named(name))
    }

    fn field(&mut self, escapable: bool) -> Field {
        let field = self.ty(3, escapable);
        if self.auto && self.rng.bool() {
            field.unbounded()
        } else {
            field
        }
    }

    /// A later type that `suits`, with those not yet used preferred.
    pub fn later(&mut self, suits: impl Fn(&Named) -> bool) -> Option<usize> {
        let mut candidates: Vec<usize> = (self.current + 1..self.types.len()).collect();
        candidates.retain(|&index| {
            suits(&self.types[index]) && (self.cycles_allowed || !self.types[index].cyclic)
        });
        let unused = candidates
            .iter()
            .copied()
            .find(|&index| !self.types[index].used);
        let index = unused.or(self.rng.choice(candidates))?;
        self.types[index].used = true;
        self.cyclic |= self.types[index].cyclic;
        Some(index)
    }

    /// A type that can join an object which already has the names of the types in `merged`.
    fn mergeable(&mut self, merged: &mut u32) -> Option<String> {
        let index = self.later(|named| named.merges.is_some_and(|brings| brings & *merged == 0))?;
        *merged |= self.types[index].merges?;
        self.merged |= *merged;
        Some(if self.one_in(4) {
            format!("Box<T{index}>")
        } else {
            format!("T{index}")
        })
    }
}
