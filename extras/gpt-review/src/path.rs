use std::fmt::{self, Write};

pub(super) use gpt_form::pointer::child;

/// A place in a body, shown like a JSON Pointer: `/content/*/text`, or `root` for the whole.
///
/// `*` stands for any item of a list or any member of a map.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(String);

impl Path {
    pub(super) fn of(site: &gpt_schema::consumer::Site<'_>) -> Self {
        Self(site.path.clone())
    }

    pub(super) fn then(&self, step: &str) -> Self {
        Self(child(&self.0, step))
    }

    pub(super) fn under(&self, step: &str) -> Self {
        Self(child("", step) + &self.0)
    }

    pub(super) fn depth(&self) -> usize {
        self.0.matches('/').count()
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() {
            return f.write_str("root");
        }
        self.0.chars().try_for_each(|c| match c.is_control() {
            true => write!(f, "{}", c.escape_debug()),
            false => f.write_char(c),
        })
    }
}

/// A pointer into a form, without the level of its definition: `/$defs/Node2/x` is `/$defs/Node/x`.
///
/// What is true of one level of an unrolled type is true of the next, and is worth saying once.
pub(super) fn without_level(pointer: &str) -> String {
    let Some(rest) = pointer.strip_prefix("/$defs/") else {
        return pointer.to_owned();
    };
    let (name, below) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    format!("/$defs/{stem}{below}")
}
