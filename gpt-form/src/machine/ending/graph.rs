//! The patterns of one string together, as a graph in which to look for a way to a match.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;

use regex_syntax::utf8::Utf8Sequences;

use crate::pattern::{Automaton, State, Walker};

/// How many pairs of a node and a length one search may meet.
const MAX_VISITS: usize = 200_000;

/// A position in [`Graph::nodes`].
pub(super) type Node = usize;

/// A text that ends in a match, and its count of characters.
type Tail = (Arc<str>, usize);

pub(super) struct Graph {
    /// Each after the era in which its states are good.
    walkers: Vec<(usize, Walker)>,
    /// Each byte in order of merit, with its class in all of the patterns.
    alphabet: [(u8, u8); 256],
    nodes: Vec<Known>,
    ids: HashMap<Vec<State>, Node>,
    /// By where it starts and how long it must be: the shortest text that ends in a match.
    shortest: HashMap<(Node, usize), Option<Tail>>,
    scratch: Vec<State>,
}

struct Known {
    /// One for each pattern.
    states: Vec<State>,
    /// A character that leads to each of the next nodes.
    edges: Option<Arc<[(char, Node)]>>,
}

impl Graph {
    pub fn new<'a>(
        automata: impl Iterator<Item = &'a Arc<Automaton>> + Clone,
        alphabet: [u8; 256],
    ) -> Self {
        let mut walkers = Vec::from_iter(automata.clone().map(|it| it.walker()));
        let states = Vec::from_iter(walkers.iter_mut().map(Walker::start));
        // A class is a range of bytes.
        let mut classes = [0; 256];
        for byte in 1..=u8::MAX {
            let is_new = automata
                .clone()
                .any(|it| it.class(byte) != it.class(byte - 1));
            classes[usize::from(byte)] = classes[usize::from(byte - 1)] + u8::from(is_new);
        }
        Self {
            walkers: walkers.into_iter().map(|it| (it.era(), it)).collect(),
            alphabet: alphabet.map(|it| (it, classes[usize::from(it)])),
            ids: HashMap::from([(states.clone(), 0)]),
            nodes: vec![Known {
                states,
                edges: None,
            }],
            shortest: HashMap::new(),
            scratch: Vec::new(),
        }
    }

    /// Whether a pattern has forgotten its states. Nothing leads anywhere then.
    pub fn is_stale(&self) -> bool {
        self.walkers
            .iter()
            .any(|(era, walker)| walker.era() != *era)
    }

    pub fn after(&mut self, text: &str) -> Option<Node> {
        self.step(0, text.as_bytes())
    }

    /// Where `bytes` lead, unless a pattern is lost there.
    pub fn step(&mut self, node: Node, bytes: &[u8]) -> Option<Node> {
        self.scratch.clear();
        for ((era, walker), &state) in self.walkers.iter_mut().zip(&self.nodes[node].states) {
            let next = (walker.era() == *era).then(|| walker.feed(state, bytes))?;
            self.scratch
                .push(Some(next).filter(|it| !it.is_dead() && walker.era() == *era)?);
        }
        if self.scratch == self.nodes[node].states {
            return Some(node);
        }
        Some(self.ids.get(&self.scratch).copied().unwrap_or_else(|| {
            let states = self.scratch.clone();
            self.ids.insert(states.clone(), self.nodes.len());
            self.nodes.push(Known {
                states,
                edges: None,
            });
            self.nodes.len() - 1
        }))
    }

    pub fn accepts(&mut self, node: Node) -> bool {
        let mut all = self.walkers.iter_mut().zip(&self.nodes[node].states);
        all.all(|((era, walker), &state)| walker.era() == *era && walker.accepts(state))
    }

    /// For each node that a character within `ranges` leads to, the best such character.
    pub fn steps_within(
        &mut self,
        node: Node,
        ranges: &[RangeInclusive<char>],
    ) -> Vec<(char, Node)> {
        let mut steps = Vec::<(char, Node)>::new();
        for sequence in ranges
            .iter()
            .flat_map(|it| Utf8Sequences::new(*it.start(), *it.end()))
        {
            let mut reached = vec![([0; 4], node)];
            for (index, range) in sequence.as_slice().iter().enumerate() {
                let (before, mut is_tried) = (std::mem::take(&mut reached), [false; 256]);
                for (byte, class) in self.alphabet.into_iter().take_while(|_| !before.is_empty()) {
                    if !range.matches(byte)
                        || std::mem::replace(&mut is_tried[usize::from(class)], true)
                    {
                        continue;
                    }
                    for &(mut bytes, from) in &before {
                        bytes[index] = byte;
                        let next = self
                            .step(from, &[byte])
                            .filter(|&it| reached.iter().all(|old: &(_, _)| old.1 != it));
                        reached.extend(next.map(|it| (bytes, it)));
                    }
                }
            }
            for (bytes, next) in reached {
                let c = String::from_utf8_lossy(&bytes).chars().next();
                steps.extend(
                    c.filter(|_| steps.iter().all(|it| it.1 != next))
                        .map(|c| (c, next)),
                );
            }
        }
        steps
    }

    fn edges(&mut self, node: Node) -> Arc<[(char, Node)]> {
        if self.nodes[node].edges.is_none() {
            self.nodes[node].edges = Some(self.steps_within(node, &['\0'..=char::MAX]).into());
        }
        self.nodes[node]
            .edges
            .clone()
            .expect("they were just found")
    }

    /// Characters from which to count on, to meet many of those that may follow `node`.
    pub fn some_characters(&mut self, node: Node) -> Vec<char> {
        let mut chars = vec!['\0', '@', 'À'];
        chars.extend(self.edges(node).iter().map(|it| it.0));
        chars
    }

    /// The lower, the better `c` suits an ending.
    pub fn rank(&self, c: char) -> usize {
        let is_it = |it: &(u8, u8)| c.is_ascii() && u32::from(it.0) == u32::from(c);
        self.alphabet.iter().position(is_it).unwrap_or(256)
    }

    /// The shortest text of at least `least` characters that leads from `node` to a match, and its length.
    pub fn shortest(&mut self, node: Node, least: usize) -> Option<Tail> {
        if self.walkers.is_empty() {
            let filler = self.alphabet.iter().map(|it| it.0).find(u8::is_ascii)?;
            return Some((char::from(filler).to_string().repeat(least).into(), least));
        }
        if !self.shortest.contains_key(&(node, least)) {
            let found = self.search(node, least);
            self.shortest.insert((node, least), found);
        }
        self.shortest[&(node, least)].clone()
    }

    fn search(&mut self, start: Node, least: usize) -> Option<Tail> {
        // Each visit has its node, how many characters it still needs, the visit before it, and the character between.
        let (mut visits, mut seen) = (
            vec![(start, least, 0, ' ')],
            HashSet::from([(start, least)]),
        );
        for index in 0..MAX_VISITS {
            let &(node, needs, ..) = visits.get(index)?;
            if needs == 0 && self.accepts(node) {
                let back = std::iter::successors(Some(index), |&it| Some(visits[it].2));
                let chars = Vec::from_iter(back.take_while(|&it| it > 0).map(|it| visits[it].3));
                return Some((String::from_iter(chars.iter().rev()).into(), chars.len()));
            }
            let needs = needs.saturating_sub(1);
            for &(c, next) in self.edges(node).iter() {
                visits.extend(
                    seen.insert((next, needs))
                        .then_some((next, needs, index, c)),
                );
            }
        }
        None
    }
}
