//! Refuses recursion with no `depth`, and groups the types that reach each other.

use super::collect::{Graph, Move, Walk};
use super::list::List;
use super::message::{Message, refuse};
use super::{MAX_TYPES, too_large};

impl Graph {
    /// Looks for a cycle among the types that have no `depth`.
    #[track_caller]
    pub const fn check_unbounded_cycles(&self) {
        let (mut entered, mut left) = ([false; MAX_TYPES], [false; MAX_TYPES]);
        let mut walk = Walk::<MAX_TYPES>::new();
        let mut start = 0;
        while start < self.nodes.len {
            if !entered[start] && self.nodes.at(start).depth.is_none() {
                entered[start] = true;
                walk.enter(self, start, 0);
            }
            while let Some(step) = walk.next(self) {
                match step {
                    Move::Leave(visit) => left[visit.node] = true,
                    Move::Mention(_, node) if left[node] || self.nodes.at(node).depth.is_some() => {
                    }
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
            "; add #[form(depth = N)] to `",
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
                        self.nodes.at_mut(node).reaches_cycle = true;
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
        if !self.nodes.at(first).reaches_cycle {
            let (mut mention, end) = self.nodes.at(first).mentions;
            while mention < end {
                let reaches_cycle = self.nodes.at(self.mentions[mention] as usize).reaches_cycle;
                self.nodes.at_mut(first).reaches_cycle |= reaches_cycle;
                mention += 1;
            }
            // A type outside every cycle has no levels to count.
            self.nodes.at_mut(first).depth = None;
            return;
        }
        let (mut index, mut stride) = (start, 1_u64);
        while index < open.len {
            let node = self.nodes.at_mut(*open.at(index));
            (node.cycle, node.reaches_cycle, node.stride) = (Some(first), true, stride);
            if let Some(depth) = node.depth {
                stride = stride.saturating_mul(depth as u64 + 1);
            }
            index += 1;
        }
        if stride > u64::MAX / MAX_TYPES as u64 {
            too_large(self.root(), "2048 types, counting each level");
        }
    }
}
