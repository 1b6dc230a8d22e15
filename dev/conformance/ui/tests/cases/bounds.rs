// Bounds that are missing, that fit nothing, or that the type cannot hold.
use std::collections::{BTreeMap, BTreeSet};

use gpt_runtime::Form;

const NONE: usize = 0;

type Name = String;

#[derive(Form)]
struct Missing {
    name: Option<Name>,
    list: Vec<u8>,
    share: f64,
    #[form(items = ..=3)]
    grid: Vec<Vec<u8>>,
    #[form(items = ..=3)]
    map: BTreeMap<String, u8>,
    #[form(len = ..=3, items = ..=3)]
    free: serde_json::Value,
    extra: BTreeMap<String, serde_json::Value>,
    deep: Vec<(f32, Vec<Vec<String>>)>,
    path: std::path::PathBuf,
}

#[derive(Form)]
struct Title(#[form(len = ..=9)] String);

#[derive(Form)]
struct Unused(
    #[form(len = ..=9)] Title,
    #[form(len = ..=9, range = ..=9)] String,
    #[form(pattern = "a")] u8,
    #[form(len = ..=9, multiple_of = 2)] String,
    #[form(exclusive_min)] u8,
    #[form(depth = 2)] Title,
    #[form(items = ..=2)] [u8; 2],
    #[form(unique)] u8,
    #[form(keys(len = ..=9))] u8,
    #[form(each(range = ..=9))] u8,
);

#[derive(Form)]
struct Unfit(
    #[form(range = 0..=256)] u8,
    #[form(range = 0.0..=1.0)] u8,
    #[form(range = 1..=NONE)] u8,
    #[form(len = 1..=NONE)] String,
    #[form(range = ..=1)] f64,
    #[form(range = 0.0..=1e39)] f32,
    #[form(range = 1.0..=1.0, exclusive_max)] f64,
    #[form(range = 1..=4, multiple_of = 5)] u8,
    #[form(multiple_of = 0.5)] u8,
    #[form(range = 0.1..=0.2, multiple_of = 0.25)] f64,
    #[form(items = ..=3)] BTreeSet<Option<u8>>,
    #[form(items = ..=3)] BTreeMap<u8, u8>,
);

#[derive(Form)]
#[form(depth = NONE)]
struct NoLevels;

#[derive(Form)]
struct Page<T>(#[form(items = ..=3)] Vec<T>);

#[derive(Form)]
#[form(root)]
struct Pages(Page<String>);

fn main() {}
