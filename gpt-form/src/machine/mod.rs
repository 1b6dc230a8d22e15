//! A pushdown machine that takes a body in any pieces, and stops at its first wrong byte.
//!
//! An open array or object has *candidates*: the containers of the plan that it may still turn out to be. A value
//! within it is read once, against all that any candidate wants there, and each container counts once
//! however many want it. So a late tag, or branches that overlap, cost no second reading.
//!
//! The caller keeps the body. A step allocates only where a buffer must grow past all that it held before.

mod ending;
mod lex;
mod place;
mod scalar;
mod seen;
mod string;
mod undo;

pub use self::ending::Endings;
pub use self::lex::{Piece, escape};
pub use self::place::PathStep;
use self::seen::Seen;
use self::string::Reading;
pub use self::string::{Due, SoFar};
pub use self::undo::Checkpoint;
use crate::plan::{Entries, Plan, Runs};
use crate::{Id, Unique};

/// Is told where values begin and end.
pub trait Observer {
    /// A value begins at `start`. `step` is its index in an array, or the offset of its name in an object.
    fn begin(&mut self, _step: usize, _start: usize) {}
    /// The innermost value has ended just before `end`, and `node` admits it.
    fn end(&mut self, _end: usize, _node: Id) {}
    /// The body up to `end` needs only quotes and brackets to be JSON.
    fn show(&mut self, _end: usize, _in_string: bool) {}
    /// A value has this character as a `\u` escape.
    fn escape(&mut self, _c: char) {}
}

impl Observer for () {}

pub struct Machine<O = ()> {
    /// How much of the body has been read.
    at: usize,
    state: State,
    /// Where the value, name or run of whitespace that is being read begins.
    start: usize,
    /// The longest run of whitespace, and the longest number.
    max_run: usize,
    /// Whether to stop where the value ends, and leave what follows.
    alone: bool,
    /// The innermost open array or object, or else the body itself.
    top: Frame,
    outer: Vec<Frame>,
    /// The candidates of all frames, outermost first.
    live: Vec<Candidate>,
    string: Reading,
    runs: Runs,
    /// The names or unique items so far, of each array or object that needs them.
    seen: Seen,
    /// Whether it has been saved, so that what has closed may be open again.
    may_undo: bool,
    /// Whether a string that is refused is read again, to stop at its first wrong character with the exact reason.
    pub finds_place: bool,
    pub observer: O,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Value,
    /// After `[`.
    FirstItem,
    /// After `{`.
    FirstName,
    Name,
    Colon,
    /// After a value.
    Next,
    String,
    Number(scalar::Numeral),
    Word,
}

#[derive(Clone, Copy)]
struct Frame {
    /// Where its candidates begin in `live`.
    first: usize,
    /// How many entries have been begun.
    count: usize,
    /// Where it begins, and where the name of its current member does.
    start: usize,
    name: usize,
    closer: u8,
    /// Whether its names, or its items, are kept in `seen`.
    remembers: bool,
    /// Whether the value that is being read must differ from earlier ones, for some candidate.
    compares: bool,
    /// Whether it is an item of a list in which one member must differ.
    keyed: bool,
    /// Whether the item that is being read repeats an earlier one.
    repeats: bool,
}

#[derive(Clone, Copy)]
pub struct Candidate {
    /// Its position in [`Plan::containers`].
    pub container: usize,
    /// What it wants of the current entry's value.
    pub slot: Id,
    /// Which of a struct's first 64 members it has.
    has: u64,
    /// How many more required members it needs.
    pub lacks: usize,
    /// The member that most likely comes next.
    next: usize,
}

/// Why the machine stopped. Its state is as it was before the fatal byte, and tells the rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    /// The byte at `at` cannot stand there in JSON.
    Syntax(&'static str),
    Control,
    InvalidUtf8,
    LoneSurrogate,
    /// No candidate takes a value of the type that begins at `at`.
    Type,
    /// No candidate has room for another entry.
    Full,
    /// No candidate has all that it needs.
    Short,
    /// No candidate takes the string, whether it is whole or not.
    Text(Due),
    Number,
    RepeatedName,
    RepeatedItem,
    LongNumber,
    LongSpace,
    /// The body ends before its value does.
    CutOff,
}

type Step<T = ()> = Result<T, Refusal>;

impl Machine {
    /// A machine for a whole body in the place `id`.
    pub fn at(id: Id) -> Self {
        Self::new(id, 0, usize::MAX, false, ())
    }

    /// Whether the node `id` admits a whole body.
    pub fn admits(plan: &Plan, id: Id, body: &[u8]) -> bool {
        let mut machine = Self::at(id);
        machine.advance(plan, body).is_ok() && machine.end(plan, body).is_ok()
    }
}

impl<O: Observer> Machine<O> {
    /// A machine for a value in the place `id`, which begins at `start` or after whitespace there.
    pub fn new(id: Id, start: usize, max_run: usize, alone: bool, observer: O) -> Self {
        let mut live = Vec::with_capacity(16);
        live.push(Candidate::new(id));
        Self {
            at: start,
            state: State::Value,
            start,
            max_run,
            alone,
            top: Frame::new(0, 0, 0),
            outer: Vec::with_capacity(8),
            live,
            string: Reading::default(),
            runs: Runs::default(),
            seen: Seen::default(),
            may_undo: false,
            finds_place: true,
            observer,
        }
    }

    /// No more will arrive.
    pub fn end(&mut self, plan: &Plan, body: &[u8]) -> Step {
        // Only the end of the body ends a number that is the whole value.
        if matches!(self.state, State::Number(part) if part.may_end() && self.outer.is_empty()) {
            self.end_number(plan, body)?;
        }
        self.is_complete().then_some(()).ok_or(Refusal::CutOff)
    }

    pub fn has_begun(&self) -> bool {
        self.state != State::Value || !self.outer.is_empty()
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.state == State::Next && self.outer.is_empty()
    }

    pub fn is_in_string(&self) -> bool {
        self.state == State::String
    }

    /// Whether it is within a number that is the whole value, which only whitespace can end.
    pub fn is_in_last_number(&self) -> bool {
        matches!(self.state, State::Number(_)) && self.outer.is_empty()
    }

    /// How many more characters the string at the end of `body` may have, if just one rule of length can refuse any.
    pub fn room(&self, plan: &Plan, body: &[u8]) -> Option<usize> {
        let is_one_rule =
            matches!(self.candidates(), [only] if plan.slot(only.slot).texts.len() == 1);
        let is_free = self.is_in_string() && self.at == body.len() && is_one_rule;
        Some(self.string.only_max.filter(|_| is_free)? - self.string.chars)
    }

    /// How much of the body it has taken.
    pub fn offset(&self) -> usize {
        self.at
    }

    /// Where the value, name or run of whitespace that is being read begins.
    pub fn start(&self) -> usize {
        self.start
    }

    /// How many entries the innermost array or object has begun.
    pub fn count(&self) -> usize {
        self.top.count
    }

    pub fn max_run(&self) -> usize {
        self.max_run
    }

    /// The brackets that would close what is open, innermost first.
    pub fn closers(&self) -> impl Iterator<Item = char> {
        let frames = [&self.top].into_iter().chain(self.outer.iter().rev());
        frames
            .take(self.outer.len())
            .map(|frame| char::from(frame.closer))
    }

    /// Reads on. `body` is all that has arrived. After a refusal it must not be called again, but for an undo.
    pub fn advance(&mut self, plan: &Plan, body: &[u8]) -> Step {
        // Each arm goes straight on to what usually follows, which is easier to predict than a loop.
        macro_rules! next {
            () => {
                match self.skip_space(body)? {
                    Some(byte) => byte,
                    None => return Ok(()),
                }
            };
        }
        let ended = match self.state {
            State::String => self.read_string(plan, body)?,
            State::Number(part) => self.read_number(plan, body, part)?,
            State::Word => self.read_word(plan, body)?,
            _ => true,
        };
        if !ended {
            return Ok(());
        }
        loop {
            if self.state == State::Next {
                if self.alone && self.outer.is_empty() {
                    return Ok(());
                }
                match next!() {
                    b',' if !self.outer.is_empty() => self.another(plan)?,
                    byte if byte == self.top.closer && !self.outer.is_empty() => {
                        self.close(plan)?;
                        continue;
                    }
                    _ if self.top.closer == b'}' => return Err(Refusal::Syntax("`,` or `}`")),
                    _ => return Err(Refusal::Syntax("`,` or `]`")),
                }
            }
            if matches!(self.state, State::Name | State::FirstName) {
                match next!() {
                    b'"' if self.begin_name(plan, body)? => {}
                    b'"' => return Ok(()),
                    b'}' if self.state == State::FirstName => {
                        self.close(plan)?;
                        continue;
                    }
                    _ => return Err(Refusal::Syntax("a field name in double quotes")),
                }
            }
            if self.state == State::Colon {
                if next!() != b':' {
                    return Err(Refusal::Syntax("`:`"));
                }
                self.pass(State::Value);
            }
            let byte = next!();
            if self.state == State::FirstItem {
                if byte == b']' {
                    self.close(plan)?;
                    continue;
                }
                self.make_room(plan)?;
            }
            let ended = match byte {
                b'"' => self.begin_string(plan, body)?,
                b'-' | b'0'..=b'9' => self.begin_number(plan, body, byte)?,
                b'[' | b'{' => self.open(plan, body, byte).map(|()| true)?,
                b't' | b'f' | b'n' => self.begin_word(plan, body, byte)?,
                _ => return Err(Refusal::Syntax("a value")),
            };
            if !ended {
                return Ok(());
            }
        }
    }

    /// Moves to the next byte that is no whitespace, if one has arrived.
    #[inline(always)]
    fn skip_space(&mut self, body: &[u8]) -> Step<Option<u8>> {
        if let Some(&byte @ b'!'..) = body.get(self.at) {
            return Ok(Some(byte));
        }
        self.at = lex::space(body, self.at);
        if self.at - self.start > self.max_run {
            return Err(Refusal::LongSpace);
        }
        Ok(body.get(self.at).copied())
    }

    /// Moves past one byte of punctuation.
    #[inline(always)]
    fn pass(&mut self, state: State) {
        self.at += 1;
        (self.start, self.state) = (self.at, state);
    }

    #[inline(always)]
    pub fn candidates(&self) -> &[Candidate] {
        &self.live[self.top.first..]
    }

    /// Keeps the innermost candidates that pass `test`. If none does, they all stay, and this is false.
    #[inline(always)]
    fn keep(&mut self, test: impl FnMut(&mut Candidate) -> bool) -> bool {
        keep(&mut self.live, self.top.first, test)
    }

    /// A value begins at `at`.
    #[inline(always)]
    fn mark(&mut self) {
        let step = if self.top.closer == b'}' {
            self.top.name
        } else {
            self.top.count.saturating_sub(1)
        };
        self.start = self.at;
        self.observer.begin(step, self.at);
    }

    #[inline(always)]
    fn another(&mut self, plan: &Plan) -> Step {
        self.make_room(plan)?;
        self.pass(if self.top.closer == b'}' {
            State::Name
        } else {
            State::Value
        });
        Ok(())
    }

    /// Begins an entry.
    #[inline(always)]
    fn make_room(&mut self, plan: &Plan) -> Step {
        let count = self.top.count;
        let has_room = |candidate: &mut Candidate| {
            let container = &plan.containers[candidate.container];
            if let Some(item) = container.item(count) {
                candidate.slot = item;
            }
            count < container.max
        };
        if !self.keep(has_room) {
            return Err(Refusal::Full);
        }
        self.top.count += 1;
        Ok(())
    }

    fn open(&mut self, plan: &Plan, body: &[u8], opener: u8) -> Step {
        let first = self.live.len();
        let (mut remembers, mut compares) = (false, false);
        for index in self.top.first..first {
            let id = self.live[index].slot;
            if index > self.top.first && self.live[index - 1].slot == id {
                continue;
            }
            let slot = plan.slot(id);
            let positions = match &slot.tag {
                _ if opener == b'[' => &slot.arrays[..],
                // The others would fall at the tag's closing quote, and nothing can be refused for them before it.
                Some(tag)
                    if let Some(value) = lex::first_value(body, self.at + 1, &tag.name)
                        && let Some(index) = tag.values.find(value) =>
                {
                    &slot.objects[index..=index]
                }
                _ => &slot.objects,
            };
            for &position in positions {
                let container = &plan.containers[position];
                match &container.entries {
                    Entries::Items(_, Unique::Nothing) | Entries::Parts(_) => {}
                    Entries::Items(_, Unique::Items) => (remembers, compares) = (true, true),
                    Entries::Members(_) => remembers |= container.max > 64,
                    _ => remembers = true,
                }
                self.live.push(Candidate {
                    container: position,
                    lacks: container.min,
                    ..Candidate::new(id)
                });
            }
        }
        if self.live.len() == first {
            return Err(Refusal::Type);
        }
        if first - self.top.first > 1 {
            self.live[first..].sort_unstable_by_key(|candidate| candidate.container);
            let mut last = None;
            keep(&mut self.live, first, |it| {
                last.replace(it.container) != Some(it.container)
            });
        }
        let (closer, state) = match opener {
            b'{' => (b'}', State::FirstName),
            _ => (b']', State::FirstItem),
        };
        self.mark();
        let frame = Frame {
            remembers,
            compares,
            keyed: self.top.remembers && self.top.closer == b']',
            ..Frame::new(first, self.at, closer)
        };
        self.outer.push(std::mem::replace(&mut self.top, frame));
        self.pass(state);
        self.observer.show(self.at, false);
        Ok(())
    }

    fn close(&mut self, plan: &Plan) -> Step {
        let Frame {
            first,
            count,
            start,
            closer,
            ..
        } = self.top;
        let is_whole = |candidate: &mut Candidate| match &plan.containers[candidate.container] {
            container if container.members().is_some() => candidate.lacks == 0,
            container => count >= container.min,
        };
        if !self.keep(is_whole) {
            return Err(Refusal::Short);
        }
        if self.top.remembers && !self.may_undo {
            self.seen.forget_from(start);
        }
        self.top = self.outer.pop().expect("the body itself has no closer");
        let mut kept = first;
        if first - self.top.first > 1 {
            let (parents, containers) = self.live.split_at_mut(first);
            let survives = |it: &usize| {
                containers
                    .binary_search_by_key(it, |it| it.container)
                    .is_ok()
            };
            kept = self.top.first;
            for index in self.top.first..first {
                let slot = plan.slot(parents[index].slot);
                let wanted = if closer == b'}' {
                    &slot.objects
                } else {
                    &slot.arrays
                };
                if wanted.iter().any(survives) {
                    parents[kept] = parents[index];
                    kept += 1;
                }
            }
        }
        self.live.truncate(kept);
        (self.start, self.at) = (start, self.at + 1);
        self.end_value(plan)
    }

    /// The value at `start` has ended just before `at`, and the candidates that remain admit it.
    #[inline(always)]
    fn end_value(&mut self, plan: &Plan) -> Step {
        if self.top.repeats {
            if !self.keep(|it| *plan.containers[it.container].unique() == Unique::Nothing) {
                return Err(Refusal::RepeatedItem);
            }
            self.top.repeats = false;
        }
        self.observer
            .end(self.at, self.live[self.live.len() - 1].slot);
        (self.start, self.state) = (self.at, State::Next);
        Ok(())
    }
}

#[inline(always)]
fn keep(
    live: &mut Vec<Candidate>,
    first: usize,
    mut test: impl FnMut(&mut Candidate) -> bool,
) -> bool {
    if let [only] = &mut live[first..] {
        return test(only);
    }
    let mut kept = first;
    for index in first..live.len() {
        if test(&mut live[index]) {
            if kept != index {
                live[kept] = live[index];
            }
            kept += 1;
        }
    }
    if kept > first {
        live.truncate(kept);
    }
    kept > first
}

impl Frame {
    fn new(first: usize, start: usize, closer: u8) -> Self {
        Self {
            first,
            count: 0,
            start,
            name: 0,
            closer,
            remembers: false,
            compares: false,
            keyed: false,
            repeats: false,
        }
    }
}

impl Candidate {
    fn new(slot: Id) -> Self {
        Self {
            container: 0,
            slot,
            has: 0,
            lacks: 0,
            next: 0,
        }
    }
}
