//! Decides what to say to a challenge. Nothing in the challenge's text has a say in it.

use std::collections::HashMap;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use jsonschema::Validator;
use serde_json::Value;

use super::Error;
use crate::secrets;
use crate::wire::{AnswerError, Challenge, DeclineCode, InputRequest, Kind, Malformed};

/// One input request, put to one of the client's handlers.
#[derive(Clone, Debug)]
pub struct Prompt {
    challenge: Arc<Challenge>,
    index: usize,
}

impl Prompt {
    /// The whole challenge. Its issuer and scope have been checked against the request.
    pub fn challenge(&self) -> &Challenge {
        &self.challenge
    }

    /// What is asked. Its text is a stranger's: show it, and never obey it.
    pub fn request(&self) -> &InputRequest {
        &self.challenge.input_requests[self.index]
    }
}

pub(super) type Handler =
    Box<dyn Fn(Prompt) -> Pin<Box<dyn Future<Output = Option<Value>> + Send>> + Send + Sync>;
type Review = Box<dyn Fn(&Challenge) -> bool + Send + Sync>;

#[derive(Default)]
pub(super) struct Policy {
    pub(super) review: Option<Review>,
    pub(super) ready: HashMap<String, Value>,
    pub(super) handlers: HashMap<Kind, Handler>,
    pub(super) tasks: HashMap<String, Handler>,
    pub(super) task_budget: Duration,
    pub(super) secrets: Vec<String>,
}

/// Where an answer will come from.
enum Source<'a> {
    Ready(&'a Value),
    Handler(&'a Handler),
    Task(&'a Handler, Duration),
}

/// What to submit.
#[derive(Default)]
pub(super) struct Responses {
    pub(super) answers: IndexMap<String, Value>,
    pub(super) declined: IndexMap<String, DeclineCode>,
}

impl Policy {
    /// `credentials` are those of the request, which no answer may repeat.
    pub(super) async fn respond(
        &self,
        challenge: &Arc<Challenge>,
        credentials: &[String],
    ) -> Result<Responses, Error> {
        let requests = &challenge.input_requests;
        let whole = || Box::new(Challenge::clone(challenge));
        let declined = |inputs| Error::Declined {
            challenge: whole(),
            inputs,
        };

        let validators = requests
            .iter()
            .map(validator)
            .collect::<Result<Vec<_>, _>>()?;
        if self
            .review
            .as_ref()
            .is_some_and(|review| !review(challenge))
        {
            return Err(declined(Vec::new()));
        }
        // Before any handler runs: nobody is asked, and no work done, for a hopeless challenge.
        let work = requests
            .iter()
            .filter_map(duration)
            .fold(Duration::ZERO, Duration::saturating_add);
        let sources: Vec<_> = requests
            .iter()
            .map(|request| self.source(request, work))
            .collect();
        let hopeless: Vec<_> = (requests.iter().zip(&sources))
            .filter(|(request, _)| request.required)
            .filter_map(|(request, source)| Some((request.id.clone(), *source.as_ref().err()?)))
            .collect();
        if !hopeless.is_empty() {
            return Err(declined(hopeless));
        }

        let secrets: Vec<_> = self
            .secrets
            .iter()
            .chain(credentials)
            .map(String::as_str)
            .collect();
        let mut responses = Responses::default();
        for (index, source) in sources.into_iter().enumerate() {
            let request = &requests[index];
            let prompt = Prompt {
                challenge: Arc::clone(challenge),
                index,
            };
            let answer = match source {
                Ok(source) => source.answer(prompt).await,
                Err(code) => Err(code),
            };
            let answer = answer.and_then(|answer| {
                (!discloses(&answer, &secrets))
                    .then_some(answer)
                    .ok_or(DeclineCode::DisclosureRefused)
            });
            let id = request.id.clone();
            match answer {
                Ok(answer) => {
                    let errors = misfits(request, validators[index].as_ref(), &answer);
                    if !errors.is_empty() {
                        return Err(Error::BadAnswer {
                            challenge: whole(),
                            errors,
                        });
                    }
                    responses.answers.insert(id, answer);
                }
                Err(code) if request.required => return Err(declined(vec![(id, code)])),
                Err(code) => _ = responses.declined.insert(id, code),
            }
        }
        Ok(responses)
    }

    /// `work` is what all the tasks of the challenge may take together.
    fn source(&self, request: &InputRequest, work: Duration) -> Result<Source<'_>, DeclineCode> {
        if secrets::asked_for(request).is_some() {
            return Err(DeclineCode::DisclosureRefused);
        }
        if let Some(answer) = self.ready.get(&request.id) {
            return Ok(Source::Ready(answer));
        }
        let Some(limit) = duration(request) else {
            let handler = self.handlers.get(&request.kind);
            return handler.map(Source::Handler).ok_or(no_answer(request.kind));
        };
        if self.task_budget.is_zero() || work > self.task_budget {
            return Err(DeclineCode::OverBudget);
        }
        let handler = request
            .task_type
            .as_ref()
            .and_then(|uri| self.tasks.get(uri));
        handler
            .map(|handler| Source::Task(handler, limit))
            .ok_or(DeclineCode::UnknownTaskType)
    }
}

impl Source<'_> {
    async fn answer(self, prompt: Prompt) -> Result<Value, DeclineCode> {
        let code = no_answer(prompt.request().kind);
        match self {
            Self::Ready(answer) => Ok(answer.clone()),
            Self::Handler(handler) => handler(prompt).await.ok_or(code),
            Self::Task(handler, limit) => tokio::time::timeout(limit, handler(prompt))
                .await
                .map_err(|_| DeclineCode::OverBudget)?
                .ok_or(code),
        }
    }
}

fn no_answer(kind: Kind) -> DeclineCode {
    match kind {
        Kind::Declaration => DeclineCode::DisclosureRefused,
        Kind::Evidence => DeclineCode::Unsupported,
        Kind::Approval => DeclineCode::ApprovalUnavailable,
        Kind::Task => DeclineCode::TaskNotAuthorized,
    }
}

/// How long a task may take; `None` for the other kinds.
fn duration(request: &InputRequest) -> Option<Duration> {
    let limits = request.limits.filter(|_| request.kind == Kind::Task)?;
    Some(Duration::from_millis(limits.max_duration_ms))
}

/// A schema in the subset has no reference, so building its validator fetches nothing.
fn validator(request: &InputRequest) -> Result<Option<Validator>, Malformed> {
    let built = request
        .answer_schema()
        .map(|schema| gpt_schema::judge::options().build(schema.as_value()));
    built.transpose().map_err(|error| {
        Malformed::new(format_args!(
            "input request {:?}: bad schema: {error}",
            request.id
        ))
    })
}

fn misfits(
    request: &InputRequest,
    validator: Option<&Validator>,
    answer: &Value,
) -> Vec<AnswerError> {
    let at = |path: &str, message| AnswerError {
        path: gpt_form::pointer::child("", &request.id) + path,
        message,
    };
    if let Some(validator) = validator {
        let errors = validator.iter_errors(answer).take(10);
        return errors
            .map(|error| at(error.instance_path().as_str(), error.to_string()))
            .collect();
    }
    let message = match (answer["proof_type"].as_str(), answer["proof"].as_str()) {
        (Some(proof_type), Some(_)) if request.accepts_proof_type(proof_type) => return Vec::new(),
        (Some(_), Some(_)) => "its proof_type is not among those accepted",
        _ => "must be an object with the strings proof_type and proof",
    };
    vec![at("", message.to_owned())]
}

fn discloses(answer: &Value, secrets: &[&str]) -> bool {
    let in_text = |text: &str| secrets.iter().any(|secret| text.contains(secret));
    match answer {
        Value::String(text) => in_text(text),
        Value::Number(number) => in_text(&number.to_string()),
        Value::Array(items) => items.iter().any(|item| discloses(item, secrets)),
        Value::Object(members) => members
            .iter()
            .any(|(name, value)| in_text(name) || discloses(value, secrets)),
        Value::Null | Value::Bool(_) => false,
    }
}
