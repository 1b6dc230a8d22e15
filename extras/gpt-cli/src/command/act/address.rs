//! The two requests that `act` makes of an address.

use anyhow::{Context, Result, bail};
use gpt_challenge::{
    client::{Client, ClientBuilder, Error},
    wire::Challenge,
};
use reqwest::{
    StatusCode, Url,
    header::{CONTENT_TYPE, HeaderValue},
};

use crate::{
    form::Document,
    http::{Peer, Reply},
};

const GPT_FORM: &str = "gpt-form";
const NOT_RESENT: &str = "the act may or may not have been made, so it is not sent again";

pub struct Address {
    peer: Peer,
    /// Makes the post, and answers its challenges.
    poster: Client,
    /// Echoed by the post, so that the address can tell if its form has changed since.
    form_tag: Option<HeaderValue>,
}

pub enum Outcome {
    Accepted(Reply),
    Refused {
        reply: Reply,
        why: String,
    },
    /// The act was not made, for want of acceptable answers.
    Challenged {
        why: String,
        challenge: Option<Box<Challenge>>,
    },
}

impl Address {
    pub fn new(url: &Url, policy: ClientBuilder) -> Result<Self> {
        Ok(Self {
            peer: Peer::new(url)?,
            poster: policy.http(Peer::builder(url)).build()?,
            form_tag: None,
        })
    }

    pub async fn arrive(&mut self) -> Result<Document> {
        let reply = self.peer.arrive().await?;
        self.form_tag = reply.headers.get(GPT_FORM).cloned();
        Document::of_arrival(&self.peer.url, reply)
    }

    /// Posts `body` once, and again only with a proof. It is an error if the outcome is not known.
    pub async fn post(&self, body: Vec<u8>, actor: &str) -> Result<Outcome> {
        let mut request = self
            .peer
            .post(body)
            .header(CONTENT_TYPE, "application/json");
        if let Some(tag) = &self.form_tag {
            request = request.header(GPT_FORM, tag);
        }
        let request = request.header("gpt-actor", actor).build()?;
        match self.poster.execute(request).await {
            Ok(response) => outcome(Reply::read(response).await.context(NOT_RESENT)?),
            Err(error) => challenged(error),
        }
    }
}

fn challenged(error: Error) -> Result<Outcome> {
    let why = error.to_string();
    let challenge = match error {
        Error::Declined { challenge, .. } | Error::BadAnswer { challenge, .. } => Some(challenge),
        Error::Refused { .. } | Error::TooManyRounds(_) => None,
        Error::Http(error) => return Err(error.without_url()).context(NOT_RESENT),
        other => return Err(other.into()),
    };
    Ok(Outcome::Challenged { why, challenge })
}

fn outcome(reply: Reply) -> Result<Outcome> {
    let why = match reply.status {
        StatusCode::OK => return Ok(Outcome::Accepted(reply)),
        StatusCode::NO_CONTENT => {
            "204 No Content is a refusal, and an address gives no reason".to_owned()
        }
        StatusCode::PRECONDITION_FAILED => {
            "the form has changed since it was fetched (412); run this again".to_owned()
        }
        status if status.is_client_error() => reply.summary(),
        _ => bail!("the address answered {}; {NOT_RESENT}", reply.summary()),
    };
    Ok(Outcome::Refused { reply, why })
}
