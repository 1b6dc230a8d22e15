//! Ends an array or an object.

use std::collections::BTreeSet;

use super::scalar::Begun;
use super::{Endings, MAX_BYTES, key_of};
use crate::Unique;
use crate::machine::seen::Seen;
use crate::machine::{Candidate, Frame, Machine};
use crate::plan::{Container, Entries, Members, Plan};

/// An array or an object, as one candidate reads it.
pub(super) struct Open<'a> {
    container: &'a Container,
    /// How many entries have begun.
    count: usize,
    /// It is absent if the ending opens the container too.
    candidate: Option<&'a Candidate>,
    /// The member whose name the ending completes.
    named: Option<usize>,
    pub own: Taken<'a>,
    /// The member that must differ from that of the list's other items.
    pub key: Option<(&'a str, Taken<'a>)>,
}

/// The names or the items that a container has.
#[derive(Default)]
pub(super) struct Taken<'a> {
    /// Those in the body, and where the container begins.
    seen: Option<(&'a Seen, usize)>,
    are_names: bool,
    /// Those that the ending adds.
    pub claimed: BTreeSet<Vec<u8>>,
}

impl Taken<'_> {
    /// Says whether a scalar is new. `identity` is as the machine compares items.
    pub fn claim(&mut self, identity: Vec<u8>) -> bool {
        let stored = &identity[usize::from(self.are_names)..];
        !self
            .seen
            .is_some_and(|(seen, owner)| seen.contains(owner, stored))
            && self.claimed.insert(identity)
    }
}

impl<'a> Open<'a> {
    pub fn new(container: &'a Container) -> Self {
        Self {
            container,
            count: 0,
            candidate: None,
            named: None,
            own: Taken::default(),
            key: None,
        }
    }

    /// `list` is the frame around `frame`, if its items may have to differ.
    pub fn at(
        plan: &'a Plan,
        machine: &'a Machine,
        candidate: &'a Candidate,
        frame: &Frame,
        list: Option<&Frame>,
    ) -> Self {
        let taken = |frame: &Frame| Taken {
            seen: Some((&machine.seen, frame.start)),
            are_names: frame.closer == b'}',
            claimed: BTreeSet::new(),
        };
        let key = |list: &Frame| {
            Some((
                key_of(plan, &machine.live[list.first..frame.first])?,
                taken(list),
            ))
        };
        Self {
            count: frame.count,
            candidate: Some(candidate),
            own: taken(frame),
            key: list.and_then(key),
            ..Self::new(&plan.containers[candidate.container])
        }
    }

    /// What the value of an entry must differ from. In a struct, it is that of the member at `index`.
    pub fn taken_for(&mut self, index: usize) -> Option<&mut Taken<'a>> {
        match (&self.container.entries, &mut self.key) {
            (Entries::Items(_, Unique::Items), _) => Some(&mut self.own),
            (Entries::Members(members), Some((key, taken))) if members.names.get(index) == *key => {
                Some(taken)
            }
            _ => None,
        }
    }

    fn has(&self, members: &Members, index: usize) -> bool {
        let read = self.candidate.zip(self.own.seen);
        self.named == Some(index) || read.is_some_and(|(it, seen)| it.has(members, index, seen))
    }

    fn lacks(&self, members: &Members, index: usize) -> bool {
        members.fields[index].required && !self.has(members, index)
    }
}

impl Endings {
    /// All of a container of which nothing has been written.
    pub(super) fn whole(&mut self, plan: &Plan, mut open: Open<'_>) -> Option<Vec<u8>> {
        let mut text = vec![brackets(open.container)[0]];
        self.close(plan, &mut open, &mut text).map(|()| text)
    }

    /// Adds the rest of a member whose name has `begun`.
    pub(super) fn named(
        &mut self,
        plan: &Plan,
        open: &mut Open<'_>,
        begun: Begun<'_>,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let members = match &open.container.entries {
            Entries::Members(members) => members,
            &Entries::Pairs { key, value } => {
                self.value(plan, key, begun, Some(&mut open.own), out)?;
                out.push(b':');
                return self.value(plan, value, Begun::Nothing, None, out);
            }
            _ => return None,
        };
        let all = 0..members.fields.len();
        let due = all.clone().find(|&it| open.lacks(members, it));
        // The required member costs nothing, since it must be written anyway.
        let others = (0..due.unwrap_or(all.end)).filter(|&it| !open.has(members, it));
        let (index, name) = due.into_iter().chain(others).find_map(|index| {
            let name = begun.rest_of(members.names.get(index))?;
            self.least(plan, members.fields[index].value)
                .map(|_| (index, name))
        })?;
        open.named = Some(index);
        out.extend(name.into_iter().chain(*b":"));
        self.value(
            plan,
            members.fields[index].value,
            Begun::Nothing,
            open.taken_for(index),
            out,
        )
    }

    /// Adds the entries that a container lacks, and its bracket.
    pub(super) fn close(
        &mut self,
        plan: &Plan,
        open: &mut Open<'_>,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let (container, count) = (open.container, open.count);
        let lacking = container.min.saturating_sub(count);
        if container.min > container.max.min(MAX_BYTES) {
            return None;
        }
        let mut is_first = count == 0;
        let mut comma =
            |out: &mut Vec<u8>| out.extend((!std::mem::take(&mut is_first)).then_some(b','));
        match &container.entries {
            Entries::Members(members) => {
                let mut has_gap = false;
                for (index, field) in members.fields.iter().enumerate() {
                    if open.lacks(members, index) {
                        has_gap = true;
                        comma(out);
                        match members.names.quoted(index) {
                            [] => out.extend(Begun::Nothing.rest_of(members.names.get(index))?),
                            quoted => out.extend_from_slice(quoted),
                        }
                        out.push(b':');
                        self.value(
                            plan,
                            field.value,
                            Begun::Nothing,
                            open.taken_for(index),
                            out,
                        )?;
                    } else if has_gap && open.has(members, index) {
                        return None;
                    }
                }
            }
            _ if lacking == 0 => {}
            &Entries::Pairs { key, value } => {
                for name in self.scalars(plan, key, Begun::Nothing, lacking, Some(&mut open.own))? {
                    comma(out);
                    out.extend(name.into_iter().chain(*b":"));
                    self.value(plan, value, Begun::Nothing, None, out)?;
                }
            }
            &Entries::Items(item, Unique::Items) => {
                for item in
                    self.scalars(plan, item, Begun::Nothing, lacking, Some(&mut open.own))?
                {
                    comma(out);
                    out.extend(item);
                }
            }
            Entries::Items(item, Unique::Member(key)) => {
                let mut pair = Open::new(&plan.containers[*plan.slot(*item).objects.first()?]);
                pair.key = Some((key, std::mem::take(&mut open.own)));
                for _ in 0..lacking {
                    comma(out);
                    out.push(b'{');
                    self.close(plan, &mut pair, out)?;
                }
            }
            _ => {
                for index in count..container.min {
                    comma(out);
                    self.value(plan, container.item(index)?, Begun::Nothing, None, out)?;
                }
            }
        }
        out.push(brackets(container)[1]);
        Some(())
    }
}

fn brackets(container: &Container) -> &'static [u8; 2] {
    match container.entries {
        Entries::Items(..) | Entries::Parts(_) => b"[]",
        Entries::Members(_) | Entries::Pairs { .. } => b"{}",
    }
}
