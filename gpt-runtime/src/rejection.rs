//! Why a body was refused, and where.

use std::fmt::{self, Debug, Display, Formatter, Write};

use crate::Rule;

/// Why a body was refused, and where.
///
/// It prints as one line that a person or a model can act on.
///
/// ```
/// use gpt_runtime::{Form, Root, Rule};
///
/// #[derive(Form)]
/// #[form(root)]
/// struct Note {
///     #[form(len = ..=3)]
///     text: String,
/// }
///
/// let rejection = Note::check(r#"{"text":"long"}"#).unwrap_err();
/// assert_eq!(*rejection.rule(), Rule::MaxLength { limit: 3 });
/// assert_eq!((rejection.pointer(), rejection.offset()), ("/text", 8));
/// assert_eq!(rejection.to_string(), "at /text (byte 8): too long: the maximum is 3 characters");
/// ```
#[derive(Clone, PartialEq)]
pub struct Rejection(Box<Details>);

#[derive(Clone, PartialEq)]
struct Details {
    rule: Rule,
    offset: usize,
    pointer: String,
}

impl Rejection {
    pub(crate) fn new(rule: Rule, offset: usize, pointer: String) -> Self {
        Self(Box::new(Details {
            rule,
            offset,
            pointer,
        }))
    }

    /// The rule that was broken, with its limit.
    #[must_use]
    pub fn rule(&self) -> &Rule {
        &self.0.rule
    }

    /// Where in the body the trouble is, in bytes from its start.
    #[must_use]
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    /// The JSON Pointer of the value or member at fault; empty for the whole body.
    ///
    /// It holds member names from the body, which are a stranger's text.
    #[must_use]
    pub fn pointer(&self) -> &str {
        &self.0.pointer
    }
}

impl Display for Rejection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        /// A body can make its pointer as long as it likes.
        const SHOWN: usize = 200;

        let Details {
            rule,
            offset,
            pointer,
        } = &*self.0;
        if pointer.is_empty() {
            return write!(f, "at byte {offset}: {rule}");
        }
        f.write_str("at ")?;
        for (index, c) in pointer.chars().enumerate() {
            match c {
                _ if index == SHOWN => {
                    f.write_char('…')?;
                    break;
                }
                '"' | '\'' | '\\' => f.write_char(c)?,
                _ => write!(f, "{}", c.escape_debug())?,
            }
        }
        write!(f, " (byte {offset}): {rule}")
    }
}

impl Debug for Rejection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Details {
            rule,
            offset,
            pointer,
        } = &*self.0;
        f.debug_struct("Rejection")
            .field("rule", rule)
            .field("offset", offset)
            .field("pointer", pointer)
            .finish()
    }
}

impl std::error::Error for Rejection {}
