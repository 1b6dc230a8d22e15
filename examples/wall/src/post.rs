// These types are the whole contract. Change one, and the form and the check move together.
// Their doc comments are published too, as descriptions.

use gpt_runtime::Form;

/// One note on the wall.
#[derive(Form, Debug)]
#[form(root)]
pub struct Post {
    /// The name to sign it with.
    #[form(len = 1..=40)]
    pub author: String,
    /// What it says.
    #[form(items = 1..=8)]
    pub content: Vec<Node>,
}

/// A piece of a note.
#[derive(Form, Debug)]
#[serde(tag = "type", rename_all = "snake_case")]
#[form(depth = 5)]
#[expect(missing_docs, reason = "a model needs no description of these fields")]
pub enum Node {
    /// Plain text.
    Text {
        #[form(len = 1..=280)]
        text: String,
    },
    /// Pieces in bold, italic or code.
    Span {
        style: Style,
        #[form(items = 1..=8)]
        content: Vec<Node>,
    },
}

#[derive(Form, Debug, Clone, Copy)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Style {
    Bold,
    Italic,
    Code,
}

impl Post {
    /// The note as `author: text`, without its styles, cut to `limit` characters.
    pub fn summary(&self, limit: usize) -> String {
        let mut pieces = vec![self.author.as_str(), ": "];
        collect_text(&self.content, &mut pieces);
        pieces
            .into_iter()
            .flat_map(str::chars)
            .take(limit)
            .collect()
    }
}

fn collect_text<'a>(nodes: &'a [Node], pieces: &mut Vec<&'a str>) {
    for node in nodes {
        match node {
            Node::Text { text } => pieces.push(text),
            Node::Span { content, .. } => collect_text(content, pieces),
        }
    }
}
