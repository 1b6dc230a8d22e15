//! What compiling a schema has to say: narrowings, ignored keywords and refusals, each by place.

use std::collections::BTreeSet;
use std::fmt;

/// One thing to know about one place in a schema.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    root: String,
    pointer: String,
    kind: NoteKind,
    message: String,
}

/// What a [`Note`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum NoteKind {
    /// The form accepts less here than the schema does.
    Narrowed,
    /// A keyword or a format was left out.
    Ignored,
    /// The schema is a form here only once it is tightened.
    NeedsTightening,
    /// A keyword or a format is unknown, and unknown ones are not ignored.
    Unknown,
    /// The schema is malformed here, or says what no form can.
    Refused,
}

impl Note {
    /// The name of the schema's root type.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The place in the schema, as a JSON Pointer.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// What the note is about.
    pub fn kind(&self) -> NoteKind {
        self.kind
    }

    /// The note without its place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Writes one line, such as `Order#/properties/note: no maxLength; bounded at 1000`.
impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A line break in a member's name must not start a line of its own: Cargo obeys those.
        let line = format!("{}#{}: {}", self.root, self.pointer, self.message);
        line.chars().try_for_each(|c| match c {
            c if c.is_control() => write!(f, "{}", c.escape_default()),
            c => write!(f, "{c}"),
        })
    }
}

/// The user's consent to accept less, or to overlook more, than a schema says.
#[derive(Clone, Copy, Default)]
pub(super) struct Leave {
    pub tighten: bool,
    pub ignore_unknown: bool,
}

/// Gathers the notes of one schema.
///
/// Every stage works as if it may tighten. Without leave to, each narrowing is an error, so the
/// exact mode needs no code of its own and lists every place.
pub(super) struct Notes {
    root: String,
    leave: Leave,
    notes: BTreeSet<Note>,
}

impl Notes {
    pub fn new(root: &str, leave: Leave) -> Self {
        Self {
            root: root.to_owned(),
            leave,
            notes: BTreeSet::new(),
        }
    }

    pub fn may_tighten(&self) -> bool {
        self.leave.tighten
    }

    pub fn narrow(&mut self, pointer: &str, fault: &str, remedy: impl fmt::Display) {
        if self.leave.tighten {
            self.add(pointer, NoteKind::Narrowed, format!("{fault}; {remedy}"));
        } else {
            self.add(pointer, NoteKind::NeedsTightening, fault.to_owned());
        }
    }

    pub fn unknown(&mut self, pointer: &str, what: String) {
        if self.leave.ignore_unknown {
            self.ignore(pointer, &what);
        } else {
            self.add(pointer, NoteKind::Unknown, what);
        }
    }

    pub fn ignore(&mut self, pointer: &str, what: &str) {
        self.add(pointer, NoteKind::Ignored, format!("{what}; ignored"));
    }

    pub fn refuse(&mut self, pointer: &str, reason: impl Into<String>) {
        self.add(pointer, NoteKind::Refused, reason.into());
    }

    /// Refuses the whole schema, and takes back what was found on the way, which may be untrue.
    pub fn abandon(&mut self, reason: String) {
        self.notes.clear();
        self.refuse("", reason);
    }

    pub fn has_refusal(&self) -> bool {
        self.notes.iter().any(|it| it.kind == NoteKind::Refused)
    }

    /// The report, or the errors if there are any.
    pub fn finish(self) -> Result<Vec<Note>, Vec<Note>> {
        let harmless = |note: &Note| matches!(note.kind, NoteKind::Narrowed | NoteKind::Ignored);
        let (report, errors): (Vec<_>, Vec<_>) = self.notes.into_iter().partition(harmless);
        if errors.is_empty() {
            Ok(report)
        } else {
            Err(errors)
        }
    }

    fn add(&mut self, pointer: &str, kind: NoteKind, message: String) {
        self.notes.insert(Note {
            root: self.root.clone(),
            pointer: pointer.to_owned(),
            kind,
            message,
        });
    }
}
