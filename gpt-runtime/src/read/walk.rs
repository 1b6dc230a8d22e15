//! Walks JSON with no form, on the heap: to check it, or to find the path to an offset.

use super::skim::Skimmed;
use super::{RawString, Reader, Seen, Step};
use crate::Rule;

/// An open array or object.
pub(super) struct Frame<'de> {
    /// The offset of its opening bracket.
    pub start: usize,
    pub entry: Entry<'de>,
}

/// Where in an array or an object the walk is.
pub(super) enum Entry<'de> {
    /// Before, between or after its entries.
    Between,
    Element(usize),
    /// A member's name, and the offset of that name.
    Member(RawString<'de>, usize),
}

/// What a walk is for.
trait Purpose<'de> {
    /// Whether the walk ends at the token that begins at `offset`.
    fn arrived(&self, offset: usize) -> bool;

    /// An array or an object begins, within `depth` others.
    fn open(&mut self, _: &mut Reader<'de, '_>, _depth: usize) -> Step<()> {
        Ok(())
    }

    /// Reads a member's name, in the object that is within `depth` others.
    fn name(&mut self, reader: &mut Reader<'de, '_>, _depth: usize) -> Step<RawString<'de>> {
        reader.text()
    }
}

struct Strictness<'de> {
    max_depth: usize,
    /// The names so far, at each depth.
    names: Vec<Seen<'de>>,
}

impl<'de> Purpose<'de> for Strictness<'de> {
    fn arrived(&self, _: usize) -> bool {
        false
    }

    fn open(&mut self, reader: &mut Reader<'de, '_>, depth: usize) -> Step<()> {
        if depth == self.max_depth {
            return Err(reader.fail(Rule::Depth { limit: depth }));
        }
        self.names.truncate(depth);
        self.names.push(Seen::default());
        Ok(())
    }

    fn name(&mut self, reader: &mut Reader<'de, '_>, depth: usize) -> Step<RawString<'de>> {
        let start = reader.offset();
        let name = reader.text()?;
        self.names[depth]
            .note(reader, start, Rule::RepeatedName)
            .map(|()| name)
    }
}

struct Destination(usize);

impl Purpose<'_> for Destination {
    fn arrived(&self, offset: usize) -> bool {
        offset >= self.0
    }
}

/// Reads a whole body as strict JSON.
pub(super) fn strictly(reader: &mut Reader<'_, '_>, max_depth: usize) -> Step<()> {
    walk(
        reader,
        &mut Vec::new(),
        &mut Strictness {
            max_depth,
            names: Vec::new(),
        },
    )?;
    reader.end()
}

/// Reads up to the token at `offset`, or to an earlier flaw in the JSON. `path` then leads there.
pub(super) fn up_to<'de>(
    reader: &mut Reader<'de, '_>,
    path: &mut Vec<Frame<'de>>,
    offset: usize,
) -> Step<()> {
    walk(reader, path, &mut Destination(offset))
}

/// The same, where the text before `offset` has been read as JSON. Only its last entry is read again.
pub(super) fn skim_to<'de>(
    reader: &mut Reader<'de, '_>,
    path: &mut Vec<Frame<'de>>,
    offset: usize,
) -> Step<()> {
    let body = reader.body().as_bytes();
    let skimmed = Skimmed::new(&body[..offset]);
    let Some((skimmed, (last, outer))) = skimmed
        .as_ref()
        .and_then(|it| Some((it, it.open().split_last()?)))
    else {
        return up_to(reader, path, offset);
    };
    for level in outer {
        reader.seek(level.last_mark + 1);
        reader.peek();
        let (start, name) = (level.start, reader.offset());
        let entry = match body[start] {
            b'[' => Entry::Element(level.commas),
            _ => Entry::Member(reader.text()?, name),
        };
        path.push(Frame { start, entry });
    }
    // It goes on from the end of the last whole entry, or else from the opening bracket.
    let has_closed = skimmed.after_bracket > last.last_mark + 1;
    let entry = match (body[last.start], last.commas + usize::from(has_closed)) {
        (_, 0) => Entry::Between,
        (b'[', whole) => Entry::Element(whole - 1),
        _ => Entry::Member(
            RawString {
                raw: "",
                escaped: false,
            },
            0,
        ),
    };
    let start = last.start;
    path.push(Frame { start, entry });
    reader.seek(if has_closed {
        skimmed.after_bracket
    } else {
        last.last_mark
    });
    match to_next_value(reader, path, &mut Destination(offset))? {
        true => up_to(reader, path, offset),
        false => Ok(()),
    }
}

fn walk<'de>(
    reader: &mut Reader<'de, '_>,
    path: &mut Vec<Frame<'de>>,
    purpose: &mut impl Purpose<'de>,
) -> Step<()> {
    loop {
        let first = reader.peek();
        let start = reader.offset();
        if purpose.arrived(start) {
            return Ok(());
        }
        match first {
            b'"' => drop(reader.text()?),
            b'-' | b'0'..=b'9' => reader.skip_number()?,
            b't' | b'f' => drop(reader.boolean()?),
            b'[' | b'{' => {
                purpose.open(reader, path.len())?;
                path.push(Frame {
                    start,
                    entry: Entry::Between,
                });
            }
            _ => reader.null()?,
        }
        if !to_next_value(reader, path, purpose)? {
            return Ok(());
        }
    }
}

/// Says whether there is one, before the walk's end.
#[cfg_attr(not(debug_assertions), inline(always))]
fn to_next_value<'de>(
    reader: &mut Reader<'de, '_>,
    path: &mut Vec<Frame<'de>>,
    purpose: &mut impl Purpose<'de>,
) -> Step<bool> {
    while let Some(depth) = path.len().checked_sub(1) {
        match next_entry(reader, &mut path[depth], depth, purpose)? {
            Next::Value => return Ok(true),
            Next::Closed => drop(path.pop()),
            Next::Arrived => break,
        }
    }
    Ok(false)
}

enum Next {
    Value,
    Closed,
    Arrived,
}

/// Moves from an opening bracket or the end of a value to the next value, or past the closing bracket.
#[cfg_attr(not(debug_assertions), inline(always))]
fn next_entry<'de>(
    reader: &mut Reader<'de, '_>,
    frame: &mut Frame<'de>,
    depth: usize,
    purpose: &mut impl Purpose<'de>,
) -> Step<Next> {
    let element = match std::mem::replace(&mut frame.entry, Entry::Between) {
        Entry::Between if reader.byte(0) == b'[' => Some(reader.open_array()?.then_some(0)),
        Entry::Element(index) => Some(reader.another_element()?.then_some(index + 1)),
        Entry::Between => reader.open_object().map(|_| None)?,
        Entry::Member(..) => reader.separator().map(|()| None)?,
    };
    match element {
        Some(Some(index)) => frame.entry = Entry::Element(index),
        None if !reader.close_object() => {
            let start = reader.offset();
            frame.entry = Entry::Member(purpose.name(reader, depth)?, start);
            if purpose.arrived(start) {
                return Ok(Next::Arrived);
            }
            reader.colon()?;
        }
        _ if purpose.arrived(reader.offset() - 1) => return Ok(Next::Arrived),
        _ => return Ok(Next::Closed),
    }
    Ok(Next::Value)
}
