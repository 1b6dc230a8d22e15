//! Types whose bounds are fallbacks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

roots!(Roomy, Snug, Partly, Borrowed, Statement, Mixed, Pages);

type Maybe<T> = Option<T>;

forms! {
    #[form(root, auto)]
    struct Roomy { text: String, grid: Vec<Vec<f64>>, narrow: f32, count: Maybe<u8>, map: BTreeMap<String, Option<PathBuf>>, wait: Box<Option<Duration>> }

    #[form(root, auto(len = 1..=3, items = ..=2, range = -2..=2.5, depth = 2))]
    struct Snug { text: Option<String>, grid: Vec<Vec<f32>>, count: u8, map: BTreeMap<String, serde_json::Value>, ids: BTreeSet<char> }

    /// A field's own bounds come first, and keep the fallback of an end that they leave out.
    #[form(root, auto(len = ..=4, items = ..=3))]
    struct Partly {
        #[form(len = 2.., items = 1..)]
        grid: Vec<Vec<String>>,
        #[form(each(len = ..=1))]
        map: Option<BTreeMap<String, String>>,
        #[form(range = 0.., exclusive_min)]
        size: Option<f32>,
        #[form(range = ..=0.5, exclusive_min)]
        below: Option<f32>,
        #[form(range = 5..)]
        count: Option<u8>,
        #[form(range = 0..=100, multiple_of = 0.25)]
        price: Option<f64>,
    }

    #[form(root, auto(len = ..=6, items = ..=4))]
    struct Borrowed {
        #[schemars(length(min = 1, max = 2), inner(length(equal = 3)))]
        codes: Option<Vec<String>>,
        #[schemars(length(min = 2), regex(pattern = "^[a-c]*$"))]
        word: Option<String>,
        #[schemars(range(min = 1, max = 9))]
        digit: u8,
        #[schemars(range(min = -0.5))]
        float: Option<f64>,
    }

    /// Three types hold each other, and so share one count.
    #[form(root, auto(items = ..=2, depth = 4))]
    enum Statement { Skip, Run(Expression), Block(Vec<Statement>) }

    #[form(auto(items = ..=2, depth = 5))]
    #[serde(untagged)]
    enum Expression { Number(u8), Call(Box<Call>), Lambda { body: Box<Statement> } }

    #[form(auto(items = ..=2, depth = 2))]
    struct Call { arguments: Vec<Expression>, then: Option<Box<Call>> }

    /// `Link` only comes round through a type with a depth of its own, and so is not counted.
    #[form(root, depth = 3)]
    struct Mixed { link: Option<Link>, #[serde(flatten)] ring: Ring }

    #[form(auto(depth = 1))]
    struct Link { back: Box<Mixed> }

    #[form(auto(depth = 2))]
    struct Ring { next: Option<Box<Ring>>, up: Option<Link> }

    #[form(auto(len = ..=3, items = ..=2, depth = 3))]
    struct Page<T> { rows: Vec<T>, next: Option<Box<Self>>, first: T }

    #[form(root, auto(depth = 4))]
    enum Pages { Words(Page<String>), Gaps(Page<Option<bool>>), Nested(Box<Page<Pages>>) }
}
