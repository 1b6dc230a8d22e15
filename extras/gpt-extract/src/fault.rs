//! What is wrong with a body, and where.

use std::fmt::{self, Display, Formatter};
use std::ops::Deref;

use gpt_runtime::__extract::write_place;
use gpt_runtime::{Rejection, Rule};

/// One thing that is wrong with a body. It prints as a line that a model can act on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: FaultKind,
    offset: usize,
    pointer: String,
    reason: String,
    mendable: bool,
    overrun: Option<Overrun>,
}

/// How a value that is of the right type does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overrun {
    Number,
    /// A string, a list or a map is larger than this.
    Size(usize),
}

impl Fault {
    pub(crate) fn new(kind: FaultKind, offset: usize, pointer: String, reason: String) -> Self {
        use FaultKind::*;
        let mendable = matches!(
            kind,
            NotJson
                | Syntax
                | TrailingBytes
                | ByteOrderMark
                | UnknownMember
                | MissingMember
                | OneMember
                | WrongType
                | Stringified
                | UnknownValue
        );
        Self(Box::new(Details {
            kind,
            offset,
            pointer,
            reason,
            mendable,
            overrun: None,
        }))
    }

    pub(crate) fn mendable(mut self, mendable: bool) -> Self {
        self.0.mendable = mendable;
        self
    }

    pub(crate) fn with_overrun(mut self, overrun: Option<Overrun>) -> Self {
        self.0.overrun = overrun;
        self
    }

    pub(crate) fn overrun(&self) -> Option<Overrun> {
        self.0.overrun
    }

    /// The same error in another place.
    pub(crate) fn moved(mut self, offset: usize, pointer: String) -> Self {
        (self.0.offset, self.0.pointer) = (offset, pointer);
        self
    }

    /// The same error, of a value that stands at `start` and `place` in a larger one.
    pub(crate) fn within(self, start: usize, place: impl Display) -> Self {
        let (offset, pointer) = (start + self.offset(), format!("{place}{}", self.pointer()));
        self.moved(offset, pointer)
    }

    /// The kind of rule that was broken.
    #[must_use]
    pub fn kind(&self) -> FaultKind {
        self.0.kind
    }

    /// Where in the model's text the trouble is, in bytes from its start.
    #[must_use]
    pub fn offset(&self) -> usize {
        self.0.offset
    }

    /// The JSON Pointer of the value or field that is wrong, as the model wrote it. What an object or
    /// a list lacks is an error of that object or list.
    ///
    /// It holds field names from the body, which are untrusted input.
    #[must_use]
    pub fn pointer(&self) -> &str {
        &self.0.pointer
    }

    /// What is wrong and what would be right, without the place.
    #[must_use]
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// Whether [`repair`](crate::Extractor::repair) repairs some errors like this one. A value that is
    /// not listed counts only if it is, or can become, another spelling of one that is.
    ///
    /// After a stream has refused such an error, the whole reply may still be worth having.
    #[must_use]
    pub fn is_mendable(&self) -> bool {
        self.0.mendable
    }
}

impl From<Rejection> for Fault {
    fn from(rejection: Rejection) -> Self {
        Self::new(
            FaultKind::of(*rejection.rule()),
            rejection.offset(),
            rejection.pointer().to_owned(),
            rejection.reason().to_string(),
        )
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_place(f, self.pointer(), self.offset())?;
        f.write_str(self.reason())
    }
}

impl std::error::Error for Fault {}

macro_rules! kinds {
    ($($(#[$doc:meta])* $kind:ident $name:literal,)*; $($(#[$own_doc:meta])* $own:ident $own_name:literal,)*) => {
        /// The kind of rule that a [`Fault`] breaks.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum FaultKind {
            $($(#[$doc])* $kind,)*
            $($(#[$own_doc])* $own,)*
        }

        impl FaultKind {
            /// A stable name in snake case, which is that of the like [`Rule`].
            #[must_use]
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$kind => $name,)*
                    $(Self::$own => $own_name,)*
                }
            }

            pub(crate) fn of(rule: Rule) -> Self {
                match rule {
                    $(Rule::$kind { .. } => Self::$kind,)*
                    _ => Self::Custom,
                }
            }
        }
    };
}

kinds! {
    /// The body has nothing but whitespace.
    Empty "empty",
    /// The body does not even begin as JSON.
    NotJson "not_json",
    /// The body ends in the middle of its value.
    CutOff "cut_off",
    /// The body stops being JSON.
    Syntax "syntax",
    /// Something follows the value.
    TrailingBytes "trailing_bytes",
    /// The body begins with a byte-order mark.
    ByteOrderMark "byte_order_mark",
    /// The body is not UTF-8.
    InvalidUtf8 "invalid_utf8",
    /// A `\u` escape is half of a surrogate pair.
    LoneSurrogate "lone_surrogate",
    /// An object has two fields of one name.
    RepeatedName "repeated_name",
    /// The form has no such field.
    UnknownMember "unknown_member",
    /// A required field is absent.
    MissingMember "missing_member",
    /// An object must have exactly one of some fields.
    OneMember "one_member",
    /// The value is of another JSON type.
    WrongType "wrong_type",
    /// An object or an array was sent as a string of JSON.
    Stringified "stringified",
    /// The value is none of those listed.
    UnknownValue "unknown_value",
    /// A string is too short.
    MinLength "min_length",
    /// A string is too long.
    MaxLength "max_length",
    /// An array or a map has too few entries.
    MinItems "min_items",
    /// An array or a map has too many entries.
    MaxItems "max_items",
    /// A set has an element twice.
    UniqueItems "unique_items",
    /// A number is too small.
    Minimum "minimum",
    /// A number is too large.
    Maximum "maximum",
    /// A number is no multiple of its factor.
    MultipleOf "multiple_of",
    /// A string does not match its pattern.
    Pattern "pattern",
    /// A string is not the address, date or the like that is due.
    Format "format",
    /// Values nest too deeply to be repaired.
    Depth "depth",
    /// The body fits the form, but breaks a rule of the type's own, or one given to [`validate`](crate::Extractor::validate).
    Custom "custom",
    ;
    /// The text has two different answers, or an answer with two readings.
    Ambiguous "ambiguous",
    /// The text is past a limit, such as [`max_size`](crate::Extractor::max_size) or [`max_run`](crate::Extractor::max_run).
    Limit "limit",
    /// A string does not occur in the text that it [must be quoted from](crate::Extractor::quotes).
    Quote "quote",
}

/// The errors of one body, in the order of their places. It prints one on each line.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Faults {
    pub(crate) listed: Vec<Fault>,
    pub(crate) omitted: usize,
}

impl Faults {
    /// At most this many are listed.
    pub const CAP: usize = 50;

    /// How many more were found than [`CAP`](Self::CAP) lets it list.
    #[must_use]
    pub fn omitted(&self) -> usize {
        self.omitted
    }
}

impl Deref for Faults {
    type Target = [Fault];

    fn deref(&self) -> &[Fault] {
        &self.listed
    }
}

impl From<Fault> for Faults {
    fn from(fault: Fault) -> Self {
        Self {
            listed: vec![fault],
            omitted: 0,
        }
    }
}

impl IntoIterator for Faults {
    type Item = Fault;
    type IntoIter = std::vec::IntoIter<Fault>;

    fn into_iter(self) -> Self::IntoIter {
        self.listed.into_iter()
    }
}

impl<'a> IntoIterator for &'a Faults {
    type Item = &'a Fault;
    type IntoIter = std::slice::Iter<'a, Fault>;

    fn into_iter(self) -> Self::IntoIter {
        self.listed.iter()
    }
}

impl Display for Faults {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        for (index, fault) in self.iter().enumerate() {
            write!(f, "{}{fault}", if index == 0 { "" } else { "\n" })?;
        }
        match self.omitted {
            0 => Ok(()),
            more => write!(f, "\nand {more} more"),
        }
    }
}

impl std::error::Error for Faults {}
