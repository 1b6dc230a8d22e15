//! What repair did to a text.

use std::fmt::{self, Display, Formatter};

/// One thing that [`Extractor::repair`](crate::Extractor::repair) repaired.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub(crate) kind: ChangeKind,
    pub(crate) offset: usize,
    pub(crate) pointer: String,
}

impl Change {
    /// What was repaired.
    #[must_use]
    pub fn kind(&self) -> ChangeKind {
        self.kind
    }

    /// Where in the model's text it was, in bytes from the start.
    #[must_use]
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// The JSON Pointer of the value or field, with names as the model wrote them.
    #[must_use]
    pub fn pointer(&self) -> &str {
        &self.pointer
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        gpt_runtime::__extract::write_place(f, &self.pointer, self.offset)?;
        self.kind.fmt(f)
    }
}

/// All that repair ever does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ChangeKind {
    /// A byte-order mark was removed.
    ByteOrderMark,
    /// Reasoning, such as a `<think>` block, was removed.
    Thought,
    /// A code fence around the value was removed.
    Fence,
    /// Other text around the value was removed.
    Prose,
    /// A `//`, `/* */` or `#` comment was removed.
    Comment,
    /// A comma before a closing bracket was removed.
    TrailingComma,
    /// A string in single quotes got double ones.
    SingleQuotes,
    /// A field's name got its quotes.
    BareName,
    /// `True`, `False` or `None` became its JSON word.
    PythonLiteral,
    /// The raw line breaks and tabs in a string were escaped.
    LineBreak,
    /// A number, boolean, object or list was taken out of a string.
    Unquoted,
    /// A value or name was spelled as the only one that differs just in case, spaces or punctuation.
    Respelled,
    /// An absent field that may be `null` was added as that, or as whatever stands for absent.
    NullAdded,
    /// A field that may be absent, but not `null`, was `null` and was removed.
    NullRemoved,
    /// One item became a list of one.
    Wrapped,
    /// An unknown field was removed, under [`drop_unknown`](crate::Extractor::drop_unknown).
    Dropped,
    /// A tool call, or an object of one field, was taken off the value within it.
    Unwrapped,
    /// Objects that had a line each became a list.
    Lines,
}

impl Display for ChangeKind {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::ByteOrderMark => "removed a byte-order mark",
            Self::Thought => "removed reasoning",
            Self::Fence => "removed a code fence",
            Self::Prose => "removed text around the value",
            Self::Comment => "removed a comment",
            Self::TrailingComma => "removed a trailing comma",
            Self::SingleQuotes => "replaced single quotes",
            Self::BareName => "quoted a bare name",
            Self::PythonLiteral => "replaced Python's word with JSON's",
            Self::LineBreak => "escaped raw line breaks or tabs",
            Self::Unquoted => "took the value out of its string",
            Self::Respelled => "spelled it as the form does",
            Self::NullAdded => "added this absent field as null",
            Self::NullRemoved => "removed this field, which may be absent but not null",
            Self::Wrapped => "made one item a list",
            Self::Dropped => "dropped an unknown field",
            Self::Unwrapped => "took the value out of its wrapper",
            Self::Lines => "made a list of one object a line",
        })
    }
}
