// Whatever the form admits is a capability, so it admits little. Tags and classes are closed
// lists. There is no attribute, URL or CSS to write. The only free strings are text and ids, and
// the page escapes both. That is why no value can run script.
#![expect(
    missing_docs,
    reason = "doc comments are published, so only those that help a model"
)]

use gpt_runtime::Form;
use serde::Serialize;

/// Edits to the page. They are applied in order: all of them, or none.
#[derive(Form, Debug)]
#[form(root)]
pub struct Change {
    #[form(items = 1..=16)]
    pub edits: Vec<Edit>,
}

#[derive(Form, Debug)]
#[serde(tag = "op", rename_all = "snake_case")]
pub enum Edit {
    /// Add a node as the last child of an element, or of the page if `parent` is null.
    Append { parent: Option<Id>, node: Node },
    /// Add a node just before an element.
    InsertBefore { target: Id, node: Node },
    /// Put a node in an element's place.
    Replace { target: Id, node: Node },
    /// Replace all of an element's children with text.
    SetText { target: Id, text: Text },
    /// Replace an element's classes.
    SetClasses {
        target: Id,
        #[form(items = ..=4)]
        classes: Vec<Class>,
    },
    /// Remove an element and its children.
    Remove { target: Id },
}

#[derive(Form, Serialize, Debug, Clone)]
#[serde(tag = "type", rename_all = "snake_case")]
#[form(depth = 4)]
pub enum Node {
    Text {
        text: Text,
    },
    Element {
        tag: Tag,
        /// A name that no other element has, for later edits to use.
        id: Option<Id>,
        #[form(items = ..=4)]
        classes: Vec<Class>,
        #[form(items = ..=12)]
        children: Vec<Node>,
    },
}

#[derive(Form, Serialize, Debug, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Tag {
    Section,
    H1,
    H2,
    P,
    Ul,
    Li,
    Blockquote,
    Strong,
    Em,
    Code,
}

#[derive(Form, Serialize, Debug, Clone, Copy)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    Card,
    Columns,
    Accent,
    Muted,
    Large,
    Center,
}

#[derive(Form, Serialize, Debug, Clone, PartialEq, Eq, Hash)]
pub struct Id(#[form(len = 1..=24)] pub String);

#[derive(Form, Serialize, Debug, Clone)]
pub struct Text(#[form(len = 1..=280)] pub String);
