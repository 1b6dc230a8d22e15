//! Objects with named members, which several Rust types may share.
//!
//! Between members the cursor rests on the next name's quote, or on the closing brace. Each type
//! that has a part in an object gives a *fill*: a step that reads members for as long as they are its
//! own. The fills take turns until the object ends, or none of them can move.

use super::cursor::WINDOW;
use super::fault::Stop;
use super::space::Turn;
use super::{Levels, Mode, Names, Reader, Step};
use crate::shape::Field;
use crate::{Decode, Rule, Types};

/// In place of a member's position: the next member is another type's, or there is none.
pub(super) const NO_KEY: usize = usize::MAX;

/// A type that is written as members, and so can share an object with others.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no fields to merge into the object around it",
    label = "not a struct or a tagged enum",
    note = "`flatten`, and a newtype variant under `tag`, need a struct or a tagged enum; a form's objects are closed, so a map cannot take the other fields",
    note = "give the value a name of its own: remove `flatten`, or write the variant as `Variant {{ value: ... }}`"
)]
pub trait Members<'de>: Decode<'de> {
    /// Reads the rest of an open object, sharing it with those in `join`.
    fn __members<M: Mode, J: Join<'de>>(
        reader: &mut Reader<'de, '_>,
        levels: Levels<'_>,
        join: J,
    ) -> Step<M::Out<Self>>;

    /// Joins `others`, flattened as one of `fields`. The value will be in `slot`.
    #[inline]
    fn __join<M: Mode, J: Join<'de>>(
        others: J,
        slot: &mut Option<M::Out<Self>>,
        levels: Levels<'_>,
        fields: &'static [Field],
    ) -> impl Join<'de> {
        Flattened::<J, M, Self> {
            others,
            slot,
            levels,
            fields,
        }
    }
}

/// Reads an object that is all `T`'s.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn object<'de, M: Mode, T: Members<'de>>(
    reader: &mut Reader<'de, '_>,
    levels: Levels<'_>,
) -> Step<M::Out<T>> {
    match reader.open_object() {
        Ok(join) => T::__members::<M, _>(reader, levels, join),
        Err(stop) => Err(stop),
    }
}

/// The others that have a part in an object.
pub trait Join<'de>: Sized {
    /// Whether there are any.
    const SHARED: bool = true;

    /// Reads the object to its end, with `fill` taking its turns.
    fn run(
        self,
        reader: &mut Reader<'de, '_>,
        fill: impl FnMut(&mut Reader<'de, '_>) -> Step<()>,
    ) -> Step<()>;

    /// Reads the one member that names an externally tagged variant, with `read`.
    /// Of all the `names`, those `with_data` can be an object's only member.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn variant<T>(
        self,
        reader: &mut Reader<'de, '_>,
        names: &'static Names,
        with_data: &'static [&'static str],
        mut read: impl FnMut(&mut Reader<'de, '_>, usize) -> Step<T>,
    ) -> Step<T> {
        let allowed = if Self::SHARED { names.texts } else { with_data };
        let (mut found, one_member) = (None, Rule::OneMember { allowed });
        self.run(
            reader,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |reader| match (reader.key(names)?, &found) {
                (NO_KEY, _) => Ok(()),
                (key, Some((earlier, _))) if key == *earlier => Err(reader.repeated()),
                (_, Some(_)) => Err(reader.fail_enclosing(one_member)),
                (key, None) => {
                    found = Some((key, read(reader, key)?));
                    reader.separator()
                }
            },
        )?;
        found
            .map(|(_, value)| value)
            .ok_or_else(|| reader.fail_closed(one_member))
    }

    /// Reads the value of an externally tagged unit variant, which is a member only among other members.
    #[inline]
    fn unit_variant(reader: &mut Reader<'de, '_>) -> Step<()> {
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(
        self,
        reader: &mut Reader<'de, '_>,
        mut fill: impl FnMut(&mut Reader<'de, '_>) -> Step<()>,
    ) -> Step<()> {
        loop {
            let before = reader.offset();
            let filled = fill(reader);
            if let Some(end) = reader.after_turn(before, filled) {
                return end;
            }
        }
    }
}

/// Others, and one more fill.
pub(super) struct With<J, F>(pub J, pub F);

impl<'de, J: Join<'de>, F: FnMut(&mut Reader<'de, '_>) -> Step<()>> Join<'de> for With<J, F> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(
        mut self,
        reader: &mut Reader<'de, '_>,
        mut fill: impl FnMut(&mut Reader<'de, '_>) -> Step<()>,
    ) -> Step<()> {
        self.0.run(
            reader,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |reader| {
                fill(reader)?;
                if reader.byte(0) == b'}' {
                    Ok(())
                } else {
                    self.1(reader)
                }
            },
        )
    }
}

/// Others, and a type that has yet to set up its fill.
struct Flattened<'a, 'b, J, M: Mode, T> {
    others: J,
    slot: &'a mut Option<M::Out<T>>,
    levels: Levels<'b>,
    fields: &'static [Field],
}

impl<'de, J: Join<'de>, M: Mode, T: Members<'de>> Join<'de> for Flattened<'_, '_, J, M, T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(
        self,
        reader: &mut Reader<'de, '_>,
        fill: impl FnMut(&mut Reader<'de, '_>) -> Step<()>,
    ) -> Step<()> {
        let start = reader.offset();
        let value = T::__members::<M, _>(reader, self.levels, With(self.others, fill));
        *self.slot = Some(value.inspect_err(|_| reader.was_merged(start, self.fields))?);
        Ok(())
    }
}

impl Reader<'_, '_> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn open_object(&mut self) -> Step<Alone> {
        if !self.take(b'{') {
            return Err(self.mismatch(Types::OBJECT));
        }
        match self.peek_line(Turn::In) {
            b'"' | b'}' => Ok(Alone(())),
            _ => Err(self.malformed(0, "a field name in double quotes, or `}`")),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn close_object(&mut self) -> bool {
        self.eat("}")
    }

    /// How an object ends, if it does, once its fills have had their turns from `before`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn after_turn(&mut self, before: usize, filled: Step<()>) -> Option<Step<()>> {
        if filled.is_err() || self.close_object() {
            Some(filled)
        } else if self.offset() == before {
            Some(Err(self.unknown_member()))
        } else {
            None
        }
    }

    #[cold]
    #[inline(never)]
    fn unknown_member(&mut self) -> Stop {
        self.fail(Rule::UnknownMember { nearest: None })
    }

    /// Moves from the end of a name to its value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn colon(&mut self) -> Step<()> {
        if self.eat_name(":") {
            Ok(())
        } else {
            self.loose_colon()
        }
    }

    #[cold]
    #[inline(never)]
    fn loose_colon(&mut self) -> Step<()> {
        if self.take(b':') {
            Ok(())
        } else {
            Err(self.malformed(0, "`:`"))
        }
    }

    /// Moves from the end of a value to the next name, or to the closing brace.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn separator(&mut self) -> Step<()> {
        match self.window() {
            [b',', b'"', ..] => self.advance(1),
            [b'}', ..] => {}
            _ => return self.loose_separator(),
        }
        Ok(())
    }

    #[inline(never)]
    fn loose_separator(&mut self) -> Step<()> {
        let guessed = if self.byte(0) == b',' {
            matches!(self.guess(1, Turn::Level), Some((run, b'"')) if self.take_line(1, run, Turn::Level))
        } else {
            matches!(self.guess(0, Turn::Out), Some((run, b'}')) if self.take_line(0, run, Turn::Out))
        };
        if guessed {
            Ok(())
        } else {
            self.any_separator()
        }
    }

    #[inline(never)]
    fn any_separator(&mut self) -> Step<()> {
        if !self.eat(",") {
            match self.learn_line(Turn::Out) {
                b'}' => return Ok(()),
                b',' => self.advance(1),
                _ => return Err(self.malformed(0, "`,` or `}`")),
            }
        }
        if self.learn_line(Turn::Level) == b'"' {
            Ok(())
        } else {
            Err(self.malformed(0, "a field name in double quotes"))
        }
    }

    /// If the next member is one of `names`, moves to its value and gives its position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn key(&mut self, names: &'static Names) -> Step<usize> {
        if self.byte(0) == b'}' {
            return Ok(NO_KEY);
        }
        match self.branch_on_name(
            names,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |reader| reader.colon(),
        )? {
            Some(key) => Ok(key),
            None => self.escaped_key(names),
        }
    }

    #[inline(never)]
    pub(super) fn escaped_key(&mut self, names: &'static Names) -> Step<usize> {
        let (start, name) = (self.offset(), self.text()?);
        if let Some(key) = name.escaped.then(|| names.find(name)).flatten() {
            return self.colon().map(|()| key);
        }
        self.seek(start);
        self.miss(names);
        Ok(NO_KEY)
    }

    /// Moves to a member's value, if its name is next and is spelled `"name":`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn eat_name(&mut self, compact: &str) -> bool {
        if compact.len() >= WINDOW {
            return self.eat(compact);
        }
        let window = self.window();
        let found = window.starts_with(compact.as_bytes());
        if found && window[compact.len()] == b' ' {
            // Without this, the length would wait on the comparison.
            std::hint::cold_path();
            self.advance(compact.len() + 1);
        } else if found {
            self.advance(compact.len());
        }
        found
    }

    #[cold]
    #[inline(never)]
    pub(super) fn repeated(&mut self) -> Stop {
        self.fail(Rule::RepeatedName)
    }
}
