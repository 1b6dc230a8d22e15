//! The judge: a pushdown machine that takes a body in any pieces, and stops at its first wrong byte.
//!
//! An open array or object has *candidates*: the shapes that it may still turn out to have. A value
//! within it is read once, against all that any candidate wants there, and each shape counts once
//! however many want it. So a late tag, or branches that overlap, cost no second reading.

mod explain;
mod lex;
mod scalar;
mod seen;
mod string;
mod tape;

pub(crate) use self::lex::{Piece, escape};
use self::seen::Seen;
use self::string::Reading;
pub(crate) use self::tape::{Mark, Step as PathStep, Tape};
use crate::Fault;
use crate::model::{Id, Unique};
use crate::plan::{Entries, Plan, Runs};

pub(crate) struct Matcher {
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
    /// Where the name of the current member begins.
    name: usize,
    string: Reading,
    runs: Runs,
    /// The names or unique items so far, at each depth that needs them.
    seen: Vec<Seen>,
    pub tape: Tape,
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
    Number(scalar::Part),
    Word,
}

#[derive(Clone, Copy)]
struct Frame {
    /// Where its candidates begin in `live`.
    first: usize,
    /// How many entries have been begun.
    count: usize,
    /// Its position on the tape.
    mark: u32,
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
struct Candidate {
    shape: usize,
    /// What it wants of the current entry's value.
    slot: Id,
    /// Which of a struct's first 64 members it has.
    has: u64,
    /// How many more required members it needs.
    lacks: usize,
    /// The member that most likely comes next.
    next: usize,
}

/// Why the matcher stopped. Its state is as it was before the fatal byte, and tells the rest.
#[derive(Clone, Copy)]
enum Stop {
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
    Text(string::Due),
    Number,
    RepeatedName,
    RepeatedItem,
    Run,
    TooLarge,
}

type Step<T = ()> = Result<T, Stop>;

impl Matcher {
    /// A matcher for a value that begins at `start`, or after whitespace there.
    pub fn new(plan: &Plan, start: usize, max_run: usize, alone: bool) -> Self {
        let mut live = Vec::with_capacity(16);
        live.push(Candidate::new(plan.root));
        Self {
            at: start,
            state: State::Value,
            start,
            max_run,
            alone,
            top: Frame::new(0, Tape::NONE, 0),
            outer: Vec::with_capacity(8),
            live,
            name: 0,
            string: Reading::default(),
            runs: Runs::default(),
            seen: Vec::new(),
            tape: Tape::new(),
        }
    }

    /// Judges a whole body.
    pub fn judge(plan: &Plan, body: &[u8]) -> Result<(), Fault> {
        let mut matcher = Self::new(plan, 0, usize::MAX, false);
        matcher.advance(plan, body)?;
        matcher.end(plan, body)
    }

    /// Whether the node `id` admits a whole body.
    pub fn admits(plan: &Plan, id: Id, body: &[u8]) -> bool {
        let mut matcher = Self::new(plan, 0, usize::MAX, false);
        matcher.live[0].slot = id;
        matcher.run(plan, body).is_ok()
            && matcher.last_number(plan, body).is_ok()
            && matcher.is_complete()
    }

    /// Reads on. `body` is all that has arrived. After a fault, it must not be called again.
    #[inline]
    pub fn advance(&mut self, plan: &Plan, body: &[u8]) -> Result<(), Fault> {
        self.run(plan, body)
            .map_err(|stop| self.explain(plan, body, stop))
    }

    /// No more will arrive.
    pub fn end(&mut self, plan: &Plan, body: &[u8]) -> Result<(), Fault> {
        self.last_number(plan, body)
            .map_err(|stop| self.explain(plan, body, stop))?;
        match self.is_complete() {
            true => Ok(()),
            false => Err(self.cut_off(plan, body)),
        }
    }

    /// Only the end of the body ends a number that is the whole value.
    fn last_number(&mut self, plan: &Plan, body: &[u8]) -> Step {
        match self.state {
            State::Number(part) if part.may_end() && self.outer.is_empty() => {
                self.end_number(plan, body)
            }
            _ => Ok(()),
        }
    }

    #[inline]
    pub fn is_complete(&self) -> bool {
        self.state == State::Next && self.outer.is_empty()
    }

    /// How much of the body it has taken.
    pub fn offset(&self) -> usize {
        self.at
    }

    /// The brackets that would close what is open, innermost first.
    pub fn closers(&self) -> impl Iterator<Item = char> {
        let frames = [&self.top].into_iter().chain(self.outer.iter().rev());
        frames
            .take(self.outer.len())
            .map(|frame| char::from(frame.closer))
    }

    fn run(&mut self, plan: &Plan, body: &[u8]) -> Step {
        if body.len() >= Tape::NONE as usize {
            return Err(Stop::TooLarge);
        }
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
                    _ if self.top.closer == b'}' => return Err(Stop::Syntax("`,` or `}`")),
                    _ => return Err(Stop::Syntax("`,` or `]`")),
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
                    _ => return Err(Stop::Syntax("a member name in double quotes")),
                }
            }
            if self.state == State::Colon {
                if next!() != b':' {
                    return Err(Stop::Syntax("`:`"));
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
                b'[' | b'{' => self.open(plan, byte).map(|()| true)?,
                b't' | b'f' | b'n' => self.begin_word(plan, body, byte)?,
                _ => return Err(Stop::Syntax("a value")),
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
            return Err(Stop::Run);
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
    fn candidates(&self) -> &[Candidate] {
        &self.live[self.top.first..]
    }

    /// Keeps the innermost candidates that pass `test`. If none does, they all stay, and this is false.
    #[inline(always)]
    fn keep(&mut self, test: impl FnMut(&mut Candidate) -> bool) -> bool {
        keep(&mut self.live, self.top.first, test)
    }

    /// Puts the value that begins at `at` on the tape.
    #[inline(always)]
    fn mark(&mut self) -> u32 {
        let step = if self.top.closer == b'}' {
            self.name
        } else {
            self.top.count.saturating_sub(1)
        };
        self.start = self.at;
        self.tape.begin(self.top.mark, step, self.at)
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
            let shape = &plan.shapes[candidate.shape];
            if let Some(item) = shape.item(count) {
                candidate.slot = item;
            }
            count < shape.max
        };
        if !self.keep(has_room) {
            return Err(Stop::Full);
        }
        self.top.count += 1;
        Ok(())
    }

    fn open(&mut self, plan: &Plan, opener: u8) -> Step {
        let first = self.live.len();
        let (mut remembers, mut compares) = (false, false);
        for index in self.top.first..first {
            let id = self.live[index].slot;
            if index > self.top.first && self.live[index - 1].slot == id {
                continue;
            }
            let slot = plan.slot(id);
            for &position in if opener == b'{' {
                &slot.objects
            } else {
                &slot.arrays
            } {
                let shape = &plan.shapes[position];
                match &shape.entries {
                    Entries::Items(_, Unique::Nothing) | Entries::Parts(_) => {}
                    Entries::Items(_, Unique::Items) => (remembers, compares) = (true, true),
                    Entries::Members(_) => remembers |= shape.max > 64,
                    _ => remembers = true,
                }
                self.live.push(Candidate {
                    shape: position,
                    lacks: shape.min,
                    ..Candidate::new(id)
                });
            }
        }
        if self.live.len() == first {
            return Err(Stop::Type);
        }
        if first - self.top.first > 1 {
            self.live[first..].sort_unstable_by_key(|candidate| candidate.shape);
            let mut last = None;
            keep(&mut self.live, first, |it| {
                last.replace(it.shape) != Some(it.shape)
            });
        }
        let (closer, state) = match opener {
            b'{' => (b'}', State::FirstName),
            _ => (b']', State::FirstItem),
        };
        let frame = Frame {
            remembers,
            compares,
            keyed: self.top.remembers && self.top.closer == b']',
            ..Frame::new(first, self.mark(), closer)
        };
        self.outer.push(std::mem::replace(&mut self.top, frame));
        if remembers {
            let depth = self.outer.len();
            self.seen
                .resize_with(self.seen.len().max(depth + 1), Seen::default);
            self.seen[depth].clear();
        }
        self.pass(state);
        self.tape.show(self.at, false);
        Ok(())
    }

    fn close(&mut self, plan: &Plan) -> Step {
        let Frame {
            first,
            count,
            mark,
            closer,
            ..
        } = self.top;
        let is_whole = |candidate: &mut Candidate| match &plan.shapes[candidate.shape] {
            shape if shape.members().is_some() => candidate.lacks == 0,
            shape => count >= shape.min,
        };
        if !self.keep(is_whole) {
            return Err(Stop::Short);
        }
        self.top = self.outer.pop().expect("the body itself has no closer");
        let mut kept = first;
        if first - self.top.first > 1 {
            let (parents, shapes) = self.live.split_at_mut(first);
            let survives = |it: &usize| shapes.binary_search_by_key(it, |it| it.shape).is_ok();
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
        self.at += 1;
        self.end_value(plan, mark)
    }

    /// The value at `mark` has ended just before `at`, and the candidates that remain admit it.
    #[inline(always)]
    fn end_value(&mut self, plan: &Plan, mark: u32) -> Step {
        if self.top.repeats {
            if !self.keep(|it| *plan.shapes[it.shape].unique() == Unique::Nothing) {
                self.start = self.tape.marks[mark as usize].start as usize;
                return Err(Stop::RepeatedItem);
            }
            self.top.repeats = false;
        }
        self.tape
            .end(mark, self.at, self.live[self.live.len() - 1].slot);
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
    fn new(first: usize, mark: u32, closer: u8) -> Self {
        Self {
            first,
            count: 0,
            mark,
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
            shape: 0,
            slot,
            has: 0,
            lacks: 0,
            next: 0,
        }
    }
}
