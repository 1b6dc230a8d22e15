//! The forms that the tests share.

use std::collections::{BTreeMap, BTreeSet};

use gpt_extract::{Body, Extractor, Faults};
use gpt_runtime::Form;

#[derive(Form, Debug, PartialEq)]
#[form(root)]
pub struct Order {
    #[form(len = 1..=8)]
    pub customer: String,
    pub speed: Speed,
    #[form(items = 1..=3)]
    pub items: Vec<Item>,
    #[form(len = ..=20)]
    pub note: Option<String>,
    #[form(optional)]
    pub gift: Option<bool>,
}

#[derive(Form, Debug, PartialEq)]
#[form(rename_all = "snake_case")]
pub enum Speed {
    NextDay,
    Normal,
}

#[derive(Form, Debug, PartialEq)]
pub struct Item {
    #[form(len = 1..=10)]
    pub product: String,
    #[form(range = 1..=99)]
    pub count: u8,
}

#[derive(Form, Debug, PartialEq)]
#[form(root, tag = "op", rename_all = "snake_case")]
pub enum Edit {
    Insert {
        at: u8,
        #[form(len = ..=4)]
        text: String,
    },
    Delete {
        at: u8,
        len: u8,
    },
    Undo,
}

#[derive(Form, Debug, PartialEq)]
#[form(root)]
pub struct Sheet {
    #[form(optional, items = ..=3, len = 1..=8, pattern = "^[a-z]+$")]
    pub tags: Option<BTreeSet<String>>,
    #[form(optional, items = ..=3, keys(len = 1..=4))]
    pub scores: Option<BTreeMap<String, u8>>,
    #[form(optional, len = 10..=10, format = "date")]
    pub day: Option<String>,
    #[form(optional, items = ..=3, each(items = ..=3))]
    pub grid: Option<Vec<Vec<u8>>>,
}

pub const ORDER: &str =
    r#"{"customer":"Ada","speed":"next_day","items":[{"product":"pen","count":2}],"note":null}"#;

pub fn form(text: &str) -> Extractor<Body> {
    Extractor::from_form(text).unwrap()
}

/// Each fault's place and kind.
pub fn brief(faults: &Faults) -> Vec<String> {
    let brief = |it: &gpt_extract::Fault| {
        format!("{} {}", it.pointer(), it.kind().name())
            .trim()
            .to_owned()
    };
    faults.iter().map(brief).collect()
}
