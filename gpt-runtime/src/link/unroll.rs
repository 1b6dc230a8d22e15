//! Unrolls recursion: a type becomes one instance for each set of levels that it can stand at.

use super::collect::{Move, Node, Walk};
use super::{MAX_INSTANCES, MAX_TYPES, Unrolled, too_large};
use crate::limits::Limits;
use crate::shape::{Definition, Shape};

/// A type at one place in the recursion.
#[derive(Clone, Copy)]
pub(super) struct Instance {
    pub definition: &'static Definition,
    pub node: usize,
    /// How often each type of its cycle has been entered, one digit for each.
    levels: u64,
    /// The number in its name: its own count, or that of the type around it. Zero for none.
    pub level: u32,
    /// Whether its type cannot be entered again.
    pub last: bool,
    /// The branches that it has when merged into an object. Zero if it admits no value.
    pub ways: usize,
}

impl Unrolled {
    #[track_caller]
    pub(super) const fn unroll(&mut self) {
        let mut walk = Walk::<MAX_INSTANCES>::new();
        let mut finished = 0;
        let root = self.instance(None, 0).expect("a depth is at least one");
        let root = self.add(root);
        walk.enter(&self.graph, 0, root);
        while let Some(step) = walk.next(&self.graph) {
            match step {
                Move::Mention(visit, node) => {
                    if let Some(instance) = self.instance(Some(visit.mark), node)
                        && self.index.get(key(&instance)).is_none()
                    {
                        let added = self.add(instance);
                        walk.enter(&self.graph, node, added);
                    }
                }
                Move::Leave(visit) => {
                    self.bottom_up[finished] = visit.mark as u16;
                    finished += 1;
                }
            }
        }
    }

    #[track_caller]
    const fn add(&mut self, instance: Instance) -> usize {
        if self.instances.len == MAX_INSTANCES {
            too_large(self.graph.root(), "2048 types, counting each level");
        }
        self.index.set(key(&instance), self.instances.len);
        self.instances.push(instance)
    }

    /// What `node` is within the instance `outer`. `None` if that would pass its depth.
    const fn instance(&self, outer: Option<usize>, node: usize) -> Option<Instance> {
        let Node {
            definition,
            depth,
            cycle,
            stride,
            ..
        } = *self.graph.nodes.at(node);
        let mut instance = Instance {
            definition,
            node,
            levels: 0,
            level: 0,
            last: false,
            ways: 0,
        };
        if let (Some(cycle), Some(outer)) = (cycle, outer) {
            let outer = self.instances.at(outer);
            if matches!(self.graph.nodes.at(outer.node).cycle, Some(same) if same == cycle) {
                (instance.levels, instance.level) = (outer.levels, outer.level);
            }
        }
        if let Some(depth) = depth {
            let count = (instance.levels / stride % (depth as u64 + 1)) as u32;
            if count == depth {
                return None;
            }
            (instance.levels, instance.level, instance.last) =
                (instance.levels + stride, count + 1, count + 1 == depth);
        }
        Some(instance)
    }

    /// The instance that `shape` is within the instance `outer`, if it is a type that may stand there.
    pub(super) const fn resolve(
        &self,
        outer: usize,
        shape: &Shape,
        limits: &Limits,
    ) -> Option<usize> {
        let Some(id) = shape.target(limits) else {
            return None;
        };
        match self.instance(Some(outer), self.graph.node(id)) {
            Some(instance) => self.index.get(key(&instance)),
            None => None,
        }
    }

    pub(super) const fn node(&self, instance: usize) -> &Node {
        self.graph.nodes.at(self.instances.at(instance).node)
    }
}

const fn key(instance: &Instance) -> u64 {
    instance.levels * MAX_TYPES as u64 + instance.node as u64
}
