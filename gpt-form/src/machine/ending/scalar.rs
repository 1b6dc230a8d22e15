//! Ends a scalar, in as many different ways as are needed.

use std::collections::VecDeque;

use super::graph::Graph;
use super::open::Taken;
use super::{Endings, MAX_BYTES, number, quote, spelling};
use crate::Id;
use crate::decimal::Decimal;
use crate::plan::{Plan, TextRule};

/// What has been written of a scalar.
#[derive(Clone, Copy)]
pub(super) enum Begun<'a> {
    Nothing,
    Word(&'a [u8]),
    Number(&'a str),
    String(Started<'a>),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Started<'a> {
    pub text: &'a str,
    pub chars: usize,
    /// The start of one more character, or of its escape.
    pub pending: &'a [u8],
}

/// Is given one completion after another, until it returns true. So does whatever it is passed to.
pub(super) type Offer<'a> = &'a mut dyn FnMut(&str) -> bool;

impl Begun<'_> {
    /// What is left to write of the string `whole`, if it can become that.
    pub fn rest_of(self, whole: &str) -> Option<Vec<u8>> {
        match self {
            Self::Nothing => spelling::rest(vec![b'"'], whole, &[]),
            Self::String(it) => {
                spelling::rest(Vec::new(), whole.strip_prefix(it.text)?, it.pending)
            }
            _ => None,
        }
    }
}

impl Endings {
    /// What is left to write of `count` scalars for the place `id`, none of which is `taken`.
    pub(super) fn scalars(
        &mut self,
        plan: &Plan,
        id: Id,
        begun: Begun<'_>,
        count: usize,
        mut taken: Option<&mut Taken<'_>>,
    ) -> Option<Vec<Vec<u8>>> {
        let (slot, mut found) = (plan.slot(id), Vec::new());
        let mut offer = |rest: Option<Vec<u8>>, identify: &dyn Fn(&mut Vec<u8>)| {
            let is_new = |_: &Vec<u8>| {
                taken.as_mut().is_none_or(|taken| {
                    let mut identity = Vec::new();
                    identify(&mut identity);
                    taken.claim(identity)
                })
            };
            found.extend(rest.filter(is_new));
            found.len() == count
        };
        let (word, digits, string) = match begun {
            Begun::Nothing => (Some(&[][..]), Some(""), Some(Started::default())),
            Begun::Word(it) => (Some(it), None, None),
            Begun::Number(it) => (None, Some(it), None),
            Begun::String(it) => (None, None, Some(it)),
        };
        let is_done = word.is_some_and(|begun| {
            let words = [
                (&b"null"[..], slot.null),
                (b"true", slot.truth[1]),
                (b"false", slot.truth[0]),
            ];
            let mut words = words.into_iter().filter(|it| it.1).map(|it| it.0);
            words.any(|word| {
                offer(word.strip_prefix(begun).map(Vec::from), &|out| {
                    out.extend(word)
                })
            })
        }) || digits.is_some_and(|begun| {
            number::complete(&slot.numbers, begun, &mut |whole| {
                offer(Some(whole[begun.len()..].into()), &|out| {
                    Decimal::of(whole).write_canonical(out)
                })
            })
        }) || string.is_some_and(|started| {
            let opening = if matches!(begun, Begun::Nothing) {
                "\""
            } else {
                ""
            };
            let mut offer = |more: &str| {
                let rest = spelling::rest(opening.into(), more, started.pending);
                offer(rest, &|out| {
                    out.extend(["\"", started.text, more].concat().bytes())
                })
            };
            let listed = slot
                .words
                .from(started.text.as_bytes())
                .map(|it| &it[started.text.len()..]);
            // Of many, the shortest of the first few will do.
            let shortest = listed.clone().take(16).min_by_key(|it| it.len());
            shortest.into_iter().chain(listed).any(&mut offer)
                || slot.texts.iter().any(|rule| {
                    let graph = self.graph(plan, rule);
                    match &rule.passages {
                        Some(passages) => {
                            quote::complete(graph, rule, passages, started, &mut offer)
                        }
                        None => complete(graph, rule, started, &mut offer),
                    }
                })
        });
        is_done.then_some(found)
    }

    fn graph(&mut self, plan: &Plan, rule: &TextRule) -> &mut Graph {
        if self.graphs.get(&rule.patterns).is_none_or(Graph::is_stale) {
            let automata = rule.patterns.iter().map(|&it| &plan.patterns[it].automaton);
            self.graphs
                .insert(rule.patterns.clone(), Graph::new(automata, self.alphabet));
        }
        self.graphs
            .get_mut(&rule.patterns)
            .expect("it was just made")
    }
}

/// Offers what may follow `started` under `rule`: first the shortest, and then the shortest after ever longer starts.
fn complete(graph: &mut Graph, rule: &TextRule, started: Started<'_>, offer: Offer<'_>) -> bool {
    let Some(first) = graph.after(started.text).filter(|_| rule.min <= MAX_BYTES) else {
        return false;
    };
    let (mut untried, mut tried) = (VecDeque::new(), VecDeque::new());
    match started.pending {
        [] => untried.push_back((String::new(), first)),
        pending => {
            for (c, node) in graph.steps_within(first, &spelling::ranges(pending)) {
                untried.push_back((c.into(), node));
            }
        }
    }
    // The neighbours of a pending character are tried only if it will not do itself.
    let mut neighbours = Vec::from_iter(untried.iter().filter_map(|it| it.0.chars().next()));
    loop {
        while let Some((start, node)) = untried.pop_front() {
            let chars = started.chars + start.chars().count();
            let Some((tail, len)) = graph.shortest(node, rule.min.saturating_sub(chars)) else {
                continue;
            };
            if chars + len <= rule.max {
                if offer(&(start.clone() + &tail)) {
                    return true;
                }
                tried.extend((chars < rule.max).then_some((start, node)));
            }
        }
        let (start, node, firsts) = match (std::mem::take(&mut neighbours), &mut tried) {
            (firsts, _) if !firsts.is_empty() => (String::new(), first, firsts),
            (_, tried) => match tried.pop_front() {
                Some((start, node)) => (start, node, graph.some_characters(node)),
                None => return false,
            },
        };
        let mut chars = Vec::from_iter(firsts.into_iter().flat_map(|c| (c..=char::MAX).take(64)));
        chars.sort_by_key(|&c| (graph.rank(c), c));
        chars.dedup();
        let is_spelled = |c: char| {
            !start.is_empty()
                || spelling::rest(Vec::new(), c.encode_utf8(&mut [0; 4]), started.pending).is_some()
        };
        for c in chars.into_iter().filter(|&c| is_spelled(c)) {
            let next = graph.step(node, c.encode_utf8(&mut [0; 4]).as_bytes());
            untried.extend(next.map(|next| (format!("{start}{c}"), next)));
        }
    }
}
