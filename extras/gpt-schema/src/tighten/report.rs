//! What compiling a schema has to say: narrowings, ignored keywords and refusals, each by place.

use std::collections::BTreeSet;
use std::fmt;

use crate::load::{Bundle, Document};

/// How many errors get a line and a column. Each costs a pass over its file.
const MAX_PLACES: usize = 20;

/// One thing to know about one place in a schema.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    root: String,
    pointer: String,
    kind: NoteKind,
    message: String,
    place: Option<String>,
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
    #[doc(hidden)]
    pub fn refusal(root: Option<String>, message: String) -> Self {
        Self {
            root: root.unwrap_or_default(),
            pointer: String::new(),
            kind: NoteKind::Refused,
            message,
            place: None,
        }
    }

    /// The name of the schema's root type.
    pub fn root(&self) -> &str {
        &self.root
    }

    /// The place in the file or the value that holds the schema, as a JSON Pointer.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// The file, the line and the column, as in `order.yaml:7:5`. The first 20 errors in files have one.
    pub fn place(&self) -> Option<&str> {
        self.place.as_deref()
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
pub struct Leave {
    pub tighten: bool,
    pub ignore_unknown: bool,
}

/// Gathers the notes of one schema.
///
/// Every stage works as if it may tighten. Without leave to, each narrowing is an error, so the
/// exact mode needs no code of its own and lists every place.
pub struct Notes {
    leave: Leave,
    notes: BTreeSet<Note>,
}

impl Notes {
    pub fn new(leave: Leave) -> Self {
        Self {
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
        let (report, mut errors): (Vec<_>, Vec<_>) = self.notes.into_iter().partition(is_harmless);
        // A bound that could not be read is not one that is missing.
        let refused = errors
            .iter()
            .filter(|it| it.kind == NoteKind::Refused)
            .filter_map(|it| it.pointer.rsplit_once('/'));
        let refused = BTreeSet::from_iter(
            refused.map(|(schema, keyword)| (schema.to_owned(), format!("no {keyword:?}"))),
        );
        errors.retain(|it| !refused.contains(&(it.pointer.clone(), it.message.clone())));
        if errors.is_empty() {
            Ok(report)
        } else {
            Err(errors)
        }
    }

    fn add(&mut self, pointer: &str, kind: NoteKind, message: String) {
        self.notes.insert(Note {
            root: String::new(),
            pointer: pointer.to_owned(),
            kind,
            message,
            place: None,
        });
    }
}

fn is_harmless(note: &Note) -> bool {
    matches!(note.kind, NoteKind::Narrowed | NoteKind::Ignored)
}

/// Turns places in a bundle into places in the files that it came from. `root_of` names the type of a copy.
pub fn locate(
    mut notes: Vec<Note>,
    document: &Document,
    bundle: &Bundle,
    root_of: impl Fn(&str) -> String,
) -> Vec<Note> {
    for (index, note) in notes.iter_mut().enumerate() {
        let (origin, copy) = bundle.origin(&note.pointer);
        note.root = root_of(copy);
        if let (Some(path), _) = document.file(&origin) {
            let path = path.display().to_string().replace(char::is_control, " ");
            if index < MAX_PLACES && !is_harmless(note) {
                note.place = document
                    .position(&origin)
                    .map(|(line, column)| format!("{path}:{line}:{column}"));
            }
            if !origin.is_in_first_file() {
                note.message += &format!(" (in {path})");
            }
        }
        note.pointer = origin.pointer;
    }
    notes
}
