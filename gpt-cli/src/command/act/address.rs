//! The two requests that `act` makes of an address.

use anyhow::{Context, Result, bail};
use reqwest::{
    StatusCode, Url,
    header::{CONTENT_TYPE, HeaderValue},
};

use crate::{
    form::Document,
    http::{self, Peer, Reply},
};

const GPT_FORM: &str = "gpt-form";
const NOT_RESENT: &str = "the act may or may not have been made, so it is not sent again";

pub struct Address {
    peer: Peer,
    /// Echoed by the post, so that the address can tell if its form has changed since.
    form_tag: Option<HeaderValue>,
}

pub enum Outcome {
    Accepted(Reply),
    Refused { reply: Reply, why: String },
}

impl Address {
    pub fn new(url: &Url) -> Result<Self> {
        Ok(Self {
            peer: Peer::new(url)?,
            form_tag: None,
        })
    }

    pub async fn arrive(&mut self) -> Result<Document> {
        let reply = self.peer.arrive().await?;
        self.form_tag = reply.headers.get(GPT_FORM).cloned();
        Document::of_arrival(&self.peer.url, reply)
    }

    /// Posts `body` once. It is an error if the outcome is not known.
    pub async fn post(&self, body: Vec<u8>, actor: &str) -> Result<Outcome> {
        let mut request = self
            .peer
            .post(body)
            .header(CONTENT_TYPE, "application/json");
        if let Some(tag) = &self.form_tag {
            request = request.header(GPT_FORM, tag);
        }
        let reply = http::send(request.header("gpt-actor", actor)).await;
        outcome(reply.context(NOT_RESENT)?)
    }
}

fn outcome(reply: Reply) -> Result<Outcome> {
    let why = match reply.status {
        StatusCode::OK => return Ok(Outcome::Accepted(reply)),
        StatusCode::NO_CONTENT => {
            "204 No Content is a refusal, and an address gives no reason".to_owned()
        }
        StatusCode::PRECONDITION_FAILED => {
            "the form has changed since arrival (412); act again".to_owned()
        }
        status if status.is_client_error() => reply.summary(),
        _ => bail!("the address answered {}; {NOT_RESENT}", reply.summary()),
    };
    Ok(Outcome::Refused { reply, why })
}
