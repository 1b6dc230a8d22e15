//! JSON Pointers (RFC 6901), held as text.

use jsonptr::Token;

/// The pointer to a member or an item of what `pointer` leads to.
pub fn child(pointer: &str, step: impl ToString) -> String {
    format!("{pointer}/{}", Token::new(step.to_string()).encoded())
}

/// The names and indices that a pointer goes through. A stray `~` stands for itself.
pub fn steps(pointer: &str) -> impl Iterator<Item = String> {
    let steps = pointer.split('/').skip(1);
    steps.map(|step| Token::from_encoded(step).map_or(step.into(), |it| it.decoded().into()))
}
