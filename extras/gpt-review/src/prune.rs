//! Removes from a graph what admits no value, and states the limits that are only implied.

use std::{collections::HashSet, mem::discriminant};

use super::graph::{ANY, Case, Graph, Id, List, Member, NEVER, Object, Span, Values};

pub fn prune(graph: &mut Graph) {
    rewrite(graph, |graph, id, case| match &mut case.shape {
        Values::Const(value) => graph.accepts(id, value),
        Values::Numbers(numbers) => !numbers.is_empty(),
        Values::Strings(text) => !text.len.is_empty(),
        Values::List(_) | Values::Object(_) => true,
    });
    for node in &mut graph.nodes {
        let mut seen = HashSet::new();
        node.cases
            .retain(|case| case.constant().is_none_or(|it| seen.insert(it.to_string())));
    }
    rewrite(graph, |graph, _, case| {
        if let Values::Object(object) = &mut case.shape {
            apply_names(graph, object);
        }
        true
    });
    keep_finite(graph);
    while rewrite(graph, |graph, _, case| match &mut case.shape {
        Values::List(list) => limit_list(graph, list),
        Values::Object(object) => limit_object(graph, object),
        _ => true,
    }) {}
    keep_finite(graph);
    rewrite(graph, |graph, _, case| {
        (case.opaque).retain(|it| it.branches.is_empty() || !are_disjoint(graph, &it.branches));
        true
    });
}

/// Lets `keep` edit or drop each case, and tells whether any was dropped.
fn rewrite(graph: &mut Graph, keep: impl Fn(&Graph, Id, &mut Case) -> bool) -> bool {
    let mut dropped = false;
    // Children come after their parents.
    for id in (0..graph.nodes.len()).rev() {
        let mut cases = graph.cases(id).to_vec();
        cases.retain_mut(|case| keep(graph, id, case));
        dropped |= cases.len() < graph.cases(id).len();
        graph.nodes[id].cases = cases;
    }
    dropped
}

/// Holds the listed members to `propertyNames`, and lists the names that it lists.
fn apply_names(graph: &Graph, object: &mut Object) {
    if object.names == ANY {
        return;
    }
    let cases = graph.cases(object.names);
    for name in cases.iter().filter_map(|case| case.constant()?.as_str()) {
        object.add(Member {
            name: name.to_owned(),
            node: object.others,
            required: false,
        });
    }
    for member in &mut object.members {
        if !graph.accepts(object.names, &member.name.as_str().into()) {
            member.node = NEVER;
        }
    }
    if !cases
        .iter()
        .any(|case| matches!(case.shape, Values::Strings(_)))
    {
        object.others = NEVER;
    }
}

/// Ranks the cases by their shallowest value, and drops those that have no finite value.
fn keep_finite(graph: &mut Graph) {
    let mut ranks = vec![None; graph.nodes.len()];
    let mut changed = true;
    while changed {
        changed = false;
        for id in (0..ranks.len()).rev() {
            let least = graph
                .cases(id)
                .iter()
                .filter_map(|it| rank(it, &ranks))
                .min();
            changed |= std::mem::replace(&mut ranks[id], least) != least;
        }
    }
    rewrite(graph, |_, _, case| {
        rank(case, &ranks).map(|rank| case.rank = rank).is_some()
    });
}

fn rank(case: &Case, ranks: &[Option<usize>]) -> Option<usize> {
    let needed: Vec<Id> = match &case.shape {
        Values::List(list) => {
            let positions = list.count.min.min(list.prefix.len() as u64 + 1) as usize;
            (0..positions).map(|index| list.item(index)).collect()
        }
        Values::Object(object) => object.required().map(|member| member.node).collect(),
        _ => return Some(0),
    };
    (needed.iter()).try_fold(1, |rank, &id| Some(rank.max(ranks[id]? + 1)))
}

fn limit_list(graph: &Graph, list: &mut List) -> bool {
    if let Some(end) = (0..=list.prefix.len()).find(|&index| graph.is_empty(list.item(index))) {
        list.count = list.count.meet(Span::at_most(end as u64));
    }
    if let Some(values) = graph.constants(list.items).filter(|_| list.unique) {
        let most = list.prefix.len() + values.len();
        list.count = list.count.meet(Span::at_most(most as u64));
    }
    !list.count.is_empty()
}

fn limit_object(graph: &Graph, object: &mut Object) -> bool {
    let possible = |member: &&Member| !graph.is_empty(member.node);
    object.count = object.count.meet(Span {
        min: object.required().count() as u64,
        max: match graph.is_empty(object.others) {
            true => object.members.iter().filter(possible).count() as u64,
            false => u64::MAX,
        },
    });
    !object.count.is_empty() && object.required().all(|member| possible(&member))
}

/// Whether it is certain that no value is in two of the nodes.
fn are_disjoint(graph: &Graph, nodes: &[Id]) -> bool {
    let apart = |a: Id, b: Id| {
        graph.cases(a).iter().all(|mine| match mine.constant() {
            Some(value) => !graph.accepts(b, value),
            None => graph.cases(b).iter().all(|theirs| match theirs.constant() {
                Some(value) => !graph.accepts(a, value),
                None => shapes_differ(graph, &mine.shape, &theirs.shape),
            }),
        })
    };
    (0..nodes.len()).all(|index| nodes[..index].iter().all(|&b| apart(nodes[index], b)))
}

fn shapes_differ(graph: &Graph, a: &Values, b: &Values) -> bool {
    match (a, b) {
        (Values::Strings(a), Values::Strings(b)) => a.len.meet(b.len).is_empty(),
        (Values::List(a), Values::List(b)) => a.count.meet(b.count).is_empty(),
        (Values::Object(a), Values::Object(b)) => [(a, b), (b, a)]
            .iter()
            .any(|(a, b)| graph.tag_differs(a, graph, b) || Graph::needs_forbidden(a, graph, b)),
        _ => discriminant(a) != discriminant(b),
    }
}
