//! A model's tokens, as a trie.

use std::fmt::{self, Debug, Formatter};
use std::ops::Range;

/// The tokens of a model. It takes some milliseconds to make, so keep it as long as the model.
pub struct Vocabulary {
    /// The bytes of all tokens, and where each one ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
    pub(super) end: u32,
    /// For each token that is whole characters with no meaning in a string, how many. It is 0 for any other.
    pub(super) plain: Vec<u8>,
    /// All ids, in the order of `plain`.
    by_chars: Vec<u32>,
    /// The ids of the tokens that have a quote.
    pub(super) quoting: Vec<u32>,
    /// The ids of the tokens that have bytes, in the order of those.
    sorted: Vec<u32>,
    /// The trie, breadth first, with each node's last byte apart so that it can be searched.
    nodes: Vec<Node>,
    labels: Vec<u8>,
    /// Which bytes are a token by themselves.
    singles: [bool; 256],
}

/// The tokens that have one prefix.
#[derive(Clone)]
pub(super) struct Node {
    /// Positions in `sorted`. The first `exact` of them are just the prefix.
    tokens: Range<u32>,
    exact: u32,
    children: Range<u32>,
}

impl Vocabulary {
    /// `tokens` has the bytes of each token in the order of their ids, and none for a special one. `end` is the id of the token
    /// that ends a reply.
    pub fn new(tokens: impl IntoIterator<Item: AsRef<[u8]>>, end: u32) -> Self {
        let (mut bytes, mut ends, mut plain) = (Vec::new(), vec![0], Vec::new());
        let mut quoting = Vec::new();
        for (id, token) in (0..).zip(tokens) {
            let token = if id == end { &[] } else { token.as_ref() };
            let text = str::from_utf8(token)
                .ok()
                .filter(|it| !it.contains(|c| matches!(c, '"' | '\\' | ..' ')));
            plain.push(
                text.and_then(|it| it.chars().count().try_into().ok())
                    .unwrap_or(0),
            );
            quoting.extend(token.contains(&b'"').then_some(id));
            bytes.extend_from_slice(token);
            ends.push(bytes.len());
        }
        let mut by_chars = Vec::from_iter(0..plain.len() as u32);
        by_chars.sort_by_key(|&it| plain[it as usize]);
        let mut vocabulary = Self {
            by_chars,
            quoting,
            bytes,
            ends,
            end,
            plain,
            sorted: Vec::new(),
            nodes: Vec::new(),
            labels: vec![0],
            singles: [false; 256],
        };
        vocabulary.grow_trie();
        vocabulary
    }

    fn grow_trie(&mut self) {
        let mut sorted =
            Vec::from_iter((0..self.len() as u32).filter(|&it| !self.bytes(it).is_empty()));
        sorted.sort_by_key(|&it| self.bytes(it));
        let (mut prefixes, mut nodes, mut labels) =
            (vec![(0..sorted.len(), 0)], Vec::new(), vec![0]);
        while let Some((tokens, depth)) = prefixes.get(nodes.len()).cloned() {
            let (first, mut start) = (prefixes.len(), tokens.start);
            let byte = |id: u32| self.bytes(id).get(depth).copied();
            let exact = sorted[tokens.clone()].partition_point(|&it| byte(it).is_none());
            for group in sorted[tokens.clone()].chunk_by(|&a, &b| byte(a) == byte(b)) {
                if let Some(label) = byte(group[0]) {
                    prefixes.push((start..start + group.len(), depth + 1));
                    labels.push(label);
                }
                start += group.len();
            }
            nodes.push(Node {
                tokens: tokens.start as u32..tokens.end as u32,
                exact: exact as u32,
                children: first as u32..prefixes.len() as u32,
            });
        }
        (self.sorted, self.nodes, self.labels) = (sorted, nodes, labels);
        self.singles = std::array::from_fn(|byte| self.prefixes(&[byte as u8]).next().is_some());
    }

    pub(super) fn len(&self) -> usize {
        self.plain.len()
    }

    /// It is empty for a special token, and for an id that there is none of.
    #[inline]
    pub(super) fn bytes(&self, id: u32) -> &[u8] {
        match self.ends.get(id as usize..) {
            Some(&[start, end, ..]) => &self.bytes[start..end],
            _ => &[],
        }
    }

    /// All tokens but the plain ones of more than `chars` characters.
    pub(super) fn within(&self, chars: usize) -> &[u32] {
        let fits = |&id: &u32| usize::from(self.plain[id as usize]) <= chars;
        &self.by_chars[..self.by_chars.partition_point(fits)]
    }

    pub(super) fn has_byte(&self, byte: u8) -> bool {
        self.singles[usize::from(byte)]
    }

    pub(super) fn root(&self) -> &Node {
        &self.nodes[0]
    }

    pub(super) fn children(&self, node: &Node) -> impl Iterator<Item = (u8, &Node)> {
        let span = node.children.start as usize..node.children.end as usize;
        self.labels[span.clone()]
            .iter()
            .copied()
            .zip(&self.nodes[span])
    }

    /// The tokens that are the prefix of `node`, and those that are longer.
    pub(super) fn tokens(&self, node: &Node) -> (&[u32], &[u32]) {
        self.sorted[node.tokens.start as usize..node.tokens.end as usize]
            .split_at(node.exact as usize)
    }

    /// The tokens that `text` begins with, and their lengths, from the shortest.
    fn prefixes<'a>(&'a self, text: &'a [u8]) -> impl Iterator<Item = (u32, usize)> + 'a {
        let nodes = text.iter().scan(self.root(), |node, byte| {
            let first = node.children.start as usize;
            *node = &self.nodes[first
                + self.labels[first..node.children.end as usize]
                    .binary_search(byte)
                    .ok()?];
            Some(*node)
        });
        nodes
            .zip(1..)
            .filter_map(|(node, len)| Some((*self.tokens(node).0.first()?, len)))
    }

    /// Whether `count` tokens can write `text`.
    pub(super) fn fits(&self, text: &[u8], count: usize) -> bool {
        let greedily = || {
            let longest = |&at: &usize| Some(at + self.prefixes(&text[at..]).last()?.1);
            std::iter::successors(Some(0), longest)
                .take(count.saturating_add(1))
                .last()
                == Some(text.len())
        };
        text.len() <= count && text.iter().all(|&it| self.has_byte(it))
            || greedily()
            || self.split(text).is_some_and(|it| it.len() <= count)
    }

    /// The fewest tokens that write `text`, the longer ones first where there is a choice.
    pub(super) fn split(&self, text: &[u8]) -> Option<Vec<u32>> {
        // From each offset: how many tokens are left, and the first of them with its length.
        let mut best = vec![None::<(usize, u32, usize)>; text.len() + 1];
        best[text.len()] = Some((0, 0, 0));
        for at in (0..text.len()).rev() {
            let ways = self
                .prefixes(&text[at..])
                .filter_map(|(id, len)| Some((best[at + len]?.0 + 1, id, len)));
            best[at] = ways.min_by_key(|it| (it.0, usize::MAX - it.2));
        }
        let (mut tokens, mut at) = (Vec::new(), 0);
        while let (1.., id, len) = best[at]? {
            tokens.push(id);
            at += len;
        }
        Some(tokens)
    }
}

impl Debug for Vocabulary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vocabulary")
            .field("tokens", &self.len())
            .field("end", &self.end)
            .finish()
    }
}
