//! Finds the member that says which variant an object is, wherever it stands.

use super::object::With;
use super::{Join, NO_KEY, Names, Reader, Step};
use crate::Rule;

impl<'de> Reader<'de> {
    /// Gives the variant of the open object, and `join` with the tag's own part added.
    ///
    /// `tag` holds the tag's name, and `compact` spells it as `"name":`.
    #[inline]
    pub fn tag<J: Join<'de>>(
        &mut self,
        join: J,
        tag: &'static Names,
        compact: &str,
        variants: &'static Names,
    ) -> Step<(usize, impl Join<'de> + use<'de, J>)> {
        let mut ahead = !self.eat(compact);
        let variant = if ahead {
            self.find_tag(tag, variants)?
        } else {
            self.eat(" ");
            let variant = self.choice(variants)?;
            self.separator()?;
            variant
        };
        Ok((
            variant,
            With(join, move |reader: &mut Self| {
                reader.pass_tag(tag, &mut ahead)
            }),
        ))
    }

    /// Looks ahead for the tag, and comes back.
    fn find_tag(&mut self, tag: &'static Names, variants: &'static Names) -> Step<usize> {
        let start = self.offset();
        while !self.close_object() {
            let found = self.name(tag)?.is_some();
            self.colon()?;
            if found {
                let variant = self.choice(variants)?;
                self.seek(start);
                return Ok(variant);
            }
            self.skip_value()?;
            self.separator()?;
        }
        Err(self.fail_closed(Rule::MissingMember { name: tag.texts[0] }))
    }

    /// Moves to the end of a member's value. It is only exact on valid JSON: the value is read again.
    fn skip_value(&mut self) -> Step<()> {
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
    fn pass_tag(&mut self, tag: &'static Names, ahead: &mut bool) -> Step<()> {
        if self.key(tag)? == NO_KEY {
            return Ok(());
        }
        if !std::mem::take(ahead) {
            return Err(self.fail(Rule::RepeatedName));
        }
        self.text()?;
        self.separator()
    }
}
