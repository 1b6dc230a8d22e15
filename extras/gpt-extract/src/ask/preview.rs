//! The value as it grows, for a watcher. Telling whether it has grown takes no longer than reading what is new.

use crate::{Fault, Partial, Stream};

pub(super) struct Preview<T> {
    /// It is given up at its first fault.
    stream: Option<Stream<T>>,
    /// How much of the value's JSON has been looked at, and whether that ends within a string.
    seen: (usize, bool),
    /// The size at which to see again whether there is anything to show, until there is.
    due: Option<usize>,
}

impl<T> Preview<T> {
    pub fn new(stream: Option<Stream<T>>) -> Self {
        Self {
            stream,
            seen: (0, false),
            due: Some(0),
        }
    }

    /// Takes more of the reply. It gives a fault only once.
    pub fn push(&mut self, more: &str) -> Option<Fault> {
        let fault = self.stream.as_mut()?.push(more).err()?;
        self.stream = None;
        Some(fault)
    }

    /// The value so far, if it has grown since this was last called.
    pub fn grown(&mut self) -> Option<Partial<'_>> {
        let stream = self.stream.as_ref()?;
        let (json, in_string) = stream.shown();
        let (seen, was_in_string) = std::mem::replace(&mut self.seen, (json.len(), in_string));
        // The partial value had its closing quote and brackets already.
        let new = &json[seen..];
        let new = new
            .strip_prefix(b"\"")
            .filter(|_| was_in_string)
            .unwrap_or(new);
        let is_closer = |it: &u8| b"]}".contains(it) || it.is_ascii_whitespace();
        if new.is_empty() || !in_string && new.iter().all(is_closer) {
            return None;
        }
        // Under a consumer that takes a reading of it all, so it is done less and less often.
        if let Some(due) = self.due {
            if json.len() < due {
                return None;
            }
            self.due = stream
                .partial()
                .is_empty()
                .then_some(json.len() + json.len() / 64);
        }
        self.due.is_none().then(|| stream.partial())
    }
}
