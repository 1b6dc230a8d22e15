//! The workloads as derived types: once with `String` fields, and once with `Cow<str>`.

#![allow(
    dead_code,
    missing_docs,
    reason = "values are built and dropped, never used"
)]

use std::borrow::Cow;
use std::collections::BTreeMap;

use gpt_runtime::Form;

macro_rules! workloads {
    ($text:ty $(, $a:lifetime)?) => {
        #[derive(Form, Clone)]
        #[form(root)]
        pub struct ToolCall<$($a)?> {
            #[form(len = 1..=32)]
            id: $text,
            tool: Tool,
            #[form(len = 1..=120)]
            query: $text,
            #[form(range = 1..=100)]
            limit: u8,
            #[form(range = ..=100_000)]
            offset: u32,
            priority: Priority,
            lang: Option<Lang>,
            dry_run: bool,
            #[form(range = 1..=600_000)]
            timeout_ms: u32,
        }

        #[derive(Form, Clone)]
        #[form(root)]
        pub struct Strings<$($a)?> {
            #[form(len = 1..=100)]
            project: $text,
            #[form(len = 1..=200)]
            title: $text,
            #[form(len = ..=1000)]
            description: $text,
            draft: bool,
            #[form(items = ..=10, len = 1..=200)]
            steps: Vec<$text>,
        }

        #[derive(Form, Clone)]
        #[form(root)]
        pub struct Message<$($a)?> {
            #[form(len = 1..=40)]
            author: $text,
            role: Role,
            #[form(items = 1..=32)]
            content: Vec<Node<$($a)?>>,
        }

        #[derive(Form, Clone)]
        #[serde(tag = "type", rename_all = "snake_case")]
        #[form(depth = 5)]
        enum Node<$($a)?> {
            Text {
                #[form(len = 1..=280)]
                text: $text,
            },
            Bold {
                #[form(items = 1..=16)]
                content: Vec<Node<$($a)?>>,
            },
            Italic {
                #[form(items = 1..=16)]
                content: Vec<Node<$($a)?>>,
            },
            Link {
                #[form(len = 1..=200)]
                href: $text,
                #[form(items = 1..=16)]
                content: Vec<Node<$($a)?>>,
            },
            Span {
                color: Color,
                #[form(items = 1..=16)]
                content: Vec<Node<$($a)?>>,
            },
        }

        #[derive(Form, Clone)]
        #[form(root)]
        pub struct DomEdit<$($a)?> {
            #[form(len = 1..=200)]
            page: $text,
            #[form(range = ..=1_000_000)]
            revision: u32,
            #[form(items = 1..=128)]
            edits: Vec<Edit<$($a)?>>,
        }

        #[derive(Form, Clone)]
        #[serde(tag = "op", rename_all = "snake_case")]
        enum Edit<$($a)?> {
            SetText {
                #[form(len = 1..=128)]
                selector: $text,
                #[form(len = ..=500)]
                text: $text,
            },
            SetAttr {
                #[form(len = 1..=128)]
                selector: $text,
                #[form(len = 1..=32)]
                name: $text,
                #[form(len = ..=200)]
                value: $text,
            },
            RemoveAttr {
                #[form(len = 1..=128)]
                selector: $text,
                #[form(len = 1..=32)]
                name: $text,
            },
            AddClass {
                #[form(len = 1..=128)]
                selector: $text,
                #[form(items = 1..=8, len = 1..=32)]
                classes: Vec<$text>,
            },
            RemoveClass {
                #[form(len = 1..=128)]
                selector: $text,
                #[form(items = 1..=8, len = 1..=32)]
                classes: Vec<$text>,
            },
            SetStyle {
                #[form(len = 1..=128)]
                selector: $text,
                property: Property,
                #[form(len = ..=200)]
                value: $text,
            },
            Insert {
                #[form(len = 1..=128)]
                selector: $text,
                position: Position,
                element: Element,
                #[form(items = ..=8)]
                attrs: Vec<Attr<$($a)?>>,
                #[form(len = ..=500)]
                text: $text,
            },
            Remove {
                #[form(len = 1..=128)]
                selector: $text,
            },
            Move {
                #[form(len = 1..=128)]
                selector: $text,
                #[form(len = 1..=128)]
                target: $text,
                position: Position,
            },
            Wrap {
                #[form(len = 1..=128)]
                selector: $text,
                element: Element,
            },
            Scroll {
                #[form(range = -10_000..=10_000)]
                x: i32,
                #[form(range = -10_000..=10_000)]
                y: i32,
                smooth: bool,
            },
            Focus {
                #[form(len = 1..=128)]
                selector: $text,
                #[form(range = ..=5000)]
                delay_ms: Option<u16>,
            },
        }

        #[derive(Form, Clone)]
        struct Attr<$($a)?> {
            #[form(len = 1..=32)]
            name: $text,
            #[form(len = ..=200)]
            value: $text,
        }

        #[derive(Form, Clone)]
        #[form(root)]
        pub struct Records<$($a)?> {
            #[form(len = 1..=32)]
            batch: $text,
            #[form(items = ..=1000)]
            records: Vec<Record<$($a)?>>,
        }

        #[derive(Form, Clone)]
        struct Record<$($a)?> {
            #[form(range = ..=1_000_000_000_000)]
            id: u64,
            #[form(len = 1..=64)]
            name: $text,
            #[form(len = 3..=96)]
            email: $text,
            status: Status,
            #[form(range = -90.0..=90.0)]
            lat: f64,
            #[form(range = -180.0..=180.0)]
            lon: f64,
            #[form(range = 0.0..=100_000.0)]
            price: f64,
            #[form(range = 0.0..=1.0)]
            score: f64,
            #[form(range = -1000..=10_000)]
            qty: i32,
            verified: bool,
            #[form(items = ..=8, len = 1..=24)]
            tags: Vec<$text>,
            #[form(len = ..=200)]
            note: Option<$text>,
        }

        #[derive(Form, Clone)]
        #[serde(rename_all = "camelCase")]
        #[form(root)]
        pub struct Trace<$($a)?> {
            #[form(len = 1..=40)]
            service: $text,
            #[form(range = ..=4_000_000_000_000)]
            started_at_ms: u64,
            #[form(items = ..=16, keys(len = 1..=32), each(len = ..=64))]
            labels: BTreeMap<$text, $text>,
            #[form(items = 1..=64)]
            spans: Vec<Span<$($a)?>>,
        }

        #[derive(Form, Clone)]
        #[serde(rename_all = "camelCase")]
        struct Span<$($a)?> {
            #[form(len = 1..=80)]
            operation_name: $text,
            #[form(range = ..=63, optional)]
            parent_index: Option<u8>,
            window: [u32; 2],
            #[form(items = ..=32)]
            samples: Vec<u16>,
            outcome: Outcome<$($a)?>,
        }

        #[derive(Form, Clone)]
        #[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
        enum Outcome<$($a)?> {
            Ok,
            Cancelled,
            Retried {
                #[form(range = 1..=10)]
                attempts: u8,
                #[form(range = 0.0..=60.0)]
                backoff_seconds: f64,
            },
            Failed {
                #[form(range = 100..=599)]
                code: u16,
                #[form(len = ..=2000)]
                log: $text,
            },
        }
    };
}

pub mod owned {
    use super::*;

    workloads!(String);
}

pub mod borrowed {
    use super::*;

    workloads!(Cow<'a, str>, 'a);
}

#[derive(Form, Clone)]
#[serde(rename_all = "snake_case")]
enum Tool {
    Search,
    FetchPage,
    ReadFile,
    WriteFile,
    RunQuery,
    Summarize,
}

#[derive(Form, Clone)]
#[serde(rename_all = "snake_case")]
enum Priority {
    Low,
    Normal,
    High,
    Urgent,
}

#[derive(Form, Clone)]
#[serde(rename_all = "snake_case")]
enum Lang {
    En,
    De,
    Fr,
    Es,
    Ja,
    Zh,
}

#[derive(Form, Clone)]
#[serde(rename_all = "snake_case")]
enum Role {
    User,
    Assistant,
    System,
}

#[derive(Form, Clone)]
#[serde(rename_all = "snake_case")]
enum Color {
    Red,
    Green,
    Blue,
    Gray,
    Orange,
    Purple,
}

#[derive(Form, Clone)]
#[serde(rename_all = "kebab-case")]
enum Property {
    Color,
    Display,
    Margin,
    Padding,
    Width,
    FontSize,
}

#[derive(Form, Clone)]
#[serde(rename_all = "snake_case")]
enum Position {
    Before,
    After,
    Prepend,
    Append,
}

#[derive(Form, Clone)]
#[serde(rename_all = "snake_case")]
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

#[derive(Form, Clone)]
#[serde(rename_all = "snake_case")]
enum Status {
    Active,
    Pending,
    Suspended,
    Closed,
}

/// Reads the same bodies as [`Roomy`], and must need no less memory for them.
#[derive(Form, Clone)]
#[form(root)]
pub struct Snug(#[form(items = ..=16, each(items = ..=16), len = ..=16)] Vec<Vec<String>>);

#[derive(Form, Clone)]
#[form(root)]
pub struct Roomy(
    #[form(items = ..=100_000, each(items = ..=100_000), len = ..=100_000)] Vec<Vec<String>>,
);
