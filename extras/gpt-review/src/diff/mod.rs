//! Which bodies one form accepts and another does not.
//!
//! The search follows the two graphs together. Where it finds no gap, it has shown that there is
//! none. Where it cannot show that, it either builds a witness or says that it is undecided.

mod composite;
mod scalar;

use std::{collections::HashMap, fmt, rc::Rc};

use serde_json::Value;

use super::{
    Path, PublishedForm,
    graph::{ANY, Case, Graph, Id, Values},
    lower::MAX_DEPTH,
    path::without_level,
    sample::Sampler,
};

/// The most comparisons made in one direction. Overlapping unions can need exponentially many.
const MAX_STEPS: usize = 200_000;
/// How many changes are listed for one object or list, in each direction.
const MAX_LISTED: usize = 50;
/// A witness is cut to this many characters for display.
const SHOWN: usize = 300;

/// How the bodies that a new form accepts differ from those that an old one accepts.
///
/// An edit that repeats at each level of an unrolled type is listed once, at the first level.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Diff {
    /// Changes whose witness only the new form accepts.
    pub wider: Vec<Change>,
    /// Changes whose witness only the old form accepts.
    pub narrower: Vec<Change>,
    /// Places where neither a witness nor a proof was found.
    pub undecided: Vec<Undecided>,
    /// Whether an object may have more changes than the 50 that are listed for it. The relation holds all the same.
    pub is_abridged: bool,
}

/// One difference between two forms.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Change {
    /// Where it is, in a body.
    pub path: Path,
    /// What it is, in words.
    pub change: String,
    /// A whole body that an independent validator accepted under one form and not the other.
    pub witness: Value,
}

/// A place where two forms may or may not differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Undecided {
    /// Where it is, in a body.
    pub path: Path,
    /// What could not be decided, in words.
    pub change: String,
    /// Whether the doubt is that the new form accepts more. If not, it is that it accepts less.
    pub may_widen: bool,
}

/// A [`Diff`] in one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    /// The forms accept the same bodies.
    Same,
    /// The new form accepts fewer bodies, and no new one.
    Narrower,
    /// The new form accepts more bodies, and every old one.
    Wider,
    /// Each form accepts a body that the other does not.
    Both,
    /// None of the others could be shown.
    Undecided,
}

impl Diff {
    pub(super) fn between(old: &PublishedForm, new: &PublishedForm) -> Self {
        let mut undecided = Vec::new();
        let (wider, more_wider) = changes(new, old, true, &mut undecided);
        let (narrower, more_narrower) = changes(old, new, false, &mut undecided);
        let unshared = |a: &PublishedForm, b: &PublishedForm| {
            let unknown = a.unknown.iter().find(|it| !b.unknown.contains(it))?;
            Some(Undecided {
                path: Path::default(),
                change: format!("the forms differ in {unknown}, at {:?}", unknown.pointer),
                may_widen: true,
            })
        };
        undecided.extend(unshared(old, new).or(unshared(new, old)));
        Self {
            wider,
            narrower,
            undecided,
            is_abridged: more_wider || more_narrower,
        }
    }

    /// The diff in one word.
    pub fn relation(&self) -> Relation {
        let doubts = |widen| self.undecided.iter().any(|it| it.may_widen == widen);
        match (!self.wider.is_empty(), !self.narrower.is_empty()) {
            (true, true) => Relation::Both,
            (true, false) if !doubts(false) => Relation::Wider,
            (false, true) if !doubts(true) => Relation::Narrower,
            (false, false) if self.undecided.is_empty() => Relation::Same,
            _ => Relation::Undecided,
        }
    }
}

/// What `accepting` accepts and `rejecting` does not, with each witness verified; and whether there may be more.
fn changes(
    accepting: &PublishedForm,
    rejecting: &PublishedForm,
    widening: bool,
    undecided: &mut Vec<Undecided>,
) -> (Vec<Change>, bool) {
    if accepting.schema == rejecting.schema {
        return (Vec::new(), false);
    }
    let (mine, theirs) = (&accepting.graph, &rejecting.graph);
    let mut search = Search {
        mine,
        theirs,
        widening,
        sampler: Sampler::new(mine, 0),
        known: HashMap::new(),
        order: Vec::new(),
        depth: 0,
        steps: 0,
        is_abridged: false,
    };
    let mut changes = Vec::new();
    for gap in search.outside(mine.root, &[theirs.root]).iter().cloned() {
        let Gap { path, what, .. } = gap;
        let verified = |body: &Value| mine.oracle.accepts(body) && !theirs.oracle.accepts(body);
        match gap.witness.filter(verified) {
            Some(witness) => changes.push(Change {
                path,
                change: format!(
                    "{} {what}",
                    if widening {
                        "now accepts"
                    } else {
                        "no longer accepts"
                    }
                ),
                witness,
            }),
            None => undecided.push(Undecided {
                path,
                change: format!(
                    "may {} accept {what}",
                    if widening { "now" } else { "no longer" }
                ),
                may_widen: widening,
            }),
        }
    }
    (changes, search.is_abridged)
}

/// Values that one side accepts and the other, certainly or perhaps, does not.
#[derive(Clone)]
struct Gap {
    /// From the node that was asked about.
    path: Path,
    what: String,
    witness: Option<Value>,
    /// The schemas that differ, so that one edit is reported once.
    origin: Rc<[String]>,
}

impl Gap {
    fn new(what: impl Into<String>, witness: Option<Value>) -> Self {
        Self {
            path: Path::default(),
            what: what.into(),
            witness,
            origin: Rc::default(),
        }
    }

    /// Whether this makes `other` not worth showing.
    fn repeats_as(&self, other: &Self) -> bool {
        let levels = |gap: &Self| {
            gap.origin
                .iter()
                .map(|it| without_level(it))
                .collect::<Vec<_>>()
        };
        self.what == other.what
            && (self.witness.is_some() || other.witness.is_none())
            && (self.origin == other.origin
                || self.path.depth() < other.path.depth() && levels(self) == levels(other))
    }
}

type Question = (Id, Vec<Id>);

/// A search for values of `mine` that are not values of `theirs`.
struct Search<'g> {
    mine: &'g Graph,
    theirs: &'g Graph,
    /// Whether `mine` is the new form.
    widening: bool,
    sampler: Sampler<'g>,
    known: HashMap<Question, Answer>,
    /// The keys of `known`, as they were added.
    order: Vec<Question>,
    depth: usize,
    steps: usize,
    is_abridged: bool,
}

enum Answer {
    /// Being worked out. A smallest witness never needs another for the same question, so a
    /// cycle may assume that there is none.
    Pending {
        assumed: bool,
    },
    Gaps(Rc<[Gap]>),
}

impl<'g> Search<'g> {
    /// The gaps between the node `id` and the union of `rivals`: none if the union holds it all.
    fn outside(&mut self, id: Id, rivals: &[Id]) -> Rc<[Gap]> {
        let mut rivals = rivals.to_vec();
        rivals.sort_unstable();
        rivals.dedup();
        if rivals.contains(&ANY) {
            return Rc::default();
        }
        let question = (id, rivals.clone());
        match self.known.get_mut(&question) {
            Some(Answer::Gaps(gaps)) => return gaps.clone(),
            Some(Answer::Pending { assumed }) => {
                *assumed = true;
                return Rc::default();
            }
            None => {}
        }
        if self.depth > MAX_DEPTH || !self.step() {
            return Rc::new([Self::too_hard()]);
        }
        self.known
            .insert(question.clone(), Answer::Pending { assumed: false });
        let mark = self.order.len();
        self.depth += 1;
        let gaps: Rc<[Gap]> = self.compare(id, &rivals).into();
        self.depth -= 1;
        let before = self
            .known
            .insert(question.clone(), Answer::Gaps(gaps.clone()));
        if matches!(before, Some(Answer::Pending { assumed: true })) && !gaps.is_empty() {
            for refuted in self.order.drain(mark..) {
                self.known.remove(&refuted);
            }
        }
        self.order.push(question);
        gaps
    }

    fn compare(&mut self, id: Id, rivals: &[Id]) -> Vec<Gap> {
        let places = rivals.iter().flat_map(|&it| &self.theirs.nodes[it].places);
        let origin: Rc<[_]> = self.mine.nodes[id]
            .places
            .iter()
            .chain(places)
            .cloned()
            .collect();
        let mut all = Vec::new();
        for case in self.mine.cases(id) {
            let contest = Contest { id, case, rivals };
            all.extend(match &case.shape {
                Values::Const(value) => self.constant(contest, value),
                Values::Numbers(numbers) => self.numbers(contest, numbers),
                Values::Strings(text) => self.strings(contest, text),
                Values::List(_) | Values::Object(_) => self.composite(contest),
            });
        }
        all.sort_by_key(|gap| (gap.witness.is_none(), gap.path.depth()));
        let mut kept: Vec<Gap> = Vec::new();
        for mut gap in all {
            if gap.origin.is_empty() {
                gap.origin = origin.clone();
            }
            if !kept.iter().any(|earlier| earlier.repeats_as(&gap)) {
                kept.push(gap);
            }
        }
        kept
    }

    /// Counts one comparison, and tells whether there was room for it.
    fn step(&mut self) -> bool {
        self.steps += 1;
        self.steps <= MAX_STEPS
    }

    fn too_hard() -> Gap {
        Gap::new("other values: the forms are too intricate to compare", None)
    }

    fn rival_cases(&self, contest: Contest<'g, '_>) -> Vec<&'g Case> {
        let theirs = self.theirs;
        contest
            .rivals
            .iter()
            .flat_map(|&it| theirs.cases(it))
            .collect()
    }

    fn is_witness(&self, contest: Contest<'g, '_>, value: &Value) -> bool {
        self.mine.accepts(contest.id, value)
            && !contest
                .rivals
                .iter()
                .any(|&it| self.theirs.accepts(it, value))
    }

    /// Where reasoning ends, chance may still find a witness.
    fn guess(&mut self, contest: Contest<'g, '_>) -> Option<Value> {
        for _ in 0..48 {
            let value = self.sampler.varied().of_case(contest.id, contest.case)?;
            if self.is_witness(contest, &value) {
                return Some(value);
            }
        }
        None
    }

    /// Says what a limit was and is, given each side's.
    fn became(&self, mine: impl fmt::Display, theirs: impl fmt::Display) -> String {
        match self.widening {
            true => format!("({theirs} became {mine})"),
            false => format!("({mine} became {theirs})"),
        }
    }
}

/// One case of one of my nodes, against some of their nodes.
#[derive(Clone, Copy)]
struct Contest<'g, 'r> {
    id: Id,
    case: &'g Case,
    rivals: &'r [Id],
}

fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Compact JSON, with its middle left out if it is long.
fn abridged(value: &Value, limit: usize) -> String {
    let text: Vec<char> = value.to_string().chars().collect();
    if text.len() <= limit {
        return text.iter().collect();
    }
    let (head, tail) = (&text[..limit * 2 / 3], &text[text.len() - limit / 3..]);
    head.iter().chain(&['…']).chain(tail).collect()
}

impl fmt::Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, changes) in [("wider", &self.wider), ("narrower", &self.narrower)] {
            for Change {
                path,
                change,
                witness,
            } in changes
            {
                writeln!(f, "{label}: {path}: {change}")?;
                writeln!(f, "  witness: {}", abridged(witness, SHOWN))?;
            }
        }
        for Undecided { path, change, .. } in &self.undecided {
            writeln!(f, "undecided: {path}: {change}")?;
        }
        if self.is_abridged {
            writeln!(
                f,
                "Only the first {MAX_LISTED} changes of an object are listed."
            )?;
        }
        f.write_str(match self.relation() {
            Relation::Same => "The forms accept the same bodies.",
            Relation::Narrower => "The new form is narrower.",
            Relation::Wider => "The new form is wider.",
            Relation::Both => "The new form is both wider and narrower.",
            Relation::Undecided if !self.wider.is_empty() => {
                "The new form is wider, and may also be narrower."
            }
            Relation::Undecided if !self.narrower.is_empty() => {
                "The new form is narrower, and may also be wider."
            }
            Relation::Undecided => "It is undecided whether the forms accept the same bodies.",
        })
    }
}
