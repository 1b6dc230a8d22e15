//! The desk: the page where a person, away from the agent, signs a receipt for it.
//!
//! It stands in for a registry of readers and for the archivist's own tools. Real ones would sign
//! people in, and keep their keys to themselves.

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Form, Router};
use gpt_challenge::ed25519::{Signer, TrustedKeys};
use gpt_challenge::server::{Descriptor, Draft, Issuer, SetupError};
use gpt_challenge::wire::{Challenge, EvidenceClass, Receipt};
use maud::{DOCTYPE, Markup, html};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// What all of the archive's keys are derived from. Replicas share it.
#[derive(Clone)]
pub struct Secret([u8; 32]);

impl Secret {
    /// A secret made from `material`, which must be too long to guess.
    pub fn new(material: &[u8]) -> Self {
        Self(Sha256::digest(material).into())
    }

    /// The key for one purpose.
    pub fn key(&self, purpose: &str) -> [u8; 32] {
        Sha256::new_with_prefix(self.0)
            .chain_update(purpose)
            .finalize()
            .into()
    }

    /// What the archivist types at the desk.
    pub fn passcode(&self) -> String {
        self.key("passcode")[..12]
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect()
    }
}

/// Somebody who signs for one input.
pub(crate) struct Office {
    input: &'static str,
    holder: &'static str,
    class: EvidenceClass,
}

pub(crate) const CARD: Office = Office {
    input: "card",
    holder: "the registrar",
    class: EvidenceClass::ThirdPartyAttested,
};
pub(crate) const UNSEAL: Office = Office {
    input: "unseal",
    holder: "the archivist",
    class: EvidenceClass::Delegated,
};

#[derive(Clone)]
pub(crate) struct Desk {
    issuer: Issuer,
    secret: Secret,
}

#[derive(Deserialize)]
struct Signature {
    passcode: String,
}

impl Desk {
    pub(crate) fn new(issuer: &Issuer, secret: &Secret) -> Self {
        Self {
            issuer: issuer.clone(),
            secret: secret.clone(),
        }
    }

    /// Has `draft` answered at this desk, by `office` alone.
    pub(crate) fn serves(
        &self,
        draft: Draft<Receipt>,
        office: &Office,
    ) -> Result<Draft<Receipt>, SetupError> {
        let mut descriptor = Descriptor::new(office.class);
        descriptor.authority = Some(office.holder.to_owned());
        let keys = TrustedKeys::new().trust(self.signer(office).public_key(), descriptor)?;
        let url = format!(
            "{}/desk/{{challenge_id}}/{}",
            self.issuer.origin(),
            office.input
        );
        Ok(draft.out_of_band(url).verifier(keys))
    }

    pub(crate) fn router(self) -> Router {
        Router::new()
            .route("/desk/{challenge_id}/{input}", get(show).post(sign))
            .with_state(self)
    }

    fn signer(&self, office: &Office) -> Signer {
        Signer::new(&self.secret.key(office.holder))
    }

    async fn find(&self, (id, input): (String, String)) -> Result<(Challenge, Office), StatusCode> {
        let challenge = self.issuer.challenge(&id).await?;
        let challenge =
            challenge.filter(|open| open.input_requests.iter().any(|one| one.id == input));
        let office = [CARD, UNSEAL]
            .into_iter()
            .find(|office| office.input == input);
        challenge.zip(office).ok_or(StatusCode::NOT_FOUND)
    }
}

async fn show(
    State(desk): State<Desk>,
    Path(path): Path<(String, String)>,
) -> Result<Response, StatusCode> {
    let (Challenge { scope, .. }, office) = desk.find(path).await?;
    Ok(page(html! {
        p { "An agent asks " (office.holder) " to sign for this request:" }
        pre { (scope.method) " " (scope.target) }
        form method="post" {
            label { "Passcode " input type="password" name="passcode" required; }
            " " button { "Sign" }
        }
    }))
}

async fn sign(
    State(desk): State<Desk>,
    Path(path): Path<(String, String)>,
    Form(Signature { passcode }): Form<Signature>,
) -> Result<Response, StatusCode> {
    let (challenge, office) = desk.find(path).await?;
    if passcode
        .trim()
        .as_bytes()
        .ct_ne(desk.secret.passcode().as_bytes())
        .into()
    {
        let page = page(html! { p { "That is not the passcode. Go back and try again." } });
        return Ok((StatusCode::FORBIDDEN, page).into_response());
    }
    let receipt = desk.signer(&office).sign(&challenge, office.input);
    Ok(page(html! {
        p { "Give the agent this receipt:" }
        pre { (serde_json::json!(receipt)) }
    }))
}

fn page(content: Markup) -> Response {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            meta name="viewport" content="width=device-width";
            meta name="color-scheme" content="light dark";
            title { "The archive's desk" }
            style { "body{font:1rem/1.5 system-ui;max-width:36rem;margin:4rem auto;padding:0 1rem}"
                    "pre{white-space:pre-wrap;overflow-wrap:anywhere}" }
            h1 { "The archive's desk" }
            (content)
        }
    };
    let policy = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'";
    let headers = [
        (header::CACHE_CONTROL, "no-store"),
        (header::CONTENT_SECURITY_POLICY, policy),
    ];
    (headers, Html(page.into_string())).into_response()
}
