//! How a reader records why it stopped.

use super::{Names, Reader};
use crate::shape::Field;
use crate::{Rule, Types};

/// The result of one reading step.
pub type Step<T> = Result<T, Stop>;

/// Says that the reader has recorded a fault.
pub struct Stop(pub(super) ());

#[derive(Clone, Copy)]
pub(super) struct Fault {
    pub rule: Rule,
    pub offset: usize,
    /// The array or object around `offset` is at fault, not what stands there.
    pub enclosing: bool,
    pub hint: Hint,
}

/// What else the form says about the place of a fault.
#[derive(Clone, Copy)]
pub(super) enum Hint {
    None,
    /// The value could have been `null`.
    Nullable,
    /// The member that is missing is a tag, with these values.
    Tag(&'static [&'static str]),
    /// It is among these fields. They were merged into the others, if the offset is within the same object.
    Fields(&'static [Field], Option<(usize, &'static [Field])>),
}

/// The furthest member name that was looked up in vain, and the names that it could have been.
#[derive(Clone, Copy)]
pub(super) struct Missed {
    pub offset: usize,
    pub tables: [Option<&'static Names>; 6],
}

impl Reader<'_, '_> {
    #[cold]
    pub(super) fn record(&mut self, fault: Fault) -> Stop {
        self.fault = Some(fault);
        Stop(())
    }

    #[cold]
    pub(crate) fn fail_at(&mut self, offset: usize, rule: Rule) -> Stop {
        self.record(Fault {
            rule,
            offset,
            enclosing: false,
            hint: Hint::None,
        })
    }

    #[cold]
    pub(crate) fn fail(&mut self, rule: Rule) -> Stop {
        self.fail_at(self.offset(), rule)
    }

    /// Blames the array or object that the cursor is in.
    #[cold]
    pub(super) fn fail_enclosing(&mut self, rule: Rule) -> Stop {
        self.record(Fault {
            rule,
            offset: self.offset(),
            enclosing: true,
            hint: Hint::None,
        })
    }

    /// Blames the array or object whose closing bracket was just read.
    #[cold]
    pub(super) fn fail_closed(&mut self, rule: Rule) -> Stop {
        self.record(Fault {
            rule,
            offset: self.offset() - 1,
            enclosing: true,
            hint: Hint::None,
        })
    }

    /// Blames the object just read for lacking the member `name`.
    #[cold]
    #[inline(never)]
    pub(super) fn missing(&mut self, name: &'static str, hint: Hint) -> Stop {
        self.record(Fault {
            rule: Rule::MissingMember { name },
            offset: self.offset() - 1,
            enclosing: true,
            hint,
        })
    }

    /// The value at `start` was an `Option`'s.
    #[cold]
    #[inline(never)]
    pub(crate) fn was_nullable(&mut self, start: usize) {
        if let Some(fault) = &mut self.fault
            && fault.offset == start
            && !fault.enclosing
        {
            fault.hint = Hint::Nullable;
        }
    }

    /// What failed was merged into `fields`, in the object around `offset`.
    #[cold]
    pub(super) fn was_merged(&mut self, offset: usize, fields: &'static [Field]) {
        if let Some(Fault {
            hint: Hint::Fields(_, outer),
            ..
        }) = &mut self.fault
            && outer.is_none_or(|(earlier, _)| earlier == offset)
        {
            *outer = Some((offset, fields));
        }
    }

    pub(super) fn is_custom(&self) -> bool {
        matches!(
            self.fault,
            Some(Fault {
                rule: Rule::Custom,
                ..
            })
        )
    }

    pub(super) fn is_cut_off(&self) -> bool {
        self.fault.is_some_and(|fault| fault.rule == Rule::CutOff)
    }

    /// JSON needs `expected` at `ahead` of the cursor, and has something else there, or nothing.
    #[cold]
    pub(super) fn malformed(&mut self, ahead: usize, expected: &'static str) -> Stop {
        if ahead < self.rest().len() {
            self.fail_at(self.offset() + ahead, Rule::Syntax { expected })
        } else {
            self.fail_at(self.body().len(), Rule::CutOff)
        }
    }

    /// The next value is not of the `expected` type.
    #[cold]
    pub(crate) fn mismatch(&mut self, expected: Types) -> Stop {
        match self.next_type() {
            Ok(found) => self.fail(Rule::WrongType { expected, found }),
            Err(stop) => stop,
        }
    }

    /// The type of the next value, by its beginning.
    pub(crate) fn next_type(&mut self) -> Step<Types> {
        let (literal, found) = match self.peek() {
            b'{' => return Ok(Types::OBJECT),
            b'[' => return Ok(Types::ARRAY),
            b'"' => return Ok(Types::STRING),
            b'-' | b'0'..=b'9' => return Ok(Types::NUMBER),
            b't' => ("true", Types::BOOLEAN),
            b'f' => ("false", Types::BOOLEAN),
            _ => ("null", Types::NULL),
        };
        if self.rest().starts_with(literal.as_bytes()) {
            return Ok(found);
        }
        let cut_off = literal.as_bytes().starts_with(self.rest());
        Err(self.malformed(if cut_off { literal.len() } else { 0 }, "a value"))
    }

    /// Notes that the member name at the cursor is none of `names`.
    pub(super) fn miss(&mut self, names: &'static Names) {
        let offset = self.offset();
        let missed = match &mut self.missed {
            Some(missed) if missed.offset > offset => return,
            Some(missed) if missed.offset == offset => missed,
            other => other.insert(Missed {
                offset,
                tables: [None; _],
            }),
        };
        let free = missed
            .tables
            .iter_mut()
            .find(|table| table.is_none_or(|table| std::ptr::eq(table, names)));
        if let Some(table) = free {
            *table = Some(names);
        }
    }
}
