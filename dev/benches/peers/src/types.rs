//! The workloads as serde and jsony types, with garde's rules for the forms' bounds.

#![allow(dead_code, reason = "values are built and dropped, never used")]

use std::collections::BTreeMap;

use garde::Validate;
use jsony::Jsony;
use serde::Deserialize;

#[derive(Deserialize, Jsony, Validate)]
#[serde(deny_unknown_fields)]
pub struct ToolCall {
    #[garde(length(chars, min = 1, max = 32))]
    id: String,
    #[garde(skip)]
    tool: Tool,
    #[garde(length(chars, min = 1, max = 120))]
    query: String,
    #[garde(range(min = 1, max = 100))]
    limit: u8,
    #[garde(range(max = 100_000))]
    offset: u32,
    #[garde(skip)]
    priority: Priority,
    #[garde(skip)]
    lang: Option<Lang>,
    #[garde(skip)]
    dry_run: bool,
    #[garde(range(min = 1, max = 600_000))]
    timeout_ms: u32,
}

#[derive(Deserialize, Jsony)]
#[serde(rename_all = "snake_case")]
#[jsony(rename_all = "snake_case")]
enum Tool {
    Search,
    FetchPage,
    ReadFile,
    WriteFile,
    RunQuery,
    Summarize,
}

#[derive(Deserialize, Jsony)]
#[serde(rename_all = "snake_case")]
#[jsony(rename_all = "snake_case")]
enum Priority {
    Low,
    Normal,
    High,
    Urgent,
}

#[derive(Deserialize, Jsony)]
#[serde(rename_all = "snake_case")]
#[jsony(rename_all = "snake_case")]
enum Lang {
    En,
    De,
    Fr,
    Es,
    Ja,
    Zh,
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(deny_unknown_fields)]
pub struct Message {
    #[garde(length(chars, min = 1, max = 40))]
    author: String,
    #[garde(skip)]
    role: Role,
    #[garde(length(min = 1, max = 32), dive)]
    content: Vec<Node>,
}

#[derive(Deserialize, Jsony)]
#[serde(rename_all = "snake_case")]
#[jsony(rename_all = "snake_case")]
enum Role {
    User,
    Assistant,
    System,
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
#[jsony(tag = "type", rename_all = "snake_case")]
enum Node {
    Text {
        #[garde(length(chars, min = 1, max = 280))]
        text: String,
    },
    Bold {
        #[garde(length(min = 1, max = 16), dive)]
        content: Vec<Node>,
    },
    Italic {
        #[garde(length(min = 1, max = 16), dive)]
        content: Vec<Node>,
    },
    Link {
        #[garde(length(chars, min = 1, max = 200))]
        href: String,
        #[garde(length(min = 1, max = 16), dive)]
        content: Vec<Node>,
    },
    Span {
        #[garde(skip)]
        color: Color,
        #[garde(length(min = 1, max = 16), dive)]
        content: Vec<Node>,
    },
}

#[derive(Deserialize, Jsony)]
#[serde(rename_all = "snake_case")]
#[jsony(rename_all = "snake_case")]
enum Color {
    Red,
    Green,
    Blue,
    Gray,
    Orange,
    Purple,
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(deny_unknown_fields)]
pub struct DomEdit {
    #[garde(length(chars, min = 1, max = 200))]
    page: String,
    #[garde(range(max = 1_000_000))]
    revision: u32,
    #[garde(length(min = 1, max = 128), dive)]
    edits: Vec<Edit>,
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(tag = "op", rename_all = "snake_case", deny_unknown_fields)]
#[jsony(tag = "op", rename_all = "snake_case")]
enum Edit {
    SetText {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
        #[garde(length(chars, max = 500))]
        text: String,
    },
    SetAttr {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
        #[garde(length(chars, min = 1, max = 32))]
        name: String,
        #[garde(length(chars, max = 200))]
        value: String,
    },
    RemoveAttr {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
        #[garde(length(chars, min = 1, max = 32))]
        name: String,
    },
    AddClass {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
        #[garde(length(min = 1, max = 8), inner(length(chars, min = 1, max = 32)))]
        classes: Vec<String>,
    },
    RemoveClass {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
        #[garde(length(min = 1, max = 8), inner(length(chars, min = 1, max = 32)))]
        classes: Vec<String>,
    },
    SetStyle {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
        #[garde(skip)]
        property: Property,
        #[garde(length(chars, max = 200))]
        value: String,
    },
    Insert {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
        #[garde(skip)]
        position: Position,
        #[garde(skip)]
        element: Element,
        #[garde(length(max = 8), dive)]
        attrs: Vec<Attr>,
        #[garde(length(chars, max = 500))]
        text: String,
    },
    Remove {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
    },
    Move {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
        #[garde(length(chars, min = 1, max = 128))]
        target: String,
        #[garde(skip)]
        position: Position,
    },
    Wrap {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
        #[garde(skip)]
        element: Element,
    },
    Scroll {
        #[garde(range(min = -10_000, max = 10_000))]
        x: i32,
        #[garde(range(min = -10_000, max = 10_000))]
        y: i32,
        #[garde(skip)]
        smooth: bool,
    },
    Focus {
        #[garde(length(chars, min = 1, max = 128))]
        selector: String,
        #[garde(range(max = 5000))]
        delay_ms: Option<u16>,
    },
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(deny_unknown_fields)]
struct Attr {
    #[garde(length(chars, min = 1, max = 32))]
    name: String,
    #[garde(length(chars, max = 200))]
    value: String,
}

#[derive(Deserialize, Jsony)]
#[serde(rename_all = "kebab-case")]
#[jsony(rename_all = "kebab-case")]
enum Property {
    Color,
    Display,
    Margin,
    Padding,
    Width,
    FontSize,
}

#[derive(Deserialize, Jsony)]
#[serde(rename_all = "snake_case")]
#[jsony(rename_all = "snake_case")]
enum Position {
    Before,
    After,
    Prepend,
    Append,
}

#[derive(Deserialize, Jsony)]
#[serde(rename_all = "snake_case")]
#[jsony(rename_all = "snake_case")]
enum Element {
    Div,
    Span,
    P,
    A,
    Ul,
    Li,
    H1,
    H2,
    Button,
    Section,
    Img,
    Table,
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(deny_unknown_fields)]
pub struct Records {
    #[garde(length(chars, min = 1, max = 32))]
    batch: String,
    #[garde(length(max = 1000), dive)]
    records: Vec<Record>,
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(deny_unknown_fields)]
struct Record {
    #[garde(range(max = 1_000_000_000_000))]
    id: u64,
    #[garde(length(chars, min = 1, max = 64))]
    name: String,
    #[garde(length(chars, min = 3, max = 96))]
    email: String,
    #[garde(skip)]
    status: Status,
    #[garde(range(min = -90.0, max = 90.0))]
    lat: f64,
    #[garde(range(min = -180.0, max = 180.0))]
    lon: f64,
    #[garde(range(min = 0.0, max = 100_000.0))]
    price: f64,
    #[garde(range(min = 0.0, max = 1.0))]
    score: f64,
    #[garde(range(min = -1000, max = 10_000))]
    qty: i32,
    #[garde(skip)]
    verified: bool,
    #[garde(length(max = 8), inner(length(chars, min = 1, max = 24)))]
    tags: Vec<String>,
    #[garde(length(chars, max = 200))]
    note: Option<String>,
}

#[derive(Deserialize, Jsony)]
#[serde(rename_all = "snake_case")]
#[jsony(rename_all = "snake_case")]
enum Status {
    Active,
    Pending,
    Suspended,
    Closed,
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[jsony(rename_all = "camelCase")]
pub struct Trace {
    #[garde(length(chars, min = 1, max = 40))]
    service: String,
    #[garde(range(max = 4_000_000_000_000))]
    started_at_ms: u64,
    #[garde(length(max = 16), custom(labels_fit))]
    labels: BTreeMap<String, String>,
    #[garde(length(min = 1, max = 64), dive)]
    spans: Vec<Span>,
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[jsony(rename_all = "camelCase")]
struct Span {
    #[garde(length(chars, min = 1, max = 80))]
    operation_name: String,
    #[garde(range(max = 63))]
    parent_index: Option<u8>,
    #[garde(skip)]
    window: [u32; 2],
    #[garde(length(max = 32))]
    samples: Vec<u16>,
    #[garde(dive)]
    outcome: Outcome,
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(
    rename_all = "camelCase",
    rename_all_fields = "camelCase",
    deny_unknown_fields
)]
#[jsony(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum Outcome {
    Ok,
    Cancelled,
    Retried {
        #[garde(range(min = 1, max = 10))]
        attempts: u8,
        #[garde(range(min = 0.0, max = 60.0))]
        backoff_seconds: f64,
    },
    Failed {
        #[garde(range(min = 100, max = 599))]
        code: u16,
        #[garde(length(chars, max = 2000))]
        log: String,
    },
}

/// garde has no rule for a map's keys.
fn labels_fit(labels: &BTreeMap<String, String>, (): &()) -> garde::Result {
    let fits = |(key, value): (&String, &String)| {
        (1..=32).contains(&key.chars().count()) && value.chars().count() <= 64
    };
    if labels.iter().all(fits) {
        Ok(())
    } else {
        Err(garde::Error::new("a label is out of bounds"))
    }
}

#[derive(Deserialize, Jsony, Validate)]
#[serde(deny_unknown_fields)]
pub struct Strings {
    #[garde(length(chars, min = 1, max = 100))]
    project: String,
    #[garde(length(chars, min = 1, max = 200))]
    title: String,
    #[garde(length(chars, max = 1000))]
    description: String,
    #[garde(skip)]
    draft: bool,
    #[garde(length(max = 10), inner(length(chars, min = 1, max = 200)))]
    steps: Vec<String>,
}
