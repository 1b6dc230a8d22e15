//! Ends a string with the rest of a passage.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use super::graph::Graph;
use super::scalar::{Offer, Started};
use super::spelling;
use crate::passages::{Passages, plain};
use crate::plan::TextRule;

/// Offers what may follow `started` so that it is a passage, and within `rule`.
pub(super) fn complete(
    graph: &mut Graph,
    rule: &TextRule,
    passages: &Passages,
    started: Started<'_>,
    offer: Offer<'_>,
) -> bool {
    let (prefix, text) = (plain(started.text), passages.plain());
    let ends = || passages.starts(&prefix).map(|start| start + prefix.len());
    // One character, with all that combines with it.
    let cluster =
        |at: usize| Some(&text[at..(at + 1..=text.len()).find(|&it| passages.is_boundary(it))?]);
    if !started.pending.is_empty() {
        let spaces = || ('\0'..='\u{3000}').filter(|c| c.is_whitespace());
        let mut nexts = BTreeSet::from_iter(prefix.ends_with(' ').then_some(' '));
        for cluster in ends().filter_map(cluster) {
            nexts.extend(cluster.chars().take(1).chain(cluster.nfc().take(1)));
        }
        if nexts.contains(&' ') {
            nexts.extend(spaces());
        }
        let is_spelled =
            |c: &char| spelling::rest(Vec::new(), &c.to_string(), started.pending).is_some();
        return nexts.into_iter().filter(is_spelled).any(|c| {
            let longer = Started {
                text: &format!("{}{c}", started.text),
                chars: started.chars + 1,
                pending: &[],
            };
            complete(graph, rule, passages, longer, &mut |more| {
                offer(&format!("{c}{more}"))
            })
        });
    }
    let Some(first) = graph.after(started.text) else {
        return false;
    };
    // A pattern that is never lost and never matches would have every passage tried.
    let mut fuel = 16 * text.len() + 100_000;
    for mut end in ends() {
        let (mut node, mut chars, mut more) = (first, started.chars, String::new());
        while chars <= rule.max && fuel > 0 {
            if chars >= rule.min && passages.is_boundary(end) && graph.accepts(node) && offer(&more)
            {
                return true;
            }
            let Some(cluster) = cluster(end) else { break };
            let before = more.len();
            more.extend(cluster.nfc());
            let Some(next) = graph.step(node, &more.as_bytes()[before..]) else {
                break;
            };
            (node, end, fuel) = (next, end + cluster.len(), fuel - 1);
            chars += more[before..].chars().count();
        }
    }
    false
}
