//! Objects with named members, which several Rust types may share.
//!
//! Between members the cursor rests on the next name's quote, or on the closing brace. Each type
//! that has a part in an object gives a *fill*: a step that reads members for as long as they are its
//! own. The fills take turns until the object ends, or none of them can move.

use super::{Levels, Mode, Names, Reader, Step};
use crate::{Decode, Rule, Types};

/// In place of a member's position: the next member is another type's, or there is none.
pub const NO_KEY: usize = usize::MAX;

/// A type that is written as members, and so can share an object with others.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no members to merge into the object around it",
    label = "not a struct or a tagged enum",
    note = "`flatten`, and a newtype variant under `tag`, need a struct or a tagged enum",
    note = "give the value a name of its own: remove `flatten`, or write the variant as `Variant {{ value: ... }}`"
)]
pub trait Members<'de>: Decode<'de> {
    /// Reads the rest of an open object, sharing it with those in `join`.
    fn __members<M: Mode, J: Join<'de>>(
        reader: &mut Reader<'de>,
        levels: Levels<'_>,
        join: J,
    ) -> Step<M::Out<Self>>;
}

/// Reads an object that is all `T`'s.
#[inline]
pub fn object<'de, M: Mode, T: Members<'de>>(
    reader: &mut Reader<'de>,
    levels: Levels<'_>,
) -> Step<M::Out<T>> {
    let join = reader.open_object()?;
    T::__members::<M, _>(reader, levels, join)
}

/// The others that have a part in an object.
pub trait Join<'de>: Sized {
    /// Whether there are any.
    const SHARED: bool = true;

    /// Reads the object to its end, with `fill` taking its turns.
    fn run(
        self,
        reader: &mut Reader<'de>,
        fill: impl FnMut(&mut Reader<'de>) -> Step<()>,
    ) -> Step<()>;

    /// Adds a flattened `T`, whose value will be in `slot`.
    #[inline]
    fn and<M: Mode, T: Members<'de>>(
        self,
        slot: &mut Option<M::Out<T>>,
        levels: Levels<'_>,
    ) -> impl Join<'de> {
        Flattened::<_, M, T> {
            others: self,
            slot,
            levels,
        }
    }

    /// Reads the one member that names an externally tagged variant, with `read`.
    #[inline]
    fn variant<T>(
        self,
        reader: &mut Reader<'de>,
        names: &'static Names,
        mut read: impl FnMut(&mut Reader<'de>, usize) -> Step<T>,
    ) -> Step<T> {
        let (mut found, one_member) = (
            None,
            Rule::OneMember {
                allowed: names.texts,
            },
        );
        self.run(reader, |reader| match (reader.key(names)?, &found) {
            (NO_KEY, _) => Ok(()),
            (key, Some((earlier, _))) if key == *earlier => Err(reader.fail(Rule::RepeatedName)),
            (_, Some(_)) => Err(reader.fail_enclosing(one_member)),
            (key, None) => {
                found = Some((key, read(reader, key)?));
                reader.separator()
            }
        })?;
        found
            .map(|(_, value)| value)
            .ok_or_else(|| reader.fail_closed(one_member))
    }

    /// Reads the value of an externally tagged unit variant, which is a member only among other members.
    #[inline]
    fn unit_variant(reader: &mut Reader<'de>) -> Step<()> {
        let as_string = Rule::WrongType {
            expected: Types::STRING,
            found: Types::OBJECT,
        };
        if Self::SHARED {
            reader.null()
        } else {
            Err(reader.fail_enclosing(as_string))
        }
    }
}

/// No others.
pub struct Alone(());

impl<'de> Join<'de> for Alone {
    const SHARED: bool = false;

    #[inline]
    fn run(
        self,
        reader: &mut Reader<'de>,
        mut fill: impl FnMut(&mut Reader<'de>) -> Step<()>,
    ) -> Step<()> {
        loop {
            let before = reader.rest().len();
            fill(reader)?;
            if reader.close_object() {
                return Ok(());
            }
            if reader.rest().len() == before {
                return Err(reader.fail(Rule::UnknownMember { nearest: None }));
            }
        }
    }
}

/// Others, and one more fill.
pub(super) struct With<J, F>(pub J, pub F);

impl<'de, J: Join<'de>, F: FnMut(&mut Reader<'de>) -> Step<()>> Join<'de> for With<J, F> {
    #[inline]
    fn run(
        mut self,
        reader: &mut Reader<'de>,
        mut fill: impl FnMut(&mut Reader<'de>) -> Step<()>,
    ) -> Step<()> {
        self.0.run(reader, |reader| {
            fill(reader)?;
            if reader.byte(0) == b'}' {
                Ok(())
            } else {
                self.1(reader)
            }
        })
    }
}

/// Others, and a type that has yet to set up its fill.
struct Flattened<'a, 'b, J, M: Mode, T> {
    others: J,
    slot: &'a mut Option<M::Out<T>>,
    levels: Levels<'b>,
}

impl<'de, J: Join<'de>, M: Mode, T: Members<'de>> Join<'de> for Flattened<'_, '_, J, M, T> {
    #[inline]
    fn run(
        self,
        reader: &mut Reader<'de>,
        fill: impl FnMut(&mut Reader<'de>) -> Step<()>,
    ) -> Step<()> {
        *self.slot = Some(T::__members::<M, _>(
            reader,
            self.levels,
            With(self.others, fill),
        )?);
        Ok(())
    }
}

impl Reader<'_> {
    #[inline]
    pub fn open_object(&mut self) -> Step<Alone> {
        if !self.take(b'{') {
            return Err(self.mismatch(Types::OBJECT));
        }
        match self.peek() {
            b'"' | b'}' => Ok(Alone(())),
            _ => Err(self.malformed(0, "a member name in double quotes, or `}`")),
        }
    }

    #[inline]
    pub(super) fn close_object(&mut self) -> bool {
        self.eat("}")
    }

    /// Moves from the end of a name to its value.
    #[inline]
    pub(super) fn colon(&mut self) -> Step<()> {
        if !self.take(b':') {
            return Err(self.malformed(0, "`:`"));
        }
        self.eat(" ");
        Ok(())
    }

    /// Moves from the end of a value to the next name, or to the closing brace.
    #[inline]
    pub(super) fn separator(&mut self) -> Step<()> {
        match self.peek() {
            b'}' => return Ok(()),
            b',' => self.advance(1),
            _ => return Err(self.malformed(0, "`,` or `}`")),
        }
        if self.peek() == b'"' {
            Ok(())
        } else {
            Err(self.malformed(0, "a member name in double quotes"))
        }
    }

    /// If the next member is one of `names`, moves to its value and gives its position.
    pub(super) fn key(&mut self, names: &'static Names) -> Step<usize> {
        if self.byte(0) == b'}' {
            return Ok(NO_KEY);
        }
        let start = self.offset();
        if let Some(key) = self.name(names)? {
            self.colon()?;
            return Ok(key);
        }
        self.seek(start);
        self.miss(names);
        Ok(NO_KEY)
    }

    /// As [`key`](Self::key), expecting the first name, whose compact spelling is `"name":`.
    #[inline]
    pub fn first_key(&mut self, names: &'static Names, compact: &str) -> Step<usize> {
        if self.eat(compact) {
            self.eat(" ");
            return Ok(0);
        }
        self.key(names)
    }

    /// The same after a value, expecting the name at `next`, whose compact spelling is `,"name":`.
    #[inline]
    pub fn next_key(&mut self, names: &'static Names, next: usize, compact: &str) -> Step<usize> {
        if self.eat(compact) {
            Ok(next)
        } else {
            self.any_key(names)
        }
    }

    /// The same after a value, expecting the object to end.
    #[inline]
    pub fn last_key(&mut self, names: &'static Names) -> Step<usize> {
        if self.byte(0) == b'}' {
            Ok(NO_KEY)
        } else {
            self.any_key(names)
        }
    }

    fn any_key(&mut self, names: &'static Names) -> Step<usize> {
        self.separator()?;
        self.key(names)
    }

    /// Makes sure that the member whose name was just read has not come before.
    #[inline]
    pub fn vacant<T>(&mut self, slot: &Option<T>) -> Step<()> {
        if slot.is_none() {
            Ok(())
        } else {
            Err(self.fail(Rule::RepeatedName))
        }
    }

    /// Makes sure that the object just read had the member `name`.
    #[inline]
    pub fn required<T>(&mut self, slot: Option<T>, name: &'static str) -> Step<T> {
        match slot {
            Some(value) => Ok(value),
            None => Err(self.fail_closed(Rule::MissingMember { name })),
        }
    }
}
