//! The document as HTML. Maud escapes every value that is not marked `PreEscaped`.

use gpt_runtime::http::Page;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::document::Document;
use crate::{Class, Node, Tag};

pub fn render(document: &Document) -> Page {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "dom-edit" }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body { main { @for child in &document.0 { (node(child)) } } }
        }
    };
    // The policy allows this one script, by its hash, and no other.
    Page::with_script(page, include_str!("page.js"))
}

fn node(this: &Node) -> Markup {
    let (tag, id, classes, children) = match this {
        Node::Text { text } => return html! { (text.0) },
        Node::Element {
            tag,
            id,
            classes,
            children,
        } => (tag, id, classes, children),
    };
    let id = id.as_ref().map(|id| &id.0);
    let classes: Vec<_> = classes.iter().copied().map(class_name).collect();
    let class = (!classes.is_empty()).then(|| classes.join(" "));
    let inner = html! { @for child in children { (node(child)) } };
    // A real `id` would also name a global in the browser.
    html! {
        @match tag {
            Tag::Section => section data-id=[id] class=[class] { (inner) },
            Tag::H1 => h1 data-id=[id] class=[class] { (inner) },
            Tag::H2 => h2 data-id=[id] class=[class] { (inner) },
            Tag::P => p data-id=[id] class=[class] { (inner) },
            Tag::Ul => ul data-id=[id] class=[class] { (inner) },
            Tag::Li => li data-id=[id] class=[class] { (inner) },
            Tag::Blockquote => blockquote data-id=[id] class=[class] { (inner) },
            Tag::Strong => strong data-id=[id] class=[class] { (inner) },
            Tag::Em => em data-id=[id] class=[class] { (inner) },
            Tag::Code => code data-id=[id] class=[class] { (inner) },
        }
    }
}

fn class_name(class: Class) -> &'static str {
    match class {
        Class::Card => "card",
        Class::Columns => "columns",
        Class::Accent => "accent",
        Class::Muted => "muted",
        Class::Large => "large",
        Class::Center => "center",
    }
}
