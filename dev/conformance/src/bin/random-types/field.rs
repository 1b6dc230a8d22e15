//! Random field types, each with the bounds that it needs.

use std::fmt;

use crate::family::Family;

const INTEGERS: [(&str, i128, i128); 10] = [
    ("u8", 0, u8::MAX as i128),
    ("i8", i8::MIN as i128, i8::MAX as i128),
    ("u16", 0, u16::MAX as i128),
    ("i32", i32::MIN as i128, i32::MAX as i128),
    ("u32", 0, u32::MAX as i128),
    ("i64", i64::MIN as i128, i64::MAX as i128),
    ("u64", 0, u64::MAX as i128),
    ("usize", 0, u32::MAX as i128),
    ("i128", i128::MIN + 1, i128::MAX),
    ("u128", 0, i128::MAX),
];
const FLOATS: [f64; 9] = [-1e30, -273.15, -1.0, 0.0, 1e-7, 0.1, 1.0, 100.0, 1e16];
const PATTERNS: [&str; 5] = [
    "^[a-z]+$",
    r"\d",
    r"^\w+(-\w+)?$",
    "^(é|日|x){1,3}$",
    r"^\S*$",
];
const UNBOUNDED: [&str; 19] = [
    "bool",
    "bool",
    "bool",
    "()",
    "char",
    "std::time::Duration",
    "NonZeroU16",
    "NonZeroI8",
    "Ipv4Addr",
    "Ipv6Addr",
    "IpAddr",
    "uuid::Uuid",
    "jiff::Timestamp",
    "jiff::civil::Date",
    "jiff::civil::Time",
    "jiff::civil::DateTime",
    "chrono::NaiveDate",
    "chrono::DateTime<chrono::Utc>",
    "chrono::NaiveDateTime",
];

/// A type, and the contents of its `#[form(...)]`.
pub struct Field {
    ty: String,
    bounds: Vec<String>,
}

impl Field {
    fn new(ty: impl Into<String>, bounds: impl IntoIterator<Item = String>) -> Self {
        Self {
            ty: ty.into(),
            bounds: bounds.into_iter().collect(),
        }
    }

    /// This type as the argument of one that bounds reach through.
    pub fn inside(self, wrapper: &str) -> Self {
        Self {
            ty: format!("{wrapper}<{}>", self.ty),
            ..self
        }
    }

    pub fn unbounded(self) -> Self {
        Self::new(self.ty, None)
    }

    pub fn named(self, name: &str) -> String {
        Self {
            ty: format!("{name}: {}", self.ty),
            ..self
        }
        .to_string()
    }

    /// Its bounds, as a collection states them for its `each` or its `keys`.
    fn under(&self, word: &str) -> Option<String> {
        (!self.bounds.is_empty()).then(|| format!("{word}({})", self.bounds.join(", ")))
    }

    fn is_collection(&self) -> bool {
        self.bounds
            .iter()
            .any(|bound| bound.starts_with("items") || bound.starts_with("each"))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(attribute) = self.under("form") {
            write!(f, "#[{attribute}] ")?;
        }
        f.write_str(&self.ty)
    }
}

impl Family {
    /// A type nested at most `nesting` deep. Only an `escapable` one must recurse to have a value.
    pub fn ty(&mut self, nesting: u8, escapable: bool) -> Field {
        if escapable
            && self.rng.u8(..5) < 2
            && let Some(earlier) = self.earlier()
        {
            return earlier.inside("Box");
        }
        if self.one_in(3)
            && let Some(index) = self.later(|_| true)
        {
            return Field::new(format!("T{index}"), None);
        }
        let Some(nesting) = nesting.checked_sub(1) else {
            return self.scalar();
        };
        match self.rng.u8(..20) {
            0..=2 => self.ty(nesting, true).inside("Option"),
            3 => self
                .ty(nesting, escapable)
                .inside(self.rng.choice(["Box", "Rc", "Arc"]).unwrap()),
            4..=8 => self.collection(nesting, escapable),
            9 => {
                let element = self.ty(nesting, escapable);
                Field::new(
                    format!("[{}; {}]", element.ty, self.rng.u8(1..=2)),
                    self.passed_down(&element),
                )
            }
            10 => {
                let (first, second) = (self.plain(escapable), self.scalar());
                Field::new(format!("({first}, {})", second.ty), second.bounds)
            }
            11 | 12 => Field::new(self.generic(escapable), None),
            _ => self.scalar(),
        }
    }

    /// This type or an earlier one, which has a `depth`.
    fn earlier(&mut self) -> Option<Field> {
        let reachable = self
            .depths
            .iter()
            .filter(|(index, _)| *index <= self.current && self.cycles_allowed);
        let (index, _) = self.rng.choice(reachable.collect::<Vec<_>>())?;
        self.cyclic = true;
        Some(Field::new(format!("T{index}"), None))
    }

    /// A type that needs no bounds, and that none reaches.
    fn plain(&mut self, escapable: bool) -> String {
        let earlier = (escapable && self.rng.bool())
            .then(|| self.earlier())
            .flatten();
        let named = earlier.map(|earlier| earlier.inside("Box").ty);
        named
            .or_else(|| Some(format!("T{}", self.later(|_| true)?)))
            .unwrap_or_else(|| "bool".to_owned())
    }

    fn generic(&mut self, escapable: bool) -> String {
        match self.rng.u8(..7) {
            4 | 5 => format!("(Nth<{}>, Nth<{}>)", self.rng.u8(..2), self.rng.u8(1..3)),
            // Enough rungs that the reader starts to remember.
            6 => (0..7).fold(
                self.rng.choice(["u8", "Nth<0>"]).unwrap().to_owned(),
                |ty, _| format!("Rung<{ty}>"),
            ),
            0 if self.cycles_allowed => {
                self.cyclic = true;
                format!(
                    "Tree<{}>",
                    self.rng.choice(["u8", "()", "Option<char>"]).unwrap()
                )
            }
            0 | 1 => format!("Either<{}, {}>", self.plain(escapable), self.plain(true)),
            _ => format!("Page<{}>", self.plain(true)),
        }
    }

    /// An element's bounds, under `each` or left to reach through.
    fn passed_down(&mut self, element: &Field) -> Vec<String> {
        if element.is_collection() || self.rng.bool() {
            element.under("each").into_iter().collect()
        } else {
            element.bounds.clone()
        }
    }

    /// A list, set or map.
    pub fn collection(&mut self, nesting: u8, escapable: bool) -> Field {
        let min = self.rng.choice([0, 0, 1]).unwrap();
        self.at_least(min, nesting, escapable)
    }

    /// The same, with `min` entries or more. Only with none is its `Default` within its bounds.
    pub fn at_least(&mut self, min: u8, nesting: u8, escapable: bool) -> Field {
        let mut bounds = vec![format!("items = {min}..={}", self.rng.u8(min.max(1)..=3))];
        let escapable = escapable || min == 0;
        let ty = match self.rng.u8(..8) {
            0 | 1 => {
                let element = self.comparable();
                bounds.extend(self.passed_down(&element));
                let set = self
                    .rng
                    .choice(["BTreeSet", "HashSet", "IndexSet", "Vec"])
                    .unwrap();
                bounds.extend((set == "Vec").then(|| "unique".to_owned()));
                format!("{set}<{}>", element.ty)
            }
            2 | 3 => {
                let (key, value) = (self.key(), self.ty(nesting, escapable));
                bounds.extend(key.under("keys").into_iter().chain(value.under("each")));
                let map = self
                    .rng
                    .choice(["BTreeMap", "HashMap", "IndexMap"])
                    .unwrap();
                format!("{map}<{}, {}>", key.ty, value.ty)
            }
            _ => {
                let element = self.ty(nesting, escapable);
                bounds.extend(self.passed_down(&element));
                let list = self
                    .rng
                    .choice([
                        "Vec<$>",
                        "Vec<$>",
                        "VecDeque<$>",
                        "SmallVec<[$; 1]>",
                        "Box<[$]>",
                    ])
                    .unwrap();
                list.replace('$', &element.ty)
            }
        };
        Field { ty, bounds }
    }

    pub fn key(&mut self) -> Field {
        match self
            .rng
            .bool()
            .then(|| self.later(|named| named.key))
            .flatten()
        {
            Some(index) => Field::new(format!("T{index}"), None),
            None if self.one_in(4) => Field::new("char", None),
            None => self.string(),
        }
    }

    pub fn comparable(&mut self) -> Field {
        match self
            .rng
            .bool()
            .then(|| self.later(|named| named.comparable))
            .flatten()
        {
            Some(index) => Field::new(format!("T{index}"), None),
            None if self.one_in(8) => Field::new("bool", None),
            None if self.rng.bool() => self.integer(),
            None => self.key(),
        }
    }

    fn scalar(&mut self) -> Field {
        match self.rng.u8(..20) {
            0..=5 => self.integer(),
            6..=11 => self.string(),
            12..=14 => self.float(),
            _ => Field::new(self.rng.choice(UNBOUNDED).unwrap(), None),
        }
    }

    fn string(&mut self) -> Field {
        let ty = self
            .rng
            .choice(["String", "String", "Box<str>", "Arc<str>", "CompactString"])
            .unwrap();
        if self.one_in(6) {
            let pattern = self.rng.choice(PATTERNS).unwrap();
            return Field::new(
                ty,
                [
                    format!("len = ..={}", self.rng.u8(3..9)),
                    format!("pattern = {pattern:?}"),
                ],
            );
        }
        let min = self.rng.choice([0, 0, 1, 1, 2, 5, 16]).unwrap();
        let max = min + self.rng.choice([0, 1, 2, 3, 8, 15, 33]).unwrap();
        Field::new(ty, [self.range("len", min, max)])
    }

    fn integer(&mut self) -> Field {
        let (ty, lowest, highest) = self.rng.choice(INTEGERS).unwrap();
        let mut ends = [(); 2].map(|()| {
            (self.rng.i128(..) >> self.rng.choice([0, 60, 74, 96, 118, 124, 124]).unwrap())
                .clamp(lowest, highest)
        });
        ends.sort_unstable();
        let bounds = match self.rng.u8(..8) {
            0..=2 => None,
            3 => Some(format!("multiple_of = {}", self.rng.u8(2..20))),
            _ => Some(self.range("range", ends[0], ends[1])),
        };
        Field::new(ty, bounds)
    }

    fn range(&mut self, word: &str, min: i128, max: i128) -> String {
        let start = if word == "len" && min == 0 && self.rng.bool() {
            String::new()
        } else {
            min.to_string()
        };
        match max.checked_add(1).filter(|_| self.one_in(4)) {
            Some(end) => format!("{word} = {start}..{end}"),
            None => format!("{word} = {start}..={max}"),
        }
    }

    fn float(&mut self) -> Field {
        let min = self.rng.usize(..FLOATS.len() - 1);
        let max = self.rng.usize(min + 1..FLOATS.len());
        let mut bounds = vec![format!("range = {:?}..={:?}", FLOATS[min], FLOATS[max])];
        bounds.extend(
            ["exclusive_min", "exclusive_max"]
                .into_iter()
                .filter(|_| self.one_in(3))
                .map(str::to_owned),
        );
        if FLOATS[min] < 0.0 && FLOATS[max] > 0.0 && self.one_in(4) {
            bounds.push(format!(
                "multiple_of = {}",
                self.rng.choice(["0.01", "0.125", "3"]).unwrap()
            ));
        }
        Field::new(self.rng.choice(["f32", "f64"]).unwrap(), bounds)
    }
}
