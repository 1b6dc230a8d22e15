//! The linker: `const fn`s that walk a root's shapes, check them, unroll them and render the form.
//!
//! The compiler limits each constant's steps and how deeply calls nest. So a form is made in three
//! constants (a [`Unrolled`], an [`Outline`] and the bytes), and no pass recurses from type to type.
//! A pass that finds a mistake panics, which is a compile error on the user's line.

mod collect;
mod cycles;
mod doc;
mod fit;
mod lacking;
mod list;
mod merge;
mod message;
mod objects;
mod outline;
mod prune;
mod render;
mod unroll;
mod values;

use self::collect::Graph;
pub use self::cycles::nesting;
pub use self::doc::escape;
pub use self::fit::check_field;
use self::list::{Index, List};
use self::message::refuse;
pub use self::outline::Outline;
use self::unroll::Instance;
use crate::shape::Shape;

const MAX_TYPES: usize = 1024;
/// Types, counting each level of a recursive one.
const MAX_INSTANCES: usize = 2048;
/// In bytes. Above this, rustc warns of a long evaluation, and nothing can silence it.
const MAX_SIZE: usize = 400 * 1024;

/// A checked and unrolled form.
pub struct Unrolled {
    graph: Graph,
    /// In order of first visit. The root is first.
    instances: List<Instance, MAX_INSTANCES>,
    index: Index<{ 2 * MAX_INSTANCES }>,
    /// The instances, each after all that it contains.
    bottom_up: [u16; MAX_INSTANCES],
}

impl Unrolled {
    #[track_caller]
    pub const fn new(root: &'static Shape) -> Self {
        let mut graph = Graph::collect(root);
        graph.check_generic_fields();
        graph.check_unbounded_cycles();
        graph.check_merged_names();
        graph.find_cycles();
        let mut plan = Self {
            graph,
            instances: List::new(),
            index: Index::new(),
            bottom_up: [0; _],
        };
        plan.unroll();
        plan.prune();
        plan
    }
}

/// A rendered form, as text.
pub const fn text(bytes: &[u8]) -> &str {
    match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) => panic!("a form is made of whole strings"),
    }
}

#[track_caller]
const fn too_large(root: &str, limit: &str) -> ! {
    refuse(&[
        "the form of `",
        root,
        "` unrolls past ",
        limit,
        "; lower a `depth`, flatten fewer enums, or split the form",
    ])
}
