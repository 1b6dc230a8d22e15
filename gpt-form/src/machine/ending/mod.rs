//! Endings: for a body that has been read in part, some short text that completes it.
//!
//! An ending keeps to one layout, in which no member comes before an earlier one that is required. It need not be the
//! shortest. The searches have limits, so a rare prefix is given none though it has one; and whoever relies on an
//! ending has the machine read it first.

mod graph;
mod number;
mod open;
mod quote;
mod scalar;
mod spelling;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, PoisonError};

use self::graph::Graph;
use self::open::{Open, Taken};
use self::scalar::{Begun, Started};
use super::{Candidate, Frame, Machine, State};
use crate::plan::{Entries, Plan};
use crate::{Id, Kind, Unique, pointer};

/// No ending is longer.
const MAX_BYTES: usize = 1 << 20;

/// What has been worked out about the endings of one plan.
pub struct Endings {
    /// All bytes, those that an ending should be made of first.
    alphabet: [u8; 256],
    /// For each place, a short value if it has been looked for.
    least: Vec<Option<Option<Arc<[u8]>>>>,
    /// By the positions of a string's patterns.
    graphs: BTreeMap<Vec<usize>, Graph>,
}

/// An ending of an array or an object, as one of its candidates.
#[derive(Clone)]
struct Way {
    container: usize,
    text: Vec<u8>,
    /// The key that it gives to an item of a list of pairs.
    claimed: BTreeSet<Vec<u8>>,
}

impl Endings {
    /// Where there is a choice, endings have only bytes that are `usable`.
    pub fn new(plan: &Plan, is_usable: impl Fn(u8) -> bool) -> Self {
        let mut alphabet = std::array::from_fn(|it| it as u8);
        alphabet.sort_by_key(|&it: &u8| {
            let needs_escape = matches!(it, b'"' | b'\\' | ..b' ');
            (
                needs_escape,
                !is_usable(it),
                !it.is_ascii_lowercase(),
                !it.is_ascii_alphanumeric(),
            )
        });
        let spare = plan
            .spare_endings
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .pop();
        if let Some(spare) = spare.filter(|it| it.alphabet == alphabet) {
            return spare;
        }
        let mut endings = Self {
            alphabet,
            least: vec![None; plan.form.nodes.len()],
            graphs: BTreeMap::new(),
        };
        // From the bottom up, since a form may nest too deeply for the stack.
        if plan.form.nodes.len() > 256 {
            for id in plan.form.bottom_up() {
                if let Kind::Ref { target, .. } = plan.form[id].kind {
                    endings.least(plan, target);
                }
            }
        }
        endings
    }

    /// Lets the next endings of `plan` start from all that these have worked out. These are of no more use.
    pub fn leave_to(&mut self, plan: &Plan) {
        let (least, graphs) = (
            std::mem::take(&mut self.least),
            std::mem::take(&mut self.graphs),
        );
        let mut spare = plan
            .spare_endings
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        spare.push(Self {
            least,
            graphs,
            ..*self
        });
    }

    /// An ending of `body`, all of which `machine` has read.
    pub fn of(&mut self, plan: &Plan, machine: &Machine, body: &[u8]) -> Option<Vec<u8>> {
        let depth = machine.outer.len();
        let frame_at = |level: usize| machine.outer.get(level).unwrap_or(&machine.top);
        let (mut ways, mut end) = (Vec::<Way>::new(), machine.live.len());
        // Each candidate goes on from the shortest ending within it that it wants, so that no two branches are mixed.
        for level in (0..=depth).rev() {
            let (frame, inner) = (frame_at(level), std::mem::take(&mut ways));
            let list = frame.keyed.then(|| frame_at(level - 1));
            for candidate in &machine.live[frame.first..end] {
                let mut open = (level > 0).then(|| Open::at(plan, machine, candidate, frame, list));
                let text = match level == depth {
                    true => self.entry(plan, machine, body, candidate, open.as_mut()),
                    false => wanted(plan, candidate, frame_at(level + 1), &inner).map(|way| {
                        open.iter_mut()
                            .for_each(|it| it.own.claimed.clone_from(&way.claimed));
                        way.text.clone()
                    }),
                };
                ways.extend(text.and_then(|mut text| {
                    open.as_mut()
                        .map_or(Some(()), |it| self.close(plan, it, &mut text))?;
                    Some(Way {
                        container: candidate.container,
                        text,
                        claimed: open
                            .and_then(|it| it.key)
                            .map(|it| it.1.claimed)
                            .unwrap_or_default(),
                    })
                }));
            }
            end = frame.first;
        }
        let mut text = ways.pop()?.text;
        let ends_in_number = text
            .last()
            .map_or(machine.is_in_last_number(), u8::is_ascii_digit);
        text.extend(ends_in_number.then_some(b' '));
        Some(text)
    }

    /// The rest of the innermost entry, if one has begun.
    fn entry(
        &mut self,
        plan: &Plan,
        machine: &Machine,
        body: &[u8],
        candidate: &Candidate,
        open: Option<&mut Open<'_>>,
    ) -> Option<Vec<u8>> {
        let (written, pending) = (|| &body[machine.start..], &body[machine.at..]);
        let begun = match machine.state {
            State::FirstItem | State::FirstName | State::Next => return Some(Vec::new()),
            State::Value | State::Colon => Begun::Nothing,
            State::Name if pending.is_empty() => Begun::Nothing,
            State::Name => {
                let chunk = pending[1..].utf8_chunks().next();
                let (text, pending) = chunk.map_or(("", &[][..]), |it| (it.valid(), it.invalid()));
                Begun::String(Started {
                    text,
                    chars: 0,
                    pending,
                })
            }
            State::String => Begun::String(Started {
                text: str::from_utf8(machine.string.text(body, machine.start, machine.at)).ok()?,
                chars: machine.string.chars,
                pending,
            }),
            State::Number(_) => Begun::Number(str::from_utf8(written()).ok()?),
            State::Word => Begun::Word(written()),
        };
        let is_name =
            machine.state == State::Name || machine.is_in_string() && machine.string.is_name;
        let mut text = Vec::from_iter((machine.state == State::Colon).then_some(b':'));
        match open {
            Some(open) if is_name => self.named(plan, open, begun, &mut text),
            open => {
                let taken = open.and_then(|it| it.taken_for(candidate.next.wrapping_sub(1)));
                self.value(plan, candidate.slot, begun, taken, &mut text)
            }
        }?;
        Some(text)
    }

    /// Adds the rest of a value, which must be none of those that are `taken`.
    fn value(
        &mut self,
        plan: &Plan,
        id: Id,
        begun: Begun<'_>,
        taken: Option<&mut Taken<'_>>,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        match (begun, taken) {
            (Begun::Nothing, None) => out.extend_from_slice(&self.least(plan, id)?),
            (_, taken) => out.append(&mut self.scalars(plan, id, begun, 1, taken)?[0]),
        }
        (out.len() <= MAX_BYTES).then_some(())
    }

    /// A short value for the place `id`.
    pub fn least(&mut self, plan: &Plan, id: Id) -> Option<Arc<[u8]>> {
        if self.least[id.0].is_none() {
            let (slot, scalar) = (
                plan.slot(id),
                self.scalars(plan, id, Begun::Nothing, 1, None),
            );
            let containers = slot.arrays.iter().chain(&slot.objects);
            let whole = |&it: &usize| self.whole(plan, Open::new(&plan.containers[it]));
            let least = scalar.and_then(|mut it| it.pop());
            let least = least.or_else(|| containers.filter_map(whole).min_by_key(Vec::len));
            self.least[id.0] = Some(least.map(Arc::from));
        }
        self.least[id.0].clone().flatten()
    }

    /// The innermost place that must have a value and has none, as a path and a node, if the root has none.
    pub fn obstacle(&mut self, plan: &Plan) -> (String, Id) {
        let (mut path, mut id) = (String::new(), plan.root);
        loop {
            let slot = plan.slot(id);
            let needed = match slot.arrays.iter().chain(&slot.objects).next() {
                None => Vec::new(),
                Some(&first) => match &plan.containers[first].entries {
                    Entries::Members(members) => {
                        let named = members.names.iter().zip(&members.fields);
                        named
                            .filter(|it| it.1.required)
                            .map(|it| (it.0.to_owned(), it.1.value))
                            .collect()
                    }
                    Entries::Parts(parts) => (0..)
                        .map(|it: u32| it.to_string())
                        .zip(parts.clone())
                        .collect(),
                    Entries::Items(value, _) | Entries::Pairs { value, .. } => {
                        vec![("*".to_owned(), *value)]
                    }
                },
            };
            let Some((step, inner)) = needed
                .into_iter()
                .find(|it| self.least(plan, it.1).is_none())
            else {
                return (path, id);
            };
            (path, id) = (pointer::child(&path, step), inner);
        }
    }
}

/// The shortest of the `ways` of `frame` that the candidate around it wants.
fn wanted<'a>(plan: &Plan, outer: &Candidate, frame: &Frame, ways: &'a [Way]) -> Option<&'a Way> {
    let slot = plan.slot(outer.slot);
    let containers = if frame.closer == b'}' {
        &slot.objects
    } else {
        &slot.arrays
    };
    let ways = ways
        .iter()
        .filter(|it| containers.binary_search(&it.container).is_ok());
    ways.min_by_key(|it| it.text.len())
}

/// The member that must differ between the items of a list, for one of its `candidates`.
fn key_of<'a>(plan: &'a Plan, candidates: &[Candidate]) -> Option<&'a str> {
    candidates
        .iter()
        .find_map(|it| match plan.containers[it.container].unique() {
            Unique::Member(name) => Some(name.as_str()),
            _ => None,
        })
}
