//! What a model is told, in turns that every chat template takes.

use std::fmt::Write;

use super::{Attachment, Attempt, Ending, Message, Role};

/// A rejected reply is shown to the model again up to this many characters.
const ECHOED: usize = 4000;
/// A place holds names that the model made up, as long as it likes.
const PLACE: usize = 200;

/// Mistral's and Gemma's templates refuse a second system message, two turns in a row from one side,
/// and an assistant who speaks first. Anthropic refuses an empty turn.
#[derive(Clone, Debug, Default)]
pub(super) struct Conversation {
    system: String,
    turns: Vec<Message>,
}

impl Conversation {
    pub fn say(&mut self, role: Role, text: &str) {
        // An empty file or scan may hold these.
        let is_blank =
            |c: char| c.is_whitespace() || c.is_control() || matches!(c, '\u{feff}' | '\u{200b}');
        if text.chars().all(is_blank) {
            return;
        }
        if role == Role::Assistant && self.turns.is_empty() {
            self.say(Role::User, "Begin.");
        }
        if role != Role::System && self.turns.last().is_none_or(|last| last.role != role) {
            self.turns.push(message(role, String::new()));
        }
        let said = match self.turns.last_mut() {
            Some(last) if role != Role::System => &mut last.content,
            _ => &mut self.system,
        };
        if !said.is_empty() {
            said.push_str("\n\n");
        }
        said.push_str(text);
    }

    /// Adds to the user's turn.
    pub fn attach(&mut self, attachments: Vec<Attachment>) {
        if !attachments.is_empty() && !self.awaits_answer() {
            self.say(Role::User, "Answer from what is attached.");
        }
        if let Some(last) = self.turns.last_mut() {
            last.attachments.extend(attachments);
        }
    }

    /// Whether the user has the last turn.
    pub fn awaits_answer(&self) -> bool {
        self.turns.last().is_some_and(|it| it.role == Role::User)
    }

    /// Adds a reply as the model's own turn, and at most `limit` of its faults as the next.
    pub fn reject(&mut self, attempt: &Attempt, limit: usize) {
        self.say(Role::Assistant, &inert(start(&attempt.text, ECHOED)));

        let mut complaint = match attempt.ending {
            Ending::CutOff => "That ran out of tokens, so it must be shorter. It was rejected:\n",
            Ending::Stopped => "That was stopped, since it could not become valid:\n",
            _ => "That was rejected:\n",
        }
        .to_owned();
        for fault in attempt.faults.iter().take(limit) {
            let reason = start(fault.reason(), ECHOED).replace(char::is_control, " ");
            let _ = match start(fault.pointer(), PLACE) {
                "" => writeln!(complaint, "- {reason}"),
                place => writeln!(complaint, "- at {place:?}: {reason}"),
            };
        }
        complaint.push_str("Write the whole JSON value again, corrected, and nothing else.");
        self.say(Role::User, &inert(&complaint));
    }

    pub fn messages(&self) -> Vec<Message> {
        let system = (!self.system.is_empty()).then(|| message(Role::System, self.system.clone()));
        let turns = self.turns.iter().map(|it| Message {
            attachments: it.attachments.iter().map(Attachment::untaken).collect(),
            ..message(it.role, it.content.clone())
        });
        system.into_iter().chain(turns).collect()
    }
}

pub(super) fn message(role: Role, content: String) -> Message {
    Message {
        role,
        content,
        attachments: Vec::new(),
    }
}

fn start(text: &str, characters: usize) -> &str {
    let end = text.char_indices().nth(characters);
    end.map_or(text, |(end, _)| &text[..end])
}

/// Local runtimes read a template's marks, such as `<|im_end|>` and `[INST]`, wherever they stand, so
/// a reply that spelled one could end its turn and speak for the user. In JSON such a mark can stand
/// only in a string, where the escape means the same.
fn inert(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_mark = match &text.as_bytes()[at..] {
            [b'<', next, ..] => !matches!(next, b' ' | b'=' | b'"' | b'0'..=b'9'),
            [b'[', b'/' | b'A'..=b'Z', b'A'..=b'Z', ..] => true,
            _ => false,
        };
        match is_mark {
            true => safe.extend(["\\u00", if c == '<' { "3c" } else { "5b" }]),
            false => safe.push(c),
        }
    }
    safe
}
