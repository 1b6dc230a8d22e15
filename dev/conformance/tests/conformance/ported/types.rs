//! Tool arguments and model outputs. All that porting added is `Form` and the `#[form]` lines.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::time::Duration;

use rust_decimal::Decimal;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

macro_rules! types {
    ($($item:item)*) => { $(#[derive(Deserialize, schemars::JsonSchema, Debug, PartialEq, gpt_runtime::Form)] $item)* };
}

/// Stands for another crate.
mod foreign {
    #[derive(serde::Deserialize, schemars::JsonSchema, Debug, PartialEq)]
    pub struct UserId(u32);

    #[derive(Debug, PartialEq)]
    pub struct Point {
        pub lat: f64,
        pub lon: f64,
    }
}

type Environment = HashMap<String, String>;
type Vector = Vec<f32>;

fn fifty() -> usize {
    50
}

fn yes() -> bool {
    true
}

fn comma_separated<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    Ok(String::deserialize(deserializer)?
        .split(',')
        .map(str::to_owned)
        .collect())
}

mod seconds {
    use super::{Deserialize, Deserializer, Duration};

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
        u32::deserialize(deserializer).map(|seconds| Duration::from_secs(seconds.into()))
    }
}

impl TryFrom<String> for Branch {
    type Error = &'static str;

    fn try_from(name: String) -> Result<Self, Self::Error> {
        if name.contains(' ') {
            Err("a branch's name has no spaces")
        } else {
            Ok(Self(name))
        }
    }
}

types! {
    #[form(root, auto)]
    pub struct ReadFile {
        #[schemars(description = "An absolute path")]
        path: PathBuf,
        offset: Option<usize>,
        #[serde(default = "fifty")]
        limit: usize,
    }

    #[form(root, auto)]
    #[serde(rename_all = "camelCase", deny_unknown_fields)]
    pub struct WriteFile {
        file_path: String,
        /// The whole file.
        content: String,
        #[serde(default = "yes")]
        create_parents: bool,
    }

    #[form(root, auto)]
    pub struct EditFile { path: PathBuf, edits: Vec<Edit>, #[serde(default)] dry_run: bool }

    #[form(auto)]
    #[serde(tag = "kind", rename_all = "snake_case")]
    enum Edit { Replace { old: String, new: String, count: Option<u32> }, Insert { line: u32, text: String }, Delete(LineRange) }

    #[form(auto)]
    #[schemars(inline)]
    struct LineRange { #[schemars(range(min = 1))] start: u32, end: Option<u32> }

    #[form(root, auto)]
    pub struct ListDirectory { path: Option<PathBuf>, #[serde(default)] sort: Sort, ignore: Option<Vec<String>> }

    #[form(auto)]
    #[derive(Default)]
    #[serde(rename_all = "lowercase")]
    enum Sort { #[default] Name, Size, #[schemars(description = "Newest first")] Modified }

    #[form(root, auto)]
    pub struct Search {
        #[schemars(length(min = 1, max = 200))]
        #[serde(alias = "q", alias = "text")]
        #[form(ignore(alias))]
        query: String,
        #[schemars(range(min = 1, max = 100))]
        top_k: Option<u8>,
        #[schemars(range(min = 0.0, max = 1.0))]
        threshold: Option<f32>,
        filters: Option<HashMap<String, Value>>,
    }

    #[form(root, auto)]
    pub struct RunCommand {
        command: String,
        #[serde(default)]
        args: Vec<String>,
        #[serde(default)]
        env: Environment,
        #[serde(with = "seconds")]
        #[schemars(with = "u32")]
        timeout: Duration,
    }

    #[form(root, auto)]
    pub struct Fetch { url: url::Url, method: Option<Method>, headers: Option<BTreeMap<String, OneOrMany>>, body: Option<Value>, wait: Option<Duration> }

    #[form(auto)]
    #[serde(rename_all = "UPPERCASE")]
    enum Method { Get, Post, Put, Delete }

    #[form(auto)]
    #[serde(untagged)]
    enum OneOrMany { One(String), Many(Vec<String>) }

    #[form(root, auto)]
    pub struct Query { sql: String, #[serde(default)] params: Vec<Parameter>, #[serde(flatten)] paging: Paging }

    #[form(auto)]
    #[serde(untagged)]
    enum Parameter { Null, Flag(bool), Text(String), Number(f64) }

    #[form(auto)]
    struct Paging { cursor: Option<String>, #[serde(default = "fifty")] page_size: usize }

    #[form(root, auto)]
    pub struct Plot { data: Vec<Vec<f64>>, labels: Option<Vec<String>>, limits: Option<(f64, f64)>, colour: Option<[u8; 3]> }

    #[form(root, auto)]
    pub struct Embed { vectors: HashMap<String, Vector>, #[schemars(length(min = 1), inner(length(max = 40)))] ids: Vec<String> }

    #[form(root, auto)]
    pub struct CallFunction { name: String, arguments: serde_json::Map<String, Value> }

    #[form(root, auto)]
    pub struct Outline { title: String, children: Option<Vec<Self>> }

    #[form(root, auto)]
    pub struct Tags {
        #[serde(deserialize_with = "comma_separated")]
        #[schemars(with = "String")]
        #[form(as = "String")]
        tags: Vec<String>,
    }

    #[form(root, auto)]
    pub struct Invoice { #[schemars(regex(pattern = r"^INV-\d{4}$"))] number: String, lines: Vec<InvoiceLine>, note: Option<Box<str>> }

    #[form(auto)]
    struct InvoiceLine { item: String, quantity: std::num::NonZeroU32, price: Option<Decimal> }

    #[form(root, auto)]
    pub struct Meeting {
        id: uuid::Uuid,
        #[form(as = "Vec<u32>")]
        attendees: Vec<foreign::UserId>,
        #[serde(with = "PointDef")]
        #[form(as = "PointDef")]
        place: foreign::Point,
    }

    #[form(root, auto)]
    pub struct Classify { label: Label, confidence: Confidence, reasons: Vec<String> }

    #[form(auto, ignore(other))]
    #[serde(rename_all = "snake_case")]
    enum Label { Spam, NotSpam, #[serde(other)] Unknown }

    #[form(auto)]
    #[serde(transparent)]
    struct Confidence(f64);

    #[form(root, auto)]
    pub struct Extraction { people: Page<Person>, topics: Page<String> }

    #[form(auto)]
    struct Page<T> { items: Vec<T>, next: Option<String> }

    #[form(auto)]
    struct Person { name: Option<String>, age: Option<u8>, #[serde(skip_serializing_if = "Option::is_none")] job: Option<String> }

    #[form(root, auto)]
    pub struct Filtering { filter: Filter }

    #[form(auto)]
    #[serde(rename_all = "lowercase")]
    enum Filter { All, Equals(String, Parameter), Not(Box<Filter>), Group(Group) }

    #[form(auto)]
    struct Group { any: bool, filters: Vec<Filter> }

    #[form(root, auto)]
    pub struct Browse { steps: Vec<Step> }

    #[form(auto)]
    #[serde(tag = "action", content = "with", rename_all_fields = "camelCase")]
    enum Step { Back, Open(String), Click { css_selector: String, double: Option<bool> }, Scroll(i32, i32) }

    #[form(root, auto)]
    pub struct Issue { r#type: String, branch: Branch, #[serde(default)] labels: std::collections::BTreeSet<Kind> }

    #[form(auto)]
    #[derive(Eq, PartialOrd, Ord)]
    enum Kind { Bug, Feature, Question }

    #[form(auto)]
    #[serde(try_from = "String")]
    struct Branch(String);

    #[form(root, auto)]
    pub struct Weather { city: String, #[serde(flatten)] when: When }

    #[form(auto)]
    #[serde(tag = "when", rename_all = "kebab-case")]
    enum When { RightNow, Forecast { days: Option<u8> } }

    #[form(root, auto)]
    pub struct Migrate { versions: Vec<(u32, Option<String>)>, #[serde(skip)] connection: Option<u8> }

    #[form(root, auto)]
    #[derive(Default)]
    #[serde(default)]
    pub struct Config { name: String, retries: u8, ratio: f64, nested: Option<Box<Config>> }

    #[form(root, auto)]
    pub struct Remember { entities: HashMap<String, Vec<Option<String>>>, weights: Option<Vec<Option<f32>>> }

    #[form(root, auto)]
    pub struct Ping {}
}

#[derive(Deserialize, schemars::JsonSchema, gpt_runtime::Form)]
#[serde(remote = "foreign::Point")]
#[form(auto)]
#[allow(dead_code, reason = "serde builds the other type")]
struct PointDef {
    lat: f64,
    lon: f64,
}
