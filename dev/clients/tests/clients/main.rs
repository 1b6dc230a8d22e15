//! `Genai`, against stand-ins on loopback, and in `live` against real servers.

mod failures;
mod live;
mod ollama;
mod requests;
mod wrapping;

use std::time::Duration;

use clients::{Api, Server};
use gpt_extract::Extractor;
use gpt_extract::ask::genai::Client;
use gpt_extract::ask::{Answer, Ask, AskError, Genai, Model};
use gpt_runtime::Form;

#[derive(Debug, Form, PartialEq)]
#[form(root)]
struct Note {
    #[form(len = 1..=40)]
    text: String,
}

const HI: &str = r#"{"text":"hi"}"#;
/// The start of a file is all that tells its type.
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR";
const PDF: &[u8] = b"%PDF-1.7\n";

fn at(server: &Server, model: Genai) -> Genai {
    model
        .endpoint(&server.url)
        .key("test-key")
        .longest_wait(Duration::from_millis(5))
}

fn named(name: &str, server: &Server) -> Genai {
    at(server, Genai::new(name).unwrap())
}

/// With a client of the user's own, so that genai makes the request even to another endpoint.
fn through_genai(name: &str, server: &Server) -> Genai {
    let http = reqwest::Client::builder().no_proxy().build().unwrap();
    at(
        server,
        Genai::with_client(Client::builder().with_reqwest(http).build().unwrap(), name),
    )
}

type Make = fn(&str, &Server) -> Genai;

/// Each API, by each way that a request is made.
fn routes() -> impl Iterator<Item = (Api, Make)> {
    Api::ALL
        .map(|api| (api, named as Make))
        .into_iter()
        .chain([(Api::Chat, through_genai as Make)])
}

async fn once(model: impl Model) -> Result<Answer<Note>, AskError> {
    Extractor::new()
        .ask(model, Ask::new("A note.").tries(1))
        .await
}
