//! Answers given on the command line, and the questions that they leave open.

use anyhow::{Result, bail};
use gpt_challenge::{
    client::{Client, ClientBuilder},
    wire::{Challenge, InputRequest},
};
use serde_json::{Value, json};

use crate::terminal;

/// One `--answer`.
#[derive(Clone)]
pub struct Answer {
    id: String,
    value: Value,
}

pub fn parse_answer(text: &str) -> Result<Answer, String> {
    let Some((id, json)) = text.split_once('=').filter(|(id, _)| !id.is_empty()) else {
        return Err(r#"write it as ID=JSON, such as use='"study"'"#.to_owned());
    };
    gpt_runtime::check_json(json, 100)
        .map_err(|fault| format!(r#"{fault}; a string needs its quotes, as in use='"study"'"#))?;
    let value = serde_json::from_str(json).map_err(|error| error.to_string())?;
    Ok(Answer {
        id: id.to_owned(),
        value,
    })
}

/// A client that says `answers` and nothing else. No question ever reaches the model.
pub fn policy(answers: &[Answer]) -> Result<ClientBuilder> {
    let mut client = Client::builder();
    for (index, Answer { id, value }) in answers.iter().enumerate() {
        if answers[..index].iter().any(|earlier| earlier.id == *id) {
            bail!("--answer gives {id:?} twice");
        }
        client = client.answer(id, value.clone());
    }
    Ok(client)
}

/// The questions, with every word of the server's inside quotes or behind a `>`.
pub fn questions(challenge: &Challenge) -> String {
    let questions: String = challenge.input_requests.iter().map(question).collect();
    format!(
        "the address asks for input, in its own words:\n{questions}answer with --answer ID=JSON"
    )
}

fn question(request: &InputRequest) -> String {
    let details = [
        ("reason", json!(request.reason)),
        ("kept for", json!(request.retention)),
        ("takes place at", json!(request.url)),
        ("task", json!(request.task_type)),
        ("material", json!(request.input_data)),
        ("schema", json!(request.answer_schema())),
        ("evidence", json!(request.accepted_evidence)),
        ("proof types", json!(request.accepted_proof_types)),
    ];
    let need = if request.required {
        "required"
    } else {
        "optional"
    };
    let kind = format!("{:?}", request.kind).to_lowercase();
    let mut text = format!("{}, {need} {kind}\n", json!(request.id));
    text += &terminal::quoted(&request.message);
    for (label, value) in details.iter().filter(|(_, value)| !value.is_null()) {
        text += &format!("  {label}: {value}\n");
    }
    if request.answer_schema().is_none() {
        text += "  answer: {\"proof_type\":STRING,\"proof\":STRING}\n";
    }
    text
}
