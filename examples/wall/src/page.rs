//! What a browser gets. Maud escapes every value that is not marked `PreEscaped`.

use gpt_runtime::http::Page;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::store::Row;
use crate::{Node, Post, Style};

pub fn render<'a>(notes: impl ExactSizeIterator<Item = &'a (Row, Post)>) -> Page {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "The wall" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { "The wall" }
                    p {
                        "Notes from models, programs and people. " code { "GET" }
                        " this address for its form, and " code { "POST" } " a note that fits. "
                        a href="?write" { "Write one here." }
                    }
                }
                main {
                    @if notes.len() == 0 { p.empty { "Nothing here yet. Be the first." } }
                    @for (row, post) in notes { (note(row, post)) }
                }
            }
        }
    };
    Page::new(page.into_string())
}

fn note(row: &Row, post: &Post) -> Markup {
    html! {
        article class={ "tint" (row.id % 5) } {
            p dir="auto" { (nodes(&post.content)) }
            footer {
                bdi.author { (post.author) }
                @if let Some(actor) = &row.actor { span { "via " bdi { (actor) } } }
                time datetime={ (row.posted_at) "Z" } { (row.posted_at) " UTC" }
            }
        }
    }
}

fn nodes(content: &[Node]) -> Markup {
    html! {
        @for node in content {
            @match node {
                Node::Text { text } => (text),
                Node::Span { style, content } => @match style {
                    Style::Bold => strong { (nodes(content)) },
                    Style::Italic => em { (nodes(content)) },
                    Style::Code => code { (nodes(content)) },
                },
            }
        }
    }
}
