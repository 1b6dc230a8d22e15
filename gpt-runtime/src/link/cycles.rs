//! Refuses recursion with no `depth`, and groups the types that reach each other.

use super::collect::{Graph, Move, Walk};
use super::list::List;
use super::message::{Message, refuse};
use super::{MAX_TYPES, too_large};
use crate::read::Nesting;
use crate::shape::{Depth, Shape};

/// How the levels of a type with `auto` are counted. The reader asks the linker, so that the two agree.
#[track_caller]
pub const fn nesting(shape: &'static Shape) -> Nesting {
    let mut graph = Graph::collect(shape);
    graph.find_cycles();
    let node = graph.nodes.at(0);
    Nesting {
        counter: node.counter,
        depth: if let Some(depth) = node.depth {
            depth
        } else {
            0
        },
    }
}

impl Graph {
    const fn is_bounded(&self, node: usize) -> bool {
        let node = self.nodes.at(node);
        node.depth.is_some() || matches!(node.definition.depth, Depth::Fallback(_))
    }

    /// Looks for a cycle among the types that have no `depth`.
    #[track_caller]
    pub const fn check_unbounded_cycles(&self) {
        let (mut entered, mut left) = ([false; MAX_TYPES], [false; MAX_TYPES]);
        let mut walk = Walk::<MAX_TYPES>::new();
        let mut start = 0;
        while start < self.nodes.len {
            if !entered[start] && !self.is_bounded(start) {
                entered[start] = true;
                walk.enter(self, start, 0);
            }
            while let Some(step) = walk.next(self) {
                match step {
                    Move::Leave(visit) => left[visit.node] = true,
                    Move::Mention(_, node) if left[node] || self.is_bounded(node) => {}
                    Move::Mention(_, node) if entered[node] => self.unbounded(&walk, node),
                    Move::Mention(_, node) => {
                        entered[node] = true;
                        walk.enter(self, node, 0);
                    }
                }
            }
            start += 1;
        }
    }

    #[track_caller]
    const fn unbounded(&self, walk: &Walk<MAX_TYPES>, first: usize) -> ! {
        let mut cycle = Message::<1024>::new();
        let (mut index, mut within) = (0, false);
        while index < walk.path.len {
            let node = walk.path.at(index).node;
            within |= node == first;
            if within {
                cycle.push(self.nodes.at(node).definition.label);
                cycle.push(" -> ");
            }
            index += 1;
        }
        let label = self.nodes.at(first).definition.label;
        refuse(&[
            "unbounded recursion: ",
            cycle.text(),
            label,
            "; add #[form(depth = N)] or #[form(auto)] to `",
            label,
            "`",
        ])
    }

    /// Finds the strongly connected components, by Gabow's path-based method.
    #[track_caller]
    pub const fn find_cycles(&mut self) {
        // The types whose component is still open, and where in that list each open component begins.
        let (mut open, mut starts) = (
            List::<usize, MAX_TYPES>::new(),
            List::<usize, MAX_TYPES>::new(),
        );
        let (mut position, mut closed) = ([None; MAX_TYPES], [false; MAX_TYPES]);
        let mut walk = Walk::<MAX_TYPES>::new();
        let mut entering = Some(0);
        loop {
            if let Some(node) = entering.take() {
                let at = open.push(node);
                position[node] = Some(at);
                starts.push(at);
                walk.enter(self, node, at);
            }
            match walk.next(self) {
                None => return,
                Some(Move::Mention(_, node)) => match position[node] {
                    None => entering = Some(node),
                    Some(_) if closed[node] => {}
                    Some(at) => {
                        self.nodes.at_mut(node).recurs = true;
                        while *starts.last() > at {
                            starts.len -= 1;
                        }
                    }
                },
                Some(Move::Leave(visit)) if *starts.last() == visit.mark => {
                    self.close(&open, visit.mark);
                    starts.len -= 1;
                    while open.len > visit.mark {
                        closed[*open.last()] = true;
                        open.len -= 1;
                    }
                }
                Some(Move::Leave(_)) => {}
            }
        }
    }

    /// Finishes the component that is `open` from `start` on. If it is a cycle, its first type is marked so.
    #[track_caller]
    const fn close(&mut self, open: &List<usize, MAX_TYPES>, start: usize) {
        let first = *open.at(start);
        if !self.nodes.at(first).recurs {
            // A type outside every cycle has no levels to count.
            self.nodes.at_mut(first).depth = None;
            return;
        }
        let shared = self.fall_back(open, start);
        let (mut index, mut stride) = (start, shared.depth as u64 + 1);
        while index < open.len {
            let node = self.nodes.at_mut(*open.at(index));
            (node.cycle, node.stride) = (Some(first), stride);
            match (node.depth, node.definition.depth) {
                (Some(_), Depth::Fallback(_)) => {
                    (node.depth, node.counter, node.stride) =
                        (Some(shared.depth), shared.counter, 1)
                }
                (Some(depth), _) => stride = stride.saturating_mul(depth as u64 + 1),
                (None, _) => {}
            }
            index += 1;
        }
        if stride > u64::MAX / MAX_TYPES as u64 {
            too_large(self.root(), "2048 types, counting each level");
        }
    }

    /// Gives a depth to each type of a cycle that needs its fallback. They share one count, or else their
    /// levels would multiply.
    const fn fall_back(&mut self, open: &List<usize, MAX_TYPES>, mut index: usize) -> Nesting {
        let mut shared = Nesting {
            counter: self.nodes.at(*open.at(index)).id,
            depth: 0,
        };
        while index < open.len {
            let node = *open.at(index);
            if let Depth::Fallback(depth) = self.nodes.at(node).definition.depth
                && self.holds_itself(node)
            {
                let node = self.nodes.at_mut(node);
                node.depth = Some(depth);
                if shared.depth == 0 || node.id.0 < shared.counter.0 {
                    shared.counter = node.id;
                }
                if depth > shared.depth {
                    shared.depth = depth;
                }
            }
            index += 1;
        }
        shared
    }

    /// Whether a type reaches itself without passing one that has a `depth` of its own.
    const fn holds_itself(&self, start: usize) -> bool {
        let (mut walk, mut entered) = (Walk::<MAX_TYPES>::new(), [false; MAX_TYPES]);
        walk.enter(self, start, 0);
        while let Some(step) = walk.next(self) {
            match step {
                Move::Mention(_, node) if node == start => return true,
                Move::Mention(_, node)
                    if !entered[node]
                        && !matches!(self.nodes.at(node).definition.depth, Depth::Own(_)) =>
                {
                    entered[node] = true;
                    walk.enter(self, node, 0);
                }
                _ => {}
            }
        }
        false
    }
}
