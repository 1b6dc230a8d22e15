//! Gaps among lists and objects.
//!
//! A value escapes a rival by at least one [`Move`], such as a member that the rival rejects. A
//! witness escapes every rival, so the search is for one move against each that fit together.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::{Contest, Gap, MAX_LISTED, Search, abridged, counted};
use crate::graph::{Case, Graph, Id, List, Object, Span, Values};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Slot<'g> {
    Index(usize),
    Member(&'g str),
    /// The value of the nth member that neither side lists.
    Other(usize),
    /// The name of that member.
    NameOf(usize),
}

#[derive(Clone, Copy)]
enum Move<'g> {
    /// The slot is filled with a value outside this node of theirs.
    Fill(Slot<'g>, Id),
    Omit(&'g str),
    /// The size is in the first span, which is outside theirs, the second.
    Size(Span, Span),
    Repeat,
    /// This keyword of theirs is broken, in a way that is not known.
    Break(&'g str),
}

/// Moves made together.
#[derive(Clone, Default)]
struct Recipe<'g> {
    filled: BTreeMap<Slot<'g>, Vec<Id>>,
    omitted: Vec<&'g str>,
    size: Span,
    repeat: bool,
    /// Some move may be impossible.
    doubtful: bool,
}

impl<'g> Search<'g> {
    pub(super) fn composite(&mut self, contest: Contest<'g, '_>) -> Vec<Gap> {
        let rivals = self.overlapping(contest);
        if rivals.is_empty() {
            let plain = self.sampler.plain().of_case(contest.id, contest.case);
            let witness = plain.filter(|it| self.is_witness(contest, it));
            let witness = witness.or_else(|| self.guess(contest));
            return vec![Gap::new(self.describe(contest.case), witness)];
        }
        let start = Recipe::default();
        let mut choices = Vec::new();
        for rival in &rivals {
            let mut moves = self.moves(contest.case, rival, &rivals);
            // Against one rival, each move is tried below, and only until enough are listed.
            moves.retain(|&it| rivals.len() == 1 || self.extend(contest, &start, it).is_some());
            if moves.is_empty() {
                return Vec::new();
            }
            choices.push(moves);
        }
        // The rival with the fewest ways out is the most like this case, so it leads.
        choices.sort_by_key(Vec::len);
        let mut gaps = Vec::new();
        for &lead in &choices[0] {
            // Each witness is a whole value, so all of them would take the square of its size.
            if gaps
                .iter()
                .filter(|it: &&Gap| it.witness.is_some())
                .nth(MAX_LISTED - 1)
                .is_some()
            {
                self.is_abridged = true;
                break;
            }
            let plan = self.extend(contest, &start, lead);
            if let Some(plan) = plan.and_then(|it| self.complete(contest, it, &choices[1..])) {
                gaps.extend(self.realise(contest, &plan, lead, &rivals));
            }
        }
        let is_own_doubt = |gap: &&mut Gap| gap.witness.is_none() && gap.origin.is_empty();
        if let Some(doubt) = gaps.iter_mut().find(is_own_doubt) {
            doubt.witness = self.guess(contest);
        }
        gaps
    }

    /// The rival cases that may share a value with mine. A lone one stays even if its members
    /// rule that out, since the ways in which it differs are the changes to report.
    fn overlapping(&self, contest: Contest<'g, '_>) -> Vec<&'g Case> {
        let mut rivals = self.rival_cases(contest);
        let Values::Object(mine) = &contest.case.shape else {
            rivals.retain(|case| matches!(case.shape, Values::List(_)));
            return rivals;
        };
        rivals.retain(|case| matches!(case.shape, Values::Object(_)));
        let has_variants = |cases: &[&Case]| cases.len() > 1;
        let my_objects = self.mine.cases(contest.id).iter();
        let my_objects: Vec<_> = my_objects
            .filter(|it| matches!(it.shape, Values::Object(_)))
            .collect();
        let keep_unless = |rivals: &mut Vec<&Case>, apart: &dyn Fn(&Object) -> bool| {
            rivals.retain(|case| !matches!(&case.shape, Values::Object(theirs) if apart(theirs)));
        };
        if has_variants(&rivals) || has_variants(&my_objects) {
            keep_unless(&mut rivals, &|it| {
                self.mine.tag_differs(mine, self.theirs, it)
            });
        }
        if has_variants(&rivals) {
            keep_unless(&mut rivals, &|theirs| {
                Graph::needs_forbidden(mine, self.theirs, theirs)
                    || Graph::needs_forbidden(theirs, self.mine, mine)
            });
        }
        rivals
    }

    /// Names a case that has no counterpart.
    fn describe(&self, case: &Case) -> String {
        let Values::Object(object) = &case.shape else {
            return "a list".to_owned();
        };
        let members = object.required().take(4).map(|member| {
            let name = Value::from(member.name.as_str());
            match self.mine.constants(member.node).as_deref() {
                Some([tag]) => format!("{name}: {}", abridged(tag, 40)),
                _ => name.to_string(),
            }
        });
        match members.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => "an object".to_owned(),
            members => format!("an object with {members}"),
        }
    }

    /// Every way in which a value of `case` can fail `rival`.
    fn moves(&self, case: &'g Case, rival: &'g Case, all: &[&'g Case]) -> Vec<Move<'g>> {
        let mut moves = Vec::new();
        let size = match (&case.shape, &rival.shape) {
            (Values::List(mine), Values::List(theirs)) => {
                // Past the prefixes all positions are alike, and one for each rival is enough.
                for index in 0..longest_prefix(mine, all) + all.len() {
                    // A position that they cannot fill at all is a matter of size.
                    if (index as u64) < theirs.count.max {
                        moves.push(Move::Fill(Slot::Index(index), theirs.item(index)));
                    }
                }
                moves.extend((theirs.unique && !mine.unique).then_some(Move::Repeat));
                Some(theirs.count)
            }
            (Values::Object(mine), Values::Object(theirs)) => {
                for name in listed_names(mine, all) {
                    let node = self.theirs.member(theirs, name);
                    moves.push(Move::Fill(Slot::Member(name), node));
                }
                moves.extend(theirs.required().map(|member| Move::Omit(&member.name)));
                for nth in 0..all.len() {
                    moves.push(Move::Fill(Slot::Other(nth), theirs.others));
                    if !self.theirs.is_empty(theirs.others) {
                        moves.push(Move::Fill(Slot::NameOf(nth), theirs.names));
                    }
                }
                Some(self.stated_size(theirs))
            }
            _ => None,
        };
        if let Some(size) = size {
            moves.extend(size.complement().map(|outside| Move::Size(outside, size)));
        }
        moves.extend(rival.opaque_beyond(case).map(|it| Move::Break(&it.keyword)));
        moves
    }

    /// An object's size limits, but for those that follow from its members.
    fn stated_size(&self, object: &Object) -> Span {
        let mut size = object.count;
        if size.min == object.required().count() as u64 {
            size.min = 0;
        }
        let possible = object
            .members
            .iter()
            .filter(|it| !self.theirs.is_empty(it.node));
        if self.theirs.is_empty(object.others) && size.max == possible.count() as u64 {
            size.max = u64::MAX;
        }
        size
    }

    /// `plan` with one more move, unless it is certain that no value makes them all.
    fn extend(
        &mut self,
        contest: Contest<'g, '_>,
        plan: &Recipe<'g>,
        next: Move<'g>,
    ) -> Option<Recipe<'g>> {
        let mut plan = plan.clone();
        match next {
            Move::Fill(slot, node) => plan.filled.entry(slot).or_default().push(node),
            Move::Omit(name) => plan.omitted.push(name),
            Move::Size(size, _) => plan.size = plan.size.meet(size),
            Move::Repeat => plan.repeat = true,
            Move::Break(_) => plan.doubtful = true,
        }
        // The cheap reasons first: the sizes look at every member.
        match (next, &contest.case.shape) {
            (Move::Fill(slot, _), _) => {
                let gaps = self.slot_gaps(contest.case, slot, &plan.filled[&slot]);
                plan.doubtful |= gaps.first()?.witness.is_none();
            }
            (Move::Omit(name), Values::Object(object))
                if object.find(name).is_some_and(|it| it.required) =>
            {
                return None;
            }
            _ => {}
        }
        self.sizes(contest.case, &plan).map(|_| plan)
    }

    /// The sizes at which a value of `case` has room for `plan`.
    fn sizes(&self, case: &Case, plan: &Recipe<'g>) -> Option<Span> {
        let own = match &case.shape {
            Values::List(list) => {
                let last = match plan.filled.keys().next_back() {
                    Some(&Slot::Index(index)) => index as u64 + 1,
                    _ => 0,
                };
                list.count
                    .meet(Span::at_least(last.max(if plan.repeat { 2 } else { 0 })))
            }
            Values::Object(object) => {
                let mut present: Vec<_> =
                    object.required().map(|it| Slot::Member(&it.name)).collect();
                present.extend(plan.filled.keys().map(|&slot| match slot {
                    Slot::NameOf(nth) => Slot::Other(nth),
                    slot => slot,
                }));
                present.sort();
                present.dedup();
                let is_closed = self.mine.is_empty(object.others);
                if plan
                    .omitted
                    .iter()
                    .any(|name| present.contains(&Slot::Member(name)))
                    || is_closed && matches!(present.last(), Some(Slot::Other(_)))
                {
                    return None;
                }
                let possible = object.members.iter().filter(|member| {
                    !self.mine.is_empty(member.node)
                        && !plan.omitted.contains(&member.name.as_str())
                });
                object.count.meet(Span {
                    min: present.len() as u64,
                    max: if is_closed {
                        possible.count() as u64
                    } else {
                        u64::MAX
                    },
                })
            }
            _ => return None,
        };
        Some(own.meet(plan.size)).filter(|sizes| !sizes.is_empty())
    }

    /// The gaps in one slot, those with a witness first.
    fn slot_gaps(&mut self, case: &Case, slot: Slot<'g>, rivals: &[Id]) -> Vec<Gap> {
        let id = match (&case.shape, slot) {
            (Values::List(list), Slot::Index(index)) => list.item(index),
            (Values::Object(object), Slot::Member(name)) => self.mine.member(object, name),
            (Values::Object(object), Slot::Other(_)) => object.others,
            (Values::Object(object), Slot::NameOf(_)) => {
                return self.name_gaps(object.names, rivals);
            }
            _ => return Vec::new(),
        };
        self.outside(id, rivals).to_vec()
    }

    /// Listed names are members by now, which leaves the strings.
    fn name_gaps(&mut self, id: Id, rivals: &[Id]) -> Vec<Gap> {
        let mut gaps = Vec::new();
        for case in self.mine.cases(id) {
            if let Values::Strings(text) = &case.shape {
                gaps.extend(self.strings(Contest { id, case, rivals }, text));
            }
        }
        gaps.sort_by_key(|gap| gap.witness.is_none());
        gaps
    }

    /// Adds one move from each of `choices`, preferring a plan that is not doubtful.
    fn complete(
        &mut self,
        contest: Contest<'g, '_>,
        mut plan: Recipe<'g>,
        choices: &[Vec<Move<'g>>],
    ) -> Option<Recipe<'g>> {
        let Some((moves, rest)) = choices.split_first() else {
            return Some(plan);
        };
        if rest.len() > 200 || !self.step() {
            plan.doubtful = true;
            return Some(plan);
        }
        let mut fallback = None;
        for &next in moves {
            let extended = self.extend(contest, &plan, next);
            match extended.and_then(|it| self.complete(contest, it, rest)) {
                Some(whole) if !whole.doubtful || plan.doubtful => return Some(whole),
                whole => fallback = fallback.or(whole),
            }
        }
        fallback
    }

    /// The gaps that `plan` opens, described by its move `lead`.
    fn realise(
        &mut self,
        contest: Contest<'g, '_>,
        plan: &Recipe<'g>,
        lead: Move<'g>,
        rivals: &[&'g Case],
    ) -> Vec<Gap> {
        let case = contest.case;
        let mut values = BTreeMap::new();
        for (&slot, nodes) in &plan.filled {
            let first = self.slot_gaps(case, slot, nodes).into_iter().next();
            values.extend(first.and_then(|gap| Some((slot, gap.witness?))));
        }
        let whole = |what: String| vec![Gap::new(what, None)];
        let at = |step: &str, what: &str| {
            let mut gap = Gap::new(what, None);
            gap.path = gap.path.under(step);
            vec![gap]
        };
        let (mut gaps, varying) = match lead {
            Move::Fill(Slot::Member(name), node) if self.theirs.is_empty(node) => {
                (at(name, &format!("the field {}", Value::from(name))), None)
            }
            Move::Fill(Slot::Other(_), node) if self.theirs.is_empty(node) => {
                (whole("fields that are not listed".to_owned()), None)
            }
            Move::Fill(slot, _) => (self.slot_gaps(case, slot, &plan.filled[&slot]), Some(slot)),
            Move::Omit(name) => (
                at(name, &format!("leaving out {}", Value::from(name))),
                None,
            ),
            Move::Size(_, theirs) => {
                let size = self.sizes(case, plan).map_or(0, |sizes| sizes.min);
                let (mine, noun) = match &case.shape {
                    Values::Object(object) => (object.count, "field"),
                    Values::List(list) => (list.count, "item"),
                    _ => return Vec::new(),
                };
                let what = format!("{} {}", counted(size, noun), self.became(mine, theirs));
                (whole(what), None)
            }
            Move::Repeat => (whole("a repeated item".to_owned()), None),
            Move::Break(keyword) => (whole(format!("what `{keyword}` rules out")), None),
        };
        for gap in &mut gaps {
            let mut values = values.clone();
            if let Some(slot) = varying {
                values.remove(&slot);
                values.extend(gap.witness.take().map(|value| (slot, value)));
                locate(gap, case, slot, rivals);
            }
            if !plan.doubtful && values.len() == plan.filled.len() {
                gap.witness = self.build(case, plan, values, rivals);
            }
        }
        gaps
    }

    /// A value of `case` that carries out `plan`, with `values` in the slots that it fills.
    fn build(
        &mut self,
        case: &'g Case,
        plan: &Recipe<'g>,
        values: BTreeMap<Slot<'g>, Value>,
        rivals: &[&'g Case],
    ) -> Option<Value> {
        let sizes = self.sizes(case, plan)?;
        match &case.shape {
            Values::List(list) => self.build_list(list, sizes, plan.repeat, values),
            Values::Object(object) => {
                let listed = listed_names(object, rivals);
                let sampler = self.sampler.plain();
                let mut fixed = Map::new();
                for (&slot, value) in &values {
                    let (name, value) = match slot {
                        Slot::Member(name) => (name.to_owned(), value.clone()),
                        Slot::Other(nth) if !values.contains_key(&Slot::NameOf(nth)) => {
                            let taken = |it: &str| listed.contains(&it) || fixed.contains_key(it);
                            (sampler.name(object, sizes.min, taken)?, value.clone())
                        }
                        Slot::NameOf(nth) => {
                            let given = values.get(&Slot::Other(nth)).cloned();
                            let member = given.or_else(|| sampler.value(object.others))?;
                            (value.as_str()?.to_owned(), member)
                        }
                        _ => continue,
                    };
                    fixed.insert(name, value);
                }
                sampler.object(object, sizes.min, fixed, &plan.omitted)
            }
            _ => None,
        }
    }

    fn build_list(
        &mut self,
        list: &List,
        sizes: Span,
        repeat: bool,
        values: BTreeMap<Slot<'g>, Value>,
    ) -> Option<Value> {
        let fixed = values.into_iter().filter_map(|(slot, value)| match slot {
            Slot::Index(index) => Some((index, value)),
            _ => None,
        });
        let fixed: BTreeMap<_, _> = fixed.collect();
        if !repeat {
            return self.sampler.plain().list(list, sizes.min, fixed);
        }
        // Copy some item into a free position, in a list made longer if need be.
        (sizes.min..=sizes.max)
            .take(list.prefix.len() + 2)
            .find_map(|len| {
                let mut items = self.sampler.plain().list(list, len, fixed.clone())?;
                let free = (0..len as usize).filter(|index| !fixed.contains_key(index));
                let mut pairs = free.flat_map(|to| (0..len as usize).map(move |from| (from, to)));
                let (from, to) = pairs.find(|&(from, to)| {
                    from != to && self.mine.accepts(list.item(to), &items[from])
                })?;
                items[to] = items[from].clone();
                Some(items)
            })
    }
}

/// Makes a gap in a slot a gap of the value around it.
fn locate(gap: &mut Gap, case: &Case, slot: Slot<'_>, rivals: &[&Case]) {
    gap.path = match (slot, &case.shape) {
        (Slot::Member(name), _) => gap.path.under(name),
        (Slot::Index(index), Values::List(list)) if index < longest_prefix(list, rivals) => {
            gap.path.under(&index.to_string())
        }
        (Slot::NameOf(_), _) => {
            gap.what = format!("as a name {}", gap.what);
            return;
        }
        _ => gap.path.under("*"),
    };
}

fn longest_prefix(mine: &List, rivals: &[&Case]) -> usize {
    rivals
        .iter()
        .fold(mine.prefix.len(), |longest, case| match &case.shape {
            Values::List(theirs) => longest.max(theirs.prefix.len()),
            _ => longest,
        })
}

fn listed_names<'g>(mine: &'g Object, rivals: &[&'g Case]) -> Vec<&'g str> {
    let theirs = rivals.iter().flat_map(|case| match &case.shape {
        Values::Object(theirs) => theirs.members.as_slice(),
        _ => &[],
    });
    let mut seen = std::collections::HashSet::new();
    let names = mine.members.iter().chain(theirs).map(|it| it.name.as_str());
    names.filter(|name| seen.insert(*name)).collect()
}
