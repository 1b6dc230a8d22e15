//! Collects the types that a root reaches, and which mentions which.

use super::list::{Index, List};
use super::message::refuse;
use super::{MAX_TYPES, too_large};
use crate::limits::Limits;
use crate::shape::{Definition, Depth, Id, Layout, Shape};

const MAX_MENTIONS: usize = 16 * MAX_TYPES;

const FREE: &Definition = &Definition {
    label: "Value",
    name: "Value",
    doc: "",
    default: "",
    depth: Depth::None,
    ruled: false,
    generic: false,
    layout: Layout::Free,
    variants: &[],
    digest: Id::START,
};

/// One type.
#[derive(Clone, Copy)]
pub(super) struct Node {
    pub id: Id,
    pub definition: &'static Definition,
    /// The bounds of a free-form value.
    pub limits: &'static Limits,
    pub depth: Option<u32>,
    /// The type whose count of levels this one adds to.
    pub counter: Id,
    /// The range of the graph's `mentions` that are this type's.
    pub mentions: (usize, usize),
    /// The same for types that reach each other, and for no others.
    pub cycle: Option<usize>,
    /// Whether a type that it reaches was seen to mention it.
    pub recurs: bool,
    /// The place value of this type's count, in the levels of its cycle.
    pub stride: u64,
}

pub(super) struct Graph {
    /// The root is first.
    pub nodes: List<Node, MAX_TYPES>,
    pub mentions: [u16; MAX_MENTIONS],
    /// Whether `decode` may refuse what the form admits.
    pub ruled: bool,
    index: Index<{ 2 * MAX_TYPES }>,
}

impl Graph {
    #[track_caller]
    pub const fn collect(root: &'static Shape) -> Self {
        let mut graph = Self {
            nodes: List::new(),
            mentions: [0; _],
            ruled: false,
            index: Index::new(),
        };
        graph.add(root, &Limits::NONE);
        let (mut node, mut end) = (0, 0);
        while node < graph.nodes.len {
            let Node {
                definition, limits, ..
            } = *graph.nodes.at(node);
            let start = end;
            if let Layout::Free = definition.layout {
                end = graph.mention(&Shape::Free, limits, start, end);
            }
            let mut variants = definition.variants;
            while let [variant, rest @ ..] = variants {
                let mut fields = variant.fields;
                while let [field, rest @ ..] = fields {
                    end = graph.mention(field.shape, field.limits, start, end);
                    fields = rest;
                }
                variants = rest;
            }
            graph.nodes.at_mut(node).mentions = (start, end);
            node += 1;
        }
        graph
    }

    /// Adds the types in `shape` to the mentions from `start` to `end`, and gives their new end.
    #[track_caller]
    const fn mention(
        &mut self,
        shape: &'static Shape,
        limits: &'static Limits,
        start: usize,
        mut end: usize,
    ) -> usize {
        if let Some(node) = self.add(shape, limits) {
            if end == MAX_MENTIONS {
                too_large(self.root(), "16384 uses of one type by another");
            }
            self.mentions[end] = node as u16;
            let mut first = start;
            while self.mentions[first] != node as u16 {
                first += 1;
            }
            return end + (first == end) as usize;
        }
        let mut index = 0;
        while let Some((child, limits)) = shape.child(limits, index) {
            end = self.mention(child, limits, start, end);
            index += 1;
        }
        end
    }

    /// The node of the type that `shape` is, if it is one.
    #[track_caller]
    const fn add(&mut self, shape: &'static Shape, limits: &'static Limits) -> Option<usize> {
        let Some(id) = shape.target(limits) else {
            self.ruled |= matches!(shape, Shape::Url | Shape::Decimal(_));
            return None;
        };
        if let Some(node) = self.index.get(id.0) {
            if let Shape::Named(link) = shape
                && let Some(other) = link.definition()
                && other.digest.0 != self.nodes.at(node).definition.digest.0
            {
                refuse(&[
                    "two different types named `",
                    other.label,
                    "` cannot be told apart, as if one crate were built twice; rename one, or use one copy of the crate",
                ]);
            }
            return Some(node);
        }
        if self.nodes.len == MAX_TYPES {
            too_large(self.root(), "1024 types");
        }
        let (definition, depth) = match shape {
            Shape::Named(link) => {
                let definition = link
                    .definition()
                    .expect("a type comes before its mention of itself");
                self.ruled |= definition.ruled;
                match definition.depth {
                    Depth::Own(depth) => (definition, Some(depth)),
                    _ => (definition, None),
                }
            }
            _ => (FREE, Some(limits.depth)),
        };
        let node = Node {
            id,
            definition,
            limits,
            depth,
            counter: id,
            mentions: (0, 0),
            cycle: None,
            recurs: false,
            stride: 0,
        };
        self.index.set(id.0, self.nodes.len);
        Some(self.nodes.push(node))
    }

    pub const fn node(&self, id: Id) -> usize {
        self.index.get(id.0).expect("every type was collected")
    }

    /// The definition of the type that `shape` is, if it is a derived one.
    pub const fn definition(&self, shape: &Shape) -> Option<&'static Definition> {
        match shape {
            Shape::Named(link) => Some(self.nodes.at(self.node(link.id)).definition),
            _ => None,
        }
    }

    pub const fn root(&self) -> &'static str {
        self.nodes.at(0).definition.label
    }
}

/// A depth-first walk, with its stack in the open.
pub(super) struct Walk<const N: usize> {
    pub path: List<Visit, N>,
}

#[derive(Clone, Copy)]
pub(super) struct Visit {
    pub node: usize,
    /// Whatever the walker wants to remember.
    pub mark: usize,
    next: usize,
}

pub(super) enum Move {
    /// The visited type mentions this one, which the walker may enter.
    Mention(Visit, usize),
    Leave(Visit),
}

impl<const N: usize> Walk<N> {
    pub const fn new() -> Self {
        Self { path: List::new() }
    }

    pub const fn enter(&mut self, graph: &Graph, node: usize, mark: usize) {
        self.path.push(Visit {
            node,
            mark,
            next: graph.nodes.at(node).mentions.0,
        });
    }

    pub const fn next(&mut self, graph: &Graph) -> Option<Move> {
        if self.path.len == 0 {
            return None;
        }
        let visit = *self.path.last();
        if visit.next == graph.nodes.at(visit.node).mentions.1 {
            self.path.len -= 1;
            return Some(Move::Leave(visit));
        }
        self.path.at_mut(self.path.len - 1).next += 1;
        Some(Move::Mention(visit, graph.mentions[visit.next] as usize))
    }
}
