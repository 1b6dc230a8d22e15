//! Lists, tuples, sets, maps and free-form values.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque},
    num::NonZeroU8,
    rc::Rc,
};

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use smallvec::SmallVec;

roots!(List, Fixed, Set, Unique, Map, Nested, Free, Loose);

type Tags = Vec<String>;

forms! {
    #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
    enum Colour { Red, Green, #[serde(rename = "sky/blue~")] Blue }

    #[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
    struct Name(#[form(len = 1..=2)] String);

    #[form(root)]
    enum List {
        Vec(#[form(items = 1..=4)] Vec<u8>),
        Empty(#[form(items = ..=0)] Vec<bool>),
        Exact(#[form(items = 2..3)] Vec<Option<bool>>),
        Aliased(#[form(items = ..=3, len = 1..=4)] Tags),
        Each(#[form(items = ..=3, each(len = 1..=4))] VecDeque<String>),
        Small(#[form(items = ..=4, range = -1.0..=1.0)] SmallVec<[f32; 2]>),
        Slice(#[form(items = ..=3)] Box<[Name]>),
        Maybe(#[form(items = 1..=2)] Option<Rc<Vec<()>>>),
    }

    #[form(root)]
    enum Fixed {
        None([u8; 0]),
        Array(#[form(range = ..=9)] [u8; 3]),
        Strings(#[form(len = ..=2)] [String; 2]),
        Grid([[bool; 2]; 2]),
        One((u8,)),
        Pair((Name, Option<i8>)),
        Bounded(#[form(len = ..=2, range = 1..=3)] (String, u8, bool)),
        Inner(((char, ()), [Colour; 1])),
    }

    #[form(root)]
    enum Set {
        Integers(#[form(items = ..=4, range = -2..=2)] BTreeSet<i8>),
        Strings(#[form(items = 1..=3, len = ..=1)] HashSet<String>),
        Chars(#[form(items = ..=3)] IndexSet<char>),
        Bools(#[form(items = ..=2)] HashSet<bool>),
        Colours(#[form(items = 2..=3)] BTreeSet<Colour>),
        Names(#[form(items = ..=3)] BTreeSet<Name>),
        Many(#[form(items = 30..=40)] BTreeSet<u8>),
    }

    #[form(root)]
    enum Unique {
        Integers(#[form(items = ..=4, unique)] Vec<u64>),
        Wide(#[form(items = ..=4, range = i128::MIN..=i128::MAX, unique)] Vec<i128>),
        NonZero(#[form(items = ..=4, unique)] VecDeque<NonZeroU8>),
        Strings(#[form(items = ..=40, len = ..=2, unique)] Vec<String>),
        Colours(#[form(items = ..=3, unique)] Option<Vec<Colour>>),
        Inner(#[form(items = ..=2, each(items = ..=2, unique))] Vec<Vec<bool>>),
    }

    #[form(root)]
    enum Map {
        BTree(#[form(items = ..=3, keys(len = ..=4))] BTreeMap<String, u8>),
        Hash(#[form(items = 1..=3, keys(len = 1..=2), each(len = 3..=4))] HashMap<String, String>),
        Index(#[form(items = ..=3, keys(len = ..=3, pattern = "^[a-c]+$"))] IndexMap<String, bool>),
        Chars(#[form(items = ..=3)] BTreeMap<char, ()>),
        Colours(#[form(items = ..=3)] BTreeMap<Colour, Colour>),
        Names(#[form(items = 2..=2)] HashMap<Name, Name>),
        Many(#[form(items = 30..=40, keys(len = ..=3))] BTreeMap<Box<str>, bool>),
    }

    #[form(root)]
    enum Nested {
        Lists(#[form(items = ..=2, each(items = 1..=3), len = ..=2)] Vec<Vec<String>>),
        Thrice(#[form(items = ..=2, each(items = ..=1, each(items = 2..=3, range = ..=4)))] Vec<Vec<Vec<u8>>>),
        Sets(#[form(items = ..=2, keys(len = ..=1), each(items = ..=2))] BTreeMap<String, BTreeSet<Colour>>),
        Maps(#[form(items = ..=2, each(items = ..=2, keys(len = ..=1)))] Vec<Option<BTreeMap<String, i8>>>),
        Deep(#[form(items = ..=2, each(items = ..=2))] BTreeMap<char, BTreeMap<char, [bool; 1]>>),
    }

    #[form(root)]
    struct Free(#[form(len = ..=20, items = ..=4, depth = 4)] Value);

    #[form(root)]
    struct Loose {
        #[form(len = ..=2, items = ..=2, depth = 1)]
        flat: Value,
        #[form(len = ..=3, items = ..=1, depth = 2)]
        maybe: Option<Value>,
    }
}
