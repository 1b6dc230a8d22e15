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
/// assert_eq!(rejection.to_string(), "at /text (byte 8): too long: the maximum is 3 characters, and it has 4");
/// ```
#[derive(Clone, PartialEq)]
pub struct Rejection(Box<Details>);

#[derive(Clone, PartialEq)]
struct Details {
    rule: Rule,
    offset: usize,
    pointer: String,
    /// In place of the rule's own words.
    reason: Option<String>,
}

impl Rejection {
    pub(crate) fn new(rule: Rule, offset: usize, pointer: String) -> Self {
        Self(Box::new(Details {
            rule,
            offset,
            pointer,
            reason: None,
        }))
    }

    pub(crate) fn because(mut self, reason: Option<String>) -> Self {
        self.0.reason = reason;
        self
    }

    /// What is wrong, without the place: the rule's words with what would be right, or the message of a
    /// [custom](Rule::Custom) rule. That may quote the body, so a log should take [`rule`](Self::rule) instead.
    #[must_use]
    pub fn reason(&self) -> impl Display {
        fmt::from_fn(|f| match &self.0.reason {
            Some(reason) => one_line(reason.chars(), f),
            None => Display::fmt(&self.0.rule, f),
        })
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

    /// The JSON Pointer of the value or field that is wrong; empty for the whole body.
    ///
    /// It holds field names from the body, which are untrusted input.
    #[must_use]
    pub fn pointer(&self) -> &str {
        &self.0.pointer
    }
}

impl Display for Rejection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_place(f, self.pointer(), self.offset())?;
        write!(f, "{}", self.reason())
    }
}

/// Begins the line that tells of a place in a body.
pub fn write_place(f: &mut Formatter<'_>, pointer: &str, offset: usize) -> fmt::Result {
    /// A body can make its pointer as long as it likes.
    const SHOWN: usize = 200;

    if pointer.is_empty() {
        return write!(f, "at byte {offset}: ");
    }
    f.write_str("at ")?;
    let cut = pointer.chars().nth(SHOWN).map(|_| '…');
    one_line(pointer.chars().take(SHOWN).chain(cut), f)?;
    write!(f, " (byte {offset}): ")
}

fn one_line(mut text: impl Iterator<Item = char>, f: &mut Formatter<'_>) -> fmt::Result {
    text.try_for_each(|c| match c {
        '"' | '\'' | '\\' => f.write_char(c),
        _ => write!(f, "{}", c.escape_debug()),
    })
}

impl Debug for Rejection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Details {
            rule,
            offset,
            pointer,
            reason,
        } = &*self.0;
        f.debug_struct("Rejection")
            .field("rule", rule)
            .field("offset", offset)
            .field("pointer", pointer)
            .field("reason", reason)
            .finish()
    }
}

impl std::error::Error for Rejection {}
