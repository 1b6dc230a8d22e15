//! Ends a string with the rest of a passage.

use unicode_normalization::UnicodeNormalization;

use super::graph::{Graph, Node};
use super::scalar::{Offer, Started};
use super::spelling;
use crate::passages::{Passages, plain};
use crate::plan::TextRule;

/// A passage that may yet fit its rule.
struct Run {
    /// Where the part of it that has not been written begins.
    from: usize,
    node: Node,
    chars: usize,
}

/// Offers what may follow `started` so that it is a passage, and within `rule`.
pub(super) fn complete(
    graph: &mut Graph,
    rule: &TextRule,
    passages: &Passages,
    started: Started<'_>,
    offer: Offer<'_>,
) -> bool {
    if started.pending.is_empty() {
        return sweep(graph, rule, passages, started, offer).is_some();
    }
    let ranges = spelling::ranges(started.pending).into_iter();
    ranges
        .flat_map(|it| passages.characters().range(it))
        .any(|c| {
            let longer = Started {
                text: &format!("{}{c}", started.text),
                chars: started.chars + 1,
                pending: &[],
            };
            sweep(graph, rule, passages, longer, &mut |more| {
                offer(&format!("{c}{more}"))
            })
            .is_some()
        })
}

/// Follows all places that begin as `started` side by side, so that the text is read once.
fn sweep(
    graph: &mut Graph,
    rule: &TextRule,
    passages: &Passages,
    started: Started<'_>,
    offer: Offer<'_>,
) -> Option<()> {
    let (prefix, text, first) = (
        plain(started.text),
        passages.plain(),
        graph.after(started.text)?,
    );
    let mut ends = passages
        .starts(&prefix)
        .map(|start| start + prefix.len())
        .peekable();
    let boundary_from = |at: usize| (at..=text.len()).find(|&it| passages.is_boundary(it));
    let read = |graph: &mut Graph, run: &mut Run, piece: &str| {
        let mut step = |c: char| {
            (run.node, run.chars) = (
                graph.step(run.node, c.encode_utf8(&mut [0; 4]).as_bytes())?,
                run.chars + 1,
            );
            Some(())
        };
        let is_alive = if piece.is_ascii() {
            piece.chars().try_for_each(&mut step)
        } else {
            piece.nfc().try_for_each(step)
        };
        is_alive.is_some() && run.chars <= rule.max
    };
    let (mut runs, mut at, mut must_differ) = (Vec::<Run>::new(), 0, false);
    loop {
        if runs.is_empty() {
            at = boundary_from(*ends.peek()?)?;
        }
        while let Some(from) = ends.next_if(|&it| it <= at) {
            let mut run = Run {
                from,
                node: first,
                chars: started.chars,
            };
            runs.extend(read(graph, &mut run, &text[from..at]).then_some(run));
        }
        for run in runs.iter().filter(|it| it.chars >= rule.min) {
            if graph.accepts(run.node) {
                if offer(&String::from_iter(text[run.from..at].nfc())) {
                    return Some(());
                }
                must_differ = true;
            }
        }
        // Of two that are long enough and in one state, the shorter has more room.
        for index in (0..runs.len()).rev().filter(|_| !must_differ) {
            let is_like = |it: &Run| it.node == runs[index].node && it.chars >= rule.min;
            if runs[index + 1..].iter().any(is_like) {
                runs.remove(index);
            }
        }
        let next = boundary_from(at + 1)?;
        runs.retain_mut(|run| read(graph, run, &text[at..next]));
        at = next;
    }
}
