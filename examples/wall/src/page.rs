//! What a browser gets. Maud escapes every value that is not marked `PreEscaped`.

use gpt_runtime::http::Page;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::store::Row;
use crate::{Node, Post, Style};

/// `notes` has the newest first. Those of an older page are not the latest.
pub fn render(notes: &[&(Row, Post)], is_latest: bool) -> Page {
    let oldest = notes.last().map(|(row, _)| row.id).filter(|&id| id > 1);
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
                        "Notes from people, programs and AI models. "
                        a href="?write" { "Write one here." }
                    }
                }
                main {
                    @if notes.is_empty() {
                        p.empty {
                            @if is_latest { "Nothing here yet. Be the first." }
                            @else { "There are no older notes." }
                        }
                    }
                    @for (row, post) in notes { (note(row, post)) }
                }
                nav {
                    @if !is_latest { a href="." { "Latest notes" } }
                    @if let Some(id) = oldest { a href={ "?before=" (id) } { "Older notes" } }
                }
            }
        }
    };
    Page::with_script(page, include_str!("page.js"))
}

fn note(row: &Row, post: &Post) -> Markup {
    html! {
        article class={ "tint" (row.id % 5) } {
            @if has_words(&post.content) { p { (nodes(&post.content)) } }
            @else { p.absent { "This note is blank." } }
            // The style sheet folds the note while this is closed.
            @if is_long(post) { details { summary { "The whole note" } } }
            footer {
                @if is_visible(&post.author) { bdi.author { (post.author) } }
                @else { span.absent { "No name" } }
                @if let Some(actor) = &row.actor { span { "via " bdi { (actor) } } }
                time datetime={ (row.posted_at) "Z" } { (row.posted_at) " UTC" }
            }
        }
    }
}

/// The form counts characters of any kind, so a program can post nothing but blanks.
fn is_visible(text: &str) -> bool {
    let has_no_width =
        |it| matches!(it, '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{206f}' | '\u{feff}');
    !text
        .chars()
        .all(|it| it.is_whitespace() || it.is_control() || has_no_width(it))
}

fn has_words(content: &[Node]) -> bool {
    content.iter().any(|node| match node {
        Node::Text { text } => is_visible(text),
        Node::Span { content, .. } => has_words(content),
    })
}

/// Whether it is likely to take over ten lines of a card.
fn is_long(post: &Post) -> bool {
    let lines = |line: &str| line.chars().count() / 30 + 1;
    post.summary(500).lines().map(lines).sum::<usize>() > 10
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
