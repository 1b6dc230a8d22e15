//! Finds the member that says which variant an object is, wherever it stands.
//!
//! Before a late tag, the reader takes those *early* members that are read alike whichever variant they
//! turn out to belong to. At the first other member, it looks ahead for the tag and comes back.

use super::fault::Hint;
use super::object::{NO_KEY, With};
use super::{Join, Names, RawString, Reader, Step};

/// What a tagged enum's reader knows before it knows the variant.
pub struct Tagging {
    /// The tag's name alone.
    pub tag: &'static Names,
    /// The same as `"name":`.
    pub compact: &'static str,
    /// The early members' names, at most 64, and then the tag's.
    pub early: &'static Names,
    pub variants: &'static Names,
    /// For each variant, a bit for each early member that it has.
    pub owned: &'static [u64],
}

/// The others that have a part in an object, and its tag.
pub struct Tagged<J> {
    others: J,
    tag: &'static Names,
    /// Whether the cursor has yet to pass the tag.
    ahead: bool,
}

impl<'de, J: Join<'de>> Join<'de> for Tagged<J> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run(
        self,
        reader: &mut Reader<'de, '_>,
        fill: impl FnMut(&mut Reader<'de, '_>) -> Step<()>,
    ) -> Step<()> {
        let Self {
            others,
            tag,
            mut ahead,
        } = self;
        With(others, |reader: &mut Reader<'de, '_>| {
            reader.pass_tag(tag, &mut ahead)
        })
        .run(reader, fill)
    }
}

impl<'de> Reader<'de, '_> {
    /// Gives the variant of the open object, and `join` with the tag's own part added.
    /// `tagging` is a closure so that it stays a constant in the functions that it is passed to.
    /// `early` reads the early member at a position.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn variant<J: Join<'de>>(
        &mut self,
        tagging: impl Fn() -> &'static Tagging + Copy,
        join: J,
        early: impl FnMut(&mut Self, usize) -> Step<()>,
    ) -> Step<(usize, Tagged<J>)> {
        let (variant, ahead) = if self.eat_name(tagging().compact) {
            (self.tag_value(tagging())?, false)
        } else {
            self.late_variant(tagging, early)?
        };
        Ok((
            variant,
            Tagged {
                others: join,
                tag: tagging().tag,
                ahead,
            },
        ))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn tag_value(&mut self, tagging: &Tagging) -> Step<usize> {
        if self.byte(0) == b'"'
            && let Some(variant) = self.branch_on_name(
                tagging.variants,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |reader| reader.separator(),
            )?
        {
            return Ok(variant);
        }
        let variant = self.any_choice(tagging.variants)?;
        self.separator().map(|()| variant)
    }

    /// Gives the variant, and whether its tag is still ahead of the cursor.
    #[inline(never)]
    fn late_variant(
        &mut self,
        tagging: impl Fn() -> &'static Tagging,
        mut early: impl FnMut(&mut Self, usize) -> Step<()>,
    ) -> Step<(usize, bool)> {
        let (tagging, start, mut read) = (tagging(), self.offset(), 0_u64);
        let (variant, ahead) = loop {
            match self.key(tagging.early)? {
                NO_KEY => break (self.look_ahead(tagging)?, true),
                key if key + 1 == tagging.early.texts.len() => {
                    break (self.tag_value(tagging)?, false);
                }
                key if read & 1 << key != 0 => return Err(self.repeated()),
                key => {
                    read |= 1 << key;
                    early(self, key)?;
                    self.separator()?;
                }
            }
        };
        match read & !tagging.owned[variant] {
            0 => Ok((variant, ahead)),
            strays => {
                self.seek_stray(tagging, start, strays);
                Ok((variant, true))
            }
        }
    }

    fn look_ahead(&mut self, tagging: &Tagging) -> Step<usize> {
        let (start, tag) = (self.offset(), tagging.tag.texts[0]);
        // What is unknown here is not known to be wrong, nor what it is a slip for.
        self.missed.take_if(|missed| missed.offset == start);
        if self.find_member(|name| name.equals(tag))?.is_none() {
            return Err(self.missing(tag, Hint::Tag(tagging.variants.texts)));
        }
        let variant = self.choice(tagging.variants)?;
        self.seek(start);
        Ok(variant)
    }

    /// Goes back to the first of the early members that are `strays`: those that the variant does not have.
    /// Its reader will stop there, and knows what it has instead.
    #[cold]
    fn seek_stray(&mut self, tagging: &Tagging, start: usize, strays: u64) {
        let is_stray = |name: RawString<'_>| {
            tagging
                .early
                .find(name)
                .is_some_and(|key| key < 64 && strays & 1 << key != 0)
        };
        self.seek(start);
        let offset = self.find_member(is_stray).ok().flatten().unwrap_or(start);
        self.seek(offset);
        self.missed = None;
    }

    /// Moves to the value of the next member that is `wanted`, and gives the offset of its name.
    /// If there is none, it moves past the object's end.
    pub(super) fn find_member(
        &mut self,
        mut wanted: impl FnMut(RawString<'de>) -> bool,
    ) -> Step<Option<usize>> {
        while !self.close_object() {
            let (offset, name) = (self.offset(), self.text()?);
            self.colon()?;
            if wanted(name) {
                return Ok(Some(offset));
            }
            self.skip_value()?;
            self.separator()?;
        }
        Ok(None)
    }

    /// Moves to the end of a member's value. It is only exact on valid JSON: the value is read again.
    fn skip_value(&mut self) -> Step<()> {
        self.has_skipped = true;
        let mut depth = 0_usize;
        loop {
            match self.peek() {
                b'"' => {
                    self.text()?;
                    continue;
                }
                b',' | b'}' | b']' if depth == 0 => return Ok(()),
                b'{' | b'[' => depth += 1,
                b'}' | b']' => depth -= 1,
                0 => return Err(self.malformed(0, "a value")),
                _ => {}
            }
            self.advance(1);
        }
    }

    /// Moves past the tag if it is next, which is only right if it was still `ahead`.
    #[cold]
    fn pass_tag(&mut self, tag: &'static Names, ahead: &mut bool) -> Step<()> {
        if self.key(tag)? == NO_KEY {
            return Ok(());
        }
        if !std::mem::take(ahead) {
            return Err(self.repeated());
        }
        self.text()?;
        self.separator()
    }
}
