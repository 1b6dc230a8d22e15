//! Types that contain themselves, and so are unrolled.

use std::collections::BTreeMap;

roots!(
    Post, Chain, Once, Thread, Ping, Expr, Anything, Folder, Forest, Pruned, Merged, Retried
);

/// Formatted text. Public, so that tests can recurse through it from another crate.
#[derive(gpt_runtime::Form, serde::Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
#[form(depth = 3)]
#[expect(missing_docs, reason = "descriptions are tested elsewhere")]
pub enum Node {
    Text {
        #[form(len = 1..=8)]
        text: String,
    },
    Span {
        bold: bool,
        #[form(items = ..=2)]
        content: Vec<Node>,
    },
}

/// A generic tree. Public, so that tests can recurse through it from another crate.
#[derive(gpt_runtime::Form, serde::Serialize)]
#[form(depth = 3)]
pub struct Tree<T> {
    value: T,
    #[form(items = ..=2)]
    children: Vec<Tree<T>>,
}

forms! {
    #[form(root)]
    struct Post { #[form(items = 1..=2)] content: Vec<Node>, title: Option<Node> }

    #[form(root, depth = 4)]
    struct Chain { n: u8, next: Option<Box<Self>> }

    #[form(root, depth = 1)]
    struct Once { next: Option<Box<Once>>, #[form(optional)] absent: Option<Box<Once>> }

    /// Mutual recursion, bounded at one of its two types.
    #[form(root, depth = 3)]
    struct Thread { #[form(items = ..=2)] replies: Vec<Reply> }

    enum Reply { Deleted, Quote(Box<Thread>), Fork { #[form(items = 1..=2)] threads: Vec<Thread> } }

    /// Mutual recursion, bounded at both, and each type recursive by itself too.
    #[form(root, depth = 3)]
    enum Ping { End, Again(Box<Ping>), Pong(Box<Pong>) }

    #[form(depth = 2)]
    struct Pong { ping: Option<Ping>, again: Option<Box<Pong>> }

    #[form(root, depth = 4)]
    #[serde(tag = "op", content = "of")]
    enum Expr { Number(i8), Not(Box<Expr>), Add(Box<Expr>, Box<Expr>), Pair([Box<Expr>; 2]), Maybe(Option<Box<Expr>>) }

    #[form(root, depth = 4)]
    #[serde(untagged)]
    enum Anything {
        Null,
        Number(u8),
        List(#[form(items = ..=2)] Vec<Anything>),
        Map(#[form(items = ..=2)] BTreeMap<char, Anything>),
    }

    #[form(root, depth = 3)]
    struct Folder(#[form(items = ..=2, keys(len = ..=2))] BTreeMap<String, Folder>);

    #[form(root)]
    enum Forest { Flags(Tree<bool>), Nodes(Tree<Node>), Trees(Tree<Tree<()>>) }

    /// At the last level each of these loses something different.
    #[form(root, depth = 2)]
    struct Pruned {
        #[serde(default = "Vec::new")]
        #[form(items = 1..=2)]
        absent: Vec<Pruned>,
        #[form(items = ..=2, each(items = 1..=1))]
        empty: Vec<Vec<Pruned>>,
        #[form(items = 1..=1)]
        nulls: Vec<Option<Pruned>>,
        pair: Option<(u8, Box<Pruned>)>,
        choice: Choice,
    }

    #[serde(tag = "is")]
    enum Choice { Leaf, Holder(Holder), Listed { #[form(items = ..=1)] list: Vec<Pruned> } }

    struct Holder { inner: Box<Pruned> }

    /// Recursion through merged members.
    #[form(root, depth = 3)]
    struct Merged { id: u8, #[serde(flatten)] kind: Kind }

    #[form(depth = 2)]
    #[serde(tag = "kind")]
    enum Kind { Leaf, Branch(Branch), Direct { next: Box<Kind> } }

    struct Branch { #[form(items = ..=2)] children: Vec<Merged> }

    /// Two branches enter the cycle by the same member.
    #[form(root, depth = 4)]
    #[serde(untagged)]
    enum Retried { Leaf(bool), A { next: Box<Retried>, a: u8 }, B { next: Box<Retried>, b: u8 } }
}
