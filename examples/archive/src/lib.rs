//! An archive that asks its visitors questions before it serves them.

mod desk;

use std::time::Duration;

use axum::routing::{MethodRouter, get};
use axum::{Json, Router};
use gpt_challenge::server::{
    Answers, Draft, Issuer, Question, SUBMISSION_ROUTE, SetupError, Unavailable, Verdict, Visit,
};
use gpt_challenge::wire::{Actor, Binding, EvidenceClass, InputData, Sensitivity};
use gpt_runtime::Form;
use gpt_runtime::http::{Act, Address};
use serde::Serialize;
use serde_json::json;

use desk::Desk;
pub use desk::Secret;

/// The kind of work that `/scans` asks for.
pub const LANGUAGE_TASK: &str = "https://archive.example/tasks/language/v1";

const INDEX: &str = "\
GET /records      a declaration of purpose
GET /manuscripts  evidence: a reader's card
GET /sealed       an approval, out of band
GET /scans        a task
GET /copies       two rounds
    /orders       a GPT address whose POST is guarded
";

const RECORDS: [&str; 3] = [
    "Harbour ledger, 1784",
    "Parish map, 1811",
    "Lighthouse log, 1902",
];

/// What the records are wanted for.
#[derive(Form, Serialize)]
#[form(root)]
#[serde(rename_all = "snake_case")]
pub enum Purpose {
    /// Study, published or not.
    Research,
    /// Use in a class.
    Teaching,
    /// Anything that is sold.
    Commercial,
}

/// Whom to name in the credit line of a copy.
#[derive(Form, Serialize)]
#[form(root)]
pub struct Credit {
    /// The person or body that will use the copy.
    #[form(len = 1..=80)]
    pub name: String,
    /// The work in which it will appear.
    #[form(len = 1..=200)]
    pub work: String,
}

/// The language of a line of text.
#[derive(Form, PartialEq)]
#[form(root, rename_all = "snake_case")]
pub enum Language {
    /// English.
    English,
    /// French.
    French,
    /// Latin.
    Latin,
}

/// An order for a box to be brought to the reading room.
#[derive(Form)]
#[form(root)]
pub struct Order {
    /// The box's shelf mark.
    #[form(len = 1..=20)]
    pub shelf_mark: String,
    /// For how many days to hold it.
    #[form(range = 1..=14)]
    pub days: u8,
}

/// The whole archive.
///
/// # Errors
///
/// If `issuer` already has the archive's questions.
pub fn router(issuer: &Issuer, secret: &Secret) -> Result<Router, SetupError> {
    let desk = Desk::new(issuer, secret);
    let purpose = issuer.question(
        Draft::<Purpose>::declaration("purpose", "What are the records wanted for?")
            .reason("The archive reports how its records are used.")
            .sensitivity(Sensitivity::Internal)
            .retention("PT1H"),
    )?;
    let card = Draft::evidence(
        "card",
        "Show a reader's card.",
        [EvidenceClass::ThirdPartyAttested],
    )
    .actor(Actor::ThirdParty)
    .binding(Binding::UserIdentity)
    .reason("Manuscripts are for registered readers.")
    .sensitivity(Sensitivity::Internal)
    .retention("PT1H");
    let card = issuer.question(desk.serves(card, &desk::CARD)?)?;
    let unseal = Draft::approval(
        "unseal",
        "Have the archivist unseal this.",
        [EvidenceClass::Delegated],
    )
    .actor(Actor::Organization)
    .binding(Binding::OrganizationIdentity)
    .reason("These papers name living people.")
    .sensitivity(Sensitivity::Sensitive)
    .retention("PT1H");
    let unseal = issuer.question(desk.serves(unseal, &desk::UNSEAL)?)?;

    let records = get(async move |answers: Answers| {
        let purpose = answers.get(purpose).await?.map(|answer| answer.value);
        Ok::<_, Unavailable>(Json(json!({"purpose": purpose, "records": RECORDS})))
    });
    let manuscripts = get(async || Json(["Book of hours, about 1460"]));
    let sealed = get(async || Json(["Orphanage register, 1961"]));
    let orders = Address::new(
        "Order a box to the reading room.",
        async |act: Act<Order>| {
            Ok(json!({"ordered": act.value.shelf_mark, "days": act.value.days}))
        },
    );
    let orders = Router::new().route_service("/orders", orders);

    Ok(Router::new()
        .route("/", get(INDEX))
        .route("/records", records.route_layer(issuer.require(purpose)))
        .route(
            "/manuscripts",
            manuscripts.route_layer(issuer.require(card)),
        )
        .route("/sealed", sealed.route_layer(issuer.require(unseal)))
        .route("/scans", scans(issuer)?)
        .route("/copies", copies(issuer, purpose)?)
        .merge(orders.route_layer(issuer.require(purpose).acts::<Order>()))
        .merge(desk.router())
        .route_service(SUBMISSION_ROUTE, issuer.submissions()))
}

/// A task. Its output is only the client's word, so the policy checks it against what is known.
fn scans(issuer: &Issuer) -> Result<MethodRouter, SetupError> {
    let message = "Say which language this line is in.";
    let language = issuer.question(
        Draft::<Language>::task("language", message, LANGUAGE_TASK, Duration::from_secs(2))
            .reason("Visitors help to catalogue the scans.")
            .sensitivity(Sensitivity::Public)
            .retention("PT1H"),
    )?;
    let guard = issuer.guard(async move |visit: Visit| {
        let line = InputData::new("text/plain", "Anno domini millesimo quadringentesimo");
        Ok(match visit.answers().get(language).await? {
            None => Verdict::ask(language.with_input(line)),
            Some(answer) if answer.value == Language::Latin => Verdict::Allow,
            Some(_) => Verdict::Refuse,
        })
    });
    Ok(get(async || Json(["Charter of 1400, recto"])).route_layer(guard))
}

/// Two rounds: the second question depends on the first answer.
fn copies(issuer: &Issuer, purpose: Question<Purpose>) -> Result<MethodRouter, SetupError> {
    let credit = |message| {
        issuer.question(
            Draft::<Credit>::declaration("credit", message)
                .reason("Each copy carries a credit line.")
                .sensitivity(Sensitivity::Public)
                .retention("PT1H"),
        )
    };
    let (author, seller) = (
        credit("Who will use the copy, and in what?")?,
        credit("Who will sell it, and in what?")?,
    );
    let guard = issuer.guard(async move |visit: Visit| {
        let answers = visit.answers();
        let next = match answers.get(purpose).await?.map(|answer| answer.value) {
            None => return Ok(Verdict::ask(purpose)),
            Some(Purpose::Commercial) => seller,
            Some(_) => author,
        };
        Ok(if answers.has(next) {
            Verdict::Allow
        } else {
            Verdict::ask(next)
        })
    });
    let copy = get(async move |answers: Answers| {
        let credit = answers.get(author).await?.or(answers.get(seller).await?);
        let credit = credit.map(|answer| answer.value);
        Ok::<_, Unavailable>(Json(json!({"copy": RECORDS[0], "credit": credit})))
    });
    Ok(copy.route_layer(guard))
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/challenges.md")]
struct Manual;
