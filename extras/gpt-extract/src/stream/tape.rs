//! Where each value begins and ends. Places, events and the partial value are all read off this.

use gpt_form::Id;
use gpt_form::machine::{Observer, PathStep};

/// The values so far, in the order in which they begin.
pub(crate) struct Tape {
    pub marks: Vec<Mark>,
    /// The position of the innermost value that has not ended.
    open: u32,
    /// The body up to here belongs to the partial value.
    pub shown: usize,
    /// Whether `shown` is within a string.
    pub in_string: bool,
    /// The characters of all `\u` escapes in values, so that events have something to borrow.
    pub escaped: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Mark {
    /// The position of the array or object that holds it.
    pub parent: u32,
    /// Its index in an array, or the offset of its name in an object.
    pub step: u32,
    pub start: u32,
    /// The offset after it, or 0 until it ends.
    pub end: u32,
    /// A node that admits it, once it has ended.
    pub node: u32,
}

impl Tape {
    /// The parent of the whole value.
    pub const NONE: u32 = u32::MAX;

    pub fn new() -> Self {
        Self {
            marks: Vec::with_capacity(32),
            open: Self::NONE,
            shown: 0,
            in_string: false,
            escaped: String::new(),
        }
    }

    /// The steps to the value at `position`, last first.
    pub fn steps<'a>(
        &'a self,
        body: &'a [u8],
        mut position: u32,
    ) -> impl Iterator<Item = PathStep<'a>> {
        std::iter::from_fn(move || {
            let Mark { parent, step, .. } = *self.marks.get(position as usize)?;
            position = parent;
            Some(
                match body[self.marks.get(parent as usize)?.start as usize] {
                    b'[' => PathStep::Index(step as usize),
                    _ => PathStep::Name(&body[step as usize + 1..]),
                },
            )
        })
    }
}

impl Observer for Tape {
    #[inline(always)]
    fn begin(&mut self, step: usize, start: usize) {
        let parent = std::mem::replace(&mut self.open, self.marks.len() as u32);
        self.marks.push(Mark {
            parent,
            step: step as u32,
            start: start as u32,
            end: 0,
            node: 0,
        });
    }

    #[inline(always)]
    fn end(&mut self, end: usize, node: Id) {
        let mark = &mut self.marks[self.open as usize];
        (mark.end, mark.node, self.open) = (end as u32, node.0 as u32, mark.parent);
        self.show(end, false);
    }

    #[inline(always)]
    fn show(&mut self, end: usize, in_string: bool) {
        (self.shown, self.in_string) = (end, in_string);
    }

    fn escape(&mut self, c: char) {
        self.escaped.push(c);
    }
}
